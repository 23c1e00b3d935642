"""Where a source begins: paste an address, or drop files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QComboBox, QFrame, QLineEdit, QProgressBar, QWidget

from workbench.app.sources.starting import Opening, Started, start_sources, typed_file
from workbench.app.sources.templates import TEMPLATES, template
from workbench.gui.dialogs.fetch_dialogs import web_addresses
from workbench.gui.dialogs.file_choice import choose_pages, inputs_in
from workbench.gui.dialogs.source_dialogs import ask_fields
from workbench.gui.icons import icon
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action, Sign, button, column, frame, holding, label, row
from workbench.runtime.documents.addresses import is_web
from workbench.runtime.documents.text import shortened
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.schema import Schema

_WIDTH = 620
_PITCH = "The workbench finds the records. You fix what is wrong, and it keeps them right every day."
_FILES = "Saved pages, CSV, Excel, JSON, XML, PDF or feeds"
_GUESSED = "Guess the fields"
_PASTE = QKeySequence.StandardKey.Paste
_OWN = "My own fields…"


class StartPage(QFrame):
    started = Signal(object)

    def __init__(self, context: Context, demos: Mapping[str, Action]) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._context = context
        self._own_schema: Schema | None = None
        self.address = _AddressBox()
        self._read = button("Read it", self._read_typed, "primary")
        self._read.setMinimumHeight(self.address.sizeHint().height())
        self.error = label(role="bad", wrap=True)
        self.fields = QComboBox()
        self.fields.setAccessibleName("Fields")
        self.fields.setProperty("role", "quiet")
        self.fields.addItems([_GUESSED, *(f"Template: {name}" for name in TEMPLATES), _OWN])
        self.opening = QComboBox()
        self.opening.setAccessibleName("How the page is opened")
        self.opening.setProperty("role", "quiet")
        self.opening.addItems([opening.value for opening in Opening])
        self._step = label(role="muted")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Progress")
        self._progress.setFixedHeight(6)
        self._working = holding(column(self._progress, row(self._step, None, button("Cancel", context.cancel))))
        self._choices = holding(row(self.opening, self.fields, None, spacing=10))
        self._arrange(demos)
        self.setFocusProxy(self.address)
        self._show_work(False)
        self.address.returnPressed.connect(self._read_typed)
        self.address.pasted.connect(self.start)
        self.address.textEdited.connect(self.error.hide)
        self.fields.textActivated.connect(self._choose_fields)
        for choice in (self.opening, self.fields):
            choice.installEventFilter(self)
        context.stepped.connect(self._show_step)

    def _arrange(self, demos: Mapping[str, Action]) -> None:
        choose = button("Choose files…", lambda: self.start(choose_pages(self)))
        words = column(label("Or drop files here", "heading"), label(_FILES, "muted"), spacing=2)
        self._drop = frame(
            "drop", row(Sign("file-upload-outline", "faint", 32), words, None, choose, margin=18, spacing=14)
        )
        examples = [button(name, action, "link") for name, action in demos.items()]
        self._demos = holding(row(label("Try a demo:", "muted"), *examples, None, spacing=8))
        middle = column(label("Paste an address", "title"), label(_PITCH, "muted", wrap=True), spacing=8)
        middle.addSpacing(10)
        middle.addLayout(row(self.address, self._read, spacing=8))
        for part in (self.error, self._working, self._choices):
            middle.addWidget(part)
        middle.addSpacing(18)
        middle.addWidget(self._drop)
        middle.addSpacing(10)
        middle.addWidget(self._demos)
        body = holding(middle)
        body.setMaximumWidth(_WIDTH)
        across = row(None, body, None)
        across.setStretch(1, 100)
        layout = column(None, across, None, margin=24)
        layout.setStretch(0, 2)
        layout.setStretch(2, 3)
        self.setLayout(layout)

    def eventFilter(self, choice: QObject, event: QEvent) -> bool:
        """A choice keeps the keyboard once it is made, and would swallow the paste that comes next."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.matches(_PASTE):
            self.address.setFocus()
            return QApplication.sendEvent(self.address, event)
        return False

    def _choose_fields(self, choice: str) -> None:
        def keep(schema: Schema) -> None:
            self._own_schema = schema
            self.fields.setCurrentText(_OWN)

        if choice == _OWN:
            self.fields.setCurrentText(_GUESSED)
            ask_fields(self, self._own_schema, keep)

    def _schema(self) -> Schema | None:
        if self.fields.currentText() == _GUESSED:
            return None
        if self.fields.currentText() == _OWN:
            return self._own_schema
        return template(TEMPLATES[self.fields.currentIndex() - 1])

    def _read_typed(self) -> None:
        text = self.address.text()
        try:
            inputs = typed_file(text) or web_addresses(text)
            if not inputs:
                raise WorkbenchError("Paste the address of a page first, such as a venue's programme.")
        except WorkbenchError as error:
            self._fail(error)
        else:
            self.start(inputs)

    def start(self, inputs: Sequence[str]) -> None:
        if not inputs:
            return
        if addresses := [given for given in inputs if is_web(given)]:
            self.address.setText(" ".join(addresses))
        if self._context.busy:
            self._fail(WorkbenchError("Another job is running. Wait for it or cancel it, then try again."))
            return
        self._show_work(True)
        opening = Opening(self.opening.currentText())
        work = partial(start_sources, self._context.app.store, inputs, self._schema(), opening)
        self._context.start("Reading pages", work, self._finish, self._fail)

    def _show_work(self, is_working: bool) -> None:
        self.error.hide()
        self._working.setVisible(is_working)
        self._choices.setVisible(not is_working)
        controls: tuple[QWidget, ...] = (self.address, self._read, self._drop, self._demos)
        for control in controls:
            control.setEnabled(not is_working)

    def _show_step(self, text: str, done: int, total: int) -> None:
        self._step.setText(f"{text}…")
        self._progress.setRange(0, total)
        self._progress.setValue(done)

    def _finish(self, started: Started) -> None:
        self._show_work(False)
        self.address.clear()
        self.fields.setCurrentIndex(0)
        self.opening.setCurrentIndex(0)
        self.started.emit(started)

    def _fail(self, error: WorkbenchError) -> None:
        self._show_work(False)
        self.address.setFocus()
        self._context.stored.emit()  # of several sites, the first may be there
        if isinstance(error, Cancelled):
            return
        self.error.setText(shortened(str(error), 700))
        self.error.show()
        if not self.isVisible():
            self._context.failed.emit(str(error))


class _AddressBox(QLineEdit):
    """Pasting an address into the empty box is all that it takes."""

    pasted = Signal(object)

    def __init__(self) -> None:
        super().__init__(placeholderText="A venue's programme, a fund's holdings, any list", maxLength=1 << 20)
        self.setProperty("role", "large")
        self.setAccessibleName("Address of the page")
        self.setAcceptDrops(False)  # the window takes them
        self.addAction(icon("web", "faint"), QLineEdit.ActionPosition.LeadingPosition)
        self.setAttribute(Qt.WidgetAttribute.WA_MacShowFocusRect, False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        clipped: QMimeData | None = None
        if event.matches(_PASTE) and self.text() == self.selectedText():
            clipped = QApplication.clipboard().mimeData()
        if inputs := inputs_in(clipped):
            self.pasted.emit(inputs)
        else:
            super().keyPressEvent(event)
