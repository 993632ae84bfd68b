"""The slider over a run's whole past, with marks where something was done to the run."""

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSlider, QWidget

from gridlab.gui.running.frame import TimelineMarks
from gridlab.gui.running.moment import Moment
from gridlab.language import tr
from gridlab.pictures.colors import colors

NOTCHES = 100_000  # a slider counts in 32 bits, and a run does not
HANDLE = 16  # pixels


class TimelineSlider(QSlider):
    sought = Signal(object)  # a step

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._end = 0
        self.marks: TimelineMarks | None = None
        self.setRange(0, 0)
        self.setAccessibleName(tr("Timeline"))
        self.setToolTip(
            tr("Drag to any step. Marks: ▾ the world changed, ▴ the agent changed, • driving.")
        )
        self.valueChanged.connect(self._announce)

    def show_moment(self, moment: Moment) -> None:
        t, end, self.marks = moment.frame.clock
        self._end = end
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setRange(0, min(end, NOTCHES))
                self.setPageStep(max(self.maximum() // 20, 1))
                self.setValue(t * self.maximum() // max(end, 1))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, 32)  # with room for the marks

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - HANDLE / 2) / (self.width() - HANDLE)
            self.setValue(round(min(max(share, 0), 1) * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.marks is None or not self._end:
            return
        c, middle = colors(), self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for steps, color, side in (
                (self.marks.edits, c.updated, -1),
                (self.marks.settings, c.exact, 1),
            ):
                painter.setBrush(color)
                for x in self._pixels(steps):
                    corners = ((x, 7), (x - 5, 15), (x + 5, 15))
                    painter.drawPolygon(
                        QPolygonF([QPointF(x, middle + side * y) for x, y in corners])
                    )
            painter.setBrush(c.agent)
            for x in self._pixels(self.marks.driving):
                painter.drawEllipse(QPointF(x, middle + 12), 2.5, 2.5)

    def _pixels(self, steps: np.ndarray) -> list[float]:
        return np.unique(
            np.round(HANDLE / 2 + steps / self._end * (self.width() - HANDLE))
        ).tolist()

    def _announce(self, notch: int) -> None:
        self.sought.emit(notch * self._end // max(self.maximum(), 1))
