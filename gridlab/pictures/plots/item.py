"""pyqtgraph's plot, showing a Chart. The window holds one, and a figure is painted from one."""

import math
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsLineItem

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.labels import LEADING, Label, label_at, paragraph
from gridlab.pictures.lettering import Typeface, font, small_type, text_width, type_size, wrapped
from gridlab.pictures.map.shapes import pen
from gridlab.pictures.plots import names
from gridlab.pictures.plots.axis import OVERHANG, Axis
from gridlab.pictures.plots.chart import Chart, Level
from gridlab.pictures.plots.curves import Curves, Pool, series_pen
from gridlab.pictures.plots.ranges import Ranges


class ChartItem(pg.PlotItem):
    """No word is cut, and none lies on another: what has no room is left out whole."""

    def __init__(self, box: pg.ViewBox | None = None, for_a_file: bool = False) -> None:
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        axes = {"bottom": self.x_axis, "left": self.y_axis}
        super().__init__(viewBox=box, axisItems=axes, enableMenu=False)
        self.labels: list[Label] = []
        self.is_whole = True  # whether there was room for all the words
        self.least_left = 0.0  # the least width of the y axis, so that two plots can line up
        self._curves = Curves(self, for_a_file)
        self._texts, self._lines = Pool(self._new_text), Pool(lambda: QGraphicsLineItem(self))
        self._look: object = None
        self.hideButtons()
        self.vb.disableAutoRange()
        self.y_axis.setZValue(self.vb.zValue() - 1)  # the grid lies under the curves

    @property
    def box(self) -> QRectF:
        """The part within the axes."""
        return self.vb.geometry()

    def point(self, x: float, y: float) -> QPointF:
        return self.mapFromScene(self.vb.mapViewToScene(QPointF(x, y)))

    def is_free(self, rect: QRectF) -> bool:
        return not any(rect.intersects(label.inner) for label in self.labels)

    def show_chart(self, chart: Chart, ranges: Ranges, room: QRectF) -> None:
        """`room` is the item's own rectangle. In a low one the type is smaller."""
        em = type_size() if room.height() >= 9 * type_size() else small_type().size
        self._type, self._room, self._unit = Typeface(em), room, max(em / 13, 1)
        if self._look != (look := (font(self._type), colors().dark)):
            self._look = look
            self.x_axis.restyle(self._type)
            self.y_axis.restyle(self._type)
        self.labels, self.is_whole = [], True
        margin, top = self._make_room_for_names(chart, ranges)
        has_worded_marks = any(mark.text for mark in chart.marks) and not chart.turned
        above = (LEADING + 0.1 if has_worded_marks else 0.65) * em
        self._set_axes(chart, ranges, top + above, margin.width if margin else OVERHANG * em)
        self._curves.show(chart, ranges, self._unit)
        for labels, leader in margin.placed(self.box, ranges, top, room.bottom()) if margin else ():
            self._write(labels)
            if leader is not None:
                self._rule(leader, pen(faded(labels[0].color, 0.6), 1))
        self._name_marks(chart, ranges)
        for level in sorted(chart.levels, key=lambda level: (level.minor, -level.end)):
            is_in_the_margin = margin and names.reaches_the_margin(level, ranges)
            if names.is_named_in_view(level, ranges) and not is_in_the_margin:
                self._name_level(level, chart, ranges)
        self._texts.show_those_taken()
        self._lines.show_those_taken()

    def _make_room_for_names(
        self, chart: Chart, ranges: Ranges
    ) -> tuple[names.Margin | None, float]:
        """The margin, and the top of what is left for the axes."""
        room, em, is_steady = self._room, self._type.size, chart.now is not None
        curves, levels = names.curve_names(chart, ranges), names.level_names(chart, ranges)
        # Curves that do not end side by side, or that lie on each other, need samples.
        needs_key = chart.turned or any(it.name and it.style == "raw" for it in chart.series)
        if not needs_key and (margin := names.margin_for(curves + levels, room, em, is_steady)):
            return margin, 0
        labels, samples = names.key_above(chart, room, self._type)
        for label in labels:
            self.is_whole &= self._write([label])
        for line, series in samples:
            self._rule(line, series_pen(series, 2 * self._unit))
        top = max((label.rect.bottom() for label in labels), default=0)
        return names.margin_for(levels, room.adjusted(0, top, 0, 0), em, is_steady), top

    def _set_axes(self, chart: Chart, ranges: Ranges, top: float, right: float) -> None:
        room, em, x_axis, y_axis = self._room, self._type.size, self.x_axis, self.y_axis
        is_counted = chart.ticks or not any((series.x % 1 > 0).any() for series in chart.series)
        x_style = chart.ticks, 1 if is_counted else 0
        y_style = chart.decimals, 0 if chart.decimals is None else 10.0**-chart.decimals
        if (x_axis.words, x_axis.least_step, y_axis.decimals) != (*x_style, chart.decimals):
            (x_axis.words, x_axis.least_step), (y_axis.decimals, y_axis.least_step) = (
                x_style,
                y_style,
            )
            x_axis.picture = y_axis.picture = None
        below = 5 + LEADING * em + x_axis.entitle(chart.x_title, room.width() - right - 6 * em)
        height = max(room.height() - top - below, 1)
        title = y_axis.entitle(chart.y_title, height + em)
        # In whole ems, so that the axis of a growing curve seldom moves.
        numbers = em * math.ceil(y_axis.widest_number(*ranges.y, height) / em + 0.5)
        left = max(title + numbers + 0.3 * em * bool(title), self.least_left)
        self.is_whole &= height > 2 * em and room.width() - left - right > 4 * em
        sizes = left, top, right, below
        if sizes != (y_axis.fixedWidth, *self.layout.getContentsMargins()[1:3], x_axis.fixedHeight):
            y_axis.setWidth(left)
            x_axis.setHeight(below)
            self.layout.setContentsMargins(0, top, right, 0)
        self.setGeometry(room)
        self.layout.activate()
        if self.vb.viewRange() != [list(ranges.x), list(ranges.y)]:
            self.vb.setRange(xRange=ranges.x, yRange=ranges.y, padding=0)
        self.vb.updateMatrix()

    def _name_marks(self, chart: Chart, ranges: Ranges) -> None:
        box, half = self.box, LEADING * self._type.size / 2
        low, high = ranges.y if chart.turned else ranges.x
        for at, text in chart.marks:
            if not (text and low <= at <= high):
                continue
            point, reach = self.point(at, at), text_width(text, self._type) / 2
            x, y = min(max(point.x(), box.left() + reach), box.right() - reach), box.top() - half
            if chart.turned:
                x, y = box.left() + 4 + reach, point.y() - half
            label = label_at(x, y, text, self._type, colors().muted)
            if self.is_free(label.rect.adjusted(-4, 0, 4, 0)):
                self._write([label])

    def _name_level(self, level: Level, chart: Chart, ranges: Ranges) -> None:
        """At the end of its line, on the side where the curves are not."""
        ends = np.clip([level.start, level.end], *ranges.x)
        start, end = (self.point(x, level.value) for x in ends.tolist())
        lines = wrapped(level.text, self._type, self.box.width() - 8)
        width = max(text_width(line, self._type) for line in lines)
        there = [it.y[(ends[0] <= it.x) & (it.x <= ends[1])] for it in chart.series]
        tops = [end.y() - 1 - len(lines) * LEADING * self._type.size, end.y() + 1]
        if sum(np.sum(y > level.value) - np.sum(y < level.value) for y in there) > 0:
            tops.reverse()
        color, room = names.level_color(level, chart), self.box.adjusted(0, -self._type.size, 0, 0)
        for top in tops if end.x() - start.x() >= width / 2 else ():
            labels = paragraph(end.x() - 3 - width, top, lines, self._type, color)
            is_inside = all(room.contains(it.rect) for it in labels)
            if is_inside and self._write([it._replace(backed=True) for it in labels]):
                return

    def _write(self, labels: list[Label]) -> bool:
        """All of them, or none."""
        room = self._room.adjusted(-1, -1, 1, 1)
        if not all(room.contains(it.rect) and self.is_free(it.inner) for it in labels):
            return False
        self.labels += labels
        for label in labels:
            text = self._texts.take()
            if text.textItem.font() != font(label.type):
                text.setFont(font(label.type))
            text.setText(label.text, label.color)
            text.fill = pg.mkBrush(faded(colors().card, 0.8) if label.backed else None)
            text.setPos(label.rect.left(), label.rect.center().y())
        return True

    def _rule(self, line: QLineF, style: QPen) -> None:
        item = self._lines.take()
        item.setLine(line)
        item.setPen(style)

    def _new_text(self) -> pg.TextItem:
        text = pg.TextItem(anchor=(0, 0.5))
        text.textItem.document().setDocumentMargin(0)
        text.setParentItem(self)
        return text


@cache
def _unseen_plot() -> tuple[ChartItem, pg.GraphicsScene]:
    item, scene = ChartItem(for_a_file=True), pg.GraphicsScene()
    scene.addItem(item)
    return item, scene


def laid_out(rect: QRectF, chart: Chart, ranges: Ranges, least_left: float = 0) -> ChartItem:
    """A plot that no window shows. There is one, so it holds only until the next call."""
    item, _ = _unseen_plot()
    item.least_left = least_left
    item.show_chart(chart, ranges, QRectF(QPointF(), rect.size()))
    return item


def paint_chart(
    painter: QPainter, rect: QRectF, chart: Chart, ranges: Ranges, least_left: float = 0
) -> QRectF:
    """On an image, a PDF or an SVG file. Gives the part of `rect` within the axes."""
    item = laid_out(rect, chart, ranges, least_left)
    edge = QMarginsF(2, 2, 2, 2)  # for letters that lean out
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    item.scene().render(painter, rect + edge, QRectF(QPointF(), rect.size()) + edge)
    painter.restore()
    return item.box.translated(rect.topLeft())
