"""The exact values that a method aims at, and how far a learned table is from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gridlab.analysis.outcomes import is_random, mean_over_starts
from gridlab.language import format_number, later, sentences, tr
from gridlab.methods.exact import Solution, routes, solve
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.exact.returns import true_length, true_return
from gridlab.methods.policies import Mask, epsilon_greedy_policy, greedy_mask, softmax_policy
from gridlab.methods.setup import Setup
from gridlab.world.mdp import MDP

ReferenceKind = Literal["optimal", "soft", "unknown", "given", "planned"]

# These change how quickly a method learns, and not what it aims at.
PACE = ("alpha", "alpha_decay", "n", "lambda", "planning_steps", "initial", "episodes", "seed")

_SYMBOLS = {"optimal": "q*", "soft": "q* (ε)", "unknown": "q*", "given": "vπ", "planned": "v*"}
_NAMES: dict[ReferenceKind, str] = {
    "optimal": later("the best it can do (q*)"),
    "soft": later("the best it can do while exploring (ε-greedy)"),
    "unknown": later("the best any policy can do (q*, only for comparison)"),
    "given": later("the policy's true values (vπ)"),
    "planned": later("the best it can do (v*)"),
}
_AIMS: dict[ReferenceKind, str] = {
    "optimal": later("This method aims at the action values of the best policy (q*)."),
    "soft": later(
        "This method keeps exploring, so it aims at the values of the best policy that explores "
        "(ε-greedy, with ε = {epsilon})."
    ),
    "unknown": later(
        "Where this method settles is not known here. The best policy's values (q*) are shown "
        "only for comparison."
    ),
    "given": later("This method aims at the true values of the given policy (vπ)."),
    "planned": later("This method aims at the state values of the best policy (v*)."),
}
# What can keep a method from its aim.
_NOISE = later(
    "It gets there only if α shrinks. With a constant α, its values can wobble for ever."
)
_NO_EXPLORING = later("With ε at 0 it need not get there, since it may never try the best actions.")
_SHORT_TAILS = later(
    "It learns only from the ends of episodes, so it can take very long to get there."
)


@dataclass(frozen=True, eq=False)
class Reference:
    kind: ReferenceKind
    solution: Solution
    # Plain sums within max_steps.
    optimal_return: float  # of the optimal policy, or for prediction the given one
    limit_return: float | None  # while learning, if the table were exact
    optimal_steps: float | None  # None where an episode may never end
    is_borrowed: bool = False  # whether the policy that is learned about is another's
    cut_at: int | None = None  # the step limit, where it cuts the episodes of that policy
    behaviour: np.ndarray | None = (
        None  # [state, action]: how it would act, if its table were exact
    )
    obstacle: str = ""  # what can keep the method from these values; empty if it tends to them

    @property
    def table(self) -> np.ndarray:
        """In the shape of the learner's: [state, action] for Q, [state, 1] for V."""
        return self.solution.q if self._holds_q else self.solution.values[:, None]

    @property
    def name(self) -> str:
        is_doubtful = self.is_borrowed and self.kind == "given"
        if is_doubtful:
            return tr("the given policy's values (vπ, only for comparison)")
        return tr(_NAMES[self.kind])

    @property
    def symbol(self) -> str:
        """For where there is no room for the name."""
        return _SYMBOLS[self.kind]

    @property
    def within(self) -> str:
        """What to add to a return's label where the step limit sets it apart from a value."""
        return "" if self.cut_at is None else tr("within {steps:,} steps", steps=self.cut_at)

    @property
    def description(self) -> str:
        if self.is_borrowed:
            return tr(
                "This method learns the values of the policy that chose these steps, "
                "which is unknown."
            )
        aim = tr(_AIMS[self.kind], epsilon=format_number(self.solution.epsilon))
        return sentences([aim, self.obstacle and tr(self.obstacle)])

    @property
    def _holds_q(self) -> bool:
        return self.kind not in ("given", "planned")

    def rms_error(self, tables: np.ndarray) -> np.ndarray:
        """For each of `tables` [..., state, action]. NaN if no exact value is finite."""
        counted = np.flatnonzero(self.is_known)
        with np.errstate(over="ignore", invalid="ignore"):
            entries = tables.reshape(*tables.shape[:-2], self.table.size).take(counted, axis=-1)
            errors = entries - self.table.take(counted)
            return np.sqrt(np.einsum("...i,...i", errors, errors) / len(counted))

    @cached_property
    def is_known(self) -> Mask:
        """The entries of `table` that are used, and finite."""
        return self.solution.world.has_actions[:, None] & np.isfinite(self.table)

    def greedy(self, table: np.ndarray) -> Mask:
        """The table's greedy actions. Those of V are found by looking one step ahead."""
        if self._holds_q:
            return greedy_mask(table) & self.solution.world.allowed
        from gridlab.methods.exact.sweeping import greedy_ahead

        return greedy_ahead(self.solution.world, self.solution.gamma, table[:, 0])

    def wrong(self, table: np.ndarray, tried: np.ndarray) -> Mask:
        """The states, other than untried ones, with a greedy action that is not among the best."""
        if self.kind == "given":
            return np.zeros(len(table), dtype=bool)
        strays = np.any(self.greedy(table) & ~self.solution.best, axis=1)
        return strays & ~self.untried(table, tried)

    def untried(self, table: np.ndarray, tried: np.ndarray) -> Mask:
        """The states with a greedy action that was never tried; for V, those never visited."""
        if self._holds_q:
            return np.any(self.greedy(table) & np.logical_not(tried), axis=1)
        return self.solution.world.has_actions & ~np.any(tried, axis=1)

    def is_optimal(self, table: np.ndarray) -> bool:
        """Whether the greedy policy is a best one. Prediction has no policy of its own."""
        return self.kind != "given" and routes.is_optimal(self.solution, self.greedy(table))


