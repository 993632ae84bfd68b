"""Everything that a plot can show, as plain data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

POINTS_DRAWN = 600  # about a plot's width in pixels; longer curves are reduced before they get here

Range = tuple[float, float]


class Series(NamedTuple):
    name: str  # with none, it is left out of the key
    x: np.ndarray
    y: np.ndarray
    color: int = 0  # the number of the agent whose colour it has
    # "raw" is the pale curve behind a smoothed one, and "earlier" the grey one of the last run.
    # A long raw curve has two points at each x: the lowest and the highest since the x before.
    style: Literal["solid", "dashed", "raw", "earlier"] = "solid"
    band: tuple[np.ndarray, np.ndarray] | None = None  # the ends of an interval at each point
    dotted: bool = False  # whether each point is marked


class Level(NamedTuple):
    """A value to hold the curves against, from `start` to `end` along the x axis."""

    text: str
    value: float
    start: float = -math.inf
    end: float = math.inf
    minor: bool = False
    color: int | None = None  # the agent's, if it holds for only one


class ChangeMark(NamedTuple):
    """A change of the world or of the agent."""

    x: float
    text: str = ""


@dataclass(frozen=True, eq=False)
class Chart:
    series: Sequence[Series]
    levels: Sequence[Level] = ()
    marks: Sequence[ChangeMark] = ()
    x_title: str = ""
    y_title: str = ""
    title: str = ""
    caption: str = ""
    x_range: Range | None = None  # fitted to the curves if not given
    y_range: Range | None = None
    ticks: Sequence[str] | None = None  # words that stand at x = 0, 1, 2...
    now: float | None = None  # what lies beyond it is the future, and is drawn faintly
    from_zero: bool = False
    whole: bool = False  # whether the first points are in view even if they flatten the rest
    turned: bool = False  # whether x is what was measured, so that bands and marks lie sideways
    decimals: int | None = None  # on the y axis

    @property
    def is_empty(self) -> bool:
        return not any(np.isfinite(series.x + series.y).any() for series in self.series)
