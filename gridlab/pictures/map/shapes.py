"""The part of a cell that belongs to each action. A cell here is the unit square about (0, 0)."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF

from gridlab.pictures.symbols import Point, pen  # noqa: F401
from gridlab.world import Action
from gridlab.world.grid.moves import STAY, Moves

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
    half = 0.5 if moves.startswith("four") else _EIGHTH
    if x and y:
        rim = [(x * half, y / 2), (x / 2, y / 2), (x / 2, y * half)]
    else:
        rim = [(x / 2 - y * half, y / 2 - x * half), (x / 2 + y * half, y / 2 + x * half)]
    if not moves.endswith("stay"):
        return [*rim, (0, 0)]
    inward = [rim[-1], (x, y), rim[0]]
    return rim + [(x * (share := _STAY_RADIUS / math.hypot(x, y)), y * share) for x, y in inward]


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
    return 0.3 * x, (0.35 if moves.startswith("four") else 0.39) * y


def nearest_action(actions: Sequence[Action], x: ArrayLike, y: ArrayLike) -> NDArray[np.intp]:
    """Whose part each point lies in."""
    x, y = np.asarray(x), np.asarray(y)
    headings = map(heading, actions)
    nearest = np.argmax([x * right + y * down for right, down in headings], axis=0)
    if STAY in actions:
        return np.where(np.hypot(x, y) < _STAY_RADIUS, actions.index(STAY), nearest)
    return nearest


def gap(side: float) -> float:
    """Half the space between two cells."""
    return 1.5 if side >= 100 else 1.0 if side >= 28 else 0.5
