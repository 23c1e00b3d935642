"""The rows of a table of positions that are none: headings, notes and sums."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

from ..documents.grid import is_row
from ..documents.text import has_digits, has_letters, normal
from ..documents.wrapped_rows import may_be_part_of_a_name, names_a_section
from ..rules.cells import Cell, Entry
from ..rules.rows import NoRecord
from ..rules.schema import Field
from ..values.formats import Unreadable
from ..values.placeholders import is_placeholder
from .row_suspects import TOTAL
from .rows import RowCheck, Sifting

_SAYS_TOTAL = re.compile(rf"{TOTAL}|net assets?\b|fondsvermögen|actif net|[純净淨][資资][產産产]|순자산")
_ONLY_TOTAL = re.compile(rf"\W*(?:grand |net |sub |sous-)?(?:{TOTAL})(?: net assets| investments| holdings)?\W*")
_NUMBERING = re.compile(r"\(?(?:[a-zA-Z]|[ivxIVX]{1,4}|\d{1,2})[.)]|[*†‡#^~@+]{1,3}|[A-E]|[IVX]{1,4}|(?i:nil)")
_SAMPLED = 400  # rows
_OFTEN = 0.25  # of the rows; headings and totals may outnumber the positions
_OVERSHOT = 3  # times a sum, from which no short position brings it back
_FRACTIONS = 6  # weights that make less are fractions, or only a part of the list
_FINEST = -4  # the power of ten below which two figures differ by noise
_WHOLE = (99.5, 100.5)


@dataclass(frozen=True)
class _Figure:
    amount: float
    step: float  # what it is rounded to


_TOO_SMALL = _Figure(0.0, 0.01)  # a footnote's mark stands for a figure that would be rounded to nothing


class _Table:
    """The rows of a table that have an amount, and their figures."""

    def __init__(self, sifting: Sifting) -> None:
        fields = [sifting.entries[0].cells[id].field for id in sifting.own]
        self._amounts = [field.id for field in fields if field.value_type.is_numeric and not field.extra]
        self._texts = [field.id for field in fields if field.value_type.is_text]
        self._weight = next((field.id for field in fields if field.type == "percent" and not field.extra), None)
        self.rows = list(filter(self._has_a_figure, sifting.entries))
        self._own = sifting.own
        self._figures: dict[tuple[int, str], _Figure | None] = {}

    @cached_property
    def _usual(self) -> list[str]:
        sample = self.rows[:_SAMPLED]
        return [id for id in self._own if sum(bool(row.cells[id].hits) for row in sample) > _OFTEN * len(sample)]

    def lacks(self, entry: Entry) -> set[str]:
        """Return the ids of the fields that many rows have, and this one has not."""
        return {id for id in self._usual if not entry.cells[id].hits}

    def _has_a_figure(self, entry: Entry) -> bool:
        return any(has_digits(entry.cells[id].text) for id in self._amounts)

    def figure_count(self, entry: Entry) -> int:
        return sum(has_digits(entry.cells[id].text) for id in self._amounts)

    def is_bare(self, entry: Entry, words: int) -> bool:
        """Tell whether a row lacks what others have, and has just so many texts beside its figures."""
        worded = 0
        for id in self._texts:
            worded += has_letters(entry.cells[id].text)
            if worded > words + 1:
                return False
        if not self.lacks(entry):
            return False
        return sum(map(has_letters, texts_in(entry))) == words

    def weight_of(self, entries: Iterable[Entry]) -> float | None:
        if self._weight is None:
            return None
        return sum(figure.amount for entry in entries if (figure := self._figure(entry, self._weight)))

    def summed_by(self, entry: Entry, others: Iterable[Entry]) -> list[Entry]:
        """Return the first few of some rows, if the entry's figures are their sums, or else none."""
        own = {id: figure for id in self._amounts if (figure := self._figure(entry, id))}
        sums = dict.fromkeys(own, 0.0)
        steps = {id: figure.step for id, figure in own.items()}
        summed = []
        for other in others if any(figure.amount for figure in own.values()) else ():
            summed.append(other)
            for id in own:
                part = self._figure(other, id) or _TOO_SMALL
                sums[id] += part.amount
                steps[id] = max(steps[id], part.step)
            slack = 0.5 if len(summed) == 1 else 1 + sqrt(len(summed))  # steps by which rounding may move a sum
            if all(abs(sums[id] - figure.amount) <= slack * steps[id] for id, figure in own.items()):
                return summed
            if any(abs(sums[id]) > _OVERSHOT * abs(figure.amount) + figure.step for id, figure in own.items()):
                break
        return []

    def _figure(self, entry: Entry, id: str) -> _Figure | None:
        key = entry.scope.number, id
        if key not in self._figures:
            self._figures[key] = _figure_in(entry.cells[id])
        return self._figures[key]


