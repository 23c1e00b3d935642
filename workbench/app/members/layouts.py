"""Guess rules for the members whose layout is not the first one's, as a bond fund's is among equity funds."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from workbench.app.members.lists import PageList, names_clash
from workbench.healing.variants import with_new_variant
from workbench.learning.examples import Study
from workbench.runtime.checks.problems import Kind
from workbench.runtime.checks.snapshots.snapshot import FEW
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.readings import Reading, ReadPage, reading_of

_MOST_LAYOUTS = 4
_MOST_PAGES = 300  # are looked at
_ALIKE = 10  # pages of another layout are shown to the guess
_OF_ANOTHER_LAYOUT = (Kind.EMPTY_COLUMN, Kind.LAYOUT)


def with_other_layouts(rules: Ruleset, pages: Sequence[Page], guess: Callable[[list[Page]], Ruleset]) -> Ruleset:
    """Return guessed rules with a variant for each other layout in which a page is a member's whole list."""
    if len(pages) < 2 or not (rules.variants and rules.schema.lists_all):
        return rules
    readings = {page: reading_of(rules, page) for page in pages[:_MOST_PAGES]}
    read = [page for page, reading in readings.items() if not _is_misread(reading)]
    left = [page for page, reading in readings.items() if _is_misread(reading)]
    if not (left and read):
        return rules
    guessed, rules = rules, guess(list(read))  # the others' columns are no columns of the first layout
    for _ in range(_MOST_LAYOUTS - 1):
        if not (left and rules.variants):
            break
        own = guess(left[:_ALIKE])
        wider = _with_layout(rules, own, left[0], read[:_ALIKE]) if own.variants else rules
        if _is_another_member(wider, left[0], readings[read[0]]) and not any(_misreads(wider, page) for page in read):
            rules = wider
            read += [page for page in left if not _misreads(rules, page)]
        left = [page for page in left[1:] if page not in read]
    return rules if rules.variants[1:] else guessed


def _is_misread(reading: Reading) -> bool:
    """Return whether a page gave no rows, lacks a column, or lacks a required value in most rows."""
    lacking = {found.row for found in reading.problems if found.kind is Kind.REQUIRED}
    is_other = any(found.kind in _OF_ANOTHER_LAYOUT for found in reading.problems)
    return is_other or None in lacking or 2 * len(lacking) >= len(reading.records)


def _misreads(rules: Ruleset, page: Page) -> bool:
    return _is_misread(reading_of(rules, page))


def _is_another_member(rules: Ruleset, page: Page, first: Reading) -> bool:
    """Return whether the rules read a page well, and it is a whole fund or a list under another name."""
    reading = reading_of(rules, page)
    if _is_misread(reading):
        return False
    own = PageList(rules, page.name, [ReadPage(0, page.name, page.name, page.url, reading, [])])
    is_named = len(reading.records) >= FEW and not reading.problems and names_clash(reading.names, first.names)
    return own.is_whole or is_named


def _with_layout(rules: Ruleset, own: Ruleset, page: Page, others: Sequence[Page]) -> Ruleset:
    formats = own.formats.model_copy(update=rules.formats.model_dump(exclude_none=True))
    relations = tuple(relation for relation in rules.relations if relation in own.relations)
    shared = {"schema": _joined(rules.schema, own.schema), "formats": formats, "relations": relations}
    return with_new_variant(
        rules.model_copy(update=shared), own.variants[0], [Study.of(page)], list(map(Study.of, others))
    )


def _joined(first: Schema, second: Schema) -> Schema:
    """Return a schema with the fields and the keys of both, which asks of a record only what both do."""
    others = {field.id: field for field in second.fields}
    fields = []
    for field in first.fields:
        other = others.pop(field.id, field)
        pattern = field.pattern if field.pattern == other.pattern else None
        joint = {"key": field.key or other.key, "required": field.required and other.required, "pattern": pattern}
        fields.append(field.model_copy(update=joint))
    names = {field.name for field in fields}
    fields += [field for field in others.values() if field.name not in names]
    return first.model_copy(update={"fields": tuple(fields), "min_rows": min(first.min_rows, second.min_rows)})
