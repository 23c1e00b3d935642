"""The table of records with its search, its filters and its columns' menus."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from workbench.app.review.arranging import Arranged, Arrangement, Filter, arrange
from workbench.app.review.shipped_row import record_in_hand
from workbench.gui.icons import icon
from workbench.gui.review.field_actions import FieldActions
from workbench.gui.review.forms_list import FormsList
from workbench.gui.review.records_table import RecordsTable
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import add_line
from workbench.gui.widgets import Action, button, holding, icon_button, row, search_box
from workbench.runtime.rules.schema import Field

_FILTERS: dict[Filter, tuple[str, str, str]] = {  # a word, the icon that stands for it in a narrow window, and a tip
    "all": ("All", "table", "Every record"),
    "doubts": ("Doubts", "help-circle", "The records with a doubt"),
    "changed": ("Changed", "swap-horizontal", "The records that saving would change"),
    "empty": ("Gaps", "minus", "The records that lack a value which most have"),
}
_ROOM_FOR_WORDS = 960


class RecordsTab(QWidget):
    def __init__(self, context: Context, fields: FieldActions) -> None:
        super().__init__()
        self._context = context
        self._fields = fields
        self._arranger = context.latest()
        self._how = Arrangement()
        self._source: int | None = None
        self._counts: dict[Filter, int] = {}
        self.table = RecordsTable(context)
        self.forms = FormsList(context)
        self.forms.hide()
        self.setLayout(row(self.table, self.forms, spacing=0))
        self.search = search_box("Search the records")
        self.filters = {}
        for only, (text, _, tip) in _FILTERS.items():
            self.filters[only] = button(text, partial(self._filter, only), "chip", tip)
            self.filters[only].setCheckable(True)
        self.by_form = icon_button("shape-outline", "Group this column's values by form (Ctrl+U)", self._group, True)
        copy = icon_button("content-copy", "Copy the table, for a spreadsheet", partial(self.table.copy, True))
        self.tall = icon_button("arrow-expand-vertical", "Give the table the page's room", self.update, True)
        self.tools = holding(row(*self.filters.values(), self.search, self.by_form, copy, self.tall, spacing=4))
        self.tools.setContentsMargins(0, 2, 6, 2)
        header = self.table.horizontalHeader()
        header.setSectionsClickable(True)
        header.sectionClicked.connect(lambda place: self.sort_by(self.table.field_at(place)))
        for widget in (header, self.table):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(partial(self._offer, header.viewport()))
        self.table.customContextMenuRequested.connect(partial(self._offer, self.table.viewport()))
        self.search.textChanged.connect(lambda text: self.rearrange(search=text))
        self.forms.chosen.connect(lambda form: self.rearrange(form=form))
        context.tabulated.connect(self._follow_records)

    def _follow_records(self) -> None:
        if self._source != self._context.source_id:
            self._source = self._context.source_id
            self._how = Arrangement()
            self.search.clear()
            self._show(Arranged(self._context.records, [], {}, {}))
        self.rearrange()

    def rearrange(self, **changes: Any) -> None:
        self._how = replace(self._how, **changes)
        self._arranger.run(partial(arrange, self._context.records, self._how), self._show)

    def sort_by(self, field: Field | None) -> None:
        """Up, then down, then in the pages' own order again."""
        if field is None or (self._how.sort_by == field.id and self._how.descending):
            self.rearrange(sort_by=None, descending=False)
        else:
            self.rearrange(sort_by=field.id, descending=self._how.sort_by == field.id)

    def _filter(self, only: Filter) -> None:
        """A second press shows all again."""
        self.rearrange(only="all" if only == self._how.only else only)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label_filters()

    def _label_filters(self) -> None:
        """The tools share a line with the tabs, none of which may be hidden."""
        is_narrow = self.width() < _ROOM_FOR_WORDS
        self.search.setMaximumWidth(110 if is_narrow else 180)
        self.search.setPlaceholderText("Search" if is_narrow else "Search the records")
        for only, chip in self.filters.items():
            word, sign, _ = _FILTERS[only]
            count = self._counts.get(only, 0)
            chip.setText(f"{count:,}" if is_narrow else f"{word} {count:,}")
            chip.setAccessibleName(f"{word} {count:,}")
            chip.setIcon(icon(sign) if is_narrow else QIcon())
            chip.setVisible(bool(count) and not (is_narrow and only == "all"))
            chip.setChecked(only == self._how.only)

    def _group(self) -> None:
        self.forms.clearSelection()
        self.forms.setVisible(self.by_form.isChecked())

    def _show(self, arranged: Arranged) -> None:
        how = self._how
        if how.only != "all" and not arranged.counts.get(how.only):
            self.rearrange(only="all")
            return
        self._counts = arranged.counts
        self._label_filters()
        self.table.hint = self._hint(arranged)
        self.table.show_rows(arranged)
        ids = [field.id for field in self.table.fields]
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(how.sort_by in ids)
        if how.sort_by in ids:
            order = Qt.SortOrder.DescendingOrder if how.descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(ids.index(how.sort_by) + 1, order)
        self.table.viewport().update()

    def _hint(self, arranged: Arranged) -> str:
        review = self._context.review
        if review is None or not review.entries:
            return "Add a page, and its records appear here."
        if arranged.records.schema is None:
            return "Reading the pages…"
        if arranged.records.rows:
            return "No record matches. Clear the search, or choose All."
        return "No rows yet. Click one value of one row on the page, and the other rows are found for you."

    def _offer(self, viewport: QWidget, point: QPoint) -> None:
        field = self.table.field_at(self.table.columnAt(point.x()))
        if field is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lines: dict[str, Action] = {
            "Copy": self.table.copy,
            "Edit this record once…": self.edit_once,
            "Sort": partial(self.sort_by, field),
            "Group the values by form": partial(self._group_by, field),
            "Rename…": partial(self._fields.rename, field),
            "Fix to one value…": partial(self._fields.fix, field),
            "Delete the rule": partial(self._fields.delete_rule, field),
            "Remove the field": partial(self._fields.remove, field),
        }
        for text, action in lines.items():
            if text == "Rename…":
                menu.addSeparator()
            add_line(menu, text, action)
        menu.popup(viewport.mapToGlobal(point))

    def edit_once(self) -> None:
        """Mend the record in hand where the page itself is wrong, which no rule can."""
        from workbench.gui.dialogs.edit_dialog import edit_record  # the window opens without it

        if review := self._context.paged:
            edit_record(self, self._context, review.source.id, record_in_hand(review))

    def _group_by(self, field: Field) -> None:
        schema = self._context.records.schema
        assert schema is not None
        self.by_form.setChecked(True)
        self._group()
        self._context.focus(self._context.line, schema.fields.index(field))