class Notes(RowCheck):
    """A row that says one thing and has no amount: a section's heading, a footnote, or a filler.

    In a table with no sections such a text may be a part of a name, so its row stays and is asked about.
    """

    reason = NoRecord.NOTE

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        with_amounts = {entry.scope.number for entry in _Table(sifting).rows}
        if len(with_amounts) < 2:
            return
        has_sections = sifting.entries[0].scope.number not in with_amounts
        for entry in sifting.entries:
            if entry.scope.number in with_amounts or not is_table_row(entry) or len(set(texts_in(entry))) > 1:
                continue
            is_named = any(cell.text == entry.text for cell in entry.cells.values() if _is_name(cell.field))
            if has_sections or not is_named or not may_be_part_of_a_name(entry.text):
                yield entry


class Subtotals(RowCheck):
    """A total of the rows just above it, at any level, or a heading with the sum of the rows just below it."""

    reason = NoRecord.TOTAL

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        table = _Table(sifting)
        rows = table.rows if is_table_row(sifting.entries[0]) else []
        suspects = sifting.suspects.totals
        named = [entry for entry in rows if entry.scope.number in suspects or table.is_bare(entry, words=1)]
        totals = {entry.scope.number for entry in named if _SAYS_TOTAL.search(_folded(entry.text))}
        headings = self._headings(table, [entry for entry in rows if entry.scope.number not in totals])
        above: list[Entry] = []
        for entry in rows:
            if entry.scope.number in headings or self._closes(table, entry, above, entry.scope.number in totals):
                yield entry
            else:
                above.append(entry)

    def _headings(self, table: _Table, rows: list[Entry]) -> set[int]:
        """Return the headings' numbers. Equal figures may be chance, so the weights must be nearer a whole without."""
        headings: list[Entry] = []
        below: list[Entry] = []  # from the last row up
        for entry in reversed(rows):
            summed = table.summed_by(entry, reversed(below)) if table.is_bare(entry, words=1) else []
            is_unlike = any(not table.lacks(other) >= table.lacks(entry) for other in summed)
            if is_unlike or (summed and table.figure_count(entry) > 1 and names_a_section(entry.text)):
                headings.append(entry)
            else:
                below.append(entry)
        if not headings:
            return set()
        whole, rest = table.weight_of(rows), table.weight_of(below)
        if whole is None or rest is None or whole < _FRACTIONS:
            is_proved = len(headings) > 1
        else:
            is_proved = abs(rest - 100) < abs(whole - 100)
        return {entry.scope.number for entry in headings if is_proved}

    def _closes(self, table: _Table, entry: Entry, above: list[Entry], says_total: bool) -> bool:
        if not says_total:
            summed = table.summed_by(entry, reversed(above)) if table.is_bare(entry, words=0) else []
            return len(summed) > 1 or (bool(summed) and table.figure_count(entry) > 1)
        if table.is_bare(entry, words=1) and any(_ONLY_TOTAL.fullmatch(_folded(text)) for text in texts_in(entry)):
            return True
        summed = table.summed_by(entry, reversed(above))
        return len(summed) > 1 or (bool(summed) and (bool(table.lacks(entry)) or table.figure_count(entry) > 1))


class AfterTheWhole(RowCheck):
    """What follows the total of 100% is no part of it: the notional amounts of swaps, say, or a summary by rating."""

    reason = NoRecord.AFTER_TOTAL

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        totals = [entry for entry, reason in sifting.left_out if reason is NoRecord.TOTAL]
        if not totals:
            return
        table = _Table(sifting)
        for total in totals:
            after = [entry for entry in sifting.entries if entry.scope.number > total.scope.number]
            if after and _is_whole(table.weight_of([total])) and not _is_whole(table.weight_of(after)):
                above = [entry for entry in sifting.entries if entry.scope.number < total.scope.number]
                if _is_whole(table.weight_of(above)) and not _is_whole(table.weight_of(sifting.entries)):
                    yield from after
                    return


def _is_whole(weight: float | None) -> bool:
    return weight is not None and _WHOLE[0] <= weight <= _WHOLE[1]


POSITION_CHECKS: tuple[RowCheck, ...] = (Notes(), Subtotals(), AfterTheWhole())


def _is_name(field: Field) -> bool:
    return field.value_type.is_text and field.required


def is_table_row(entry: Entry) -> bool:
    return len(entry.scope.row.members) == 1 and is_row(entry.document, entry.head)


def texts_in(entry: Entry) -> list[str]:
    """Return the texts of a row's cells, without placeholders and the numbers or marks that lead a heading."""
    texts = map(entry.document.text, entry.document.children(entry.head))
    return [text for text in texts if text and not is_placeholder(text) and not _NUMBERING.fullmatch(text)]


def _folded(text: str) -> str:
    return normal(text).casefold()


def _figure_in(cell: Cell) -> _Figure | None:
    if not cell.hits:
        return None
    kind, setting = cell.field.value_type, cell.setting
    if setting.formats.decimal_mark is None:
        setting = replace(setting, formats=setting.formats.model_copy(update={"decimal_mark": "."}))
    try:
        value = kind.parse(cell.hits[0].text, replace(setting, scale=0)).value
    except Unreadable:
        return None
    amount = None if value is None else kind.amount(value)
    if amount is None:
        return None
    exponent = max(_FINEST, min(0, int(amount.as_tuple().exponent)))
    if not exponent and cell.field.type == "percent":  # a workbook drops the zeros of 5.00
        exponent = -2
    return _Figure(float(amount), 10.0**exponent)
