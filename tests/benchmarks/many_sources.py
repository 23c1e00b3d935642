"""A store of many sources with a month of runs each, some of which need a person."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.days import WORDS, Fund, Programme, fund_page, programme_page
from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.runs.running import run_source
from workbench.app.sources import catalog
from workbench.app.sources.settings import set_tags
from workbench.app.sources.templates import template
from workbench.runtime.documents.loading import load

DAYS = 30
PLACES = ("Hall", "Room", "Theatre", "Club", "Yard", "Arena", "Cellar", "Fund", "Growth Fund", "Index Fund")


def fill(store, count):
    """Each source really runs on its last two days. The earlier runs are copies of the first, with other counts."""
    rng = random.Random(0)
    names = rng.sample([f"{first} {place}{end}" for first in WORDS for place in PLACES for end in ("", " East")], count)
    models = {}
    with TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        for number, name in enumerate(names):
            kind = "holdings" if "Fund" in name else "programme"
            site, write = (Fund(1), fund_page) if kind == "holdings" else (Programme(1), programme_page)
            page.write_text(write(site.records()), encoding="utf-8")
            if kind not in models:
                source = catalog.new_source(store, name, template(kind), [str(page)], Job()).source
                models[kind] = store.sources.rules(source.id, 1)
            else:
                source = store.sources.create(name, models[kind], "a copy", "")
                store.pages.save(source.id, load(page))
            set_tags(store, source.id, "funds" if kind == "holdings" else rng.choice(["Leeds", "Berlin, jazz"]))
            if number % 60 == 59:
                continue
            approve(store, source, all_pages=True)
            _earlier_runs(store, run_source(store, store.sources.get(source.id), Job(), [str(page)]), rng)
            html = write(site.next_day())
            if number % 50 == 7:
                html = html.replace("<td>$", "<td>$1.2.", 2)
            elif number % 70 == 11:
                html = write(site.records()[:2])
            page.write_text(html, encoding="utf-8")
            run_source(store, store.sources.get(source.id), Job(), [str(page)])


def _earlier_runs(store, first, rng):
    rows = first.summary.records
    with store.transaction():
        store.runs.redate(first.id, datetime.now(UTC) - timedelta(days=DAYS))
        for back in range(DAYS - 1, 0, -1):
            run = store.runs.stage(first.source.id)
            for page in store.runs.pages(first.id):
                store.runs.add_page(run, page.page, page.origin, page.version)
            if back > 1:
                rows = max(8, rows + rng.randint(-3, 3))
            else:
                rows = first.summary.records
            [member] = store.members.of(first.source.id)
            day = (datetime.now(UTC) - timedelta(days=back)).date()
            for own in (store.at(store.members.file(run, member, day, store.runs.staged(run))), store):
                own.runs.finish(run, first.summary.model_copy(update={"records": rows}))
            store.runs.redate(run, datetime.now(UTC) - timedelta(days=back))
