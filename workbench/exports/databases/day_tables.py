"""A table that holds every day's records, of one source or of several.

Two small tables beside it say which tables and columns the workbench made, and how far each source
has got. They change in the same transaction as the records, so they stay true after a kill, and after the database is
restored from a backup.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import count, islice
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.schema import CreateColumn

from workbench.exports.databases.systems import SQL_TYPES, driver_error, engine_for, load, storable
from workbench.exports.tables import Row, Table
from workbench.exports.typed_columns import ColumnType, TypedColumn, typed_columns
from workbench.runtime.errors import WorkbenchError

_LEDGER = sql.MetaData()
_TABLES = sql.Table(
    "workbench_tables",
    _LEDGER,
    sql.Column("table_name", sql.Text, primary_key=True),
    sql.Column("column_names", sql.JSON, nullable=False),  # by heading and then by type
)
_SOURCES = sql.Table(
    "workbench_sources",
    _LEDGER,
    sql.Column("table_name", sql.Text, primary_key=True),
    sql.Column("source", sql.Text, primary_key=True),
    sql.Column("owner", sql.Text, nullable=False),
    sql.Column("members", sql.JSON, nullable=False),  # their names by their ids
    sql.Column("revision", sql.BigInteger, nullable=False),
)
_DAY_COLUMNS = {"_source": ColumnType.TEXT, "_member": ColumnType.TEXT, "_day": ColumnType.DATE}
_SYSTEM_COLUMNS = {"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"}  # every table of PostgreSQL has these
_NAME_BYTES = 63  # PostgreSQL cuts a name there
_PLACEHOLDER = re.compile(r"(?<=%)(?=\()|(?<=__)(?=\[)")  # SQLAlchemy takes these for its own, even in quotes
_ROWS_AT_ONCE = 5_000


class Refused(WorkbenchError):
    """The table is someone else's, so trying again will not help."""


def sql_name(name: str, ending: str = "") -> str:
    """Return the name of a table or a column as both databases keep it."""
    cut = storable(_PLACEHOLDER.sub(" ", name)).encode()[: _NAME_BYTES - len(ending)]
    return cut.decode(errors="ignore") + ending


@contextmanager
def connected(address: str, passwords: Mapping[str, str]) -> Iterator[sql.Connection]:
    """Yield a connection. What the database refuses, then or later, becomes an error in its own words."""
    engine = None
    try:
        engine = engine_for(address, passwords)
        with engine.connect() as connection:
            yield connection
    except (SQLAlchemyError, driver_error(address)) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        words = " ".join(str(cause).strip().partition("\n")[0].split())
        raise WorkbenchError(f"The database says: {words.rstrip('.')}.") from None
    finally:
        if engine:
            engine.dispose()


