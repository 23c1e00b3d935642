"""The saved pages that a listing's rows link to, and the records that rows and pages make together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from workbench.app.readings import saved_reading
from workbench.app.review.answers import (
    Key,
    answered,
    edited_cells,
    marked_answers,
    with_records,
    without_cells,
)
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.linked import agree, row_links, with_linked_pages
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading, reading_of
from workbench.store.models import Answers, RecordAnswers
from workbench.store.pages import Entry as Entry
from workbench.store.sources import Source
from workbench.store.store import Store


def saved_links(store: Store, source_id: int) -> dict[str, int]:
    """Return, by its address, the newest save of each linked page."""
    ids = {}
    for entry in store.linked.pages.saved(source_id):
        ids[entry.url or entry.name] = ids[entry.name] = entry.id
    return ids


def linked_page_ids(
    store: Store, source_id: int, rules: Ruleset, texts: Sequence[Mapping[str, Any]]
) -> list[int | None]:
    """Return each row's linked page, or None where that is not saved. Only the first ten are saved unasked."""
    ids = saved_links(store, source_id)
    return [ids.get(link or "") for link in row_links(rules, texts)]


def merged_reading(
    store: Store, source: Source, rules: Ruleset, reading: Reading, read: Mapping[int, Reading]
) -> Reading:
    """Return a list's page as it would ship, as far as its linked pages are saved. `read` has those read already."""
    if not rules.linked_fields:
        return reading
    linked_rules = rules.for_linked_pages()
    ids = saved_links(store, source.id)
    pages = {}
    for link in ids.keys() & row_links(rules, reading.texts):
        pages[link] = read.get(ids[link]) or saved_reading(store.linked, source, linked_rules, ids[link])
    return with_linked_pages(rules, reading, pages, is_sample=True)


def nameable_pages(store: Store, source: Source) -> list[Entry]:
    """Return the pages that answers may name, oldest first: those saved, and the last run's held and linked ones."""
    sides = store.sides(store.sources.rules(source.id, source.version))
    entries = []
    for side in sides:
        entries += side.pages.saved(source.id)
        for run in store.runs.history(source.id, 1):
            read = side.runs.pages(run.id, held_only=not side.is_linked)
            entries += [entry for entry in (store.pages.entry(page.page) for page in read) if not entry.saved]
    return entries


def with_agreement(rules: Ruleset, lists: Iterable[Page], linked: Iterable[Page]) -> Ruleset:
    """Return the rules, noting the fields in which most rows differ from their pages, as a teaser does from a text."""
    fields = rules.linked_fields
    if not fields:
        return rules
    linked_rules = rules.for_linked_pages()
    theirs: dict[str | None, dict[str, Any]] = {}
    for page in linked:
        theirs[page.url] = theirs[page.name] = reading_of(linked_rules, page).records[0]
    balance: Counter[str] = Counter()
    for page in lists:
        reading = reading_of(rules, page)
        for link, ours in zip(row_links(rules, reading.texts), reading.records, strict=True):
            for field in fields if link and link in theirs else ():
                pair = ours[field.name], theirs[link][field.name]
                if None not in pair:
                    balance[field.id] += -1 if agree(field, *pair) else 1
    apart = tuple(field.id for field in fields if balance[field.id] > 0)
    return rules.model_copy(update={"linked": rules.linked.model_copy(update={"apart": apart})})


def with_saved_agreement(store: Store, source_id: int, rules: Ruleset) -> Ruleset:
    lists = (store.pages.load(entry.id) for entry in store.whole.pages.saved(source_id))
    return with_agreement(rules, lists, map(store.pages.load, sorted(set(saved_links(store, source_id).values()))))


def moved_to_linked_pages(
    store: Store, source: Source, rules: Ruleset, drafts: Key, names: Collection[str]
) -> Key | None:
    """Return the drafts with the rows' edited values of these fields moved to the rows' linked pages.

    The result is None if there is no such value, or if a row's page is not saved.
    """
    if not names or rules.schema.followed is None:
        return None
    ids = {field.id for field in rules.schema.for_linked_pages().fields if field.name in names}
    moved = dict(drafts)
    for page, draft in drafts.items():
        stored = store.answers.of(page) or Answers()
        cells: dict[int, list[str]] = {}
        for number, id in sorted(edited_cells(draft, stored)):
            if id in ids and draft.records[number].values.get(id):
                cells.setdefault(number, []).append(id)
        if not cells or store.pages.entry(page).linked:
            continue
        targets = _linked_pages_of(store, source, rules, page, draft)
        for number, moving in cells.items():
            if (target := targets.get(number)) is None:
                return None
            answers = moved.get(target) or store.answers.of(target) or Answers()
            record = next(iter(answers.records), RecordAnswers())
            for id in moving:
                record = answered(record, id, draft.records[number].values[id])
            moved[target] = with_records(answers, [record])
        moved[page] = without_cells(draft, cells)
        if moved[page].is_empty and stored.is_empty:
            del moved[page]
    return None if moved == drafts else moved


def _linked_pages_of(store: Store, source: Source, rules: Ruleset, page: int, draft: Answers) -> dict[int, int | None]:
    """Return the linked page of each given record that is a row of the page, by the record's number."""
    marked = marked_answers(rules, store.pages.load(page), draft)
    ids = linked_page_ids(store, source.id, rules, marked.traced.result.texts)
    return {number: ids[row] for number, row in marked.pairs.items()}
