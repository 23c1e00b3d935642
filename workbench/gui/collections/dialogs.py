"""The dialogs that give a collection its sources, name their venues, and choose what is told and what is left out."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QScrollArea, QWidget

from workbench.app.application import App
from workbench.app.collections import choosing
from workbench.app.collections.changes import counted_fields, usual_fields
from workbench.app.collections.choosing import Collection
from workbench.app.collections.merged import Merged
from workbench.app.collections.parts import sources_of
from workbench.app.jobs import Job
from workbench.app.sources.settings import tags_of
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.widgets import button, column, holding, icon_button, label, row, search_box

_VALUE = Qt.ItemDataRole.UserRole


class Ticks(QListWidget):
    """A list in which some names are ticked."""

    def __init__(self, name: str, names: Sequence[str], ticked: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        for text in names:
            item = QListWidgetItem(text, self)
            item.setSizeHint(QSize(0, self.fontMetrics().height() + 8))
            item.setCheckState(Qt.CheckState.Checked if text in ticked else Qt.CheckState.Unchecked)

    @property
    def lines(self) -> list[QListWidgetItem]:
        return [self.item(number) for number in range(self.count())]

    @property
    def ticked(self) -> list[str]:
        return [item.text() for item in self.lines if item.checkState() == Qt.CheckState.Checked]


class SourcesDialog(Dialog):
    def __init__(
        self, parent: QWidget, app: App, collection: Collection | None, saved: Callable[[Collection], object]
    ) -> None:
        super().__init__(parent, f"Sources of {collection.name}" if collection else "New collection")
        self._app = app
        self._is_new = collection is None
        self._saved = saved
        chosen = [source.name for source in sources_of(app.store, collection)] if collection else []
        self._tags = {app.source(id).source.name: tags_of(app.store, id) for id in app.source_ids()}
        self.name = QLineEdit(collection.name if collection else "", placeholderText="A name, such as City guide")
        self.name.setAccessibleName("Name")
        self.sources = Ticks("Sources", list(dict.fromkeys([*chosen, *self._tags])), chosen)
        self.sources.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.search = search_box("Search names and tags")
        self.search.textChanged.connect(self._narrow)
        tools = row(
            self.search,
            button("Tick all shown", self._tick_all, "quiet"),
            icon_button("arrow-up", "Move up", lambda: self._move(-1)),
            icon_button("arrow-down", "Move down", lambda: self._move(1)),
        )
        about = label("Where two list one event, the higher one wins. Drag to reorder.", "muted", True)
        self.arrange(self.name, tools, self.sources, about, verb="Save", action=self._save)
        self.name.setVisible(self._is_new)
        self.resize(500, 520)

    def _narrow(self, text: str) -> None:
        for item in self.sources.lines:
            item.setHidden(text.casefold() not in " ".join([item.text(), *self._tags[item.text()]]).casefold())

    def _tick_all(self) -> None:
        for item in self.sources.lines:
            if not item.isHidden():
                item.setCheckState(Qt.CheckState.Checked)

    def _move(self, by: int) -> None:
        at = self.sources.currentRow()
        if at >= 0 and 0 <= at + by < self.sources.count():
            self.sources.insertItem(at + by, self.sources.takeItem(at))
            self.sources.setCurrentRow(at + by)

    def _save(self) -> None:
        self._saved(choosing.collect(self._app.store, self.name.text(), self.sources.ticked, self._is_new))


class VenuesDialog(Dialog):
    """The sources that are yet to be answered for come first."""

    def __init__(self, parent: QWidget, app: App, merged: Merged) -> None:
        super().__init__(parent, "Venues")
        self._app = app
        lacking = merged.sources_without_a_venue()
        self._sources = [*lacking, *(one for one in sources_of(app.store, merged.collection) if one not in lacking)]
        self.boxes = {}
        form = QFormLayout(verticalSpacing=6, horizontalSpacing=14)
        for source in self._sources:
            hint = "The venue's name" if source in lacking else "Its pages name their venues"
            box = self.boxes[source.name] = QLineEdit(choosing.venue_of(app.store, source), placeholderText=hint)
            box.setAccessibleName(f"The venue of {source.name}")
            form.addRow(label(source.name), box)
        lines = QScrollArea(widgetResizable=True)
        lines.setWidget(holding(form))
        about = "Where are each source's events, if they do not say? Write the name as other sources do."
        self.arrange(label(about, "muted", wrap=True), lines, verb="Save", action=self._save)
        self.resize(540, min(560, 170 + 38 * len(self._sources)))

    def _save(self) -> None:
        with self._app.all_or_nothing():
            for source in self._sources:
                choosing.name_venue(self._app.store, source, self.boxes[source.name].text())


class ChoicesDialog(Dialog):
    def __init__(self, parent: QWidget, app: App, merged: Merged) -> None:
        super().__init__(parent, "Changes and filters")
        self._app = app
        self._merged = merged
        names = [field.name for field in merged.distinct_fields]
        chosen = counted_fields(merged)
        self.counted = Ticks("Fields that count as a change", list(dict.fromkeys([*names, *chosen])), chosen)
        self.left_out = QListWidget()
        self.left_out.setAccessibleName("What is left out")
        self.field = QComboBox()
        self.field.setAccessibleName("Field")
        self.field.addItems(names)
        self.value = QLineEdit(placeholderText="Private hire*")
        self.value.setAccessibleName("Value")
        for name, value in merged.collection.choices.left_out:
            self._list(name, value)
        counting = column(
            label("These count as a change", "heading"), self.counted, label("A cancellation always does.", "muted")
        )
        leaving = column(
            label("These records are left out", "heading"),
            self.left_out,
            row(self.field, label("is"), self.value, button("Add", self._add)),
            row(label("* stands for any text.", "muted"), None, button("Remove", self._remove, "quiet")),
        )
        both = row(counting, leaving, spacing=18)
        both.setStretch(1, 1)
        self.arrange(both, verb="Save", action=self._save)
        self.resize(720, 440)

    def _list(self, name: str, value: str) -> None:
        QListWidgetItem(f"{name} is {value or 'empty'}", self.left_out).setData(_VALUE, [name, value])

    def _add(self) -> None:
        self._list(self.field.currentText(), self.value.text().strip())
        self.value.clear()

    def _remove(self) -> None:
        self.left_out.takeItem(self.left_out.currentRow())

    def _save(self) -> None:
        if self.value.text().strip():
            self._add()
        collection, ticked = self._merged.collection, self.counted.ticked
        before = collection.choices.left_out
        now = [tuple(self.left_out.item(number).data(_VALUE)) for number in range(self.left_out.count())]
        wanted = choosing.Wanted(
            count=[choosing.USUAL] if ticked == usual_fields(self._merged) else ticked,
            leave_out=[one for one in now if one not in before],
            take_in=[one for one in before if one not in now],
        )
        choosing.apply_choices(self._app.store, collection, wanted, Job())