@dataclass(frozen=True)
class DayTable:
    """One source's part of a table."""

    connection: sql.Connection
    name: str
    source: str
    owner: str  # tells this source from others of its name, and stays when it is renamed

    def claim(self, members: Mapping[str, str], is_gone: Callable[[str], bool]) -> int:
        """Make the table, or make sure that the workbench made it, and return the revision that it has reached.

        `members` are the source's, by their ids. Only from an owner that `is_gone` are records taken over.
        """
        with self.connection.begin():
            self._make_ledger()
            present = self._present_columns(self.name)
            if present is None:
                self._make_table()
            elif self._column_names() is None or not present.issuperset(_DAY_COLUMNS):
                raise Refused(
                    f"It has a table called {self.name} that the workbench did not make, and that was left as it is. "
                    "Choose another name for the table."
                )
            return self._claim_records(members, is_gone)

    def counts(self) -> dict[tuple[str, object], int]:
        """Return by member and day how many of the source's records the table has."""
        columns = self._records.c
        query = sql.select(columns._member, columns._day, sql.func.count()).where(columns._source == self.source)
        with self.connection.begin():
            rows = self.connection.execute(query.group_by(columns._member, columns._day))
            return {(member, day): records for member, day, records in rows}

    def replace(self, member: str | None, day: date, table: Table, revision: int) -> int:
        """Replace one member's day, or all members', in one transaction. Return how many records it now has."""
        key: dict[str, object] = {"_source": self.source, "_day": day}
        if member is not None:
            key["_member"] = storable(member)
        with self.connection.begin():
            names = self._column_names() or {}
            self.connection.execute(self._records.delete().filter_by(**key))
            records = 0
            for batch in _batches(table.rows):
                columns = [column for column in typed_columns(table, batch) if column.heading not in key]
                named = self._named(columns, names)
                for heading, value in key.items():
                    named[heading] = TypedColumn(heading, _DAY_COLUMNS[heading], [str(value)] * len(batch))
                load(self.connection, self.name, named)
                records += len(batch)
            own = _SOURCES.update().filter_by(table_name=self.name, source=self.source)
            self.connection.execute(own.values(revision=revision))
        return records

    @property
    def _records(self) -> sql.TableClause:
        return sql.table(self.name, *(sql.column(name, SQL_TYPES[type]) for name, type in _DAY_COLUMNS.items()))

    def _present_columns(self, table: str) -> set[str] | None:
        """Return the names of a table's columns, or None if there is no such table."""
        if not sql.inspect(self.connection).has_table(table):
            return None
        nothing = sql.select(sql.text("*")).select_from(sql.table(table)).where(sql.false())
        with self.connection.execute(nothing) as result:
            return set(result.keys())

    def _column_names(self) -> Any:
        """Return the names that the workbench gave to columns. Other programs now wait until the transaction ends."""
        query = sql.select(_TABLES.c.column_names).filter_by(table_name=self.name).with_for_update()
        return self.connection.scalar(query)

    def _make_ledger(self) -> None:
        for table in (_TABLES, _SOURCES):
            present = self._present_columns(table.name)
            if present is None:
                table.create(self.connection)
            elif not present.issuperset(table.columns.keys()):
                raise Refused(
                    f"It has a table called {table.name} that the workbench did not make. It needs that name."
                )

    def _make_table(self) -> None:
        """Make it anew, and forget what an earlier table of its name held."""
        columns = [sql.Column(name, SQL_TYPES[type], nullable=False) for name, type in _DAY_COLUMNS.items()]
        index = sql.Index(
            f"workbench_{hashlib.sha256(self.name.encode()).hexdigest()[:16]}", "_source", "_day", "_member"
        )
        sql.Table(self.name, sql.MetaData(), *columns, index).create(self.connection)
        names = {name: {type: name} for name, type in _DAY_COLUMNS.items()}
        for table in (_TABLES, _SOURCES):
            self.connection.execute(table.delete().filter_by(table_name=self.name))
        self.connection.execute(_TABLES.insert(), {"table_name": self.name, "column_names": names})

    def _claim_records(self, members: Mapping[str, str], is_gone: Callable[[str], bool]) -> int:
        """Take up the records that are filed under the source's name, or under one that it had."""
        columns = _SOURCES.c
        related = (columns.table_name == self.name) & ((columns.source == self.source) | (columns.owner == self.owner))
        found = self.connection.execute(_SOURCES.select().where(related)).all()
        revision = 0
        for noted in found:
            if noted.owner == self.owner:
                self._rename(noted.source, noted.members, members)
                revision = noted.revision
            elif len(found) > 1 or not is_gone(noted.owner):
                raise Refused(
                    f"Its table {self.name} holds the records of another source called {self.source}, which were left "
                    "as they are. Choose another name for the table, or for this source."
                )
        self.connection.execute(_SOURCES.delete().where(related))
        own = {"source": self.source, "owner": self.owner, "members": dict(members), "revision": revision}
        self.connection.execute(_SOURCES.insert().values(table_name=self.name, **own))
        return revision

    def _rename(self, old_source: str, old_members: Mapping[str, str], members: Mapping[str, str]) -> None:
        """Give the records the names that the source and its members have now, or their days would come twice."""
        renamed = {old: members[id] for id, old in old_members.items() if members.get(id, old) != old}
        records = self._records
        own = records.update().where(records.c._source == old_source)
        if renamed:
            new = sql.case(renamed, value=records.c._member)
            self.connection.execute(own.where(records.c._member.in_(renamed)).values(_member=new))
        if old_source != self.source:
            self.connection.execute(own.values(_source=self.source))

    def _named(self, columns: list[TypedColumn], names: dict[str, dict[str, str]]) -> dict[str, TypedColumn]:
        """Return the columns by their names in the table, to which those that it lacks are added.

        A field whose type has changed gets a new column, and the old one keeps the earlier days.
        """
        present = self._present_columns(self.name) or set()
        named: dict[str, TypedColumn] = {}
        for column in columns:
            heading = column.heading
            while names.get(heading, {}).get(column.type) in named:  # price_upper may be a field, and a part of price
                heading += "_2"
            own = names.setdefault(heading, {})
            if own.get(column.type) not in present:
                if own and column.is_empty:
                    continue
                own[column.type] = _free_name(heading, column.type, present)
                present.add(own[column.type])
                self._add_column(own[column.type], column.type)
                self.connection.execute(_TABLES.update().filter_by(table_name=self.name).values(column_names=names))
            named[own[column.type]] = column
        return named

    def _add_column(self, name: str, type: ColumnType) -> None:
        dialect = self.connection.dialect
        column = CreateColumn(sql.Column(name, SQL_TYPES[type])).compile(dialect=dialect)
        table = dialect.identifier_preparer.quote(self.name)
        self.connection.exec_driver_sql(f"ALTER TABLE {table} ADD COLUMN {column}")


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Yield the rows a few thousand at a time. The last batch may be empty, so a day with none still has columns."""
    remaining = iter(rows)
    while True:
        batch = list(islice(remaining, _ROWS_AT_ONCE))
        yield batch
        if len(batch) < _ROWS_AT_ONCE:
            return


def _free_name(heading: str, type: ColumnType, present: set[str]) -> str:
    """Return a name for a new column. SQLite takes no account of case."""
    taken = _SYSTEM_COLUMNS | {name.lower() for name in present}
    name = sql_name(heading)
    for number in count(1):
        if name.lower() not in taken:
            break
        name = sql_name(heading, f"_{type}" if number == 1 else f"_{type}_{number}")
    return name
