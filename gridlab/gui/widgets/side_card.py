"""A card beside the map, which appears when it is wanted."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from gridlab.gui.widgets.controls import Card, heading
from gridlab.language import tr


class SideCard(Card):
    dismissed = Signal()

    least_lines = 11  # of text, in which the card is still worth showing
    growth = 1.0  # how much of any spare height it takes, against the other cards

    def __init__(self, title: str, parent: QWidget | None = None) -> None:
        super().__init__("", parent)
        self.setAccessibleName(title)
        self.title = heading(title)
        self.title.setWordWrap(True)
        self.close_button = QToolButton(self)
        self.close_button.setProperty("role", "fold")
        self.close_button.setText(" × ")
        self.close_button.setAccessibleName(tr("Close this panel"))
        self.close_button.setToolTip(tr("Close this panel"))
        self.close_button.clicked.connect(self.dismissed)
        self.header = QHBoxLayout()
        self.header.addWidget(self.title, 1)
        self.header.addWidget(self.close_button)
        self.body.setContentsMargins(12, 6, 8, 8)
        self.body.setSpacing(3)
        self.body.addLayout(self.header)
