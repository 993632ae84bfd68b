"""A curve of one run, with its exact levels and the moment that is being shown."""

from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QWidget

from gridlab.engine.sampling import Curve
from gridlab.language import tr
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.plots.axes import Plot, pen, readable_range

NO_CURVE = Curve(np.zeros(0), np.zeros(0))


class Level(NamedTuple):
    text: str
    value: float


class RunCurves(NamedTuple):
    x_title: str
    x_end: int
    now: int  # what lies beyond is the future, and is drawn faintly
    main: Curve
    raw: Curve = NO_CURVE
    last_run: Curve = NO_CURVE
    names: tuple[str, ...] = ()  # of `main`, and of `last_run`
    levels: tuple[Level, ...] = ()  # the exact one first
    from_zero: bool = False
    is_whole: bool = False  # whether even the early part must be in view


class RunPlot(Plot):
    picked = Signal(object)  # the x that was clicked or dragged to

    def __init__(self, parent: QWidget | None = None) -> None:
        self.chart: RunCurves | None = None
        super().__init__(parent)
        self._raw, self._last_run, self._future, self._main = (self.add_curve() for _ in range(4))
        self._raw.opts["antialias"] = False
        self._cursor = pg.InfiniteLine(angle=90)
        self._dot = pg.ScatterPlotItem(size=7, pen=None)  # a curve of one point has no line
        self._levels = [pg.InfiniteLine(angle=0) for _ in range(2)]
        self._labels = [pg.TextItem() for _ in range(4)]  # of the first level, then the key
        for item in (self._dot, self._cursor, *self._levels, *self._labels):
            self.addItem(item, ignoreBounds=True)
            item.hide()
        self._written: list[object] = [None] * len(self._labels)
        self._limits = (0.0, 0.0)
        self._style_items()
        self.setToolTip(tr("Click to go to that moment"))

    def restyle(self) -> None:
        super().restyle()
        if (chart := self.chart) is not None:
            self.chart, self._written = None, [None] * len(self._labels)
            self._style_items()
            self.draw(chart)

    def draw(self, chart: RunCurves) -> None:
        before, self.chart = self.chart, chart
        if before is None or before.x_title != chart.x_title:
            self.getAxis("bottom").setLabel(chart.x_title, color=colors().muted.name())
        split = int(np.searchsorted(chart.main.x, chart.now, "right"))
        raw_split = int(np.searchsorted(chart.raw.x, chart.now, "right"))
        self._main.setData(chart.main.x[:split], chart.main.y[:split])
        self._future.setData(*(axis[max(split - 1, 0) :] for axis in chart.main))
        self._raw.setData(*(axis[:raw_split] for axis in chart.raw))
        self._last_run.setData(*chart.last_run)
        self._cursor.setVisible(split < len(chart.main.x))
        self._cursor.setValue(chart.now)
        self._dot.setVisible(is_lone := split == 1 and bool(np.isfinite(chart.main.y[0])))
        if is_lone:
            self._dot.setData(chart.main.x[:1], chart.main.y[:1], brush=colors().accent)
        self._set_ranges(chart)
        self._show_levels(chart)
        self._show_key(chart)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.picked.emit(max(round(point.x()), 0))

    def _style_items(self) -> None:
        c = colors()
        self._raw.setPen(pen(_tint(c.accent)))  # opaque, or a long run would pile up into a block
        self._last_run.setPen(pen(c.faint, 1.5, 0.75))
        self._future.setPen(pen(c.accent, 1.5, 0.3))
        self._main.setPen(pen(c.accent, 2))
        self._cursor.setPen(pen(c.updated))
        self._levels[0].setPen(pen(c.exact, style=Qt.PenStyle.DashLine))
        self._levels[1].setPen(pen(c.muted, style=Qt.PenStyle.DotLine))

    def _set_ranges(self, chart: RunCurves) -> None:
        anchors = (*(level.value for level in chart.levels), *([0.0] if chart.from_zero else []))
        if chart.is_whole and np.isfinite(chart.main.y).any():
            anchors += (np.nanmin(chart.main.y), np.nanmax(chart.main.y))
        low, high = readable_range([chart.main.y], anchors)
        both = readable_range([chart.main.y, chart.last_run.y], anchors)
        if not len(chart.main.y) or both[1] - both[0] < 3 * (high - low):
            low, high = both  # the last run is in view unless it would flatten this one
        if levels := _finite_levels(chart):  # room for the first one's label
            share = self.fontMetrics().height() / max(self.getViewBox().height(), 1)
            room = 1.5 * (high - low) * min(share, 0.3)
            edge = levels[0].value + (room if _is_above(levels[0], chart) else -room)
            low, high = min(low, edge), max(high, edge)
        # The axis stays still for as long as it serves.
        old_low, old_high = self._limits
        if low < old_low or high > old_high or high - low < 0.7 * (old_high - old_low):
            spare = 0.04 * (high - low)
            self._limits = low - spare, high + spare
        wanted = [[0, max(chart.x_end, 1)], list(self._limits)]
        if self.getViewBox().state["targetRange"] != wanted:
            self.setRange(xRange=wanted[0], yRange=wanted[1], padding=0)

    def _show_levels(self, chart: RunCurves) -> None:
        levels = _finite_levels(chart)
        for line, level in zip_longest(self._levels, levels):
            line.setVisible(level is not None)
            line.setValue(level.value if level else 0)
        self._labels[0].setVisible(bool(levels))
        if levels:  # written on the side that is away from the curve
            self._write(0, levels[0].text, colors().exact.name(), (1, _is_above(levels[0], chart)))
            self._labels[0].setPos(max(chart.x_end, 1), levels[0].value)

    def _show_key(self, chart: RunCurves) -> None:
        """In the right-hand corner that the curves leave free."""
        (low, high), c = self._limits, colors()
        lines = [
            (f"━ {name}", color)
            for name, color in zip(chart.names, (c.accent, c.muted), strict=False)
        ]
        lines += [(f"··· {level.text}", c.muted) for level in _finite_levels(chart)[1:]]
        ends = [curve.y[-1] for curve in (chart.main, chart.last_run) if len(curve.y)]
        is_on_top = np.mean(ends or [high]) < (low + high) / 2
        if is_on_top:  # and under any levels that are there, with their label
            values = (level.value for level in _finite_levels(chart))
            high = min(
                (value for value in values if value > high - 0.35 * (high - low)), default=high
            )
        for index, label in enumerate(self._labels[1:]):
            label.setVisible(index < len(lines))
            if index < len(lines):
                lines_beyond = index if is_on_top else len(lines) - 1 - index
                anchor = -0.85 * lines_beyond if is_on_top else 1 + 0.85 * lines_beyond
                self._write(1 + index, lines[index][0], lines[index][1].name(), (1, anchor))
                label.setPos(max(chart.x_end, 1), high if is_on_top else low)

    def _write(self, index: int, text: str, color: str, anchor: tuple[float, float]) -> None:
        if self._written[index] != (text, color, anchor):
            self._written[index] = text, color, anchor
            label = self._labels[index]
            label.fill = pg.mkBrush(faded(colors().card, 0.75))
            label.textItem.document().setDocumentMargin(2)
            label.setFont(self.font())
            label.setText(text, color)
            label.setAnchor(anchor)


def _tint(color: QColor) -> QColor:
    pairs = zip(color.getRgb(), colors().card.getRgb(), strict=True)  # type: ignore[call-overload]
    return QColor(*(round(0.22 * own + 0.78 * ground) for own, ground in pairs))


def _finite_levels(chart: RunCurves) -> list[Level]:
    return [level for level in chart.levels if np.isfinite(level.value)]


def _is_above(level: Level, chart: RunCurves) -> bool:
    known = chart.main.y[np.isfinite(chart.main.y)]
    return bool(level.value >= known.mean()) if len(known) else not chart.from_zero
