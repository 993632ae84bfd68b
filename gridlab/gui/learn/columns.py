"""The three columns of the Learn view: the settings, the middle, and the side panels."""

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gridlab.gui.learn.arrangement import MiddleColumn
from gridlab.gui.widgets.controls import GAP, Card, em
from gridlab.gui.widgets.panels import PanelColumn
from gridlab.gui.widgets.splitter import ACROSS, Splitter

SETTINGS, PLOT = "settings", "plot"
SIDE_EMS, PLOT_EMS = 21, 16  # what a side panel gets, unless it needs more
ROOM_TO_KEEP = 32  # ems for the settings and the map, before a table of many columns grows
TINY = 100  # pixels


class LearnColumns(Splitter):
    """Where three columns do not fit, the side panels join the settings, behind tabs. Where the
    middle is still too narrow, the plot joins them too."""

    changed = Signal()  # other cards are in sight

    def __init__(self, middle: MiddleColumn, latest: list[str], view: QWidget) -> None:
        """`latest` is kept up to date: the panels' keys, the one last asked for first."""
        self._middle, self._latest, self._view = middle, latest, view
        self._cards: dict[str, Card] = {}
        self._titles: dict[str, str] = {}
        self._wanted: list[str] = []
        self._in_sight: list[bool] = []
        self._widths: tuple[object, ...] = ()
        self.left, self.right = PanelColumn("left", view), PanelColumn("right", view)
        super().__init__("columns", ACROSS, {self.left: 0, middle: 1, self.right: 0})
        for column in (self.left, self.right):
            column.hide()
            column.chosen.connect(self._choose)

    def add(self, key: str, card: Card, tab_title: str) -> None:
        self._cards[key], self._titles[key] = card, tab_title
        if card.parentWidget() is None:  # or one that is never shown would outlive the window
            card.setParent(self._view)
        card.setHidden(key != PLOT)

    def bring_forward(self, key: str) -> None:
        self._latest[:] = dict.fromkeys([key, *self._latest])

    def show_only(self, wanted: set[str]) -> None:
        if (keys := [key for key in self._cards if key in wanted]) != self._wanted:
            self._wanted = keys
            self._widths = ()
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        """The window never grows to make room for a panel."""
        return QSize(self._middle.minimumSizeHint().width(), TINY)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange()
        return is_handled

    def _choose(self, key: str) -> None:
        self.bring_forward(key)
        self._arrange()

    def _arrange(self) -> None:
        least = {key: _least_width(self._cards[key]) for key in self._wanted}
        usual = {key: self._usual_width(key, width) for key, width in least.items()}
        if (
            widths := (self.size(), least, usual, list(self._latest), self._middle.roomy_width)
        ) == self._widths:
            return
        self._widths = widths
        left = [key for key in self._wanted if key == SETTINGS]
        right = [key for key in self._wanted if key not in (SETTINGS, PLOT)]

        def crowds(width: int, *columns: list[str]) -> bool:
            taken = sum(max(usual[key] for key in keys) + GAP for keys in columns if keys)
            return bool(taken) and self.width() - taken < width

        if left and right and crowds(self._middle.width_with_plot, left, right):
            left, right = left + right, []
        wanted = self._middle.roomy_width if right else self._middle.width_with_plot
        is_plot_aside = PLOT in self._wanted and crowds(wanted, left, right)
        if is_plot_aside:
            (right or left).append(PLOT)
            self._middle.show_parts(True, False)
        shares: dict[QWidget, float] = {}
        for column, keys in ((self.right, right), (self.left, left)):
            cards = {key: self._cards[key] for key in keys}
            stays = PLOT if PLOT in keys else next(iter(keys), "")
            column.show_cards(cards, self._titles, self._latest, self.height(), stays)
            column.setMinimumWidth(max((least[key] for key in keys), default=0))
            shares[column] = max((usual[key] for key in keys), default=-GAP)
        self._middle.show_parts(PLOT in self._wanted, not is_plot_aside)
        shares[self._middle] = self.width() - sum(shares.values()) - 2 * GAP
        self.propose(shares)
        if (in_sight := [not card.isHidden() for card in self._cards.values()]) != self._in_sight:
            self._in_sight = in_sight
            self.changed.emit()

    def _usual_width(self, key: str, least: int) -> int:
        if key == SETTINGS:
            return least
        if key != "table":
            return max(least, (PLOT_EMS if key == PLOT else SIDE_EMS) * em(self))
        spare = self.width() - (self._middle.width_with_plot + ROOM_TO_KEEP * em(self))
        return max(least, min(self._cards[key].sizeHint().width(), spare))


def _least_width(card: Card) -> int:
    return max(card.minimumWidth(), card.minimumSizeHint().width())
