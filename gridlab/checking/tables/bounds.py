"""The values that no update can give, whatever its α, its exploring and its outcomes."""

from collections.abc import Callable

import numpy as np

from gridlab.checking.grammar import Array
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.dynamics import RESTART

Range = tuple[float, float]

MOST_ROUNDS, MOST_OUTCOMES = 500, 20_000_000  # each round tightens bounds that already hold
RANDOM_START = 5.0  # as far from 0 as normal random numbers come


def first_values(world: MDP, setup: Setup, table: Array) -> Range:
    """The least and the most that the table can have started from."""
    if isinstance(given := setup.given.get("initial"), float):
        return given, given
    idle, entries = table[~world.has_actions], table[world.has_actions]
    idle, entries = idle[np.isfinite(idle)], entries[np.isfinite(entries)]
    # No update writes where the agent never acts. Some tables of V hold the rewards there.
    if idle.any() and setup.method.learns_q and not np.ptp(idle):
        return float(idle[0]), float(idle[0])
    if len(idle) > 1 and setup.method.learns_q and len(np.unique(idle)) == len(idle):
        reach = max(2 * float(np.abs(idle).max()), RANDOM_START)
        return -reach, reach
    # A 0 shows that the table began at 0, unless α = 1 and a step that ends can have written it.
    model = world.dynamics
    may_end = model.mean(model.outcomes["terminated"]).any(axis=1)
    if not len(entries) or (table[world.has_actions & ~may_end] == 0).any():
        return 0.0, 0.0
    # Otherwise it may have begun at random, or at a round number that all entries have left.
    limit = max(100, 10 * float(np.abs(model.outcomes["reward"]).max()))
    lowest, highest = float(entries.min()), float(entries.max())
    is_untouched = np.sum(entries == lowest) >= 3 and lowest == float(f"{lowest:.2g}")
    return min(-RANDOM_START, lowest * is_untouched), min(max(2 * highest, RANDOM_START), limit)


def impossible(
    world: MDP, setup: Setup, table: Array, errors: Array, first: Range, is_ordered: bool
) -> Mask:
    """The entries that lie outside their bounds. Where the order of the actions is not known, each
    state's entries are compared from lowest to highest."""
    method, model = setup.method, world.dynamics
    # A trace or a bonus can overshoot the target, and a normal reward has no limit.
    if method.reach == "traces" or "kappa" in method.parameters or len(model.deviations):
        return np.zeros(table.shape, bool)
    follows_the_best = method.learns == "optimal" and method.estimate in ("max", "model")
    follows_the_best &= not method.has_phases and method.reach == "step"
    high = _most(world, setup, first[1], 1, np.max)
    low = -_most(world, setup, -first[0], -1, np.min if follows_the_best else np.max)
    low, high = (np.where(world.allowed, it, np.nan) for it in (low, high))
    # Code may mark a move into a wall with any low number.
    stays = model.mean(model.outcomes["landed"] == model.pairs // len(world.actions)) > 0.5
    if table.shape[1] == 1:
        low = (np.fmax if follows_the_best else np.fmin).reduce(low, axis=1, keepdims=True)
        high = np.fmax.reduce(high, axis=1, keepdims=True)
    else:
        low[stays | ~world.allowed], high[~world.allowed] = -np.inf, np.inf
    if not is_ordered and table.shape[1] > 1:
        low, high, has_blank = np.sort(low), np.sort(high), np.isnan(table).any(axis=1)[:, None]
        low, high = np.where(has_blank, low[:, :1], low), np.where(has_blank, high[:, -1:], high)
        places = np.argsort(np.argsort(table))
        low, high = (np.take_along_axis(it, places, axis=1) for it in (low, high))
    margin = errors + 1e-4 * np.abs(table).clip(max=1e30) + 1e-9
    return (table < low - margin) | (table > high + margin)


def _most(world: MDP, setup: Setup, first: float, sign: int, pick: Callable[..., Array]) -> Array:
    """[state, action]: the highest that `sign` times a value can become. An update mixes the old
    value with a target, so it never goes beyond the first value and the highest target."""
    model, gamma = world.dynamics, setup.gamma(world)
    ends, reached = model.outcomes["terminated"], model.outcomes["next_state"]
    rewards = sign * model.outcomes["reward"] + model.noise * model.outcomes["noisy"]
    repeated = float(rewards[~ends].max(initial=0))
    for_ever = repeated / (1 - gamma) if gamma < 1 else np.inf if repeated else 0
    most = np.full(world.allowed.shape, max(first, for_ever, rewards.max()), float)
    firsts = model.first_row[:-1][world.allowed.ravel()]
    for _ in range(min(MOST_ROUNDS, MOST_OUTCOMES // len(rewards) + 1) * (gamma > 0) or 1):
        start = -np.inf if pick is np.max else np.inf
        values = pick(most, axis=1, where=world.allowed, initial=start).clip(0)
        values = np.where(reached == RESTART, values[world.starts].max(), values[reached])
        targets = rewards + (gamma * np.where(ends, 0, values) if gamma else 0)
        before = most.copy()
        most[world.allowed] = np.maximum(np.maximum.reduceat(targets, firsts), first)
        if np.array_equal(most, before):
            break
    return most
