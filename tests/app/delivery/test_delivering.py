"""Targets as the commands keep them up to date."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import workbench as wb
from tests import fund_files
from tests.guides import guide
from tests.issuers import MONDAY, fund_file
from tests.postgres import PASSWORD
from tests.watching import Webhook
from workbench.app.application import App
from workbench.app.delivery import catching_up
from workbench.app.runs.source_lines import Step, read_lines

# The program ends as a kill ends it, when a day's old rows are deleted and its new ones are written.
DIES_BEFORE_THE_COMMIT = """
import os
from workbench.__main__ import main
from workbench.exports.databases import day_tables
load = day_tables.load
day_tables.load = lambda *given: (load(*given), os._exit(9))
main()
"""


def restated():
    holdings = fund_files.rows()
    holdings[0]["shares"] += 1
    return holdings


def delivery_state(cli):
    [status] = cli("status", "--json").lines[0]
    return status["state"], *(target["state"] for target in status["deliveries"])


def test_a_table_has_every_day_once_and_a_file_the_newest(cli, weir, database):
    cli("run", "weir", weir(5))
    assert cli("deliver", "weir", database.url).code == cli("deliver", "weir", "out.jsonl").code == 0
    assert database.days() == {5: 10}
    for file in (lambda: weir(5, restated()), lambda: weir(6), lambda: weir(6)):
        assert cli("run", "weir", file()).code == 0
    assert database.days() == {5: 10, 6: 10}
    first = database("SELECT shares, weight, _run FROM weir WHERE ticker = 'ALDR' ORDER BY _day")[0]
    assert [Decimal(str(value)) for value in first] == [12401, Decimal("21.405"), 2]
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == cli("records", "weir").lines


def test_a_held_day_arrives_when_it_is_approved(cli, weir, sqlite):
    cli("deliver", "weir", "data.db")
    cli("deliver", "weir", "out.csv")
    cli("run", "weir", weir(5))
    assert cli("run", "weir", weir(6, fund_files.rows()[:5])).code == 1
    assert (sqlite.days(), Path("out.csv").read_text().count("2024-03-05")) == ({5: 10}, 10)
    assert cli("approve", "weir", "--run", 2).code == 0
    assert (sqlite.days(), Path("out.csv").read_text().count("2024-03-06")) == ({5: 10, 6: 5}, 5)


def test_a_kill_leaves_the_old_day_whole_and_is_caught_up(cli, weir, database, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)  # the other program has another folder for passwords
    url = database.url if database.is_sqlite else f"postgresql://ann@{database.url.rpartition('@')[2]}"
    cli("run", "weir", weir(5))
    cli("deliver", "weir", url)
    cli("deliver", "weir", url, "--remove")
    cli("run", "weir", weir(5, restated()))
    assert subprocess.run([sys.executable, "-c", DIES_BEFORE_THE_COMMIT, "deliver", "weir", url]).returncode == 9
    assert (database("SELECT _run FROM weir"), delivery_state(cli)) == ([(1,)] * 10, ("approved", "behind"))
    assert cli("run", "--due").code == 0
    assert (database("SELECT _run FROM weir"), delivery_state(cli)) == ([(2,)] * 10, ("approved", "up to date"))


def test_a_server_that_is_down_is_told_and_caught_up(cli, weir, postgres, server, site, store, job, monkeypatch):
    hook = Webhook(site)
    cli("deliver", "weir", server.url)
    cli("deliver", "weir", "out.csv")
    postgres.stop()
    try:
        told = [cli("run", "weir", weir(day), "--notify", hook.url) for day in (5, 6)]
        assert cli("run", "--due").err == ""  # it has only just been tried
    finally:
        postgres.start()
    assert [(ran.code, "Nothing new has reached postgresql://ann@" in ran.err) for ran in told] == [(1, True)] * 2
    assert ["not delivered" in str(alert) for alert in hook.take()] == [True]
    assert delivery_state(cli) == ("failed", "failed", "up to date")
    assert read_lines(store, job)[0].step is Step.SEE_TARGETS
    monkeypatch.setattr(catching_up, "_RETRY", timedelta(0))
    assert cli("run", "--due").code == 0
    assert (server.days(), delivery_state(cli)[0]) == ({5: 10, 6: 10}, "approved")


def test_the_password_is_in_one_private_file_and_nowhere_else(cli, weir, server, tmp_path):
    said = [cli("deliver", "weir", server.url.replace("s3cret", "s3cret-wrong")), cli("deliver", "weir", server.url)]
    assert [ran.code for ran in said] == [1, 0]
    said += [cli("run", "weir"), cli("deliver"), cli("status", "--json"), cli("deliver", server.url)]
    said += [cli("export", "weir", "--to", "python", "-o", "weir.py"), cli("deliver", "weir", "password=s3cret")]
    assert "s3cret" not in str(said)
    [kept] = [file for file in tmp_path.rglob("*") if file.is_file() and b"s3cret" in file.read_bytes()]
    assert (kept.parent.name, kept.stat().st_mode & 0o077, server.days()) == ("passwords", 0, {5: 10})
    App().named("weir").delete()
    assert not kept.exists()


def test_sources_share_a_table_and_a_new_name_brings_no_day_twice(cli, weir, sqlite):
    cli("add", "mill", weir(5), "--template", "holdings")
    cli("approve", "mill")
    for name in ("weir", "mill"):
        cli("deliver", name, sqlite.url, "--table", "holdings")
    cli("run", "--all")
    App().named("weir").rename("lock")
    cli("run", "lock")
    found = sqlite("SELECT _source, _member, count(*) FROM holdings GROUP BY 1, 2")
    assert found == [("lock", "lock", 10), ("mill", "mill", 10)]


def test_each_member_has_its_own_days_under_its_present_name(cli, sqlite):
    def files(day, *funds):
        for fund in funds:
            Path(f"{fund}.csv").write_text(fund_file(fund, MONDAY + timedelta(days=day)))
        return [f"{fund}.csv" for fund in funds]

    cli("add", "weir", *files(1, "GROW", "VALU"), "--template", "holdings")
    cli("approve", "weir")
    cli("deliver", "weir", sqlite.url)
    cli("deliver", "weir", "out.jsonl")
    cli("run", "weir", *files(1, "GROW", "VALU"))
    cli("backfill", "weir", *files(0, "GROW"))
    grow, value = [member["member"] for member in cli("status", "--json").lines[0][0]["members"]]
    cli("members", "weir", "--rename", grow, "Growth")
    cli("members", "weir", "--drop", value)
    found = sqlite("SELECT _member, _day, count(*) FROM weir GROUP BY 1, 2")
    assert set(found) == {("Growth", "2025-03-03", 12), ("Growth", "2025-03-04", 12), (value, "2025-03-04", 12)}
    assert {json.loads(line)["_member"] for line in Path("out.jsonl").read_text().splitlines()} == {"Growth"}


def test_a_program_delivers_schedules_runs_and_traces(weir, sqlite, store):
    with wb.Workbench() as bench:
        assert bench.deliver("weir", Path("data.db")).failures == []
        bench.schedule("weir", "30 6 * * 1-5")
        assert bench.run_all(due=True).statuses == {}
        store.schedules.keep(1, datetime(2020, 1, 1, tzinfo=UTC))
        assert (bench.run_all(due=True).statuses, sqlite.days()) == ({"weir": "healthy"}, {5: 10})
        assert bench.origin("weir", "ALDR")[0].original.content == Path("weir.csv").read_bytes()


def test_an_edit_reaches_the_table_and_is_marked(cli, weir, sqlite):
    cli("run", "weir")
    cli("deliver", "weir", sqlite.url)
    cli("edit", "weir", "CNDL", "name=Candle Wick")
    assert sqlite("SELECT name, _edited FROM weir WHERE ticker = 'CNDL'") == [("Candle Wick", '["name"]')]


def test_a_collection_is_delivered_as_it_stood_on_each_day(cli, store, server):
    mill, _ = guide(cli, store)
    mill.run({"Opne": "Open"})
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE snapshots SET day = iif(run < 3, '2024-03-01', '2024-03-02')")
    assert cli("deliver", "guide", server.url).code == cli("deliver", "guide", "guide.parquet").code == 0
    events = len(cli("records", "guide").lines)
    cli("collect", "guide", "--leave-out", "title=Private hire*")
    assert server.days("guide") == {1: events, 2: events - 1}
    assert server("SELECT title FROM guide WHERE title LIKE 'Op%' ORDER BY _day") == [("Opne Stage",), ("Open Stage",)]
    [(start, sources)] = server("SELECT DISTINCT start, _sources FROM guide WHERE title = 'Pine Choir'")
    assert (start, sources) == (datetime(2127, 7, 10, 17, tzinfo=UTC), ["mill", "city"])


def test_a_collections_target_that_fails_shows_with_its_first_source(cli, store):
    _, city = guide(cli, store)
    Path("out").mkdir()
    cli("deliver", "guide", "out/guide.ics")
    shutil.rmtree("out")
    assert cli("run", "city", city.page).code == 1
    assert {one["name"]: one["state"] for one in cli("status", "--json").lines[0]} == {
        "mill": "failed",
        "city": "approved",
    }


def test_a_table_that_was_restored_emptied_or_dropped_is_filled_again(cli, weir, sqlite):
    cli("run", "weir", weir(5))
    cli("deliver", "weir", "data.db")
    shutil.copy("data.db", "backup.db")
    cli("run", "weir", weir(6))
    shutil.copy("backup.db", "data.db")
    cli("run", "weir", weir(7))
    assert sqlite.days() == {5: 10, 6: 10, 7: 10}
    sqlite("DELETE FROM weir WHERE ticker = 'ALDR' AND _day = '2024-03-05'")
    assert "10 records of 1 day" in cli("deliver", "weir", "data.db").err
    sqlite("DROP TABLE weir")
    cli("run", "weir", weir(7))
    assert sqlite.days() == {5: 10, 6: 10, 7: 10}


def test_what_would_do_harm_is_refused_and_not_kept(cli, weir, sqlite, store):
    sqlite("CREATE TABLE weir (a text)")
    Path("notes.db").write_text("These are no database. " * 20)
    cli("settings", "analyst=Ann", "--store", "other.db")
    targets = [
        "data.db",
        "notes.db",
        "store.db",
        "other.db",
        "weir.csv",
        "out.txt",
        "out.ics",
        "none/x.db",
        "none/x.csv",
    ]
    assert [cli("deliver", "weir", target).code for target in targets] == [2] * len(targets)
    assert cli("deliver", "weir", "out.csv", "--table", "t").code == 2
    assert (store.targets.all(), sqlite("SELECT name FROM sqlite_master")) == ([], [("weir",)])


def test_a_file_that_cannot_be_written_is_caught_up(cli, weir):
    Path("out").mkdir()
    cli("deliver", "weir", "out/weir.parquet")
    Path("out").rmdir()
    assert cli("run", "weir").code == 1
    Path("out").mkdir()
    assert (cli("deliver").code, Path("out/weir.parquet").exists()) == (0, True)
