"""Size a window so that all of it is on the screen."""

from __future__ import annotations

from PySide6.QtCore import QMargins, QSize
from PySide6.QtWidgets import QWidget

_DECORATION = QMargins(2, 38, 2, 6)  # the title bar and borders, which are not known before a window is shown


def resize_within_screen(window: QWidget, wanted: QSize) -> None:
    window.resize(wanted.boundedTo(window.screen().availableSize().shrunkBy(_DECORATION)))
