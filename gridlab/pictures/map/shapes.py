"""The part of a cell that belongs to each action. A cell here is the unit square about (0, 0)."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPen, QPolygonF, QTransform

from gridlab.world import Action
from gridlab.world.grid.moves import STAY, Moves

Point = tuple[float, float]

_SQUARE = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
_STAY_RADIUS = 0.17
_EIGHTH = 0.5 * math.tan(math.pi / 8)  # half the outer edge of a king's straight move


def heading(action: Action) -> Point:
    """A unit vector, or nothing for `stay`."""
    length = math.hypot(action.rows, action.columns) or 1
    return action.columns / length, action.rows / length


@cache
def corners(moves: Moves, action: Action | None) -> list[Point]:
    """Of an action's part, or of the whole cell."""
    if action is None:
        return _SQUARE
    x, y = action.columns, action.rows
    if moves == "line":
        return [(0, -0.5), (x / 2, -0.5), (x / 2, 0.5), (0, 0.5)]
    if x == y == 0:
        turns = np.linspace(0, math.tau, 24, endpoint=False).tolist()
        return [(_STAY_RADIUS * math.cos(turn), _STAY_RADIUS * math.sin(turn)) for turn in turns]
    half = 0.5 if moves == "four" else _EIGHTH
    if x and y:
        rim = [(x * half, y / 2), (x / 2, y / 2), (x / 2, y * half)]
    else:
        rim = [(x / 2 - y * half, y / 2 - x * half), (x / 2 + y * half, y / 2 + x * half)]
    if moves != "king+stay":
        return [*rim, (0, 0)]
    inward = _STAY_RADIUS / math.hypot(*rim[0])
    return rim + [(x * inward, y * inward) for x, y in (rim[-1], rim[0])]


@lru_cache(maxsize=256)
def part(moves: Moves, action: Action | None, side: float) -> QPolygonF:
    """In pixels, about (0, 0)."""
    return QPolygonF([QPointF(x * side, y * side) for x, y in corners(moves, action)])


def anchor(moves: Moves, action: Action | None) -> Point:
    """A point well inside an action's part, where its number goes."""
    if action is None:
        return 0, 0
    x, y = action.columns, action.rows
    if x and y:
        return 0.29 * x, 0.27 * y
    return 0.3 * x, (0.35 if moves == "four" else 0.39) * y


def nearest_action(actions: Sequence[Action], x: ArrayLike, y: ArrayLike) -> NDArray[np.intp]:
    """Whose part each point lies in."""
    x, y = np.asarray(x), np.asarray(y)
    headings = map(heading, actions)
    nearest = np.argmax([x * right + y * down for right, down in headings], axis=0)
    if STAY in actions:
        return np.where(np.hypot(x, y) < _STAY_RADIUS, actions.index(STAY), nearest)
    return nearest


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


def gap(side: float) -> float:
    """Half the space between two cells."""
    return 1.5 if side >= 100 else 1.0 if side >= 28 else 0.5
