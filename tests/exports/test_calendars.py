from pathlib import Path

import pytest
from icalendar import Calendar

from tests.sites import schema
from tests.watching import SHOWS
from workbench.exports.records import Table, write_file


def written(rows, zone=None, fields=SHOWS):
    notes = write_file(Table(fields, rows, time_zone=zone), Path("a.ics"))
    return Calendar.from_ical(Path("a.ics").read_bytes()).events, notes


@pytest.mark.parametrize(
    ("values", "zone", "lines"),
    [
        ({}, None, ["DTSTART;VALUE=DATE:20270305", "DTEND;VALUE=DATE:20270306"]),
        ({"end_date": "2027-03-07"}, None, ["DTSTART;VALUE=DATE:20270305", "DTEND;VALUE=DATE:20270308"]),
        ({"time": "20:00:00"}, "local", ["DTSTART:20270305T200000"]),
        ({"time": "22:00:00", "end_time": "02:00:00"}, None, ["DTSTART:20270305T220000", "DTEND:20270306T020000"]),
        ({"time": "10:00:00", "end_date": "2027-03-07"}, None, ["DTSTART:20270305T100000", "DTEND:20270308T000000"]),
        ({"time": "10:00:00", "end_date": "2027-03-01", "end_time": "11:00:00"}, None, ["DTSTART:20270305T100000"]),
        ({"time": "20:00:00+02:00", "end_time": "21:00:00"}, None, ["DTSTART:20270305T180000Z", "DTEND:20270305T190000Z"]),
        ({"time": "20:00:00+02:00"}, "Europe/Berlin", ["DTSTART:20270305T180000Z"]),
        ({"time": "20:00:00+01:00"}, "Europe/Berlin", ["DTSTART;TZID=Europe/Berlin:20270305T200000"]),
    ],
)  # fmt: skip
def test_start_and_end(values, zone, lines):
    written([{"title": "Moss Trio", "date": "2027-03-05", **values}], zone)
    event = Path("a.ics").read_text().partition("BEGIN:VEVENT")[2]
    assert [line for line in event.splitlines() if line.startswith(("DTSTART", "DTEND"))] == lines


@pytest.mark.parametrize(
    ("title", "status", "wanted"),
    [
        ("Moss Trio", "Cancelled", "CANCELLED"),
        ("Moss Trio", "Fällt aus!", "CANCELLED"),
        ("Moss Trio", "https://schema.org/EventCancelled", "CANCELLED"),
        ("Moss Trio", "Postponed", "TENTATIVE"),
        ("Moss Trio", "Sold out", None),
        ("Moss Trio", "Not cancelled", None),
        ("CANCELLED: Moss Trio", None, "CANCELLED"),
        ("Moss Trio (cancelled)", None, "CANCELLED"),
        ("Cancelled Plans Tour", None, None),
    ],
)
def test_status(title, status, wanted):
    [event], _ = written([{"title": title, "date": "2027-03-05", "status": status}])
    assert event.get("status") == wanted


def test_page_text_stays_text_and_an_undated_record_is_named():
    title = "A; B, C\nEND:VEVENT\nBEGIN:VEVENT"
    rows = [{"title": title, "date": "2027-03-05", "link": "javascript:go()"}, {"title": "Soon"}]
    [event], notes = written(rows, fields=schema("listing", title="text", date="date", link="url"))
    assert (event["summary"], event.get("url")) == (title, None)
    assert notes == ["a.ics lacks the records that have no date: 1."]


def test_fields_of_other_names_play_their_parts():
    fields = schema("listing", ends="datetime", room="text", act="text", starts="datetime")
    row = {"ends": "2027-03-05T22:00:00", "room": "Loft", "act": "Moss Trio", "starts": "2027-03-05T20:00:00"}
    [event], _ = written([row], fields=fields)
    assert (event["summary"], event["location"], event.start.hour, event.end.hour) == ("Moss Trio", "Loft", 20, 22)
