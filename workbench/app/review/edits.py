"""An edit is one frozen value. `preview_of` puts it through the gate, and `commit` stores what passed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.app.jobs import Job
from workbench.app.readings import read_page
from workbench.app.review.answers import NO_ANSWERS, Key, answered, store_answers, whole_key, with_record
from workbench.app.review.linked_pages import (
    linked_page_ids,
    merged_reading,
    moved_to_linked_pages,
    with_saved_agreement,
)
from workbench.app.review.saved_pages import load_saved_pages
from workbench.app.review.teaching import Yielded, broken_by, teach
from workbench.app.review.value_changes import ValueChange, edited_places, renamed, value_changes
from workbench.app.review.versions import ANALYST, starting_rules
from workbench.app.sources.render_offers import offer_for_values
from workbench.correction.loop import Outcome
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.sentences import changes
from workbench.runtime.shipping.readings import Reading
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

Pages = Mapping[Store, Mapping[int, Page]]  # a source's saved pages by id, for each side of the store that has some


@dataclass(frozen=True)
class Edit:
    """All that the analyst proposes for a source and has not yet saved."""

    drafts: Key = field(default_factory=dict)  # each edited page's answers, with its clicks and rejected rows
    rules: Ruleset | None = None  # changed by hand, in a rule or in the schema
    learns: bool = True  # rules may change to fit the drafts; if not, they must fit them as they are
    keep_both: bool = False  # answers that conflict are meant so
    accept_equivalent: bool = False  # the page's text replaces an answer that means the same
    relax: bool = False  # constraints that the answers break are dropped
    note: str = ""  # for History, which otherwise names the fields whose rules changed

    @property
    def is_empty(self) -> bool:
        return not self.drafts and self.rules is None


@dataclass(frozen=True)
class Preview:
    """What an edit comes to. Nothing of it is stored until it is committed."""

    source: Source
    edit: Edit  # as it was applied: a row's value may have moved to its linked page
    key: Key  # the stored answers that it started from
    outcome: Outcome
    answers: Key  # what a commit stores, for the pages where that is new
    proposer: str = ANALYST
    yielded: Sequence[Yielded] = ()
    unruled: Sequence[str] = ()  # the names of the fields whose last positive answer it withdraws
    ask_next: Sequence[Page] = ()  # the pages that would teach most
    page_names: Mapping[int, str] = field(default_factory=dict)
    readings: Mapping[int, Reading] = field(default_factory=dict)
    changes: Sequence[ValueChange] = ()
    render_offer: str = ""  # why running the page's scripts may help an edit that failed

    @property
    def rules(self) -> Ruleset | None:
        """Return the source's new rules, or None if the edit did not pass the gate."""
        return self.outcome.rules

    @property
    def failed_fields(self) -> set[str]:
        return {mismatch.field for mismatch in self.outcome.mismatches}

    @property
    def can_keep_both(self) -> bool:
        """Return whether it failed only because answers conflict, and rules can reproduce them all the same."""
        return bool(self.outcome.mismatches) and all(mismatch.can_keep for mismatch in self.outcome.mismatches)

    @property
    def other_changes(self) -> list[ValueChange]:
        """Return the changes to values that the analyst did not give."""
        return [change for change in self.changes if not change.edited]

    @property
    def lost(self) -> list[ValueChange]:
        """Return the values that would go, with nothing in their place."""
        return [change for change in self.other_changes if change.before and not change.after]

    @property
    def missing(self) -> list[str]:
        """Return the names of the required fields that would be missing on some saved page."""
        names = []
        for reading in self.readings.values():
            names += [problem.field or "" for problem in reading.problems if problem.kind is Kind.REQUIRED]
        return list(dict.fromkeys(names))

    @property
    def failure(self) -> str:
        """Return why no rules were found, in a sentence or two."""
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


