"""Fits a world to an environment's moves: how it numbers them, and what they pay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from gridlab.errors import InputError
from gridlab.watching.numbering import Numbering, atoms, numberings
from gridlab.world.dynamics import RESTART
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics
from gridlab.world.grid.tiles import CLIFF, FLOOR, HOLE, START, WALL, Tile

UNKNOWN = -1
REPEATS_THAT_RULE_OUT_CHANCE = 30


class SeenMove(NamedTuple):
    """In the script's own terms."""

    state: Any
    action: Any
    reached: Any
    reward: float
    ends: bool | None  # None where it may only have been cut
    weight: float  # how often it happened


class Fit(NamedTuple):
    world: World
    states: Numbering
    actions: dict[Any, int]
    pays_alike: bool  # whether the world has the rewards of all the moves


class Effect(NamedTuple):
    reward: float
    then: Any  # as a tile's


def fit_world(base: World, moves: Sequence[SeenMove]) -> Fit | None:
    """`base` itself if the moves can be its own, or else with other rewards, slip or endings."""
    for physics in _physics(base, moves):
        for placed in placements(physics, moves):
            if placed.is_exact(world := placed.with_slip(base)):
                return placed.fit(world)
            with suppress(InputError):
                if (variant := _variant(world, placed)) and placed.is_exact(variant):
                    return placed.fit(variant)
    return None


def _physics(base: World, moves: Sequence[SeenMove]) -> Iterator[World]:
    """Steps that never slip are possible on ice too, but many of them show that there is none."""
    outcomes = {(move.state, move.action, move.reached) for move in moves}
    choices = {outcome[:2] for outcome in outcomes}
    repeats = sum(move.weight for move in moves) - len(choices)
    if len(outcomes) == len(choices) and repeats >= REPEATS_THAT_RULE_OUT_CHANCE:
        yield base.replace(slip=0.0, gusts=False) if base.slip or base.gusts else base
        return
    yield base
    if len(outcomes) > len(choices) and not base.slip and base.moves != "line":
        yield base.replace(slip=0.5)
    if len(outcomes) > len(choices) and base.wind and not base.gusts:
        yield base.replace(gusts=True)


def placements(world: World, moves: Sequence[SeenMove]) -> Iterator["Placed"]:
    """Each numbering of the cells under which all the moves lead where they can."""
    names = {label: atoms(label) for move in moves for label in (move.state, move.reached)}
    needed = {names[move.state] for move in moves}
    needed |= {names[move.reached] for move in moves if not move.ends}
    for states in numberings(world):
        if needed <= states.keys():
            cells = {label: states.get(name, UNKNOWN) for label, name in names.items()}
            if (placed := Placed(world, moves, states, cells)).actions:
                yield placed


