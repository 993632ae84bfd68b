"""Finds how α or ε changes over a run, from the interval that each update allows it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gridlab.language import format_number, later, tr

# What a schedule may follow. "visit" counts an entry's updates, and "state" a state's.
_FALLS = {
    "visit": later("{symbol} falling from {first} to {last} with an entry's visits"),
    "trained visit": later("{symbol} falling from {first} to {last} with an entry's visits"),
    "episode": later("{symbol} falling from {first} to {last} over the episodes"),
    "state": later("{symbol} falling from {first} to {last} with a state's visits"),
    "step": later("{symbol} falling from {first} to {last} over the steps"),
}


class Schedule(NamedTuple):
    """For each update, the least and the most that the number can have been."""

    low: np.ndarray
    high: np.ndarray
    follows: str | None = None  # a counter's name, "1/n" or "given"; None if it is constant

    @property
    def is_free(self) -> bool:
        """Whether it could bend to the log, which a constant or a formula cannot."""
        return self.follows in _FALLS

    @property
    def values(self) -> np.ndarray:
        return (self.low + self.high) / 2

    @property
    def plain(self) -> np.ndarray:
        """The same, but a constant is the round number that was likely meant."""
        return self.values if self.follows else np.full(len(self.low), self.at(0))

    def at(self, row: int) -> float:
        low, high = float(self.low[row]), float(self.high[row])
        if self.is_free and high - low > 0.1 * high:
            # The row itself tells little, so it takes the value of the rows before or after it.
            low, high = (low, 1.001 * low) if high == 1 and low else (0.999 * high, high)
        return roundest(low, high)

    @property
    def ends(self) -> tuple[float, float]:
        """The highest and the lowest value that the log pins down."""
        rows = np.flatnonzero(self.high - self.low <= 0.1 * self.high)
        rows = rows if len(rows) else np.arange(len(self.low))
        values = self.values[rows]
        return self.at(rows[values.argmax()]), self.at(rows[values.argmin()])

    def text(self, symbol: str) -> str:
        first, last = (format_number(float(f"{value:.3g}")) for value in self.ends)
        if self.follows in _FALLS:
            return tr(_FALLS[self.follows], symbol=symbol, first=first, last=last)
        return f"{symbol} = {'1/n' if self.follows == '1/n' else first}"

    def over(self, counters: Mapping[str, np.ndarray], rows: np.ndarray) -> "Schedule":
        """For other updates, which are as its `rows`. 1/n goes on, and any other keeps its end."""
        if self.follows == "1/n":
            count = len(self.low)
            same = (it for it in counters.values() if np.array_equal(1 / it[:count], self.low))
            return Schedule(alpha := 1 / next(same, counters["visit"]), alpha, "1/n")
        rows = rows.clip(max=len(self.low) - 1)
        return Schedule(self.low[rows], self.high[rows], self.follows)


def schedules(
    low: np.ndarray, high: np.ndarray, counters: Mapping[str, np.ndarray]
) -> Iterator[Schedule]:
    """A constant, then 1/n, then any that never rises as a counter does. Each stays within every
    row's `low` and `high`. The keys of `counters` are "visit", "state", "episode" or "step"."""
    if np.any(low > high):
        return
    constant = Schedule(np.full(len(low), low.max()), np.full(len(low), high.min()))
    if 0 <= high.min() - low.max() < 0.5:
        yield constant
    for name, counts in counters.items():
        if name.endswith("visit") and np.all((low <= 1 / counts) & (1 / counts <= high)):
            yield Schedule(1 / counts, 1 / counts, "1/n")
    if high.min() - low.max() >= 0.5:  # the updates hardly show it
        yield constant
    for name, counts in counters.items():
        distinct, places = np.unique(counts, return_inverse=True)
        least, most = np.zeros(len(distinct)), np.ones(len(distinct))
        np.maximum.at(least, places, low)
        np.minimum.at(most, places, high)
        least, most = np.maximum.accumulate(least[::-1])[::-1], np.minimum.accumulate(most)
        if name in _FALLS and np.all(least <= most):
            yield Schedule(least[places], most[places], name)


def roundest(low: float, high: float) -> float:
    """People choose round numbers."""
    middle = (low + high) / 2
    rounded = (round(middle, decimals) for decimals in range(1, 12))
    return next((it for it in rounded if low <= it <= high and it > 0), middle)
