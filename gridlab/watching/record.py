"""What a script did while it trained one table, in the numbers of an MDP's states and actions."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gridlab.world import MDP

WRITE = np.dtype(
    [
        ("t", "i8"),  # the steps taken before it; a planner has none, and counts its backups
        ("state", "i8"),
        ("action", "i8"),  # 0 in a table of V
        ("old", "f8"),
        ("new", "f8"),
        ("line", "i8"),  # an index into `Record.lines`, or NONE
        ("is_update", "?"),  # not so where the script only sets a value, as in `V[goal] = 0`
    ]
)

# A row of a planner's own P, as the script has it: a terminal may have rows too.
TRANSITION = np.dtype(
    [
        ("state", "i8"),
        ("action", "i8"),
        ("chance", "f8"),
        ("next_state", "i8"),
        ("reward", "f8"),
        ("terminated", "?"),
    ]
)

_LONGER_THAN_ANY = 2**32  # writes


class Line(NamedTuple):
    file: str  # relative to the script's folder
    number: int
    cell: int | None  # among a notebook's code cells, from 1
    text: str


class Declared(NamedTuple):
    """A variable of the script's whose name says what it is for."""

    parameter: str  # "gamma", "alpha" or "epsilon"
    name: str
    value: float  # at the training's first update


class Misfit(NamedTuple):
    """The first step that the world which was named cannot make."""

    t: int  # from 1; 0 for a planner, whose P differs
    text: str


@dataclass(frozen=True, eq=False)
class Record:
    world: MDP
    # STEP rows; a planner has none. `reward` is what the script learned from, which may be its own.
    # `next_state` is the row that the script was given, even at an end, or NONE if none was seen.
    steps: np.ndarray
    # [state, action], or [state, 1] for V. NaN stands for a dictionary's default that never showed,
    # and −∞ for an action that the state's row does not have.
    initial: np.ndarray
    writes: np.ndarray  # WRITE, in the order in which they were made
    paid: np.ndarray  # for each step, the reward that the environment gave
    landed: np.ndarray  # for each step, where the move ended before any tile sent the agent on
    order: tuple[int, ...]  # for each of the script's actions, the world's
    lines: tuple[Line, ...] = ()
    # If not, the table was compared before each step: writes that change nothing are missing, an
    # entry has at most one write between two steps, and the order of those writes is unknown.
    sees_every_write: bool = True
    tells_cuts: bool = True  # not so where one flag, `done`, stands for both an end and a cut
    declared: tuple[Declared, ...] = ()  # those nearest to the update first
    misfit: Misfit | None = None
    doubt: str = ""  # why the record may mislead, so that it is neither right nor wrong
    assumption: str = ""  # what had to be taken for granted, so that it can be right but not wrong
    remarks: tuple[str, ...] = ()  # on how `world` was found
    transitions: np.ndarray | None = None  # TRANSITION, for a planner
    sweeps: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # each one's first write
    # A planner's variable `policy` as [state, action] chances, by the write from which it holds.
    policies: dict[int, np.ndarray] = field(default_factory=dict)

    @property
    def learns_q(self) -> bool:
        return self.initial.shape[1] > 1

    @cached_property
    def entries(self) -> np.ndarray:
        """For each step, the number of its entry, counted row by row through the table."""
        return self.steps["state"] * self.initial.shape[1] + self.steps["action"] * self.learns_q

    @cached_property
    def written(self) -> np.ndarray:
        """The same for each write."""
        return self.writes["state"] * self.initial.shape[1] + self.writes["action"]

    def values_before(self, entries: np.ndarray, write: np.ndarray) -> np.ndarray:
        """Of entries, each just before the write with that index."""
        keys, values = self._by_entry
        places = np.searchsorted(keys, entries * _LONGER_THAN_ANY + write) - 1
        is_written = keys[places] // _LONGER_THAN_ANY == entries
        return np.where(is_written, values[places], self.initial.flat[entries])

    def values_at(self, entries: np.ndarray, t: np.ndarray) -> np.ndarray:
        """Of entries, each after the writes that followed its own step `t`."""
        return self.values_before(entries, np.searchsorted(self.writes["t"], t, side="right"))

    @cached_property
    def _by_entry(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.written, kind="stable")
        keys = self.written[order] * _LONGER_THAN_ANY + order
        return np.append(-1, keys), np.append(np.nan, self.writes["new"][order])

    def with_default(self, value: float) -> Self:
        """In place of the initial values that never showed. It also fills in each write's `old`."""
        record = replace(self, initial=np.where(np.isnan(self.initial), value, self.initial))
        writes = self.writes.copy()
        writes["old"] = record.values_before(self.written, np.arange(len(writes)))
        return replace(record, writes=writes)
