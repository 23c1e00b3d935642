"""Find a route from addresses alone: whether the data is in a download, and whether the list goes on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from workbench.app.jobs import Job
from workbench.app.sources.first_rules import guessed_rules, proposed_schema
from workbench.app.sources.sampling import Sample, sample_list
from workbench.app.sources.templates import TEMPLATES, template
from workbench.fetching.walker import Walker
from workbench.learning.links import file_link
from workbench.runtime.checks.snapshots.snapshot import Snapshot
from workbench.runtime.documents.data_files import is_data_file
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.file_links import file_links
from workbench.runtime.rules.extraction import extract
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import PLAIN, Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.merging import shares_of_a_whole
from workbench.runtime.shipping.readings import reading_of

_FILES_TRIED = 3
_NEARLY_WHOLE = 0.0005  # rounding; a long fund's second page may hold less than one per cent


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
    if not (found.rules.schema.lists_all and route.urls and found.sample.pages) or _is_whole_list(
        found.rules, found.sample.pages[0]
    ):
        return found
    growing = found.route.model_copy(update={"may_grow": True})
    whole = sample_list(walker, found.rules, growing, job)
    rules = found.rules
    if whole.pages != found.sample.pages:
        rules = guessed_rules(rules.schema, [*files, *whole.pages], job)
    return replace(found, rules=rules, route=whole.settled(growing), sample=whole)


def _is_whole_list(rules: Ruleset, page: Page) -> bool:
    """A next link on a page whose weights make 100 leads to another fund, or to another day."""
    snapshot = Snapshot(rules.schema, extract(rules, page).records)
    return any(abs(share - 1) <= _NEARLY_WHOLE for share in shares_of_a_whole(snapshot))


def _with_its_file(walker: Walker, schema: Schema | None, on_page: Explored, job: Job) -> Explored:
    """A page often shows the ten largest holdings, and offers them all as a file."""
    if on_page.first_page is None or is_data_file(on_page.first_page):
        return on_page
    rows_shown, fields_shown = _extent(on_page.rules, on_page.first_page)
    if schema is None and not on_page.rules.schema.is_listing:
        fields_shown = 0
    has_members = on_page.route.members is not None  # a link that names one fund is on no other's page
    for link in chain(_links_to_files(on_page.first_page), [PLAIN] if has_members else []):
        route = on_page.route.model_copy(update={"file_link": link})
        sample = sample_list(walker, on_page.rules, route, job)
        has_failed = len(sample.walk.failures) >= (len(sample.pages) if has_members else 1)
        if has_failed or not all(map(is_data_file, sample.pages)):
            continue
        rules = guessed_rules(schema or proposed_schema(sample.pages, job), sample.pages, job)
        rows, fields = _extent(rules, sample.pages[0])
        is_the_list = schema is not None or _has_the_rows_of(on_page, rules, sample.pages[0])
        if rules.schema.lists_all and is_the_list and rows > rows_shown and fields >= fields_shown:
            return replace(on_page, rules=rules, route=route, sample=sample)
    return on_page


def _links_to_files(page: Page) -> Iterator[Read]:
    document = page.parse()
    for node, _ in file_links(document)[:_FILES_TRIED]:
        with suppress(WorkbenchError):  # it cannot be told from the others
            yield file_link(document, node)


def _has_the_rows_of(on_page: Explored, rules: Ruleset, file: Page) -> bool:
    """With no fields to go by, a year of prices would pass for the longer list. Holdings are known by their fields."""
    if rules.schema.positions or on_page.first_page is None:
        return True
    shown = reading_of(on_page.rules, on_page.first_page).texts
    filed = {str(text) for row in reading_of(rules, file).texts for text in row.values() if text}
    return 2 * sum(not filed.isdisjoint(map(str, row.values())) for row in shown) > len(shown)


def _extent(rules: Ruleset, page: Page) -> tuple[int, int]:
    """How many rows the rules read, and how many of the fields that a record needs, or else of all."""
    texts = reading_of(rules, page).texts
    fields = [field for field in rules.schema.read_fields if field.required] or rules.schema.read_fields
    return len(texts), sum(any(row[field.name] for row in texts) for field in fields)
