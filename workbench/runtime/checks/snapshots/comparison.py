"""The one comparison with the past: which of today's records are which of an earlier snapshot's.

The checks of a run, the proof of a repair, `diff`, `history` and calendars all take their pairs from here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from datetime import date
from functools import cached_property
from itertools import product

from ...by_column import column_of
from ...rules.schema import Field, Schema
from .marks import without_new_tokens
from .snapshot import PAGE, Record, Snapshot, minutes_of

Pairs = list[tuple[int, int]]  # each an old row and a new one

_FURTHEST_MOVE = 3 * 60  # minutes; a showing that is further from one that has gone is another showing
_MOST_SHOWINGS = 50  # of one title on one day; more are rows that only share a word


class Comparison:
    """Two snapshots of one list. `doubtful` are the new rows whose key may be what was misread."""

    def __init__(self, old: Snapshot, new: Snapshot, doubtful: Collection[int] = ()) -> None:
        self.old = old
        self.new = new
        self._doubtful = doubtful
        self._marks: dict[str, tuple[list[Hashable], list[Hashable]]] = {}

    @staticmethod
    def of(schema: Schema, old: Sequence[Record], new: Sequence[Record], doubtful: Collection[int] = ()) -> Comparison:
        return Comparison(Snapshot(schema, old), Snapshot(schema, new), doubtful)

    @cached_property
    def pairs(self) -> Pairs:
        """Return the old and the new row of each surviving record, in the new order."""
        matching = _Matching(self)
        matching.match_all(self._doubtful)
        return [(then, now) for now, then in sorted(matching.old_of.items())]

    @cached_property
    def gone(self) -> list[int]:
        return sorted(set(range(len(self.old))).difference(then for then, _ in self.pairs))

    @cached_property
    def added(self) -> list[int]:
        return sorted(set(range(len(self.new))).difference(now for _, now in self.pairs))

    @cached_property
    def missed(self) -> list[int]:
        """Return the old rows that are gone, but for events that lie before all of today's and so are over."""
        dated = self.old.row_date
        if dated is None:
            return self.gone
        first_day = min(filter(None, self.new.days(dated)), default=date.min)
        days = self.old.days(dated)
        return [row for row in self.gone if (days[row] or date.max) >= first_day]

    def marks(self, field: Field) -> tuple[list[Hashable], list[Hashable]]:
        """Return the old column and the new one, in a form that is equal where the values mean the same."""
        if field.name not in self._marks:
            before, after = self.old.marks(field), self.new.marks(field)
            if field.is_link:
                before, after = without_new_tokens(before, after)
            self._marks[field.name] = before, after
        return self._marks[field.name]

    def changed(self, field: Field) -> Pairs:
        """Return the survivors whose value in this field is another than before."""
        before, after = self.marks(field)
        return [(then, now) for then, now in self.pairs if before[then] != after[now]]


def unmoving_fields(schema: Schema, snapshots: Sequence[Snapshot]) -> list[Field]:
    """Return the fields that a record may be known by. No amount is one, nor is a date that all rows share."""
    fields = []
    for field in schema.read_fields:
        is_page_date = all(field.name in snapshot.page_dates for snapshot in snapshots)
        if not field.value_type.is_numeric and not is_page_date:
            fields.append(field)
    return fields


