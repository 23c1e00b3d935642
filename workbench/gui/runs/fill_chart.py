"""A small chart of each field's fill rate over a source's runs."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.theme import colour, field_colour

_NAME = 92
_FIGURE = 42
_BAR = 9


class FillChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Fill rate of each field")
        self._series: dict[str, list[float]] = {}

    def show_runs(self, fills: Sequence[dict[str, float]]) -> None:
        """Oldest first."""
        self._series = {}
        if fills:
            for name in fills[-1]:
                self._series[name] = [fill.get(name, 0.0) for fill in fills]
        self.setAccessibleDescription(", ".join(f"{name} {rates[-1]:.0%}" for name, rates in self._series.items()))
        self.setMinimumHeight((len(self._series) + 1) * self._line)
        self.update()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 3

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._series:
            return
        middle = Qt.AlignmentFlag.AlignVCenter
        line = self._line
        room = max(1, (self.width() - _NAME - _FIGURE - 12) // _BAR)
        with QPainter(self) as painter:
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(6, 0, self.width(), line), middle, "Fill rate, run by run")
            painter.setPen(colour("text"))
            for place, (name, rates) in enumerate(self._series.items()):
                top = (place + 1) * line
                painter.drawText(
                    QRectF(6, top, _NAME, line),
                    middle,
                    self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME),
                )
                painter.drawText(
                    QRectF(_NAME, top, _FIGURE, line), middle | Qt.AlignmentFlag.AlignRight, f"{rates[-1]:.0%}"
                )
                for step, rate in enumerate(rates[-room:]):
                    bar = QRectF(_NAME + _FIGURE + 8 + step * _BAR, top + 2, _BAR - 2, line - 4)
                    painter.fillRect(bar, colour("line"))
                    painter.fillRect(bar.adjusted(0, (1 - rate) * bar.height(), 0, 0), QColor(field_colour(place)))
