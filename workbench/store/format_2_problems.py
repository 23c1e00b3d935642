"""From store format 1 to 2: problems. Format 1 kept a coarse kind and a sentence, which tells the finer kind."""

from __future__ import annotations

import json
import re
from sqlite3 import Connection
from typing import Any

from workbench.runtime.checks.problems import too_few_rows

Json = dict[str, Any]

_QUESTIONS = ("decimal_mark", "date_order", "missing_year", "time_zone")
# For each coarse kind, the finer kinds with a pattern for their sentences. Any other sentence keeps its kind.
_FINER = {
    "witness": {"only_witness": "^The rule finds nothing"},
    "empty": {"empty_column": "^The whole column"},
    "rows": {"tables": "^The rows come from"},
    "unusual": {
        "maybe_total": "^This row may be a total",
        "list_goes_on": "^The list goes on",
        "length": "(shorter|longer) than the known values$",
        "words": "that the known values do not have$",
        "other_mark": "than this site's numbers$",
        "set_aside": "outside the record$",
        "moved": "surroundings than the known values$",
        "miscounted": r"elements where there were \d+$",
        "other_label": "where the value used to follow “",
    },
}
_TOO_FEW = re.compile(r"Only (\d+) of at least (\d+) rows were found|No rows were found")


def upgrade_problems(db: Connection) -> None:
    db.create_function("new_reading", 1, _reading)
    db.create_function("new_problems", 1, lambda text: json.dumps(list(map(_problem, json.loads(text)))))
    db.execute("UPDATE readings SET reading = new_reading(reading) WHERE json_array_length(reading, '$.problems')")
    db.execute("UPDATE run_pages SET held = new_problems(held) WHERE held IS NOT NULL")
    accepted = db.execute("SELECT source, key FROM accepted").fetchall()
    db.execute("DELETE FROM accepted")
    for source, key in accepted:
        for new in _keys(json.loads(key), _least_rows(db, source)):
            db.execute("INSERT OR IGNORE INTO accepted VALUES (?, ?)", [source, json.dumps(new)])


def _reading(text: str) -> str:
    reading = json.loads(text)
    return json.dumps(reading | {"problems": list(map(_problem, reading["problems"]))})


def _problem(old: Json) -> Json:
    kind = _finer_kind(old["kind"], old["reason"])
    evidence = {"told": old["reason"]}
    if kind in _QUESTIONS:
        evidence["question"] = kind
        kind = "ambiguous"
    return {"field": old["field"], "row": old["row"], "kind": kind, "evidence": evidence}


def _finer_kind(kind: str, reason: str) -> str:
    for finer, pattern in _FINER.get(kind, {}).items():
        if re.search(pattern, reason):
            return finer
    return kind


def _least_rows(db: Connection, source: int) -> int:
    sql = """SELECT json_extract(rules, '$.schema.min_rows') FROM versions JOIN sources ON id = source
        WHERE id = ? AND number = approved"""
    for (least,) in db.execute(sql, [source]):
        if least is not None:
            return int(least)
    return 1


def _keys(old: list[Any], least_rows: int) -> list[list[Any]]:
    """A key is a field, a kind, a text or a page, and perhaps a sentence. Without one it covered its whole kind."""
    field, kind, subject, *rest = old
    reason = next(iter(rest), None)
    if reason is None:
        return [[field, finer, subject, *rest] for finer in (kind, *_FINER.get(kind, ()))]
    if too_few := _TOO_FEW.fullmatch(reason):
        reason = too_few_rows(int(too_few[1] or 0), too_few[2] or least_rows).reason
    return [[field, _finer_kind(kind, reason), subject, reason]]
