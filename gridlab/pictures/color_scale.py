"""Turns values into colours, with limits that outliers do not flatten."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtGui import QColor

from gridlab.pictures.colors import colors

ScaleKind = Literal["values", "difference", "counts"]

# Lightness runs one way along a sequential ramp, and `ink` can be read on all of every ramp.
_RAMPS = {
    "values": (
        "#a49be0 #9dc2ea #a9e0d8 #ceeca6 #fffad6",
        "#30205f #24427f #145f78 #1b6f53 #666a12",
    ),
    "difference": (
        "#eda261 #f7d5b2 #f6f6f4 #bcd8ec #79b0dc",
        "#96500f #5c4026 #2d3238 #28496a #1f68a8",
    ),
    "counts": ("#f7f3fa #ddd0ec #c3a9dc #b088cc", "#2e2c3d #463866 #62448c #7f52ab"),
}

# Colours change fastest near 0, so that 0 and −1 differ even on a scale that reaches −20.
_BENDS: dict[ScaleKind, Callable[[np.ndarray], np.ndarray]] = {
    "values": lambda values: np.copysign(np.abs(values) ** 0.6, values),
    "difference": np.asarray,
    "counts": np.log1p,
}


@dataclass(frozen=True)
class ColorScale:
    """Turns numbers into the current theme's colours. Beyond its limits, the end colours hold."""

    low: float = 0.0
    high: float = 1.0
    kind: ScaleKind = "values"
    cut_low: bool = False  # whether some values lie beyond the limit, for the legend to say
    cut_high: bool = False
    taken: tuple[float, float] | None = field(default=None, compare=False)  # by the values

    @classmethod
    def fit(
        cls, values: ArrayLike, kind: ScaleKind = "values", previous: Self | None = None
    ) -> Self:
        """Round limits for `values`, NaN aside. `previous` holds for as long as it serves."""
        every = np.asarray(values).ravel()
        least = float(np.fmin.reduce(every)) if every.size else math.nan
        most = float(np.fmax.reduce(every)) if every.size else math.nan
        # A stride that shares no factor with a number of actions samples all of them.
        sample = np.append(every[:: 1 + 6 * (every.size // 20_000)], (least, most))
        finite = np.sort(sample[np.abs(sample) < 1e300])
        low, high = _robust_limits(finite, kind) if finite.size else (0.0, 0.0)
        if previous is not None and previous.kind == kind and previous._serves(low, high):
            scale = previous
        else:
            scale = cls(*_rounded_outward(low, high, kind), kind)
        unseen = (scale.high - scale.low) / 256
        cut_low, cut_high = least < scale.low - unseen, most > scale.high + unseen
        taken = None
        if kind == "values":
            first, last = (
                (low, high) if _are_equal(low, high) else _rounded_outward(low, high, kind)
            )
            taken = (
                scale.low if cut_low else max(first, scale.low),
                scale.high if cut_high else min(last, scale.high),
            )
        return replace(scale, cut_low=cut_low, cut_high=cut_high, taken=taken)

    @property
    def in_use(self) -> tuple[float, float]:
        """The part of the scale that the legend shows, so that it does not run past the values."""
        return self.taken or (self.low, self.high)

    def _serves(self, low: float, high: float) -> bool:
        span = self.high - self.low
        inside = low >= self.low - 0.15 * span and high <= self.high + 0.02 * span
        return inside and high - low >= 0.55 * span

    def rgb(self, values: ArrayLike) -> NDArray[np.uint32]:
        """0xAARRGGBB for each value, as QImage and QColor.fromRgb take it. NaN is `floor`."""
        bend = _BENDS[self.kind]
        low, high = bend(np.array([self.low, self.high]))
        share = (bend(np.clip(np.asarray(values, dtype=float), self.low, self.high)) - low) / (
            high - low or 1.0
        )
        return _ramp(self.kind, colors().dark)[np.fmin(share * 255 + 0.5, 256).astype(np.intp)]

    def foremost(self, values: np.ndarray) -> np.ndarray:
        """Of the actions, which are the last axis: the highest, or the largest difference."""
        actions = np.moveaxis(values, -1, 0)
        highest = reduce(np.fmax, actions)
        if self.kind != "difference":
            return highest
        lowest = reduce(np.fmin, actions)
        return np.where(-lowest > highest, lowest, highest)

    def color(self, value: float) -> QColor:
        return QColor.fromRgb(int(self.rgb(value)))

    @property
    def ramp(self) -> NDArray[np.uint32]:
        """The 256 colours from `low` to `high`."""
        return _ramp(self.kind, colors().dark)[:256]

    @property
    def decimals(self) -> int:
        """How many decimals tell values on this scale apart, on a map."""
        if self.kind == "counts":
            return 0
        largest = max(abs(self.low), abs(self.high))
        return 0 if largest >= 1000 else 1 if largest > 5 else 2 if largest > 0.1 else 3


def _robust_limits(ordered: NDArray[np.float64], kind: ScaleKind) -> tuple[float, float]:
    distinct = np.unique(ordered)  # or the entries still at their initial value would decide
    if kind == "counts":
        return 0.0, float(distinct[-1])
    if kind == "difference":
        sizes = np.sort(np.abs(distinct))
        typical = sizes[int(0.75 * (sizes.size - 1))] or sizes[-1]
        reach = float(sizes[sizes <= 4 * typical][-1])
        return -reach, reach
    # Only the low end is cut: a prize spreads to its neighbours, while a penalty is avoided.
    middle, high = distinct[(distinct.size - 1) // 2], distinct[-1]
    quartile = ordered[(ordered.size + 2) // 4]
    kept = distinct[distinct >= high - max(2.25 * (high - middle), 1.15 * (high - quartile))]
    # What is cut off has a colour of its own, and a loss never has that of 0.
    low = kept[0] - (high - kept[0]) * max(0.25, 2 / max(kept.size - 1, 1))
    if distinct[0] < 0 <= kept[0]:
        low = min(low, -0.25 * high or distinct[0])
    if high - distinct[0] <= 1.5 * (high - low):  # so little is not worth a cut
        low = distinct[0]
    # What is left after a cut must not blow up differences too small to read.
    return float(max(min(low, high - 0.1 * abs(high)), distinct[0])), float(high)


def _are_equal(low: float, high: float) -> bool:
    return high - low <= 1e-9 * max(1.0, abs(high))


def _rounded_outward(low: float, high: float, kind: ScaleKind) -> tuple[float, float]:
    if _are_equal(low, high):
        reach = max(1.0, abs(high) / 10)
        return (0.0, reach) if kind == "counts" else (low - reach, high + reach)
    step = 10.0 ** math.floor(math.log10((high - low) / 3))
    step *= 5 if high - low > 20 * step else 1
    step = max(step, 1.0) if kind == "counts" else step
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


@cache
def _ramp(kind: ScaleKind, dark: bool) -> NDArray[np.uint32]:
    stops = np.array([list(bytes.fromhex(name[1:])) for name in _RAMPS[kind][dark].split()])
    places = np.linspace(0, len(stops) - 1, 256)
    red, green, blue = (
        np.interp(places, range(len(stops)), channel).round().astype(np.uint32)
        for channel in stops.T
    )
    ramp = 0xFF000000 | red << 16 | green << 8 | blue
    return np.append(ramp, colors().floor.rgb()).astype(np.uint32)
