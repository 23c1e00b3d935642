"""What follows every run, from the window or a command: its deliveries, its alerts, and the pruning of old pages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from workbench.app.alerts.alerting import send_alerts
from workbench.app.alerts.news import SourceNews
from workbench.app.alerts.settings import AlertChoice, choice_in_force
from workbench.app.delivery.catching_up import Deliveries, deliver_changes, overdue_targets
from workbench.app.delivery.progress import failures_of
from workbench.app.jobs import Job
from workbench.app.runs.all_sources import AllRuns
from workbench.app.runs.retention import prune
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass
class FollowUp:
    """The runs are stored by then, so what goes wrong here is only noted in `failures`."""

    store: Store
    given: AlertChoice | None = None
    failures: list[str] = field(default_factory=list)
    delivered: list[str] = field(default_factory=list)  # a sentence for each target that was written
    is_undelivered: bool = False  # one of the failures is a target's

    @contextmanager
    def around(self, source: Source, job: Job) -> Iterator[None]:
        """One source's run, with the writing of its output."""
        try:
            yield
        except Cancelled:
            raise
        except WorkbenchError as error:
            if source.approved:
                self._follow([source], {source.name: str(error)}, job)
            raise
        self._follow([source], {}, job)

    def after_all(self, runs: AllRuns, job: Job) -> None:
        """Follow up these runs, and then catch up any other target that is behind."""
        ran = {report.source.id for report in runs.reports}
        sources = [source for source in self.store.sources.all() if source.id in ran or source.name in runs.errors]
        self._follow(sources, runs.errors, job)
        self._note(Deliveries(self.store, job).bring_up_to_date(overdue_targets(self.store)))

    def _note(self, deliveries: Deliveries) -> None:
        self.delivered += deliveries.done
        self.failures += deliveries.failures
        self.is_undelivered |= bool(deliveries.failures)

    def _told_of(self, sources: Sequence[Source]) -> list[Source]:
        """Return these sources, and any other whose state tells of a collection's target that has failed."""
        told = {source.id: source for source in sources}
        for source in self.store.sources.all() if self.is_undelivered else ():
            if failures_of(self.store, source.id) and self.store.runs.history(source.id, 1):
                told.setdefault(source.id, source)
        return list(told.values())

    def _follow(self, sources: Sequence[Source], errors: Mapping[str, str], job: Job) -> None:
        if not sources:
            return
        self._note(deliver_changes(self.store, {source.id for source in sources}, job))
        news = [SourceNews(self.store, source, errors.get(source.name)) for source in self._told_of(sources)]
        try:
            self.failures += send_alerts(self.store, news, choice_in_force(self.store, self.given), job)
        except Cancelled:
            self.failures.append("Its alerts were cancelled. They will be sent after the next run.")
        except WorkbenchError as error:
            self.failures.append(f"Alerts failed. {error}")
        try:
            prune(self.store, sources)
        except WorkbenchError as error:
            self.failures.append(f"Old pages were not pruned. {error}")
