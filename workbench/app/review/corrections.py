"""Run the correction loop on a source's edits, and commit the result."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import zip_longest

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_model
from workbench.app.readings import read_page
from workbench.app.review.answers import example_of, merged, unapplied, with_value, without_fields
from workbench.app.review.approval import approve
from workbench.correction.loop import Outcome, correct
from workbench.llm.judge import ModelJudge
from workbench.llm.proposer import ModelProposer
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.sentences import changes
from workbench.runtime.rules.values import Text
from workbench.store.models import Answers, Reading
from workbench.store.sources import Source
from workbench.store.store import Store

Record = dict[str, Text]


@dataclass(frozen=True)
class ValueChange:
    page: int
    row: int
    field: str
    before: Text
    after: Text
    edited: bool  # the analyst gave this value


@dataclass(frozen=True)
class Correction:
    """A finished loop, or another proposal put to the gate. Nothing is stored until it is committed."""

    source: Source
    outcome: Outcome
    key: dict[int, Answers]  # the stored answers that it started from
    edits: dict[int, Answers] = field(default_factory=dict)  # the drafts that it applied
    proposer: str = "the learner"
    readings: dict[int, Reading] = field(default_factory=dict)
    changes: list[ValueChange] = field(default_factory=list)
    ask_next: int | None = None

    @property
    def failed_fields(self) -> set[str]:
        return {mismatch.field for mismatch in self.outcome.mismatches}

    @property
    def lost(self) -> int:
        """How many values would go, with nothing in their place."""
        return sum(bool(change.before) and not change.after and not change.edited for change in self.changes)

    @property
    def missing(self) -> list[str]:
        """The required fields that would be missing on some saved page."""
        problems = (problem for reading in self.readings.values() for problem in reading.problems)
        return list(dict.fromkeys(p.field for p in problems if p.kind == "required" and p.field))

    @property
    def failure(self) -> str:
        mismatches = self.outcome.mismatches
        fields, pages = len(self.failed_fields), len({mismatch.page for mismatch in mismatches})
        text = f"{counted(fields, 'field')} on {counted(pages, 'page')} still differ{'s' * (fields == 1)}."
        odd = {mismatch.page.title for mismatch in mismatches if mismatch.other_layout}
        if odd:
            return f"{text} Another layout is the likely cause: nothing is found on {', '.join(sorted(odd)[:3])}."
        first = f"{mismatches[0].field}: {shortened(mismatches[0].advice, 200)}"
        return f"{text} Another layout is not the likely cause. {first}"


def starting_rules(store: Store, source: Source) -> Ruleset:
    """The newest version, or the repair that is proposed for it while the source is quarantined."""
    held = source.quarantine
    if held and held.proposal and held.version == source.version and held.page and store.pages.entry(held.page).saved:
        return held.proposal
    return store.sources.rules(source.id, source.version)


def try_correction(
    store: Store, source: Source, edits: Mapping[int, Answers], job: Job, accept_equivalent: bool = False
) -> Correction:
    """Log a correction, and run the loop. Whatever happens, no rule, answer or record changes."""
    logged = store.sources.begin_correction(source.id)
    state, message = "failed", "An unexpected error stopped it."
    try:
        correction = _loop(store, source, dict(edits), job)
        if accept_equivalent and correction.outcome.equivalents:
            again = _loop(store, source, with_equivalents(store, correction), job)
            attempts = correction.outcome.attempts + again.outcome.attempts
            correction = replace(again, outcome=replace(again.outcome, attempts=attempts))
        state, message = ("passed", "") if correction.outcome.rules else ("failed", correction.failure)
        return correction
    except WorkbenchError as error:
        state, message = "cancelled" if isinstance(error, Cancelled) else "failed", str(error)
        raise
    except KeyboardInterrupt:
        state = "cancelled"
        raise
    finally:
        store.sources.end_correction(logged, state, message)


def _loop(store: Store, source: Source, edits: dict[int, Answers], job: Job) -> Correction:
    rules, key = starting_rules(store, source), store.answers.key(source.id)
    schema, pages = rules.schema, saved_pages(store, source, job)
    answers = key | {id: merged(schema, key.get(id), draft) for id, draft in edits.items()}
    examples = [example_of(schema, pages[id], given) for id, given in answers.items() if id in pages]
    model = chosen_model(store, job.cancel)
    job.step("Learning")
    outcome = correct(
        schema,
        examples,
        list(pages.values()),
        rules,
        proposer=ModelProposer(model) if model else None,
        judge=ModelJudge(model) if model else None,
        progress=job.on_attempt,
        cancel=job.cancel,
    )
    store.sources.log_calls(source.id, [call for attempt in outcome.attempts for call in attempt.calls])
    proposer = "the learner and the model" if any(attempt.by_model for attempt in outcome.attempts) else "the learner"
    asked = next((id for id, page in pages.items() if page is outcome.ask_next), None)
    return previewed(store, Correction(source, outcome, key, edits, proposer, ask_next=asked), pages, job)


def saved_pages(store: Store, source: Source, job: Job) -> dict[int, Page]:
    entries, pages = store.pages.saved(source.id), {}
    for number, entry in enumerate(entries):
        job.step("Loading pages", number, len(entries))
        pages[entry.id] = store.pages.load(entry.id)
    return pages


def previewed(store: Store, correction: Correction, pages: Mapping[int, Page], job: Job) -> Correction:
    """Add what the new rules read on every saved page, and each value that would change."""
    source, rules = correction.source, correction.outcome.rules
    if rules is None:
        return correction
    current = store.sources.rules(source.id, source.version)
    old_names = {f.id: f.name for f in current.schema.fields}
    readings, found = {}, []
    for number, (id, page) in enumerate(pages.items()):
        job.step("Checking the other pages", number, len(pages))
        before = store.pages.reading(id, source.version) or read_page(current, page)
        readings[id], edit = read_page(rules, page), correction.edits.get(id, Answers())
        given = set() if rules.schema.is_listing else {field for record in edit.records for field in record.values}
        for row, old, new in _aligned(before.texts, readings[id].texts):
            pairs = ((f, old.get(old_names.get(f.id, "")), new.get(f.name)) for f in rules.schema.fields)
            found += [ValueChange(id, row, f.name, a, b, f.id in given) for f, a, b in pairs if a != b]
    return replace(correction, readings=readings, changes=found)


def _aligned(before: list[Record], after: list[Record]) -> Iterator[tuple[int, Record, Record]]:
    """Rows side by side, so that one row more or less does not make all later ones look changed."""
    blocks = [("replace", 0, len(before), 0, len(after))]
    if len(before) != len(after):
        blocks = list(SequenceMatcher(None, list(map(str, before)), list(map(str, after))).get_opcodes())
    for _, start, end, new_start, new_end in blocks:
        pairs = zip_longest(before[start:end], after[new_start:new_end], fillvalue=Record())
        yield from ((row, old, new) for row, (old, new) in enumerate(pairs, new_start))


def commit(store: Store, correction: Correction, also_approve: bool = False) -> int:
    """Write the rules, the answers and the records in one transaction. Returns the version."""
    source, rules = correction.source, correction.outcome.rules
    if rules is None:
        raise WorkbenchError("Only a correction that reproduces every answer can be committed.")
    with store.transaction():
        store.sources.check_current(source.id, source.version)
        if store.answers.key(source.id) != correction.key:
            raise WorkbenchError(
                f"The answers of {source.name} have changed since this was tried. Apply the edits again."
            )
        current, version = store.sources.rules(source.id, source.version), source.version
        if rules != current:
            names = ", ".join(dict.fromkeys(change.field for change in changes(current, rules)))
            note = f"Corrected {names}" if names else "Updated what is usual"
            version = store.sources.add_version(source.id, source.version, rules, correction.proposer, note)
        drafts = store.answers.drafts(source.id)
        for id, edit in correction.edits.items():
            answers = merged(rules.schema, correction.key.get(id), edit)
            store.answers.put(id, answers)
            if id in drafts:
                store.answers.set_draft(id, unapplied(rules.schema, answers, drafts[id]))
        for id, reading in correction.readings.items():
            store.pages.set_reading(id, version, reading)
        store.sources.dismiss_failures(source.id)
        if also_approve:
            approve(store, store.sources.get(source.id))
        return version


def with_equivalents(store: Store, correction: Correction) -> dict[int, Answers]:
    """The edits, with the page's own text in place of each answer that it is equivalent to."""
    schema = store.sources.rules(correction.source.id, correction.source.version).schema
    ids = {entry.digest: entry.id for entry in store.pages.saved(correction.source.id)}
    edits = dict(correction.edits)
    for equivalent in correction.outcome.equivalents:
        mismatch = equivalent.mismatch
        page = ids[mismatch.page.digest]
        answers = edits.get(page) or correction.key[page]
        edits[page] = with_value(answers, mismatch.row or 0, schema.field(mismatch.field).id, equivalent.text)
    return edits


def working_edits(store: Store, correction: Correction) -> dict[int, Answers]:
    """The edits of a failed correction, less those of the fields that failed."""
    schema = store.sources.rules(correction.source.id, correction.source.version).schema
    failed: Collection[str] = [schema.field(name).id for name in correction.failed_fields]
    edits = {
        id: _reverted(edit, correction.key.get(id), failed, schema.is_listing) for id, edit in correction.edits.items()
    }
    return {
        id: edit
        for id, edit in edits.items()
        if any(r.values for r in edit.records) and unapplied(schema, correction.key.get(id), edit)
    }


def _reverted(edit: Answers, stored: Answers | None, failed: Collection[str], listing: bool) -> Answers:
    """A listing's draft also holds its stored answers, which must stay."""
    rest = without_fields(edit, failed)
    for number, record in enumerate(
        stored.records if stored and listing and len(stored.records) <= len(edit.records) else ()
    ):
        for id in (id for id in failed if id in record.values):
            rest = with_value(rest, number, id, record.values[id])
    return rest
