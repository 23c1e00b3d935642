"""A draft holds all of a page's answers. Its edits are where it differs from the stored ones."""

from __future__ import annotations

from collections.abc import Collection
from datetime import datetime
from difflib import SequenceMatcher

from workbench.app.review.answers import unanswered, with_records
from workbench.store.models import Answers, RecordAnswers
from workbench.store.store import Store


def counterparts(draft: Answers, stored: Answers) -> dict[int, RecordAnswers]:
    """By the number of a draft's record, the stored record that it came from."""
    if len(draft.records) == len(stored.records) and draft.rejected == stored.rejected:
        return dict(enumerate(stored.records))
    found: dict[int, RecordAnswers] = {}
    matcher = SequenceMatcher(None, _outline(draft), _outline(stored))
    for _, start, end, stored_start, stored_end in matcher.get_opcodes():
        found.update(zip(range(start, end), stored.records[stored_start:stored_end], strict=False))
    return found


def _outline(answers: Answers) -> list[str]:
    return [str(sorted(record.values.items())) for record in answers.records]


def edited_fields(record: RecordAnswers, stored: RecordAnswers | None) -> set[str]:
    stored = stored or RecordAnswers()
    return {id for id in record.values if _answer(record, id) != _answer(stored, id)}


def _answer(record: RecordAnswers, id: str) -> object:
    return id in record.values, record.values.get(id), record.anchors.get(id), id in record.in_bulk


def edited_cells(draft: Answers, stored: Answers) -> set[tuple[int, str]]:
    """Each as its record's number and its field's id."""
    originals = counterparts(draft, stored)
    cells: set[tuple[int, str]] = set()
    for number, record in enumerate(draft.records):
        if record is not originals.get(number):
            cells.update((number, id) for id in edited_fields(record, originals.get(number)))
    return cells


def pending(draft: Answers, stored: Answers) -> Answers | None:
    """The draft, if it changes anything."""
    if draft == stored or (draft.is_empty and stored.is_empty):
        return None
    return draft


def reverted(draft: Answers, stored: Answers, ids: Collection[str], only_record: int | None = None) -> Answers:
    """The draft with its edits to these fields taken back."""
    originals = counterparts(draft, stored)
    records = []
    for number, record in enumerate(draft.records):
        original = originals.get(number)
        undone = edited_fields(record, original).intersection(ids)
        if not undone or only_record not in (None, number):
            records.append(record)
            continue
        rest = _with_answers_of(original or RecordAnswers(), record, undone)
        if original and not edited_fields(rest, original):
            records.append(original)
        elif rest.values:
            records.append(rest)
    return with_records(draft, records)


def _with_answers_of(giver: RecordAnswers, record: RecordAnswers, ids: set[str]) -> RecordAnswers:
    """The record, with the giver's answers for these fields in place of its own."""
    kept = unanswered(record, ids)
    given = unanswered(giver, giver.values.keys() - ids)
    return RecordAnswers(
        values=kept.values | given.values,
        anchors=kept.anchors | given.anchors,
        row=record.row or giver.row,
        in_bulk=kept.in_bulk | given.in_bulk,
    )


def rebased(draft: Answers, old: Answers, new: Answers) -> Answers:
    """The edits that a draft made to the old answers, made to the new ones instead."""
    originals = counterparts(draft, old)
    successors = counterparts(draft, new)
    records = []
    placed = set()  # the identities of the new records that have found their place
    for number, record in enumerate(draft.records):
        original = originals.get(number)
        successor = successors.get(number)
        edits = edited_fields(record, original)
        if successor and (original or successor.row == record.row):
            placed.add(id(successor))
            records.append(_with_answers_of(record, successor, edits))
        elif edits or original is None:
            records.append(unanswered(record, record.values.keys() - edits))
    known = counterparts(new, old)
    for number, record in enumerate(new.records):
        if id(record) not in placed and number not in known:
            records.append(record)
    rejected = [anchor for anchor in new.rejected if anchor in draft.rejected or anchor not in old.rejected]
    rejected += [anchor for anchor in draft.rejected if anchor not in (*old.rejected, *rejected)]
    return new.model_copy(update={"records": tuple(records), "rejected": tuple(rejected)})


def store_answers(store: Store, page: int, answers: Answers, read_at: datetime | None = None) -> None:
    """Replace a page's answers. Its pending edits stay pending, and bring back nothing that was replaced."""
    draft = store.answers.draft(page)
    if draft == answers:
        store.answers.set_draft(page, None)
    elif draft:
        draft = rebased(draft, store.answers.of(page) or Answers(), answers)
        store.answers.set_draft(page, pending(draft, answers))
    if answers.is_empty:
        store.answers.remove(page)
    else:
        store.answers.put(page, answers, read_at)
