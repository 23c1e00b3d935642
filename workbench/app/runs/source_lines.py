"""Every source in one line: whether it needs a person, why, and the one thing to do about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum

from workbench.app.jobs import Job
from workbench.app.members.health import MemberHealth, members_health
from workbench.app.runs.quarantines import Way, in_brief, way_out
from workbench.app.runs.status import standing_of
from workbench.runtime.documents.text import counted
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

PLOTTED_RUNS = 20


class Condition(StrEnum):
    """Worst first."""

    QUARANTINED = "quarantined"
    FAILED = "failed"
    HELD = "held"
    REPAIRED = "repaired"
    STALE = "stale"
    LATE = "late"
    IN_REVIEW = "in review"
    CORRECTING = "correcting"
    NOT_RUN = "not run yet"
    HEALTHY = "healthy"

    @property
    def needs_a_person(self) -> bool:
        return self not in (Condition.CORRECTING, Condition.NOT_RUN, Condition.HEALTHY)


class Step(Enum):
    """What to do next, as its button says it."""

    CHECK_REPAIR = "Check the repair"
    SEE_WHY = "See why"
    RUN = "Run"
    RUN_AGAIN = "Run again"
    REREAD = "Use the new rules"
    SEE_HELD = "Review held records"
    CHECK_RECORDS = "Check the records"
    SEE_RUNS = "See the runs"
    SEE_MEMBERS = "See the members"
    RUN_LATE = "Fetch the late ones"
    SEE_TARGETS = "See the delivery"
    REVIEW = "Finish the review"


@dataclass(frozen=True)
class Point:
    """One run in a plot."""

    run: int
    started_at: datetime
    rows: int  # that shipped
    held: int
    condition: Condition

    @staticmethod
    def of(run: Run) -> Point:
        summary = run.summary
        condition = Condition.HEALTHY
        if not summary.succeeded:
            condition = Condition(summary.status)
        elif summary.held or summary.errors:
            condition = Condition.HELD
        elif summary.status == "healed":
            condition = Condition.REPAIRED
        elif summary.stale:
            condition = Condition.STALE
        return Point(run.id, run.started_at, summary.records, summary.held, condition)


@dataclass(frozen=True)
class Line:
    id: int
    name: str
    tags: tuple[str, ...]
    condition: Condition
    reason: str
    step: Step | None
    points: tuple[Point, ...]  # oldest first
    of_members: tuple[int, int] | None = None  # the rows and the held rows of all, where a run may have only some

    @property
    def held(self) -> int:
        if self.condition is not Condition.HELD:
            return 0
        return self.of_members[1] if self.of_members else self.points[-1].held

    @property
    def last_good(self) -> Point | None:
        return next(iter(self._shipped()), None)

    @property
    def rows(self) -> str:
        """What last shipped, and the change from the run before."""
        shipped = self._shipped()
        if not shipped:
            return ""
        if self.of_members:
            return counted(self.of_members[0], "row")
        text = counted(shipped[0].rows, "row")
        if len(shipped) > 1 and shipped[0].rows != shipped[1].rows:
            text += f" ({shipped[0].rows - shipped[1].rows:+,})"
        return text

    def _shipped(self) -> list[Point]:
        stopped = (Condition.QUARANTINED, Condition.FAILED)
        return [point for point in reversed(self.points) if point.condition not in stopped]


@dataclass(frozen=True)
class Filter:
    text: str = ""  # each of its words must be in the name or a tag
    conditions: frozenset[Condition] = frozenset(Condition)
    tag: str = ""

    def admits(self, line: Line) -> bool:
        if line.condition not in self.conditions or (self.tag and self.tag not in line.tags):
            return False
        searched = " ".join([line.name, *line.tags]).casefold()
        return all(word in searched for word in self.text.casefold().split())


def read_lines(store: Store, job: Job) -> list[Line]:
    """By name."""
    tags = store.sources.tags()
    lines = []
    for source in store.sources.all():
        job.check()
        runs = store.runs.history(source.id, PLOTTED_RUNS)
        members = members_health(store, source)
        condition, reason, step = verdict_on(store, source, members)
        points = tuple(map(Point.of, reversed(runs)))
        sums = sum(one.records for one in members), sum(one.last.summary.held for one in members if one.last)
        own_tags = tuple(tags.get(source.id, ()))
        lines.append(
            Line(source.id, source.name, own_tags, condition, reason, step, points, sums if members[1:] else None)
        )
    return lines


def verdict_on(store: Store, source: Source, members: Sequence[MemberHealth]) -> tuple[Condition, str, Step | None]:
    """Return the worst that can be said of a source, with the reason and the next step."""
    last = next(iter(store.runs.history(source.id, 1)), None)
    standing = standing_of(store, source, members)
    if standing.state == "correcting":
        return Condition.CORRECTING, "A correction is running.", None
    if standing.state == "quarantined":
        return Condition.QUARANTINED, *_quarantine(store, source, in_brief(standing.message))
    if standing.was_killed or (standing.state == "failed" and last and last.summary.status == "failed"):
        return Condition.FAILED, standing.message, Step.RUN_AGAIN
    if standing.is_undelivered:
        return Condition.FAILED, standing.message, Step.SEE_TARGETS
    if standing.state == "failed":
        return Condition.FAILED, standing.message, Step.REVIEW
    if standing.state == "in review" and source.approved:
        return Condition.IN_REVIEW, f"Version {source.version} is a draft. Version {source.approved} runs.", Step.REVIEW
    if standing.state == "in review":
        return Condition.IN_REVIEW, "Its rules are not saved yet, so it does not run.", Step.REVIEW
    if last is None:
        return Condition.NOT_RUN, "Its rules are saved.", Step.RUN
    if standing.state in ("held", "stale") and len(members) > 1:
        return Condition(standing.state), standing.message, Step.SEE_MEMBERS
    if standing.state == "late":
        return Condition.LATE, standing.message, Step.RUN_LATE if len(members) > 1 else Step.RUN_AGAIN
    if standing.state == "held":
        return Condition.HELD, standing.message, _step_for_held(source, last)
    if standing.state == "stale":
        return Condition.STALE, standing.message, Step.SEE_RUNS
    if any(one.health == "repaired" for one in members):
        return Condition.REPAIRED, "The site changed, and the rules were repaired to fit.", Step.CHECK_RECORDS
    if last.summary.quarantined:
        return Condition.NOT_RUN, "Its new rules have shipped nothing yet.", Step.REREAD
    return Condition.HEALTHY, _changes(last), None


def _changes(run: Run) -> str:
    counts = {"added": run.summary.added, "changed": run.summary.changed, "gone": run.summary.gone}
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count) or "No changes"


def _quarantine(store: Store, source: Source, reason: str) -> tuple[str, Step]:
    way = way_out(store, source)
    if way is Way.ACCEPT:
        return "The page has changed, and a repair is ready.", Step.CHECK_REPAIR
    if way in (Way.RUN_AGAIN, Way.ANOTHERS):
        return reason, Step.RUN_AGAIN
    if way is Way.NEWER_RULES and source.approved == source.version:
        return reason, Step.REREAD
    if way is Way.NEWER_RULES:
        return reason, Step.REVIEW
    return reason, Step.SEE_WHY


def _step_for_held(source: Source, last: Run) -> Step:
    if not last.summary.held:  # only a page could not be read
        return Step.RUN_AGAIN
    if last.summary.version != source.approved:
        return Step.REREAD
    return Step.SEE_HELD


def worst_first(lines: Sequence[Line]) -> list[Line]:
    order = list(Condition)
    return sorted(lines, key=lambda line: (order.index(line.condition), -line.held))


def summary_of(lines: Sequence[Line]) -> str:
    needy = sum(line.condition.needs_a_person for line in lines)
    if not needy:
        return f"{counted(len(lines), 'source')}, and nothing needs you."
    if needy == 1:
        return f"1 of {counted(len(lines), 'source')} needs you."
    return f"{needy:,} of {len(lines):,} sources need you."
