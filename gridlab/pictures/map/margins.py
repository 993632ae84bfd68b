"""What surrounds the cells: the rulers and the wind."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import Typeface, Writer, small_type, text_width
from gridlab.pictures.map.grid import Grid, wind_height
from gridlab.pictures.map.wording import wind_text


def draw_rulers(painter: QPainter, grid: Grid) -> None:
    type, box = small_type(), grid.box
    writer = Writer(painter, type, colors().muted)
    widest = text_width(str(grid.width - 1), type)
    for column in ticks(grid.columns, grid.side, 1.35 * widest):
        if box.left() <= (x := grid.point(column).x()) <= box.right():
            writer.write(x, box.top() - 0.85 * type.size, str(column))
    for row in ticks(grid.rows, grid.side, 1.5 * type.size):
        if box.top() <= (y := grid.point(row * grid.width).y()) <= box.bottom():
            writer.write(box.left() - 0.5 * type.size, y, str(row), anchor=1)


def draw_wind(painter: QPainter, grid: Grid) -> None:
    """Under each column its strength, or a bar where the column is too narrow for that."""
    c, type, wind = colors(), Typeface(small_type().size, "bold"), grid.world.wind or ()
    strip = QRectF(
        grid.box.left(), grid.box.bottom() + 3, grid.box.width(), wind_height(grid.world) - 4
    )
    strongest = max(map(abs, wind))
    worded = grid.side >= text_width(wind_text(strongest), type) + 3
    painter.save()
    painter.setClipRect(strip, Qt.ClipOperation.IntersectClip)
    for column in grid.columns:
        x, share = grid.point(column).x(), wind[column] / strongest
        if not worded:
            bar = QRectF(
                x - grid.side / 2, strip.center().y(), grid.side, -share * strip.height() / 2
            )
            painter.fillRect(bar.normalized(), c.accent)
        elif share:
            patch = QRectF(x - grid.side / 2 + 1, strip.top(), grid.side - 2, strip.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(c.accent, 0.06 + 0.2 * abs(share)))
            painter.drawRoundedRect(patch, 3, 3)
            Writer(painter, type, c.accent).write(x, strip.center().y(), wind_text(wind[column]))
    painter.restore()


def ticks(places: range, side: float, room: float) -> range:
    every = next((n for n in (1, 2, 5, 10, 20, 50, 100) if n * side >= room * (1 + (n > 1))), 200)
    return range(math.ceil(places.start / every) * every, places.stop, every)
