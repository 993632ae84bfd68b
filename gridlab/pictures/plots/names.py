"""Where the names of a chart's curves and levels go: in a margin beside them, in their order."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor

from gridlab.language import tr
from gridlab.pictures.colors import agent_color, colors
from gridlab.pictures.labels import LEADING, Label, paragraph
from gridlab.pictures.lettering import Typeface, small_type, text_width, wrapped
from gridlab.pictures.plots.axis import OVERHANG
from gridlab.pictures.plots.chart import Chart, Level, Series
from gridlab.pictures.plots.ranges import Ranges

# In ems.
_LEADER, _SAMPLE = OVERHANG + 0.1, 1.5
_STEADY_MARGIN = 12.5  # of a run's plot, whose axes then stay put when the names change


class Name(NamedTuple):
    value: float  # where its line ends; NaN while it has none
    text: str
    color: QColor
    minor: bool = False


class Margin(NamedTuple):
    width: float
    em: int
    names: list[tuple[Name, Typeface, tuple[str, ...]]]  # from the top down, each with its lines

    def placed(
        self, box: QRectF, ranges: Ranges, top: float, bottom: float
    ) -> Iterator[tuple[list[Label], QLineF | None]]:
        """Each name as near to the end of its line as the others allow, with a line from there."""
        (low, high), x = ranges.y, box.right() + _LEADER * self.em
        values = np.array([name.value for name, *_ in self.names]).clip(low, high)
        ends = box.bottom() - np.nan_to_num((values - low) / (high - low)) * box.height()
        heights = LEADING * np.array([len(lines) * type.size for _, type, lines in self.names])
        bottom = min(max(box.bottom() + self.em / 2, top + heights.sum()), bottom)
        tops = _spread(ends - LEADING * self.em / 2, heights, top, bottom)
        for (name, type, lines), end, y in zip(self.names, ends, tops, strict=True):
            labels = paragraph(x, y, lines, type, name.color)
            leader = QLineF(box.right() + 3, end, x - 3, labels[0].rect.center().y())
            yield labels, None if math.isnan(name.value) else leader


def series_color(series: Series) -> QColor:
    return colors().faint if series.style == "earlier" else agent_color(series.color)


def level_color(level: Level, chart: Chart) -> QColor:
    """Green, unless a third agent has that colour."""
    if level.color is not None:
        return _dark_enough(agent_color(level.color))
    is_taken = any(series.color >= 2 for series in chart.series)
    return colors().muted if level.minor else colors().ink if is_taken else colors().exact


def curve_names(chart: Chart, ranges: Ranges) -> list[Name]:
    names = []
    for series in (it for it in chart.series if it.name.strip()):
        known = np.isfinite(series.x) & np.isfinite(series.y)
        x, y, end = series.x[known], series.y[known], math.nan
        if len(y) and ranges.x[1] < x[-1]:
            end = np.interp(ranges.x[1], x, y)
        elif len(y):
            end = y[-1 if series.dotted else -1 - len(y) // 50 :].mean()  # a noisy one's mean
        names.append(Name(float(end), series.name, _readable(series)))
    return names


def level_names(chart: Chart, ranges: Ranges) -> list[Name]:
    return [
        Name(level.value, level.text, level_color(level, chart), level.minor)
        for level in chart.levels
        if is_named_in_view(level, ranges) and reaches_the_margin(level, ranges)
    ]


def is_named_in_view(level: Level, ranges: Ranges) -> bool:
    return bool(level.text.strip()) and ranges.y[0] <= level.value <= ranges.y[1]


def reaches_the_margin(level: Level, ranges: Ranges) -> bool:
    return level.start < ranges.x[1] <= level.end


def margin_for(names: list[Name], room: QRectF, em: int, is_steady: bool) -> Margin | None:
    """In smaller type if need be, and at last without the minor levels. None if they do not fit."""
    names = sorted(names, key=lambda name: math.inf if math.isnan(name.value) else -name.value)
    widest = 0.38 * room.width()
    least = _STEADY_MARGIN * em if is_steady and _STEADY_MARGIN * em < 0.8 * widest else 0
    small = small_type().size
    choices = product(
        (names, [name for name in names if not name.minor]),
        (em, small),
        filter(None, (least, widest)),
    )
    for kept, size, width in choices:
        leader = _LEADER * size + 2
        types = [Typeface(small if name.minor else size) for name in kept]
        written = [
            (name, type, wrapped(name.text, type, width - leader))
            for name, type in zip(kept, types, strict=True)
        ]
        height = LEADING * sum(len(lines) * type.size for _, type, lines in written)
        if height <= room.height() and all(_reads_well(name, lines) for name, _, lines in written):
            needs = [leader + text_width(it, type) for _, type, lines in written for it in lines]
            return Margin(max(least, OVERHANG * em, *needs), size, written)
    return None


def _reads_well(name: Name, lines: tuple[str, ...]) -> bool:
    """On few lines, and with no word broken except at its hyphen. Chinese breaks anywhere."""
    words = (it for it in name.text.replace("-", " ").split() if it.isascii())
    return len(lines) <= 3 and all(any(word in line for line in lines) for word in words)


def key_above(
    chart: Chart, room: QRectF, type: Typeface
) -> tuple[list[Label], list[tuple[QLineF, Series]]]:
    """For names that have no margin: rows of samples, in at most two fifths of the height."""
    named = [series for series in chart.series if series.name.strip()]
    em, line = type.size, LEADING * type.size
    labels: list[Label] = []
    samples, x, top, indent = [], room.left() + 1, room.top(), (_SAMPLE + 0.4) * em
    for place, series in enumerate(named):
        lines = wrapped(series.name, type, room.width() - indent - 2)
        width = indent + max(text_width(it, type) for it in lines)
        if place and x + width > room.right():
            x, top = room.left() + 1, max(label.rect.bottom() for label in labels)
            if top + line > room.top() + 0.4 * room.height() and place < len(named) - 1:
                rest = tr("and {n:,} more", n=len(named) - place)
                labels += paragraph(x, top, [rest], type, colors().muted)
                break
        samples.append((QLineF(x, top + line / 2, x + _SAMPLE * em, top + line / 2), series))
        labels += paragraph(x + indent, top, lines, type, _readable(series))
        x += width + 1.2 * em
    return labels, samples


def _readable(series: Series) -> QColor:
    return colors().muted if series.style == "earlier" else _dark_enough(series_color(series))


def _dark_enough(color: QColor) -> QColor:
    """For text."""
    return color if colors().dark else color.darker(118)


def _spread(wanted: np.ndarray, heights: np.ndarray, top: float, bottom: float) -> np.ndarray:
    """The tops of boxes that do not overlap, near the `wanted` ones and in their order."""
    offsets = np.cumsum(heights) - heights
    tight = wanted - offsets
    even = (np.maximum.accumulate(tight) + np.minimum.accumulate(tight[::-1])[::-1]) / 2
    return np.maximum(np.minimum(even, bottom - heights.sum()), top) + offsets
