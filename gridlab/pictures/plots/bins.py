"""A curve of up to millions of episodes, reduced to about a plot's width as it grows."""

import numpy as np

from gridlab.engine.sampling import Curve
from gridlab.pictures.plots.chart import POINTS_DRAWN


def usual_window(episodes: int) -> int:
    """For a moving average: a fiftieth of the axis, or 10 episodes if that hides little."""
    return max(episodes // 50, min(10, episodes // 10), 1)


class Bins:
    """Each bin holds the lowest, the highest and the mean of `width` episodes in a row."""

    def __init__(self) -> None:
        self._version: object = None
        self.width = 1
        self._rows = np.zeros((3, 0))

    def follow(self, values: np.ndarray, version: object) -> None:
        """Reads only what is new, for as long as `version` stays the same."""
        if version != self._version:
            self._version, self.width, self._rows = version, 1, np.zeros((3, 0))
        while len(values) > self.width * POINTS_DRAWN:
            pairs = self._rows[:, : self._rows.shape[1] // 2 * 2].reshape(3, -1, 2)
            self._rows = np.array([pairs[0].min(1), pairs[1].max(1), pairs[2].mean(1)])
            self.width *= 2
        new = values[self._rows.shape[1] * self.width : len(values) // self.width * self.width]
        if len(new):
            new = new.reshape(-1, self.width)
            self._rows = np.hstack([self._rows, [new.min(1), new.max(1), new.mean(1)]])

    def raw(self) -> Curve:
        if self.width == 1:
            return Curve(self._episodes(), self._rows[2])
        return Curve(self._episodes().repeat(2), self._rows[:2].T.ravel())

    def smoothed(self, episodes: int) -> Curve:
        """The mean of the last `episodes`, or of as many as there are yet."""
        window, count = max(round(episodes / self.width), 1), self._rows.shape[1]
        if not count:
            return self.raw()
        sums = np.convolve(self._rows[2], np.ones(window))[:count]
        return Curve(self._episodes(), sums / np.minimum(np.arange(1, count + 1), window))

    def _episodes(self) -> np.ndarray:
        return self.width * np.arange(1, self._rows.shape[1] + 1)
