"""The plot of a source's rows and state, run by run, and that of one record's number."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.app.history.series import Sample
from workbench.app.runs.source_lines import PLOTTED_RUNS, Condition, Point
from workbench.gui.runs.signs import SIGNS
from workbench.gui.theme import colour
from workbench.gui.widgets import plain_tip

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DATES_APART = 90  # pixels


def draw_runs(painter: QPainter, box: QRectF, points: Sequence[Point]) -> None:
    """A bar for each run's rows, the newest at the right.

    A run that shipped nothing is a cross, a stale one is hollow, and a held or repaired one has a dot above it.
    """
    step = box.width() / PLOTTED_RUNS
    width = step * 0.66
    tallest = box.height() - width - 2
    most = max([1, *(point.rows for point in points)])
    plain = colour("plot")
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRectF(box.left(), box.bottom(), box.width() - step + width, 1), colour("line"))
    for back, point in enumerate(reversed(points)):
        height = max(1.5, tallest * point.rows / most)
        bar = QRectF(box.right() - step * (back + 1), box.bottom() - height, width, height)
        if point.condition is Condition.HEALTHY:
            painter.fillRect(bar, plain)
        else:
            _draw_unusual(painter, bar, point.condition)
    painter.restore()


def _draw_unusual(painter: QPainter, bar: QRectF, condition: Condition) -> None:
    tone = colour(SIGNS[condition][1])
    if condition in (Condition.QUARANTINED, Condition.FAILED):
        cross = QRectF(bar.left() + 0.5, bar.bottom() - bar.width() - 3, bar.width() + 0.5, bar.width() + 0.5)
        painter.setPen(QPen(tone, 1.6))
        painter.drawLines([QLineF(cross.topLeft(), cross.bottomRight()), QLineF(cross.bottomLeft(), cross.topRight())])
        return
    painter.setPen(QPen(tone, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if condition is Condition.STALE:
        painter.drawRect(bar.adjusted(0.5, 0, -0.5, 0))
        return
    painter.fillRect(bar, tone)
    if condition is Condition.HELD:
        painter.setBrush(tone)
    radius = bar.width() / 2 - 0.3
    painter.drawEllipse(QPointF(bar.center().x(), bar.top() - radius - 2), radius, radius)


class SeriesPlot(QWidget):
    """A line through a number's values. A run in which the record did not ship is a cross, under a dotted line."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The record's number, run by run")
        self.setMouseTracking(True)
        self.setMinimumHeight(90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.samples: Sequence[Sample] = ()

    def show_samples(self, samples: Sequence[Sample]) -> None:
        """At least one has an amount."""
        self.samples = samples
        self.setAccessibleDescription(", ".join(map(_said, samples[-10:])))
        self.update()

    def _extremes(self) -> tuple[Sample, Sample]:
        known = sorted((sample for sample in self.samples if sample.amount is not None), key=_amount)
        return known[0], known[-1]

    def _area(self) -> QRectF:
        metrics = self.fontMetrics()
        left = max(metrics.horizontalAdvance(sample.text) for sample in self._extremes()) + 14
        return QRectF(self.rect()).adjusted(left, 12, -30, -metrics.height() - 18)

    def _places(self) -> list[QPointF]:
        area = self._area()
        low, high = map(_amount, self._extremes())
        span = self.samples[-1].at - self.samples[0].at
        places = []
        for sample in self.samples:
            across = up = 0.5
            if span:
                across = (sample.at - self.samples[0].at) / span
            if sample.amount is None:
                up = 0
            elif high > low:
                up = (_amount(sample) - low) / (high - low)
            places.append(QPointF(area.left() + 8 + across * (area.width() - 8), area.bottom() - up * area.height()))
        return places

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.samples:
            return
        places = self._places()
        with QPainter(self) as painter:
            self._draw_axes(painter, places)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            known = [number for number, sample in enumerate(self.samples) if sample.amount is not None]
            for start, end in pairwise(known):
                style = Qt.PenStyle.SolidLine if end == start + 1 else Qt.PenStyle.DotLine
                painter.setPen(QPen(colour("accent"), 2, style))
                painter.drawLine(places[start], places[end])
            painter.setBrush(colour("base"))
            for sample, place in zip(self.samples, places, strict=True):
                if sample.amount is None:
                    _draw_unusual(painter, QRectF(place.x() - 3, place.y(), 6, 6), Condition.FAILED)
                else:
                    painter.setPen(QPen(colour("accent"), 2))
                    painter.drawEllipse(place, 3, 3)

    def _draw_axes(self, painter: QPainter, places: list[QPointF]) -> None:
        area = self._area()
        for sample in self._extremes():
            level = round(places[self.samples.index(sample)].y())
            painter.fillRect(QRectF(area.left(), level, area.width() + 8, 1), colour("line"))
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(0, level - 10, area.left() - 8, 20), _RIGHT, sample.text)
        form = "%d %b"
        if self.samples[0].at.astimezone().date() == self.samples[-1].at.astimezone().date():
            form = "%H:%M"
        free_from = self.width() + _DATES_APART * 1.0
        for sample, place in zip(reversed(self.samples), reversed(places), strict=True):
            if place.x() <= free_from - _DATES_APART:
                free_from = place.x()
                box = QRectF(place.x() - 40, area.bottom() + 10, 80, self.fontMetrics().height())
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, format(sample.at.astimezone(), form))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.samples:
            distances = [abs(place.x() - event.position().x()) for place in self._places()]
            self.setToolTip(plain_tip(_said(self.samples[distances.index(min(distances))])))


def _amount(sample: Sample) -> float:
    return float(sample.amount or 0)


def _said(sample: Sample) -> str:
    return f"{sample.at.astimezone():%Y-%m-%d %H:%M}: {sample.text}"
