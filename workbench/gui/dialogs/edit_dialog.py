"""A one-off edit of one record, from wherever that is shown."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QScrollArea, QWidget

from workbench.app.collections.editing import Editable, editable_like
from workbench.app.delivery.catching_up import deliver_changes
from workbench.app.history.snapshots import PastRecord
from workbench.app.jobs import Job
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action, button, column, holding, label
from workbench.runtime.documents.text import one_line, shortened

_ABOUT = "This mends one record, and teaches no rule. It lapses when the page's own value changes."
_TALLEST = 420  # pixels of fields, beyond which they scroll


def edit_record(parent: QWidget, context: Context, source: int, record: PastRecord, then: Action | None = None) -> None:
    """Find a record among the newest that shipped, and open it. `then` is called after a change."""

    def show(editable: Editable) -> None:
        dialog = EditDialog(parent, context, editable)
        if then:
            dialog.accepted.connect(then)
        dialog.open()

    context.start(
        "Finding the record", partial(editable_like, context.app.store, context.app.source(source).source, record), show
    )


class EditDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, editable: Editable) -> None:
        super().__init__(parent, "Edit this record")
        self._context = context
        self._editable = editable
        self._texts = editable.texts()
        self.boxes: dict[str, QLineEdit] = {}
        record = editable.record
        form = QFormLayout(verticalSpacing=6, horizontalSpacing=14)
        form.setContentsMargins(0, 0, 6, 0)
        for name, text in self._texts.items():
            box = self.boxes[name] = QLineEdit(text, cursorPosition=0)
            box.setAccessibleName(name)
            parts: list[QWidget] = [box]
            if name in record.own:
                own = shortened(one_line(record.as_read.text(name)), 70) or "nothing"
                parts.append(label(f"Edited. The page has: {own}", "muted"))
            form.addRow(label(name), column(*parts, spacing=2))
        inner = holding(form)
        fields = QScrollArea(widgetResizable=True)
        fields.setFrameShape(QFrame.Shape.NoFrame)
        fields.setWidget(inner)
        fields.setMinimumHeight(min(inner.sizeHint().height() + 8, _TALLEST))
        withdraw = button("Withdraw its edits", partial(self._change, editable.withdraw), icon="undo")
        heading = label(shortened(record.key, 200), "heading", wrap=True)
        about = label(_ABOUT, "muted", wrap=True)
        self.arrange(heading, about, fields, verb="Save", action=self._save, closes=False, also=withdraw)
        withdraw.setVisible(bool(record.own))
        self.resize(600, 0)

    def _save(self) -> None:
        changed = {name: box.text() for name, box in self.boxes.items() if box.text() != self._texts[name]}
        if changed:
            self._change(partial(self._editable.edit, changed))
        else:
            self.reject()

    def _change(self, change: Callable[[], str]) -> None:
        store, sources = self._context.app.store, self._editable.source_ids

        def work(job: Job) -> str:
            return " ".join([change(), *deliver_changes(store, sources, job).failures])

        self.start(self._context, "Saving the edit", work, self._changed)

    def _changed(self, sentence: str) -> None:
        self._context.stored.emit()
        self._context.told.emit(sentence)
        self.accept()
