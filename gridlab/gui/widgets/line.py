"""A line of news or warnings that is always shown whole."""

import html

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

MOST_LINES = 6
RETRY_MS = 100


class MessageLine(QLabel):
    """Plain text that wraps. So that the map beside it holds still, it keeps a line's height while
    empty, shrinks only when emptied, and does not grow in the middle of a drag."""

    def __init__(self, role: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._height = 0
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self._grow)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setProperty("role", role)

    def say(self, text: str, role: str, tip: str = "") -> None:
        if role != self.property("role"):
            self.setProperty("role", role)
            self.style().polish(self)
        if text != self.text():
            self.setToolTip(f"<p>{html.escape(tip or text)}</p>" if text else "")
            self.setText(text)
            self._grow()

    def sizeHint(self) -> QSize:
        return QSize(0, max(self._height, self.fontMetrics().height() + 8))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hasHeightForWidth(self) -> bool:
        return False

    def heightForWidth(self, width: int) -> int:
        return self.sizeHint().height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._set_height(self._needed())

    def _grow(self) -> None:
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._retry.start()
        else:
            self._set_height(max(self._height, self._needed()) if self.text() else 0)

    def _needed(self) -> int:
        most = MOST_LINES * self.fontMetrics().lineSpacing() + 8
        return min(super().heightForWidth(self.width()), most) if self.text() else 0

    def _set_height(self, height: int) -> None:
        if height != self._height:
            self._height = height
            self.updateGeometry()
