"""Taxi, as its street map for one place of the passenger and one destination."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from gridlab.language import later, tr
from gridlab.pictures.axes.parts import Parts
from gridlab.pictures.colors import colors
from gridlab.pictures.lettering import Typeface, draw_pill
from gridlab.pictures.map.picture import Map
from gridlab.pictures.picture import Choice, MapZoom, Picture
from gridlab.pictures.scene import Entry, Flag, Move, Scene
from gridlab.pictures.symbols import Key, pen
from gridlab.world import MDP
from gridlab.world.classics import FENCES, IN_TAXI, STOPS
from gridlab.world.grid import World

_STATES, _PER_CELL = 500, 20
_PICKUP, _DROPOFF = 4, 5
_ON_THE_MAP = (2, 0, 1, 3, 4, 4)  # the map's action for each of Taxi's; the last two share `stay`
_STOP_COLORS = ("#d6372c", "#008a63", "#b58900", "#0072b2")


def is_taxi(world: MDP) -> bool:
    """By how it moves, so that Gymnasium's own Taxi is known too."""
    if not _STATES <= world.size <= _STATES + 1 or len(world.actions) != len(_ON_THE_MAP):
        return False
    state = 11 * _PER_CELL + 1  # in the open, at (2,1)
    reached = [[it.next_state for it in world.transitions(state, a)][:1] for a in range(4)]
    return reached == [[state + _PER_CELL * cells] for cells in (5, -5, 1, -1)]


@cache
def _streets() -> tuple[World, Parts]:
    stops = dict(enumerate("RGYB"))
    names = later("row"), later("column"), later("passenger"), later("destination")
    words = {names[2]: stops | {IN_TAXI: later("in the taxi")}, names[3]: stops}
    numbers = np.array(list(product(range(5), range(5), range(5), range(4))))
    world = World.of(["....."] * 5, moves="four+stay", fences=FENCES)
    return world, Parts(np.arange(_STATES), numbers, names, words)


