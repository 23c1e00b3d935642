"""Icons, by their names in Material Design Icons 6. They take their colour from the theme each time they are drawn.

The font is qtawesome's. Its own loader registers all eleven of its fonts, a quarter of a second before the first paint.
"""

from __future__ import annotations

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from workbench.gui.theme import colour


@cache
def _font() -> tuple[str, dict[str, str]]:
    """The font's family, and the code of each icon."""
    folder = Path(str(distribution("qtawesome").locate_file("qtawesome/fonts")))
    added = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(next(folder.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(added)[0], codes


def draw_icon(painter: QPainter, box: QRect, name: str, token: str = "muted") -> None:
    family, codes = _font()
    font = QFont(family)
    font.setPixelSize(min(box.width(), box.height()))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    painter.save()
    painter.setFont(font)
    painter.setPen(colour(token))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    painter.restore()


class _Glyph(QIconEngine):
    def __init__(self, name: str, token: str) -> None:
        super().__init__()
        self._name = name
        self._token = token

    def paint(self, painter: QPainter, box: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        token = self._token
        if mode == QIcon.Mode.Disabled:
            token = "faint"
        side = min(box.width(), box.height())  # a wider box leaves a gap before a button's text
        draw_icon(painter, QRect(box.left(), box.top(), side, box.height()), self._name, token)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._token)


@cache
def icon(name: str, token: str = "muted") -> QIcon:
    """`token` is a colour of the theme."""
    if name not in _font()[1]:
        raise KeyError(f"There is no icon named {name}")
    return QIcon(_Glyph(name, token))
