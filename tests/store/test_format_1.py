"""format_1/ was written by release 0.1.0, run on the demo pages; contents.json is what that release read back from it."""

import gzip
import json
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from workbench.app.review.review import Review
from workbench.app.runs.reports import recent_runs
from workbench.app.sources import demo
from workbench.store.store import Store

FIXTURES = Path(__file__).parent / "format_1"
CONTENTS = json.loads((FIXTURES / "contents.json").read_text(encoding="utf-8"))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "store.db"
    path.write_bytes(gzip.decompress((FIXTURES / "store.db.gz").read_bytes()))
    return path


@pytest.fixture
def store(old):
    with closing(Store(old)) as opened:
        yield opened


def test_store_is_backed_up_once_and_as_privately_as_it_is_kept(old, tmp_path):
    old.chmod(0o640)
    before = dump(old)
    for _ in range(2):
        Store(old).close()
    [backup] = tmp_path.glob("*.bak")
    assert (backup.name, stat.S_IMODE(backup.stat().st_mode)) == ("store.db.format-1.bak", 0o640)
    assert dump(backup) == before != dump(old)


def test_failed_upgrade_changes_nothing(old, cli):
    with closing(sqlite3.connect(old)) as db, db:
        db.execute("UPDATE versions SET rules = '{}' WHERE source = 4")
    before = dump(old)
    ran = cli("status")
    assert (ran.code, "is damaged" in ran.err, dump(old)) == (2, True, before)


@pytest.mark.parametrize("name", CONTENTS["sources"])
def test_source_keeps_its_versions_pages_answers_and_what_its_runs_shipped(store, job, name):
    source = store.sources.named(name)
    wanted = CONTENTS["sources"][name]
    assert (len(store.sources.versions(source.id)), source.approved) == (wanted["version"], wanted["approved"])
    pages = {}
    for entry in store.pages.saved(source.id):
        assert store.pages.load(entry.id, with_resources=True).digest == entry.digest
        answers = store.answers.of(entry.id)
        pages[entry.name] = answers and [record.values for record in answers.records]
    assert pages == wanted["pages"]
    runs = {str(run.id): [run.summary.status, list(run.table(job).rows)] for run in recent_runs(store, source, 10)}
    assert runs == wanted["runs"]


def test_queue_and_quarantine_are_as_they_were(store, cli):
    assert [[item["source"], item["page"], item["field"]] for item in cli("queue", "--json").lines[0]] == CONTENTS[
        "queue"
    ]
    assert cli("status", "--json").lines[0][0]["state"] == "quarantined"
    assert store.sources.named("fund").quarantine.proposal.variants


@pytest.mark.parametrize(("name", "edit"), [("events", (0, "title", "Folk")), ("fund", (1, "name", "Edited name"))])
def test_pending_edit_is_the_only_one_and_can_be_taken_back(store, name, edit):
    review = Review(store, store.sources.named(name).id)
    states = {}
    for line in range(len(review.lines)):
        for field in review.rules.schema.fields:
            cell = review.cell(line, field)
            states.setdefault(cell.state, []).append((line, field.name, cell.text))
    assert (states.keys(), states["edited"]) == ({"edited", "confirmed"}, [edit])
    review.revert(edit[0], review.rules.schema.field(edit[1]))
    assert store.answers.drafts(review.source.id) == {}


def test_route_joins_the_rules_without_its_password(store, cli, tmp_path):
    source = store.sources.named("routed")
    route = store.sources.rules(source.id, source.approved).route
    assert (source.fetches, route.urls, route.limit) == (True, ("https://oldmill.example/whats-on",), 50)
    assert (route.items.selectors(), route.next_page.selectors()) == (["li a"], ["a.next"])
    assert store.sources.logins(source.id) == {route.urls[0]: "ann:hunter2"}
    assert [line for line in dump(store.path) if "hunter2" in line and "logins" not in line] == []


def test_accepted_problem_stays_accepted_unless_it_shipped_a_blank(store, cli, tmp_path):
    folk = (demo.FOLDER / "events/folk-club.html").read_text(encoding="utf-8")
    (tmp_path / "odd.html").write_text(folk.replace("£12", "ask us").replace("folk-club", "odd"), encoding="utf-8")
    ran = cli("run", "events", demo.FOLDER / "events/jazz-night.html", "odd.html")
    assert [line["title"] for line in ran.lines] == ["Jazz Night"]
    assert "Held back odd.html" in ran.err


def test_wrong_approved_values_yield_and_are_named(store, answer):
    ran = answer("routed", {"jazz-night.html": {"title": "Jazz Night"}, "folk-club.html": {"title": "Folk Club"}})
    assert ran.code == 0
    assert 'left known-good:\n  silent-cinema.html, title: "Silent Cinema with Live Organ | Old Mill Arts"' in ran.err


def test_answer_that_came_with_a_correction_counts_as_given_on_purpose(store):
    jazz, folk, _ = store.answers.key(store.sources.named("events").id).values()
    assert ("price" in jazz.records[0].in_bulk, "price" in folk.records[0].in_bulk) == (False, True)


def test_rules_file_is_read(cli, tmp_path):
    shutil.copy(FIXTURES / "rules.json", tmp_path)
    [record] = cli("extract", "rules.json", demo.FOLDER / "events/folk-club.html", "--texts").lines
    assert (record["title"], record["price"]) == ("Folk Club", "£12")
    assert cli("import", "rules.json").code == 0
