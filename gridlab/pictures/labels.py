"""Lines of text with their places, which are laid out first and painted afterward."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import Typeface, Writer, text_width, wrapped

LEADING = 1.3  # a line's height, in ems


class Label(NamedTuple):
    rect: QRectF
    text: str
    type: Typeface
    color: QColor
    is_upright: bool = False  # whether it reads from the bottom up
    backed: bool = False  # whether it hides what lies under it

    @property
    def inner(self) -> QRectF:
        """Without the edge that it may share with a neighbour."""
        return self.rect.adjusted(0.5, 0.5, -0.5, -0.5)

    def upright(self) -> Self:
        rect = self.rect.transposed()
        rect.moveCenter(self.rect.center())
        return self._replace(rect=rect, is_upright=True)


def label_at(
    x: float, y: float, text: str, type: Typeface, color: QColor, anchor: float = 0.5
) -> Label:
    """`anchor` is the share of the text that lies left of `x`, and `y` is its middle."""
    width, height = text_width(text, type), LEADING * type.size
    return Label(QRectF(x - anchor * width, y - height / 2, width, height), text, type, color)


def paragraph(
    x: float, top: float, lines: Iterable[str], type: Typeface, color: QColor
) -> list[Label]:
    return [
        label_at(x, top + (row + 0.5) * LEADING * type.size, text, type, color, 0)
        for row, text in enumerate(lines)
    ]


def heading_labels(rect: QRectF, title: str, caption: str, em: int) -> list[Label]:
    """A picture's title and its caption, from the top of `rect`, on as many lines as they need."""
    c, top = colors(), rect.top()
    labels: list[Label] = []
    for text, type, color in (
        (title, Typeface(round(1.08 * em), "bold"), c.ink),
        (caption, Typeface(round(0.9 * em)), c.muted),
    ):
        lines = _wrapped_by_parts(text, type, rect.width() - 2)
        labels += paragraph(rect.left() + 1, top, lines, type, color)
        top = labels[-1].rect.bottom() if labels else top
    return labels


def _wrapped_by_parts(text: str, type: Typeface, width: float) -> Sequence[str]:
    """Breaks at the dots between a caption's parts, unless that takes more lines."""
    by_words, (first, *parts) = wrapped(text, type, width), text.split(" · ")
    lines = list(wrapped(first, type, width))
    for part in parts:
        longer = wrapped(" · ".join([*lines[-1:], part]), type, width)
        lines = (
            [*lines[:-1], *longer] if len(longer) == 1 else [*lines, *wrapped(part, type, width)]
        )
    return lines if len(lines) <= len(by_words) else by_words


def paint_labels(painter: QPainter, labels: Iterable[Label]) -> None:
    for label in labels:
        centre = label.rect.center()
        if label.backed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colors().card, 0.8))
            painter.drawRoundedRect(label.rect.adjusted(-2, 1, 2, -1), 3, 3)
        if label.is_upright:
            painter.save()
            painter.translate(centre)
            painter.rotate(-90)
            Writer(painter, label.type, label.color).write(0, 0, label.text)
            painter.restore()
        else:
            Writer(painter, label.type, label.color).write(centre.x(), centre.y(), label.text)
