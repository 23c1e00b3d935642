from pathlib import Path

import pytest

from tests.learning.guesses.pages import SHOWS, event, page, programme, table

PAST = [("3 May 2026", "Old Salt"), ("9 May 2026", "Rope Walk"), ("1 June 2026", "Tar")]


@pytest.fixture
def first(cli):
    def texts():
        return cli("show", "pier", "--json").lines[0]["pages"][0]["texts"][0]

    return texts


def test_add_finds_the_fields_and_takes_another_list(cli, answer, first):
    Path("p.html").write_text(page(programme() + table(("Date", "Event"), PAST)).html, encoding="utf-8")
    assert "many records a page, with the fields title, date, time" in cli("add", "pier", "p.html").err
    assert first()["title"] == "Moss Trio"
    assert "Reading list 2 of" in cli("add", "pier", "--list", "2").err
    assert first()["title"] == "Old Salt"
    refused = cli("add", "pier", "--list", "9")
    assert (refused.code, "There is no list 9" in refused.err) == (2, True)
    answer("pier", {"p.html": [{"title": "Old Salt"}]})
    assert "has answers" in cli("add", "pier", "--list", "1").err
    assert (cli("add", "pier").code, first()["title"]) == (2, "Old Salt")


def test_a_forgotten_field_is_not_guessed_again(cli, answer, first):
    Path("p.html").write_text(event(*SHOWS[0]).html, encoding="utf-8")
    cli("add", "pier", "p.html")
    answer("pier", {"p.html": {"time": "20:00"}})
    cli("forget", "pier", "--field", "time")
    answer("pier", {"p.html": {"title": "with Fern"}})
    assert (first()["title"], first()["time"], first()["price"]) == ("with Fern", None, "£12")


def test_an_approved_source_gets_no_new_guess(cli, answer, first):
    Path("p.html").write_text(event(*SHOWS[0]).html, encoding="utf-8")
    Path("q.html").write_text(event(*SHOWS[1], badge="<p>Venue: Old Mill</p>").html, encoding="utf-8")
    cli("add", "pier", "p.html")
    cli("approve", "pier")
    cli("add", "pier", "q.html")
    answer("pier", {"q.html": {"title": "Reed Choir"}})
    assert [one["texts"][0]["venue"] for one in cli("show", "pier", "--json").lines[0]["pages"]] == [None, None]
