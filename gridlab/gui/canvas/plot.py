"""The widget that shows a chart, and lets it be zoomed, panned, reset and read."""

import html

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QSinglePointEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QToolTip, QWidget

from gridlab.gui.canvas.gestures import pan_shift, zoom_factor
from gridlab.language import format_number, tr
from gridlab.pictures.colors import colors, theme_changed
from gridlab.pictures.plots.chart import Chart, Range
from gridlab.pictures.plots.layout import ChartLayout, lay_out_chart
from gridlab.pictures.plots.painting import paint_chart
from gridlab.pictures.plots.ranges import Ranges, ranges_of

_MOST_READINGS = 12


class PlotView(QWidget):
    """With `picks`, the left button picks a moment, and pans only once the plot is zoomed."""

    picked = Signal(object)  # the x that was clicked or dragged to

    def __init__(self, parent: QWidget | None = None, picks: bool = False) -> None:
        super().__init__(parent)
        self.chart: Chart | None = None
        self.view: Ranges | None = None  # the user's own ranges
        self._picks = picks
        self._fitted = Ranges((0, 1), (0, 1))
        self._grip: tuple[QPointF, Ranges] | None = None  # where a pan began
        self.reset_button = QToolButton(self)
        self.reset_button.setText(tr("Reset zoom"))
        self.reset_button.setAccessibleName(tr("Reset zoom"))
        self.reset_button.setToolTip(tr("Show the whole plot again"))
        self.reset_button.setProperty("role", "compact")
        self.reset_button.setCheckable(True)  # for the tinted look, which sets it off from curves
        self.reset_button.clicked.connect(self.fit)
        self.reset_button.hide()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(tr("Plot"))
        theme_changed.connect(self._redraw)

    def show_chart(self, chart: Chart | None) -> None:
        """The user's zoom holds for as long as the axes mean the same."""
        before, self.chart = self.chart, chart
        if chart is not None:
            is_alike = before is not None and _axes(before) == _axes(chart)
            if before is not None and not is_alike:
                self.set_view(None)
            x, y = ranges_of(chart)
            is_growing = is_alike and chart.now is not None and chart.y_range is None
            self._fitted = Ranges(x, _steadied(self._fitted.y, y) if is_growing else y)
        self.update()

    def set_view(self, view: Ranges | None) -> None:
        self.view = view
        self.reset_button.setChecked(True)
        self.reset_button.setVisible(view is not None)
        self._place_button()
        self.update()

    def fit(self) -> None:
        self.set_view(None)

    @property
    def ranges(self) -> Ranges:
        return self.view or self._fitted

    @property
    def chart_layout(self) -> ChartLayout:
        room = QRectF(self.rect()).adjusted(0, 2, 0, 0)
        return lay_out_chart(room, self.chart or Chart([]), self.ranges)

    def point_of(self, x: float, y: float) -> QPoint:
        return self.chart_layout.point(x, y).toPoint()

    def reading_at(self, point: QPointF) -> list[str]:
        """The numbers nearest to a point, a line for each curve."""
        assert self.chart is not None
        chart = self.chart
        lines: list[str] = []
        place = self.chart_layout.values_at(point)[chart.turned]
        shown = [it for it in chart.series if len(it.x) and it.style != "raw"]
        for series in shown[:_MOST_READINGS]:
            along, values = (series.y, series.x) if chart.turned else (series.x, series.y)
            index = int(np.nan_to_num(np.abs(along - place), nan=np.inf).argmin())
            if not lines:
                where = chart.ticks[int(along[index])] if chart.ticks else f"{along[index]:,.10g}"
                title = (chart.y_title if chart.turned else chart.x_title) or tr("Step")
                lines.append(f"{title}: {where}")
            line = _short(values[index])
            if series.band and np.isfinite(series.band[0][index]):
                line += f"  ({_short(series.band[0][index])} … {_short(series.band[1][index])})"
            lines.append(f"{series.name}: {line}" if series.name else line)
        return lines + [it.text for it in chart.levels if it.text and it.start <= place <= it.end]

    def sizeHint(self) -> QSize:
        return QSize(30, 16) * self.fontMetrics().height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colors().card)
            if self.chart is not None:
                paint_chart(painter, self.chart, self.chart_layout)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_button()
        elif isinstance(event, QHelpEvent) and self.chart is not None:
            self._show_tip(event)
            return True
        elif isinstance(event, QSinglePointEvent) and self.chart is not None:
            if factor := zoom_factor(event):
                self._zoom(factor, event.position())
                return True
            # Scrolling past a plot that shows everything must not push it out of view.
            if (shift := pan_shift(event)) is not None and self.view:
                self._pan(self.view, shift)
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_picking = self._picks and event.button() == Qt.MouseButton.LeftButton
        if is_picking and self.view is None:
            self._pick(event)
        else:
            self._grip = event.position(), self.ranges

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            self._pick(event)
        elif self._is_dragged(event):
            self._pan(self._grip[1], event.position() - self._grip[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if self._grip and is_left and not self._is_dragged(event):
            self._pick(event)
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def _is_dragged(self, event: QMouseEvent) -> bool:
        return self._grip is not None and (event.position() - self._grip[0]).manhattanLength() > 3

    def _pick(self, event: QMouseEvent) -> None:
        if self._picks and self.chart is not None:
            self.picked.emit(max(round(self.chart_layout.values_at(event.position())[0]), 0))

    def _zoom(self, factor: float, point: QPointF) -> None:
        """What lies under `point` stays there. Over an axis's numbers, only that axis zooms."""
        layout = self.chart_layout
        x, y = layout.values_at(point)
        across = 1 if point.x() < layout.box.left() else factor
        up = 1 if point.y() > layout.box.bottom() else factor
        x_range = _zoomed(self.ranges.x, x, across)
        if x_range[1] - x_range[0] > self._fitted.x[1] - self._fitted.x[0]:
            x_range = self._fitted.x  # beyond it there is nothing more to see
        self.set_view(Ranges(x_range, _zoomed(self.ranges.y, y, up)))

    def _pan(self, ranges: Ranges, shift: QPointF) -> None:
        box, ((left, right), (low, high)) = self.chart_layout.box, ranges
        x, y = -shift.x() / box.width() * (right - left), shift.y() / box.height() * (high - low)
        self.set_view(Ranges((left + x, right + x), (low + y, high + y)))

    def _place_button(self) -> None:
        if self.view is not None:
            self.reset_button.adjustSize()
            corner = self.chart_layout.box.bottomRight().toPoint()
            self.reset_button.move(corner - self.reset_button.rect().bottomRight() - QPoint(4, 4))

    def _show_tip(self, event: QHelpEvent) -> None:
        hints = [tr("Click to go to that moment")] if self._picks else []
        hints.append(tr("Pinch or turn the wheel to zoom, and drag to pan"))
        text = "<br>".join(map(html.escape, self.reading_at(QPointF(event.pos()))))
        muted = f"<span style='color:{colors().muted.name()}'>{'<br>'.join(hints)}</span>"
        lines = "<br>".join(filter(None, (text, muted)))
        QToolTip.showText(event.globalPos(), f"<p style='white-space:pre'>{lines}</p>", self)

    def _redraw(self) -> None:
        self.update()


def _axes(chart: Chart) -> tuple[object, ...]:
    return chart.x_title, chart.y_title, chart.from_zero, chart.ticks


def _steadied(before: Range, wanted: Range) -> Range:
    """The axis of a growing curve stays still for as long as it serves."""
    (low, high), span = wanted, wanted[1] - wanted[0]
    if before[0] <= low and high <= before[1] and span >= 0.7 * (before[1] - before[0]):
        return before
    return low and low - 0.04 * span, high + 0.04 * span


def _zoomed(limits: Range, fixed: float, factor: float) -> Range:
    """As far as a float can tell the two ends apart."""
    low, high = (fixed + (end - fixed) / factor for end in limits)
    return (low, high) if 1e-9 * max(abs(fixed), 1e-3) < high - low < 1e200 else limits


def _short(value: float) -> str:
    return format_number(float(f"{value:.4g}"))
