"""What every kind of picture can do. `painting.py` chooses the kind that suits a world."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPainterPath

from gridlab.language import format_number, tr
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors
from gridlab.pictures.lettering import type_size
from gridlab.pictures.scene import Entry, Scene
from gridlab.pictures.symbols import Key, draw_untried, draw_wrong, patch
from gridlab.world import MDP

LEGEND_LINE = 1.4  # ems
_MOST_DESCRIBED = 12  # actions


class MapZoom(NamedTuple):
    zoom: float = 1.0  # 1 shows the whole picture
    x: float = 0.5  # the point in the middle, in shares of the picture's width and height
    y: float = 0.5


FITTED = MapZoom()


class Choice(NamedTuple):
    """A part of the states that the picture has no axis for, so that it shows one value of it."""

    name: str
    states: Mapping[str, int]  # for each value, the focus that would show it
    current: str


class Picture(ABC):
    """A scene, laid out in a rectangle. A kind of picture sets `whole` and `side` as it is made."""

    has_routes: ClassVar[bool] = True

    whole: QRectF  # where all of it lies. Once zoomed, that is more than `room`
    side: float  # the size of a state

    def __init__(self, rect: QRectF, scene: Scene, ratio: float, view: MapZoom) -> None:
        """`ratio` is the number of device pixels to a pixel."""
        self.rect, self.scene, self.ratio, self.view = rect, scene, ratio, view
        self.room = rect.adjusted(2, 2 + scene.header, -2, -(legend_height(scene) or 2))
        self.room.setSize(self.room.size().expandedTo(QSizeF(1, 1)))

    @staticmethod
    @abstractmethod
    def shape(world: MDP) -> tuple[float, float]:
        """The width and height that it would like, in cells of a map."""

    @staticmethod
    def shows_all(world: MDP) -> bool:
        """Whether a figure of it shows every state, whichever has the focus."""
        return True

    @staticmethod
    def figure_room(world: MDP) -> QSizeF:
        """The most that a figure of it takes, in ems, unless its size is given."""
        return QSizeF(72, 42)

    @abstractmethod
    def paint(self, painter: QPainter, progress: float) -> None:
        """`progress` is how much of the scene's move the agent has made."""

    @abstractmethod
    def outline(self, entry: Entry) -> QPainterPath | None:
        """The shape that marks a state or its action, or None if the picture has none for it."""

    @abstractmethod
    def entry_at(self, point: QPointF) -> Entry | None: ...

    @property
    def box(self) -> QRectF:
        """The part of the room that it covers."""
        return self.whole.intersected(self.room)

    @property
    def legend_top(self) -> float:
        return self.box.bottom()

    @property
    def shows_policy(self) -> bool:
        """Whether there is room for it."""
        return True

    @property
    def has_scale(self) -> bool:
        return self.scene.values is not None

    @cached_property
    def scale(self) -> ColorScale:
        scene = self.scene
        if scene.scale or scene.values is None:
            return scene.scale or ColorScale()
        return ColorScale.fit(np.compress(scene.world.has_actions, scene.known_values, axis=0))

    @cached_property
    def focus(self) -> int:
        """The state that must be in sight, where not all can be."""
        wanted = self.scene.focus, self.scene.followed, int(self.scene.world.starts[0])
        return next(state for state in wanted if state is not None)

    @property
    def choices(self) -> list[Choice]:
        return []

    def legend_keys(self) -> list[Key]:
        """For the legend, the most needed first."""
        scene, keys = self.scene, []
        if scene.wrong is not None:
            keys.append(Key(draw_wrong, tr("wrong action")))
        if scene.untried is not None:
            keys.append(Key(draw_untried, tr("untried action")))
        elif scene.has_untried:
            keys.append(Key(patch(colors().floor), tr("untried")))
        return keys

    def rect_of(self, state: int, action: int | None = None) -> QRectF | None:
        outline = self.outline((state, action))
        return None if outline is None else outline.boundingRect()

    def point(self, state: int, action: int | None = None) -> QPointF:
        """Where a click selects it."""
        return (self.rect_of(state, action) or self.box).center()

    def neighbour(self, state: int, down: int, right: int) -> int:
        """Where an arrow key moves the selection."""
        return min(max(state + right + down, 0), self.scene.world.size - 1)

    def heading(self, state: int) -> list[str]:
        """The first lines of `describe`."""
        return [self.scene.world.state_label(state)]

    def describe(self, state: int) -> list[str]:
        """All that the picture says of a state, a line for each thing."""
        scene, lines = self.scene, self.heading(state)
        if scene.world.allowed[state].any():
            lines += _describe_values(scene, state) + _describe_policy(scene, state)
        if scene.wrong is not None and scene.wrong[state]:
            lines.append(tr("The greedy action here is wrong"))
        if scene.untried is not None and scene.untried[state]:
            lines.append(tr("The greedy action here is untried"))
        lines += [flag.text for flag in scene.flags if state in flag.states]
        if state in scene.labels:
            lines.append(scene.labels[state])
        return lines

    def view_with(self, zoom: float, shift: QPointF) -> MapZoom:
        """The view in which the picture has moved by `shift`."""
        middle = self.room.center() - shift - self.whole.topLeft()
        return MapZoom(zoom, middle.x() / self.whole.width(), middle.y() / self.whole.height())


def placed(size: QSizeF, room: QRectF, view: MapZoom, ratio: float) -> QRectF:
    """In the middle of the room, or where the view puts it if it is larger."""

    def edge(start: float, space: float, extent: float, middle: float) -> float:
        offset = min(max(space / 2 - middle * extent, space - extent), 0)
        return round((start + (offset if extent > space else (space - extent) / 2)) * ratio) / ratio

    left = edge(room.left(), room.width(), size.width(), view.x)
    return QRectF(QPointF(left, edge(room.top(), room.height(), size.height(), view.y)), size)


def legend_height(scene: Scene) -> float:
    return (0.8 + LEGEND_LINE * scene.legend_lines) * type_size() if scene.has_legend else 0.0


def _describe_values(scene: Scene, state: int) -> list[str]:
    if scene.values is None:
        return []
    entries: list[tuple[str, tuple[int, ...]]] = [(scene.legend, (state,))]
    if scene.values.ndim == 2:
        actions = np.flatnonzero(scene.world.allowed[state])
        highest = np.argsort(-scene.values[state, actions], kind="stable")[:_MOST_DESCRIBED]
        entries = [(_full_name(scene.world, a), (state, a)) for a in sorted(actions[highest])]
    lines = []
    for name, entry in entries:
        if not math.isnan(value := float(scene.values[entry])):
            line = f"{name}  {format_number(value)}"
            is_tried = scene.tried is None or scene.tried[entry]
            lines.append(line if is_tried else tr("{entry} (untried)", entry=line))
    return lines


def _full_name(world: MDP, action: int) -> str:
    name, label, *_ = world.actions[action]
    return name if name == label else f"{label} {tr(name)}"


def _describe_policy(scene: Scene, state: int) -> list[str]:
    if not (chosen := scene.chosen(state)):
        return []
    labels = [scene.world.actions[action].label for action in chosen]
    if scene.chances is not None:
        chances = scene.chances[state, chosen]
        labels = [f"{label} {it:.3g}" for label, it in zip(labels, chances, strict=True)]
    more = "…" * (len(labels) > _MOST_DESCRIBED)
    return [tr("Policy: {arrows}", arrows=", ".join(labels[:_MOST_DESCRIBED]) + more)]
