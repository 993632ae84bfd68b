"""What the symbols of a map mean."""

import string
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.world.dynamics import MAX_REWARD

FLOOR, WALL, START, GOAL, CLIFF, HOLE = ".#SGCH"
TILE_SYMBOLS = (string.ascii_uppercase + string.digits + string.ascii_lowercase).replace(START, "")

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Reward = Annotated[Number, Field(ge=-MAX_REWARD, le=MAX_REWARD)]


class Tile(BaseModel):
    """A cell that pays a reward, moves the agent, or both."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    reward: Reward | None = None
    then: Literal["end", "start"] | tuple[int, int] | None = None
    when: Literal["enter", "leave"] = "enter"

    @field_validator("then", mode="before")
    @classmethod
    def _check_then(cls, then: object) -> object:
        is_cell = isinstance(then, list | tuple) and [type(part) for part in then] == [int, int]
        if is_cell or then in (None, "end", "start"):
            return then
        raise InputError(
            tr('must be "end", "start" or [row, column], not {value}', value=quoted(then))
        )

    @property
    def holds_agent(self) -> bool:
        """Whether the agent can stand here, and so act here."""
        return self.then is None or self.when == "leave"


BUILT_IN_TILES = {
    GOAL: Tile(then="end"),
    CLIFF: Tile(reward=-100, then="start"),
    HOLE: Tile(reward=0, then="end"),
}


def is_hazard(symbol: str, tile: Tile) -> bool:
    """Whether meeting this tile counts as a fall. A jump that costs is only a toll."""
    costs = tile.reward is not None and tile.reward < 0
    return symbol in (CLIFF, HOLE) or (symbol != GOAL and tile.then in ("end", "start") and costs)


def is_goal(symbol: str, tile: Tile) -> bool:
    return tile.then == "end" and not is_hazard(symbol, tile)
