"""A JSON file as a sheet: each list of records is a table, and each value outside them a line with its keys."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ..errors import WorkbenchError
from .cell_grids import Room
from .json_moments import as_moment, in_own_zone
from .json_paths import plain
from .sheets import Figure, Row, Sheet, Table, figure_columns, is_header

_START = re.compile(
    r"""\s*(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);)?\s*(?=\{\s*["}]|\[\s*(?:[\[{\]]|"[^"]*"\s*[,\]]))"""
)
_NEXT = re.compile(r"\S|\Z")
_DEEPEST = 40
_LONGEST_EXPONENT = 3  # characters, with its sign
_NAMING_KEYS = ("name", "label", "title", "header", "id", "key", "field")  # of an object that describes a column
_HEADER_KEYS = ("columns", "fields", "headers", "header", "cols", "keys", "column_names", "columnNames")
_WORD = re.compile(r"[a-z_][A-Za-z_]*")  # a key that a programmer chose, and no id
_KIND = re.compile(r"(?i)(?:group|kind|type|section|category)$")
_SHORT_LIST = 10
_FEW_PARTS = 4  # like objects under words, such as "fund" and "benchmark", that are not yet a list

Keys = tuple[str, ...]
Item = dict[str, Any]
Record = dict[str, str]


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def json_sheet(text: str, room: Room) -> Sheet:
    return data_sheet(_parsed(text, room.name), room)


def data_sheet(data: Any, room: Room) -> Sheet:
    """Return the sheet of some dictionaries, lists and texts."""
    walk = _Walk(room)
    walk.visit(data, (), None)
    walk.summarise_long_lists()
    tables = [_table(*kind, room) for name, records in walk.lists.items() for kind in _by_kind(name, records)]
    room.take(len(walk.facts), 2)
    in_own_zone([*walk.facts, *(row for table in tables for row in table.rows)])
    return Sheet("", [*walk.facts, *tables])


def _figure(digits: str) -> str:
    """A number keeps every digit that the file gives it."""
    exponent = digits.lower().partition("e")[2]
    if 0 < len(exponent) <= _LONGEST_EXPONENT:
        return Figure(f"{Decimal(digits):f}")
    return Figure(digits)


def _parsed(text: str, name: str) -> Any:
    """JSON Lines give a list."""
    decoder = json.JSONDecoder(strict=False, parse_float=_figure, parse_int=str, parse_constant=lambda word: None)
    start = _START.match(text)
    at, values = start.end() if start else 0, []
    try:
        while at < len(text):
            value, end = decoder.raw_decode(text, at)
            values.append(value)
            at = next(_NEXT.finditer(text, end)).start()
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        raise WorkbenchError(f"{name} is not valid JSON: {cause}. It may have been cut off.") from None
    except RecursionError:
        raise _too_deep(name) from None
    return values[0] if len(values) == 1 else values


def _unquoted(value: Any) -> Any:
    """Return the objects that a string holds as JSON, as the replies of some servers do, or else the value itself."""
    if not isinstance(value, str) or not value.startswith(('{"', "[{")):
        return value
    try:
        return _parsed(value, "")
    except WorkbenchError:
        return value


def _too_deep(name: str) -> WorkbenchError:
    return WorkbenchError(f"{name} is nested more than {_DEEPEST} levels deep, the limit for a JSON file.")


def _text(value: Any) -> str:
    """A list of plain values has one a line."""
    if isinstance(value, Figure):
        return value
    if isinstance(value, str):
        return value if value.isalnum() else plain(value)
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    return str(value).lower() if isinstance(value, bool) else ""


def _is_plain(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(item, dict | list) for item in value)
    return not isinstance(value, dict)


class _Walk:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._rows = self._cells = 0
        self._with_short_lists: set[Keys] = set()
        self._long_lists: list[tuple[Record, list[Item], Keys, Keys]] = []
        self.facts: list[Row] = []
        self.lists: dict[str, list[Record]] = {}

    def visit(self, data: Any, keys: Keys, around: Any) -> None:
        if len(keys) > _DEEPEST:
            raise _too_deep(self._room.name)
        data = _unquoted(data)
        if items := _items(data, around):
            self._add(items, keys, {})
        elif isinstance(data, dict):
            for key, value in data.items():
                self.visit(value, (*keys, key), data)
        elif data != [] and not (keys and keys[-1] in _HEADER_KEYS and isinstance(data, list)):
            label = plain(self._path(keys)) or "value"
            self.facts.append([label, as_moment(label, _text(data))])

    def _path(self, keys: Keys) -> str:
        path = ".".join(keys)
        self._room.take_text(len(path))
        return path

    def _add(self, items: list[Item], keys: Keys, inherited: Record) -> None:
        """A list within a record is a table too. Its rows also get that record's values, as from a heading."""
        records = self.lists.setdefault(self._path(keys), [])
        self._rows += len(items)
        self._room.check(self._rows, 1)
        for item in items:
            own: Record = {}
            inner = list(self._flatten(item, (), own, len(keys)))
            if inner:
                prefix = keys[-1] if keys else "parent"
                handed_down = {self._path((prefix, key)): text for key, text in own.items()} | inherited
                for path, children in inner:
                    self._add(children, (*keys, *path), handed_down)
                    if len(children) <= _SHORT_LIST:
                        self._with_short_lists.add((*keys, *path))
                        own |= self._summary(children, path)
                    else:
                        self._long_lists.append((own, children, keys, path))
            own |= inherited
            records.append(own)
            self._cells += len(own)
            self._room.check(1, self._cells)

    def summarise_long_lists(self) -> None:
        """Where one record's short list has made a column, no other record may seem to have nothing in it."""
        for record, children, keys, path in self._long_lists:
            if (*keys, *path) in self._with_short_lists:
                record |= self._summary(children, path)

    def _flatten(self, item: Item, keys: Keys, record: Record, depth: int) -> Iterator[tuple[Keys, list[Item]]]:
        """Fills the record, and yields the lists of records within it."""
        if depth + len(keys) > _DEEPEST:
            raise _too_deep(self._room.name)
        for key, quoted in item.items():
            value = _unquoted(quoted)
            if isinstance(value, dict):
                yield from self._flatten(value, (*keys, key), record, depth)
            elif _is_plain(value):
                record[self._path((*keys, key)) if keys else key] = as_moment(key, _text(value))
            elif children := _items(value, item):
                yield (*keys, key), children

    def _summary(self, children: list[Item], keys: Keys) -> Record:
        """A list, such as an event's prices, also gives its record a cell for each key, with a value a line."""
        lines: dict[str, list[str]] = {}
        for child in children:
            record: Record = {}
            list(self._flatten(child, keys, record, 0))
            for key, text in record.items():
                lines.setdefault(key, []).append(text)
        return {key: texts[0] if len(texts) == 1 else _text(texts) for key, texts in lines.items()}


def _items(data: Any, around: Any) -> list[Item]:
    """The records, if that is what the data is: objects or lists in a list, objects by their ids, or columns."""
    if isinstance(data, list) and not _is_plain(data):
        if any(isinstance(item, dict) for item in data):
            items = [item if isinstance(item, dict) else {"value": item} for item in data if item is not None]
            return _with_headers(items, around)
        return _from_lists([item for item in data if isinstance(item, list)], around)
    if not isinstance(data, dict) or len(data) < 2:
        return []
    values = list(data.values())
    if all(isinstance(value, list) and _is_plain(value) and len(value) == len(values[0]) > 1 for value in values):
        return [dict(zip(data, row, strict=True)) for row in zip(*values, strict=True)]
    if not all(isinstance(value, dict) and len(value.keys() & values[0].keys()) > 1 for value in values):
        return []
    if all(map(str.isdecimal, values[0])):  # columns, each by the numbers of its rows
        return [{key: column.get(row) for key, column in data.items()} for row in values[0]]
    if len(data) > _FEW_PARTS or not any(map(_WORD.fullmatch, data)):
        return [{"key": key} | value for key, value in data.items()]
    return []


def _with_headers(items: list[Item], around: Any) -> list[Item]:
    """Keys that only count, such as column_3, take the names that a list of columns beside them gives."""
    columns = around.get("columns") if isinstance(around, dict) else None
    names: dict[str, str] = {}
    for column in columns if isinstance(columns, list) else ():
        said = [text for text in column.values() if isinstance(text, str)] if isinstance(column, dict) else []
        keys = [text for text in said if text in items[0] and text[-1:].isdigit()]
        header = next((column[key] for key in ("label", "title", "name", "value") if keys and key in column), None)
        if isinstance(header, str) and header not in (*names.values(), *items[0], ""):
            names[keys[0]] = header
    if not names:
        return items
    return [{names.get(key, key): value for key, value in item.items()} for item in items]


def _from_lists(rows: list[list[Any]], around: Any) -> list[Item]:
    """Their columns are named by a list beside them, or by a first row of words, or else by their numbers."""
    names = _names_beside(around, len(rows[0]))
    if not names and len(rows) > 1 and is_header(list(map(_text, rows[0])), list(map(_text, rows[1]))):
        names, rows = list(map(_text, rows[0])), rows[1:]
    if len(set(names)) < len(names):
        names = [f"{name} {number}" for number, name in enumerate(names, 1)]
    names += [f"column {number + 1}" for number in range(len(names), max(map(len, rows)))]
    return [dict(zip(names, row, strict=False)) for row in rows]


def _names_beside(around: Any, width: int) -> list[str]:
    for key in _HEADER_KEYS:
        columns = around.get(key) if isinstance(around, dict) else None
        if isinstance(columns, list) and len(columns) == width > 0 and not isinstance(columns[0], list):
            return list(map(_name, columns))
    return []


def _name(column: Any) -> str:
    if isinstance(column, dict):
        column = next(filter(None, map(column.get, _NAMING_KEYS)), "")
    return _text(column)


def _by_kind(name: str, records: list[Record]) -> list[tuple[str, list[Record]]]:
    """Return a list whole, or in parts by the key that names each record's kind, where kinds use the keys otherwise.

    They do if each kind has figures under a key under which the commonest has words, and words where that has figures.
    """
    for key in filter(_KIND.search, records[0] if records else ()):
        kinds: dict[str, list[Record]] = {}
        for record in records:
            kinds.setdefault(record.get(key, ""), []).append(record)
        main = max(kinds.values(), key=len)
        if not 1 < len(kinds) <= _SHORT_LIST:
            continue
        figures, words = _keys_with(main)
        others = {kind: _keys_with(own) for kind, own in kinds.items() if own is not main}
        if all(figures & its_words and words & its_figures for its_figures, its_words in others.values()):
            return [(name, main), *((f"{key} {kind}", _under_own_keys(kinds[kind], kind)) for kind in others)]
    return [(name, records)]


def _under_own_keys(records: list[Record], kind: str) -> list[Record]:
    return [{f"{key} of {kind}": text for key, text in record.items()} for record in records]


def _keys_with(records: list[Record]) -> tuple[set[str], set[str]]:
    """Return the keys under which most of the first records have figures, and those under which all have words."""
    sample = records[:_SHORT_LIST]
    figures, words = set(), set()
    for key in sample[0]:
        texts = [record.get(key, "") for record in sample]
        count = len(figure_columns(texts))
        if 2 * count > len(texts):
            figures.add(key)
        elif not count and all(texts):
            words.add(key)
    return figures, words


def _table(name: str, records: list[Record], room: Room) -> Table:
    columns: dict[str, None] = {}
    for record in records:
        if not record.keys() <= columns.keys():
            columns |= dict.fromkeys(record)
    room.take(len(records), len(columns))
    rows = [[record.get(column, "") for column in columns] for record in records]
    return Table([list(map(plain, columns))], rows, plain(name))
