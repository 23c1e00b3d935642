"""Each show's own page has its code in a style attribute, where the learner does not look."""

import pytest

from tests.routes.venue import Venue, details
from tests.servers import proposal
from workbench.fetching.client import Client

NOTHING = {"reads": []}
CODES = ["K70", "K71", "K72"]


@pytest.fixture
def venue(site, monkeypatch):
    monkeypatch.setattr(Client, "_take_turn", lambda *arguments: None)
    venue = Venue(site, count=3)
    venue.show_layout = lambda show: details(show).replace("<dl>", f'<dl style="--code:K{70 + show.number}">')
    return venue


def on_linked_pages(**read):
    return lambda text: proposal("code", "dl", **read) if "one record on a page" in text else NOTHING


def shipped_codes(cli):
    assert cli("approve", "pier").code == 0
    return [line["code"] for line in cli("run", "pier").lines]


def test_first_rules_of_linked_pages(cli, chat, venue):
    chat.script = [on_linked_pages(attribute="style", cut_after="code:")]
    assert venue.add(cli, code="text").code == 0
    assert shipped_codes(cli) == CODES


def test_correction_of_a_linked_page_takes_only_a_read_that_gives_the_answer(cli, answer, chat, venue):
    chat.script = [NOTHING]
    venue.add(cli, code="text")
    chat.script = [on_linked_pages(attribute="style")]
    assert answer("pier", {venue.link(1): {"code": "K71"}}).code == 1
    chat.script = [on_linked_pages(attribute="style", cut_after="code:")]
    assert answer("pier", {venue.link(1): {"code": "K71"}}).code == 0
    assert shipped_codes(cli) == CODES
