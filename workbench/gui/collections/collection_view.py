"""One collection: what has changed this morning, all its records, and what it asks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QStackedWidget, QTabWidget, QWidget

from workbench.app.collections import choosing
from workbench.app.collections.changes import Morning, News, mornings_changes
from workbench.app.collections.choosing import Collection
from workbench.app.collections.editing import Editable
from workbench.app.collections.events import Event
from workbench.app.collections.merged import Merged, Unsure, newest_merged
from workbench.app.collections.parts import sources_of
from workbench.app.collections.saving import formats_of, save_merged
from workbench.app.delivery.catching_up import Deliveries, deliver_changes
from workbench.app.delivery.subjects import Subject
from workbench.app.history.one_off_edits import ListedEdit, listed_edits
from workbench.app.jobs import Job
from workbench.gui.collections.dialogs import ChoicesDialog, SourcesDialog, VenuesDialog
from workbench.gui.collections.tables import EventTable, PairsPane, edit_cells
from workbench.gui.dialogs.deliver_dialog import DeliverDialog
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.edit_dialog import EditDialog
from workbench.gui.dialogs.file_choice import choose_target
from workbench.gui.dialogs.origin_dialog import show_origin
from workbench.gui.dialogs.schedule_dialog import ScheduleDialog
from workbench.gui.dialogs.settings_dialog import SettingsDialog
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import add_line
from workbench.gui.widgets import (
    Banner,
    Table,
    button,
    column,
    confirm,
    empty_state,
    holding,
    icon_button,
    label,
    page_heading,
    row,
    search_box,
)
from workbench.runtime.documents.text import counted, one_line, shortened

_WHAT_IT_IS = "A collection makes one table and one calendar of several sources. An event that two list appears once."
_NO_MORNING = "Changes show once a source has run a second time."


@dataclass(frozen=True)
class _Shown:
    merged: Merged
    edits: list[ListedEdit]
    notes: list[str]


def _summary(merged: Merged) -> str:
    zones = {part.time_zone for part in merged.parts.values()}
    if not merged.has_events or merged.time_zone is None:
        return merged.sentence
    where = f"in {next(iter(zones), None) or merged.time_zone}" if len(zones) < 2 else "those of each source's zone"
    return f"{merged.sentence} Times are {where}."


class CollectionView(QFrame):
    chosen = Signal(int)  # a source

    def __init__(self, context: Context, running: Running) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._context = context
        self._running = running
        self._id: int | None = None
        self._merged: Merged | None = None
        self._morning: Morning | None = None
        self._loader = context.latest()
        self._deliverer = context.latest()
        self._body = QStackedWidget()
        new = button("New collection…", self.new, "primary", icon="plus")
        self._body.addWidget(empty_state("calendar-multiple", "No collections yet", _WHAT_IT_IS, new))
        self._body.addWidget(holding(column(self._heading(), self._advice(), self._tabs(), spacing=0)))
        self.setLayout(column(self._body))
        context.stored.connect(self._refresh)

    def _heading(self) -> QWidget:
        self._title = label(role="title")
        self.summary = label(role="muted", wrap=True)
        self.names = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.names.setAccessibleName("Collection")
        self.names.activated.connect(lambda: self.show_collection(self.names.currentData()))
        menu = QMenu(self)
        menu.addAction("Deliver…", self._with_merged(self._edit_targets))
        menu.addAction("Schedule its sources…", self._with_merged(self._edit_schedule))
        menu.addSeparator()
        menu.addAction("New collection…", self.new)
        menu.addAction("Delete this collection…", self._with_merged(self._delete))
        more = icon_button("dots-vertical", "More", lambda: None)
        more.setMenu(menu)
        more.setPopupMode(more.ToolButtonPopupMode.InstantPopup)
        buttons = (
            self.names,
            button("Sources…", self._with_merged(self._edit_sources), "quiet", icon="format-list-numbered"),
            button("Venues…", self._with_merged(self._name_venues), "quiet", icon="map-marker-outline"),
            button("Changes and filters…", self._with_merged(self._choose), "quiet", icon="filter-outline"),
            button("Export…", self._with_merged(self._export), "primary", icon="tray-arrow-down"),
            more,
        )
        return holding(page_heading(self._title, self.summary, *buttons))

    def _advice(self) -> Banner:
        self.advice = Banner("What this collection needs")
        return self.advice

    def _tabs(self) -> QTabWidget:
        self.changes = EventTable("Changes")
        self.records = EventTable("Records")
        self.over = EventTable("Events that are over")
        self.pairs = PairsPane()
        self.edits = Table("Edits", ["Made", "Source", "Record", "State", "Edit"], "No record has been edited.")
        self.edits.setProperty("role", "bare")
        self._panes = {"Changes": self.changes, "Records": self.records, "Unsure pairs": self.pairs}
        self._panes |= {"Over": self.over, "Edits": self.edits}
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.setAccessibleName("The collection")
        for name, pane in self._panes.items():
            self.tabs.addTab(pane, name)
        self.search = search_box("Search the records")
        self.edit = button(
            "Edit record…", self._edit, "quiet", "Mend it once, without teaching a rule", "pencil-outline"
        )
        self.tabs.setCornerWidget(holding(row(self.edit, self.search, margin=2)))
        for table in (self.changes, self.records, self.over):
            table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            table.customContextMenuRequested.connect(partial(self._offer, table))
            table.itemActivated.connect(self._edit)
            table.itemSelectionChanged.connect(self._enable)
        self.tabs.currentChanged.connect(self._enable)
        self.search.textChanged.connect(self._show_tables)
        self.pairs.answered.connect(self._answer)
        self.pairs.taken_back.connect(self._ask_again)
        return self.tabs

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def show_collection(self, id: int) -> None:
        self._id = id
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible() or (self._context.busy and self._merged):
            return
        collections = {one.id: one for one in choosing.all_collections(self._context.app.store)}
        self._body.setCurrentIndex(int(bool(collections)))
        if not collections:
            self._loader.drop()
            return
        collection = collections.get(self._id or 0) or next(iter(collections.values()))
        self._id = collection.id
        self.names.clear()
        for one in collections.values():
            self.names.addItem(one.name, one.id)
        self.names.setCurrentText(collection.name)
        self.names.setVisible(len(collections) > 1)
        self._title.setText(collection.name)
        is_other = self._merged is None or self._merged.collection.id != collection.id
        if is_other:
            self._merged = self._morning = None
            self.summary.setText("Merging the sources…")
        self.tabs.setEnabled(not is_other)
        self._loader.run(partial(self._load, collection), partial(self._take, is_other))

    def _load(self, collection: Collection, job: Job) -> _Shown:
        store = self._context.app.store
        merged = newest_merged(store, collection, job)
        return _Shown(merged, listed_edits(store, sources_of(store, collection)), merged.notes())

    def _take(self, is_other: bool, shown: _Shown) -> None:
        merged = self._merged = shown.merged
        self.tabs.setEnabled(True)
        self.summary.setText(_summary(merged))
        self.pairs.show_pairs(merged)
        self.edits.fill_lazily(len(shown.edits), lambda number: edit_cells(shown.edits[number]))
        self._count(self.pairs, len(merged.unsure))
        self._count(self.edits, sum(listed.edit.lapsed_in is None for listed in shown.edits))
        self._advise(merged, shown.notes)
        self.changes.hint = self.over.hint = "Comparing…"
        self._show_tables()
        self._loader.run(partial(mornings_changes, merged), partial(self._take_morning, is_other))

    def _take_morning(self, is_other: bool, morning: Morning | None) -> None:
        self._morning = morning
        self.changes.hint = "Nothing has changed." if morning else _NO_MORNING
        self.over.hint = "No event has passed." if morning else _NO_MORNING
        if morning and self._merged:
            self.summary.setText(f"{_summary(self._merged)} Since {morning.since}: {morning.counts}.")
        self._show_tables()
        if is_other and self.tabs.currentWidget() is self.changes and not self.changes.rowCount():
            self.tabs.setCurrentWidget(self.records)

    def _show_tables(self) -> None:
        merged = self._merged
        if merged is None:
            return
        wanted = self.search.text().casefold()
        events = [event for event in merged.events if event.mentions(wanted)]
        changes = [one for one in (self._morning.changes if self._morning else ()) if one.event.mentions(wanted)]
        self.records.hint = "No record matches." if wanted else "Its sources have shipped no records yet."
        self.records.show_events(merged, events)
        self.changes.show_changes(merged, [change for change in changes if change.kind is not News.OVER])
        self.over.show_changes(merged, [change for change in changes if change.kind is News.OVER])
        for table in (self.changes, self.records, self.over):
            self._count(table, table.rowCount())
            table.viewport().update()
        self._enable()

    def _count(self, pane: QWidget, count: int) -> None:
        at = self.tabs.indexOf(pane)
        name = list(self._panes)[at]
        self.tabs.setTabText(at, f"{name}  {count:,}" if count else name)

    def _advise(self, merged: Merged, notes: list[str]) -> None:
        if merged.lacks_a_zone():
            text = "No time zone is known, so the starts have no offset."
            self.advice.say("doubt", text, [("Set the time zone…", lambda: SettingsDialog(self, self._context).open())])
        elif unnamed := merged.sources_without_a_venue():
            who = unnamed[0].name if len(unnamed) == 1 else counted(len(unnamed), "source")
            text = f"The events of {who} name no venue, so they cannot be merged with those of other sources."
            self.advice.say("doubt", text, [("Name the venues…", partial(self._name_venues, merged))])
        elif notes:
            self.advice.say("doubt", shortened(" ".join(notes), 300))
        else:
            self.advice.hide()

    @property
    def _in_hand(self) -> Event | None:
        """Return the selected record, if the collection still has it."""
        table = self.tabs.currentWidget()
        event = table.chosen if isinstance(table, EventTable) else None
        return event if self._merged and event in self._merged.all_events else None

    def _enable(self) -> None:
        self.edit.setEnabled(self._in_hand is not None)

    def _edit(self) -> None:
        if event := self._in_hand:
            EditDialog(self, self._context, Editable(event)).open()

    def _offer(self, table: EventTable, point: QPoint) -> None:
        event, merged = table.chosen, self._merged
        if event is None or merged is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self._in_hand:
            add_line(menu, "Edit this record…", self._edit)
        if name := table.names.get(table.columnAt(point.x())):
            value = one_line(event.text(name))
            leave = partial(choosing.leave_out, merged.store, merged.collection, name, value)
            text = f"Leave out all whose {name} is {shortened(value, 40) or 'empty'}"
            add_line(menu, text, lambda: self._changed(leave()))
        menu.addSeparator()
        for entry in event.entries:
            snapshot = entry.reader.snapshot
            add_line(menu, f"Open {entry.reader.source}", partial(self.chosen.emit, snapshot.source.id))
            if entry.record.run == snapshot.id:
                origin = partial(show_origin, self, self._context, snapshot, entry.record)
                add_line(menu, f"Where from in {entry.reader.source}…", origin)
        menu.popup(table.viewport().mapToGlobal(point))

    def _with_merged(self, action: Callable[[Merged], object]) -> Callable[[], object]:
        return lambda: self._merged and action(self._merged)

    def new(self) -> None:
        SourcesDialog(self, self._context.app, None, self._changed).open()

    def _edit_sources(self, merged: Merged) -> None:
        SourcesDialog(self, self._context.app, merged.collection, self._changed).open()

    def _edit_targets(self, merged: Merged) -> None:
        DeliverDialog(self, self._context, Subject(collection=merged.collection.id)).open()

    def _edit_schedule(self, merged: Merged) -> None:
        ScheduleDialog(self, self._context, Subject(collection=merged.collection.id)).open()

    def _name_venues(self, merged: Merged) -> None:
        self._ask(VenuesDialog(self, self._context.app, merged), merged)

    def _choose(self, merged: Merged) -> None:
        self._ask(ChoicesDialog(self, self._context.app, merged), merged)

    def _ask(self, dialog: Dialog, merged: Merged) -> None:
        dialog.accepted.connect(partial(self._changed, merged.collection))
        dialog.open()

    def _answer(self, unsure: Unsure, is_same: bool) -> None:
        if merged := self._merged:
            self._changed(choosing.answer(merged.store, merged.collection, unsure, is_same))

    def _ask_again(self, id: str) -> None:
        if merged := self._merged:
            self._changed(choosing.ask_again(merged.store, merged.collection, id))

    def _changed(self, collection: Collection) -> None:
        """Show a collection as it now is, and bring its targets up to date."""
        self.show_collection(collection.id)
        deliver = partial(deliver_changes, self._context.app.store, collection.sources)
        self._deliverer.run(deliver, self._delivered)

    def _delivered(self, deliveries: Deliveries) -> None:
        if deliveries.failures:
            self._context.told.emit(" ".join(deliveries.failures))

    def _delete(self, merged: Merged) -> None:
        def delete() -> None:
            choosing.delete_collection(merged.store, merged.collection)
            self._refresh()

        confirm(self, f"Delete {merged.collection.name} and its answers? Its sources stay.", "Delete", delete)

    def _export(self, merged: Merged) -> None:
        def save(job: Job) -> list[str]:
            assert path
            now = newest_merged(merged.store, merged.collection, job)
            return [*save_merged(now, path), *now.notes()]

        if path := choose_target(self, "Export the collection", merged.collection.name, formats_of(merged)):
            self._context.start("Saving records", save, partial(self._running.saved.emit, path))