def preview_of(store: Store, source: Source, edit: Edit, job: Job) -> Preview:
    """Return what an edit would do to the source. Whatever happens, no rule, answer or record changes."""
    preview = _untried(store, source, edit)
    pages = _saved_pages(store, preview, job)
    if edit.drafts and edit.learns:
        preview = _learned_and_logged(store, preview, pages, job)
    if edit.rules and preview.rules:
        preview = _checked(store, preview)
    if preview.rules is None:
        return replace(preview, render_offer=offer_for_values(store, source, preview.outcome.mismatches))
    preview = _with_agreement(store, preview)
    if edit.relax:
        return relaxed(store, preview, job)
    return _with_changes(preview, pages, job)


def commit(store: Store, preview: Preview) -> int:
    """Write the rules, the answers and the readings in one transaction, and return the version."""
    source, rules = preview.source, preview.rules
    if rules is None:
        raise WorkbenchError("Only a correction that reproduces every answer can be committed.")
    with store.transaction():
        store.sources.check_current(source.id, source.version)
        if whole_key(store, source.id) != preview.key:
            raise WorkbenchError(
                f"The answers of {source.name} have changed since this was tried. Apply the edits again."
            )
        current = store.sources.rules(source.id, source.version)
        version = source.version
        if rules != current:
            note = preview.edit.note or _note(current, rules)
            version = store.sources.add_version(source.id, version, rules, preview.proposer, note)
        for page, answers in preview.answers.items():
            if store.answers.draft(page) == preview.edit.drafts.get(page):
                store.answers.set_draft(page, None)
            store_answers(store, page, answers)
        for page, reading in preview.readings.items():
            store.side_of(page).pages.set_reading(page, version, reading)
        store.sources.dismiss_failures(source.id)
        return version


def change_rules(store: Store, source: Source, rules: Ruleset, note: str) -> int:
    """Put changed fields or formats through the gate and commit them at once, and return the version."""
    with store.transaction():
        if rules == store.sources.rules(source.id, source.version):
            return source.version
        return commit(store, gated(store, source, rules, note))


def gated(store: Store, source: Source, rules: Ruleset, note: str) -> Preview:
    """Return the preview of changed fields or formats, or raise an error that names an answer which they break."""
    preview = _checked(store, _untried(store, source, Edit(rules=rules, note=note)))
    if preview.rules is None:
        first = preview.outcome.mismatches[0]
        raise WorkbenchError(
            f"That would break the answer for {first.field} on {first.page.title}. Change that answer first."
        )
    return preview


def _note(current: Ruleset, rules: Ruleset) -> str:
    names = dict.fromkeys(change.field for change in changes(current, rules))
    if not names:
        return "Updated what is usual"
    return f"Corrected {', '.join(names)}"


def _untried(store: Store, source: Source, edit: Edit) -> Preview:
    """Return the preview that each later step adds to."""
    rules = edit.rules or starting_rules(store, source, edit.drafts)
    return Preview(source, edit, whole_key(store, source.id), Outcome(rules, [], []), edit.drafts)


def _saved_pages(store: Store, preview: Preview, job: Job) -> Pages:
    assert preview.rules is not None
    return {side: load_saved_pages(side, preview.source, job) for side in store.sides(preview.rules)}


def _checked(store: Store, preview: Preview) -> Preview:
    """Fail the preview if its rules break a draft, or more of a page's stored answers than the present rules do."""
    assert preview.rules is not None
    source, drafts = preview.source, preview.edit.drafts
    key = {page: preview.answers.get(page, answers) for page, answers in {**preview.key, **drafts}.items()}
    broken = broken_by(store, preview.rules, key)
    current = store.sources.rules(source.id, source.version)
    already = broken_by(store, current, {page: key[page] for page in broken if page not in drafts})
    mismatches = []
    for page, found in broken.items():
        if len(found) > len(already.get(page, ())):
            mismatches += found
    if mismatches:
        return replace(preview, outcome=Outcome(None, [], mismatches), proposer=ANALYST)
    return preview


