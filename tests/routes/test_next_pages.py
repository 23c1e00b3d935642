import json
from dataclasses import replace

import pytest

from tests.routes.venue import Show, cards, last_run, page, titles
from tests.sites import FUND, table
from workbench.app.sources import catalog
from workbench.app.sources.routes import set_route
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.takes import Attribute


def all_titles(venue):
    return [show.title for show in venue.shows]


def test_the_limit_is_a_problem_and_what_lies_past_it_is_not_gone(cli, venue):
    venue.approved(cli, follow=False)
    venue.shows += [Show(20 + n, f"Extra {name}", 26 + n, 5) for n, name in enumerate(["Reeds", "Horns"])]
    venue.shows.sort(key=lambda show: show.number < 20)
    cli("route", "pier", "--max-pages", 3)
    ran = cli("run", "pier")
    assert (ran.code, last_run(cli)["gone"]) == (1, 0)
    assert "page=4, past the limit of 3 pages" in ran.err
    assert [line for line in cli("diff", "pier", "--json").lines if line["change"] == "gone"] == []


def test_add_says_when_it_stops_at_the_limit(cli, venue):
    added = venue.add(cli, "--max-pages", 2, follow=False)
    assert (added.code, "Added 2 pages" in added.err, "past the limit of 2 pages" in added.err) == (0, True, True)
    assert "/whats-on?page=3" not in venue.site.paths()
    assert "from 1 to 10,000" in cli("route", "pier", "--max-pages", 0).err


@pytest.mark.parametrize("last", [1, 2])
def test_a_next_link_that_is_lost_is_a_problem_until_a_person_confirms_the_run(cli, venue, last):
    venue.approved(cli, follow=False)
    linked = venue.pager
    venue.pager = lambda number: linked(number) if number < last else "<button>Onward</button>"
    for _ in range(2):
        ran = cli("run", "pier")
        assert (ran.code, "no longer has its link to the next page" in ran.err, last_run(cli)["gone"]) == (1, True, 0)
    assert cli("approve", "pier", "--run", last_run(cli)["id"]).code == 0
    ran = cli("run", "pier")
    assert (ran.code, len(ran.lines)) == (0, 4 * last)


def test_a_list_may_shrink_by_a_page_and_grow_from_one(cli, venue):
    later = venue.shows[4:9]
    venue.shows[4:] = []
    venue.approved(cli, follow=False)
    for show in later:
        venue.shows.append(show)
        ran = cli("run", "pier")
        assert (ran.code, titles(ran)) == (0, all_titles(venue)), ran.err
    del venue.shows[0]
    ran = cli("run", "pier")
    assert (ran.code, titles(ran), last_run(cli)["pages"]) == (0, all_titles(venue), 2), ran.err


def test_it_stops_at_a_repeat_and_a_pager_that_breaks_is_a_problem(cli, venue):
    venue.pager = lambda number: f'<a href="{venue.path(number + 1)}">Next</a>'
    last = cards(venue.shows[8:], venue.pager(3))
    venue.site.routes[venue.path(3)] = last
    venue.site.routes[venue.path(4)] = cards(venue.shows[8:], venue.pager(4))
    assert titles(venue.approved(cli, follow=False)) == all_titles(venue)
    assert venue.path(5) not in venue.site.paths()
    venue.site.routes[venue.path(2)] = venue.listed(1)
    ran = cli("run", "pier")
    assert (ran.code, "page=2 repeats" in ran.err, last_run(cli)["gone"]) == (1, True, 0)


def test_a_calendar_ends_after_months_with_nothing_and_not_at_the_first(cli, venue):
    names = ["March", "April", "May", "June", "July", "August", "September", "October", "November", "December"]
    busy = {0: venue.shows[:4], 1: venue.shows[4:7], 2: venue.shows[7:8], 5: venue.shows[8:]}

    def month(number):
        name = names[number % 10]
        pager = f'{name} <a href="/whats-on?month={number + 1}">Next month</a>'
        if number == 3:  # the one event of the month before runs on
            return cards(busy[2], pager).replace("March 2027", "May 2027")
        if number in busy:
            return cards(busy[number], pager).replace("March 2027", f"{name} 2027")
        return cards([], f"Nothing is on in {pager}")

    venue.site.routes["/whats-on"] = lambda request: month(0)
    for number in range(1, 40):
        venue.site.routes[f"/whats-on?month={number}"] = lambda request, number=number: month(number)
    assert titles(venue.approved(cli, follow=False)) == all_titles(venue)
    assert "/whats-on?month=14" not in venue.site.paths()
    busy[4] = busy.pop(0)  # the month in hand is over
    ran = cli("run", "pier")
    assert (ran.code, len(ran.lines)) == (0, 12), ran.err


