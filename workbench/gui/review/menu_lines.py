"""A line of a pop-up menu, and the one key of a button."""

from __future__ import annotations

from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QMenu

from workbench.gui.widgets import Action


def add_line(menu: QMenu, text: str, action: Action, icon: QIcon | None = None) -> None:
    """The text may be a page's, so an ampersand in it marks no key."""
    line = menu.addAction(icon or QIcon(), text.replace("&", "&&"))
    line.triggered.connect(lambda: action())


def give_key(button: QAbstractButton, key: str) -> None:
    """It works while the button is in sight. A button's own shortcut would act late, and take the focus."""
    shortcut = QShortcut(QKeySequence(key), button)
    shortcut.setAutoRepeat(False)
    shortcut.activated.connect(button.click)
