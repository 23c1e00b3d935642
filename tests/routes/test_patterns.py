import json

import pytest

from tests.routes.venue import cards, titles


def numbered_list(venue, first, later, shows):
    """Two pages with no link between them."""
    venue.site.routes[first] = cards(shows[:3], "")
    venue.site.routes[later] = cards(shows[3:], "")


@pytest.mark.parametrize("second", ["/on?hall=1&leaf=2", "/on/leaf/2", "/parts/shows-2.html"])
def test_exported_rules_follow_a_pattern_that_was_taught_by_an_address(cli, venue, second):
    numbered_list(venue, "/on?hall=1", second, venue.shows[:6])
    venue.url = f"{venue.site.url}/on?hall=1"
    venue.add(cli, follow=False)
    assert cli("route", "pier", "--next", venue.site.url + second).code == 0
    cli("approve", "pier")
    cli("export", "pier", "--to", "rules", "-o", "rules.json")
    ran = cli("extract", "rules.json", venue.url)
    assert (ran.code, titles(ran)) == (0, [show.title for show in venue.shows[:6]])


def test_a_second_list_is_numbered_as_the_first_is(cli, venue):
    numbered_list(venue, "/on?hall=1", "/on?hall=1&leaf=2", venue.shows[:6])
    numbered_list(venue, "/on?hall=2", "/on?hall=2&leaf=2", venue.shows[6:])
    venue.url = f"{venue.site.url}/on?hall=1"
    venue.add(cli, follow=False)
    cli("route", "pier", "--next", f"{venue.url}&leaf=2")
    cli("add", "pier", f"{venue.site.url}/on?hall=2")
    cli("approve", "pier")
    ran = cli("run", "pier")
    assert (ran.code, titles(ran)) == (0, [show.title for show in venue.shows]), ran.err


def test_another_list_never_gets_the_pages_of_the_first(cli, venue):
    numbered_list(venue, "/music", "/music/leaf/2", venue.shows[:6])
    numbered_list(venue, "/film", "/film/leaf/2", venue.shows[6:])
    venue.url = f"{venue.site.url}/music"
    venue.add(cli, follow=False)
    cli("route", "pier", "--next", "/music/leaf/2")
    cli("approve", "pier")
    cli("export", "pier", "--to", "rules", "-o", "rules.json")
    ran = cli("extract", "rules.json", f"{venue.site.url}/film")
    assert (ran.code, titles(ran)) == (0, [show.title for show in venue.shows[6:]]), ran.err


def test_a_pattern_that_fits_one_list_alone_is_a_problem_on_another(cli, venue):
    numbered_list(venue, "/music", "/parts/2", venue.shows[:6])
    venue.site.routes["/film"] = cards(venue.shows[6:], "")
    venue.url = f"{venue.site.url}/music"
    venue.add(cli, follow=False)
    cli("route", "pier", "--next", "/parts/2")
    cli("approve", "pier")
    ran = cli("run", "pier", f"{venue.site.url}/film")
    assert (ran.code, titles(ran)) == (1, [show.title for show in venue.shows[6:]])
    assert "another list's" in ran.err


@pytest.mark.parametrize(("counter", "numbers"), [("offset", (0, 5, 10)), ("page", (1, 2, 3))])
def test_a_server_that_gives_fewer_rows_than_were_asked_for_is_read_to_its_end(cli, venue, counter, numbers):
    for place, number in enumerate(numbers):
        rows = [{"title": show.title, "date": f"2027-03-{show.day:02}"} for show in venue.shows[5 * place :][:5]]
        venue.site.routes[f"/api?limit=100&{counter}={number}"] = json.dumps({"total": 12, "rows": rows})
    venue.url = f"{venue.site.url}/api?limit=100&{counter}={numbers[0]}"
    venue.add(cli, follow=False)
    cli("approve", "pier")
    ran = cli("run", "pier")
    assert (ran.code, titles(ran)) == (0, [show.title for show in venue.shows]), ran.err