class Streets(Picture):
    has_routes = False

    def __init__(self, rect: QRectF, scene: Scene, ratio: float, view: MapZoom) -> None:
        super().__init__(rect, scene, ratio, view)
        self._states = np.arange(self.focus % _PER_CELL, _STATES, _PER_CELL)
        self._passenger, self._destination = divmod(self.focus % _PER_CELL, 4)
        self._map = Map(rect, self._as_a_map(), ratio, view)
        self.room, self.whole, self.side = self._map.room, self._map.whole, self._map.side

    @staticmethod
    def shape(world: MDP) -> tuple[float, float]:
        return 5, 5

    @staticmethod
    def shows_all(world: MDP) -> bool:
        return False

    @property
    def choices(self) -> list[Choice]:
        return _streets()[1].choices(self.focus, self.scene.world.has_actions)

    def paint(self, painter: QPainter, progress: float) -> None:
        self._map.paint(painter, progress)
        grid, c, side = self._map.grid, colors(), self.side
        size = round(min(max(0.17 * side, 7), 18))
        for stop, (row, column) in enumerate(STOPS):
            cell, color = 5 * row + column, QColor(_STOP_COLORS[stop])
            corner = grid.point(cell, -0.5, -0.5) + QPointF(0.8, 0.8) * size
            draw_pill(painter, corner, "RGYB"[stop], Typeface(size, "bold"), color, QColor("white"))
            if stop == self._destination:
                _draw_flag(painter, grid.point(cell, 0.36, -0.35), 0.65 * size)
            if stop == self._passenger:
                _draw_passenger(painter, grid.point(cell, -0.37, 0.35), 0.65 * size)
        taxi = self._map.scene.agent
        if self._passenger == IN_TAXI and taxi is not None and progress >= 1:
            _draw_passenger(painter, grid.point(taxi, -0.37, 0.35), 0.65 * size)
        type = Typeface(round(0.75 * size), "bold")
        for cell, state in enumerate(self._states.tolist()):
            chosen = self.scene.chosen(state)
            words = [
                w for a, w in ((_PICKUP, tr("pick up")), (_DROPOFF, tr("drop off"))) if a in chosen
            ]
            if len(words) == 1 and len(chosen) <= 2 and side >= 30:
                at = grid.point(cell, 0, 0.21 * self.scene.has_q)
                draw_pill(painter, at, words[0], type, c.ink, c.card)

    def outline(self, entry: Entry) -> QPainterPath | None:
        return next(map(self._map.outline, self._entries([entry])), None)

    def point(self, state: int, action: int | None = None) -> QPointF:
        return self._map.point(state // _PER_CELL, None if action is None else _ON_THE_MAP[action])

    def entry_at(self, point: QPointF) -> Entry | None:
        if (found := self._map.entry_at(point)) is None:
            return None
        cell, move = found
        action = None if move is None else int(self._actions()[cell, move])
        return int(self._states[cell]), action

    def neighbour(self, state: int, down: int, right: int) -> int:
        return int(self._states[self._map.neighbour(min(state // _PER_CELL, 24), down, right)])

    def heading(self, state: int) -> list[str]:
        return [*super().heading(state), _streets()[1].table_name(min(state, _STATES - 1))]

    def legend_keys(self) -> list[Key]:
        keys = [Key(_draw_passenger, tr("passenger")), Key(_draw_flag, tr("destination"))]
        if self._passenger == IN_TAXI:
            keys[0] = keys[0]._replace(text=tr("passenger in the taxi"))
        centre = [Key(None, tr("centre: the better of pick up and drop off"))] * self.scene.has_q
        return [*keys, *self._map.legend_keys(), *centre]

    def _actions(self) -> np.ndarray:
        """[cell, the map's action]: Taxi's action that is shown there."""
        actions = np.tile(
            [1, 2, 0, 3, _DROPOFF if self._passenger == IN_TAXI else _PICKUP], (25, 1)
        )
        if (values := self.scene.known_values).ndim == 2:
            q = np.nan_to_num(values[self._states, _PICKUP:], nan=-np.inf)
            actions[:, 4] = np.where(q[:, 0] == q[:, 1], actions[:, 4], _PICKUP + q.argmax(axis=1))
        return actions

    def _cells(self, states: Sequence[int]) -> list[int]:
        return [
            state // _PER_CELL
            for state in np.intersect1d(states, self._states).astype(int).tolist()
        ]

    def _entries(self, entries: Sequence[tuple]) -> list[tuple]:
        return [
            (state // _PER_CELL, None if action is None else _ON_THE_MAP[action], *rest)
            for state, action, *rest in entries
            if state in self._states
        ]

    def _moves(self, moves: Sequence[Move]) -> list[Move]:
        return [
            Move(
                it.state // _PER_CELL,
                it.next_state // _PER_CELL,
                it.next_state // _PER_CELL,
                False,
                _ON_THE_MAP[it.action or 0],
            )
            for it in moves
            if it.next_state in self._states
        ]

    def _as_a_map(self) -> Scene:
        scene, states, actions = self.scene, self._states, self._actions()

        def cut(array: np.ndarray | None) -> np.ndarray | None:
            if array is None or array.ndim == 1:
                return array if array is None else array[states]
            return array[states[:, None], actions]

        arrows = cut(scene.arrows)
        if scene.arrows is not None and arrows is not None:
            arrows[:, 4] = scene.arrows[states, _PICKUP:].any(axis=1)
        # After the last drop-off, the taxi stands where it was.
        agent = None if scene.agent is None else scene.followed
        return replace(
            scene,
            world=_streets()[0],
            scale=self.scale,
            arrows=arrows,
            values=cut(scene.values),
            tried=cut(scene.tried),
            chances=cut(scene.chances),
            wrong=cut(scene.wrong),
            untried=cut(scene.untried),
            updated=self._entries(scene.updated),
            source=self._entries(scene.source),
            traces=self._entries(scene.traces),
            planned=self._entries(scene.planned),
            trail=self._moves(scene.trail),
            route=self._moves(scene.route),
            marked=self._moves(scene.marked),
            problems=self._cells(scene.problems),
            flags=[Flag(flag.text, self._cells(flag.states)) for flag in scene.flags],
            agent=next(iter(self._cells([] if agent is None else [agent])), None),
            move=next(iter(self._moves([scene.move] if scene.move else [])), None),
            labels={s // _PER_CELL: text for s, text in scene.labels.items() if s in states},
            selection=next(iter(self._entries([scene.selection] if scene.selection else [])), None),
        )


def _draw_passenger(painter: QPainter, centre: QPointF, radius: float) -> None:
    figure = QPainterPath(centre + QPointF(-0.75, 1) * radius)
    figure.cubicTo(
        *(centre + QPointF(*it) * radius for it in ((-0.8, -0.2), (0.8, -0.2), (0.75, 1)))
    )
    figure.closeSubpath()
    figure.addEllipse(centre - QPointF(0, 0.52 * radius), 0.45 * radius, 0.45 * radius)
    painter.strokePath(figure, pen(colors().card, 2))
    painter.fillPath(figure, colors().ink)


def _draw_flag(painter: QPainter, centre: QPointF, radius: float) -> None:
    flag = QPainterPath(centre + QPointF(-0.6, 1) * radius)
    for corner in ((-0.6, -1), (0.85, -0.45), (-0.6, 0.1)):
        flag.lineTo(centre + QPointF(*corner) * radius)
    painter.strokePath(flag, pen(colors().card, radius / 4 + 2))
    painter.setPen(pen(colors().ink, radius / 4))
    painter.setBrush(colors().ink)
    painter.drawPath(flag)
