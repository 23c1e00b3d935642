"""Tab goes through the window as one reads it. Qt's own order is that in which the widgets were made."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_focus(root: QWidget, forward: bool) -> bool:
    """False if the keyboard is in none of the root's widgets."""
    focused = root.focusWidget()
    widgets = list(_in_reading_order(root))
    if focused not in widgets:
        return False
    if not forward:
        widgets.reverse()
    place = widgets.index(focused)
    for widget in [*widgets[place + 1 :], *widgets[:place]]:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
            widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            return True
    return False


def _in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    usable = [child for child in children if child.isVisible() and child.isEnabled() and not child.isWindow()]
    for child in sorted(usable, key=cmp_to_key(_compare)):
        yield child
        yield from _in_reading_order(child)


def _compare(one: QWidget, other: QWidget) -> int:
    """What is above comes first, and of two side by side the left one."""
    if _is_above(one, other):
        return -1
    if _is_above(other, one):
        return 1
    return one.x() - other.x()


def _is_above(one: QWidget, other: QWidget) -> bool:
    """They may overlap a little, as a tab bar does its pane."""
    return one.geometry().center().y() < other.y() and one.geometry().bottom() < other.geometry().center().y()