class _Matching:
    """Pairs records in several passes, the surest first. Each pass sees only the rows that are left."""

    def __init__(self, comparison: Comparison) -> None:
        self.old, self.new = comparison.old, comparison.new
        self.marks = comparison.marks
        self.old_of: dict[int, int] = {}
        self._taken: set[int] = set()
        schema = self.new.schema
        unmoving = unmoving_fields(schema, [self.old, self.new])
        self._fields = [field for field in unmoving if self.old.filled(field) and self.new.filled(field)]
        self._keys = [field for field in schema.key_fields if field in unmoving] or schema.key_fields
        if schema.positions:  # a bond's coupon is an amount that does not move
            self._keys = [field for field in schema.key_fields if self.old.filled(field)]
        if not any(map(self.new.filled, self._keys)):
            self._keys = []

    def match_all(self, doubtful: Collection[int]) -> None:
        is_listing = self.new.schema.is_listing
        old_pages, new_pages = _by_page(self.old), _by_page(self.new)
        is_known_by_page = not is_listing and not self._keys and bool(new_pages)
        if is_known_by_page or (is_listing and self._keys):  # two funds may have one ticker
            for page, rows in new_pages.items():
                earlier = old_pages.get(page, [])
                if is_known_by_page and len(earlier) == len(rows) == 1:
                    self._pair(earlier[0], rows[0])
                else:
                    self._match(earlier, rows, self._keys)
        if not is_known_by_page:
            self._match(range(len(self.old)), range(len(self.new)), self._keys)
        if doubtful and self._keys and is_listing:
            self._match(range(len(self.old)), sorted(doubtful), [])
        elif doubtful and self._keys:
            for page, rows in new_pages.items():
                self._match_equal(old_pages.get(page, []), [row for row in rows if row in doubtful], [])

    def _match(self, old_rows: Sequence[int], new_rows: Sequence[int], keys: Sequence[Field]) -> None:
        if not (keys or self._fields):
            return
        if keys and self.new.schema.positions:
            self._match_positions(old_rows, new_rows, keys)
            return
        self._match_equal(old_rows, new_rows, keys or self._fields)
        if not (self._old_left(old_rows) and self._new_left(new_rows)):
            return
        if not keys and len(self._fields) > 1:
            self._match_edited(old_rows, new_rows)
        self._match_moved(old_rows, new_rows, keys)

    def _match_positions(self, old_rows: Sequence[int], new_rows: Sequence[int], keys: Sequence[Field]) -> None:
        """Pair positions by their keys. The lots of one key, and rows with none, go by their other texts."""
        for earlier, rows in self._alike(old_rows, new_rows, keys):
            if len(earlier) > 1 or len(rows) > 1:
                self._match_equal(earlier, rows, self._fields)
            for then, now in zip(self._old_left(earlier), self._new_left(rows), strict=False):
                self._pair(then, now)
        named = [field for field in self._fields if not field.extra]
        for fields in (self._fields, named) if named else ():
            for earlier, rows in self._alike(old_rows, new_rows, fields):
                for then, now in zip(earlier, rows, strict=False):
                    if any(None in (before[then], after[now]) for before, after in map(self.marks, keys[:1])):
                        self._pair(then, now)

    def _match_equal(self, old_rows: Sequence[int], new_rows: Sequence[int], fields: Sequence[Field]) -> None:
        """Pair the records that agree in all these fields. Several such are paired in their order."""
        for earlier, rows in self._alike(old_rows, new_rows, fields):
            for then, now in zip(earlier, rows, strict=False):
                self._pair(then, now)

    def _match_edited(self, old_rows: Sequence[int], new_rows: Sequence[int]) -> None:
        """Pair the records that share a name or a link that no other has, and at least half of the fields."""
        for field in self._fields:
            if field.value_type.is_temporal:
                continue
            before, after = self.marks(field)
            old_owners = _only_rows(before, old_rows)
            for mark, now in _only_rows(after, new_rows).items():
                then = old_owners.get(mark)
                if then is not None and self._are_left(then, now) and self._agree_in_half(then, now):
                    self._pair(then, now)

    def _match_moved(self, old_rows: Sequence[int], new_rows: Sequence[int], keys: Sequence[Field]) -> None:
        """Pair the showings of one title on one day that start at a somewhat other time, the likest first."""
        fields = keys or self._fields
        clock = next((field for field in fields if field.type in ("time", "datetime") and not field.many), None)
        names = [field for field in fields if not field.value_type.is_temporal]
        if clock is None or not names:
            return
        if not keys:
            names = [next((field for field in names if field.value_type.is_text), names[0])]
        days = [field for field in fields if field.type == "date"]
        candidates = []
        for earlier, rows in self._alike(old_rows, new_rows, [*names, *days]):
            for then, now in product(earlier[:_MOST_SHOWINGS], rows[:_MOST_SHOWINGS]):
                was, start = minutes_of(self.old.values(clock)[then]), minutes_of(self.new.values(clock)[now])
                if was is not None and start is not None and abs(start - was) <= _FURTHEST_MOVE:
                    candidates.append((-self._agreement(then, now), abs(start - was), then, now))
        for *_, then, now in sorted(candidates):
            if self._are_left(then, now) and (keys or self._agree_in_half(then, now)):
                self._pair(then, now)

    def _alike(
        self, old_rows: Sequence[int], new_rows: Sequence[int], fields: Sequence[Field]
    ) -> list[tuple[list[int], list[int]]]:
        """Return the old and new rows that are left, in groups that agree in these fields and have one of them."""
        columns = [self.marks(field) for field in fields]
        old_groups = _grouped([before for before, _ in columns], self._old_left(old_rows))
        new_groups = _grouped([after for _, after in columns], self._new_left(new_rows))
        return [(old_groups[marks], rows) for marks, rows in new_groups.items() if marks in old_groups]

    def _agreement(self, then: int, now: int) -> int:
        return sum(before[then] == after[now] for before, after in map(self.marks, self._fields))

    def _agree_in_half(self, then: int, now: int) -> bool:
        return 2 * self._agreement(then, now) >= len(self._fields)

    def _old_left(self, rows: Iterable[int]) -> list[int]:
        return [row for row in rows if row not in self._taken]

    def _new_left(self, rows: Iterable[int]) -> list[int]:
        return [row for row in rows if row not in self.old_of]

    def _are_left(self, then: int, now: int) -> bool:
        return then not in self._taken and now not in self.old_of

    def _pair(self, then: int, now: int) -> None:
        self.old_of[now] = then
        self._taken.add(then)


def _grouped(columns: Sequence[Sequence[Hashable]], rows: Sequence[int]) -> dict[Hashable, list[int]]:
    """Return the rows by their marks, but for those that have none. With no columns, all are one group."""
    if not columns:
        return {(): list(rows)}
    groups: dict[Hashable, list[int]] = defaultdict(list)
    picked = [[column[row] for row in rows] for column in columns]
    for row, marks in zip(rows, zip(*picked, strict=True), strict=True):
        groups[marks].append(row)
    groups.pop((None,) * len(columns), None)
    return groups


def _only_rows(marks: Sequence[Hashable], rows: Sequence[int]) -> dict[Hashable, int]:
    """Return the row of each value that stands in one of these rows alone."""
    groups = _grouped([marks], rows)
    return {mark: found[0] for mark, found in groups.items() if len(found) == 1}


def _by_page(snapshot: Snapshot) -> dict[str, list[int]]:
    """Return the rows of each page, where the records name theirs."""
    pages = defaultdict(list)
    for row, page in enumerate(column_of(snapshot.records, PAGE)):
        if page:
            pages[page].append(row)
    return pages
