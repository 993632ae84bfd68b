"""The spin box for every number that users type."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QSizePolicy,
    QToolTip,
    QWidget,
)

from gridlab.language import format_number, tr

CHROME = 36  # pixels of frame, padding and arrows


class NumberBox(QDoubleSpinBox):
    """A spin box that keeps every digit, and reads "0,5", "1e-3" and "2/3" too."""

    committed = Signal(object)  # by the user, never by `set_value`; an int if `whole`

    def __init__(
        self,
        low: float,
        high: float,
        step: float = 1,
        *,
        whole: bool = False,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self._whole = whole
        self.setDecimals(323)  # Qt rounds to this many, and allows no more
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.valueChanged.connect(self._announce)

    @property
    def number(self) -> float:
        return round(self.value()) if self._whole else self.value()

    def set_value(self, value: float) -> None:
        """Leaves what is being typed alone, unless the value is a new one."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)
            self.updateGeometry()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter on a refused text must not also accept the dialog, with the old value."""
        refused = not self.hasAcceptableInput()
        super().keyPressEvent(event)
        if refused and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()

    def textFromValue(self, value: float) -> str:
        text = repr(value + 0.0).removesuffix(".0")
        if len(text) > 12 and float(fraction := Fraction(value).limit_denominator(100)) == value:
            text = str(fraction)
        return text.replace("-", "−")

    def valueFromText(self, text: str) -> float:
        value = self._read(text)
        return self.value() if value is None else value

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state = QValidator.State
        return state.Intermediate if self._read(text) is None else state.Acceptable, text, position

    def fixup(self, text: str) -> str:
        """Qt calls this for text that it is about to drop, which deserves a reason."""
        limits = {"low": format_number(self.minimum()), "high": format_number(self.maximum())}
        if self._whole:
            reason = tr("Enter a whole number from {low} to {high}", **limits)
        else:
            reason = tr("Enter a number from {low} to {high}", **limits)
        if self.isVisible():
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), reason, self)
        return text

    def stepBy(self, steps: int) -> None:
        self.interpretText()
        # In decimal, so that 0.2 + 0.1 is 0.3.
        self.setValue(float(Decimal(repr(self.value())) + steps * Decimal(repr(self.singleStep()))))
        self.selectAll()

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Undo is the document's.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_undo = any(
                map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo))
            )
            if is_undo and self.text() == self.textFromValue(self.value()):
                return False
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def sizeHint(self) -> QSize:
        """Qt's own would have room for the longest number that is allowed."""
        texts = "0.000", self.textFromValue(self.value())
        width = max(map(self.fontMetrics().horizontalAdvance, texts)) + CHROME
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _read(self, text: str) -> float | None:
        text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("。", ".")
        if self._whole and re.fullmatch(r"-?[1-9]\d{0,2}([,. ]\d{3})+", text):
            text = re.sub(r"[,. ]", "", text)
        above, slash, below = text.replace(",", ".").partition("/")
        try:
            value = float(above) / float(below) if slash else float(above)
        except (ValueError, ZeroDivisionError):
            return None
        fits = self.minimum() <= value <= self.maximum() and (value.is_integer() or not self._whole)
        return value if fits else None

    def _announce(self) -> None:
        self.updateGeometry()
        self.committed.emit(self.number)
