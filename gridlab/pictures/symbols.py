"""The small signs that all pictures and their legends share. Each has a centre and a radius."""

import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import Typeface, Writer

Point = tuple[float, float]
Symbol = Callable[[QPainter, QPointF, float], None]


class Key(NamedTuple):
    """An entry of a legend."""

    draw: Symbol | None
    text: str


def arrowhead(tip: QPointF, direction: Point, length: float) -> QPolygonF:
    """Notched, since a plain triangle on a diagonal could point three ways."""
    back = [QPointF(-length, length / 2), QPointF(-0.72 * length, 0), QPointF(-length, -length / 2)]
    turned = QTransform().translate(tip.x(), tip.y())
    turned.rotateRadians(math.atan2(direction[1], direction[0]))
    return turned.map(QPolygonF([QPointF(), *back]))


def pen(color: QColor, width: float, dashes: tuple[float, float] | None = None) -> QPen:
    """With round ends. `dashes` are the dash and the gap, in widths."""
    made = QPen(color, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(dashes)
    return made


def draw_disc(painter: QPainter, centre: QPointF, radius: float, color: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawEllipse(centre, radius, radius)


def draw_head(
    painter: QPainter, tip: QPointF, direction: Point, length: float, color: QColor
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawPolygon(arrowhead(tip, direction, length))


def draw_x(painter: QPainter, centre: QPointF, arm: float, stroke: QPen) -> None:
    painter.setPen(stroke)
    for slope in (arm, -arm):
        painter.drawLine(QLineF(-arm, -slope, arm, slope).translated(centre))


def draw_agent(painter: QPainter, centre: QPointF, radius: float) -> None:
    c = colors()
    for color, reach in ((faded(c.agent, 0.25), 1.5), (c.card, 1.2), (c.agent, 1)):
        draw_disc(painter, centre, reach * radius, color)


def draw_cross(painter: QPainter, centre: QPointF, radius: float) -> None:
    draw_x(painter, centre, 0.62 * radius, pen(colors().wrong, max(radius / 3, 1.2)))


def draw_dot(painter: QPainter, centre: QPointF, radius: float) -> None:
    draw_disc(painter, centre, 0.4 * radius, colors().muted)


def draw_wrong(painter: QPainter, centre: QPointF, radius: float) -> None:
    draw_disc(painter, centre, radius, colors().wrong)
    draw_x(painter, centre, 0.42 * radius, pen(colors().card, max(radius / 4, 1)))


def draw_untried(painter: QPainter, centre: QPointF, radius: float) -> None:
    c = colors()
    painter.setPen(pen(c.faint, 1))
    painter.setBrush(c.card)
    painter.drawEllipse(centre, radius - 0.5, radius - 0.5)
    Writer(painter, Typeface(round(1.5 * radius), "bold"), c.muted).write(
        centre.x(), centre.y(), "?"
    )


def draw_flag(painter: QPainter, centre: QPointF, radius: float) -> None:
    draw_disc(painter, centre, radius, colors().problem)
    dark = colors().hazard
    Writer(painter, Typeface(round(1.6 * radius), "bold"), dark).write(centre.x(), centre.y(), "!")


def draw_step_badge(
    painter: QPainter, centre: QPointF, radius: float, direction: Point = (1, 0)
) -> None:
    c = colors()
    painter.setPen(pen(c.card, 1))
    painter.setBrush(c.source)
    painter.drawEllipse(centre, radius, radius)
    tip = centre + QPointF(*direction) * (0.68 * radius / math.hypot(*direction))
    draw_head(painter, tip, direction, 1.15 * radius, c.on_accent)


def draw_arrow(painter: QPainter, centre: QPointF, radius: float) -> None:
    draw_head(painter, centre + QPointF(0.8 * radius, 0), (1, 0), 1.6 * radius, colors().ink)


def draw_band(painter: QPainter, centre: QPointF, radius: float) -> None:
    for color, width in ((colors().ink, 1.3 * radius), (colors().route, 0.8 * radius)):
        painter.setPen(pen(color, width))
        painter.drawLine(QLineF(-radius / 2, 0, radius / 2, 0).translated(centre))


def draw_gust(painter: QPainter, centre: QPointF, radius: float) -> None:
    type = Typeface(round(2 * radius), "bold")
    Writer(painter, type, colors().accent).write(centre.x(), centre.y(), "↑")


def line(color: QColor) -> Symbol:
    def draw(painter: QPainter, centre: QPointF, radius: float) -> None:
        painter.setPen(pen(color, radius / 2))
        painter.drawLine(QLineF(-radius, 0, radius, 0).translated(centre))

    return draw


def patch(color: QColor) -> Symbol:
    def draw(painter: QPainter, centre: QPointF, radius: float) -> None:
        painter.setPen(pen(colors().border, 1))
        painter.setBrush(color)
        square = QRectF(-radius, -radius, 2 * radius, 2 * radius)
        painter.drawRoundedRect(square.translated(centre), 2, 2)

    return draw


def eased(share: float) -> float:
    share = min(share, 1)
    return share * share * (3 - 2 * share)
