"""Where the Learn view's cards stand."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gridlab.gui.widgets.controls import GAP, scrolling

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical

# In ems.
MAP_MARGINS = 2.5, 8.5  # the width and height of the map's card that the map does not get
DETAILS_WIDTH, DETAILS_HEIGHT = 16, 12.5
NARROWEST_MAP = 22
ROOMY_CELL = 3.3
SETTINGS_WIDTH, NARROWEST_MIDDLE, SIDE_WIDTH = 13, 23, 16.2


class Middle(QSplitter):
    """The map, with the update and the plot under it, or beside it if that makes it larger."""

    def __init__(self, map_card: QWidget, update: QWidget, plots: QWidget) -> None:
        super().__init__(DOWN)
        self.details = splitter(ACROSS, {update: 1, plots: 1})
        _fill(self, {map_card: 16, self.details: 9})
        # Whichever way the cards stand now, they can be put in the narrower way.
        self.setMinimumWidth(NARROWEST_MIDDLE * self.fontMetrics().height())
        self._shape, self._has_long_sums = (1, 100), False

    def fit(self, shape: tuple[int, int], has_long_sums: bool) -> None:
        if has_long_sums != self._has_long_sums:
            self._has_long_sums = has_long_sums
            self._share_details()
        if shape != self._shape:
            self._shape = shape
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        em = self.fontMetrics().height()
        width, height = self.width() / em, self.height() / em
        beside, under = (
            max(min(0.45 * width, width - NARROWEST_MAP), DETAILS_WIDTH),
            max(0.36 * height, DETAILS_HEIGHT),
        )
        usual = self._cell(width, height - under)
        is_larger = self._cell(width - beside, height) > 1.25 * usual
        is_beside = usual < ROOMY_CELL and is_larger and width - beside >= NARROWEST_MAP
        if is_beside != (self.orientation() == ACROSS):
            self.setOrientation(ACROSS if is_beside else DOWN)
            self.details.setOrientation(DOWN if is_beside else ACROSS)
            self._share_details()
            shares = (width - beside, beside) if is_beside else (height - under, under)
            self.setSizes([int(100 * share) for share in shares])

    def _share_details(self) -> None:
        self.details.setSizes([1800 if self._has_long_sums else 1000, 1000])

    def _cell(self, width: float, height: float) -> float:
        """The side of a cell in a card of this size."""
        rows, columns = self._shape
        return max(min((width - MAP_MARGINS[0]) / columns, (height - MAP_MARGINS[1]) / rows), 1e-9)


class SideColumn:
    """Cards that come and go. The first gives way where the others need its room."""

    def __init__(self, heights: Mapping[QWidget, float]) -> None:
        """`heights` are the least at which each card can be read, in ems."""
        self._heights, self._shown = heights, dict[QWidget, bool]()
        self._splitter = splitter(DOWN, dict.fromkeys(heights, 1))
        self.widget = scrolling(self._splitter)
        em = self.widget.fontMetrics().height()
        self.widget.setMinimumWidth(int(SIDE_WIDTH * em))
        for card, height in heights.items():
            card.setMinimumHeight(int(height * em))
            card.hide()

    def show_only(self, wanted: Mapping[QWidget, bool], room: int) -> None:
        shown, first = dict(wanted), next(iter(self._heights))
        needed = sum(card.minimumHeight() + GAP for card in wanted if wanted[card]) - GAP
        if needed > room and sum(wanted.values()) > 1:
            shown[first] = False
        if shown != self._shown:
            self._shown = shown
            for card, is_shown in shown.items():
                card.setVisible(is_shown)
            self.widget.setVisible(any(shown.values()))
            self._splitter.setSizes(
                [int(100 * it) + 400 * (card is first) for card, it in self._heights.items()]
            )


def splitter(direction: Qt.Orientation, shares: Mapping[QWidget, int]) -> QSplitter:
    return _fill(QSplitter(direction), shares)


def _fill(empty: QSplitter, shares: Mapping[QWidget, int]) -> QSplitter:
    empty.setHandleWidth(GAP)
    empty.setChildrenCollapsible(False)
    for index, (widget, share) in enumerate(shares.items()):
        empty.addWidget(widget)
        empty.setStretchFactor(index, share)
    empty.setSizes([1000 * share + 1 for share in shares.values()])
    return empty
