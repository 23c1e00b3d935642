import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.app.jobs import Job
from workbench.app.runs import locks
from workbench.app.runs.running import run_source
from workbench.runtime.errors import WorkbenchError


def test_second_run_waits_for_the_first(fund, store, job):
    source = store.sources.named("fund")
    steps = []
    stepped = threading.Event()
    second = Job(on_step=lambda text, done, total: (steps.append(text), stepped.set()))
    with ThreadPoolExecutor() as pool:
        with locks.run_lock(store, source, job):
            waiting = pool.submit(run_source, store, source, second)
            assert stepped.wait(30)
            assert (steps[0], store.runs.history(source.id)) == ("Waiting for another run of fund", [])
        assert waiting.result().summary.records == 5


def test_run_in_another_program_holds_the_lock_until_it_is_killed(fund, store, job, site, monkeypatch):
    fetching = threading.Event()
    ended = threading.Event()
    site.routes["/slow"] = lambda request: (fetching.set(), ended.wait(60))
    source = store.sources.named("fund")
    monkeypatch.setattr(locks, "LONGEST_WAIT", 0)
    with subprocess.Popen([sys.executable, "-m", "workbench", "run", "fund", f"{site.url}/slow"]) as first:
        try:
            assert fetching.wait(60)
            with pytest.raises(WorkbenchError, match="another run of fund"):
                run_source(store, source, job)
        finally:
            first.kill()
            ended.set()
    assert run_source(store, source, job).summary.records == 5
