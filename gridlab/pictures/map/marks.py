"""The marks that a map draws in its own way: traces, and rings around problems."""

import heapq

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.map.grid import Grid
from gridlab.pictures.map.shapes import heading
from gridlab.pictures.marks import MOST_MARKS, outline
from gridlab.pictures.picture import Picture
from gridlab.pictures.scene import Scene
from gridlab.pictures.symbols import (
    pen,
)


def draw_traces(painter: QPainter, picture: Picture, grid: Grid) -> None:
    """A bar along the entry's outer edge, as long as its trace is strong. From afar, a tint."""
    c, side, scene = colors(), grid.side, picture.scene
    sighted = (trace for trace in scene.traces if grid.shows(trace[0]))
    for state, action, strength in heapq.nlargest(MOST_MARKS, sighted, key=lambda t: t[2]):
        share = min(float(strength), 1.0)
        if side < 20:
            if shape := picture.outline((state, action)):
                painter.fillPath(shape, faded(c.updated, share))
        else:
            outline(painter, picture, [(state, action)], pen(faded(c.updated, share), 1))
            x, y = (0, 1) if action is None else heading(grid.world.actions[action])
            diagonal = bool(x and y)
            middle = grid.point(state) + QPointF(x, y) * (side * (0.56 if diagonal else 0.5) - 3)
            reach = 0.4 if len(grid.world.actions) <= 5 or action is None else 0.14
            along = QPointF(-y, x) * (reach * side * share)
            painter.setPen(pen(c.updated, min(side / 11, 4)))
            painter.drawLine(QLineF(middle - along, middle + along))


def draw_problem_rings(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """For cells too small to hold a mark of their own."""
    if len(states := {*scene.problems, *scene.flagged}) <= MOST_MARKS:
        painter.setPen(pen(colors().problem, 2, (1.5, 2)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for state in states:
            painter.drawEllipse(grid.point(state), 9, 9)
