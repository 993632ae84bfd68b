"""Worlds that differ a little from the one asked for, as other courses and libraries have them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from gridlab.engine.log_matching import likeliest_order, match_log, nearest_outcomes
from gridlab.errors import InputError
from gridlab.files.worlds import built_in_names, load
from gridlab.language import format_number, tr
from gridlab.methods.policies import Mask
from gridlab.world.action_orders import Order
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics
from gridlab.world.grid.tiles import is_goal, is_hazard

USUAL_SLIPS = (0.0, 2 / 3, 0.2)
USUAL_GOAL_REWARDS = (0.0, 1.0, 10.0, 100.0)


def near_variants(world: World) -> list[World]:
    """With other moves, or another reward for the goal."""
    goals = [symbol for symbol, tile in world.tiles_in_use.items() if is_goal(symbol, tile)]
    paid = [_with_tile(world, goals[0], reward=it) for it in USUAL_GOAL_REWARDS if len(goals) == 1]
    steps = [world.replace(step_reward=it) for it in (0.0, -1.0)]
    others = [it for it in _other_moves(world, USUAL_SLIPS) if len(_differences(world, it)) == 1]
    return [it for it in (*others, *paid, *steps) if _differences(world, it)]


def variant_for_log(world: World, steps: np.ndarray, order: Order | None) -> World | None:
    """The nearest world in which every row is possible. Its rewards are read from the log."""
    for moved in _other_moves(world, USUAL_SLIPS[:2]):
        numbers = np.array(order or likeliest_order(moved, steps))
        outcomes, fits = nearest_outcomes(moved, steps, numbers[steps["action"]])
        with suppress(InputError):
            if fits.all():
                variant = _with_rewards(moved, steps, outcomes["landed"])
                match_log(variant, steps, order)
                return variant
    return None


def exits(world: World) -> Mask:
    """The cells in which every action ends the episode alike. Other code may have one there."""
    meant = dynamics(world).outcomes[..., 0]
    return world.has_actions & (meant == meant[:, :1]).all(axis=1) & meant["terminated"][:, 0]


def variant_text(world: World, variant: World, knows_slip: bool = True) -> str:
    """Such as "this world without slip (frozen-lake-dry)"."""
    changes = tr(", ").join(_differences(world, variant, knows_slip))
    text = tr("this world {changes}", changes=changes)
    name = built_in_name(variant)
    return f"{text} ({name})" if name else text


def built_in_name(world: World) -> str | None:
    for name in built_in_names():
        other = load(name)
        is_alike = (other.map, other.moves, other.gusts) == (world.map, world.moves, world.gusts)
        if is_alike and not _differences(other, world):
            return name
    return None


def _other_moves(world: World, slips: tuple[float, ...]) -> Iterator[World]:
    """Fewest changes first, beginning with none."""
    falls = [symbol for symbol, tile in world.tiles_in_use.items() if is_hazard(symbol, tile)]
    slips = (world.slip,) if world.moves == "line" else (world.slip, *slips)
    winds = (world.wind, None)
    for wind, turns_falls, slip in dict.fromkeys(product(winds, (False, bool(falls)), slips)):
        variant = world.replace(slip=slip, wind=wind)
        for symbol in falls if turns_falls else ():
            then = "start" if world.palette[symbol].then == "end" else "end"
            variant = _with_tile(variant, symbol, then=then)
        yield variant


def _with_tile(world: World, symbol: str, **changes: object) -> World:
    tile = world.palette[symbol].model_copy(update=changes)
    return world.replace(tiles={**world.tiles, symbol: tile})


def _with_rewards(world: World, steps: np.ndarray, landed: np.ndarray) -> World:
    """Each kind of step pays what the first of its kind did."""
    is_plain, rewards = np.ones(len(steps), bool), steps["reward"].tolist()
    for symbol, tile in world.tiles_in_use.items():
        meets = world.mask(symbol)[steps["state"] if tile.when == "leave" else landed]
        if meets.any():
            world = _with_tile(world, symbol, reward=rewards[meets.argmax()])
        is_plain &= ~meets
    bumps = is_plain & (landed == steps["state"])
    for key, kind in ("step_reward", is_plain & ~bumps), ("bump_reward", bumps):
        if kind.any():
            world = world.replace(**{key: rewards[kind.argmax()]})
    return world


def _differences(world: World, other: World, knows_slip: bool = True) -> list[str]:
    def paid(it: World, reward: float | None) -> str:
        return format_number(it.step_reward if reward is None else reward)

    found = []
    if not np.isclose(world.slip, other.slip):
        with_slip = tr("with slip {slip}", slip=format_number(round(other.slip, 2)))
        with_slip = with_slip if knows_slip else tr("with slip")
        found.append(with_slip if other.slip else tr("without slip"))
    if world.wind != other.wind:
        found.append(tr("without wind"))
    step = paid(other, None)
    if paid(world, None) != step:
        found.append(tr("where a step pays {reward}", reward=step))
    bump = paid(other, other.bump_reward)
    if bump not in (paid(world, world.bump_reward), step):
        found.append(tr("where a bump pays {reward}", reward=bump))
    for symbol, tile in world.tiles_in_use.items():
        theirs = other.palette[symbol]
        reward = paid(other, theirs.reward)
        if reward != paid(world, tile.reward) and (tile.reward is not None or reward != step):
            found.append(tr("where {tile} pays {reward}", tile=symbol, reward=reward))
        if tile.then != theirs.then or tile.when != theirs.when:
            ends = tr("where {tile} ends the episode", tile=symbol)
            restarts = tr("where {tile} leads back to the start", tile=symbol)
            found.append(ends if theirs.then == "end" else restarts)
    return found
