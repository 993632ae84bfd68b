"""The updates that an n-step or Monte Carlo rule, right or mistaken, makes of a record's steps.

Each is redone from the script's own table as it stood, so one mistake does not spoil the rest.
"""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gridlab.methods.records import NONE
from gridlab.watching.record import Record

TOLERANCE = 2e-6  # of the numbers involved, which allows for float32
WHOLE_EPISODE = 2**40  # Monte Carlo's n


class ReturnRule(NamedTuple):
    n: int
    # What the book leaves open.
    visits: Literal["every", "first"] = "every"
    is_backward: bool = False  # the updates that wait for the end are made newest first
    is_late: bool = False  # each is made only after the next step has been taken
    is_batched: bool = False  # they wait until the script next writes to its table
    cuts: Literal["unchecked", "ends", "skipped"] = "unchecked"  # what is learned at a cut
    estimate: str = "sample"
    mistake: str | None = None


class ReturnUpdates:
    """Arrays with an item for each update, sorted by the step that it follows, then by entry, and
    then in the order of making. A *write* is all the updates of one entry after one step."""

    def __init__(self, record: Record, rule: ReturnRule) -> None:
        self.record, self.rule, steps = record, rule, record.steps
        rows, episodes = np.arange(len(steps)), steps["episode"]
        begins = np.searchsorted(episodes, episodes)
        ends = np.searchsorted(episodes, episodes, side="right")
        until = np.minimum(rows + rule.n, ends)
        t = np.minimum(until + rule.is_late, ends)
        entries, is_cut = record.entries, ~steps["terminated"][ends - 1]
        change_times = np.unique(record.changes["t"])
        is_made = _counted_visits(rule, steps, entries)
        if rule.cuts == "skipped":
            is_made &= ~is_cut | (rows + rule.n + rule.is_late <= ends)
        is_made &= begins < change_times.max(initial=0)  # later episodes are tests
        if rule.mistake == "tail-skipped":
            is_made &= rows + rule.n <= ends
        if rule.mistake == "short-episodes-skipped":
            is_made &= begins + rule.n <= ends
        if rule.is_batched:
            t = np.append(change_times, len(steps))[np.searchsorted(change_times, t)]

        rows = rows[is_made]
        turns = -rows if rule.is_backward else rows
        self.first = first = rows[np.lexsort((turns, entries[rows], t[rows]))]
        self.t, self.entry, self.begin = t[first], entries[first], begins[first]
        self.until, self.span = until[first], (until - np.arange(len(steps)))[first]
        self.is_at_end = self.until == ends[first]
        self.is_at_cut = is_cut[first] & (self.t == ends[first])
        self.is_checked = ~self.is_at_cut | ((rule.cuts == "ends") & (self.t < len(steps)))
        keys = self.t * record.initial.size + self.entry
        self.writes = np.flatnonzero(np.diff(keys, prepend=-1))  # the first update of each
        self.sizes = np.diff(self.writes, append=len(keys))
        self.keys = keys[self.writes]
        self.before, self.after = (
            record.values_at(self.entry[self.writes], self.t[self.writes] - lag) for lag in (1, 0)
        )

    @cached_property
    def counts(self) -> np.ndarray:
        """Which of its entry's updates each is, from 1."""
        by_state = self.rule.mistake == "counted-by-state"
        counted = self.record.steps["state"][self.first] if by_state else self.entry
        turns = -self.first if self.rule.is_backward else self.first
        order = np.lexsort((turns, self.t, counted))
        counts = np.empty(len(order))
        counts[order] = 1 + np.arange(len(order)) - np.searchsorted(counted[order], counted[order])
        return counts

    @cached_property
    def next_values(self) -> np.ndarray:
        """[update, action], of the state after its last reward."""
        columns = self.record.initial.shape[1]
        entries = self.source_state[:, None] * columns + np.arange(columns)
        return self.record.values_at(entries, self.t[:, None] - 1)

    @property
    def source_state(self) -> np.ndarray:
        return self.record.steps["next_state"][self.until - 1]

    @cached_property
    def source_action(self) -> np.ndarray:
        if self.rule.estimate == "max" or self.rule.mistake == "max-for-sample":
            return self.next_values.argmax(axis=1)
        taken = np.append(self.record.steps["action"], NONE)[self.until]
        return np.where(self.is_at_end | (not self.record.learns_q), 0, taken)

    @cached_property
    def estimates(self) -> np.ndarray:
        if self.rule.n == WHOLE_EPISODE or self.rule.mistake == "future-left-out":
            return np.zeros(len(self.t))
        values = self.next_values[np.arange(len(self.t)), self.source_action]
        return np.where(self.is_at_end & (self.rule.mistake != "terminal-bootstrapped"), 0, values)

    def discounts(self, gamma: float) -> np.ndarray:
        powers = {"estimate-discounted-once": 1, "estimate-undiscounted": 0}
        return gamma ** np.broadcast_to(powers.get(self.rule.mistake or "", self.span), len(self.t))

    def targets(self, gamma: float) -> np.ndarray:
        return self.rewards(gamma) + self.discounts(gamma) * self.estimates

    def rewards(self, gamma: float) -> np.ndarray:
        """The part of each target that is made of rewards."""
        rewards, first, until = self.record.steps["reward"], self.first, self.until
        match self.rule.mistake:
            case "reward-only":
                return rewards[first]
            case "reward-discounted":
                return gamma * summed(rewards, gamma, first, until)
            case "gamma-on-reward":
                return gamma * summed(rewards, 1.0, first, until)
            case "rewards-undiscounted":
                return summed(rewards, 1.0, first, until)
            case "own-reward-missed":
                return summed(rewards, gamma, first + 1, until)
            case "last-reward-missed":
                return summed(rewards, gamma, first, until - 1)
            case "whole-return":
                return summed(rewards, gamma, self.begin, until)
            case "discounted-from-start":
                return gamma ** (first - self.begin) * summed(rewards, gamma, first, until)
            case "discounts-reversed":
                return summed(rewards[::-1], gamma, len(rewards) - until, len(rewards) - first)
            case "return-so-far":
                last = len(rewards) - 1
                return summed(rewards[::-1], gamma, last - first, last + 1 - self.begin)
            case "return-not-reset":
                return summed(rewards, gamma, first, until) + self._carried(gamma)
        return summed(rewards, gamma, first, until)

    def _carried(self, gamma: float) -> np.ndarray:
        begins, places, episode = np.unique(self.begin, return_index=True, return_inverse=True)
        ends, carried = self.until[places], [0.0]
        returns = summed(self.record.steps["reward"], gamma, begins, ends)
        for G, discount in zip(returns.tolist(), (gamma ** (ends - begins)).tolist(), strict=True):
            carried.append(G + discount * carried[-1])
        return gamma**self.span * np.array(carried)[episode]

    def line(self, old: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The new value is the first of these plus α times the second."""
        match self.rule.mistake:
            case "old-value-kept":
                return old, targets
            case "assigned-not-added":
                return 0 * old, targets - old
            case "error-reversed":
                return old, old - targets
        return old, targets - old

    def redo(self, targets: np.ndarray, alphas: np.ndarray) -> "Redone":
        old, new = np.empty((2, len(targets)))
        values, going = self.before.copy(), np.arange(len(self.writes))
        scales = np.abs(values)
        with np.errstate(all="ignore"):
            for turn in range(self.sizes.max(initial=0)):
                going = going[self.sizes[going] > turn]
                made = self.writes[going] + turn
                base, direction = self.line(values[going], targets[made])
                old[made] = values[going]
                values[going] = new[made] = base + alphas[made] * direction
                scales[going] = np.maximum(scales[going], np.abs(targets[made]) + np.abs(new[made]))
            slack = self.slack(scales) * np.sqrt(self.sizes)
            is_wrong = (np.abs(values - self.after) > slack) & self.is_checked[self.writes]
        return Redone(self, targets, alphas, old, new, is_wrong)

    def slack(self, scales: np.ndarray) -> np.ndarray:
        return TOLERANCE * scales + 1e-9 * self._largest_reward

    @cached_property
    def _largest_reward(self) -> float:
        return float(np.abs(self.record.steps["reward"]).max(initial=0))

    @cached_property
    def strays(self) -> np.ndarray:
        """The script's changes that the rule does not make."""
        changes, record = self.record.changes, self.record
        entries = changes["state"] * record.initial.shape[1] + changes["action"]
        is_stray = ~np.isin(changes["t"] * record.initial.size + entries, self.keys)
        return changes[is_stray & ~record.ends_at(changes["state"])]


class Redone(NamedTuple):
    updates: ReturnUpdates
    targets: np.ndarray
    alphas: np.ndarray
    old: np.ndarray
    new: np.ndarray
    is_wrong: np.ndarray  # for each write

    @property
    def faults(self) -> int:
        return int(self.is_wrong.sum()) + len(self.updates.strays)

    def would_show_an_estimate(self, gamma: float) -> np.ndarray:
        """For each update: whether Q(S′,A′) would move it by more than rounding, for any A′."""
        updates = self.updates
        least = self.alphas * updates.discounts(gamma) * np.abs(updates.next_values).min(axis=1)
        return least > 100 * updates.slack(np.abs(self.old) + np.abs(self.targets))

    @property
    def first_fault(self) -> int:
        """The step after which it shows. With no fault, one that lies beyond the record."""
        updates = self.updates
        times = np.append(updates.t[updates.writes[self.is_wrong]], updates.strays["t"])
        return int(times.min(initial=len(updates.record.steps) + 1))


def _counted_visits(rule: ReturnRule, steps: np.ndarray, entries: np.ndarray) -> np.ndarray:
    if rule.visits == "every":
        return np.ones(len(steps), bool)
    visited = steps["state"] if rule.mistake == "first-visit-by-state" else entries
    keys = steps["episode"] * (visited.max() + 1) + visited
    way = -1 if rule.mistake == "last-visit" else 1
    counted = np.zeros(len(steps), bool)
    counted[::way][np.unique(keys[::way], return_index=True)[1]] = True
    return counted


def summed(rewards: np.ndarray, gamma: float, first: np.ndarray, until: np.ndarray) -> np.ndarray:
    """rewards[first] + γ rewards[first + 1] + …, short of rewards[until]."""
    from scipy.signal import lfilter  # slow to import, and one-step methods do without it

    to_come = np.append(lfilter([1], [1, -gamma], rewards[::-1])[::-1], 0)
    return to_come[first] - gamma ** (until - first) * to_come[until]
