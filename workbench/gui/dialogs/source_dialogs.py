"""The dialogs that make and change a source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from zoneinfo import available_timezones

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.app.review import versions
from workbench.app.sources.templates import TEMPLATES, template
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.fetch_dialogs import web_addresses
from workbench.gui.dialogs.file_choice import choose_pages, dropped_paths
from workbench.gui.dialogs.schema_editor import SchemaEditor
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, label, row
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.rules.formats import QUESTIONS
from workbench.runtime.rules.schema import Schema
from workbench.store.sources import Source

_OWN = "own fields"


class NewSourceDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        context: Context,
        paths: Sequence[str],
        create: Callable[[str, Schema, list[str]], object],
    ) -> None:
        super().__init__(parent, "New source")
        self._context, self._create, self._paths = context, create, list[str]()
        self.name, self.template, self.fields, self.url = QLineEdit(), QComboBox(), SchemaEditor(), QLineEdit()
        self._pages = label(role="muted")
        self.name.setPlaceholderText("The site's name")
        self.url.setPlaceholderText("Optional: addresses to fetch, with spaces between")
        self.template.addItems([*TEMPLATES, _OWN])
        self.template.currentTextChanged.connect(self._choose_template)
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow(
            "Pages", row(button("Choose files…", lambda: self.add_paths(choose_pages(self))), self._pages, None)
        )
        form.addRow("&URLs", self.url)
        form.addRow("&Template", self.template)
        self.arrange(form, self.fields, verb="Create", action=self._finish)
        self._choose_template(TEMPLATES[0])
        self.add_paths(paths)
        self.setAcceptDrops(True)
        self.resize(1010, 530)

    def _choose_template(self, name: str) -> None:
        self.fields.show_schema(
            Schema.model_validate({"fields": [{"name": "title"}]}) if name == _OWN else template(name)
        )

    def add_paths(self, paths: Sequence[str]) -> None:
        self._paths = list(dict.fromkeys([*self._paths, *paths]))
        names = shortened(", ".join(Path(path).name for path in self._paths), 80)
        self._pages.setText(
            f"{counted(len(self._paths), 'file')}: {names}"
            if names
            else "or drop them here. Three to ten saved pages are a good start."
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_paths(dropped_paths(event))

    def _finish(self) -> None:
        name = self._context.store.sources.free_name(self.name.text())
        self._create(name, self.fields.schema(), self._paths + web_addresses(self.url.text()))


def edit_fields(parent: QWidget, context: Context, source: Source) -> None:
    store, dialog = context.store, Dialog(parent, f"Fields of {source.name}")
    rules, editor = (
        store.sources.rules(source.id, source.version),
        SchemaEditor(partial(versions.new_field_id, store, source)),
    )
    editor.show_schema(rules.schema)
    editor.kind.setEnabled(not (store.answers.key(source.id) or store.answers.drafts(source.id) or rules.schema.feed))

    def save() -> None:
        versions.change_rules(store, source, rules.with_schema(editor.schema()), "Changed the fields")
        context.reload()

    note = label(
        "A renamed field keeps its rule and answers. Saving makes a new version, which History can undo.", "muted"
    )
    dialog.arrange(note, editor, verb="Save", action=save)
    dialog.resize(1010, 440)
    dialog.open()


def edit_formats(parent: QWidget, context: Context, source: Source) -> None:
    rules, dialog, form = (
        context.store.sources.rules(source.id, source.version),
        Dialog(parent, "Numbers and dates"),
        QFormLayout(),
    )
    boxes = {}
    for question, (text, choices) in QUESTIONS.items():
        box = boxes[question] = QComboBox()
        current = getattr(rules.formats, question)
        more = sorted(available_timezones()) if question == "time_zone" else [current] * isinstance(current, int)
        for value, name in [(None, "Not known"), *choices.items(), *((value, str(value)) for value in more)]:
            box.addItem(name, value)
        box.setCurrentIndex(max(0, box.findData(current)))
        form.addRow(text, box)

    def save() -> None:
        answered = versions.with_formats(rules, {question: box.currentData() for question, box in boxes.items()})
        versions.change_rules(context.store, source, answered, "Set the formats")
        context.reload()

    dialog.arrange(
        label("A value that could be read in two ways is held back until you say which.", "muted"),
        form,
        verb="Save",
        action=save,
    )
    dialog.open()


def rename(parent: QWidget, context: Context, source: Source) -> None:
    dialog, name = Dialog(parent, "Rename source"), QLineEdit(source.name)
    name.setAccessibleName("Name")
    name.selectAll()

    def save() -> None:
        context.store.sources.rename(source.id, name.text())
        context.reload()

    dialog.arrange(name, verb="Rename", action=save)
    dialog.resize(380, 0)
    dialog.open()
