import threading
import time
from contextlib import ExitStack

import pytest

import workbench as wb
from tests.servers import Site
from tests.sites import EVENT_SCHEMA, EVENTS, classic, values
from workbench.app.runs.all_sources import run_all
from workbench.app.sources.routes import set_route
from workbench.runtime.rules.route import Route

PAGE = classic(*EVENTS[0])


@pytest.fixture
def sites(store):
    """Three hosts, and two approved sources on each."""
    example = wb.Example(wb.Page(PAGE), [values(EVENTS[0])])
    rules = wb.correct(EVENT_SCHEMA, [example]).rules
    with ExitStack() as stack:
        servers = [Site(f"127.0.0.{number}") for number in (1, 2, 3)]
        for number, server in enumerate(servers):
            stack.callback(server.stop)
            for name in "ab":
                server.routes[f"/{name}"] = PAGE
                source = store.sources.create(f"{name}{number}", rules, "analyst", "")
                store.sources.approve(source.id, 1)
                set_route(store, source.id, Route(urls=(f"{server.url}/{name}",)))
        yield servers


def test_hosts_are_fetched_side_by_side_and_each_is_asked_once_for_robots_txt(store, job, sites):
    together = threading.Barrier(3, timeout=10)
    for server in sites:
        server.routes["/a"] = lambda request: (together.wait(), PAGE)[1]
    delivered = []
    runs = run_all(store, job, delivered.append)
    assert [(report.source.name, report.summary.records) for report in runs.reports] == [
        (name, 1) for name in ("a0", "a1", "a2", "b0", "b1", "b2")
    ]
    assert len(delivered) == 6
    assert [server.paths() for server in sites] == [["/robots.txt", "/a", "/b"]] * 3


def test_host_that_asks_for_a_long_rest_holds_up_no_other(store, job, sites):
    sites[0].routes["/a"] = (503, {"Retry-After": 3600}, "")
    runs = run_all(store, job)
    assert [report.source.name for report in runs.reports if report.summary.quarantined] == ["a0", "b0"]
    assert sites[0].paths() == ["/robots.txt", "/a"]


def test_cancel_ends_every_run_and_keeps_none(store, job, sites):
    together = threading.Barrier(3, job.cancel.set, timeout=10)
    for server in sites:
        server.routes["/a"] = lambda request: (together.wait(), time.sleep(30))
    with pytest.raises(wb.Cancelled):
        run_all(store, job)
    assert not any(store.runs.history(source.id) for source in store.sources.all())


def test_cancel_says_which_runs_are_kept(store, job, sites):
    with pytest.raises(wb.Cancelled) as stopped:
        run_all(store, job, lambda report: (job.cancel.set(), job.check()) if report.source.name == "b0" else None)
    assert "sources had run, and those runs are kept" in str(stopped.value)
    assert store.runs.history(store.sources.named("a0").id)


def test_fault_is_raised_and_leaves_the_job_fit_for_the_next_round(store, job, sites):
    with pytest.raises(ZeroDivisionError):
        run_all(store, job, lambda report: 1 / 0)
    assert len(run_all(store, job).reports) == 6
