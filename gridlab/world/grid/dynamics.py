"""The one place that turns a World into transitions, p(s′, r | s, a)."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridlab.world.dynamics import OUTCOME, RESTART, Dynamics
from gridlab.world.grid.fields import MAX_SIDE
from gridlab.world.grid.tiles import WALL

if TYPE_CHECKING:
    from gridlab.world.grid.model import World

Cells = tuple[np.ndarray, np.ndarray]  # a row and a column for each cell of the map


@lru_cache(maxsize=8)
def build_dynamics(world: World) -> Dynamics:
    outcomes, chances, noise, starts, has_actions = dynamics.__wrapped__(world)
    rows = outcomes[has_actions].ravel()
    all_chances = np.tile(chances, len(rows) // len(chances))
    return Dynamics.of(world.allowed * len(chances), rows, all_chances, starts, noise=noise)


class Moves(NamedTuple):
    """The same outcomes as a box, which has a place for every cell."""

    outcomes: np.ndarray  # OUTCOME[state, action, luck]; meaningless without actions
    chances: NDArray[np.float64]  # [luck]: one for each way in which slip and gust can fall
    noise: float
    starts: NDArray[np.intp]
    has_actions: NDArray[np.bool_]


def lucks(world: World) -> dict[tuple[int, int], float]:
    """The chance of each way in which a move can turn, by 90 degrees, and the wind can gust."""
    turns = {0: 1 - world.slip, 1: world.slip / 2, -1: world.slip / 2}
    gusts = (-1, 0, 1) if world.gusts and any(world.wind or ()) else (0,)
    ways = product(turns, gusts)
    return {(turn, gust): turns[turn] / len(gusts) for turn, gust in ways if turns[turn] > 0}


@lru_cache(maxsize=8)
def dynamics(world: World) -> Moves:
    ways = lucks(world)
    physics, effects = _Physics(world), _TileEffects(world)
    outcomes = np.zeros((world.size, len(world.actions), len(ways)), OUTCOME)
    for (a, action), (luck, (turn, gust)) in product(enumerate(world.actions), enumerate(ways)):
        down, right = action.rows, action.columns
        if turn:
            down, right = turn * right, -turn * down
        landed = physics.landing(down, right, gust)
        outcomes[:, a, luck] = effects.outcomes(landed, stays=down == right == 0)

    chances = np.array(list(ways.values()))
    starts, acts = world.starts, world.has_actions
    for array in (outcomes, chances, starts, acts):
        array.flags.writeable = False
    return Moves(outcomes, chances, world.step_noise, starts, acts)


class _Physics:
    """Where a move ends, for all cells at once: walls and fences, then wind, then the edge."""

    def __init__(self, world: World) -> None:
        self.walls = world.mask(WALL).reshape(world.shape)
        self.rows, self.columns = np.indices(world.shape)
        self.wind = np.array(world.wind or [0] * world.width)
        self.fences = np.array([[world.state(cell) for cell in it] for it in world.fences], int)
        # The furthest rows to which wind can push from each cell before something stops it.
        here, beyond = (self.rows, self.columns), 4 * MAX_SIDE
        fence_above = self._is_fenced(here, self._clipped(self.rows - 1, self.columns))
        fence_below = self._is_fenced(here, self._clipped(self.rows + 1, self.columns))
        ceilings = np.select([self.walls, fence_above], [self.rows + 1, self.rows], -beyond)
        floors = np.select([self.walls, fence_below], [self.rows - 1, self.rows], beyond)
        self.highest = np.maximum.accumulate(ceilings)
        self.lowest = np.minimum.accumulate(floors[::-1])[::-1]

    def landing(self, down: int, right: int, gust: int) -> NDArray[np.intp]:
        target = self._clipped(self.rows + down, self.columns + right)
        blocked = self.walls[target] | self._is_fenced_off(target)
        rows = np.where(blocked, self.rows, self.rows + down)
        columns = np.where(blocked, self.columns, self.columns + right)
        moved = self._clipped(rows, columns)
        push = self.wind + gust * (self.wind != 0)
        rows = np.clip(rows - push, self.highest[moved], self.lowest[moved])
        return np.ravel_multi_index(self._clipped(rows, columns), self.walls.shape).ravel()

    def _is_fenced_off(self, target: Cells) -> NDArray[np.bool_]:
        """A diagonal move has two ways round. Where no fence stands, it slips past walls."""
        here, corners = (
            (self.rows, self.columns),
            [(self.rows, target[1]), (target[0], self.columns)],
        )
        fenced = np.array(
            [self._is_fenced(here, it) | self._is_fenced(it, target) for it in corners]
        )
        walled = np.array([self.walls[it] for it in corners])
        return np.asarray(fenced.any(axis=0) & (fenced | walled).all(axis=0))

    def _is_fenced(self, one: Cells, other: Cells) -> NDArray[np.bool_]:
        if not self.fences.size:
            return np.zeros_like(self.walls)
        low, high = np.sort([np.ravel_multi_index(it, self.walls.shape) for it in (one, other)], 0)
        return np.isin(low * self.walls.size + high, self.fences @ (self.walls.size, 1))

    def _clipped(self, rows: np.ndarray, columns: np.ndarray) -> Cells:
        height, width = self.walls.shape
        return rows.clip(0, height - 1), columns.clip(0, width - 1)


class _TileEffects:
    """What the tiles that are left and entered do to a move, for all cells at once."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.states = np.arange(world.size)
        self.on_leave, self.pays, self.sends, self.ends = np.zeros((4, world.size), dtype=bool)
        self.reward = np.zeros(world.size)
        self.destination = self.states.copy()
        for symbol, tile in world.tiles_in_use.items():
            cells = world.mask(symbol)
            self.on_leave[cells] = tile.when == "leave"
            self.pays[cells] = tile.reward is not None
            self.reward[cells] = tile.reward or 0
            self.sends[cells] = tile.then is not None
            self.ends[cells] = tile.then == "end"
            if tile.then == "start":
                self.destination[cells] = RESTART
            elif isinstance(tile.then, tuple):
                self.destination[cells] = world.state(tile.then)

    def outcomes(self, landed: NDArray[np.intp], stays: bool) -> np.ndarray:
        world = self.world
        replaced = self.on_leave & self.sends
        landed = np.where(replaced, self.states, landed)
        bumped = (landed == self.states) & ~replaced & (not stays)
        entered = ~self.on_leave[landed] & ~bumped
        sent = replaced | (entered & self.sends[landed])

        paid = (self.on_leave & self.pays) | (entered & self.pays[landed])
        tile_reward = self.on_leave * self.reward + entered * self.reward[landed]
        bump_reward = world.step_reward if world.bump_reward is None else world.bump_reward
        ordinary_reward = np.where(bumped, bump_reward, world.step_reward)

        outcomes = np.zeros(world.size, OUTCOME)
        # Adding 0 turns a reward of -0.0 into 0.0.
        outcomes["reward"] = np.where(paid, tile_reward, ordinary_reward) + 0.0
        outcomes["next_state"] = np.where(sent, self.destination[landed], landed)
        outcomes["landed"] = landed
        outcomes["terminated"] = sent & self.ends[landed]
        outcomes["noisy"] = ~paid & (world.step_noise > 0)
        return outcomes
