"""Where a graph's dots, lines and words go, once its states have places.

Points are complex numbers, in ems. Each thing takes the least crowded of a few positions.
"""

import cmath
import math
from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gridlab.pictures.graph.network import Dot, Network, Node
from gridlab.pictures.lettering import Typeface, text_width, wrapped

NAME_SIZE, ACTION_SIZE, OUTCOME_SIZE = 1.0, 0.92, 0.84
LINE = 1.3  # the height of a label
VALUE_WIDTH = 3.3  # kept free beside an action's name
TERMINAL = 0.82  # half a terminal's side, in radii

_MEASURED = 20  # pixels to the em, for measuring text
_WIDEST_NAME = 5.2
_LANE = 1.9  # between the dots of actions that join the same states
_FAN = 3  # more such actions than this are a fan
_ALONG = np.linspace(0, 1, 17)
_AROUND = np.exp(2j * np.pi * np.arange(16) / 16)
_NEAR = np.append(0.5 * _AROUND[::2], 0)


class Curve(NamedTuple):
    """A parabola. Each field is a complex number, or an array of them for many at once."""

    start: Any
    control: Any
    end: Any

    def at(self, share: float | np.ndarray) -> np.ndarray:
        start, control, end = (np.asarray(it)[..., None] for it in self)
        return (1 - share) ** 2 * start + 2 * share * (1 - share) * control + share**2 * end


class Branch(NamedTuple):
    """An action with its places."""

    dot: Dot
    stem: Curve  # from the state to the dot
    arrows: list[Curve]
    label: QRectF
    outcome_labels: list[QRectF]


class Routing(NamedTuple):
    radius: float
    centres: dict[int, complex]  # by state
    branches: list[Branch]
    bounds: QRectF


def width_of(text: str, size: float) -> float:
    return size * text_width(text, Typeface(_MEASURED, "bold")) / _MEASURED


def name_lines(name: str, width: float = _WIDEST_NAME) -> tuple[str, ...]:
    """At most two. A single word may be wider, and is then written smaller."""
    longest = max((width_of(word, 1) for word in name.split()), default=0)
    room = _MEASURED * min(max(width, longest + 0.2), 1.6 * width)
    lines = wrapped(name, Typeface(_MEASURED, "bold"), room)
    return lines if len(lines) <= 2 else (lines[0], lines[1][:-1] + "…")


def action_name(dot: Dot) -> str:
    return dot.name if len(dot.name) <= 20 else dot.name[:19] + "…"


def radius_of(network: Network) -> float:
    names = [name_lines(node.name) for node in network.nodes]
    widest = max((width_of(line, NAME_SIZE) for lines in names for line in lines), default=0)
    least = 2.7 if any(len(lines) > 1 for lines in names) else 1.9
    return max(min(widest, _WIDEST_NAME) / 2 + 0.65, least)


@lru_cache(maxsize=32)
def least_pitch(network: Network, value_width: float) -> np.ndarray:
    """The ems across and down that neighbouring places need. A tangle of arrows needs more."""
    names = [width_of(action_name(dot), ACTION_SIZE) for dot in network.dots]
    arrows = {
        (dot.state, it.state, len(dot.arrows) > 1 and dot.action)
        for dot in network.dots
        for it in dot.arrows
    }
    tangle = 1.6 * min(max(len(arrows) / len(network.nodes) - 1.5, 0), 4)
    has_chances = any(len(dot.arrows) > 1 for dot in network.dots)
    fan = max(Counter((dot.state, dot.arrows[0].state) for dot in network.dots).values(), default=0)
    across = max(min(max(names, default=0) + value_width, 9) + 3, 6 + 2.5 * has_chances) + tangle
    gaps = np.array(
        [across + 0.6 * fan * (fan > _FAN), 5.4 + has_chances + tangle + 0.6 * fan * (fan > _FAN)]
    )
    return 2 * radius_of(network) + gaps


@lru_cache(maxsize=32)
def routed(network: Network, centres: tuple[complex, ...], value_width: float) -> Routing:
    router = _Router(network, centres)
    dots = sorted(network.dots, key=router.difficulty)
    lines = [router.lines_of(dot) for dot in dots]
    labels = [
        router.label_near(dot, stem, arrows, width_of(action_name(dot), ACTION_SIZE) + value_width)
        for dot, (stem, arrows) in zip(dots, lines, strict=True)
    ]
    branches = []
    for dot, (stem, arrows), label in zip(dots, lines, labels, strict=True):
        words = [
            router.label_beside(*it)
            for it in zip(arrows, (a.text for a in dot.arrows), strict=True)
        ]
        branches.append(Branch(dot, stem, arrows, label, words))
    return Routing(
        router.radius, router.centres, branches, router.bounds.adjusted(-0.4, -0.4, 0.4, 0.4)
    )


