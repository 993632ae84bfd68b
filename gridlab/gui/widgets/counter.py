"""A label for numbers that change at every frame."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

SLACK = "000"


class CounterLabel(QLabel):
    """It keeps its size while the text nearly fills it. An ordinary label would shake its
    neighbours, and have the whole window laid out again for each new number."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.usual_text = ""  # it is never narrower than this

    def say(self, text: str) -> None:
        self.setText(text)
        width_of, hint = self.fontMetrics().horizontalAdvance, self.sizeHint()
        needed = max(hint.width(), width_of(self.usual_text))
        is_kept = needed <= self.maximumWidth() <= needed + width_of(SLACK)
        self.setFixedSize(self.maximumWidth() if is_kept else needed, hint.height())
