"""Under a picture: the keys to its marks, and its colour scale."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from gridlab.language import format_number, tr
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors
from gridlab.pictures.lettering import Typeface, Writer, small_type, text_width, type_size
from gridlab.pictures.picture import LEGEND_LINE, Picture
from gridlab.pictures.scene import Scene
from gridlab.pictures.symbols import Key, draw_flag, draw_step_badge

# In ems of the legend's type.
_SIGN, _BETWEEN, _BAR, _SPACE = 1.6, 1.0, 9, 0.6


class _Legend(NamedTuple):
    right: float
    bar: float  # the length of the colour scale's
    keys: list[tuple[Key, float, int]]  # each with its x and its line


def draw_legend(painter: QPainter, picture: Picture) -> None:
    """The colour scale on the right, and on the left the keys that its lines have room for."""
    scene, type, legend = picture.scene, small_type(), _lay_out(picture)
    top = picture.legend_top + 1.45 * type.size
    if picture.has_scale:
        _draw_scale(painter, QPointF(legend.right, top), legend.bar, scene.legend, picture.scale)
    for key, x, line in legend.keys:
        if line < scene.legend_lines:
            y = top + line * LEGEND_LINE * type_size()
            if key.draw:
                key.draw(painter, QPointF(x + 0.6 * type.size + 1, y), 0.55 * type.size)
                x += _SIGN * type.size
            Writer(painter, type, colors().muted).write(x, y, key.text, 0)


def with_whole_legend(picture: Picture) -> Scene:
    lines = (line for _, _, line in _lay_out(picture).keys)
    return replace(picture.scene, legend_lines=1 + max(lines, default=0))


def _lay_out(picture: Picture) -> _Legend:
    scene, rect, box, em = picture.scene, picture.rect, picture.box, small_type().size
    keys = [
        Key(draw_flag, flag.text) for flag in scene.flags if len(flag.states)
    ] + picture.legend_keys()
    # Under a narrow picture, the legend is wider than the picture.
    wanted = sum(_width(key) + _BETWEEN * em for key in keys) + 19 * em * picture.has_scale
    spare = max(wanted - box.width(), 0) / 2
    left = max(box.left() - spare, rect.left() + 2)
    right = end = min(box.right() + spare, rect.right() - 2)
    bar = 0.0
    if picture.has_scale:
        words = text_width("".join((*_ends(picture.scale), scene.legend)), Typeface(em, "bold"))
        words += 4 * _SPACE * em
        bar = max(min(0.2 * (right - left), 1.6 * _BAR * em, right - left - words), 2 * em)
        end -= words + bar + _BETWEEN * em
    if scene.marked and picture.has_routes:  # it comes and goes, and must not move the others
        keys.append(Key(draw_step_badge, tr("steps in the target")))
    placed, x, line = [], left, 0
    for key in keys:
        if x + _width(key) > end:
            x, line, end = left, line + 1, right
        if x + _width(key) <= rect.right():
            placed.append((key, x, line))
            x += _width(key) + _BETWEEN * em
    return _Legend(right, bar, placed)


def _width(key: Key) -> float:
    return text_width(key.text, small_type()) + _SIGN * small_type().size * bool(key.draw)


def _ends(scale: ColorScale) -> tuple[str, str]:
    """With one number of decimals: the fewest that leave both ends true to a hundredth of the
    scale. Where they would then read the same, the first is empty."""
    ends = low, high = scale.in_use
    slack = max(abs(high - low) / 100, 1e-3 * min(abs(low), abs(high), 1))
    fine = (n for n in range(7) if all(abs(round(it, n) - it) <= slack for it in ends))
    decimals = next(fine, None) if math.isfinite(low + high) else None
    first = format_number(low, decimals if low else 0)
    last = format_number(high, decimals if high else 0, signed=scale.kind == "difference")
    return ("≤ " * scale.cut_low + first) * (first != last), "≥ " * scale.cut_high + last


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
