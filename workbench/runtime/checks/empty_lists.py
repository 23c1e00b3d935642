"""Tell a list that is empty from one that the rules cannot find, and see whether the page says that it is empty."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import filterfalse

from ..documents.document import Document
from ..documents.outline import MARGIN_TAGS
from ..documents.text import has_digits
from ..rules.cells import Entry
from ..rules.schema import Schema
from ..values.types import TYPES
from ..values.value_type import Setting

# "No results" and "no data" are not among these, since a site says that when it has failed, too.
_NOTICE = r"""no (?:upcoming|forthcoming|future|scheduled|planned|current|open) \w+
    |no (?:\w+ )?(?:events|meetings|hearings|shows|concerts|gigs|performances|screenings|showings|showtimes|exhibitions
    |courses|vacancies|jobs|tenders|consultations)\b
    |(?:not|n.t) (?:\w+ ){0,2}any (?:upcoming|forthcoming|future|scheduled|events|meetings|vacancies)
    |no (?:\w+ ){1,4}(?:scheduled|planned)|nothing (?:\w+ ){0,2}(?:scheduled|planned|coming up)
    |keine (?:\w+ ){0,2}\w*(?:veranstaltungen|termine|sitzungen|vorstellungen|konzerte|events|ausschreibungen)
    |(?:aucune?|pas d[e'’]) ?(?:\w+ )?(?:év[éè]nement|spectacle|séance|concert|réunion|représentation)
    |(?:no hay|ningún|ninguna) (?:\w+ )?(?:evento|reuni[oó]n|concierto|sesi[oó]n|actividad|funciones)
    |(?:nessuna?|non ci sono) (?:\w+ )?(?:event[oi]|spettacol[oi]|riunion[ei]|appuntament[oi])
    |(?:nenhum|não há|sem) (?:\w+ )?evento|geen (?:\w+ )?(?:evenementen|activiteiten|vergaderingen|voorstellingen)
    |inga (?:\w+ )?(?:evenemang|möten|föreställningar)|ingen (?:\w+ )?(?:arrangementer|begivenheder|møder|møter)
    |ei (?:\w+ )?tapahtumia|brak (?:\w+ )?wydarzeń|žádné (?:\w+ )?(?:akce|události)"""
_SAYS_EMPTY = re.compile(r"\b(?:" + re.sub(r"\n *", "", _NOTICE) + ")", re.IGNORECASE)
_SAYS_FAILED = re.compile(r"error|fail|could ?n|unable|javascript|loading|fehler|erreur", re.IGNORECASE)
_ARCHIVE = re.compile(r"(?i)(?:past|previous|earlier|vergangene|frühere|tidigare|tidligere) \w+|archi[ve]\w*")
_LONGEST_NOTICE = 200  # characters
_MOST_DATED_LINES = 2  # such as the day of the last update, and the opening hours
_MOST_PLAIN_LINES = 10  # where records are texts alone, any line may be one


class Emptiness(Enum):
    STATED = auto()  # the page says that there is nothing to list
    SILENT = auto()  # it says nothing, and has nothing that could be records
    DOUBTFUL = auto()  # it has lines that could be records


def _is_notice(text: str) -> bool:
    """Return whether a text says that there is nothing to list, as "No upcoming meetings" does."""
    return len(text) <= _LONGEST_NOTICE and bool(_SAYS_EMPTY.search(text)) and not _SAYS_FAILED.search(text)


def is_notice_row(entry: Entry) -> bool:
    """Return whether a row only says that there is nothing to list. An event with such a title has a date."""
    typed = [cell for cell in entry.cells.values() if cell.field.is_typed]
    if any(cell.hits and cell.read and cell.read.place.is_own and has_digits(cell.text) for cell in typed):
        return False
    return (bool(typed) or len(entry.scope.listing.rows) == 1) and _is_notice(entry.text)


def emptiness_of(schema: Schema, document: Document, setting: Setting) -> Emptiness:
    """Return what a page on which the rules find no record shows in their place."""
    lines = _main_lines(document)
    if _may_have_records(schema, filterfalse(_is_notice, lines), setting):
        return Emptiness.DOUBTFUL
    return Emptiness.STATED if any(map(_is_notice, lines)) else Emptiness.SILENT


def _main_lines(document: Document) -> list[str]:
    """Return the lines that the page shows outside its margins, up to the heading of an archive."""
    margins = document.select(", ".join(sorted(MARGIN_TAGS)))
    aside = {line for node in margins for line in document.lines(node).split("\n")}
    headings = {document.text(node) for node in document.select("h1, h2, h3, h4")}
    lines: list[str] = []
    for body in document.select("body"):
        for line in document.lines(body).split("\n"):
            if line in headings and _ARCHIVE.fullmatch(line) and any(map(_is_notice, lines)):
                return lines
            if line and line not in aside:
                lines.append(line)
    return lines


def _may_have_records(schema: Schema, lines: Iterable[str], setting: Setting) -> bool:
    if not any(field.is_typed for field in schema.read_fields):
        return len(list(lines)) > _MOST_PLAIN_LINES
    is_dated = any(field.value_type.is_temporal for field in schema.read_fields)
    count = 0
    for line in filter(has_digits, lines):
        count += not is_dated or any(TYPES[name].find(line, setting) for name in ("date", "time", "money", "percent"))
        if count > _MOST_DATED_LINES:
            return True
    return False
