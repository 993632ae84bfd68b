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
from gridlab.pictures.map.grid import Grid
from gridlab.pictures.map.picture import Map
from gridlab.pictures.painting import lay_out, paint_scene
from gridlab.pictures.picture import FITTED, MapZoom, Picture
from gridlab.pictures.scene import Scene
from gridlab.world import MDP
from gridlab.world.grid import World

_LARGEST_STATE = 240


class Viewport(QWidget):
    view_changed = Signal(object)  # the new View

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.scene = Scene(World.of(["."]))
        self.view = FITTED
        self._space_is_down = False
        self._grip: tuple[QPointF, Picture] | None = None  # where a pan began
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
        if _outline_of(scene.world) != _outline_of(self.scene.world):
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
    def picture(self) -> Picture:
        return self._picture_for(self.view)

    @property
    def grid(self) -> Grid:
        """Only a map has one."""
        picture = self.picture
        assert isinstance(picture, Map)
        return picture.grid

    @property
    def is_panning(self) -> bool:
        """Whether the mouse moves the view just now, and so is not for any tool."""
        return self._space_is_down or self._grip is not None

    def point_of(self, state: int, action: int | None = None) -> QPoint:
        return self.picture.point(state, action).toPoint()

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
        """Pans no further than it takes to bring the state into sight."""
        picture = self.picture
        rect, room = picture.rect_of(state) or picture.room, picture.room
        x = max(room.left() - rect.left(), 0) + min(room.right() - rect.right(), 0)
        y = max(room.top() - rect.top(), 0) + min(room.bottom() - rect.bottom(), 0)
        self.set_view(picture.view_with(self.view.zoom, QPointF(x, y)))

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
            self.set_view(self.picture.view_with(self.view.zoom, shift))
        else:
            return super().event(event)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._space_is_down or event.button() == Qt.MouseButton.MiddleButton:
            self._grip = event.position(), self.picture
            self._show_cursor()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            start, picture = self._grip
            self.set_view(picture.view_with(self.view.zoom, event.position() - start))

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
        picture, selection = self.picture, self.scene.selection
        in_sight = selection is not None and picture.outline(selection) is not None
        return picture.point(selection[0]) if selection and in_sight else picture.room.center()

    def _zoom(self, factor: float, fixed: QPointF) -> None:
        """What lies under `fixed` stays there."""
        before = self.picture.whole
        most = max(_LARGEST_STATE / self._picture_for(FITTED).side, 1)
        zoom = min(max(self.view.zoom * factor, 1), most)
        after = self._picture_for(self.view._replace(zoom=zoom))
        stretched = (fixed - before.topLeft()) * (after.whole.width() / before.width())
        self.set_view(after.view_with(zoom, fixed - after.whole.topLeft() - stretched))

    def _picture_for(self, view: MapZoom) -> Picture:
        return lay_out(QRectF(self.rect()), self.scene, self.devicePixelRatioF(), view)

    def _show_cursor(self) -> None:
        shapes = Qt.CursorShape
        hand = shapes.ClosedHandCursor if self._grip else shapes.OpenHandCursor
        self.setCursor(hand if self.is_panning else self._cursor)

    def _redraw(self) -> None:
        self.update()


def _outline_of(world: MDP) -> object:
    """While this stays the same, so does the zoom."""
    return world.shape if isinstance(world, World) else world.size
