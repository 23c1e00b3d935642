"""The dialogs that make and change a source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import available_timezones

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSizePolicy, QWidget

from workbench.app.review.versions import open_questions
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.templates import TEMPLATES, template
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.fetch_dialogs import web_addresses
from workbench.gui.dialogs.file_choice import choose_pages, dropped_paths
from workbench.gui.dialogs.schema_editor import SchemaEditor
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, label, row
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.formats import QUESTIONS, Question

_GUESSED = "guess from the pages"
_OWN = "own fields"
_GUESSED_NOTE = (
    "The pages will show whether each has one record or many, and which fields.\nSource › Fields… changes them later."
)
_YEARS_BACK = 30


class NewSourceDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        context: Context,
        paths: Sequence[str],
        create: Callable[[str, Schema | None, list[str]], object],
    ) -> None:
        super().__init__(parent, "New source")
        self._context = context
        self._create = create
        self._paths = list[str]()
        self.name = QLineEdit()
        self.template = QComboBox()
        self.fields = SchemaEditor()
        self.url = QLineEdit()
        self._pages = label(role="muted")
        self._guessed = label(_GUESSED_NOTE, "muted", wrap=True)
        self._guessed.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._guessed.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.name.setPlaceholderText("The site's name")
        self.url.setPlaceholderText("Optional: addresses to fetch, with spaces between")
        self.template.addItems([_GUESSED, *TEMPLATES, _OWN])
        self.template.currentTextChanged.connect(self._choose_template)
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow(
            "Pages", row(button("Choose files…", lambda: self.add_paths(choose_pages(self))), self._pages, None)
        )
        form.addRow("&URLs", self.url)
        form.addRow("Tem&plate", self.template)
        self.arrange(form, self.fields, self._guessed, verb="Create", action=self._finish)
        self._choose_template(_GUESSED)
        self.add_paths(paths)
        self.setAcceptDrops(True)
        self.resize(1150, 620)

    def _choose_template(self, name: str) -> None:
        self.fields.setVisible(name != _GUESSED)
        self._guessed.setVisible(name == _GUESSED)
        if name in (_GUESSED, _OWN):
            self.fields.show_schema(Schema.model_validate({"fields": [{"name": "title"}]}))
        else:
            self.fields.show_schema(template(name))

    def add_paths(self, paths: Sequence[str]) -> None:
        self._paths = list(dict.fromkeys([*self._paths, *paths]))
        names = shortened(", ".join(Path(path).name for path in self._paths), 80)
        if names:
            self._pages.setText(f"{counted(len(self._paths), 'file')}: {names}")
        else:
            self._pages.setText("or drop them here. Three to ten saved pages are a good start.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_paths(dropped_paths(event))

    def _finish(self) -> None:
        name = self._context.app.check_new_name(self.name.text())
        schema = None if self.template.currentText() == _GUESSED else self.fields.schema()
        self._create(name, schema, self._paths + web_addresses(self.url.text()))


def edit_fields(parent: QWidget, context: Context, current: SourceSettings) -> None:
    dialog = Dialog(parent, f"Fields of {current.source.name}")
    editor = SchemaEditor(current.new_field_id)
    editor.show_schema(current.rules.schema)
    editor.kind.setEnabled(not current.layout_is_settled)

    def save() -> None:
        current.set_fields(editor.schema())
        context.reload()

    note = label(
        "A renamed field keeps its rule and answers. Saving makes a new version, which History can undo.", "muted"
    )
    dialog.arrange(note, editor, verb="Save", action=save)
    dialog.resize(1150, 520)
    dialog.open()


def edit_formats(parent: QWidget, context: Context, current: SourceSettings) -> None:
    dialog = Dialog(parent, "Numbers and dates")
    form = QFormLayout()
    boxes = {}
    asked = open_questions(current.rules, list(context.saved.readings.values()))
    for question, (text, choices) in QUESTIONS.items():
        box = boxes[question] = QComboBox()
        answer = getattr(current.rules.formats, question)
        box.addItem("Not known", None)
        for value, name in choices.items():
            box.addItem(name, value)
        if question is Question.TIME_ZONE:
            for zone in sorted(available_timezones()):
                box.addItem(zone, zone)
        elif question is Question.MISSING_YEAR:
            for year in _years(answer):
                box.addItem(str(year), year)
        box.setCurrentIndex(max(0, box.findData(answer)))
        box.setAccessibleName(text)
        if question in asked:
            form.addRow(label(f"⚠ {text}", "doubt"), box)
        else:
            form.addRow(text, box)

    def save() -> None:
        current.set_formats({question: box.currentData() for question, box in boxes.items()})
        context.reload()

    dialog.arrange(
        label("A value that could be read in two ways is held back until you say which.", "muted"),
        form,
        verb="Save",
        action=save,
    )
    if asked:
        boxes[asked[0]].setFocus()
    dialog.open()


def _years(answer: object) -> list[int]:
    """A page that does not say when it was saved needs the year itself."""
    this_year = datetime.now(UTC).year
    years = set(range(this_year - _YEARS_BACK, this_year + 2))
    if isinstance(answer, int):
        years.add(answer)
    return sorted(years, reverse=True)


def rename(parent: QWidget, context: Context, current: SourceSettings) -> None:
    dialog = Dialog(parent, "Rename source")
    name = QLineEdit(current.source.name)
    name.setAccessibleName("Name")
    name.selectAll()

    def save() -> None:
        current.rename(name.text())
        context.reload()

    dialog.arrange(name, verb="Rename", action=save)
    dialog.resize(380, 0)
    dialog.open()
