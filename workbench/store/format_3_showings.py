"""From store format 2 to 3: a row with two lists that expand shipped each combination, and its old run still does."""

from __future__ import annotations

import json
from itertools import product
from sqlite3 import Connection
from typing import Any

Json = dict[str, Any]

_SCHEMAS = """SELECT source, number, json_extract(rules, '$.schema.fields') FROM versions
    WHERE (SELECT count(*) FROM json_each(rules, '$.schema.fields') WHERE json_extract(value, '$.expand')) > 1"""


def write_out_combinations(db: Connection) -> None:
    """Give each such row its records' values as shares, which is how a row now says what it expands into."""
    for source, version, fields in db.execute(_SCHEMAS).fetchall():
        expanding = [field["name"] for field in json.loads(fields) if field.get("expand")]
        for table, column in (("readings", "reading"), ("run_pages", "merged")):
            stored = f"""SELECT rowid, {column} FROM {table}
                WHERE {column} IS NOT NULL AND version = ? AND page IN (SELECT id FROM pages WHERE source = ?)"""
            for rowid, text in db.execute(stored, [version, source]).fetchall():
                reading = json.loads(text)
                for name in ("texts", "records"):
                    reading[name] = [_written_out(row, expanding) for row in reading[name]]
                db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [json.dumps(reading), rowid])


def _written_out(row: Json, expanding: list[str]) -> Json:
    if not all(name in row for name in expanding):  # a linked page, which has only some of the fields
        return row
    plain = {name: value for name, value in row.items() if not name.startswith("_")}
    records = []
    for items in product(*(_items(row, name) for name in expanding)):
        records.append({name: value for item in items for name, value in item.items()})
    shares = {f"_{name} by {expanding[0]}": [record[name] for record in records] for name in records[0]}
    return plain | shares


def _items(row: Json, expanding: str) -> list[Json]:
    """Return each value of a list, with the values of other fields that went with it alone."""
    items = [{expanding: value} for value in row[expanding] or [None]]
    for name in row:
        for item, share in zip(items, row.get(f"_{name} by {expanding}", ()), strict=False):
            item[name] = share
    return items
