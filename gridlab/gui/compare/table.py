"""The summary table: a row for each curve."""

import re
from bisect import bisect
from itertools import accumulate

from PySide6.QtCore import QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from gridlab.analysis.summary import Column
from gridlab.gui.compare.agents import agent_icon, row_style
from gridlab.language import tr
from gridlab.pictures.colors import theme_changed

_INTERVAL = re.compile(r" ± [^*]*| \(.*\)")


class SummaryTable(QTableWidget):
    """Nothing in it is ever cut. Short of room, it leaves the intervals to the tooltips, and then
    leaves out whole columns from the right."""

    fitted = Signal(list, bool)  # the headings of those columns, and whether any interval shows

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._columns: list[Column] = []
        self._height_limit = 0
        self.setAccessibleName(tr("Summary"))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        theme_changed.connect(self._fill)
        self._fill()

    def show_summary(self, titles: list[str], columns: list[Column]) -> None:
        blanks = [""] * len(titles)  # for the curves with no run finished yet
        padded = (it._replace(cells=(it.cells + blanks)[: len(titles)]) for it in columns)
        self._columns = [Column(tr("Agent"), "", titles), *padded] if titles else []
        self._fill()

    def limit_height(self, height: int) -> None:
        """Rows beyond it scroll, but two are always in sight."""
        self._height_limit = height
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fill()

    def _fill(self) -> None:
        if self.styleSheet() != row_style():
            self.setStyleSheet(row_style())
        shown, widths = self._fitted()
        with QSignalBlocker(self):
            selected = self.currentRow()
            self.setRowCount(len(shown[0].cells) if shown else 0)
            self.setColumnCount(len(shown))
            for place, (column, width) in enumerate(zip(shown, widths, strict=True)):
                self._fill_column(place, column)
                self.setColumnWidth(place, width)
            self.selectRow(selected)
        line = self.fontMetrics().height() + 5
        self.verticalHeader().setMinimumSectionSize(line)
        heights = [self._height_of(name, widths[0]) for it in shown[:1] for name in it.cells]
        for row, height in enumerate(heights):
            self.setRowHeight(row, height)
        header = self.horizontalHeader().sizeHint().height() or line
        rows = max(2, bisect(list(accumulate(heights)), self._height_limit))
        self.setFixedHeight(header + max(sum(heights[:rows]), line) + 2)
        has_intervals = any(_INTERVAL.search(cell) for it in shown[1:] for cell in it.cells)
        self.fitted.emit([column.heading for column in self._columns[len(shown) :]], has_intervals)

    def _height_of(self, name: str, width: int) -> int:
        room = QRect(0, 0, width - self._padding * 3, 0)
        wrapped = self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, name)
        return max(wrapped.height(), self.fontMetrics().height()) + 5

    @property
    def _padding(self) -> int:
        return max(self.fontMetrics().height(), 18)

    def _fitted(self) -> tuple[list[Column], list[int]]:
        """The columns that fit, and their widths. Very long names wrap."""
        if not (columns := self._columns):
            return [], []
        room = self.viewport().width()
        names = min(self._widths(columns[:1])[0], room // 2)
        numbers = columns[1:]
        if names + sum(self._widths(numbers)) > room:
            numbers = [
                it._replace(cells=[_INTERVAL.sub("", c) for c in it.cells]) for it in numbers
            ]
        widths = self._widths(numbers)
        while widths and names + sum(widths) > room:
            widths.pop()
        spare = (room - names - sum(widths)) // (len(widths) + 1)
        widths = [width + spare for width in widths]
        return [columns[0], *numbers[: len(widths)]], [room - sum(widths), *widths]

    def _widths(self, columns: list[Column]) -> list[int]:
        metrics = self.fontMetrics()
        return [
            max(map(metrics.horizontalAdvance, (column.heading, *column.cells)))
            + (self._padding if column.meaning else self._padding * 3 + 2)  # names have an icon
            for column in columns
        ]

    def _fill_column(self, place: int, column: Column) -> None:
        side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
        heading, *items = (QTableWidgetItem(text) for text in (column.heading, *column.cells))
        for item in (heading, *items):
            item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        heading.setToolTip(column.meaning)
        self.setHorizontalHeaderItem(place, heading)
        for row, item in enumerate(items):
            if place:
                item.setToolTip(f"{self._columns[place].cells[row]}\n{column.meaning}")
            else:
                item.setIcon(agent_icon(row))
            self.setItem(row, place, item)
