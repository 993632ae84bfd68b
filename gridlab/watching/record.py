"""What a script did while it trained one table, in gridlab's numbers for states and actions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gridlab.world.action_orders import Order
from gridlab.world.grid import World

# An entry that differed between step t, counted from 1, and the next step. The action is 0 in a
# table of V. An entry that was written twice in that time has one row.
CHANGE = np.dtype([("t", "i8"), ("state", "i8"), ("action", "i8"), ("old", "f8"), ("new", "f8")])

_LONGER_THAN_ANY = 2**32  # steps


@dataclass(frozen=True, eq=False)
class Record:
    world: World
    # STEP rows, whose moves are possible in `world`. `value` is Q(S,A) just before the next step.
    steps: np.ndarray
    landed: np.ndarray  # for each, where the move ended before any tile sent the agent on
    # [state, action], or [state, 1] for V. NaN stands for a dictionary's default that never showed.
    initial: np.ndarray
    changes: np.ndarray  # CHANGE, in order of t
    order: Order  # for each of the script's actions, ours
    tells_cuts: bool  # not so where one flag, `done`, stands for both an end and a cut
    differs_from_given: bool  # whether `world` has other rules than the one that was named
    remarks: tuple[str, ...]  # on how `world` was found

    @property
    def learns_q(self) -> bool:
        return self.initial.shape[1] > 1

    @cached_property
    def entries(self) -> np.ndarray:
        """For each step, the number of its entry, counted row by row through the table."""
        return self.steps["state"] * self.initial.shape[1] + self.steps["action"] * self.learns_q

    def values_at(self, entries: np.ndarray, t: np.ndarray) -> np.ndarray:
        """Of entries, each after the changes that followed its own step `t`."""
        keys, values = self._by_entry
        places = np.searchsorted(keys, entries * _LONGER_THAN_ANY + t, side="right") - 1
        is_changed = keys[places] // _LONGER_THAN_ANY == entries
        return np.where(is_changed, values[places], self.initial.flat[entries])

    @cached_property
    def _by_entry(self) -> tuple[np.ndarray, np.ndarray]:
        changes = self.changes
        changed = changes["state"] * self.initial.shape[1] + changes["action"]
        order = np.argsort(changed, kind="stable")
        keys = (changed * _LONGER_THAN_ANY + changes["t"])[order]
        return np.append(-1, keys), np.append(np.nan, changes["new"][order])

    def ends_at(self, states: np.ndarray) -> np.ndarray:
        """Whether each is a terminal, whose entries no rule should read."""
        return ~self.world.has_actions[states]

    def with_changes(self, changes: np.ndarray) -> Self:
        """Fills in their old values, and drops those that then change nothing."""
        entries = changes["state"] * self.initial.shape[1] + changes["action"]
        changes = changes.copy()
        changes["old"] = replace(self, changes=changes).values_at(entries, changes["t"] - 1)
        return replace(self, changes=changes[changes["old"] != changes["new"]])

    def with_default(self, value: float) -> Self:
        """In place of the initial values that never showed."""
        if not np.isnan(self.initial).any():
            return self
        initial = np.where(np.isnan(self.initial), value, self.initial)
        return replace(self, initial=initial).with_changes(self.changes)

    def beginning(self, changes: int) -> Self:
        """The first episodes, which hold at least so many changes."""
        if len(self.changes) <= changes:
            return self
        episodes = self.steps["episode"]
        end = np.searchsorted(episodes, episodes[self.changes["t"][changes] - 1], side="right")
        made = self.changes[self.changes["t"] <= end]
        return replace(self, steps=self.steps[:end], landed=self.landed[:end], changes=made)
