"""Puts the Learn view's cards where `layouts` says, with gaps that can be dragged."""

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gridlab.gui.learn.layouts import Layout, Room, choose_layout, largest_cell
from gridlab.gui.learn.map_card import MapCard
from gridlab.gui.widgets.controls import GAP, Card, em
from gridlab.gui.widgets.panels import PanelColumn
from gridlab.gui.widgets.splitter import ACROSS, DOWN, Splitter
from gridlab.gui.widgets.theme import is_type_large

SETTINGS, UPDATES, PLOT = "settings", "updates", "plot"
SIDE_EMS = 21  # what the side panels get, unless one needs more
ROOM_TO_KEEP = 74  # ems for all the rest, before a table of many columns grows


class LearnColumns(Splitter):
    changed = Signal()  # other cards are in sight

    def __init__(self, map_card: MapCard, latest: list[str], view: QWidget) -> None:
        """`latest` is kept up to date: the panels' keys, the one last asked for first."""
        self._map, self._latest, self._view = map_card, latest, view
        self._cards: dict[str, Card] = {}
        self._titles: dict[str, str] = {}
        self._wanted: list[str] = []
        self._shape, self._maps = (1.0, 1.0), 1
        self._in_sight: list[bool] = []
        self._arranged: tuple[object, ...] = ()
        self.left, self.right = PanelColumn("left", view), PanelColumn("right", view)
        self.updates, self._plot = PanelColumn(UPDATES, view), PanelColumn(PLOT, view)
        self._details = Splitter("details", ACROSS, {self.updates: 1, self._plot: 1})
        self._middle = Splitter("maps", DOWN, {map_card: 2, self._details: 1})
        super().__init__("columns", ACROSS, {self.left: 0, self._middle: 1, self.right: 0})
        for column in (self.left, self.right, self.updates):
            column.hide()
            column.chosen.connect(self._choose)

    def add(self, key: str, card: Card, tab_title: str) -> None:
        self._cards[key], self._titles[key] = card, tab_title
        card.setParent(self._view)  # or one that is never shown would outlive the window
        card.hide()

    def bring_forward(self, key: str) -> None:
        self._latest[:] = dict.fromkeys([key, *self._latest])

    def show_only(self, wanted: set[str], shape: tuple[float, float], maps: int) -> None:
        """`shape` is a map's width and height, in cells."""
        self._wanted = [key for key in self._cards if key in wanted]
        self._shape, self._maps = shape, maps
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        """The window never grows to make room for a panel."""
        return QSize(self._map.minimumSizeHint().width(), 20 * em(self))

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
        widths = {key: self._width_of(key) for key in self._wanted if key not in (UPDATES, PLOT)}
        asked = self.size(), self._wanted, dict(widths), list(self._latest), self._shape, self._maps
        if asked == self._arranged or not self._cards:
            return
        self._arranged = asked
        settings, unit = widths.pop(SETTINGS, -GAP), em(self)
        side = max(widths.values(), default=-GAP)
        width, height = (self.width() - settings - GAP) / unit, self.height() / unit
        room = Room(width, height, (side + GAP) / unit, settings > 0, is_type_large())
        layout = choose_layout(room, self._shape, self._maps)
        if UPDATES not in self._wanted and layout.side_panels == "with the updates":
            layout = layout._replace(side_panels="right")
        left = max(settings, side) if layout.side_panels == "left" else settings
        right = side if layout.side_panels == "right" else -GAP
        middle = self.width() - left - right - 2 * GAP
        self._fill_columns(layout, list(widths))
        self.propose({self.left: left, self._middle: middle, self.right: right})
        self._divide_the_middle(layout, middle)
        if (in_sight := [not card.isHidden() for card in self._cards.values()]) != self._in_sight:
            self._in_sight = in_sight
            self.changed.emit()

    def _fill_columns(self, layout: Layout, side_panels: list[str]) -> None:
        homes = {SETTINGS: self.left, UPDATES: self.updates, PLOT: self._plot}
        side = {"left": self.left, "right": self.right}.get(layout.side_panels, self.updates)
        if layout.is_plot_aside:
            homes[PLOT] = side if side_panels else self.left
        for column in (self.left, self.right, self.updates, self._plot):
            cards = {it: self._cards[it] for it in self._wanted if homes.get(it, side) is column}
            stays = PLOT if PLOT in cards else next(iter(cards), "")
            room = 0 if column is self.updates else self.height()  # the updates share with none
            column.show_cards(cards, self._titles, self._latest, room, stays)
        self._details.setVisible(UPDATES in self._wanted)

    def _divide_the_middle(self, layout: Layout, width: int) -> None:
        self._middle.setOrientation(ACROSS if layout.is_beside else DOWN)
        self._details.setOrientation(DOWN if layout.is_beside else ACROSS)
        details, length = layout.details * em(self), width if layout.is_beside else self.height()
        variant = str(self._maps)
        self._middle.propose({self._map: length - details - GAP, self._details: details}, variant)
        self._details.propose(
            {self.updates: layout.updates, self._plot: 1 - layout.updates}, variant
        )
        is_abreast = layout.are_maps_abreast
        if UPDATES not in self._wanted:
            size = width / em(self), self.height() / em(self)
            _, is_abreast = largest_cell(*size, self._shape, self._maps)
        self._map.stand_abreast(is_abreast)

    def _width_of(self, key: str) -> int:
        card = self._cards[key]
        least = max(card.minimumWidth(), card.minimumSizeHint().width())
        if key == SETTINGS:
            return least
        if key == "table":
            least = max(least, min(card.sizeHint().width(), self.width() - ROOM_TO_KEEP * em(self)))
        return max(least, (SIDE_EMS - 5 * is_type_large()) * em(self))
