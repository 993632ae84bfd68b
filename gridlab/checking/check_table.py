"""Holds somebody's Q-table against the exact answer. What counts is its greedy policy."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gridlab.analysis.reference import Reference, reference
from gridlab.checking.rounding import are_whole, rounding_errors
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact import Solution, routes, solve
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.exact.returns import true_return
from gridlab.methods.policies import Mask, epsilon_greedy_policy, greedy_mask
from gridlab.methods.setup import Setup
from gridlab.world import World
from gridlab.world.action_orders import Order, all_orders, common_orders
from gridlab.world.dynamics import dynamics

# The share of the best return that a policy may lose and still be near it.
NEAR = 0.1
# Or, while exploring, this share of what q*'s policy loses: max in place of A′ ends there.
NEAR_WHILE_EXPLORING = 1 / 3

Outcome = Literal["best", "near", "poor", "falls", "loops"]


@dataclass(frozen=True, eq=False)
class TableCheck:
    setup: Setup
    reference: Reference
    order: Order
    best_order: Order  # which may not be the one that was asked for
    is_order_guessed: bool
    outcome: Outcome
    true_return: float
    # Like `reference.limit_return` where the method keeps exploring, and else the true return.
    exploring_return: float
    may_be_rounding: bool  # whole numbers leave it open which action is greedy on the route
    # [state, action], in our order
    table: np.ndarray
    tried: Mask
    greedy: Mask
    # [state]
    wrong: Mask  # on the route, and a greedy action is not among the best
    rough: Mask  # the same off the route, or in a table that passes, which is no error
    untried: Mask  # on the route, and a greedy action was never tried
    looping: Mask  # reached, and the episode never ends from there

    @property
    def ok(self) -> bool:
        return _passes(self.outcome, self.reference)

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
    order, is_order_guessed = order or best_order, order is None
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
    looping = routes.trapped(world, greedy)

    def earns(mask: Mask, epsilon: float) -> float:
        policy = epsilon_greedy_policy(mask, epsilon)
        return true_return(world, policy, setup.max_steps, cancelled)

    earned = exploring = earns(greedy, 0)
    enough = exact.optimal_return - NEAR * abs(exact.optimal_return)
    if exact.kind == "soft" and (most := exact.limit_return) is not None:
        # Rough cells are no error, so off the route the best actions stand in.
        exploring = earns(np.where(route[:, None], greedy, solution.best), solution.epsilon)
        rash = earns(solve(world, solution.gamma, cancelled=cancelled).best, solution.epsilon)
        enough = most - max(NEAR * abs(most), NEAR_WHILE_EXPLORING * (most - rash))

    outcome: Outcome
    if routes.is_optimal(solution, greedy):
        outcome = "best"
    elif _falls(solution, greedy):
        outcome = "falls"
    elif looping.any():
        outcome = "loops"
    else:
        outcome = "near" if exploring >= enough else "poor"
    wrong = strays & route & (not _passes(outcome, exact))
    # Values that overflowed tie too, and more decimals would not part them.
    is_tied = wrong & np.any(right & np.isfinite(table), axis=1)
    return TableCheck(
        setup,
        exact,
        order,
        best_order,
        is_order_guessed,
        outcome,
        earned,
        exploring,
        bool(is_tied.any()) and are_whole(table) and not are_whole(solution.q),
        table,
        tried,
        greedy,
        wrong=wrong,
        rough=strays & ~wrong,
        untried=np.any(greedy & ~tried, axis=1) & route,
        looping=looping,
    )


def _falls(solution: Solution, greedy: Mask) -> bool:
    """Whether it needlessly steps off an edge, or its likeliest route leads over one."""
    world = solution.world
    is_fatal = world.hazards[dynamics(world).outcomes["landed"]].all(axis=2) & ~solution.best
    return bool((greedy & is_fatal)[routes.reachable(world, greedy)].any()) or any(
        world.hazards[landed] for _, _, landed, _ in routes.likeliest_route(world, greedy)
    )


def _passes(outcome: Outcome, exact: Reference) -> bool:
    """With a constant α, a method that learns about its own exploring never quite settles."""
    return outcome == "best" or (outcome == "near" and exact.kind == "soft")


def _greedy(solution: Solution, table: np.ndarray) -> Mask:
    """Without the actions that tie with a best one only because the table was rounded."""
    greedy = greedy_mask(np.where(np.isnan(table), -np.inf, table)) & solution.world.acts[:, None]
    top = solution.q.max(axis=1, keepdims=True)
    is_near = solution.q >= top - 2 * rounding_errors(table)
    if are_whole(table):
        # So coarse a tie says little, unless the entry is the exact value, rounded.
        is_near |= table == solution.q.round()
    has_best = np.any(greedy & solution.best, axis=1, keepdims=True)
    is_flat = np.all(greedy & (table == 0), axis=1, keepdims=True)
    return greedy & ~(has_best & is_near & ~solution.best & ~is_flat)


def _best_order(solution: Solution, table: np.ndarray, initial: float) -> Order:
    """One that makes the policy optimal, or else that ranks most pairs of actions rightly."""
    exact, learned = _rankings(solution.q), np.where(table == initial, np.nan, table)
    # Off the route, values are too rough to tell one order from another.
    exact[~routes.reachable(solution.world, solution.best)] = 0

    def agreement(order: Order) -> int:
        return int(np.sum(_rankings(learned[:, np.argsort(order)]) * exact))

    def fit(order: Order) -> tuple[bool, int]:
        greedy = _greedy(solution, table[:, np.argsort(order)])
        return routes.is_optimal(solution, greedy), agreement(order)

    common = max(common_orders(solution.world), key=fit)
    is_optimal, agreed = fit(common)
    # Among so many, one may suit a wrong table by chance, so a rare order must win on both counts.
    rare = [] if is_optimal else all_orders(solution.world)
    rare = [order for order in rare if agreement(order) > agreed and fit(order)[0]]
    return max(rare, key=agreement, default=common)


def _rankings(q: np.ndarray) -> np.ndarray:
    """[state, action, other action]: 1 if higher, -1 if lower, else 0."""
    is_higher = (q[:, :, None] > q[:, None, :]).astype(np.int8)
    return is_higher - is_higher.transpose(0, 2, 1)
