"""The table that a step log implies, as it stood before each row."""

import numpy as np

from gridlab.checking.grammar import Updates
from gridlab.checking.rounding import FLOAT32, rounding_errors
from gridlab.engine.log_matching import Matched
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.world.grid import World

Array = np.ndarray


class LoggedTable:
    """`offered` is the actions that their code has in each state, and `first` is the table before
    the first row, with NaN where that is not known. Both are [state, action]."""

    def __init__(self, world: World, log: Matched, offered: Mask, first: Array) -> None:
        steps = log.steps
        self.world, self.log, self.offered, self.first = world, log, offered, first
        self.errors = rounding_errors(steps["value"])
        self.taken = np.where(log.is_last, NONE, np.roll(steps["action"], -1))

        rows, self._actions = np.arange(len(steps)), len(world.actions)
        self._entries = steps["state"] * self._actions + steps["action"]
        self._by_entry = np.argsort(self._entries, kind="stable")
        self._keys = (self._entries * len(rows) + rows)[self._by_entry]
        episodes = log.is_last.cumsum() - log.is_last
        self._beginnings = np.searchsorted(
            episodes, episodes
        )  # the first row of each row's episode
        self._totals = _sums_within(steps["reward"], episodes)

        self.counters = {
            "visit": _sums_within(np.ones(len(rows)), self._entries),
            "episode": episodes,
            "state": _sums_within(np.ones(len(rows)), steps["state"]),
            "step": rows,
        }
        self.is_test, self.is_after_training = self._tests()
        # Episodes of zeros change nothing either, and their visits count.
        is_counted = ~(self.is_test & self.in_episode(steps["value"] != 0))
        if not is_counted.all():
            self.counters["trained visit"] = _sums_within(is_counted, self._entries).clip(min=1)

    def read(self, rows: Array, initial: float, forgets: bool) -> tuple[Updates, Updates, Updates]:
        """What these rows could read: as logged, and as low and high as rounding allows. A table
        that `forgets` starts afresh in each episode."""
        steps, log = self.log.steps[rows], self.log
        since = self._beginnings[rows] if forgets else 0
        here, here_errors = self._values(steps["state"], rows, initial, since)
        ahead, ahead_errors = self._values(steps["next_state"], rows, initial, since)
        own = steps["action"], np.arange(len(rows))
        logged = Updates(
            old=here[own],
            reward=steps["reward"],
            total=self._totals[rows],
            next_values=ahead,
            values=here,
            next_offered=self.offered.T[:, steps["next_state"]],
            offered=self.offered.T[:, steps["state"]],
            action=steps["action"],
            next_action=np.where(
                steps["next_action"] == NONE, self.taken[rows], steps["next_action"]
            ),
            numbering=np.argsort(log.order),
            is_terminal=log.ends[rows],
            is_fall=log.fell[rows],
            is_last=log.is_last[rows],
        )
        with np.errstate(invalid="ignore"):
            low, high = (
                logged._replace(
                    old=logged.old + sign * here_errors[own],
                    values=here + sign * here_errors,
                    next_values=ahead + sign * ahead_errors,
                )
                for sign in (-1, 1)
            )
        return logged, low, high

    def seen_from(self, states: Array, rows: Array, initial: float) -> Array:
        """[row, action]: the values of `states` just before `rows`."""
        return self._values(states, rows, initial, 0)[0].T

    def before(self, row: int) -> Array:
        """[state, action], with NaN where no row has written yet."""
        entries = np.arange(self.first.size).reshape(self.first.shape)
        return np.append(self.log.steps["value"], np.nan)[self._last_rows(entries, row)]

    def starts_level(self) -> bool:
        """Whether many entries get the same first value, as they would not in a random table."""
        steps = self.log.steps[(self.counters["visit"] == 1) & ~self.log.ends][:40]
        values = steps["value"][np.unique(steps["next_state"], return_index=True)[1]]
        repeats = np.unique(values, return_counts=True)[1].max(initial=0)
        return bool(repeats >= max(3, len(values) / 3))

    def in_episode(self, marks: Mask) -> Mask:
        """For each row, whether any row of its episode is marked."""
        episodes = self.counters["episode"]
        return (np.bincount(episodes, marks) > 0)[episodes]

    def _values(
        self, states: Array, rows: Array, initial: float, since: Array | int
    ) -> tuple[Array, Array]:
        """[action, row], and how much of each may be rounding."""
        entries = states * self._actions + np.arange(self._actions)[:, None]
        writers = self._last_rows(entries, rows)
        first = self.first.take(entries)
        first = np.where(np.isnan(first), initial, first)
        is_written = writers >= since
        return (
            np.where(is_written, self.log.steps["value"][writers], first),
            np.where(is_written, self.errors[writers], FLOAT32 * np.abs(first)),
        )

    def _last_rows(self, entries: Array, before: Array | int) -> Array:
        """For each of `entries`, the last row that wrote it, or NONE."""
        starts = entries * len(self._keys)
        places = np.searchsorted(self._keys, starts + before) - 1
        return np.where(
            (places >= 0) & (self._keys[places] >= starts), self._by_entry[places], NONE
        )

    def _tests(self) -> tuple[Mask, Mask]:
        """Episodes that change nothing may be tests: any after training, and greedy ones within it.
        Returns the rows of all those, and of the ones after training."""
        steps, rows = self.log.steps, self.counters["step"]
        q = self.seen_from(steps["state"], rows, np.nan)
        old, value = q[rows, steps["action"]], steps["value"]
        # A first value tells nothing until the initial one is known, which is 0 if others are.
        is_kept = value == old
        is_first = np.isnan(old) & ((value == 0) | self.in_episode(is_kept & (value != 0)))
        is_idle = ~self.in_episode(~(is_kept | is_first | np.isnan(value)))
        if is_idle.all():
            return ~is_idle, ~is_idle
        is_after_training = rows > rows[~is_idle][-1]
        is_greedy = ~self.in_episode(np.any(q > old[:, None], axis=1))
        return is_idle & (is_greedy | is_after_training), is_after_training


def _sums_within(numbers: Array, groups: Array) -> Array:
    """For each item, the sum of those in its group up to and including itself."""
    order = np.argsort(groups, kind="stable")
    sums, in_order = np.cumsum(numbers[order], dtype=float), groups[order]
    within = np.empty(len(order))
    within[order] = sums - np.append(0, sums)[np.searchsorted(in_order, in_order)]
    return within
