"""The saved states from which any step of a run can be replayed."""

from bisect import bisect_left, bisect_right

import numpy as np

from gridlab.engine.learner import Checkpoint

MAX_BYTES = 200_000_000
MAX_COUNT = 1000


class Checkpoints:
    """Dense near the latest one to be added, and thinner with the distance from it."""

    def __init__(self, first: Checkpoint) -> None:
        self.kept = [first]
        self._times = [first.t]
        self.size = first.size

    def add(self, checkpoint: Checkpoint) -> None:
        place = bisect_left(self._times, checkpoint.t)
        if self._times[place : place + 1] == [checkpoint.t]:
            return
        self.kept.insert(place, checkpoint)
        self._times.insert(place, checkpoint.t)
        self.size += checkpoint.size
        while len(self.kept) > 2 and (self.size > MAX_BYTES or len(self.kept) > MAX_COUNT):
            times = np.array(self._times)
            gaps = times[2:] - times[:-2]
            needed = gaps / (gaps + np.abs(times[1:-1] - checkpoint.t))
            self._remove(1 + int(needed.argmin()))

    def at_or_before(self, t: int) -> Checkpoint:
        return self.kept[max(bisect_right(self._times, t) - 1, 0)]

    def before_episode_ends(self, episode: int) -> Checkpoint:
        place = bisect_left(self.kept, episode, key=lambda checkpoint: checkpoint.episodes)
        return self.kept[max(place - 1, 0)]

    def drop_from(self, t: int) -> None:
        while len(self.kept) > 1 and self._times[-1] >= t:
            self._remove(-1)

    def _remove(self, place: int) -> None:
        self.size -= self.kept.pop(place).size
        del self._times[place]
