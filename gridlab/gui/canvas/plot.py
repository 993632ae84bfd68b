"""The widget that shows a chart, and lets it be zoomed, panned, reset and read."""

import html
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QNativeGestureEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from gridlab.gui.canvas.gestures import pan_shift, zoom_factor
from gridlab.language import format_number, tr
from gridlab.pictures.colors import colors, theme_changed
from gridlab.pictures.plots.chart import Chart, Range
from gridlab.pictures.plots.item import ChartItem
from gridlab.pictures.plots.ranges import Ranges, ranges_of

_MOST_READINGS = 12
_CLOSEST = 1e-6  # of the whole range


@dataclass
class PlotZoom:
    """Held in the `ViewState`, so that a plot which is made again is zoomed as it was."""

    ranges: Ranges | None = None  # None shows the whole plot


class PlotView(pg.PlotWidget):
    """The wheel and both buttons zoom and pan as in any of pyqtgraph's plots."""

    picked = Signal(object)  # the x that was clicked, if it `picks`

    def __init__(
        self, parent: QWidget | None = None, picks: bool = False, zoom: PlotZoom | None = None
    ) -> None:
        self.chart: Chart | None = None
        self.plot_item = ChartItem()
        self._kept = zoom or PlotZoom()
        self._picks = picks
        self._fitted = Ranges((0, 1), (0, 1))
        super().__init__(parent, background=None, plotItem=self.plot_item)
        self._box = self.plot_item.vb
        self._box.sigRangeChangedManually.connect(self._follow_box)
        self.scene().sigMouseClicked.connect(self._click)
        self.crosshair = pg.InfiniteLine()
        self.crosshair.hide()
        self.plot_item.addItem(self.crosshair, ignoreBounds=True)
        self.reset_button = QToolButton(self)
        self.reset_button.setText(tr("Reset zoom"))
        self.reset_button.setAccessibleName(tr("Reset zoom"))
        self.reset_button.setToolTip(tr("Show the whole plot again"))
        self.reset_button.setProperty("role", "compact")
        self.reset_button.setCheckable(True)  # for the tinted look, which sets it off from curves
        self.reset_button.clicked.connect(self.fit)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAccessibleName(tr("Plot"))
        theme_changed.connect(self._restyle)
        self._restyle()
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

    def point_of(self, x: float, y: float) -> QPoint:
        return self.plot_item.point(x, y).toPoint()

    def reading_at(self, point: QPointF) -> list[str]:
        """The numbers nearest to a point, a line for each curve."""
        assert self.chart is not None
        chart = self.chart
        lines: list[str] = []
        at = self._box.mapSceneToView(point)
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

    def close(self) -> bool:
        """pyqtgraph's would delete the items, while events and signals still reach them."""
        return QWidget.close(self)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.chart is not None:
            self._redraw()

    def viewportEvent(self, event: QEvent) -> bool:
        """Adds what pyqtgraph lacks: a pinch, scrolling with two fingers, and readings."""
        if self.chart is None:
            return super().viewportEvent(event)
        values_at = self._box.mapSceneToView
        if isinstance(event, QHelpEvent):
            self._show_tip(event.pos(), has_hints=True)
        elif isinstance(event, QNativeGestureEvent) and (factor := zoom_factor(event)):
            self._box.scaleBy((1 / factor, 1 / factor), values_at(event.position()))
            self._follow_box()
        elif (shift := pan_shift(event)) is not None:
            if self.view is None:  # scrolling past the whole plot must not push it out of view
                event.ignore()
                return False
            self._box.translateBy(values_at(QPointF()) - values_at(shift))
            self._follow_box()
        else:
            if isinstance(event, QMouseEvent) or event.type() == QEvent.Type.Leave:
                self._hover(event)
            return super().viewportEvent(event)
        return True

    def _hover(self, event: QEvent) -> None:
        assert self.chart is not None
        point = QPointF(-1, -1)
        if isinstance(event, QMouseEvent) and not event.buttons():
            point = event.position()
        if is_over := self.plot_item.box.contains(point):
            self.crosshair.setAngle(0 if self.chart.turned else 90)
            self.crosshair.setPos(self._box.mapSceneToView(point))
            self._show_tip(point.toPoint())
        elif self.crosshair.isVisible():
            QToolTip.hideText()
        self.crosshair.setVisible(is_over)

    def _click(self, event: MouseClickEvent) -> None:
        if self.chart is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if event.double():
            self.fit()
        elif self._picks and self.plot_item.box.contains(event.scenePos()):
            self.picked.emit(max(round(self._box.mapSceneToView(event.scenePos()).x()), 0))

    def _follow_box(self) -> None:
        self.set_view(Ranges(*((low, high) for low, high in self._box.viewRange())))

    def _place_button(self, room: QRectF) -> None:
        """In a corner where it covers no label."""
        self.reset_button.adjustSize()
        size = self.reset_button.size()
        corners = [
            QRectF(QPointF(x, y), size)
            for x in (room.left(), room.right() - size.width())
            for y in (room.bottom() - size.height(), room.top())
        ]
        place = next(filter(self.plot_item.is_free, corners), corners[0])
        self.reset_button.move(place.topLeft().toPoint())

    def _show_tip(self, point: QPoint, has_hints: bool = False) -> None:
        lines = list(map(html.escape, self.reading_at(QPointF(point))))
        hints = [tr("Click to go to that moment")] if self._picks else []
        hints.append(tr("Pinch or turn the wheel to zoom, and drag to pan"))
        if has_hints:
            lines += [f"<span style='color:{colors().muted.name()}'>{it}</span>" for it in hints]
        if lines:
            text = f"<p style='white-space:pre'>{'<br>'.join(lines)}</p>"
            QToolTip.showText(self.mapToGlobal(point), text, self)

    def _restyle(self) -> None:
        self.setBackground(colors().card)
        self.crosshair.setPen(colors().faint)
        self._redraw()

    def _redraw(self) -> None:
        self.plot_item.setVisible(self.chart is not None)
        if self.chart is None:
            return
        (left, right), (low, high) = self._fitted
        # To either side there is nothing more to see, while above there may be a diverging point.
        self._box.setLimits(
            xMin=min(left, self.ranges.x[0]), xMax=max(right, self.ranges.x[1]),
            minXRange=_CLOSEST * (right - left), minYRange=_CLOSEST * (high - low), maxYRange=1e200,
        )  # fmt: skip
        self.plot_item.show_chart(self.chart, self.ranges, QRectF(self.rect()))
        if self.view is not None:
            self._place_button(self.plot_item.box.adjusted(4, 4, -4, -4))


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
