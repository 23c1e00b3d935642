import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.watching import WEEK, Hall, edited
from workbench.runtime.checks.snapshots.usual import REMEMBERED
from workbench.runtime.errors import WorkbenchError

DAYS = REMEMBERED + 5


def day(number):
    return edited(WEEK, 0, price=f"£12.{number + 10}")


@pytest.fixture
def hall(cli, monkeypatch):
    """It ran once a day, until 30 days ago."""
    source = Hall(cli)
    with monkeypatch.context() as clock:
        for number in range(1, DAYS + 1):
            moment = datetime.now(UTC) - timedelta(days=30 + DAYS - number)
            clock.setattr("workbench.store.runs.now", moment.isoformat)
            assert source.run(day(number)).code == 0
    return source


def pruned_runs(store):
    runs = []
    for run in reversed(store.runs.history(1)):
        try:
            store.pages.load(next(store.runs.pages(run.id)).page)
        except WorkbenchError:
            runs.append(run.id)
    return runs


def test_old_pages_go_and_their_records_stay(hall, cli, store):
    asked = [("records", "hall", "--run", 1), ("diff", "hall", 1, 2), ("history", "hall", "Moss Trio")]
    before = [cli(*words) for words in asked]
    assert pruned_runs(store) == []
    assert "Pruned 2 pages" in cli("retention", f"{30 + DAYS - 2}d").err
    assert [cli(*words) for words in asked] == before
    assert pruned_runs(store) == [1, 2]


def test_what_is_needed_stays_whatever_its_age(hall, cli, store):
    cli("approve", "hall", "--run", 2)
    hall.run(day(3))  # the page of run 3 again
    Hall(cli, "mill", day(4))  # another source saves the page of run 4
    for _ in range(REMEMBERED):
        hall.run(edited(WEEK, 1, price="£1.2.3"))  # these ship, and join no baseline
    hall.break_down()
    cli("retention", "0")
    assert pruned_runs(store) == [1, 5, 6]
    assert cli("show", "hall").code == 0


def test_each_run_prunes_until_pages_are_kept_forever(hall, cli, store):
    cli("retention", "7d")
    hall.run(day(40))
    assert pruned_runs(store) == [1, 2, 3, 4, 5, 6]
    assert "forever" in cli("retention", "forever").out
    hall.run(day(1))
    assert pruned_runs(store) == [2, 3, 4, 5, 6]


@pytest.mark.parametrize("days", ["6h", "many", "99999"])
def test_bad_setting_is_refused(fund, cli, days):
    assert (cli("retention", days).code, "forever" in cli("retention").out) == (2, True)


def test_old_runs_go_altogether_only_when_that_is_asked_for(hall, cli, store, tmp_path):
    def runs():
        return sorted(run.id for run in store.runs.history(1))

    cli("approve", "hall", "--run", 2)
    newest = cli("records", "hall")
    assert cli("retention", "--records").code == 2
    cli("deliver", "hall", f"sqlite:///{tmp_path}/out.db")
    store._db.run("UPDATE targets SET failure = 'It is down.'")
    cli("retention", "0", "--records")
    assert runs() == list(range(1, DAYS + 1))
    store._db.run("UPDATE targets SET failure = ''")
    assert "4 runs with their records" in cli("retention", "0", "--records").err
    assert runs() == [2, *range(6, DAYS + 1)]
    assert store._db.value("SELECT count(*) FROM readings JOIN pages ON id = page WHERE NOT saved") == len(runs())
    assert (cli("records", "hall"), cli("check").code, cli("history", "hall", "Moss Trio").code) == (newest, 0, 0)
    assert hall.run(day(40)).code == 0
    with closing(sqlite3.connect(tmp_path / "out.db")) as target:
        assert target.execute("SELECT count(DISTINCT _run) FROM hall").fetchone()[0] == DAYS + 1
    cli("retention", "0")
    hall.run(day(41))
    assert runs() == [2, *range(7, DAYS + 3)]
