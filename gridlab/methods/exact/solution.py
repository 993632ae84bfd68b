"""Solving a world: what may be asked, and what comes back."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.methods.parameters import MAX_STEPS, PARAMETERS
from gridlab.methods.policies import Mask, arrows_to_mask, epsilon_greedy_policy, even_policy
from gridlab.world import World, check_world

_SWEEPS = replace(
    PARAMETERS["evaluation_sweeps"], key="sweeps", limits=(0, MAX_STEPS), optional=True
)


@dataclass(frozen=True, eq=False)
class Solution:
    """Read-only arrays. All are 0 or False where the agent never acts."""

    world: World
    gamma: float
    values: np.ndarray  # [state]; ±inf where unbounded
    q: np.ndarray  # [state, action]
    best: Mask  # [state, action]: every action with the highest q
    policy: np.ndarray  # [state, action]: probabilities that attain `values`
    epsilon: float = 0.0  # the share of random actions in `policy`

    def __post_init__(self) -> None:
        for array in (self.values, self.q, self.best, self.policy):
            array.flags.writeable = False


def solve(
    world: World,
    gamma: float | None = None,
    policy: str | ArrayLike = "optimal",
    epsilon: float = 0.0,
    sweeps: int | None = None,
    cancelled: Poll = never,
) -> Solution:
    """The exact values of a policy: "optimal", "random", arrows, or a table [state, action].

    With `epsilon`, that share of actions is random, so "optimal" is the best ε-greedy policy.
    With `sweeps`, `values` are those after so many synchronous sweeps from zero, and `q` looks one
    step ahead of them.
    """
    check_world(world)
    discount = PARAMETERS["gamma"].read(gamma)
    gamma = world.gamma if discount is None else float(discount)
    epsilon = float(PARAMETERS["epsilon"].read(epsilon) or 0)
    count = _SWEEPS.read(sweeps)
    given = _given_policy(world, policy)
    stop_if(cancelled)

    from gridlab.methods.exact.chain import Chain
    from gridlab.methods.exact.evaluation import Problem
    from gridlab.methods.exact.improvement import best_policy
    from gridlab.methods.exact.model import model_of
    from gridlab.methods.exact.sweeping import look_ahead, swept_values

    model, followed = model_of(world), None
    if given is not None:
        followed = (1 - epsilon) * model.from_states(given) + epsilon / model.actions
    if count is not None:
        values = swept_values(model, gamma, followed, epsilon, int(count), cancelled)
        q, best = look_ahead(model, gamma, values)
        greedy = best
    else:
        problem = Problem(model, gamma)
        if followed is None:
            chain, greedy = best_policy(problem, epsilon, cancelled)
        else:
            chain = Chain(model, followed, gamma)
        stop_if(cancelled)
        values, q, best = problem.answer(chain)
    if followed is None:
        followed = epsilon_greedy_policy(greedy.T, epsilon).T
    # Adding 0 turns -0.0 into 0.0.
    values, q, best, followed = map(model.to_states, (values + 0.0, q + 0.0, best, followed))
    return Solution(world, gamma, values, q, best, followed, epsilon)


def policy_table(world: World, gamma: float | None, policy: str) -> np.ndarray:
    """The probabilities [state, action] of "random", "optimal" or a map of arrows."""
    given = _given_policy(world, policy)
    return solve(world, gamma).policy.copy() if given is None else given


def _given_policy(world: World, policy: str | ArrayLike) -> np.ndarray | None:
    """None for the optimal policy, which has to be found."""
    shape, acts = (world.size, len(world.actions)), world.acts[:, None]
    if isinstance(policy, str):
        word = PARAMETERS["policy"].read(policy)
        if word == "optimal":
            return None
        mask = np.ones(shape, dtype=bool) if word == "random" else arrows_to_mask(world, policy)
        return even_policy(mask & acts)

    try:
        table = np.array(policy, dtype=float)
    except (TypeError, ValueError):
        table = np.zeros(0)
    if table.shape != shape:
        raise InputError(
            tr(
                "policy must be random, optimal, arrows, or a table of {states} states by "
                "{actions} actions",
                states=shape[0],
                actions=shape[1],
            )
        )
    table = np.where(acts, table, 0)
    totals = table.sum(axis=1, keepdims=True)
    faults = np.flatnonzero((acts & ~((table >= 0) & (np.abs(totals - 1) < 1e-6))).any(axis=1))
    if len(faults):
        row, column = world.cell(faults[0])
        raise InputError(
            tr(
                "policy at row {row}, column {column} must be probabilities that add up to 1",
                row=row,
                column=column,
            )
        )
    return table / np.where(acts, totals, 1)
