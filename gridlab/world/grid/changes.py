"""A change that a world undergoes at a set moment of every run."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.world.grid.fields import (
    ActionNames,
    Fences,
    Fraction,
    Name,
    Noise,
    Rows,
    Switch,
    Tiles,
    Wind,
)
from gridlab.world.grid.moves import Moves
from gridlab.world.grid.tiles import Reward
from gridlab.world.mdp import NEVER

MAX_CHANGES = 100
LATEST = 10**12

_Count = Annotated[int, Field(strict=True, ge=1, le=LATEST)]


class ScheduledChange(BaseModel):
    """Takes effect once `at_step` steps are taken, or `at_episode` episodes are finished.

    A key that is None stays as it was. `tiles` replaces only the tiles that it names.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    at_step: _Count | None = None
    at_episode: _Count | None = None
    name: Name | None = None
    map: Rows | None = None
    gamma: Fraction | None = None
    step_reward: Reward | None = None
    bump_reward: Reward | None = None
    step_noise: Noise | None = None
    moves: Moves | None = None
    actions: ActionNames | None = None
    slip: Fraction | None = None
    wind: Wind | None = None
    gusts: Switch | None = None
    fences: Fences | None = None
    tiles: Tiles | None = None

    @property
    def moment(self) -> tuple[int, int]:
        """The step and the episode. One of the two is NEVER."""
        return self.at_step or NEVER, self.at_episode or NEVER

    @property
    def rules(self) -> dict[str, Any]:
        """The world's keys that it sets."""
        return {key: it for key, it in self if it is not None and not key.startswith("at_")}

    @property
    def when(self) -> str:
        if self.at_step is None:
            return tr("after episode {count:,}", count=self.at_episode)
        return tr("after step {count:,}", count=self.at_step)

    def is_due(self, steps: int, episodes: int) -> bool:
        step, episode = self.moment
        return steps >= step or episodes >= episode

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.at_step is None) == (self.at_episode is None):
            raise InputError(tr("A change needs either at_step or at_episode"))
        return self


def due_in_order(
    changes: Sequence[ScheduledChange], steps: int, episodes: int, lengths: np.ndarray | None = None
) -> tuple[int, ...]:
    """The places of the changes that are due by then, earliest first.

    Whether a step came before the end of an episode is told by the episodes' `lengths`. Without
    them, it is taken to have."""
    due = [place for place, it in enumerate(changes) if it.is_due(steps, episodes)]
    due.sort(key=lambda place: changes[place].moment)
    if lengths is not None and any(changes[place].at_step for place in due):
        due.sort(key=lambda it: changes[it].at_step or int(lengths[: changes[it].at_episode].sum()))
    return tuple(due)
