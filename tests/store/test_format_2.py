"""Release 0.2.0 wrote everything in format_2/, from made-up pages. None of it is ever written anew.

| File | Holds |
|---|---|
| store.db.gz | Ten sources. The paths of the files that its runs read were made relative; nothing else was touched. |
| contents.json.gz | What that release read back from the store, mostly as its commands print it |
| surroundings.json.gz | The user's files, exported ones included, and the sites' pages, as they were after the last run |
| pier.source, shows.source | Two of the sources, handed over |
| rules.json.gz | Rules files with every kind of place, take, step, row shape and check, and what they gave on some pages |
"""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import datetime, time
from pathlib import Path

import pytest
from icalendar import Calendar
from pydantic_core import to_jsonable_python

import workbench as wb
from tests.network import resolve_only
from workbench.app.runs.schedules import next_runs, shared_schedule
from workbench.app.sources.settings import tags_of
from workbench.cli.context import Context
from workbench.store.store import Store

FIXTURES = Path(__file__).parent / "format_2"


def unpacked(name):
    return gzip.decompress((FIXTURES / f"{name}.gz").read_bytes())


CONTENTS = json.loads(unpacked("contents.json"))
SURROUNDINGS = json.loads(unpacked("surroundings.json"))
RULES = json.loads(unpacked("rules.json"))
SOURCES = CONTENTS["sources"]
KEY = "k7Qx92LmZp04TvB8wYc3"  # in the address of the source called rooms

# What may differ: how a problem is worded, and how much of an address with a key is shown.
WORDING = {"reason", "reasons", "message", "cause", "unproved"}


def assert_kept(found, released):
    """Asserts that all which the release gave is still given. A later release may give more keys."""
    assert _cut_to(found, released) == released


def _cut_to(found, released):
    """Returns `found` without its new keys, and with the released text wherever that may differ."""
    if isinstance(released, dict) and isinstance(found, dict):
        kept = {key: _cut_to(found[key], released[key]) for key in released if key in found}
        return kept | {key: released[key] for key in WORDING if key in released and key in found}
    if isinstance(released, list) and isinstance(found, list) and len(found) == len(released):
        return [_cut_to(*pair) for pair in zip(found, released, strict=True)]
    if isinstance(released, str) and KEY in released and str(found).startswith(released.partition("?")[0]):
        return released
    return found


def last_shipped(name):
    """Returns the values of the source's last run, without the columns about that run."""
    *_, records = SOURCES[name]["runs"].values()
    return [{field: value for field, value in record.items() if not field.startswith("_")} for record in records]


@pytest.fixture
def web(site, job, monkeypatch):
    """The made-up sites, on a loopback server that is the proxy for all of them. No name can be looked up."""
    resolve_only(monkeypatch, {})
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setattr(Context, "job", job)
    for url, (headers, body) in SURROUNDINGS["web"].items():
        site.routes[url] = (200, headers, body)
    return site


@pytest.fixture
def files(tmp_path):
    for name, text in SURROUNDINGS["files"].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())


@pytest.fixture
def old(tmp_path, files, web):
    (tmp_path / "store.db").write_bytes(unpacked("store.db"))


def change(web, url, before, after):
    status, _, body = web.routes[url]
    assert before in body
    web.routes[url] = (status, {}, body.replace(before, after))


def in_order(answers):
    """Returns the answers with each set of fields as a sorted list."""
    records = [record | {"in_bulk": sorted(record.get("in_bulk", []))} for record in answers["records"]]
    return answers | {"records": records}


def alerts(web):
    return [request.body.decode() for request in web.requests if request.command == "POST"]


