import json
from datetime import timedelta
from pathlib import Path

import pytest

from tests.healing.funds import COLUMNS, MONDAY, SCHEMA, cards, fund, html, last_value, next_day, table, texts
from tests.sites import EVENTS, classic, modern

OLD = fund()
NEW = next_day(OLD)
JUMPED = [row._replace(value=row.value * 3) for row in NEW]


@pytest.fixture
def publish(site):
    def show(body, days=1, **options):
        site.routes["/h"] = html(body, day=MONDAY + timedelta(days=days), **options)

    return show


@pytest.fixture
def url(cli, answer, site, publish, monkeypatch):
    """An approved source called quay, which is fetched from there."""
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    publish(table(OLD), days=0)
    Path("schema.json").write_text(SCHEMA.model_dump_json())
    assert cli("add", "quay", f"{site.url}/h", "--schema", "schema.json").code == 0
    assert answer("quay", {f"{site.url}/h": texts(OLD, MONDAY)[:2]}).code == 0
    assert cli("approve", "quay").code == 0
    return f"{site.url}/h"


def values(ran):
    assert ran.code == 0, ran.err
    return [int(record["value"]["amount"]) for record in ran.lines]


def amounts(rows):
    return [row.value for row in rows]


def test_repair_is_proved_on_the_baseline_long_after_the_last_confirmation(url, cli, publish):
    rows = OLD
    for day in range(1, 9):
        rows = next_day(rows, market=1.07, seed=day + 10)
        publish(table(rows), day)
        assert values(cli("run", "quay")) == amounts(rows)
    for day in (9, 10):
        rows = next_day(rows, seed=day + 10)
        publish(cards(rows, {"Prior day": last_value, **COLUMNS}), day)
        assert values(cli("run", "quay")) == amounts(rows)


def test_page_date_follows_its_label_when_another_date_stands_still(url, cli, publish):
    for day, nav in ((1, MONDAY), (2, MONDAY + timedelta(days=9))):
        publish(table(NEW), day, nav=nav)
        ran = cli("run", "quay")
        assert (ran.code, {record["as_of"] for record in ran.lines}) == (0, {str(MONDAY + timedelta(days=day))})


def test_unproved_repair_is_looked_at_and_accepted(url, cli, publish):
    publish(cards(JUMPED))
    ran = cli("run", "quay")
    assert (ran.code, ran.lines) == (1, [])
    assert "workbench show quay" in ran.err
    proposal = json.loads(cli("show", "quay", "--json").out)["proposal"]
    assert proposal["texts"] == texts(JUMPED)
    assert [unproved.partition(":")[0] for unproved in proposal["unproved"]] == ["value"]
    shown = cli("show", "quay")
    assert "Check value: it does not follow" in shown.out
    assert "workbench approve quay --run 1" in shown.err
    assert cli("approve", "quay", "--run", 1).code == 0
    assert json.loads(cli("status", "--json").out)[0]["last_run"]["records"] == len(JUMPED)
    later = next_day(JUMPED, seed=7)
    publish(cards(later), 2)
    assert values(cli("run", "quay")) == amounts(later)


def test_column_that_was_always_full_cannot_be_accepted_empty(url, cli, answer, publish):
    publish(cards(NEW, {name: text for name, text in COLUMNS.items() if name != "Value"}))
    assert cli("run", "quay").code == 1
    refused = cli("approve", "quay", "--run", 1)
    assert refused.code == 2
    assert "value, rows 1-16: Nothing was found" in refused.err
    assert cli("run", "quay").lines == []
    assert answer("quay", {url: [{"ticker": NEW[0].ticker, "value": None}]}).code == cli("approve", "quay").code == 0
    ran = cli("run", "quay")
    assert (ran.code, [record["value"] for record in ran.lines]) == (0, [None] * len(NEW)), ran.err


def test_answers_for_a_url_are_about_its_held_page(url, cli, answer, publish):
    publish(cards(JUMPED))
    assert cli("run", "quay").code == 1
    first = {"ticker": JUMPED[0].ticker, "value": texts(JUMPED)[0]["value"]}
    for _ in range(2):  # the second time, two saved pages have this URL
        assert answer("quay", {url: [first]}).code == 0
    assert cli("approve", "quay").code == 0
    ran = cli("run", "quay")
    assert values(ran) == amounts(JUMPED)
    assert all(all(record.values()) for record in ran.lines)


def test_one_odd_new_row_starts_no_repair(url, cli, publish):
    odd = {**COLUMNS, "Value": lambda row: "$12 apiece" if row.last == row.value else f"${row.value:,}"}
    publish(table(next_day(OLD, traded=1), odd))
    ran = cli("run", "quay")
    assert ran.code == 1, [record["value"] for record in ran.lines]
    shown = json.loads(cli("show", "quay", "--json").out)
    assert (shown["version"], shown["proposal"]) == (shown["approved_version"], None)


def test_detail_pages_that_only_runs_have_read_prove_a_repair(events, cli, tmp_path):
    later = [(f"{title} II", price, venue) for title, price, venue in EVENTS]
    folder = tmp_path / "live"
    folder.mkdir()
    for layout in (classic, modern):
        for number, event in enumerate(later):
            (folder / f"new{number}.html").write_text(layout(*event))
        ran = cli("run", "shows", "live")
        assert (ran.code, [record["title"] for record in ran.lines]) == (0, [event[0] for event in later]), ran.err


def test_list_of_several_pages_is_proved_as_one_though_records_change_pages(cli, answer, tmp_path):
    def publish(layout, rows, day):
        for number, part in enumerate((rows[:8], rows[8:])):
            (tmp_path / f"p{number}.html").write_text(html(layout(part), day=MONDAY + timedelta(days=day)))

    publish(table, OLD, 0)
    Path("schema.json").write_text(SCHEMA.model_dump_json())
    assert cli("add", "quay", "p0.html", "p1.html", "--schema", "schema.json").code == 0
    assert answer("quay", {"p0.html": texts(OLD, MONDAY)[:2]}).code == cli("approve", "quay").code == 0
    publish(cards, NEW[::-1], 1)
    assert values(cli("run", "quay", "p0.html", "p1.html")) == amounts(NEW[::-1])
