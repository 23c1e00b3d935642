"""A cancellation is found however a page shows it, and the same words in a story are none."""

import pytest

import workbench as wb
from tests.sites import as_page, schema
from workbench.runtime.rules.steps import Notice

NOTICE = Notice(("cancelled", "abgesagt"), ("postponed", "sold out", "verlegt"))
TEASER = "An evening of slow songs from the estuary, played on whatever the tide has left, and then talked over " * 2
FIELDS = {"title": "text", "date": "date", "time": "time", "price": "money"}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Cancelled", "Cancelled"),
        ("19:30 sold out", "sold out"),
        ("Sold out online", "Sold out"),
        ("The Last Ferry CANCELLED", "CANCELLED"),
        ("Last Ferry cancelled", "cancelled"),
        ("5 May Cancelled", "Cancelled"),
        ("Room A Cancelled", "Cancelled"),
        ("Cancelled after the flood", "Cancelled"),
        ("Songs and stories. We regret that this concert has been postponed until the autumn.", "postponed"),
        ("The hearing that was set for Monday is cancelled this week", "cancelled"),
        ("Das Konzert kann nicht stattfinden und wird in den Keller verlegt.", "verlegt"),
        ("Sold out, and now cancelled", "cancelled"),
        ("Sold out last spring", None),
        ("Their debut sold out.", None),
        ("Almost Sold Out", None),
        ("Not cancelled", None),
        ("Back from a sold out tour", None),
        ("Sold out rooms from Ely to Oban", None),
        ("Last year's show was cancelled.", None),
        ("A comedy about people getting cancelled", None),
        ("If the match is postponed, tickets stay valid.", None),
        ("Karten gibt es, sofern das Konzert nicht abgesagt wird.", None),
    ],
)
def test_a_notice_is_told_from_a_story(text, status):
    span = NOTICE.span(text, None)
    assert (span and text[slice(*span)]) == status


def row(title, day, time="<span class=at>20:00</span>", more="", attributes=""):
    return (
        f"<li {attributes}><h3>{title}</h3><p class=on>{day} March 2027</p><p>{time}</p><p class=fee>£{day}</p>"
        f"<p class=about>{TEASER}</p>{more}</li>"
    )


def programme(second):
    rows = row("Moss Trio", 4) + second + row("Low Sun", 9) + row("Tin Orchard", 11)
    return as_page(f"<style>.off {{text-decoration: line-through}}</style><ul class=shows>{rows}</ul>")


def read(second, **more_fields):
    rules = wb.suggest(schema("listing", **FIELDS, **more_fields), [programme(row("Salt", 6))])
    return wb.extract(rules, programme(second))


@pytest.mark.parametrize(
    ("second", "status"),
    [
        (row("Salt", 6, more="<div class=x7>Cancelled</div>"), "Cancelled"),
        (row("Salt", 6, more="<img alt='Sold out' src=s.png>"), "Sold out"),
        (row("Salt", 6, more="<i>Sold out</i><i>cancelled</i>"), "cancelled"),
        (row("Salt", 6, more="<div hidden>Cancelled</div>"), None),
        (row("Salt", 6, more="<p>Their tour has <b>sold out</b> twice.</p>"), None),
        (row("Salt", 6, time="<span class=at>Cancelled</span>"), "Cancelled"),
        (row("Salt", 6, time="<em>Postponed</em>"), "Postponed"),
        (row("Salt", 6, attributes="class=off"), "Cancelled (struck out)"),
        (row("<del>Salt</del>", 6), "Cancelled (struck out)"),
        (row("Salt", 6, more="<b>Postponed</b>", attributes="class=off"), "Postponed"),
        (row("Salt", 6, more="<s>Ask at the door</s>"), None),
    ],
)
def test_a_row_has_the_status_that_it_shows(second, status):
    result = read(second, status="text")
    assert [record["status"] for record in result.records] == [None, status, None, None]
    assert result.problems == []


@pytest.mark.parametrize("second", [row("Salt", 6, attributes="class=off"), row("<s>Salt</s>", 6)])
def test_a_struck_row_is_held_where_no_status_is_read(second):
    assert [(problem.kind, problem.field, problem.row) for problem in read(second).problems] == [
        ("struck_out", None, 1)
    ]


def test_an_events_page_may_have_its_notice_in_place_of_the_time():
    def event(title, time):
        return as_page(f"<h1>{title}</h1><div><p>4 March 2027</p><p class=time>{time}</p></div>")

    fields = schema(title="text", date="date", time="time", status="text")
    rules = wb.suggest(fields, [event("Moss Trio", "20:00"), event("Salt", "19:30")])
    result = wb.extract(rules, event("Low Sun", "Cancelled"))
    assert (result.records[0]["status"], result.records[0]["time"], result.problems) == ("Cancelled", None, [])
