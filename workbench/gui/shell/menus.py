"""The menus, with a shortcut for every step of a review."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

from workbench.app.review.review import Review
from workbench.gui.dialogs import source_dialogs
from workbench.gui.dialogs.fetch_dialogs import edit_route
from workbench.gui.dialogs.model_dialog import ModelDialog
from workbench.gui.dialogs.text_dialog import show_text
from workbench.gui.widgets import Action, confirm, message_box

if TYPE_CHECKING:
    from workbench.gui.shell.window import Window


@dataclass(frozen=True)
class Item:
    text: str
    action: Action
    keys: str = ""
    enabled: Callable[[], object] = lambda: True


def _menus(window: Window) -> dict[str, list[Item | None]]:
    context = window.context
    space = window.workspace
    actions = window.source_actions
    correcting = space.correcting
    matches = space.fields.matches

    def idle() -> bool:
        return not context.busy

    def source() -> bool:
        return bool(context.review) and idle()

    def approved() -> bool:
        return bool(context.review and context.review.source.approved) and idle()

    def page() -> bool:
        return bool(context.paged)

    def cell() -> bool:
        return bool(context.paged and context.paged.lines)

    def on_cell(edit: Callable[..., object]) -> Action:
        return lambda: context.change(lambda review: edit(review, context.line, context.field))

    def step_field(by: int) -> None:
        assert context.review is not None
        context.focus(context.line, (context.column + by) % len(context.review.rules.schema.fields))
        space.fields.edit_current()

    def discard_edits() -> None:
        context.change(lambda review: review.replace_drafts(dict.fromkeys(review.drafts)))

    def next_doubt() -> None:
        space.all_pages.next_doubt()
        space.fields.edit_current()

    tabs = [
        Item(space.tabs.tabText(n), partial(space.tabs.setCurrentIndex, n), f"Ctrl+{n + 1}", lambda: context.review)
        for n in range(space.tabs.count())
    ]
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
        "&Edit": [
            Item(
                "Undo",
                partial(context.change, Review.undo),
                "Ctrl+Z",
                lambda: context.paged and context.paged.steps.done,
            ),
            Item(
                "Redo",
                partial(context.change, Review.redo),
                "Ctrl+Shift+Z; Ctrl+Y",
                lambda: context.paged and context.paged.steps.undone,
            ),
            None,
            Item("Pick on the page", space.picking.toggle, "Ctrl+K", cell),
            Item("Not on this page", on_cell(Review.toggle_absent), "Ctrl+0", cell),
            Item("This value is right", on_cell(Review.confirm), "Ctrl+G", cell),
            Item("Take back this edit", on_cell(Review.revert), "Ctrl+R", cell),
            Item(
                "Take back all edits…",
                partial(confirm, window, "Take back the edits on every page?", "Take back", discard_edits),
                "",
                lambda: context.paged and context.paged.drafts,
            ),
        ],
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
            Item("Apply edits", correcting.apply, "Ctrl+Return; Ctrl+Enter", lambda: correcting.can_apply),
            Item("Commit", correcting.commit, "Ctrl+S", lambda: correcting.pending),
            Item("Commit and approve", partial(correcting.commit, True), "Ctrl+Shift+S", lambda: correcting.pending),
            Item("Discard", correcting.discard, "Ctrl+D", lambda: correcting.result),
            Item("Approve", correcting.approve, "Ctrl+Shift+A", lambda: correcting.can_approve),
            Item("Cancel the running job", context.cancel, "Esc", lambda: context.busy),
            None,
            Item("Run", window.running.run, "F5", approved),
            Item("Run all", window.running.run_all, "Shift+F5", idle),
        ],
        "&Go": [
            Item("Next page", partial(context.turn, 1), "Alt+Right", page),
            Item("Previous page", partial(context.turn, -1), "Alt+Left", page),
            Item("Next field", partial(step_field, 1), "Alt+Down", cell),
            Item("Previous field", partial(step_field, -1), "Alt+Up", cell),
            Item("Next place", partial(matches.step, 1), "F3", page),
            Item("Previous place", partial(matches.step, -1), "Shift+F3", page),
            Item("Next doubt", next_doubt, "F8", page),
            Item("Check this page next", space.all_pages.check_next, "F7", page),
            Item("Hide or show overlays", space.page.overlays.click, "Ctrl+Shift+H", page),
            Item("Zoom in", partial(space.page.zoom, 0.1), "Ctrl++; Ctrl+=", page),
            Item("Zoom out", partial(space.page.zoom, -0.1), "Ctrl+-", page),
            None,
            *tabs,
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
    lines = ["While picking: ↑ widens, ↓ narrows, Shift+click adds to the value, and Enter ends.", ""]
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

    for signal in (window.context.edited, window.context.busy_changed, window.workspace.correcting.changed):
        signal.connect(enable)
    enable()
    return {item.text: action for action, item in made.items()}
