import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench.app.jobs import Job
from workbench.app.runs import beat as beats
from workbench.app.runs.beat import next_start, period_of


def test_starts_keep_their_beat_and_do_not_pile_up():
    first = datetime(2027, 3, 1, 6, tzinfo=UTC)
    assert next_start(first, period_of("6h"), first + timedelta(minutes=3)) == first + timedelta(hours=6)
    assert next_start(first, period_of("0.25d"), first + timedelta(hours=20)) == first + timedelta(hours=24)


@pytest.mark.parametrize("period", ["6", "0s", "soon", "999999999d"])
def test_bad_period_is_refused_before_any_run(fund, cli, store, period):
    ran = cli("run", "--all", "--every", period)
    assert (ran.code, "period" in ran.err, store.runs.history(1)) == (2, True, [])


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM")
def test_it_goes_on_after_a_failed_run_until_it_is_stopped(fund):
    words = ["run", "fund", "late.html", "--every", "1s", "-o", "out.json", "--log-json"]
    with subprocess.Popen([sys.executable, "-m", "workbench", *words], stderr=subprocess.PIPE, text=True) as running:
        try:
            lines = map(json.loads, running.stderr)
            assert next(lines)["level"] == "error"
            Path("fund.html").rename("late.html")
            assert next(line for line in lines if "run" in line)["records"] == 5
        finally:
            running.terminate()
        assert "Traceback" not in running.stderr.read()
    assert running.returncode in (0, 130)
    assert len(json.loads(Path("out.json").read_text())) == 5


class Clocks:
    """The wall clock and the timer, which only waiting moves. It stands in for a job's cancel event too."""

    def __init__(self, monkeypatch):
        self.wall, self.timer, self.jumps = datetime(2027, 3, 1, 6, tzinfo=UTC), 0.0, {}
        monkeypatch.setattr(beats, "datetime", SimpleNamespace(now=lambda zone: self.wall))
        monkeypatch.setattr(beats, "time", SimpleNamespace(monotonic=lambda: self.timer))

    def wait(self, seconds):
        self.timer += seconds
        self.wall += timedelta(seconds=seconds + self.jumps.get(self.timer, 0))

    def is_set(self):
        return False


@pytest.mark.parametrize(
    ("jumps", "starts"),
    [
        ({}, [60, 120, 180]),
        ({30: -86_400}, [60, 120, 180]),
        ({59: -40}, [60, 120, 180]),
        ({62: -5}, [60, 120, 180]),  # during a run
        ({30: 630}, [30, 90, 150]),  # the computer slept
        ({10: -3600, 30: 630}, [30, 90, 150]),
    ],
)
def test_starts_stay_a_period_apart_when_the_clock_is_set_back(monkeypatch, jumps, starts):
    clocks = Clocks(monkeypatch)
    clocks.jumps = jumps
    beat = beats.Beat(timedelta(minutes=1))
    found = []
    for _ in starts:
        clocks.wait(2)  # the run
        beat.plan_next()
        beat.wait(Job(clocks))
        found.append(clocks.timer)
    assert found == starts
