"""Make sources, and add pages to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_model
from workbench.app.sources.inputs import Gathered, fetch_route, gather
from workbench.app.sources.routes import set_route, with_route, without_logins, without_route
from workbench.app.sources.templates import TEMPLATES, feed_rules, template
from workbench.correction.advisers import Brief, Call
from workbench.exports.rules_file import read_rules
from workbench.learning.examples import Study
from workbench.learning.guesses.advice import with_offered
from workbench.learning.guesses.schemas import propose_schema
from workbench.learning.guesses.suggestions import suggest
from workbench.learning.layouts import spread
from workbench.learning.search import Search
from workbench.llm.proposer import ModelProposer
from workbench.logins import without_login
from workbench.runtime.documents.feeds import is_feed
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.store.sources import Source
from workbench.store.store import Store

_SHOWN_TO_MODEL = 2
_SAMPLE = 10


@dataclass(frozen=True)
class Added:
    source: Source
    new: int  # pages that were not there before
    errors: list[str]
    first_new_page: int | None = None


@dataclass(frozen=True)
class _FirstRules:
    rules: Ruleset
    proposer: str
    calls: Sequence[Call] = ()


def add(store: Store, name: str, schema: Schema | None, inputs: Sequence[str], job: Job, render: bool = False) -> Added:
    """Add pages to the source of that name, or make it."""
    source = store.sources.find(name.strip())
    if source is None:
        return new_source(store, name, schema, inputs, job, render)
    own = [store.sources.rules(source.id, version).schema for version in (1, source.version)]
    if schema and schema not in own:
        raise WorkbenchError(
            f"{source.name} exists, with other fields. Leave the fields out to add pages, or choose another name."
        )
    return add_pages(store, source, inputs, job, render)


def new_source(
    store: Store, name: str, schema: Schema | None, inputs: Sequence[str], job: Job, render: bool = False
) -> Added:
    """A source with guessed rules, and with no schema guessed fields. If no page could be read, nothing is made."""
    store.sources.free_name(name)
    gathered = gather(inputs, job, render)
    schema = schema or _proposed(gathered.pages, job)
    gathered = _checked(schema, gathered)
    if inputs and not gathered.pages:
        raise WorkbenchError("\n".join(gathered.errors))
    first = _first_rules(store, schema, gathered.pages, job)
    route = _extended(Route(), gathered.urls, render)
    with store.transaction():
        rules = with_route(first.rules, without_logins(route or Route()))
        source = store.sources.create(name, rules, first.proposer, "First rules")
        store.sources.log_calls(source.id, first.calls)
        if schema.feed:  # its rules are built in, so there is nothing to review
            store.sources.approve(source.id, source.version)
        return _save(store, source, gathered, route)


def _proposed(pages: list[Page], job: Job) -> Schema:
    if not pages:
        return template(TEMPLATES[0])
    job.step("Looking for fields")
    return propose_schema(pages, {name: template(name) for name in TEMPLATES}, Search(job.check))


def add_pages(store: Store, source: Source, inputs: Sequence[str], job: Job, render: bool = False) -> Added:
    rules = store.sources.rules(source.id, source.version)
    gathered = _checked(rules.schema, gather(inputs, job, render))
    return _add(store, source, gathered, job, _extended(rules.route, gathered.urls, render))


def collect_pages(store: Store, source: Source, route: Route, job: Job) -> Added:
    """Follow a list page's links. A sample is saved for review, and each run follows them again."""
    gathered = Gathered()
    few = route.model_copy(update={"limit": min(route.limit, _SAMPLE)})
    gathered.pages = [fetched.page for fetched in fetch_route(few, job, gathered.errors, assets=True)]
    if not gathered.pages:
        raise WorkbenchError("\n".join(gathered.errors) or "The links led to no pages.")
    return _add(store, source, gathered, job, route)


def _extended(route: Route, urls: Sequence[str], render: bool) -> Route | None:
    """The route with more addresses, if it takes any. One that follows a list's links reaches its pages that way."""
    if not urls or route.items:
        return None
    return route.model_copy(update={"urls": (*route.urls, *urls), "render": render or route.render})


