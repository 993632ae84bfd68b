"""How the greedy policy of somebody's Q-table fares, and in which order its actions stand."""

from typing import Literal, NamedTuple

import numpy as np

from gridlab.analysis.reference import Reference
from gridlab.checking.rounding import are_whole, rounding_errors
from gridlab.methods.exact import Solution, routes, solve
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.exact.returns import true_return
from gridlab.methods.policies import Mask, epsilon_greedy_policy, greedy_mask
from gridlab.world.action_orders import Order

# The share of the best return that a policy may lose and still be near it.
NEAR = 0.1
# Or, while exploring, this share of what q*'s policy loses: max in place of A′ ends there.
NEAR_WHILE_EXPLORING = 1 / 3

PolicyOutcome = Literal["best", "near", "poor", "falls", "loops", "rounded"]


class Policy(NamedTuple):
    outcome: PolicyOutcome
    true_return: float
    exploring_return: float  # where the method keeps exploring, and else the true return
    # [state, action]
    tried: Mask
    greedy: Mask
    # [state]
    strays: Mask  # a greedy action is not among the best
    route: Mask  # where the policy goes, and where it would go with its strays put right
    looping: Mask  # reached, and the episode never ends from there, though the optimum's does


def judge_policy(
    exact: Reference, table: np.ndarray, initial: float, max_steps: int, cancelled: Poll
) -> Policy:
    """`table` is [state, action] in the world's order, with NaN for blanks."""
    solution, world = exact.solution, exact.solution.world
    greedy = greedy_actions(solution, table)
    # An entry that is still at its initial value may also just be right.
    tried = ~np.isnan(table) & ((table != initial) | np.isclose(solution.q, initial, atol=1e-12))
    is_touched = np.any(~np.isnan(table) & (table != initial), axis=1)
    strays = np.any(greedy & ~solution.best, axis=1) & is_touched
    route = routes.reachable(world, greedy) | routes.reachable(world, mended(solution, table))
    looping = routes.trapped(world, greedy) & (not routes.policy_loops(world, solution.best))

    def earns(mask: Mask, epsilon: float) -> float:
        policy = epsilon_greedy_policy(mask, epsilon, world.allowed)
        return true_return(world, policy, max_steps, cancelled)

    earned = exploring = earns(greedy, 0)
    enough = exact.optimal_return - NEAR * abs(exact.optimal_return)
    if exact.kind == "soft" and (most := exact.limit_return) is not None:
        # Rough states are no error, so off the route the best actions stand in.
        exploring = earns(np.where(route[:, None], greedy, solution.best), solution.epsilon)
        rash = earns(solve(world, solution.gamma, cancelled=cancelled).best, solution.epsilon)
        enough = most - max(NEAR * abs(most), NEAR_WHILE_EXPLORING * (most - rash))

    # Values that overflowed tie too, and more decimals would not part them.
    is_tied = strays & route & np.any(greedy & solution.best & np.isfinite(table), axis=1)
    outcome: PolicyOutcome
    if routes.is_optimal(solution, greedy):
        outcome = "best"
    elif is_tied.any() and are_whole(table) and not are_whole(solution.q):
        outcome = "rounded"
    elif _falls(solution, greedy):
        outcome = "falls"
    elif looping.any():
        outcome = "loops"
    else:
        outcome = "near" if exploring >= enough else "poor"
    return Policy(outcome, earned, exploring, tried, greedy, strays, route, looping)


def mended(solution: Solution, table: np.ndarray) -> Mask:
    """Of each state's best actions, those that the table rates highest."""
    rated = np.where(solution.best, np.nan_to_num(table, nan=-1e308), -np.inf)
    return greedy_mask(rated) & solution.best


def fitting_order(solution: Solution, table: np.ndarray, initial: float) -> Order:
    """Of the orders that courses use, the one that ranks the actions best. Among all orders, one
    might suit a wrong table by chance."""
    if len(orders := solution.world.action_orders()) == 1:
        return orders[0]
    learned = np.where(table == initial, np.nan, table)
    leads = np.nan_to_num(solution.q[:, :, None] - solution.q[:, None, :], posinf=0, neginf=0)
    # A wide lead is learned early, and so is one on the route. Both count for more.
    leads = np.sign(leads) * np.sqrt(np.abs(leads))
    leads[routes.reachable(solution.world, solution.best)] *= 30

    def fit(order: Order) -> tuple[bool, float]:
        columns = np.argsort(order)
        is_optimal = routes.is_optimal(solution, greedy_actions(solution, table[:, columns]))
        return is_optimal, leads[learned[:, columns, None] > learned[:, None, columns]].sum()

    return max(orders, key=fit)


def greedy_actions(solution: Solution, table: np.ndarray) -> Mask:
    """Without the actions that tie with a best one only because the table was rounded."""
    allowed = solution.world.allowed
    greedy = greedy_mask(np.where(np.isnan(table) | ~allowed, -np.inf, table)) & allowed
    top = solution.q.max(axis=1, keepdims=True)
    is_near = solution.q >= top - 2 * rounding_errors(table)
    if are_whole(table):
        # So coarse a tie says little, unless the entry is the exact value, rounded.
        is_near |= table == solution.q.round()
    has_best = np.any(greedy & solution.best, axis=1, keepdims=True)
    is_flat = np.all(greedy & (table == 0), axis=1, keepdims=True)
    return greedy & ~(has_best & is_near & ~solution.best & ~is_flat)


def _falls(solution: Solution, greedy: Mask) -> bool:
    """Whether it needlessly steps off an edge, or its likeliest route leads over one."""
    world = solution.world
    if not world.hazards.any():
        return False
    model = world.dynamics
    is_fatal = (model.mean(world.hazards[model.outcomes["landed"]]) > 1 - 1e-9) & ~solution.best
    return bool((greedy & is_fatal)[routes.reachable(world, greedy)].any()) or any(
        world.hazards[landed] for _, _, landed, _ in routes.likeliest_route(world, greedy)
    )
