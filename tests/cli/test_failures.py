import subprocess
import sys
from pathlib import Path

import pytest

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
    assert (ran.code, "There is no store at typo/store.db" in ran.err, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.skipif(not FULL.exists(), reason="needs a device that is always full")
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
