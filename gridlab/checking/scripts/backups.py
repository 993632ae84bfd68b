"""A planner's backups, right or mistaken, redone from its own P and its own earlier values."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gridlab.checking.rounding import FLOAT32, rounding_errors
from gridlab.methods.policies import Mask
from gridlab.watching.record import Record

Array = np.ndarray

MOST_OUTCOMES = 2_000_000  # over all the backups that are redone


class Lookahead(NamedTuple):
    """How an action's value is summed over its outcomes."""

    is_in_place: bool = True  # or else it reads the values of the sweep before
    weights: Literal["chances", "none", "reward", "value", "last"] = "chances"
    discount: Literal["once", "twice", "both", "none", "reward"] = "once"
    counts_terminals: bool = False
    reads: Literal["next", "same"] = "next"
    has_reward: bool = True


MISTAKES: dict[str, dict] = {
    "gamma-twice": {"discount": "twice"},
    "terminal-counted": {"counts_terminals": True},
    "chances-left-out": {"weights": "none"},
    "gamma-left-out": {"discount": "none"},
    "reward-discounted": {"discount": "both"},
    "gamma-on-reward": {"discount": "reward"},
    "chance-on-reward-only": {"weights": "reward"},
    "chance-on-value-only": {"weights": "value"},
    "last-outcome-only": {"weights": "last"},
    "same-state": {"reads": "same"},
    "reward-left-out": {"has_reward": False},
}


class Redone:
    """Arrays with an item for each backup that is checked. A long record has only some checked."""

    def __init__(self, record: Record, most_outcomes: int = MOST_OUTCOMES) -> None:
        assert record.transitions is not None
        self.record, size = record, len(record.initial)
        self.rows = rows = record.transitions[
            np.argsort(record.transitions[["state", "action"]], kind="stable")
        ]
        self.actions = int(rows["action"].max()) + 1
        self._pairs = rows["state"] * self.actions + rows["action"]
        self.is_terminal = np.zeros(size, bool)
        self.is_terminal[rows["next_state"][rows["terminated"]]] = True

        writes = record.writes
        pairs = writes["state"] * self.actions + writes["action"]
        widths = (0, 1 if record.learns_q else self.actions)
        low, high = (np.searchsorted(self._pairs, pairs + it) for it in widths)
        # A terminal may be held at 0, whatever P says of it.
        is_held = self.is_terminal[writes["state"]] & (writes["new"] == 0)
        made = np.flatnonzero(
            writes["is_update"] & (high > low) & ~is_held & np.isfinite(writes["new"])
        )
        self.total = len(made)
        costs = (high - low)[made].cumsum() * record.initial.shape[1]
        if len(made) and costs[-1] > most_outcomes:  # the first ones, and some of all the others
            stride = int(2 * costs[-1] / most_outcomes) | 1
            made = made[(costs <= most_outcomes / 2) | (np.arange(len(made)) % stride == 0)]
        self.writes, self.states, self.new = made, writes["state"][made], writes["new"][made]
        counts = (high - low)[made]
        self._of = np.arange(len(made)).repeat(counts)  # the backup of each outcome
        self._rows = np.arange(len(self._of)) + (low[made] - counts.cumsum() + counts)[self._of]
        self._keys = self._of * self.actions + rows["action"][self._rows]
        self.offered = self._summed(np.ones(len(self._of))) > 0
        self._values: dict[tuple[bool, str], Array] = {}

    def terms(self, form: Lookahead) -> tuple[Array, Array]:
        """[backup, action]: the expected reward, and the expected next value."""
        chances, ends = self.rows["chance"][self._rows], self.rows["terminated"][self._rows]
        is_last = np.diff(self._keys, append=-1) != 0
        on_reward = {"none": 1, "value": 1, "last": chances * is_last}.get(form.weights, chances)
        on_value = {"none": 1, "reward": 1, "last": chances * is_last}.get(form.weights, chances)
        values = np.where(ends & (not form.counts_terminals), 0, self._read(form))
        rewards = self.rows["reward"][self._rows] * form.has_reward
        return self._summed(on_reward * rewards), self._summed(on_value * values)

    def q(self, form: Lookahead, gamma: float, terms: tuple[Array, Array] | None = None) -> Array:
        """[backup, action], with NaN for an action that the state lacks."""
        rewards, values = terms or self.terms(form)
        on_reward = gamma if form.discount in ("both", "reward") else 1
        on_value = {"twice": gamma**2, "none": 1, "reward": 1}.get(form.discount, gamma)
        return np.where(self.offered, on_reward * rewards + on_value * values, np.nan)

    def matches(self, candidates: Array, q: Array) -> Mask:
        """Whether each backup wrote each of `candidates`, [backup, candidate]."""
        slack = self._errors + 10 * FLOAT32 * np.fmax.reduce(np.abs(q), axis=1) + 1e-12
        return np.abs(candidates - self.new[:, None]) <= slack[:, None]

    @cached_property
    def _errors(self) -> Array:
        """Values that are short by chance, as in the first sweeps, only make this lenient."""
        is_rounded = len(np.unique(self.new)) > 20
        return rounding_errors(self.new) if is_rounded else FLOAT32 * np.abs(self.new)

    def _summed(self, of_outcomes: Array) -> Array:
        size = len(self.writes) * self.actions
        return np.bincount(self._keys, of_outcomes, size).reshape(-1, self.actions)

    def _read(self, form: Lookahead) -> Array:
        if (key := (form.is_in_place, form.reads)) not in self._values:
            record, columns = self.record, self.record.initial.shape[1]
            sweeps = np.append(0, record.sweeps)
            begins = sweeps[np.searchsorted(sweeps, self.writes, side="right") - 1]
            before = (self.writes if form.is_in_place else begins)[self._of]
            states = self.rows["next_state" if form.reads == "next" else "state"][self._rows]
            entries = states[:, None] * columns + np.arange(columns)
            values = record.values_before(entries, before[:, None]).max(axis=1)
            self._values[key] = np.nan_to_num(values, nan=0, neginf=0)
        return self._values[key]
