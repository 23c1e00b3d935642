"""A source goes to a colleague, both work on it, and it comes back."""

from pathlib import Path

import pytest

from tests.sites import EVENTS, FUND, schema, table, write_events

THERE = ("--store", "colleague.db")


def page(title, price, venue):
    return (
        f'<!doctype html><main><h1>{title}</h1><h2 class="sub">With {title[:4]} friends</h2><h3>{title[::-1]}</h3>'
        f'<b class="door">{price}</b><b class="club">{price}9</b><p class="hall">{venue}</p></main>'
    )


@pytest.fixture
def handed_over(cli, answer, tmp_path):
    Path("schema.json").write_text(schema(title="text", price="money", venue="text").model_dump_json())
    cli("add", "shows", write_events(tmp_path / "old", page, EVENTS[:2]), "--schema", "schema.json")
    assert answer("shows", {"e0.html": {"title": "Jazz Night", "price": "$25", "venue": "Old Mill"}}).code == 0
    cli("approve", "shows")
    cli("export", "shows", "--to", "source", "-o", "out.source")
    cli("import", "out.source", "--name", "theirs", *THERE)


def hand_back(cli, *options, name="theirs"):
    cli("export", name, "--to", "source", "-o", "back.source", *THERE)
    return cli("import", "back.source", *options)


def folk_club(cli):
    assert cli("approve", "shows").code == 0
    record = cli("run", "shows", "--texts").records[1]
    return record["title"], record["price"]


def test_both_sides_changes_become_new_versions_that_wait_for_approval(cli, answer, handed_over, store):
    cli("settings", "analyst=Bo", *THERE)
    answer("theirs", {"e0.html": {"price": "$259"}}, *THERE)
    cli("approve", "theirs", *THERE)
    answer("shows", {"e0.html": {"title": "With Jazz friends"}})
    before = store.sources.get(1)
    asked = hand_back(cli)
    assert (asked.code, store.sources.get(1)) == (1, before)
    assert asked.err.count("mine:") == 1 and "price on e0.html\n  mine:   $25\n  theirs: $259" in asked.err
    assert "That changes price." in hand_back(cli, "--keep", "theirs").err
    merged, theirs, *_ = store.sources.versions(1)
    assert (store.sources.ids(), store.sources.get(1).approved) == ([1], before.approved)
    assert (merged.approval, theirs.approval.analyst) == (None, "Bo")
    assert folk_club(cli) == ("With Folk friends", "$189")
    assert "has all that is in this file already" in hand_back(cli).err


@pytest.mark.parametrize(("keep", "title"), [("mine", "With Folk friends"), ("theirs", "bulC kloF")])
def test_a_rule_that_both_changed_is_shown_and_goes_to_the_side_that_is_kept(cli, answer, handed_over, keep, title):
    answer("theirs", {"e0.html": {"title": "thgiN zzaJ"}}, *THERE)
    answer("shows", {"e0.html": {"title": "With Jazz friends"}})
    assert "The rule for title" in hand_back(cli).err
    assert hand_back(cli, "--keep", keep).code == 0
    assert folk_club(cli) == (title, "$18")


def test_a_listings_pages_and_answers_come_back_with_no_question_and_my_key_stays(cli, answer, site, store):
    path = "/holdings?api_key=k7Qx9fLm2Zr41ab"
    site.routes[path] = table()
    cli("add", "fund", site.url + path, "--template", "holdings")
    cli("approve", "fund")
    cli("export", "fund", "--to", "source", "-o", "out.source")
    cli("import", "out.source", *THERE)
    Path("new.html").write_text(table(FUND[::-1]))
    cli("add", "fund", "new.html", *THERE)
    url = f"{site.url}/holdings?api_key=LEFT-OUT"
    assert answer("fund", {url: [{"ticker": "CNDL", "name": "Candlewick"}]}, *THERE).code == 0
    cli("formats", "fund", "date_order=day_first", *THERE)
    assert hand_back(cli, name="fund").code == 0
    source = store.sources.get(1)
    rules = store.sources.rules(1, source.version)
    assert (source.fetches, rules.route.urls, rules.formats.date_order) == (True, (site.url + path,), "day_first")
    first, second = store.pages.saved(1)
    meant = [record.values.keys() - record.in_bulk for record in store.answers.of(first.id).records]
    assert (second.name, len(meant), meant[2] >= {"ticker", "name"}, meant[0]) == ("new.html", 5, True, set())


def test_their_addresses_are_asked_about_and_never_fetched_unagreed(cli, handed_over, site, store):
    site.routes["/show"] = page(*EVENTS[3])
    store.sources.allow_fetching(1, True)
    cli("add", "theirs", f"{site.url}/show", *THERE)
    cli("route", "theirs", "--max-pages", 7, *THERE)
    assert "What runs fetch" in hand_back(cli).err
    assert hand_back(cli, "--keep", "theirs").code == 0
    source = store.sources.get(1)
    assert (source.fetches, store.sources.rules(1, source.version).route.limit) == (False, 7)
