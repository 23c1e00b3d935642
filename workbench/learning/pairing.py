"""Find which of a page's rows each given record is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from workbench.learning.examples import Study
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.ruleset import Ruleset

Values = set[tuple[str, str]]  # each as its field's id and its identity

_COMMON = 50  # a value that this many rows share does not tell them apart
_MOST_OPTIONS = 2000


def pair_records(rules: Ruleset, study: Study, traced: Traced) -> dict[int, int]:
    """Give each record the row that was clicked, or else the free row with most of its values."""
    example = study.example
    if not example.records or not traced.entries:
        return {}
    if traced.entries[0].scope.is_page:
        return {0: 0}
    clicked = _clicked_rows(study, traced)
    first_claims = {row: record for record, row in clicked.items() if row is not None}
    pairs = {record: row for row, record in first_claims.items()}
    wanted = {record: _given(rules, study, record) for record in range(len(example.records)) if record not in clicked}
    if wanted:
        rows = _Rows(
            traced, set(pairs.values()), in_turn=example.complete and len(traced.entries) == len(example.records)
        )
        for whole in (True, False):
            following = 0
            for record in range(len(example.records)):
                if record in wanted and record not in pairs:
                    row = rows.take(wanted[record], following, whole)
                    if row is not None:
                        pairs[record] = row
                following = pairs.get(record, following - 1) + 1
    return pairs


def _clicked_rows(study: Study, traced: Traced) -> dict[int, int | None]:
    """None for a row that was clicked, and that the rules do not have."""
    if traced.entries[0].scope.row.line is not None:  # such rows have no element to click
        return {}
    clicked = {record: traced.row_at(study.row_anchor(record)) for record in study.example.rows}
    for record, name in study.example.anchors:
        if record not in clicked and (row := traced.row_at(study.anchor(record, name))) is not None:
            clicked[record] = row
    return clicked


def _given(rules: Ruleset, study: Study, record: int) -> Values:
    setting = study.setting(rules.formats)
    fields = rules.schema.fields
    return {(f.id, f.value_type.identity(text, setting)) for f in fields for text in study.answer(record, f) or ()}


def _identities(cell: Cell) -> Iterator[str]:
    """A date's column may have completed it, so it goes by its value too."""
    kind = cell.field.value_type
    for text in cell.texts:
        yield kind.identity(text, cell.setting)
    if kind.is_temporal:
        yield from (kind.identity(kind.write(value), cell.setting) for value in cell.values)


class _Rows:
    """A column's identities cost as much as reading it, so they are worked out only as far as they are needed."""

    def __init__(self, traced: Traced, taken: set[int], in_turn: bool) -> None:
        self._entries = traced.entries
        self._taken = taken
        self._in_turn = in_turn  # as many records as rows: one with no right value still has the next row
        self._typed = {id for id, cell in traced.entries[0].cells.items() if cell.field.is_typed}
        self._values: dict[int, Values] = {}
        self._holding: dict[str, dict[str, list[int]]] = {}  # by field id and identity

    def take(self, wanted: Values, following: int, whole: bool) -> int | None:
        """The best free row, and of equals the next after the last that was taken. `whole` asks for every value."""
        scores = self._contenders(wanted, following, whole)

        def rank(row: int) -> tuple[int, ...]:
            return scores[row], self._words_shared(wanted, row), row >= following, -row

        best = max(scores, key=rank, default=None)
        if best is None or (whole and scores[best] < len(wanted)):
            return None
        if not whole and not scores[best] and not (self._in_turn and best == following):
            return None
        self._taken.add(best)
        return best

    def _contenders(self, wanted: Values, following: int, whole: bool) -> dict[int, int]:
        """Free rows with how many of the values each has. It stops once no other row could be better."""
        scores = self._scores(wanted, range(len(self._entries))[following : following + 1])
        within_reach = len(wanted)  # of a row that is not among them
        common = []
        has_rare = False
        for id, identity in sorted(wanted, key=lambda value: (value[0] in self._typed, value)):
            if scores.get(following, -1) >= within_reach or max(scores.values(), default=0) > within_reach:
                return scores
            if whole and within_reach < len(wanted):
                return scores
            rows = self._holders(id).get(identity, [])
            if len(rows) >= _COMMON:
                common += rows[:_MOST_OPTIONS]
                continue
            scores |= self._scores(wanted, rows)
            has_rare = has_rare or bool(rows)
            within_reach -= 1
        if has_rare:
            return scores
        return scores | self._scores(wanted, common)

    def _scores(self, wanted: Values, rows: Iterable[int]) -> dict[int, int]:
        return {row: len(wanted & self._values_of(row)) for row in rows if row not in self._taken}

    def _words_shared(self, wanted: Values, row: int) -> int:
        """A title says more about which row is meant than a time or a price does."""
        return sum(id not in self._typed for id, _ in wanted & self._values_of(row))

    def _values_of(self, row: int) -> Values:
        if row not in self._values:
            cells = self._entries[row].cells
            self._values[row] = {(id, identity) for id in cells for identity in _identities(cells[id])}
        return self._values[row]

    def _holders(self, id: str) -> dict[str, list[int]]:
        if id not in self._holding:
            holding = self._holding[id] = defaultdict(list)
            for row, entry in enumerate(self._entries):
                for identity in set(_identities(entry.cells[id])):
                    holding[identity].append(row)
        return self._holding[id]
