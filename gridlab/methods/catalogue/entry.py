"""What the catalogue says about a method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from gridlab.language import later
from gridlab.methods.catalogue.family import FAMILIES, Family, MethodKind
from gridlab.methods.kernel.agent import NoMemory
from gridlab.methods.parameters import PARAMETERS, Parameter

KIND_TITLES = {kind: family.title for kind, family in FAMILIES.items()}

# The parts of a step. "start" marks a line that is never lit, and "finish"
# is an update that waits for the episode's end.
Phase = Literal["start", "choose", "act", "target", "update", "plan", "finish", "improve"]

# What stands in for the rest of the return: Q(S′,A′), max Q, Σ π Q, the other table, V(S′), or
# in planning the whole sum over the model.
Estimate = Literal["sample", "max", "expected", "double", "state", "model"]


class Line(NamedTuple):
    """A line of pseudo-code."""

    phase: Phase
    text: str
    depth: int = 1


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    title: str
    kind: MethodKind
    summary: str
    section: str  # of Sutton & Barto, second edition
    kernel: Callable[..., None]  # from learning_loop, or for a planner from sweeping_loop
    keys: tuple[str, ...]  # its parameters
    estimate: Estimate
    pseudo_code: tuple[Line, ...]
    # Whose values it learns: the best policy's, its own behaviour's, or a given policy's.
    learns: Literal["optimal", "behaviour", "given"]
    # Whether it is known to reach them: always, only where nothing is left to chance, or not.
    converges: Literal["always", "deterministic", "unknown"] = "always"
    reach: Literal["step", "n", "episode", "traces"] = "step"  # how many rewards a target spans
    memory: Any = NoMemory  # a NamedTuple of arrays, with a class method `blank`
    looks_ahead: bool = False  # whether it chooses A′ before the update
    importance_sampling: bool = False  # whether its step size is W / C, in place of α
    has_phases: bool = False  # whether sweeps of evaluation and of improvement take turns
    queues_updates: bool = False  # whether even a real step only puts its update in a queue
    starts_anywhere: bool = False
    learns_from_logs: bool = True
    example: str = "cliff"  # a built-in world on which its defaults work
    # Where a parameter differs from its general declaration: its key, then the changed fields.
    adjusted: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {
            key: replace(parameter, **self.adjusted.get(key, {}))
            for key, parameter in PARAMETERS.items()
            if key in self.keys
        }

    @property
    def family(self) -> Family:
        return FAMILIES[self.kind]

    @property
    def learns_q(self) -> bool:
        return self.family.table == "Q"

    @property
    def is_given_a_policy(self) -> bool:
        return self.learns == "given"


RUN = ("gamma", "episodes", "seed", "initial", "max_steps")
STEP_SIZE = ("alpha", "alpha_decay")
EXPLORATION = ("behaviour", "epsilon", "epsilon_decay", "epsilon_end", "decay_by", "temperature")
TRACES = ("lambda", "traces")

# Acting at random would leave an on-policy method nothing to improve.
ON_POLICY = {"behaviour": {"words": ("epsilon-greedy", "softmax")}}

EACH_STEP = Line("start", later("For each step of the episode:"), 0)
CHOOSE = Line("choose", later("Choose A in S from Q, with exploration"))
FOLLOW = Line("choose", later("Draw A from the policy π in S"))
ACT = Line("act", later("Take A; see R and S′"))
AT_THE_END = Line("start", later("When the episode ends, oldest step first:"), 0)
UPDATE_Q = Line("update", later("Q(S,A) ← Q(S,A) + α [target − Q(S,A)]"))
MARK = Line("update", later("Mark the entry's trace z; δ ← target − its value"))
SPREAD = Line("update", later("For every live trace: value ← value + α δ z; z ← γ λ z"))
KEEP_STEP = Line("act", later("Take A; keep S, A and R"))
RETURN = Line("finish", later("G ← the discounted sum of the rewards that followed"))
PLAIN_MEAN = Line("start", later("The book's box averages the returns: set alpha=1/n."), 0)
UPDATE_REST = Line("finish", later("Update the steps that are still owed it"))
