"""The style sheets that a page holds, links to or imports, and those that they import in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from .addresses import joined_url
from .conditions import media_text_holds
from .styles import Copy, Import, Layer, Statement, statements_of

if TYPE_CHECKING:
    from .document import Document, Node

MOST_SHEETS = 200
SAVED_RULES = "data-saved-rules"  # marks the style element that holds the copies of the linked sheets

Source = str | Import  # the text of a style element, or the link of a link element
Get = Callable[[str], Sequence[Statement] | None]  # from a link to its sheet, if that can be had


def sheet_sources(document: Document, with_links: bool = True, for_any_screen: bool = False) -> tuple[Source, ...]:
    """Return the sheets that a page names itself, in its order."""
    sources: list[Source] = []
    for node in document.select('link[rel~="stylesheet" i][href], style' if with_links else "style"):
        attributes = document.attributes(node)
        if SAVED_RULES in attributes or not (for_any_screen or _applies(document, node, attributes)):
            continue
        if document.tag(node) == "style":
            sources.append(document.source(node))
        elif attributes["href"]:
            sources.append(Import(attributes["href"]))
    return tuple(sources)


def _applies(document: Document, node: Node, attributes: dict[str, str]) -> bool:
    """Whether a style or link element counts for a visitor at a desk."""
    if attributes.get("type", "").lower().partition(";")[0] not in ("", "text/css"):
        return False
    around = set(map(document.tag, document.lineage(node)))
    if "template" in around:
        return False
    if document.tag(node) == "link":  # one in noscript stands for a sheet that a script would load
        if "disabled" in attributes or "alternate" in attributes["rel"].lower().split():
            return False
        if "media" in attributes.get("onload", ""):  # it is for print only until it has loaded
            return True
    elif "noscript" in around:
        return False
    return bool(media_text_holds(attributes.get("media", "")))


def stated_by(sources: Iterable[Source]) -> Iterator[Statement]:
    """Yield the statements of a page's own sheets, with an import for each link."""
    for source in sources:
        yield from statements_of(source) if isinstance(source, str) else (source,)


def parsed_sheet(content: bytes) -> tuple[Statement, ...]:
    return statements_of(content.decode("utf-8-sig", "replace"))


def copies_of(statements: Iterable[Statement], get: Get) -> list[Copy]:
    """Return each sheet that these import, at any remove, by its link from the page. `get` is asked for each once."""
    copies: dict[str, Copy] = {}
    links = [statement.link for statement in statements if isinstance(statement, Import)]
    for link in links:  # the list grows as it is walked
        if link in copies or len(copies) >= MOST_SHEETS:
            continue
        sheet = get(link)
        if sheet is not None:
            sheet = tuple(
                replace(one, link=joined_url(link, one.link)) if isinstance(one, Import) else one for one in sheet
            )
            links += [statement.link for statement in sheet if isinstance(statement, Import)]
        copies[link] = Copy(link, sheet)
    return list(copies.values())


def with_imports(statements: Iterable[Statement], copies: Iterable[Copy]) -> list[Statement]:
    """Return the statements with each copied sheet in the place of its import. Other imports stay."""
    sheets = {copy.link: copy.statements for copy in copies}
    whole: list[Statement] = []
    opened: list[str] = []

    def add(statements: Iterable[Statement], layer: tuple[str, ...], within: tuple[str, ...]) -> None:
        for statement in statements:
            if layer:
                statement = replace(statement, layer=layer + statement.layer)
            if not isinstance(statement, Import) or (sheet := sheets.get(statement.link)) is None:
                whole.append(statement)
            elif statement.link not in within and len(opened) < MOST_SHEETS:
                opened.append(statement.link)
                whole.append(Layer(statement.layer))
                add(sheet, statement.layer, (*within, statement.link))

    add(statements, (), ())
    return whole
