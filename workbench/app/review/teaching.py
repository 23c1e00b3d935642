"""Give a source's answers to the correction loop. Values approved in bulk yield to an answer given on purpose."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_advisers
from workbench.app.review.answers import (
    Key,
    example_of,
    incomplete,
    shown_fields,
    unanswered,
    with_records,
    without_bulk,
    without_cells,
)
from workbench.app.review.versions import settled_fields, without_rules
from workbench.correction.advisers import Judge, Proposer
from workbench.correction.diagnosis import Diagnosis, Mismatch
from workbench.correction.gate import broken_answers
from workbench.correction.loop import Attempt, Outcome, correct
from workbench.learning.examples import Example
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.texts import Text, as_list
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Yielded:
    """An approved value that the new rules do not reproduce, and that a commit takes out of known-good."""

    page_name: str
    field: str
    value: Text


@dataclass(frozen=True)
class Taught:
    outcome: Outcome
    unruled: list[str]  # the names of the fields that lose their last positive answer
    answers: dict[int, Answers] = field(default_factory=dict)  # to store, for the pages where that is new
    yielded: list[Yielded] = field(default_factory=list)


def teach(
    store: Store, source: Source, rules: Ruleset, drafts: Key, pages: Mapping[int, Page], job: Job, keep_both: bool
) -> Taught:
    """Run the correction loop from these rules, on the stored answers and the drafts of these pages."""
    stored = store.answers.key(source.id)
    wanted = {id: answers for id, answers in {**stored, **drafts}.items() if id in pages}
    proposer, judge = chosen_advisers(store, job.cancel)
    teaching = _Teaching(rules, stored, wanted, pages, job, proposer, judge, settled_fields(store, source), keep_both)
    outcome, given = teaching.run()
    for attempt in outcome.attempts:
        store.sources.log_calls(source.id, attempt.calls)
    withdrawn = teaching.withdrawn(given)
    unruled = [known.name for known in rules.schema.fields if known.id in withdrawn]
    learned = outcome.rules
    if learned is None:
        return Taught(outcome, unruled)
    answers = {id: draft for id, draft in drafts.items() if id in pages}
    yielded = []
    for id, whole in wanted.items():
        if given[id] != whole:
            answers[id] = _still_standing(learned, pages[id], whole, given[id])
            yielded += _lost_values(learned.schema, pages[id].title, whole, answers[id])
    ids = {learned.schema.field(value.field).id for value in yielded}
    for entry in store.pages.confirmed(source.id):
        if ids and not entry.saved:
            known = store.answers.of(entry.id) or Answers()
            answers[entry.id] = _without_contradicted(learned, store.pages.load(entry.id), known, ids)
            yielded += _lost_values(learned.schema, entry.name, known, answers[entry.id])
    return Taught(outcome, unruled, answers, yielded)


def broken_by(store: Store, rules: Ruleset, key: Key) -> dict[int, list[Mismatch]]:
    """Return by page the answers that a source's rules do not reproduce. Pages that they do not read are left out."""
    broken = {}
    for id, answers in key.items():
        side = store.side_of(id)
        if answers.is_empty or (side.is_linked and not rules.schema.followed):
            continue
        part = side.part_of(rules)
        if mismatches := broken_answers(part, [example_of(part.schema, store.pages.load(id), answers)]):
            broken[id] = mismatches
    return broken


@dataclass(frozen=True)
class _Teaching:
    rules: Ruleset  # to start from
    stored: Key
    wanted: Key  # the stored answers, with the edits
    pages: Mapping[int, Page]
    job: Job
    proposer: Proposer | None = None
    judge: Judge | None = None
    settled: Collection[str] = ()  # the ids of the fields that get no new guess
    keep_both: bool = False  # answers that conflict are meant so

    def run(self) -> tuple[Outcome, Key]:
        """Return the loop's outcome, and the answers that it was given once those in its way were set aside."""
        taught = self.wanted
        outcome = self._learn(taught, [], self.job.on_attempt)
        blamed: set[str] = set()
        while outcome.rules is None and not _is_hopeless(outcome):
            blamed |= {self.rules.schema.field(mismatch.field).id for mismatch in outcome.mismatches}
            fewer = _set_aside(taught, blamed)
            if fewer is None:
                break
            taught = fewer
            outcome = self._learn(taught, outcome.attempts, self.job.on_attempt)
        return self._unpatched(outcome, taught) or (outcome, taught)

    def withdrawn(self, taught: Key) -> set[str]:
        """Return the ids of the fields that have lost their last positive answer. A feed's rules rest on none."""
        if self.rules.schema.feed:
            return set()
        return shown_fields(self.stored) - shown_fields(taught)

    def _unpatched(self, outcome: Outcome, taught: Key) -> tuple[Outcome, Key] | None:
        """Return plainer rules, if these keep wrong approved values alive with a further read for each.

        If the other answers give fewer reads, which find a value in each of those places, the approved values yield.
        Where they find none, the further reads serve pages that really differ.
        """
        if outcome.rules is None or len(outcome.rules.variants) != len(self.rules.variants):
            return None
        reads = _read_counts(outcome.rules)
        fewer = _set_aside(taught, reads - _read_counts(self.rules))
        if fewer is None:
            return None
        attempts: list[Attempt] = []
        plainer = replace(self, proposer=None, judge=None)._learn(fewer, outcome.attempts, attempts.append)
        if plainer.rules is None or _read_counts(plainer.rules).total() >= reads.total():
            return None
        for mismatch in broken_answers(plainer.rules, self._examples(taught, ())):
            if mismatch.row is None or not mismatch.extracted:
                return None
        for attempt in attempts:
            self.job.on_attempt(attempt)
        return plainer, fewer

    def _learn(self, taught: Key, earlier: list[Attempt], progress: Callable[[Attempt], None]) -> Outcome:
        """Run the loop once. A withdrawn field loses its rule, and is not learned again from blanks."""
        withdrawn = self.withdrawn(taught)

        def numbered(attempt: Attempt) -> Attempt:
            return replace(attempt, number=len(earlier) + attempt.number)

        self.job.step("Learning")
        outcome = correct(
            self.rules.schema,
            self._examples(taught, withdrawn),
            list(self.pages.values()),
            without_rules(self.rules, withdrawn),
            proposer=self.proposer,
            judge=self.judge,
            progress=lambda attempt: progress(numbered(attempt)),
            cancel=self.job.cancel,
            settled={*self.settled, *withdrawn},
            keep_both=self.keep_both,
        )
        rules = outcome.rules and without_rules(outcome.rules, withdrawn)
        return replace(outcome, rules=rules, attempts=[*earlier, *map(numbered, outcome.attempts)])

    def _examples(self, taught: Key, left_out: Collection[str]) -> list[Example]:
        examples = []
        for id, answers in taught.items():
            if not answers.is_empty:
                records = [unanswered(record, left_out) for record in answers.records]
                examples.append(example_of(self.rules.schema, self.pages[id], with_records(answers, records)))
        return examples