def _add(store: Store, source: Source, gathered: Gathered, job: Job, route: Route | None) -> Added:
    rules = store.sources.rules(source.id, source.version)
    first = None
    if gathered.pages and not rules.variants:
        first = _first_rules(store, rules.schema, gathered.pages, job)
    with store.transaction():
        if first and first.rules.variants:
            suggested = with_route(first.rules, rules.route)
            store.sources.add_version(source.id, source.version, suggested, first.proposer, "First rules")
            store.sources.log_calls(source.id, first.calls)
        return _save(store, source, gathered, route)


def _checked(schema: Schema, gathered: Gathered) -> Gathered:
    if not schema.feed:
        return gathered
    for page in list(gathered.pages):
        if not is_feed(page):
            gathered.pages.remove(page)
            gathered.urls = [url for url in gathered.urls if without_login(url) != page.name]
            gathered.errors.append(f"{page.title} is not an RSS or Atom feed.")
    return gathered


def _save(store: Store, source: Source, gathered: Gathered, route: Route | None) -> Added:
    before = store.pages.saved(source.id)
    names = {entry.name for entry in before}
    digests = {entry.digest for entry in before}
    new = []
    for page in gathered.pages:
        if page.digest in digests:
            store.pages.save(source.id, page)  # it may bring styles that the saved one lacks
            continue
        name = _unused_page_name(page.name, names)
        names.add(name)
        digests.add(page.digest)
        new.append(store.pages.save(source.id, replace(page, name=name)))
    if route:
        set_route(store, source.id, route)
    return Added(store.sources.get(source.id), len(new), gathered.errors, next(iter(new), None))


def _unused_page_name(wanted: str, names: set[str]) -> str:
    """An answers file names its page, so no two may share a name."""
    name = wanted
    number = 1
    while name in names:
        number += 1
        name = f"{wanted} ({number})"
    return name


def _first_rules(store: Store, schema: Schema, pages: list[Page], job: Job) -> _FirstRules:
    if schema.feed:
        return _FirstRules(feed_rules(schema), "built in")
    if not pages:
        return _FirstRules(Ruleset(schema=schema), "suggestions")
    job.step("Looking for first values")
    rules = suggest(schema, pages, Search(job.check))
    known: set[str] = set()
    for variant in rules.variants:
        known.update(variant.fields)
    model = len(known) < len(schema.read_fields) and chosen_model(store, job.cancel)
    if not model:
        return _FirstRules(rules, "suggestions")
    job.step("Asking the model for first values")
    studies = [Study.of(page) for page in spread(pages, _SHOWN_TO_MODEL)]
    proposal = ModelProposer(model).propose(Brief(rules, studies, []))
    filled = with_offered(rules, studies, proposal.reads, proposal.rows)
    if filled == rules:
        return _FirstRules(rules, "suggestions", proposal.calls)
    return _FirstRules(filled, "suggestions and the model", proposal.calls)


def import_rules(store: Store, path: Path, name: str | None = None) -> Source:
    """A new source in review, with no pages and with fetching off. It never replaces a source."""
    rules = without_route(read_rules(path))
    own = "".join(filter(str.isprintable, rules.name or path.stem)).strip()[:150] or "Imported"
    with store.transaction():
        return store.sources.create(
            name or unused_name(store, own), rules, "an imported file", f"Imported from {path.name!r}"
        )


def duplicate(store: Store, source: Source) -> Source:
    """The same fields and rules for a sister site, in review, without the pages, answers and addresses."""
    rules = without_route(store.sources.rules(source.id, source.version))
    with store.transaction():
        return store.sources.create(
            unused_name(store, source.name[:150]), rules, "a copy", f"Copied from {source.name}"
        )


def unused_name(store: Store, wanted: str) -> str:
    name = wanted
    number = 1
    while store.sources.find(name):
        number += 1
        name = f"{wanted} {number}"
    return name
