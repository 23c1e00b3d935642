"""Pass the page's clicks and keys to the review."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from workbench.app.review.picking import Picker, Refused
from workbench.app.review.review import Review
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_view import PageView
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.schema import Field

_HOVER_COLOUR = "#5b7bd5"


class Picking(QObject):
    pointed = Signal(object, str)  # at an element, perhaps with a selected text, to be asked what it is

    def __init__(self, context: Context, view: PageView) -> None:
        super().__init__(context)
        self._context = context
        self._view = view
        self.picker = Picker()
        view.picked.connect(self._clicked)
        view.keyed.connect(self.key)
        context.focused.connect(self._follow)
        context.edited.connect(self._follow)

    def _follow(self) -> None:
        if review := self._context.paged:
            self.picker.follow(review)
            self._view.set_picking("", _HOVER_COLOUR, steering=bool(self.picker.trail))

    def _clicked(self, node: Node, selected: str, add: bool) -> None:
        review = self._context.paged
        if review and add:
            self.use(review.line, review.field, node, add=True)
        elif review:
            self.pointed.emit(node, selected)

    def use(self, line: int | None, field: Field, node: Node, selected: str = "", add: bool = False) -> None:
        """With no line, in a new row."""

        def edit(review: Review) -> None:
            self.picker.use(review, review.new_line() if line is None else line, field, node, selected, add)

        self._try(edit)

    def key(self, name: str) -> None:
        if name == "widen":
            self._try(self.picker.widen)
        elif name == "narrow":
            self._try(self.picker.narrow)
        else:
            self.picker.trail = []
            self._context.focused.emit()

    def _try(self, edit: Callable[[Review], None]) -> None:
        try:
            self._context.change(edit)
        except Refused as refusal:
            self._context.told.emit(str(refusal))
