"""The columns beside a view's main part: its settings, and cards that stack or become tabs."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gridlab.gui.widgets.controls import GAP, Card, em, scrolling
from gridlab.gui.widgets.splitter import DOWN, Splitter
from gridlab.gui.widgets.tabs import Tabs
from gridlab.language import tr

SETTINGS_EMS = 17  # so that the usual settings all have the same width


class SettingsCard(Card):
    """Sections that scroll up and down, and are never narrower than they need."""

    least_lines = 26

    def __init__(self, *sections: QWidget) -> None:
        super().__init__()
        self._content = QWidget(self)
        column = QVBoxLayout(self._content)
        column.setContentsMargins(12, 2, 10, 2)
        column.setSpacing(12)
        for section in sections:
            column.addWidget(section)
        column.addStretch()
        self.area = scrolling(self._content)
        self.body.setContentsMargins(0, 8, 0, 8)
        self.body.addWidget(self.area)

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        return least.expandedTo(QSize(round(SETTINGS_EMS * em(self)), 0))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class PanelColumn(Splitter):
    """Stacks its cards if they all fit. If not, they take turns behind tabs, except for one that
    stays in sight if there is room for two. A card says its `least_lines`."""

    chosen = Signal(str)  # a card's key, by its tab

    def __init__(self, name: str, view: QWidget) -> None:
        super().__init__(name, DOWN, {})
        self.tabs = Tabs({}, view, tr("Panels"))  # it moves into the card in front
        self.tabs.hide()
        self.tabs.chosen.connect(self.chosen)
        self._arranged: tuple[object, ...] = ()

    def show_cards(
        self,
        cards: Mapping[str, Card],
        titles: Mapping[str, str],
        latest: Sequence[str],
        room: int,
        stays: str,
    ) -> None:
        """Of the cards that take turns, the first in `latest` is shown. `room` is the height."""
        line = self.fontMetrics().lineSpacing()
        least = {key: getattr(card, "least_lines", 10) * line + GAP for key, card in cards.items()}
        tabbed = list(cards) if len(cards) > 1 and sum(least.values()) > room + GAP else []
        if len(tabbed) > 2:
            others = [key for key in cards if key != stays]
            tallest = max(least[key] for key in others) + self.tabs.sizeHint().height()
            tabbed = others if least[stays] + tallest <= room + GAP else tabbed
        front = next((key for key in (*latest, *tabbed) if key in tabbed), "")
        if (list(cards), tabbed, front, room) == self._arranged:
            return
        self._arranged = list(cards), tabbed, front, room
        shown = {key: card for key, card in cards.items() if key == front or key not in tabbed}
        self._place(list(cards.values()), list(shown.values()))
        if front:
            had_focus = self.tabs.isAncestorOf(self.window().focusWidget() or self)
            cards[front].body.insertWidget(0, self.tabs)
            self.tabs.offer({key: titles[key] for key in tabbed}, front)
            self.tabs.setContentsMargins(
                8 - min(cards[front].body.contentsMargins().left(), 8), 0, 0, 0
            )
            self.tabs.show()
            if had_focus:
                self.tabs.focus_current()
        else:
            self.tabs.hide()
        growth = {key: getattr(card, "growth", 1) for key, card in shown.items()}
        spare = max(room - sum(least[key] for key in shown), 0) / (sum(growth.values()) or 1)
        self.propose(
            {card: least[key] + spare * growth[key] for key, card in shown.items()}, "+".join(shown)
        )
        self.setVisible(bool(cards))

    def _place(self, cards: list[Card], shown: list[Card]) -> None:
        for widget in self._widgets:
            if widget not in shown:
                widget.hide()
        for index, card in enumerate(cards):
            self.insertWidget(index, card)
            card.setVisible(card in shown)
