"""The widget that shows a chart, and lets it be zoomed, panned, reset and read."""

import html
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QPainter, QResizeEvent, QSinglePointEvent
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from gridlab.gui.canvas.gestures import pan_shift, zoom_factor
from gridlab.language import format_number, tr
from gridlab.pictures.colors import colors, theme_changed
from gridlab.pictures.plots.chart import Chart, Range
from gridlab.pictures.plots.layout import ChartLayout, lay_out_chart
from gridlab.pictures.plots.painting import paint_chart
from gridlab.pictures.plots.ranges import Ranges, ranges_of

_MOST_READINGS = 12
_CLOSEST = 1e-6  # of the whole range


@dataclass
class PlotZoom:
    """Held in the `ViewState`, so that a plot which is made again is zoomed as it was."""

    ranges: Ranges | None = None  # None shows the whole plot


class _Box(pg.ViewBox):
    """The part within the axes. It holds their ranges, and a drag pans them."""

    pointed = Signal(float)  # at this x, with the left button
    double_clicked = Signal()
    drag_points = False  # in place of panning

    def mouseClickEvent(self, event: MouseClickEvent) -> None:
        if event.double():
            self.double_clicked.emit()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._point(event)

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        if self.drag_points and event.button() == Qt.MouseButton.LeftButton:
            self._point(event)
        else:
            super().mouseDragEvent(event, axis)

    def _point(self, event: MouseClickEvent | MouseDragEvent) -> None:
        event.accept()
        self.pointed.emit(self.mapSceneToView(event.scenePos()).x())


