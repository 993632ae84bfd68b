"""Everything that a picture of the world can show, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridlab.pictures.color_scale import ColorScale
from gridlab.world import MDP

# A state and one of its actions, or None for the state as a whole.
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

    world: MDP
    # [state, action] is drawn as triangles, [state] as whole cells. NaN is left blank.
    values: np.ndarray | None = None
    scale: ColorScale | None = None  # fitted to the values if not given
    legend: str = ""  # what the values are: "Q", "V", "Visits"
    tried: NDArray[np.bool_] | None = None  # shaped like `values`
    arrows: NDArray[np.bool_] | None = None  # [state, action], with all tied actions
    chances: np.ndarray | None = None  # [state, action], of a policy that weighs its actions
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
    legend_lines: int = 1  # 0 leaves the legend out
    # These are for the pictures that are no map.
    earlier: Sequence[tuple[str, np.ndarray]] = ()  # a planner's V after some sweeps, with names
    acting: int | None = None  # the state in which the next action is taken
    focus: int | None = None  # the state to show, where not all can be shown
    dragged: tuple[int, complex] | None = None  # a state of a graph, and where it is held
    header: float = 0  # pixels to leave free for a canvas's choosers

    @property
    def flagged(self) -> list[int]:
        return [int(state) for flag in self.flags for state in flag.states]

    @property
    def has_legend(self) -> bool:
        is_wanted = self.rulers or (bool(self.legend) and self.values is not None)
        return is_wanted and self.legend_lines > 0

    @property
    def has_q(self) -> bool:
        return self.values is not None and self.values.ndim == 2

    @property
    def has_untried(self) -> bool:
        if self.tried is None:
            return False
        exists = self.world.has_actions if self.tried.ndim == 1 else self.world.allowed
        return bool((exists & ~self.tried).any())

    @cached_property
    def known_values(self) -> np.ndarray:
        """The values, with NaN for those that are missing or untried."""
        if self.values is None:
            return np.full(self.world.size, np.nan)
        return self.values if self.tried is None else np.where(self.tried, self.values, np.nan)

    @property
    def followed(self) -> int | None:
        """Where things are happening: the agent's state, its last one, or a planner's."""
        states = self.agent, self.move and self.move.state, *(it[0] for it in self.updated)
        return next((s for s in states if s is not None and self.world.allowed[s].any()), None)

    def chosen(self, state: int) -> list[int]:
        """The actions of the policy."""
        if self.arrows is None:
            return []
        return np.flatnonzero(self.arrows[state] & self.world.allowed[state]).tolist()
