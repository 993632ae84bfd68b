"""Paints a Chart on anything: a widget, an image, a PDF or an SVG file."""

import math
from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.labels import paint_labels
from gridlab.pictures.map.shapes import arrowhead, pen
from gridlab.pictures.plots.chart import Chart, Level, Series
from gridlab.pictures.plots.layout import ChartLayout, level_color, series_color

_LONG = 40  # points
_DEPTH = {"raw": 0, "earlier": 1, "dashed": 2, "solid": 2}


def paint_chart(
    painter: QPainter, chart: Chart, layout: ChartLayout, quickly: bool = False
) -> None:
    """`quickly` gives up round joins and smooth bands on long curves, for the window's frames."""
    painter.save()
    _draw_axes(painter, layout)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.setClipRect(layout.box, Qt.ClipOperation.IntersectClip)
    _draw_inside(painter, chart, layout, quickly)
    painter.restore()
    for series in chart.series:
        _draw_dots(painter, chart, layout, series)
    for line, series in layout.samples:
        painter.setPen(_pen(series, 2 * _unit(layout)))
        painter.drawLine(line)
    for line, color in layout.leaders:
        painter.setPen(pen(faded(color, 0.6), 1))
        painter.drawLine(line)
    paint_labels(painter, layout.labels)
    painter.restore()


def _unit(layout: ChartLayout) -> float:
    """Lines grow with the type."""
    return max(layout.type.size / 13, 1)


def _draw_axes(painter: QPainter, layout: ChartLayout) -> None:
    c, box, tick = colors(), layout.box, 0.3 * layout.type.size
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(faded(c.line, 0.7), 1))
    for y in layout.y(layout.y_ticks).tolist():
        painter.drawLine(QLineF(box.left(), y, box.right(), y))
    painter.setPen(QPen(c.border, 1))
    painter.drawLine(box.bottomLeft(), box.bottomRight())
    painter.drawLine(box.bottomLeft(), box.topLeft())
    for x in layout.x(layout.x_ticks).tolist():
        painter.drawLine(QLineF(x, box.bottom(), x, box.bottom() + tick))


def _draw_inside(painter: QPainter, chart: Chart, layout: ChartLayout, quickly: bool) -> None:
    c, unit = colors(), _unit(layout)
    for series in chart.series:
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, not quickly or len(series.x) < _LONG
        )
        _draw_band(painter, chart, layout, series)
    for series in sorted(chart.series, key=lambda series: _DEPTH[series.style]):
        if series.style == "raw" and len(series.x) > 1 and series.x[0] == series.x[1]:
            _draw_spread(painter, chart, layout, series)
            continue
        is_quick = quickly and len(series.x) >= _LONG
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, not (quickly and series.style == "raw")
        )
        for part in _parts(chart, layout, series):
            (_draw_segments if is_quick else _draw_line)(painter, *part)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(c.muted, unit, (4, 4)))
    for mark in chart.marks:
        painter.drawLine(_across(layout, mark.x, chart.turned))
    for level in chart.levels:
        if math.isfinite(level.value):
            _draw_level(painter, chart, layout, level, quickly)
    now = chart.now
    if now is not None and any(it.style == "solid" and (it.x > now).any() for it in chart.series):
        painter.setPen(pen(c.updated, unit))
        painter.drawLine(_across(layout, now))


def _draw_level(
    painter: QPainter, chart: Chart, layout: ChartLayout, level: Level, quickly: bool
) -> None:
    box, unit, y = layout.box, _unit(layout), float(layout.y(level.value))
    start, end = layout.x([level.start, level.end]).clip(box.left(), box.right()).tolist()
    line = pen(level_color(level, chart), 1.2 * unit, (0.3, 3) if level.minor else (4, 3))
    if quickly:  # hundreds of round dots would take longer than all the curves
        line.setWidth(round(unit))
        line.setCapStyle(Qt.PenCapStyle.FlatCap)
        line.setDashPattern([1, 3] if level.minor else [6, 3])
        start, y = round(start), math.floor(y) + line.width() % 2 / 2
    if start < end:
        painter.setPen(line)
        painter.drawLine(QLineF(start, y, end, y))


def _across(layout: ChartLayout, place: float, turned: bool = False) -> QLineF:
    box, point = layout.box, layout.point(place, place)
    point = QPointF(point.toPoint()) + QPointF(0.5, 0.5)  # the middle of a pixel, for a sharp line
    if turned:
        return QLineF(box.left(), point.y(), box.right(), point.y())
    return QLineF(point.x(), box.top(), point.x(), box.bottom())


