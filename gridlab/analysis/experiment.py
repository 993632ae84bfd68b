"""What a comparison is to do, in the form in which a world file keeps it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from gridlab.methods.parameters import MAX_EPISODES
from gridlab.world.tiles import Number

MAX_RUNS = 100_000
MAX_SWEEP_VALUES = 100

Measure = Literal["return", "greedy-return", "steps", "rms-error", "bias-variance"]


class Experiment(BaseModel):
    """The agents that it compares are the file's own."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    runs: Annotated[int, Field(strict=True, ge=1, le=MAX_RUNS)] = 100
    episodes: Annotated[int, Field(strict=True, ge=1, le=MAX_EPISODES)] = 500
    seed: Annotated[int, Field(strict=True, ge=0, le=2**52)] = 0
    measure: Measure = "return"
    over: Annotated[str, Field(strict=True, max_length=40)] | None = None
    values: Annotated[tuple[Number, ...], Field(max_length=MAX_SWEEP_VALUES)] = ()
