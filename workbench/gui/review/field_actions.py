"""Add, rename, fix or remove one field, or delete its rule."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.app.history.snapshots import record_name
from workbench.app.review.edits import change_rules
from workbench.app.review.forgetting import delete_rule
from workbench.app.review.formats import with_formats
from workbench.app.review.review import Review
from workbench.app.review.rule_editing import new_field, with_field, without_field
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.templates import FIELD_TYPES
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import confirm, label
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field

_RELEASED_SHOWN = 6


class FieldActions:
    """The changes to one field. Undo takes each of them back."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        self._context = context
        self._parent = parent

    @property
    def _current(self) -> SourceSettings:
        assert self._context.source_id is not None
        return self._context.app.source(self._context.source_id)

    def _change(self, edit: Callable[[Ruleset], Ruleset], note: str, then: Callable[[], object] = lambda: None) -> None:
        """Store the edited rules as a new version. Rules that are not valid raise at once, in the open dialog."""
        current = self._current
        rules = edit(current.rules)

        def change() -> str:
            change_rules(current.store, current.source, rules, note)
            return f"{note}."

        self._context.store("Changing the rules", change, then)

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
            field = new_field(editor.text(), self._current.new_field_id(editor.text().strip()), kind.currentText())
            self._change(partial(with_field, field=field), f"Added {field.name}", lambda: then(field))

        dialog.arrange(form, verb="Add", action=add)
        dialog.resize(340, 0)
        dialog.open()
        editor.setFocus()

    def rename(self, field: Field) -> None:
        def rename(name: str) -> None:
            self._change(partial(with_field, field=field, name=name), f"Renamed {field.name}")

        self._ask("Rename", "The field keeps its rule and its answers.", field, field.name, rename)

    def fix(self, field: Field) -> None:
        def fix(value: str) -> None:
            if value.strip():
                self._change(partial(with_field, field=field, fixed=value), f"Fixed {field.name} to one value")
            else:
                self._change(partial(with_field, field=field, fixed=None), f"Freed {field.name}")

        note = f"Every record gets this {field.name}, and none is read from the page. Empty it to read it again."
        self._ask("Fix", note, field, field.fixed or "", fix)

    def _ask(self, verb: str, note: str, field: Field, text: str, change: Callable[[str], None]) -> None:
        dialog = Dialog(self._parent, f"{verb} {field.name}")
        editor = QLineEdit(text)
        editor.setAccessibleName(dialog.windowTitle())
        editor.selectAll()
        dialog.arrange(label(note, "muted", wrap=True), editor, verb=verb, action=lambda: change(editor.text()))
        dialog.resize(380, 0)
        dialog.open()

    def remove(self, field: Field, then: Callable[[], object] = lambda: None) -> None:
        """Remove a field. Its doubts may be the only sign that rows are wrong, so those rows are shown first."""
        records = self._context.records
        remove = partial(self._change, partial(without_field, field=field), f"Removed {field.name}", then)
        released = records.held_only_by(field)
        if records.schema is None or len(released) < 2:
            remove()
            return
        names = [record_name(records.schema, row.texts) for row in released[:_RELEASED_SHOWN]]
        question = f"Only their {field.name} holds back {len(released):,} rows. Without it they ship, such as:"
        advice = "If these are not whole records, keep the field and click the right values of one row."
        confirm(self._parent, "\n\n".join([question, "\n".join(names), advice]), "Remove the field", remove)

    def expand(self, field: Field, texts: list[str]) -> None:
        """Make a record of each of a field's values. `texts` are those of the row in hand."""
        context = self._context
        assert context.paged is not None
        place = (context.paged.page_id, context.line)

        def answer(review: Review) -> None:
            if place == (review.page_id, review.line):
                review.set_value(review.line, review.stored_rules.schema.field_with_id(field.id), texts)

        expand = partial(with_field, field=field, many=True, expand=True)
        self._change(expand, f"Made a record of each {field.name}", partial(context.change, answer))

    def delete_rule(self, field: Field) -> None:
        current = self._current
        self._context.store("Deleting the rule", partial(delete_rule, current.store, current.source, field))

    def answer_formats(self, answers: dict[str, object], then: Callable[[], object]) -> None:
        self._change(partial(with_formats, answers=answers), "Set the formats", then)
