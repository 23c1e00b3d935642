import os
from datetime import timedelta
from pathlib import Path

import pytest

from tests.fund_files import DAY, as_csv, rows
from tests.sites import EVENTS
from workbench.app.history.newest import fresh_run
from workbench.app.review.sides import Sides


def day(number):
    return str(DAY + timedelta(days=number))


def publish(number, name="in/fund.csv", holdings=None):
    Path(name).write_bytes(as_csv(holdings or rows(number), day=DAY + timedelta(days=number)))
    return name


def days(ran):
    return ran.code, sorted({line["as_of"] for line in ran.lines})


@pytest.fixture
def add(cli):
    def approved(*inputs):
        assert cli("add", "fund", *inputs, "--template", "holdings").code == 0
        assert cli("approve", "fund").code == 0

    Path("in").mkdir()
    publish(0)
    return approved


@pytest.mark.parametrize("given", ["in/fund.csv", "in"])
def test_file_is_read_anew_from_any_folder(add, cli, monkeypatch, given):
    add(given)
    assert days(cli("run", "fund")) == (0, [day(0)])
    publish(1)
    monkeypatch.chdir("in")
    ran = cli("run", "--all")
    assert (days(ran), ran.lines[0]["_page"]) == ((0, [day(1)]), "fund.csv")


def test_files_of_the_last_run_take_the_place_of_the_first(add, cli):
    add("in/fund.csv")
    cli("run", "fund", publish(1, "next.csv"))
    publish(2, "next.csv")
    assert days(cli("run", "--all")) == (0, [day(2)])


def test_file_that_is_gone_ships_nothing_and_shows_in_the_status(add, cli):
    add("in/fund.csv")
    Path("in/fund.csv").rename("moved.csv")
    ran = cli("run", "--all")
    assert (days(ran), "fund.csv does not exist" in ran.err) == ((1, []), True)
    assert cli("status", "--json").lines[0][0]["health"] == "quarantined"
    assert days(cli("run", "fund", "moved.csv")) == days(cli("run", "fund")) == (0, [day(0)])


@pytest.mark.parametrize("back_to", [0, 1])
@pytest.mark.parametrize("is_baseline", [True, False])
def test_file_that_goes_back_to_an_older_day_is_held(add, cli, store, back_to, is_baseline):
    add("in/fund.csv")
    cli("run", "fund", publish(2))
    if not is_baseline:
        store.runs.set_usual(1, None)
    publish(back_to)
    ran = cli("run", "--all")
    assert (days(ran), "has gone back" in ran.err) == ((1, []), True)
    assert days(cli("run", "fund", "in/fund.csv")) == (1, [])
    assert days(cli("records", "fund")) == (0, [day(2)])


def test_of_a_folder_of_days_the_newest_ships(add, cli):
    add("in")
    cli("run", "fund")
    publish(2, "in/a.csv")
    publish(1, "in/b.csv")
    ran = cli("run", "fund")
    assert (days(ran), "b.csv was left out: a.csv is a later copy" in ran.err) == ((0, [day(2)]), True)


def test_like_lists_that_shipped_together_both_ship_when_one_lags(add, cli):
    add("in/fund.csv", publish(0, "in/sister.csv", rows(3)))
    assert days(cli("run", "fund")) == (0, [day(0)])
    publish(1)
    assert days(cli("run", "fund")) == (0, [day(0), day(1)])


def test_fetched_page_outlasts_the_first_file(add, cli, site):
    add("in/fund.csv")
    site.routes["/fund.csv"] = Path(publish(1, "served.csv")).read_bytes()
    assert days(cli("run", "fund", f"{site.url}/fund.csv")) == (0, [day(1)])
    del site.routes["/fund.csv"]
    ran = cli("run", "--all")
    assert (days(ran), "as saved earlier" in ran.err) == ((0, [day(1)]), True)


def test_store_with_no_note_of_files_goes_by_its_last_run(add, cli, store):
    add("in/fund.csv")
    cli("run", "fund", publish(1, "next.csv"))
    store._db.run("DELETE FROM settings")  # as release 0.2.0 left it
    publish(2, "next.csv")
    assert days(cli("run", "--all")) == (0, [day(2)])


def test_imported_source_reads_its_copy_and_no_file_of_the_sender(add, cli):
    add("in/fund.csv")
    cli("export", "fund", "--to", "source", "-o", "fund.source")
    cli("import", "fund.source", "--name", "copy")
    publish(1)
    assert days(cli("run", "copy")) == (0, [day(0)])


def test_removed_page_stays_out_until_it_is_added_again(events, cli, store):
    source = store.sources.named("shows")
    Sides(store, source.id).editing.remove_page(store.pages.saved(source.id)[-1].id)
    assert [line["title"] for line in cli("run", "shows").lines] == [event[0] for event in EVENTS[:4]]
    cli("add", "shows", "old/e4.html")
    assert len(cli("run", "shows").lines) == 5


def test_run_is_not_fresh_once_its_file_has_changed(add, cli, store):
    add("in/fund.csv")
    cli("run", "fund")
    source = store.sources.named("fund")
    report = fresh_run(store, source)
    later = report.run.started_at.timestamp() + 1
    os.utime(publish(1), (later, later))
    assert fresh_run(store, source) is None
