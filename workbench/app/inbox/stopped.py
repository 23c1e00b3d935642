"""The items for sources and members whose last run shipped nothing."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from workbench.app.inbox.held import accepting_as_empty, row_answers
from workbench.app.inbox.items import (
    CORRECT,
    Answer,
    Card,
    Item,
    Link,
    Outcome,
    Place,
    View,
    confirm_all,
    followed_up,
    opening,
    run_anew,
)
from workbench.app.jobs import Job
from workbench.app.members.health import Member, some_of
from workbench.app.runs.quarantines import Case, Way, case_of, in_brief, take_in_failed, way_out, with_case_of
from workbench.app.runs.recovery import accept_repair
from workbench.app.runs.reports import RunReport, quarantined_snapshot
from workbench.app.runs.source_lines import Condition
from workbench.runtime.documents.text import shortened
from workbench.runtime.errors import WorkbenchError
from workbench.store.sources import Source
from workbench.store.store import Store

_HEADINGS = {
    Way.ACCEPT: "The page changed, and a repair is ready",
    Way.RELEASE: "The records are unlike earlier days",
    Way.ANSWER: "Some rows may not be wanted, or not be read",
    Way.RUN_AGAIN: "The site did not give the page",
    Way.ANOTHERS: "It may be another member's list",
    Way.SIGN_IN: "The site wants a sign-in",
    Way.RECORD: "A recorded step no longer fits",
    Way.PICK_LINK: "The link to the file is gone",
    Way.CORRECT: "The page could not be read",
    Way.NEWER_RULES: "Newer rules have not run yet",
}
_PARTICULARS = re.compile(r"\S*[./]\w\S*|\d+")  # addresses, hosts, files and counts
_FINDINGS = 3


@dataclass(frozen=True)
class Stop:
    source: Source  # with the quarantine of this member
    member: Member | None
    way: Way
    snapshot: RunReport | None

    @property
    def name(self) -> str:
        return " / ".join(filter(None, (self.source.name, self.member.name if self.member else "")))

    @property
    def reason(self) -> str:
        assert self.source.quarantine is not None
        return in_brief(" ".join(self.source.quarantine.reasons[:1]))

    @property
    def cause(self) -> Hashable:
        """Return what it has in common with the stops that one answer serves. A lost network stops many sources."""
        if self.way is Way.RUN_AGAIN:
            return self.way, _PARTICULARS.sub("", self.reason)
        if self.way in (Way.RELEASE, Way.CORRECT) and self.snapshot:
            return self.way, self.source.id, frozenset((one.kind, one.field) for _, one in self.snapshot.held())
        return self.way, self.source.id


def stops_of(store: Store, source: Source, members: Sequence[Member | None]) -> Iterator[Stop]:
    """Yield the stop of each of these members, or with None that of the source itself."""
    for member in members:
        own = with_case_of(store, source.id, member.id if member else None)
        if own.quarantine:
            yield Stop(own, member, way_out(store, own), quarantined_snapshot(store, own))


def stopped_items(store: Store, stops: Sequence[Stop]) -> Iterator[Item]:
    causes: dict[Hashable, list[Stop]] = {}
    for stop in stops:
        causes.setdefault(stop.cause, []).append(stop)
    for cause, alike in causes.items():
        whose = some_of([stop.name for stop in alike])
        card = partial(_card, store, alike)
        yield Item(cause, Condition.QUARANTINED, _HEADINGS[alike[0].way], whose, len(alike), card)


def _card(store: Store, stops: Sequence[Stop], number: int, job: Job) -> Card:
    """Return the card of one stop with its records, or of several with a line for each."""
    is_listed = len(stops) > 1 and stops[0].way is not Way.ACCEPT
    stop = stops[min(number, len(stops) - 1) if is_listed else 0]
    case = case_of(store, stop.source.id, job, stop.member.id if stop.member else None)
    card = (
        _with_newer_rules(store, stop)
        if case is None
        else _of_case(store, stops, stop, case, 0 if is_listed else number)
    )
    if is_listed:
        return replace(card, headings=["Shipped nothing", "Why"], rows=[[one.name, one.reason] for one in stops])
    return card


def _with_newer_rules(store: Store, stop: Stop) -> Card:
    source = stop.source
    if source.approved != source.version:
        reason = f"{stop.reason} The newer rules are a draft. Check them, and save."
        return Card(reason, [opening("Finish the review", Link(View.RECORDS, source.id))])
    reason = f"{stop.reason} Newer rules have been saved since."
    return Card(reason, [Answer("Use the new rules", partial(run_anew, store, source.id, again=True))])


def _of_case(store: Store, stops: Sequence[Stop], stop: Stop, case: Case, row: int) -> Card:
    findings = [shortened(sentence, 240) for sentence in case.unproved[:_FINDINGS]]
    if more := len(case.unproved) - len(findings):
        findings.append(f"“See why” has {more:,} more.")
    if case.proved:
        findings.append(f"These agree with the page before: {', '.join(case.proved)}.")
    place = None
    if case.after:
        outlines = [one for one in case.after.outlines if one.row == (row or case.first_doubt[0])]
        place = Place(replace(case.after, outlines=outlines), asked=case.asked)
    is_said_by_the_heading = case.way in (Way.ACCEPT, Way.RUN_AGAIN) and findings
    reason = " ".join(findings if is_said_by_the_heading else [case.advice, *findings])
    answers = _answers(store, stops, stop, case)
    return Card(reason, answers, True, case.headings, case.rows, frozenset(case.doubted), place)


def _answers(store: Store, stops: Sequence[Stop], stop: Stop, case: Case) -> list[Answer]:
    source = case.source
    why = opening("See why", Link(View.QUARANTINE, source.id, stop.member.id if stop.member else None))
    correct = Answer(CORRECT, partial(_correct, store, case))
    again = Answer("Run again", partial(_run_again, store, [stop]))
    right = Answer("This is right", partial(confirm_all, [case.run]))
    if case.way is Way.ACCEPT:
        accept = partial(followed_up, store, source, partial(accept_repair, store, source))
        return [Answer("Accept the repair", accept), correct, why]
    if case.way is Way.RELEASE and stops[1:]:
        every = partial(confirm_all, [one.snapshot for one in stops if one.snapshot])
        return [Answer(f"All {len(stops):,} are right", every), replace(right, text="Only this one is"), correct, why]
    if case.way is Way.RELEASE:
        return [right, correct, why]
    if case.question:
        return [*row_answers(store, source, case.question, correct), why]
    if case.way in (Way.RUN_AGAIN, Way.ANOTHERS):
        return [Answer("Run again", partial(_run_again, store, stops)), why]
    if case.way is Way.CORRECT:
        return [correct, again, why, *accepting_as_empty(store, case.run)]
    return [why, again]


def _correct(store: Store, case: Case, job: Job) -> Outcome:
    take_in_failed(store, case)
    return Outcome(link=Link(View.RECORDS, case.source.id, None, case.page, *case.first_doubt))


def _run_again(store: Store, stops: Sequence[Stop], job: Job) -> Outcome:
    """Fetch what was stopped, and no other member. A source that fails keeps no other from its run."""
    sentences = []
    for id in dict.fromkeys(stop.source.id for stop in stops):
        members = [stop.member for stop in stops if stop.source.id == id and stop.member]
        try:
            sentences.append(run_anew(store, id, job, members=members or None).sentence)
        except WorkbenchError as error:
            job.check()
            sentences.append(str(error))
    return Outcome(" ".join(sentences))
