"""The menus' lines for the steps of a review."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.app.review.review import Review
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import Item, Items
from workbench.gui.shell.workspace import Workspace
from workbench.gui.widgets import Action, confirm

PAGE_KEYS = "While picking: ↑ widens, ↓ narrows, Shift+click adds to the value, and Enter ends."


def review_menus(context: Context, space: Workspace) -> dict[str, Items]:
    correcting = space.correcting
    matches = space.fields.matches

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
        "edit": [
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
                partial(confirm, space, "Take back the edits on every page?", "Take back", discard_edits),
                "",
                lambda: context.paged and context.paged.drafts,
            ),
        ],
        "review": [
            Item("Apply edits", correcting.apply, "Ctrl+Return; Ctrl+Enter", lambda: correcting.can_apply),
            Item("Commit", correcting.commit, "Ctrl+S", lambda: correcting.pending),
            Item("Commit and approve", partial(correcting.commit, True), "Ctrl+Shift+S", lambda: correcting.pending),
            Item("Discard", correcting.discard, "Ctrl+D", lambda: correcting.result),
            Item("Approve", correcting.approve, "Ctrl+Shift+A", lambda: correcting.can_approve),
        ],
        "go": [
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
        ],
    }
