"""One fund as CSV, xlsx and JSON, through the commands."""

import json
from datetime import date

import pytest

from tests import fund_files
from tests.fund_files import HEADERS, KEYS, WRITERS, as_xlsx, rows
from tests.sites import EVENT_SCHEMA, write_events

NEXT_DAY = date(2027, 3, 8)
RENAMED = {"value": "Value (base)", "price": "Price", "weight": "% of net assets", "name": "Security"}
RENAMED |= {"shares": "Quantity", "ticker": "Symbol"}
RENAMED_KEYS = {"value": "mktVal", "price": "px", "weight": "pctOfNav", "name": "security", "shares": "qty"}
RENAMED_KEYS |= {"ticker": "symbol"}


def shipped(ran):
    return [{name: value for name, value in record.items() if name[0] != "_"} for record in ran.records]


def expected(holdings, day=fund_files.DAY):
    return [
        {
            "ticker": None if row["ticker"] == "--" else row["ticker"],
            "name": row["name"],
            "weight": str(row["weight"]),
            "market_value": {"amount": str(row["value"]), "upper": None, "currency": None},
            "shares": row["shares"] and str(row["shares"]),
            "as_of": day.isoformat(),
            "sector": row["sector"],
            "fund_name": "Weir Growth Fund",
        }
        for row in holdings
    ]


@pytest.fixture
def approved(cli, tmp_path):
    def make(kind):
        path = tmp_path / f"fund.{kind}"
        path.write_bytes(WRITERS[kind](rows()))
        assert cli("add", "fund", path, "--template", "holdings").code == cli("approve", "fund").code == 0
        return path

    return make


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_gives_the_same_records_from_a_url_with_nothing_typed(cli, site, kind):
    site.routes["/download?id=3"] = 200, {"Content-Type": "application/octet-stream"}, WRITERS[kind](rows())
    assert cli("add", "fund", f"{site.url}/download?id=3", "--template", "holdings").code == 0
    assert cli("approve", "fund").code == 0
    ran = cli("run", "fund")
    assert (ran.code, shipped(ran)) == (0, expected(rows()))


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_is_read_from_disk_and_survives_a_redesign(cli, approved, kind):
    path = approved(kind)
    assert shipped(cli("run", "fund", path)) == expected(rows())
    path.write_bytes(WRITERS[kind](rows(3), RENAMED_KEYS if kind == "json" else RENAMED, NEXT_DAY))
    ran = cli("run", "fund", path)
    without_sectors = [record | {"sector": None} for record in expected(rows(3), NEXT_DAY)]
    assert (ran.code, shipped(ran)) == (0, without_sectors), ran.err


def test_added_sheet_with_yesterdays_rows_is_not_read(cli, approved):
    def previous(book):
        sheet = book.add_worksheet("Previous day")
        sheet.write_row(0, 0, HEADERS.values())
        for number, row in enumerate(rows(), 1):
            sheet.write_row(number, 0, [row[key] for key in HEADERS])

    path = approved("xlsx")
    path.write_bytes(as_xlsx(rows(3), day=NEXT_DAY, before=previous))
    ran = cli("run", "fund", path)
    assert (ran.code, shipped(ran)) == (0, expected(rows(3), NEXT_DAY)), ran.err


def test_file_that_is_cut_short_or_whose_weights_become_fractions_is_held(cli, approved):
    path = approved("json")
    for holdings in (rows()[:6], [row | {"weight": row["weight"] / 100} for row in rows()]):
        path.write_bytes(fund_files.as_json(holdings, KEYS, NEXT_DAY))
        ran = cli("run", "fund", path)
        assert (ran.code, ran.out) == (1, "")


@pytest.mark.parametrize(("price", "encoding"), [("£25", "cp1252"), ("Łódź 25", "cp1250")])
def test_answers_in_a_windows_code_page_are_read_as_the_pages_write(cli, tmp_path, price, encoding):
    events = [(f"Show {price}", "$5", "Old Mill"), ("Folk Club", "$18", "Dock Hall")]
    (tmp_path / "schema.json").write_text(EVENT_SCHEMA.model_dump_json())
    cli("add", "shows", write_events(tmp_path / "old", events=events), "--schema", "schema.json")
    line = json.dumps({"page": "e0.html", "values": {"title": events[0][0]}}, ensure_ascii=False)
    (tmp_path / "answers.jsonl").write_text(line, encoding=encoding)
    assert cli("correct", "shows", "answers.jsonl").code == 0


def test_moments_in_utc_become_the_days_and_times_of_the_sources_zone(cli, tmp_path):
    titles = ["Alder Trio", "Birch Choir", "Cedar Duo", "Dune Quartet"]
    shows = [{"title": title, "startDate": 1804294800000 + day * 86_400_000} for day, title in enumerate(titles)]
    (tmp_path / "shows.json").write_text(json.dumps(shows))
    cli("add", "pier", tmp_path / "shows.json", "--template", "programme")
    cli("approve", "pier")
    assert cli("run", "pier").lines == []
    cli("formats", "pier", "time_zone=America/New_York")
    cli("approve", "pier")
    first = cli("run", "pier").lines[0]
    assert (first["date"], first["time"]) == ("2027-03-05", "20:00:00")
