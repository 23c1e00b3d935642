"""Each doubt has an answer on a key, and that answer settles it and spoils nothing else."""

from datetime import date

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QScrollArea

from tests.sites import schema

FIELDS = schema("listing", title="text", date="date", time="time", price="money")
ACTS = ("Moss Trio", "Reed Choir", "Low Tide", "Fen Owl", "Kiln Songs", "Night Ferry", "Old Salt", "Rope Walk")


def gigs(day="{:%a %d %B %Y}", odd=None):
    """Fridays from 5 March 2027. `odd` replaces texts in the fifth row."""
    rows = []
    for number, act in enumerate(ACTS):
        row = (
            (
                f'<li class="gig"><h3>{act}</h3><p class="day">{day.format(date.fromordinal(740_045 + 7 * number))}</p>'
                f"<p>An evening of new songs.</p><p>Doors: 18:{number}0<br>Start: 20:{number}5<br>Presale £1{number}</p></li>"
            )
            .replace(":6", ":0")
            .replace(":7", ":1")
        )
        for old, new in (odd or {}).items() if number == 4 else ():
            row = row.replace(old, new)
        rows.append(row)
    return f"<ul>{''.join(rows)}</ul>"


def test_a_wrong_weekday_is_settled_by_its_meaning_and_excuses_no_other(analyst, show):
    show(FIELDS, gigs(odd={"Fri": "Mon"}).replace("Fri 12 March", "Mon 12 March"))
    assert analyst.space.doubt.reason.text().startswith(
        "The page says “Mon 12 March 2027”, but 2027-03-12 is a Friday."
    )
    analyst.press("It means 2027-03-12")
    assert [doubt.problem.row for doubt in analyst.context.records.doubts] == [4]
    analyst.press("It means 2027-04-02")
    assert analyst.context.records.doubts == []


def test_a_price_with_no_currency_is_offered_on_a_key(analyst, show):
    show(FIELDS, gigs(odd={"£14": "14.50"}).replace("Presale £12", "Over 18 only"))
    assert (analyst.column("price")[4], analyst.space.doubt.heading.text()) == ("", "Is this the price?")
    analyst.keys("1")
    assert analyst.column("price")[2:6] == ["", "£13", "14.50", "£15"]
    assert analyst.context.records.doubts == []


def test_a_file_with_no_capture_time_offers_the_years_that_its_weekdays_allow(analyst, show):
    year = date.today().year - 1
    rows = "".join(f"<li><h3>{act}</h3><p>{date(year, 5, n):%a %d %B}</p></li>" for n, act in enumerate(ACTS, 1))
    show(schema("listing", title="text", date="date"), f"<ul>{rows}</ul>")
    analyst.press(f"The first date is in {year}")
    assert (analyst.column("date")[0], analyst.context.records.doubts) == (f"{year}-05-01", [])


@pytest.mark.parametrize(
    ("key", "titles"), [("1", ["Fen Owl", "Flea market", "Night Ferry"]), ("3", ["Fen Owl", "Night Ferry", "Old Salt"])]
)
def test_a_row_that_lacks_a_required_value_is_answered_on_a_key(analyst, show, key, titles):
    names = [f'<h3 class="title">{act}</h3>' for act in ACTS]
    names[4] = "<div><i>Flea market</i></div><div><i>Bring a bag</i></div>"
    rows = [
        f'<li class="gig"><time>{n} March 2027</time>{name}<img src="{n}.jpg"></li>' for n, name in enumerate(names, 1)
    ]
    show(
        schema("listing", title={"type": "text", "required": True}, date="date", image="image"),
        f"<ul>{''.join(rows)}</ul>",
    )
    assert analyst.space.doubt.heading.text() == "Where is the title?"
    analyst.keys(key)
    assert analyst.column("title")[3:6] == titles
    assert analyst.context.records.doubts == []


def test_a_field_that_nobody_wants_is_removed_from_its_question(analyst, show):
    show(FIELDS, gigs(odd={"£14": "14.50"}).replace("Fri 12 March", "Mon 12 March"))
    while "price" not in analyst.space.doubt.heading.text():
        analyst.keys("F8")
    analyst.press("Remove the field")
    assert [field.name for field in analyst.space.records.table.fields] == ["title", "date", "time"]
    assert analyst.space.doubt.heading.text() == "What does this date mean?"


def test_after_a_clicked_answer_the_next_question_is_in_sight_and_has_the_keys(analyst, show):
    analyst.window.resize(1100, 520)
    show(FIELDS, gigs(odd={"Fri": "Mon"}).replace("Fri 12 March", "Mon 12 March"))
    analyst.keys("Ctrl+1")
    analyst.press("It means 2027-03-12")
    sight = analyst.space.record.findChild(QScrollArea).viewport()
    assert analyst.space.doubt.heading.mapTo(sight, QPoint()).y() >= 0
    assert analyst.window.focusWidget() is analyst.space.records.table


def test_a_filter_counts_the_rows_that_it_shows(analyst, show):
    show(FIELDS, gigs(odd={"Fri": "Mon", "£14": "14.50"}))
    assert len(analyst.context.records.doubts) == 2
    analyst.press("Doubts 1")
    assert analyst.column("title") == ["Kiln Songs"]


def test_a_heading_that_most_rows_share_is_not_taken_for_a_label(analyst, show):
    kinds = ["Regular meeting", "Annual meeting", *["Regular meeting"] * 4]
    rows = [f"<h4>{kind}</h4><p><a>{n} March 2027</a><br><b>{ACTS[n]}</b></p>" for n, kind in enumerate(kinds, 1)]
    show(schema("listing", title="text", date="date"), f"<main>{''.join(rows)}</main>")
    analyst.enter("title", ACTS[1])
    analyst.enter("date", "1 March 2027")
    assert analyst.column("date") == [f"2027-03-0{n}" for n in range(1, 7)]
    assert analyst.context.records.doubts == []
