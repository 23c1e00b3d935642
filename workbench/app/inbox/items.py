"""What the inbox is made of: an item in its list, the card that shows it, and the answers on that card."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

from workbench.app.delivery.catching_up import deliver_changes
from workbench.app.jobs import Job
from workbench.app.members.health import Member
from workbench.app.review.saved_pages import take_in
from workbench.app.runs.quarantines import Side
from workbench.app.runs.reports import RunReport
from workbench.app.runs.source_lines import Condition
from workbench.runtime.documents.document import Node
from workbench.store.sources import Source
from workbench.store.store import Store

CORRECT = "Correct on the page"


class View(Enum):
    RECORDS = auto()
    QUARANTINE = auto()
    RUNS = auto()
    MEMBERS = auto()
    TARGETS = auto()
    COLLECTION = auto()


@dataclass(frozen=True)
class Link:
    """A place in the window, where the work goes on that one key cannot do."""

    view: View
    id: int  # of a source, or of a collection
    member: int | None = None
    page: int | None = None
    row: int = 0
    field: str = ""


@dataclass(frozen=True)
class Outcome:
    sentence: str = ""
    link: Link | None = None


@dataclass(frozen=True)
class Answer:
    text: str
    work: Callable[[Job], Outcome]
    warning: str = ""  # must be agreed to first


@dataclass(frozen=True)
class Place:
    """Where a record stands on its page."""

    side: Side  # the page, with the values to outline
    rows: Sequence[Node] = ()  # the record's own elements
    asked: Sequence[Node] = ()  # the rows that a question is about


@dataclass(frozen=True)
class Card:
    reason: str
    answers: Sequence[Answer]
    has_likely: bool = True  # the first answer is the likely one. Otherwise the analyst must choose.
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    doubted: frozenset[str] = frozenset()  # the names of fields
    place: Place | None = None  # of the row in hand
    raw: str = ""  # a feed's entry, which has no page to show


@dataclass(frozen=True)
class Item:
    cause: Hashable  # stays the same for as long as the cause does
    condition: Condition
    heading: str
    whose: str
    count: int  # of the records or members that it is about
    card: Callable[[int, Job], Card] = field(compare=False)  # with that row in hand. It reads pages, so it is slow.
    source: int | None = None  # whose held records these are


def opening(text: str, link: Link) -> Answer:
    return Answer(text, lambda job: Outcome(link=link))


def correcting(store: Store, source: Source, page: int, row: int | None, name: str | None) -> Answer:
    """Return the answer that opens a run's page in the workspace, on this value."""

    def work(job: Job) -> Outcome:
        take_in(store.whole, page)
        return Outcome(link=Link(View.RECORDS, source.id, None, page, row or 0, name or ""))

    return Answer(CORRECT, work)


def followed_up(store: Store, source: Source, run: Callable[[Job], RunReport], job: Job) -> Outcome:
    """Make a run, with its deliveries and alerts, and say how it ended."""
    from workbench.app.runs.follow_up import FollowUp  # the window opens without it

    follow_up = FollowUp(store.whole)
    with follow_up.around(source, job):
        report = run(job)
    return Outcome(" ".join([f"{source.name}: {report.sentence}", *report.notes, *follow_up.failures]))


def run_anew(store: Store, id: int, job: Job, again: bool = False, members: Sequence[Member] | None = None) -> Outcome:
    """Run a source under the rules that it has by now. `again` reads the last run's pages, and fetches nothing."""
    from workbench.app.runs.running import run_source  # the window opens without it

    source = store.sources.get(id)
    return followed_up(store, source, partial(run_source, store, source, again=again, members=members), job)


def confirm_all(snapshots: Sequence[RunReport], job: Job) -> Outcome:
    """Say that these snapshots of one source are right, and deliver what that ships."""
    sentences = [snapshot.confirm(job).sentence for snapshot in snapshots]
    if len(sentences) > 1:
        sentences = [f"Confirmed {len(snapshots):,} members."]
    deliveries = deliver_changes(snapshots[0].store.whole, [snapshots[0].source.id], job)
    return Outcome(" ".join([*sentences, *deliveries.done, *deliveries.failures]))
