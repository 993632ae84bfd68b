"""What the methods of one kind have in common: their words, their pictures and their abilities.

Code that shows or runs a method reads this record, and need not ask which kind it has.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gridlab.errors import InputError
from gridlab.language import later, tr

MethodKind = Literal["control", "prediction", "planning"]

Ability = Literal[
    "walk",  # it has an agent that stands in a state and leaves a route
    "drive",  # the user may choose its actions
    "log",  # its steps can be written as a step log
    "replay",  # it can learn from a step log
    "share",  # it can share its steps with the other method of a pair
    "compare",  # runs with many seeds can be averaged
]


@dataclass(frozen=True, eq=False)
class Progress:
    """How a run is counted. In its texts, `n` counts rounds, and `step` or `steps` counts steps."""

    round: str  # what the `episodes` parameter counts
    step: str  # what `t` counts
    axis: str
    position: str
    so_far: str
    caption: str  # of an animation's frame
    paused: str
    curves: Mapping[str, tuple[str, str]]  # what a round records: its tab's title and its axis's
    stages: tuple[Literal["choose", "act"], ...]  # the parts of a step before its update
    is_sampled: bool  # whether chance decides its curves, so that they have a seed and a mean


@dataclass(frozen=True, eq=False)
class Family:
    title: str
    table: Literal["Q", "V"]
    progress: Progress
    layers: tuple[Literal["actions", "states", "policy", "visits"], ...]  # the usual one first
    refusals: Mapping[Ability, str] = field(default_factory=dict)  # what it cannot do, and why

    def can(self, ability: Ability) -> bool:
        return ability not in self.refusals

    def require(self, ability: Ability) -> None:
        if ability in self.refusals:
            raise InputError(tr(self.refusals[ability]))


EPISODES = Progress(
    round="episode",
    step="step",
    axis=later("Episode"),
    position=later("Episode {n:,}, step {step:,}"),
    so_far=later("episodes: {n:,}, steps: {steps:,}"),
    caption=later("{method}: episode {n:,}, step {step:,}"),
    paused=later("Paused after {n:,} episodes. Play again to go on."),
    curves={
        "return": (later("Return"), later("Return per episode")),
        "steps": (later("Steps"), later("Steps per episode")),
    },
    stages=("choose", "act"),
    is_sampled=True,
)

SWEEPS = Progress(
    round="sweep",
    step="backup",
    axis=later("Sweep"),
    position=later("Sweep {n:,}, backup {step:,}"),
    so_far=later("sweeps: {n:,}"),
    caption=later("{method}: sweep {n:,}"),
    paused=later("Paused after {n:,} sweeps. Play again to go on."),
    curves={"return": (later("Value of the start"), later("Value of the start"))},
    stages=(),
    is_sampled=False,
)

FAMILIES: dict[MethodKind, Family] = {
    "control": Family(
        later("Control: learns Q"), "Q", EPISODES, ("actions", "states", "policy", "visits")
    ),
    "prediction": Family(
        later("Prediction: learns V of a given policy"),
        "V",
        EPISODES,
        ("states", "policy", "visits"),
    ),
    "planning": Family(
        later("Planning: uses the model"),
        "V",
        SWEEPS,
        ("states", "actions", "policy"),
        refusals={
            "walk": later("Planning takes no steps in the world, so it has no route"),
            "drive": later("Only an agent that chooses its own actions can be driven"),
            "log": later("Planning takes no steps in the world, so it has no step log"),
            "replay": later("Planning uses the world's model, and cannot learn from a log"),
            "share": later("Planning takes no steps in the world, so it can share none"),
            "compare": later(
                "This method plans with the model and leaves nothing to chance, so there are no "
                "runs to compare. Watch it in Learn, or use gridlab train."
            ),
        },
    ),
}
