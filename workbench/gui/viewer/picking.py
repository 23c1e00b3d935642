"""Pass the pages' clicks and keys to the review."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.app.review.picking import Picker, Refused
from workbench.app.review.review import Review
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_frame import PageFrame
from workbench.gui.viewer.page_pane import PagePane
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.schema import Field

_HOVER_COLOUR = "#5b7bd5"


class Picking(QObject):
    pointed = Signal(object, object, str)  # a frame, an element that is to be asked about, and any selected text

    def __init__(self, context: Context, pane: PagePane) -> None:
        super().__init__(context)
        self._context = context
        self._pane = pane
        self._last = pane.frame  # where the picker's trail is
        self.picker = Picker()
        self._listen(pane.frame)
        pane.frame_added.connect(self._listen)
        context.focused.connect(self._follow)
        context.edited.connect(self._follow)

    def _listen(self, frame: PageFrame) -> None:
        frame.view.picked.connect(partial(self._clicked, frame))
        frame.view.keyed.connect(self.key)
        self._follow()

    def _follow(self) -> None:
        self.picker.follow(self._last.side())
        for frame in self._pane.frames:
            frame.view.set_picking("", _HOVER_COLOUR, steering=bool(self.picker.trail))

    def _clicked(self, frame: PageFrame, node: Node, selected: str, add: bool) -> None:
        side = frame.side()
        if side and add:
            self.use(frame, side.line, side.field, node, add=True)
        elif side:
            self.pointed.emit(frame, node, selected)

    def use(
        self, frame: PageFrame, line: int | None, field: Field, node: Node, selected: str = "", add: bool = False
    ) -> None:
        """With no line, in a new row."""

        def edit(side: Review) -> None:
            self.picker.use(side, side.new_line() if line is None else line, field, node, selected, add)
            assert self._context.review is not None
            self._context.review.focus_field(field)

        self._last = frame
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
        side = self._last.side()
        if side is None:
            return
        try:
            self._context.change(lambda review: edit(side))
        except Refused as refusal:
            self._context.told.emit(str(refusal))
