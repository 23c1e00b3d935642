"""Whether a page ends in the middle of its records. A parser closes what is left open, so the tree does not show it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ...documents.document import Document, Node
from ...documents.page import Page
from ...documents.saved_parts import without_copied_rules
from ...rules.cells import Entry
from ..problems import Kind, Problem, problem

_TAIL = 4096  # bytes, in which a whole page has its end tags
_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_BROKEN_TAG = re.compile(r"<[^<>]*\Z")
_MARKER = "<style data-end-of-page></style>"  # it stays where it is written, even between the rows of a table
_MAY_STAY_OPEN = frozenset(["html", "head", "body", "p", "li", "dt", "dd", "option"])
_FOOTER = "body > footer, body > * > footer:not(article > *, li > *), [role=contentinfo]"
_QUOTED = 40


def cut_off(page: Page, document: Document, entries: Sequence[Entry]) -> Problem | None:
    page = without_copied_rules(page)
    has_rows = bool(entries) and not entries[0].scope.is_page
    if (not has_rows and _tail(page).rstrip().endswith(">")) or has_end_tags(page):
        return None
    text = page.text().rstrip()
    unclosed = _open_elements(page, _BROKEN_TAG.sub("", text), document)
    if all(document.tag(node) in _MAY_STAY_OPEN for node in unclosed):
        return None
    if has_rows:
        is_cut = _among_rows(document, unclosed, entries)
    else:
        is_cut = not text.endswith(">") and _before_last_value(document, unclosed[-1], entries)
    if not is_cut:
        return None
    last_text = next(filter(None, map(document.text, reversed(unclosed))), "")
    return problem(Kind.CUT_OFF, f"…{last_text[-_QUOTED:]}")


def has_end_tags(page: Page) -> bool:
    return bool(_END.search(_tail(page)) or _END.search(page.text()))


def stops_in_content(page: Page, document: Document) -> bool:
    """Return whether a page with no end tags ends in an element or a text, before any footer of its own."""
    page = without_copied_rules(page)
    if any(map(document.text, document.select(_FOOTER))):
        return False
    text = page.text().rstrip()
    unclosed = _open_elements(page, _BROKEN_TAG.sub("", text), document)
    return not text.endswith(">") or any(document.tag(node) not in _MAY_STAY_OPEN for node in unclosed)


def _tail(page: Page) -> str:
    tail = page.html[-_TAIL:]
    return tail.decode("latin-1") if isinstance(tail, bytes) else tail


def _open_elements(page: Page, text: str, document: Document) -> list[Node]:
    """Those that would take in whatever came next, outermost first."""
    marked = replace(page, html=text + _MARKER).parse(type(document))
    markers = marked.select("style[data-end-of-page]")
    return document.along(marked.places_of(markers[-1])[:-1] if markers else ())


def _among_rows(document: Document, unclosed: Sequence[Node], entries: Sequence[Entry]) -> bool:
    """Whether the last row is open, or the element that holds all the rows."""
    keys = {document.key(node) for node in unclosed}
    last = entries[-1].head
    if document.key(last) in keys and document.tag(last) not in _MAY_STAY_OPEN:
        return True
    around_first = set(map(document.key, document.lineage(entries[0].head)))
    holder = next(node for node in document.lineage(document.parent(last)) if document.key(node) in around_first)
    return document.key(holder) in keys and document.tag(holder) not in _MAY_STAY_OPEN


def _before_last_value(document: Document, innermost: Node, entries: Sequence[Entry]) -> bool:
    """Whether a value is missing, or stands in the element that the page ends in."""
    cells = [cell for entry in entries for cell in entry.cells.values() if cell.field.fixed is None]
    if not cells or not all(cell.hits for cell in cells):
        return True
    return any(document.holds(node, innermost) for cell in cells for node in cell.hits[-1].nodes)
