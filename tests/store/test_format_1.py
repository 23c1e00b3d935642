"""format_1/ was written by release 0.1.0, run on the demo pages; contents.json is what that release read back from it."""

import gzip
import json
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.sites import schema
from workbench.app.review.sides import Sides
from workbench.app.runs.accepted import unaccepted
from workbench.app.runs.queue import review_queue
from workbench.app.runs.reports import recent_runs
from workbench.app.sources import demo
from workbench.runtime.checks.problems import Kind, problem, too_few_rows
from workbench.runtime.shipping.readings import Reading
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


def test_store_is_backed_up_once_and_privately(old, tmp_path):
    old.chmod(0o640)
    before = dump(old)
    for _ in range(2):
        Store(old).close()
    [backup] = tmp_path.glob("*.bak")
    assert backup.name == "store.db.format-1.bak"
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600 or sys.platform == "win32"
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
    runs = {}
    for run in recent_runs(store, source, 10):
        rows = list(run.table(job).rows)
        assert all(
            (row.pop("_run_at"), row.pop("_run"), row.pop("_member")) == (run.run_at, run.id, name) for row in rows
        )
        runs[str(run.id)] = [run.summary.status, rows]
    assert runs == wanted["runs"]


def test_queue_and_quarantine_are_as_they_were(store, cli):
    assert [[item["source"], item["page"], item["field"]] for item in cli("queue", "--json").lines[0]] == CONTENTS[
        "queue"
    ]
    assert cli("status", "--json").lines[0][0]["state"] == "quarantined"
    assert store.sources.named("fund").quarantine.proposal.variants


@pytest.mark.parametrize(("name", "edit"), [("events", (0, "title", "Folk")), ("fund", (1, "name", "Edited name"))])
def test_pending_edit_is_the_only_one_and_can_be_taken_back(store, name, edit):
    review = Sides(store, store.sources.named(name).id).own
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


@pytest.mark.parametrize(
    ("kind", "reason", "finer"),
    [
        ("unusual", "“£25” is much longer than the known values", Kind.LENGTH),
        ("unusual", "“£25” has no letters, unlike the known values", Kind.UNUSUAL),
        ("witness", "The rule finds nothing, but a witness reads “£25”", Kind.ONLY_WITNESS),
        ("date_order", "“03/04/2027” is ambiguous: the day or the month may come first", Kind.AMBIGUOUS),
    ],
)
def test_held_problem_keeps_its_sentence_and_gets_its_finer_kind(old, kind, reason, finer):
    with closing(sqlite3.connect(old)) as db, db:
        held = json.dumps([{"field": "price", "row": 0, "kind": kind, "reason": reason}])
        db.execute("UPDATE run_pages SET held = ? WHERE held LIKE '%price%'", [held])
    with closing(Store(old)) as store:
        item = next(group.items[0] for group in review_queue(store) if group.source.name == "events")
    assert (item.problem.kind, item.problem.reason) == (finer, reason)
    assert item.problem.evidence.question == (kind if finer is Kind.AMBIGUOUS else "")


@pytest.mark.parametrize(
    ("key", "found"),
    [
        (["price", "unusual", "£25", None], problem(Kind.OTHER_LABEL, "£25", "Was", "Now").at("price", 0)),
        (["price", "unusual", "£25", None], problem(Kind.WORDS, "£25").at("price", 0)),
        (["venue", "witness", "p.html"], problem(Kind.ONLY_WITNESS, rivals=("Hall",)).at("venue", 0)),
        (
            ["price", "witness", "£25", "The rule reads “£25”, but a witness reads “£9”"],
            problem(Kind.WITNESS, "£25", rivals=("£9",)).at("price", 0),
        ),
        (
            ["venue", "empty", "p.html", "The whole column is empty, though every confirmed row has a value"],
            problem(Kind.EMPTY_COLUMN).at("venue", None),
        ),
        ([None, "rows", "p.html", "The rows come from 2 tables, where there was one"], problem(Kind.TABLES, found=2)),
        ([None, "min_rows", "p.html", "Only 3 of at least 5 rows were found"], too_few_rows(3, 5)),
    ],
)
def test_accepted_problem_is_accepted_under_its_finer_kind(old, key, found):
    with closing(sqlite3.connect(old)) as db, db:
        db.execute("INSERT INTO accepted VALUES (1, ?)", [json.dumps(key)])
    with closing(Store(old)) as store:
        accepted = store.runs.accepted(1)
    values = [{"price": "£25", "venue": None}]
    reading = Reading(texts=values, records=values, problems=[found])
    fields = schema(price="text", venue="text")
    assert (unaccepted(fields, reading, "p.html", accepted), unaccepted(fields, reading, "p.html", ())) == ([], [found])
