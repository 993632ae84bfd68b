"""The canvas: a view of a scene in which states can be selected, and the agent driven."""

import html
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from gridlab.gui.canvas.header import Header
from gridlab.gui.canvas.viewport import Viewport
from gridlab.language import tr
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.graph.picture import Graph
from gridlab.pictures.lettering import Typeface, draw_pill, type_size
from gridlab.pictures.map.terrain import fence_line
from gridlab.pictures.scene import Entry, Scene
from gridlab.pictures.symbols import pen
from gridlab.world.grid import Cell, World
from gridlab.world.grid.moves import STAY

Key = Qt.Key

# Rows and columns for each key. The number pad sends the first of a pair with Num Lock off.
_PAD = {
    (Key.Key_Home, Key.Key_7): (-1, -1),
    (Key.Key_Up, Key.Key_8): (-1, 0),
    (Key.Key_PageUp, Key.Key_9): (-1, 1),
    (Key.Key_Left, Key.Key_4): (0, -1),
    (Key.Key_Clear, Key.Key_5): (0, 0),
    (Key.Key_Right, Key.Key_6): (0, 1),
    (Key.Key_End, Key.Key_1): (1, -1),
    (Key.Key_Down, Key.Key_2): (1, 0),
    (Key.Key_PageDown, Key.Key_3): (1, 1),
}
# The same moves for a keyboard with no number pad, for driving only.
_LETTERS = dict(zip("QWEASDZXC", _PAD.values(), strict=True))


def key_direction(event: QKeyEvent, driving: bool = False) -> tuple[int, int] | None:
    modifier = Qt.KeyboardModifier
    if event.modifiers() & ~(modifier.KeypadModifier | modifier.ShiftModifier):
        return None
    on_pad = event.modifiers() & modifier.KeypadModifier
    for (named, digit), direction in _PAD.items():
        if event.key() == named or (on_pad and event.key() == digit):
            return direction
    return _LETTERS.get(chr(event.key())) if driving and event.key() < 128 else None


def _digit(event: QKeyEvent) -> int:
    """0 for any other key."""
    return int(event.text()) if event.text() in tuple("123456789") else 0


class Ghost(NamedTuple):
    """The block of cells that a tool is about to change."""

    first: Cell
    last: Cell
    color: QColor
    text: str = ""
    fence: bool = False  # whether it is only the edge between the two cells


