"""What a comparison is to do, in the form in which a world file keeps it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from gridlab.errors import quoted
from gridlab.language import later, tr
from gridlab.methods.parameters import MAX_EPISODES

MAX_RUNS = 100_000
MAX_SEED = 2**52
MAX_SWEEP_VALUES = 100

Measure = Literal[
    "return", "greedy-return", "steps", "total-steps", "rms-error", "start-value", "bias-variance"
]

MEASURE_TITLES: dict[Measure, str] = {
    "return": later("Return per episode"),
    "greedy-return": later("True return of the greedy policy"),
    "steps": later("Steps per episode"),
    "total-steps": later("Steps so far"),
    "rms-error": later("RMS error"),
    "start-value": later("Estimated value of the start"),
    "bias-variance": later("Bias² and variance"),
}


class Experiment(BaseModel):
    """The agents that it compares are the file's own."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    runs: Annotated[int, Field(strict=True, ge=1, le=MAX_RUNS)] = 100
    episodes: Annotated[int, Field(strict=True, ge=1, le=MAX_EPISODES)] = 500
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED)] = 0
    measure: Measure = "return"
    over: Annotated[str, Field(strict=True, max_length=40)] | None = None
    values: tuple[float | str, ...] = ()

    @field_validator("values", mode="before")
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
