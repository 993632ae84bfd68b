"""The comparison's plot: a curve and a band for each agent, named at its end."""

import html
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPen
from PySide6.QtWidgets import QGraphicsPathItem, QToolTip, QWidget

from gridlab.language import format_number, tr
from gridlab.pictures.colors import agent_color, colors, faded
from gridlab.pictures.plots.axes import Plot, pen
from gridlab.pictures.plots.series import Figure, Series

LEADER = 14  # pixels between the plot and a name
LONGEST_NAME = 13  # lines' heights


class _Name(NamedTuple):
    height: float
    text: str
    color: QColor


class _Names(pg.GraphicsWidget):
    """The margin in which each curve's name stands level with its end, or as near as it can."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__()
        self._box = box
        self.names: list[_Name] = []

    def show_names(self, names: list[_Name], font: QFont) -> None:
        metrics, self._font = QFontMetricsF(font), font
        longest, middle = LONGEST_NAME * metrics.height(), Qt.TextElideMode.ElideMiddle
        self.names = [
            name._replace(text=metrics.elidedText(name.text, middle, longest))
            for name in sorted(names, key=lambda name: -name.height)
        ]
        widths = (metrics.horizontalAdvance(name.text) for name in self.names)
        self.setFixedWidth(LEADER + 1.08 * max(widths, default=0))  # enlarged type runs wider
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self.names:
            return
        metrics, room = QFontMetricsF(self._font), self.size().height()
        line = 0.92 * metrics.height()
        names = self.names[: int(room / line)]
        low, high = self._box.viewRange()[1]
        ends = np.clip([room * (high - it.height) / (high - low) for it in names], 0, room)
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for name, end, y in zip(names, ends, _spread(ends, line, room), strict=True):
            painter.setPen(QPen(faded(name.color, 0.6), 1))
            painter.drawLine(QPointF(1, end), QPointF(LEADER - 4, y))
            painter.setPen(name.color if colors().dark else name.color.darker(118))
            painter.drawText(QPointF(LEADER, y + metrics.capHeight() / 2), name.text)


def _spread(wanted: np.ndarray, gap: float, room: float) -> np.ndarray:
    """Ascending places at least `gap` apart, near the `wanted` ones."""
    offsets = gap * np.arange(len(wanted))
    tight = wanted - offsets
    even = (np.maximum.accumulate(tight) + np.minimum.accumulate(tight[::-1])[::-1]) / 2
    return np.minimum(np.maximum(even, gap / 2), room - gap * (len(wanted) - 0.5)) + offsets


class ComparisonPlot(Plot):
    def __init__(self, parent: QWidget | None = None) -> None:
        self.figure: Figure | None = None
        self._names: _Names | None = None
        super().__init__(parent)
        self._names = _Names(self.getViewBox())
        plot = self.getPlotItem()
        plot.layout.addItem(self._names, 2, 3)
        plot.layout.removeItem(plot.titleLabel)
        plot.layout.addItem(plot.titleLabel, 0, 0, 1, 4)
        plot.setContentsMargins(0, 0, 0, 0)
        self.getAxis("left").setTickDensity(1.6)
        self.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self.setAntialiasing(True)
        self.setAccessibleName(tr("Plot of the comparison"))
        self.show_figure(None)

    def restyle(self) -> None:
        super().restyle()
        self.show_figure(self.figure)

    def show_figure(self, figure: Figure | None) -> None:
        self.figure, plot = figure, self.getPlotItem()
        if self._names is None:
            return
        plot.clear()
        plot.setVisible(figure is not None)
        if figure is None:
            return
        muted, size = colors().muted.name(), f"{self.font().pointSizeF():g}pt"
        plot.setTitle(html.escape(figure.title), color=muted, size=size, justify="left")
        plot.titleLabel.setMinimumWidth(1)  # a long title must not push the names out of sight
        below = f"{figure.x_title} ({figure.x_note})" if figure.x_note else figure.x_title
        plot.setLabel("bottom", html.escape(below), color=muted)
        plot.setLabel("left", html.escape(figure.y_title), color=muted)
        self._set_ranges(figure)
        names = [name for series in figure.series if (name := self._draw(series, figure))]
        for level, text in figure.levels.items():
            dashes = pen(colors().muted, 1, style=Qt.PenStyle.DashLine)
            plot.addItem(pg.InfiniteLine(level, angle=0, pen=dashes), ignoreBounds=True)
            names.append(_Name(level, text, colors().muted))
        self._names.show_names(names, self.font())

    def _set_ranges(self, figure: Figure) -> None:
        places = np.concatenate([series.at for series in figure.series] or [np.arange(2)])
        first, last = float(places.min()), float(places.max())
        margin = 0.5 if first == last else 0.02 * (last - first) * (3 if figure.ticks else 1)
        is_dotted = any(series.dotted for series in figure.series)
        span = (first - margin, last + margin) if is_dotted else (0, last + margin / 4)
        x, y = (figure.limits, (0, 1.04 * last)) if figure.turned else (span, figure.limits)
        self.setRange(xRange=x, yRange=y, padding=0)
        ticks = list(enumerate(figure.ticks or ()))
        if not (ticks or figure.turned or (places % 1).any()) and last - first < 10:
            ticks = [(place, str(place)) for place in range(int(first), int(last) + 1)]
        self.getAxis("bottom").setTicks([ticks[:: 1 + len(ticks) // 13]] if ticks else None)

    def _draw(self, series: Series, figure: Figure) -> _Name | None:
        color, (low, high) = agent_color(series.agent), figure.limits
        # Qt cannot draw to a point that lies very far out of view.
        reach = 20 * (high - low)
        mean, below, above = (np.clip(it, low - reach, high + reach) for it in series.values)

        def placed(at: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return (values, at) if figure.turned else (at, values)

        if (known := np.isfinite(below + above)).any():
            at = np.r_[series.at[known], series.at[known][::-1]].astype(float)
            outline = placed(at, np.r_[below[known], above[known][::-1]])
            band = QGraphicsPathItem(pg.arrayToQPath(*outline))
            band.setPen(QPen(Qt.PenStyle.NoPen))
            band.setBrush(faded(color, 0.2))
            band.setZValue(-1)
            self.addItem(band, ignoreBounds=True)
        x, y = placed(series.at.astype(float), mean)
        style = Qt.PenStyle.DashLine if series.dashed else Qt.PenStyle.SolidLine
        curve = self.add_curve()
        curve.setSegmentedLineMode("off" if series.dashed else "on")  # segments restart the dashes
        width = 1 if len(figure.series) > 16 else 1.5 if len(x) > 200 else 2
        curve.setData(x, y, pen=pen(color, width, style=style))
        if not (known := np.isfinite(mean)).any():
            return None
        if series.dotted:
            dots = pg.ScatterPlotItem(x[known], y[known], size=6, pen=None, brush=color)
            self.addItem(dots, ignoreBounds=True)
        ending = y[known][-1 if series.dotted or figure.turned else -1 - len(y) // 50 :]
        return _Name(float(ending.mean()), series.name, color)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.figure:
            point = self.getViewBox().mapSceneToView(self.mapToScene(event.pos()))
            text = self.reading_at(point.y() if self.figure.turned else point.x())
            QToolTip.showText(event.globalPos(), f"<p style='white-space:pre'>{text}</p>", self)
            return True
        return super().viewportEvent(event)

    def reading_at(self, place: float) -> str:
        """The numbers nearest to a place along the plot, as HTML."""
        assert self.figure is not None
        figure = self.figure
        lines: list[str] = []
        for series in figure.series:
            index = int(np.abs(series.at - place).argmin())
            mean, low, high = (format_number(float(f"{it[index]:.4g}")) for it in series.values)
            if not lines:
                at = series.at[index]
                where = figure.ticks[int(at)] if figure.ticks else f"{at:,.10g}"
                lines.append(f"{figure.y_title if figure.turned else figure.x_title}: {where}")
            band = f"  ({low} … {high})" if np.isfinite(series.values.low[index]) else ""
            lines.append(f"{series.name}: {mean}{band}")
        return "<br>".join(map(html.escape, lines))
