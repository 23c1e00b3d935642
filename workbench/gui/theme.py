"""Colours for the light and the dark theme, and for fields."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

_FOLDER = Path(str(files("workbench.resources")))
_TOKENS = {  # light, dark
    "window": ("#f6f7f9", "#1f2228"),
    "base": ("#ffffff", "#16181c"),
    "hover": ("#eceef2", "#2b2f37"),
    "text": ("#1c2027", "#e6e8eb"),
    "muted": ("#5b6472", "#a3abb8"),
    "faint": ("#8b93a0", "#737b87"),
    "rule": ("#eef0f3", "#24272d"),  # between the rows of a table
    "line": ("#dfe2e7", "#32363e"),  # between the parts of the window
    "edge": ("#c6cbd4", "#474d58"),  # around a control
    "plot": ("#9db4e6", "#4c6399"),
    "accent": ("#2f5fd0", "#7ea4ff"),
    "accent_hover": ("#2650b5", "#98b7ff"),
    "accent_text": ("#ffffff", "#10131a"),
    "selection": ("#dde7fd", "#2c3c61"),
    "good": ("#17703a", "#6fd394"),
    "doubt": ("#8a5200", "#f0bb5e"),
    "bad": ("#b3261e", "#ff8f87"),
    "info_wash": ("#e6edfd", "#263350"),
    "good_wash": ("#e0f3e6", "#1f3a2a"),
    "doubt_wash": ("#fdf0d5", "#44361a"),
    "bad_wash": ("#fce4e2", "#472524"),
}
_ROLES = {
    "window": ("Window", "AlternateBase"),
    "base": ("Base", "Button", "ToolTipBase"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "faint": ("PlaceholderText",),
    "selection": ("Highlight",),
    "accent": ("Link", "Accent"),
}
# Each carries white text, and shows on both themes.
_FIELD_COLOURS = (
    "#2563eb",
    "#7c3aed",
    "#0f8a80",
    "#b45309",
    "#db2777",
    "#5b6b82",
    "#15803d",
    "#dc2626",
    "#0e7490",
    "#86700e",
    "#a21caf",
    "#7c4a2d",
)


def resource_text(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def field_colour(position: int) -> str:
    return _FIELD_COLOURS[position % len(_FIELD_COLOURS)]


def swatch(position: int) -> QIcon:
    pixmap = QPixmap(10, 10)
    pixmap.fill(QColor(field_colour(position)))
    return QIcon(pixmap)


def colour(token: str) -> QColor:
    return QColor(_TOKENS[token][QApplication.palette().window().color().lightness() < 128])


def apply_theme(app: QApplication, dark: bool) -> None:
    tokens = {name: pair[dark] for name, pair in _TOKENS.items()}
    palette = QPalette(QColor(tokens["base"]), QColor(tokens["window"]))
    for token, roles in _ROLES.items():
        for role in roles:
            palette.setColor(getattr(QPalette.ColorRole, role), QColor(tokens[token]))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, getattr(QPalette.ColorRole, role), QColor(tokens["faint"]))
    app.setPalette(palette)
    app.setStyleSheet(Template(resource_text("window.qss")).substitute(tokens, folder=_FOLDER.as_posix()))


@contextmanager
def styled_afterwards() -> Iterator[None]:
    """Under a style sheet, a widget is styled anew each time that it, or anything around it, is given a parent."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    try:
        yield
    finally:
        app.setStyleSheet(sheet)


def dress(app: QApplication) -> None:
    """Follow the system's theme, now and when it changes."""
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(_FOLDER / "icon.svg")))
    apply_theme(app, app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    app.styleHints().colorSchemeChanged.connect(lambda scheme: apply_theme(app, scheme == Qt.ColorScheme.Dark))
