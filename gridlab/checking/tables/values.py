"""Whose values a table holds: the ones asked for, or those of other settings or another world."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridlab.checking.logs.fitting import USUAL_GAMMAS
from gridlab.checking.rounding import are_whole, rounding_errors
from gridlab.checking.tables.correct_runs import CorrectRuns
from gridlab.checking.tables.policy import fitting_order, greedy_actions, mended
from gridlab.checking.variants import near_variants
from gridlab.methods.exact import Solution, routes, solve
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.policies import Mask, even_policy
from gridlab.methods.setup import Setup
from gridlab.world.action_orders import Order
from gridlab.world.dynamics import RESTART
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics

Array = np.ndarray

# Gaps to the exact values, as shares of their size.
EXACT = 0.001  # no other answer is so near
SETTLED, LEARNED, NOISY = 0.02, 0.1, 0.3  # right for planning, without chance, and with it

MOST_STATES = 4096  # beyond which solving twenty other problems would take too long
LONGEST_ROUTE = 1000


class Gap(NamedTuple):
    """How far a table is from some exact values, on the route, as a share of their size."""

    size: float
    rounding: float  # likewise, what the file's rounding hides
    weights: Array  # [state]
    exact: Array  # [state]

    def of(self, values: Array, errors: Array | float = 0) -> Array:
        """For other tables' values, [..., state]."""
        on = self.weights > 0
        with np.errstate(all="ignore"):
            misses = np.maximum(np.abs(values - self.exact) - errors, 0)[..., on]
            scale = np.sqrt(self.exact[on] ** 2 @ self.weights[on])
            sizes = np.sqrt(misses**2 @ self.weights[on]) / max(scale, 1e-300)
        return np.where(np.isnan(sizes), np.inf, sizes)


class Other(NamedTuple):
    """Something else that a table may be the answer to."""

    cause_id: str
    setup: Setup | None  # if it is right for other settings
    solution: Solution
    gap: Gap
    order: Order | None  # of the actions, as given or as fits that answer
    table: Array  # in the world's order

    @property
    def is_right(self) -> bool:
        """Whether the table has settled on this answer, and not merely come near it."""
        if self.gap.size > SETTLED or self.table.shape[1] == 1:
            return self.gap.size <= SETTLED
        return routes.is_optimal(self.solution, greedy_actions(self.solution, self.table))


def gap_to(solution: Solution, table: Array, initial: float) -> Gap:
    """`table` is Q in the world's order, or V as one column. A blank has the initial value."""
    world, is_q = solution.world, table.shape[1] > 1
    exact = solution.q.max(axis=1) if is_q else solution.values
    if is_q:
        weights = _visits(world, even_policy(mended(solution, table)))
    else:
        weights = world.has_actions & (_visits(world, solution.policy) > 0)
    weights = np.where(np.isfinite(exact), weights, 0.0)
    weights /= weights.sum() or 1
    values = np.nan_to_num(np.fmax.reduce(table, axis=1), nan=initial, posinf=np.inf)
    errors = errors_of(table, solution).max(axis=1)
    gap = Gap(0, 0, weights, exact)
    return gap._replace(size=float(gap.of(values, errors)), rounding=float(gap.of(exact + errors)))


def errors_of(table: Array, solution: Solution) -> Array:
    is_cut = are_whole(table) and not are_whole(solution.q)
    return np.full(table.shape, 0.5) if is_cut else rounding_errors(table)


def others(
    exact: Solution, setup: Setup, table: Array, order: Order | None, initial: float, poll: Poll
) -> list[Other]:
    """Nearest first. `table` has its columns as the file has them."""

    def other(cause_id: str, setup: Setup | None, solution: Solution) -> Other:
        used = order or fitting_order(solution, table, initial) if table.shape[1] > 1 else None
        ordered = table[:, np.argsort(used)] if used else table
        return Other(cause_id, setup, solution, gap_to(solution, ordered, initial), used, ordered)

    if exact.world.size > MOST_STATES:
        return []
    found = [other(*problem) for problem in _problems(exact, setup, poll)]
    # An unusual γ can be bent to many tables, so it must fit exactly.
    by_gamma = [it for it in found if "gamma" in it.cause_id]
    nearest = min(by_gamma, key=lambda it: it.gap.size)
    if EXACT < nearest.gap.size < LEARNED and not exact.epsilon:
        policy = str(setup["policy"]) if setup.method.is_given_a_policy else "optimal"

        def at(gamma: float) -> Other:
            solution = solve(exact.world, gamma, policy, cancelled=poll)
            return other("another-gamma", setup.replace(gamma=gamma), solution)

        around = nearest.solution.gamma + np.arange(-5, 6) / 100
        best = min(
            (at(round(it, 2)) for it in around.tolist() if it < 1), key=lambda it: it.gap.size
        )
        found += [best] * (best.gap.size <= EXACT and best.solution.gamma != exact.gamma)
    return sorted(found, key=lambda it: it.gap.size)


