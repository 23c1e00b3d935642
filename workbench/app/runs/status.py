"""Where each source stands."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from workbench.app.runs.counts import RUNS_SEARCHED
from workbench.exports.metrics import write_metrics
from workbench.runtime.documents.text import counted
from workbench.store.models import Summary
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

State = Literal["quarantined", "failed", "correcting", "in review", "approved"]
_WORST_FIRST: tuple[State, ...] = ("quarantined", "failed", "correcting", "in review", "approved")
STATUS_HEADINGS = ("Source", "State", "Last good run", "Rows", "Held", "Known-good")


@dataclass(frozen=True)
class Status:
    source: Source
    state: State
    message: str
    last_run: Run | None
    last_good_run: Run | None
    row_change: int | None  # from the good run before that
    known_good_at: datetime | None

    @property
    def held(self) -> int:
        return self.last_run.summary.held if self.last_run else 0

    def cells(self) -> tuple[str, ...]:
        """A text for each of STATUS_HEADINGS."""
        good = self.last_good_run
        change = "" if self.row_change is None else f" ({self.row_change:+})"
        return (
            self.source.name,
            self.state,
            f"#{good.id}, {ago(good.started_at)}" if good else "never",
            f"{good.summary.records:,}{change}" if good else "",
            str(self.held or ""),
            ago(self.known_good_at) if self.known_good_at else "none",
        )


def ago(moment: datetime) -> str:
    minutes = int((datetime.now(UTC) - moment).total_seconds() // 60)
    units = [
        (minutes // size, unit) for size, unit in ((24 * 60, "day"), (60, "hour"), (1, "minute")) if minutes >= size
    ]
    return f"{counted(*units[0])} ago" if units else "just now"


def run_sentence(summary: Summary) -> str:
    if summary.status == "quarantined":
        return f"quarantined. Nothing was shipped from {counted(summary.pages, 'page')}."
    changes = f"{summary.added:,} added, {summary.changed:,} changed, {summary.gone:,} gone"
    notes = [(summary.held, "held back"), (summary.repaired, "repaired"), (len(summary.errors), "could not be read")]
    return (
        f"{summary.status}{f', as version {summary.version}' * (summary.status == 'healed')}. "
        f"{counted(summary.records, 'record')} from {counted(summary.pages, 'page')} ({changes})."
        + "".join(f" {count:,} {what}." for count, what in notes if count)
    )


def state_of(store: Store, source: Source) -> tuple[State, str]:
    """The state, and why. Correcting and failed describe the last correction: an approved version stays in force."""
    logged, message = store.sources.last_correction(source.id)
    state: State = "approved" if source.approved == source.version else "in review"
    if logged == "correcting":
        state = "correcting"
    elif source.quarantine:
        state, message = "quarantined", " ".join(source.quarantine.reasons[:2])
    elif logged == "failed":
        state = "failed"
    return state, message if state in ("failed", "quarantined") else ""


def status_of(store: Store, source: Source) -> Status:
    state, message = state_of(store, source)
    runs = store.runs.history(source.id, RUNS_SEARCHED)
    good = [run for run in runs if run.summary.status != "quarantined"]
    change = good[0].summary.records - good[1].summary.records if len(good) > 1 else None
    return Status(
        source,
        state,
        message,
        next(iter(runs), None),
        next(iter(good), None),
        change,
        store.answers.confirmed_at(source.id),
    )


def overview(store: Store) -> list[Status]:
    """Worst first."""
    statuses = [status_of(store, source) for source in store.sources.all()]
    return sorted(
        statuses, key=lambda s: (s.state != "quarantined", -s.held, _WORST_FIRST.index(s.state), s.row_change or 0)
    )


def export_metrics(store: Store, path: Path) -> None:
    figures = {}
    for source in store.sources.all():
        runs = store.runs.history(source.id)
        good = [run for run in runs if run.summary.status != "quarantined"]
        figures[source.name] = {
            "workbench_run_successes": len(good),
            "workbench_run_failures": len(runs) - len(good),
            "workbench_model_tokens": store.sources.tokens(source.id),
            "workbench_last_run_seconds": runs[0].summary.seconds if runs else 0,
            "workbench_last_run_records": runs[0].summary.records if runs else 0,
            "workbench_last_run_held": runs[0].summary.held if runs else 0,
            "workbench_last_success_timestamp_seconds": good[0].started_at.timestamp() if good else 0,
        }
    write_metrics(path, figures)
