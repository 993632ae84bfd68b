"""Where the maps, the updates and the plot stand: in whichever way makes the maps largest."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gridlab.gui.learn.map_card import MapCard
from gridlab.gui.learn.update_panel import UpdatePanel
from gridlab.gui.widgets.controls import GAP, em
from gridlab.gui.widgets.splitter import ACROSS, DOWN, Splitter
from gridlab.world import World

# In ems.
RULERS = 1.6, 3.8  # the width and height that a map's numbers and legend take
WIND = 1.6
UPDATE_WIDTHS = 20, 23, 26, 30, 36, 44, 56  # the ones that are tried
PLOT_WIDTH, PLOT_HEIGHT = 19, 11.5  # at least
ROOMY_CELL = 5.2  # a larger one shows no more
NARROWEST = 38

UNUSUAL = 0.85  # the worth of a cell in an arrangement other than the usual one
SCROLLING = 2.5  # how steeply that worth falls as an update or the plot gets too little room


class Arrangement(NamedTuple):
    is_beside: bool  # whether the updates stand beside the maps, and not under them
    is_plot_wide: bool  # whether the plot runs under all the rest, and is not next to the updates
    details: int  # the width, or height, of the updates together with a plot next to them
    update: int  # each one's share of the length of those
    plot: int
    are_maps_abreast: bool


class Middle(Splitter):
    def __init__(self, map_card: MapCard, plots: QWidget) -> None:
        self._map, self._plots = map_card, plots
        self._updates: list[UpdatePanel] = []
        self._world = World.of(["."])
        self._needs: tuple[object, ...] = ()
        self._shows_details = True
        self._details = Splitter("details", ACROSS, {plots: 1})
        self._upper = Splitter("maps", DOWN, {map_card: 2, self._details: 1})
        super().__init__("plot", DOWN, {self._upper: 1})

    def minimumSizeHint(self) -> QSize:
        """Whichever way the cards stand now, they can be put in a narrower or a lower way."""
        width = max(NARROWEST * em(self), self._map.minimumSizeHint().width())
        return QSize(width, 20 * em(self))

    def show_details(self, is_shown: bool) -> None:
        self._shows_details = is_shown
        self._arrange()

    def fit(self, world: World, updates: list[UpdatePanel]) -> None:
        wanted = [update.height_for(0) for update in updates]
        needs = world.shape, any(world.wind or ()), wanted, self._map.margins()
        if needs != self._needs:
            self._needs, self._world, self._updates = needs, world, updates
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        if not self._updates:
            return
        self._details.setVisible(self._shows_details)
        self._plots.setVisible(self._shows_details)
        if not self._shows_details:
            self._map.stand_abreast(self._largest_cell(self.width(), self.height())[1])
            return
        _, best = max(self._candidates(), key=lambda it: it[0])
        self._map.stand_abreast(best.are_maps_abreast)
        self._upper.setOrientation(ACROSS if best.is_beside else DOWN)
        self._details.setOrientation(DOWN if best.is_beside else ACROSS)
        for index, pane in enumerate(self._map.panes):
            if self._details.indexOf(pane.update_panel) < 0:
                self._details.insertWidget(index, pane.update_panel)
            pane.update_panel.setVisible(pane.update_panel in self._updates)
        home = self if best.is_plot_wide else self._details
        if home.indexOf(self._plots) < 0:
            home.addWidget(self._plots)
        height = self.height() - (best.plot + GAP) * best.is_plot_wide
        maps = (self.width() if best.is_beside else height) - best.details - GAP
        variant = f"{len(self._updates)}{'w' * best.is_plot_wide}"
        self.propose({self._upper: height, self._plots: best.plot})
        self._upper.propose({self._map: maps, self._details: best.details}, variant)
        shares: dict[QWidget, float] = dict.fromkeys(self._updates, best.update)
        self._details.propose({**shares, self._plots: best.plot}, variant)

    def _candidates(self) -> Iterator[tuple[float, Arrangement]]:
        """Each with its worth: the side of a cell, less for whatever else gets too little room."""
        unit, count = em(self), len(self._updates)
        least_plot = max(round(PLOT_HEIGHT * unit), self._plots.minimumSizeHint().height())
        for is_beside, is_plot_wide, ems in product(
            (False, True), (False, True)[: 1 + (count > 1)], UPDATE_WIDTHS
        ):
            width, height = self.width(), self.height()
            plot = max(least_plot, height // 4)
            height -= (plot + GAP) * is_plot_wide
            update_width = ems * unit
            if is_beside:
                needed = self._update_height(update_width)
                details, room = update_width, height - (count - is_plot_wide) * GAP
                update = min(needed, (room - least_plot * (not is_plot_wide)) // count)
                plot = plot if is_plot_wide else room - count * update
                share = update / needed
                width -= details + GAP
            else:
                room = width - (count - is_plot_wide) * GAP
                if is_plot_wide:
                    update_width = room // count
                else:
                    update_width = max(update_width, room // (count + 1))
                    plot = room - count * update_width
                    if plot < PLOT_WIDTH * unit:
                        continue
                needed, update = self._update_height(update_width), update_width
                details = min(max(needed, least_plot, round(0.3 * height)), round(0.48 * height))
                share = min(details / max(needed, least_plot * (not is_plot_wide)), 1)
                height -= details + GAP
            cell, is_abreast = self._largest_cell(width, height)
            worth = min(cell, ROOMY_CELL * unit + cell / 20) * max(share, 0.01) ** SCROLLING
            # A lone map has its update under it. Each of a pair's maps has its own next to it.
            is_usual = is_plot_wide and is_beside != is_abreast if count > 1 else not is_beside
            worth *= 1 if is_usual else UNUSUAL
            worth *= 1 if update_width >= 26 * unit else 0.9  # or its formula breaks
            worth *= 1 if width >= self._map.minimumSizeHint().width() else 1e-3
            yield worth, Arrangement(is_beside, is_plot_wide, details, update, plot, is_abreast)

    def _update_height(self, width: int) -> int:
        return max(update.height_for(width) for update in self._updates)

    def _largest_cell(self, width: int, height: int) -> tuple[float, bool]:
        """Its side in a map card of this size, and whether the maps then stand abreast."""
        unit, count, margins = em(self), len(self._updates), self._map.margins()
        width, height = width - margins.width(), height - margins.height()
        rows, columns = self._world.shape
        below = (RULERS[1] + WIND * any(self._world.wind or ())) * unit
        below += self.fontMetrics().height() * (not self._map.panes[0].caption.isHidden())

        def cell(width: float, height: float) -> float:
            return max(min((width - RULERS[0] * unit) / columns, (height - below) / rows), 0.01)

        gaps = (count - 1) * GAP
        stacked, abreast = cell(width, (height - gaps) / count), cell((width - gaps) / count, height)
        return max(stacked, abreast), abreast > stacked
