"""A quarantine as a person judges it: the page before and after, what was proved, and the one way out."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.app.jobs import Job
from workbench.app.review.saved_pages import take_in
from workbench.app.runs import recovery
from workbench.app.runs.reports import RunReport, quarantined_snapshot
from workbench.app.runs.row_questions import RowQuestion, open_question
from workbench.app.sources.render_offers import offer_for_held_page
from workbench.app.sources.sessions import step_screenshots
from workbench.healing.proof import UNCONFIRMED
from workbench.runtime.checks.snapshots.comparison import Comparison
from workbench.runtime.checks.snapshots.snapshot import shown
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.walk import LOST_FILE_LINK
from workbench.runtime.rules.extraction import Result, Traced, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import as_list
from workbench.runtime.shipping.gathering import sentences
from workbench.store.members import Member
from workbench.store.models import Quarantine
from workbench.store.pages import PageGone
from workbench.store.sources import Source
from workbench.store.store import Store

_FINDINGS = 6
_OUTLINED_ROWS = 100
_TAKEN_IN = 10
_NEW_LAYOUT = "If the layout has changed, click the values of one row."
_AS_BEFORE = "the same as on the page before, but nobody had confirmed that page, and no run had shipped it."
_EXPIRED = "Sign in again."


class Way(Enum):
    ACCEPT = auto()  # a repair is proposed
    RELEASE = auto()  # the run is only unusual
    ANSWER = auto()  # it asks whether some rows are wanted
    RUN_AGAIN = auto()  # the site gave no page, or a notice in its place
    ANOTHERS = auto()  # the site may have given another member's list
    SIGN_IN = auto()
    RECORD = auto()  # a browser step failed
    PICK_LINK = auto()  # the page no longer has the link to its file
    RENDER = auto()  # the site may now fill the page by script
    CORRECT = auto()
    NEWER_RULES = auto()


@dataclass(frozen=True)
class Outline:
    node: Node
    text: str
    column: int
    name: str
    row: int
    is_rival: bool = False  # the value may be this instead


@dataclass(frozen=True)
class Side:
    """A page, as some rules read it."""

    page: Page
    document: Document
    result: Result
    outlines: list[Outline]


@dataclass(frozen=True)
class Case:
    source: Source
    run: RunReport
    way: Way
    advice: str
    page: int | None = None
    before: Side | None = None
    after: Side | None = None
    proved: tuple[str, ...] = ()  # the names of fields
    unproved: list[str] = field(default_factory=list)  # sentences
    doubts: frozenset[tuple[int | None, str]] = frozenset()  # each a row, or None for all, and a field's name
    headings: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    screenshot: Path | None = None  # of the page at which a step failed
    first_doubt: tuple[int, str] = (0, "")  # its row and field
    question: RowQuestion | None = None
    asked: list[Node] = field(default_factory=list)  # the rows that the question is about, on the page `after`

    @property
    def member(self) -> Member | None:
        """The one of several members that it is about. A repair is about all whose pages have changed."""
        member = self.run.store.member
        return member if member and member.name and self.way is not Way.ACCEPT else None

    @property
    def title(self) -> str:
        return f"{(self.member or self.source).name} is quarantined"

    @property
    def doubted(self) -> set[str]:
        return {name for _, name in self.doubts}

    def is_doubted(self, row: int | None, name: str) -> bool:
        return (row, name) in self.doubts or (None, name) in self.doubts


def way_out(store: Store, source: Source) -> Way:
    """As far as it is known without reading the page."""
    held = source.quarantine
    assert held is not None
    report = quarantined_snapshot(store, source)
    if held.version != source.version or report is None:
        return Way.NEWER_RULES
    run = report.run
    if held.proposal is None and open_question(store, source, run):
        return Way.ANSWER
    if report.may_be_anothers:
        return Way.ANOTHERS
    if report.is_only_unusual:
        return Way.RELEASE
    if any(error.endswith(_EXPIRED) for error in run.summary.errors):
        return Way.SIGN_IN
    if any(LOST_FILE_LINK in error for error in run.summary.errors):
        return Way.PICK_LINK
    if held.page is None and _screenshots(store, source):
        return Way.RECORD
    if report.lacks_a_page or held.page is None:
        return Way.RUN_AGAIN
    if held.proposal:
        return Way.ACCEPT
    return Way.CORRECT


def _screenshots(store: Store, source: Source) -> list[Path]:
    route = store.sources.rules(source.id, source.version).route
    if not route.steps:
        return []
    return step_screenshots(route.urls)


def in_brief(reason: str) -> str:
    """Return a reason without a screenshot's path or a command to type, since the window has a picture or a button."""
    return "".join(reason.partition(" Screenshot: ")[0].partition(LOST_FILE_LINK)[:2])


