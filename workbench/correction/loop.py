"""The correction loop: compare with the answer key, diagnose, learn, and compare again."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from threading import Event

from workbench.correction.advisers import Brief, Call, Judge, Proposer
from workbench.correction.conflicts import with_conflicts
from workbench.correction.diagnosis import Mismatch
from workbench.correction.equivalence import Equivalent, equivalents
from workbench.correction.gate import conflicts_in, mismatches_in
from workbench.learning.asking import ASKED_AMONG, worth_checking
from workbench.learning.examples import Example, Study
from workbench.learning.guesses.again import guess_again
from workbench.learning.layouts import spread
from workbench.learning.learner import Learner
from workbench.learning.marking import Seen, seen_with
from workbench.learning.regularities import with_regularities
from workbench.learning.search.options import Search
from workbench.learning.widening import with_answered_rows
from workbench.runtime.checks.problems import Problem
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.sentences import Change, changes

MAX_ATTEMPTS = 3
_RANKED_ON = 14  # saved pages; more add time and change little


@dataclass(frozen=True)
class Attempt:
    number: int
    mismatches: list[Mismatch]  # what it set out to mend
    remaining: list[Mismatch] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    error: str | None = None  # of a request to the model
    by_model: bool = False  # a read that the model proposed was kept
    finished: bool = False


@dataclass(frozen=True)
class Outcome:
    rules: Ruleset | None  # None when the correction failed
    attempts: list[Attempt]
    mismatches: list[Mismatch]  # what is still wrong
    ask_next: Page | None = None
    conflicts: list[Problem] = field(default_factory=list)  # constraints that confirmed values break
    equivalents: list[Equivalent] = field(default_factory=list)
    seen: list[Seen] = field(default_factory=list, repr=False, compare=False)  # the examples, before and after


def checker(cancel: Event | None) -> Callable[[], None]:
    def check() -> None:
        if cancel and cancel.is_set():
            raise Cancelled

    return check


@collector_paused()
def correct(
    schema: Schema,
    examples: Sequence[Example],
    pages: Sequence[Page] = (),
    rules: Ruleset | None = None,
    *,
    proposer: Proposer | None = None,
    judge: Judge | None = None,
    progress: Callable[[Attempt], None] = lambda attempt: None,
    cancel: Event | None = None,
    settled: Collection[str] = (),
    keep_both: bool = False,
) -> Outcome:
    """Learn rules that reproduce the examples, starting from `rules`. `pages` are the site's other saved pages.

    `progress` gets each attempt as it starts and as it ends. Setting `cancel` raises Cancelled.
    If anything was learned, fields with no answer are then guessed again, but for those whose ids are `settled`.
    Two answers that name different things fail, unless `keep_both` allows one read for each.
    """
    if not examples:
        raise WorkbenchError("There is nothing to learn from. Give the values of at least one page.")
    check = checker(cancel)
    studies = []
    for example in examples:
        check()
        example.check(schema)
        studies.append(Study.of(example))
    taught = {example.page for example in examples}
    saved = spread([page for page in pages if page not in taught], ASKED_AMONG)
    others = {page: Study.of(page) for page in saved}
    learner = Learner(studies, [others[page] for page in spread(saved, _RANKED_ON)], Search(check))
    rules = rules.with_schema(schema) if rules else Ruleset(schema=schema)
    start = rules
    mismatches = mismatches_in(rules, studies)
    seen = [seen_with(rules, study) for study in studies]
    if mismatches:
        rules, studies = with_answered_rows(rules, studies)
        learner.studies = studies
    attempts: list[Attempt] = []
    if not mismatches:
        calmed = learner.mend(rules)  # no read changes: it only stops doubting what is now confirmed
        if not mismatches_in(calmed, studies):
            rules = calmed
    while mismatches and len(attempts) < MAX_ATTEMPTS:
        attempt = Attempt(len(attempts) + 1, mismatches)
        progress(attempt)
        rules, attempt = _attempt(attempt, rules, learner, proposer)
        attempts.append(attempt)
        progress(attempt)
        mismatches = attempt.remaining
        # The learner gives the same answer to the same question, and a model may not.
        if not (attempt.calls and not attempt.error) and not _worth_another(attempt):
            break
    if attempts:
        mismatches = with_conflicts(start, rules, studies, mismatches, keep_both)
        attempts[-1] = replace(attempts[-1], remaining=mismatches)
    if mismatches:
        found, calls = equivalents(rules, mismatches, judge)
        attempts[-1] = replace(attempts[-1], calls=attempts[-1].calls + calls)
        check()
        return Outcome(None, attempts, mismatches, equivalents=found)
    if attempts:
        rules = guess_again(start, rules, studies, learner.others, learner.search, settled)
    rules = with_regularities(rules, studies, learner.others, start, learner.open_rows)
    asked = worth_checking(rules, list(taught), list(others.values()), learner.rivals)
    check()
    seen += [seen_with(rules, study) for study in studies]
    outcome = Outcome(rules, attempts, [], asked, conflicts_in(rules, studies), seen=seen)
    for study in (*studies, *others.values()):
        study.document.release()
    return outcome


def _worth_another(attempt: Attempt) -> bool:
    """Only if what is wrong now was not wrong before, or a field that is still wrong has a new rule."""
    before = {(m.page, m.field, m.row) for m in attempt.mismatches}
    changed = {change.field for change in attempt.changes}
    return any((m.page, m.field, m.row) not in before or m.field in changed for m in attempt.remaining)


def _attempt(attempt: Attempt, start: Ruleset, learner: Learner, proposer: Proposer | None) -> tuple[Ruleset, Attempt]:
    rules = learner.mend(start)
    remaining = mismatches_in(rules, learner.studies)
    if remaining and proposer:
        wrong = {mismatch.page for mismatch in remaining}
        shown = [study for study in learner.studies if attempt.number == 1 or study.page in wrong]
        proposal = proposer.propose(Brief(rules, shown, remaining))
        learner.search.check()
        attempt = replace(attempt, calls=list(proposal.calls), error=proposal.error)
        if proposal.reads or proposal.rows:
            # Its reads compete with the learner's and face the same answers and anchors.
            search = replace(learner.search, offered=proposal.reads, offered_rows=proposal.rows)
            advised = replace(learner, search=search).mend(rules)
            left = mismatches_in(advised, learner.studies)
            if len(left) < len(remaining):
                rules, remaining = advised, left
                attempt = replace(attempt, by_model=True)
    return rules, replace(attempt, remaining=remaining, changes=changes(start, rules), finished=True)
