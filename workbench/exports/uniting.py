"""Puts records with different fields into one table that has them all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from workbench.exports.tables import Row, Table
from workbench.runtime.rules.schema import Field, Schema

_Shape = tuple[str, str, bool]  # a field's name and type, and whether it is a list


def _shape(field: Field) -> _Shape:
    return field.name, field.type, field.many


class United:
    """Fields of one name and type are one. Where types differ, a later one is named for its type: `price_text`."""

    def __init__(self, schemas: Iterable[Schema], first: Sequence[Field] = ()) -> None:
        shapes = dict.fromkeys(map(_shape, chain(first, *(schema.fields for schema in schemas))))
        own_names = {name for name, _, _ in shapes}
        self._by_shape: dict[_Shape, str] = {}
        fields: dict[str, Field] = {}
        for shape in shapes:
            name, type, many = shape
            while name in fields or (name != shape[0] and name in own_names):
                name += "_list" if many else f"_{type}"
            self._by_shape[shape] = name
            fields[name] = Field.model_construct(name=name, id=name, type=type, many=many)
        self.schema = Schema.model_construct(layout="listing", fields=tuple(fields.values()))
        self._blank: Row = dict.fromkeys(fields)
        self._names: dict[int, tuple[Schema, dict[str, str]]] = {}  # by identity, since a schema is slow to hash

    def names(self, schema: Schema) -> dict[str, str]:
        """Return the name here of each of a schema's fields."""
        if id(schema) not in self._names:
            known = [field for field in schema.fields if _shape(field) in self._by_shape]
            self._names[id(schema)] = schema, {field.name: self._by_shape[_shape(field)] for field in known}
        return self._names[id(schema)][1]

    def row(self, schema: Schema, values: Row) -> Row:
        """Return a record's values under these fields. Those that its schema lacks are blank."""
        return self._blank | {name: values[own] for own, name in self.names(schema).items()}


def united_table(tables: Sequence[Table]) -> Table:
    """Return the rows of all these tables, with all their fields."""
    united = United(table.schema for table in tables)
    extras = tuple(dict.fromkeys(chain.from_iterable(table.extras for table in tables)))

    def rows() -> Iterator[Row]:
        for table in tables:
            for row in table.rows:
                yield united.row(table.schema, row) | {name: row[name] for name in extras if name in row}

    return replace(tables[0], schema=united.schema, rows=rows(), extras=extras)
