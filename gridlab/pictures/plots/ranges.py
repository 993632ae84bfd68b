"""The ranges in which a chart is best read."""

import math
from typing import NamedTuple

import numpy as np

from gridlab.pictures.plots.chart import Chart, Range, Series

_SHORT = 50  # points
# A value that is so many times the usual size has diverged. A total may well grow a hundredfold.
_RUNAWAY_IN_A_SWEEP, _RUNAWAY_IN_TIME = 30, 10_000
_LABEL_ROOM = 0.14  # of the range, beyond a level


class Ranges(NamedTuple):
    x: Range
    y: Range


def ranges_of(chart: Chart) -> Ranges:
    return Ranges(chart.x_range or _x_range(chart), chart.y_range or _y_range(chart))


def _x_range(chart: Chart) -> Range:
    places = _finite(np.concatenate([[], *(series.x for series in chart.series)]))
    if not len(places):
        return 0, 1
    first, last = float(places.min()), float(places.max())
    if first == last:
        return first - 0.5, last + 0.5
    if chart.ticks or any(series.dotted for series in chart.series):
        margin = (0.06 if chart.ticks else 0.03) * (last - first)
        return first - margin, last + margin
    # A curve of blocks ends in the middle of the last one, just short of a round number.
    step = 10.0 ** math.floor(math.log10(last - first) - 0.5)
    end = math.ceil(last / step) * step
    return min(first, 0), end if end - last < 0.015 * (last - first) else last


def _y_range(chart: Chart) -> Range:
    levels = _finite(np.array([level.value for level in chart.levels]))
    anchors = np.append(levels, [0.0] * (chart.from_zero or chart.turned))
    own = [series for series in chart.series if series.style in ("solid", "dashed")]
    low, high = _fitted(chart, own, anchors)
    if earlier := [series for series in chart.series if series.style == "earlier"]:
        # A sweep's exact answer is in view, and the last run too unless it would flatten this one.
        least, most = _fitted(chart, earlier, anchors)
        is_sweep = chart.now is None and any(series.dotted for series in own)
        if not any(len(series.y) for series in own):
            low, high = least, most
        elif is_sweep or max(high, most) - min(low, least) < 3 * (high - low):
            low, high = min(low, least), max(high, most)
    span = high - low or abs(high) or 1.0
    bottom = low if low == 0 and (chart.from_zero or chart.turned) else low - 0.06 * span
    top = high + 0.06 * span
    for level in chart.levels:  # one that ends within the plot has its name above it
        if level.end < math.inf and math.isfinite(level.value):
            top = max(top, level.value + _LABEL_ROOM * span)
    return float(bottom), float(top)


def _fitted(chart: Chart, series: list[Series], anchors: np.ndarray) -> Range:
    """The first twentieth of a curve may be out of view, if it would flatten the rest."""
    largest = _largest_sound(series, anchors)

    def extent(curves: list[np.ndarray]) -> Range:
        values = np.concatenate([anchors, *curves])
        values = values[np.abs(values) <= largest]
        return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)

    curves = [it.y for it in series]
    bands = [end for it in series if it.band and it.dotted and not chart.turned for end in it.band]
    least, most = extent(curves + bands)
    if chart.whole or chart.turned or all(len(curve) < 4 for curve in curves):
        return least, most
    low, high = extent([it[1 if len(it) <= _SHORT else len(it) // 20 :] for it in curves])
    slack = 0.5 * max(high - low, abs(high), abs(low))
    if most - least <= 2 * (high - low) or not slack:
        return least, most
    settled_low, settled_high = extent([it[len(it) // 4 :] for it in curves])
    slack = 0.5 * max(settled_high - settled_low, abs(settled_high), abs(settled_low))
    return max(least, min(low, settled_low - slack)), min(most, max(high, settled_high + slack))


def _largest_sound(series: list[Series], anchors: np.ndarray) -> float:
    """The size beyond which values have diverged. Where a curve in time begins, it has not."""
    sizes = np.abs(_finite(np.concatenate([[], *(it.y for it in series)])))
    beginnings = [_finite(it.y)[:1] for it in series if not it.dotted]
    known = np.abs(np.concatenate([anchors, *beginnings])).max(initial=0)
    largest = 1e300
    while len(sizes):
        usual = max(np.quantile(sizes, 0.5, method="lower"), known)
        is_sweep = usual > 0 and any(it.dotted for it in series)
        if sizes.max() <= (_RUNAWAY_IN_A_SWEEP if is_sweep else _RUNAWAY_IN_TIME) * max(usual, 1):
            break
        largest = 5 * usual or 1.0
        sizes = sizes[sizes <= largest]
    return largest


def _finite(values: np.ndarray) -> np.ndarray:
    return values[np.isfinite(values)]
