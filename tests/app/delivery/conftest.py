import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import pytest

from tests import fund_files
from tests.postgres import Postgres, programs


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        pytest.skip("PostgreSQL is not installed")
    server = Postgres()
    yield server
    server.remove()


@dataclass
class Database:
    url: str

    @property
    def is_sqlite(self):
        return self.url.startswith("sqlite")

    def __call__(self, sql):
        """Run a statement with the driver alone, and return its rows."""
        import psycopg

        connection = (
            sqlite3.connect(self.url.removeprefix("sqlite:///")) if self.is_sqlite else psycopg.connect(self.url)
        )
        with closing(connection):
            cursor = connection.execute(sql)
            self.columns = [column[0] for column in cursor.description or ()]
            rows = cursor.fetchall() if self.columns else []
            connection.commit()
            return rows

    def days(self, table="weir"):
        """Return each day's count of rows, by its day of the month."""
        return {int(str(day)[-2:]): rows for day, rows in self(f"SELECT _day, count(*) FROM {table} GROUP BY _day")}


@pytest.fixture
def sqlite(tmp_path):
    return Database(f"sqlite:///{tmp_path / 'data.db'}")


@pytest.fixture
def server(postgres):
    return Database(postgres.emptied())


@pytest.fixture(params=["sqlite", "server"])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def weir(cli):
    """An approved fund called weir. It returns a function that writes a day's file, and returns its name."""

    def file(day, holdings=None):
        stated = fund_files.DAY.replace(year=2024) + timedelta(days=day - fund_files.DAY.day)
        Path("weir.csv").write_bytes(fund_files.as_csv(holdings or fund_files.rows(day - 5), day=stated))
        return "weir.csv"

    assert cli("add", "weir", file(5), "--template", "holdings").code == 0
    assert cli("approve", "weir").code == 0
    return file
