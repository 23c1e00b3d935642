import csv
import json
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from icalendar import Calendar

from tests.watching import WEEK, Hall, edited


def events_in(name):
    return Calendar.from_ical(Path(name).read_bytes()).events


def by_title(name):
    return {event["summary"].removesuffix(" (cancelled)"): event for event in events_in(name)}


def test_event_keeps_its_uid_when_it_is_moved_cancelled_or_held_and_its_source_renamed(cli, store):
    hall = Hall(cli)
    hall.run(WEEK, "-o", "a.ics")
    assert hall.run(edited(WEEK, 1, price="£1.2.3"), "-o", "held.ics").code == 1
    assert {event["uid"] for event in events_in("held.ics")} == {event["uid"] for event in events_in("a.ics")}
    rows = edited(edited(WEEK, 3, date="13 March 2027"), 1, title="Heron Quartet (cancelled)")
    hall.name = "pier"
    store.sources.rename(1, "pier")
    hall.run(rows[1:], "-o", "b.ics")
    before, after = by_title("a.ics"), by_title("b.ics")
    assert len({event["uid"] for event in events_in("a.ics")}) == len(WEEK)
    assert set(before) - set(after) == {"Moss Trio"}
    assert [title for title in after if after[title]["uid"] != before[title]["uid"]] == []
    assert {title for title in after if after[title]["sequence"]} == {"Late Club", "Heron Quartet"}
    assert (after["Heron Quartet"]["status"], after["Late Club"].start.date()) == ("CANCELLED", date(2027, 3, 13))
    cli("records", "pier", "--run", 1, "-o", "old.ics")
    cli("records", "pier", "-o", "c.ics")
    assert Path("c.ics").read_bytes() == Path("b.ics").read_bytes()


def test_calendar_has_the_zone_of_its_source(cli):
    hall = Hall(cli)
    cli("formats", "hall", "time_zone=Europe/London")
    cli("approve", "hall")
    hall.run(WEEK, "-o", "a.ics")
    assert by_title("a.ics")["Pine Choir"].start == datetime(2027, 4, 10, 17, tzinfo=ZoneInfo("UTC"))
    assert b"BEGIN:VTIMEZONE" in Path("a.ics").read_bytes()


def test_what_makes_no_calendar_is_refused_before_the_run(fund, cli, store):
    Hall(cli)
    assert "needs a date" in cli("run", "fund", "-o", "a.ics").err
    assert "--texts" in cli("run", "hall", "-o", "a.ics", "--texts").err
    assert "goes with --all" in cli("run", "hall", "-o", "a.csv", "--one-file").err
    assert store.runs.history(1) + store.runs.history(2) == []


def test_sources_that_share_a_schema_share_a_file(cli, request):
    Hall(cli, "pier")
    Hall(cli, "mill")
    request.getfixturevalue("fund")
    assert cli("run", "--all", "-o", "day.csv", "--one-file").code == 0
    assert sorted(path.name for path in Path().glob("day*")) == ["day-fund.csv", "day.csv"]
    rows = list(csv.DictReader(Path("day.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["_source"] for row in rows] == ["pier"] * len(WEEK) + ["mill"] * len(WEEK)
    ran = cli("run", "--all", "-o", "all.ics", "--one-file")
    assert (ran.code, "fund is in no calendar" in ran.err) == (0, True)
    assert len({event["uid"] for event in events_in("all.ics")}) == 2 * len(WEEK)


def test_source_that_ships_nothing_keeps_its_records_in_the_shared_file(cli, site):
    Hall(cli, "pier")
    Hall(cli, "mill", site=site)
    cli("run", "--all", "-o", "day.json", "--one-file")
    site.routes["/mill"] = "<h1>Down for maintenance</h1>"
    ran = cli("run", "--all", "-o", "day.json", "--one-file")
    assert (ran.code, "keeps the records of mill from run 1" in ran.err) == (1, True)
    assert len(json.loads(Path("day.json").read_text(encoding="utf-8"))) == 2 * len(WEEK)


def test_shared_file_that_cannot_be_written_fails_its_runs(cli, store):
    Hall(cli, "pier")
    Path("day.json").symlink_to("missing/day.json")
    assert cli("run", "--all", "-o", "day.json", "--one-file").code == 1
    assert store.runs.history(1)[0].summary.status == "failed"
    assert len(cli("records", "pier").lines) == len(WEEK)
