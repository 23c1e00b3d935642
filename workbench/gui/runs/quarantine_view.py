"""A quarantine: the page before and after, what was proved and what was not, and one button."""

from __future__ import annotations

from functools import cached_property, partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QSplitter, QWidget

from workbench.app.runs.quarantines import Case, Side, Way, case_of, take_in_failed, with_case_of
from workbench.app.runs.recovery import accept_repair
from workbench.app.runs.row_questions import NOT_WANTED, WANTED
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.shell.route_actions import RouteActions
from workbench.gui.theme import field_colour
from workbench.gui.viewer.page_view import Mark, PageView, row_marks
from workbench.gui.widgets import (
    Action,
    Cells,
    Sign,
    Table,
    button,
    cell,
    clear,
    column,
    frame,
    holding,
    label,
    page_heading,
    row,
)
from workbench.runtime.documents.text import counted, shortened

_ZOOM = 0.67
_WAYS = {  # the button, and the link beside it
    Way.ACCEPT: ("Accept the repair", "Correct on the page"),
    Way.RELEASE: ("This is right", "Correct on the page"),
    Way.ANSWER: (WANTED, NOT_WANTED),
    Way.RUN_AGAIN: ("Run again", "Open the source"),
    Way.ANOTHERS: ("Run again", "This is right"),
    Way.SIGN_IN: ("Sign in…", "Run again"),
    Way.RECORD: ("Record steps…", "Run again"),
    Way.PICK_LINK: ("Pick the download…", "Run again"),
    Way.RENDER: ("Render with JavaScript", "Correct on the page"),
    Way.CORRECT: ("Correct on the page", "Run again"),
}


