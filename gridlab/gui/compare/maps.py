"""The widget that shows a small map for each agent."""

from functools import reduce

from PySide6.QtCore import QRectF, QSizeF, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gridlab.language import tr
from gridlab.pictures.colors import theme_changed
from gridlab.pictures.painting import lay_out
from gridlab.pictures.small_maps import SmallMap, arrange, least_height, map_part, paint_map


class Maps(QWidget):
    arrows_shown = Signal(bool)  # small cells have no room for them

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.maps: list[SmallMap] = []
        self.setAccessibleName(tr("Each agent's map"))
        theme_changed.connect(self._redraw)

    def show_maps(self, maps: list[SmallMap]) -> None:
        self.maps = maps
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.maps:
            return
        with QPainter(self) as painter:
            rects = arrange(self.maps, QSizeF(self.size()))
            extent = reduce(QRectF.united, rects)
            spare = QRectF(self.rect()).center() - extent.center()
            for rect, small in zip(rects, self.maps, strict=True):
                rect.translate(spare)
                if rect.intersects(event.rect()):
                    paint_map(painter, rect, small)

    def _fit(self) -> None:
        maps = self.maps
        self.setMinimumHeight(least_height(maps, self.width()) if maps else 0)
        rects = arrange(maps, QSizeF(self.size())) if maps else []
        self.arrows_shown.emit(
            any(
                lay_out(map_part(rect, small), small.scene, self.devicePixelRatioF()).shows_policy
                for rect, small in zip(rects, maps, strict=True)
                if small.scene.arrows is not None
            )
        )

    def _redraw(self) -> None:
        self.update()
