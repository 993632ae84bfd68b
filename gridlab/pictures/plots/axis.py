"""pyqtgraph's axis, with round ticks that leave room for their numbers, and gridlab's look."""

import html
import math
from collections.abc import Sequence
from itertools import count

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from gridlab.language import format_number
from gridlab.pictures.colors import colors
from gridlab.pictures.labels import LEADING
from gridlab.pictures.lettering import Typeface, font, text_width, wrapped

OVERHANG = 1.7  # ems by which a number may stand out beyond the end of its axis


class Axis(pg.AxisItem):
    least_step = 0.0
    decimals: int | None = None
    words: Sequence[str] | None = None  # in place of 0, 1, 2...
    _type = Typeface(12)

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4 * (side == "bottom"))
        self._title: list[str] = []
        self.enableAutoSIPrefix(False)
        self.setStyle(tickAlpha=255, autoExpandTextSpace=False, tickTextOffset=4)
        if side == "left":
            self.setGrid(255)
        else:
            self.setStyle(tickTextOffset=1)

    def restyle(self, type: Typeface) -> None:
        self._type = type
        self.setTickFont(font(type))
        self.label.setFont(font(type))
        self.setPen(QPen(colors().border, 1))
        self.setTickPen(QPen(colors().line if self.grid else colors().border, 1))
        self.setTextPen(colors().muted)

    def entitle(self, title: str, length: float) -> float:
        """Gives the room that the title takes across the axis."""
        if (lines := list(wrapped(title, self._type, length))) != self._title:
            self._title = lines
            self.setLabel("<br>".join(map(html.escape, lines)))
            self.resizeEvent()  # which centres the title
        return len(lines) * LEADING * self._type.size

    def widest_number(self, low: float, high: float, length: float) -> float:
        ((step, values),) = self.tickValues(low, high, length)
        return self._widest(values, step)

    def tickSpacing(self, low: float, high: float, length: float) -> list[tuple[float, float]]:
        """The smallest of 1, 2 or 5 with zeros at which the numbers stand well apart."""
        em, span = self._type.size, high - low
        if self.orientation == "left":
            # Closer together on a low plot, since one number gives no scale.
            apart = max(min(2.2 * em, length / 4), 1.1 * em, length / 9)
        else:
            apart = 0 if self.words else max(3.5 * em, length / 11)
        wanted = max(span * apart / length, self.least_step, 1e-300)
        steps = (
            digit * 10.0**it for it in count(math.floor(math.log10(wanted))) for digit in (1, 2, 5)
        )
        for step in (it for it in steps if it >= wanted * (1 - 1e-9)):
            values = [step * it for it in range(math.ceil(low / step), math.floor(high / step) + 1)]
            room = length * step / span - 0.6 * em
            if self.orientation == "left" or step > span or self._widest(values, step) <= room:
                break
        return [(step, 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if words := self.words:
            return [words[round(it)] if 0 <= round(it) < len(words) else "" for it in values]
        if self.decimals is not None:
            return [format_number(it, self.decimals) for it in values]
        return tick_texts(values, spacing)

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out a number that does not lie within this."""
        reach = OVERHANG * self._type.size
        left = self.x() if self.orientation == "bottom" else 0
        return super().boundingRect().adjusted(-left, -reach, reach, reach)

    def mapToDevice(self, point: QPointF) -> QPointF:
        """A figure has no widget, and a widget shows the scene unscaled."""
        return self.mapToScene(point)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if widget is None:  # pyqtgraph's cache would be scaled by the file's resolution
            self.drawPicture(painter, *self.generateDrawSpecs(painter))
        else:
            super().paint(painter, option, widget)

    def _widest(self, values: list[float], step: float) -> float:
        texts = self.tickStrings(values, 1, step)
        return max((text_width(text, self._type) for text in texts), default=0)


def tick_texts(values: Sequence[float], step: float) -> list[str]:
    """All with one unit, and with as many digits as tell them apart."""
    values = [round(it / step) * step for it in values]
    size = max(map(abs, values), default=0)
    if size >= 1e9 or step < 1e-5:
        digits = max(math.ceil(math.log10(size / step + 1)), 1) + 1
        return [f"{it:.{digits}g}".replace("+", "").replace("-", "−") for it in values]
    unit, suffix = 1.0, ""
    if size >= 20_000 and step >= 1000:
        unit, suffix = (1e6, "M") if size >= 2e6 and step >= 1e5 else (1e3, "k")
    places = max(-math.floor(math.log10(step / unit) + 1e-9), 0)
    return [f"{it / unit:,.{places}f}{suffix}".replace("-", "−") if it else "0" for it in values]
