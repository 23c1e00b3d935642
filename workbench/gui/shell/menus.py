"""The menus, with a shortcut for every step of a review."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from workbench.gui.dialogs import source_dialogs
from workbench.gui.dialogs.text_dialog import show_text
from workbench.gui.review.menus import PAGE_KEYS, review_menus
from workbench.gui.shell.menu_item import Item, Items
from workbench.gui.widgets import message_box

if TYPE_CHECKING:
    from workbench.gui.shell.window import Window


def _menus(window: Window) -> dict[str, Items]:
    context = window.context
    space = window.workspace
    actions = window.source_actions
    running = window.running
    review = review_menus(context, space)

    def in_the_workspace(items: Items) -> Items:
        """Their keys must not work on a page that is out of sight."""
        return [item and replace(item, enabled=partial(in_sight, item)) for item in items]

    def in_sight(item: Item) -> object:
        return window.view is space and item.enabled()

    def idle() -> bool:
        return not context.busy

    def source() -> bool:
        return bool(context.review) and idle()

    def approved() -> bool:
        return bool(context.review and context.review.source.approved) and idle()

    def fetches() -> bool:
        return bool(context.review and context.review.source.fetches) and idle()

    def page() -> bool:
        return bool(context.paged)

    return {
        "&File": [
            Item("New source", window.new_source, "Ctrl+N"),
            Item("Import…", actions.transfers.choose_import, "", idle),
            None,
            Item("Export records…", actions.save_records, "Ctrl+E", approved),
            Item("Export all sources' records…", lambda: running.save_all(context.app.source_ids()), "", idle),
            Item("Export rules or source…", actions.export, "Ctrl+Shift+E", source),
            None,
            Item("Alerts…", running.edit_alerts),
            Item("Schedule of all sources…", running.edit_schedule),
            Item("Deliveries…", running.edit_targets),
            Item("Settings…", partial(_edit_settings, window), "", idle),
            Item("Language model…", partial(_edit_model, window), "", idle),
            Item("Back up the store…", actions.back_up, "", idle),
            None,
            Item("Quit", window.leave, "Ctrl+Q"),
        ],
        "&Edit": in_the_workspace(review["edit"]),
        "&Source": [
            Item("Run", running.run, "F5", approved),
            Item("Run all", running.run_all, "Shift+F5", idle),
            None,
            Item("Add pages…", actions.add_pages, "Ctrl+O", source),
            Item("Add pages by URL…", actions.route.add_urls, "Ctrl+L", source),
            Item("Fetch again", actions.route.fetch_again, "Ctrl+F5", fetches),
            Item("Remove this page…", actions.remove_page, "", lambda: page() and idle()),
            Item("Forget this page's answers…", actions.forget_answers, "", lambda: page() and idle()),
            Item("Forget this field's answers…", actions.forget_field, "", lambda: page() and idle()),
            None,
            Item("Fields…", actions.with_source(source_dialogs.edit_fields), "", source),
            Item("Numbers and dates…", actions.with_source(source_dialogs.edit_formats), "", source),
            Item("Route…", actions.route.edit, "", source),
            Item("Schedule…", lambda: running.edit_schedule(context.source_id), "", source),
            Item("Deliver…", lambda: running.edit_targets(context.source_id), "", source),
            Item("Render with JavaScript", actions.route.render, "", fetches),
            Item("Record steps…", actions.route.record_steps, "", fetches),
            Item("Sign in…", actions.route.sign_in, "", fetches),
            Item("Raise accepted problems again…", actions.forget_accepted, "", source),
            None,
            Item("Rename…", actions.with_source(source_dialogs.rename), "", source),
            Item("Tags…", actions.with_source(source_dialogs.edit_tags), "", source),
            Item("Duplicate", actions.duplicate, "", source),
            Item("Delete…", actions.delete, "", source),
        ],
        "&Review": [
            *in_the_workspace(review["review"]),
            Item("Cancel the running job", context.cancel, "Esc", lambda: context.busy),
        ],
        "&Go": [
            *in_the_workspace(review["go"]),
            None,
            Item("Inbox", window.show_inbox, "Ctrl+8", context.app.source_ids),
            Item("Overview", partial(window.go_to, None), "Ctrl+9"),
            Item("Collections", window.show_collections, "Ctrl+7", context.app.source_ids),
            Item("Find a source", window.side_bar.begin_search, "Ctrl+P"),
        ],
        "&Help": [
            Item("Add the programme demo", actions.programme_demo, "", idle),
            Item("Add the events demo", actions.event_demo, "", idle),
            Item("Add the holdings demo", actions.holdings_demo, "", idle),
            Item("Shortcuts", lambda: show_text(window, "Shortcuts", _shortcuts(window)), "F1"),
            Item(
                "About",
                lambda: message_box(
                    window,
                    "About",
                    f"Correction Workbench {version('correction-workbench')}\n\nStore: {context.app.path}",
                ).open(),
            ),
        ],
    }


def _edit_settings(window: Window) -> None:
    from workbench.gui.dialogs.settings_dialog import SettingsDialog  # slow to import

    SettingsDialog(window, window.context).open()


def _edit_model(window: Window) -> None:
    from workbench.gui.dialogs.model_dialog import ModelDialog  # slow to import

    ModelDialog(window, window.context).open()


def _shortcuts(window: Window) -> str:
    lines = [PAGE_KEYS, ""]
    for name, action in window.menu_actions.items():
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            lines.append(f"{name.rstrip('…')}:  {keys}")
    return "\n".join(lines)


class Menus:
    """The actions enable themselves as the context changes."""

    def __init__(self, window: Window) -> None:
        self._items: dict[QAction, Item] = {}
        menus = {}
        for title, items in _menus(window).items():
            menus[title] = window.menuBar().addMenu(title)
            self._fill(menus[title], items)
        self.of_source = menus["&Source"]
        self.actions = {item.text: action for action, item in self._items.items()}
        context = window.context
        for signal in (context.opened, context.edited, context.busy_changed, window.workspace.changed):
            signal.connect(self.enable)
        self.enable()

    def _fill(self, menu: QMenu, items: Items) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
                continue
            action = menu.addAction(item.text)
            if item.keys:
                action.setShortcuts(QKeySequence.listFromString(item.keys))
            action.triggered.connect(lambda checked=False, item=item: item.action())
            self._items[action] = item

    def enable(self) -> None:
        for action, item in self._items.items():
            action.setEnabled(bool(item.enabled()))
