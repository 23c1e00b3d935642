"""Runs judged as snapshots, through the commands."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from tests.days import FUND, PROGRAMME, WORDS, Fund, Programme, fund_page, fund_texts, programme_page, programme_texts
from tests.sites import schema
from workbench.app.runs.baseline import Baseline
from workbench.app.runs.reports import recent_runs
from workbench.store import runs as stored_runs


@pytest.fixture
def teach(cli, answer):
    def approved(schema, pages, rows):
        Path("schema.json").write_text(schema.model_dump_json())
        assert cli("add", "s", *written(pages), "--schema", "schema.json").code == 0
        assert answer("s", {next(iter(pages)): rows}).code == cli("approve", "s").code == 0

    return approved


@pytest.fixture
def quay(teach):
    fund = Fund()
    teach(FUND, {"day.html": fund_page(fund.records())}, list(map(fund_texts, fund.records()[:2])))
    return fund


@pytest.fixture
def hall(teach):
    programme = Programme()
    records = programme.records()
    teach(PROGRAMME, {"day.html": programme_page(records)}, list(map(programme_texts, records[:2])))
    return programme


@pytest.fixture
def run(cli):
    def on(*pages):
        names = ["day.html", *(f"day-{number}.html" for number in range(2, len(pages) + 1))]
        return cli("run", "s", *written(dict(zip(names, pages, strict=True))))

    return on


@pytest.fixture
def status(cli):
    return lambda: cli("status", "--json").lines[0][0]


def written(pages):
    for name, html in pages.items():
        Path(name).write_text(html, encoding="utf-8")
    return list(pages)


def paged(records):
    return [fund_page(records[start : start + 14]) for start in range(0, len(records), 14)]


def at(url, html):
    return html.replace("<meta", f'<link rel="canonical" href="https://quay.example/{url}"><meta', 1)


def test_sums_and_counts_are_about_all_pages_together(teach, run):
    fund = Fund()
    fields = [field.model_dump() | {"sum": 100 if field.name == "weight" else None} for field in FUND.fields]
    schema = FUND.model_validate({"layout": "listing", "fields": fields, "min_rows": 10})
    teach(schema, {"day.html": paged(fund.records())[0]}, list(map(fund_texts, fund.records()[:2])))
    ran = run(*paged(fund.move().records()))
    assert (ran.code, len(ran.lines)) == (0, 30)
    first, _, third = paged(fund.move().records())
    ran = run(first, first + "<hr>", third)
    assert (ran.code, ran.lines) == (1, [])
    assert "is also that of row 1 of the merged pages" in ran.err


@pytest.mark.parametrize("saved", [0, 1])
@pytest.mark.parametrize(("factor", "shipped"), [(1, 30), (1000, 0)])
def test_a_first_run_on_more_pages_than_were_approved_is_compared_with_those(teach, run, saved, factor, shipped):
    def pages(records):
        return [at(number, html) for number, html in enumerate(paged(records))]

    fund = Fund()
    rows = list(map(fund_texts, fund.records()[14 * saved :][:2]))
    teach(FUND, {"day.html": pages(fund.records())[saved]}, rows)
    ran = run(*pages([record | {"shares": record["shares"] * factor} for record in fund.move().records()]))
    assert (ran.code, len(ran.lines)) == (int(not shipped), shipped), ran.err


def test_extract_merges_pages_too(quay, cli):
    cli("export", "s", "--to", "rules", "-o", "rules.json")
    names = written({f"{number}.html": html for number, html in enumerate(paged(quay.move().records()))})
    assert len(cli("extract", "rules.json", *names).lines) == 30
    ran = cli("extract", "rules.json", *names[1:])
    assert (ran.code, ran.lines) == (1, [])


@pytest.mark.parametrize("lost", ["<h1>Back soon</h1>", ""])
def test_a_whole_listing_with_a_failed_page_writes_nothing(quay, run, lost):
    ran = run(*paged(quay.move().records())[:2], lost)
    assert (ran.code, ran.lines) == (1, [])


def test_two_funds_in_one_source_are_judged_apart(teach, run):
    quay = Fund()
    teach(FUND, {"day.html": at("a", fund_page(quay.records()))}, list(map(fund_texts, quay.records()[:2])))
    other = Fund(seed=5, size=12)
    assert run(at("a", fund_page(quay.move().records()))).code == 0
    assert len(run(at("b", fund_page(other.move().records()))).lines) == 12
    assert len(run(at("a", fund_page(quay.move().records())), at("b", fund_page(other.move().records()))).lines) == 42
    ran = run(at("a", fund_page(quay.move().records())), at("b", fund_page(other.move().records()[:5])))
    assert (ran.code, len(ran.lines)) == (1, 30)


@pytest.mark.parametrize("key", [False, True])
def test_a_new_session_in_every_link_holds_nothing_and_changes_nothing(teach, run, cli, key):
    def listing(session):
        links = {word: f"/talks/{number};jsessionid={session}" for number, word in enumerate(WORDS[:8])}
        items = "".join(f'<li><a href="{link}">{word} Talk</a></li>' for word, link in links.items())
        return f"<html><ul>{items}</ul></html>", [{"title": f"{word} Talk", "link": links[word]} for word in links]

    html, rows = listing("A1B2C3D4E5F6A7B8")
    teach(schema("listing", title="text", link={"type": "url", "key": key}), {"day.html": html}, rows[:2])
    assert run(html).code == 0
    ran = run(listing("90817FEDC2635ABA")[0])
    assert (ran.code, len(ran.lines), cli("diff", "s", "--json").lines) == (0, 8, [])
    assert "0 added, 0 changed, 0 gone" in ran.err
    assert [line["change"] for line in cli("history", "s", "Amber Talk", "--json").lines] == ["added", "same"]


def test_one_odd_row_is_held_alone_and_is_not_gone(hall, run, status):
    assert run(programme_page(hall.records())).code == 0
    html = programme_page(hall.records())
    ran = run(html.replace(programme_texts(hall.records()[5])["date"], "31 February 2025", 1))
    assert (ran.code, len(ran.lines)) == (1, 29)
    found = status()
    assert (found["state"], found["health"], found["last_run"]["status"]) == ("held", "held", "held")
    assert (found["held"], found["last_run"]["gone"]) == (1, 0)


def test_this_is_right_ships_a_held_snapshot_and_makes_it_usual(quay, run, cli, status, store, job):
    assert run(fund_page(quay.move().records()[:10])).code == 1
    assert status()["health"] == "quarantined"
    assert "It now ships 10 records" in cli("approve", "s", "--run", 1).err
    [report] = recent_runs(store, store.sources.named("s"), 1)
    assert (len(list(report.table(job).rows)), status()["health"], cli("queue", "--json").lines) == (
        10,
        "healthy",
        [[]],
    )
    assert run(fund_page(quay.move().records()[:10])).code == 0
    assert run(fund_page(Fund(seed=3).move().move().move().records()[:10])).code == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda html: html[:-60],
        lambda html: "<h1>Access denied</h1>",
        lambda html: html.replace("<td>$", "<td>$1.2.3", 1),
    ],
)
def test_this_is_right_never_ships_what_was_not_read(quay, run, cli, status, spoil):
    assert run(spoil(fund_page(quay.move().records()))).code == 1
    assert cli("approve", "s", "--run", 1).code == 2
    assert status()["health"] == "quarantined"


def test_a_held_run_is_no_baseline(quay, run):
    for _ in range(8):
        assert run(fund_page(quay.move().records()[:10])).code == 1
    assert run(fund_page(quay.move().records())).code == 0


def test_what_a_repair_shipped_is_no_baseline_until_it_is_approved(quay, run, cli, status, store):
    def baseline():
        source = store.sources.named("s")
        return [run.id for run in Baseline(store, source, source.approved, rules).runs]

    run(fund_page(quay.move().records()))
    source = store.sources.named("s")
    rules = store.sources.rules(source.id, source.version)
    store.sources.approve(source.id, store.sources.add_version(source.id, source.version, rules, "", "", True))
    run(fund_page(quay.move().records()))
    assert (baseline(), status()["health"]) == ([1], "repaired")
    cli("approve", "s")
    assert (baseline(), status()["health"]) == ([2, 1], "healthy")


def test_the_taught_page_is_old_news_unless_the_saved_pages_are_asked_for(quay, run, cli):
    first = fund_page(quay.records())
    run(fund_page(quay.move().records()))
    assert cli("run", "s").code == 0
    assert "The date has gone back" in run(first).err


def test_history_is_read_under_a_renamed_field(quay, run, cli, store):
    run(fund_page(quay.move().records()))
    source = store.sources.named("s")
    rules = store.sources.rules(source.id, source.version)
    renamed = type(rules).model_validate_json(rules.model_dump_json().replace('"name":"shares"', '"name":"units"'))
    store.sources.approve(source.id, store.sources.add_version(source.id, source.version, renamed, "", ""))
    records = [record | {"shares": record["shares"] * Decimal(1000)} for record in quay.move().records()]
    assert "units: The values are about 1,000 times larger" in run(fund_page(records)).err


def test_a_page_date_that_stands_still_is_stale_but_a_weekend_is_not(quay, run, status, monkeypatch):
    def health_on(day, records):
        monkeypatch.setattr(stored_runs, "now", (datetime.now(UTC) + timedelta(days=day)).isoformat)
        assert run(fund_page(records)).code == 0
        return status()["health"]

    assert {health_on(day, quay.move().records()) for day in range(4)} == {"healthy"}
    assert health_on(6, quay.records()) == "healthy"
    assert health_on(10, quay.resize(1.01).records()) == "stale"
    assert "The page's date has been 2025-03-07" in status()["message"]
    assert health_on(11, quay.move().records()) == "healthy"


def test_a_listing_of_0_1_0_still_ships_whole(cli):
    fields = [{"name": "title", "type": "text"}, {"name": "seats", "type": "number"}]
    reads = {"title": {"reads": [{"css": "b"}]}, "seats": {"reads": [{"css": "i"}]}}
    variant = {"rows": {"css": "li"}, "fields": reads}
    rules = {"format": 1, "schema": {"layout": "listing", "fields": fields}, "variants": [variant]}
    Path("rules.json").write_text(json.dumps(rules))
    rows = "".join(f"<li><b>Act {seats}</b><i>{seats}</i></li>" for seats in ("12", "40", "1.2.3", "7"))
    ran = cli("extract", "rules.json", *written({"a.html": f"<ul>{rows}</ul>"}))
    assert (ran.code, ran.lines) == (1, [])
    assert "seats, row 3" in ran.err


@pytest.mark.parametrize(
    "spoil", [lambda html: html.replace("<td>$", "<td>$1.2.3", 2), lambda html: "<h1>Back soon</h1>"]
)
def test_a_few_type_errors_or_a_notice_are_no_redesign(quay, run, store, spoil):
    ran = run(spoil(fund_page(quay.move().records())))
    source = store.sources.named("s")
    assert (ran.code, source.quarantine.proposal) == (1, None)
    assert "unproved" not in ran.err
