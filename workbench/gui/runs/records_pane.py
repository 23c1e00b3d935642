"""What one run shipped, and the rows that it left out."""

from __future__ import annotations

from functools import partial
from itertools import islice

from PySide6.QtCore import Signal

from workbench.app.history.shipped import Shipped, shipped_by
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Cells, Table, cell, mark_as_edited

_LEFT_OUT_SHOWN = 1000


class RecordsPane(Table):
    chosen = Signal(object)  # a record

    def __init__(self, context: Context) -> None:
        super().__init__("The run's records")
        self.setProperty("role", "bare")
        self._shipped: Shipped | None = None
        self._loader = context.latest()
        self.itemSelectionChanged.connect(self._choose)

    def show_run(self, run: RunReport) -> None:
        self.show_nothing("Reading the records…")
        self._loader.run(partial(shipped_by, run), self._take)

    def show_nothing(self, hint: str) -> None:
        self._loader.drop()
        self.hint = hint
        self.fill([])
        self.viewport().update()

    def _take(self, shipped: Shipped) -> None:
        self._shipped = shipped
        self.hint = "This run shipped nothing."
        self.set_headings([*(field.name for field in shipped.fields), *["Member"] * shipped.has_several, "Page"])
        self.fill_lazily(len(shipped.records), partial(_cells, shipped), 220)
        self.viewport().update()
        self.selectRow(0)

    def _choose(self) -> None:
        for index in self.selectionModel().selectedRows():
            if self._shipped:
                self.chosen.emit(self._shipped.records[index.row()])


def _cells(shipped: Shipped, number: int) -> Cells:
    cells = [cell(shipped.text(number, field), tip=shipped.provenance(number, field)) for field in shipped.fields]
    for field, made in zip(shipped.fields, cells, strict=True):
        if field.name in shipped.records[number].own:
            mark_as_edited(made)
    member = shipped.records[number].member
    if shipped.has_several and member:
        cells.append(cell(member.name))
    return [*cells, cell(shipped.records[number].place, "muted")]


class LeftOutPane(Table):
    def __init__(self, context: Context) -> None:
        super().__init__("Rows that were found to be no records", ["Row", "It is", "Page"], "No row was left out.")
        self.setProperty("role", "bare")
        self._loader = context.latest()

    def show_run(self, run: RunReport) -> None:
        self.fill([])
        self._loader.run(partial(_left_out, run), lambda rows: self.fill_lazily(len(rows), rows.__getitem__, 420))


def _left_out(run: RunReport, job: Job) -> list[Cells]:
    return [[row.text, str(row.reason), origin] for origin, row in islice(run.left_out(), _LEFT_OUT_SHOWN)]
