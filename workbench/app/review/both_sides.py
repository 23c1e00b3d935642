"""Correct a listing and its linked pages as one: each answer teaches the page that shows its value."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review.answers import answered, example_of, with_records, without_cells
from workbench.app.review.corrections import Correction, commit, starting_rules, try_correction
from workbench.app.review.drafts import edited_cells
from workbench.app.review.forgetting import Forgotten, forget_named
from workbench.app.review.linked_pages import linked_page_ids, saved_links
from workbench.learning.examples import Study
from workbench.learning.marking import mark
from workbench.logins import without_login
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers, RecordAnswers
from workbench.store.sources import Source
from workbench.store.store import Store


def try_both(
    store: Store,
    source: Source,
    edits: Mapping[int, Answers],
    job: Job,
    accept_equivalent: bool = False,
    keep_both: bool = False,
    start: Ruleset | None = None,
) -> list[Correction]:
    """One correction for the list and one for its linked pages, where each has edits. It ends at one that fails."""
    own = {id: answers for id, answers in edits.items() if not store.pages.entry(id).linked}
    linked = {id: answers for id, answers in edits.items() if id not in own}
    attempt = partial(try_correction, job=job, accept_equivalent=accept_equivalent, keep_both=keep_both)
    corrections = _in_turn(store, source, start, own, linked, attempt)
    if not corrections[0].is_linked:
        moved = moved_to_linked_pages(store, start or starting_rules(store, source), corrections[0], linked)
        if moved and (again := _in_turn(store, source, start, *moved, attempt))[-1].outcome.rules:
            return again
    return corrections


def _in_turn(
    store: Store,
    source: Source,
    start: Ruleset | None,
    own: dict[int, Answers],
    linked: dict[int, Answers],
    attempt: Callable[..., Correction],
) -> list[Correction]:
    rules = start or starting_rules(store, source)
    corrections = []
    if own or start or not linked:
        corrections.append(attempt(store, source, own, start=rules))
        if corrections[0].outcome.rules is None:
            return corrections
        rules = corrections[0].outcome.rules
    if linked:
        side = store.linked
        theirs = replace(side.sources.get(source.id), version=source.version)  # a newer one is refused at the commit
        first = rules.for_linked_pages()
        if start is None:  # a quarantine may propose a repair of the linked pages
            first = starting_rules(side, theirs).model_copy(update={"formats": rules.formats})
        corrections.append(attempt(side, theirs, linked, start=first))
    return corrections


def commit_both(store: Store, corrections: list[Correction]) -> int:
    """All or nothing. Returns the version."""
    version = corrections[0].source.version
    with store.transaction():
        for correction in corrections:
            source = replace(correction.source, version=version)
            version = commit(side_of(store, correction), replace(correction, source=source))
    return version


def side_of(store: Store, correction: Correction) -> Store:
    if correction.is_linked:
        return store.linked
    return store.whole


def forget_both(store: Store, source: Source, names: Sequence[str], field: str | None) -> Forgotten:
    """On the named pages, of the list or linked, or else on all."""
    rules = store.sources.rules(source.id, source.version)
    if rules.schema.followed is None:
        return forget_named(store, source, names, field)
    linked_names = [name for name in names if without_login(name) in saved_links(store, source.id)]
    own_names = [name for name in names if name not in linked_names]
    parts = []
    with store.transaction():
        if own_names or not names:
            parts.append(forget_named(store, source, own_names, field))
            source = store.sources.get(source.id)
        if linked_names or not (names or field == rules.schema.followed.name):
            parts.append(forget_named(store.linked, source, linked_names, field))
    unruled = list(dict.fromkeys(name for part in parts for name in part.unruled))
    return Forgotten(sum(part.values for part in parts), sum(part.pages for part in parts), unruled, parts[-1].version)


def moved_to_linked_pages(
    store: Store, rules: Ruleset, failed: Correction, linked: Mapping[int, Answers]
) -> tuple[dict[int, Answers], dict[int, Answers]] | None:
    """The list's edits and the linked pages', with the rows' values that the list cannot give moved to their pages.

    None if there is no such value, or a row's page is not saved.
    """
    if failed.outcome.rules or rules.schema.followed is None:
        return None
    ids = {field.id for field in rules.for_linked_pages().schema.fields if field.name in failed.failed_fields}
    own = dict(failed.edits)
    linked = dict(linked)
    for page, draft in failed.edits.items():
        cells: dict[int, list[str]] = {}
        for number, id in sorted(edited_cells(draft, failed.key.get(page, Answers()))):
            if id in ids and draft.records[number].values.get(id):
                cells.setdefault(number, []).append(id)
        if not cells:
            continue
        targets = _linked_pages_of(store, failed.source, rules, page, draft)
        for number, moving in cells.items():
            if (target := targets.get(number)) is None:
                return None
            answers = linked.get(target) or store.answers.of(target) or Answers()
            record = next(iter(answers.records), RecordAnswers())
            for id in moving:
                record = answered(record, id, draft.records[number].values[id])
            linked[target] = with_records(answers, [record])
        own[page] = without_cells(draft, cells)
    if own == failed.edits:
        return None
    return own, linked


def _linked_pages_of(store: Store, source: Source, rules: Ruleset, page: int, draft: Answers) -> dict[int, int | None]:
    """By the number of each given record that is a row of the page."""
    marked = mark(rules, Study.of(example_of(rules.schema, store.pages.load(page), draft)))
    ids = linked_page_ids(store, source.id, rules, marked.traced.result.texts)
    return {number: ids[row] for number, row in marked.pairs.items()}
