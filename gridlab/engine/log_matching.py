"""Holds the steps of somebody's log against the world, before their updates are looked at."""

from typing import NamedTuple

import numpy as np

from gridlab.engine.experience import check_possible, episode_ends, leads_to, reward_gap
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.world import MDP
from gridlab.world.action_orders import Order
from gridlab.world.dynamics import RESTART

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


def match_log(world: MDP, steps: np.ndarray, order: Order | None = None) -> Matched:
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


def _hidden_cuts(world: MDP, steps: np.ndarray, is_last: Mask) -> Mask:
    """Without `episode` and `truncated`, a cut that finds the agent at the start leaves no trace.
    But the other cuts give the step limit away."""
    last_rows = np.flatnonzero(is_last)
    lengths = np.diff(last_rows, prepend=-1)
    cut = lengths[:-1][~steps["terminated"][last_rows[:-1]]]
    if not len(cut) or cut.min() == 1 or np.any(cut % cut.min()):
        return np.zeros_like(is_last)
    counts = np.arange(len(steps)) - np.repeat(last_rows - lengths, lengths)
    return (counts % cut.min() == 0) & np.isin(steps["next_state"], world.starts)


def likeliest_order(world: MDP, steps: np.ndarray) -> Order:
    """The one under which most rows are possible. Of equals, the commonest."""
    from scipy.optimize import linear_sum_assignment

    if len(world.action_orders()) == 1:  # its actions go by name
        return world.action_orders()[0]
    count, steps = len(world.actions), steps[:ROWS_FOR_ORDER]
    fits = (nearest_outcomes(world, steps, np.full(len(steps), it))[1] for it in range(count))
    votes = np.array([np.bincount(steps["action"], fit, count) for fit in fits])
    best = linear_sum_assignment(votes.T, maximize=True)[1]
    orders = [*world.action_orders(), tuple(best.tolist())]
    return max(orders, key=lambda order: votes[order, range(count)].sum())


def nearest_outcomes(world: MDP, steps: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, Mask]:
    """For each row, the OUTCOME that is most like it, and whether that leads where the row does."""
    model = world.dynamics
    rows, places = model.rows_of(steps["state"], actions)
    outcomes, logged = model.outcomes[rows], steps[["reward", "next_state", "terminated"]][places]
    reached = logged["next_state"]
    # Code that ends the episode at a fall logs either the tile or the start.
    is_a_fall = logged["terminated"] & world.hazards[outcomes["landed"]]
    is_a_fall &= np.isin(reached, model.starts) | (reached == outcomes["landed"])
    fits = leads_to(model, rows, reached) | is_a_fall
    gap = reward_gap(model, rows, logged["reward"])
    gap += 1e-12 * (outcomes["terminated"] != logged["terminated"])
    by_gap = np.lexsort((np.where(fits, gap, np.inf), places))
    nearest = by_gap[np.diff(places, prepend=-1) != 0]
    best, leads_there = np.zeros(len(steps), outcomes.dtype), np.zeros(len(steps), bool)
    best[places[nearest]], leads_there[places[nearest]] = outcomes[nearest], fits[nearest]
    return best, leads_there
