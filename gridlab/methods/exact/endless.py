"""What sweeps cannot find out for themselves at γ = 1, where an episode may go on for ever.

Some values never settle, so sweeps must not wait for them. And a loop that costs nothing keeps any
value that it is given, so sweeps must never give it one that is too high.
"""

from functools import lru_cache

import numpy as np
from scipy.sparse import csgraph

from gridlab.methods.exact.model import SparseModel, model_of, reached_from
from gridlab.methods.exact.solution import Solution, solve
from gridlab.methods.free_moves import cautious_policy
from gridlab.methods.policies import Mask, even_policy
from gridlab.methods.rules.planning import Plan
from gridlab.world.grid import World

TRIAL_SWEEPS, LAST_TRIALS = 200, 12

_optimum = lru_cache(maxsize=2)(solve)  # a replay prepares again


def prepare_undiscounted(
    plan: Plan, V: np.ndarray, world: World, policy: np.ndarray | None, has_phases: bool
) -> None:
    """Fills in `plan.endless` and `plan.misled`, and lowers V if it must. With no `policy`, the
    best one is being sought."""
    model = model_of(world)
    if _must_end(model, policy):
        return
    solution = _optimum(world, 1) if policy is None else solve(world, 1, policy)
    plan.endless[:] = endless = endless_cells(solution)
    if policy is not None:
        return

    plan.misled[:] = _misleading(model, solution, endless)
    if not _can_loop(model, solution.best & np.isfinite(solution.q)):
        return
    if (model.rewards < 0).any() if has_phases else _overshoots(model, V, solution, plan):
        plan.pi[:] = cautious = _cautious_policy(solution)
        plan.previous[:] = V[:] = _lower_bound(solution, cautious)


def endless_cells(solution: Solution) -> Mask:
    """Those with an infinite value, or from which the policy comes to a loop with no limit."""
    endless = np.isinf(solution.values)
    if solution.no_limit.any():
        model = model_of(solution.world)
        moves = model.following(model.from_states(solution.policy))
        loops = np.flatnonzero(solution.no_limit[model.cells])
        endless |= model.to_states(reached_from(moves.T, loops))
    return endless


def _misleading(model: SparseModel, solution: Solution, endless: Mask) -> Mask:
    """The actions that needlessly risk an endless loss, or the end of an endless gain."""

    def may_reach(cells: Mask, end: bool) -> Mask:
        nodes = model.spread(cells)
        nodes[model.end] = end
        return model.to_states(model.ahead(nodes) > 0)

    gains = np.isposinf(solution.values)
    risks_gain = may_reach(~gains, end=True)
    can_keep_gain = gains & (solution.best & ~risks_gain).any(axis=1)
    risks_loss = may_reach(endless, end=False) & ~endless[:, None]
    return ~solution.best & (risks_loss | (risks_gain & can_keep_gain[:, None]))


def _must_end(model: SparseModel, policy: np.ndarray | None) -> bool:
    """Whether an episode can end from every cell, and the best policy has to end it."""
    goes_on = ~model.outcomes["terminated"].any(axis=-1)
    if policy is None and (goes_on & (model.rewards[:, : model.restart] >= 0)).any():
        return False
    taken = np.ones_like(model.rewards) if policy is None else model.from_states(policy)
    return bool(reached_from(model.following(taken).T, np.array([model.end])).all())


def _can_loop(model: SparseModel, allowed: Mask) -> bool:
    """Whether some of the `allowed` actions can be taken for ever."""
    kept = model.from_states(allowed) > 0
    while kept[:, : model.restart].any():
        _, group = csgraph.connected_components(model.following(kept * 1.0), connection="strong")
        stays = (group[model.successors] == group[: model.restart, None]).all(axis=-1)
        if stays[kept[:, : model.restart]].all():
            return True
        kept[:, : model.restart] &= stays
    return False


def _overshoots(model: SparseModel, V: np.ndarray, solution: Solution, plan: Plan) -> bool:
    """Whether value iteration from V would keep values that are too high. It can, since its last
    step may take a gain and leave the loss that follows."""
    exact, counted = solution.values[model.cells], ~plan.endless[model.cells]
    misled = plan.misled[model.cells].T
    values, slack = model.spread(V), 1e-12 * np.abs(model.rewards).max()
    for sweep in range(TRIAL_SWEEPS):
        is_too_high = values[: model.restart] > exact + slack
        if not is_too_high.any():  # and then it never will be
            return False
        q = (model.rewards + model.ahead(values))[:, : model.restart]
        is_misled = (misled & (q >= q.max(axis=0) - slack)).any(axis=0)
        if sweep >= TRIAL_SWEEPS - LAST_TRIALS and (counted & (is_too_high | is_misled)).any():
            return True
        values = model.spread(model.to_states(q.max(axis=0)))
    return False


def _cautious_policy(solution: Solution) -> np.ndarray:
    """It never risks a loss where it need not, nor an infinite one elsewhere."""
    cautious = cautious_policy(solution.world) > 0
    finite = cautious & (solution.q > -np.inf)
    return even_policy(np.where(finite.any(axis=1, keepdims=True), finite, cautious))


def _lower_bound(solution: Solution, policy: np.ndarray) -> np.ndarray:
    """A policy's own values are never too high. In place of −∞ stands a value that is low enough
    to make any risk of it look bad."""
    world, model = solution.world, model_of(solution.world)
    values = solve(world, 1, policy).values
    reach = np.abs(values[np.isfinite(values)]).max() + np.abs(model.rewards).sum()
    return np.nan_to_num(values, posinf=0, neginf=-2 * reach / model.chances.min())