def test_store_is_sound_and_its_states_and_queue_are_as_they_were(old, cli):
    assert cli("check").code == 0
    assert_kept(cli("queue", "--json").lines[0], CONTENTS["queue"])
    statuses = {status["name"]: status for status in cli("status", "--json").lines[0]}
    assert statuses.keys() == SOURCES.keys()
    for released in CONTENTS["status"]:
        status = statuses[released["name"]]
        if status["health"] in ("stale", "late"):  # the days go by, and nothing runs
            released = {key: value for key, value in released.items() if key not in ("state", "health")}
        assert_kept(status, released)


@pytest.mark.parametrize("name", SOURCES)
def test_source_keeps_its_pages_proposal_route_and_what_its_runs_shipped(old, cli, name):
    released = SOURCES[name]
    [shown] = cli("show", name, "--json").lines
    assert_kept(shown, {key: value for key, value in released["shown"].items() if key != "state"})
    for run, records in released["runs"].items():
        assert_kept(cli("records", name, "--run", run).lines, records)
    assert_kept(cli("diff", name, "--json").lines, released["diff"])
    route = cli("route", name).out
    assert [line for line in released["route"].splitlines() if line.partition("?token")[0] not in route] == []


def test_versions_answers_clicks_and_pending_edits_are_kept(old):
    with closing(Store()) as store:
        for name, released in SOURCES.items():
            versions = store.sources.versions(store.sources.named(name).id)
            assert [[v.number, v.proposer, v.note, v.automatic] for v in versions] == released["versions"]
            for place, answers in released["answers"].items():
                kind, page = place.split()
                kept = store.answers.draft(int(page)) if kind == "draft" else store.answers.of(int(page))
                assert_kept(in_order(kept.model_dump(mode="json")), in_order(answers))


def test_tags_schedule_retention_and_the_models_calls_are_kept(old, cli):
    with closing(Store()) as store:
        assert tags_of(store, store.sources.named("shows").id) == ["music", "weekly"]
        assert shared_schedule(store) == "30 6 * * *"
        assert {start.time() for start in next_runs(store).values()} == {time(6, 30)}
        assert store.sources.tokens(store.sources.named("draft").id) == 42
    ran = cli("retention")
    assert "3650" in (ran.out + ran.err).replace(",", "")


@pytest.mark.parametrize(("minutes", "cron"), [(15, "5,20,35,50 * * * *"), (360, "20 1,7,13,19 * * *")])
def test_the_file_of_the_windows_timetable_is_still_written(cli, tmp_path, minutes, cron):
    (tmp_path / "store.db").write_bytes(unpacked("store.db"))
    timetable = {
        "minutes": minutes,
        "at": "07:20:00",
        "file": str(tmp_path / "all.xlsx"),
        "kept_until": "2027-01-02T12:00:00Z",
    }
    with closing(sqlite3.connect(tmp_path / "store.db")) as db, db:
        db.execute("UPDATE settings SET value = ? WHERE name = 'schedule'", [json.dumps(timetable)])
    assert cli("schedule").out.startswith(f"All sources: {cron} ")
    assert (cli("deliver").code, (tmp_path / "all.xlsx").exists()) == (0, True)


@pytest.mark.parametrize(
    "words", [["fund"], ["pier"], ["films"], ["basket", "basket.csv"], ["download"], ["rooms"], ["news"]], ids=" ".join
)
def test_next_run_gives_the_same_records_and_has_no_news(old, cli, web, words):
    ran = cli("run", *words)
    assert ran.code == 0, ran.err
    assert_kept(ran.lines, last_shipped(words[0]))
    assert cli("diff", words[0], "--json").lines == []
    assert [alert for alert in alerts(web) if "stale" not in alert and " late" not in alert] == []


def test_login_key_and_validators_are_still_sent(old, cli, web):
    assert (cli("run", "fund").code, cli("run", "rooms").code) == (0, 0)
    requests = {request.path: request.headers for request in web.requests}
    fund = "http://fund.example/holdings"
    assert requests[fund]["Authorization"] == "Basic YW5uOmh1bnRlcjI="
    assert requests[fund]["If-None-Match"] == SURROUNDINGS["web"][fund][0]["ETag"]
    assert f"http://rooms.example/api?token={KEY}" in requests


