"""The agent, and the lines that its steps leave."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from gridlab.pictures import symbols
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.map.grid import Grid
from gridlab.pictures.map.lanes import Lanes
from gridlab.pictures.map.shapes import heading
from gridlab.pictures.scene import Move, Scene
from gridlab.pictures.symbols import (
    Point,
    arrowhead,
    draw_step_badge,
    eased,
    pen,
)

_LONGEST_TRAIL = 80
_MOST_LEAPS = 12
_MOST_BADGES = 32
_MOST_SMOOTH_STEPS = 150  # antialiased lines cost too much beyond this


class Pose(NamedTuple):
    centre: QPointF
    size: float = 1.0


def draw_paths(painter: QPainter, grid: Grid, scene: Scene, progress: float) -> None:
    c, lanes = colors(), Lanes(grid, scene)
    width = lanes.width
    trail = list(scene.trail[-_LONGEST_TRAIL:])
    if progress < 1 and trail and trail[-1] == scene.move:
        trail.pop()  # the agent is still on its way
    if scene.policy_first and grid.side >= 20:
        band = 0.5 * grid.side
        _draw_steps(painter, lanes, scene.route, c.ink, band + max(grid.side / 13, 3), 0.28)
        _draw_steps(painter, lanes, scene.route, c.route, band, 0.28)
    else:
        boldness = 2 if scene.policy_first else 1
        _draw_steps(painter, lanes, scene.route, c.leap, boldness * max(width, 2))
    _draw_trail(painter, lanes, trail, width * (2.2 if scene.policy_first else 1.3))
    _draw_marked(painter, lanes, scene.marked)
    for moves in (trail, scene.route):
        leaps = dict.fromkeys((m.landed, m.next_state) for m in moves if m.landed != m.next_state)
        for landed, reached in list(leaps)[-_MOST_LEAPS:]:
            ends = lanes.point(landed), lanes.point(reached)
            draw_leap(painter, *ends, faded(c.leap, 0.9), max(width / 3, 1))


def draw_falls(painter: QPainter, grid: Grid, scene: Scene, progress: float) -> None:
    """A cross wherever the agent fell."""
    arrived = progress > 0.4
    moves = [*scene.trail[-_LONGEST_TRAIL:], *scene.route, *filter(None, [scene.move])]
    arm = min(max(0.09 * grid.side, 2.5), 9)
    line = pen(colors().fall, max(arm / 2.2, 1.5))
    for state in {move.landed for move in moves if move.fell and (arrived or move != scene.move)}:
        symbols.draw_x(painter, grid.point(state, 0, -0.3), arm, line)


def draw_leap(painter: QPainter, start: QPointF, end: QPointF, color: QColor, width: float) -> None:
    """A dashed arc with an arrowhead: the agent is sent, and does not walk."""
    if start == end:
        return
    path = _arc(start, end)
    painter.strokePath(path, pen(color, width, (2, 2.6)))
    towards = end - path.pointAtPercent(0.95)
    symbols.draw_head(painter, end, (towards.x(), towards.y()), 3 + 2.6 * width, color)


def agent_pose(grid: Grid, scene: Scene, progress: float) -> Pose:
    """Where the agent is when `progress`, from 0 to 1, of the scene's move is done."""
    assert scene.agent is not None
    lanes = Lanes(grid, scene)
    move, end = scene.move, lanes.perch(scene.agent)
    if move is None or progress >= 1:
        return Pose(end)
    start, landed = lanes.point(move.state), lanes.point(move.landed)
    if move.state == move.landed == scene.agent:
        x, y = (0, 0) if move.action is None else heading(grid.world.actions[move.action])
        swing = math.sin(math.pi * progress)
        return Pose(end + QPointF(x, y) * (0.3 * grid.side * swing), 1 - 0.15 * swing)
    if move.landed == scene.agent:
        sunk = math.sin(math.pi * max(2 * progress - 1, 0)) if move.fell else 0
        walked = eased(2 * progress if move.fell else progress)
        return Pose(start + (end - start) * walked, 1 - 0.7 * sunk)
    if move.state == move.landed:
        return Pose(_arc(landed, end).pointAtPercent(eased(progress)))
    smallest = 0.15 if move.fell else 0.7
    if progress < 0.35:
        return Pose(start + (landed - start) * eased(progress / 0.35))
    if progress < 0.65:
        return Pose(landed, 1 - (1 - smallest) * eased((progress - 0.35) / 0.3))
    back = eased((progress - 0.65) / 0.35)
    return Pose(_arc(landed, end).pointAtPercent(back), smallest + (1 - smallest) * back)


