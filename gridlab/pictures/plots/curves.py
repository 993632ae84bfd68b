"""A chart's data as pyqtgraph's curves, bands and dots."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from gridlab.pictures.colors import colors, faded, mixed
from gridlab.pictures.map.shapes import pen
from gridlab.pictures.plots.chart import Chart, Level, Range, Series
from gridlab.pictures.plots.names import level_color, series_color
from gridlab.pictures.plots.ranges import Ranges

_LONG = 40  # points
_FAR = 20  # times the range: Qt cannot draw to a point that lies much further out of view
_DEPTH = {"raw": 1, "earlier": 2, "dashed": 3, "solid": 3, "guide": 4}


class Pool:
    """Items of one kind. They are used again for the next chart, since making one is slow."""

    def __init__(self, make: Callable[[], QGraphicsItem]) -> None:
        self._make = make
        self._items: list[QGraphicsItem] = []
        self._taken = 0

    def take(self) -> pg.GraphicsObject:
        if self._taken == len(self._items):
            self._items.append(self._make())
        self._taken += 1
        return self._items[self._taken - 1]

    def show_those_taken(self) -> None:
        for place, item in enumerate(self._items):
            item.setVisible(place < self._taken)
        self._taken = 0


class _Band(pg.FillBetweenItem):
    is_smooth = False

    def __init__(self) -> None:
        super().__init__(pg.PlotCurveItem(), pg.PlotCurveItem())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.is_smooth)
        super().paint(painter, option, widget)


class Curves:
    """All that lies within a plot's axes. A window's long curves give up round joins for speed."""

    def __init__(self, plot: pg.PlotItem, for_a_file: bool) -> None:
        def added(item: QGraphicsItem) -> QGraphicsItem:
            plot.addItem(item, ignoreBounds=True)
            return item

        self._box, self._for_a_file = plot.vb, for_a_file
        self._shown: dict[pg.PlotCurveItem, object] = {}  # most lines stay from frame to frame
        self._lines = Pool(lambda: added(pg.PlotCurveItem()))
        self._bands = Pool(lambda: added(_Band()))
        self._dots = Pool(lambda: added(pg.ScatterPlotItem(useCache=False, antialias=True)))

    def show(self, chart: Chart, ranges: Ranges, unit: float) -> None:
        """`unit` is the width of a thin line."""
        self._chart, self._ranges, self._unit = chart, ranges, unit
        for series in chart.series:
            self._add_interval(series)
            if series.style == "raw" and len(series.x) > 1 and series.x[0] == series.x[1]:
                self._add_spread(series)
            else:
                self._add_curve(series)
            self._add_dots(series)
        for mark in chart.marks:
            x, y = (ranges.x, (mark.x,) * 2) if chart.turned else ((mark.x,) * 2, ranges.y)
            self._add_line(x, y, pen(colors().muted, unit, (4, 4)))
        for level in chart.levels:
            self._add_level(level)
        if any(it.style == "solid" and self._past(it) < len(it.x) for it in chart.series):
            self._add_line([chart.now or 0] * 2, ranges.y, pen(colors().updated, unit))
        for pool in (self._lines, self._bands, self._dots):
            pool.show_those_taken()

    def _add_curve(self, series: Series) -> None:
        """Its past, and then its future in a paler pen."""
        width = 1.2 if len(self._chart.series) > 16 else 1.6 if series.style == "earlier" else 2
        line, past = series_pen(series, width * self._unit), self._past(series)
        self._add_line(series.x[:past], series.y[:past], line, series.style, series.name)
        if past < len(series.x) and series.style != "raw":
            line.setColor(mixed(line.color(), colors().card, 0.35))
            future = slice(max(past - 1, 0), None)
            self._add_line(series.x[future], series.y[future], line, series.style)

    def _add_level(self, level: Level) -> None:
        start, end = max(level.start, self._ranges.x[0]), min(level.end, self._ranges.x[1])
        if math.isfinite(level.value) and start < end:
            color = level_color(level, self._chart)
            line = pen(color, 1.2 * self._unit, (0.3, 3) if level.minor else (4, 3))
            if not self._for_a_file:  # hundreds of round dots would take longer than the curves
                line = QPen(color, round(self._unit))
                line.setDashPattern([1, 3] if level.minor else [6, 3])
            self._add_line([start, end], [level.value] * 2, line)

    def _add_line(
        self, x: ArrayLike, y: ArrayLike, line: QPen, style: str = "guide", name: str = ""
    ) -> None:
        """It breaks where a value is missing."""
        x, y = _near(x, self._ranges.x), _near(y, self._ranges.y)
        curve, line = self._lines.take(), QPen(line)
        is_quick = not self._for_a_file and len(x) >= _LONG
        if self._for_a_file:
            x, y = self._in_pixels(curve, x, y)
        else:
            line.setCosmetic(True)
        if is_quick:
            line.setCapStyle(Qt.PenCapStyle.SquareCap)
            line.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
        given = x.tobytes(), y.tobytes(), line, style, name
        if self._shown.get(curve) == given:
            return
        self._shown[curve] = given
        # Twenty times quicker than one wide, smooth line, but each segment begins a new dash.
        curve.setSegmentedLineMode("on" if is_quick and not line.dashPattern() else "off")
        is_smooth = self._for_a_file or style not in ("raw", "guide")
        curve.setData(x, y, pen=line, antialias=is_smooth, connect="finite", name=name or None)
        curve.setZValue(_DEPTH[style])

    def _in_pixels(self, item: QGraphicsItem, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """In a file a line must grow with the picture, which a pen in the data's units cannot."""
        to_pixels: QTransform = self._box.childTransform()
        item.setTransform(pg.invertQTransform(to_pixels))
        return pg.transformCoordinates(to_pixels, np.array([x, y]))

    def _add_interval(self, series: Series) -> None:
        """Not around a point that has diverged, whose interval would cover the whole plot."""
        if series.band is None:
            return
        chart, (lows, highs) = self._chart, series.band
        low, high = self._ranges.x if chart.turned else self._ranges.y
        with np.errstate(invalid="ignore"):
            known = np.abs(highs - lows) < (10 * (high - low) if series.dotted else np.inf)
        along = (series.y if chart.turned else series.x)[known]
        edges = [(along, ends[known])[:: -1 if chart.turned else 1] for ends in series.band]
        color = faded(series_color(series), 0.18 if len(chart.series) <= 4 else 0.1)
        self._add_band(edges, color, self._for_a_file or len(along) < _LONG)

    def _add_spread(self, series: Series) -> None:
        """From the lowest to the highest of each bin. A zigzag through them would make moiré."""
        past = self._past(series)
        edges = [(series.x[:past:2], series.y[first:past:2]) for first in (0, 1)]
        self._add_band(edges, series_pen(series, 1).color(), is_smooth=False)

    def _add_band(
        self, edges: Sequence[tuple[np.ndarray, ...]], color: QColor, is_smooth: bool
    ) -> None:
        band = self._bands.take()
        for curve, (x, y) in zip(band.curves, edges, strict=True):
            x, y = _near(x, self._ranges.x), _near(y, self._ranges.y)
            curve.blockSignals(True)  # or the band is made again for each edge
            curve.setData(*self._in_pixels(band, x, y))
        band.is_smooth = is_smooth
        band.setBrush(color)
        band.updatePath()

    def _add_dots(self, series: Series) -> None:
        """A point above or below the axes is an arrowhead at their edge."""
        past, (low, high) = self._past(series), self._ranges.y
        if not (series.dotted or (past == 1 and series.style == "solid")):  # one point has no line
            return
        x, y = (it[:past][~np.isnan(series.x + series.y)[:past]] for it in (series.x, series.y))
        inset = 5 * self._unit * (high - low) / max(self._box.height(), 1)
        dots = self._dots.take()
        dots.setData(
            _near(x, self._ranges.x),
            np.select([y > high, y < low], [high - inset, low + inset], y),
            symbol=np.select([y > high, y < low], ["t1", "t"], "o").tolist(),
            size=np.where((y > high) | (y < low), 9, 6) * self._unit,
            pen=None,
            brush=series_color(series),
        )
        dots.setZValue(_DEPTH["guide"] + 1)

    def _past(self, series: Series) -> int:
        """How many of its points are not in the future."""
        if self._chart.now is None or series.style == "earlier":
            return len(series.x)
        return int(np.searchsorted(series.x, self._chart.now, "right"))


def series_pen(series: Series, width: float) -> QPen:
    if series.style == "raw":  # opaque, or a long run would pile up into a block
        return QPen(mixed(series_color(series), colors().card, 0.22), 1)
    return pen(series_color(series), width, (3, 2.4) if series.style == "dashed" else None)


def _near(values: ArrayLike, limits: Range) -> np.ndarray:
    reach = _FAR * (limits[1] - limits[0])
    return np.asarray(values, float).clip(limits[0] - reach, limits[1] + reach)
