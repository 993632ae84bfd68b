"""States that are one number: the values as a curve, and under it a dot for each action taken."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from gridlab.language import format_number, tr
from gridlab.pictures import marks, symbols
from gridlab.pictures.axes.parts import action_numbers, action_title, parts_of
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import (
    Typeface,
    Writer,
    draw_pill,
    small_type,
    text_width,
    type_size,
)
from gridlab.pictures.map.stamps import draw_pixels
from gridlab.pictures.picture import MapZoom, Picture, placed
from gridlab.pictures.plots.chart import Chart, Series
from gridlab.pictures.plots.item import laid_out, paint_chart
from gridlab.pictures.plots.ranges import Ranges
from gridlab.pictures.scene import Entry, Scene
from gridlab.pictures.symbols import Key, pen
from gridlab.world import MDP

_MOST_POINTS = 1200  # of more states in sight, every so many are drawn


class Plot(NamedTuple):
    rect: QRectF
    chart: Chart
    ranges: Ranges
    box: QRectF  # within its axes

    def point(self, x: float, y: float) -> QPointF:
        (left, right), (low, high), box = self.ranges.x, self.ranges.y, self.box
        across, up = (x - left) / (right - left), (y - low) / (high - low)
        return QPointF(box.left() + across * box.width(), box.bottom() - up * box.height())


def fits_a_curve(world: MDP) -> bool:
    return (parts := parts_of(world)) is not None and len(parts.values) == 1


class Curve(Picture):
    """A zoom stretches only the axis of the states."""

    has_routes = False

    def __init__(self, rect: QRectF, scene: Scene, ratio: float, view: MapZoom) -> None:
        super().__init__(rect, scene, ratio, view)
        parts = parts_of(scene.world)
        assert parts is not None
        self._parts, self._numbers = parts, action_numbers(scene.world)
        self._ys = (
            np.arange(len(scene.world.actions), 0.0, -1) if self._numbers is None else self._numbers
        )
        self.whole = placed(self.room.size() * view.zoom, self.room, view, ratio)
        values = parts.values[0].astype(float)
        self._step = float(np.diff(values).min()) if len(values) > 1 else 1.0
        first, span = values[0] - self._step, np.ptp(values) + 2 * self._step
        left = first + span * (self.room.left() - self.whole.left()) / self.whole.width()
        self._x_range = left, left + span / view.zoom
        self.side = self.whole.width() * self._step / span
        order = np.argsort(parts.numbers[:, 0])
        xs = parts.numbers[order, 0]
        order = order[(xs >= left - self._step) & (xs <= self._x_range[1] + self._step)]
        order = order[:: 1 + len(order) // _MOST_POINTS]
        self._states, self._xs = parts.states[order], parts.numbers[order, 0].astype(float)

    @staticmethod
    def shape(world: MDP) -> tuple[float, float]:
        return 11, 7

    @staticmethod
    def figure_room(world: MDP) -> QSizeF:
        return QSizeF(54, 42)

    @property
    def has_scale(self) -> bool:
        return self._upper is not None

    def paint(self, painter: QPainter, progress: float) -> None:
        scene, c = self.scene, colors()
        for plot in self._plots:
            paint_chart(painter, plot.rect, plot.chart, plot.ranges, self._left)
        if self._lower and self._numbers is None:
            self._name_actions(painter, self._lower)
        within = self._plots[0].box | self._plots[-1].box
        painter.setClipRect(within.adjusted(-4, -8, 4, 4), Qt.ClipOperation.IntersectClip)
        if self._lower:
            self._draw_actions(painter, self._lower)
            self._draw_policy(painter, self._lower)
        if self._upper:
            self._draw_values(painter, self._upper)
        if scene.agent is not None and (x := self._x_of(scene.agent)) is not None:
            before = self._x_of(scene.move.state) if scene.move else None
            x += ((x if before is None else before) - x) * (1 - symbols.eased(progress))
            foot = self._plots[-1].point(x, self._plots[-1].ranges.y[0])
            painter.setPen(pen(faded(c.agent, 0.5), 1.5))
            for plot in self._plots:
                painter.drawLine(QLineF(foot.x(), plot.box.top(), foot.x(), plot.box.bottom()))
            symbols.draw_agent(painter, foot - QPointF(0, 4), 0.38 * type_size())
        marks.draw_traces(painter, self)
        marks.draw_outlines(painter, self)
        marks.draw_badges(painter, self, self._states.tolist(), 0)
        for entries, color in ((scene.updated, c.updated), ([scene.selection], c.ink)):
            if self._upper and entries and entries[-1]:
                self._draw_number(painter, self._upper, entries[-1][0], color)

    def outline(self, entry: Entry) -> QPainterPath | None:
        state, action = entry
        if (x := self._x_of(state)) is None:
            return None
        path, radius = QPainterPath(), self._radius + 3
        if action is not None and self._lower:
            path.addEllipse(self._lower.point(x, self._ys[action]), radius, radius)
        elif self._upper:
            value = np.clip(np.nan_to_num(self._value_of(state)), *self._upper.ranges.y)
            path.addEllipse(self._upper.point(x, float(value)), radius, radius)
        else:
            box, middle = self._plots[0].box, self._plots[0].point(x, 0).x()
            path.addRect(middle - radius, box.top(), 2 * radius, box.height())
        return path

    def entry_at(self, point: QPointF) -> Entry | None:
        for plot in self._plots:
            if plot.box.contains(point) and len(self._xs):
                share = (point.x() - plot.box.left()) / plot.box.width()
                x = self._x_range[0] + share * np.ptp(self._x_range)
                state = int(self._states[np.abs(self._xs - x).argmin()])
                action = int(np.argmin([abs(plot.point(x, y).y() - point.y()) for y in self._ys]))
                is_entry = (
                    plot is self._lower
                    and self.scene.has_q
                    and self.scene.world.allowed[state, action]
                )
                return state, action if is_entry else None
        return None

    def neighbour(self, state: int, down: int, right: int) -> int:
        place, order = self._parts.of(state), np.argsort(self._parts.numbers[:, 0])
        if place is None:
            return self.focus
        return int(self._parts.states[order[np.clip(place[0] + right - down, 0, len(order) - 1)]])

    def heading(self, state: int) -> list[str]:
        return [f"{self._parts.title(0)} {self.scene.world.state_label(state)}"]

    def legend_keys(self) -> list[Key]:
        keys, name = [], self.scene.arrows_name
        if name and self.scene.chances is not None:
            keys.append(Key(_draw_dot, tr("{arrows}: larger is likelier", arrows=name)))
        elif name:
            keys.append(Key(_draw_dot, tr("{arrows}, with all ties", arrows=name)))
        return keys + [
            it for it in super().legend_keys() if self.scene.has_q or it.text != tr("untried")
        ]

    @property
    def _radius(self) -> float:
        return min(max(0.36 * self.side, 1.2), 0.32 * type_size())

    @cached_property
    def _values(self) -> np.ndarray:
        """Of the states in sight."""
        values = self.scene.known_values[self._states]
        return self.scale.foremost(values) if self.scene.has_q else values

    @cached_property
    def _left(self) -> float:
        names = [] if self._numbers is not None else [it.label for it in self.scene.world.actions]
        widest = max((text_width(name, small_type()) for name in names), default=0)
        return min(max(widest + type_size(), 4.8 * type_size()), self.room.width() / 3)

    @cached_property
    def _plots(self) -> list[Plot]:
        """That of the values, that of the actions, or both."""
        scene, room, title = self.scene, self.room, self._parts.title(0)
        has_values = scene.values is not None and not scene.policy_first
        has_actions = not has_values or scene.arrows is not None or self.scene.has_q
        charts = [self._value_chart("" if has_actions else title)] if has_values else []
        if has_actions:
            step = float(np.diff(np.sort(self._ys)).min()) if len(self._ys) > 1 else 1.0
            margin = max(0.6 * step, 0.04 * np.ptp(self._ys))
            name = "" if self._numbers is None else action_title(scene.world) or tr("action")
            chart = Chart([], x_title=title, y_title=name, decimals=0)
            charts.append((chart, (self._ys.min() - margin, self._ys.max() + margin)))
        lower = min(0.54 * room.height(), (4.5 + 1.6 * len(self._ys)) * type_size())
        rects = [room.adjusted(0, 0, 0, -lower), room.adjusted(0, room.height() - lower, 0, 0)]
        plots = []
        for rect, (chart, y_range) in zip(
            rects if len(charts) == 2 else [room], charts, strict=True
        ):
            ranges = Ranges(self._x_range, y_range)
            box = laid_out(rect, chart, ranges, self._left).box.translated(rect.topLeft())
            plots.append(Plot(rect, chart, ranges, box))
        return plots

    @property
    def _upper(self) -> Plot | None:
        return self._plots[0] if self._plots[0].chart.series else None

    @property
    def _lower(self) -> Plot | None:
        return None if self._plots[-1].chart.series else self._plots[-1]

    def _value_chart(self, x_title: str) -> tuple[Chart, tuple[float, float]]:
        scene = self.scene
        series = [
            Series("", self._xs, values[self._states], style="earlier")
            for _, values in scene.earlier
        ]
        series.append(
            Series("", self._xs, np.where(np.isfinite(self._values), self._values, np.nan), 7)
        )
        every = np.concatenate([[self.scale.low, self.scale.high], *(it.y for it in series)])
        low, high = np.nanmin(every).clip(-1e300, 1e300), np.nanmax(every).clip(-1e300, 1e300)
        name = (
            tr("{name}: the highest", name=scene.legend)
            if self.scene.has_q and self.scale.kind == "values"
            else scene.legend
        )
        chart = Chart(series, x_title=x_title, y_title=name, decimals=scene.decimals)
        return chart, (low - 0.04 * (high - low), high + 0.04 * (high - low))

    def _x_of(self, state: int) -> float | None:
        place = self._parts.of(state)
        return None if place is None else float(self._parts.values[0][place[0]])

    def _value_of(self, state: int) -> float:
        value = self.scene.known_values[state]
        return float(self.scale.foremost(value) if self.scene.has_q else value)

    def _draw_values(self, painter: QPainter, plot: Plot) -> None:
        c, known = colors(), np.isfinite(self._values)
        if self.side >= 4:
            painter.setPen(pen(c.muted, 0.7))
            for x, y in zip(self._xs[known].tolist(), self._values[known].tolist(), strict=True):
                painter.setBrush(self.scale.color(y))
                painter.drawEllipse(plot.point(x, y), self._radius, self._radius)
        for name, values in self.scene.earlier:  # named where it is furthest from the last curve
            gaps = np.nan_to_num(np.abs(values[self._states] - self._values))
            at = len(gaps) - 1 - int(gaps[::-1].argmax())
            own, last = (
                plot.point(self._xs[at], it) for it in (values[self._states[at]], self._values[at])
            )
            if abs(away := own.y() - last.y()) > 0.8 * type_size():
                is_left = own.x() + text_width(name, small_type()) > plot.box.right()
                y = own.y() + np.sign(away) * 0.6 * type_size()
                y = min(y, plot.box.bottom() - 0.9 * type_size())
                Writer(painter, small_type(), c.muted).write(
                    own.x() + 7 * (not is_left), y, name, is_left
                )

    def _draw_actions(self, painter: QPainter, plot: Plot) -> None:
        """A tint wherever a state has an action: the colour of its value, if that is shown."""
        scene, c = self.scene, colors()
        allowed = scene.world.allowed[self._states]
        rgb = np.full(allowed.shape, c.floor.rgb(), np.uint32)
        if self.scene.has_q:
            rgb = self.scale.rgb(scene.known_values[self._states])
        if not len(self._xs):
            return
        # Each pixel takes the nearest state and action, if one is near enough.
        width, height = (
            max(round(self.ratio * it), 1) for it in (plot.box.width(), plot.box.height())
        )
        across = _nearest(
            self._xs,
            np.linspace(*self._x_range, width),
            max(self._step, np.ptp(self._x_range) / _MOST_POINTS * 2),
        )
        step = np.diff(np.sort(self._ys)).min() if len(self._ys) > 1 else 1
        down = _nearest(self._ys, np.linspace(*plot.ranges.y[::-1], height), step)
        padded = np.pad(np.where(allowed, rgb, np.uint32(0)), (0, 1))
        draw_pixels(painter, plot.box, padded.T[down][:, across])

    def _draw_policy(self, painter: QPainter, plot: Plot) -> None:
        scene = self.scene
        if scene.arrows is None:
            return
        allowed = scene.world.allowed[self._states]
        chosen = scene.arrows[self._states] & allowed
        shares = np.ones(chosen.shape) if scene.chances is None else scene.chances[self._states]
        # Where all of many actions are tied, nothing is preferred.
        is_idle = (
            (chosen == allowed).all(axis=1) & (allowed.sum(axis=1) > 3) & (scene.chances is None)
        )
        sizes = np.round(np.sqrt(shares) * chosen * np.where(is_idle, 0.4, 1)[:, None], 1)
        for size in np.unique(sizes[sizes > 0]).tolist():
            states, actions = np.nonzero(sizes == size)
            spots = zip(self._xs[states].tolist(), self._ys[actions].tolist(), strict=True)
            painter.setPen(pen(colors().ink, max(1.8 * self._radius * size, 1)))
            painter.drawPoints([plot.point(*spot) for spot in spots])

    def _name_actions(self, painter: QPainter, plot: Plot) -> None:
        """In the place of the axis's numbers."""
        type, margin = small_type(), QRectF(plot.rect)
        margin.setRight(plot.box.left() - 1)
        margin.setBottom(plot.box.bottom() + 0.3 * type.size)
        painter.fillRect(margin, colors().card)
        every = int(1 + len(self._ys) * 1.2 * type.size // max(plot.box.height(), 1))
        writer = Writer(painter, type, colors().muted)
        for action, y in list(zip(self.scene.world.actions, self._ys.tolist(), strict=True))[
            ::every
        ]:
            writer.write(margin.right() - 4, plot.point(0, y).y(), action.label, 1)

    def _draw_number(self, painter: QPainter, plot: Plot, state: int, color: QColor) -> None:
        if (x := self._x_of(state)) is not None and np.isfinite(value := self._value_of(state)):
            em, at = type_size(), plot.point(x, value)
            at += QPointF(0, 1.4 * em * (1 if at.y() < plot.box.center().y() else -1))
            at.setX(min(max(at.x(), plot.box.left() + 2 * em), plot.box.right() - 2 * em))
            text = format_number(value, self.scale.decimals + 1)
            draw_pill(painter, at, text, Typeface(small_type().size, "bold"), color, colors().card)


def _nearest(places: np.ndarray, points: np.ndarray, width: float) -> np.ndarray:
    """For each point, the place whose band of this width holds it, or −1."""
    order = np.argsort(places)
    found = order[((places[order][1:] + places[order][:-1]) / 2).searchsorted(points)]
    return np.where(np.abs(places[found] - points) <= width / 2, found, -1)


def _draw_dot(painter: QPainter, centre: QPointF, radius: float) -> None:
    symbols.draw_disc(painter, centre, 0.45 * radius, colors().ink)
