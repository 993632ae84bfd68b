"""The agent, and the lines that its steps leave."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from gridlab.gui.canvas.grid import Grid
from gridlab.gui.canvas.scene import Move, Scene
from gridlab.gui.canvas.shapes import arrowhead, heading, pen
from gridlab.gui.theme import colors, faded

_LONGEST_TRAIL = 80
_MOST_LEAPS = 12
_MOST_SMOOTH_STEPS = 150  # antialiased lines cost too much beyond this


class Pose(NamedTuple):
    centre: QPointF
    size: float = 1.0


def draw_paths(painter: QPainter, grid: Grid, scene: Scene, progress: float) -> None:
    c, width = colors(), min(max(0.07 * grid.side, 1.5), 8)
    _draw_steps(painter, grid, scene.marked, faded(c.source, 0.3), 3 * width)
    trail = list(scene.trail[-_LONGEST_TRAIL:])
    if progress < 1 and trail and trail[-1] == scene.move:
        trail.pop()  # the agent is still on its way
    _draw_trail(painter, grid, trail, 1.5 * width)
    _draw_steps(painter, grid, scene.route, faded(c.leap, 0.9), max(0.8 * width, 1.5))
    for moves in (trail, scene.route):
        leaps = dict.fromkeys((m.landed, m.next_state) for m in moves if m.landed != m.next_state)
        for landed, reached in list(leaps)[-_MOST_LEAPS:]:
            ends = grid.point(landed), grid.point(reached)
            draw_leap(painter, *ends, faded(c.leap, 0.9), max(width / 3, 1))


def draw_falls(painter: QPainter, grid: Grid, scene: Scene, progress: float) -> None:
    """A cross wherever the agent fell."""
    arrived = progress > 0.4
    moves = [*scene.trail[-_LONGEST_TRAIL:], *scene.route, *filter(None, [scene.move])]
    arm = min(max(0.09 * grid.side, 2.5), 9)
    painter.setPen(pen(colors().fall, max(arm / 2.2, 1.5)))
    for state in {move.landed for move in moves if move.fell and (arrived or move != scene.move)}:
        centre = grid.point(state, 0, -0.3)
        for slope in (arm, -arm):
            painter.drawLine(QLineF(-arm, -slope, arm, slope).translated(centre))


def draw_leap(painter: QPainter, start: QPointF, end: QPointF, color: QColor, width: float) -> None:
    """A dashed arc with an arrowhead: the agent is sent, and does not walk."""
    if start == end:
        return
    path = _arc(start, end)
    painter.strokePath(path, pen(color, width, (2, 2.6)))
    towards = end - path.pointAtPercent(0.95)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawPolygon(arrowhead(end, (towards.x(), towards.y()), 3 + 2.6 * width))


def agent_pose(grid: Grid, scene: Scene, progress: float) -> Pose:
    """Where the agent is when `progress`, from 0 to 1, of the scene's move is done."""
    assert scene.agent is not None
    move, end = scene.move, grid.point(scene.agent)
    if move is None or progress >= 1:
        return Pose(end)
    start, landed = grid.point(move.state), grid.point(move.landed)
    if move.state == move.landed == scene.agent:
        x, y = (0, 0) if move.action is None else heading(scene.world.moves, move.action)
        swing = math.sin(math.pi * progress)
        return Pose(end + QPointF(x, y) * (0.3 * grid.side * swing), 1 - 0.15 * swing)
    if move.landed == scene.agent:
        sunk = math.sin(math.pi * max(2 * progress - 1, 0)) if move.fell else 0
        walked = _eased(2 * progress if move.fell else progress)
        return Pose(start + (end - start) * walked, 1 - 0.7 * sunk)
    if move.state == move.landed:
        return Pose(_arc(landed, end).pointAtPercent(_eased(progress)))
    smallest = 0.15 if move.fell else 0.7
    if progress < 0.35:
        return Pose(start + (landed - start) * _eased(progress / 0.35))
    if progress < 0.65:
        return Pose(landed, 1 - (1 - smallest) * _eased((progress - 0.35) / 0.3))
    back = _eased((progress - 0.65) / 0.35)
    return Pose(_arc(landed, end).pointAtPercent(back), smallest + (1 - smallest) * back)


def draw_agent(painter: QPainter, grid: Grid, pose: Pose) -> None:
    c = colors()
    radius = max(min(0.36 * grid.side, 3.5 + 0.095 * grid.side), 4) * pose.size
    painter.setPen(Qt.PenStyle.NoPen)
    for color, reach in ((faded(c.agent, 0.25), 1.5), (c.card, 1.2), (c.agent, 1)):
        painter.setBrush(color)
        painter.drawEllipse(pose.centre, reach * radius, reach * radius)


def _draw_trail(painter: QPainter, grid: Grid, trail: list[Move], width: float) -> None:
    color = colors().trail if grid.side >= 28 else colors().leap  # pale only where it is broad
    newest = {tuple(sorted(move[:2])): age for age, move in enumerate(trail, 1)}
    for (first, last), age in newest.items():
        if first != last:
            line = pen(faded(color, 0.35 + 0.6 * age / len(trail)), width)
            line.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.setPen(line)
            painter.drawLine(grid.point(first), grid.point(last))


def _draw_steps(
    painter: QPainter, grid: Grid, moves: Sequence[Move], color: QColor, width: float
) -> None:
    steps = np.array(list({move[:2] for move in moves if move[0] != move[1]}), int).reshape(-1, 2)
    rows, columns = np.divmod(steps, grid.width)
    ends = (np.stack([columns, rows], axis=-1) + 0.5) * grid.side + (grid.left, grid.top)
    lines = [QLineF(*step) for step in ends.reshape(-1, 4).tolist()]
    if len(lines) > _MOST_SMOOTH_STEPS:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        line = pen(color, width)
        line.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(line)
        painter.drawLines(lines)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    elif lines:
        path = QPainterPath()  # one path, so that the colour does not deepen where steps meet
        for step in lines:
            path.moveTo(step.p1())
            path.lineTo(step.p2())
        painter.strokePath(path, pen(color, width))


def _arc(start: QPointF, end: QPointF) -> QPainterPath:
    across = end - start
    bow = QPointF(across.y(), -across.x()) * min(0.25, 45 / (QLineF(start, end).length() or 1))
    path = QPainterPath(start)
    path.quadTo((start + end) / 2 + bow, end)
    return path


def _eased(share: float) -> float:
    share = min(share, 1)
    return share * share * (3 - 2 * share)
