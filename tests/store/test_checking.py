import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

import workbench as wb
from workbench.store.store import Store

FORMAT_1 = Path(__file__).parent / "format_1/store.db.gz"
OTHER_PAGE = zstandard.compress(b"<p>Another page").hex()
DAMAGE = {
    "UPDATE versions SET rules = '{'": "versions.rules cannot be read",
    "UPDATE runs SET started_at = 'soon'": "runs.started_at cannot be read",
    "UPDATE sources SET name = CAST(x'ff' AS TEXT)": "sources.name cannot be read",
    "UPDATE sources SET approved = 9": "approved version of fund is missing",
    "UPDATE blobs SET content = x'00'": "fund.html cannot be unpacked",
    f"UPDATE blobs SET content = x'{OTHER_PAGE}'": "fund.html has changed",
    "UPDATE versions SET rules = replace(rules, 'weight', 'weighs')": "does not fit its rules",
    "UPDATE readings SET reading = substr(reading, 1, length(reading) - 1)": "readings cannot be read",
    "DELETE FROM blobs": "saved page fund.html is missing",
    "DELETE FROM pages": "belongs to a row of pages that is missing",
    "DELETE FROM readings": "What run 1 read is missing",
    "DROP TABLE corrections": "corrections.id is missing",
}


def test_each_kind_of_damage_is_named_by_check_and_ends_no_command_in_a_traceback(fund, cli, tmp_path):
    cli("run", "fund")
    path = tmp_path / "store.db"
    sound = path.read_bytes()
    assert (cli("check").code, path.read_bytes()) == (0, sound)
    for sql, sentence in DAMAGE.items():
        path.write_bytes(sound)
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(sql)
        ran = cli("check")
        assert (ran.code, sentence in ran.out) == (2, True), (sql, ran)
        for line in ("status", "show fund", "records fund"):
            assert cli(*line.split()).code in (0, 2)


def test_upgraded_store_is_sound_though_logins_have_left_its_addresses(cli, tmp_path):
    (tmp_path / "store.db").write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    with closing(sqlite3.connect(tmp_path / "store.db", isolation_level=None)) as db:
        page = wb.Page(b"<p>Tides", "http://me:secret@pier.test/")
        db.execute("INSERT INTO blobs VALUES (NULL, ?, ?)", (page.digest, zstandard.compress(page.content)))
        db.execute(
            "INSERT INTO pages (source, digest, name, url, saved) VALUES (1, ?, 'p', ?, 1)", (page.digest, page.url)
        )
    ran = cli("check")
    assert (ran.code, ran.out) == (0, "")


def test_old_sqlite_is_named_before_anything_is_made(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(wb.WorkbenchError, match=r"has SQLite 3\.31\.1, and a store needs 3\.35"):
        Store()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("target_exists", [True, False])
def test_backup_does_not_take_on_the_journal_of_the_file_that_it_replaces(store, tmp_path, target_exists):
    store.set_setting("day", "today")
    with closing(Store(tmp_path / "killed.db")) as killed:
        killed.set_setting("day", "last year")
        for ending in ("", "-wal")[not target_exists :]:
            (tmp_path / f"copy.db{ending}").write_bytes((tmp_path / f"killed.db{ending}").read_bytes())
    store.back_up(tmp_path / "copy.db")
    with closing(Store(tmp_path / "copy.db")) as copy:
        assert copy.setting("day") == "today"


def test_backup_replaces_neither_an_open_store_nor_its_own_journal(store, tmp_path):
    with closing(Store(tmp_path / "open.db")) as other:
        other.set_setting("day", "theirs")
        with pytest.raises(wb.WorkbenchError, match="open in another program"):
            store.back_up(other.path)
        assert other.setting("day") == "theirs"
    with pytest.raises(wb.WorkbenchError, match="is the store itself"):
        store.back_up(tmp_path / "store.db-wal")
