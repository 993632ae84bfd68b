"""Holds somebody's Q-table against the exact answer. What counts is its greedy policy."""

from dataclasses import dataclass

import numpy as np

from gridlab.analysis.action_orders import Order, common_orders
from gridlab.analysis.reference import Reference, reference
from gridlab.analysis.rounding import rounding_errors
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact import Solution, routes
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.exact.returns import true_return
from gridlab.methods.policies import Mask, even_policy, greedy_mask
from gridlab.methods.setup import Setup
from gridlab.world import World


@dataclass(frozen=True, eq=False)
class TableCheck:
    reference: Reference
    order: Order
    best_order: Order  # which may not be the one that was asked for
    ok: bool
    true_return: float
    # [state, action], in our order
    table: np.ndarray
    tried: Mask
    greedy: Mask
    # [state]
    wrong: Mask  # on the route, and a greedy action is not among the best
    rough: Mask  # the same off the route, which is no error
    untried: Mask  # on the route, and a greedy action was never tried
    looping: Mask  # reached, and the episode never ends from there

    @property
    def world(self) -> World:
        return self.reference.solution.world


def check_table(
    world: World,
    setup: Setup,
    table: np.ndarray,
    order: Order | None = None,
    cancelled: Poll = never,
) -> TableCheck:
    """`table` is [state, action], with NaN for blanks. With no `order`, the best fit is taken."""
    if not setup.method.learns_q:
        raise InputError(
            tr("{algorithm} learns no Q-table. Name a control method.", algorithm=setup.algorithm)
        )
    exact = reference(world, setup, cancelled)
    solution, acts = exact.solution, world.acts
    table = np.where(acts[:, None], table, np.nan)
    initial = np.nan if setup["initial"] == "random" else float(setup["initial"] or 0)
    best_order = _best_order(solution, table, initial)
    order = order or best_order
    table = table[:, np.argsort(order)]

    greedy = _greedy(solution, table)
    # An entry that is still at its initial value may also just be right.
    tried = ~np.isnan(table) & ((table != initial) | np.isclose(solution.q, initial, atol=1e-12))
    is_touched = np.any(~np.isnan(table) & (table != initial), axis=1)
    strays = np.any(greedy & ~solution.best, axis=1) & is_touched
    # The route is where the policy goes, and where it would go with its mistakes put right.
    right = greedy & solution.best
    mended = np.where(right.any(axis=1, keepdims=True), right, solution.best)
    route = routes.reachable(world, greedy) | routes.reachable(world, mended)
    return TableCheck(
        exact,
        order,
        best_order,
        routes.is_optimal(solution, greedy),
        true_return(world, even_policy(greedy), setup.max_steps, cancelled),
        table,
        tried,
        greedy,
        wrong=strays & route,
        rough=strays & ~route,
        untried=np.any(greedy & ~tried, axis=1) & route,
        looping=routes.trapped(world, greedy),
    )


def _greedy(solution: Solution, table: np.ndarray) -> Mask:
    """Without the actions that tie with a best one only because the table was rounded."""
    greedy = greedy_mask(np.where(np.isnan(table), -np.inf, table)) & solution.world.acts[:, None]
    top = solution.q.max(axis=1, keepdims=True)
    is_near = solution.q >= top - 2 * rounding_errors(table)
    has_best = np.any(greedy & solution.best, axis=1, keepdims=True)
    is_flat = np.all(greedy & (table == 0), axis=1, keepdims=True)
    return greedy & ~(has_best & is_near & ~solution.best & ~is_flat)


def _best_order(solution: Solution, table: np.ndarray, initial: float) -> Order:
    """One that makes the policy optimal, or else that ranks most pairs of actions rightly."""
    exact, learned = _rankings(solution.q), np.where(table == initial, np.nan, table)

    def fit(order: Order) -> tuple[bool, int]:
        columns = np.argsort(order)
        is_optimal = routes.is_optimal(solution, _greedy(solution, table[:, columns]))
        return is_optimal, int(np.sum(_rankings(learned[:, columns]) * exact))

    return max(common_orders(solution.world), key=fit)


def _rankings(q: np.ndarray) -> np.ndarray:
    """[state, action, other action]: 1 if higher, -1 if lower, else 0."""
    is_higher = (q[:, :, None] > q[:, None, :]).astype(np.int8)
    return is_higher - is_higher.transpose(0, 2, 1)
