"""Stored answers as the learner's examples, and how new answers join old ones."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from workbench.correction.diagnosis import Mismatch
from workbench.learning.examples import Example
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.values import Text, as_list
from workbench.store.models import Answers, RecordAnswers
from workbench.store.store import Store


def example_of(schema: Schema, page: Page, answers: Answers) -> Example:
    """Answers for a field that has been removed, or no longer takes a list, stay stored but are not used."""
    names = {f.id: f.name for f in schema.fields}
    many = {f.id for f in schema.fields if f.many}
    records = answers.records if schema.is_listing else answers.records or (RecordAnswers(),)
    return Example(
        page,
        [
            {names[id]: v for id, v in r.values.items() if id in names and (id in many or len(as_list(v)) < 2)}
            for r in records
        ],
        answers.complete or not schema.is_listing,
        {(n, names[id]): anchor for n, r in enumerate(records) for id, anchor in r.anchors.items() if id in names},
        {n: record.row for n, record in enumerate(records) if record.row},
        answers.rejected,
    )


def examples_of(store: Store, schema: Schema, key: Mapping[int, Answers]) -> dict[int, Example]:
    return {id: example_of(schema, store.pages.load(id), answers) for id, answers in key.items()}


def merged(schema: Schema, stored: Answers | None, draft: Answers) -> Answers:
    """A detail page's draft holds only its edits. A listing's holds all of its answers."""
    if schema.is_listing or not (stored and stored.records and draft.records):
        return draft
    old, new = stored.records[0], draft.records[0]
    anchors = {id: anchor for id, anchor in old.anchors.items() if id not in new.values} | new.anchors
    return Answers(records=(RecordAnswers(values=old.values | new.values, anchors=anchors),))


def unapplied(schema: Schema, stored: Answers | None, draft: Answers) -> Answers | None:
    """What a draft says that the stored answers do not."""
    if schema.is_listing:
        return None if draft == (stored or Answers()) else draft
    old, new = ((answers.records or (RecordAnswers(),))[0] for answers in (stored or Answers(), draft))
    same = {
        id
        for id, v in new.values.items()
        if id in old.values and old.values[id] == v and new.anchors.get(id) in (None, old.anchors.get(id))
    }
    rest = without_fields(draft, same)
    return rest if any(record.values for record in rest.records) else None


def without_fields(answers: Answers, ids: Iterable[str], only_record: int | None = None) -> Answers:
    dropped = set(ids)

    def less(record: RecordAnswers) -> RecordAnswers:
        values = {id: value for id, value in record.values.items() if id not in dropped}
        return RecordAnswers(
            values=values, anchors={i: a for i, a in record.anchors.items() if i in values}, row=record.row
        )

    records = tuple(less(r) if only_record in (None, n) else r for n, r in enumerate(answers.records))
    return answers.model_copy(update={"records": records})


def with_record(answers: Answers, index: int, record: RecordAnswers | None) -> Answers:
    """Replace a record, add one after the last, or with None remove one."""
    kept = () if record is None else (record,)
    return answers.model_copy(update={"records": (*answers.records[:index], *kept, *answers.records[index + 1 :])})


def with_value(answers: Answers, index: int, id: str, value: Text) -> Answers:
    record = answers.records[index]
    return with_record(answers, index, record.model_copy(update={"values": record.values | {id: value}}))


def without_broken(schema: Schema, answers: Answers, mismatches: Sequence[Mismatch]) -> Answers:
    """The answers that remain true of rules with these mismatches."""
    if schema.is_listing:
        lost = {mismatch.row for mismatch in mismatches}
        kept = tuple(record for number, record in enumerate(answers.records) if number not in lost)
        return Answers(records=kept, rejected=() if None in lost else answers.rejected) if lost else answers
    return without_fields(answers, [schema.field(mismatch.field).id for mismatch in mismatches])


def confirmed(schema: Schema, texts: Sequence[Mapping[str, Text]], stored: Answers, rows: Mapping[int, int]) -> Answers:
    """A page's values as known-good. A blank counts as "not on this page" only where it was marked so.

    `rows` says which row each of a listing's stored records is, so that its clicks and marked blanks stay with it.
    """
    records = [RecordAnswers(values={f.id: row[f.name] for f in schema.fields if row.get(f.name)}) for row in texts]
    for number, row in rows.items() if schema.is_listing else [(0, 0)] * len(stored.records):
        given = stored.records[number]
        records[row] = given.model_copy(update={"values": records[row].values | given.values})
    return Answers(records=tuple(records), complete=schema.is_listing, rejected=stored.rejected)
