"""The dialogs that make and change a source."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from zoneinfo import available_timezones

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.app.review.formats import open_questions
from workbench.app.sources import settings
from workbench.app.sources.settings import SourceSettings
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.schema_editor import SchemaEditor
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, label, row
from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.formats import QUESTIONS, Question

_YEARS_BACK = 30
_TAGS_OFFERED = 8


def ask_fields(parent: QWidget, schema: Schema | None, keep: Callable[[Schema], object]) -> None:
    """The fields of a source that is yet to be made."""
    dialog = Dialog(parent, "My own fields")
    editor = SchemaEditor()
    editor.show_schema(schema or Schema.model_validate({"fields": [{"name": "title"}]}))
    dialog.arrange(editor, verb="Use these fields", action=lambda: keep(editor.schema()))
    dialog.resize(1150, 520)
    dialog.open()


def edit_fields(parent: QWidget, context: Context, current: SourceSettings) -> None:
    dialog = Dialog(parent, f"Fields of {current.source.name}")
    editor = SchemaEditor(current.new_field_id)
    editor.show_schema(current.rules.schema)
    editor.kind.setEnabled(not current.layout_is_settled)

    def save() -> None:
        current.set_fields(editor.schema())
        context.reload()

    note = label(
        "A renamed field keeps its rule and answers. Check the table after this, and press Save under it.", "muted"
    )
    dialog.arrange(note, editor, verb="Apply", action=save)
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
        chosen = {question: box.currentData() for question, box in boxes.items()}
        known = current.rules.formats
        changed: dict[str, object] = {
            question: one for question, one in chosen.items() if one != getattr(known, question)
        }
        current.set_formats(changed, for_runs=True)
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


def edit_tags(parent: QWidget, context: Context, current: SourceSettings) -> None:
    dialog = Dialog(parent, f"Tags of {current.source.name}")
    box = QLineEdit(", ".join(settings.tags_of(current.store, current.source.id)), placeholderText="venues, Berlin")
    box.setAccessibleName("Tags")

    def add(tag: str) -> None:
        box.setText(", ".join(dict.fromkeys([*settings.split_tags(box.text()), tag])))

    def save() -> None:
        settings.set_tags(current.store, current.source.id, box.text())
        context.stored.emit()

    known = [button(tag, partial(add, tag), "chip") for tag in settings.all_tags(current.store)[:_TAGS_OFFERED]]
    note = label("Put commas between tags. The side bar can then show one tag's sources.", "muted")
    dialog.arrange(box, row(*known, None), note, verb="Save", action=save)
    dialog.open()
