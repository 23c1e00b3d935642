"""The lists of objects in a page's JSON, as tables after its body. There they are learned and clicked like any other.

They have tags of their own, so that no selector for the page's markup matches them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from .document import Document
from .embedded import Embedded, types_of
from .json_paths import flattened, plain

TABLE_TAG = "json-table"
MOST_COLUMNS = 80
_LONGEST_NAME = 200  # characters; it goes into a selector
_DEEPEST, _DEEPEST_CELL = 40, 3
_OWN_TAG = re.compile(r"(?<![\w.#-])json-(?:table|row|cell)")
_LASTING_KEY = re.compile(r"[A-Za-z_@][A-Za-z_ -]*\d?")
_ID_KEY = re.compile(r"(?:(?P<type>[A-Za-z]+):)?[A-Za-z_=-]*+\d[\w=-]*+")  # of a store that keeps its objects by id

Row = dict[str, str]


def unfold_json(document: Document) -> bool:
    """Add the tables to a document, once. False if it has none."""
    if not document.select(TABLE_TAG) and (tables := document.aid(_lists)):
        document.append("".join(_table(name, rows) for name, rows in tables.items()))
    return bool(document.select(TABLE_TAG))


def has_json_tables(document: Document) -> bool:
    """Tell whether there are any to add."""
    return bool(document.aid(_lists))


def unfold_for(document: Document, css: str) -> None:
    """Add the tables if a selector asks for them. Making them for every page would cost more than parsing it."""
    if "json-" in css and _OWN_TAG.search(css):
        unfold_json(document)


def _lists(document: Document) -> dict[str, list[Row]]:
    """A list is named by the last two keys that lead to it. Lists of one name are one table."""
    embedded = document.aid(Embedded)
    found: list[tuple[str, dict[str, Any]]] = []
    for _, thing in embedded.things:
        kind = next(iter(types_of(thing)), "Thing")
        found.append((re.findall("[A-Z]?[^A-Z]*", kind)[-2] if kind else "Thing", thing))  # a MusicEvent is an Event
        if kind != "BreadcrumbList":  # it has the keys of a list of records, and is the way to the page
            found += _listed_objects(thing, ())
    for block in (*embedded.blocks(), *embedded.quoted):
        found += _listed_objects(block.data, ())
    tables: dict[str, list[Row]] = {}
    for name, item in found:
        if len(row := dict(_cells(item, ()))) > 1:
            tables.setdefault(name[:_LONGEST_NAME], []).append(row)
    return tables


def _listed_objects(data: Any, keys: tuple[str, ...], depth: int = 0) -> Iterator[tuple[str, dict[str, Any]]]:
    if depth > _DEEPEST:
        return
    if isinstance(data, dict):
        for key, value in data.items():
            if isinstance(value, dict) and (by_id := _ID_KEY.fullmatch(key)) and not _LASTING_KEY.fullmatch(key):
                yield ".".join((*keys, by_id["type"] or "by id")[-2:]), value
            if key != "@graph":
                yield from _listed_objects(value, (*keys, key) if _LASTING_KEY.fullmatch(key) else keys, depth + 1)
    elif isinstance(data, list):
        for item in data:
            if isinstance(item, dict):
                yield ".".join(keys[-2:]) or "list", item
            yield from _listed_objects(item, keys, depth + 1)


def _cells(item: dict[str, Any], keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Of a list of objects within a row, the first gives columns. A list of texts is one cell, a text a line."""
    for key, value in item.items():
        inner = list(flattened(value))
        if key in ("@context", "@type") or not inner:
            continue
        if not isinstance(inner[0], dict):
            yield ".".join((*keys, key)), "\n".join(plain(str(text)) for text in inner)
        elif len(keys) < _DEEPEST_CELL:
            yield from _cells(inner[0], (*keys, key))


def _table(name: str, rows: list[Row]) -> str:
    columns = list(dict.fromkeys(key for row in rows for key in row))[:MOST_COLUMNS]
    lines = [_row("columnheader", columns)]
    lines += [_row("cell", [row.get(column, "") for column in columns]) for row in rows]
    return f'<{TABLE_TAG} role="table" name="{escape(name)}">{"".join(lines)}</{TABLE_TAG}>'


def _row(role: str, texts: list[str]) -> str:
    cells = "".join(f'<json-cell role="{role}">{escape(text)}</json-cell>' for text in texts)
    return '<json-row role="row">' + cells.replace("\n", "<br>") + "</json-row>"
