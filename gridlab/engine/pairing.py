"""Which two agents can run side by side, and on whose steps."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from gridlab.errors import InputError
from gridlab.language import format_number, later, tr
from gridlab.methods.catalogue.entry import EXPLORATION
from gridlab.methods.setup import Setup

Steps = Literal["same", "own-by-episode", "own-by-step"]

STEPS_TITLES: dict[Steps, str] = {
    "same": later("Same steps"),
    "own-by-episode": later("Own steps, by episode"),
    "own-by-step": later("Own steps, one for one"),
}
STEPS_MEANINGS: dict[Steps, str] = {
    "same": later("B learns from A's steps, so every difference comes from how they learn."),
    "own-by-episode": later(
        "Each acts for itself, from the same seed. The first to end an episode waits."
    ),
    "own-by-step": later("Each acts for itself, from the same seed, one step for one."),
}

# The agent that a method is most often held against.
_COUNTERPARTS = {
    "sarsa": "q-learning",
    "q-learning": "sarsa",
    "monte-carlo": "sarsa",
    "sarsa-lambda": "sarsa",
    "n-step-sarsa": "sarsa",
    "expected-sarsa": "sarsa",
    "dyna-q-plus": "dyna-q",
    "prioritized-sweeping": "dyna-q",
    "td": "monte-carlo-prediction",
    "td-lambda": "td",
    "monte-carlo-prediction": "td",
    "value-iteration": "policy-iteration",
    "policy-iteration": "value-iteration",
    "policy-evaluation": "td",
}


class SecondAgent(NamedTuple):
    """Agent B of a pair."""

    setup: Setup
    steps: Steps = "same"

    @classmethod
    def usual_for(cls, first: Setup) -> Self:
        algorithm = _COUNTERPARTS.get(first.algorithm, "q-learning")
        # Control methods show their difference in the routes that they take by themselves.
        steps: Steps = "own-by-episode" if first.method.learns_q else "same"
        return cls(first.switched_to(algorithm), steps).beside(first)

    def check(self, first: Setup | None) -> None:
        if first is None:
            raise InputError(tr("A second agent needs a first one"))
        if self.steps == "same" and (reason := why_not_same_steps(first, self.setup)):
            raise InputError(reason)

    def beside(self, first: Setup) -> Self:
        """With what the two must share taken from `first`, and on its own steps if it must be."""
        second = self._replace(setup=sharing(self.setup, first, self.steps))
        if self.steps == "same" and why_not_same_steps(first, second.setup):
            return self._replace(steps="own-by-episode").beside(first)
        return second


def sharing(setup: Setup, other: Setup, steps: Steps) -> Setup:
    """`setup`, with the values of `other` for the parameters that a pair has in common."""
    keys = ["seed"]
    if setup.method.family.progress is other.method.family.progress:
        keys += ["episodes", "max_steps"]
    if steps == "same":
        keys += ["policy"]
    shared = (it for it in keys if it in setup.method.parameters and it in other.method.parameters)
    return setup.replace(**{key: other[key] for key in shared if setup[key] != other[key]})


def why_not_same_steps(first: Setup, second: Setup) -> str:
    """Empty if `second` can learn from the steps of `first`."""
    a, b = first.method, second.method
    if planner := next((it for it in (a, b) if not it.family.can("share")), None):
        return tr(
            "{method} plans with the model and takes no steps, so there are none to share.",
            method=tr(planner.title),
        )
    if not b.learns_from_logs:
        return tr(
            "{method} must know how likely each action was, so it needs its own steps. "
            "Make it agent A.",
            method=tr(b.title),
        )
    if b.starts_anywhere and not a.starts_anywhere:
        return tr(
            "{method} explores by where it starts, so it needs its own steps. Make it agent A.",
            method=tr(b.title),
        )
    if b.learns == "given" and a.learns != "given":
        return tr(
            "{method} learns the values of one fixed policy, and A's keeps changing.",
            method=tr(b.title),
        )
    return ""


def what_b_learns(first: Setup, second: Setup) -> str:
    """What it does to agent B that its steps are A's."""
    method = second.method
    if method.learns == "given":
        return ""
    keys = (key for key in EXPLORATION if key in method.parameters)
    if method.estimate != "expected" and any(second[key] != first.get(key) for key in keys):
        return tr("B does not act, so its own exploration changes none of the steps.")
    if method.estimate != "sample":
        return tr("B learns only about the places where A goes.")
    return tr(
        "{method} learns the value of what is really done (on-policy): here, A's policy.",
        method=tr(method.title),
    )


def agent_titles(setups: Sequence[Setup]) -> list[str]:
    """Each method's title, and in a pair its letter and what tells it from the other."""
    if len(setups) == 1:
        return [tr(setups[0].method.title)]
    a, b = setups
    return [f"A · {name_beside(a, b)}", f"B · {name_beside(b, a)}"]


def name_beside(setup: Setup, other: Setup) -> str:
    """The method and, if `other` has the same, the first parameter in which they differ."""
    title = tr(setup.method.title)
    if setup.algorithm != other.algorithm:
        return title
    for key, parameter in setup.method.parameters.items():
        value = setup[key]
        if key not in ("episodes", "policy") and value is not None and value != other[key]:
            text = tr(value) if isinstance(value, str) else format_number(value)
            return f"{title}, {parameter.symbol or tr(parameter.title)} {text}"
    return title
