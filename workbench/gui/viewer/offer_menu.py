"""What a click on the page offers."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from workbench.app.review.offers import Offer, Use, new_field_for, offer_for
from workbench.app.review.picking import can_reject_rows
from workbench.app.review.review import Review
from workbench.gui.icons import icon
from workbench.gui.review.field_actions import FieldActions
from workbench.gui.review.menu_lines import add_line
from workbench.gui.shell.context import Context
from workbench.gui.theme import swatch
from workbench.gui.viewer.page_view import PageView
from workbench.gui.viewer.picking import Picking
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import one_line, shortened
from workbench.runtime.rules.schema import Field

_LIKELY = 4


class OfferMenu(QMenu):
    def __init__(self, context: Context, view: PageView, picking: Picking, fields: FieldActions) -> None:
        super().__init__(view.parentWidget())
        self.setAccessibleName("Use as")
        self._context = context
        self._view = view
        self._picking = picking
        self._fields = fields
        picking.pointed.connect(self._offer)
        self.aboutToHide.connect(lambda: view.light([]))
        context.turned.connect(self.hide)
        context.edited.connect(self._renew)

    def _renew(self) -> None:
        """A preview has come in under the open menu, and with it other rows."""
        review = self._context.paged
        if review and self.isVisible() and review.shown is not self._shown:
            self._fill(review, offer_for(review, review.shown.elements.nodes[self._number], self._selected))

    def _offer(self, node: Node, selected: str) -> None:
        self._context.leaving.emit()
        review = self._context.paged
        assert review is not None
        offer = offer_for(review, node, selected)
        if offer.in_row and offer.line is not None:
            column = review.column
            if offer.read_as:
                column = review.rules.schema.fields.index(offer.read_as)
            self._context.focus(offer.line, column)
        if not review.document.text(node) and not offer.likely:
            return
        self._number = review.shown.elements.number(node)
        self._selected = selected
        self._view.light([(node, selected)], reveal=False)
        self._fill(review, offer)
        self.popup(self._view.mapToGlobal(self._view.last_click + QPoint(6, 12)))
        self.setActiveAction(self.actions()[0])

    def _fill(self, review: Review, offer: Offer) -> None:
        self._shown = review.shown
        for menu in self.findChildren(QMenu):
            menu.deleteLater()
        self.clear()
        for use in offer.likely[:_LIKELY]:
            self._add_use(self, review, offer, offer.line, use, "Use as ")
        rest = [*offer.likely[_LIKELY:], *(Use(field, "") for field in offer.others)]
        if rest:
            menu = self.addMenu("Use as another field")
            for use in rest:
                self._add_use(menu, review, offer, offer.line, use)
        add_line(self, "Use as a new field…", partial(self._new_field, review, offer), icon("plus"))
        if review.is_table:
            self.addSeparator()
            self._add_row_actions(review, offer)

    def _add_use(self, menu: QMenu, review: Review, offer: Offer, line: int | None, use: Use, verb: str = "") -> None:
        text = f"{verb}{shortened(one_line(use.field.name), 30)}\t{shortened(one_line(use.text), 34)}"
        work = partial(self._picking.use, line, use.field, offer.node, use.part or offer.selected)
        add_line(menu, text, work, swatch(review.rules.schema.fields.index(use.field)))

    def _add_row_actions(self, review: Review, offer: Offer) -> None:
        change = self._context.change
        line = offer.line
        if offer.in_row and line is not None:
            if can_reject_rows(review):
                reject = partial(change, lambda review: review.reject_row(line))
                add_line(self, "This row is not a record", reject, icon("table-row-remove"))
        elif review.traced.entries:
            add = partial(change, lambda review: review.add_row(offer.node))
            add_line(self, "Add this row", add, icon("table-row-plus-after"))
            if line is not None and offer.likely:
                menu = self.addMenu("Use in a new row as")
                for use in offer.likely:
                    self._add_use(menu, review, offer, None, use)

    def _new_field(self, review: Review, offer: Offer) -> None:
        number = self._number

        def fill(field: Field) -> None:
            self._picking.use(offer.line, field, review.shown.elements.nodes[number], offer.selected)

        self._fields.add(*new_field_for(review, offer.node, offer.selected), then=fill)
