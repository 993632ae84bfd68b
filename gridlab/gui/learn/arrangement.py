"""Where the maps, the updates and the plot stand: in whichever way makes the maps largest."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gridlab.gui.learn.map_card import MapCard
from gridlab.gui.learn.update_panel import UpdatePanel
from gridlab.gui.widgets.controls import GAP, em
from gridlab.gui.widgets.splitter import ACROSS, DOWN, Splitter
from gridlab.world.grid import World

# In ems.
RULERS = 1.6, 3.8  # the width and height that a map's numbers and legend take
WIND = 1.6
FORMULA_WIDTHS = 22, 30  # the least and the most that a formula is taken to need
PLOT_WIDTHS = 19, 26  # the least, and a roomy one
PLOT_HEIGHT = 11.5  # at least
SMALL_CELL, ROOMY_CELL = 3, 4.8  # a cell has room for one number, and for all
NARROWEST, NARROWEST_WITH_PLOT = 26, 46
ROOMY, ROOMY_FOR_A_PAIR = 42, 62  # a side column takes the plot from a narrower middle

WIDE_PLOT_SHARE = 0.27  # of the height
# Those that are tried, in widths of the formula.
UPDATE_WIDTHS = 0.8, 1, 1.15, 1.3, 1.45, 1.6, 1.8, 2.1, 2.5
UNUSUAL = 0.82  # the worth of a cell in an arrangement other than the usual one
ROOMY_UPDATE, SPARE_WORTH = 1.6, 1e-3  # the updates take width that the maps cannot use
IMPOSSIBLE = 1e-3
SMALLER_TYPE = 0.85  # of the height that an update needs, in which it still need not scroll
SCROLLING = 2  # how steeply that worth falls as an update or the plot gets too little room


class Arrangement(NamedTuple):
    is_beside: bool  # whether the updates stand beside the maps, and not under them
    is_plot_wide: bool  # whether the plot runs under all the rest, and is not next to the updates
    details: int  # the width, or height, of the updates together with a plot next to them
    update: int  # each one's share of the length of those
    plot: int
    are_maps_abreast: bool


class _Details(NamedTuple):
    depth: int
    update: int
    plot: int
    comfort: float


class MiddleColumn(Splitter):
    def __init__(self, map_card: MapCard, plots: QWidget) -> None:
        self._map, self._plots = map_card, plots
        self._updates: list[UpdatePanel] = []
        self._world = World.of(["."])
        self._formula_width = 1
        self._needs: tuple[object, ...] = ()
        self._shows_details = self._has_plot = True
        self._details = Splitter("details", ACROSS, {plots: 1})
        self._upper = Splitter("maps", DOWN, {map_card: 2, self._details: 1})
        super().__init__("plot", DOWN, {self._upper: 1})

    def minimumSizeHint(self) -> QSize:
        """Whichever way the cards stand now, they can be put in a narrower or a lower way."""
        width = max(NARROWEST * em(self), self._map.minimumSizeHint().width())
        return QSize(width, 20 * em(self))

    @property
    def width_with_plot(self) -> int:
        """The least in which it can hold the plot too."""
        return NARROWEST_WITH_PLOT * em(self)

    @property
    def roomy_width(self) -> int:
        """Below this, the maps gain much if the plot stands elsewhere."""
        return (ROOMY_FOR_A_PAIR if len(self._updates) > 1 else ROOMY) * em(self)

    def show_parts(self, details: bool, plot: bool) -> None:
        """Without `plot`, it leaves the plot to be placed elsewhere."""
        if (details, plot) != (self._shows_details, self._has_plot):
            self._shows_details, self._has_plot = details, plot
            self._arrange()

    def fit(self, world: World, updates: list[UpdatePanel]) -> None:
        wanted: list[object] = [(update.extent, update.has_form) for update in updates]
        wanted.append(self._map.panes[0].caption.isHidden())
        needs = world.shape, any(world.wind or ()), wanted, self._map.margins()
        if needs != self._needs:
            self._needs, self._world, self._updates = needs, world, updates
            self._arrange()

    def match_type(self) -> None:
        """A pair's sums are easier to compare in one size."""
        for update in self._updates:
            update.shrink_to(min(it.type_size for it in self._updates))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        if not self._updates:
            return
        self._details.setVisible(self._shows_details)
        if self._has_plot:
            self._plots.setVisible(self._shows_details)
        if not self._shows_details:
            self._map.stand_abreast(self._largest_cell(self.width(), self.height())[1])
            return
        least, most = (it * em(self) for it in FORMULA_WIDTHS)
        self._formula_width = min(max(least, *(it.formula_width for it in self._updates)), most)
        _, best = max(self._candidates(), key=lambda it: it[0])
        self._map.stand_abreast(best.are_maps_abreast)
        self._upper.setOrientation(ACROSS if best.is_beside else DOWN)
        self._details.setOrientation(DOWN if best.is_beside else ACROSS)
        for index, pane in enumerate(self._map.panes):
            if self._details.indexOf(pane.update_panel) < 0:
                self._details.insertWidget(index, pane.update_panel)
            pane.update_panel.setVisible(pane.update_panel in self._updates)
        home = self if best.is_plot_wide else self._details
        if self._has_plot and home.indexOf(self._plots) < 0:
            home.addWidget(self._plots)
            self._plots.show()
        height = self.height() - (best.plot + GAP) * best.is_plot_wide
        maps = (self.width() if best.is_beside else height) - best.details - GAP
        variant = f"{len(self._updates)}{'w' * best.is_plot_wide}"
        self.propose({self._upper: height, self._plots: best.plot})
        self._upper.propose({self._map: maps, self._details: best.details}, variant)
        shares: dict[QWidget, float] = dict.fromkeys(self._updates, best.update)
        self._details.propose({**shares, self._plots: best.plot}, variant)
        QTimer.singleShot(0, self, self.match_type)  # once each has its new size

    def _candidates(self) -> Iterator[tuple[float, Arrangement]]:
        """Each with its worth: the side of a cell, less for whatever else gets too little room."""
        unit, count = em(self), len(self._updates)
        plot_ways = (False, True) if count > 1 and self._has_plot else (False,)
        for is_beside, is_plot_wide, share in product((False, True), plot_ways, UPDATE_WIDTHS):
            wide_plot = max(self._least_plot(), round(WIDE_PLOT_SHARE * self.height()))
            width, height = self.width(), self.height() - (wide_plot + GAP) * is_plot_wide
            place = self._beside if is_beside else self._under
            details = place(
                round(share * self._formula_width), height, self._has_plot and not is_plot_wide
            )
            width -= (details.depth + GAP) * is_beside
            height -= (details.depth + GAP) * (not is_beside)
            cell, is_abreast = self._largest_cell(width, height)
            worth = min(cell, (2 * ROOMY_CELL * unit + cell) / 3) * details.comfort
            # A lone map has its update under it. Each of a pair's maps has its own next to it.
            is_usual = is_beside != is_abreast if count > 1 else not is_beside
            unusual = UNUSUAL if cell >= SMALL_CELL * unit or count == 1 else UNUSUAL**0.25
            worth *= (1 if is_usual else unusual) * (1 if is_plot_wide or count == 1 else unusual)
            worth *= 1 if width >= self._map.minimumSizeHint().width() else IMPOSSIBLE
            worth *= 1 + SPARE_WORTH * min(share, ROOMY_UPDATE) * is_beside
            plot = wide_plot if is_plot_wide else details.plot
            yield (
                worth,
                Arrangement(
                    is_beside, is_plot_wide, details.depth, details.update, plot, is_abreast
                ),
            )

    def _beside(self, update_width: int, height: int, with_plot: bool) -> _Details:
        count, needed = len(self._updates), self._update_height(update_width)
        room = height - (count - 1 + with_plot) * GAP
        update = min(needed, (room - self._least_plot()) // count) if with_plot else room // count
        comfort = self._comfort(update_width, update)
        return _Details(update_width, update, room - count * update, comfort)

    def _under(self, update_width: int, height: int, with_plot: bool) -> _Details:
        count, least_plot = len(self._updates), self._least_plot() * with_plot
        room = self.width() - (count - 1 + with_plot) * GAP
        update = max(update_width, room // (count + 1)) if with_plot else room // count
        wanted = max(self._update_height(update), least_plot, round(0.3 * height))
        depth, plot = min(wanted, round(0.48 * height)), room - count * update
        comfort = self._comfort(update, depth)
        if with_plot:
            least, roomy = (max(min(plot / (it * em(self)), 1), 0) for it in PLOT_WIDTHS)
            comfort *= least ** (2 * SCROLLING) * roomy**0.4
        return _Details(depth, update, plot, comfort)

    def _comfort(self, width: int, height: int) -> float:
        """1 for an update that is seen whole with its formula on one line, and less otherwise."""
        breadth = min(width / self._formula_width, 1)
        share = max(min(height / self._update_height(width), 1), 0.01)
        return breadth * share**0.5 * min(share / SMALLER_TYPE, 1) ** SCROLLING

    def _least_plot(self) -> int:
        return max(round(PLOT_HEIGHT * em(self)), self._plots.minimumSizeHint().height())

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
        stacked, abreast = (
            cell(width, (height - gaps) / count),
            cell((width - gaps) / count, height),
        )
        return max(stacked, abreast), abreast > stacked
