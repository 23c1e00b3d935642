"""Find a route from addresses alone: whether the data is in a download, and whether the list goes on."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.app.jobs import Job
from workbench.app.sources.first_rules import guessed_rules, proposed_schema
from workbench.app.sources.sampling import Sample, sample_list
from workbench.app.sources.templates import TEMPLATES, template
from workbench.fetching.walker import Walker
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.file_links import plain_file
from workbench.runtime.rules.route import PLAIN, Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.readings import reading_of


@dataclass(frozen=True)
class Explored:
    rules: Ruleset  # guessed, with no route
    route: Route  # from the addresses that could be fetched
    sample: Sample
    errors: list[str]  # for the addresses that could not be fetched
    first_page: Page | None  # the one at the first address, which is not read if it only offers a file


def explore(walker: Walker, schema: Schema | None, files: list[Page], route: Route, job: Job) -> Explored:
    """`route` has only addresses, and how to open them. With no schema, the fields are guessed too."""
    blank = Ruleset(schema=schema or template(TEMPLATES[0]))
    sample = sample_list(walker, blank, route, job).only_feeds(blank.schema)
    route = route.starting_at(sample.reached)
    pages = [*files, *sample.pages]
    rules = guessed_rules(schema or proposed_schema(pages, job), pages, job)
    found = Explored(rules, route, sample, list(sample.walk.failures), next(iter(sample.pages), None))
    if not files and (schema is None or schema.lists_all):
        found = _with_its_file(walker, schema, found, job)
    if not (found.rules.schema.lists_all and route.urls):
        return found
    growing = found.route.model_copy(update={"may_grow": True})
    whole = sample_list(walker, found.rules, growing, job)
    rules = found.rules
    if whole.pages != found.sample.pages:
        rules = guessed_rules(rules.schema, [*files, *whole.pages], job)
    return replace(found, rules=rules, route=whole.settled(growing), sample=whole)


def _with_its_file(walker: Walker, schema: Schema | None, on_page: Explored, job: Job) -> Explored:
    """A page often shows the ten largest holdings, and offers them all as a file."""
    pages = on_page.sample.pages
    if not pages or not all(plain_file(page.parse()) for page in pages):
        return on_page
    route = on_page.route.model_copy(update={"file_link": PLAIN})
    sample = sample_list(walker, on_page.rules, route, job)
    if sample.walk.failures:
        return on_page
    rules = guessed_rules(schema or proposed_schema(sample.pages, job), sample.pages, job)
    rows, fields = _extent(rules, sample.pages[0])
    rows_shown, fields_shown = _extent(on_page.rules, pages[0])
    keeps_the_fields = fields >= fields_shown or not on_page.rules.schema.is_listing
    if rules.schema.lists_all and rows > rows_shown and keeps_the_fields:
        return replace(on_page, rules=rules, route=route, sample=sample)
    return on_page


def _extent(rules: Ruleset, page: Page) -> tuple[int, int]:
    """How many rows the rules read, and how many of the fields that a record needs, or else of all."""
    texts = reading_of(rules, page).texts
    fields = [field for field in rules.schema.read_fields if field.required] or rules.schema.read_fields
    return len(texts), sum(any(row[field.name] for row in texts) for field in fields)
