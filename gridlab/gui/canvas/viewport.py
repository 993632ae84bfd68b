"""A widget that shows a scene, and lets it be zoomed and panned."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QSinglePointEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from gridlab.gui.canvas.gestures import ZOOM_STEP, pan_shift, zoom_factor
from gridlab.pictures.colors import theme_changed
from gridlab.pictures.map.grid import FITTED, Grid, MapZoom, lay_out
from gridlab.pictures.map.painting import paint_scene
from gridlab.pictures.map.shapes import anchor
from gridlab.pictures.scene import Scene
from gridlab.world.grid import World

_LARGEST_CELL = 240


class Viewport(QWidget):
    view_changed = Signal(object)  # the new View

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.scene = Scene(World.of(["."]))
        self.view = FITTED
        self._space_is_down = False
        self._grip: tuple[QPointF, Grid] | None = None  # where a pan began
        self._cursor = Qt.CursorShape.ArrowCursor
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.valueChanged.connect(self._redraw)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        theme_changed.connect(self._redraw)

    def set_scene(self, scene: Scene, glide_ms: int = 0) -> None:
        """With no `glide_ms`, a glide that is under way goes on if the move is the same."""
        if scene.world.shape != self.scene.world.shape:
            self.fit()
        if glide_ms > 0 or (scene.move, scene.agent) != (self.scene.move, self.scene.agent):
            self._glide.stop()
        self.scene = scene
        if glide_ms > 0 and scene.move is not None:
            self._glide.setDuration(glide_ms)
            self._glide.start()
        self.update()

    @property
    def progress(self) -> float:
        """How much of the scene's move the agent has made."""
        gliding = self._glide.state() == QVariantAnimation.State.Running
        return self._glide.currentValue() if gliding else 1.0

    @property
    def grid(self) -> Grid:
        return self._grid_for(self.view)

    @property
    def is_panning(self) -> bool:
        """Whether the mouse moves the view just now, and so is not for any tool."""
        return self._space_is_down or self._grip is not None

    def point_of(self, state: int, action: int | None = None) -> QPoint:
        world = self.scene.world
        offset = anchor(world.moves, None if action is None else world.actions[action])
        return self.grid.point(state, *offset).toPoint()

    def set_view(self, view: MapZoom) -> None:
        before, self.view = self.view, view if view.zoom > 1.001 else FITTED
        if self.view != before:
            self.update()
            self.view_changed.emit(self.view)

    def fit(self) -> None:
        self.set_view(FITTED)

    def zoom_in(self) -> None:
        self._zoom(ZOOM_STEP, self._point_of_interest())

    def zoom_out(self) -> None:
        self._zoom(1 / ZOOM_STEP, self._point_of_interest())

    def reveal(self, state: int) -> None:
        """Pans no further than it takes to bring the cell into sight."""
        grid, cell = self.grid, self.scene.world.cell(state)
        rect, room = grid.span(cell, cell), grid.room
        x = max(room.left() - rect.left(), 0) + min(room.right() - rect.right(), 0)
        y = max(room.top() - rect.top(), 0) + min(room.bottom() - rect.bottom(), 0)
        self.set_view(grid.view_with(self.view.zoom, QPointF(x, y)))

    def set_tool_cursor(self, shape: Qt.CursorShape) -> None:
        """The cursor for whenever the view is not being panned."""
        self._cursor = shape
        self._show_cursor()

    def sizeHint(self) -> QSize:
        return QSize(900, 400)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 120)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_scene(painter, QRectF(self.rect()), self.scene, self.view, self.progress)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QSinglePointEvent) and (factor := zoom_factor(event)):
            self._zoom(factor, event.position())
        elif (shift := pan_shift(event)) is not None:
            self.set_view(self.grid.view_with(self.view.zoom, shift))
        else:
            return super().event(event)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._space_is_down or event.button() == Qt.MouseButton.MiddleButton:
            self._grip = event.position(), self.grid
            self._show_cursor()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            start, grid = self._grip
            self.set_view(grid.view_with(self.view.zoom, event.position() - start))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self._show_cursor()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space_is_down = True
            self._show_cursor()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_is_down = False
            self._show_cursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_is_down = False
        self._show_cursor()
        super().focusOutEvent(event)

    def _point_of_interest(self) -> QPointF:
        grid, selection = self.grid, self.scene.selection
        in_sight = selection is not None and grid.shows(selection[0])
        return grid.point(selection[0]) if selection and in_sight else grid.room.center()

    def _zoom(self, factor: float, fixed: QPointF) -> None:
        """What lies under `fixed` stays there."""
        before = self.grid
        most = max(_LARGEST_CELL / self._grid_for(FITTED).side, 1)
        zoom = min(max(self.view.zoom * factor, 1), most)
        after = self._grid_for(self.view._replace(zoom=zoom))
        cells = (fixed - QPointF(before.left, before.top)) / before.side
        shift = fixed - (QPointF(after.left, after.top) + cells * after.side)
        self.set_view(after.view_with(zoom, shift))

    def _grid_for(self, view: MapZoom) -> Grid:
        return lay_out(QRectF(self.rect()), self.scene, self.devicePixelRatioF(), view)

    def _show_cursor(self) -> None:
        shapes = Qt.CursorShape
        hand = shapes.ClosedHandCursor if self._grip else shapes.OpenHandCursor
        self.setCursor(hand if self.is_panning else self._cursor)

    def _redraw(self) -> None:
        self.update()
