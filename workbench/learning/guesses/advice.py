"""Guess again with what a language model proposes, where first rules have left something open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.guesses.suggestions import suggest
from workbench.learning.search.options import Search
from workbench.learning.surroundings import with_other_pages
from workbench.runtime.checks.problems import Kind
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import extract
from workbench.runtime.rules.ruleset import Ruleset


def open_fields(rules: Ruleset) -> set[str]:
    """Return the ids of the fields that have no rule, an unsure one, or a rival."""
    known = {id for one in rules.variants for id, rule in one.fields.items() if not rule.unsure and not rule.rivals}
    return {field.id for field in rules.schema.read_fields} - known


def has_open_rows(rules: Ruleset, page: Page) -> bool:
    """Return whether a listing has no rows yet, or a question about them."""
    if not rules.schema.is_listing or rules.variant(0).rows is None:
        return rules.schema.is_listing
    return any(found.kind in (Kind.ROWS, Kind.UNSURE_ROWS, Kind.PAST_ROWS) for found in extract(rules, page).problems)


def with_offered(rules: Ruleset, pages: Sequence[Page], search: Search) -> Ruleset:
    """Return rules that take the search's offered rows and reads for what was open. A person is still asked."""
    ids = open_fields(rules)
    search = replace(
        search,
        offered={id: reads for id, reads in search.offered.items() if id in ids},
        offered_rows=search.offered_rows if has_open_rows(rules, pages[0]) else (),
    )
    if not search.offered and not search.offered_rows:
        return rules
    advised = suggest(rules.schema, pages, search, keeps_fields=True)
    if not advised.variants:
        return rules
    old, new = rules.variant(0), advised.variant(0)
    if not rules.variants or (new.rows and old.rows and new.rows.css != old.rows.css):
        return with_other_pages(rules.model_copy(update={"variants": advised.variants}), pages)
    return rules.with_variant(0, old.with_rules({id: rule for id, rule in new.fields.items() if id in search.offered}))
