"""A listing that goes on, and whose rows lead to pages of their own."""

import pytest

from tests.sites import schema
from workbench.app.sources import catalog

ACTS = ("Moss Trio", "Reed Choir", "Low Tide", "Fen Owl", "Salt Road", "Tar Brush")


def listing(numbers, foot=""):
    rows = "".join(f'<li class="gig"><a href="/e/{n}">{ACTS[n]}</a> <i>{n + 1} March 2027</i></li>' for n in numbers)
    return f'<html lang="en"><ul>{rows}</ul>{foot}'


def own_page(number):
    facts = f'<p class="a">${number + 10}</p><p class="b">${number + 20}</p><p class="c">Deck {"ABCDEF"[number]}</p>'
    return f'<html lang="en"><h1>{ACTS[number]}</h1>{facts}'


def test_clicks_teach_the_next_page_and_a_value_goes_to_the_page_that_shows_it(analyst, site, job):
    site.routes = {f"/e/{number}": own_page(number) for number in range(6)}
    site.routes |= {
        "/": listing(range(3), '<p><a id="on" href="/later">Yet to come</a>'),
        "/later": listing(range(3, 6)),
    }
    fields = schema("listing", title="text", date="date", link="url", fee="money", spot="text")
    analyst.window.go_to(catalog.new_source(analyst.store, "pier", fields, [f"{site.url}/"], job).source.id)
    analyst.settle()
    assert analyst.offers("#on")[0] == "Use as the next-page link"
    analyst.choose("the next-page link")
    assert analyst.column("title") == list(ACTS)

    analyst.press("Also read each linked page")
    linked = analyst.space.page.linked.view
    analyst.click_cell(analyst.space.records.table, 1, 1)
    assert analyst.script("document.querySelector('h1').textContent", linked) == "Reed Choir"
    analyst.enter("fee", "$21")
    assert analyst.space.record.notes.text.text().startswith("From the linked page.")
    analyst.use("p.c", "spot", linked)
    analyst.enter("title", "Reed Choir")
    assert (analyst.column("fee")[5], analyst.column("spot")[5]) == ("$25", "Deck F")

    analyst.press("Save")
    store, source = analyst.store, analyst.store.sources.named("pier")
    assert [len(side.answers.key(source.id)) for side in (store, store.linked)] == [1, 1]
    assert (source.approved, analyst.context.editing.edit.drafts, analyst.column("fee")[0]) == (
        source.version,
        {},
        "$20",
    )
    analyst.keys("Ctrl+Z")
    assert (store.linked.answers.key(source.id), len(analyst.context.editing.edit.drafts)) == ({}, 2)


def open_with_starts(analyst, site, job, starts):
    """The list says 19:00 to 19:05."""
    rows = [
        f'<li class="gig"><a href="/e/{n}">{act}</a> <i>{n + 1} March 2027</i> <b>19:0{n}</b>'
        for n, act in enumerate(ACTS)
    ]
    site.routes = {"/": f'<html lang="en"><ul>{"".join(rows)}</ul>'}
    for number, start in enumerate(starts):
        site.routes[f"/e/{number}"] = f'<html lang="en"><h1>{ACTS[number]}</h1><p class="time">{start}</p>'
    fields = schema("listing", title="text", date="date", time="time", link="url")
    analyst.window.go_to(catalog.new_source(analyst.store, "pier", fields, [f"{site.url}/"], job).source.id)
    analyst.settle()
    analyst.press("Also read each linked page")
    analyst.keys("F8")


@pytest.mark.parametrize(("key", "hour"), [("1", 19), ("2", 20)])
def test_one_key_says_whether_the_list_or_the_linked_page_has_the_time(analyst, site, job, key, hour):
    open_with_starts(analyst, site, job, [f"20:0{number}" for number in range(6)])
    assert analyst.space.doubt.heading.text() == "Which is the time?"
    analyst.keys(key)
    assert analyst.column("time") == [f"{hour}:0{number}" for number in range(6)]
    assert analyst.context.records.doubts == []
    assert ("5 other values change" in analyst.notice) == (hour == 20)


def test_a_value_that_its_linked_page_contradicts_has_no_tick(analyst, site, job):
    open_with_starts(analyst, site, job, ["19:00", "19:01", "21:30", "19:03", "19:04", "19:05"])
    assert analyst.space.doubt.reason.text().startswith("The list says “19:02”, and the linked page “21:30”.")
    assert "In doubt" in analyst.field("time").mark.toolTip()