def draw_agents_cell(painter: QPainter, grid: Grid, scene: Scene, progress: float) -> None:
    """Where the agent must be small, a frame travels with it."""
    assert scene.agent is not None
    lanes = Lanes(grid, scene)
    if lanes.is_tight(scene.agent):
        frame, width = QRectF(0, 0, grid.side, grid.side), min(max(grid.side / 18, 2), 6)
        offset = lanes.perch(scene.agent) - grid.point(scene.agent)
        frame.moveCenter(agent_pose(grid, scene, progress).centre - offset)
        painter.setPen(pen(colors().agent, width))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(frame, width, width)


def draw_agent(painter: QPainter, grid: Grid, scene: Scene, progress: float) -> None:
    assert scene.agent is not None
    lanes, pose = Lanes(grid, scene), agent_pose(grid, scene, progress)
    is_tight = lanes.is_tight(scene.agent)
    share = 0.09 if is_tight else 0.15 if lanes.numbers else 0.36
    usual = min(share * grid.side, 3.5 + 0.19 * grid.side)
    radius = max(usual, 4.5 if is_tight else 4) * pose.size
    symbols.draw_agent(painter, pose.centre, radius)
    rests = progress >= 1 or scene.move is None
    if scene.chances is None and rests and grid.side >= 15 and not is_tight:
        headings = [heading(grid.world.actions[action]) for action in scene.chosen(scene.agent)]
        _draw_covered_arrows(painter, pose.centre, radius, headings)


def _draw_covered_arrows(
    painter: QPainter, centre: QPointF, radius: float, headings: list[Point]
) -> None:
    """The agent wears the arrows that it stands on."""
    tip, length = (0.68, 1.15) if len(headings) == 1 else (0.88, 0.55)
    painter.setBrush(colors().card)
    for x, y in headings:
        if x or y:
            point = centre + QPointF(x, y) * (tip * radius)
            painter.drawPolygon(arrowhead(point, (x, y), length * radius))
        else:
            painter.drawEllipse(centre, radius / 4, radius / 4)


def _draw_trail(painter: QPainter, lanes: Lanes, trail: list[Move], width: float) -> None:
    """On a pale casing, so that it shows on every colour."""
    c = colors()
    newest = {frozenset(move[:2]): (age, move) for age, move in enumerate(trail, 1)}
    steps = [
        (0.3 + 0.7 * age / len(trail), lanes.lines(move.state, move.landed))
        for age, move in newest.values()
        if move.state != move.landed
    ]
    for color, broad in ((c.card, width + 2), (c.agent if lanes.drop else c.leap, width)):
        for strength, lines in steps:
            line = pen(faded(color, strength), broad)
            line.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.setPen(line)
            painter.drawLines(lines)


def _draw_marked(painter: QPainter, lanes: Lanes, moves: Sequence[Move]) -> None:
    """A solid line in the colour of the target, with a badge for each step."""
    grid = lanes.grid
    _draw_steps(painter, lanes, moves, colors().source, max(1.3 * lanes.width, 2.5))
    if grid.side < 20:
        return
    radius = min(max(0.1 * grid.side, 5), 11)
    for first, last in dict.fromkeys(move[:2] for move in moves[-_MOST_BADGES:]):
        if first != last:
            along = grid.point(last) - grid.point(first)
            draw_step_badge(painter, lanes.crossing(first, last), radius, (along.x(), along.y()))


def _draw_steps(
    painter: QPainter,
    lanes: Lanes,
    moves: Sequence[Move],
    color: QColor,
    width: float,
    cap: float = 0,
) -> None:
    grid, steps = lanes.grid, {move[:2] for move in moves if move[0] != move[1]}
    if len(steps) > _MOST_SMOOTH_STEPS:
        rows, columns = np.divmod(np.array(list(steps)), grid.width)
        places = np.stack([columns, rows + lanes.drop], axis=-1)
        ends = (places + 0.5) * grid.side + (grid.left, grid.top)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        line = pen(color, width)
        line.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(line)
        painter.drawLines([QLineF(*step) for step in ends.reshape(-1, 4).tolist()])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    elif steps:
        path = QPainterPath()  # one path, so that the colour does not deepen where steps meet
        for step in steps:
            for piece in lanes.lines(*step, cap):
                path.moveTo(piece.p1())
                path.lineTo(piece.p2())
        painter.strokePath(path, pen(color, width))


def _arc(start: QPointF, end: QPointF) -> QPainterPath:
    across = end - start
    bow = QPointF(across.y(), -across.x()) * min(0.25, 45 / (QLineF(start, end).length() or 1))
    path = QPainterPath(start)
    path.quadTo((start + end) / 2 + bow, end)
    return path
