"""A record gets the day that a visitor would take it to be on, or a problem."""

from datetime import datetime

import pytest

import workbench as wb
from tests.sites import schema
from workbench.runtime.checks.meanings import Words
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.steps import Find, FindAll, Like
from workbench.runtime.rules.takes import Attribute
from workbench.runtime.values.formats import Formats

DAY, CLOCK = Read(Elements("b")), Read(Elements("i"))
HEADING = Read(Elements("h2", outside="above"))
STAMP = Read(Elements("time"), Attribute("datetime"))
EACH = {"many": True, "expand": True}


def extract(html, lang="en", zone=None, **fields):
    """Each field is given as its type or its settings, and its read."""
    rules = {name: Rule((read,), usual=(Words(),)) for name, (_, read) in fields.items()}
    ruleset = Ruleset(
        schema=schema("listing", **{name: kind for name, (kind, _) in fields.items()}),
        formats=Formats(time_zone=zone),
        variants=(Variant(rows=Rows("li"), fields=rules),),
    )
    page = wb.Page(f"<html lang={lang}><body>{html}</body></html>", captured_at=datetime(2027, 2, 1))
    return wb.extract(ruleset, page)


def rows(pattern, *values):
    return "<ul>" + "".join(f"<li>{pattern.format(*value.split('|'))}</li>" for value in values) + "</ul>"


def shown(result):
    return [" ".join(str(value) for value in record.values()) for record in result.records]


def doubts(result):
    return [(str(problem.kind), problem.row) for problem in result.problems]


def night(day, *clocks):
    return f"<h2>{day} March 2027</h2>" + rows("<i>{}</i>", *clocks)


@pytest.mark.parametrize(
    ("html", "days", "doubted"),
    [
        (night(5, "20:00", "23:00", "00:00", "01:30") + night(6, "19:00"), [5, 5, 6, 6, 6], []),
        (night(5, "20:00", "21:00") + night(6, "01:30", "19:00"), [5, 5, 6, 6], []),
        (night(5, "23:00", "19:00", "02:00"), [5, 5, 5], []),
        (night(5, "22:00", "01:00"), [5, 5], [("after_midnight", 1)]),
        (night(5, "20:00", "22:00", "00:00"), [5, 5, 5], [("after_midnight", 2)]),
    ],
)
def test_a_start_after_midnight_belongs_to_the_next_day(html, days, doubted):
    result = extract(html, date=("date", HEADING), time=("time", CLOCK))
    assert ([record["date"].day for record in result.records], doubts(result)) == (days, doubted)


def test_a_late_showing_and_a_late_moment_move_too():
    showings = rows("<b>5 March 2027</b> {}", "<i>18:00</i> <i>21:00</i> <i>00:15</i>")
    result = extract(showings, date=("date", DAY), time=({"type": "time", **EACH}, CLOCK))
    assert shown(result) == ["2027-03-05 18:00:00", "2027-03-05 21:00:00", "2027-03-06 00:15:00"]
    moments = extract(night(5, "18:00", "21:00", "00:15"), start=("datetime", CLOCK))
    assert shown(moments) == shown(result)


def test_a_row_that_states_its_own_day_keeps_it():
    html = rows("<b>5 March 2027</b> <i>{}</i>", "18:00", "21:00", "00:15")
    assert shown(extract(html, date=("date", DAY), time=("time", CLOCK)))[-1] == "2027-03-05 00:15:00"


def film(html):
    dates, times = (Read(Elements("li"), steps=(FindAll(kind),)) for kind in ("date", "time"))
    if "<b>" in html:
        dates, times = DAY, CLOCK
    return extract(rows(html, ""), date=({"type": "date", **EACH}, dates), time=({"type": "time", **EACH}, times))


@pytest.mark.parametrize(
    "html",
    [
        "<b>5 March</b><i>15:00</i><i>20:00</i><b>6 March</b><i>15:00</i>",
        "<p><i>15:00</i><i>20:00</i><b>5 March</b></p><p><b>6 March</b><i>15:00</i></p>",
        "<i>15:00</i><i>20:00</i><b>5 March</b><i>15:00</i><b>6 March</b>",
        "5 March at 15:00 and 20:00<br>6 March at 15:00",
    ],
)
def test_each_showing_has_the_day_that_it_stands_with(html):
    result = film(html)
    assert shown(result) == ["2027-03-05 15:00:00", "2027-03-05 20:00:00", "2027-03-06 15:00:00"]
    assert result.problems == []


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<p><b>5 March</b><b>6 March</b></p><p><i>15:00</i><i>20:00</i></p>", "unpaired"),
        ("<p><b>5 March</b><i>15:00</i></p><p><b>6 March</b></p>", "not_for_all"),
    ],
)
def test_lists_that_cannot_be_paired_are_held_and_not_multiplied(html, kind):
    assert doubts(film(html)) == [(kind, 0), (kind, 1)]


def test_one_time_serves_each_day_of_a_list():
    result = film("<p><b>5 March</b><b>6 March</b></p><i>20:00</i>")
    assert (shown(result), result.problems) == (["2027-03-05 20:00:00", "2027-03-06 20:00:00"], [])


