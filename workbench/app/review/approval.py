"""Approve a version, and record as known-good what a person has confirmed. No learning runs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

from workbench.app.jobs import Job
from workbench.app.readings import stored_reading
from workbench.app.review.answers import marked_answers, store_answers, unanswered, without_bulk
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.readings import Reading
from workbench.store.models import Answers, RecordAnswers
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Approval:
    version: int
    pages: int
    doubts: int  # values that were left unconfirmed

    @property
    def sentence(self) -> str:
        text = f"Approved version {self.version}. Known-good: {counted(self.pages, 'page')}."
        if self.doubts:
            text += (
                f" {counted(self.doubts, 'doubtful value')} stayed unconfirmed, and runs will hold such values back."
            )
        return text


def approved_version(source: Source) -> int:
    if source.approved is None:
        raise WorkbenchError(f"{source.name} has no approved rules yet. Review its pages and approve it first.")
    return source.approved


def approve(
    store: Store, source: Source, all_pages: bool = False, job: Job | None = None, pages: Collection[int] = ()
) -> Approval:
    """Make the newest version run, and confirm these pages or all. A doubtful value needs an answer of its own."""
    with store.transaction():
        store.sources.check_current(source.id, source.version)
        rules = store.sources.rules(source.id, source.version)
        if not has_reads(rules):
            raise WorkbenchError(f"{source.name} has no rules to approve yet. Give the values of one page first.")
        sides = store.sides(rules)
        doubts = sum(_approve_side(side, source, None if all_pages else pages, job or Job()) for side in sides)
        store.sources.approve(source.id, source.version)
        store.runs.vouch(source.id, source.version)
        store.sources.dismiss_failures(source.id)
        _end_quarantine(store, source)
        return Approval(source.version, sum(len(side.answers.key(source.id)) for side in sides), doubts)


def _approve_side(store: Store, source: Source, pages: Collection[int] | None, job: Job) -> int:
    """Confirm these of one side's pages, or all, and return how many values stayed unconfirmed."""
    rules = store.sources.rules(source.id, source.version)
    key = store.answers.key(source.id)
    rows = {page: _checked_rows(store, rules, page, answers) for page, answers in key.items()}
    edited = store.answers.drafts(source.id)  # an analyst who has edited a value does not vouch for the old one
    doubts = 0
    for entry in store.pages.saved(source.id):
        if entry.id in edited or not (pages is None or entry.id in pages):
            continue
        job.step("Approving")
        reading = stored_reading(store, entry.id, source.version, rules)
        answers = confirmed(rules.schema, reading, key.get(entry.id, Answers()), rows.get(entry.id, {}))
        doubts += _unconfirmed(rules.schema, reading, answers)
        store_answers(store, entry.id, answers)
    return doubts


def has_reads(rules: Ruleset) -> bool:
    for variant in rules.variants:
        if any(rule.reads for rule in variant.fields.values()):
            return True
    return False


def _end_quarantine(store: Store, source: Source) -> None:
    """End a quarantine if newer rules read the page that failed."""
    held = store.sources.get(source.id).quarantine
    if held is None or held.version == source.version:
        return
    if held.page:
        rules = store.side_of(held.page).sources.rules(source.id, source.version)
        if stored_reading(store, held.page, source.version, rules).problems:
            return
    store.sources.set_quarantine(source.id, None)


def _checked_rows(store: Store, rules: Ruleset, page: int, answers: Answers) -> dict[int, int]:
    """Return which row each answered record is. The rules must reproduce them all."""
    marked = marked_answers(rules, store.pages.load(page), answers)
    if marked.differences:
        raise WorkbenchError(
            f"The rules do not reproduce the answer for {marked.differences[0].field.name} on "
            f"{marked.study.page.title}. Correct that value first."
        )
    return marked.pairs


def confirmed(schema: Schema, reading: Reading, stored: Answers, rows: dict[int, int]) -> Answers:
    """Return a page's values as known-good: those given on purpose, and in bulk each that no problem touches.

    A blank counts as "not on this page" only where it was marked so. `rows` says which row each stored record is.
    """
    doubted = {(problem.row, problem.field) for problem in reading.problems}  # None stands for every row or field
    given = {row: stored.records[number] for number, row in rows.items()}
    blank = RecordAnswers()
    records = []
    for row, texts in enumerate(reading.texts):
        record = unanswered(given[row], given[row].in_bulk) if row in given else blank
        values = {}
        for field in schema.read_fields:
            sound = doubted.isdisjoint([(row, field.name), (row, None), (None, field.name), (None, None)])
            if sound and texts.get(field.name) and field.id not in record.values:
                values[field.id] = texts[field.name]
        records.append(record.model_copy(update={"values": values | record.values, "in_bulk": frozenset(values)}))
    if (None, None) in doubted or not any(record.values for record in records):
        return without_bulk(stored, [field.id for field in schema.fields])
    given_whole = stored.complete and not stored.complete_in_bulk
    return Answers(records=tuple(records), complete=True, complete_in_bulk=not given_whole, rejected=stored.rejected)


def _unconfirmed(schema: Schema, reading: Reading, answers: Answers) -> int:
    count = 0
    for texts, record in zip_longest(reading.texts, answers.records[: len(reading.texts)]):
        confirmed = (record or RecordAnswers()).values
        count += sum(bool(texts.get(field.name)) and field.id not in confirmed for field in schema.read_fields)
    return count


def confirm_snapshot(store: Store, source: Source, run: Run, job: Job) -> int:
    """Make what a member or the linked pages shipped in a run the newest known-good. Returns the number of pages."""
    count = 0
    newest = store.sources.rules(source.id, source.version)
    for page in store.runs.pages(run.id, merged=False):  # a linked page's values are no answers of its list
        job.step("Confirming pages", count, run.summary.pages)
        if page.reading.records and not (page.held or page.withheld) and store.pages.take_in(page.page):
            _confirm_page(store, store.sources.rules(source.id, page.version), newest, page, run.started_at)
            count += 1
    return count


def _confirm_page(store: Store, rules: Ruleset, newest: Ruleset, page: RunPage, read_at: datetime) -> None:
    """A saved page's answers test the newest rules, so values that were read otherwise must not replace them."""
    own = store.answers.of(page.page)
    outdated = rules.model_copy(update={"route": newest.route}) != newest
    if own is None:
        if not (outdated and store.pages.entry(page.page).saved):
            store_answers(store, page.page, confirmed(rules.schema, page.reading, Answers(), {}), read_at)
        return
    if not outdated:
        marked = marked_answers(rules, store.pages.load(page.page), own)
        if not marked.differences and marked.traced.result.texts == page.reading.texts:
            own = confirmed(rules.schema, page.reading, own, marked.pairs)
    store_answers(store, page.page, own, read_at)
