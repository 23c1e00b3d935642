"""Give a source's answers to the correction loop, and set aside approved values where they are in its way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from workbench.app.jobs import Job
from workbench.app.review.answers import example_of, shown_fields, unanswered, with_records
from workbench.app.review.forgetting import without_rules
from workbench.app.review.yielding import without_bulk
from workbench.correction.advisers import Judge, Proposer
from workbench.correction.diagnosis import Diagnosis
from workbench.correction.gate import broken_answers
from workbench.correction.loop import Attempt, Outcome, correct
from workbench.learning.examples import Example
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers

Key = dict[int, Answers]


@dataclass(frozen=True)
class Teaching:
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
        """The outcome, and the answers that it was taught."""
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
        """The ids of the fields that have lost their last positive answer. A feed's rules rest on none."""
        if self.rules.schema.feed:
            return set()
        return shown_fields(self.stored) - shown_fields(taught)

    def _unpatched(self, outcome: Outcome, taught: Key) -> tuple[Outcome, Key] | None:
        """Rules can keep wrong approved values alive with a further read for each.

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
        """A withdrawn field loses its rule, and is not learned again from blanks."""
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
    """The answers without these fields' approved values. None if that is no change, or leaves nothing to learn from."""
    fewer = {page: without_bulk(answers, ids) for page, answers in taught.items()}
    if not ids or fewer == taught or all(answers.is_empty for answers in fewer.values()):
        return None
    return fewer


def _is_hopeless(outcome: Outcome) -> bool:
    """No other value stands in the way of one that is not on its page."""
    return all(mismatch.diagnosis is Diagnosis.VALUE_NOT_ON_PAGE for mismatch in outcome.mismatches)


def _read_counts(rules: Ruleset) -> Counter[str]:
    counts: Counter[str] = Counter()
    for variant in rules.variants:
        for id, rule in variant.fields.items():
            counts[id] += len(rule.reads)
    return counts
