"""Two made-up sources to try the workbench on."""

from __future__ import annotations

import mimetypes
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.sources.catalog import new_source, unused_name
from workbench.app.sources.templates import template
from workbench.runtime.documents.loading import load
from workbench.runtime.documents.page import Resource
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.store.sources import Source
from workbench.store.store import Store

FOLDER = Path(str(files("workbench.resources"))) / "demo"
EVENT_PAGES = ("jazz-night", "folk-club", "silent-cinema", "river-lights", "harvest-weekend")
REDESIGNS = (FOLDER / "holdings" / "2-cards.html", FOLDER / "holdings" / "3-list.html")
EVENTS_HOST = "https://oldmill.example/"
HOLDINGS_HOST = "https://weirfund.example/"


def add_event_demo(store: Store) -> Source:
    """Its rules have three faults: the title reads the footer, the price a paragraph, and one template has no venue."""
    folder = FOLDER / "events"
    variant = Variant.model_validate_json((folder / "variant.json").read_bytes())
    rules = Ruleset(schema=template("event"), variants=(variant,))
    with store.transaction():
        source = store.sources.create(unused_name(store, "Old Mill (demo)"), rules, "the demo", "First rules")
        for name in EVENT_PAGES:
            resources = {}
            for path in (folder / "site.css", folder / f"{name}.svg"):
                resource = Resource(mimetypes.types_map[path.suffix], path.read_bytes())
                resources[f"{EVENTS_HOST}static/{path.name}"] = resource
            store.pages.save(source.id, replace(load(folder / f"{name}.html"), resources=resources))
    return source


def add_holdings_demo(store: Store, job: Job) -> Source:
    """An approved table. The first of REDESIGNS heals, and the second is quarantined."""
    table = str(FOLDER / "holdings" / "1-table.html")
    source = new_source(store, unused_name(store, "Growth Fund (demo)"), template("holdings"), [table], job).source
    approve(store, source, all_pages=True)
    return store.sources.get(source.id)
