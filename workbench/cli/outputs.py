"""Where a command's records go: standard output, a file for each source, or one for many."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from workbench.app.history import saving
from workbench.app.history.days import newest_report
from workbench.app.protected import Protected
from workbench.app.runs.all_sources import AllRuns
from workbench.app.runs.reports import RunReport, delivering
from workbench.app.runs.shipping import output_for
from workbench.cli.context import Context
from workbench.cli.tables import tell_notes
from workbench.cli.tables import write_table as write_table
from workbench.exports.calendars import check_typed, is_calendar
from workbench.exports.events import EventFields
from workbench.exports.files import same_file
from workbench.exports.records import check_output
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError


def write_records(context: Context, report: RunReport, path: Path | None, typed: bool) -> None:
    if path:
        tell_notes(context, saving.save_records(report, path, context.job, typed))
    else:
        write_table(context, report.table(context.job, typed), None)


@dataclass(frozen=True)
class RunOutput:
    context: Context
    path: Path | None
    typed: bool
    of_all: bool  # it serves a run of all sources
    one_file: bool
    metrics: Path | None
    inputs: Sequence[str]
    is_partial: bool = False  # only some members run

    @cached_property
    def _protected(self) -> Protected:
        return Protected(self.context.app.store, self.inputs)

    def check(self, name: str | None) -> None:
        """Say before the run what could not be written after it."""
        if self.one_file and not (self.of_all and self.path):
            raise WorkbenchError("--one-file goes with --all and -o FILE.")
        if self.metrics:
            self._protected.check(self.metrics)
        if self.path is None:
            return
        if self.one_file or not self.of_all:
            self._check_spares(self.path)
        check_output(self.path)
        if is_calendar(self.path):
            check_typed(self.typed)
        if name:
            saving.check_format(self.context.app.store, self.context.app.named(name).source, self.path)

    def _check_spares(self, path: Path) -> None:
        """Raise an error if records that are written there would replace a file that matters, or be replaced."""
        self._protected.check(path)
        if self.metrics and same_file(path, self.metrics):
            raise WorkbenchError(f"{path} cannot take both the records and the metrics. Choose another name for one.")

    def deliver(self, report: RunReport) -> None:
        """One source's records, as its run ends."""
        if report.summary.quarantined or (self.path is None and self.context.is_unattended):
            return
        if self.of_all and is_calendar(self.path) and EventFields.of(report.schema) is None:
            tell_notes(
                self.context, [f"{report.source.name} is in no calendar: no field says when a record takes place."]
            )
        elif not self.one_file:
            with delivering([report]):
                self._write(report)

    def _write(self, report: RunReport) -> None:
        if self.path and self.is_partial:  # the file is replaced, and must not lose the members that did not run
            report = newest_report(report.store, report.source) or report
        if not self.of_all:
            write_records(self.context, report, self.path, self.typed)
        elif self.path:
            path = output_for(self.path, report.source)
            self._check_spares(path)
            write_records(self.context, report, path, self.typed)
        else:
            table = report.table(self.context.job, self.typed)
            write_table(self.context, replace(table, rows=saving.with_source(table, report.source)), None)

    def finish(self, runs: AllRuns) -> None:
        """The files that sources share. One that cannot be written is an error of each of them."""
        if not (self.one_file and self.path):
            return
        context = self.context
        store = context.app.store
        files = saving.shared_files(store, self.path)
        for path, sources in files.items():
            try:
                notes = saving.save_together(
                    store, sources, runs.reports, path, context.job, self.typed, self._check_spares
                )
                tell_notes(context, notes)
            except WorkbenchError as error:
                runs.errors = dict.fromkeys((source.name for source in sources), str(error)) | runs.errors
            if path != self.path:
                names = ", ".join(source.name for source in sources)
                context.terminal.say(f"{path} is for the {counted(len(sources), 'source')} with other fields: {names}.")
