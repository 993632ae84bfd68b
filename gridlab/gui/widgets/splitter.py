"""Cards with a gap between them that can be dragged. Dragged sizes are remembered."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.controls import GAP, em

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Splitter(QSplitter):
    def __init__(
        self, name: str, direction: Qt.Orientation, shares: Mapping[QWidget, float]
    ) -> None:
        super().__init__(direction)
        self.setObjectName(name)
        self.setHandleWidth(GAP)
        self.setChildrenCollapsible(False)
        for widget in shares:
            self.addWidget(widget)
        self.splitterMoved.connect(self._remember)
        self.propose(shares)

    def propose(self, shares: Mapping[QWidget, float], variant: str = "") -> None:
        """The shares hold unless the user has dragged others in this `variant` of the layout."""
        self._shares, self._variant = dict(shares), variant
        self.apply()

    def apply(self) -> None:
        shares = preferences.dragged_sizes(self._key)
        if len(shares) != self.count():
            shares = [self._shares.get(widget, 0) for widget in self._widgets]
        shown = [
            it for it, widget in zip(shares, self._widgets, strict=True) if not widget.isHidden()
        ]
        length = self.width() if self.orientation() == ACROSS else self.height()
        scale = (length - GAP * (len(shown) - 1)) / (sum(shown) or 1)
        self.setSizes([max(round(share * scale), 1) for share in shares])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.apply()

    @property
    def _widgets(self) -> list[QWidget]:
        return [it for index in range(self.count()) if (it := self.widget(index)) is not None]

    @property
    def _key(self) -> str:
        """Sizes belong to one set of cards, in one direction and one size of type."""
        shown = "".join("01"[not widget.isHidden()] for widget in self._widgets)
        parts = self.objectName(), self._variant, self.orientation().name, shown, em(self)
        return "-".join(map(str, parts))

    def _remember(self) -> None:
        preferences.set_dragged_sizes(self._key, self.sizes())


def reset_sizes(window: QWidget) -> None:
    preferences.forget_dragged_sizes()
    for splitter in window.findChildren(Splitter):
        splitter.apply()
