"""Short texts in pictures. Each is laid out once, since hundreds are drawn in a frame."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QGuiApplication,
    QPainter,
    QRawFont,
    QStaticText,
    QTextLayout,
    QTextOption,
)

from gridlab.language import format_number
from gridlab.pictures.colors import theme_changed

Style = Literal["plain", "bold", "italic"]


class Typeface(NamedTuple):
    size: int  # in pixels, which mean the same on a screen and in a file
    style: Style = "plain"


_sizes_in_force: list[int] = []


def type_size() -> int:
    """The size of ordinary text, in pixels: the application's, unless a figure has its own."""
    return _sizes_in_force[-1] if _sizes_in_force else _usual_size()


@lru_cache(maxsize=1)
def _usual_size() -> int:
    return QFontInfo(QGuiApplication.font()).pixelSize()


def small_type() -> Typeface:
    return Typeface(round(0.86 * type_size()))


def smallest_size() -> int:
    """Of the numbers on a map. What would have to be smaller is left out."""
    return round(0.7 * type_size())


@contextmanager
def in_type_size(pixels: int) -> Iterator[None]:
    _sizes_in_force.append(pixels)
    try:
        yield
    finally:
        _sizes_in_force.pop()


@lru_cache(maxsize=256)
def font(type: Typeface) -> QFont:
    made = QGuiApplication.font()
    made.setPixelSize(max(type.size, 1))
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # widths then scale
    made.setBold(type.style == "bold")
    made.setItalic(type.style == "italic")
    return made


@cache
def _minus() -> str:
    """A minus borrowed from another font is too wide for a triangle. A dash looks the same."""
    return "−" if QRawFont.fromFont(QGuiApplication.font()).supportsCharacter(ord("−")) else "–"


def printable(text: str) -> str:
    """With a space for each character that no font shows, and that XML forbids."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


@lru_cache(maxsize=8192)
def _laid_out(text: str, type: Typeface) -> tuple[QStaticText, float, float]:
    static = QStaticText(printable(text).replace("−", _minus()))
    static.setTextFormat(Qt.TextFormat.PlainText)
    static.prepare(font=font(type))
    size = static.size()
    return static, size.width(), size.height()


def text_width(text: str, type: Typeface) -> float:
    return _laid_out(text, type)[1]


@lru_cache(maxsize=512)
def wrapped(text: str, type: Typeface, width: float) -> tuple[str, ...]:
    """Lines no wider than `width`. A word is broken only if it is wider by itself."""
    text = printable(" ".join(text.splitlines())).replace("−", _minus())
    layout, option, lines = QTextLayout(text, font(type)), QTextOption(), []
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    units = text.encode("utf-16-le", "replace")  # Qt counts in these
    layout.beginLayout()
    while text and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        piece = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
        lines.append(piece.decode("utf-16-le", "replace").strip(" "))
    layout.endLayout()
    return tuple(lines)


def _forget_the_font() -> None:
    for remembered in (_usual_size, font, _minus, _laid_out, wrapped):
        remembered.cache_clear()


theme_changed.connect(_forget_the_font)


class Writer:
    """Writes in one type and colour, until the painter's font or pen is changed."""

    def __init__(self, painter: QPainter, type: Typeface, color: QColor) -> None:
        self._painter, self._type = painter, type
        painter.setFont(font(type))
        painter.setPen(color)

    def write(self, x: float, y: float, text: str, anchor: float = 0.5) -> float:
        """`anchor` is the share of the text that lies left of `x`. Gives the text's width."""
        static, width, height = _laid_out(text, self._type)
        self._painter.drawStaticText(QPointF(x - anchor * width, y - height / 2), static)
        return width

    def write_within(self, x: float, y: float, text: str, room: float) -> None:
        """In smaller type, if it must be."""
        if (width := text_width(text, self._type)) <= room + 1:
            self.write(x, y, text)
            return
        smaller = self._type._replace(size=max(int(self._type.size * (room + 2) / width), 6))
        Writer(self._painter, smaller, self._painter.pen().color()).write(x, y, text)
        self._painter.setFont(font(self._type))


def draw_pill(
    painter: QPainter, centre: QPointF, text: str, type: Typeface, fill: QColor, ink: QColor
) -> None:
    """Text on a rounded patch, legible on any ground."""
    patch = QRectF(0, 0, pill_width(text, type), 1.35 * type.size)
    patch.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(patch, 0.35 * type.size, 0.35 * type.size)
    Writer(painter, type, ink).write(centre.x(), centre.y(), text)


def pill_width(text: str, type: Typeface) -> float:
    return max(text_width(text, type) + 0.5 * type.size, 1.35 * type.size)


def short_number(value: float, decimals: int, digits: int) -> str:
    """With fewer decimals, or in thousands, where it would take more than `digits` characters."""
    if value == 0:
        return "0"
    for fewer in range(decimals, -1, -1):
        text = format_number(value, fewer)
        if len(text) - ("." in text) > digits and abs(value) < 1:
            text = text.replace("0.", ".", 1)
        if len(text) - ("." in text) <= digits:
            return text
    for unit, suffix in ((1e3, "k"), (1e6, "M"), (1e9, "G")):
        if unit <= abs(value) < 999.5 * unit:
            return format_number(value / unit, 0) + suffix
    return text
