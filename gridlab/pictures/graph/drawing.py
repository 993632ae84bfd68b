"""Paints a graph that has been laid out."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from gridlab.language import format_number
from gridlab.pictures import symbols
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.graph import routing
from gridlab.pictures.graph.network import Dot, Node
from gridlab.pictures.graph.routing import Branch, Curve, Routing
from gridlab.pictures.lettering import Style, Typeface, Writer, short_number, smallest_size
from gridlab.pictures.scene import Move, Scene
from gridlab.pictures.symbols import pen
from gridlab.world import MDP

_HEAD = 0.72  # an arrowhead's length, in ems


def point(number: complex) -> QPointF:
    return QPointF(number.real, number.imag)


def node_shape(laid: Routing, node: Node, margin: float = 0.0) -> QPainterPath:
    """A circle, or the book's square for a terminal. In ems."""
    path, centre = QPainterPath(), point(laid.centres[node.state])
    if node.is_terminal:
        half = routing.TERMINAL * laid.radius + margin
        square = QRectF(-half, -half, 2 * half, 2 * half).translated(centre)
        path.addRoundedRect(square, 0.45 + margin, 0.45 + margin)
    else:
        path.addEllipse(centre, laid.radius + margin, laid.radius + margin)
    return path


def marked_starts(world: MDP) -> list[int]:
    """None, where an episode may begin anywhere."""
    is_any = 1 < len(world.starts) == world.has_actions.sum()
    return [] if is_any else world.starts.tolist()


def draw_start(painter: QPainter, centre: QPointF, radius: float) -> None:
    symbols.draw_disc(painter, centre, 1.1 * radius, colors().ink)
    type = Typeface(round(1.45 * radius), "bold")
    Writer(painter, type, colors().card).write(centre.x(), centre.y(), "S")


