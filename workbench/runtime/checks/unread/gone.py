"""Before a record is called gone, look for it on the page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from ...documents.document import Document, Node
from ...documents.outline import MARGIN_TAGS
from ...documents.text import counted, normal, word_spans
from ...rules.surroundings import Box
from ..problems import Kind, Problem, problem
from ..snapshots.comparison import Comparison
from ..snapshots.snapshot import numeric_fields
from .pieces import is_out_of_sight
from .records import unread_records
from .rest import RestOfPage
from .signs import Sort

_LOOKED_FOR = 60  # records
_SHORTEST_TAIL = 6  # rows; a fund may well sell its few smallest holdings
_SHORTEST = 4  # characters of a title; a shorter one stands anywhere by chance
_LONGEST_LINE = 200  # characters; in a longer text a title is only mentioned
_AROUND = 3  # levels above a title, in which its day may stand
_PLAIN_WORD = re.compile(r"[A-Za-z]{3,}")
_MENUS = {*MARGIN_TAGS, "select"} - {"aside"}


class Missing(NamedTuple):
    title: str
    day: date | None


def missing_records(step: Comparison, today: date) -> list[Missing]:
    """Return the records that have gone although they are not over, and whose titles no other record has."""
    old, new = step.old, step.new
    texts = [field for field in old.schema.read_fields if field.value_type.is_text and not field.many]
    titles = [field for field in texts if old.distinct(field) > 1 and _mean_length(old.values(field)) > _SHORTEST]
    if not titles or not step.gone:
        return []
    still_read = set(new.values(titles[0]))
    days = old.days(old.row_date) if old.row_date else [None] * len(old)
    missing = []
    for row in step.gone:
        title = old.values(titles[0])[row]
        if title and len(title) >= _SHORTEST and title not in still_read and (days[row] or today) >= today:
            missing.append(Missing(title, days[row]))
    return missing[:_LOOKED_FOR]


def lost_tail(step: Comparison, has_closing: bool) -> Problem | None:
    """Return the problem of a standing list that has lost its last rows and no others, however little they weigh.

    Where the page goes on after its rows, they may have been sold. Then some figure of the others would have moved.
    """
    lost = range(len(step.new), len(step.old))
    if len(lost) < _SHORTEST_TAIL or step.added or step.gone != list(lost):
        return None
    if has_closing and any(map(step.changed, numeric_fields(step.new.schema))):
        return None
    return problem(Kind.LOST_END, step.old.label(lost[0]), counted(len(lost), "row"), f"{len(step.old):,}")


def _mean_length(texts: Sequence[str | None]) -> float:
    return sum(len(text or "") for text in texts) / len(texts)


def may_stand_in(markup: str, record: Missing) -> bool:
    """Return whether a page's markup has the words of a title, which is quicker to see than where they stand."""
    return all(word in markup for word in _PLAIN_WORD.findall(record.title))


def still_there(rest: RestOfPage, missing: Sequence[Missing], left_out: Sequence[Box]) -> list[Node]:
    """Return the elements outside the rows that name one of these records, and no other day than its own.

    A box that is left out may lag behind a list of holdings. An event that is only there would be lost.
    """
    document = rest.document
    known: set[int] = set()
    if left_out and not any(record.day for record in missing):
        known = {document.key(one.node) for one in unread_records(rest)}
    found = {}
    for record in missing:
        for node in _naming(rest, record.title):
            around = list(document.lineage(node))
            if known.isdisjoint(map(document.key, around)) and not _has_another_day(rest, around, record.day):
                found[document.key(node)] = node
                break
    return list(found.values())


def _naming(rest: RestOfPage, title: str) -> Iterator[Node]:
    document = rest.document
    word = max(_PLAIN_WORD.findall(title), key=len, default="")
    for node in document.holding(word) if word else document.select("a, h2, h3, h4, td, b, strong"):
        text = normal(document.text(node))
        if len(text) > _LONGEST_LINE or not word_spans(text, title) or rest.is_taken(node):
            continue
        if not any(_is_no_content(document, outer) for outer in document.lineage(node)):
            yield node


def _is_no_content(document: Document, node: Node) -> bool:
    return document.tag(node) in (*_MENUS, "head", "json-table") or is_out_of_sight(document, node)


def _has_another_day(rest: RestOfPage, lineage: Sequence[Node], day: date | None) -> bool:
    for node in lineage[: _AROUND + 1] if day else ():
        if rest.holds_rows(node):
            break
        signs = rest.glance.signs(rest.document.lines(node), [Sort.DAY])
        if day and (keys := {key for sign in signs for key in sign.keys}):
            return keys.isdisjoint([(day.day, day.month), (day.day, None)])
    return False
