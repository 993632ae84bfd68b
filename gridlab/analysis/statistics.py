"""Means over runs with their 95% confidence intervals, gathered without keeping the runs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

_Z = 1.959963984540054  # the normal distribution's 97.5% point


class Interval(NamedTuple):
    """Numbers or arrays. The limits are NaN where there are fewer than two runs."""

    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class MeanAndVariance:
    count: int
    total: np.ndarray
    squares: np.ndarray  # Σ (x − mean)², which keeps its digits where Σ x² would not

    @classmethod
    def of(cls, runs: np.ndarray) -> Self:
        """`runs` is [run, ...]."""
        total = runs.sum(axis=0, dtype=float)
        return cls(len(runs), total, np.square(runs - total / max(len(runs), 1)).sum(axis=0))

    def __add__(self, other: Self) -> Self:
        if not (self.count and other.count):
            return self if self.count else other
        count = self.count + other.count
        between = np.square(self.mean - other.mean) * (self.count * other.count / count)
        return type(self)(count, self.total + other.total, self.squares + other.squares + between)

    def __getitem__(self, index: np.ndarray | int) -> Self:
        return type(self)(self.count, self.total[index], self.squares[index])

    @property
    def mean(self) -> np.ndarray:
        return self.total / (self.count or np.nan)

    @property
    def variance(self) -> np.ndarray:
        """Of these runs themselves, so that bias² + variance is their mean squared error."""
        return self.squares / (self.count or np.nan)

    @property
    def interval(self) -> Interval:
        """Student's t interval for the mean."""
        from scipy.special import stdtrit

        freedom = self.count - 1 if self.count > 1 else np.nan
        mean, margin = self.mean, stdtrit(freedom, 0.975) * np.sqrt(self.variance / freedom)
        return Interval(mean, mean - margin, mean + margin)


def share_interval(outcomes: np.ndarray) -> Interval:
    """Wilson's interval for the share of ones, which is still wide when all runs agree."""
    count = len(outcomes) or np.nan
    share, pull = outcomes.sum() / count, _Z**2 / count
    middle = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Interval(share, np.clip(middle - margin, 0, share), np.clip(middle + margin, share, 1))