class GraphPainter:
    def __init__(
        self,
        painter: QPainter,
        scene: Scene,
        scale: ColorScale,
        laid: Routing,
        to_pixels: QTransform,
    ) -> None:
        self._painter, self._scene, self._scale, self._laid = painter, scene, scale, laid
        self._to_pixels, self._em = to_pixels, to_pixels.m11()

    def draw_lines(self) -> None:
        c, scene, em = colors(), self._scene, self._em
        for moves, color, width in (
            (scene.route, c.route, 1.3),
            (scene.marked, faded(c.source, 0.3), 0.8),
            (scene.trail[-1:], faded(c.leap, 0.4), 0.6),
        ):
            band = QPainterPath()
            for move in dict.fromkeys(moves):
                for curve in self._curves_of(move):
                    band.addPath(self._path(curve))
            self._painter.strokePath(band, pen(color, width * em))
        for branch in sorted(self._laid.branches, key=lambda it: self._weight(it.dot) or 0):
            weight = self._weight(branch.dot)
            color = c.muted if weight is None else c.ink if weight else c.faint
            bold = (weight or 0) * (1.5 if scene.policy_first else 1)
            self._painter.strokePath(self._path(branch.stem), pen(color, self._width(1.5 * bold)))
            for curve in branch.arrows:
                self._draw_arrow(curve, color, 0.7 * bold)
            centre, radius = self._at(branch.stem.end), (0.3 + 0.07 * bold) * em
            symbols.draw_disc(self._painter, centre, radius + 0.1 * em, c.card)
            symbols.draw_disc(self._painter, centre, radius, color if weight == 0 else c.ink)

    def draw_states(self, nodes: Sequence[Node]) -> None:
        c, scene, radius = colors(), self._scene, self._laid.radius
        starts = marked_starts(scene.world)
        for node in nodes:
            shape, centre = node_shape(self._laid, node), self._laid.centres[node.state]
            fill, number = self._value((node.state,))
            if node.is_terminal:
                fill, number = c.wall.darker(130) if c.dark else c.wall, None
            self._painter.setBrush(fill)
            self._painter.setPen(
                Qt.PenStyle.NoPen if node.is_terminal else pen(c.muted, self._width())
            )
            self._painter.drawPath(self._to_pixels.map(shape))
            ink = QColor(Qt.GlobalColor.white) if node.is_terminal else c.ink
            lines: list[tuple[str, Style, QColor]]
            lines = [(line, "bold", ink) for line in routing.name_lines(node.name)]
            lines += [number] if number else []
            room = radius * (1.5 if node.is_terminal else 1.8)
            for row, (text, style, color) in enumerate(lines):
                at = self._at(centre + 1.2j * (row - (len(lines) - 1) / 2))
                if writer := self._writer(routing.NAME_SIZE, style, color, needed=0.6):
                    writer.write_within(at.x(), at.y(), text, room * self._em)
            if node.state in starts:
                draw_start(
                    self._painter, self._at(centre - 0.72 * radius * (1 + 1j)), 0.52 * self._em
                )

    def draw_words(self) -> None:
        c = colors()
        for branch in self._laid.branches:
            self._draw_action(branch)
            color = c.muted if self._weight(branch.dot) == 0 else c.ink
            for arrow, label in zip(branch.dot.arrows, branch.outcome_labels, strict=True):
                if arrow.text and self._writer(routing.OUTCOME_SIZE, "plain", color):
                    box = self._back(label.adjusted(0.1, 0.15, -0.1, -0.15), faded(c.card, 0.75))
                    self._write(box, arrow.text, routing.OUTCOME_SIZE, "plain", color)

    def draw_agent(self, progress: float) -> None:
        """It rests on the rim of its state, where it hides nothing."""
        scene, laid = self._scene, self._laid
        if scene.agent not in laid.centres:
            return
        spot = perch = laid.centres[scene.agent] - 1j * laid.radius
        if progress < 1 and scene.move and (curves := self._curves_of(scene.move)):
            leg, share = divmod(3 * symbols.eased(progress), 1)
            last = Curve(curves[1].end, (curves[1].end + perch) / 2, perch)
            spot = complex([*curves, last, last][int(leg)].at(share if leg < 3 else 1)[0])
        symbols.draw_agent(self._painter, self._at(spot), max(0.55 * self._em, 4))

    def _draw_action(self, branch: Branch) -> None:
        c, dot, size = colors(), branch.dot, routing.ACTION_SIZE
        if not self._writer(size, "plain", c.ink):
            return
        weight, name = self._weight(dot), routing.action_name(dot)
        style: Style = "bold" if weight else "plain"
        fill, number = self._value((dot.state, dot.action))
        if self._scene.values is None or self._scene.values.ndim == 1:
            box = self._back(branch.label.adjusted(0, 0.1, 0, -0.1), faded(c.card, 0.75))
            self._write(box, name, size, style, c.muted if weight == 0 else c.ink)
            return
        box = self._back(branch.label, fill, faded(c.ink, 0.15))
        split = (routing.width_of(name, size) + 0.6) * self._em
        self._write(
            QRectF(box.topLeft(), box.bottomLeft() + QPointF(split + 1, 0)),
            name,
            size,
            style,
            c.ink,
        )
        if number:
            text, slant, color = number
            self._write(
                box.adjusted(split, 0, -2, 0),
                text,
                size,
                style if slant == "plain" else slant,
                color,
            )

    def _value(self, entry: tuple[int, ...]) -> tuple[QColor, tuple[str, Style, QColor] | None]:
        """The colour of a state or an action, and its number with the look of that."""
        c, scene = colors(), self._scene
        if scene.values is None or scene.values.ndim != len(entry):
            return c.floor, None
        fill, value = self._scale.color(scene.known_values[entry]), float(scene.values[entry])
        if math.isnan(value) or scene.policy_first:
            return fill, None
        text = format_number(value, scene.decimals)
        if scene.decimals is None:
            text = short_number(value, min(self._scale.decimals, 2 + (len(entry) == 1)), 5)
        is_tried = scene.tried is None or scene.tried[entry]
        return fill, (text, "plain", c.ink) if is_tried else (text, "italic", c.faint)

    def _weight(self, dot: Dot) -> float | None:
        """How much the policy takes the action. None where it prefers nothing."""
        scene = self._scene
        if scene.chances is not None:
            return float(scene.chances[dot.state, dot.action])
        chosen = scene.chosen(dot.state)
        if not chosen or 1 < len(chosen) == scene.world.allowed[dot.state].sum():
            return None
        return float(dot.action in chosen)

    def _curves_of(self, move: Move) -> list[Curve]:
        for dot, stem, curves, *_ in self._laid.branches:
            for arrow, curve in zip(dot.arrows, curves, strict=True):
                if (dot.state, dot.action, arrow.state) == (move.state, move.action, move.landed):
                    return [stem, curve]
        return []

    def _draw_arrow(self, curve: Curve, color: QColor, bold: float) -> None:
        head, way = _HEAD * (1 + 0.25 * bold), curve.end - complex(curve.at(0.9)[0])
        short = curve._replace(end=curve.end - 0.6 * head * way / (abs(way) or 1))
        self._painter.strokePath(self._path(short), pen(color, self._width(bold)))
        tip = self._at(curve.end)
        symbols.draw_head(self._painter, tip, (way.real, way.imag), head * self._em, color)

    def _width(self, bold: float = 0) -> float:
        return max(0.085 * self._em, 0.7) * (1 + bold)

    def _path(self, curve: Curve) -> QPainterPath:
        path = QPainterPath(self._at(curve.start))
        path.quadTo(self._at(curve.control), self._at(curve.end))
        return path

    def _at(self, number: complex) -> QPointF:
        return self._to_pixels.map(point(number))

    def _back(self, label: QRectF, color: QColor, rim: QColor | None = None) -> QRectF:
        box = self._to_pixels.mapRect(label)
        self._painter.setPen(pen(rim, 1) if rim else Qt.PenStyle.NoPen)
        self._painter.setBrush(color)
        self._painter.drawRoundedRect(box, 0.38 * self._em, 0.38 * self._em)
        return box

    def _write(self, box: QRectF, text: str, size: float, style: Style, color: QColor) -> None:
        if writer := self._writer(size, style, color):
            writer.write_within(box.center().x(), box.center().y(), text, box.width())

    def _writer(
        self, size: float, style: Style, color: QColor, needed: float = 0.75
    ) -> Writer | None:
        """None for type that is too small to read."""
        pixels = round(size * self._em)
        if pixels < max(needed * smallest_size(), 6):
            return None
        return Writer(self._painter, Typeface(pixels, style), color)
