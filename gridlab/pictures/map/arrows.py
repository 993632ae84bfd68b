"""The small signs in a cell: the policy's arrows, and what is wrong, untried or a problem."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.map.grid import MARKED, Grid
from gridlab.pictures.map.shapes import anchor, heading
from gridlab.pictures.map.stamps import stamp_cells
from gridlab.pictures.map.terrain import MARKERS_FILL_BELOW, symbol_codes
from gridlab.pictures.map.values import by_action, has_number_per_action, has_numbers, is_crowded
from gridlab.pictures.scene import Scene
from gridlab.pictures.symbols import (
    arrowhead,
    draw_cross,
    draw_dot,
    draw_flag,
    draw_head,
    draw_untried,
    draw_wrong,
    pen,
)
from gridlab.world import Action
from gridlab.world.grid.moves import MAX_ACTIONS, Moves
from gridlab.world.grid.tiles import FLOOR

# A look has a bit for each action's arrow, then one for each untried action's dot, then these.
_WRONG, _UNTRIED, _PROBLEM, _FLAGGED = (1 << 2 * MAX_ACTIONS + bit for bit in range(4))
_LEVELS = 21  # of a chance, in steps of 0.05


def draw_arrows(painter: QPainter, grid: Grid, scene: Scene) -> None:
    numbers, split = has_numbers(scene, grid), by_action(scene, grid)
    split &= has_number_per_action(scene, grid) or not numbers
    looks = np.zeros((len(grid.rows), len(grid.columns)), np.int64)
    if scene.chances is not None:
        _draw_chances(painter, grid, scene.chances, 0.24 if numbers else 0.44)
    elif scene.arrows is not None:
        looks |= _bits(grid.crop(scene.arrows))
    if (
        scene.tried is not None
        and scene.values is not None
        and not (numbers or scene.policy_first)
        and grid.side >= 20
    ):
        looks |= _bits(~np.atleast_3d(grid.crop(scene.tried))) << MAX_ACTIONS
    for mask, flag in ((scene.wrong, _WRONG), (scene.untried, _UNTRIED)):
        if mask is not None:
            looks |= grid.crop(mask) * flag
    looks *= grid.crop(grid.world.has_actions)
    if grid.side < MARKERS_FILL_BELOW:
        looks[grid.crop(symbol_codes(grid.world)) != ord(FLOOR)] &= _WRONG | _UNTRIED
    for states, bit in ((scene.problems, _PROBLEM), (scene.flagged, _FLAGGED)):
        if len(states):
            looks |= grid.crop(np.isin(np.arange(grid.world.size), states)) * bit
    world, large = grid.world, scene.policy_first and grid.side >= 20
    crowded = numbers and split and is_crowded(world.moves, grid.side)
    stamp = _Arrows(world.moves, world.actions, numbers, split, crowded, large)
    stamp_cells(painter, grid, stamp, looks)


def draw_small_mistakes(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """For cells too small for a badge."""
    if grid.side < MARKED:
        return
    looks = np.zeros((len(grid.rows), len(grid.columns)), np.int64)
    for mask, flag in ((scene.wrong, _WRONG), (scene.untried, _UNTRIED)):
        if mask is not None:
            looks |= grid.crop(mask) * flag
    stamp_cells(painter, grid, _SmallMistakes(), looks * grid.crop(grid.world.has_actions))


def _draw_chances(painter: QPainter, grid: Grid, chances: np.ndarray, reach: float) -> None:
    levels = np.ceil(grid.crop(chances) * (_LEVELS - 1) - 1e-9).astype(np.int64)
    looks = levels @ _LEVELS ** np.arange(chances.shape[1]) * grid.crop(grid.world.has_actions)
    stamp_cells(painter, grid, _Chances(grid.world.actions, reach), looks)


def _bits(mask: np.ndarray) -> np.ndarray:
    return mask @ (1 << np.arange(mask.shape[-1]))


@dataclass(frozen=True)
class _SmallMistakes:
    def draw(self, painter: QPainter, side: float, look: int) -> None:
        (draw_cross if look & _WRONG else draw_dot)(painter, QPointF(), side / 2)


@dataclass(frozen=True)
class _Chances:
    """An arrow from the centre for each action, as long as its digit in the look says."""

    actions: tuple[Action, ...]
    reach: float  # in cells

    def draw(self, painter: QPainter, side: float, look: int) -> None:
        ink = colors().ink
        for place, action in enumerate(self.actions):
            if chance := look // _LEVELS**place % _LEVELS / (_LEVELS - 1):
                length, direction = side * self.reach * (0.3 + 0.7 * chance), heading(action)
                head = min(0.42 * length + 1, 0.2 * side)
                painter.setPen(pen(ink, max(head / 4, 1)))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                if direction == (0, 0):
                    painter.drawEllipse(QPointF(), length / 3, length / 3)
                else:
                    painter.drawLine(QPointF(), QPointF(*direction) * (length - 0.6 * head))
                    draw_head(painter, QPointF(*direction) * length, direction, head, ink)


@dataclass(frozen=True)
class _Arrows:
    moves: Moves
    actions: tuple[Action, ...]
    numbers: bool
    split: bool
    crowded: bool
    large: bool

    def draw(self, painter: QPainter, side: float, look: int) -> None:
        c, actions = colors(), range(len(self.actions))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(c.faint, 0.7))
        for action in actions:
            if look >> MAX_ACTIONS + action & 1:
                x, y = anchor(self.moves, self.actions[action]) if self.split else (0, 0.36)
                painter.drawEllipse(QPointF(x * side, y * side), 1.1, 1.1)
        if chosen := [action for action in actions if look >> action & 1]:
            painter.save()
            if self.crowded:
                painter.translate(0, -0.17 * side)
                if len(chosen) > 1:
                    painter.scale(0.8, 0.8)
            if self.large and len(chosen) < len(actions):
                self._draw_large(painter, side, chosen)
            else:
                self._draw_heads(painter, side, chosen)
            painter.restore()

        radius = min(max(0.105 * side, 3.5), 10)
        corner = QPointF(1, 1 if self.split else -1) * (side / 2 - radius - min(side / 24, 3))
        if look & _WRONG:
            draw_wrong(painter, corner, radius)
        elif look & _UNTRIED:
            draw_untried(painter, corner, radius)
        if look & (_PROBLEM | _FLAGGED):
            width = min(max(side / 20, 1.5), 3.5)
            reach = side / 2 - 1.5 * width
            painter.setPen(pen(c.problem, width, None if look & _FLAGGED else (1.5, 2)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(-reach, -reach, 2 * reach, 2 * reach), width, width)
        if look & _FLAGGED and side >= 20 and not look & _WRONG:
            draw_flag(painter, corner, radius)

    def _draw_large(self, painter: QPainter, side: float, chosen: list[int]) -> None:
        """One arrow crosses the cell. Tied ones set out from its centre."""
        ink, is_tie = colors().ink, len(chosen) > 1
        reach, head, width = (0.38, 0.2, 0.055) if is_tie else (0.34, 0.33, 0.085)
        painter.setBrush(ink)
        for action in chosen:
            way = QPointF(*(direction := heading(self.actions[action]))) * side
            painter.setPen(pen(ink, width * side))
            if way.isNull():
                painter.drawEllipse(QPointF(), 0.09 * side, 0.09 * side)
                continue
            painter.drawLine(way * (0 if is_tie else -0.19), way * (reach - 0.6 * head))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon(arrowhead(way * reach, direction, head * side))

    def _draw_heads(self, painter: QPainter, side: float, chosen: list[int]) -> None:
        """One arrowhead sits in the centre. Tied ones are smaller, and ring it."""
        c, count = colors(), len(self.actions)
        if self.numbers:
            length = side * (0.135 if self.split else 0.23)
        else:
            length = min(0.5 * side, 3.5 + 0.2 * side)
        tip = 0.55 * length
        if len(chosen) > 1:
            length, tip = (0.55 * length, length) if count <= 5 else (0.42 * length, 1.1 * length)
            tip = min(tip, 0.4 * side)
        if self.numbers and self.split and self.moves.endswith("stay"):  # its number has the centre
            length, tip = 0.07 * side, 0.205 * side
        # With every action tied there is no preference to show, so the arrows step back.
        painter.setBrush(faded(c.ink, 0.28 if len(chosen) == count else 0.9))
        for action in chosen:
            x, y = heading(self.actions[action])
            if x or y:
                painter.drawPolygon(arrowhead(QPointF(x, y) * tip, (x, y), length))
            elif self.numbers and self.split:  # around the number of `stay`
                painter.setPen(pen(painter.brush().color(), 1.2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(), 0.135 * side, 0.135 * side)
            else:
                painter.drawEllipse(QPointF(), 0.4 * length, 0.4 * length)