def awaits_a_decision(source: Source) -> bool:
    """Whether it is quarantined, and nobody has changed its rules since."""
    return source.quarantine is not None and source.quarantine.version == source.version


def with_case_of(store: Store, source_id: int, member: int | None) -> Source:
    """Return a source with the quarantine of one of its members, or with None its own.

    A repair that is proposed on a fellow is the case of each member that the rules cannot read.
    """
    source = store.sources.get(source_id)
    held = source.quarantine
    if member is None or (held and held.member == member):
        return source
    own = store.of(store.members.get(member))
    for last in own.runs.history(source.id, 1):
        if last.summary.quarantined and held and held.proposal and not RunReport(own, source, last).can_be_released:
            return source
        if last.summary.quarantined:
            page = next((page.page for page in own.runs.pages(last.id, held_only=True)), None)
            case = Quarantine(
                run=last.id, version=source.version, reasons=last.summary.reasons, page=page, member=member
            )
            return replace(source, quarantine=case)
    return replace(source, quarantine=None)


def case_of(store: Store, source_id: int, job: Job, member: int | None = None) -> Case | None:
    source = with_case_of(store, source_id, member)
    held = source.quarantine
    if held is None or not awaits_a_decision(source):
        return None
    report = quarantined_snapshot(store, source)
    assert report is not None
    run = report.run
    way = way_out(store, source)
    case = Case(source, report, way, _ADVICE[way], held.page, unproved=list(map(in_brief, held.reasons[:_FINDINGS])))
    if way is Way.ANSWER and (question := open_question(store, source, run)):
        held = held.model_copy(update={"page": question.first[0]})
        case = replace(case, page=held.page, question=question, advice=f"{question.sentence} {case.advice}")
    if way is Way.RECORD:
        return replace(case, screenshot=_screenshots(store, source)[0])
    if way in (Way.SIGN_IN, Way.PICK_LINK):
        return case
    if (
        way in (Way.CORRECT, Way.RUN_AGAIN)
        and store.sources.get(source_id) == source
        and (offer := offer_for_held_page(store, source))
    ):
        case = replace(case, way=Way.RENDER, advice=offer)
    old_rules = store.sources.rules(source.id, held.version)
    new_rules = old_rules
    if way is Way.ACCEPT and held.proposal:
        new_rules = held.proposal
    store = store.side_of(held.page)
    old_rules, new_rules = store.part_of(old_rules), store.part_of(new_rules)
    old_page = held.old_page or _last_good_page(store if store.is_linked else report.store, source, held)
    old, new = styled_page(store, source, old_page), styled_page(store, source, held.page)
    if new is None and run.summary.of_saved_pages:
        return replace(case, way=Way.RUN_AGAIN, advice=_FILES_ARE_GONE)
    if new is None:
        return replace(case, way=Way.RUN_AGAIN, advice=_ADVICE[Way.RUN_AGAIN])
    job.check()
    after = _side(new, new_rules)
    before = None
    if old:
        before = _side(old, old_rules)
    asked = case.question.first[1].elements_in(after.document) if case.question else []
    case = replace(case, before=before, after=after, asked=asked)
    return _with_table(_with_findings(store, case, held, new_rules.schema), new_rules.schema)


_FILES_ARE_GONE = "Its files could not be read. If they have moved, open the source and use Run on files, under Runs."
_ADVICE = {
    Way.ACCEPT: "The page has changed, and a repair is ready. Check what could not be proved.",
    Way.RELEASE: "The page was read, but the records are unlike those of earlier runs. If they are right, say so.",
    Way.ANSWER: "They are outlined on the page, and your answer holds for later runs too.",
    Way.RUN_AGAIN: "The site did not give the page, and no correction mends that. Run it again later.",
    Way.ANOTHERS: "The site may have given another member's list, and no correction mends that. Run it again later.",
    Way.SIGN_IN: "The site wants a sign-in. Once you have signed in, it runs again.",
    Way.PICK_LINK: "The page no longer has the link to its file. Click the new link, and it runs again.",
    Way.RECORD: "A recorded step no longer fits the page. Once you have recorded it anew, it runs again.",
    Way.CORRECT: "If the rules misread the page, give the right value. If the page is wrong, run it again later.",
}


def take_in_failed(store: Store, case: Case) -> None:
    """A linked page comes with others that failed. By itself, its title would pass for a label of the new layout."""
    if case.page is None:
        return
    with store.transaction():
        take_in(store, case.page)
        if store.side_of(case.page).is_linked:
            for page in islice(store.linked.runs.pages(case.run.id, held_only=True), _TAKEN_IN):
                with suppress(PageGone):
                    take_in(store, page.page)


