"""End a quarantine with the repair that was proposed: a person looks at what is unproved, and accepts it."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.problems import facts_of
from workbench.app.review.approval import approve
from workbench.app.review.saved_pages import take_in
from workbench.app.runs.releasing import can_be_released, is_unusual
from workbench.app.runs.reports import RunReport
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import Result, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.gathering import sentences
from workbench.shell_words import shell_word
from workbench.store.models import Quarantine
from workbench.store.sources import Source
from workbench.store.store import Store

_OBSTACLES = 4  # are named at once


@dataclass(frozen=True)
class Proposed:
    """The page that failed, as the proposed repair reads it."""

    source: Source
    held: Quarantine
    rules: Ruleset  # the part of the repair that reads this page
    page: Page
    result: Result

    def facts(self) -> dict[str, object]:
        return {
            "run": self.held.run,
            "page": self.page.title,
            "proved": self.held.reproduced,
            "unproved": self.held.unproved,
            "texts": self.result.texts,
            "problems": list(map(facts_of, self.result.problems)),
        }


def open_proposal(store: Store, source: Source) -> Quarantine | None:
    """The quarantine, while its proposal is the way out: no rules are newer, and the run is not just unusual."""
    held = source.quarantine
    if held is None or held.proposal is None or held.page is None or held.version != source.version:
        return None
    run = store.runs.get(source.id, held.run)
    if run is None or can_be_released(store, run):
        return None
    return held


def proposed(store: Store, source: Source) -> Proposed | None:
    held = open_proposal(store, source)
    if held is None or held.proposal is None or held.page is None:
        return None
    page = store.pages.load(held.page)
    rules = store.side_of(held.page).part_of(held.proposal)
    return Proposed(source, held, rules, page, trace(rules, page, page.parse()).result)


def what_to_check(held: Quarantine) -> str:
    sentences = [f"Check {unproved}." for unproved in held.unproved] or ["Check the values."]
    if held.reproduced:
        sentences.append(f"Proved: {', '.join(held.reproduced)}.")
    return " ".join(sentences)


def where_to_look(source: Source) -> str:
    return f"A repair is proposed. See what it reads with: workbench show {shell_word(source.name)}"


def next_command(offer: Proposed) -> str:
    name = shell_word(offer.source.name)
    if obstacle(offer.result):
        return f"Give the right value for {offer.page.title}, or null, with: workbench correct {name} ANSWERS.jsonl"
    return f"If that is right, accept it with: workbench approve {name} --run {offer.held.run}"


def obstacle(result: Result) -> str | None:
    """What a look cannot settle, such as a column that was always full and is now empty."""
    problems = [problem for problem in result.problems if not is_unusual(problem) or not result.records]
    rows = {problem.row for problem in problems}
    if None in rows or 2 * len(rows) > len(result.records):
        return " ".join(sentences(problems, len(result.records) > 1)[:_OBSTACLES])
    return None


def accept_repair(store: Store, source: Source, job: Job) -> RunReport:
    """Approve the proposal, make the page that failed known-good, and run the run's pages again."""
    from workbench.app.runs.running import run_source  # the window opens without it

    with store.transaction():
        store.sources.check_current(source.id, source.version)
        offer = proposed(store, store.sources.get(source.id))
        if offer is None or not (offer.held.page and offer.held.proposal) or offer.held != source.quarantine:
            raise WorkbenchError(f"The repair that was proposed for {source.name} no longer stands. Look at it again.")
        if reason := obstacle(offer.result):
            raise WorkbenchError(f"The repair cannot be accepted as it is. {reason} {next_command(offer)}")
        take_in(store, offer.held.page)
        proposer = offer.held.proposer or "the learner"
        store.sources.add_version(source.id, source.version, offer.held.proposal, proposer, "Repaired after a redesign")
        approve(store, store.sources.get(source.id), job=job, pages=[offer.held.page])
    return run_source(store, store.sources.get(source.id), job, again=True)