def test_accepted_value_ships_and_the_held_one_stays_held(old, cli):
    ran = cli("run", "shows", "later")
    assert_kept(ran.lines, last_shipped("shows"))
    assert (ran.code, ran.lines[-1]["venue"], "ask us" in ran.err) == (1, "Hall B | Upstairs", True)


def test_next_run_is_judged_against_the_stored_ones(old, cli, web):
    change(web, "http://fund.example/holdings", "Dec 16, 2026", "Dec 1, 2026")
    ran = cli("run", "fund")
    assert (ran.code, ran.lines) == (1, [])


def test_quarantine_lasts_and_is_not_told_a_second_time(old, cli, web):
    ran = cli("run", "bonds")
    assert (ran.code, ran.lines, alerts(web)) == (1, [], [])


def test_quarantines_proposal_can_be_accepted(old, cli):
    *_, run = SOURCES["bonds"]["runs"]
    assert cli("approve", "bonds", "--run", run).code == 0
    assert [record["as_of"] for record in cli("records", "bonds").lines] == ["2026-12-15"] * 8


def test_calendar_keeps_its_uids_and_a_change_is_alerted(old, cli, web, tmp_path):
    def events():
        calendar = Calendar.from_ical((tmp_path / "pier.ics").read_bytes())
        return {str(event["SUMMARY"]): (event["UID"], event["SEQUENCE"]) for event in calendar.walk("VEVENT")}

    before = events()
    (tmp_path / "pier.ics").unlink()
    for path in ("whats-on", "shows/2"):
        change(web, f"http://pier.example/{path}", "20 March", "21 March")
    assert cli("run", "pier", "-o", "pier.ics").code == 0
    after = events()
    assert after.keys() == before.keys()
    for title, (uid, sequence) in before.items():
        assert (after[title][0], after[title][1] >= sequence) == (uid, True)
    assert after["Open Stage"][1] > before["Open Stage"][1] > 0
    [alert] = alerts(web)
    assert "pier" in alert


@pytest.mark.parametrize("name", ["pier", "shows"])
def test_handed_over_source_is_imported_whole(web, cli, name):
    assert cli("import", FIXTURES / f"{name}.source").code == 0
    released = SOURCES[name]["shown"]
    [shown] = cli("show", name, "--json").lines
    assert_kept(shown, {key: released[key] for key in ("version", "approved_version", "pages", "linked_pages")})
    assert web.requests == []


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("fund", "http://fund.example/holdings"),
        ("pier", "http://pier.example/whats-on"),
        ("download", "http://issuer.example/fund"),
        ("rooms", f"http://rooms.example/api?token={KEY}"),
        ("news", "http://port.example/news.xml"),
        ("films", "films.html"),
        ("basket", "basket.csv"),
    ],
)
def test_exported_rules_file_gives_the_same_records_and_is_imported(files, web, cli, name, page):
    ran = cli("extract", f"rules/{name}.json", page)
    assert ran.code == 0, ran.err
    assert_kept(ran.lines, last_shipped(name))
    assert cli("import", f"rules/{name}.json").code == 0


@pytest.mark.parametrize("name", RULES)
def test_rules_give_the_same_records_and_kinds_of_problem_also_once_written_anew(name):
    rules = wb.Ruleset.model_validate_json(json.dumps(RULES[name]["rules"]))
    assert wb.Ruleset.model_validate_json(rules.model_dump_json()) == rules
    for released in RULES[name]["pages"]:
        captured_at = released["captured_at"] and datetime.fromisoformat(released["captured_at"])
        result = wb.extract(rules, wb.Page(released["html"], released["url"], captured_at))
        assert result.texts == released["texts"]
        assert_kept(to_jsonable_python(result.records), released["records"])
        assert [[found.field, found.row, found.kind.value] for found in result.problems] == released["problems"]
