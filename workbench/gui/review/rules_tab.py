"""Each rule as a sentence and as CSS. An edit is previewed as it is typed, and passes the same gate as any other."""

from __future__ import annotations

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QLineEdit, QSplitter

from workbench.app.review import versions
from workbench.gui.review.correcting import Correcting
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_view import PageView
from workbench.gui.widgets import Table, button, cell, column, holding, label, row, set_role, shown
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.reads import Cut, Read, Rule
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.sentences import read_sentence, rows_sentence, rule_sentence

_PARTS = {"css": "CSS", "after_label": "Label", "attr": "Attribute", "after": "Text after", "before": "Text before"}


@dataclass(frozen=True)
class _Line:
    variant: int
    field: Field | None  # None for a listing's rows
    position: int = 0  # among the field's reads


class RulesTab(QSplitter):
    def __init__(self, context: Context, correcting: Correcting, view: PageView) -> None:
        super().__init__()
        self._context, self._correcting, self._view = context, correcting, view
        self._lines: list[_Line] = []
        self._edited: Ruleset | None = None
        self.table = Table("Rules", ["Field", "Rule", "CSS"])
        self.editors = {name: QLineEdit() for name in _PARTS}
        for name, editor in self.editors.items():
            editor.setAccessibleName(_PARTS[name])
            editor.setPlaceholderText(_PARTS[name])
            editor.setToolTip(_PARTS[name])
            editor.textEdited.connect(self._preview)
            editor.returnPressed.connect(self._try)
        css, *others = self.editors.values()
        self.preview = label("Select a rule to edit it.", "muted", wrap=True)
        self.submit = button("Try this rule", self._try, tip="Check it against every answer")
        self.submit.setEnabled(False)
        self._form = holding(
            column(css, row(*others[:2]), row(*others[2:]), row(self.preview, self.submit), None, margin=6)
        )
        self.addWidget(self.table)
        self.addWidget(self._form)
        self.setSizes([700, 380])
        self.table.itemSelectionChanged.connect(self._select)
        context.opened.connect(self._refresh)
        correcting.changed.connect(self._refresh)

    @property
    def _rules(self) -> Ruleset:
        pending, review = self._correcting.pending, self._context.review
        assert review is not None
        return (pending and pending.outcome.rules) or review.stored_rules

    def _refresh(self) -> None:
        if self._context.review is None:
            return
        rules, rows = self._rules, []
        self._lines = []
        for index, variant in enumerate(rules.variants or (Variant(),)):
            layout = f" (variant {index + 1})" * (len(rules.variants) > 1)
            if rules.schema.is_listing:
                self._lines.append(_Line(index, None))
                rows.append(
                    [
                        cell(f"(rows){layout}"),
                        cell(rows_sentence(variant.rows)),
                        cell(variant.rows.css if variant.rows else ""),
                    ]
                )
            for field in rules.schema.fields:
                rule = variant.fields.get(field.id, Rule())
                tip = "\n".join([rule_sentence(rule), *(f"Witness: {read_sentence(read)}" for read in rule.witnesses)])
                for position, read in enumerate(rule.reads or (None,)):
                    self._lines.append(_Line(index, field, position))
                    sentence = read_sentence(read) if read else rule_sentence(None)
                    name = "    or else" if position else field.name + layout
                    rows.append([cell(name), cell(sentence, tip=tip), cell(" ".join(read.selectors()) if read else "")])
        self.table.fill(rows, widest=400)
        self._select()

    def _line(self) -> _Line | None:
        return self._lines[self.table.currentRow()] if self.table.selectedItems() else None

    def _reads(self, line: _Line) -> list[Read]:
        variant = self._rules.variant(line.variant)
        if line.field is None:
            return [Read(css=variant.rows.css if variant.rows else None)]
        return list(variant.fields.get(line.field.id, Rule()).reads) or [Read()]

    def _select(self) -> None:
        line = self._line()
        read = self._reads(line)[line.position] if line else Read()
        for name, editor in self.editors.items():
            editor.setText((vars(read.cut or Cut()) | vars(read))[name] or "")
            editor.setEnabled(line is not None and (name == "css" or line.field is not None))
        self._edited = None
        self.submit.setEnabled(False)
        self.preview.setText("Edit it, and see here what it reads." if line else "Select a rule to edit it.")
        set_role(self.preview, "muted")

    def _candidate(self, line: _Line) -> Ruleset:
        """An emptied selector removes the read."""
        css, after_label, attr, after, before = (editor.text() or None for editor in self.editors.values())
        if line.field is None:
            return versions.with_rows(self._rules, line.variant, css or "")
        reads = self._reads(line)
        old = reads[line.position]
        cut = replace(old.cut or Cut(), after=after, before=before)
        kept = replace(old, parts=(), join=None, json=None) if css and not old.css else old
        read = replace(kept, css=css, after_label=after_label, attr=attr, cut=None if cut == Cut() else cut)
        reads[line.position : line.position + 1] = [read] if css or (not old.css and old != Read()) else []
        return versions.with_reads(self._rules, line.variant, line.field.id, reads)

    def _preview(self) -> None:
        line, review = self._line(), self._context.paged
        if line is None:
            return
        try:
            self._edited, text = self._candidate(line), "Add a page to see what it reads."
        except WorkbenchError as error:
            self._edited, text = None, str(error)
        if self._edited and review:
            traced = trace(
                self._edited.model_copy(update={"variants": (self._edited.variants[line.variant],)}),
                review.page,
                review.tree,
            )
            if line.field is None:
                text, nodes = (
                    f"On this page: {counted(len(traced.scopes), 'row')}",
                    [s.members[0] for s in traced.scopes],
                )
            else:
                values = ", ".join(shown(texts[line.field.name]) for texts in traced.result.texts[:5])
                text = f"On this page: {shortened(values, 140) or 'nothing'}"
                nodes = [node for cells in traced.cells for hit in cells[line.field.id].hits for node in hit.nodes]
            self._view.light([(node, "") for node in nodes[:200]])
        self.preview.setText(text)
        set_role(self.preview, "" if self._edited else "bad")
        self.submit.setEnabled(self._edited is not None)

    def _try(self) -> None:
        if self._edited:
            if self._context.paged:
                self._view.light([])
            self._correcting.try_rules(self._edited)