@pytest.mark.parametrize("lesson", ["Onward", "2", "?leaf={page}"])
def test_a_link_that_is_not_plain_is_taught_by_its_words_or_a_pattern(cli, venue, lesson):
    words = "2" if lesson == "2" else "Onward"
    for number in range(2, 6):  # at addresses that do not look counted
        venue.site.routes[f"/whats-on?leaf={number}"] = venue.site.routes.pop(venue.path(number))
    venue.pager = lambda number: f'<a href="?leaf={number + 1}">{words}</a>' if number == 1 or words != "2" else ""
    assert "Added 1 page " in venue.add(cli, follow=False).err
    assert "Added 2 pages" in cli("route", "pier", "--next", lesson).err
    cli("approve", "pier")
    ran = cli("run", "pier")
    assert (ran.code, titles(ran)) == (0, all_titles(venue)), ran.err
    del venue.site.routes["/whats-on?leaf=2"]
    ran = cli("run", "pier")
    assert (ran.code, "leaf=2 answered with status 404" in ran.err, last_run(cli)["gone"]) == (1, True, 0)


def test_a_taught_link_is_healed_when_a_plain_one_leads_to_the_same_page(cli, venue):
    plain = venue.pager
    venue.pager = lambda number: plain(number).replace("Next ›", "Onward")
    venue.add(cli, follow=False)
    cli("route", "pier", "--next", "Onward")
    cli("approve", "pier")
    venue.pager = plain
    ran = cli("run", "pier")
    assert (ran.code, titles(ran), last_run(cli)["status"]) == (0, all_titles(venue), "healed"), ran.err
    assert "Next page: The link that says so" in cli("route", "pier").out


def test_fetch_replaces_the_pages_that_have_no_answers_and_needs_consent(cli, answer, venue):
    venue.add(cli, follow=False)
    assert answer("pier", {venue.url: [{"title": "Moss Trio", "date": "2 March 2027"}]}).code == 0
    del venue.shows[0]
    assert "Added 3 pages" in cli("fetch", "pier").err
    assert [one["confirmed"] for one in json.loads(cli("show", "pier", "--json").out)["pages"]] == [1, 0, 0, 0]
    cli("route", "pier", "--no-agree")
    venue.site.requests.clear()
    refused = cli("fetch", "pier")
    assert (refused.code, venue.url in refused.err, venue.site.paths()) == (2, True, [])
    cli("add", "pier", venue.site.url + venue.path(3))
    assert "Fetching is off" in cli("route", "pier").out


def test_a_page_with_one_record_leads_to_no_next_one(cli, site):
    site.routes["/a"] = page('<h1>Moss Trio</h1><a rel="next" href="/b">Next</a>')
    assert cli("add", "one", f"{site.url}/a", "--template", "event").code == 0
    assert "/b" not in site.paths()


def test_an_address_alone_makes_a_named_source(store, job, venue):
    added = catalog.new_source(store, None, None, [venue.url], job)
    rules = store.sources.rules(added.source.id, added.source.version)
    assert (added.source.name, added.new, rules.schema.is_listing, rules.route.next_page) == (
        "Pier Room",
        3,
        1,
        "plain",
    )
    assert catalog.new_source(store, None, None, [venue.url], job).source.name == "Pier Room 2"


@pytest.mark.parametrize(
    "paging",
    [
        lambda number: {"next": f"/api?page={number + 1}" if number < 3 else None},
        lambda number: {"meta": {"page": number, "total_pages": 3}},
        lambda number: {"has_more": number < 3},
        lambda number: {"links": [{"rel": "next" if number < 3 else "self", "href": f"/api?page={number + 1}"}]},
    ],
)
def test_a_json_api_is_paged_by_an_address_or_a_number(cli, site, paging):
    for number, path in enumerate(["/api", "/api?page=2", "/api?page=3"], 1):
        rows = [dict(zip(("ticker", "name", "weight", "market_value"), row, strict=True)) for row in FUND]
        reply = {"holdings": rows[: 3 if number == 1 else 0] or rows[number + 1 : number + 2], **paging(number)}
        site.routes[path] = (200, {"Content-Type": "application/json"}, json.dumps(reply))
    assert "Added 3 pages" in cli("add", "fund", f"{site.url}/api", "--template", "holdings").err
    cli("approve", "fund")
    ran = cli("run", "fund")
    assert (ran.code, [line["ticker"] for line in ran.lines]) == (0, [row[0] for row in FUND]), ran.err


