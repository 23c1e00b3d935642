"""Approve a version, and record as known-good what a person has confirmed. No learning runs."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.readings import stored_reading
from workbench.app.review.answers import confirmed, example_of
from workbench.learning.examples import Study
from workbench.learning.learner import LEARNED_DOUBTS
from workbench.learning.marking import mark
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Approval:
    version: int
    pages: int
    doubts: int  # values that were left unconfirmed

    @property
    def sentence(self) -> str:
        doubts = f" {counted(self.doubts, 'doubtful value')} stayed unconfirmed, and runs will hold such values back."
        return (
            f"Approved version {self.version}. Known-good: {counted(self.pages, 'page')}.{doubts * bool(self.doubts)}"
        )


def approved_version(source: Source) -> int:
    if source.approved is None:
        raise WorkbenchError(f"{source.name} has no approved rules yet. Review its pages and approve it first.")
    return source.approved


def approve(store: Store, source: Source, all_pages: bool = False, job: Job | None = None) -> Approval:
    """Confirm the values on the pages that were looked at, or on all. A doubtful value needs an answer of its own."""
    with store.transaction():
        store.sources.check_current(source.id, source.version)
        rules, key = store.sources.rules(source.id, source.version), store.answers.key(source.id)
        if not any(rule.reads for variant in rules.variants for rule in variant.fields.values()):
            raise WorkbenchError(f"{source.name} has no rules to approve yet. Give the values of one page first.")
        pairs = {page: _checked(store, rules, page, answers) for page, answers in key.items()}
        edited = store.answers.drafts(source.id)  # an analyst who has edited a value does not vouch for the old one
        pages, doubts = set(key), 0
        for entry in (e for e in store.pages.saved(source.id) if (all_pages or e.seen) and e.id not in edited):
            if job:
                job.step("Approving")
            reading, stored = stored_reading(store, entry.id, source.version, rules), key.get(entry.id, Answers())
            doubted = {
                (p.row, p.field) for p in reading.problems if p.kind in (*LEARNED_DOUBTS, "unreadable", "encoding")
            }
            texts = [{n: t for n, t in row.items() if (r, n) not in doubted} for r, row in enumerate(reading.texts)]
            answers = confirmed(rules.schema, texts, stored, pairs.get(entry.id, {}))
            doubts += sum(
                bool(reading.texts[row][name]) and rules.schema.field(name).id not in answers.records[row].values
                for row, name in doubted
                if row is not None and name
            )
            if any(record.values for record in answers.records):
                store.answers.put(entry.id, answers)
                pages.add(entry.id)
        store.sources.approve(source.id, source.version)
        store.sources.dismiss_failures(source.id)
        held = store.sources.get(source.id).quarantine
        mended = held and not (held.page and stored_reading(store, held.page, source.version, rules).problems)
        if held and held.version != source.version and mended:
            store.sources.set_quarantine(source.id, None)
        return Approval(source.version, len(pages), doubts)


def _checked(store: Store, rules: Ruleset, page: int, answers: Answers) -> dict[int, int]:
    """Which row each answered record is. The rules must reproduce them all."""
    marked = mark(rules, Study.of(example_of(rules.schema, store.pages.load(page), answers)))
    for difference in marked.differences[:1]:
        raise WorkbenchError(
            f"The rules do not reproduce the answer for {difference.field.name} on {marked.study.page.title}. "
            "Correct that value first."
        )
    return marked.pairs


def confirm_run(store: Store, source: Source, run_id: int, job: Job) -> int:
    """Make what a run shipped the newest known-good. Returns the number of pages."""
    run = next((run for run in store.runs.history(source.id) if run.id == run_id), None)
    if run is None:
        raise WorkbenchError(f"{source.name} has no run {run_id}.")
    if run.summary.status == "quarantined":
        raise WorkbenchError(
            f"Run {run_id} of {source.name} was quarantined and shipped nothing, so it cannot be confirmed."
        )
    schemas, count = {v.number: v.rules.schema for v in store.sources.versions(source.id)}, 0
    with store.transaction():
        for page in store.runs.pages(run_id):
            job.step("Confirming pages", count, run.summary.pages)
            if not page.held and store.pages.take_in(page.page):
                # A saved page's answers test the newest rules, so an older version's values must not replace them.
                own, outdated = store.answers.of(page.page), page.version != source.version
                if own and (own.complete or outdated):
                    store.answers.put(page.page, own, run.started_at)
                elif not (outdated and store.pages.entry(page.page).saved):
                    answers = confirmed(schemas[page.version], page.reading.texts, own or Answers(), {})
                    store.answers.put(page.page, answers, run.started_at)
                count += 1
        store.runs.confirm(run_id)
    return count