def reference(
    world: MDP, setup: Setup, cancelled: Poll = never, from_log: bool = False
) -> Reference:
    """A method that follows the actions of a log learns the values of whoever made that log."""
    is_borrowed = from_log and setup.method.estimate in ("sample", "state")
    kind, steps = _kind(world, setup), setup.max_steps
    kind = "unknown" if is_borrowed and kind != "given" else kind
    ideal, solution = _solutions(world, setup, kind, cancelled)
    earned, length = true_return(world, ideal.policy, steps, cancelled), None
    if not routes.policy_loops(world, ideal.policy > 0):
        length = true_length(world, ideal.policy, steps, cancelled)
    # One more step adds the chance that an episode is still going on.
    is_cut = (
        length is None or true_length(world, ideal.policy, steps + 1, cancelled) > length + 1e-6
    )
    behaviour = None if from_log else _last_behaviour(setup, kind, solution)
    limit = None if behaviour is None else true_return(world, behaviour, steps, cancelled)
    cut_at = steps if is_cut else None
    obstacle = "" if kind == "unknown" else _obstacle(world, setup)
    return Reference(
        kind, solution, earned, limit, length, is_borrowed, cut_at, behaviour, obstacle
    )


def best_and_aim(world: MDP, setup: Setup, cancelled: Poll = never) -> tuple[Solution, Solution]:
    """Of a control method: the optimum, and the solution that it aims at."""
    return _solutions(world, setup, _kind(world, setup), cancelled)


def start_value(world: MDP, table: np.ndarray) -> float:
    """The mean over the starts of their highest entries. A NaN is an entry with no value."""
    return mean_over_starts(world, np.fmax.reduce(table, axis=1))


def _solutions(
    world: MDP, setup: Setup, kind: ReferenceKind, cancelled: Poll
) -> tuple[Solution, Solution]:
    gamma, policy = setup.gamma(world), str(setup["policy"]) if kind == "given" else "optimal"
    ideal = solve(world, gamma, policy, cancelled=cancelled)
    if kind != "soft":
        return ideal, ideal
    return ideal, solve(world, gamma, epsilon=_last_epsilon(setup), cancelled=cancelled)


def _kind(world: MDP, setup: Setup) -> ReferenceKind:
    method, values = setup.method, setup.values(world)
    if method.learns == "given":
        return "given"
    if method.estimate == "model":
        return "planned"
    if method.converges == "unknown" or (method.converges == "deterministic" and is_random(world)):
        return "unknown"
    if values.get("behaviour") == "softmax":
        return "unknown" if method.learns == "behaviour" else "optimal"
    return "soft" if method.learns == "behaviour" and _last_epsilon(setup) > 0 else "optimal"


def _obstacle(world: MDP, setup: Setup) -> str:
    method = setup.method
    if method.estimate == "model":
        return ""
    is_epsilon_greedy = "behaviour" in method.parameters and setup["behaviour"] != "softmax"
    if is_epsilon_greedy and not method.starts_anywhere and _last_epsilon(setup) == 0:
        return _NO_EXPLORING
    if method.importance_sampling:
        return _SHORT_TAILS
    # Such a target is the same each time that the table is, so a constant α does no harm.
    is_steady = method.reach == "step" and method.estimate in ("max", "expected", "double")
    return "" if is_steady and not is_random(world) else _NOISE


def _last_epsilon(setup: Setup) -> float:
    if setup["behaviour"] == "random":
        return 1.0
    return float(setup["epsilon" if setup["epsilon_decay"] is None else "epsilon_end"] or 0)


def _last_behaviour(setup: Setup, kind: ReferenceKind, aim: Solution) -> np.ndarray | None:
    """How a learner acts once its table is exact."""
    if setup.method.estimate == "model" or kind == "unknown" or setup.method.starts_anywhere:
        return None
    if kind != "optimal":
        return aim.policy
    if setup["behaviour"] == "softmax":
        if not np.isfinite(aim.q[aim.world.allowed]).all():
            return None
        return softmax_policy(aim.q, float(setup["temperature"] or 1))
    return epsilon_greedy_policy(aim.policy > 0, _last_epsilon(setup), aim.world.allowed)
