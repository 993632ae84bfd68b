"""What surrounds the cells: the rulers, the wind and the legend."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from gridlab.language import format_number, tr
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.map.arrows import draw_cross, draw_dot, draw_flag, draw_untried, draw_wrong
from gridlab.pictures.map.grid import MARKED, Grid, wind_height
from gridlab.pictures.map.lettering import Type, Writer, text_width, type_size
from gridlab.pictures.map.paths import draw_step_badge
from gridlab.pictures.map.scene import Scene
from gridlab.pictures.map.shapes import pen
from gridlab.pictures.map.wording import wind_text

Key = tuple[Callable[[QPainter, QPointF, float], None], str]


def draw_rulers(painter: QPainter, grid: Grid) -> None:
    type, box = _small_type(), grid.box
    writer = Writer(painter, type, colors().muted)
    widest = text_width(str(grid.width - 1), type)
    for column in _ticks(grid.columns, grid.side, 1.35 * widest):
        if box.left() <= (x := grid.point(column).x()) <= box.right():
            writer.write(x, box.top() - 0.85 * type.size, str(column))
    for row in _ticks(grid.rows, grid.side, 1.5 * type.size):
        if box.top() <= (y := grid.point(row * grid.width).y()) <= box.bottom():
            writer.write(box.left() - 0.5 * type.size, y, str(row), anchor=1)


def draw_wind(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """Under each column its strength, or a bar where the column is too narrow for that."""
    c, type, wind = colors(), Type(_small_type().size, "bold"), scene.world.wind or ()
    strip = QRectF(grid.box.left(), grid.box.bottom() + 3, grid.box.width(), wind_height(scene) - 4)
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


def draw_legend(
    painter: QPainter, rect: QRectF, grid: Grid, scene: Scene, scale: ColorScale
) -> None:
    """The colour scale on the right, and on the left as many keys as there is room for."""
    type = _small_type()
    y = grid.box.bottom() + wind_height(scene) + 1.45 * type.size
    keys = _keys(scene, grid)
    widths = [text_width(text, type) + 2.6 * type.size for _, text in keys]
    # Under a narrow map, the legend is wider than the map.
    spare = max(sum(widths) + 19 * type.size - grid.box.width(), 0) / 2
    left = max(grid.box.left() - spare, rect.left() + 2)
    right = min(grid.box.right() + spare, rect.right() - 2)
    if scene.values is not None:
        right = _draw_scale(painter, QRectF(left, y, right - left, 0), scene.legend, scale)
    if scene.marked:  # this key comes and goes, so it must not move the others
        keys.append((draw_step_badge, tr("steps in the target")))
        widths.append(text_width(keys[-1][1], type) + 2.6 * type.size)
    for (draw, text), width in zip(keys, widths, strict=True):
        if left + width > right:
            break
        draw(painter, QPointF(left + 0.6 * type.size + 1, y), 0.55 * type.size)
        Writer(painter, type, colors().muted).write(left + 1.6 * type.size, y, text, anchor=0)
        left += width


def _draw_scale(painter: QPainter, line: QRectF, name: str, scale: ColorScale) -> float:
    """Ends at the right of `line`, and gives the x at which it begins."""
    c, type, y = colors(), _small_type(), line.top()
    signed, space = scale.kind == "difference", 0.6 * type.size
    low = ("≤ " if scale.cut_low else "") + format_number(scale.low)
    high = ("≥ " if scale.cut_high else "") + format_number(scale.high, signed=signed)
    words = text_width(low + high + name, type) + 4 * space
    length = max(min(0.26 * line.width(), 18 * type.size, line.width() - words), 2 * type.size)

    x = line.right() - Writer(painter, type, c.muted).write(line.right() - 1, y, high, 1) - space
    bar = QRectF(x - length, y - 0.36 * type.size, length, 0.72 * type.size)
    shades = QLinearGradient(bar.topLeft(), bar.topRight())
    for step in range(0, 256, 15):
        shades.setColorAt(step / 255, QColor.fromRgb(int(scale.ramp[step])))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(shades)
    painter.drawRoundedRect(bar, 2, 2)
    x = bar.left() - space
    x -= Writer(painter, type, c.muted).write(x, y, low, anchor=1) + 1.5 * space
    return x - Writer(painter, Type(type.size, "bold"), c.muted).write(x, y, name, anchor=1)


def _keys(scene: Scene, grid: Grid) -> list[Key]:
    """Each mark as it is drawn at this size."""
    keys: list[Key] = [(draw_flag, flag.text) for flag in scene.flags if len(flag.states)]
    is_marked = grid.side >= MARKED
    if scene.wrong is not None and is_marked:
        keys.append((draw_wrong if grid.detailed else draw_cross, tr("wrong action")))
    elif scene.wrong is not None:
        keys.append((_draw_filled, tr("wrong action (zoom in for marks)")))
    if scene.untried is not None and is_marked:
        keys.append((draw_untried if grid.detailed else draw_dot, tr("untried action")))
    elif scene.tried is not None and scene.values is not None:
        keys.append((_draw_blank, tr("untried")))
    if any(scene.world.wind or ()):
        keys.append((_draw_gust, tr("wind, with gusts") if scene.world.gusts else tr("wind")))
    return keys


def _draw_blank(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(pen(colors().border, 1))
    painter.setBrush(colors().floor)
    patch = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
    painter.drawRoundedRect(patch, 2, 2)


def _draw_filled(painter: QPainter, centre: QPointF, radius: float) -> None:
    patch = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
    painter.fillRect(patch, colors().wrong)


def _draw_gust(painter: QPainter, centre: QPointF, radius: float) -> None:
    type = Type(round(2 * radius), "bold")
    Writer(painter, type, colors().accent).write(centre.x(), centre.y(), "↑")


def _ticks(places: range, side: float, room: float) -> range:
    every = next((n for n in (1, 2, 5, 10, 20, 50, 100) if n * side >= room * (1 + (n > 1))), 200)
    return range(math.ceil(places.start / every) * every, places.stop, every)


def _small_type() -> Type:
    return Type(round(0.86 * type_size()))
