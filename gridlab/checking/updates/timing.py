"""Which updates a method owes, when each falls due, and which of the script's writes made it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gridlab.checking.grammar import Array
from gridlab.checking.updates.episodes import Episodes, sums_within
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup

WHOLE_EPISODE = 2**40  # Monte Carlo's n
LARGEST_N = 128
CHANGES_TO_LOOK_AT = 2000  # for a first impression


class Timing(NamedTuple):
    n: int = 1  # rewards in a target
    delay: int = 0  # steps between its last reward and the update
    # An update may wait for the episode's end, or until the script next writes to its table.
    waits: Literal["", "episode", "batch"] = ""
    is_backward: bool = False  # updates that fall due together are made newest first
    visits: Literal["every", "first", "last", "first-in-state", "start"] = "every"
    # At a cut: Q stands in for the rest, or nothing does, or unfinished returns are not learned,
    # or not even those that end with the last step.
    cuts: Literal["bootstrap", "end", "skip", "drop"] = "bootstrap"
    misses: Literal["", "tail", "short", "first"] = ""  # of an episode's steps
    counts_states: bool = False  # in place of entries, for α = 1/n

    @property
    def is_at_once(self) -> bool:
        """Whether each step is followed by its own update."""
        return self[:3] == (1, 0, "")


class Owed:
    """Arrays with an item for each update that `timing` owes for the first `count` steps, in order.

    A record that only compares tables shows one write where an entry had several updates. All but
    the last of those are *hidden*, and all but the first are *chained* to the one before.
    """

    def __init__(self, episodes: Episodes, timing: Timing, count: int | None = None) -> None:
        self.episodes, self.timing, record = episodes, timing, episodes.record
        self._count = count or len(episodes.steps)
        first, t = self._due()
        keys = t * record.initial.size + record.entries[first]
        order = np.lexsort((-first if timing.is_backward else first, keys))
        first, t, self._keys = first[order], t[order], keys[order]
        begins, ends = (np.searchsorted(self._keys, self._keys + it) for it in (0, 1))
        rank, size = np.arange(len(t)) - begins, ends - begins

        made = episodes.updates[episodes.times[episodes.updates] <= t.max(initial=0)]
        made = made[np.argsort(made_keys := self._keys_of(made), kind="stable")]
        low, high = (np.searchsorted(np.sort(made_keys), self._keys + it) for it in (0, 1))
        made, gap = np.append(made, NONE), episodes.gap(t)
        is_paired = (high - low == size) & (record.sees_every_write | (size == 1))
        place = np.where(is_paired, low + rank, low)
        is_seen = (high > low) & (is_paired | (rank == size - 1))
        writer = np.where(is_seen, made[np.where(is_paired, place, high - 1)], NONE)
        position = np.where((high > low) & record.sees_every_write, made[place], gap)

        order = np.lexsort((position, t))
        self.first, self.t, self.gap = first[order], t[order], gap[order]
        self.until = np.minimum(self.first + timing.n, episodes.end[self.first])
        self.writer = writer[order]  # the write that holds its result, or NONE
        self.position = position[order]  # how many writes were made before it
        self.is_paired = is_paired[order]
        self.is_hidden = (~is_paired & (rank < size - 1))[order]
        self.is_chained = (~is_paired & (rank > 0))[order]
        self.step = np.maximum(self.t - 1, self.first)  # the index of the one that it follows
        self.is_last = episodes.is_last[self.until - 1]  # whether its rewards reach to the end
        self.is_terminal = episodes.ends[self.until - 1] | (self.is_last & (timing.cuts == "end"))

    @cached_property
    def strays(self) -> Array:
        """The writes that move a value and are not owed. A terminal's do no harm in themselves."""
        episodes, changes = self.episodes, self.episodes.changes
        is_terminal = ~episodes.record.world.has_actions
        is_terminal[episodes.steps["next_state"][episodes.ends]] = True
        is_terminal &= ~episodes.ever_taken.any(axis=1)
        states = episodes.record.writes["state"][changes]
        changes = changes[(episodes.times[changes] <= self._count) & ~is_terminal[states]]
        keys = self._keys_of(changes)
        return changes[np.append(self._keys, NONE)[np.searchsorted(self._keys, keys)] != keys]

    @cached_property
    def is_exempt(self) -> Array:
        """From being checked: in a test, or at the very end of a record."""
        return self.episodes.may_be_test[self.step] | ((self.t == self._count) & ~self.is_paired)

    @cached_property
    def counters(self) -> dict[str, Array]:
        """What α or ε may fall with."""
        episodes, ones = self.episodes, np.ones(len(self.t))
        entries, states = episodes.record.entries[self.first], episodes.steps["state"][self.first]
        counted = states if self.timing.counts_states else entries
        visits, way = np.empty(len(ones)), -1 if self.timing.is_backward else 1
        as_made = np.lexsort((way * self.first, self.position, self.t))
        visits[as_made] = sums_within(ones, counted[as_made])
        counters = {"visit": visits, "episode": episodes.number[self.first]}
        if self.timing.n != WHOLE_EPISODE:
            counters |= {"state": sums_within(ones, states), "step": self.t}
        else:  # visits may be counted while the episode is played, before any of its updates
            keys = np.sort(counted * (later := len(episodes.steps) + 1) + self.t)
            until = np.searchsorted(keys, counted * later + self.t, side="right")
            counters["played visit"] = until - np.searchsorted(keys, counted * later)
        # Episodes of zeros change nothing either, and their visits count.
        values = episodes.values(episodes.record.entries, episodes.after(episodes.end), 0.0)[0]
        is_counted = ~(episodes.may_be_test & episodes.in_episode(values != 0))[self.step]
        if not is_counted.all():
            counters["trained visit"] = sums_within(is_counted, counted).clip(min=1)
        return counters

    def _keys_of(self, writes: Array) -> Array:
        record = self.episodes.record
        return self.episodes.times[writes] * record.initial.size + record.written[writes]

    def _due(self) -> tuple[Array, Array]:
        """The steps that are owed an update, and after how many steps each is due."""
        episodes, timing, first = self.episodes, self.timing, np.arange(self._count)
        begin, end = episodes.begin[first], episodes.end[first]
        t = np.minimum(np.minimum(first + timing.n, end) + timing.delay, end)
        is_owed, overshoot = self._counted_visits(first), first + timing.n + timing.delay - end
        if timing.cuts in ("skip", "drop"):
            is_owed &= episodes.steps["terminated"][end - 1] | (overshoot < (timing.cuts == "skip"))
        if timing.misses == "first":
            is_owed &= first != begin
        elif timing.misses:
            is_owed &= (first if timing.misses == "tail" else begin) + timing.n <= end
        if timing.waits:
            t = end
        if timing.waits == "batch":
            times = np.unique(episodes.times[episodes.changes])
            t = np.append(times, len(episodes.steps))[np.searchsorted(times, t)]
        return first[is_owed], t[is_owed]

    def _counted_visits(self, first: Array) -> Array:
        episodes, visits = self.episodes, self.timing.visits
        if visits in ("every", "start"):
            return (first == episodes.begin[first]) | (visits == "every")
        visited = episodes.steps["state"] if visits == "first-in-state" else episodes.record.entries
        keys = episodes.number[first] * episodes.record.initial.size + visited[first]
        way, counted = -1 if visits == "last" else 1, np.zeros(len(first), bool)
        counted[::way][np.unique(keys[::way], return_index=True)[1]] = True
        return counted


