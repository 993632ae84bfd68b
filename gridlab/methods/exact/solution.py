"""Solving a world: what may be asked, and what comes back."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gridlab.language import format_number, later, tr
from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.methods.parameters import MAX_STEPS, PARAMETERS
from gridlab.methods.policies import (
    Mask,
    checked_policy,
    epsilon_greedy_policy,
    even_policy,
    given_policy,
)
from gridlab.methods.ties import ROUNDING
from gridlab.world import MDP, check_world

PolicyKind = Literal["optimal", "random", "given"]

_SWEEPS = replace(
    PARAMETERS["evaluation_sweeps"], key="sweeps", limits=(0, MAX_STEPS), optional=True
)
_POLICY_NAMES = {
    "optimal": later("the optimal policy"),
    "random": later("the random policy"),
    "given": later("the given policy"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Read-only arrays. All are 0 or False where the agent never acts."""

    world: MDP
    gamma: float
    values: np.ndarray  # [state]; ±inf where unbounded
    q: np.ndarray  # [state, action]; −inf for an action that a state lacks
    best: Mask  # [state, action]: the highest q, and of infinite ones the fastest to grow
    policy: np.ndarray  # [state, action]: probabilities that attain `values`
    epsilon: float  # the share of random actions in `policy`
    no_limit: Mask  # [state]: loops that gain what they lose; `values` are the means of the sums
    too_far: Mask  # [state]: γ has shrunk the rewards ahead to less than a float can hold
    too_long: Mask  # [state]: episodes last too long for floats, so `values` fall short in size
    policy_kind: PolicyKind
    sweeps: int | None  # where the values are those after so many sweeps

    def __post_init__(self) -> None:
        marks = self.no_limit, self.too_far, self.too_long
        for array in (self.values, self.q, self.best, self.policy, *marks):
            array.flags.writeable = False

    @property
    def whose(self) -> str:
        """Whose values these are, in words."""
        whose = tr(_POLICY_NAMES[self.policy_kind])
        if self.epsilon:
            epsilon = format_number(self.epsilon)
            whose = tr("{policy}, exploring with ε = {epsilon}", policy=whose, epsilon=epsilon)
        if self.sweeps is not None:
            whose = tr("{policy}, after {n:,} sweeps from zero", policy=whose, n=self.sweeps)
        return whose

    @property
    def start_value(self) -> float:
        """The mean over the starts, by their odds. NaN where ∞ meets −∞."""
        with np.errstate(invalid="ignore"):
            return float(self.values[self.world.starts] @ self.world.start_chances)

    def __repr__(self) -> str:
        worth = format_number(self.start_value)
        return f"<Solution of {self.world.name!r}, γ {self.gamma:g}: the start is worth {worth}>"


def solve(
    world: MDP,
    gamma: float | None = None,
    policy: str | ArrayLike = "optimal",
    epsilon: float = 0.0,
    sweeps: int | None = None,
    cancelled: Poll = never,
) -> Solution:
    """The exact values of a policy: a table [state, action], or any text of `given_policy`.

    With `epsilon`, that share of actions is random, so "optimal" is the best ε-greedy policy.
    With `sweeps`, `values` are those after so many synchronous sweeps from zero, and `q` looks one
    step ahead of them.
    """
    check_world(world)
    discount = PARAMETERS["gamma"].read(gamma)
    gamma = world.gamma if discount is None else float(discount)
    epsilon = float(PARAMETERS["epsilon"].read(epsilon) or 0)
    count = None if (read := _SWEEPS.read(sweeps)) is None else int(read)
    is_text = isinstance(policy, str)
    given = given_policy(world, str(policy)) if is_text else checked_policy(world, policy)
    stop_if(cancelled)

    from gridlab.methods.exact.chain import Chain
    from gridlab.methods.exact.evaluation import Answer, Objective
    from gridlab.methods.exact.improvement import best_policy
    from gridlab.methods.exact.model import model_of
    from gridlab.methods.exact.sweeping import look_ahead, swept_values

    model, followed = model_of(world), None
    if given is not None:
        followed = (1 - epsilon) * model.from_states(given) + epsilon * model.uniform
    if count is not None:
        values = swept_values(model, gamma, followed, epsilon, count, cancelled)
        q, greedy = look_ahead(model, gamma, values)
        answer = Answer(values, q, greedy, *np.zeros((3, model.size), dtype=bool))
    else:
        objective = Objective(model, gamma)
        if followed is None:
            chain, criteria, greedy = best_policy(objective, epsilon, cancelled)
        else:
            chain = Chain(model, followed, gamma)
            criteria = objective.criteria(chain)
        stop_if(cancelled)
        answer = objective.answer(chain, criteria)
    if followed is None:
        followed = epsilon_greedy_policy(greedy.T, epsilon, model.allowed.T).T
    values, q, best, no_limit, too_far, too_long, followed = map(
        model.to_states, (*answer, followed)
    )
    # Adding 0 turns -0.0 into 0.0.
    values, q = values + 0.0, q + 0.0
    is_random = is_text and PARAMETERS["policy"].read(policy) == "random"
    kind: PolicyKind = "optimal" if given is None else "random" if is_random else "given"
    return Solution(
        world, gamma, values, q, best, followed, epsilon, no_limit, too_far, too_long, kind, count
    )


@lru_cache(maxsize=8)  # so that a change of α or a replay does not solve the world again
def policy_table(world: MDP, gamma: float | None, policy: str, coarse: bool = False) -> np.ndarray:
    """The probabilities [state, action] of the `policy` parameter, read-only. `coarse` gives the
    wider ties with which runs of format 1 were made."""
    if (given := given_policy(world, policy)) is not None:
        return given

    from gridlab.methods.exact.evaluation import Objective
    from gridlab.methods.exact.improvement import best_policy
    from gridlab.methods.exact.model import model_of

    model, discount = model_of(world), world.gamma if gamma is None else gamma
    *_, greedy = best_policy(Objective(model, discount, 1e-11 if coarse else ROUNDING), 0, never)
    table = model.to_states(even_policy(greedy.T).T)
    table.flags.writeable = False
    return table
