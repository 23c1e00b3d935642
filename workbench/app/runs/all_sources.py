"""Run every approved source."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.app.runs.running import run_source
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.store.store import Store


@dataclass
class AllRuns:
    reports: list[RunReport] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # the sources that have no approved rules
    errors: dict[str, str] = field(default_factory=dict)  # by source

    @property
    def sentence(self) -> str:
        held = sum(report.summary.held for report in self.reports)
        quarantined = sum(report.summary.quarantined for report in self.reports)
        text = f"Ran {counted(len(self.reports), 'source')}: {quarantined} quarantined, {held:,} held back."
        return " ".join([text, *(f"{name}: {error}" for name, error in self.errors.items())])


def run_all(
    store: Store,
    job: Job,
    deliver: Callable[[RunReport], object] = lambda report: None,
    *,
    repair: bool = False,
    render: bool = False,
) -> AllRuns:
    """Run every approved source, and hand each run to `deliver` as it ends. One that fails does not stop the rest."""
    runs = AllRuns()
    for source in store.sources.all():
        if not source.approved:
            runs.skipped.append(source.name)
            continue
        try:
            report = run_source(store, source, job, repair=repair, render=render)
            deliver(report)
            runs.reports.append(report)
        except Cancelled:
            raise
        except WorkbenchError as error:
            runs.errors[source.name] = str(error)
    return runs
