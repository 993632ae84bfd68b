"""Fits a graph into its room, and finds what lies where."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QTransform

from gridlab.language import tr
from gridlab.pictures import marks, symbols
from gridlab.pictures.colors import colors
from gridlab.pictures.graph.drawing import (
    GraphPainter,
    draw_start,
    marked_starts,
    node_shape,
    point,
)
from gridlab.pictures.graph.network import Network, network_around, whole_network
from gridlab.pictures.graph.places import places_around, places_of
from gridlab.pictures.graph.routing import VALUE_WIDTH, Branch, Routing, least_pitch, routed
from gridlab.pictures.lettering import type_size
from gridlab.pictures.picture import MapZoom, Picture, placed
from gridlab.pictures.scene import Entry, Scene
from gridlab.pictures.symbols import Key
from gridlab.world import MDP, Name
from gridlab.world.listed import ListedMDP

MOST_STATES, MOST_OUTCOMES = 32, 140

_LARGEST = 1.3  # the type of a graph that has room to spare, in ems
_STRETCHES = np.array([1, 1.15, 1.3, 1.5, 1.75, 2])


def fits_a_graph(world: MDP) -> bool:
    return world.size <= MOST_STATES and len(world.dynamics.outcomes) <= MOST_OUTCOMES


class Graph(Picture):
    """Its routing is in ems, and `transform` turns those into pixels."""

    def __init__(self, rect: QRectF, scene: Scene, ratio: float, view: MapZoom) -> None:
        super().__init__(rect, scene, ratio, view)
        self.network, self._places = self._arranged()
        self._resting = {
            it.state: at for it, at in zip(self.network.nodes, self._places, strict=True)
        }
        self._pitch = self._pitch_for_room()
        self.routing = self._routed(self._places)
        bounds, room = self.routing.bounds, self.room
        fitting = min(room.width() / bounds.width(), room.height() / bounds.height())
        self.em = min(fitting, _LARGEST * type_size()) * view.zoom
        self.side = 2 * self.routing.radius * self.em
        self.whole = placed(bounds.size() * self.em, room, view, ratio)
        origin = self.whole.topLeft() - bounds.topLeft() * self.em
        self.transform = QTransform(self.em, 0, 0, self.em, origin.x(), origin.y())
        if scene.dragged:  # the others hold still until it is let go
            self._places = tuple((self._resting | dict([scene.dragged])).values())
            self.routing = self._routed(self._places)

    @staticmethod
    def shape(world: MDP) -> tuple[float, float]:
        places = np.array(_places_in(world))
        return 2.6 * np.ptp(places.real) + 3, 2 * np.ptp(places.imag) + 3

    def paint(self, painter: QPainter, progress: float) -> None:
        if self.view.zoom > 1:
            painter.setClipRect(self.room, Qt.ClipOperation.IntersectClip)
        drawing = GraphPainter(painter, self.scene, self.scale, self.routing, self.transform)
        drawing.draw_lines()
        drawing.draw_states(self.network.nodes)
        drawing.draw_words()
        marks.draw_traces(painter, self)
        marks.draw_outlines(painter, self)
        marks.draw_badges(painter, self, self.routing.centres, 0.2 * self.side)
        drawing.draw_agent(progress)
        marks.draw_labels(painter, self, -0.42)

    def outline(self, entry: Entry) -> QPainterPath | None:
        state, action = entry
        if action is None or (branch := self._branches.get(entry)) is None:
            node = next((it for it in self.network.nodes if it.state == state), None)
            return node and self.transform.map(node_shape(self.routing, node, 0.3))
        path = QPainterPath()
        path.addEllipse(point(branch.stem.end), 0.62, 0.62)
        if self.scene.has_q:
            label = QPainterPath()
            label.addRoundedRect(branch.label.adjusted(-0.1, -0.1, 0.1, 0.1), 0.45, 0.45)
            return self.transform.map(path) | self.transform.map(label)
        return self.transform.map(path)

    def entry_at(self, at: QPointF) -> Entry | None:
        spot = self.transform.inverted()[0].map(at)
        for (state, action), branch in self._branches.items():
            if branch.label.contains(spot) or abs(branch.stem.end - _number(spot)) < 0.9:
                return state, action if self.scene.has_q else None
        for node in self.network.nodes:
            if node_shape(self.routing, node, 0.2).contains(spot):
                return node.state, None
        return None

    def point(self, state: int, action: int | None = None) -> QPointF:
        if action is not None and (branch := self._branches.get((state, action))):
            return self.transform.map(point(branch.stem.end))
        return super().point(state)

    def neighbour(self, state: int, down: int, right: int) -> int:
        centres, way = self.routing.centres, complex(right, down)
        ahead = {s: (it - centres.get(state, 0)) * way.conjugate() for s, it in centres.items()}
        costs = {s: it.real + 2 * abs(it.imag) for s, it in ahead.items() if it.real > 1}
        return min(costs, key=lambda it: costs[it], default=state)

    def heading(self, state: int) -> list[str]:
        is_terminal = not self.scene.world.allowed[state].any()
        return super().heading(state) + [tr("ends the episode")] * is_terminal

    def legend_keys(self) -> list[Key]:
        scene, keys = self.scene, super().legend_keys()
        if name := scene.arrows_name:
            if scene.chances is not None:
                name = tr("{arrows}: thicker is likelier", arrows=name)
            keys.insert(0, Key(symbols.line(colors().ink), name))
        if scene.route_name and scene.route:
            keys.append(Key(symbols.patch(colors().route), scene.route_name))
        if marked_starts(scene.world):
            keys.append(Key(draw_start, tr("start")))
        arrows = [arrow for dot in self.network.dots for arrow in dot.arrows]
        if any(arrow.chance < 1 - 1e-9 for arrow in arrows):
            keys.append(Key(None, tr("on an arrow: chance, reward")))
        elif any(arrow.text for arrow in arrows):
            keys.append(Key(None, tr("on an arrow: reward")))
        return keys

    def shifted(self, state: int, pixels: QPointF) -> complex:
        """Its place after a drag. That goes in twentieths, so that it is easy to line states up."""
        x, y = pixels.x() / self._pitch.width(), pixels.y() / self._pitch.height()
        place = 20 * (self._resting[state] + complex(x, y) / self.em)
        return complex(round(place.real), round(place.imag)) / 20

    @property
    def places(self) -> dict[Name, tuple[float, float]]:
        names, nodes = self.scene.world.state_names, self.network.nodes
        return {
            names[node.state]: (round(place.real, 3), round(place.imag, 3))
            for node, place in zip(nodes, self._places, strict=True)
        }

    @cached_property
    def _branches(self) -> dict[Entry, Branch]:
        return {(it.dot.state, it.dot.action): it for it in self.routing.branches}

    def _arranged(self) -> tuple[Network, tuple[complex, ...]]:
        return whole_network(self.scene.world), _places_in(self.scene.world)

    def _pitch_for_room(self) -> QSizeF:
        """The ems between neighbouring places. Spare width or height spreads them further."""
        self._pitch = QSizeF(*(least := least_pitch(self.network, self._value_width)))
        places, bounds = np.array(self._places), self._routed(self._places).bounds
        needed = np.array([bounds.width(), bounds.height()])
        room = np.array([self.room.width(), self.room.height()])
        em = min(*(room / needed), _LARGEST * type_size())
        spans = np.maximum(np.ptp([places.real, places.imag], axis=1) * least, 1e-9)
        spare = 1 + (room / em - needed) / spans
        return QSizeF(*least * _STRETCHES[np.maximum(_STRETCHES.searchsorted(spare) - 1, 0)])

    @property
    def _value_width(self) -> float:
        return self.scene.has_q * max(VALUE_WIDTH, 2 + 0.6 * (self.scene.decimals or 0))

    def _routed(self, places: tuple[complex, ...]) -> Routing:
        across, down = self._pitch.width(), self._pitch.height()
        centres = tuple(complex(it.real * across, it.imag * down) for it in places)
        return routed(self.network, centres, self._value_width)


class Neighbours(Graph):
    """For a world with too many states for one graph: those around the state in focus."""

    has_routes = False

    @staticmethod
    def shape(world: MDP) -> tuple[float, float]:
        return 9, 6

    @staticmethod
    def shows_all(world: MDP) -> bool:
        return False

    def legend_keys(self) -> list[Key]:
        shown, states = len(self.network.nodes), self.scene.world.size
        notes = [tr("{shown} of {states:,} states", shown=shown, states=states)]
        notes += [tr("some arrows are left out")] * self.network.is_cut
        return [Key(None, ", ".join(notes)), *super().legend_keys()]

    def _arranged(self) -> tuple[Network, tuple[complex, ...]]:
        move, came_by = self.scene.move, None
        if move is not None and move.action is not None and move.next_state == self.focus:
            came_by = move.state, move.action
        network = network_around(self.scene.world, self.focus, came_by)
        return network, places_around(network)


def _places_in(world: MDP) -> tuple[complex, ...]:
    given = world.places if isinstance(world, ListedMDP) else {}
    return places_of(
        whole_network(world), {world.state(n): complex(*it) for n, it in given.items()}
    )


def _number(at: QPointF) -> complex:
    return complex(at.x(), at.y())
