"""What the upgrade to store format 3 does with rows that made a record of each combination."""

import json
import sqlite3
from contextlib import closing

from tests.store.test_format_2 import unpacked
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.showings import expanded
from workbench.store.format_3_showings import write_out_combinations

LIST = {"many": True, "expand": True}
FIELDS = [{"name": "room"}, {"name": "day", **LIST}, {"name": "hour", **LIST}]
ROW = {"room": "Loft", "day": ["Mon", "Tue"], "hour": ["3", "8"], "_room by hour": ["Loft", ""]}


def test_an_old_run_still_gives_the_records_that_it_shipped(tmp_path):
    (tmp_path / "store.db").write_bytes(unpacked("store.db"))
    with closing(sqlite3.connect(tmp_path / "store.db")) as db:
        db.execute("UPDATE versions SET rules = json_set(rules, '$.schema.fields', json(?))", [json.dumps(FIELDS)])
        db.execute("UPDATE readings SET reading = ?", [json.dumps({"texts": [ROW], "records": [ROW]})])
        write_out_combinations(db)
        [reading] = db.execute("SELECT reading FROM readings").fetchone()
    [row] = json.loads(reading)["records"]
    assert [tuple(record.values()) for record in expanded(Schema(fields=FIELDS), row)] == [
        ("Loft", "Mon", "3"),
        (None, "Mon", "8"),
        ("Loft", "Tue", "3"),
        (None, "Tue", "8"),
    ]
    assert row["day"] == ROW["day"]
