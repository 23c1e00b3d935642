import os
from contextlib import closing
from pathlib import Path

import pytest

from tests.fund_files import as_csv, rows
from workbench import WorkbenchError
from workbench.app.application import App
from workbench.app.history.choosing import run_with_records
from workbench.app.history.newest import save_all, save_run

FILES = ("fund.csv", "next.csv", "drop/day.csv", "out-fund.csv", "book.xlsx", "rules.json")


@pytest.fixture
def unharmed(cli):
    """A source that reads fund.csv, beside other inputs. No test may change any of them."""
    Path("drop").mkdir()
    for drift, name in enumerate(FILES):
        Path(name).write_bytes(as_csv(rows(drift)))
    for line in ("add fund fund.csv --template holdings", "approve fund", "run fund"):
        assert cli(*line.split()).code == 0
    assert cli("export", "fund", "--to", "rules", "-o", "rules.json").code == 0
    before = [Path(name).read_bytes() for name in FILES]
    yield
    assert [Path(name).read_bytes() for name in FILES] == before
    assert cli("check").code == 0


@pytest.mark.usefixtures("unharmed")
def test_commands_refuse_before_they_run(cli, store):
    os.link("next.csv", "second-name.csv")
    for line in (
        "run fund -o fund.csv",
        "run fund next.csv -o drop/../next.csv",
        "run fund next.csv -o second-name.csv",
        "run fund next.csv -o fund.csv",
        "run fund drop -o drop/day.csv",
        "run fund late.csv -o late.csv --every 1h",
        "run fund next.csv --metrics next.csv",
        "run fund -o out.csv --metrics out.csv",
        "run --all --one-file -o fund.csv",
        "run --all --metrics store.db",
        "run --all --metrics store.db-wal",
        "run --all --metrics store.db.locks/source-1",
        "records fund -o fund.csv",
        "export fund --to source -o fund.csv",
        "export fund --to rules -o store.db-shm",
        "extract rules.json next.csv -o next.csv",
        "extract rules.json drop -o drop/day.csv",
        "extract rules.json next.csv -o rules.json",
    ):
        ran = cli(*line.split())
        assert (ran.code, "Choose another name" in ran.err) == (2, True), line
    assert len(store.runs.history(1)) == 1


@pytest.mark.skipif(os.name != "posix", reason="it needs symbolic links")
@pytest.mark.usefixtures("unharmed")
def test_links_are_seen_through(cli, store):
    for link, target in {"link.csv": "next.csv", "here": ".", "journal.csv": "store.db-wal"}.items():
        Path(link).symlink_to(target)
    Path("drop/far.csv").symlink_to("../next.csv")
    for line in (
        "run fund next.csv -o link.csv",
        "run fund link.csv -o next.csv",
        "run fund drop -o next.csv",
        "records fund -o here/fund.csv",
        "extract rules.json next.csv -o journal.csv",
    ):
        ran = cli(*line.split())
        assert (ran.code, "Choose another name" in ran.err) == (2, True), line


@pytest.mark.usefixtures("unharmed")
def test_file_that_run_all_names_fails_its_source_alone(cli):
    cli("add", "other", "out-fund.csv", "--template", "holdings")
    cli("approve", "other")
    ran = cli("run", "--all", "-o", "out.csv")
    assert (ran.code, "out-fund.csv is a file that other reads" in ran.err) == (1, True)
    assert Path("out-other.csv").exists()


@pytest.mark.usefixtures("unharmed")
def test_output_may_stay_in_the_folder_that_is_read(cli):
    assert [cli("run", "fund", "drop", "-o", "drop/out.csv").code for _ in range(2)] == [0, 0]


@pytest.mark.usefixtures("unharmed")
def test_window_refuses_too(cli, store, job):
    assert [cli("run", "fund", name).code for name in ("next.csv", "book.xlsx")] == [0, 0]
    with pytest.raises(WorkbenchError, match="would replace the input"):
        save_run(run_with_records(store, store.sources.get(1), 2), Path("next.csv"), job)
    with pytest.raises(WorkbenchError, match="a file that fund reads"):
        save_all(store, [1], Path("book.xlsx"), job)
    with closing(App()) as app, pytest.raises(WorkbenchError, match="a file that fund reads"):
        app.back_up(Path("fund.csv"), job)
