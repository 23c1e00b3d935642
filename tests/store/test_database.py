import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

import workbench as wb
from workbench.store.database import Database
from workbench.store.migrations import MIGRATIONS
from workbench.store.store import Store

# Commits for ever. Version n reads the field from paragraph n % 2, and the answer and the record say the same.
COMMITTER = """
from workbench.app.review import editing, edits
from workbench.app import jobs
from workbench.store.models import Answers, RecordAnswers
from workbench.store.store import Store
store = Store()
while True:
    source = store.sources.named("s")
    [page] = store.pages.saved(source.id)
    edit = Answers(records=(RecordAnswers(values={"f": ("Even", "Odd")[(source.version + 1) % 2]}),))
    preview = edits.preview_of(store, source, edits.Edit({page.id: edit}), jobs.Job())
    print(flush=True)
    editing.save(store, source, preview)
"""


def test_kill_at_any_moment_leaves_a_whole_state(cli, store, tmp_path):
    (tmp_path / "p.html").write_text('<p class="a">Even</p><p class="b">Odd</p>')
    (tmp_path / "s.json").write_text('{"fields": [{"name": "f"}]}')
    cli("add", "s", "p.html", "--schema", "s.json")
    rng = random.Random(1)
    for _ in range(6):
        with subprocess.Popen([sys.executable, "-c", COMMITTER], stdout=subprocess.PIPE) as process:
            for _ in range(3):
                assert process.stdout.readline()
            time.sleep(rng.random() * 0.008)
            process.kill()
        source = store.sources.named("s")
        [(page, answers)] = store.answers.key(source.id).items()
        wanted = {"f": ("Even", "Odd")[source.version % 2]}
        assert answers.records[0].values == store.pages.reading(page, source.version).texts[0] == wanted
        assert wb.extract(store.sources.rules(source.id, source.version), store.pages.load(page)).texts == [wanted]
        assert cli("status", "--json").lines[0][0]["state"] == "approved"


def test_newer_store_is_refused_untouched(tmp_path):
    Database(tmp_path / "s.db", [*MIGRATIONS, lambda db: db.execute("CREATE TABLE later (x)")]).close()
    before = (tmp_path / "s.db").read_bytes()
    with pytest.raises(wb.WorkbenchError, match=r"s\.db was made by a newer"):
        Store(tmp_path / "s.db")
    assert (tmp_path / "s.db").read_bytes() == before


def test_migration_keeps_the_data_and_a_failed_one_changes_nothing(events, store):
    with pytest.raises(wb.WorkbenchError, match="It was not changed"):
        Database(store.path, [*MIGRATIONS, lambda db: [db.execute(sql) for sql in ("DELETE FROM answers", "NOT SQL")]])
    assert len(store.answers.key(1)) == 5
    migrated = Database(
        store.path, [*MIGRATIONS, lambda db: db.execute("ALTER TABLE sources ADD colour DEFAULT 'red'")]
    )
    assert migrated.rows("SELECT name, colour FROM sources") == [("shows", "red")]


def test_other_files_are_refused_untouched(cli, tmp_path):
    (tmp_path / "notes.db").write_text("These are my notes. " * 20)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE mine (x)")
    for name in ("notes.db", "other.db"):
        before, ran = (tmp_path / name).read_bytes(), cli("status", "--store", name)
        assert (ran.code, (tmp_path / name).read_bytes()) == (2, before)
        assert f"{name} is not a workbench store" in ran.err


def test_damaged_store_is_named(events, cli, tmp_path):
    content = (tmp_path / "store.db").read_bytes()
    (tmp_path / "store.db").write_bytes(content[:4096] + b"\xff" * (len(content) - 4096))
    ran = cli("show", "shows")
    assert ran.code == 2
    assert "store.db is damaged" in ran.err


def test_read_only_store_is_named(store):
    store._db.run("PRAGMA query_only = ON")  # file modes do not stop root, and this gives the same error
    with pytest.raises(wb.WorkbenchError, match=r"store\.db is read-only"):
        store.set_setting("a", "b")


def test_backup_opens_whole(events, store, job, cli, tmp_path):
    store.back_up(tmp_path / "copy.db", job.step)
    assert cli("show", "shows", "--json", "--store", "copy.db").out == cli("show", "shows", "--json").out