def outliers(runs: CorrectRuns, table: Array, errors: Array, is_ordered: bool) -> Mask:
    """The entries that lie well outside all that correct runs gave. Where the order of the actions
    is not known, each state's entries are compared from lowest to highest."""
    low, high = (runs.low, runs.high) if is_ordered else (runs.sorted_low, runs.sorted_high)
    if not is_ordered:
        has_blank = np.isnan(table).any(axis=1, keepdims=True)
        low, high = np.where(has_blank, low[:, :1], low), np.where(has_blank, high[:, -1:], high)
        places = np.argsort(np.argsort(table))
        low, high = (np.take_along_axis(it, places, axis=1) for it in (low, high))
    with np.errstate(invalid="ignore"):
        margin = (high - low) / 4 + errors + 1e-6 * np.abs(low)
        return (table < low - margin) | (table > high + margin)


def _problems(
    exact: Solution, setup: Setup, cancelled: Poll
) -> Iterator[tuple[str, Setup | None, Solution]]:
    world, method = exact.world, setup.method
    policy = str(setup["policy"]) if method.is_given_a_policy else "optimal"

    def solved(
        world: World = world,
        gamma: float = exact.gamma,
        policy: str = policy,
        epsilon: float = exact.epsilon,
    ) -> Solution:
        return solve(world, gamma, policy, epsilon, cancelled=cancelled)

    for gamma in USUAL_GAMMAS:
        if gamma != exact.gamma:
            cause_id = "gamma-left-out" if gamma == 1 else "another-gamma"
            yield cause_id, setup.replace(gamma=gamma), solved(gamma=gamma)
    if exact.gamma:
        yield "future-left-out", None, (shortsighted := solved(gamma=0))
        yield "flag-reversed", None, shortsighted
    if method.learns_q and exact.epsilon:
        cause_id = "max-for-expected" if method.estimate == "expected" else "max-for-sample"
        yield cause_id, setup.switched_to("q-learning"), solved(epsilon=0)
        for gamma in (it for it in USUAL_GAMMAS[:4] if it != exact.gamma):
            other = setup.switched_to("q-learning").replace(gamma=gamma)
            yield "another-gamma", other, solved(gamma=gamma, epsilon=0)
    elif method.learns_q and method.learns == "optimal":
        epsilon = float(setup.values(world).get("epsilon") or 0.1)
        yield "sample-for-max", setup.switched_to("sarsa"), solved(epsilon=epsilon)
    elif not method.learns_q and policy == "optimal":
        other = Setup.of("policy-evaluation", gamma=exact.gamma)
        yield "another-policy", other, solved(policy="random")
    elif not method.learns_q:
        yield "another-policy", setup.replace(policy="optimal"), solved(policy="optimal")
    for variant in near_variants(world):
        yield "another-world", None, solved(variant)


def _visits(world: World, policy: Array) -> Array:
    """For each state, how often an episode that follows `policy` comes there."""
    rules = dynamics(world)
    here, total = np.zeros((2, world.size))
    here[rules.starts] = 1 / len(rules.starts)
    for _ in range(min(LONGEST_ROUTE, 4 * world.size)):
        total += here
        if not len(states := np.flatnonzero(here > 1e-12)):
            break
        outcomes = rules.outcomes[states]
        flow = (here[states, None] * policy[states])[..., None] * rules.chances
        flow *= ~outcomes["terminated"]
        restarts = outcomes["next_state"] == RESTART
        here[:] = np.bincount(outcomes["next_state"][~restarts], flow[~restarts], world.size)
        here[rules.starts] += flow[restarts].sum() / len(rules.starts)
    return total
