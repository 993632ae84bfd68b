"""Draws thousands of cells quickly. A cell's *look* is a number that says what to draw in it.
Each look is drawn once, and numpy lays out the copies."""

from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from gridlab.pictures.colors import colors
from gridlab.pictures.map.grid import Grid

_PIXELS_KEPT = 4_000_000  # for each stamp


class Stamp(Protocol):
    """Draws a cell about (0, 0). Stamps that are equal must draw the same."""

    def __hash__(self) -> int: ...

    def draw(self, painter: QPainter, side: float, look: int) -> None: ...


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def stamp_cells(painter: QPainter, grid: Grid, stamp: Stamp, looks: np.ndarray) -> None:
    """`looks` has a number for each cell in sight. 0 leaves the cell alone."""
    if is_vector(painter):
        for row, column in np.argwhere(looks).tolist():
            painter.save()
            painter.translate(grid.point(grid.rows[row] * grid.width + grid.columns[column]))
            stamp.draw(painter, grid.side, int(looks[row, column]))
            painter.restore()
    elif looks.any():
        pad = _pad(stamp, grid.side, grid.ratio, colors().dark)
        draw_pixels(painter, grid.sighted, pad.sheet(looks))


def draw_pixels(painter: QPainter, rect: QRectF, pixels: NDArray[np.uint32]) -> None:
    """`pixels` is premultiplied ARGB, as [y, x] or as [row, column, y, x]."""
    pixels = np.ascontiguousarray(side_by_side(pixels) if pixels.ndim == 4 else pixels)
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    painter.drawImage(rect, image)


def side_by_side(cells: NDArray[np.uint32]) -> NDArray[np.uint32]:
    rows, columns, height, width = cells.shape
    return cells.transpose(0, 2, 1, 3).reshape(rows * height, columns * width)


class _Pad:
    """The looks of one stamp at one size, and the sheet that was last made of them."""

    def __init__(self, stamp: Stamp, side: float, ratio: float) -> None:
        self._stamp, self._side, self._ratio = stamp, side, ratio
        self._pixels = round(side * ratio)
        self._drawn: dict[int, NDArray[np.uint32]] = {}
        self._looks = self._sheet = np.zeros((0, 0), np.uint32)

    def sheet(self, looks: np.ndarray) -> NDArray[np.uint32]:
        if not np.array_equal(looks, self._looks):
            if len(self._drawn) * self._pixels**2 > _PIXELS_KEPT:
                self._drawn.clear()
            distinct, which = np.unique(looks, return_inverse=True)
            cells = np.stack([self._cell(look) for look in distinct.tolist()])
            self._looks, self._sheet = looks, side_by_side(cells[which.reshape(looks.shape)])
        return self._sheet

    def _cell(self, look: int) -> NDArray[np.uint32]:
        if look not in self._drawn:
            size = self._pixels
            image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            image.setDevicePixelRatio(self._ratio)
            if look:
                with QPainter(image) as painter:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.translate(self._side / 2, self._side / 2)
                    self._stamp.draw(painter, self._side, look)
            self._drawn[look] = np.array(image.constBits()).view(np.uint32).reshape(size, size)
        return self._drawn[look]


@lru_cache(maxsize=8)
def _pad(stamp: Stamp, side: float, ratio: float, dark: bool) -> _Pad:
    return _Pad(stamp, side, ratio)
