import gzip
import os
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.sites import table
from workbench.store import own_files
from workbench.store.store import Store

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs file modes")
OLD_STORE = gzip.decompress((Path(__file__).parent / "format_1" / "store.db.gz").read_bytes())


@pytest.fixture(autouse=True)
def _generous_umask():
    before = os.umask(0o002)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def open_to_others(folder):
    return sorted(path.name for path in (folder, *folder.rglob("*")) if mode(path) & 0o077)


def test_new_store_and_all_beside_it_are_private(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_STORE", "new/store.db")
    Path("fund.html").write_text(table())
    with closing(Store()) as store:
        assert [cli(*line.split()).code for line in ("add fund fund.html", "approve fund", "run fund")] == [0, 0, 0]
        Path("new/earlier.db").touch()
        for name in ("earlier.db", "copy.db"):
            store.back_up(Path("new", name))
        assert {"store.db-wal", "store.db-shm", "store.db.locks"} < {path.name for path in Path("new").iterdir()}
        assert open_to_others(tmp_path / "new") == []


@pytest.mark.parametrize(("name", "left"), [("ours", []), ("theirs", ["theirs"])])
def test_older_store_becomes_private_and_the_users_folder_stays(tmp_path, monkeypatch, name, left):
    monkeypatch.setattr(own_files, "user_data_path", lambda *names, **options: tmp_path / "ours")
    folder = tmp_path / name
    (folder / "s[1].db.locks").mkdir(parents=True)
    for file in ("s[1].db", "s[1].db.format-1.bak"):
        (folder / file).write_bytes(OLD_STORE)
    Path("link.db").symlink_to(folder / "s[1].db")
    with closing(Store(Path("link.db"))):
        assert (open_to_others(folder), mode("link.db.format-1.bak")) == (left, 0o600)


def test_store_that_was_shared_on_purpose_stays_so(fund, cli):
    Path("store.db").chmod(0o660)
    assert cli("run", "fund").code == 0
    assert (mode("store.db"), mode("store.db.locks") & 0o777) == (0o660, 0o770)


def test_file_that_is_no_store_keeps_its_mode(cli):
    Path("notes.db").write_text("These are my notes. " * 20)
    assert (cli("status", "--store", "notes.db").code, mode("notes.db")) == (2, 0o664)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such locks")
def test_journals_outlive_another_program_after_this_one_has_looked_at_the_files(tmp_path):
    with closing(Store()) as store:
        store.set_setting("colour", "red")
        for file in tmp_path.iterdir():
            file.read_bytes()  # as a file dialog does, to choose an icon
        before = {file.name: file.stat().st_ino for file in tmp_path.iterdir()}
        subprocess.run([sys.executable, "-m", "workbench", "status"], check=True)
        assert {file.name: file.stat().st_ino for file in tmp_path.iterdir()} == before
        store.set_setting("colour", "blue")
    assert list(tmp_path.iterdir()) == [tmp_path / "store.db"]
    with closing(Store()) as store:
        assert store.setting("colour") == "blue"
