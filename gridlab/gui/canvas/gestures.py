"""What a wheel or a trackpad asks of a view: to zoom, or to pan."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QWheelEvent

ZOOM_STEP = 1.4
_NOTCH = 120  # of a mouse's wheel


def zoom_factor(event: QEvent) -> float | None:
    """For a pinch, a mouse's wheel, or any scrolling with Ctrl, as which Windows sends a pinch."""
    if isinstance(event, QNativeGestureEvent):
        is_pinch = event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        return 1 + event.value() if is_pinch else None
    if isinstance(event, QWheelEvent) and pan_shift(event) is None:
        return ZOOM_STEP ** (event.angleDelta().y() / (2 * _NOTCH))
    return None


def pan_shift(event: QEvent) -> QPointF | None:
    """For scrolling on a trackpad, or with a wheel that tilts: how far the picture moves."""
    if (
        not isinstance(event, QWheelEvent)
        or event.modifiers() & Qt.KeyboardModifier.ControlModifier
    ):
        return None
    turn = event.angleDelta()
    is_trackpad = (
        event.phase() != Qt.ScrollPhase.NoScrollPhase
        or event.deviceType() == QInputDevice.DeviceType.TouchPad
        or turn.y() % _NOTCH  # Windows tells a trackpad from a wheel only by its finer steps
    )
    if not (is_trackpad or turn.x()):
        return None
    return QPointF(turn) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
