"""Add, rename, fix or remove one field, or delete its rule."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.app.review import field_changes
from workbench.app.review.review import Review
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.templates import FIELD_TYPES
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import label
from workbench.runtime.rules.schema import Field


class FieldActions:
    """Undo takes each of them back, so none asks first."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        self._context = context
        self._parent = parent

    @property
    def _current(self) -> SourceSettings:
        assert self._context.source_id is not None
        return self._context.app.source(self._context.source_id)

    def add(self, name: str, type_name: str, then: Callable[[Field], object]) -> None:
        dialog = Dialog(self._parent, "New field")
        editor = QLineEdit(name)
        editor.selectAll()
        kind = QComboBox()
        kind.addItems(FIELD_TYPES)
        kind.setCurrentText(type_name)
        form = QFormLayout()
        form.addRow("&Name", editor)
        form.addRow("&Type", kind)

        def add() -> None:
            field, work = field_changes.new_field(self._current, editor.text(), kind.currentText())
            self._context.store("Adding the field", work, lambda: then(field))

        dialog.arrange(form, verb="Add", action=add)
        dialog.resize(340, 0)
        dialog.open()
        editor.setFocus()

    def rename(self, field: Field) -> None:
        self._ask("Rename", "The field keeps its rule and its answers.", field, field.name, field_changes.rename)

    def fix(self, field: Field) -> None:
        note = f"Every record gets this {field.name}, and none is read from the page. Empty it to read it again."
        self._ask("Fix", note, field, field.fixed or "", field_changes.fix)

    def _ask(
        self,
        verb: str,
        note: str,
        field: Field,
        text: str,
        change: Callable[[SourceSettings, Field, str], field_changes.Storing],
    ) -> None:
        dialog = Dialog(self._parent, f"{verb} {field.name}")
        editor = QLineEdit(text)
        editor.setAccessibleName(dialog.windowTitle())
        editor.selectAll()
        dialog.arrange(
            label(note, "muted", wrap=True),
            editor,
            verb=verb,
            action=lambda: self._context.store("Changing the field", change(self._current, field, editor.text())),
        )
        dialog.resize(380, 0)
        dialog.open()

    def remove(self, field: Field, then: Callable[[], object] = lambda: None) -> None:
        self._context.store("Removing the field", field_changes.remove(self._current, field), then)

    def expand(self, field: Field, texts: list[str]) -> None:
        """Make a record of each of a field's values. `texts` are those of the row in hand."""
        context = self._context
        assert context.paged is not None
        place = (context.paged.page_id, context.line)

        def answer(review: Review) -> None:
            if place == (review.page_id, review.line):
                review.set_value(review.line, review.stored_rules.schema.field_with_id(field.id), texts)

        context.store("Changing the field", field_changes.expand(self._current, field), partial(context.change, answer))

    def delete_rule(self, field: Field) -> None:
        self._context.store("Deleting the rule", field_changes.delete_rule(self._current, field))

    def answer_formats(self, answers: dict[str, object], then: Callable[[], object]) -> None:
        self._context.store("Setting the formats", field_changes.answer_formats(self._current, answers), then)
