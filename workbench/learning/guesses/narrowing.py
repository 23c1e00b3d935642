"""Leave out of a guessed list its headings, notices and buttons, where a selector can tell them from the records."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from workbench.learning.guesses.assignment import Wanted
from workbench.learning.guesses.headers import is_unmarked_header
from workbench.learning.guesses.listings import ListGuess, is_core
from workbench.learning.guesses.records import Record
from workbench.learning.guesses.samples import may_be_record
from workbench.learning.rows.selectors import narrowed
from workbench.learning.sampling import evenly
from workbench.runtime.checks.rows import is_heading_row
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.rows import ElementRows, Row, Rows
from workbench.runtime.rules.scopes import Scope

_COMPARED = 50


def records_only(wanted: Wanted, chosen: ListGuess) -> Rows:
    """No row that may be a record is left out."""
    document, rows = chosen.listing.document, chosen.rows
    good: list[Row] = []
    bad: list[Row] = []
    for scope in chosen.listing.scopes():
        if may_be_record(document, scope.row) and _has_enough(wanted, chosen, scope):
            good.append(scope.row)
        elif not is_heading_row(document, scope.row.head):
            bad.append(scope.row)
    if not bad or not good or not isinstance(rows.shape, ElementRows):
        return rows
    needed = {document.key(row.head) for row in good}
    fewest = {document.key(row.head) for row in chosen.listing.rows}
    for narrower in _narrower(chosen, good, bad):
        kept = {document.key(row.head) for row in narrower.find(document)}
        if needed <= kept and len(kept) < len(fewest):
            rows, fewest = narrower, kept
    headers = [row for row in bad if document.key(row.head) in fewest and is_unmarked_header(document, row)]
    return replace(rows, except_texts=tuple(dict.fromkeys(document.text(row.head) for row in headers)))


def _has_enough(wanted: Wanted, chosen: ListGuess, scope: Scope) -> bool:
    """A record has all the fields that make one, or else a date or an amount of its own and more besides."""
    is_whole = True
    own = []
    for field, concept in wanted:
        if guess := chosen.guesses.get(field.id):
            found = next((read for read in guess.reads if read.run(scope, limit=1)), None)
            if found is None and is_core(field, concept):
                is_whole = False
            if found and found.place.is_own:
                own.append(field)
    if not own or is_whole:
        return bool(own)
    return any(field.is_typed for field in own) and (len(own) > 1 or _is_like_the_records(chosen, scope))


def _is_like_the_records(chosen: ListGuess, scope: Scope) -> bool:
    """It has their tag and class and several texts, where a day's heading has one."""
    row = Record(scope, chosen.sample.records[0].setting)
    made = {(one.head.tag, one.head.marks) for one in chosen.sample.records if one.title is not None}
    return len(row.pieces) > 2 and bool(row.head.marks) and made == {(row.head.tag, row.head.marks)}


def _narrower(chosen: ListGuess, good: list[Row], bad: list[Row]) -> Iterator[Rows]:
    rows, document = chosen.rows, chosen.listing.document
    heads = [[row.head for row in evenly(group, _COMPARED)] for group in (good, bad)]
    yield from narrowed(rows, document, *heads)
    if rows.shape != ElementRows():
        return
    for guess in chosen.guesses.values():
        place = guess.best.read.place
        if isinstance(place, Elements) and place.is_own and '"' not in place.css and ":" not in place.css:
            yield replace(rows, css=f"{rows.css}:has({place.css.rpartition(' ')[2]})")
