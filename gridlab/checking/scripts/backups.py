"""A planner's backups, right or mistaken, redone from its own P and its own earlier values."""

from itertools import product
from typing import NamedTuple

import numpy as np

from gridlab.checking.grammar import DISCOUNTS, Array, Formula
from gridlab.checking.rounding import FLOAT32, rounding_errors
from gridlab.methods.policies import Mask, even_policy
from gridlab.watching.record import Record

MOST_TIED = 6  # actions, of which every even choice is tried as the policy


class Backup(NamedTuple):
    form: Formula  # whose estimate says how the actions' values become one: "max", "policy" …
    gamma: float
    is_in_place: bool  # or else it reads the values of the sweep before


class Redone:
    """Arrays with an item for each backup that is checked. Of a long record only some are, with
    about `most` outcomes in all. `policy` is one that was asked for."""

    def __init__(self, record: Record, policy: Array | None, most: int) -> None:
        assert record.transitions is not None
        self._record, self._policy, writes = record, policy, record.writes
        self.rows = rows = record.transitions
        self._actions = int(rows["action"].max()) + 1
        self.is_terminal = np.isin(range(len(record.initial)), rows["reached"][rows["may_end"]])
        pairs, wanted = (it["state"] * self._actions + it["action"] for it in (rows, writes))
        widths = 0, 1 if record.learns_q else self._actions
        low, high = (np.searchsorted(pairs, wanted + it) for it in widths)
        # A terminal may be held at 0, whatever P says of it.
        is_held = self.is_terminal[writes["state"]] & (writes["new"] == 0)
        is_backup = writes["is_update"] & (high > low) & np.isfinite(writes["new"])
        made = np.flatnonzero(is_backup & ~is_held)
        costs = (high - low)[made].cumsum() * record.initial.shape[1]
        self.is_whole = not len(made) or costs[-1] <= most
        if not self.is_whole:  # the first ones, and some of all the others
            stride = int(2 * costs[-1] / most) | 1
            made = made[(costs <= most / 2) | (np.arange(len(made)) % stride == 0)]
        self.writes, self.states, self.new = made, writes["state"][made], writes["new"][made]
        # Values that are short by chance, as in the first sweeps, would make this too lenient.
        is_varied = len(np.unique(self.new)) > 20
        self._errors = rounding_errors(self.new) if is_varied else FLOAT32 * np.abs(self.new)

        counts = (high - low)[made]
        self._of = np.arange(len(made)).repeat(counts)  # the backup of each outcome
        self._outcomes = rows[
            np.arange(len(self._of)) + (low[made] - counts.cumsum() + counts)[self._of]
        ]
        self._keys = self._of * self._actions + self._outcomes["action"]
        self._offered = self._summed(np.ones(len(self._of))) > 0
        self._terms: dict[tuple, tuple[Array, Array]] = {}

    def terms(self, rule: Backup) -> tuple[Array, Array]:
        """[backup, action]: the expected reward, and the expected next value."""
        form, record, outcomes = rule.form, self._record, self._outcomes
        follows = record.learns_q and form.estimate == "policy"
        key = form.state, form.stops, form.weights, rule.is_in_place, follows
        if key not in self._terms:
            sweeps = np.append(0, record.sweeps)
            begins = sweeps[np.searchsorted(sweeps, self.writes, side="right") - 1]
            before = (self.writes if rule.is_in_place else begins)[self._of, None]
            states = outcomes["reached" if form.state == "next" else "state"]
            q = np.nan_to_num(record.values_before(record.entries_of(states), before), neginf=0)
            values = (q * self._chances(states, before[:, 0])).sum(1) if follows else q.max(1)
            values[outcomes["may_end"] & (form.stops == "terminal")] = 0
            is_last = np.diff(self._keys, append=-1) != 0
            p = outcomes["weight"] * (is_last | (form.weights != "last"))
            rewards = outcomes["reward"] * (1 if form.weights in ("none", "value") else p)
            values *= 1 if form.weights in ("none", "reward") else p
            self._terms[key] = self._summed(rewards), self._summed(values)
        return self._terms[key]

    def q(self, rule: Backup) -> Array:
        """[backup, action], with NaN for an action that the state lacks."""
        rewards, values = self.terms(rule)
        R, F = DISCOUNTS[rule.form.discount][1](rewards, rule.gamma, 1, values, 0)
        return np.where(self._offered, R * (rule.form.reward == "step") + F, np.nan)

    def candidates(self, rule: Backup) -> Array:
        """[backup, candidate]: the values that it may write. Of a policy that was not given, these
        are each action, each even choice among them, and last the script's own variable."""
        q, mix = self.q(rule), "max" if self._record.learns_q else rule.form.estimate
        known = np.nan_to_num(q)
        mixes = {"max": np.fmax.reduce(q, axis=1), "min": np.fmin.reduce(q, axis=1)}
        mixes |= {"sum": known.sum(axis=1), "mean": known.sum(axis=1) / self._offered.sum(axis=1)}
        followed = (known * self._chances(self.states, self.writes)[:, : self._actions]).sum(axis=1)
        mixes |= {} if self._policy is None else {"policy": followed}
        if mix in mixes:
            return mixes[mix][:, None]
        found = [q, mixes["mean"]]
        if self._actions <= MOST_TIED:
            tied = np.array([*product((False, True), repeat=self._actions)][1:])
            found.append(np.where(~self._offered @ tied.T, np.nan, known @ even_policy(tied).T))
        return np.column_stack([*found, followed])

    def matches(self, rule: Backup, candidates: Array | None = None) -> Mask:
        """[backup, candidate]: whether it wrote that."""
        slack = self._errors + 10 * FLOAT32 * np.fmax.reduce(np.abs(self.q(rule)), axis=1) + 1e-12
        candidates = self.candidates(rule) if candidates is None else candidates
        return np.abs(candidates - self.new[:, None]) <= slack[:, None]

    def holds(self, rule: Backup) -> Mask:
        return np.asarray(self.matches(rule).any(axis=1))

    def correct(self, rule: Backup) -> Array:
        """Where the policy is not known, under the one that comes nearest."""
        candidates = self.candidates(rule)
        misses = np.nan_to_num(np.abs(candidates - self.new[:, None]), nan=np.inf)
        return candidates[np.arange(len(misses)), misses.argmin(axis=1)]

    def gains(self, rule: Backup) -> Array:
        """[state]: how much better than the last policy its best action is, in the end."""
        record, states = self._record, np.arange(len(self._record.initial))
        if record.learns_q:
            q = record.values_before(record.entries_of(states), end := len(record.writes))
            q = np.where(record.world.allowed, q, np.nan)
            chances = self._chances(states, 0 * states + end)
            return np.fmax.reduce(q, axis=1) - np.nansum(q * chances, axis=1)
        gains = np.zeros(len(states))
        gains[self.states] = np.fmax.reduce(self.q(rule), axis=1) - self.new  # the last one stays
        return gains

    def _chances(self, states: Array, writes: Array) -> Array:
        """Of the policy that was asked for, or the script's own at these writes, or the random."""
        own = self._record.policies or {0: even_policy(self._record.world.allowed)}
        policies = own if self._policy is None else {0: self._policy}
        since = np.searchsorted([*policies], writes, side="right").clip(1) - 1
        return np.array([*policies.values()])[since, states]

    def _summed(self, of_outcomes: Array) -> Array:
        size = len(self.writes) * self._actions
        return np.bincount(self._keys, of_outcomes, size).reshape(-1, self._actions)
