"""Notice a column that an issuer has added to its table of positions, and that no field reads."""

from __future__ import annotations

import re
from contextlib import suppress

from workbench.app.runs.counts import last_shipped
from workbench.app.runs.staging import Stage
from workbench.learning.guesses.table_columns import TableColumn, table_columns
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import quoted
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.pages import PageGone

_HEADER_CELL = re.compile(rb"(?is)<th[\s>].{0,500}?</th")


def new_column_notes(stage: Stage, rules: Ruleset) -> list[str]:
    """Return a sentence for each unread column of a snapshot's first page that the one before did not have."""
    if not rules.schema.positions or not any(field.extra for field in rules.schema.fields):
        return []
    pages = _then_and_now(stage)
    if pages is None:
        return []
    then, now = pages
    if _header_cells(now) <= _header_cells(then):  # most days need no parsing
        return []
    known = {column.read for column in _columns(then, rules)}
    name = (stage.store.member and stage.store.member.name) or stage.source.name
    notes = []
    for column in _columns(now, rules):
        if column.header and not column.is_read and column.read not in known:
            header = quoted([column.header])
            notes.append(f"{name} has a new column, {header}, which is not read. To keep it, add a field for it.")
    return notes


def _then_and_now(stage: Stage) -> tuple[Page, Page] | None:
    """Return the first page of the last snapshot that shipped, or else a saved one, and the first of this one."""
    store = stage.store
    if last := last_shipped(store, stage.source, stage.run):
        earlier = [page for page, _ in store.runs.staged(last.id)]
    else:
        earlier = [entry.id for entry in store.pages.confirmed(stage.source.id, store.member)]
    staged = [page for page, _ in store.runs.staged(stage.run)]
    if earlier and staged and staged[0] not in earlier:
        with suppress(PageGone):
            return store.pages.load(earlier[0]), store.pages.load(staged[0])
    return None


def _header_cells(page: Page) -> set[bytes]:
    return set(_HEADER_CELL.findall(page.html.encode(errors="replace") if isinstance(page.html, str) else page.html))


def _columns(page: Page, rules: Ruleset) -> list[TableColumn]:
    document = page.parse()
    return next(filter(None, (table_columns(document, variant) for variant in rules.variants)), [])