def sound_timings(episodes: Episodes, setup: Setup) -> Iterator[Timing]:
    """All that the method allows, whatever n and visits were asked for. The commonest first."""
    if episodes.is_log:
        yield Timing()
    elif setup.method.reach == "episode":
        for others in ({}, {"cuts": "skip"}, {"waits": "batch"}, {"cuts": "bootstrap"}):
            for visits in ("first", "every"):
                for is_backward in (True, False):
                    usual = Timing(WHOLE_EPISODE, 0, "", is_backward, visits, "end")
                    yield usual._replace(**others)  # type: ignore[arg-type]
    else:
        lags = _lags(episodes, setup) if setup.method.reach == "n" else []
        spans = [(lag - delay, delay) for lag in lags for delay in (0, 1)[:lag]]
        for n, delay in spans or [(1, 0), (1, 1), (1, -1)]:
            for cuts in ("bootstrap", "skip", "drop"):
                yield from (Timing(n, delay, "", it, cuts=cuts) for it in (False, True))
        if episodes.record.sees_every_write:
            n = spans[0][0] if spans else 1
            yield from (Timing(n, waits="episode", is_backward=it) for it in (True, False))


def likeliest(episodes: Episodes, timings: list[Timing]) -> list[Timing]:
    """Those that account for all of the first writes, or else the one that does so for longest.
    Of timings that come to the same in this record, only the first."""
    if len(timings) == 1:
        return timings
    changes, count = episodes.changes, len(episodes.steps)
    if len(changes) > CHANGES_TO_LOOK_AT:
        count = int(episodes.end[episodes.times[changes[CHANGES_TO_LOOK_AT]] - 1])
    cuts = episodes.is_last & ~episodes.ends
    tried: dict[object, Owed] = {}
    for timing in timings:
        owed = Owed(episodes, timing, count)
        at_cuts = cuts[count:].any() and timing.cuts
        rows = owed.first, owed.until, owed.t, owed.is_terminal
        counts = timing.counts_states and (timing.is_backward,)
        tried.setdefault((*(it.tobytes() for it in rows), at_cuts, counts), owed)
    fitting = [it for it in tried.values() if not len(it.strays)]
    if episodes.record.sees_every_write:
        fitting.sort(key=lambda it: np.sum(~it.is_paired & ~episodes.is_idle[it.step]))
    longest = [] if fitting or not tried else [max(tried.values(), key=lambda it: it.strays[0])]
    return [it.timing for it in fitting or longest]


def likeliest_lag(episodes: Episodes) -> int:
    """Counting back from 1, the step whose entry is most often written while an episode goes on."""
    made = episodes.updates if episodes.record.sees_every_write else episodes.changes
    made = made[~episodes.is_last[episodes.times[made] - 1]]
    return int(_hits(episodes, made).sum(axis=0).argmax()) + 1 if len(made) else WHOLE_EPISODE


def _hits(episodes: Episodes, writes: Array) -> Array:
    """[write, lag − 1]: whether it is to the entry of the step that lies so far back."""
    record, writes = episodes.record, writes[:CHANGES_TO_LOOK_AT]
    steps = episodes.times[writes, None] - np.arange(1, LARGEST_N + 1)
    return (record.entries[steps.clip(0)] == record.written[writes, None]) & (steps >= 0)


def _lags(episodes: Episodes, setup: Setup) -> list[int]:
    given = [int(setup.given["n"] or 1)] if "n" in setup.given else []
    if (lag := likeliest_lag(episodes)) != WHOLE_EPISODE:
        return [lag, *given]
    # The table changed only as episodes ended. They were shorter than n, or else there were so
    # few rewards that nothing but their last steps had anything to learn.
    longest = int(np.max(episodes.end - episodes.begin))
    reach = int(_hits(episodes, episodes.changes).argmax(axis=1).max(initial=0)) + 1
    return [*given, longest, *range(reach, min(reach + 3, longest))]