def _learned_and_logged(store: Store, start: Preview, pages: Pages, job: Job) -> Preview:
    """Learn from the drafts, and keep in the store how that ended, since a source's status tells of it."""
    logged = store.sources.begin_correction(start.source.id)
    state, message = "failed", "An unexpected error stopped it."
    try:
        preview = _learned(store, start, pages, job)
        state, message = ("passed", "") if preview.rules else ("failed", preview.failure)
        return preview
    except (Cancelled, KeyboardInterrupt) as stop:
        state, message = "cancelled", str(stop)
        raise
    except WorkbenchError as error:
        message = str(error)
        raise
    finally:
        store.sources.end_correction(logged, state, message)


def _learned(store: Store, start: Preview, pages: Pages, job: Job) -> Preview:
    """Learn from the drafts. A row's value that the list cannot give is tried on the row's linked page."""
    assert start.rules is not None
    preview = _learned_on_each_side(start, pages, job)
    own = set(pages[store].values())
    failed = {mismatch.field for mismatch in preview.outcome.mismatches if mismatch.page in own}
    drafts = moved_to_linked_pages(store, start.source, start.rules, preview.edit.drafts, failed)
    if drafts is None:
        return preview
    again = _learned_on_each_side(replace(start, edit=replace(start.edit, drafts=drafts), answers=drafts), pages, job)
    return again if again.rules else preview


def _learned_on_each_side(preview: Preview, pages: Pages, job: Job) -> Preview:
    """Learn the rules of the source's own pages, and then those of its linked pages, where each have drafts."""
    for side, saved in pages.items():
        if preview.rules is None or saved.keys().isdisjoint(preview.edit.drafts):
            continue
        learned = _learned_on(side, preview, saved, job)
        if preview.edit.accept_equivalent and learned.outcome.equivalents:
            edit = replace(preview.edit, drafts=with_equivalents(side.whole, learned))
            outcome = replace(preview.outcome, attempts=learned.outcome.attempts)
            learned = _learned_on(side, replace(preview, edit=edit, outcome=outcome), saved, job)
        preview = learned
    return preview


def _learned_on(side: Store, preview: Preview, pages: Mapping[int, Page], job: Job) -> Preview:
    """Add to a preview what the correction loop learns from one side's pages."""
    before, edit = preview.outcome, preview.edit
    assert before.rules is not None
    taught = teach(side, preview.source, side.part_of(before.rules), edit.drafts, pages, job, edit.keep_both)
    outcome = replace(
        taught.outcome,
        rules=taught.outcome.rules and side.with_part(before.rules, taught.outcome.rules),
        attempts=before.attempts + taught.outcome.attempts,
        conflicts=before.conflicts + taught.outcome.conflicts,
        seen=before.seen + taught.outcome.seen,
    )
    by_model = any(attempt.by_model for attempt in outcome.attempts)
    return replace(
        preview,
        outcome=outcome,
        answers={**preview.answers, **taught.answers},
        proposer="the learner and the model" if by_model else "the learner",
        yielded=[*preview.yielded, *taught.yielded],
        unruled=[*preview.unruled, *taught.unruled],
        ask_next=[*preview.ask_next, *filter(None, [outcome.ask_next])],
    )


def with_equivalents(store: Store, failed: Preview) -> dict[int, Answers]:
    """Return the drafts with the page's own text in place of each answer that it is equivalent to."""
    schema = store.sources.rules(failed.source.id, failed.source.version).schema
    drafts = dict(failed.edit.drafts)
    ids = {store.pages.load(id): id for id in {*failed.key, *drafts}}
    for equivalent in failed.outcome.equivalents:
        mismatch = equivalent.mismatch
        page = ids[mismatch.page]
        answers = drafts.get(page) or failed.key[page]
        id = schema.field(mismatch.field).id
        for number, record in enumerate(answers.records):  # setting approved rows aside may have moved it up
            if record.values.get(id) == mismatch.expected and number >= (mismatch.row or 0):
                corrected = answered(record, id, equivalent.text, record.anchors.get(id))
                drafts[page] = with_record(answers, number, corrected)
                break
    return drafts


