"""What a script did while it trained one table, in the numbers of an MDP's states and actions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gridlab.engine.wording.notation import entry_name
from gridlab.methods.records import NONE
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


@dataclass(eq=False)
class Record:
    world: MDP
    # [state, action], or [state, 1] for V. NaN stands for a dictionary's default that never showed,
    # and −∞ for an action that the state's row does not have.
    initial: np.ndarray
    writes: np.ndarray  # WRITE, in the order in which they were made
    order: tuple[int, ...]  # for each of the script's actions, the world's
    # STEP rows; a planner has none. `reward` is what the script learned from, which may be its own.
    # `next_state` is the row that the script was given, even at an end, or NONE if none was seen.
    steps: np.ndarray
    paid: np.ndarray  # for each step, the reward that the environment gave
    landed: np.ndarray  # for each step, where the move ended before any tile sent the agent on
    lines: Sequence[Line] = ()
    # If not, the table was compared before each step: writes that change nothing are missing, an
    # entry has at most one write between two steps, and the order of those writes is unknown.
    sees_every_write: bool = True
    tells_cuts: bool = True  # not so where one flag, `done`, stands for both an end and a cut
    declared: tuple[Declared, ...] = ()  # those nearest to the update first
    misfit: str = ""  # the first step that the world which was named cannot make
    doubt: str = ""  # why the record may mislead, so that it is neither right nor wrong
    assumption: str = ""  # what had to be taken for granted, so that it can be right but not wrong
    has_sure_rows: bool = True  # or else how its keys stand for states may have been misread
    remark: str = ""  # on how `world` was found
    transitions: np.ndarray | None = None  # a planner's own P, as `fitting.MOVE` in order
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

    @property
    def pays_itself(self) -> np.ndarray:
        """The steps whose reward is the script's own."""
        return np.flatnonzero(~np.isclose(self.steps["reward"], self.paid))

    def declared_values(self, parameter: str) -> list[float]:
        return [
            it.value for it in self.declared if it.parameter == parameter and 0 <= it.value <= 1
        ]

    def entry_name(self, entry: int) -> str:
        state, action = divmod(int(entry), self.initial.shape[1])
        return entry_name(self.world, state, action if self.learns_q else None)

    def entries_of(self, states: np.ndarray) -> np.ndarray:
        """[state, action]: the numbers of their entries."""
        return states[:, None] * self.initial.shape[1] + np.arange(self.initial.shape[1])

    def writers_before(self, entries: np.ndarray, write: np.ndarray | int) -> np.ndarray:
        """For each entry, its last write before the one with that index, or NONE."""
        keys, starts = self._by_entry, entries * _LONGER_THAN_ANY
        return (keys[np.searchsorted(keys, starts + write) - 1] - starts).clip(NONE)

    def values_before(self, entries: np.ndarray, write: np.ndarray | int) -> np.ndarray:
        writers = self.writers_before(entries, write)
        values = self.writes["new"][writers] if len(self.writes) else 0
        return np.where(writers == NONE, self.initial.flat[entries], values)

    def values_at(self, entries: np.ndarray, t: np.ndarray) -> np.ndarray:
        """Of entries, each after the writes that followed its own step `t`."""
        return self.values_before(entries, np.searchsorted(self.writes["t"], t, side="right"))

    @cached_property
    def _by_entry(self) -> np.ndarray:
        keys = self.written * _LONGER_THAN_ANY + np.arange(len(self.writes))
        return np.append(-(2**62), np.sort(keys))

    def with_default(self, value: float) -> Self:
        """In place of the initial values that never showed. It also fills in each write's `old`."""
        record = replace(self, initial=np.where(np.isnan(self.initial), value, self.initial))
        writes = self.writes.copy()
        writes["old"] = record.values_before(self.written, np.arange(len(writes)))
        return replace(record, writes=writes)
