import json

import workbench as wb
from workbench.app.sources.templates import template

HEADERS = ["Name", "Weight (%)", "Market value"]
ROWS = [
    ["Alder Inc", "50", "5000"],
    ["Birch Plc", "30", "3000"],
    ["Cedar AG", "9", "900"],
    ["Elm SA", "6", "600"],
    ["Dollars", "5", "500"],
]


def weights(path):
    page = wb.load(path)
    result = wb.extract(wb.suggest(template("holdings"), [page]), page)
    assert result.problems == []
    return [[row["name"], row["weight"]] for row in result.texts]


def test_the_total_of_a_group_of_one_is_no_holding(tmp_path):
    rows = [HEADERS, *ROWS[:4], ["Total shares", "95", "9500"], ROWS[4], ["Total cash", "5", "500"]]
    (tmp_path / "fund.csv").write_text("\n".join(map(",".join, rows)))
    assert weights(tmp_path / "fund.csv") == [row[:2] for row in ROWS]


def test_numbered_keys_take_their_names_from_the_columns_beside_them(tmp_path):
    keys = ["column_0", "column_1", "column_2"]
    columns = [{"key": key, "value": header} for key, header in zip(keys, HEADERS, strict=True)]
    values = [dict(zip(keys, row, strict=True)) for row in ROWS]
    (tmp_path / "fund.json").write_text(json.dumps({"columns": columns, "values": values}))
    assert weights(tmp_path / "fund.json") == [row[:2] for row in ROWS]
