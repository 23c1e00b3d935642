import os
import subprocess
import sys
from pathlib import Path

import pytest

import workbench as wb
from tests.sites import EVENT_SCHEMA
from workbench.app.runs.batch import Reader

FULL = Path("/dev/full")


@pytest.mark.parametrize(
    "line",
    [
        "run --all --metrics m",
        "run s",
        "status",
        "queue",
        "show s",
        "approve s",
        "forget s",
        "formats s",
        "correct s a",
        "export s --to rules -o r",
    ],
)
def test_only_commands_that_create_things_create_a_store(cli, tmp_path, line):
    ran = cli(*line.split(), "--store", "typo/store.db")
    assert (ran.code, f"There is no store at {Path('typo/store.db')}" in ran.err, list(tmp_path.iterdir())) == (
        2,
        True,
        [],
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "code"), [("shows -o full.csv", 2), ("shows -o full.xlsx", 2), ("shows", 2), ("--all", 1)]
)
def test_run_whose_output_is_not_written_has_failed(events, cli, tmp_path, line, code):
    for name in ("full.csv", "full.xlsx"):
        (tmp_path / name).symlink_to(FULL)
    with FULL.open("w") as full:
        command = [sys.executable, "-m", "workbench", "run", *line.split(), "--metrics", "m.prom"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "cannot be written" in done.stderr) == (code, True), done.stderr
    [status] = cli("status", "--json").lines[0]
    assert (status["state"], status["last_run"]["status"], status["last_good_run"]) == ("failed", "failed", None)
    metrics = (tmp_path / "m.prom").read_text()
    assert 'successes_total{source="shows"} 0.0' in metrics
    assert 'failures_total{source="shows"} 1.0' in metrics
    assert "5 added" in cli("run", "shows").err
    assert cli("status", "--json").lines[0][0]["state"] == "approved"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize(("line", "unbuffered"), [("status", ""), ("status --json", "1"), ("--version", "")])
def test_full_disk_under_standard_output_is_one_sentence(fund, monkeypatch, line, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with FULL.open("w") as full:
        done = subprocess.run([sys.executable, "-m", "workbench", *line.split()], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"Standard output cannot be written: No space left on device.\n")


@pytest.mark.skipif(os.name != "posix", reason="needs a device that never ends")
@pytest.mark.parametrize(
    "line", ["add s /dev/zero", "add s p --schema /dev/zero", "extract /dev/zero p", "import /dev/zero"]
)
def test_endless_file_is_refused(cli, line):
    ran = cli(*line.split())
    assert (ran.code, "/dev/zero" in ran.err) == (2, True)


INTERRUPTED_START = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, values: event == "import" and values[0] == "pydantic" and signal.raise_signal(signal.SIGINT))
from workbench.__main__ import main
main()
"""


def test_ctrl_c_while_starting_leaves_no_traceback():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_START, "status"], capture_output=True)
    assert (done.returncode != 0, done.stderr) == (True, b"")


def test_pool_is_no_larger_than_windows_allows(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 128)
    monkeypatch.setattr("workbench.app.runs.workers.read_in_workers", lambda reader, paths, cores: [cores])
    assert list(Reader(wb.Ruleset(schema=EVENT_SCHEMA)).files([Path("p.html")] * 1000)) == [61]
