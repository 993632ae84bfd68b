"""The canvas: a view of a scene in which cells can be selected, and the agent driven."""

import html
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from gridlab.gui.canvas.viewport import Viewport
from gridlab.language import tr
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import Typeface, draw_pill, type_size
from gridlab.pictures.map.shapes import nearest_action, pen
from gridlab.pictures.map.values import by_action
from gridlab.pictures.map.wording import describe_cell
from gridlab.pictures.scene import Entry
from gridlab.world.grid import Cell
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


class Ghost(NamedTuple):
    """The block of cells that a tool is about to change."""

    first: Cell
    last: Cell
    color: QColor
    text: str = ""


class Canvas(Viewport):
    selected = Signal(object)  # an Entry or None; by the user, never by `set_scene`
    driven = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.driving = False
        self.ghost: Ghost | None = None
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Map of the world"))
        self.setAccessibleDescription(
            tr("The arrow keys select a cell, and N selects the cell's next action.")
        )

    def set_ghost(self, ghost: Ghost | None) -> None:
        if ghost != self.ghost:
            self.ghost = ghost
            self.update()

    def select(self, entry: Entry | None) -> None:
        """As if by the user."""
        self.scene = replace(self.scene, selection=entry)
        if entry is not None:
            self.setAccessibleDescription("\n".join(describe_cell(self.scene, entry[0])))
        self.update()
        self.selected.emit(entry)

    @property
    def selection(self) -> Entry | None:
        entry = self.scene.selection
        return entry if entry is not None and entry[0] < self.scene.world.size else None

    def entry_at(self, point: QPointF) -> Entry | None:
        grid, world = self.grid, self.scene.world
        if not grid.box.contains(point) or not world.contains(cell := grid.cell_at(point)):
            return None
        state = world.state(cell)
        if not by_action(self.scene, grid) or not world.has_actions[state]:
            return state, None
        offset = (point - grid.point(state)) / grid.side
        return state, int(nearest_action(world.actions, offset.x(), offset.y()))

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
            and key_direction(event, True)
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
            self.select(self.entry_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := key_direction(event, self.driving):
            if event.key() == Key.Key_S and STAY not in self.scene.world.actions:
                direction = (1, 0)  # as in W A S D
            (self._drive if self.driving else self._move_selection)(direction)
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

    def _move_selection(self, direction: tuple[int, int]) -> None:
        world = self.scene.world
        if self.selection is None:
            state, action = int(world.starts[0]), None
        else:
            state, action = self.selection
            row, column = world.cell(state)
            if world.contains(cell := (row + direction[0], column + direction[1])):
                state = world.state(cell)
        self.reveal(state)
        self.select((state, action if world.has_actions[state] else None))

    def _select_next_action(self, state: int, action: int | None) -> None:
        """After the last action comes the whole cell."""
        world, values = self.scene.world, self.scene.values
        if values is not None and values.ndim == 2 and world.has_actions[state]:
            following = 0 if action is None else action + 1
            self.select((state, following if following < len(world.actions) else None))

    def _show_tip(self, event: QHelpEvent) -> None:
        if (entry := self.entry_at(QPointF(event.pos()))) is None:
            QToolTip.hideText()
            return
        title, *lines = map(html.escape, describe_cell(self.scene, entry[0]))
        text = "<br>".join([f"<b>{title}</b>", *lines])
        cell = self.scene.world.cell(entry[0])
        rect = self.grid.span(cell, cell).toAlignedRect()
        QToolTip.showText(event.globalPos(), f"<p style='white-space:pre'>{text}</p>", self, rect)

    def _draw_ghost(self, painter: QPainter, ghost: Ghost) -> None:
        c, grid = colors(), self.grid
        block = grid.span(ghost.first, ghost.last)
        painter.setClipRect(grid.room.adjusted(-2, -2, 2, 2))
        painter.setPen(pen(c.accent, 2))
        painter.setBrush(faded(ghost.color, 0.55))
        painter.drawRoundedRect(block, min(grid.side / 16, 5), min(grid.side / 16, 5))
        if ghost.text:
            type = Typeface(type_size(), "bold")
            draw_pill(painter, block.center(), ghost.text, type, c.accent, c.on_accent)