class QuarantineView(QFrame):
    def __init__(self, context: Context, running: Running, route: RouteActions) -> None:
        super().__init__()
        self._route = route
        self.setProperty("role", "sheet")
        self._context = context
        self._running = running
        self.case: Case | None = None
        self.member: int | None = None  # whose case is shown, if not the source's own
        self._title = label(role="title", wrap=True)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.advice = label(role="muted", wrap=True)
        self._other = button("", partial(self._act, 1), "link")
        self.go = button("", partial(self._act, 0), "primary")
        self.before = _Pane("The page before", 80)
        self.after = _Pane("The page now", 15)
        self._screenshot = label(role="card")
        self._screenshot.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._screenshot.setMargin(4)
        self._screenshot.setAccessibleName("The page at which the step failed")
        self._findings = column(spacing=8)
        self._caption = label(role="heading")
        self.records = Table("The records that were read", hint="No record was read.")
        self._arrange()
        self._loader = context.latest()
        self._turn = QTimer(self, singleShot=True, interval=0)  # the heading is drawn first
        self._turn.timeout.connect(self._load)
        for signal in (context.opened, context.stored):
            signal.connect(self._refresh)
        context.busy_changed.connect(self._enable)

    def _arrange(self) -> None:
        self.findings = QScrollArea(widgetResizable=True)
        self.findings.setAccessibleName("What was proved, and what was not")
        self.findings.setWidget(frame("sheet", column(self._findings, None)))
        pages = row(self.before, self.after, self._screenshot, spacing=16)
        self._read = holding(column(self._caption, self.records))
        evidence = row(self.findings, self._read, spacing=16)
        evidence.setStretch(0, 2)
        evidence.setStretch(1, 3)
        self._pages = holding(pages)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=14)
        split.setProperty("role", "gap")
        split.addWidget(self._pages)
        split.addWidget(holding(evidence))
        split.setSizes([340, 260])
        inset = column(split)
        inset.setContentsMargins(24, 4, 24, 12)
        layout = column(page_heading(self._title, self.advice, self._other, self.go), inset, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible() or self._context.source_id not in self._context.app.source_ids():
            return
        assert self._context.source_id is not None
        source = with_case_of(self._context.app.store, self._context.source_id, self.member)
        if self.case and self.case.source == source:
            return
        self._take(None)
        self._title.setText(f"{source.name} is quarantined")
        self._loader.drop()
        self._turn.start()

    def _load(self) -> None:
        if (source := self._context.source_id) is not None:
            work = partial(case_of, self._context.app.store, source, member=self.member)
            self._loader.run(work, self._take, lambda error: self.advice.setText(str(error)))

    def _take(self, case: Case | None) -> None:
        self.case = case
        clear(self._findings)
        self._screenshot.setVisible(bool(case and case.screenshot))
        self._read.setVisible(bool(case and case.after))
        self.go.setVisible(case is not None)
        self._other.setVisible(case is not None)
        self._enable()
        if case is None:
            self.advice.setText("Reading the pages…")
            self.records.fill([])
            self.before.show_side(None, "", None)
            self.after.show_side(None, "", None)
            return
        self._title.setText(case.title)
        self.advice.setText(f"The run of {case.run.when} shipped nothing{' of it' * bool(case.member)}. {case.advice}")
        self.go.setText(_WAYS[case.way][0])
        self._other.setText(_WAYS[case.way][1])
        if case.screenshot:
            picture = QPixmap(case.screenshot)
            self._screenshot.setPixmap(picture.scaledToHeight(320, Qt.TransformationMode.SmoothTransformation))
        self.before.show_side(case.before, "Before", case)
        self.after.show_side(case.after, "Now", case)
        self._pages.setVisible(bool(case.after or case.screenshot))
        self._show_findings(case)
        self._caption.setText(f"{counted(len(case.rows), 'record')} read from the new page")
        self.records.set_headings([f"⚠ {name}" if name in case.doubted else name for name in case.headings])
        self.records.fill_lazily(len(case.rows), partial(_cells, case), 180)

    def _show_findings(self, case: Case) -> None:
        heading = "Not proved" if case.way is Way.ACCEPT or case.proved else "Why it was stopped"
        self._findings.addWidget(label(heading, "heading"))
        for sentence in case.unproved:
            self._findings.addWidget(_finding("alert", "doubt", sentence))
        if case.proved:
            self._findings.addWidget(label("Proved", "heading"))
            text = f"{', '.join(case.proved)}: they agree with the same records before the change."
            self._findings.addWidget(_finding("check", "good", text))

    def _enable(self) -> None:
        self.go.setEnabled(not self._context.busy)

    def _act(self, choice: int) -> None:
        case = self.case
        if case is None:
            return
        accept = partial(accept_repair, self._context.app.store, case.source)
        actions: dict[str, Action] = {
            "Accept the repair": partial(self._running.start, "Accepting the repair", case.source.id, accept),
            "This is right": partial(self._running.confirm, case.run),
            WANTED: partial(self._answer, case, True),
            NOT_WANTED: partial(self._answer, case, False),
            "Run again": partial(self._run_again, case),
            "Sign in…": self._route.sign_in,
            "Record steps…": self._route.record_steps,
            "Pick the download…": self._route.pick_file,
            "Render with JavaScript": self._route.render,
            "Correct on the page": partial(self._correct, case),
            "Open the source": partial(self._context.wants_cell.emit, case.source.id, None, 0, ""),
        }
        actions[_WAYS[case.way][choice]]()

    def _run_again(self, case: Case) -> None:
        if case.member and self.member is not None:
            self._running.run_members(case.source.id, [case.member])
        else:
            self._running.run()

    def _answer(self, case: Case, wanted: bool) -> None:
        if case.question:
            self._running.answer(case.source.id, case.question, wanted, partial(self._correct, case))

    def _correct(self, case: Case) -> None:
        take_in_failed(self._context.app.store, case)
        self._context.wants_cell.emit(case.source.id, case.page, *case.first_doubt)


class _Pane(QWidget):
    def __init__(self, name: str, wait_ms: int) -> None:
        """A web view is slow to make, so each pane waits for a turn of its own."""
        super().__init__()
        self._name = name
        self._side: Side | None = None
        self._case: Case | None = None
        self._turn = QTimer(self, singleShot=True, interval=wait_ms)
        self._turn.timeout.connect(self._show_page)
        self._caption = label(role="heading")
        self._note = label(role="muted")
        self._note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._holder = column(margin=1)
        top = row(self._caption, self._note, spacing=10)
        top.setStretch(1, 1)
        layout = column(top, frame("card", self._holder))
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @cached_property
    def view(self) -> PageView:
        view = PageView(self._name)
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._holder.addWidget(view)
        return view

    def show_side(self, side: Side | None, caption: str, case: Case | None) -> None:
        self.setVisible(side is not None)
        self._side = side
        self._case = case
        self._caption.setText(caption)
        self._turn.start()

    def _show_page(self) -> None:
        """Every field is outlined in the first row, and each doubted value."""
        side = self._side
        if side is None or self._case is None:
            return
        self._note.setText(side.page.title)
        self.view.show_page(side.page, side.document)
        self.view.setZoomFactor(_ZOOM)
        self.view.hide_overlays(True)
        marks = []
        doubted: dict[str, Mark] = {}  # the first of each field, which has its name
        for outline in side.outlines:
            row_now = outline.row if side is self._case.after else None  # the old page has other rows
            is_doubted = self._case.is_doubted(row_now, outline.name)
            tag = outline.name if is_doubted and outline.name not in doubted else ""
            mark = Mark(outline.node, outline.text, field_colour(outline.column), tag, is_doubted)
            if tag:
                doubted[tag] = mark
            if outline.row == 0 or is_doubted:
                marks.append(mark)
        asked = row_marks(self._case.asked if side is self._case.after else [])
        self.view.mark([*marks, *asked])
        for mark in [*asked, *doubted.values(), *marks][:1]:
            self.view.reveal(mark.node)


def _finding(sign: str, tone: str, text: str) -> QWidget:
    layout = row(column(Sign(sign, tone, 16), None), label(shortened(text, 600), wrap=True), spacing=8)
    layout.setStretch(1, 1)
    return holding(layout)


def _cells(case: Case, number: int) -> Cells:
    cells = []
    for heading, text in zip(case.headings, case.rows[number], strict=True):
        if case.is_doubted(number, heading):
            cells.append(cell(text, "doubt", wash=True))
        else:
            cells.append(cell(text))
    return cells
