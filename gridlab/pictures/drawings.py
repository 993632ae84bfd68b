"""What a figure draws, a plot or some maps, and how its options shape that."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, ClassVar, NamedTuple

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.pictures.axes.curve import Curve
from gridlab.pictures.captions import joined, world_caption
from gridlab.pictures.labels import heading_labels, paint_labels
from gridlab.pictures.layers import LayeredMap
from gridlab.pictures.legend import with_whole_legend
from gridlab.pictures.lettering import type_size
from gridlab.pictures.options import (
    COLORED_LAYERS,
    LAYERS,
    FigureKind,
    FigureOptions,
    Pair,
    check_range,
)
from gridlab.pictures.painting import kind_for, lay_out, paint_scene
from gridlab.pictures.plots.chart import Chart, Range
from gridlab.pictures.plots.item import laid_out, paint_chart
from gridlab.pictures.plots.ranges import ranges_of
from gridlab.pictures.scene import Scene
from gridlab.pictures.small_maps import SmallMap, arrange, paint_map, with_one_scale
from gridlab.world import MDP
from gridlab.world.grid import World

PIXELS_PER_INCH = 96

# In ems.
MARGIN = 0.7
PLOT_SIZE = QSizeF(48, 28)
NARROWEST = 32


class Page(NamedTuple):
    size: QSizeF
    paint: Callable[[QPainter], None]


@dataclass(frozen=True, eq=False)
class PlotDrawing:
    kind: ClassVar[FigureKind] = "curve"
    chart: Chart

    @property
    def title(self) -> str:
        return self.chart.title

    @property
    def caption(self) -> str:
        return self.chart.caption

    def page(self, options: FigureOptions) -> Page:
        chart = replace(self.chart, decimals=options.decimals)
        fitted = ranges_of(chart)
        x, y = (
            _ends("x_range", options.x_range, fitted.x),
            _ends("y_range", options.y_range, fitted.y),
        )
        width, height = _pixels(options.size)
        shape = PLOT_SIZE.width() / PLOT_SIZE.height()
        width = width or (height * shape if height else PLOT_SIZE.width() * type_size())
        size = QSizeF(width, height or width / shape)
        rect, ranges = _inside(size), fitted._replace(x=x, y=y)
        if heading := heading_labels(rect, *_words(self, options), type_size()):
            rect.setTop(heading[-1].rect.bottom() + 0.4 * type_size())
        if rect.isEmpty() or not laid_out(rect, chart, ranges).is_whole:
            raise _too_small()

        def paint(painter: QPainter) -> None:
            paint_labels(painter, heading)
            paint_chart(painter, rect, chart, ranges)

        return Page(size, paint)


@dataclass(frozen=True, eq=False)
class MapDrawing:
    kind: ClassVar[FigureKind] = "map"
    maps: Sequence[LayeredMap]
    usual_layers: tuple[str, ...]
    title: str = ""
    caption: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)  # on layers, to end the usual caption
    caption_without_values: str = ""  # where the usual one would speak of what is not drawn
    sweeps: Sequence[LayeredMap] = ()  # a planner's earlier ones, and the present one
    focus: int | None = None  # the state to show, unless the options name another

    @property
    def world(self) -> MDP:
        return self.maps[0].world

    @property
    def has_focus(self) -> bool:
        return not kind_for(self.world).shows_all(self.world)

    @property
    def layers(self) -> list[str]:
        """Those that there is something to draw for."""
        drawn = [name for name in LAYERS if any(name in it.layers for it in self.maps)]
        return drawn + ["sweeps"] * bool(self.sweeps)

    def caption_for(self, layers: Sequence[str]) -> str:
        if not layers:
            return world_caption(self.world)
        has_values = any(name in COLORED_LAYERS for name in layers)
        caption = self.caption if has_values else self.caption_without_values or self.caption
        return joined(caption, *(self.notes.get(name, "") for name in layers))

    def page(self, options: FigureOptions) -> Page:
        for name in set(options.layers or ()) - set(self.layers):
            known = ", ".join([*self.layers, "blank"])
            raise InputError(
                tr("There is no {name} to draw here. Choose from: {names}.", name=name, names=known)
            )
        chosen = self.usual_layers if options.layers is None else options.layers
        if options.caption is None:
            options = replace(options, caption=self.caption_for(chosen))
        maps = self._chosen_maps(chosen, options)
        em, (width, height) = type_size(), _pixels(options.size)
        margins = QSizeF(2, 2) * (MARGIN * em)
        # A side that is not given is as long as the other one calls for.
        usual = usual_room(self.world, len(maps))
        room = QSizeF(width or usual.width(), height or (1.2 * width if width else usual.height()))
        if width is None:
            spare = 0 if height is None else self._heading_height(options, room.width())
            body = _body(maps, room - margins - QSizeF(0, spare))
            width = max(body.size.width(), NARROWEST * em) + margins.width()
        top = self._heading_height(options, width)
        left = QSizeF(width, height - top if height else room.height()) - margins
        if left.height() < 4 * em:
            raise _too_small()
        body = _body(maps, left)
        size = QSizeF(width, height or top + body.size.height() + margins.height())
        inside = _inside(size)
        labels = heading_labels(inside, *_words(self, options), em)

        def paint(painter: QPainter) -> None:
            paint_labels(painter, labels)
            spare = (inside.size() - QSizeF(0, top) - body.size) / 2
            painter.translate(
                round(inside.left() + spare.width()), round(inside.top() + top + spare.height())
            )
            body.paint(painter)

        return Page(size, paint)

    def _heading_height(self, options: FigureOptions, width: float) -> float:
        room = _inside(QSizeF(width, 1000))
        labels = heading_labels(room, *_words(self, options), type_size())
        return labels[-1].rect.bottom() - room.top() + 0.5 * type_size() if labels else 0

    def _chosen_maps(self, layers: Sequence[str], options: FigureOptions) -> list[SmallMap]:
        maps = self.maps
        extras: dict[str, Any] = {"decimals": options.decimals, "focus": self._focus(options)}
        if "sweeps" in layers and kind_for(self.world) is Curve:  # as more curves of the same plot
            earlier = [it for it in self.sweeps[:-1] if "values" in it.layers]
            extras["earlier"] = [(it.title, it.layers["values"]["values"]) for it in earlier]
        elif "sweeps" in layers:
            maps = [it for it in self.sweeps if it.layers.keys() & set(layers)] or maps
        return [SmallMap(it.color, it.title, replace(it.scene(layers), **extras)) for it in maps]

    def _focus(self, options: FigureOptions) -> int | None:
        if options.focus is None:
            return self.focus
        if not self.has_focus:
            raise InputError(tr("This picture shows every state, so it has no focus"))
        if not self.world.allowed[state := self.world.state(options.focus)].any():
            raise InputError(tr("The focus must be a state that has actions"))
        return state


Drawing = PlotDrawing | MapDrawing


def _body(maps: list[SmallMap], room: QSizeF) -> Page:
    if not maps[0].title:
        scene, size = snug(maps[0].scene, room)
        rect = QRectF(0, 0, size.width(), size.height())
        return Page(size, lambda painter: paint_scene(painter, rect, scene))
    maps = with_one_scale(maps)
    rects = arrange(maps, room)
    if (size := reduce(QRectF.united, rects).size()).height() > room.height() + 2:
        raise _too_small()

    def paint(painter: QPainter) -> None:
        for rect, small in zip(rects, maps, strict=True):
            paint_map(painter, rect, small)

    return Page(size, paint)


def with_sweeps(drawing: MapDrawing, sweeps: Sequence[LayeredMap]) -> MapDrawing:
    """They are shown unasked where they need no pictures of their own."""
    is_usual = bool(sweeps) and kind_for(drawing.world) is Curve
    return replace(
        drawing, sweeps=sweeps, usual_layers=drawing.usual_layers + ("sweeps",) * is_usual
    )


def usual_room(world: MDP, maps: int = 1) -> QSizeF:
    room = kind_for(world).figure_room(world)
    if not isinstance(world, World) and maps > 1:  # their words take room that a grid does not need
        room = QSizeF(84, room.height() * math.ceil(maps / 3) * (0.75 if maps > 3 else 1))
    return (QSizeF(60, 42) if isinstance(world, World) and maps == 2 else room) * type_size()


def snug(scene: Scene, room: QSizeF) -> tuple[Scene, QSizeF]:
    """The scene with lines for its whole legend, and `room` without what it would leave empty."""
    rect = QRectF(0, 0, room.width(), room.height())
    for _ in range(2):  # in a narrower picture the legend may take more lines
        scene = with_whole_legend(lay_out(rect, scene))
        picture = lay_out(rect, scene)
        size = rect.size() - (picture.room.size() - picture.box.size()) + QSizeF(1, 1)
        rect.setWidth(min(math.ceil(max(size.width(), NARROWEST * type_size())), room.width()))
    return scene, QSizeF(rect.width(), min(math.ceil(size.height()), room.height()))


def _words(drawing: Drawing, options: FigureOptions) -> tuple[str, str]:
    title = drawing.title if options.title is None else options.title
    return title, drawing.caption if options.caption is None else options.caption


def _ends(key: str, given: Pair, fitted: Range) -> Range:
    low, high = (usual if it is None else it for it, usual in zip(given, fitted, strict=True))
    if given != (None, None):
        check_range(key, low, high)
    return low, high


def _pixels(inches: Pair) -> Pair:
    width, height = inches
    return width and width * PIXELS_PER_INCH, height and height * PIXELS_PER_INCH


def _inside(size: QSizeF) -> QRectF:
    margin = MARGIN * type_size()
    return QRectF(margin, margin, size.width() - 2 * margin, size.height() - 2 * margin)


def _too_small() -> InputError:
    return InputError(tr("The words do not fit. Choose a larger size or a smaller text size."))