class _Router:
    """Keeps a raster of how crowded each spot is."""

    def __init__(self, network: Network, centres: tuple[complex, ...]) -> None:
        self._network, self.radius = network, radius_of(network)
        self._nodes = {node.state: node for node in network.nodes}
        self.centres = dict(zip(self._nodes, centres, strict=True))
        self.bounds = QRectF()
        for centre in centres:
            self.bounds |= _box(centre, 2 * self.radius + 1, 2 * self.radius + 1)
        area = self.bounds.adjusted(-16, -16, 16, 16)
        self._corner = complex(area.left(), area.top())
        self._step = max(0.4, area.width() / 600, area.height() / 600)
        xs, ys = (np.arange(0, side, self._step) for side in (area.width(), area.height()))
        spots = self._corner + xs + 1j * ys[:, None]
        covered = [np.abs(spots - centre) < self.radius + 0.5 for centre in centres]
        self._crowd = 30.0 * np.sum(covered, axis=0)
        self._middle = np.mean(centres)

    def difficulty(self, dot: Dot) -> tuple[bool, bool, int]:
        """Fans and plain moves go first and get the straight lines. Loops take what is left."""
        return len(self._lanes(dot)) <= _FAN, self._leads_to(dot) is None, len(dot.arrows)

    def lines_of(self, dot: Dot) -> tuple[Curve, list[Curve]]:
        here = self.centres[dot.state]
        spots, costs = self._spots_for(dot)
        outward = _unit(spots - here)
        controls = [self._controls(dot, arrow.state, spots) for arrow in dot.arrows]
        # With one outcome, the line runs smoothly through the dot.
        back = (here + spots) / 2
        if len(dot.arrows) == 1:
            reach = controls[0][:, 0] - spots
            is_loop = self._leads_to(dot) is None
            back = spots - (reach if is_loop else _unit(reach) * 0.4 * np.abs(spots - here))
        stems = Curve(self._rim(self._nodes[dot.state], back), back, spots)
        costs = (
            costs
            + self._cost_along(stems)
            + 2 * self._cost(spots[:, None] + _NEAR).max(axis=1).clip(0, 12)
        )
        chosen = []
        for arrow, control in zip(dot.arrows, controls, strict=True):
            ends = self._rim(self._nodes[arrow.state], control)
            curves = Curve(np.broadcast_to(spots[:, None], control.shape), control, ends)
            turn = 1 - (_unit(control - spots[:, None]) / outward[:, None]).real
            each = self._cost_along(curves) + 1.5 * turn * (len(dot.arrows) > 1)
            chosen.append((curves, each.argmin(axis=1)))
            costs = costs + each.min(axis=1)
        best = int(costs.argmin())
        stem = Curve(*(complex(it[best]) for it in stems))
        arrows = [Curve(*(complex(it[best, bow[best]]) for it in curves)) for curves, bow in chosen]
        for curve in (stem, *arrows):
            self._take_line(curve)
        self._take(_box(stem.end, 0.3, 0.3))
        return stem, arrows

    def label_near(self, action: Dot, stem: Curve, arrows: list[Curve], width: float) -> QRectF:
        """Best on the outside of the bend, where no line of its own runs."""
        x, y, dot = width / 2 + 0.65, LINE / 2 + 0.45, stem.end
        if len(self._lanes(action)) > _FAN:  # between the lines of a fan, it could be either's
            return self._label([dot - x], width)
        shifts = [-y * 1j, y * 1j, x, -x]
        shifts += [
            side * share * x + up * y * 1j
            for share in (0.5, 0.95)
            for up in (-1, 1)
            for side in (1, -1)
        ]
        outward = dot - (stem.start + np.mean([it.end for it in arrows])) / 2
        if abs(outward) > 0.3 and len(arrows) == 1:
            shifts.sort(key=lambda it: -round(math.cos(cmath.phase(it / outward)), 1))
        return self._label([dot + shift for shift in shifts], width)

    def label_beside(self, curve: Curve, text: str) -> QRectF:
        if not text:
            return QRectF()
        width, shares = width_of(text, OUTCOME_SIZE), np.array([0.5, 0.62, 0.38, 0.75, 0.27])
        points = curve.at(shares)
        across = 1j * _unit(curve.at(shares + 0.01) - points)
        across *= np.where(across.imag > 0.01, -1, 1)
        away = across * (np.abs(across.real) * width / 2 + np.abs(across.imag) * LINE / 2 + 0.1)
        spots = np.append(np.column_stack([points + away, points - away]), points)
        return self._label(spots.tolist(), width)

    def _leads_to(self, dot: Dot) -> int | None:
        """The likeliest next state that is another."""
        return next((it.state for it in dot.arrows if it.state != dot.state), None)

    def _lanes(self, dot: Dot) -> list[Dot]:
        """The actions that join the same two states as this one."""
        if (target := self._leads_to(dot)) is None:
            return [dot]
        ends = {dot.state, target}
        return sorted(it for it in self._network.dots if {it.state, self._leads_to(it)} == ends)

    def _spots_for(self, dot: Dot) -> tuple[np.ndarray, np.ndarray]:
        """Where the dot could go, and what speaks against each spot from the start."""
        here, target = self.centres[dot.state], self._leads_to(dot)
        if target is None:
            spots = (here + _AROUND * (self.radius + np.array([[2.4], [4.4]]))).ravel()
            return spots, 2 * (spots - here).imag / self.radius / 8 - 0.05 * np.abs(
                spots - self._middle
            )
        along = self.centres[target] - here
        # Actions between the same two states fan out, those of each way on their own side.
        lanes = self._lanes(dot)
        lane = lanes.index(dot) - (len(lanes) - 1) / 2
        across = 1j * _unit(along) * (1 if dot.state == lanes[0].state else -1)
        ideal = across * lane * _LANE * (1.4 if len(lanes) <= _FAN else 1)
        if len(lanes) > _FAN:  # a fan's names need a line each, or else their whole width
            ideal /= max(abs(across.imag), 0.25)
        if len(dot.arrows) == 1:
            shifts = across * np.array([0, 2.5, -2.5, 5, -5, 8, -8, 11, -11, 14, -14])
            return here + along / 2 + ideal + shifts, 0.6 * len(lanes) ** 2 * np.abs(shifts)
        pull = sum(self.centres[it.state] - here for it in dot.arrows if it.state != dot.state)
        ideal += here + _unit(pull + along / 2) * (self.radius + 3.6)
        ring = (here + _AROUND * (self.radius + np.array([[2.6], [4.2], [6]]))).ravel()
        spots = np.append(ideal, ring)
        return spots, 0.6 * np.abs(spots - ideal)

    def _controls(self, dot: Dot, reached: int, spots: np.ndarray) -> np.ndarray:
        """[spot, bow]: the ways in which an arrow could bend."""
        here, there = self.centres[dot.state], self.centres[reached]
        if reached == dot.state:
            sides = np.array([2.6j] if len(dot.arrows) == 1 else [2.8j, -2.8j])
            return spots[:, None] + _unit(spots - here)[:, None] * sides
        if len(dot.arrows) == 1:
            return (spots + _unit(there - here) * 0.4 * np.abs(there - spots))[:, None]
        bows = 0.5 + 1j * np.array([0, 0.15, -0.15, 0.32, -0.32, 0.55, -0.55])
        return spots[:, None] + (there - spots)[:, None] * bows

    def _rim(self, node: Node, toward: np.ndarray) -> np.ndarray:
        way = _unit(toward - self.centres[node.state])
        reach = self.radius
        if node.is_terminal:
            reach *= TERMINAL / np.maximum(np.abs(way.real), np.abs(way.imag)).clip(0.78)
        return self.centres[node.state] + way * reach

    def _index(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cells, (height, width) = (
            (points - self._corner) / self._step + (0.5 + 0.5j),
            self._crowd.shape,
        )
        return cells.imag.astype(int).clip(0, height - 1), cells.real.astype(int).clip(0, width - 1)

    def _cost(self, points: np.ndarray) -> np.ndarray:
        return self._crowd[self._index(points)]

    def _cost_along(self, curves: Curve) -> np.ndarray:
        points = curves.at(_ALONG)
        steps = np.abs(np.diff(points))
        # Its own states are in no line's way.
        is_out = (
            np.minimum(np.abs(points - points[..., :1]), np.abs(points - points[..., -1:])) > 0.9
        )
        crowd = np.where(is_out, self._cost(points), np.minimum(self._cost(points) % 30, 3))
        return ((crowd[..., 1:] + 0.25) * steps).sum(axis=-1)

    def _label(self, spots: list[complex], width: float) -> QRectF:
        boxes = [_box(spot, width, LINE) for spot in spots]
        costs = [
            self._under(box.adjusted(0.15, 0.25, -0.15, -0.25)).mean() + 0.035 * index
            for index, box in enumerate(boxes)
        ]
        self._take(box := boxes[int(np.argmin(costs))])
        return box

    def _under(self, box: QRectF) -> np.ndarray:
        corners = np.array([complex(box.left(), box.top()), complex(box.right(), box.bottom())])
        (top, bottom), (left, right) = self._index(corners)
        return self._crowd[top : bottom + 1, left : right + 1]

    def _take(self, box: QRectF) -> None:
        self._under(box)[...] += 12
        self.bounds |= box

    def _take_line(self, curve: Curve) -> None:
        points = curve.at(np.linspace(0, 1, 80))
        self._crowd[self._index((points[:, None] + 0.7 * _AROUND[::2]).ravel())] += 0.5
        self._crowd[self._index(points)] += 4
        self.bounds |= _box(complex(curve.at(0.5)[0]), 1, 1)


def _unit(vectors: complex | np.ndarray) -> np.ndarray:
    return np.exp(1j * np.angle(vectors))


def _box(centre: complex, width: float, height: float) -> QRectF:
    return QRectF(centre.real - width / 2, centre.imag - height / 2, width, height)
