"""A row of tabs, or a drop-down list where the row would not fit."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from gridlab.gui.widgets.controls import Chooser, Segmented, set_role
from gridlab.language import tr


class Tabs(QWidget):
    chosen = Signal(str)

    def __init__(self, tips: Mapping[str, str], parent: QWidget, name: str = "") -> None:
        """`name` is what screen readers call the choice."""
        super().__init__(parent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._row = Segmented(dict.fromkeys(tips, ""), self)
        self.buttons = self._row.buttons
        for key, tip in tips.items():
            self.buttons[key].setToolTip(tip)
            self.buttons[key].setAccessibleName(tip)
        self.list = Chooser({}, self)
        self.list.setAccessibleName(name or tr("What to plot"))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        for form in (self._row, self.list):
            layout.addWidget(form, 0, Qt.AlignmentFlag.AlignLeft)
            form.chosen.connect(self._choose)

    @property
    def current(self) -> str:
        return self._row.current

    def set_current(self, key: str) -> None:
        self._row.set_current(key)
        self.list.set_current(key)

    def offer(self, titles: Mapping[str, str], current: str) -> None:
        self.list.clear()
        for place, key in enumerate(titles):
            if key not in self.buttons:
                self._row.add(key, titles[key])
            self._row.items.insertWidget(place, self.buttons[key])
        for key, button in self.buttons.items():
            button.setVisible(key in titles)
            if key in titles:
                button.setText(titles[key])
                self.list.addItem(titles[key], key)
        self.set_current(current)
        self._fit()

    def focus_current(self) -> None:
        (self.list if self._row.isHidden() else self.buttons[self.current]).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _choose(self, key: str) -> None:
        self.set_current(key)
        self.chosen.emit(key)

    def _fit(self) -> None:
        for role in ("", "compact"):
            for button in self.buttons.values():
                set_role(button, role)
            self._row.items.invalidate()
            if has_room := self._row.items.sizeHint().width() <= self.contentsRect().width():
                break
        self._row.setVisible(has_room)
        self.list.setVisible(not has_room)
