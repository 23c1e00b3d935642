"""What differs between SQLite and PostgreSQL: how to connect, the types of columns, and how rows are loaded."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import sqlalchemy as sql
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import TypeEngine, UserDefinedType

from workbench.exports.databases.addresses import sqlite_file
from workbench.exports.typed_columns import ColumnType, TypedColumn

_WAIT_SECONDS = 20  # for a server to answer, and for a lock
_LARGEST_INTEGER = 2**63 - 1
_SAFE_LENGTH = 15  # a float gives back any number of this many digits


class _SqliteDecimal(UserDefinedType[Any]):
    """A column in which SQLite keeps each value as it is given. As plain DECIMAL, it would round long numbers."""

    cache_ok = True

    def get_col_spec(self, **options: Any) -> str:
        return "DECIMAL_BLOB"


SQL_TYPES: dict[ColumnType, TypeEngine[Any]] = {
    ColumnType.TEXT: sql.Text(),
    ColumnType.NUMBER: sql.Numeric().with_variant(_SqliteDecimal(), "sqlite"),
    ColumnType.INTEGER: sql.BigInteger(),
    ColumnType.BOOLEAN: sql.Boolean(),
    ColumnType.DATE: sql.Date(),
    ColumnType.TIME: sql.Time(),
    ColumnType.INSTANT: sql.DateTime(timezone=True),
    ColumnType.LOCAL: sql.DateTime(),
    ColumnType.LIST: sql.JSON().with_variant(JSONB(), "postgresql"),
}


def engine_for(address: str, passwords: Mapping[str, str]) -> sql.Engine:
    """Return an engine on which a transaction covers changes of columns too, and no wait is endless."""
    if file := sqlite_file(address):
        options = {"timeout": _WAIT_SECONDS, "isolation_level": None}
        engine = sql.create_engine(sql.URL.create("sqlite", database=str(file)), connect_args=options)
        begin = "BEGIN IMMEDIATE"
    else:
        url = sql.make_url(address).set(drivername="postgresql+psycopg")
        defaults = {"connect_timeout": str(_WAIT_SECONDS), "client_encoding": "utf8"}
        engine = sql.create_engine(url.set(query={**defaults, **url.query}), connect_args=dict(passwords))
        begin = f"SET LOCAL lock_timeout = '{_WAIT_SECONDS}s'"
    sql.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


def driver_error(address: str) -> type[Exception]:
    """Return the base of the errors that `load` raises."""
    if sqlite_file(address):
        return sqlite3.Error
    import psycopg  # slow to import

    return psycopg.Error


def load(connection: sql.Connection, table: str, columns: Mapping[str, TypedColumn]) -> None:
    """Add rows, which are given by column, in the connection's transaction. The driver's own way is the quickest."""
    is_sqlite = connection.dialect.name == "sqlite"
    rows = zip(*(_cells(column, is_sqlite) for column in columns.values()), strict=True)
    place = f"{_quoted(table)} ({', '.join(map(_quoted, columns))})"
    cursor: Any = connection.connection.cursor()
    if is_sqlite:
        cursor.executemany(f"INSERT INTO {place} VALUES ({', '.join('?' * len(columns))})", rows)
        return
    with cursor, cursor.copy(f"COPY {place} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def storable(text: str) -> str:
    """Return a text without the one character that PostgreSQL refuses."""
    return text.replace("\0", "\ufffd")


def _cells(column: TypedColumn, is_sqlite: bool) -> list[Any]:
    if column.type is ColumnType.TEXT:
        return [text and storable(text) for text in column.values]
    if column.type is ColumnType.LIST:
        return [_json_list(texts) for texts in column.values]
    if column.type is ColumnType.NUMBER and is_sqlite:
        return [number and _sqlite_number(number) for number in column.values]
    return column.values


def _json_list(texts: list[str] | None) -> str | None:
    if texts is None:
        return None
    return json.dumps(list(map(storable, texts)), ensure_ascii=False)


def _sqlite_number(text: str) -> int | float | str:
    """Return a number, which sorts and compares as one, if it gives back just these digits. Otherwise keep the text."""
    if "." in text and len(text) <= _SAFE_LENGTH:
        return float(text)
    exact = Decimal(text)
    if exact == exact.to_integral_value() and abs(exact) <= _LARGEST_INTEGER:
        return int(exact)
    if Decimal(repr(float(text))) == exact:
        return float(text)
    return text
