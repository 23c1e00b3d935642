"""A page's stored answers: changing them, and giving them to the learner as an example."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from workbench.learning.examples import Anchor, Example
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import Text, as_list
from workbench.store.models import Answers, RecordAnswers


def example_of(schema: Schema, page: Page, answers: Answers) -> Example:
    """Answers for a field that has been removed or fixed, or no longer takes a list, stay stored but are not used."""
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


def as_answer(field: Field, texts: list[str]) -> Text:
    if not texts:
        return None
    if field.many:
        return texts
    return texts[0]


def answered(record: RecordAnswers, id: str, value: Text, anchor: Anchor | None = None) -> RecordAnswers:
    """The record with an answer that is given on purpose."""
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
    """Replace a record, or add one after the last."""
    return with_records(answers, [*answers.records[:index], record, *answers.records[index + 1 :]])


def without_record(answers: Answers, index: int) -> Answers:
    return with_records(answers, [*answers.records[:index], *answers.records[index + 1 :]])


def incomplete(answers: Answers) -> Answers:
    """The answers, no longer claiming to be all of the page's rows."""
    return answers.model_copy(update={"complete": False, "complete_in_bulk": False})


def without_cells(answers: Answers, cells: Mapping[int, Collection[str]]) -> Answers:
    """`cells` has field ids by record. A record that loses its last value goes too."""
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


def shown_fields(key: Mapping[int, Answers]) -> set[str]:
    """The ids of the fields that have a positive answer: a value, and not only "not on this page"."""
    ids: set[str] = set()
    for answers in key.values():
        for record in answers.records:
            ids.update(id for id, value in record.values.items() if value)
    return ids
