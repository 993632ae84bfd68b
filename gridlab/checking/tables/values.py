"""Whose values a table holds: the ones asked for, or those of other settings."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from gridlab.analysis.reference import best_and_aim
from gridlab.checking.grammar import Array
from gridlab.checking.rounding import are_whole, rounding_errors
from gridlab.checking.tables.policy import fitting_order, greedy_actions, mended
from gridlab.checking.updates.fitting import USUAL_GAMMAS
from gridlab.engine.run import Run
from gridlab.methods.exact import Solution, routes
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.exact.model import model_of
from gridlab.methods.exact.sweeping import each_sweep
from gridlab.methods.policies import even_policy
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import Order

# Gaps to the exact values, as shares of their size.
EXACT = 0.001  # no other answer is so near
SETTLED, LEARNED, NOISY = 0.02, 0.1, 0.3  # right for planning, without chance, and with it

MOST_STATES = 4096  # beyond which solving twenty other problems would take too long
MOST_SWEEPS = 300  # that a table is held against, unless a number is given


class Measure(NamedTuple):
    """A table beside the answer for some settings."""

    setup: Setup
    solution: Solution
    order: Order  # of the file's actions, as given or as fits that answer
    table: Array  # [state, action] in the world's order, or [state, 1]; NaN for blanks
    errors: Array  # likewise: how much may be rounding
    gap: float  # on the route, as a share of the exact values' size
    is_exact: bool  # also if the file's rounding is counted against it

    @property
    def has_settled(self) -> bool:
        """On this answer, and not merely come near it."""
        if self.gap > SETTLED or self.table.shape[1] == 1:
            return self.gap <= SETTLED
        return routes.is_optimal(self.solution, greedy_actions(self.solution, self.table))


class Homework(NamedTuple):
    world: MDP
    table: Array  # with the file's own columns
    order: Order | None
    initial: float  # which a blank stands for
    cancelled: Poll

    def measure(self, setup: Setup) -> Measure:
        world, table, order, initial, cancelled = self
        solution = best_and_aim(world, setup, cancelled)[1]
        exact, policy = solution.values, solution.policy
        if is_q := table.shape[1] > 1:
            order = order or fitting_order(solution, table, initial)
            table = table[:, np.argsort(order)]
            exact, policy = solution.q.max(axis=1), even_policy(mended(solution, table))
        visits = routes.discounted_visits(world, policy, 0.999) * np.isfinite(exact)
        on = visits > 1e-12
        is_cut = are_whole(table) and not are_whole(solution.q)
        errors = np.full(table.shape, 0.5) if is_cut else rounding_errors(table)
        values = np.nan_to_num(np.fmax.reduce(table, axis=1), nan=initial, posinf=np.inf)
        misses = np.maximum(np.abs(values - exact) - errors.max(axis=1), 0)
        squares = np.array([misses, errors.max(axis=1), exact])[:, on] ** 2
        missed, hidden, size = np.sqrt(squares @ (visits[on] if is_q else on[on]))
        gap, rounding = np.array([missed, hidden]) / max(size, 1e-300)
        order = order or world.action_orders()[0]
        return Measure(setup, solution, order, table, errors, float(gap), gap + rounding <= EXACT)

    def nearest_other(self, own: Measure) -> Measure | None:
        """With another γ, or for the neighbouring method."""
        setup, method, gamma = own.setup, own.setup.method, own.solution.gamma
        if self.world.size > MOST_STATES:
            return None
        if method.learns_q:
            neighbour = setup.switched_to("q-learning" if own.solution.epsilon else "sarsa")
        elif method.is_given_a_policy and setup["policy"] != "optimal":
            neighbour = setup.replace(policy="optimal")
        else:
            neighbour = Setup.of("policy-evaluation")
        found = [self.measure(setup.replace(gamma=it)) for it in USUAL_GAMMAS if it != gamma]
        nearest = min(found, key=lambda it: it.gap)
        if EXACT < nearest.gap < LEARNED and not own.solution.epsilon:
            # An unusual γ can be bent to many tables, so it must fit exactly.
            around = {round(nearest.solution.gamma + it / 100, 2) for it in range(-5, 6)} - {gamma}
            unusual = (self.measure(setup.replace(gamma=it)) for it in around if it < 1)
            found += [it for it in unusual if it.gap <= EXACT]
        gammas = dict.fromkeys([gamma, *USUAL_GAMMAS[:4]])
        found += [self.measure(neighbour.replace(gamma=it)) for it in gammas]
        return min(found, key=lambda it: it.gap)


def sweeps_behind(own: Measure, cancelled: Poll) -> int | None:
    """After how many sweeps a planner has this V: as many as were asked for, or else any few."""
    setup, solution, world = own.setup, own.solution, own.solution.world

    def is_met(values: Array) -> bool:
        stop_if(cancelled)
        misses = np.abs(np.nan_to_num(own.table[:, 0]) - values) - own.errors[:, 0]
        return bool(np.all(misses[world.has_actions] <= 1e-9))

    if asked := setup.episodes * ("episodes" in setup.given):
        (run := Run(world, setup)).advance()
        if is_met(run.values):
            return asked
    model = model_of(world)
    policy = model.from_states(solution.policy) if setup.method.is_given_a_policy else None
    most = min(max(asked, MOST_SWEEPS), 10**8 // len(world.dynamics.chances))
    sweeps = enumerate(islice(each_sweep(model, solution.gamma, policy), most), 1)
    met = [count for count, values in sweeps if is_met(model.to_states(values))]
    return asked if asked in met else next(iter(met), None)
