"""What a click on a page offers."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from workbench.app.review.offers import Offer, Use, as_answer_to, new_field_for, offer_for, values_alike
from workbench.app.review.picking import can_reject_rows
from workbench.app.review.review import Review
from workbench.gui.icons import icon
from workbench.gui.review.field_actions import FieldActions
from workbench.gui.review.list_tools import ListTools
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import add_line
from workbench.gui.theme import swatch
from workbench.gui.viewer.page_frame import PageFrame
from workbench.gui.viewer.picking import Picking
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import one_line, shortened
from workbench.runtime.rules.schema import Field

_LIKELY = 4


class OfferMenu(QMenu):
    _frame: PageFrame

    def __init__(
        self, parent: QWidget, context: Context, picking: Picking, fields: FieldActions, tools: ListTools
    ) -> None:
        super().__init__(parent)
        self.setAccessibleName("Use as")
        self._context = context
        self._picking = picking
        self._fields = fields
        self._tools = tools
        picking.pointed.connect(self._offer)
        self.aboutToHide.connect(lambda: self._frame.view.light([]))
        context.edited.connect(self._renew)

    def _renew(self) -> None:
        """A preview may come in under the open menu, and with it other rows."""
        if not self.isVisible():
            return
        side = self._frame.side()
        if side is None or side.page_id != self._shown.id:
            self.hide()
        elif side.shown is not self._shown:
            node = side.shown.elements.nodes[self._number]
            self._fill(side, self._offer_for(side, self._frame, node, self._selected))
            self.setActiveAction(self.actions()[0])

    def _offer_for(self, side: Review, frame: PageFrame, node: Node, selected: str) -> Offer:
        offer = offer_for(side, node, selected, frame.view.last_word)
        asked = self._context.sides and self._context.sides.asked_field
        return as_answer_to(side, offer, asked) if asked else offer

    def _offer(self, frame: PageFrame, node: Node, selected: str) -> None:
        self._context.leaving.emit()
        side, review = frame.side(), self._context.paged
        assert side is not None and review is not None
        offer = self._offer_for(side, frame, node, selected)
        if offer.read_as and not offer.is_answer:
            review.focus_field(offer.read_as)
        self._context.focus(
            offer.line if offer.in_row and side is review and offer.line is not None else review.line, review.column
        )
        if not (side.document.text(node) or offer.likely):
            return
        self._frame = frame
        self._number = side.shown.elements.number(node)
        self._selected = selected
        frame.view.light([(node, selected)], reveal=False)
        self._fill(side, offer)
        self.popup(frame.view.mapToGlobal(frame.view.last_click + QPoint(6, 12)))
        self.setActiveAction(self.actions()[0])

    def _fill(self, side: Review, offer: Offer) -> None:
        self._shown = side.shown
        for menu in self.findChildren(QMenu):
            menu.deleteLater()
        self.clear()
        likely = offer.likely
        if offer.is_answer:
            self._add_answer(side, offer)
            likely = likely[1:]
        elif offer.leads_on:
            self._add_route_lessons(side, offer)
            self.addSeparator()
        new_field = partial(self._new_field, side, offer)
        if offer.new_column:
            add_line(self, f"Add the column “{shortened(one_line(offer.new_column), 30)}”…", new_field, icon("plus"))
        for use in likely[:_LIKELY]:
            self._add_use(self, offer, offer.line, use, "Use as ")
        if rest := [*likely[_LIKELY:], *(Use(field, "") for field in offer.others)]:
            menu = self.addMenu(icon("dots-horizontal"), "Use as another field")
            for use in rest:
                self._add_use(menu, offer, offer.line, use)
        if not offer.new_column:
            add_line(self, "Use as a new field…", new_field, icon("plus"))
        if side.is_table:
            self.addSeparator()
            self._add_row_actions(side, offer)
        if offer.is_link and (offer.is_answer or not offer.leads_on):
            self._add_route_lessons(side, offer)

    def _add_answer(self, side: Review, offer: Offer) -> None:
        """Add the line that answers the open question. The same text again would not say what it means."""
        use = offer.likely[0]
        if offer.meaning and offer.line is not None:
            mean = partial(side.set_value, offer.line, use.field, offer.meaning)
            answer = partial(self._context.change, lambda review: mean())
            add_line(self, f"It means {offer.meaning}", answer, swatch(self._context.colour_of(use.field)))
        else:
            self._add_use(self, offer, offer.line, use, "Use as ")
        self.addSeparator()

    def _add_use(self, menu: QMenu, offer: Offer, line: int | None, use: Use, verb: str = "") -> None:
        value = shortened(one_line(use.text), 34)
        if use.is_read:
            value += " (as now)"
        work = partial(self._picking.use, self._frame, line, use.field, offer.node, use.part or offer.selected)
        add_line(
            menu,
            f"{verb}{shortened(one_line(use.field.name), 30)}\t{value}",
            work,
            swatch(self._context.colour_of(use.field)),
        )

    def _add_row_actions(self, side: Review, offer: Offer) -> None:
        change = self._context.change
        line = offer.line
        if offer.in_row and line is not None:
            for use in offer.likely[:1]:
                if len(texts := values_alike(side, line, use.field, offer.node)) > 1:
                    text = f"A record for each {use.field.name}\t{shortened(', '.join(texts), 34)}"
                    add_line(self, text, partial(self._fields.expand, use.field, texts), icon("call-split"))
            if can_reject_rows(side):
                reject = partial(change, lambda review: review.reject_row(line))
                add_line(self, "This row is not a record", reject, icon("table-row-remove"))
        elif side.traced.entries:
            add = partial(change, lambda review: review.add_row(offer.node))
            add_line(self, "Add this row", add, icon("table-row-plus-after"))
            if line is not None and offer.likely:
                menu = self.addMenu("Use in a new row as")
                for use in offer.likely:
                    self._add_use(menu, offer, None, use)

    def _add_route_lessons(self, side: Review, offer: Offer) -> None:
        next_page = partial(self._tools.use_as_next_page, side, offer.node)
        file = partial(self._tools.use_as_file, side, offer.node)
        lines = [
            ("Use as the next-page link", next_page, icon("page-next-outline")),
            ("Use as the file to download", file, icon("file-download-outline")),
        ]
        for line in reversed(lines) if offer.leads_on == "file" else lines:
            add_line(self, *line)

    def _new_field(self, side: Review, offer: Offer) -> None:
        frame, number, page = self._frame, self._number, side.page_id

        def fill(field: Field) -> None:
            if frame.side() is side and side.page_id == page:
                self._picking.use(frame, offer.line, field, side.shown.elements.nodes[number], offer.selected)

        self._fields.add(*new_field_for(side, offer.node, offer.selected), then=fill)
