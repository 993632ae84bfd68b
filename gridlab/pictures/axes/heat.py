"""States with two parts or more, as heat maps: one for the policy and one for the values."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from gridlab.language import tr
from gridlab.pictures import marks, symbols
from gridlab.pictures.axes import cells
from gridlab.pictures.axes.parts import Parts, action_numbers, action_title, parts_of
from gridlab.pictures.colors import colors
from gridlab.pictures.labels import label_at, paint_labels
from gridlab.pictures.lettering import Typeface, Writer, small_type, text_width, type_size
from gridlab.pictures.map.margins import ticks
from gridlab.pictures.picture import Choice, MapZoom, Picture, placed
from gridlab.pictures.scene import Entry, Scene
from gridlab.pictures.symbols import Key
from gridlab.world import MDP

MOST_CELLS = 300_000
_FEW_ACTIONS = 3  # so many get a panel each
_FEW_TABLES = 3  # a figure shows so many values of the further parts at once
_WIDEST_CELL, _LARGEST_CELL = 1.25, 4.5  # in its heights, and in ems


class Panel(NamedTuple):
    table: np.ndarray  # [row from the top, column]: the states, or −1
    box: QRectF
    is_policy: bool
    action: int | None  # whose values it shows
    heading: str  # above the first panel of a table


def fits_a_heat_map(world: MDP) -> bool:
    parts = parts_of(world)
    return bool(
        parts and len(parts.values) > 1 and math.prod(map(len, parts.values[:2])) <= MOST_CELLS
    )


class HeatMap(Picture):
    has_routes = False

    def __init__(self, rect: QRectF, scene: Scene, ratio: float, view: MapZoom) -> None:
        super().__init__(rect, scene, ratio, view)
        self._parts = parts = _parts(scene.world)
        kinds, focuses = self._kinds(), [self.focus]
        if not scene.header and 1 < len(every := parts.one_of_each_table) <= _FEW_TABLES:
            focuses = every[::-1]
        em, small = type_size(), small_type()
        numbers = max(
            text_width(parts.text(0, it), small) for it in parts.values[0][[0, -1]].tolist()
        )
        self._is_headed = len(parts.values) > 2 and not scene.header
        left, below = numbers + 2 * em, 2.9 * em
        top = em * (
            1.6 * (scene.values is not None or scene.arrows is not None)
            + 1.5 * self._is_headed
            + 0.3
        )
        rim, count = QSizeF(left + 0.7 * em, top + below), len(kinds) * len(focuses)
        options = [len(kinds)] if len(focuses) > 1 < len(kinds) else range(count, 0, -1)
        columns = max(options, key=lambda it: self._cell_for(it, count, rim).height())
        cell = self._cell_for(columns, count, rim) * view.zoom
        self.cell = QSizeF(*(_whole_pixels(it, ratio) for it in (cell.width(), cell.height())))
        self.side = min(self.cell.width(), self.cell.height())
        inner = QSizeF(
            self.cell.width() * len(parts.values[1]), self.cell.height() * len(parts.values[0])
        )
        outer = inner + rim
        size = QSizeF(outer.width() * columns, outer.height() * math.ceil(count / columns))
        self.whole = placed(size, self.room, view, ratio)
        self.panels: list[Panel] = []
        for focus in focuses:
            table, name = parts.table(focus)[::-1], parts.table_name(focus) * self._is_headed
            for index, kind in enumerate(kinds):
                row, column = divmod(len(self.panels), columns)
                corner = QPointF(
                    round(column * outer.width() + left), round(row * outer.height() + top)
                )
                box = QRectF(self.whole.topLeft() + corner, inner)
                self.panels.append(Panel(table, box, *kind, name * (index == 0)))

    @staticmethod
    def shape(world: MDP) -> tuple[float, float]:
        rows, columns = map(len, _parts(world).values[:2])
        return 14, min(max(6 * rows / columns, 3), 9) + 1.5

    @staticmethod
    def shows_all(world: MDP) -> bool:
        return len(_parts(world).one_of_each_table) <= _FEW_TABLES

    @staticmethod
    def figure_room(world: MDP) -> QSizeF:
        tables = len(_parts(world).one_of_each_table)
        return QSizeF(72, 29 * tables if 1 < tables <= _FEW_TABLES else 42)

    @property
    def has_scale(self) -> bool:
        return super().has_scale and not self.panels[-1].is_policy

    @property
    def choices(self) -> list[Choice]:
        return self._parts.choices(self.focus, self.scene.world.has_actions)

    def paint(self, painter: QPainter, progress: float) -> None:
        scene = self.scene
        painter.setClipRect(self.room.adjusted(-2, -2, 2, 2), Qt.ClipOperation.IntersectClip)
        for panel in self.panels:
            if panel.is_policy:
                cells.draw_policy(painter, self, panel.box, panel.table)
            else:
                cells.draw_values(painter, self, panel.box, panel.table, panel.action)
            self._draw_words(painter, panel)
        marks.draw_traces(painter, self)
        marks.draw_outlines(painter, self)
        shown = [state for panel in self.panels for state in panel.table[panel.table >= 0].tolist()]
        marks.draw_badges(painter, self, dict.fromkeys(shown), 0.16 * self.side)
        if scene.agent is not None and (rect := self.rect_of(scene.agent)):
            marks.outline(painter, self, [(scene.agent, None)], symbols.pen(colors().agent, 2))
            start = self.rect_of(scene.move.state) if scene.move else None
            behind = (start or rect).topLeft() - rect.topLeft()
            at = rect.topLeft() + behind * (1 - symbols.eased(progress))
            symbols.draw_agent(painter, at, min(max(0.15 * self.side, 3.5), 8))
        marks.draw_labels(painter, self)

    def outline(self, entry: Entry) -> QPainterPath | None:
        """A state is marked in every panel, and an action in its own if it has one."""
        (state, action), path = entry, QPainterPath()
        own = [panel for panel in self.panels if action is not None and panel.action == action]
        for panel in own or self.panels:
            if rect := self._cell_in(panel, state):
                grow = max(3.5 - self.side / 2, -1 if self.side >= 20 else 0)
                path.addRoundedRect(rect.adjusted(-grow, -grow, grow, grow), 1.5, 1.5)
        return None if path.isEmpty() else path

    def rect_of(self, state: int, action: int | None = None) -> QRectF | None:
        panels = sorted(self.panels, key=lambda it: action is not None and it.action != action)
        return next(filter(None, (self._cell_in(panel, state) for panel in panels)), None)

    def entry_at(self, point: QPointF) -> Entry | None:
        for panel in self.panels:
            at, (rows, columns) = point - panel.box.topLeft(), panel.table.shape
            row, column = int(at.y() // self.cell.height()), int(at.x() // self.cell.width())
            if (
                0 <= row < rows
                and 0 <= column < columns
                and (state := int(panel.table[row, column])) >= 0
            ):
                has_it = panel.action is not None and self.scene.world.allowed[state, panel.action]
                return state, panel.action if has_it else None
        return None

    def neighbour(self, state: int, down: int, right: int) -> int:
        if (place := self._parts.of(state)) is None:
            return self.focus
        table, (row, column) = self._parts.table(state), place[:2] + np.array([-down, right])
        while 0 <= row < table.shape[0] and 0 <= column < table.shape[1]:
            if table[row, column] >= 0:
                return int(table[row, column])
            row, column = row - down, column + right
            if not (down or right):
                break
        return state

    def heading(self, state: int) -> list[str]:
        parts, lines = self._parts, super().heading(state)
        if parts.names and (place := parts.of(state)) is not None:
            texts = (parts.text(part, int(parts.values[part][it])) for part, it in enumerate(place))
            lines.append(", ".join(f"{parts.title(n)} {text}" for n, text in enumerate(texts)))
        return lines

    def legend_keys(self) -> list[Key]:
        keys, world = super().legend_keys(), self.scene.world
        if self.panels[0].is_policy and not cells.has_whole_names(self):
            actions = list(zip(world.actions, cells.action_colors(world), strict=True))
            if (numbers := action_numbers(world)) is not None and len(actions) > 5:
                actions = [actions[it] for it in np.argsort(numbers)[[0, len(actions) // 2, -1]]]
            keys += [Key(symbols.patch(color), action.label) for action, color in actions[:12]]
        return keys

    def _kinds(self) -> list[tuple[bool, int | None]]:
        """For each panel of a table, whether it shows the policy, and whose values otherwise."""
        scene, actions = self.scene, range(len(self.scene.world.actions))
        values: list[int | None] = [None]
        if scene.has_q and len(actions) <= _FEW_ACTIONS:
            values = list(actions)
        if scene.arrows is not None and (scene.policy_first or scene.values is None):
            values = []
        return [(True, None)] * (scene.arrows is not None) + [(False, it) for it in values]

    def _cell_for(self, columns: int, count: int, rim: QSizeF) -> QSizeF:
        down, across = map(len, self._parts.values[:2])
        width = (self.room.width() / columns - rim.width()) / across
        height = (self.room.height() / math.ceil(count / columns) - rim.height()) / down
        height = max(min(height, width * _WIDEST_CELL, _LARGEST_CELL * type_size()), 0.01)
        width = max(min(width, height * _WIDEST_CELL), 0.01)
        return QSizeF(width, min(height, width * max(1, min(across / down, _WIDEST_CELL))))

    def _cell_in(self, panel: Panel, state: int) -> QRectF | None:
        if (place := self._parts.of(state)) is None:
            return None
        row, column = len(panel.table) - 1 - int(place[0]), int(place[1])
        shift = QPointF(column * self.cell.width(), row * self.cell.height())
        return (
            QRectF(panel.box.topLeft() + shift, self.cell)
            if panel.table[row, column] == state
            else None
        )

    def _title(self, panel: Panel) -> str:
        scene, world = self.scene, self.scene.world
        if panel.is_policy:
            name = ": ".join(filter(None, (scene.arrows_name or tr("Policy"), action_title(world))))
            return name[0].upper() + name[1:]
        if scene.values is None:
            return ""
        if panel.action is not None:
            return f"{scene.legend}: {world.actions[panel.action].label}"
        if scene.values.ndim == 2:
            if self.scale.kind == "difference":
                return tr("{name}: the furthest off", name=scene.legend)
            return tr("{name}: the highest", name=scene.legend)
        return scene.legend if len(scene.legend) > 1 else f"{tr('State values')}, {scene.legend}"

    def _draw_words(self, painter: QPainter, panel: Panel) -> None:
        c, em, small, box, parts = colors(), type_size(), small_type(), panel.box, self._parts
        title = self._title(panel)
        Writer(painter, Typeface(round(0.93 * em)), c.ink).write_within(
            box.center().x(), box.top() - 0.85 * em, title, box.width() + em
        )
        y = box.top() - em * (0.85 + 1.45 * bool(title))
        Writer(painter, Typeface(em, "bold"), c.ink).write(box.left(), y, panel.heading, 0)
        writer, widest = Writer(painter, small, c.muted), 0.0
        rows, columns = (
            [parts.text(part, it) for it in parts.values[part].tolist()] for part in (0, 1)
        )
        for row in ticks(
            range(len(rows)), self.cell.height(), (1.1 if len(rows) <= 12 else 1.7) * small.size
        ):
            y = box.bottom() - (row + 0.5) * self.cell.height()
            widest = max(widest, writer.write(box.left() - 0.4 * em, y, rows[row], 1))
        room = (1.15 if len(columns) <= 12 else 1.6) * max(
            text_width(columns[end], small) for end in (0, -1)
        )
        for column in ticks(range(len(columns)), self.cell.width(), room):
            writer.write(
                box.left() + (column + 0.5) * self.cell.width(),
                box.bottom() + 0.8 * em,
                columns[column],
            )
        writer.write_within(
            box.center().x(), box.bottom() + 2 * em, parts.title(1), box.width() + em
        )
        side = label_at(
            box.left() - widest - 1.2 * em, box.center().y(), parts.title(0), small, c.muted
        )
        paint_labels(
            painter, [side.upright()] if side.rect.width() <= box.height() + 3 * em else []
        )


def _parts(world: MDP) -> Parts:
    parts = parts_of(world)
    assert parts is not None
    return parts


def _whole_pixels(length: float, ratio: float) -> float:
    """They keep edges sharp."""
    return math.floor(length * ratio + 1e-6) / ratio if length >= 5 else length
