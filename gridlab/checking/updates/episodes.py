"""A record's steps as episodes, and its table as it stood before any write."""

from functools import cached_property, lru_cache

import numpy as np

from gridlab.checking.rounding import FLOAT32, rounding_errors
from gridlab.engine.experience import episode_ends
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.watching.record import Record

Array = np.ndarray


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
        self.totals = sums_within(steps["reward"], number)
        self.largest_reward = float(np.abs(steps["reward"]).max())

        self.columns = record.initial.shape[1]
        self.actions = steps["action"] * record.learns_q
        self.taken = np.where(self.is_last & record.learns_q, NONE, np.roll(self.actions, -1))
        self.offered = record.initial != -np.inf
        self.offered[~self.offered.any(axis=1)] = True
        self.ever_taken = np.zeros_like(self.offered)
        self.ever_taken[steps["state"], self.actions] = True

        self.updates = np.flatnonzero(record.writes["is_update"])
        self._first = np.where(record.initial == -np.inf, 0, record.initial)
        self.new = np.append(record.writes["new"], np.nan)
        self.errors = np.append(rounding_errors(self.new[:-1]), 0)
        self._by_entry = np.append(np.argsort(record.written, kind="stable"), NONE)
        self._keys = record.written[self._by_entry[:-1]] * len(self.new) + self._by_entry[:-1]
        self._to_come = lru_cache(16)(self._rewards_to_come)

    def values(
        self, entries: Array, before: Array | int, initial: float, since: Array | int = 0
    ) -> tuple[Array, Array]:
        """Of entries just before some writes, and how much of each may be rounding. `initial`
        stands for a first value that never showed. Writes before `since` are forgotten."""
        starts = entries * len(self.new)
        places = np.searchsorted(self._keys, starts + before) - 1
        writers = self._by_entry[places]
        is_written = (writers >= since) & (places >= np.searchsorted(self._keys, starts))
        first = self._first.take(entries)
        first = np.where(np.isnan(first), initial, first)
        return (
            np.where(is_written, self.new[writers], first),
            np.where(is_written, self.errors[writers], FLOAT32 * np.abs(first)),
        )

    def rows(
        self, states: Array, before: Array | int, initial: float, since: Array | int = 0
    ) -> tuple[Array, Array]:
        """The same for all of some states' entries, [action, state]."""
        entries = states * self.columns + np.arange(self.columns)[:, None]
        values, errors = self.values(entries, before, initial, since)
        return np.where(states == NONE, np.nan, values), errors

    def after(self, t: Array) -> Array:
        """How many writes had been made when the step after step `t` was taken."""
        return np.searchsorted(self._times, t, side="right")

    def gap(self, t: Array) -> Array:
        """How many had been made before the first update that followed step `t`."""
        following = np.searchsorted(self._times[self.updates], t)
        return np.minimum(np.append(self.updates, len(self.new))[following], self.after(t))

    def in_episode(self, marks: Mask) -> Mask:
        """For each step, whether any step of its episode is marked."""
        return (np.bincount(self.number, marks) > 0)[self.number]

    @cached_property
    def changes(self) -> Array:
        """The updates that moved a value. One that never showed is taken to be 0."""
        old = self.values(self.record.written[self.updates], self.updates, 0.0)[0]
        new = self.new[self.updates]
        return self.updates[(old != new) & ~np.isnan(new)]

    @cached_property
    def is_idle(self) -> Mask:
        """Whether the step's episode has no update."""
        made = self.updates if self.record.sees_every_write else self.changes
        is_made = np.zeros(len(self.steps), bool)
        is_made[(self._times[made] - 1).clip(0)] = True
        if self.is_log:
            rows, new = np.arange(len(self.steps)), self.new[:-1]
            old = self.values(self.record.entries, rows, np.nan)[0]
            # A first value tells nothing until the initial one is known, which is 0 if others are.
            is_first = np.isnan(old) & ((new == 0) | self.in_episode((new == old) & (new != 0)))
            is_made = ~((new == old) | is_first | np.isnan(new))
        return ~self.in_episode(is_made)

    @cached_property
    def tests(self) -> tuple[Mask, Mask]:
        """Idle episodes may be tests: any after training, and greedy ones within it. The steps of
        all those, and of the ones after training."""
        if self.is_idle.all():
            return ~self.is_idle, ~self.is_idle
        is_after = np.arange(len(self.steps)) > np.flatnonzero(~self.is_idle)[-1]
        idle, explores = np.flatnonzero(self.is_idle), np.zeros(len(self.steps), bool)
        states = self.steps["state"][idle]
        q = self.rows(states, self.after(idle), np.nan)[0]
        is_better = (q > q[self.actions[idle], np.arange(len(idle))]) & self.offered.T[:, states]
        explores[idle] = is_better.any(axis=0) | (not self.record.learns_q)
        return self.is_idle & (~self.in_episode(explores) | is_after), is_after

    def starts_level(self) -> bool:
        """Whether the table begins with one value everywhere, and not at random."""
        if not self.is_log:
            known = self.record.initial[np.isfinite(self.record.initial)]
            return len(np.unique(known)) <= 3
        is_first = sums_within(np.ones(len(self.steps)), self.record.entries) == 1
        steps = self.steps[is_first & ~self.ends][:40]
        values = steps["value"][np.unique(steps["next_state"], return_index=True)[1]]
        repeats = np.unique(values, return_counts=True)[1].max(initial=0)
        return bool(repeats >= max(3, len(values) / 3))

    def rewards(self, kind: str, gamma: float, first: Array, until: Array) -> Array:
        """The part of a target that is made of the rewards of steps `first` to `until` − 1, for
        each kind of sum that `Formula.reward` names."""
        begin, count = self.begin[first], len(self.steps)
        match kind:
            case "own":
                return self.steps["reward"][first]
            case "undiscounted":
                return self._summed(1.0, first, until)
            case "but-own":
                return self._summed(gamma, first + 1, until)
            case "but-last":
                return self._summed(gamma, first, until - 1)
            case "whole":
                return self._summed(gamma, begin, until)
            case "from-start":
                return gamma ** (first - begin) * self._summed(gamma, first, until)
            case "reversed":
                return self._summed(gamma, count - until, count - first, way=-1)
            case "so-far":
                return self._summed(gamma, count - 1 - first, count - begin, way=-1)
            case "not-reset":
                carried = gamma ** (until - first) * self._carried(gamma)[self.number[first]]
                return self._summed(gamma, first, until) + carried
        return self._summed(gamma, first, until)

    @cached_property
    def _times(self) -> Array:
        return self.record.writes["t"].copy()

    def _summed(self, gamma: float, first: Array, until: Array, way: int = 1) -> Array:
        to_come = self._to_come(gamma, way)
        return to_come[first] - gamma ** (until - first) * to_come[until]

    def _rewards_to_come(self, gamma: float, way: int) -> Array:
        return discounted(self.steps["reward"][::way], gamma)

    def _carried(self, gamma: float) -> Array:
        """For each episode, the G that those before it left behind."""
        begins, ends, carried = self.begin[self.is_last], self.end[self.is_last], [0.0]
        returns = self._summed(gamma, begins, ends)
        for G, discount in zip(returns.tolist(), (gamma ** (ends - begins)).tolist(), strict=True):
            carried.append(G + discount * carried[-1])
        return np.array(carried)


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
