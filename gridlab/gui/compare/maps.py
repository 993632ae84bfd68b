"""A small map for each agent: its policy and most-travelled route, or its mean values."""

import math
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison, Result
from gridlab.analysis.titles import setting_text
from gridlab.gui.canvas import Move, Scene
from gridlab.gui.canvas.grid import has_legend, lay_out, wind_height
from gridlab.gui.canvas.lettering import Type, font, type_size
from gridlab.gui.canvas.painting import paint_scene
from gridlab.gui.compare.chart import agent_color
from gridlab.gui.compare.series import MOST_SERIES
from gridlab.gui.theme import ColorScale, colors, theme_changed
from gridlab.language import tr

# In ems.
CAPTION, GAP, LEGEND, LARGEST_CELL = 1.6, 0.7, 2.2, 7


class SmallMap(NamedTuple):
    agent: int
    title: str
    scene: Scene


def small_maps(comparison: Comparison, measure: Measure) -> list[SmallMap]:
    """In a sweep, each agent is shown at its best value."""
    study, titles, maps = comparison.study, comparison.study.titles, []
    for result in comparison.best(measure)[:MOST_SERIES]:
        title = titles[result.entrant.agent]
        if study.over and result.value is not None:
            title = f"{title}, {setting_text(study.over, result.value)}"
        maps.append(SmallMap(result.entrant.agent, title, _scene(result)))
    if valued := [it.scene.values for it in maps if it.scene.values is not None]:
        # One scale, and so one legend, serves all.
        scale = ColorScale.fit(valued)
        maps = [it._replace(scene=replace(it.scene, scale=scale)) for it in maps]
        last = max(place for place, it in enumerate(maps) if it.scene.values is not None)
        maps[last] = maps[last]._replace(scene=replace(maps[last].scene, legend="V"))
    return maps


def _scene(result: Result) -> Scene:
    world = result.study.world
    if not result.runs:
        return Scene(world, rulers=False)
    if not result.setup.method.learns_q:
        return Scene(world, np.where(world.acts, result.table[:, 0], np.nan), rulers=False)
    hazards = world.hazards & ~world.acts
    route = [
        Move(leg.state, leg.landed, leg.next_state, bool(hazards[leg.landed]), leg.action)
        for leg in result.route
    ]
    return Scene(world, arrows=result.policy, route=route, rulers=False)


def arrange(maps: list[SmallMap], room: QSizeF) -> list[QRectF]:
    """Rows and columns that make the cells as large as can be, from the top left of `room`."""
    em, scene, count = type_size(), maps[0].scene, len(maps)
    legend = LEGEND * em * any(has_legend(it.scene) for it in maps)
    extra, gap = CAPTION * em + wind_height(scene) + 4, GAP * em

    def widest(columns: int) -> float:
        return (room.width() + gap) / columns - gap

    def side(columns: int) -> float:
        height = (room.height() - legend + gap) / math.ceil(count / columns) - gap - extra
        across, down = (widest(columns) - 4) / scene.world.width, height / scene.world.height
        return max(min(across, down, LARGEST_CELL * em), 0.05)

    columns = max(range(count, 0, -1), key=side)
    width = min(widest(columns), max(side(columns) * scene.world.width + 4, 22 * em))
    height, rects, top = side(columns) * scene.world.height + extra, [], 0.0
    for first in range(0, count, columns):
        row = [height + legend * has_legend(it.scene) for it in maps[first : first + columns]]
        rects += [QRectF(i * (width + gap), top, width, tall) for i, tall in enumerate(row)]
        top += max(row) + gap
    return rects


def paint_map(painter: QPainter, rect: QRectF, small: SmallMap) -> None:
    em = type_size()
    below = rect.adjusted(0, CAPTION * em, 0, 0)
    paint_scene(painter, below, small.scene)
    painter.setFont(font(Type(em)))
    metrics = QFontMetricsF(painter.font())
    text = metrics.elidedText(small.title, Qt.TextElideMode.ElideMiddle, rect.width() - 1.2 * em)
    latest = rect.right() - 1.2 * em - metrics.horizontalAdvance(text)
    left = max(min(lay_out(below, small.scene).box.left() + 1, latest), rect.left())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(agent_color(small.agent))
    painter.drawEllipse(QRectF(left, rect.top() + 0.45 * em, 0.7 * em, 0.7 * em))
    painter.setPen(colors().ink)
    line = QRectF(left + 1.1 * em, rect.top(), rect.width(), CAPTION * em)
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)


class Maps(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.maps: list[SmallMap] = []
        self.setProperty("role", "plain")
        self.setAccessibleName(tr("Each agent's map"))
        theme_changed.connect(self._redraw)

    def show_maps(self, maps: list[SmallMap]) -> None:
        self.maps = maps
        self.setMinimumHeight(math.ceil(len(maps) / 2) * 5 * type_size())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.maps:
            return
        with QPainter(self) as painter:
            rects = arrange(self.maps, QSizeF(self.size()))
            extent = reduce(QRectF.united, rects)
            spare = QRectF(self.rect()).center() - extent.center()
            for rect, small in zip(rects, self.maps, strict=True):
                rect.translate(spare)
                if rect.intersects(event.rect()):
                    paint_map(painter, rect, small)

    def _redraw(self) -> None:
        self.update()
