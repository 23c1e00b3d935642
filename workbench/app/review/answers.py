"""A page's answers, and its draft: all of its answers again, with the edits that are not yet saved."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import datetime
from difflib import SequenceMatcher

from workbench.learning.examples import Anchor, Example, Study
from workbench.learning.marking import Marked, mark
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import Text, as_list
from workbench.store.models import Answers, RecordAnswers
from workbench.store.store import Store

Key = Mapping[int, Answers]  # by page
NO_ANSWERS = Answers()


def whole_key(store: Store, source_id: int) -> Key:
    """Return the answers on a source's saved pages, those that its rows link to included."""
    return store.answers.key(source_id) | store.linked.answers.key(source_id)


def example_of(schema: Schema, page: Page, answers: Answers) -> Example:
    """Return a page's answers as an example for the learner.

    Answers for a field that has been removed or fixed, or no longer takes a list, stay stored but are left out.
    """
    records = []
    anchors = {}
    rows = {}
    for number, record in enumerate(answers.records):
        values = {}
        for field in schema.read_fields:
            if field.id in record.values and (field.many or len(as_list(record.values[field.id])) < 2):
                values[field.name] = record.values[field.id]
            if field.id in record.anchors:
                anchors[number, field.name] = record.anchors[field.id]
        records.append(values)
        if record.row:
            rows[number] = record.row
    return Example(page, records, answers.complete or not schema.is_listing, anchors, rows, answers.rejected)


def marked_answers(rules: Ruleset, page: Page, answers: Answers) -> Marked:
    """Return which row the rules read each answered record in, and where they differ from it."""
    return mark(rules, Study.of(example_of(rules.schema, page, answers)))


def joined(rules: Ruleset, page: Page, first: Answers, second: Answers) -> Answers:
    """Return two sets of a page's answers as one. The rules must reproduce both, and so show which rows they are of."""
    if second.is_empty or first == second:
        return first
    if first.is_empty:
        return second
    by_row: dict[int, RecordAnswers] = {}
    for answers in (first, second):
        for number, row in marked_answers(rules, page, answers).pairs.items():
            record, known = answers.records[number], by_row.get(row, RecordAnswers())
            meant = (known.values.keys() - known.in_bulk) | (known.values.keys() & record.in_bulk)
            by_row[row] = _with_answers_of(record, known, record.values.keys() - meant)
    complete = [answers for answers in (first, second) if answers.complete]
    return Answers(
        records=tuple(by_row[row] for row in sorted(by_row)),
        complete=bool(complete),
        complete_in_bulk=bool(complete) and all(answers.complete_in_bulk for answers in complete),
        rejected=(*first.rejected, *(anchor for anchor in second.rejected if anchor not in first.rejected)),
    )


def as_answer(field: Field, texts: list[str]) -> Text:
    if not texts:
        return None
    if field.many:
        return texts
    return texts[0]


def answered(record: RecordAnswers, id: str, value: Text, anchor: Anchor | None = None) -> RecordAnswers:
    """Return the record with an answer that is given on purpose."""
    rest = unanswered(record, [id])
    anchors = dict(rest.anchors)
    if anchor:
        anchors[id] = anchor
    return rest.model_copy(update={"values": rest.values | {id: value}, "anchors": anchors})


def unanswered(record: RecordAnswers, ids: Collection[str]) -> RecordAnswers:
    return RecordAnswers(
        values={id: value for id, value in record.values.items() if id not in ids},
        anchors={id: anchor for id, anchor in record.anchors.items() if id not in ids},
        row=record.row,
        in_bulk=record.in_bulk.difference(ids),
    )


def with_records(answers: Answers, records: list[RecordAnswers]) -> Answers:
    return answers.model_copy(update={"records": tuple(records)})


def with_record(answers: Answers, index: int, record: RecordAnswers) -> Answers:
    """Return the answers with one record replaced, or added after the last."""
    return with_records(answers, [*answers.records[:index], record, *answers.records[index + 1 :]])


def without_record(answers: Answers, index: int) -> Answers:
    return with_records(answers, [*answers.records[:index], *answers.records[index + 1 :]])


def incomplete(answers: Answers) -> Answers:
    """Return the answers, no longer claiming to be all of the page's rows."""
    return answers.model_copy(update={"complete": False, "complete_in_bulk": False})


def without_cells(answers: Answers, cells: Mapping[int, Collection[str]]) -> Answers:
    """Return the answers without these fields, given by record. A record that loses its last value goes too."""
    records = []
    for number, record in enumerate(answers.records):
        rest = unanswered(record, cells.get(number, ()))
        if rest.values or not record.values:
            records.append(rest)
    if len(records) < len(answers.records):
        answers = incomplete(answers)
    if not answers.complete:  # a blank record only holds a row's place among all of them
        records = [record for record in records if record.values or record.row]
    return with_records(answers, records)


