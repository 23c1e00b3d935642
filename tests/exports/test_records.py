import csv
from datetime import datetime, time

import openpyxl
import pytest

import workbench as wb
from tests.sites import schema
from workbench.exports.records import Table, write_file

FIELDS = schema(name="text", code="text", price="money", day="date", weight="percent")
ROW = {
    "name": "=HYPERLINK(1)",
    "code": "005930",
    "price": {"amount": "-12.50", "upper": None, "currency": "EUR"},
    "day": "2027-03-07",
    "weight": "8.42",
    "_page": "@page.html",
}


def test_xlsx_cells_are_typed_and_hold_no_formula(tmp_path):
    write_file(Table(FIELDS, [ROW]), tmp_path / "o.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "o.xlsx").active[2]
    assert [c.value for c in cells] == [
        "=HYPERLINK(1)",
        "005930",
        -12.5,
        None,
        "EUR",
        datetime(2027, 3, 7),
        8.42,
        "@page.html",
    ]
    assert "f" not in {cell.data_type for cell in cells}


def test_xlsx_shows_numbers_in_full_and_a_time_with_its_zone(tmp_path):
    fields = schema(worth="money", price="money", shares="number", starts="time")
    row = {
        "worth": {"amount": "266639000000", "upper": None, "currency": None},
        "price": {"amount": "12.00", "upper": None, "currency": None},
        "shares": "2027",
        "starts": "17:00:00-06:00",
    }
    write_file(Table(fields, [row]), tmp_path / "o.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "o.xlsx").active[2]
    assert [(cell.value, cell.number_format) for cell in cells if cell.value] == [
        (266639000000, "#,##0"),
        (12, "#,##0.00"),
        (2027, "0"),
        (time(17), 'hh:mm "UTC-06:00"'),
    ]


def test_csv_text_is_no_formula_and_numbers_keep_their_sign(tmp_path):
    write_file(Table(FIELDS, [ROW]), tmp_path / "o.csv")
    [row] = csv.DictReader((tmp_path / "o.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["name"], row["code"], row["price"], row["_page"]) == (
        "'=HYPERLINK(1)",
        "005930",
        "-12.50",
        "'@page.html",
    )


def test_file_is_written_whole_or_not_at_all(tmp_path):
    (tmp_path / "o.xlsx").write_text("earlier")
    with pytest.raises(wb.WorkbenchError, match="would cut it off"):
        write_file(Table(FIELDS, [ROW, ROW | {"name": "x" * 40_000}]), tmp_path / "o.xlsx")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("o.xlsx", "earlier")]


def test_store_is_never_an_output(events, cli):
    assert "is a database" in cli("export", "shows", "--to", "rules", "-o", "store.db").err
