"""A record's steps as episodes, and its table as it stood before any write."""

from functools import cached_property, lru_cache

import numpy as np

from gridlab.checking.grammar import Array
from gridlab.checking.rounding import FLOAT32, rounding_errors
from gridlab.engine.experience import episode_ends
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.watching.record import Record


class Episodes:
    """Arrays with an item for each step. Only a step log has `flags`: its column `terminated`,
    where the record's steps have the truth."""

    def __init__(self, record: Record, flags: Mask | None = None) -> None:
        self.record, self.flags, self.is_log = record, flags, flags is not None
        self.steps = steps = record.steps
        self.is_last = episode_ends(steps)
        self.number = number = self.is_last.cumsum() - self.is_last
        self.begin, self.end = (np.searchsorted(number, number + it) for it in (0, 1))
        # One flag for both hides a step limit, which only the longest episodes can have met.
        lengths, reached = self.end - self.begin, steps["next_state"]
        is_end = steps["terminated"] & (lengths < lengths.max())
        terminals = np.setdiff1d(reached[is_end], [NONE, *np.unique(steps["state"])])
        is_end |= steps["terminated"] & np.isin(reached, terminals)
        self.is_unclear = self.is_last & ~is_end & (not record.tells_cuts)
        self.ends = steps["terminated"] & ~self.is_unclear
        self.fell = record.world.hazards[record.landed] & (record.landed != NONE)

        self.largest_reward = float(np.abs(steps["reward"]).max())
        self.actions = steps["action"] * record.learns_q
        self.taken = np.where(self.is_last & record.learns_q, NONE, np.roll(self.actions, -1))
        self.offered = record.initial != -np.inf
        self.offered[~self.offered.any(axis=1)] = True
        self.ever_taken = np.zeros_like(self.offered)
        self.ever_taken[steps["state"], self.actions] = True

        self.times = record.writes["t"].copy()
        self.updates = np.flatnonzero(record.writes["is_update"])
        self.new = np.append(record.writes["new"], np.nan)
        self.errors = np.append(rounding_errors(self.new[:-1]), 0)
        self._to_come = lru_cache(16)(lambda gamma, way: discounted(steps["reward"][::way], gamma))

    def values(
        self, entries: Array, before: Array | int, initial: float, since: Array | int = 0
    ) -> tuple[Array, Array]:
        """Of entries just before some writes, and how much of each may be rounding. `initial`
        stands for a first value that never showed. Writes before `since` are forgotten."""
        writers = self.record.writers_before(entries, before)
        first = np.nan_to_num(self.record.initial.take(entries), nan=initial, neginf=0)
        return (
            np.where(writers >= since, self.new[writers], first),
            np.where(writers >= since, self.errors[writers], FLOAT32 * np.abs(first)),
        )

    def rows(self, states: Array, before: Array, initial: float) -> Array:
        """[state, action]"""
        return self.values(self.record.entries_of(states), before[:, None], initial)[0]

    def after(self, t: Array) -> Array:
        """How many writes had been made when the step after step `t` was taken."""
        return np.searchsorted(self.times, t, side="right")

    def gap(self, t: Array) -> Array:
        """How many had been made before the first update that followed step `t`."""
        following = np.searchsorted(self.times[self.updates], t)
        return np.minimum(np.append(self.updates, len(self.new))[following], self.after(t))

    def in_episode(self, marked: Array) -> Mask:
        """For each step, whether its episode has any of the `marked` steps."""
        return np.isin(self.number, self.number[marked], kind="table")

    @cached_property
    def changes(self) -> Array:
        """The updates that moved a value. One that never showed is taken to be 0."""
        old = self.values(self.record.written[self.updates], self.updates, 0.0)[0]
        new = self.new[self.updates]
        return self.updates[(old != new) & ~np.isnan(new)]

    @cached_property
    def is_idle(self) -> Mask:
        """Whether the step's episode has no update."""
        if not self.is_log:
            made = self.updates if self.record.sees_every_write else self.changes
            return ~self.in_episode((self.times[made] - 1).clip(0))
        old, new = self.values(self.record.entries, self.updates, np.nan)[0], self.new[:-1]
        # A first value tells nothing until the initial one is known, which is 0 if others are.
        is_first = np.isnan(old) & ((new == 0) | self.in_episode((new == old) & (new != 0)))
        return ~self.in_episode(~((new == old) | is_first | np.isnan(new)))

    @cached_property
    def is_after_training(self) -> Mask:
        return np.logical_and.accumulate(self.is_idle[::-1])[::-1] & ~self.is_idle.all()

    @cached_property
    def may_be_test(self) -> Mask:
        """Any idle episode after training may, and a greedy one within it."""
        idle = np.flatnonzero(self.is_idle)
        q = self.rows(states := self.steps["state"][idle], self.after(idle), np.nan)
        is_better = (q > q[np.arange(len(idle)), self.actions[idle], None]) & self.offered[states]
        explores = self.in_episode(idle[is_better.any(axis=1) | (not self.record.learns_q)])
        return self.is_idle & ~explores & ~self.is_idle.all() | self.is_after_training

    @cached_property
    def starts_level(self) -> bool:
        """Whether the table begins with one value everywhere, and not at random."""
        if not self.is_log:
            return len(np.unique(self.record.initial[np.isfinite(self.record.initial)])) <= 3
        is_first = sums_within(np.ones(len(self.steps)), self.record.entries) == 1
        steps = self.steps[is_first & ~self.ends][:40]
        values = steps["value"][np.unique(steps["next_state"], return_index=True)[1]]
        repeats = np.unique(values, return_counts=True)[1].max(initial=0)
        return bool(repeats >= max(3, len(values) / 3))

    def rewards(self, first: Array, until: Array, kind: str, gamma: float) -> Array:
        """The part of a target that is made of the rewards of steps `first` to `until` − 1."""

        def summed(first: Array, until: Array, gamma: float = gamma, way: int = 1) -> Array:
            to_come = self._to_come(gamma, way)
            return to_come[first] - gamma ** (until - first) * to_come[until]

        def carried() -> Array:
            """The G that the episodes before have left behind."""
            begins, ends, left = self.begin[self.is_last], self.end[self.is_last], [0.0]
            for G, length in zip(summed(begins, ends), ends - begins, strict=True):
                left.append(G + gamma**length * left[-1])
            return gamma ** (until - first) * np.take(left, self.number[first])

        own, begin, count = self.steps["reward"][first], self.begin[first], len(self.steps)
        kinds = {
            "step": lambda: summed(first, until) if np.any(until - first > 1) else own,
            "own": lambda: own,
            "none": lambda: 0 * own,
            "negated": lambda: -own,
            "total": lambda: summed(begin, until, 1.0),
            "undiscounted": lambda: summed(first, until, 1.0),
            "but-own": lambda: summed(first + 1, until),
            "but-last": lambda: summed(first, until - 1),
            "whole": lambda: summed(begin, until),
            "from-start": lambda: gamma ** (first - begin) * summed(first, until),
            "reversed": lambda: summed(count - until, count - first, way=-1),
            "so-far": lambda: summed(count - 1 - first, count - begin, way=-1),
            "not-reset": lambda: summed(first, until) + carried(),
        }
        return kinds[kind]()


def discounted(rewards: Array, gamma: float) -> Array:
    """From each step on, R₁ + γ R₂ + … to the very end. One more item, 0, follows the last."""
    sums, reach = np.append(rewards, 0.0), 1
    while reach < len(sums) and gamma**reach > 1e-300:  # each round doubles the rewards in a sum
        sums[:-reach] += gamma**reach * sums[reach:]
        reach *= 2
    return sums


def sums_within(numbers: Array, groups: Array) -> Array:
    """For each item, the sum of those in its group up to and including itself."""
    order = np.argsort(groups, kind="stable")
    sums, in_order = np.cumsum(numbers[order], dtype=float), groups[order]
    within = np.empty(len(order))
    within[order] = sums - np.append(0, sums)[np.searchsorted(in_order, in_order)]
    return within
