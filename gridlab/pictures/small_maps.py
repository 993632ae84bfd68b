"""A small map for each agent: its policy and the route that it gives, or its mean values."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison, Result
from gridlab.pictures.color_scale import ColorScale, ScaleKind
from gridlab.pictures.colors import agent_color, colors
from gridlab.pictures.layers import Fields, LayeredMap, value_layer
from gridlab.pictures.lettering import Typeface, font, type_size
from gridlab.pictures.moves import route_of
from gridlab.pictures.painting import lay_out, paint_scene, shape_of
from gridlab.pictures.scene import Scene

MOST_MAPS = 40
# In ems.
DOT, GAP, LEGEND, LARGEST_CELL = 1.1, 0.7, 2.2, 7


class SmallMap(NamedTuple):
    agent: int
    title: str
    scene: Scene

    @property
    def caption(self) -> str:
        """The title, which must not break within a setting."""
        return self.title.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


def small_maps(comparison: Comparison, measure: Measure) -> list[SmallMap]:
    maps = layered_maps(comparison, measure)
    return with_one_scale(
        [SmallMap(it.color, it.title, it.scene(usual_layers([it]))) for it in maps]
    )


def layered_maps(comparison: Comparison, measure: Measure) -> list[LayeredMap]:
    """In a sweep, each agent is shown at its best value."""
    results = comparison.best(measure)[:MOST_MAPS]
    return [
        LayeredMap(it.last_world, _layers(it), title=it.title, color=it.color) for it in results
    ]


def usual_layers(maps: list[LayeredMap]) -> tuple[str, ...]:
    has_policy = ["policy" in it.layers for it in maps if it.layers]
    return ("values",) * (not all(has_policy)) + ("policy", "route") * any(has_policy)


def _layers(result: Result) -> dict[str, Fields]:
    """Values are means over the runs."""
    world = result.last_world
    if not result.runs:
        return {}
    if not result.setup.method.learns_q:
        return {"values": value_layer(world, result.table[:, 0], "V")}
    return {
        "values": value_layer(world, result.table.max(axis=1), "max Q"),
        "action-values": value_layer(world, result.table, "Q"),
        "policy": {"arrows": result.policy},
        "route": {"route": route_of(world, result.route)},
    }


def with_one_scale(maps: list[SmallMap]) -> list[SmallMap]:
    """Without rulers, and with one legend for all, under the last map that has values."""
    valued = {
        place: it.scene.known_values for place, it in enumerate(maps) if it.scene.values is not None
    }
    kind: ScaleKind = next((it.scene.scale.kind for it in maps if it.scene.scale), "values")
    scale = ColorScale.fit(np.concatenate([[], *(it.ravel() for it in valued.values())]), kind)
    shared = []
    for place, small in enumerate(maps):
        legend = small.scene.legend if place == max(valued, default=-1) else ""
        scene = replace(small.scene, scale=scale, legend=legend, rulers=False)
        shared.append(small._replace(scene=scene))
    return shared


def arrange(maps: list[SmallMap], room: QSizeF) -> list[QRectF]:
    """Rows and columns that make the cells as large as can be, from the top left of `room`."""
    em, scene, count = type_size(), maps[0].scene, len(maps)
    legend = (LEGEND * em - 2) * any(it.scene.has_legend for it in maps)  # it replaces a margin
    (cells_across, cells_down), gap = shape_of(scene.world), GAP * em
    probe = lay_out(QRectF(0, 0, 400, 400), replace(scene, legend_lines=0))
    extra = probe.legend_top - probe.box.bottom() + 4

    def widest(columns: int) -> float:
        return (room.width() + gap) / columns - gap

    def side(columns: int) -> float:
        captions = sum(_row_captions(maps, columns, widest(columns)))
        height = (room.height() - legend - captions + gap) / math.ceil(count / columns)
        across = (widest(columns) - 4) / cells_across
        down = (height - gap - extra) / cells_down
        return max(min(across, down, LARGEST_CELL * em), 0.05)

    columns = max(range(_most_columns(maps, room.width()), 0, -1), key=side)
    cell = side(columns)
    wanted = max(cell * cells_across + 4, 22 * em, *map(_caption_width, maps))
    width, height = min(widest(columns), wanted), cell * cells_down + extra
    rects, top = [], 0.0
    for row, caption in enumerate(_row_captions(maps, columns, width)):
        top += caption  # the maps of a row are level, however long their titles
        for i, small in enumerate(maps[row * columns : (row + 1) * columns]):
            rect = QRectF(i * (width + gap), top, width, height + legend * small.scene.has_legend)
            rects.append(rect.adjusted(0, -_caption_height(small, width), 0, 0))
        top = max(rect.bottom() for rect in rects[-columns:]) + gap
    return rects


def _most_columns(maps: list[SmallMap], width: float) -> int:
    """Maps stand side by side only while every title fits on two lines."""
    gap, columns = GAP * type_size(), 1
    while columns < len(maps) and all(
        _title_lines(it, (width + gap) / (columns + 1) - gap) <= 2 for it in maps
    ):
        columns += 1
    return columns


def _row_captions(maps: list[SmallMap], columns: int, width: float) -> list[float]:
    heights = [_caption_height(it, width) for it in maps]
    return [max(heights[first : first + columns]) for first in range(0, len(maps), columns)]


def _caption_width(small: SmallMap) -> float:
    em = type_size()
    return DOT * em + QFontMetricsF(font(Typeface(em))).horizontalAdvance(small.caption) + 2


def _title_lines(small: SmallMap, width: float) -> int:
    em = type_size()
    metrics, room = QFontMetricsF(font(Typeface(em))), QRectF(0, 0, max(width - DOT * em, 1), 0)
    text = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, small.caption)
    lines = max(round(text.height() / metrics.height()), 1)
    return lines * math.ceil(text.width() / room.width())  # a single word may be too wide


def _caption_height(small: SmallMap, width: float) -> float:
    em = type_size()
    return math.ceil(
        _title_lines(small, width) * QFontMetricsF(font(Typeface(em))).height() + 0.2 * em
    )


def map_part(rect: QRectF, small: SmallMap) -> QRectF:
    """What is left below the title."""
    return rect.adjusted(0, _caption_height(small, rect.width()), 0, 0)


def paint_map(painter: QPainter, rect: QRectF, small: SmallMap) -> None:
    em, below = type_size(), map_part(rect, small)
    paint_scene(painter, below, small.scene)
    latest = rect.right() - _caption_width(small)
    left = max(min(lay_out(below, small.scene).box.left() + 1, latest), rect.left())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(agent_color(small.agent))
    painter.drawEllipse(QRectF(left, rect.top() + 0.4 * em, 0.7 * em, 0.7 * em))
    painter.setPen(colors().ink)
    painter.setFont(font(Typeface(em)))
    lines = QRectF(left + DOT * em, rect.top(), rect.width() - DOT * em, rect.height())
    painter.drawText(lines, Qt.TextFlag.TextWordWrap, small.caption)


def least_height(maps: list[SmallMap], width: float) -> int:
    """Rather than shrink any further, the maps scroll."""
    em, columns = type_size(), min(_most_columns(maps, width), 2)
    captions = _row_captions(maps, columns, (width - GAP * em * (columns - 1)) / columns)
    across, down = shape_of(maps[0].scene.world)
    filling = width / columns / across * down  # at which a map is as wide as its room
    height = min(max(filling, down * em), 3 * em)
    return round(sum(captions) + len(captions) * (em + height))
