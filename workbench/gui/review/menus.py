"""The menus' lines for the steps of a review."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.app.review.notices import Choice
from workbench.app.review.picking import can_reject_rows
from workbench.app.review.review import Review
from workbench.app.review.saved_pages import page_to_check
from workbench.app.review.sides import Sides
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import Item, Items
from workbench.gui.shell.workspace import Workspace
from workbench.gui.widgets import Action
from workbench.runtime.rules.schema import Field

PAGE_KEYS = (
    "Outside a text box: R says “right, next”, 1, 2 and 3 answer a doubt, and 0 says “not here”.\n"
    "After a value is taken from the page: ↑ widens it, ↓ narrows it, and Shift+click adds to it."
)


def review_menus(context: Context, space: Workspace) -> dict[str, Items]:
    return {"edit": _edit(context, space), "review": _review(context, space), "go": _go(context, space)}


def _edit(context: Context, space: Workspace) -> Items:
    fields = space.field_actions

    def page() -> bool:
        return bool(context.paged)

    def idle() -> bool:
        return page() and not context.busy

    def on_cell(edit: Callable[..., object]) -> Action:
        return lambda: context.change_value(lambda side: edit(side, side.line, side.field))

    def on_field(change: Callable[[Field], object]) -> Action:
        return lambda: change(context.field)

    return [
        Item("Undo", context.undo, "Ctrl+Z", lambda: context.editing and context.editing.done),
        Item(
            "Redo",
            partial(context.change_sides, Sides.redo),
            "Ctrl+Shift+Z; Ctrl+Y",
            lambda: context.editing and context.editing.undone,
        ),
        None,
        Item("Type this value", space.record.edit_in_hand, "Ctrl+K", page),
        Item("Not on this page", on_cell(Review.toggle_absent), "Ctrl+0", page),
        Item("This value is right", on_cell(Review.confirm), "Ctrl+G", page),
        Item("Take back this edit", on_cell(Review.revert), "Ctrl+R", page),
        Item(
            "This row is not a record",
            partial(context.change, lambda review: review.reject_row(review.line)),
            "Ctrl+Shift+Del",
            lambda: context.paged and can_reject_rows(context.paged),
        ),
        Item("Edit this record once…", space.records.edit_once, "Ctrl+Shift+K", idle),
        None,
        Item("Rename this field…", on_field(fields.rename), "", idle),
        Item("Fix this field to one value…", on_field(fields.fix), "", idle),
        Item("Delete this field's rule", on_field(fields.delete_rule), "", idle),
        Item("Remove this field", on_field(fields.remove), "", idle),
        None,
        Item("Copy the table", partial(space.records.table.copy, True), "Ctrl+Shift+C", page),
    ]


def _review(context: Context, space: Workspace) -> Items:
    correcting = space.correcting
    return [
        Item("Right, next", space.record.right_next, "Ctrl+Return; Ctrl+Enter", lambda: context.paged),
        Item("This whole page is right", space.record.all_right, "Ctrl+Shift+G", lambda: context.paged),
        None,
        Item("Save", correcting.save, "Ctrl+S", lambda: context.review and not context.busy),
        Item(
            "Save as a draft",
            partial(correcting.save, True),
            "Ctrl+Shift+S",
            lambda: correcting.has_edits and correcting.can_save,
        ),
        Item("Discard the edits", partial(correcting.choose, Choice.DISCARD), "Ctrl+D", lambda: correcting.has_edits),
        None,
        Item(
            "Read no linked pages", space.list_tools.stop_following, "", lambda: context.sides and context.sides.linked
        ),
    ]


def _go(context: Context, space: Workspace) -> Items:
    records = space.records

    def page() -> bool:
        return bool(context.paged)

    def step_field(by: int) -> None:
        space.record.edit((context.column + by) % len(space.record.rows))

    def next_doubt() -> None:
        records.table.setFocus()  # in an editor, the keys that answer would be typed
        space.doubt.next_doubt()

    def check_next() -> None:
        def go(id: int | None) -> None:
            if id is None:
                context.told.emit("Every page has answers.")
            elif context.review is review:
                context.open_page(id)

        review = context.review
        assert review is not None
        doubted = {doubt.page for doubt in context.records.doubts}
        context.start(
            "Comparing the pages", partial(page_to_check, review.store, review.source, review.rules, doubted), go
        )

    def in_records(action: Action) -> Action:
        def act() -> None:
            space.tabs.setCurrentWidget(records)
            action()

        return act

    def show_tab(number: int) -> None:
        space.tabs.setCurrentIndex(number)
        if space.tabs.currentWidget() is records:
            records.table.setFocus()

    tabs = [
        Item(space.tabs.tabText(n), partial(show_tab, n), f"Ctrl+{n + 1}", lambda: context.review)
        for n in range(space.tabs.count())
    ]
    return [
        Item("Next page", partial(context.turn, 1), "Alt+Right", page),
        Item("Previous page", partial(context.turn, -1), "Alt+Left", page),
        Item("Next field", partial(step_field, 1), "Alt+Down", page),
        Item("Previous field", partial(step_field, -1), "Alt+Up", page),
        Item("Next place", partial(space.record.matches.step, 1), "F3", page),
        Item("Previous place", partial(space.record.matches.step, -1), "Shift+F3", page),
        Item("Next doubt", next_doubt, "F8", lambda: context.records.doubts),
        Item(
            "The page that would teach most", check_next, "F7", lambda: context.paged and len(context.paged.entries) > 1
        ),
        None,
        Item("Search the records", in_records(records.search.setFocus), "Ctrl+F", page),
        Item("Sort by this field", in_records(lambda: records.sort_by(context.field)), "Ctrl+T", page),
        Item("Group its values by form", in_records(records.by_form.click), "Ctrl+U", page),
        None,
        Item("Readable page", space.page.readable.click, "Ctrl+Shift+R", page),
        Item("Hide or show overlays", space.page.overlays.click, "Ctrl+Shift+H", page),
        Item("Zoom in", partial(space.page.zoom, 0.1), "Ctrl++; Ctrl+=", page),
        Item("Zoom out", partial(space.page.zoom, -0.1), "Ctrl+-", page),
        None,
        *tabs,
    ]
