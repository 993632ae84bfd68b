"""All that sweeps need at γ = 1, where an episode may go on for ever.

Some values never settle, so sweeps must not wait for them. And a loop that costs nothing keeps any
value that it is given, so sweeps must never give it one that is too high.
"""

from functools import lru_cache

import numpy as np
from scipy.sparse import csgraph

from gridlab.methods.exact.model import SparseModel, model_of, reached_from
from gridlab.methods.exact.solution import Solution, solve
from gridlab.methods.kernel.plan import Plan
from gridlab.methods.policies import Mask, even_policy
from gridlab.world import MDP

TRIAL_SWEEPS, LAST_TRIALS = 200, 12

_optimum = lru_cache(maxsize=2)(solve)  # a replay prepares again


def has_free_moves(world: MDP) -> bool:
    """Then the Bellman equation may have many solutions, and sweeps must begin from zero."""
    if world.step_rewards:
        return 0 in world.step_rewards
    model = model_of(world)
    return _can_loop(model, model.to_states(model.rewards == 0))


def cautious_policy(world: MDP) -> np.ndarray:
    """Random, but only among the actions that never lead to a loss, where a state has any.

    From a policy that loses, policy iteration would not see that idling for ever is better: one
    free move, followed by the old policy, only ties with it.
    """
    model = model_of(world)
    safe = model.allowed & (model.rewards >= 0)
    while True:
        must_lose = safe.sum(axis=0) == 0
        must_lose[model.restart] = must_lose[model.starts].any()
        still_safe = safe & (model.ahead(1.0 * must_lose) == 0)
        if np.array_equal(still_safe, safe):
            return even_policy(model.to_states(safe | (must_lose & model.allowed)))
        safe = still_safe


def prepare_evaluation(plan: Plan, world: MDP, policy: np.ndarray) -> None:
    if not _must_end(model_of(world), policy):
        plan.endless[:] = endless_states(solve(world, 1, policy))


def prepare_search(plan: Plan, world: MDP, has_phases: bool, may_begin_lower: bool) -> None:
    """Fills in `plan.endless` and `plan.misled`, and lowers V if it must."""
    model = model_of(world)
    if (model.rewards[model.goes_on] < 0).all() and _must_end(model, world.allowed):
        return
    solution = _optimum(world, 1)
    plan.endless[:] = endless_states(solution)
    plan.misled[:] = _misleading(model, solution, plan.endless)
    if not (may_begin_lower and _can_loop(model, solution.best & np.isfinite(solution.q))):
        return
    if (model.rewards < 0).any() if has_phases else _overshoots(model, solution, plan):
        # It never risks a loss where it need not, nor an infinite one elsewhere.
        cautious = cautious_policy(world) > 0
        finite = cautious & (solution.q > -np.inf)
        policy = even_policy(np.where(finite.any(axis=1, keepdims=True), finite, cautious))
        plan.pi[model.states] = policy[model.states]
        plan.previous[:] = plan.V[:] = _lower_bound(model, policy)


def endless_states(solution: Solution) -> Mask:
    """Those with an infinite value, or from which the policy comes to a loop with no limit."""
    endless = np.isinf(solution.values)
    if solution.no_limit.any():
        model = model_of(solution.world)
        moves = model.following(model.from_states(solution.policy))
        loops = np.flatnonzero(solution.no_limit[model.states])
        endless |= model.to_states(reached_from(moves.T, loops))
    return endless


def _must_end(model: SparseModel, policy: np.ndarray) -> bool:
    moves = model.following(model.from_states(policy))
    return bool(reached_from(moves.T, np.array([model.end])).all())


def _misleading(model: SparseModel, solution: Solution, endless: Mask) -> Mask:
    """The actions that needlessly risk an endless loss, or the end of an endless gain."""

    def may_reach(states: Mask, end: bool) -> Mask:
        nodes = model.spread(states)
        nodes[model.end] = end
        return model.to_states(model.ahead(nodes) > 0)

    gains = np.isposinf(solution.values)
    risks_gain = may_reach(~gains, end=True)
    can_keep_gain = gains & (solution.best & ~risks_gain).any(axis=1)
    risks_loss = may_reach(endless, end=False) & ~endless[:, None]
    return ~solution.best & (risks_loss | (risks_gain & can_keep_gain[:, None]))


def _can_loop(model: SparseModel, actions: Mask) -> bool:
    """Whether some of these `actions` [state, action] can be taken for ever."""
    kept = model.from_states(actions) > 0
    while kept[:, : model.restart].any():
        _, group = csgraph.connected_components(model.following(kept), connection="strong")
        leaves = kept & model.any(group[model.successors] != group[model.origins])
        if not leaves.any():
            return True
        kept &= ~leaves
    return False


def _overshoots(model: SparseModel, solution: Solution, plan: Plan) -> bool:
    """Whether value iteration from V would keep values that are too high. It can, since its last
    step may take a gain and leave the loss that follows."""
    exact, counted = solution.values[model.states], ~plan.endless[model.states]
    misled = plan.misled[model.states].T
    values, slack = model.spread(plan.V), 1e-12 * np.abs(model.rewards).max()
    for sweep in range(TRIAL_SWEEPS):
        is_too_high = values[: model.restart] > exact + slack
        if not is_too_high.any():  # and then it never will be
            return False
        q = (model.rewards + model.ahead(values) + model.barred)[:, : model.restart]
        is_misled = (misled & (q >= q.max(axis=0) - slack)).any(axis=0)
        if sweep >= TRIAL_SWEEPS - LAST_TRIALS and (counted & (is_too_high | is_misled)).any():
            return True
        values = model.spread(model.to_states(q.max(axis=0)))
    return False


def _lower_bound(model: SparseModel, policy: np.ndarray) -> np.ndarray:
    """A policy's own values are never too high. In place of −∞ stands a value that is low enough
    to make any risk of it look bad."""
    values = solve(model.world, 1, policy).values
    reach = np.abs(values[np.isfinite(values)]).max(initial=0) + np.abs(model.rewards).sum()
    return np.nan_to_num(
        values, posinf=0, neginf=-2 * reach / max(model.dynamics.chances.min(), 1e-100)
    )
