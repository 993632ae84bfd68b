"""Where the agent and its lines go, so that they keep off the numbers and the signs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from gridlab.pictures.map.grid import Grid
from gridlab.pictures.map.values import Places, has_number_per_action, has_numbers, places_of
from gridlab.pictures.scene import Scene

_SIGNED = 20  # in a smaller cell a sign is one letter, and nothing makes way for it
_SAMPLES = 60  # points tried along a line, for each cell that it crosses


class Lanes:
    def __init__(self, grid: Grid, scene: Scene) -> None:
        self.grid, self._stands = grid, grid.world.has_actions
        self.numbers = places_of(scene, grid) if has_numbers(scene, grid) else None
        # Lines run this far below the centres, between two rows of numbers.
        self.drop = 0.0
        if has_number_per_action(scene, grid):
            self.drop = {"four": 0.18, "four+stay": 0.22, "line": 0.0}.get(grid.world.moves, 0.135)
        self.width = min(max((0.05 if self.drop else 0.07) * grid.side, 1.5), 8)

    def point(self, state: int) -> QPointF:
        return self.grid.point(state, 0, self.drop)

    def perch(self, state: int) -> QPointF:
        """Where the agent rests: on its line, or in the corner of a sign."""
        return self.grid.point(state, 0.43, -0.43) if self._is_sign(state) else self.point(state)

    def is_tight(self, state: int) -> bool:
        """Whether the agent must be small here."""
        return bool(self.drop) or self._is_sign(state)

    def crossing(self, first: int, last: int) -> QPointF:
        """Where a step passes from one cell to the other."""
        level = first // self.grid.width == last // self.grid.width
        point = self.point if level else self.grid.point
        return (point(first) + point(last)) / 2

    def lines(self, first: int, last: int, cap: float = 0) -> list[QLineF]:
        """A step, in as many pieces as it takes to pass behind what is written. `cap` is how far
        the line reaches past its ends, in cells."""
        start, end = self.point(first), self.point(last)
        if self.grid.side < _SIGNED:
            return [QLineF(start, end)]
        (row, column), (to_row, to_column) = (divmod(s, self.grid.width) for s in (first, last))
        step = _Step(
            to_column - column, to_row - row, self.drop, (0.46 + cap) * self._is_sign(last)
        )
        along = end - start
        pieces = _clear_shares(step, self.numbers, self.grid.side)
        return [QLineF(start + along * near, start + along * far) for near, far in pieces]

    def _is_sign(self, state: int) -> bool:
        return self.grid.side >= _SIGNED and not self._stands[state]


class _Step(NamedTuple):
    right: int
    down: int
    drop: float
    sign: float  # how far from its end it must stop for a sign, or 0


@lru_cache(maxsize=256)
def _clear_shares(step: _Step, numbers: Places | None, side: float) -> list[list[float]]:
    """From and to which share of the step nothing is written."""
    shares = np.linspace(0, 1, _SAMPLES * max(abs(step.right), abs(step.down)) + 1)
    x, y = shares * step.right, shares * step.down + step.drop
    clear = np.ones(shares.size, bool)
    if numbers:
        half_height = (0.4 * numbers.size + 2) / side + 0.035 * (not step.drop)  # a round end
        for at_x, at_y, room in numbers.spots:
            beside = np.abs(x - x.round() - at_x) > room / 2
            clear &= beside | (np.abs(y - y.round() - at_y) > half_height)
    if step.sign:
        clear &= np.maximum(np.abs(x - step.right), np.abs(y - step.down)) > step.sign
    edges = np.flatnonzero(np.diff(clear, prepend=False, append=False)).reshape(-1, 2)
    return shares[edges - (0, 1)].tolist()
