"""Where a chart's axes and words go in a rectangle. No label is cut, and none lies on another."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor

from gridlab.language import tr
from gridlab.pictures.colors import agent_color, colors
from gridlab.pictures.labels import LEADING, Label, heading_labels, label_at, paragraph
from gridlab.pictures.lettering import Typeface, text_width, type_size, wrapped
from gridlab.pictures.plots.chart import Chart, Level, Series
from gridlab.pictures.plots.ranges import Ranges, tick_steps, ticks

# In ems.
_LEADER, _SAMPLE, _TICK = 1.1, 1.5, 0.3
_FAR = 20  # times the range: Qt cannot draw to a point that lies much further out of view
_SAMPLES = np.linspace(0, 1, 12)  # along a label


class _Name(NamedTuple):
    value: float
    text: str
    color: QColor


@dataclass
class ChartLayout:
    ranges: Ranges
    type: Typeface
    box: QRectF  # within the axes
    labels: list[Label] = field(default_factory=list)
    x_ticks: list[float] = field(default_factory=list)
    y_ticks: list[float] = field(default_factory=list)
    samples: list[tuple[QLineF, Series]] = field(default_factory=list)  # in the key
    leaders: list[tuple[QLineF, QColor]] = field(default_factory=list)  # from curves to names
    is_whole: bool = True  # whether there was room for all the words

    def x(self, values: ArrayLike) -> np.ndarray:
        return self.box.left() + _shares(values, *self.ranges.x) * self.box.width()

    def y(self, values: ArrayLike) -> np.ndarray:
        return self.box.bottom() - _shares(values, *self.ranges.y) * self.box.height()

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(float(self.x(x)), float(self.y(y)))

    def is_free(self, rect: QRectF) -> bool:
        return not any(rect.intersects(label.rect) for label in self.labels)


def _shares(values: ArrayLike, low: float, high: float) -> np.ndarray:
    span = high - low
    return (np.clip(values, low - _FAR * span, high + _FAR * span) - low) / span


def series_color(series: Series) -> QColor:
    return colors().faint if series.style == "earlier" else agent_color(series.color)


def level_color(level: Level, chart: Chart) -> QColor:
    """Green, unless a third agent has that colour."""
    is_taken = any(series.color >= 2 for series in chart.series)
    return colors().muted if level.minor else colors().ink if is_taken else colors().exact


def lay_out_chart(rect: QRectF, chart: Chart, ranges: Ranges) -> ChartLayout:
    """In smaller type, where the words would take most of the room."""
    for share in (1, 0.85, 0.7):
        layout = _Builder(rect, chart, ranges, Typeface(max(round(share * type_size()), 8))).build()
        if layout.box.height() >= 0.45 * rect.height() and layout.box.width() >= rect.width() / 2:
            break
    # In a rectangle too small for them, words are left out whole.
    labels, layout.labels = layout.labels, []
    for label in labels:
        if rect.adjusted(-1, -1, 1, 1).contains(label.rect) and layout.is_free(label.inner):
            layout.labels.append(label)
    layout.is_whole = len(layout.labels) == len(labels) and layout.box.height() > layout.type.size
    return layout


class _Builder:
    """Takes room from the edges of the box for each kind of label, and then places them."""

    def __init__(self, rect: QRectF, chart: Chart, ranges: Ranges, type: Typeface) -> None:
        self.rect, self.chart, self.type, self.em = rect, chart, type, type.size
        self.line = LEADING * type.size
        self.made = ChartLayout(ranges, type, rect.adjusted(1, 0, -0.8 * type.size, 0))
        self.box, self.labels = self.made.box, self.made.labels

    def build(self) -> ChartLayout:
        chart, box, em, muted = self.chart, self.box, self.em, colors().muted
        self.labels += heading_labels(self.rect, chart.title, chart.caption, em)
        if self.labels:
            box.setTop(self.labels[-1].rect.bottom() + 0.4 * em)
        below = wrapped(chart.x_title, self.type, 0.85 * self.rect.width())
        box.setBottom(box.bottom() - (1 + len(below)) * self.line - _TICK * em)
        names = self._names_for_the_margin()
        if not names:
            self._add_key()
        has_worded_marks = any(mark.text for mark in chart.marks) and not chart.turned
        box.setTop(box.top() + (self.line + 0.1 * em if has_worded_marks else 0.65 * em))
        box.setHeight(max(box.height(), 1))
        if names:
            box.setRight(self.rect.right() - self._margin_width(names))
        self._add_y_axis()
        box.setWidth(max(box.width(), 1))
        self._add_x_ticks()
        top = box.bottom() + _TICK * em + self.line
        for row, text in enumerate(below):
            middle = top + (row + 0.5) * self.line
            self.labels.append(
                self._within(label_at(box.center().x(), middle, text, self.type, muted))
            )
        self._add_names(names)
        self._add_marks()
        for level in sorted(chart.levels, key=lambda level: (level.minor, -level.end)):
            if not (names and self._reaches_the_margin(level)):
                self._add_level(level)
        return self.made

    def _names_for_the_margin(self) -> list[_Name]:
        """Names stand beside the ends of their curves, if these are finished and there is room."""
        chart, names = self.chart, []
        if chart.now is not None:
            return []
        for series in chart.series:
            known = np.isfinite(series.x + series.y)
            x, y, right = series.x[known], series.y[known], self.made.ranges.x[1]
            if series.name and len(y):
                last = y[-1 if series.dotted else -1 - len(y) // 50 :].mean()  # a noisy one's mean
                ending = np.interp(right, x, y) if right < x[-1] else last
                names.append(_Name(float(ending), series.name, _readable(series)))
        if not names or chart.turned or len(names) < sum(bool(it.name) for it in chart.series):
            return []
        ending_levels = filter(self._reaches_the_margin, chart.levels)
        names += [
            _Name(level.value, level.text, level_color(level, self.chart))
            for level in ending_levels
        ]
        fits = len(names) * self.line <= self.box.height() - self.line
        return names if fits and self._margin_width(names) <= 0.38 * self.rect.width() else []

    def _reaches_the_margin(self, level: Level) -> bool:
        (_, right), (low, high) = self.made.ranges
        return bool(level.text) and level.start < right <= level.end and low <= level.value <= high

    def _margin_width(self, names: list[_Name]) -> float:
        return _LEADER * self.em + max(text_width(name.text, self.type) for name in names) + 2

    def _add_names(self, names: list[_Name]) -> None:
        box, names = self.box, sorted(names, key=lambda name: -name.value)
        ends = self.made.y([name.value for name in names]).clip(box.top(), box.bottom())
        places = box.top() + _spread(ends - box.top(), self.line, box.height())
        x = box.right() + _LEADER * self.em
        for name, end, y in zip(names, ends.tolist(), places.tolist(), strict=True):
            self.made.leaders.append((QLineF(box.right() + 2, end, x - 3, y), name.color))
            self.labels.append(label_at(x, y, name.text, self.type, name.color, 0))

    def _add_key(self) -> None:
        """Rows above the axes, in at most two fifths of the height."""
        named = [series for series in self.chart.series if series.name]
        rect, line, sample = self.rect, self.line, _SAMPLE * self.em
        x, top = rect.left() + 1, self.box.top()
        last_row = top + 0.4 * self.box.height() - line
        for place, series in enumerate(named):
            lines = wrapped(series.name, self.type, rect.width() - sample - 0.6 * self.em)
            width = sample + 0.4 * self.em + max(text_width(it, self.type) for it in lines)
            if place and x + width > rect.right():
                x, top = rect.left() + 1, self.box.top()
                if top > last_row and place < len(named) - 1:
                    rest = tr("and {n:,} more", n=len(named) - place)
                    self.labels += paragraph(x, top, [rest], self.type, colors().muted)
                    self.box.setTop(top + line)
                    return
            self.made.samples.append(
                (QLineF(x, top + line / 2, x + sample, top + line / 2), series)
            )
            self.labels += paragraph(
                x + sample + 0.4 * self.em, top, lines, self.type, _readable(series)
            )
            self.box.setTop(max(self.box.top(), top + len(lines) * line))
            x += width + 1.2 * self.em

    def _add_y_axis(self) -> None:
        chart, box, made, muted = self.chart, self.box, self.made, colors().muted
        for text in wrapped(chart.y_title, self.type, box.height() + self.line):
            label = label_at(box.left() + self.line / 2, box.center().y(), text, self.type, muted)
            self.labels.append(label.upright())
            box.setLeft(box.left() + self.line)
        low, high = made.ranges.y
        least = 0 if chart.decimals is None else 10.0**-chart.decimals
        steps = tick_steps(high - low, min(box.height() / (1.7 * self.line), 9), least)
        found = ticks(made.ranges.y, next(steps), chart.decimals)
        if len(found) < 2:  # closer together, since one number gives no scale
            step = next(tick_steps(high - low, box.height() / self.line, least))
            found = ticks(made.ranges.y, step, chart.decimals)
        widest = max((text_width(text, self.type) for text in found.values()), default=0)
        # In whole ems, so that the axis of a growing curve seldom moves.
        box.setLeft(
            box.left() + self.em * math.ceil(widest / self.em + 0.6 + 0.3 * bool(chart.y_title))
        )
        made.y_ticks = list(found)
        for value, text in found.items():
            x, y = box.left() - 0.5 * self.em, float(made.y(value))
            self.labels.append(label_at(x, y, text, self.type, muted, 1))

    def _add_x_ticks(self) -> None:
        chart, made, (left, right) = self.chart, self.made, self.made.ranges.x
        y = self.box.bottom() + _TICK * self.em + self.line / 2
        corner = self.box.left() - 0.45 * self.em  # where the y axis's numbers end
        is_counted = chart.ticks or not any((series.x % 1 > 0).any() for series in chart.series)
        most = len(chart.ticks) + 2 if chart.ticks else min(self.box.width() / (3.5 * self.em), 11)
        for step in tick_steps(right - left, most, 1 if is_counted else 0):
            found = ticks(made.ranges.x, step)
            if words := chart.ticks:
                found = {at: words[round(at)] for at in found if 0 <= at < len(words)}
            labels = [
                self._within(
                    label_at(float(made.x(at)), y, text, self.type, colors().muted), corner
                )
                for at, text in found.items()
            ]
            if all(b.rect.left() - a.rect.right() >= 0.6 * self.em for a, b in pairwise(labels)):
                made.x_ticks = list(found)
                self.labels += labels
                return

    def _add_marks(self) -> None:
        made, box, color = self.made, self.box, colors().muted
        for x, text in self.chart.marks:
            if self.chart.turned:
                label = label_at(
                    box.left() + 4, float(made.y(x)) - self.line / 2, text, self.type, color, 0
                )
                is_in_view = box.contains(label.rect)
            else:
                label = label_at(
                    float(made.x(x)), box.top() - self.line / 2, text, self.type, color
                )
                label, is_in_view = self._within(label), made.ranges.x[0] <= x <= made.ranges.x[1]
            if text and is_in_view and made.is_free(label.rect.adjusted(-4, 0, 4, 0)):
                self.labels.append(label)

    def _add_level(self, level: Level) -> None:
        """Beside its line, in the free place that hides least of the curves."""
        made, box, color = self.made, self.box, level_color(level, self.chart)
        if not level.text or not made.ranges.y[0] <= level.value <= made.ranges.y[1]:
            return
        start, end = made.x([level.start, level.end]).clip(box.left(), box.right()).tolist()
        y, room = float(made.y(level.value)), box.adjusted(0, -0.6 * self.em, 0, 0)
        lines = [level.text] if level.minor else wrapped(level.text, self.type, box.width() - 8)
        places = [
            [
                label_at(x, top + (row + 0.5) * self.line, text, self.type, color, anchor)
                for row, text in enumerate(lines)
            ]
            for x, anchor in ((end - 3, 1), (start + 4, 0))
            for top in (y - 1 - len(lines) * self.line, y + 1)
        ]
        if level.minor and end >= box.right():  # else in a corner, after a sample of its dots
            corners = box.bottom() - self.line / 2 - 2, box.top() + self.line / 2
            text = f"··· {level.text}"
            places += [[label_at(end - 3, it, text, self.type, color, 1)] for it in corners]
        places = [
            place
            for place in places
            if all(room.contains(it.rect) and made.is_free(it.rect) for it in place)
        ]
        if places and end - start >= places[0][0].rect.width() / 2:
            clearest = min(places, key=lambda place: sum(map(self._hidden_by, place)))
            self.labels += [it._replace(backed=True) for it in clearest]

    def _hidden_by(self, label: Label) -> int:
        """How many points of the curves, and how many other levels, lie under it."""
        rect, (levels, curves) = label.inner, self._drawn
        across = rect.left() + _SAMPLES * rect.width()
        heights = np.concatenate(
            [levels, *(np.interp(across, x, y, left=np.nan, right=np.nan) for x, y in curves)]
        )
        return int(np.count_nonzero((rect.top() < heights) & (heights < rect.bottom())))

    @cached_property
    def _drawn(self) -> tuple[np.ndarray, list[tuple[np.ndarray, np.ndarray]]]:
        """The levels, which count as three points each, and the curves, once the box is settled."""
        made, chart = self.made, self.chart
        levels = made.y([it.value for it in chart.levels if math.isfinite(it.value)] * 3)
        shown = (it for it in chart.series if it.style != "raw" and len(it.x))
        return levels, [(made.x(it.x), made.y(it.y)) for it in shown]

    def _within(self, label: Label, left: float = -math.inf) -> Label:
        """Moved sideways, if it would cross the edge."""
        rect, edges = label.rect, self.rect
        shift = max(max(edges.left(), left) - rect.left(), 0) + min(edges.right() - rect.right(), 0)
        return label._replace(rect=rect.translated(shift, 0))


def _readable(series: Series) -> QColor:
    """The series' colour, dark enough for text."""
    if series.style == "earlier":
        return colors().muted
    return series_color(series) if colors().dark else series_color(series).darker(118)


def _spread(wanted: np.ndarray, gap: float, room: float) -> np.ndarray:
    """Ascending places at least `gap` apart, near the `wanted` ones."""
    offsets = gap * np.arange(len(wanted))
    tight = wanted - offsets
    even = (np.maximum.accumulate(tight) + np.minimum.accumulate(tight[::-1])[::-1]) / 2
    return np.minimum(np.maximum(even, gap / 2), room - gap * (len(wanted) - 0.5)) + offsets
