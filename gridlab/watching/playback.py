"""Shows a record in the window, as a run that can be stepped through with the script's values."""

from abc import abstractmethod
from copy import copy
from typing import Self

import numpy as np

from gridlab.engine.arrays import frozen
from gridlab.engine.learner import NEVER, NOTED_STEPS
from gridlab.engine.notes import Notes
from gridlab.engine.playable import History, Playable
from gridlab.language import format_number, sentences, tr
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record
from gridlab.world import MDP


class Playback(Playable):
    """What a learner's record and a planner's have in common."""

    def __init__(
        self, record: Record, setup: Setup, updates: np.ndarray, fault: int | None, ends: np.ndarray
    ) -> None:
        """`updates` are UPDATE rows in order of time: the correct sums, with what the script wrote
        as `shown_after`. `fault` is the step of the first wrong one, and `ends` are those at which
        an episode or a sweep ends."""
        updates["trace"] = updates["weight"] = 1
        updates["delta"] = updates["target"] - updates["old"]
        updates["shown_before"] = updates["old"]
        self._record, self._updates, self._fault = record, updates, fault
        self._update_times, self._write_times = updates["t"].copy(), record.writes["t"].copy()
        self._ends, self._begins = ends, np.append(0, ends)
        self._setup = setup.replace(episodes=min(len(ends), MAX_EPISODES))
        self._t = 0
        self._table = record.initial.copy()
        self._visits = np.zeros(record.world.allowed.shape, np.int64)
        lengths = frozen(np.diff(self._begins))
        self._history = History(
            object(), self._setup, frozen(self._curve()), lengths, int(ends[-1]), True
        )

    @abstractmethod
    def _curve(self) -> np.ndarray:
        """A number for each episode or sweep."""

    @abstractmethod
    def _visited(self, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        """The states and actions of these steps."""

    @abstractmethod
    def _notes(self, start: int, end: int) -> Notes: ...

    @property
    def world(self) -> MDP:
        return self._record.world

    @property
    def setup(self) -> Setup:
        return self._setup

    @property
    def t(self) -> int:
        return self._t

    @property
    def episodes(self) -> int:
        return int(np.searchsorted(self._ends, self._t, side="right"))

    @property
    def status(self) -> Status:
        return Status.RUNNING if self._t < self._history.end else Status.EXHAUSTED

    @property
    def pause_at(self) -> int | None:
        return self._fault

    @property
    def ending(self) -> str:
        return tr("The record ends here. Go back, or run the script again.")

    @property
    def wrong_update(self) -> int | None:
        """Among the latest step's. As in the verdict, it is the one with the fewest rewards."""
        updates = self._latest_updates
        scales = np.abs(updates["old"]) + np.abs(updates["target"])
        is_wrong = np.abs(updates["new"] - updates["shown_after"]) > 1e-4 * scales + 1e-7
        return min(np.flatnonzero(is_wrong).tolist(), key=updates["span"].item, default=None)

    @property
    def remark(self) -> str:
        """Where the script departs from the sum that is shown."""
        record, updates, said = self._record, self._latest_updates, []
        worked = updates["state"] * record.initial.shape[1] + updates["action"]
        if (wrong := self.wrong_update) is not None:
            text = tr(
                "Your script has {theirs} in {entry}, where the correct update gives {correct}."
            )
            theirs, correct = map(format_number, updates[["shown_after", "new"]][wrong].item())
            said.append(
                text.format(theirs=theirs, entry=record.entry_name(worked[wrong]), correct=correct)
            )
        rows = between(self._write_times, self._t - 1, self._t)
        writes = record.writes[rows]
        changed = record.written[rows][writes["is_update"] & (writes["old"] != writes["new"])]
        if len(others := changed[~np.isin(changed, worked)]):
            text = tr("Entries that it changed with no sum shown: {count}, such as {entry}.")
            said.append(text.format(count=len(others), entry=record.entry_name(others[0])))
        return sentences(said)

    def history(self) -> History:
        return self._history

    def fork(self) -> Self:
        fork = copy(self)
        fork._table, fork._visits = self._table.copy(), self._visits.copy()
        return fork

    def seek(self, t: int) -> None:
        t = min(max(t, 0), self._history.end)
        low, high = sorted((t, self._t))
        changes = self._record.writes[between(self._write_times, low, high)]
        changes, column = (changes, "new") if t > self._t else (changes[::-1], "old")
        self._table[changes["state"], changes["action"]] = changes[column]  # the last one stays
        np.add.at(self._visits, self._visited(low, high), 1 if t > self._t else -1)
        self._t = t

    def advance_briefly(self, t_end: int, episode_end: int = NEVER) -> None:
        last = int(self._begins[min(episode_end, len(self._ends))])
        self.seek(max(self._t, min(t_end, last, self._t + NOTED_STEPS)))

    def watch(self, t_end: int, episode_end: int = NEVER) -> Notes:
        start = self._t
        self.advance_briefly(t_end, episode_end)
        return self._notes(start, self._t)

    @property
    def _latest_updates(self) -> np.ndarray:
        return self._updates[between(self._update_times, self._t - 1, self._t)]


def between(times: np.ndarray, start: int, end: int) -> slice:
    """The rows that follow the steps after `start`, up to `end`."""
    return slice(*np.searchsorted(times, [start, end], side="right"))
