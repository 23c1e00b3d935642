"""Find which of a page's rows each given record is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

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
    def __init__(self, traced: Traced, taken: set[int], in_turn: bool) -> None:
        self._taken = taken
        self._in_turn = in_turn  # as many records as rows: one with no right value still has the next row
        self._values: list[Values] = []
        self._holding: dict[tuple[str, str], list[int]] = defaultdict(list)
        for row, entry in enumerate(traced.entries):
            self._values.append({(id, identity) for id, cell in entry.cells.items() for identity in _identities(cell)})
            for value in self._values[row]:
                self._holding[value].append(row)

    def take(self, wanted: Values, following: int, whole: bool) -> int | None:
        """The best free row, and of equals the next after the last that was taken. `whole` asks for every value."""
        holders = [self._holding[value] for value in wanted]
        rare = [rows for rows in holders if 0 < len(rows) < _COMMON]
        options = {row for rows in rare or holders for row in rows[:_MOST_OPTIONS]}
        if following < len(self._values):
            options.add(following)
        scores = {row: len(wanted & self._values[row]) for row in options - self._taken}
        best = max(scores, key=lambda row: (scores[row], row >= following, -row), default=None)
        if best is None or (whole and scores[best] < len(wanted)):
            return None
        if not whole and not scores[best] and not (self._in_turn and best == following):
            return None
        self._taken.add(best)
        return best
