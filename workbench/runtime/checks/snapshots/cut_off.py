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
_QUOTED = 40


def cut_off(page: Page, document: Document, entries: Sequence[Entry]) -> Problem | None:
    page = without_copied_rules(page)
    tail = page.html[-_TAIL:]
    if isinstance(tail, bytes):
        tail = tail.decode("latin-1")
    has_rows = bool(entries) and not entries[0].scope.is_page
    if _END.search(tail) or (not has_rows and tail.rstrip().endswith(">")):
        return None
    text = page.text().rstrip()
    if _END.search(text):
        return None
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
