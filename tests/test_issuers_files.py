import json

import pytest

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


def loaded(path, text):
    path.write_text(text)
    return wb.load(path)


def long_fund(end):
    lines = [f"{name} Inc,{number * 2},{number * 2000}.50" for number, name in enumerate(NAMES, 1)]
    return "\n".join([",".join(HEADERS), *lines, end])


NAMES = ["Alder", "Birch", "Cedar", "Dune", "Elm", "Fir", "Grove", "Hazel", "Ivy"]


@pytest.mark.parametrize(
    ("end", "is_cut"),
    [
        ("Juniper Inc,10,10000.50", False),
        ("Juniper Inc,10,10000\n", False),
        ("Juniper Inc,10,10000.50\nHoldings may change, and are no advice.", False),
        ("Juniper Inc,10,10000.5", True),
        ("Juniper Inc,10,10000.", True),
        ("Juniper Inc,10,100", True),
        ("Juniper Inc,10", True),
    ],
)
def test_csv_that_stops_within_its_last_row_is_cut_off(tmp_path, end, is_cut):
    rules = wb.suggest(template("holdings"), [loaded(tmp_path / "a.csv", long_fund("Juniper Inc,10,10000.50\n"))])
    result = wb.extract(rules, loaded(tmp_path / "b.csv", long_fund(end)))
    assert [problem.kind for problem in result.problems] == ["cut_off"] * is_cut


def test_csv_whose_last_row_is_always_short_is_whole(tmp_path):
    page = loaded(tmp_path / "a.csv", long_fund("Cash,10"))
    result = wb.extract(wb.suggest(template("holdings"), [page]), page)
    assert "cut_off" not in [problem.kind for problem in result.problems]
    assert len(result.records) == 10


@pytest.mark.parametrize("small", ["<0.01", "<0.01%"])
@pytest.mark.parametrize("is_taught", [True, False])
def test_weight_that_is_too_small_to_show_is_zero(tmp_path, small, is_taught):
    unit = "%" * small.endswith("%")
    text = "\n".join([",".join(HEADERS), *(f"{name},{weight}.00{unit},{value}" for name, weight, value in ROWS)])
    page = loaded(tmp_path / "b.csv", f"{text}\nTiny Corp,{small},1\n")
    rules = wb.suggest(template("holdings"), [page if is_taught else loaded(tmp_path / "a.csv", text)])
    result = wb.extract(rules, page)
    assert result.problems == []
    assert (result.texts[-1]["weight"], result.records[-1]["weight"]) == (small, 0)


def test_units_in_a_columns_own_header_scale_its_guess(tmp_path):
    rows = [["Name", "Weight (%)", "Shares (000s)"], *ROWS]
    page = loaded(tmp_path / "fund.csv", "\n".join(map(",".join, rows)))
    assert wb.extract(wb.suggest(template("holdings"), [page]), page).records[0]["shares"] == 5_000_000
    shows = [
        {"title": f"{name} Trio", "date": "2027-03-05", "price_cents": 1200 + 100 * at} for at, name in enumerate(NAMES)
    ]
    page = loaded(tmp_path / "shows.json", json.dumps(shows))
    assert wb.extract(wb.suggest(template("programme"), [page]), page).records[0]["price"].amount == 12


def test_csv_that_a_spreadsheet_saved_without_its_formats(tmp_path):
    rows = ["46386,Weir Rail,6.0000005E+06,60", *(f"46386,{name} Oil,1.00E+06,10" for name in NAMES[:4])]
    page = loaded(tmp_path / "fund.csv", "\n".join(["Date,Name,Market Value,Weight (%)", *rows]))
    result = wb.extract(wb.suggest(template("holdings"), [page]), page)
    first = result.records[0]
    assert (str(first["as_of"]), str(first["market_value"].amount), result.problems) == ("2026-12-30", "6000000.5", [])
