"""Whether a listing's page ends as the pages that its rules were made from did."""

from __future__ import annotations

import re

from ...documents.data_files import is_data_file
from ...documents.page import Page
from ...documents.sheet_markup import LAST_LINE, SCANS
from ...documents.text import shortened
from ...rules.surroundings import RowSurroundings
from ..problems import Kind, Problem, problem
from ..snapshots.cut_off import has_end_tags, stops_in_content
from .pieces import pieces_of
from .rest import RestOfPage

_LOOKED_AT = 300  # characters after the last row
_CLOSING_WORDS = 3
_SERVER_ERROR = re.compile(
    r"\b(?:fatal|parse|internal server|database|runtime|application) error\b|\berror 5\d\d\b|\bstack ?trace\b"
    r"|traceback \(most recent|\b(?:uncaught|unhandled) \w*(?:exception|error)|\wException\b[: ]|\bSQLSTATE\b"
    r"|\bORA-\d{5}|\ban? (?:unexpected )?error (?:has )?occurred|something went wrong|\bserver error in\b"
    r"|maximum execution time|memory size .{0,30}exhausted|\bgateway time-?out|\bbad gateway\b",
    re.IGNORECASE,
)
# Each of those messages has one of these, which are ten times quicker to look for.
_ERROR_STEMS = (
    "error",
    "trace",
    "exception",
    "sqlstate",
    "ora-",
    "went wrong",
    "execution time",
    "exhausted",
    "gateway",
)
_QUOTED = 40


def is_closed(page: Page, rest: RestOfPage) -> bool:
    """Return whether a page has its end tags, or a file of lines its last line end."""
    if is_data_file(page):
        return _mark(rest, LAST_LINE) == "closed"
    return has_end_tags(page)


def closing_of(rest: RestOfPage) -> str:
    """Return the first words after the last row."""
    return " ".join(rest.glance.plain_words(_text_after(rest))[:_CLOSING_WORDS])


def error_in(rest: RestOfPage) -> str:
    """Return the message that a server wrote in the last row, or just after it."""
    for text in (_text_after(rest), rest.entries[-1].text[-_LOOKED_AT:]):
        found = any(map(text.lower().__contains__, _ERROR_STEMS)) and _SERVER_ERROR.search(text)
        if found and not any(cell.text.startswith(found[0]) for cell in rest.entries[-1].cells.values()):
            return text[found.start() :]
    return ""


def scans_in(page: Page, rest: RestOfPage) -> str:
    """Return the numbers of a PDF file's pages that are only pictures."""
    return _mark(rest, SCANS) if is_data_file(page) else ""


def other_ending(page: Page, rest: RestOfPage, known: RowSurroundings) -> Problem | None:
    """Return the problem of a page that may have lost its last records."""
    if not known.has_scans and (scans := scans_in(page, rest)):
        return problem(Kind.SCANS, found=scans)
    if not known.ends_in_error and (error := error_in(rest)):
        return problem(Kind.ENDING, found=f"in an error message, “{shortened(error)}”")
    if not (known.is_closed or known.closing):
        return None
    is_open = known.is_closed and not is_closed(page, rest)
    if is_data_file(page):
        how = _how_a_file_ends(rest, known, is_open and _mark(rest, LAST_LINE) == "open")
    elif is_open and (stops_in_content(page, rest.document) or (known.closing and not _text_after(rest))):
        how = "with no end tags"
    else:
        how = ""
    if not how:
        return None
    last = f"{rest.entries[-1].text} {_text_after(rest)}".strip()
    return problem(Kind.ENDING, found=f"{how}, at “…{last[-_QUOTED:]}”")


def _how_a_file_ends(rest: RestOfPage, known: RowSurroundings, is_open: bool) -> str:
    if known.closing and not _text_after(rest):
        return f"without its usual “{known.closing}…”"
    if is_open and not (known.closing and closing_of(rest) == known.closing):
        return "in the middle of a line"
    return ""


def _mark(rest: RestOfPage, name: str) -> str:
    document = rest.document
    marks = document.inside(document.children(document.root)[0], f"meta[{name}]")
    return document.attributes(marks[0])[name] if marks else ""


def _text_after(rest: RestOfPage) -> str:
    text = ""
    for piece in pieces_of(rest.document, rest.following()):
        text += f" {piece}"
        if len(text) > _LOOKED_AT:
            break
    return text[1:_LOOKED_AT]