class Placed:
    """Moves on the cells of a world, whose tiles are not yet taken at their word."""

    def __init__(
        self, world: World, moves: Sequence[SeenMove], states: Numbering, cells: dict[Any, int]
    ) -> None:
        self.world, self.moves, self.states = world, moves, states
        self.state = np.array([cells[move.state] for move in moves])
        self.reached = np.array([cells[move.reached] for move in moves])
        self.rewards = np.array([move.reward for move in moves])
        self.weights = np.array([move.weight for move in moves])
        self.may_end = np.array([move.ends is not False for move in moves])
        self.may_go_on = np.array([move.ends is not True for move in moves])

        # [move, action, luck]
        landed = dynamics(world).outcomes["landed"][self.state]
        reached = self.reached[:, None, None]
        sends = world.mask("".join(s for s, tile in world.palette.items() if tile.then))
        sent = sends[landed] & (~sends[reached] | (reached == UNKNOWN))
        sent &= ~world.goals[landed] | self.may_end[:, None, None]
        sent &= (
            ~world.mask(HOLE)[landed] | self.may_end[:, None, None] | np.isin(reached, world.starts)
        )
        fits = ((landed == reached) | sent) & ~world.mask(WALL)[self.state, None, None]
        self.actions = self._assign(fits.any(axis=2), (landed == reached)[:, :, 0])
        if self.actions:
            self.action = np.array([self.actions[move.action] for move in moves])
            rows = np.arange(len(moves))
            self._landed, self._fits = landed[rows, self.action], fits[rows, self.action]

    def _assign(self, possible: np.ndarray, straight: np.ndarray) -> dict[Any, int]:
        """Where the moves leave it open, the script numbers the actions as the world does."""
        labels = list(dict.fromkeys(move.action for move in self.moves))
        actions = self.world.actions
        if len(labels) > len(actions):
            return {}
        costs = np.zeros((len(labels), len(actions)))
        for row, label in enumerate(labels):
            own = np.array([move.action == label for move in self.moves])
            is_named = [label in (number, it.name) for number, it in enumerate(actions)]
            misses = self.weights[own] @ ~straight[own] / self.weights[own].sum()
            costs[row] = 1e6 * ~possible[own].all(axis=0) + 0.1 * misses - np.array(is_named)
        rows, columns = linear_sum_assignment(costs)
        if costs[rows, columns].max() > 1e5:
            return {}
        return {labels[row]: int(column) for row, column in zip(rows, columns, strict=True)}

    def fit(self, world: World) -> Fit:
        return Fit(world, self.states, self.actions, self.is_exact(world))

    def with_slip(self, base: World) -> World:
        """The slip that the moves show, which is that of `base` unless they rule it out."""
        world = self.world
        if not world.slip or world.gusts:
            return world
        is_telling = self._fits.sum(axis=1) == 1
        is_telling &= (np.diff(np.sort(self._landed, axis=1), axis=1) > 0).all(axis=1)
        is_telling &= (self._landed == self.reached[:, None]).any(axis=1)
        # Only the choices all of whose outcomes are telling give a fair count.
        choice = self.state * len(world.actions) + self.action
        is_fair = ~np.isin(choice, choice[~is_telling])
        if not (count := self.weights[is_fair].sum()) or self._fits.shape[1] < 3:
            return world
        seen = float(self.weights[is_fair] @ ~self._fits[is_fair, 0] / count)
        error = 4 * (max(seen * (1 - seen), 1 / count) / count) ** 0.5
        tidy = (base.slip, 2 / 3, round(seen, 1), round(seen, 2), round(seen, 4))
        return world.replace(slip=next((it for it in tidy if it and abs(it - seen) <= error), seen))

    def effects(self) -> tuple[dict[int, set[Effect]], set[float]]:
        """What happened on entering each cell, and what bumps paid."""
        by_cell: dict[int, set[Effect]] = defaultdict(set)
        bumps, world = set(), self.world
        for row, move in enumerate(self.moves):
            cells, reached = set(self._landed[row, self._fits[row]].tolist()), self.reached[row]
            if len(cells) > 1:
                continue
            if (cell := cells.pop()) == self.state[row] == reached:
                bumps.add(move.reward)
            elif move.ends or (move.ends is None and world.symbol(cell) not in FLOOR + START):
                by_cell[cell].add(Effect(move.reward, "end"))
            elif cell == reached:
                by_cell[cell].add(Effect(move.reward, None))
            else:
                then = "start" if reached in world.starts else world.cell(reached)
                by_cell[cell].add(Effect(move.reward, then))
        return by_cell, bumps

    def is_exact(self, world: World, with_rewards: bool = True) -> bool:
        outcomes = dynamics(world).outcomes[self.state, self.action]
        matches = leads_there(world, outcomes, self.reached, self.may_end, self.may_go_on)
        if with_rewards:
            matches &= pays_that(world, outcomes, self.rewards)
        return bool(world.has_actions[self.state].all() and matches.any(axis=1).all())


def leads_there(world: World, outcomes: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """[row, luck], from each row's state reached, and whether it may end or go on."""
    reached, may_end, may_go_on = (column[:, None] for column in columns)
    at_a_start, ends = np.isin(reached, world.starts), outcomes["terminated"]
    leads = np.where(
        outcomes["next_state"] == RESTART, at_a_start, outcomes["next_state"] == reached
    )
    # At the end, some environments give the start again, or no cell at all.
    leads |= ends & (at_a_start | (reached == UNKNOWN))
    return leads & np.where(ends, may_end, may_go_on)


def pays_that(world: World, outcomes: np.ndarray, rewards: np.ndarray) -> np.ndarray:
    """[row, luck]"""
    noise = np.abs(rewards[:, None] - outcomes["reward"]) - world.step_noise * outcomes["noisy"]
    return np.abs(noise) <= 1e-6 * (1 + np.abs(rewards[:, None]))


def _variant(world: World, placed: Placed) -> World | None:
    """The same map, in which each kind of cell does what it was seen to do."""
    by_cell, bumps = placed.effects()
    by_symbol: dict[str, set[Effect]] = defaultdict(set)
    for cell, effects in by_cell.items():
        by_symbol[world.symbol(cell).replace(START, FLOOR)] |= effects
    if len(bumps) > 1 or any(len(effects) > 1 for effects in by_symbol.values()):
        return None
    seen = {symbol: effects.pop() for symbol, effects in by_symbol.items()}
    step = seen.pop(FLOOR, Effect(world.step_reward, None)).reward
    tiles: dict[str, Any] = dict(world.tiles)
    for symbol, (reward, then) in seen.items():
        tile = world.palette[symbol]
        if then != tile.then and not (then and (symbol == CLIFF or tile.then == "end")):
            return None
        tiles[symbol] = Tile(
            reward=None if tile.reward is None and reward == step else reward, then=then
        )
    bump = bumps.pop() if bumps else world.bump_reward
    return world.replace(step_reward=step, bump_reward=None if bump == step else bump, tiles=tiles)