@pytest.mark.parametrize(
    "pattern",
    [
        "<h3>Salt ({})</h3><p><b>{} March</b></p>",
        "<h3>Salt</h3><p>{}</p><p><b>{} March</b></p>",
        "<h3>Salt</h3><p>Norway {}, 94 min</p><p><b>{} March</b></p>",
        "<h3>Salt</h3><b>{1} March</b> <span>{0}</span>",
    ],
)
def test_a_films_year_is_not_that_of_its_showing(pattern):
    assert shown(extract(rows(pattern, "1962|5", "2026|6"), date=("date", DAY))) == ["2027-03-05", "2027-03-06"]


@pytest.mark.parametrize("heading", ["1998", "Meetings (1998)"])
def test_an_archives_year_holds_however_old(heading):
    html = f"<h2>{heading}</h2>" + rows("<b>{} March</b>", "5", "6")
    assert shown(extract(html, date=("date", DAY))) == ["1998-03-05", "1998-03-06"]


def test_the_year_in_a_link_goes_before_the_order_of_the_rows():
    html = rows("<a href=/{}/salt><b>{}</b></a>", "2027/03|5 March", "2027/10|9 October", "2027/05|2 May")
    assert shown(extract(html, date=("date", DAY)))[-1] == "2027-05-02"


@pytest.mark.parametrize(("heading", "last"), [("Other halls", "2027-03-09"), ("March", "2028-03-09")])
def test_a_second_list_starts_the_season_again(heading, last):
    first = rows("<b>{}</b>", "5 March", "2 May", "7 July", "4 September")
    html = f"<h2>Main hall</h2>{first}<h2>{heading}</h2>" + rows("<b>{}</b>", "2 March", "9 March")
    assert shown(extract(html, date=("date", DAY)))[-1] == last


def test_a_range_may_name_its_days_before_its_months():
    start, end = (Read(Elements("li"), steps=(Find("date", part=part),)) for part in ("start", "end"))
    html = rows("{}", "25.-04. Feb. - Mär.", "05.-19. Apr. - Mai")
    result = extract(html, "de", date=("date", start), end=("date", end))
    assert (shown(result), result.problems) == (["2027-02-25 2027-03-04", "2027-04-05 2027-05-19"], [])


@pytest.mark.parametrize(
    ("years", "doubted"),
    [
        ([2027, 2026, 2027, 2027], [1]),
        ([2027, 2027, 2027, 2072], [3]),
        ([2027, 2027, 2027, 2029], []),
        ([2031, 2027, 2040, 2027], []),
    ],
)
def test_a_year_that_alone_breaks_the_order_is_doubted(years, doubted):
    html = rows("<b>{}</b>", *(f"{day} May {year}" for day, year in enumerate(years, 3)))
    assert doubts(extract(html, date=("date", DAY))) == [("stray_year", row) for row in doubted]


def test_a_weekday_that_the_read_cuts_off_is_still_checked():
    html = rows("{} March 2027", "Friday 5", "Monday 6")
    assert doubts(extract(html, date=("date", Read(Elements("li"), steps=(Like("9 March 9"),))))) == [("weekday", 1)]


def test_a_month_may_be_cut_to_three_letters():
    assert shown(extract(rows("<b>{}</b>", "2 Aoû 2027", "2 Jui 2027"), "fr", date=("date", DAY))) == [
        "2027-08-02",
        "None",
    ]


@pytest.mark.parametrize(
    ("lang", "text", "start"), [("sv", "8 Do 19:00", "19:00:00"), ("pl", "8 do 19:00", "08:00:00")]
)
def test_a_thursday_starts_no_range_of_times(lang, text, start):
    assert shown(extract(rows("{}", text), lang, time=("time", Read(Elements("li"), steps=(Find("time"),))))) == [start]


@pytest.mark.parametrize(
    ("stamp", "text", "zone", "wanted", "held"),
    [
        ("2027-03-06T01:00:00Z", "Salt", None, "None None", True),
        ("2027-03-06T01:00:00Z", "Salt", "America/Chicago", "2027-03-05 19:00:00", False),
        ("2027-03-06T01:00:00Z", "5 March, 7pm", None, "None None", True),
        ("2027-03-06T22:30:00+00:00", "10.30pm", None, "2027-03-06 22:30:00+00:00", False),
        ("2027-03-06T15:00:00Z", "Salt", None, "None None", True),
        ("2027-03-06T00:00:00-05:00", "All day", None, "2027-03-06 None", False),
        ("2027-03-06T06:00:00Z", "All day", "America/Chicago", "2027-03-06 None", False),
        ("2027-03-06T00:00:00", "From midnight", None, "2027-03-06 00:00:00", False),
    ],
)
def test_a_stamp_gives_what_a_visitor_is_told(stamp, text, zone, wanted, held):
    html = rows("<time datetime={}>{}</time>", f"{stamp}|{text}")
    result = extract(html, zone=zone, date=("date", STAMP), time=("time", STAMP))
    assert shown(result) == [wanted]
    assert {problem.evidence.question for problem in result.problems} == ({"time_zone"} if held else set())