class Canvas(Viewport):
    selected = Signal(object)  # an Entry or None; by the user, never by `set_scene`
    driven = Signal(int)
    moved = Signal(object)  # the places of all states, once one of a graph has been dragged

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._is_driving = False
        self.follows = True  # whether what is shown of a large world goes along with the agent
        self.has_loose_states = False  # whether those of a graph can be dragged
        self._held: tuple[int, QPointF] | None = None  # a state, and where it was pressed
        self.header = Header(self)
        self.header.hide()
        self.header.focus_chosen.connect(self.set_focus_state)
        self.header.action_chosen.connect(self.driven)
        self.ghost: Ghost | None = None
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Map of the world"))
        self.setAccessibleDescription(
            tr("The arrow keys select a cell, and N selects the cell's next action.")
        )

    @property
    def driving(self) -> bool:
        return self._is_driving

    @driving.setter
    def driving(self, is_on: bool) -> None:
        self._is_driving = is_on
        self._show_header()

    def set_scene(self, scene: Scene, glide_ms: int = 0) -> None:
        if not isinstance(scene.world, World):
            dragged = self.scene.dragged if self._held else None
            scene = replace(scene, focus=self._focus_for(scene), dragged=dragged)
        super().set_scene(scene, glide_ms)
        self._show_header()

    def set_focus_state(self, state: int) -> None:
        self.scene = replace(self.scene, focus=state)
        self._show_header()
        self.update()

    def set_ghost(self, ghost: Ghost | None) -> None:
        if ghost != self.ghost:
            self.ghost = ghost
            self.update()

    def select(self, entry: Entry | None) -> None:
        """As if by the user."""
        self.set_scene(replace(self.scene, selection=entry))
        if entry is not None:
            self.setAccessibleDescription("\n".join(self.picture.describe(entry[0])))
        self.selected.emit(entry)

    @property
    def selection(self) -> Entry | None:
        entry = self.scene.selection
        return entry if entry is not None and entry[0] < self.scene.world.size else None

    def entry_at(self, point: QPointF) -> Entry | None:
        return self.picture.entry_at(point)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._show_tip(event)
            return True
        # A key that drives does not also pick a tool or a tile.
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if (
            overriding
            and isinstance(event, QKeyEvent)
            and self.driving
            and (key_direction(event, True) if self._is_steered else _digit(event))
        ):
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            ):
                painter.setPen(pen(faded(colors().accent, 0.6), 1))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            if self.ghost:
                self._draw_ghost(painter, self.ghost)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.is_panning:
            entry = self.entry_at(event.position())
            self.select(entry)
            if entry and entry[1] is None and self.has_loose_states and type(self.picture) is Graph:
                self._held = entry[0], event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._held and isinstance(picture := self.picture, Graph):
            state, pressed = self._held
            shift = event.position() - pressed
            if self.scene.dragged or shift.manhattanLength() >= QApplication.startDragDistance():
                self.scene = replace(self.scene, dragged=(state, picture.shifted(state, shift)))
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._held = None
        if self.scene.dragged and isinstance(picture := self.picture, Graph):
            self.scene = replace(self.scene, dragged=None)
            self.update()
            self.moved.emit(picture.places)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_header()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._driven_state is not None and (number := _digit(event)):
            for action in np.flatnonzero(self.scene.world.allowed[self._driven_state])[
                number - 1 : number
            ]:
                self.driven.emit(int(action))
        elif direction := key_direction(event, self._is_steered):
            if event.key() == Key.Key_S and STAY not in self.scene.world.actions:
                direction = (1, 0)  # as in W A S D
            (self._drive if self._is_steered else self._move_selection)(direction)
        elif event.key() == Key.Key_N and self.selection:
            self._select_next_action(*self.selection)
        elif event.key() == Key.Key_Escape and self.selection:
            self.select(None)
        else:
            super().keyPressEvent(event)

    def _drive(self, direction: tuple[int, int]) -> None:
        directions = [(action.rows, action.columns) for action in self.scene.world.actions]
        if direction in directions:
            self.driven.emit(directions.index(direction))

    @property
    def _is_steered(self) -> bool:
        """Whether keys drive by their direction. Off a grid, they do by their number."""
        return self.driving and isinstance(self.scene.world, World)

    @property
    def _driven_state(self) -> int | None:
        return self.scene.acting if self.driving and not self._is_steered else None

    def _focus_for(self, scene: Scene) -> int | None:
        """What the user has just selected, or else where the agent has just gone."""
        before = self.scene
        wanted = [before.focus]
        if self.follows and (scene.followed, scene.move) != (before.followed, before.move):
            wanted.insert(0, scene.followed)
        if scene.selection and scene.selection != before.selection:
            wanted.insert(0, scene.selection[0])
        allowed = scene.world.allowed
        return next((s for s in wanted if s is not None and allowed[s : s + 1].any()), None)

    def _show_header(self) -> None:
        choices = [] if isinstance(self.scene.world, World) else self.picture.choices
        is_needed = bool(choices) or self._driven_state is not None
        self.header.setVisible(is_needed)
        if is_needed:
            self.header.show_controls(choices, self.scene.world, self._driven_state)
            self.header.setGeometry(0, 0, self.width(), round(2.5 * type_size()))
        if (height := self.header.height() * is_needed) != self.scene.header:
            self.scene = replace(self.scene, header=height)
            self.update()

    def _move_selection(self, direction: tuple[int, int]) -> None:
        picture = self.picture
        if self.selection is None:
            is_map = isinstance(self.scene.world, World)
            state, action = int(self.scene.world.starts[0]) if is_map else picture.focus, None
        else:
            state, action = picture.neighbour(self.selection[0], *direction), self.selection[1]
        is_kept = action is not None and self.scene.world.allowed[state, action]
        self.select((state, action if is_kept else None))
        self.reveal(state)

    def _select_next_action(self, state: int, action: int | None) -> None:
        """After the last action comes the state as a whole."""
        values, actions = (
            self.scene.values,
            np.flatnonzero(self.scene.world.allowed[state]).tolist(),
        )
        if values is not None and values.ndim == 2 and actions:
            self.select(
                (state, next((it for it in actions if action is None or it > action), None))
            )

    def _show_tip(self, event: QHelpEvent) -> None:
        if (entry := self.entry_at(QPointF(event.pos()))) is None:
            QToolTip.hideText()
            return
        title, *lines = map(html.escape, self.picture.describe(entry[0]))
        text = "<br>".join([f"<b>{title}</b>", *lines])
        rect = (self.picture.rect_of(*entry) or QRectF()).toAlignedRect()
        QToolTip.showText(event.globalPos(), f"<p style='white-space:pre'>{text}</p>", self, rect)

    def _draw_ghost(self, painter: QPainter, ghost: Ghost) -> None:
        c, grid = colors(), self.grid
        block = grid.span(ghost.first, ghost.last)
        painter.setClipRect(grid.room.adjusted(-2, -2, 2, 2))
        if ghost.fence:
            painter.setPen(pen(c.accent, min(max(grid.side / 7, 3), 9)))
            painter.drawLine(fence_line(grid, ghost.first, ghost.last))
            return
        painter.setPen(pen(c.accent, 2))
        painter.setBrush(faded(ghost.color, 0.55))
        painter.drawRoundedRect(block, min(grid.side / 16, 5), min(grid.side / 16, 5))
        if ghost.text:
            type = Typeface(type_size(), "bold")
            draw_pill(painter, block.center(), ghost.text, type, c.accent, c.on_accent)
