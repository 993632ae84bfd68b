"""The one place that turns a World into transitions, p(s′, r | s, a)."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridlab.world.fields import MAX_SIDE
from gridlab.world.model import World
from gridlab.world.tiles import WALL

# Stands for "a start, drawn afresh". Listing every start would square the size of the table.
RESTART = -1

OUTCOME = np.dtype(
    [
        ("reward", "f8"),  # before noise
        ("next_state", "i4"),  # or RESTART; at a terminal, the tile that ended the episode
        ("landed", "i4"),  # where the move ended, before any tile sent the agent on
        ("terminated", "?"),
        ("noisy", "?"),  # whether the world's noise is added to or taken from the reward
    ],
    align=True,
)


class Step(NamedTuple):
    reward: float
    next_state: int
    landed: int  # where the move ended, before any tile sent the agent on
    terminated: bool


class Dynamics(NamedTuple):
    """Read-only arrays, in a form that compiled code can use."""

    outcomes: np.ndarray  # OUTCOME[state, action, luck]; meaningless where `acts` is False
    chances: NDArray[np.float64]  # [luck]: one for each way in which slip and gust can fall
    noise: float
    starts: NDArray[np.intp]
    acts: NDArray[np.bool_]

    def sample_start(self, random: np.random.Generator) -> int:
        return int(self.starts[random.integers(len(self.starts))])

    def sample_step(self, state: int, action: int, random: np.random.Generator) -> Step:
        """For plain Python. The learning loop has a compiled twin, which throws its own dice."""
        luck = self.chances.cumsum()[:-1].searchsorted(random.random(), side="right")
        reward, next_state, landed, terminated, noisy = self.outcomes[state, action, luck].item()
        if noisy:
            reward += self.noise if random.random() < 0.5 else -self.noise
        if next_state == RESTART:
            next_state = self.sample_start(random)
        return Step(reward, next_state, landed, terminated)


class Transition(NamedTuple):
    probability: float
    next_state: int
    reward: float
    terminated: bool


def lucks(world: World) -> dict[tuple[int, int], float]:
    """The chance of each way in which a move can turn, by 90 degrees, and the wind can gust."""
    turns = {0: 1 - world.slip, 1: world.slip / 2, -1: world.slip / 2}
    gusts = (-1, 0, 1) if world.gusts and any(world.wind or ()) else (0,)
    ways = product(turns, gusts)
    return {(turn, gust): turns[turn] / len(gusts) for turn, gust in ways if turns[turn] > 0}


@lru_cache(maxsize=8)
def dynamics(world: World) -> Dynamics:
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
    starts, acts = world.starts, world.acts
    for array in (outcomes, chances, starts, acts):
        array.flags.writeable = False
    return Dynamics(outcomes, chances, world.step_noise, starts, acts)


def transitions(world: World, state: int, action: int) -> list[Transition]:
    """p(s′, r | s, a) written out, likeliest first. Only equal outcomes are merged."""
    model = dynamics(world)
    merged: defaultdict[tuple[int, float, bool], float] = defaultdict(float)
    outcomes = model.outcomes[state, action].tolist()
    for chance, (reward, next_state, _, terminated, noisy) in zip(
        model.chances.tolist(), outcomes, strict=True
    ):
        next_states = model.starts.tolist() if next_state == RESTART else [next_state]
        rewards = [reward - model.noise, reward + model.noise] if noisy else [reward]
        for reached, paid in product(next_states, rewards):
            merged[reached, paid, terminated] += chance / (len(next_states) * len(rewards))
    listed = [Transition(chance, *outcome) for outcome, chance in merged.items()]
    return sorted(listed, key=lambda transition: -transition.probability)


class _Physics:
    """Where a move ends, for all cells at once: walls, then wind, then the grid's edge."""

    def __init__(self, world: World) -> None:
        self.walls = world.mask(WALL).reshape(world.shape)
        self.rows, self.columns = np.indices(world.shape)
        self.wind = np.array(world.wind or [0] * world.width)
        # The furthest rows to which wind can push from each cell before a wall stops it.
        beyond = 4 * MAX_SIDE
        self.highest = np.maximum.accumulate(np.where(self.walls, self.rows + 1, -beyond))
        self.lowest = np.minimum.accumulate(np.where(self.walls, self.rows - 1, beyond)[::-1])[::-1]

    def landing(self, down: int, right: int, gust: int) -> NDArray[np.intp]:
        blocked = self.walls[self._clipped(self.rows + down, self.columns + right)]
        rows = np.where(blocked, self.rows, self.rows + down)
        columns = np.where(blocked, self.columns, self.columns + right)
        moved = self._clipped(rows, columns)
        push = self.wind + gust * (self.wind != 0)
        rows = np.clip(rows - push, self.highest[moved], self.lowest[moved])
        return np.ravel_multi_index(self._clipped(rows, columns), self.walls.shape).ravel()

    def _clipped(self, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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
