"""Every source in one line, those that need a person first, each with its one action."""

from __future__ import annotations

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget

from workbench.app.runs.schedules import next_run_sentence
from workbench.app.runs.source_lines import Line, Step, summary_of, worst_first
from workbench.gui.runs.overview_list import OverviewList
from workbench.gui.runs.running import Running
from workbench.gui.shell.board import Board
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, column, empty_state, label, page_heading

_AGEING_MS = 60_000  # "5 minutes ago" must not stand still


class Overview(QFrame):
    chosen = Signal(int)
    wants_runs = Signal(int)
    wants_members = Signal(int)

    def __init__(self, context: Context, running: Running, board: Board) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._context = context
        self._running = running
        self._board = board
        self.summary = label(role="muted", wrap=True)
        self.list = OverviewList()
        self._save = button("Export all…", self.save_all, tip="To one workbook or calendar", icon="tray-arrow-down")
        self._run = button("Run all", running.run_all, "primary", "Shift+F5", "play")
        buttons = (
            button("Alerts…", running.edit_alerts, "quiet", icon="bell-outline"),
            button("Schedule…", running.edit_schedule, "quiet", icon="clock-outline"),
            self._save,
            self._run,
        )
        self._body = QStackedWidget()
        self._body.addWidget(self.list)
        self._body.addWidget(
            empty_state("magnify", "No source matches", "Change the search or the filters at the left.")
        )
        self.setLayout(column(page_heading(label("Overview", "title"), self.summary, *buttons), self._body, spacing=0))
        self.list.opened.connect(self.chosen)
        self.list.stepped.connect(self._take_step)
        ageing = QTimer(self, interval=_AGEING_MS)
        ageing.start()
        for signal in (board.changed, context.stored, context.busy_changed, ageing.timeout):
            signal.connect(self._refresh)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.list.setFocus()  # as a focus proxy, it would make Tab skip the buttons above it

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        every = self._board.lines
        lines = worst_first(self._board.admitted)
        entries: list[Line | str] = []
        for heading, is_needy in (("Needs you", True), ("All is well", False)):
            if part := [line for line in lines if line.condition.needs_a_person is is_needy]:
                entries += [f"{heading}  ·  {len(part):,}", *part]
        self.list.show_entries(entries)
        self._body.setCurrentIndex(int(bool(every) and not lines))
        sentences = [summary_of(every), next_run_sentence(self._context.app.store)]
        self._save.setText("Export all…")
        if len(lines) < len(every):
            sentences.append(f"The filter shows {len(lines):,}.")
            self._save.setText(f"Export {len(lines):,}…")
        self.summary.setText(" ".join(filter(None, sentences)) if every else "Reading the sources…")
        self._save.setEnabled(bool(lines) and not self._context.busy)
        self._run.setEnabled(not self._context.busy)

    def save_all(self) -> None:
        self._running.save_all([line.id for line in self._board.admitted])

    def _take_step(self, line: Line) -> None:
        if line.step in (Step.RUN, Step.RUN_AGAIN, Step.REREAD):
            self._running.run_source(line.id, again=line.step is Step.REREAD)
        elif line.step is Step.SEE_TARGETS:
            self._running.edit_targets()
        elif line.step is Step.RUN_LATE:
            self._running.run_late(line.id)
        elif line.step is Step.SEE_MEMBERS:
            self.wants_members.emit(line.id)
        elif line.step is Step.SEE_HELD:
            self._running.wants_held.emit(line.id)
        elif line.step in (Step.SEE_RUNS, Step.CHECK_RECORDS):
            self.wants_runs.emit(line.id)
        else:
            self.chosen.emit(line.id)
