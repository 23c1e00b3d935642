"""Names that are too long for their cell, and go on in a row of their own."""

from __future__ import annotations

import re

from .sheets import Row, figure_columns

_LEGAL_FORM = r"inc|corp|corporation|co|company|ltd|limited|plc|llc|lp|ag|sa|se|nv|spa|gmbh|asa|ab|oyj|bhd|tbk|adr"
_ENDS_IN_FORM = re.compile(rf"(?i)(?:^|[ ,])(?:{_LEGAL_FORM}|(?:class|cl|series) [a-z\d]{{1,2}})\.?$")
_ONLY_AN_ENDING = re.compile(rf"(?i)(?:(?:{_LEGAL_FORM}|(?:class|cl|series) [\w-]{{1,7}}|due [\d/.-]+)[ ,.-]*)+")
_BREAKS_OFF = re.compile(r"(?i)(?:[,&/(]|\S-| (?:of|and|the|for|de|class|series|due))$")
_DECIMAL = re.compile(r"-?[\d.,]*\d[.,]\d+ ?%?")
_NOTE = re.compile(r"[*†‡#^(\[]|\w{1,3}[.)] |.*:$")
_SECTION = re.compile(
    r"(?i)\b(?:equit(?:y|ies)|stocks?|shares|bonds?|debt|fixed income|cash|money market|derivatives?|futures|options"
    r"|forwards|swaps|securities|instruments|investments|funds|holdings|listed|unlisted|others?|assets|liabilities"
    r"|repo|treps|deposits)\b|股票|株式|債券|债券|期貨|期货|先物|現金|现金|주식|채권|현금"
)


def without_wraps(rows: list[Row]) -> list[Row]:
    """Return a table's rows, with each text that is plainly a part of the name above or below it joined to that."""
    kept: list[Row] = []
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        column = _lone_column(row)
        if column is not None and kept and _has_name(kept[-1], column) and _is_rest(kept[-1][column], row[column]):
            kept[-1][column] += f" {row[column]}"
        elif column is not None and _has_name(below, column) and _is_start(row[column], below[column]):
            below[column] = f"{row[column]} {below[column]}"
        else:
            kept.append(row)
    return kept


def _lone_column(row: Row) -> int | None:
    """Return the column of a row's text, if it has just one."""
    return len(row) - 1 if row and row.count("") == len(row) - 1 else None


def may_be_wrapped(rows: list[Row], at: int) -> bool:
    """Tell whether a lone text stands among the names of rows with amounts, in a table that has no sections."""
    column = _lone_column(rows[at])
    if column is None or _lone_column(rows[0]) is not None or not may_be_part_of_a_name(rows[at][column]):
        return False
    beside = rows[at - 1], rows[at + 1]
    return all(_has_name(row, column) and any(map(_DECIMAL.fullmatch, row)) for row in beside)


def may_be_part_of_a_name(text: str) -> bool:
    """Tell whether a text that stands alone in a row is neither marked as a note, nor named as a section is."""
    return not _NOTE.match(text) and not names_a_section(text)


def names_a_section(text: str) -> bool:
    return bool(_SECTION.search(text))


def _has_name(row: Row, column: int) -> bool:
    """Tell whether a row is a record, with a text in this column."""
    if len(row) <= column or not row[column]:
        return False
    figures = figure_columns(row)
    return column not in figures and bool(figures)


def _is_rest(name: str, text: str) -> bool:
    if _NOTE.match(text):
        return False
    if _BREAKS_OFF.search(name) or _ONLY_AN_ENDING.fullmatch(text):
        return True
    return bool(_ENDS_IN_FORM.search(text)) and not _ENDS_IN_FORM.search(name)


def _is_start(text: str, name: str) -> bool:
    return not _NOTE.match(text) and bool(_BREAKS_OFF.search(text) or _ONLY_AN_ENDING.fullmatch(name))
