"""Made-up sources to try the workbench on."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.sources.catalog import new_source
from workbench.app.sources.first_rules import guessed_rules
from workbench.app.sources.naming import unused_name
from workbench.app.sources.sampling import save_pages
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.templates import template
from workbench.runtime.documents.loading import load
from workbench.runtime.documents.media_types import media_type_of
from workbench.runtime.documents.page import Resource
from workbench.runtime.errors import Cancelled
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Schema
from workbench.store.sources import Source
from workbench.store.store import Store

FOLDER = Path(str(files("workbench.resources"))) / "demo"
EVENT_PAGES = ("jazz-night", "folk-club", "silent-cinema", "river-lights", "harvest-weekend")
_DAYS = ("holdings/1-table", "week/tuesday", "week/wednesday", "holdings/2-cards", "holdings/3-list")
WEEK = [FOLDER / f"{day}.html" for day in _DAYS]
EVENTS_HOST = "https://oldmill.example/"
PROGRAMME_HOST = "https://pierroom.example/"
_PROGRAMME_FIELDS = ("title", "date", "time", "price", "venue", "link")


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
                resource = Resource(media_type_of(path.name), path.read_bytes())
                resources[f"{EVENTS_HOST}static/{path.name}"] = resource
            store.pages.save(source.id, replace(load(folder / f"{name}.html"), resources=resources))
    return source


def add_programme_demo(store: Store, job: Job) -> Source:
    """A list whose prices and venues are on each event's own page. Its rules are guessed, as any source's are."""
    folder = FOLDER / "programme"
    styles = {f"{PROGRAMME_HOST}site.css": Resource("text/css", (folder / "site.css").read_bytes())}
    pages = {path.stem: replace(load(path), resources=styles) for path in sorted(folder.glob("*.html"))}
    listing = pages.pop("whats-on")
    linked = [replace(page, name=page.url or "") for page in pages.values()]
    fields = []
    for field in template("programme").fields:
        if field.name in _PROGRAMME_FIELDS:
            fields.append(field.model_copy(update={"follow": field.name == "link"}))
    schema = Schema(layout="listing", fields=tuple(fields))
    rules = guessed_rules(schema, [listing], job).with_linked(guessed_rules(schema.for_linked_pages(), linked, job))
    with store.transaction():
        source = store.sources.create(unused_name(store, "Pier Room (demo)"), rules, "suggestions", "First rules")
        save_pages(store, source.id, [listing])
        save_pages(store.linked, source.id, linked)
    return source


def add_holdings_demo(store: Store, job: Job) -> Source:
    """A fund's last five days. On the fourth a redesign healed by itself, and on the fifth one was quarantined."""
    name = unused_name(store, "Growth Fund (demo)")
    source = new_source(store, name, template("holdings"), [str(WEEK[0])], job).source
    try:
        approve(store, source, all_pages=True)
        _run_the_week(store, source.id, job)
    except Cancelled:
        SourceSettings(store, source).delete()
        raise
    return store.sources.get(source.id)


def _run_the_week(store: Store, source: int, job: Job) -> None:
    from workbench.app.runs.running import run_source  # the window opens without it

    for number, page in enumerate(WEEK):
        job.step("Running the fund's week", number, len(WEEK))
        report = run_source(store, store.sources.get(source), Job(job.cancel), [str(page)])
        days_ago = len(WEEK) - 1 - number
        store.runs.redate(report.id, report.run.started_at - timedelta(days=days_ago))
