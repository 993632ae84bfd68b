"""Holds the steps of somebody's log against the world, before their updates are looked at."""

from typing import NamedTuple

import numpy as np

from gridlab.engine.experience import check_possible, episode_ends
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.world.dynamics import RESTART
from gridlab.world.grid import World
from gridlab.world.grid.action_orders import Order, common_orders
from gridlab.world.grid.dynamics import dynamics

ROWS_FOR_ORDER = 20_000


class Matched(NamedTuple):
    """Arrays with an item for each row."""

    steps: np.ndarray  # STEP as logged, but with our numbers for the actions
    order: Order
    landed: np.ndarray
    ends: Mask  # whether the world ends the episode there, whatever the log says
    fell: Mask
    is_last: Mask  # of its episode in the log
    mended: np.ndarray  # `steps` with the world's own flags, fit to learn from


def match_log(world: World, steps: np.ndarray, order: Order | None = None) -> Matched:
    """Refuses an impossible row, unless all that is wrong with it is a mistaken `terminated`."""
    order = order or likeliest_order(world, steps)
    steps, ours = steps.copy(), np.array([*order, NONE])
    steps["action"], steps["next_action"] = ours[steps["action"]], ours[steps["next_action"]]
    outcomes, fits = nearest_outcomes(world, steps, steps["action"])
    ends, fell = outcomes["terminated"], world.hazards[outcomes["landed"]]

    is_last = episode_ends(steps) | ends
    is_last |= _hidden_cuts(world, steps, is_last)
    # A step limit shows as a flag, or as the length that no episode exceeds.
    last_rows = np.flatnonzero(is_last)
    lengths = np.diff(last_rows, prepend=-1)
    may_be_cut = steps["truncated"].copy()
    may_be_cut[last_rows[lengths == lengths.max()]] = True

    mended = steps.copy()
    mendable = fits & (fell | ends | may_be_cut)
    mended["terminated"][mendable], mended["truncated"] = ends[mendable], is_last
    reached = np.where(outcomes["next_state"] == RESTART, world.starts[0], outcomes["next_state"])
    falls_that_end = fits & fell & steps["terminated"]
    mended["next_state"][falls_that_end] = reached[falls_that_end]
    check_possible(world, mended)
    return Matched(steps, order, outcomes["landed"], ends, fell, is_last, mended)


def trusted_log(world: World, steps: np.ndarray) -> Matched:
    """For steps that were recorded from the environment itself, in the world's own numbers."""
    outcomes, fits = nearest_outcomes(world, steps, steps["action"])
    landed = np.where(fits, outcomes["landed"], steps["next_state"])
    order, ends = common_orders(world)[0], steps["terminated"]
    return Matched(steps, order, landed, ends, world.hazards[landed], episode_ends(steps), steps)


def _hidden_cuts(world: World, steps: np.ndarray, is_last: Mask) -> Mask:
    """Without `episode` and `truncated`, a cut that finds the agent at the start leaves no trace.
    But the other cuts give the step limit away."""
    last_rows = np.flatnonzero(is_last)
    lengths = np.diff(last_rows, prepend=-1)
    cut = lengths[:-1][~steps["terminated"][last_rows[:-1]]]
    if not len(cut) or cut.min() == 1 or np.any(cut % cut.min()):
        return np.zeros_like(is_last)
    counts = np.arange(len(steps)) - np.repeat(last_rows - lengths, lengths)
    return (counts % cut.min() == 0) & np.isin(steps["next_state"], world.starts)


def likeliest_order(world: World, steps: np.ndarray) -> Order:
    """The one under which most rows are possible. Of equals, the commonest."""
    from scipy.optimize import linear_sum_assignment

    count, steps = len(world.actions), steps[:ROWS_FOR_ORDER]
    fits = (nearest_outcomes(world, steps, np.full(len(steps), it))[1] for it in range(count))
    votes = np.array([np.bincount(steps["action"], fit, count) for fit in fits])
    best = linear_sum_assignment(votes.T, maximize=True)[1]
    orders = [*common_orders(world), tuple(best.tolist())]
    return max(orders, key=lambda order: votes[order, range(count)].sum())


def nearest_outcomes(
    world: World, steps: np.ndarray, actions: np.ndarray
) -> tuple[np.ndarray, Mask]:
    """For each row, the OUTCOME that is most like it, and whether that leads where the row does."""
    rules, reached = dynamics(world), steps["next_state"]
    at_a_start, hazards = np.isin(reached, rules.starts), world.hazards
    best, nearest = rules.outcomes[steps["state"], actions, 0], np.full(len(steps), np.inf)
    for luck in range(len(rules.chances)):
        outcome = rules.outcomes[steps["state"], actions, luck]
        fits = np.where(
            outcome["next_state"] == RESTART, at_a_start, outcome["next_state"] == reached
        )
        # Code that ends the episode at a fall logs either the tile or the start.
        fits |= (
            steps["terminated"]
            & hazards[outcome["landed"]]
            & (at_a_start | (reached == outcome["landed"]))
        )
        miss = np.abs(np.abs(steps["reward"] - outcome["reward"]) - rules.noise * outcome["noisy"])
        miss += 1e-12 * (outcome["terminated"] != steps["terminated"])
        is_nearer = fits & (miss < nearest)
        best[is_nearer], nearest[is_nearer] = outcome[is_nearer], miss[is_nearer]
    return best, np.isfinite(nearest)