def without_fields(answers: Answers, ids: Collection[str]) -> Answers:
    return without_cells(answers, dict.fromkeys(range(len(answers.records)), ids))


def without_bulk(answers: Answers, ids: Collection[str]) -> Answers:
    """Return the answers less what only an approval says: these fields' values, and that no row is missing."""
    if answers.complete_in_bulk:
        answers = incomplete(answers)
    cells = {number: record.in_bulk.intersection(ids) for number, record in enumerate(answers.records)}
    return without_cells(answers, cells)


def shown_fields(key: Key) -> set[str]:
    """Return the ids of the fields that have a positive answer: a value, and not only "not on this page"."""
    ids: set[str] = set()
    for answers in key.values():
        for record in answers.records:
            ids.update(id for id, value in record.values.items() if value)
    return ids


def _counterparts(draft: Answers, stored: Answers) -> dict[int, RecordAnswers]:
    """Return, by the number of a draft's record, the stored record that it came from."""
    if len(draft.records) == len(stored.records) and draft.rejected == stored.rejected:
        return dict(enumerate(stored.records))
    found: dict[int, RecordAnswers] = {}
    matcher = SequenceMatcher(None, _outline(draft), _outline(stored))
    for _, start, end, stored_start, stored_end in matcher.get_opcodes():
        found.update(zip(range(start, end), stored.records[stored_start:stored_end], strict=False))
    return found


def _outline(answers: Answers) -> list[str]:
    return [str(sorted(record.values.items())) for record in answers.records]


def _edited_fields(record: RecordAnswers, stored: RecordAnswers | None) -> set[str]:
    stored = stored or RecordAnswers()
    return {id for id in record.values if _answer(record, id) != _answer(stored, id)}


def _answer(record: RecordAnswers, id: str) -> object:
    return id in record.values, record.values.get(id), record.anchors.get(id), id in record.in_bulk


def edited_cells(draft: Answers, stored: Answers) -> set[tuple[int, str]]:
    """Return the cells in which a draft differs, each as its record's number and its field's id."""
    originals = _counterparts(draft, stored)
    cells: set[tuple[int, str]] = set()
    for number, record in enumerate(draft.records):
        if record is not originals.get(number):
            cells.update((number, id) for id in _edited_fields(record, originals.get(number)))
    return cells


def pending(draft: Answers, stored: Answers) -> Answers | None:
    """Return the draft, or None if it changes nothing."""
    if draft == stored or (draft.is_empty and stored.is_empty):
        return None
    return draft


def reverted(draft: Answers, stored: Answers, ids: Collection[str], only_record: int | None = None) -> Answers:
    """Return the draft with its edits to these fields taken back."""
    originals = _counterparts(draft, stored)
    records = []
    for number, record in enumerate(draft.records):
        original = originals.get(number)
        undone = _edited_fields(record, original).intersection(ids)
        if not undone or only_record not in (None, number):
            records.append(record)
            continue
        rest = _with_answers_of(original or RecordAnswers(), record, undone)
        if original and not _edited_fields(rest, original):
            records.append(original)
        elif rest.values:
            records.append(rest)
    return with_records(draft, records)


def _with_answers_of(giver: RecordAnswers, record: RecordAnswers, ids: set[str]) -> RecordAnswers:
    """Return the record with the giver's answers for these fields in place of its own."""
    kept = unanswered(record, ids)
    given = unanswered(giver, giver.values.keys() - ids)
    return RecordAnswers(
        values=kept.values | given.values,
        anchors=kept.anchors | given.anchors,
        row=record.row or giver.row,
        in_bulk=kept.in_bulk | given.in_bulk,
    )


def _rebased(draft: Answers, old: Answers, new: Answers) -> Answers:
    """Return the new answers with the edits that a draft made to the old ones."""
    originals = _counterparts(draft, old)
    successors = _counterparts(draft, new)
    records = []
    placed = set()  # the identities of the new records that have found their place
    for number, record in enumerate(draft.records):
        original = originals.get(number)
        successor = successors.get(number)
        edits = _edited_fields(record, original)
        if successor and (original or successor.row == record.row):
            placed.add(id(successor))
            records.append(_with_answers_of(record, successor, edits))
        elif edits or original is None:
            records.append(unanswered(record, record.values.keys() - edits))
    known = _counterparts(new, old)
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
        draft = _rebased(draft, store.answers.of(page) or Answers(), answers)
        store.answers.set_draft(page, pending(draft, answers))
    if answers.is_empty:
        store.answers.remove(page)
    else:
        store.answers.put(page, answers, read_at)
