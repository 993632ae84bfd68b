"""What a comparison is to do, in the form in which a world file keeps it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, field_validator

from gridlab.analysis.sweeps import MAX_SWEEP_VALUES, sweep_key
from gridlab.errors import quoted
from gridlab.language import later, tr
from gridlab.methods.parameters import MAX_EPISODES

MAX_RUNS = 100_000
MAX_SEED = 2**52

Measure = Literal[
    "return",
    "greedy-return",
    "steps",
    "total-reward",
    "total-steps",
    "total-episodes",
    "rms-error",
    "start-value",
    "bias-variance",
    "first-action",
]

MEASURE_TITLES: dict[Measure, str] = {
    "return": later("Return per episode"),
    "greedy-return": later("True return of the greedy policy"),
    "steps": later("Steps per episode"),
    "total-reward": later("Total reward"),
    "total-steps": later("Steps so far"),
    "total-episodes": later("Episodes so far"),
    "rms-error": later("RMS error"),
    "start-value": later("Estimated value of the start"),
    "bias-variance": later("Bias² and variance"),
    "first-action": later("Share of episodes that begin with an action"),
}

PER_EPISODE: tuple[Measure, ...] = ("return", "steps")
TOTALS: tuple[Measure, ...] = ("total-reward", "total-steps", "total-episodes")
FROM_TABLES: frozenset[Measure] = frozenset(
    ("greedy-return", "rms-error", "start-value", "bias-variance")
)


def can_measure(measure: Measure, in_steps: bool) -> bool:
    """Runs of equal steps have different numbers of episodes, so those cannot be lined up."""
    by_episode = (*PER_EPISODE, "total-steps", "first-action")
    return measure not in (by_episode if in_steps else ("total-episodes",))


class Experiment(BaseModel):
    """The agents that it compares are the file's own."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    runs: Annotated[int, Field(strict=True, ge=1, le=MAX_RUNS)] = 100
    episodes: Annotated[int, Field(strict=True, ge=1, le=MAX_EPISODES)] = 500
    # If given, it takes the place of `episodes`.
    steps: Annotated[int, Field(strict=True, ge=1, le=MAX_EPISODES)] | None = None
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED)] = 0
    measure: Measure = "return"
    action: StrictStr | StrictInt | None = None  # that "first-action" counts
    over: Annotated[str, Field(strict=True)] | None = None  # runs along the plot
    values: tuple[float | str, ...] = ()
    by: Annotated[str, Field(strict=True)] | None = None  # gives a curve for each value
    by_values: tuple[float | str, ...] = ()

    @property
    def shown_measure(self) -> Measure:
        """Its measure, or the total reward where runs of this length cannot have that."""
        return self.measure if can_measure(self.measure, bool(self.steps)) else "total-reward"

    @field_validator("over", "by")
    @classmethod
    def _check_key(cls, name: str | None) -> str | None:
        return None if name is None else sweep_key(name)

    @field_validator("values", "by_values", mode="before")
    @classmethod
    def _check_values(cls, values: object) -> object:
        if isinstance(values, list | tuple):
            if len(values) > MAX_SWEEP_VALUES:
                raise ValueError(tr("A sweep has at most {most} values", most=MAX_SWEEP_VALUES))
            for value in values:
                if isinstance(value, bool) or not (isinstance(value, str) or _is_number(value)):
                    raise ValueError(
                        tr("Expected a number or a word, not {value}", value=quoted(value))
                    )
        return values


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300
