"""A small map for each agent: its policy and the route that it gives, or its mean values."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison, Result
from gridlab.pictures.color_scale import ColorScale, ScaleKind
from gridlab.pictures.colors import agent_color, colors
from gridlab.pictures.labels import LEADING, paint_labels, paragraph
from gridlab.pictures.layers import Fields, LayeredMap, value_layer
from gridlab.pictures.lettering import Typeface, text_width, type_size, wrapped
from gridlab.pictures.moves import route_of
from gridlab.pictures.painting import kind_for, lay_out, paint_scene, shape_of
from gridlab.pictures.scene import Scene
from gridlab.pictures.symbols import draw_disc
from gridlab.world.grid import World

MOST_MAPS = 40
# In ems.
DOT, GAP, LEGEND, LARGEST_CELL = 1.1, 0.7, 2.2, 7


class SmallMap(NamedTuple):
    agent: int | None  # whose colour its title's dot has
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
    found = [name for name in ("policy", "route") if any(name in it.layers for it in maps)]
    return ("values",) * (not all(has_policy)) + tuple(found)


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
    } | ({"route": {"route": route_of(world, result.route)}} if kind_for(world).has_routes else {})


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
    (cells_across, cells_down), gap = _shape(scene), GAP * em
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


def _shape(scene: Scene) -> tuple[float, float]:
    """In cells, or in as much room as a large cell takes."""
    if isinstance(scene.world, World):
        return shape_of(scene.world)
    room = kind_for(scene.world).figure_room(scene.world) * (0.6 * type_size())
    box = lay_out(QRectF(QPointF(), room), replace(scene, legend_lines=0)).box
    return box.width() / (5 * type_size()), box.height() / (5 * type_size())


def _most_columns(maps: list[SmallMap], width: float) -> int:
    """Maps stand side by side only while every title fits on two lines."""
    gap, columns = GAP * type_size(), 1
    while columns < len(maps) and all(
        len(_title_lines(it, (width + gap) / (columns + 1) - gap)) <= 2 for it in maps
    ):
        columns += 1
    return columns


def _row_captions(maps: list[SmallMap], columns: int, width: float) -> list[float]:
    heights = [_caption_height(it, width) for it in maps]
    return [max(heights[first : first + columns]) for first in range(0, len(maps), columns)]


def _caption_width(small: SmallMap) -> float:
    return DOT * type_size() + text_width(small.caption, Typeface(type_size())) + 2


def _title_lines(small: SmallMap, width: float) -> tuple[str, ...]:
    return wrapped(small.caption, Typeface(type_size()), max(width - DOT * type_size(), 1))


def _caption_height(small: SmallMap, width: float) -> float:
    return math.ceil((max(len(_title_lines(small, width)), 1) * LEADING + 0.15) * type_size())


def map_part(rect: QRectF, small: SmallMap) -> QRectF:
    """What is left below the title."""
    return rect.adjusted(0, _caption_height(small, rect.width()), 0, 0)


def paint_map(painter: QPainter, rect: QRectF, small: SmallMap) -> None:
    em, below = type_size(), map_part(rect, small)
    paint_scene(painter, below, small.scene)
    latest = rect.right() - _caption_width(small)
    left = max(min(lay_out(below, small.scene).box.left() + 1, latest), rect.left())
    if small.agent is not None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        centre = QPointF(left + 0.35 * em, rect.top() + LEADING * em / 2)
        draw_disc(painter, centre, 0.35 * em, agent_color(small.agent))
    lines = _title_lines(small, rect.width())
    paint_labels(painter, paragraph(left + DOT * em, rect.top(), lines, Typeface(em), colors().ink))


def least_height(maps: list[SmallMap], width: float) -> int:
    """Rather than shrink any further, the maps scroll."""
    em, columns = type_size(), min(_most_columns(maps, width), 2)
    captions = _row_captions(maps, columns, (width - GAP * em * (columns - 1)) / columns)
    across, down = _shape(maps[0].scene)
    filling = width / columns / across * down  # at which a map is as wide as its room
    height = min(max(filling, down * em), 3 * em)
    return round(sum(captions) + len(captions) * (em + height))
