"""The menus, with a shortcut for every step of a review."""

from __future__ import annotations

from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

from workbench.gui.dialogs import source_dialogs
from workbench.gui.dialogs.fetch_dialogs import edit_route
from workbench.gui.dialogs.model_dialog import ModelDialog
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
    review = review_menus(context, space)

    def idle() -> bool:
        return not context.busy

    def source() -> bool:
        return bool(context.review) and idle()

    def approved() -> bool:
        return bool(context.review and context.review.source.approved) and idle()

    def page() -> bool:
        return bool(context.paged)

    return {
        "&File": [
            Item("New source…", actions.new_source, "Ctrl+N", idle),
            Item("Import rules…", actions.import_rules, "", idle),
            Item("Export…", actions.export, "Ctrl+E", approved),
            Item(
                "Save a run's records…", space.runs.save_records, "", lambda: source() and space.runs.save.isEnabled()
            ),
            None,
            Item("Language model…", lambda: ModelDialog(window, context).open(), "", idle),
            Item("Back up the store…", actions.back_up, "", idle),
            None,
            Item("Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": review["edit"],
        "&Source": [
            Item("Add pages…", actions.add_pages, "Ctrl+O", source),
            Item("Add pages by URL…", actions.add_urls, "Ctrl+L", source),
            Item("Remove this page…", actions.remove_page, "", lambda: page() and idle()),
            Item("Forget this page's answers…", actions.forget_answers, "", lambda: page() and idle()),
            Item("Forget this field's answers…", actions.forget_field, "", lambda: page() and idle()),
            None,
            Item("Fields…", actions.with_source(source_dialogs.edit_fields), "", source),
            Item("Numbers and dates…", actions.with_source(source_dialogs.edit_formats), "", source),
            Item("What runs fetch…", actions.with_source(edit_route), "", source),
            Item("Raise accepted problems again…", actions.forget_accepted, "", source),
            None,
            Item("Rename…", actions.with_source(source_dialogs.rename), "", source),
            Item("Duplicate", actions.duplicate, "", source),
            Item("Delete…", actions.delete, "", source),
        ],
        "&Review": [
            *review["review"],
            Item("Cancel the running job", context.cancel, "Esc", lambda: context.busy),
            None,
            Item("Run", window.running.run, "F5", approved),
            Item("Run all", window.running.run_all, "Shift+F5", idle),
        ],
        "&Go": [
            *review["go"],
            Item("Overview and queue", partial(window.go_to, None, None), "Ctrl+9"),
        ],
        "&Help": [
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


def _shortcuts(window: Window) -> str:
    lines = [PAGE_KEYS, ""]
    for name, action in window.menu_actions.items():
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            lines.append(f"{name.rstrip('…')}:  {keys}")
    return "\n".join(lines)


def build_menus(window: Window) -> dict[str, QAction]:
    """The actions by their texts. They enable themselves as the context changes."""
    made: dict[QAction, Item] = {}
    for title, items in _menus(window).items():
        menu = window.menuBar().addMenu(title)
        for item in items:
            if item is None:
                menu.addSeparator()
                continue
            action = menu.addAction(item.text)
            if item.keys:
                action.setShortcuts(QKeySequence.listFromString(item.keys))
            action.triggered.connect(lambda checked=False, item=item: item.action())
            made[action] = item

    def enable() -> None:
        for action, item in made.items():
            action.setEnabled(bool(item.enabled()))

    for signal in (window.context.edited, window.context.busy_changed, window.workspace.changed):
        signal.connect(enable)
    enable()
    return {item.text: action for action, item in made.items()}
