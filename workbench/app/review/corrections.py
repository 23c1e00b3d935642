"""Run the correction loop on a source's edits, and commit the result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_advisers
from workbench.app.readings import read_page
from workbench.app.review.answers import (
    answered,
    with_record,
)
from workbench.app.review.approval import approve
from workbench.app.review.drafts import store_answers
from workbench.app.review.forgetting import settled_fields
from workbench.app.review.linked_pages import with_saved_agreement
from workbench.app.review.preview import ValueChange, edited_places, renamed, value_changes
from workbench.app.review.teaching import Teaching
from workbench.app.review.yielding import (
    Yielded,
    lost_values,
    still_standing,
    without_contradicted,
)
from workbench.correction.loop import Outcome
from workbench.runtime.checks.problems import Kind
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.sentences import changes
from workbench.runtime.shipping.readings import Reading
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Correction:
    """A finished loop, or another proposal put to the gate. Nothing is stored until it is committed."""

    source: Source
    outcome: Outcome
    key: dict[int, Answers]  # the stored answers that it started from
    edits: dict[int, Answers] = field(default_factory=dict)  # the drafts that it applied
    proposer: str = "the learner"
    taught: dict[int, Answers] = field(default_factory=dict)  # what the loop was given, and its mismatches refer to
    answers: dict[int, Answers] = field(default_factory=dict)  # what a commit stores, for the pages where that is new
    yielded: list[Yielded] = field(default_factory=list)
    unruled: list[str] = field(default_factory=list)  # the fields whose last positive answer it withdraws
    page_names: dict[int, str] = field(default_factory=dict)
    readings: dict[int, Reading] = field(default_factory=dict)
    changes: list[ValueChange] = field(default_factory=list)
    ask_next: int | None = None
    is_linked: bool = False  # it is about the pages that the rows link to

    @property
    def failed_fields(self) -> set[str]:
        return {mismatch.field for mismatch in self.outcome.mismatches}

    @property
    def can_keep_both(self) -> bool:
        """Whether it failed only because answers conflict, and rules can reproduce them all the same."""
        return bool(self.outcome.mismatches) and all(mismatch.can_keep for mismatch in self.outcome.mismatches)

    @property
    def other_changes(self) -> list[ValueChange]:
        return [change for change in self.changes if not change.edited]

    @property
    def lost(self) -> int:
        """How many values would go, with nothing in their place."""
        return sum(bool(change.before) and not change.after for change in self.other_changes)

    @property
    def missing(self) -> list[str]:
        """The required fields that would be missing on some saved page."""
        names = []
        for reading in self.readings.values():
            names += [problem.field or "" for problem in reading.problems if problem.kind is Kind.REQUIRED]
        return list(dict.fromkeys(names))

    @property
    def failure(self) -> str:
        mismatches = self.outcome.mismatches
        if mismatches[0].conflict:
            return f"{mismatches[0].field}: {mismatches[0].advice}"
        pages = counted(len({mismatch.page for mismatch in mismatches}), "page")
        verb = "differs" if len(self.failed_fields) == 1 else "differ"
        text = f"{counted(len(self.failed_fields), 'field')} on {pages} still {verb}."
        odd = {mismatch.page.title for mismatch in mismatches if mismatch.other_layout}
        if odd:
            return f"{text} Another layout is the likely cause: nothing is found on {', '.join(sorted(odd)[:3])}."
        first = f"{mismatches[0].field}: {shortened(mismatches[0].advice, 200)}"
        return f"{text} Another layout is not the likely cause. {first}"


def starting_rules(store: Store, source: Source) -> Ruleset:
    """The newest version, or the repair that is proposed for it while the source is quarantined."""
    held = source.quarantine
    if held and held.proposal and held.version == source.version and _is_its_side(store, held.page):
        pages = {page.page for page in store.runs.pages(held.run, held_only=True)}
        if any(entry.id in pages for entry in store.pages.saved(source.id)):
            return held.proposal
    return store.sources.rules(source.id, source.version)


def _is_its_side(store: Store, page: int | None) -> bool:
    return page is None or store.pages.entry(page).linked == store.is_linked


def try_correction(
    store: Store,
    source: Source,
    edits: Mapping[int, Answers],
    job: Job,
    accept_equivalent: bool = False,
    keep_both: bool = False,
    start: Ruleset | None = None,
) -> Correction:
    """Log a correction, and run the loop from `start`. Whatever happens, no rule, answer or record changes."""
    start = start or starting_rules(store, source)
    logged = store.sources.begin_correction(source.id)
    state = "failed"
    message = "An unexpected error stopped it."
    try:
        correction = _loop(store, source, start, dict(edits), job, keep_both)
        if accept_equivalent and correction.outcome.equivalents:
            again = _loop(store, source, start, with_equivalents(store, correction), job, keep_both)
            attempts = correction.outcome.attempts + again.outcome.attempts
            correction = replace(again, outcome=replace(again.outcome, attempts=attempts))
        if correction.outcome.rules:
            state = "passed"
            message = ""
        else:
            message = correction.failure
        return correction
    except WorkbenchError as error:
        if isinstance(error, Cancelled):
            state = "cancelled"
        message = str(error)
        raise
    except KeyboardInterrupt:
        state = "cancelled"
        raise
    finally:
        store.sources.end_correction(logged, state, message)


def _loop(
    store: Store, source: Source, rules: Ruleset, edits: dict[int, Answers], job: Job, keep_both: bool
) -> Correction:
    key = store.answers.key(source.id)
    pages = saved_pages(store, source, job)
    wanted = {id: answers for id, answers in (key | edits).items() if id in pages}
    teaching = Teaching(
        rules, key, wanted, pages, job, *chosen_advisers(store, job.cancel), settled_fields(store, source), keep_both
    )
    outcome, taught = teaching.run()
    for attempt in outcome.attempts:
        store.sources.log_calls(source.id, attempt.calls)
    proposer = "the learner"
    if any(attempt.by_model for attempt in outcome.attempts):
        proposer = "the learner and the model"
    withdrawn = teaching.withdrawn(taught)
    unruled = [f.name for f in rules.schema.fields if f.id in withdrawn]
    asked = next((id for id, page in pages.items() if page is outcome.ask_next), None)
    correction = Correction(source, outcome, key, edits, proposer, taught, unruled=unruled, ask_next=asked)
    correction = replace(correction, is_linked=store.is_linked)
    return previewed(store, _with_answers(store, correction, wanted, pages), pages, job)


def _with_answers(
    store: Store, correction: Correction, wanted: Mapping[int, Answers], pages: Mapping[int, Page]
) -> Correction:
    """Add the answers to store, and the approved values that yield."""
    rules = correction.outcome.rules
    if rules is None:
        return correction
    answers = dict(correction.edits)
    yielded = []
    for id, given in wanted.items():
        if correction.taught[id] != given:
            answers[id] = still_standing(rules, pages[id], given, correction.taught[id])
            yielded += lost_values(rules.schema, id, pages[id].title, given, answers[id])
    ids = {rules.schema.field(value.field).id for value in yielded}
    for entry in store.pages.confirmed(correction.source.id):
        if ids and not entry.saved:
            known = store.answers.of(entry.id) or Answers()
            answers[entry.id] = without_contradicted(rules, store.pages.load(entry.id), known, ids)
            yielded += lost_values(rules.schema, entry.id, entry.name, known, answers[entry.id])
    return replace(correction, answers=answers, yielded=yielded)


def saved_pages(store: Store, source: Source, job: Job) -> dict[int, Page]:
    entries = store.pages.saved(source.id)
    pages = {}
    for number, entry in enumerate(entries):
        job.step("Loading pages", number, len(entries))
        pages[entry.id] = store.pages.load(entry.id)
    return pages


def previewed(store: Store, correction: Correction, pages: Mapping[int, Page], job: Job) -> Correction:
    """Add what the new rules read on every saved page, and each value that would change."""
    source = correction.source
    rules = correction.outcome.rules
    if rules is None:
        return correction
    current = store.sources.rules(source.id, source.version)
    seen = correction.outcome.seen
    readings = {}
    found: list[ValueChange] = []
    for number, (id, page) in enumerate(pages.items()):
        job.step("Checking the other pages", number, len(pages))
        old = store.pages.reading(id, source.version) or read_page(current, page, seen)
        readings[id] = read_page(rules, page, seen)
        edited = set()
        if id in correction.edits and not correction.edits[id].is_empty:
            edited = edited_places(rules, page, correction.edits[id], correction.key.get(id, Answers()), seen)
        before = renamed(old.texts, current.schema, rules.schema)
        found += value_changes(rules.schema, id, before, readings[id].texts, edited, _rejections(correction, id))
    names = {id: page.title for id, page in pages.items()}
    return replace(correction, readings=readings, changes=found, page_names=names)


def _rejections(correction: Correction, page: int) -> int:
    """How many rows the edits say are no records."""
    if page not in correction.edits:
        return 0
    return len(correction.edits[page].rejected) - len(correction.key.get(page, Answers()).rejected)


def commit(store: Store, correction: Correction, also_approve: bool = False) -> int:
    """Write the rules, the answers and the records in one transaction. Returns the version."""
    source = correction.source
    rules = correction.outcome.rules
    if rules is None:
        raise WorkbenchError("Only a correction that reproduces every answer can be committed.")
    with store.transaction():
        store.sources.check_current(source.id, source.version)
        if store.answers.key(source.id) != correction.key:
            raise WorkbenchError(
                f"The answers of {source.name} have changed since this was tried. Apply the edits again."
            )
        sources = store.whole.sources
        current = sources.rules(source.id, source.version)
        if store.is_linked:
            rules = current.with_linked(rules)
        version = source.version
        if rules != current:
            rules = with_saved_agreement(store, source.id, rules)
            version = sources.add_version(source.id, version, rules, correction.proposer, _note(current, rules))
        for id, answers in correction.answers.items():
            if id in correction.edits and store.answers.draft(id) == correction.edits[id]:
                store.answers.set_draft(id, None)
            store_answers(store, id, answers)
        for id, reading in correction.readings.items():
            store.pages.set_reading(id, version, reading)
        store.sources.dismiss_failures(source.id)
        if also_approve:
            approve(store.whole, sources.get(source.id))
        return version


def _note(current: Ruleset, rules: Ruleset) -> str:
    names = dict.fromkeys(change.field for change in changes(current, rules))
    if not names:
        return "Updated what is usual"
    return f"Corrected {', '.join(names)}"


def with_equivalents(store: Store, correction: Correction) -> dict[int, Answers]:
    """The edits, with the page's own text in place of each answer that it is equivalent to."""
    schema = store.sources.rules(correction.source.id, correction.source.version).schema
    ids = {store.pages.load(id): id for id in correction.taught}
    edits = dict(correction.edits)
    for equivalent in correction.outcome.equivalents:
        mismatch = equivalent.mismatch
        page = ids[mismatch.page]
        answers = edits.get(page) or correction.key[page]
        id = schema.field(mismatch.field).id
        for number, record in enumerate(answers.records):  # setting approved rows aside may have moved it up
            if record.values.get(id) == mismatch.expected and number >= (mismatch.row or 0):
                answers = with_record(answers, number, answered(record, id, equivalent.text, record.anchors.get(id)))
                edits[page] = answers
                break
    return edits