def offer(site, day, words, more, kind):
    """The three largest holdings, and all as a file that is named for the day."""
    path = f"/files/holdings-2027-03-{day:02}.{kind}"
    site.routes["/fund"] = page(f'{table(FUND[:3])}<p>{more} <a href="{path}">{words}</a></p>')
    rows = "".join(f'{ticker},{name},{weight},"{value[:-1]}{day}"\n' for ticker, name, weight, value in FUND)
    site.routes[path] = (200, {"Content-Type": "text/csv"}, f"Ticker,Name,Weight,Market value\n{rows}")


@pytest.mark.parametrize(
    ("link", "options"), [("Download holdings", []), ("Download holdings", ["--template", "holdings"]), ("All", [])]
)
def test_a_link_to_a_file_is_a_step_of_the_route(cli, site, link, options):
    more = '<a href="/files/prices.csv">Download prices</a>'
    kind = "csv" if link == "Download holdings" else "ashx"
    offer(site, 1, link, more, kind)
    site.routes["/files/prices.csv"] = "Day,Price\n" + "".join(f"2027-02-{day:02},5{day}.10\n" for day in range(1, 20))
    added = cli("add", "fund", f"{site.url}/fund", *options)
    assert ("that file is read" in added.err) == (link == "Download holdings"), added.err
    if link != "Download holdings":
        assert cli("route", "fund", "--file", link).code == 0
    assert cli("approve", "fund").code == 0
    for day, words in ((2, link), (3, "Full list")):
        offer(site, day, words, more, kind)
        ran = cli("run", "fund")
        assert (ran.code, len(ran.lines)) == (0, 5), ran.err
        assert str(ran.lines[0]["market_value"]["amount"]) == f"305000{day}"
    site.routes["/fund"] = page(table(FUND[:3]))
    ran = cli("run", "fund")
    assert (ran.code, ran.out, "no longer has the link to its file" in ran.err) == (1, "", True)


def test_a_numbered_page_with_no_rows_is_a_gap(cli, venue):
    venue.approved(cli, follow=False)
    venue.site.routes[venue.path(2)] = cards([], venue.pager(2))
    ran = cli("run", "pier")
    assert (ran.code, "page=2 has no rows" in ran.err, last_run(cli)["gone"]) == (1, True, 0)


def test_json_that_says_there_is_more_and_then_repeats_is_not_taken_for_whole(cli, site):
    rows = [{"title": f"Show {name}", "date": f"2027-03-0{day}"} for day, name in enumerate("ABC", 1)]
    site.routes["/api"] = site.routes["/api?page=2"] = json.dumps({"has_more": True, "events": rows})
    assert "says that there is more" in cli("add", "api", f"{site.url}/api", "--template", "programme").err


def test_a_whole_fund_does_not_go_on_with_the_next_fund(cli, site):
    site.routes["/funds/1"] = page(f'{table()}<a rel="next" href="/funds/2">Next</a>')
    cli("add", "fund", f"{site.url}/funds/1", "--template", "holdings")
    cli("approve", "fund")
    assert (cli("run", "fund").code, "/funds/2" in site.paths()) == (0, False)


def test_items_past_the_limit_are_a_problem_and_not_gone(cli, store, job, site):
    listed = list(range(6))
    site.routes["/"] = lambda request: "".join(f'<a class="i" href="/i/{number}">x</a>' for number in listed)
    for number in range(8):
        site.routes[f"/i/{number}"] = page(f"<h1>Item {number}</h1>")
    cli("add", "items", f"{site.url}/i/0", f"{site.url}/i/1", "--template", "event")
    cli("approve", "items")
    route = Route(urls=(f"{site.url}/",), items=Read(Elements("a.i"), Attribute("href")), limit=6)
    set_route(store, 1, route)
    assert cli("run", "items").code == 0
    listed[:0] = [7, 6]
    ran = cli("run", "items")
    assert (ran.code, len(ran.lines), last_run(cli)["gone"]) == (1, 6, 0)
    assert "lists 2 items past the limit of 6 pages" in ran.err


@pytest.mark.parametrize("key", [False, True])
def test_an_event_that_stands_on_two_pages_is_one_record(cli, venue, key):
    expected = all_titles(venue)
    venue.shows[11:] = []
    venue.shows.insert(4, replace(venue.shows[3]))
    venue.shows.append(Show(11, expected[11], 28, 5))
    ran = venue.approved(cli, follow=False, title={"key": key})
    assert (titles(ran), "is a copy of a row on an earlier page" in ran.err) == (expected, True)
    cli("export", "pier", "--to", "rules", "-o", "rules.json")
    assert titles(cli("extract", "rules.json", venue.url)) == expected
