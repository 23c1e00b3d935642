"""Let the rules learn from an approved run, so that they do not raise the same doubt about tomorrow's values."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.app.jobs import Job
from workbench.app.readings import read_page
from workbench.app.review.answers import example_of
from workbench.correction.loop import correct
from workbench.learning.examples import Example
from workbench.runtime.checks.problems import Basis
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.showings import without_shares
from workbench.store.pages import PageGone
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_MOST_PAGES = 8  # of one run; more would add time, and show the same doubts again


def learn_from_approval(store: Store, source: Source, run: Run, job: Job) -> int | None:
    """Approve a version that reads the run's pages as they shipped, with fewer doubts, and return its number.

    Returns None if there is no such version, or if the analyst has changed the rules since the run.
    """
    if not source.version == source.approved == run.summary.version:
        return None
    before = rules = store.sources.rules(source.id, source.version)
    if rules.schema.feed:
        return None
    for side in store.sides(before):
        if shipped := _shipped_with_doubts(side, run):
            rules = side.with_part(rules, _calmed(side, source, side.part_of(before), shipped, job))
    if rules == before:
        return None
    version = store.sources.add_version(source.id, source.version, rules, "the learner", f"Learned from run {run.id}")
    store.sources.approve(source.id, version)
    return version


def _shipped_with_doubts(store: Store, run: Run) -> list[Example]:
    """Return the pages that ship in full although the rules doubt them, each with all that was read on it."""
    examples: list[Example] = []
    for page in store.runs.pages(run.id, merged=False):
        is_doubted = any(problem.kind.basis is Basis.LEARNED for problem in page.reading.problems)
        if not is_doubted or page.held or page.withheld:
            continue
        records = [{name: text for name, text in without_shares(row).items() if text} for row in page.reading.texts]
        try:
            examples.append(Example(store.pages.load(page.page), records))
        except PageGone:
            continue
        if len(examples) == _MOST_PAGES:
            break
    return examples


def _calmed(store: Store, source: Source, rules: Ruleset, shipped: Sequence[Example], job: Job) -> Ruleset:
    """Return the rules that a correction gives with these pages as answers, unless it changes a value or helps none."""
    key = store.answers.key(source.id)
    examples = [example_of(rules.schema, store.pages.load(id), answers) for id, answers in key.items()]
    job.step("Learning from the approval")
    calmed = correct(rules.schema, [*examples, *shipped], rules=rules, cancel=job.cancel).rules
    if calmed is None:
        return rules
    fewer_doubts = 0
    for example in shipped:
        old, new = read_page(rules, example.page), read_page(calmed, example.page)
        if new.records != old.records:
            return rules
        fewer_doubts += len(old.problems) - len(new.problems)
    return calmed if fewer_doubts > 0 else rules
