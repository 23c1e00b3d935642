"""What a database's table makes of records, with no store."""

import json
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest

from tests.sites import schema
from workbench.exports.databases import day_tables
from workbench.exports.databases.addresses import split_address
from workbench.exports.databases.day_tables import DayTable, Refused, connected
from workbench.exports.tables import Table
from workbench.runtime.errors import WorkbenchError

MONDAY, TUESDAY = date(2027, 3, 1), date(2027, 3, 2)
NUMBERS = ["0.1", "8.42", "-12", "1234567890123456789012.345", "0.30000000000000004", "9007199254740993", "100"]


@contextmanager
def opened(database, name="t", owner="mine"):
    with connected(*split_address(database.url)) as connection:
        table = DayTable(connection, name, "fund", owner)
        table.claim({}, lambda owner: False)
        yield table


def write(database, fields, rows, day=MONDAY, name="t", zone=None):
    with opened(database, name) as table:
        table.replace("one", day, Table(schema(**fields), rows, (), time_zone=zone), 1)


def test_numbers_come_back_exactly_and_compare_as_numbers(database):
    write(database, {"n": "number"}, [{"n": number} for number in NUMBERS])
    assert sorted(Decimal(str(n)) for (n,) in database("SELECT n FROM t")) == sorted(map(Decimal, NUMBERS))
    assert [str(n) for (n,) in database("SELECT n FROM t WHERE n > 5 AND n < 1000 ORDER BY n")] == ["8.42", "100"]


def test_columns_have_real_types(server):
    fields = {
        "code": "text",
        "price": "money",
        "day": "date",
        "at": "time",
        "start": "datetime",
        "tags": {"many": True},
    }
    price = {"amount": "12.50", "upper": None, "currency": "GBP"}
    values = ["007", price, "2027-07-01", "20:00:00+02:00", "2027-07-01T20:00:00", ["a", "b"]]
    write(server, fields, [dict(zip(fields, values, strict=True))], zone="Europe/London")
    [row] = server("SELECT code, price, price_currency, day, at, at_offset, start, tags FROM t")
    start = datetime(2027, 7, 1, 19, tzinfo=UTC)
    assert row == ("007", Decimal("12.50"), "GBP", date(2027, 7, 1), time(20), "+02:00", start, ["a", "b"])


def test_a_time_in_no_known_zone_is_given_none(server):
    write(server, {"start": "datetime"}, [{"start": "2027-07-01T20:00:00+01:00"}, {"start": "2027-07-01T21:00:00"}])
    assert server("SELECT start, start_local FROM t ORDER BY start") == [
        (datetime(2027, 7, 1, 19, tzinfo=UTC), None),
        (None, datetime(2027, 7, 1, 21)),
    ]


def test_a_new_field_or_type_adds_a_column_and_none_is_dropped(database):
    write(database, {"size": "number", "old": "text"}, [{"size": "4", "old": "x"}])
    write(database, {"size": "text", "new": "text"}, [{"size": "XL", "new": "y"}], TUESDAY)
    found = database("SELECT size, size_text, old, new FROM t ORDER BY _day")
    assert found == [(4, None, "x", None), (None, "XL", None, "y")]


def test_names_and_values_from_pages_stay_text(database):
    names = [
        'a"; DROP TABLE t; --',
        "100% :of ?",
        "%(x)s",
        "Name",
        "name",
        "xmin",
        "é" * 40 + "1",
        "é" * 40 + "2",
        "select",
    ]
    values = ["'); DROP TABLE t; --", "\\N", "\\.", "a\tb\r\nc", "%s", "", "=1+1", "007", "nul\0"]
    table = 'x"; DROP TABLE y; -- %s :z'
    for _ in range(2):
        write(database, dict.fromkeys(names, "text"), [dict(zip(names, values, strict=True))], name=table)
    [row] = database('SELECT * FROM "x""; DROP TABLE y; -- %s :z"')
    assert list(row[3:]) == [*values[:-1], "nul\ufffd"]
    assert database.columns[3:5] == names[:2]


def test_a_field_that_is_named_like_a_part_of_another_keeps_its_own_values(sqlite):
    price = {"amount": "5", "upper": None, "currency": "GBP"}
    fields = {"price": "money", "price_currency": "text", "tags": {"many": True}}
    write(sqlite, fields, [{"price": price, "price_currency": "pounds", "tags": ["é"]}])
    [(*currencies, tags)] = sqlite("SELECT price_currency, price_currency_2, tags FROM t")
    assert (currencies, json.loads(tags)) == (["GBP", "pounds"], ["é"])


def test_a_day_that_fails_half_way_stays_as_it_was(database, monkeypatch):
    def rows():
        yield from [{"a": "new", "b": "new"}] * 3
        raise WorkbenchError("stopped")

    monkeypatch.setattr(day_tables, "_ROWS_AT_ONCE", 2)
    write(database, {"a": "text"}, [{"a": "old"}] * 5)
    with pytest.raises(WorkbenchError, match="stopped"):
        write(database, {"a": "text", "b": "text"}, rows())
    assert [row[3:] for row in database("SELECT * FROM t")] == [("old",)] * 5


def test_what_others_own_is_left_alone(database):
    database("CREATE TABLE theirs (_source text, _member text, _day date)")
    database("INSERT INTO theirs VALUES ('fund', 'one', '2027-03-01')")
    write(database, {"a": "text"}, [{"a": "mine"}])
    for name, owner in (("theirs", "mine"), ("workbench_tables", "mine"), ("t", "another store's")):
        with pytest.raises(Refused), opened(database, name, owner):
            pass
    database("DROP TABLE t")
    database("CREATE TABLE t (a text)")
    with pytest.raises(Refused):
        write(database, {"a": "text"}, [{"a": "mine"}])
    assert (len(database("SELECT * FROM theirs")), database("SELECT * FROM t"), database.columns) == (1, [], ["a"])


@pytest.mark.parametrize(
    "given",
    [
        "postgresql://ann:hun@ter22@127.0.0.1/db",
        "postgresql://ann:hunter22/db",
        "mysql://ann:hunter22@127.0.0.1/db",
        "sqlite://ann:hunter22@/x.db",
        "sqlite://",
    ],
)
def test_a_bad_address_is_not_quoted(given):
    with pytest.raises(WorkbenchError) as raised:
        split_address(given)
    assert "ter22" not in str(raised.value)


def test_a_password_among_the_options_is_taken_out_too():
    given = "postgres://ann@db.example/funds?PASSWORD=hunter22&sslmode=require"
    assert split_address(given) == ("postgresql://ann@db.example/funds?sslmode=require", {"password": "hunter22"})
