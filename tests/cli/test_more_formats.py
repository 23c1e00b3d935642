"""XML, PDF and iCalendar through the commands: guessed, checked, healed and exported as a web page is."""

import runpy
import sys
from datetime import date

import pytest

from tests.calendar_files import BOARDS, calendar, event, meetings
from tests.exports.scrapers import AS_MODULE, elsewhere, lines
from tests.printing import HEADER, Layout, holdings
from workbench.cli.context import Context

ROWS = holdings(12)
RENAMED = ["Symbol", "Security", "Quantity", "Value", "% of Net Assets"]


@pytest.fixture(autouse=True)
def _no_delay(monkeypatch, job):
    monkeypatch.setattr(Context, "job", job)


def as_xml(rows, is_redesigned=False):
    keys = (
        ["symbol", "security", "qty", "mktVal", "pctOfNav"]
        if is_redesigned
        else ["ticker", "name", "shares", "marketValue", "weightPct"]
    )
    form = '{0}="{1}" ' if is_redesigned else "<f:{0}>{1}</f:{0}>"
    cells = ("".join(map(form.format, keys, row)) for row in rows)
    items = "".join(f"<position {one}/>" if is_redesigned else f"<f:holding>{one}</f:holding>" for one in cells)
    return (
        f'<f:fund xmlns:f="urn:weir"><f:asOfDate>2027-03-0{5 + 3 * is_redesigned}</f:asOfDate>{items}</f:fund>'.encode()
    )


def as_pdf(rows, is_redesigned=False):
    return Layout("grid").fund(rows, RENAMED, "8 March 2027") if is_redesigned else Layout().fund(rows, HEADER)


def column(ran, name):
    return [record[name] for record in ran.lines]


@pytest.mark.parametrize("save", [as_xml, as_pdf])
def test_fund_needs_nothing_typed_is_held_when_short_and_is_healed(cli, site, save):
    site.routes["/fund"] = save(ROWS)
    assert cli("add", "fund", f"{site.url}/fund").code == cli("approve", "fund").code == 0
    assert column(cli("run", "fund"), "name") == [row[1] for row in ROWS]
    site.routes["/fund"] = save(ROWS[:6])
    assert cli("run", "fund").lines == []
    site.routes["/fund"] = save(ROWS, is_redesigned=True)
    ran = cli("run", "fund")
    shipped = [(record["ticker"], float(record["weight"]), record["as_of"]) for record in ran.lines]
    assert shipped == [(row[0], float(row[4]), "2027-03-08") for row in ROWS], ran.err


def test_calendar_reads_what_was_empty_at_first(cli, site):
    site.routes["/town"] = meetings()
    assert cli("add", "town", site.url.replace("http", "webcal") + "/town").code == cli("approve", "town").code == 0
    assert "America/Chicago" in cli("formats", "town").out
    assert column(cli("run", "town"), "title") == BOARDS
    site.routes["/town"] = meetings("STATUS:CANCELLED", "LOCATION:Room 4")
    ran = cli("run", "town")
    assert (ran.code, column(ran, "status")[1:3], column(ran, "venue")[2]) == (0, [None, "Cancelled"], "Room 4"), (
        ran.err
    )


def test_calendar_in_utc_waits_for_a_zone(cli, tmp_path):
    (tmp_path / "town.ics").write_text(calendar(event("Parks Board", ":20370306T010000Z")))
    cli("add", "town", "town.ics")
    cli("approve", "town")
    assert cli("run", "town").lines == []
    cli("formats", "town", "time_zone=America/New_York")
    cli("approve", "town")
    [record] = cli("run", "town").lines
    assert (record["date"], record["time"]) == ("2037-03-05", "20:00:00")


def test_calendar_whose_repeats_go_on_is_asked_for_in_full(cli, site):
    weekly = calendar(event("Parks Board", f":{date.today():%Y%m%d}T190000", "RRULE:FREQ=MONTHLY"))
    site.routes["/town"] = 200, {"ETag": '"1"'}, weekly
    cli("add", "town", f"{site.url}/town")
    cli("approve", "town")
    assert cli("run", "town").code == cli("run", "town").code == 0
    assert not any(request.headers["If-None-Match"] for request in site.requests)


def test_programme_offers_its_own_feed(cli, site):
    items = "".join(f"<li><h3>{name}</h3><time>{day} March 2037</time></li>" for day, name in enumerate(BOARDS[:4], 2))
    site.routes = {"/": f'<h1>Meetings</h1><ul>{items}</ul><a href="/all.ics">Subscribe</a>', "/all.ics": meetings()}
    assert "workbench route town --file calendar" in cli("add", "town", f"{site.url}/", "--template", "programme").err
    assert cli("route", "town", "--file", "calendar").code == cli("approve", "town").code == 0
    assert column(cli("run", "town"), "title") == BOARDS


def test_renamed_download_is_picked_again_on_todays_page(cli, site):
    def publish(path, words):
        site.routes = {"/": f'<h1>Fund</h1><a href="/about">About</a> <a href="{path}">{words}</a>', path: as_xml(ROWS)}

    publish("/holdings.xml", "Download holdings")
    assert cli("add", "fund", f"{site.url}/", "--template", "holdings").code == cli("approve", "fund").code == 0
    publish("/daily", "The whole portfolio")
    assert "--file" in cli("run", "fund").err
    assert "has no link that says" in cli("route", "fund", "--file", "Download holdings").err
    assert cli("route", "fund", "--file", "whole portfolio").code == 0
    assert len(cli("run", "fund").lines) == len(ROWS)


@pytest.mark.parametrize(
    ("content", "kind"),
    [(as_xml(ROWS), "python"), (as_pdf(ROWS), "python"), (meetings(), "scrapy")],
    ids=["XML", "PDF", "iCalendar"],
)
def test_exported_scraper_gives_the_records_of_a_run(cli, site, monkeypatch, content, kind):
    site.routes["/file"] = content
    cli("add", "list", f"{site.url}/file")
    cli("approve", "list")
    assert cli("export", "list", "--to", kind, "-o", "s.py").code == 0
    if kind == "python":
        monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
        exported, said = runpy.run_path("s.py")["scrape"](f"{site.url}/file")
    else:
        done = elsewhere(AS_MODULE, "scrapy", "runspider", "s.py", "-s", "DOWNLOAD_DELAY=0", "-o", "-:jsonl")
        exported, said = lines(done.stdout), done.stderr
    run = cli("run", "list").lines
    assert exported == [{name: record[name] for name in exported[0]} for record in run], said