class PlotView(pg.GraphicsView):
    """With `picks`, the left button picks a moment, and pans only once the plot is zoomed.

    The chart is painted by the code that paints figures, so the window and a file look alike.
    """

    picked = Signal(object)  # the x that was clicked or dragged to

    def __init__(
        self, parent: QWidget | None = None, picks: bool = False, zoom: PlotZoom | None = None
    ) -> None:
        self.chart: Chart | None = None
        self._kept = zoom or PlotZoom()
        self._box = _Box(enableMenu=False)
        super().__init__(parent, background=None)
        self._picks = picks
        self._fitted = Ranges((0, 1), (0, 1))
        self._layout: ChartLayout | None = None
        self.addItem(self._box)
        self._box.sigRangeChangedManually.connect(self._follow_box)
        self._box.double_clicked.connect(self.fit)
        if picks:
            self._box.pointed.connect(self._pick)
        self.reset_button = QToolButton(self)
        self.reset_button.setText(tr("Reset zoom"))
        self.reset_button.setAccessibleName(tr("Reset zoom"))
        self.reset_button.setToolTip(tr("Show the whole plot again"))
        self.reset_button.setProperty("role", "compact")
        self.reset_button.setCheckable(True)  # for the tinted look, which sets it off from curves
        self.reset_button.clicked.connect(self.fit)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the chart is the background
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAccessibleName(tr("Plot"))
        theme_changed.connect(self._redraw)
        self.set_view(self.view)

    @property
    def view(self) -> Ranges | None:
        """The user's own ranges."""
        return self._kept.ranges

    def show_chart(self, chart: Chart | None) -> None:
        """The user's zoom holds for as long as the axes mean the same."""
        before, self.chart, view = self.chart, chart, self.view
        if chart is not None:
            is_alike = before is not None and _axes(before) == _axes(chart)
            view = view if is_alike or before is None else None
            x, y = ranges_of(chart)
            is_growing = is_alike and chart.now is not None and chart.y_range is None
            self._fitted = Ranges(x, _steadied(self._fitted.y, y) if is_growing else y)
        self.set_view(view)

    def set_view(self, view: Ranges | None) -> None:
        self._kept.ranges = view
        self.reset_button.setChecked(True)
        self.reset_button.setVisible(view is not None)
        self._redraw()

    def fit(self) -> None:
        self.set_view(None)

    @property
    def ranges(self) -> Ranges:
        return self.view or self._fitted

    @property
    def chart_layout(self) -> ChartLayout:
        """Made when it is first needed, which also puts the box in its place."""
        if self._layout is None:
            room = QRectF(self.rect()).adjusted(0, 2, 0, 0)
            self._layout = lay_out_chart(room, self.chart or Chart([]), self.ranges)
            self._place_box(self._layout.box)
        return self._layout

    def point_of(self, x: float, y: float) -> QPoint:
        return self.chart_layout.point(x, y).toPoint()

    def reading_at(self, point: QPointF) -> list[str]:
        """The numbers nearest to a point, a line for each curve."""
        assert self.chart is not None
        chart = self.chart
        lines: list[str] = []
        at = self._values_at(point)
        place = at.y() if chart.turned else at.x()
        shown = [it for it in chart.series if len(it.x) and it.style != "raw"]
        for series in shown[:_MOST_READINGS]:
            along, values = (series.y, series.x) if chart.turned else (series.x, series.y)
            index = int(np.nan_to_num(np.abs(along - place), nan=np.inf).argmin())
            if not lines:
                where = chart.ticks[int(along[index])] if chart.ticks else f"{along[index]:,.10g}"
                title = (chart.y_title if chart.turned else chart.x_title) or tr("Time step")
                lines.append(f"{title}: {where}")
            line = _short(values[index])
            if series.band and np.isfinite(series.band[0][index]):
                line += f"  ({_short(series.band[0][index])} … {_short(series.band[1][index])})"
            lines.append(f"{series.name}: {line}" if series.name else line)
        return lines + [it.text for it in chart.levels if it.text and it.start <= place <= it.end]

    def sizeHint(self) -> QSize:
        return QSize(30, 16) * self.fontMetrics().height()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, colors().card)
        if self.chart is not None:
            paint_chart(painter, self.chart, self.chart_layout, quickly=True)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._redraw()

    def viewportEvent(self, event: QEvent) -> bool:
        if self.chart is None:
            return super().viewportEvent(event)
        if isinstance(event, QHelpEvent):
            self._show_tip(event)
        elif isinstance(event, QSinglePointEvent) and (factor := zoom_factor(event)):
            self._zoom(factor, event.position())
        elif (shift := pan_shift(event)) is not None:
            if self.view is None:  # scrolling past the whole plot must not push it out of view
                event.ignore()
                return False
            self._box.translateBy(self._values_at(QPointF()) - self._values_at(shift))
            self._follow_box()
        else:
            return super().viewportEvent(event)
        return True

    def _values_at(self, point: QPointF) -> QPointF:
        self._place_box(self.chart_layout.box)
        return self._box.mapSceneToView(point)

    def _pick(self, x: float) -> None:
        self.picked.emit(max(round(x), 0))

    def _zoom(self, factor: float, point: QPointF) -> None:
        """What lies under `point` stays there. Over an axis's numbers, only that axis zooms."""
        box = self.chart_layout.box
        across = 1 if point.x() < box.left() else 1 / factor
        up = 1 if point.y() > box.bottom() else 1 / factor
        self._box.scaleBy((across, up), self._values_at(point))
        self._follow_box()

    def _follow_box(self) -> None:
        self.set_view(Ranges(*((low, high) for low, high in self._box.viewRange())))

    def _place_box(self, rect: QRectF) -> None:
        (left, right), (low, high) = self._fitted
        self._box.drag_points = self._picks and self.view is None
        self._box.setGeometry(rect)
        # To either side there is nothing more to see, while above there may be a diverging point.
        self._box.setLimits(
            xMin=left, xMax=right, minXRange=_CLOSEST * (right - left),
            minYRange=_CLOSEST * (high - low), maxYRange=1e200,
        )  # fmt: skip
        self._box.setRange(xRange=self.ranges.x, yRange=self.ranges.y, padding=0)
        if self.view is not None:
            self._place_button(rect.adjusted(4, 4, -4, -4))

    def _place_button(self, room: QRectF) -> None:
        """In a corner where it covers no label."""
        self.reset_button.adjustSize()
        size = self.reset_button.size()
        corners = [
            QRectF(QPointF(x, y), size)
            for x in (room.left(), room.right() - size.width())
            for y in (room.bottom() - size.height(), room.top())
        ]
        place = next(filter(self.chart_layout.is_free, corners), corners[0])
        self.reset_button.move(place.topLeft().toPoint())

    def _show_tip(self, event: QHelpEvent) -> None:
        hints = [tr("Click to go to that moment")] if self._picks else []
        hints.append(tr("Pinch or turn the wheel to zoom, and drag to pan"))
        text = "<br>".join(map(html.escape, self.reading_at(QPointF(event.pos()))))
        muted = f"<span style='color:{colors().muted.name()}'>{'<br>'.join(hints)}</span>"
        lines = "<br>".join(filter(None, (text, muted)))
        QToolTip.showText(event.globalPos(), f"<p style='white-space:pre'>{lines}</p>", self)

    def _redraw(self) -> None:
        self._layout = None
        self.viewport().update()


def _axes(chart: Chart) -> tuple[object, ...]:
    return chart.x_title, chart.y_title, chart.from_zero, chart.ticks


def _steadied(before: Range, wanted: Range) -> Range:
    """The axis of a growing curve stays still for as long as it serves."""
    (low, high), span = wanted, wanted[1] - wanted[0]
    if before[0] <= low and high <= before[1] and span >= 0.7 * (before[1] - before[0]):
        return before
    return low and low - 0.04 * span, high + 0.04 * span


def _short(value: float) -> str:
    return format_number(float(f"{value:.4g}"))
