"""Solving a world: what may be asked, and what comes back."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gridlab.errors import InputError
from gridlab.language import format_number, later, tr
from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.methods.parameters import MAX_STEPS, PARAMETERS
from gridlab.methods.policies import Mask, arrows_to_mask, epsilon_greedy_policy, even_policy
from gridlab.methods.ties import ROUNDING
from gridlab.world import check_world
from gridlab.world.grid import World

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

    world: World
    gamma: float
    values: np.ndarray  # [state]; ±inf where unbounded
    q: np.ndarray  # [state, action]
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

    def __repr__(self) -> str:
        starts = self.values[self.world.starts].tolist()
        worth = format_number(sum(starts) / len(starts))
        return f"<Solution of {self.world.name!r}, γ {self.gamma:g}: the start is worth {worth}>"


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
    count = None if (read := _SWEEPS.read(sweeps)) is None else int(read)
    given = _given_policy(world, policy)
    stop_if(cancelled)

    from gridlab.methods.exact.chain import Chain
    from gridlab.methods.exact.evaluation import Answer, Objective
    from gridlab.methods.exact.improvement import best_policy
    from gridlab.methods.exact.model import model_of
    from gridlab.methods.exact.sweeping import look_ahead, swept_values

    model, followed = model_of(world), None
    if given is not None:
        followed = (1 - epsilon) * model.from_states(given) + epsilon / model.actions
    if count is not None:
        values = swept_values(model, gamma, followed, epsilon, count, cancelled)
        q, greedy = look_ahead(model, gamma, values)
        answer = Answer(values, q, greedy, *np.zeros((3, model.size), dtype=bool))
    else:
        objective = Objective(model, gamma)
        if followed is None:
            chain, greedy = best_policy(objective, epsilon, cancelled)
        else:
            chain = Chain(model, followed, gamma)
        stop_if(cancelled)
        answer = objective.answer(chain)
    if followed is None:
        followed = epsilon_greedy_policy(greedy.T, epsilon).T
    values, q, best, no_limit, too_far, too_long, followed = map(
        model.to_states, (*answer, followed)
    )
    # Adding 0 turns -0.0 into 0.0.
    values, q = values + 0.0, q + 0.0
    is_random = isinstance(policy, str) and PARAMETERS["policy"].read(policy) == "random"
    kind: PolicyKind = "optimal" if given is None else "random" if is_random else "given"
    return Solution(
        world, gamma, values, q, best, followed, epsilon, no_limit, too_far, too_long, kind, count
    )


def policy_table(
    world: World, gamma: float | None, policy: str, coarse: bool = False
) -> np.ndarray:
    """The probabilities [state, action] of "random", "optimal" or a map of arrows. `coarse` gives
    the wider ties with which runs of format 1 were made."""
    if (given := _given_policy(world, policy)) is not None:
        return given

    from gridlab.methods.exact.evaluation import Objective
    from gridlab.methods.exact.improvement import best_policy
    from gridlab.methods.exact.model import model_of

    model, discount = model_of(world), world.gamma if gamma is None else gamma
    _, greedy = best_policy(Objective(model, discount, 1e-11 if coarse else ROUNDING), 0, never)
    return model.to_states(even_policy(greedy.T).T)


def _given_policy(world: World, policy: str | ArrayLike) -> np.ndarray | None:
    """None for the optimal policy, which has to be found."""
    shape, acts = (world.size, len(world.actions)), world.has_actions[:, None]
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
