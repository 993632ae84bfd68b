"""Turns the mouse and the keys on the canvas into strokes of the chosen tool."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from gridlab.errors import InputError
from gridlab.gui.canvas.widget import Canvas, key_direction
from gridlab.gui.editor.tools import Eraser, Inspect, Stroke, Tool
from gridlab.pictures.map.shapes import Point
from gridlab.world.grid import Cell, World

Key, Button, Type = Qt.Key, Qt.MouseButton, QEvent.Type


class ToolInput(QObject):
    refused = Signal(str)
    picked = Signal(str)  # a symbol, from the map
    opened = Signal(str)  # a symbol that was double-clicked

    def __init__(self, canvas: Canvas, tool: Tool, parent: QObject) -> None:
        super().__init__(parent)
        self.canvas, self.tool = canvas, tool
        self._stroke: Stroke | None = None
        canvas.installEventFilter(self)
        canvas.selected.connect(self._follow_selection)

    def take(self, tool: Tool) -> None:
        self.let_go()
        self.tool = tool
        self._show(None)

    def let_go(self) -> None:
        """Ends the stroke, and keeps what it has painted so far."""
        self._stroke = None
        self.canvas.set_ghost(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self._is_on_a_map:
            return False
        if isinstance(event, QMouseEvent):
            return not self.canvas.is_panning and self._on_mouse(event)
        if isinstance(event, QKeyEvent) and event.type() == Type.KeyPress:
            return self._on_key(event)
        if isinstance(event, QKeyEvent) and event.type() == Type.ShortcutOverride:
            if self._stroke and event.key() == Key.Key_Escape:
                event.accept()
        elif event.type() == Type.Leave and self._stroke is None:
            self.canvas.set_ghost(None)
        return False

    @property
    def _is_on_a_map(self) -> bool:
        """For a moment after another world is opened, the canvas still shows the one before."""
        return all(
            isinstance(it, World) for it in (self.canvas.scene.world, self.tool.document.world)
        )

    def _cell_of(self, state: int) -> Cell:
        world = self.canvas.scene.world
        assert isinstance(world, World)
        return world.cell(state)

    def _on_mouse(self, event: QMouseEvent) -> bool:
        grid, point = self.canvas.grid, event.position()
        cell, on_map = grid.cell_at(point), grid.box.contains(point)
        lean = (point - grid.span(cell, cell).center()) / grid.side
        self.tool.lean = lean.x(), lean.y()
        dragging = self._stroke is not None and self._stroke.lean is not None
        if event.type() == Type.MouseMove:
            if dragging and not event.buttons() & Button.LeftButton:
                self._finish()  # the release went elsewhere, as when a pan or a dialog cut in
            elif dragging:
                self._extend(cell)
            elif self._stroke is None:
                self._show(cell if on_map else None)
            return False
        if event.type() == Type.MouseButtonRelease:
            if event.button() == Button.LeftButton and dragging:
                self._extend(cell)
                self._finish()
            return False
        if event.button() == Button.RightButton and self._stroke:
            self._cancel()
        elif event.button() == Button.RightButton and on_map:
            self._announce(self.picked.emit, cell)
        elif event.button() == Button.LeftButton and on_map:
            inspecting = isinstance(self.tool, Inspect)
            if inspecting and event.type() == Type.MouseButtonDblClick:
                self._announce(self.opened.emit, cell)
            else:
                self._begin(cell, _has_shift(event), self.tool.lean)
            return not inspecting
        return False

    def _on_key(self, event: QKeyEvent) -> bool:
        selection = self.canvas.selection
        if event.key() == Key.Key_Escape and self._stroke:
            self._cancel()
            return True
        if selection is None:
            return False
        cell = self._cell_of(selection[0])
        if event.key() in (Key.Key_Return, Key.Key_Enter):
            self._enter(cell, _has_shift(event))
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace):
            document = self.tool.document
            with self._refusing():
                Eraser(document).begin(Stroke(cell, cell, document.contents))
        elif event.key() == Key.Key_I:
            self._announce(self.picked.emit, cell)
        else:
            if _has_shift(event) and not (self._stroke or self.canvas.driving):
                self._sweep(cell, key_direction(event))
            return False
        return True

    def _enter(self, cell: Cell, shift: bool) -> None:
        if self._stroke is None:
            self._begin(cell, shift, None)
            if self.tool.has_two_ends:
                return
        self._finish()

    def _sweep(self, cell: Cell, direction: tuple[int, int] | None) -> None:
        """Shift with an arrow key is a drag of one cell."""
        if direction and not isinstance(self.tool, Inspect):
            self._begin(cell, False, None)
            if not self.tool.has_two_ends:
                self._extend((cell[0] + direction[0], cell[1] + direction[1]))
                self._finish()

    def _follow_selection(self) -> None:
        if self._stroke and self._stroke.lean is None and self.canvas.selection:
            self._extend(self._cell_of(self.canvas.selection[0]))

    def _begin(self, cell: Cell, shift: bool, lean: Point | None) -> None:
        self.let_go()
        if self.tool.takes(cell):
            stroke = self._stroke = Stroke(cell, cell, self.tool.document.contents, shift, lean)
            with self._refusing():
                self.tool.begin(stroke)
            self._show(cell)

    def _extend(self, cell: Cell) -> None:
        if (stroke := self._stroke) and cell != stroke.last:
            previous, stroke.last, stroke.moved = stroke.last, cell, True
            with self._refusing():
                self.tool.extend(stroke, previous)
            self._show(cell)

    def _finish(self) -> None:
        if stroke := self._stroke:
            self.let_go()
            with self._refusing():
                self.tool.finish(stroke)

    def _cancel(self) -> None:
        stroke, document = self._stroke, self.tool.document
        self.let_go()
        # This merges with the stroke's edits into one that does nothing, which Qt then drops.
        if stroke and not self.tool.has_two_ends:
            document.edit(stroke.before, document.undo_stack.undoText(), stroke.gesture)

    def _announce(self, emit: Callable[[str], None], cell: Cell) -> None:
        world = self.tool.world
        if world.contains(cell):
            emit(world.symbol(world.state(cell)))

    def _show(self, cell: Cell | None) -> None:
        shapes = Qt.CursorShape
        self.canvas.set_ghost(cell and self.tool.ghost(cell, self._stroke))
        if not isinstance(self.tool, Inspect):
            self.canvas.set_tool_cursor(shapes.CrossCursor)
        elif self._stroke or (cell and self.tool.takes(cell)):
            self.canvas.set_tool_cursor(shapes.SizeAllCursor)
        else:
            self.canvas.set_tool_cursor(shapes.ArrowCursor)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.refused.emit(str(error))


def _has_shift(event: QKeyEvent | QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
