import subprocess
import sys
import threading

from workbench.app.runs.source_lines import Condition, Step, read_lines

# The program ends as a kill ends it, once the run has its verdict.
DIES_WHILE_WRITING = """
import os, sys
from workbench.app.history import saving
from workbench.__main__ import main
saving.write_file = lambda table, path: os._exit(9)
main()
"""


def standing(cli):
    [status] = cli("status", "--json").lines[0]
    return status["state"], status["health"], "was killed" in status["message"]


def test_killed_run_shows_until_another_ends(fund, cli, site, store, job):
    cli("run", "fund")
    fetching, ended = threading.Event(), threading.Event()
    site.routes["/slow"] = lambda request: (fetching.set(), ended.wait(60))
    with subprocess.Popen([sys.executable, "-m", "workbench", "run", "fund", f"{site.url}/slow"]) as running:
        try:
            assert fetching.wait(60)
            assert standing(cli) == ("approved", "healthy", False)
        finally:
            running.kill()
            ended.set()
    assert standing(cli) == ("failed", "failed", True)
    assert [(line.condition, line.step) for line in read_lines(store, job)] == [(Condition.FAILED, Step.RUN_AGAIN)]
    assert cli("run", "fund", "mistyped.html").code == 2
    assert (standing(cli), len(cli("records", "fund").lines)) == (("failed", "failed", True), 5)
    cli("run", "fund")
    assert standing(cli) == ("approved", "healthy", False)


def test_run_that_is_killed_while_it_writes_its_output_shows_too(fund, cli):
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_WRITING, "run", "fund", "-o", "out.csv"]).returncode == 9
    assert standing(cli) == ("failed", "failed", True)
    subprocess.run([sys.executable, "-m", "workbench", "run", "fund", "-o", "out.csv"], check=True)
    assert standing(cli) == ("approved", "healthy", False)
