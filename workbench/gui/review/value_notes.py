"""Under the value in hand: the page's text, the checks that it passed, and what can be done with it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.app.review.cells import Cell, passed_checks
from workbench.app.review.review import Review
from workbench.gui.review.marks import LOOKS
from workbench.gui.review.match_bar import MatchBar
from workbench.gui.shell.context import Context
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import button, column, label, row, shown
from workbench.runtime.documents.text import shortened


class ValueNotes(QWidget):
    def __init__(self, context: Context, picking: Picking, matches: MatchBar) -> None:
        super().__init__()
        self._picking = picking
        self.text = label(role="muted", wrap=True)
        absent = partial(context.change_value, lambda review: review.toggle_absent(review.line, review.field))
        revert = partial(context.change_value, lambda review: review.revert(review.line, review.field))
        self._absent = button("Not here", absent, "link", "This record has no such value (Ctrl+0)")
        self._revert = button("Take back", revert, "link", "Take back this edit (Ctrl+R)")
        self._wider = button("Wider", partial(picking.key, "widen"), "link", "Take the element around it (↑)")
        self._narrower = button("Narrower", partial(picking.key, "narrow"), "link", "Take less again (↓)")
        links = [self._wider, self._narrower, self._revert, self._absent]
        for link in links:
            link.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Tab goes from value to value; each has a shortcut
        self.text.setIndent(4)
        matches.text.setIndent(4)
        layout = column(matches, self.text, row(*links, None, spacing=2), spacing=1)
        layout.setContentsMargins(9, 0, 0, 4)
        self.setLayout(layout)
        small = self.font()
        small.setPointSizeF(small.pointSizeF() * 0.9)
        for widget in (self.text, *links):
            widget.setFont(small)

    def show_cell(self, review: Review, cell: Cell) -> None:
        lines = []
        if review.store.is_linked:
            lines.append("From the linked page.")
        if cell.typed:
            lines.append(f"The page says “{shortened(shown(cell.text), 80)}”.")
        if not cell.problems:
            lines.append(_standing(review, cell))
        self.text.setText(" ".join(lines))
        self.text.setVisible(bool(lines))
        picked = bool(self._picking.picker.trail)
        self._wider.setVisible(picked)
        self._narrower.setVisible(picked)
        self._revert.setVisible(cell.state == "edited")
        self._absent.setVisible(cell.state in ("checked", "confirmed", "empty") and not cell.absent)


def _standing(review: Review, cell: Cell) -> str:
    words = LOOKS[cell.state].words
    passed = []
    if cell.state in ("checked", "confirmed"):
        passed = passed_checks(review.shown, review.row, review.field)
    if cell.state == "checked" and not passed:
        return "Read by the rules, with nothing yet to check it against."
    if cell.state == "checked":
        return f"{words}: {', '.join(passed)}."
    if passed:
        return f"{words}. Passed: {', '.join(passed)}."
    return f"{words}."
