"""iCalendar files, as calendar programs and web sites write them."""

from datetime import UTC, datetime

import pytest

import workbench as wb
from tests.calendar_files import calendar, event, own_zone
from workbench.app.sources.templates import template
from workbench.runtime.documents.addresses import as_web
from workbench.runtime.documents.data_files import calendar_zone, has_horizon
from workbench.runtime.documents.loading import readable
from workbench.runtime.routes.file_links import calendar_feed

LONDON = ";TZID=Europe/London:20270305T190000"


def page_of(content):
    content = content.encode() if isinstance(content, str) else content
    return readable(wb.Page(content, captured_at=datetime(2027, 3, 1, tzinfo=UTC)), "feed")


def rows(*parts):
    """Each row's cells that are not empty, parted by bars."""
    document = page_of(calendar(*parts)).parse()
    return ["|".join(filter(None, map(document.text, document.children(row)))) for row in document.select("tbody tr")]


TIMES = {
    "a zone": ([event("A", LONDON, "DURATION:PT6H")], ["A|2027-03-05|19:00|2027-03-06|01:00"]),
    "no zone": ([event("A", ":20270305T190000")], ["A|2027-03-05|19:00"]),
    "all day": ([event("A", ";VALUE=DATE:20270305", "DTEND;VALUE=DATE:20270308")], ["A|2027-03-05|2027-03-07"]),
    "UTC in the calendar's zone": (["X-WR-TIMEZONE:America/New_York", event("A", ":20270306T010000Z")], ["A|2027-03-05|20:00"]),
    "UTC alone": ([event("A", ":20270306T010000Z")], ["A|2027-03-06T01:00:00Z|2027-03-06T01:00:00Z"]),
    "another zone": (["X-WR-TIMEZONE:Europe/London", event("A", ";TZID=W. Europe Standard Time:20270305T200000")], ["A|2027-03-05|20:00+01:00"]),
    "a revision": ([event("A", ":20270305T190000"), event("A", ":20270306T190000", "SEQUENCE:1")], ["A|2027-03-06|19:00"]),
    "one id for two events": ([event("A", LONDON, id="1"), event("B", LONDON, id="1")], ["A|2027-03-05|19:00", "B|2027-03-05|19:00"]),
    "all cancelled": (["METHOD:CANCEL", event("A", LONDON)], ["A|2027-03-05|19:00|Cancelled"]),
    "a repeat in UTC keeps the local hour": (
        ["X-WR-TIMEZONE:Europe/London", event("A", ":20270322T190000Z", "RRULE:FREQ=WEEKLY;COUNT=2")],
        ["A|2027-03-22|19:00", "A|2027-03-29|19:00"],
    ),
    "a day that never comes": ([event("A", LONDON, "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")], ["A|2027-03-05|19:00"]),
}  # fmt: skip


@pytest.mark.parametrize("case", TIMES)
def test_days_and_times_are_those_that_a_visitor_is_told(case):
    parts, expected = TIMES[case]
    assert rows(*parts) == expected


def test_repeat_with_a_day_left_out_one_moved_and_one_cancelled():
    def changed(day, start, *more):
        return event("A", f";TZID=Europe/London:{start}", f"RECURRENCE-ID;TZID=Europe/London:202703{day}T190000", *more)

    first = event("A", LONDON, "RRULE:FREQ=WEEKLY;UNTIL=20270402T180000Z", "EXDATE;TZID=Europe/London:20270312T190000")
    assert rows(first, changed(19, "20270320T100000"), changed(26, "20270326T190000", "STATUS:CANCELLED")) == [
        "A|2027-03-05|19:00",
        "A|2027-03-20|10:00",
        "A|2027-03-26|19:00|Cancelled",
        "A|2027-04-02|19:00",
    ]


def test_endless_repeat_is_listed_around_the_capture_and_states_its_horizon():
    daily = event("A", ":20100101T090000", "RRULE:FREQ=DAILY")
    listed = rows(daily)
    assert (listed[0], listed[-1]) == ("A|2027-01-29|09:00", "A|2028-02-29|09:00")
    assert b'data-horizon="2028-02-29"' in page_of(calendar(daily)).content
    assert not has_horizon(page_of(calendar(event("A", LONDON, "RRULE:FREQ=DAILY;COUNT=3"))))


def test_two_feeds_may_each_have_their_own_zone_of_one_name():
    weekly = event("A", ';TZID="Custom":20270305T190000', "RRULE:FREQ=WEEKLY;UNTIL=20270312T120000Z")
    assert [len(rows(own_zone("Custom", offset), weekly)) for offset in ("+1000", "-0500")] == [2, 1]


def test_texts_are_unfolded_and_unescaped_in_any_encoding():
    text = calendar(event("Café\\, bar\r\n  & <b>more</b>", LONDON, "CATEGORIES:Arts,Food"))
    folded_in_a_letter = text.encode().replace(b"\xc3\xa9", b"\xc3\r\n \xa9")
    pages = [
        page_of(content)
        for content in (folded_in_a_letter, text.encode("utf-16"), text.replace("\r", "").encode("cp1252"))
    ]
    assert {page.parse().text(page.parse().select("tbody")[0]) for page in pages} == {
        "Café, bar & more 2027-03-05 19:00 Arts, Food"
    }


@pytest.mark.parametrize("lines", [(":soon",), (LONDON, "RRULE:FREQ=SECONDLY"), (LONDON, "RRULE:FREQ=OFTEN")])
def test_event_whose_time_cannot_be_worked_out_is_a_problem_of_its_own_row(lines):
    page = page_of(calendar(event("Good", LONDON), event("Bad", *lines)))
    result = wb.extract(wb.suggest(template("programme"), [page]), page)
    assert ({result.texts[problem.row]["title"] for problem in result.problems}, calendar_zone(page)) == (
        {"Bad"},
        "Europe/London",
    )


@pytest.mark.parametrize(
    ("given", "fetched"),
    [("webcal://a.example/f", "https://a.example/f"), ("webcal://a.example:81/f", "http://a.example:81/f"), ("webcal://me:pw@a.example:81/f", "https://me:pw@a.example:81/f")],
)  # fmt: skip
def test_webcal_address(given, fetched):
    assert as_web(given) == fetched


@pytest.mark.parametrize(
    ("links", "feed"),
    [
        ('<link rel="alternate" type="text/calendar" href="/all">', "https://town.example/all"),
        ('<p><a href="webcal://town.example/f">Subscribe</a></p>', "https://town.example/f"),
        ('<p><a href="/events/?ical=1">Export</a></p>', "https://town.example/events/?ical=1"),
        ("", None),
    ],
)
def test_pages_own_feed_is_told_from_those_of_single_events(links, feed):
    single = "".join(f'<li><a href="/{name}.ics">Add</a></li>' for name in ("parks", "water"))
    assert calendar_feed(wb.Page(f"<ul>{single}</ul>{links}", "https://town.example/").parse()) == feed