def _with_agreement(store: Store, preview: Preview) -> Preview:
    """Note in new rules the fields in which rows differ from their linked pages."""
    source, rules = preview.source, preview.rules
    if rules is None or rules == store.sources.rules(source.id, source.version):
        return preview
    return replace(preview, outcome=replace(preview.outcome, rules=with_saved_agreement(store, source.id, rules)))


def relaxed(store: Store, preview: Preview, job: Job) -> Preview:
    """Return a preview that passed, without the constraints that its answers break. Nothing is learned again."""
    outcome = preview.outcome
    assert outcome.rules is not None
    rules = outcome.rules.with_schema(_without_constraints(outcome.rules.schema, outcome.conflicts))
    edit = replace(preview.edit, relax=True)
    preview = replace(preview, edit=edit, outcome=replace(outcome, rules=rules, conflicts=[]))
    return _with_changes(preview, _saved_pages(store, preview, job), job)


def _without_constraints(schema: Schema, conflicts: Sequence[Problem]) -> Schema:
    """Return the schema without the constraints that raised these problems."""
    fields = []
    for known in schema.fields:
        kinds = {problem.kind for problem in conflicts if problem.field == known.name}
        dropped: dict[str, object] = {kind.value: None for kind in kinds}
        if Kind.REQUIRED in kinds:
            dropped["required"] = False
        if kinds & {Kind.REQUIRED, Kind.KEY}:
            dropped["key"] = False
        fields.append(known.model_copy(update=dropped))
    schema = schema.model_copy(update={"fields": tuple(fields)})
    if any(problem.kind is Kind.MIN_ROWS for problem in conflicts):
        return schema.model_copy(update={"min_rows": 1})
    return schema


def _with_changes(preview: Preview, pages: Pages, job: Job) -> Preview:
    """Add what the new rules read on every saved page, and each value of a record that would change."""
    assert preview.rules is not None
    source, seen = preview.source, preview.outcome.seen
    names, old, new, edited = {}, {}, {}, {}
    for side, saved in pages.items():
        current, rules = side.sources.rules(source.id, source.version), side.part_of(preview.rules)
        for number, (id, page) in enumerate(saved.items()):
            job.step("Checking the other pages", number, len(saved))
            names[id] = page.title
            old[id] = side.pages.reading(id, source.version) or read_page(current, page, seen)
            new[id] = old[id] if rules == current else read_page(rules, page, seen)
            edited[id] = edited_places(rules, page, *_draft_and_stored(preview, id), seen)
    found: list[ValueChange] = []
    in_rows: set[int] = set()  # the linked pages whose values are told as those of their rows
    for side, saved in pages.items():
        current, rules = side.sources.rules(source.id, source.version), side.part_of(preview.rules)
        for id in [id for id in saved if id not in in_rows]:
            for row, linked in enumerate(linked_page_ids(side, source.id, rules, new[id].texts)):
                if linked in edited:
                    in_rows.add(linked)
                    edited[id].update((row, field_id) for _, field_id in edited[linked])
            texts = list(merged_reading(side, source, current, old[id], old).texts)
            before = renamed(texts, current.schema, rules.schema)
            after = list(merged_reading(side, source, rules, new[id], new).texts)
            draft, stored = _draft_and_stored(preview, id)
            rejected = len(draft.rejected) - len(stored.rejected)
            found += value_changes(rules.schema, id, before, after, edited[id], rejected)
    return replace(preview, page_names=names, readings=new, changes=found)


def _draft_and_stored(preview: Preview, page: int) -> tuple[Answers, Answers]:
    stored = preview.key.get(page, NO_ANSWERS)
    return preview.edit.drafts.get(page, stored), stored
