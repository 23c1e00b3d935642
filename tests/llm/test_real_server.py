"""Each use once against a real llama.cpp server. It tests the wiring and the gate, not the model.

Set REAL_MODEL_URL to the server's /v1 address to run it.
"""

import os

import pytest

from tests.sites import EVENTS, feed, modern, write_events

pytestmark = pytest.mark.skipif("REAL_MODEL_URL" not in os.environ, reason="REAL_MODEL_URL is not set")


@pytest.fixture
def replies(events, monkeypatch, store):
    """Turns the model on, and gives the purposes for which it has returned a valid reply."""
    monkeypatch.setenv("WORKBENCH_MODEL", "local")
    monkeypatch.setenv("WORKBENCH_BASE_URL", os.environ["REAL_MODEL_URL"])
    return lambda: {
        purpose for (purpose,) in store._db.rows("SELECT purpose FROM calls WHERE error IS NULL AND tokens > 0")
    }


def test_first_rules(replies, cli):
    assert cli("add", "first", "old/e0.html", "--template", "article").code == 0
    assert replies() == {"propose"}


def test_correction_and_judge(replies, answer):
    assert answer("shows", {"e2.html": {"title": "Organ Hours of Bach"}}).code == 1
    assert replies() == {"propose", "judge"}


def test_healing(replies, cli, tmp_path):
    ran = cli("run", "shows", write_events(tmp_path / "new", modern, EVENTS[:2]), "--texts")
    assert [(record["title"], record["price"], record["venue"]) for record in ran.lines] == EVENTS[:2]
    assert replies() == {"propose"}


def test_feed_repair(replies, cli, tmp_path):
    (tmp_path / "news.xml").write_text(
        feed("<title>Ferry</title><description>See https://port.example/7</description>")
    )
    cli("add", "news", "news.xml", "--template", "feed")
    assert {record["link"] for record in cli("run", "news", "--repair").lines} <= {"https://port.example/7"}
    assert replies() == {"repair"}
