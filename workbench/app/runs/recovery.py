"""End a quarantine with the repair that was proposed: a person looks at what is unproved, and accepts it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.app.jobs import Job
from workbench.app.problems import facts_of
from workbench.app.review.answers import example_of
from workbench.app.review.approval import approve
from workbench.app.review.saved_pages import take_in
from workbench.app.runs.accepted import approval_keys, can_be_approved
from workbench.app.runs.releasing import is_confirmable
from workbench.app.runs.reports import RunReport, quarantined_snapshot
from workbench.learning.examples import Study
from workbench.learning.marking import mark
from workbench.runtime.checks.check import TextCheck
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import Result, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.texts import as_list
from workbench.runtime.shipping.gathering import sentences
from workbench.shell_words import shell_word
from workbench.store.models import Quarantine
from workbench.store.sources import Source
from workbench.store.store import Store

_OBSTACLES = 4  # are named at once
_BLANKS = (Kind.EMPTY, Kind.EMPTY_COLUMN, Kind.REQUIRED)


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
    report = quarantined_snapshot(store, source)
    if report is None or report.is_only_unusual:
        return None
    return held


def is_accepted_by(store: Store, source: Source, run: int) -> bool:
    """Return whether approving a run means accepting the repair that it proposed. `store` may be one member's.

    Among several members, it does not where the repair cannot be accepted, or the named member needs none.
    """
    held = open_proposal(store.whole, source)
    if held is None or held.run != run:
        return False
    if store.members.count(source.id) < 2 or not is_confirmable(store, source, run):
        return True
    offer = proposed(store.whole, source)
    is_concerned = store.member is None or store.member.id == held.member
    return is_concerned and offer is not None and not obstacle(offer.rules.schema, offer.result)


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
    if obstacle(offer.rules.schema, offer.result):
        return f"Give the right value for {offer.page.title}, or null, with: workbench correct {name} ANSWERS.jsonl"
    return f"If that is right, accept it with: workbench approve {name} --run {offer.held.run}"


def obstacle(schema: Schema, result: Result) -> str | None:
    """Return what a look cannot settle, if that touches most rows."""
    problems = [problem for problem in result.problems if _needs_an_answer(schema, result, problem)]
    rows = {problem.row for problem in problems}
    if None in rows or 2 * len(rows) > len(result.records):
        return " ".join(sentences(problems, len(result.records) > 1)[:_OBSTACLES])
    return None


def _needs_an_answer(schema: Schema, result: Result, problem: Problem) -> bool:
    """Return whether it is an open choice, a text that gives no value, or the loss of a value that matters."""
    if problem.field and problem.kind in _BLANKS:
        field = schema.field(problem.field)
        return field.is_typed or field.key or schema.requires(field)
    return not can_be_approved(result, problem)


def _as_accepted(rules: Ruleset, result: Result) -> Ruleset:
    """Return the rules without what they expect of a field and the accepted page contradicts in most rows."""
    variant = rules.variant(result.variant)
    mended = {}
    for field in rules.schema.read_fields:
        rule = variant.rule(field.id)
        texts = [text for row in result.texts for text in as_list(row[field.name])]
        if not texts and (rule.filled or rule.expected):
            mended[field.id] = replace(rule, filled=False, expected=False)
        elif odd := [check for check in rule.usual if isinstance(check, TextCheck) and _doubts_most(check, texts)]:
            mended[field.id] = replace(rule, usual=tuple(check for check in rule.usual if check not in odd))
    return rules.with_variant(result.variant, variant.with_rules(mended))


def _doubts_most(check: TextCheck, texts: list[str]) -> bool:
    return 2 * sum(check.oddity(text) is not None for text in texts) > len(texts)


def accept_repair(store: Store, source: Source, job: Job) -> RunReport:
    """Approve the proposal, make the page that failed known-good, and run the run's pages again."""
    from workbench.app.runs.fellows import oddities_of, release_alike  # the window opens without these
    from workbench.app.runs.running import run_source

    with store.transaction():
        store.sources.check_current(source.id, source.version)
        offer = proposed(store, store.sources.get(source.id))
        if offer is None or not (offer.held.page and offer.held.proposal) or offer.held != source.quarantine:
            raise WorkbenchError(f"The repair that was proposed for {source.name} no longer stands. Look at it again.")
        if reason := obstacle(offer.rules.schema, offer.result):
            raise WorkbenchError(f"The repair cannot be accepted as it is. {reason} {next_command(offer)}")
        take_in(store, offer.held.page)
        proposer = offer.held.proposer or "the learner"
        side = store.side_of(offer.held.page)
        rules = side.with_part(offer.held.proposal, _as_accepted(offer.rules, offer.result))
        version = store.sources.add_version(source.id, source.version, rules, proposer, "Repaired after a redesign")
        shown = quarantined_snapshot(store, source)
        oddities = oddities_of(shown, version) if shown and not side.is_linked else set()
        notes = _set_aside_old_pages(side, source, side.part_of(rules), offer.held.page)
        place = offer.page.url or offer.page.name
        for key in approval_keys(offer.rules.schema, offer.result, offer.result.problems, place):
            side.runs.accept(source.id, key)
        approve(store, store.sources.get(source.id), job=job, pages=[offer.held.page])
    report = run_source(store, store.sources.get(source.id), job, again=True)
    report = release_alike(report, oddities, offer.result.variant, job)
    return replace(report, notes=(*notes, *report.notes))


def _set_aside_old_pages(store: Store, source: Source, rules: Ruleset, new_page: int) -> list[str]:
    """Take out of the review each old page that the repair misreads, since nothing tells its layout from the new one.

    Its answers were right, so they are kept with it. Returns a sentence for each page.
    """
    notes = []
    for id, answers in store.answers.key(source.id).items():
        example = example_of(rules.schema, store.pages.load(id), answers)
        if id != new_page and mark(rules, Study.of(example)).differences:
            store.pages.set_aside(id)
            notes.append(
                f"The repaired rules cannot read {example.page.title}, which has the old layout. "
                "It is no longer a saved page, and its answers are kept with it."
            )
    return notes
