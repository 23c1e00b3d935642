import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from tests.issuers import MONDAY, fund_file
from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.runs.running import run_source
from workbench.app.sources import catalog
from workbench.store.store import Store

FUNDS = ("GROW", "VALU", "TECH")


def day(number):
    return MONDAY + timedelta(days=number)


def save(number, funds=FUNDS, make=fund_file, folder=Path(), **instead):
    """Save a day's files, and return their names. A fund's file may be given `instead`."""
    for fund in funds:
        (folder / f"{fund}.csv").write_text(instead.get(fund) or make(fund, day(number)))
    return [f"{fund}.csv" for fund in funds]


def health(cli):
    [source] = cli("status", "--json").lines[0]
    return {one["member"]: (one["health"], one["as_of"]) for one in source["members"]}


def days_of(ran):
    return {record["_member"]: record["as_of"] for record in ran.lines}


@pytest.fixture(scope="session")
def made_issuer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issuer")
    with closing(Store(folder / "store.db")) as store:
        files = [str(folder / name) for name in save(0, folder=folder)]
        approve(store, catalog.add(store, "weir", None, files, Job()).source, all_pages=True)
        save(1, folder=folder)
        run_source(store, store.sources.named("weir"), Job(), files)
    return folder / "store.db"


@pytest.fixture
def weir(made_issuer, store):
    """A source of three funds, which was added on day 0 and has shipped day 1."""
    with closing(sqlite3.connect(made_issuer)) as made, closing(sqlite3.connect(store.path)) as own:
        made.backup(own)
    return store.sources.named("weir")
