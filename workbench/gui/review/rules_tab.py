"""Each rule as a sentence and as CSS. An edit is previewed as it is typed, and passes the same gate as any other."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QSplitter

from workbench.app.review.rule_editing import PARTS, LinkedLine, ReadLine, RuleLine, rule_lines
from workbench.gui.review.correcting import Correcting
from workbench.gui.review.field_actions import FieldActions
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_pane import PagePane
from workbench.gui.widgets import Table, button, cell, column, holding, label, row, set_role
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset


class RulesTab(QSplitter):
    def __init__(self, context: Context, correcting: Correcting, pane: PagePane, fields: FieldActions) -> None:
        super().__init__()
        self._context = context
        self._correcting = correcting
        self._pane = pane
        self._fields = fields
        self._listed: Ruleset | None = None
        self._lines: list[RuleLine] = []
        self._edited: Ruleset | None = None
        self.table = Table("Rules", ["Field", "Rule", "CSS"])
        self.editors = {name: QLineEdit() for name in PARTS}
        for name, editor in self.editors.items():
            editor.setAccessibleName(PARTS[name])
            editor.setPlaceholderText(PARTS[name])
            editor.setToolTip(PARTS[name])
            editor.textEdited.connect(self._preview)
            editor.returnPressed.connect(self._try)
        css, *others = self.editors.values()
        self.preview = label("Select a rule to edit it.", "muted", wrap=True)
        self.submit = button("Try this rule", self._try, tip="Check it against every answer")
        self.submit.setEnabled(False)
        self.delete = button("Delete", self._delete, tip="Delete this rule. Undo brings it back.")
        self._form = holding(
            column(
                css,
                row(*others[:2]),
                row(*others[2:]),
                self.preview,
                row(self.delete, None, self.submit),
                None,
                margin=6,
            )
        )
        self.addWidget(self.table)
        self.addWidget(self._form)
        self.setSizes([700, 380])
        self.table.itemSelectionChanged.connect(self._select)
        context.opened.connect(self._refresh)
        correcting.changed.connect(self._refresh)

    @property
    def _rules(self) -> Ruleset:
        result = self._correcting.result
        review = self._context.review
        assert review is not None
        return (result and result.rules) or review.stored_rules

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self._context.review is None or not self.isVisible() or self._listed == self._rules:
            return
        self._listed = self._rules
        self._lines = rule_lines(self._rules)
        rows = []
        for line in self._lines:
            name, sentence, css = line.cells()
            rows.append([cell(name), cell(sentence, tip=line.details()), cell(css)])
        self.table.fill(rows, widest=400)
        self._select()

    def _line(self) -> RuleLine | None:
        if not self.table.selectedItems():
            return None
        return self._lines[self.table.currentRow()]

    def _select(self) -> None:
        parts = {}
        hint = "Select a rule to edit it."
        if line := self._line():
            parts = line.parts()
            hint = "Edit it, and see here what it reads."
        self.delete.setEnabled(isinstance(line, ReadLine) and line.reads > 0)
        for name, editor in self.editors.items():
            editor.setText(parts.get(name, ""))
            editor.setEnabled(name in parts)
        self._offer(None, hint, "muted")

    def _preview(self) -> None:
        line = self._line()
        if line is None:
            return
        try:
            edited = line.edited({name: editor.text() for name, editor in self.editors.items()})
        except WorkbenchError as error:
            self._offer(None, str(error), "bad")
            return
        text = "Add a page to see what it reads."
        if review := self._context.beside if isinstance(line, LinkedLine) else self._context.paged:
            found, nodes = line.preview(review, edited)
            text = f"On this page: {found}"
            self._pane.view_of(review).light([(node, "") for node in nodes[:200]])
        self._offer(edited, text, "")

    def _offer(self, edited: Ruleset | None, text: str, role: str) -> None:
        self._edited = edited
        self.preview.setText(text)
        set_role(self.preview, role)
        self.submit.setEnabled(edited is not None)

    def _try(self) -> None:
        if self._edited:
            for frame in self._pane.frames:
                frame.view.light([])
            self._correcting.try_rules(self._edited)

    def _delete(self) -> None:
        """One of several reads goes through the gate. With its last, a field loses its answers too."""
        line = self._line()
        if isinstance(line, ReadLine) and line.reads > 1:
            self._correcting.try_rules(line.removed())
        elif isinstance(line, ReadLine):
            self._fields.delete_rule(line.field)