def _draw_band(painter: QPainter, chart: Chart, layout: ChartLayout, series: Series) -> None:
    """Not around a point that has diverged, whose interval would cover the whole plot."""
    if series.band is None:
        return
    low, high = layout.ranges.x if chart.turned else layout.ranges.y
    with np.errstate(invalid="ignore"):
        known = np.abs(series.band[1] - series.band[0]) < (
            10 * (high - low) if series.dotted else np.inf
        )
    if not known.any():
        return
    along = (series.y if chart.turned else series.x)[known]
    outline = np.r_[along, along[::-1]], np.r_[series.band[0][known], series.band[1][known][::-1]]
    x, y = outline[::-1] if chart.turned else outline
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(series_color(series), 0.18 if len(chart.series) <= 4 else 0.1))
    painter.drawPath(pg.arrayToQPath(layout.x(x), layout.y(y)))


def _parts(
    chart: Chart, layout: ChartLayout, series: Series
) -> Iterator[tuple[np.ndarray, np.ndarray, QPen]]:
    """A curve's past, and then its future in a paler pen."""
    x, y = layout.x(series.x), layout.y(series.y)
    width = 1.2 if len(chart.series) > 16 else 1.6 if series.style == "earlier" else 2
    line, past = _pen(series, width * _unit(layout)), _past(chart, series)
    yield x[:past], y[:past], QPen(line)
    if past < len(x) and series.style != "raw":
        line.setColor(_tint(line.color(), 0.35))
        yield x[max(past - 1, 0) :], y[max(past - 1, 0) :], line


def _past(chart: Chart, series: Series) -> int:
    """How many of its points are not in the future."""
    if chart.now is None or series.style == "earlier":
        return len(series.x)
    return int(np.searchsorted(series.x, chart.now, "right"))


def _pen(series: Series, width: float) -> QPen:
    if series.style == "raw":  # opaque, or a long run would pile up into a block
        return QPen(_tint(series_color(series), 0.22), 1)
    return pen(series_color(series), width, (3, 2.4) if series.style == "dashed" else None)


def _draw_spread(painter: QPainter, chart: Chart, layout: ChartLayout, series: Series) -> None:
    """A bar from the lowest to the highest of each bin. A zigzag through them would make moiré."""
    past = _past(chart, series)
    edges = layout.x(np.r_[0, series.x[:past:2]]).round()
    bottoms, tops = (layout.y(series.y[first:past:2]).round() for first in (0, 1))
    bars = np.c_[edges[:-1], tops, np.diff(edges).clip(1), (bottoms - tops).clip(1)]
    bars = bars[np.isfinite(bars).all(axis=1)]
    rectangles = PrimitiveArray(QRectF, 4)
    rectangles.resize(len(bars))
    if len(bars):
        rectangles.ndarray()[:] = bars
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_pen(series, 1).color())
        painter.drawRects(*rectangles.drawargs())


def _draw_line(painter: QPainter, x: np.ndarray, y: np.ndarray, line: QPen) -> None:
    """It breaks where a value is missing."""
    painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), line)


def _draw_segments(painter: QPainter, x: np.ndarray, y: np.ndarray, line: QPen) -> None:
    """Twenty times quicker than one wide, smooth line. Dashes are made by leaving segments out."""
    ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
    is_drawn = np.isfinite(ends).all(axis=1)
    if line.style() != Qt.PenStyle.SolidLine and len(ends):
        period = max(7 * line.widthF(), 3 * np.nanmax(np.diff(x), initial=0))
        is_drawn &= (x[:-1] - x[0]) % period < 0.6 * period
    segments = PrimitiveArray(QLineF, 4)
    segments.resize(int(is_drawn.sum()))
    if len(segments):
        segments.ndarray()[:] = ends[is_drawn]
        painter.setPen(QPen(line.color(), line.widthF()))
        painter.drawLines(*segments.drawargs())


def _draw_dots(painter: QPainter, chart: Chart, layout: ChartLayout, series: Series) -> None:
    """A point above or below the axes gets an arrowhead at their edge."""
    past = _past(chart, series)
    if not (series.dotted or (past == 1 and series.style == "solid")):  # one point has no line
        return
    box, radius = layout.box, 3 * _unit(layout)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(series_color(series))
    for point in map(
        QPointF, layout.x(series.x[:past]).tolist(), layout.y(series.y[:past]).tolist()
    ):
        if not box.left() - 1 <= point.x() <= box.right() + 1 or math.isnan(point.y()):
            continue
        if QRectF(box).adjusted(-1, -1, 1, 1).contains(point):
            painter.drawEllipse(point, radius, radius)
        else:
            edge, way = (box.top(), -1) if point.y() < box.top() else (box.bottom(), 1)
            painter.drawPolygon(arrowhead(QPointF(point.x(), edge), (0, way), 3 * radius))


def _tint(color: QColor, share: float) -> QColor:
    pairs = zip(color.getRgb(), colors().card.getRgb(), strict=True)  # type: ignore[call-overload]
    return QColor(*(round(share * own + (1 - share) * ground) for own, ground in pairs))