def _load(store: Store, page: int | None) -> Page | None:
    with suppress(PageGone):
        if page is not None:
            return store.pages.load(page, with_resources=True)
    return None


def _last_good_page(store: Store, source: Source, held: Quarantine) -> int | None:
    for run in store.runs.shipped(source.id, 1, held.run):
        for page in store.runs.pages(run.id):
            return page.page
    return next((id for id, _ in store.runs.known_good(source.id, 1) if id != held.page), None)


def styled_page(store: Store, source: Source, id: int | None) -> Page | None:
    """Return a run's page, if it is still kept. Runs keep no images, so it borrows from the newest saved page."""
    page = _load(store, id)
    styles = next((_load(store, entry.id) for entry in reversed(store.pages.saved(source.id))), None)
    if page and styles:
        return replace(page, resources={**styles.resources, **page.resources})
    return page


def _side(page: Page, rules: Ruleset) -> Side:
    document = page.parse()
    traced = trace(rules, page, document)
    rows = range(min(len(traced.entries), _OUTLINED_ROWS))
    return Side(page, document, traced.result, outlines_of(rules.schema, traced, rows))


def outlines_of(schema: Schema, traced: Traced, rows: Iterable[int]) -> list[Outline]:
    """Return where each value of these rows was read."""
    outlines = []
    for row in rows:
        for column, own in enumerate(schema.fields):
            cell = traced.entries[row].cells.get(own.id)
            if cell and cell.hits and cell.hits[0].nodes:
                outlines.append(Outline(cell.node, "" if own.is_link else cell.hits[0].text, column, own.name, row))
    return outlines


def _with_findings(store: Store, case: Case, held: Quarantine, schema: Schema) -> Case:
    assert case.after is not None
    result = case.after.result
    names = [own.name for own in schema.fields]
    problems = list(result.problems)
    doubts: list[tuple[int | None, str]] = []
    if case.way is Way.ACCEPT:
        as_before = [name for name in names if f"{name}: {UNCONFIRMED}" in held.unproved]
        reasons = [why for why in held.unproved if not why.endswith(UNCONFIRMED)]
        doubts = [(None, name) for name in names if any(why.startswith(f"{name}: ") for why in reasons)]
        unproved = [f"{why.rstrip('.')}." for why in reasons]
        if as_before:
            unproved.append(f"{', '.join(as_before)}: {_AS_BEFORE}")
        unproved += sentences(result.problems, schema.is_listing)[:_FINDINGS]
        case = replace(case, proved=held.reproduced, unproved=unproved or case.unproved)
        if recovery.obstacle(schema, result):
            advice = "The repair that was found leaves values unread. Give the right value in one row."
            case = replace(case, way=Way.CORRECT, advice=advice)
    else:
        for page in (store if store.is_linked else case.run.store).runs.pages(case.run.id, held_only=True):
            if page.page == case.page:
                problems += page.open_problems
        case = replace(case, unproved=[*case.unproved, *filter(None, [case.run.whole_note])])
        if case.way is Way.CORRECT and case.before and case.before.result.records and not result.records:
            had = len(case.before.result.records)
            case = replace(case, advice=f"No record is found, where the page before had {had:,}. {_NEW_LAYOUT}")
    doubts = [(problem.row, problem.field) for problem in problems if problem.field in names] + doubts
    first = next(((row or 0, name) for row, name in doubts), (0, ""))
    return replace(case, doubts=frozenset(doubts), first_doubt=first)


def _with_table(case: Case, schema: Schema) -> Case:
    """The new records, with each doubted value beside what the same record had before.

    A field that only the page before had keeps its column, so that its loss shows.
    """
    assert case.after is not None
    new = case.after.result.records
    old: dict[int, dict[str, Any]] = {}
    if case.before and schema.is_listing and new and case.before.result.records:
        earlier = case.before.result.records
        old = {now: earlier[then] for then, now in Comparison.of(schema, earlier, new).pairs}
    read = [texts for side in (case.before, case.after) if side for texts in side.result.texts]
    headings = []
    rows: list[list[str]] = [[] for _ in new]
    for own in schema.fields:
        if own.name not in case.doubted and not any(texts[own.name] for texts in read):
            continue
        compared = bool(old) and own.name in case.doubted
        if compared:
            headings.append(f"{own.name} before")
        headings.append(own.name)
        for number, cells in enumerate(rows):
            if compared:
                cells.append(_shown(own, old.get(number, {})))
            cells.append(_shown(own, new[number]) or " · ".join(as_list(case.after.result.texts[number][own.name])))
    return replace(case, headings=headings, rows=rows)


def _shown(own: Field, record: dict[str, Any]) -> str:
    value = record.get(own.name)
    if value is None:
        return ""
    return shown(own, value)
