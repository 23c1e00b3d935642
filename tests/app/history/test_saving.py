import csv
import json
import os
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from tests.watching import WEEK, Hall, edited
from workbench.exports.calendar_zones import zone_component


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


@pytest.mark.skipif(os.name != "posix", reason="it needs symbolic links")
def test_shared_file_that_cannot_be_written_fails_its_runs(cli, store):
    Hall(cli, "pier")
    Path("day.json").symlink_to("missing/day.json")
    assert cli("run", "--all", "-o", "day.json", "--one-file").code == 1
    assert store.runs.history(1)[0].summary.status == "failed"
    assert len(cli("records", "pier").lines) == len(WEEK)


def test_sequence_grows_once_when_a_zone_moves_the_start(cli):
    hall = Hall(cli)
    hall.run(WEEK, "-o", "a.ics")
    for zone, sequence in [("Europe/London", 1), ("Europe/London", 1), ("Europe/Paris", 2)]:
        cli("formats", "hall", f"time_zone={zone}")
        cli("approve", "hall")
        hall.run(WEEK, "-o", "a.ics")
        events = by_title("a.ics")
        assert (events["Moss Trio"]["sequence"], events["Print Fair"]["sequence"]) == (sequence, 0)  # a whole day


@pytest.mark.parametrize(("year", "is_the_same"), [(2127, True), (2021, False)])
def test_absent_event_comes_back_with_its_uid_and_moves_only_if_it_was_yet_to_come(cli, year, is_the_same):
    week = [tuple(cell.replace("2027", str(year)) for cell in row) for row in WEEK]
    hall = Hall(cli, rows=week)

    def club(rows):
        assert hall.run(rows, "-o", "a.ics").code == 0
        event = by_title("a.ics").get("Late Club")
        return event and (event["uid"], event["sequence"])

    uid, _ = club(week)
    moved = edited(week, 3, date=f"13 March {year}")
    without = week[:3] + week[4:]
    assert [club(rows) for rows in (moved, without, without, moved, without)] == [(uid, 1), None, None, (uid, 1), None]
    assert (club(edited(week, 3, date=f"14 March {year}")) == (uid, 2)) is is_the_same


@pytest.mark.parametrize("name", ["America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "Africa/Casablanca", "Asia/Tokyo"])  # fmt: skip
def test_each_onset_of_a_zone_is_the_local_time_before_its_clocks_change(name):
    zone = ZoneInfo(name)
    stated = {}
    for part in zone_component(zone, date(2024, 1, 1), date(2026, 1, 1)).subcomponents:
        for onset in (part.DTSTART, *(start for start, _ in part.rdates)):
            stated[(onset - part.TZOFFSETFROM).replace(tzinfo=UTC)] = part.TZOFFSETTO
    offset = None
    for half_hours in range(2 * 24 * 730):
        moment = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * half_hours)
        offset = stated.get(moment, offset)
        assert offset == moment.astimezone(zone).utcoffset()
