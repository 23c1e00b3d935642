"""Make sources, and add pages to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_model
from workbench.app.sources.inputs import Gathered, fetch_plan, gather
from workbench.app.sources.templates import feed_rules
from workbench.correction.advisers import Brief, Call
from workbench.exports.rules_file import read_rules
from workbench.learning.examples import Study
from workbench.learning.guesses.suggestions import suggest, with_offered
from workbench.learning.layouts import spread
from workbench.learning.reads.fields import Search
from workbench.llm.proposer import ModelProposer
from workbench.runtime.documents.feeds import is_feed
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.store.models import Plan
from workbench.store.sources import Source
from workbench.store.store import Store

_SHOWN_TO_MODEL, _SAMPLE = 2, 10


@dataclass(frozen=True)
class Added:
    source: Source
    new: int  # pages that were not there before
    errors: list[str]


def new_source(store: Store, name: str, schema: Schema, inputs: Sequence[str], job: Job, render: bool = False) -> Added:
    """A source with suggested rules. If pages were given and none could be read, nothing is made."""
    store.sources.free_name(name)
    gathered = _checked(schema, gather(inputs, job, render))
    if inputs and not gathered.pages:
        raise WorkbenchError("\n".join(gathered.errors))
    rules, proposer, calls = _first_rules(store, schema, gathered.pages, job)
    with store.transaction():
        source = store.sources.create(name, rules, proposer, "First rules")
        store.sources.log_calls(source.id, calls)
        if schema.feed:  # its rules are built in, so there is nothing to review
            store.sources.approve(source.id, source.version)
        return _save(store, source, gathered, render)


def add_pages(store: Store, source: Source, inputs: Sequence[str], job: Job, render: bool = False) -> Added:
    rules = store.sources.rules(source.id, source.version)
    return _add(store, source, _checked(rules.schema, gather(inputs, job, render)), job, render)


def collect_pages(store: Store, source: Source, plan: Plan, job: Job) -> Added:
    """Follow a list page's links. A sample is saved for review, and each run follows them again."""
    gathered = Gathered()
    few = plan.model_copy(update={"limit": min(plan.limit, _SAMPLE)})
    gathered.pages = [fetched.page for fetched in fetch_plan(few, job, gathered.errors, assets=True)]
    if not gathered.pages:
        raise WorkbenchError("\n".join(gathered.errors) or "The links led to no pages.")
    added = _add(store, source, gathered, job, plan.render)
    store.sources.set_plan(source.id, plan.model_copy(update={"enabled": True}))
    return added


def _add(store: Store, source: Source, gathered: Gathered, job: Job, render: bool) -> Added:
    rules = store.sources.rules(source.id, source.version)
    first = None if rules.variants or not gathered.pages else _first_rules(store, rules.schema, gathered.pages, job)
    with store.transaction():
        if first and first[0].variants:
            store.sources.add_version(source.id, source.version, first[0], first[1], "First rules")
            store.sources.log_calls(source.id, first[2])
        return _save(store, source, gathered, render)


def _checked(schema: Schema, gathered: Gathered) -> Gathered:
    for page in [page for page in gathered.pages if schema.feed and not is_feed(page)]:
        gathered.pages.remove(page)
        gathered.urls = [url for url in gathered.urls if url != page.name]
        gathered.errors.append(f"{page.title} is not an RSS or Atom feed.")
    return gathered


def _save(store: Store, source: Source, gathered: Gathered, render: bool) -> Added:
    before = store.pages.saved(source.id)
    names = {entry.name for entry in before}
    digests = {entry.digest for entry in before}
    for page in gathered.pages:
        if page.digest not in digests:  # an answers file names its page, so no two may share a name
            name = next(n for k in count(1) if (n := page.name + f" ({k})" * (k > 1)) not in names)
            page = replace(page, name=name)
            names.add(name)
            digests.add(page.digest)
        store.pages.save(source.id, page)
    plan = store.sources.get(source.id).plan
    if gathered.urls and not plan.items:
        urls = tuple(dict.fromkeys([*plan.urls, *gathered.urls]))
        store.sources.set_plan(
            source.id, plan.model_copy(update={"enabled": True, "urls": urls, "render": render or plan.render})
        )
    return Added(store.sources.get(source.id), len(digests) - len(before), gathered.errors)


def _first_rules(store: Store, schema: Schema, pages: list[Page], job: Job) -> tuple[Ruleset, str, Sequence[Call]]:
    if schema.feed:
        return feed_rules(schema), "built in", ()
    job.step("Looking for first values")
    rules = suggest(schema, pages, Search(job.check)) if pages else Ruleset(schema=schema)
    known = {id for variant in rules.variants for id in variant.fields}
    if pages and len(known) < len(schema.fields) and (model := chosen_model(store, job.cancel)):
        job.step("Asking the model for first values")
        studies = [Study.of(page) for page in spread(pages, _SHOWN_TO_MODEL)]
        proposal = ModelProposer(model).propose(Brief(rules, studies, []))
        filled = with_offered(rules, studies, proposal.reads, proposal.rows)
        return filled, "suggestions" if filled == rules else "suggestions and the model", proposal.calls
    return rules, "suggestions", ()


def import_rules(store: Store, path: Path, name: str | None = None) -> Source:
    """A new source in review, with no pages and with fetching off. It never replaces a source."""
    rules = read_rules(path)
    own = "".join(filter(str.isprintable, rules.name or path.stem)).strip()[:150] or "Imported"
    with store.transaction():
        return store.sources.create(
            name or unused_name(store, own), rules, "an imported file", f"Imported from {path.name!r}"
        )


def duplicate(store: Store, source: Source) -> Source:
    """The same fields and rules for a sister site, in review, without the pages, answers and addresses."""
    rules = store.sources.rules(source.id, source.version)
    with store.transaction():
        return store.sources.create(
            unused_name(store, source.name[:150]), rules, "a copy", f"Copied from {source.name}"
        )


def unused_name(store: Store, name: str) -> str:
    return next(free for number in count(1) if not store.sources.find(free := name + f" {number}" * (number > 1)))


def delete_source(store: Store, source: Source) -> None:
    with store.transaction():
        store.sources.delete(source.id)
        store.pages.sweep()
