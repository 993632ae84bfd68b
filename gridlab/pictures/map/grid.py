"""Where the cells of a scene lie in a rectangle, at a given zoom."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from gridlab.pictures.lettering import type_size
from gridlab.pictures.picture import FITTED, MapZoom, legend_height, placed
from gridlab.pictures.scene import Scene
from gridlab.world.grid import Cell, World

# Cells smaller than this many pixels are one flat colour each.
DETAILED = 9
# From this size up, such a cell still has room for the mark of a mistake.
MARKED = 5


@dataclass(frozen=True)
class Grid:
    world: World
    height: int
    width: int
    side: float  # of a cell
    left: float
    top: float
    room: QRectF  # what the rulers and the legend leave for cells
    ratio: float  # device pixels to a pixel

    @property
    def detailed(self) -> bool:
        return self.side >= DETAILED

    @property
    def whole(self) -> QRectF:
        return self.span((0, 0), (self.height - 1, self.width - 1))

    @cached_property
    def box(self) -> QRectF:
        """The part of the room that cells cover."""
        return self.whole.intersected(self.room)

    @cached_property
    def rows(self) -> range:
        """Those in sight."""
        return self._between(self.box.top() - self.top, self.box.bottom() - self.top, self.height)

    @cached_property
    def columns(self) -> range:
        return self._between(self.box.left() - self.left, self.box.right() - self.left, self.width)

    @property
    def sighted(self) -> QRectF:
        """The cells in sight, whole."""
        return self.span((self.rows[0], self.columns[0]), (self.rows[-1], self.columns[-1]))

    def crop(self, by_state: np.ndarray) -> np.ndarray:
        """[state, ...] as [row, column, ...], for the cells in sight."""
        table = by_state.reshape(self.height, self.width, *by_state.shape[1:])
        return table[self.rows.start : self.rows.stop, self.columns.start : self.columns.stop]

    def shows(self, state: int) -> bool:
        row, column = divmod(int(state), self.width)
        return row in self.rows and column in self.columns

    def point(self, state: int, x: float = 0.0, y: float = 0.0) -> QPointF:
        """`x` and `y` count from the cell's centre, in cells."""
        row, column = divmod(int(state), self.width)
        return QPointF(
            self.left + (column + 0.5 + x) * self.side, self.top + (row + 0.5 + y) * self.side
        )

    def span(self, first: Cell, last: Cell) -> QRectF:
        """The rectangle with these two cells in opposite corners."""
        (top, bottom), (left, right) = sorted((first[0], last[0])), sorted((first[1], last[1]))
        return QRectF(
            self.left + left * self.side,
            self.top + top * self.side,
            (right - left + 1) * self.side,
            (bottom - top + 1) * self.side,
        )

    def cell_at(self, point: QPointF) -> Cell:
        """Beyond the edge, the cell that would be there."""
        return (
            math.floor((point.y() - self.top) / self.side),
            math.floor((point.x() - self.left) / self.side),
        )

    def _between(self, near: float, far: float, count: int) -> range:
        first = min(max(math.floor(near / self.side + 1e-6), 0), count - 1)
        return range(first, min(max(math.ceil(far / self.side - 1e-6), first + 1), count))


def wind_height(world: World) -> float:
    return 1.6 * type_size() if any(world.wind or ()) else 0.0


def lay_out(rect: QRectF, scene: Scene, ratio: float = 1.0, view: MapZoom = FITTED) -> Grid:
    world = scene.world
    assert isinstance(world, World)
    em, (height, width) = type_size(), world.shape
    ruler = em * (0.8 + 0.5 * len(str(height - 1))) if scene.rulers else 2
    below = wind_height(world) + (legend_height(scene) or 2)
    room = rect.adjusted(ruler, scene.header + (1.5 * em if scene.rulers else 2), -2, -below)
    room.setSize(room.size().expandedTo(QSizeF(1, 1)))

    largest = max(11 * em, room.width() / 5)
    side = min(room.width() / width, room.height() / height, largest) * view.zoom
    if side >= MARKED:
        side = math.floor(side * ratio + 1e-6) / ratio  # whole device pixels keep edges sharp
    whole = placed(QSizeF(width, height) * side, room, view, ratio)
    return Grid(world, height, width, side, whole.left(), whole.top(), room, ratio)
