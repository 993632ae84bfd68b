"""Whose values a table holds: the ones asked for, or those of other settings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridlab.checking.rounding import are_whole, rounding_errors
from gridlab.checking.tables.policy import fitting_order, greedy_actions, mended
from gridlab.checking.updates.fitting import USUAL_GAMMAS
from gridlab.engine.run import Run
from gridlab.methods.exact import Solution, routes, solve
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.policies import even_policy
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import Order
from gridlab.world.dynamics import RESTART

Array = np.ndarray

# Gaps to the exact values, as shares of their size.
EXACT = 0.001  # no other answer is so near
SETTLED, LEARNED, NOISY = 0.02, 0.1, 0.3  # right for planning, without chance, and with it

MOST_STATES = 4096  # beyond which solving twenty other problems would take too long
LONGEST_ROUTE = 1000
MOST_SWEEPS = 300  # that a table is held against, unless a number is given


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
    """The answer for other settings."""

    setup: Setup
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

    def other(setup: Setup, solution: Solution) -> Other:
        used = order or fitting_order(solution, table, initial) if table.shape[1] > 1 else None
        ordered = table[:, np.argsort(used)] if used else table
        return Other(setup, solution, gap_to(solution, ordered, initial), used, ordered)

    if exact.world.size > MOST_STATES:
        return []
    found = [other(*problem) for problem in _problems(exact, setup, poll)]
    # An unusual γ can be bent to many tables, so it must fit exactly.
    by_gamma = (it for it in found if it.solution.gamma != exact.gamma)
    nearest = min(by_gamma, key=lambda it: it.gap.size)
    if EXACT < nearest.gap.size < LEARNED and not exact.epsilon:
        policy = str(setup["policy"]) if setup.method.is_given_a_policy else "optimal"

        def at(gamma: float) -> Other:
            solution = solve(exact.world, gamma, policy, cancelled=poll)
            return other(setup.replace(gamma=gamma), solution)

        gammas = nearest.solution.gamma + np.arange(-5, 6) / 100
        best = min(
            (at(round(it, 2)) for it in gammas.tolist() if 0 < it < 1), key=lambda it: it.gap.size
        )
        found += [best] * (best.gap.size <= EXACT and best.solution.gamma != exact.gamma)
    return sorted(found, key=lambda it: it.gap.size)


def sweeps_behind(
    exact: Solution, setup: Setup, table: Array, errors: Array, cancelled: Poll
) -> int | None:
    """After how many sweeps a planner has this V: as many as were asked for, or else any few."""
    world, model, asked = exact.world, exact.world.dynamics, setup.given.get("episodes")

    def is_met(values: Array) -> bool:
        misses = np.abs(np.nan_to_num(table[:, 0]) - values) - errors[:, 0] - 1e-9
        return bool(np.all(misses[world.has_actions] <= 0))

    if asked:
        (run := Run(world, setup)).advance()
        if is_met(run.values):
            return setup.episodes
    values, met = np.zeros(world.size), []
    for sweep in range(
        1, min(max(setup.episodes * bool(asked), MOST_SWEEPS), 10**8 // len(model.chances)) + 1
    ):
        stop_if(cancelled)
        ahead = np.append(values, values[world.starts] @ world.start_chances)[
            model.outcomes["next_state"]
        ]
        q = model.mean(
            model.outcomes["reward"] + exact.gamma * ahead * ~model.outcomes["terminated"]
        )
        best = np.where(world.has_actions, q.max(axis=1, where=world.allowed, initial=-np.inf), 0)
        values = (q * exact.policy).sum(axis=1) if setup.method.is_given_a_policy else best
        met += [sweep] * is_met(values)
    return setup.episodes if asked in met else next(iter(met), None)


def _problems(exact: Solution, setup: Setup, cancelled: Poll) -> Iterator[tuple[Setup, Solution]]:
    """With another γ, and for the neighbouring method."""
    world, method = exact.world, setup.method
    policy = str(setup["policy"]) if method.is_given_a_policy else "optimal"

    def solved(
        gamma: float = exact.gamma, policy: str = policy, epsilon: float = exact.epsilon
    ) -> Solution:
        return solve(world, gamma, policy, epsilon, cancelled=cancelled)

    for gamma in (it for it in USUAL_GAMMAS if it != exact.gamma):
        yield setup.replace(gamma=gamma), solved(gamma)
    if method.learns_q and exact.epsilon:
        for gamma in dict.fromkeys([exact.gamma, *USUAL_GAMMAS[:4]]):
            yield setup.switched_to("q-learning").replace(gamma=gamma), solved(gamma, epsilon=0)
    elif method.learns_q and method.learns == "optimal":
        epsilon = float(setup.values(world).get("epsilon") or 0.1)
        yield setup.switched_to("sarsa"), solved(epsilon=epsilon)
    elif not method.learns_q and policy == "optimal":
        yield Setup.of("policy-evaluation", gamma=exact.gamma), solved(policy="random")
    elif not method.learns_q:
        yield setup.replace(policy="optimal"), solved(policy="optimal")


def _visits(world: MDP, policy: Array) -> Array:
    """For each state, how often an episode that follows `policy` comes there."""
    model = world.dynamics
    here, total = np.zeros((2, world.size))
    here[world.starts] = world.start_chances
    for _ in range(min(LONGEST_ROUTE, 4 * world.size)):
        total += here
        if not len(states := np.flatnonzero(here > 1e-12)):
            break
        places, actions = np.nonzero(policy[states])
        rows, pairs = model.rows_of(states := states[places], actions)
        flow = (here[states] * policy[states, actions])[pairs] * model.chances[rows]
        flow, reached = (
            flow * ~model.outcomes["terminated"][rows],
            model.outcomes["next_state"][rows],
        )
        here[:] = np.bincount(reached[reached != RESTART], flow[reached != RESTART], world.size)
        here[world.starts] += flow[reached == RESTART].sum() * world.start_chances
    return total
