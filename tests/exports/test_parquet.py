from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

from arro3.io import read_parquet

from tests.sites import schema
from workbench.exports.records import write_file
from workbench.exports.tables import Table


def read_back(fields, rows, **options):
    write_file(Table(schema(**fields), rows, **options), Path("out.parquet"))
    table = read_parquet("out.parquet").read_all()
    return {name: table[name].to_pylist() for name in table.column_names}


def test_columns_have_their_types_and_decimals_are_exact():
    fields = {"code": "text", "n": "number", "day": "date", "at": "time", "start": "datetime", "tags": {"many": True}}
    values = ["007", "-12345678901234567890.125", "2027-07-01", "20:00:00", "2027-07-01T20:00:00", ["a", "b"]]
    rows = [dict(zip(fields, values, strict=True)) | {"_run": 3}, {"n": "0.00001"}]
    assert read_back(fields, rows, extras=("_run",), time_zone="Europe/London") == {
        "code": ["007", None],
        "n": [Decimal(values[1]), Decimal("0.00001")],
        "day": [date(2027, 7, 1), None],
        "at": [time(20), None],
        "start": [datetime(2027, 7, 1, 19, tzinfo=UTC), None],
        "tags": [["a", "b"], None],
        "_run": [3, None],
    }


def test_a_number_that_no_decimal_holds_is_text_and_no_records_still_give_columns():
    assert read_back({"n": "number"}, [{"n": "1" * 39}], extras=()) == {"n": ["1" * 39]}
    assert read_back({"n": "number", "tags": {"many": True}}, [], extras=()) == {"n": [], "tags": []}
