"""The choice of what to plot: a row of tabs, or a drop-down list where the row would not fit."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from gridlab.analysis.experiment import MEASURE_TITLES, Measure
from gridlab.gui.controls import Chooser, Segmented
from gridlab.language import later, tr

_TABS: dict[Measure, str] = {
    "return": later("Return"),
    "greedy-return": later("Greedy return"),
    "steps": later("Steps"),
    "total-steps": later("Steps so far"),
    "rms-error": later("RMS error"),
    "bias-variance": later("Bias and variance"),
    "start-value": later("Start value"),
}


class Tabs(QWidget):
    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._row = Segmented({key: tr(text) for key, text in _TABS.items()}, self)
        self.buttons = self._row.buttons
        for key in _TABS:
            self.buttons[key].setToolTip(tr(MEASURE_TITLES[key]))
        self.list = Chooser({}, self)
        self.list.setAccessibleName(tr("What to plot"))
        self.list.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for form in (self._row, self.list):
            layout.addWidget(form, 0, Qt.AlignmentFlag.AlignLeft)
            form.chosen.connect(self.chosen)

    def offer(self, offered: list[Measure], current: Measure) -> None:
        self.list.clear()
        for key, text in _TABS.items():
            is_offered = key in offered or key == current
            self.buttons[key].setVisible(is_offered)
            if is_offered:
                self.list.addItem(tr(text), key)
        self._row.set_current(current)
        self.list.set_current(current)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        has_room = self._row.sizeHint().width() <= self.width()
        self._row.setVisible(has_room)
        self.list.setVisible(not has_room)
