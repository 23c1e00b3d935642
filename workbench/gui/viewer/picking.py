"""Pass the page's clicks and keys to the picker, and what it did to the window."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal

from workbench.app.review.picking import Mode, Picked, Picker
from workbench.gui.shell.context import Context
from workbench.runtime.documents.document import Node


class Picking(QObject):
    changed = Signal()
    rows_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.picker = Picker()
        context.focused.connect(self._follow_focus)
        context.turned.connect(lambda: self.set_mode("off"))
        context.opened.connect(lambda: self.set_mode(self.mode))

    @property
    def mode(self) -> Mode:
        return self.picker.mode

    def _follow_focus(self) -> None:
        if review := self._context.paged:
            self.picker.follow_focus(review)

    def set_mode(self, mode: Mode) -> None:
        self.picker.set_mode(mode)
        self.changed.emit()

    def end_value(self) -> None:
        if self.mode == "value":
            self.set_mode("off")

    def toggle(self, mode: Mode = "value") -> None:
        if self._context.paged:
            self.picker.toggle(mode)
            self.changed.emit()

    def pick_for(self, column: int) -> None:
        if review := self._context.paged:
            self.picker.pick_for(review, column)
            self.changed.emit()
            self._context.focused.emit()

    def clicked(self, node: Node, selected: str, add: bool) -> None:
        if review := self._context.paged:
            self._relay(self.picker.click(review, node, selected, add))

    def go_to(self, level: int) -> None:
        if review := self._context.paged:
            self._relay(self.picker.go_to(review, level))

    def key(self, name: str) -> None:
        review = self._context.paged
        if name == "done" or review is None:
            self.set_mode("off")
        elif name == "widen":
            self._relay(self.picker.widen(review))
        else:
            self._relay(self.picker.narrow(review))

    def _relay(self, picked: Picked) -> None:
        if picked.refusal:
            self._context.told.emit(picked.refusal)
        if picked.edited:
            self._context.changed()
        self.changed.emit()
        if picked.moved:
            self._context.focused.emit()
        if picked.rows_changed:
            self.rows_changed.emit()
