"""A fund whose source keeps every column, from day to day."""

import pytest

from tests.test_holdings_layouts import ISINS, NAMES, SHARES, VALUES, WEIGHTS, csv

SECTORS = ["Machinery", "Food Products", "Banking", "Air Freight", "Building Products", "Publishing"]
COLUMNS = {"Name": NAMES, "ISIN": ISINS, "Weight": WEIGHTS, "Market Value": VALUES, "Shares": SHARES}
COLUMNS |= {"Industry": SECTORS, "Day Change": ["0.5", "1.2", "0.1", "2.2", "0.7", "0.3"]}
LOTS = "Alder Robotics Inc,{0},0.00,252.21,1,London,0.1\nAlder Robotics Inc,{0},0.00,504.42,2,Paris,0.1\n".format(
    ISINS[0]
)
CASH = "Dollars,,0.00,12.50,12,,\n"


@pytest.fixture
def run(cli, tmp_path):
    def write(columns, more):
        (tmp_path / "fund.csv").write_text(csv(list(columns), *columns.values()) + more)

    def run(columns, more=LOTS + CASH):
        write(columns, more)
        return cli("run", "fund", "fund.csv")

    write(COLUMNS, LOTS + CASH)
    assert cli("add", "fund", "fund.csv", "--template", "holdings").code == cli("approve", "fund").code == 0
    assert len(run(COLUMNS).records) == 9
    return run


def test_a_renamed_security_its_lots_and_cash_are_the_same_records(cli, run):
    swapped = "".join(reversed(LOTS.splitlines(keepends=True)))
    moved = {"Name": [*NAMES[:5], "Fir Media plc"], "Day Change": ["-90", "0", "700", "-2.2", "55", "0.3"]}
    ran = run(COLUMNS | moved, CASH + swapped)
    assert (ran.code, "(0 added, 6 changed, 0 gone)" in ran.err) == (0, True), ran.err
    assert cli("add", "fund", "fund.csv", "--template", "holdings").code == 0


def test_an_extra_field_follows_its_column_to_another_header(run):
    ran = run({"Business" if header == "Industry" else header: texts for header, texts in COLUMNS.items()})
    assert (ran.code, [record["sector"] for record in ran.records[:6]]) == (0, SECTORS), ran.err


def test_a_column_of_figures_that_may_have_been_renamed_stops_the_run(run):
    columns = {header: texts for header, texts in COLUMNS.items() if header != "Day Change"}
    ran = run(columns | {"Move": ["3.5", "4.2", "5.1", "6.2", "7.7", "8.3"]})
    assert (ran.code, ran.records, "day_change" in ran.err) == (1, [], True)


def test_a_day_that_has_lost_its_key_stops(run):
    ran = run(COLUMNS | {"ISIN": [""] * 6}, (LOTS + CASH).replace(ISINS[0], ""))
    assert (ran.code, ran.records, "isin" in ran.err) == (1, [], True)


def test_a_column_that_the_issuer_adds_is_told_once(run):
    columns = COLUMNS | {"Rating": ["AA", "A", "BBB", "AA", "A", "BB"]}
    ran = run(columns)
    assert (ran.code, len(ran.records), "a new column, “Rating”" in ran.err) == (0, 9, True), ran.err
    assert "new column" not in run(columns, LOTS).err
