"""A row of controls that leaves out its extras where they would not fit."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget


class ControlRow(QWidget):
    """An extra is one that the view can do without. Add spacing to `items`."""

    def __init__(self, spacing: int = 2, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._ranks: dict[QWidget, int] = {}
        self.items = QHBoxLayout(self)
        self.items.setContentsMargins(0, 0, 0, 0)
        self.items.setSpacing(spacing)
        self.items.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def add(self, widget: QWidget, stretch: int = 0, extra: int = 0, at: int = -1) -> None:
        """The widgets with the highest `extra` are the first to go. Those with 0 always stay."""
        self.items.insertWidget(at, widget, stretch)
        if extra:
            self._ranks[widget] = extra

    def minimumSizeHint(self) -> QSize:
        return QSize(self._width_up_to(0), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        ranks = sorted(set(self._ranks.values()), reverse=True)
        highest = next((rank for rank in ranks if self._width_up_to(rank) <= self.width()), 0)
        for widget, rank in self._ranks.items():
            if widget.isHidden() == (rank <= highest):
                widget.setVisible(rank <= highest)
                self.updateGeometry()

    def _width_up_to(self, rank: int) -> int:
        width = 0
        for index in range(self.items.count()):
            item = self.items.itemAt(index)
            assert item is not None
            if (widget := item.widget()) in self._ranks:
                if widget is not None and self._ranks[widget] <= rank:
                    least = max(widget.minimumWidth(), widget.minimumSizeHint().width())
                    width += least + self.items.spacing()
            else:
                width += item.minimumSize().width() + self.items.spacing() * (not item.isEmpty())
        return width
