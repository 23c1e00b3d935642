"""Rows that the rules do read, in a section that the page did not have."""

from datetime import date

import pytest

import workbench as wb
from tests.programmes import gigs, items, kinds, programme, saved, taught

ROWS = gigs(6, written="%d %B")
PAST = gigs(3, date(2026, 10, 5), seed=8, written="%d %B")


@pytest.fixture(scope="module")
def rules():
    return taught(saved(programme(ROWS)), ROWS)


def listed(rows):
    return f'<ul class="gigs">{items(rows)}</ul>'


@pytest.mark.parametrize(
    "heading",
    [
        "<h2>Past events</h2>",
        "<h2>Vergangene Konzerte</h2>",
        "<p><b>Archive</b></p>",
        "<h2>Our past shows</h2><h3>October</h3>",
        "<h2>You missed these</h2>",
    ],
)
def test_a_new_section_of_past_events_is_asked_about(rules, heading):
    [problem] = wb.extract(rules, saved(programme(ROWS, after=heading + listed(PAST)))).problems
    assert (problem.kind, len(problem.evidence.elements)) == ("past_rows", 3)


@pytest.mark.parametrize("between", ["<h2>Later on</h2>", "<h2>April</h2>", '<a href="/past">Past events</a>'])
def test_a_list_that_goes_on_under_a_heading_or_a_link_is_read(rules, between):
    result = wb.extract(rules, saved(programme(ROWS[:3], after=between + listed(ROWS[3:]))))
    assert (len(result.records), result.problems) == (6, [])


def test_past_events_that_were_always_read_are_not_put_a_year_ahead():
    page = saved(programme(ROWS, after="<h2>Past events</h2>" + listed(PAST)))
    result = wb.extract(taught(page, [ROWS[0], {"title": PAST[0]["title"]}]), page)
    assert (result.records[0]["date"], result.records[-3]["date"]) == (date(2027, 3, 2), date(2026, 10, 5))
    assert result.problems == []


@pytest.mark.parametrize("heading", ["<h2>Our pick</h2>", ""])
def test_a_featured_copy_is_left_out(rules, heading):
    page = programme(ROWS, before=f"<div>{heading}{listed(ROWS[3:5])}</div>")
    result = wb.extract(rules, saved(page))
    assert [record["title"] for record in result.records] == [row["title"] for row in ROWS]
    assert ([str(row.reason) for row in result.left_out], kinds(rules, page)) == (
        ["a copy of a row of the list"] * 2,
        [],
    )
