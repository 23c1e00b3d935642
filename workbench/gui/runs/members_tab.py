"""A source's members: how each stands, its records day by day, and what to do about it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QSplitter, QWidget

from workbench.app.history.days import days_of, last_report, newest_report
from workbench.app.history.snapshots import PastRecord
from workbench.app.members.changing import drop_member, rename_member
from workbench.app.members.health import MemberHealth, members_health, tally_of, worst_first
from workbench.app.runs.quarantines import in_brief
from workbench.app.runs.reports import RunReport
from workbench.app.runs.source_lines import Condition
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.icons import icon
from workbench.gui.runs.record_history import RecordHistory
from workbench.gui.runs.records_pane import RecordsPane
from workbench.gui.runs.running import Running
from workbench.gui.runs.signs import SIGNS
from workbench.gui.shell.context import Context
from workbench.gui.widgets import (
    Action,
    Banner,
    Cells,
    Table,
    button,
    cell,
    column,
    confirm,
    holding,
    label,
    row,
    search_box,
)

_DAYS_LISTED = 400


class MembersTab(QWidget):
    counted = Signal(int)  # how many members the open source has

    def __init__(self, context: Context, running: Running) -> None:
        super().__init__()
        self._context = context
        self._running = running
        self._all: list[MemberHealth] = []
        self._listed: list[MemberHealth] = []
        self._days: list[RunReport] = []
        self.search = search_box("Find a member")
        self.table = Table("Members", ["Member", "Health", "As of", "Records"], "No member has that name.")
        self.table.setProperty("role", "bare")
        self.tally = label(role="muted")
        self.name = label(role="heading")
        for text in (self.tally, self.name):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.day = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.day.setAccessibleName("The day to show")
        self.note = Banner("About this member")
        self.records = RecordsPane(context)
        self.history = RecordHistory(context)
        self.run = button("Run now", running.run, tip="Fetch and read every member (F5)", icon="play")
        self.run_late = button("Fetch the late ones", self._run_late, tip="Only the members that are behind")
        self.backfill = button("Load earlier days…", running.backfill, "quiet", "Old files, in any order", "history")
        self.save = button("Export…", self._save, tip="Each member's newest records", icon="tray-arrow-down")
        self.run_one = button("Run this one", self._run_one, "quiet", icon="play")
        self.rename = button("Rename…", self._rename, "quiet")
        self.drop = button("Drop…", self._drop, "quiet", "Expect no more days of it")
        self._arrange()
        self._loader = context.latest()
        self.search.textChanged.connect(self._list)
        self.table.itemSelectionChanged.connect(self._show_member)
        self.day.currentIndexChanged.connect(self._show_day)
        self.records.chosen.connect(self._show_record)
        self.history.edited.connect(self._show_day)
        for signal in (context.opened, context.stored):
            signal.connect(self._refresh)
        context.busy_changed.connect(self._enable)

    def _arrange(self) -> None:
        bar = row(self.run, self.run_late, self.backfill, self.tally, self.save, margin=6, spacing=8)
        bar.setStretch(3, 1)
        heading = row(self.name, self.day, self.run_one, self.rename, self.drop, margin=6)
        heading.setStretch(0, 1)
        down = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        down.addWidget(self.records)
        down.addWidget(self.history)
        down.setSizes([360, 200])
        details = column(heading, self.note, down, spacing=0)
        details.setStretch(2, 1)
        across = QSplitter(childrenCollapsible=False, handleWidth=1)
        across.setProperty("role", "ruled")
        across.addWidget(holding(column(row(self.search, margin=6), self.table, spacing=0)))
        across.addWidget(holding(details))
        across.setSizes([500, 640])
        across.setStretchFactor(1, 1)
        layout = column(holding(bar), across, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # or all tabs would be as tall

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        review = self._context.review
        self.counted.emit(self._context.app.count_members(review.source.id) if review else 0)
        if review and self.isVisible():
            store, source = self._context.app.store, review.source
            self._loader.run(lambda job: worst_first(members_health(store, source)), self._take)

    def _take(self, members: list[MemberHealth]) -> None:
        if members != self._all:
            self._all = members
            self.tally.setText(tally_of(members))
            self._list()
        self._enable()

    def _list(self) -> None:
        """Show the members that the search finds, and stay on the one in hand."""
        held = self._current()
        wanted = self.search.text().strip().casefold()
        self.table.clearSelection()
        self._listed = listed = [one for one in self._all if wanted in one.name.casefold()]
        self.table.fill_lazily(len(listed), lambda number: _cells(listed[number]), 190)
        self.table.selectRow(next((n for n, one in enumerate(listed) if held and one.member.id == held.member.id), 0))

    def _current(self) -> MemberHealth | None:
        return next((self._listed[index.row()] for index in self.table.selectionModel().selectedRows()), None)

    def _show_member(self) -> None:
        one, review = self._current(), self._context.review
        self._days = days_of(self._context.app.store, review.source, one.member, _DAYS_LISTED) if one and review else []
        self.name.setText(one.name if one else "")
        self.day.blockSignals(True)
        self.day.clear()
        self.day.addItems([_day_text(report, self._days[:number]) for number, report in enumerate(self._days)])
        self.day.blockSignals(False)
        self.day.setVisible(bool(self._days))
        self._show_day()
        self._explain(one)
        self._enable()

    def _show_day(self) -> None:
        self.history.clear()
        if self._days:
            self.records.show_run(self._days[self.day.currentIndex()])
        else:
            self.records.show_nothing("It has shipped no records yet." if self._current() else "")

    def _show_record(self, record: PastRecord) -> None:
        if self._days:
            self.history.show_record(self._days[self.day.currentIndex()], record)

    def _explain(self, one: MemberHealth | None) -> None:
        review = self._context.review
        if not (one and one.last and one.message and review):
            self.note.hide()
            return
        last = last_report(self._context.app.store, review.source, one.member, one.last)
        choices: list[tuple[str, Action]] = []
        if one.health == "repaired":  # what was held is approved where it is shown
            choices.append(("This is right", partial(self._running.confirm, last)))
        text = in_brief(one.message)
        if one.health == "quarantined":
            text = f"The run of {last.when} shipped nothing of it. {text}"
            text += f" Its records of {one.as_of} are below." if one.as_of else ""
            choices.append(("See why", partial(self._running.show_quarantine, one.member.id)))
        elif one.health == "held" and last.summary.held:
            choices.append(("Review held records", partial(self._running.wants_held.emit, review.source.id)))
        tone = SIGNS[Condition(one.health or Condition.NOT_RUN)][1]
        self.note.say("info" if tone == "good" else tone, text, choices)

    def _enable(self) -> None:
        review = self._context.review
        is_idle = not self._context.busy
        can_run = is_idle and bool(review and review.source.approved)
        self.run.setEnabled(can_run)
        self.backfill.setEnabled(can_run)
        self.run_late.setEnabled(can_run and any(one.is_behind and one.last for one in self._all))
        self.save.setEnabled(is_idle and any(one.as_of for one in self._all))
        self.run_one.setEnabled(can_run and self._current() is not None)
        for changer in (self.rename, self.drop):
            changer.setEnabled(is_idle and self._current() is not None)

    def _run_late(self) -> None:
        if (source := self._context.source_id) is not None:
            self._running.run_members(source, [one.member for one in self._all if one.is_behind])

    def _run_one(self) -> None:
        if (one := self._current()) and (source := self._context.source_id) is not None:
            self._running.run_members(source, [one.member])

    def _save(self) -> None:
        review = self._context.review
        if report := review and newest_report(self._context.app.store, review.source):
            self._running.save_run(report)

    def _rename(self) -> None:
        one, review = self._current(), self._context.review
        if not (one and review):
            return
        dialog = Dialog(self, "Rename member")
        name = QLineEdit(one.name)
        name.setAccessibleName("Name")
        name.selectAll()

        def save() -> None:
            rename_member(self._context.app.store, review.source, one.member, name.text())
            self._running.deliver(review.source.id)

        dialog.arrange(name, verb="Rename", action=save)
        dialog.resize(380, 0)
        dialog.open()

    def _drop(self) -> None:
        one, review = self._current(), self._context.review
        if not (one and review):
            return

        def drop() -> None:
            drop_member(self._context.app.store, review.source, one.member)
            self._running.deliver(review.source.id)

        text = f"Expect no more days of {one.name}? Its earlier days are kept, and it is back if a run reads it again."
        confirm(self, text, "Drop", drop)


def _cells(one: MemberHealth) -> Cells:
    condition = Condition(one.health or Condition.NOT_RUN)
    sign, tone = SIGNS[condition]
    health = cell(condition, tone, one.message)
    health.setIcon(icon(sign, tone))
    return [one.name, health, str(one.as_of or ""), f"{one.records:,}" if one.as_of else ""]


def _day_text(report: RunReport, later: list[RunReport]) -> str:
    if later and later[-1].day == report.day:
        return f"{report.day}, before it was restated"
    return f"{report.day}, restated" if report.summary.restates else str(report.day)
