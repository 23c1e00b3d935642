"""Rows that are kept as columns. They take a third of the room, and a column is worked out only if it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, overload

Row = dict[str, Any]
MakeColumn = Callable[[], Sequence[Any]]


class ByColumn(Sequence[Row]):
    """It reads as a list of dicts with the same keys. Each row is made anew, so changing one changes nothing here."""

    def __init__(self, length: int, makers: Mapping[str, MakeColumn]) -> None:
        self.names = list(makers)
        self._length = length
        self._makers = dict(makers)
        self._columns: dict[str, Sequence[Any]] = {}

    @staticmethod
    def of(length: int, columns: Mapping[str, Sequence[Any]]) -> ByColumn:
        return ByColumn(length, {name: partial(columns.__getitem__, name) for name in columns})

    def column(self, name: str) -> Sequence[Any]:
        if name not in self._columns:
            self._columns[name] = self._makers[name]()
        return self._columns[name]

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, at: int) -> Row: ...

    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...

    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return [self[row] for row in range(self._length)[at]]
        return {name: self.column(name)[at] for name in self.names}

    def __iter__(self) -> Iterator[Row]:
        names = self.names
        for values in zip(*map(self.column, names), strict=True):
            yield dict(zip(names, values))  # noqa: B905 - with `strict`, it takes half as long again

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ByColumn | list) or len(other) != self._length:
            return False
        return all(ours == theirs for ours, theirs in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return repr(list(self))


def column_of(rows: Sequence[Mapping[str, Any]], name: str) -> Sequence[Any]:
    """Return each row's value under a name, or None for a row that has none."""
    if not isinstance(rows, ByColumn):
        return [row.get(name) for row in rows]
    return rows.column(name) if name in rows.names else [None] * len(rows)


def converted(rows: Sequence[Row], converters: Mapping[str, Callable[[Sequence[Any]], Sequence[Any]]]) -> Sequence[Row]:
    """Return new rows in which some columns have gone through a function. Every row must have those."""
    if isinstance(rows, ByColumn):
        makers: dict[str, MakeColumn] = {name: partial(rows.column, name) for name in rows.names}
        for name, convert in converters.items():
            makers[name] = partial(_converted_column, convert, makers[name])
        return ByColumn(len(rows), makers)
    copies = list(map(dict, rows))
    for name, convert in converters.items():
        for row, value in zip(copies, convert([row[name] for row in copies]), strict=True):
            row[name] = value
    return copies


def _converted_column(convert: Callable[[Sequence[Any]], Sequence[Any]], make: MakeColumn) -> Sequence[Any]:
    return convert(make())
