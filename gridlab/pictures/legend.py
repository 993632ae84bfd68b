"""Under a map: the keys to its marks, and its colour scale."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from gridlab.language import format_number, tr
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors
from gridlab.pictures.lettering import Typeface, Writer, small_type, text_width, type_size
from gridlab.pictures.map.arrows import draw_cross, draw_dot, draw_flag, draw_untried, draw_wrong
from gridlab.pictures.map.grid import LEGEND_LINE, MARKED, Grid, lay_out, wind_height
from gridlab.pictures.map.paths import draw_step_badge
from gridlab.pictures.map.shapes import arrowhead, pen
from gridlab.pictures.map.values import by_action, has_number_per_action, has_numbers, scale_of
from gridlab.pictures.scene import Scene

# In ems of the legend's type.
_SIGN, _BETWEEN, _BAR, _SPACE = 1.6, 1.0, 9, 0.6


class Key(NamedTuple):
    draw: Callable[[QPainter, QPointF, float], None]
    text: str

    @property
    def width(self) -> float:
        return text_width(self.text, small_type()) + _SIGN * small_type().size


class _Legend(NamedTuple):
    span: tuple[float, float]  # from left to right
    bar: float  # the length of the colour scale's
    keys: list[tuple[Key, float, int]]  # each with its x and its line


def draw_legend(
    painter: QPainter, rect: QRectF, grid: Grid, scene: Scene, scale: ColorScale
) -> None:
    """The colour scale on the right, and on the left the keys that its lines have room for."""
    type, legend = small_type(), _lay_out(rect, grid, scene, scale)
    top = grid.box.bottom() + wind_height(scene) + 1.45 * type.size
    if scene.values is not None:
        _draw_scale(painter, QPointF(legend.span[1], top), legend.bar, scene.legend, scale)
    for key, x, line in legend.keys:
        if line < scene.legend_lines:
            y = top + line * LEGEND_LINE * type_size()
            key.draw(painter, QPointF(x + 0.6 * type.size + 1, y), 0.55 * type.size)
            Writer(painter, type, colors().muted).write(x + _SIGN * type.size, y, key.text, 0)


def with_whole_legend(scene: Scene, rect: QRectF) -> Scene:
    keys = _lay_out(rect, lay_out(rect, scene), scene, scale_of(scene)).keys
    return replace(scene, legend_lines=1 + max((line for _, _, line in keys), default=0))


def _lay_out(rect: QRectF, grid: Grid, scene: Scene, scale: ColorScale) -> _Legend:
    em, keys = small_type().size, _keys(scene, grid)
    # Under a narrow map, the legend is wider than the map.
    wanted = sum(key.width + _BETWEEN * em for key in keys) + 19 * em * (scene.values is not None)
    spare = max(wanted - grid.box.width(), 0) / 2
    left = max(grid.box.left() - spare, rect.left() + 2)
    right = end = min(grid.box.right() + spare, rect.right() - 2)
    bar = 0.0
    if scene.values is not None:
        words = text_width("".join((*_ends(scale), scene.legend)), Typeface(em, "bold"))
        words += 4 * _SPACE * em
        bar = max(min(0.2 * (right - left), 1.6 * _BAR * em, right - left - words), 2 * em)
        end -= words + bar + _BETWEEN * em
    if scene.marked:  # this key comes and goes, so it must not move the others
        keys.append(Key(draw_step_badge, tr("steps in the target")))
    placed, x, line = [], left, 0
    for key in keys:
        if x + key.width > end:
            x, line, end = left, line + 1, right
        if x + key.width <= rect.right():
            placed.append((key, x, line))
            x += key.width + _BETWEEN * em
    return _Legend((left, right), bar, placed)


def _ends(scale: ColorScale) -> tuple[str, str]:
    """Where all values are the same, the first is empty."""
    low, high = scale.in_use
    last = ("≥ " if scale.cut_high else "") + format_number(high, signed=scale.kind == "difference")
    return "" if low == high else ("≤ " if scale.cut_low else "") + format_number(low), last


def _draw_scale(
    painter: QPainter, end: QPointF, length: float, name: str, scale: ColorScale
) -> None:
    c, type, y, (low, high) = colors(), small_type(), end.y(), _ends(scale)
    space, length = _SPACE * type.size, length if low else 1.1 * type.size
    x = end.x() - Writer(painter, type, c.muted).write(end.x() - 1, y, high, 1) - space
    bar = QRectF(x - length, y - 0.36 * type.size, length, 0.72 * type.size)
    shades, shares = QLinearGradient(bar.topLeft(), bar.topRight()), np.linspace(0, 1, 41)
    for share, rgb in zip(shares, scale.rgb(np.linspace(*scale.in_use, 41)).tolist(), strict=True):
        shades.setColorAt(float(share), QColor.fromRgb(rgb))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(shades)
    painter.drawRoundedRect(bar, 2, 2)
    x = bar.left() - space
    if low:
        x -= Writer(painter, type, c.muted).write(x, y, low, anchor=1) + 1.5 * space
    Writer(painter, Typeface(type.size, "bold"), c.muted).write(x, y, name, anchor=1)


def _keys(scene: Scene, grid: Grid) -> list[Key]:
    """Each mark as it is drawn at this size, the most needed first."""
    keys = [Key(draw_flag, flag.text) for flag in scene.flags if len(flag.states)]
    is_marked = grid.side >= MARKED
    if scene.wrong is not None and is_marked:
        keys.append(Key(draw_wrong if grid.detailed else draw_cross, tr("wrong action")))
    elif scene.wrong is not None:
        keys.append(Key(_draw_filled, tr("wrong action (zoom in for marks)")))
    if scene.untried is not None and is_marked:
        keys.append(Key(draw_untried if grid.detailed else draw_dot, tr("untried action")))
    if scene.arrows_name and grid.detailed:
        name = scene.arrows_name
        if (
            by_action(scene, grid)
            and has_numbers(scene, grid)
            and not has_number_per_action(scene, grid)
        ):
            name = tr("{arrows}, and its value", arrows=name)
        keys.append(Key(_draw_arrow, name))
    if scene.route_name and scene.route:
        keys.append(Key(_draw_band if scene.policy_first else _draw_route, scene.route_name))
    if any(scene.world.wind or ()):
        keys.append(Key(_draw_gust, tr("wind, with gusts") if scene.world.gusts else tr("wind")))
    has_key = scene.untried is not None and is_marked
    if scene.tried is not None and not has_key and not scene.tried[scene.world.has_actions].all():
        keys.append(Key(_draw_blank, tr("untried")))
    return keys


def _draw_arrow(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colors().ink)
    painter.drawPolygon(arrowhead(centre + QPointF(0.8 * radius, 0), (1, 0), 1.6 * radius))


def _draw_route(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(pen(colors().leap, radius / 2))
    painter.drawLine(QLineF(-radius, 0, radius, 0).translated(centre))


def _draw_band(painter: QPainter, centre: QPointF, radius: float) -> None:
    for color, width in ((colors().ink, 1.3 * radius), (colors().route, 0.8 * radius)):
        painter.setPen(pen(color, width))
        painter.drawLine(QLineF(-radius / 2, 0, radius / 2, 0).translated(centre))


def _draw_blank(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(pen(colors().border, 1))
    painter.setBrush(colors().floor)
    patch = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
    painter.drawRoundedRect(patch, 2, 2)


def _draw_filled(painter: QPainter, centre: QPointF, radius: float) -> None:
    patch = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
    painter.fillRect(patch, colors().wrong)


def _draw_gust(painter: QPainter, centre: QPointF, radius: float) -> None:
    type = Typeface(round(2 * radius), "bold")
    Writer(painter, type, colors().accent).write(centre.x(), centre.y(), "↑")
