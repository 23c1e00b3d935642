"""A line of a menu, and the one key of a button."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QMenu

from workbench.gui.widgets import Action


@dataclass(frozen=True)
class Item:
    text: str
    action: Action
    keys: str = ""
    enabled: Callable[[], object] = lambda: True


Items = list[Item | None]  # None is a separator


def add_line(menu: QMenu, text: str, action: Action, icon: QIcon | None = None) -> None:
    """Add a line to a pop-up menu. The text may be a page's, so an ampersand in it marks no key."""
    line = menu.addAction(icon or QIcon(), text.replace("&", "&&"))
    line.triggered.connect(lambda: action())


def give_key(button: QAbstractButton, key: str) -> None:
    """Give a button a key while it is in sight. Its own shortcut would act late, and take the focus."""
    shortcut = QShortcut(QKeySequence(key), button)
    shortcut.setAutoRepeat(False)
    shortcut.activated.connect(button.click)