def _set_aside(taught: Key, ids: Collection[str]) -> Key | None:
    """Return the answers without these fields' approved values, or None if that changes nothing or leaves nothing."""
    fewer = {page: without_bulk(answers, ids) for page, answers in taught.items()}
    if not ids or fewer == taught or all(answers.is_empty for answers in fewer.values()):
        return None
    return fewer


def _is_hopeless(outcome: Outcome) -> bool:
    """Return whether all that failed are values that are not on their pages, which no other value's yielding mends."""
    return all(mismatch.diagnosis is Diagnosis.VALUE_NOT_ON_PAGE for mismatch in outcome.mismatches)


def _read_counts(rules: Ruleset) -> Counter[str]:
    counts: Counter[str] = Counter()
    for variant in rules.variants:
        for id, rule in variant.fields.items():
            counts[id] += len(rule.reads)
    return counts


def reproduced_part(rules: Ruleset, page: Page, answers: Answers) -> Answers:
    """Return the answers that remain true of these rules."""
    while not answers.is_empty:
        mismatches = broken_answers(rules, [example_of(rules.schema, page, answers)])
        if not mismatches:
            return answers
        rest = _without_broken(rules.schema, answers, mismatches)
        if rest == answers:
            break
        answers = rest
    return Answers()


def _without_broken(schema: Schema, answers: Answers, mismatches: Sequence[Mismatch]) -> Answers:
    cells: dict[int, set[str]] = defaultdict(set)
    for mismatch in mismatches:
        if mismatch.row is not None:
            cells[mismatch.row].add(schema.field(mismatch.field).id)
    rest = without_cells(answers, cells)
    if rest != answers:
        return rest
    if cells:  # with no value to blame, it is their rows that are not found
        found = [record for number, record in enumerate(answers.records) if number not in cells]
        return with_records(incomplete(answers), found)
    if answers.complete:
        return incomplete(answers)
    return answers.model_copy(update={"rejected": ()})


def _still_standing(rules: Ruleset, page: Page, answers: Answers, taught: Answers) -> Answers:
    """Return the answers that were taught, with each value that was set aside and is reproduced all the same."""
    kept = reproduced_part(rules, page, answers)
    if _values(taught) - _values(kept) or kept.rejected != taught.rejected:
        return taught
    return kept


def _without_contradicted(rules: Ruleset, page: Page, answers: Answers, ids: Collection[str]) -> Answers:
    """Return a confirmed run's answers for a page, less these fields' approved values that now differ."""
    cells: dict[int, set[str]] = defaultdict(set)
    for mismatch in broken_answers(rules, [example_of(rules.schema, page, answers)]):
        id = rules.schema.field(mismatch.field).id
        if mismatch.row is not None and id in ids and id in answers.records[mismatch.row].in_bulk:
            cells[mismatch.row].add(id)
    return without_cells(answers, cells)


def _lost_values(schema: Schema, name: str, before: Answers, after: Answers) -> list[Yielded]:
    names = {known.id: known.name for known in schema.fields}
    lost = []
    for id, texts in (_values(before) - _values(after)).elements():
        if id in names:
            lost.append(Yielded(name, names[id], list(texts)))
    return lost


def _values(answers: Answers) -> Counter[tuple[str, tuple[str, ...]]]:
    values: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for record in answers.records:
        values.update((id, tuple(as_list(value))) for id, value in record.values.items())
    return values
