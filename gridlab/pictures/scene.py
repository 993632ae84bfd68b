"""Everything that a picture of the world can show, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridlab.pictures.color_scale import ColorScale
from gridlab.world.grid import World

# A state and one of its actions, or None for the whole cell.
Entry = tuple[int, int | None]


class Move(NamedTuple):
    """One step. Where `next_state` is not `landed`, a tile sent the agent on."""

    state: int
    landed: int
    next_state: int
    fell: bool = False
    action: int | None = None  # gives a bump its direction


class Flag(NamedTuple):
    """Cells that something is said about, and the few words for it in the legend."""

    text: str
    states: Sequence[int]


@dataclass(frozen=True, eq=False)
class Scene:
    """Arrays are indexed by state, walls included, and must not change once they are given."""

    world: World
    # [state, action] is drawn as triangles, [state] as whole cells. NaN is left blank.
    values: np.ndarray | None = None
    scale: ColorScale | None = None  # fitted to the values if not given
    legend: str = ""  # what the values are: "Q", "V", "Visits"
    tried: NDArray[np.bool_] | None = None  # shaped like `values`
    arrows: NDArray[np.bool_] | None = None  # [state, action], with all tied actions
    wrong: NDArray[np.bool_] | None = None  # [state]: marked with a cross
    untried: NDArray[np.bool_] | None = None  # [state]: marked with a question mark
    problems: Sequence[int] = ()  # states
    flags: Sequence[Flag] = ()
    updated: Sequence[Entry] = ()
    source: Sequence[Entry] = ()
    traces: Sequence[tuple[int, int | None, float]] = ()  # state, action, strength
    planned: Sequence[Entry] = ()
    agent: int | None = None  # a state
    move: Move | None = None  # the step that brought the agent there
    trail: Sequence[Move] = ()  # oldest first; fades with age
    route: Sequence[Move] = ()  # drawn at full strength
    marked: Sequence[Move] = ()  # the steps whose rewards are in the target
    labels: Mapping[int, str] = field(default_factory=dict)  # by state
    selection: Entry | None = None
    rulers: bool = True  # False leaves out the row and column numbers, for a small map
    arrows_name: str = ""  # what the legend calls the arrows and the route
    route_name: str = ""
    policy_first: bool = False  # large arrows and a bold route, and no numbers
    decimals: int | None = None  # by default, as many as there is room for
    legend_lines: int = 1

    @property
    def flagged(self) -> list[int]:
        return [int(state) for flag in self.flags for state in flag.states]
