import json
import os
import platform
import plistlib
import subprocess
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.schedulers import stand_in
from workbench.app.runs import schedules, system_scheduler
from workbench.app.runs.schedules import PlainSchedule, due_sources, is_left_to_the_window, next_runs, set_schedule
from workbench.store.store import Store

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
posix_only = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")


@pytest.fixture
def home(monkeypatch, tmp_path):
    return stand_in(monkeypatch, tmp_path / "home")


def test_runs_keep_to_the_clock_of_the_stores_zone(cli, fund, store):
    cli("settings", "time_zone=Europe/Berlin")
    for cron, after, start in [
        ("0 6 * * *", "2027-03-05T04:59Z", "2027-03-05T05:00Z"),
        ("0 6 * * *", "2027-03-05T05:00Z", "2027-03-06T05:00Z"),
        ("30 6 * * 1-5", "2027-03-05T05:30Z", "2027-03-08T05:30Z"),  # over a weekend
        ("0 6 * * *", "2027-03-27T05:00Z", "2027-03-28T04:00Z"),  # summer time begins
        ("30 2 * * *", "2027-03-27T02:00Z", "2027-03-28T01:00Z"),  # 02:30 does not come
        ("30 2 * * *", "2027-10-31T01:10Z", "2027-11-01T01:30Z"),  # 02:30 comes twice, and runs once
        ("*/15 * * * *", "2027-10-31T01:20Z", "2027-10-31T01:30Z"),
    ]:
        store.schedules.set_own(1, cron, datetime.fromisoformat(after))
        assert next_runs(store)[1].astimezone(UTC) == datetime.fromisoformat(start), (cron, after)


def test_only_what_is_due_runs_and_missed_starts_are_made_up_once(cli, fund, events, store):
    assert (
        "fund: 30 6 * * 1-5 (At 06:30 on Monday through Friday). Next:" in cli("schedule", "fund", "30 6 * * 1-5").out
    )
    assert vars(cli("run", "--due")) == {"code": 0, "out": "", "err": ""}
    store.schedules.keep(1, LONG_AGO)
    cli("schedule", "fund", "30 6 * * 1-5")  # saying it again drops no run
    assert [len(cli("run", "--due").lines) for _ in range(2)] == [5, 0]
    assert store.runs.history(2) == []


def test_a_source_follows_the_schedule_of_all_unless_it_has_its_own(cli, fund, events, store):
    next_week = datetime.now(UTC) + timedelta(days=7)
    cli("schedule", "--all", "0 6 * * *")
    cli("schedule", "fund", "never")
    assert (due_sources(store, datetime.now(UTC)), due_sources(store, next_week)) == (set(), {2})
    cli("schedule", "fund", "shared")
    assert due_sources(store, next_week) == {1, 2}


def test_schedules_go_on_after_the_clock_is_set_back(fund, store):
    now = datetime.now(UTC)
    set_schedule(store, None, "0 * * * *", now + timedelta(days=30))
    assert (due_sources(store, now), due_sources(store, now + timedelta(hours=1))) == (set(), {1})


def test_a_bad_schedule_is_refused(cli, fund, store):
    for text in ("", "daily", "61 6 * * *", "0 6 30 2 *", "* * * * * *", "0 6 * * 1;ls"):
        ran = cli("schedule", "fund", text)
        assert (ran.code, '"30 6 * * 1-5"' in ran.err) == (2, True), text
    assert next_runs(store) == {}


@pytest.mark.parametrize("minutes", schedules.PERIODS)
def test_the_windows_choices_come_back_as_they_were_made(minutes):
    plain = PlainSchedule(minutes, time(0, 10), frozenset({1, 3, 7}))
    assert PlainSchedule.of(plain.cron) == plain
    assert PlainSchedule.of("0 6,7 * * *") is PlainSchedule.of("0 6 1 * *") is None


@posix_only
def test_the_line_for_cron_runs_what_is_due_and_other_lines_stay(cli, home, monkeypatch, tmp_path):
    path = tmp_path / "Ann's 100%" / "store.db"
    monkeypatch.setenv("WORKBENCH_STORE", str(path))
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    cli("add", "fund", Path(__file__).parents[3] / "resources/demo/holdings/1-table.html", "--template", "holdings")
    cli("approve", "fund")
    Store(path).schedules.set_own(1, "0 6 * * *", LONG_AGO)
    others = b"MAILTO=ann\n\n0 1 * * * backup \xff\n"
    (home / "crontab").write_bytes(others)
    assert [cli("schedule", "--install").code for _ in range(2)] == [0, 0]
    [line] = (home / "crontab").read_bytes().removeprefix(others).decode().splitlines()
    assert line.count("%") == line.count("\\%")
    command = line.split(" ", 5)[5].replace("\\%", "%")  # as cron hands it to the shell
    ran = subprocess.run(["/bin/sh", "-c", command], env={"HOME": str(home)}, cwd=home, capture_output=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, b"", b"")
    [logged] = map(json.loads, Path(f"{path}.log").read_text().splitlines()[-1:])
    assert (logged["source"], logged["status"]) == ("fund", "healthy")
    store = Store(path)
    assert [is_left_to_the_window(store, next_runs(store)[1] + timedelta(minutes=late)) for late in (4, 20)] == [
        False,
        True,
    ]
    cli("schedule", "--uninstall")
    assert (home / "crontab").read_bytes() == others


@posix_only
def test_a_crontab_that_cannot_be_read_is_not_written_over(cli, home, store, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    (home / "bin/crontab").write_text('#!/bin/sh\n[ "$1" = -l ] && echo "I/O error" >&2 && exit 1\ncat > ~/crontab')
    ran = cli("schedule", "--install")
    assert (ran.code, "I/O error" in ran.err, (home / "crontab").exists()) == (2, True, False)
    assert not system_scheduler.is_installed(store)


@posix_only
def test_macos_gets_an_agent_and_windows_a_task(cli, home, store, monkeypatch):
    words = ["-P", "-m", "workbench", "--store", str(store.path), "run", "--due", "--log", f"{store.path}.log"]
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    cli("schedule", "--install")
    [agent] = home.glob("Library/LaunchAgents/*.plist")
    assert plistlib.loads(agent.read_bytes())["ProgramArguments"][1:] == words
    assert (home / "calls").read_text().splitlines()[-1] == f"bootstrap gui/{os.getuid()} {agent}"
    cli("schedule", "--uninstall")
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    cli("schedule", "--install")
    task = ElementTree.parse(home / "task.xml")
    assert (task.findtext(".//{*}Arguments"), task.findtext(".//{*}Interval")) == (" ".join(words), "PT5M")
    cli("schedule", "--uninstall")
    assert not agent.exists() and not (home / "task.xml").exists()
