"""What points at entries: the update and its source, traces, planning, labels, the selection."""

import heapq
from collections.abc import Sequence
from itertools import islice

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import Typeface, draw_pill, pill_width
from gridlab.pictures.map.grid import Grid
from gridlab.pictures.map.shapes import heading, part, pen
from gridlab.pictures.map.values import by_action
from gridlab.pictures.scene import Entry, Scene

_MOST_MARKS = 120  # of each kind: more could not be told apart, and would slow the frame
_SMALLEST = 7  # a mark on a smaller cell is drawn this large, so that it can be found


def draw_traces(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """A bar along the entry's outer edge, as long as its trace is strong. From afar, a tint."""
    c, side = colors(), grid.side
    sighted = (trace for trace in scene.traces if grid.shows(trace[0]))
    for state, action, strength in heapq.nlargest(_MOST_MARKS, sighted, key=lambda t: t[2]):
        share = min(float(strength), 1.0)
        if side < 20:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(c.updated, share))
            painter.drawPolygon(_shape(grid, scene, (state, action)))
        else:
            _outline(painter, grid, scene, [(state, action)], pen(faded(c.updated, share), 1))
            x, y = (0, 1) if action is None else heading(scene.world.actions[action])
            diagonal = bool(x and y)
            middle = grid.point(state) + QPointF(x, y) * (side * (0.56 if diagonal else 0.5) - 3)
            reach = 0.4 if len(scene.world.actions) <= 4 or action is None else 0.14
            along = QPointF(-y, x) * (reach * side * share)
            painter.setPen(pen(c.updated, min(side / 11, 4)))
            painter.drawLine(QLineF(middle - along, middle + along))


def draw_outlines(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """Dotted for a planned update, dashed for the source, solid for what was updated."""
    c, width = colors(), min(max(grid.side / 28, 1.5), 3.5)
    _outline(painter, grid, scene, scene.planned, pen(c.updated, width + 0.5, (0.1, 1.8)))
    _outline(painter, grid, scene, scene.source, pen(c.source, width, (2.2, 1.8)))
    _outline(painter, grid, scene, scene.updated, pen(c.updated, width))


def draw_selection(painter: QPainter, grid: Grid, scene: Scene) -> None:
    if scene.selection is None:
        return
    c, (state, action) = colors(), scene.selection
    width = 2 if grid.side >= 20 else 1.5
    for line in (pen(c.card, width + 2), pen(c.ink, width)):
        _outline(painter, grid, scene, [(state, None)], line)
    if action is not None and by_action(scene, grid):
        _outline(painter, grid, scene, [scene.selection], pen(c.ink, width))


def draw_problem_rings(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """For cells too small to hold a mark of their own."""
    if len(states := {*scene.problems, *scene.flagged}) <= _MOST_MARKS:
        painter.setPen(pen(colors().problem, 2, (1.5, 2)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for state in states:
            painter.drawEllipse(grid.point(state), 9, 9)


def draw_labels(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """Those that fit their cells."""
    c = colors()
    largest = round(min(max(0.19 * grid.side, 9), 20))
    for state, text in scene.labels.items():
        sizes = range(largest, 7, -1) if grid.side >= 20 and grid.shows(state) else ()
        types = (Typeface(size, "bold") for size in sizes)
        if type := next((t for t in types if pill_width(text, t) <= grid.side + 4), None):
            centre = grid.point(state, 0, -0.32 if state == scene.agent else 0)
            draw_pill(painter, centre, text, type, c.agent, c.card)


def _outline(
    painter: QPainter, grid: Grid, scene: Scene, entries: Sequence[Entry], line: QPen
) -> None:
    painter.setPen(line)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    sighted = (entry for entry in reversed(entries) if grid.shows(entry[0]))
    for entry in dict.fromkeys(islice(sighted, _MOST_MARKS)):
        painter.drawPolygon(_shape(grid, scene, entry))


def _shape(grid: Grid, scene: Scene, entry: Entry) -> QPolygonF:
    state, action = entry
    actions, move = scene.world.actions, None
    if action is not None and action < len(actions) and by_action(scene, grid):
        move = actions[action]
    side = max(grid.side - (3 if grid.side >= 28 else 1), _SMALLEST)
    return part(scene.world.moves, move, side).translated(grid.point(state))
