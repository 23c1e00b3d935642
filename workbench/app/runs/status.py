"""Where each source stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args

from workbench.app.delivery.progress import failures_of
from workbench.app.members.health import Health, MemberHealth, members_health, overall
from workbench.app.members.present import last_snapshots
from workbench.exports.metrics import COUNTERS, GAUGES, write_metrics
from workbench.runtime.documents.text import counted
from workbench.store.run_log import Run
from workbench.store.sources import Source
from workbench.store.store import Store

State = Literal["quarantined", "failed", "held", "stale", "late", "correcting", "in review", "approved"]
_WORST_FIRST: tuple[State, ...] = get_args(State)
STATUS_HEADINGS = ("Source", "State", "Last good run", "Rows", "Held", "Known-good")


@dataclass(frozen=True)
class Standing:
    """A source's state, and for a bad one the reason."""

    source: Source
    state: State
    message: str = ""
    was_killed: bool = False  # its last run
    is_undelivered: bool = False  # a target could not be written


@dataclass(frozen=True)
class Status:
    source: Source
    state: State
    message: str
    last_run: Run | None
    last_good_run: Run | None
    row_change: int | None  # from the good run before that
    known_good_at: datetime | None
    health: Health | None  # None before the first run
    members: Sequence[MemberHealth]

    @property
    def held(self) -> int:
        return sum(one.last.summary.held for one in self.members if one.last)

    def cells(self) -> tuple[str, ...]:
        """A text for each of STATUS_HEADINGS."""
        when = "never"
        rows = ""
        if good := self.last_good_run:
            when = f"#{good.id}, {ago(good.started_at)}"
            rows = f"{sum(one.records for one in self.members) if self.members[1:] else good.summary.records:,}"
        if self.row_change is not None:
            rows += f" ({self.row_change:+})"
        known_good = "none"
        if self.known_good_at:
            known_good = ago(self.known_good_at)
        return self.source.name, self.state, when, rows, str(self.held or ""), known_good


def ago(moment: datetime) -> str:
    minutes = int((datetime.now(UTC) - moment).total_seconds() // 60)
    for size, unit in ((24 * 60, "day"), (60, "hour"), (1, "minute")):
        if minutes >= size:
            return f"{counted(minutes // size, unit)} ago"
    return "just now"


def standing_of(store: Store, source: Source, members: Sequence[MemberHealth] | None = None) -> Standing:
    """Failed describes the last correction, a run that was killed or not written, or a delivery."""
    logged, message = store.sources.last_correction(source.id)
    if logged == "correcting":
        return Standing(source, "correcting")
    killed = []
    if killed_at := store.run_log.killed_at(source.id):
        killed.append(f"The run of {killed_at.astimezone():%Y-%m-%d %H:%M} was killed before it ended.")
    health, reason = _health(store, source, members_health(store, source) if members is None else members)
    if source.quarantine and is_stopped(store, source):
        return Standing(source, "quarantined", " ".join([*source.quarantine.reasons[:2], *killed]))
    if killed:
        return Standing(source, "failed", killed[0], was_killed=True)
    last = next(iter(store.run_log.history(source.id, 1)), None)
    if last and last.summary.status == "failed":
        return Standing(source, "failed", f"The last run failed. {last.summary.reasons[0]}")
    if failures := failures_of(store, source.id):
        return Standing(source, "failed", failures[0], is_undelivered=True)
    if logged == "failed":
        return Standing(source, "failed", message)
    if source.approved != source.version:
        return Standing(source, "in review")
    if health in ("held", "stale", "late"):
        return Standing(source, health, reason)
    if health == "repaired":
        return Standing(source, "approved", reason)
    return Standing(source, "approved")


def is_stopped(store: Store, source: Source) -> bool:
    """Return whether a source's quarantine is that of the whole source, and not only of some of its members."""
    held = source.quarantine
    if held is None or store.members.count(source.id) < 2:
        return held is not None
    return all(last.summary.quarantined for _, last in last_snapshots(store, source))


def _health(store: Store, source: Source, members: Sequence[MemberHealth]) -> tuple[Health | None, str]:
    """Return the health of the source's members together, or that of a last run which lacked more than members."""
    health, reason = overall(members)
    for last in store.run_log.history(source.id, 1) if health not in ("quarantined", "failed", "held") else ():
        if last.summary.errors:
            return "quarantined" if last.summary.quarantined else "held", last.summary.errors[0]
    return health, reason


def status_of(store: Store, source: Source) -> Status:
    members = members_health(store, source)
    standing = standing_of(store, source, members)
    good = store.run_log.shipped(source.id, 2)
    change = None
    if len(members) > 1:
        change = (
            sum(one.last.summary.added - one.last.summary.gone for one in members if one.last) if good[1:] else None
        )
    elif len(good) > 1:
        change = good[0].summary.records - good[1].summary.records
    last = next(iter(store.run_log.history(source.id, 1)), None)
    last_good = next(iter(good), None)
    health = _health(store, source, members)[0]
    if standing.was_killed:
        health = "failed"
    known_good_at = store.answers.confirmed_at(source.id)
    return Status(source, standing.state, standing.message, last, last_good, change, known_good_at, health, members)


def overview(store: Store) -> list[Status]:
    """Worst first."""
    statuses = [status_of(store, source) for source in store.sources.all()]
    return sorted(statuses, key=_urgency)


def _urgency(status: Status) -> tuple[bool, int, int, int]:
    """A repair that nobody has checked is shipping data, so it comes before rules that are still in review."""
    rank = _WORST_FIRST.index(status.state)
    if status.health == "repaired":
        rank = min(rank, _WORST_FIRST.index("stale"))
    return status.state != "quarantined", -status.held, rank, status.row_change or 0


def export_metrics(store: Store, path: Path) -> None:
    write_metrics(path, {source.name: _figures(store, source) for source in store.sources.all()})


def _figures(store: Store, source: Source) -> dict[str, float]:
    runs = store.run_log.history(source.id)
    good = [run for run in runs if run.summary.succeeded]
    figures = dict.fromkeys(COUNTERS | GAUGES, 0.0)
    figures["workbench_run_successes"] = len(good)
    figures["workbench_run_failures"] = len(runs) - len(good)
    figures["workbench_model_tokens"] = store.sources.tokens(source.id)
    if runs:
        last = runs[0].summary
        figures["workbench_last_run_seconds"] = last.seconds
        figures["workbench_last_run_held"] = last.held
        if last.succeeded:
            figures["workbench_last_run_records"] = last.records
    if good:
        figures["workbench_last_success_timestamp_seconds"] = good[0].started_at.timestamp()
    return figures
