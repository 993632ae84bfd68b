"""The summary table: a row for each agent."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison
from gridlab.analysis.summary import summary
from gridlab.gui.compare.agents import agent_icon, row_style
from gridlab.language import tr
from gridlab.pictures.colors import theme_changed

ROWS_SHOWN = 5


class SummaryTable(QTableWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Summary"))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        theme_changed.connect(self._restyle)
        self._restyle()

    def show_summary(self, comparison: Comparison | None, measure: Measure, selected: int) -> None:
        with QSignalBlocker(self):
            if comparison is None:
                self.setRowCount(0)
                self.setColumnCount(0)
                return
            columns = summary(comparison, measure)
            titles = comparison.study.titles
            self.setRowCount(len(titles))
            self.setColumnCount(1 + len(columns))
            self._fill(0, tr("Agent"), "", titles, Qt.AlignmentFlag.AlignLeft)
            for place, column in enumerate(columns, 1):
                self._fill(place, *column, Qt.AlignmentFlag.AlignRight)
            self.selectRow(selected)
            self._restyle()

    def _fill(
        self, column: int, heading: str, meaning: str, cells: list[str], side: Qt.AlignmentFlag
    ) -> None:
        cells = cells + [""] * (self.rowCount() - len(cells))  # agents with no run finished yet
        items = [QTableWidgetItem(text) for text in (heading, *cells)]
        for item in items:
            item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            item.setToolTip(meaning or item.text())
        self.setHorizontalHeaderItem(column, items[0])
        for row, item in enumerate(items[1:]):
            self.setItem(row, column, item)
        metrics, header = self.fontMetrics(), self.horizontalHeader()
        widest = max(metrics.horizontalAdvance(item.text()) for item in items)
        header.resizeSection(column, max(widest + metrics.height(), self.width() // 10))
        mode = QHeaderView.ResizeMode
        header.setSectionResizeMode(column, mode.Fixed if column else mode.Stretch)

    def _restyle(self) -> None:
        if self.styleSheet() != row_style():
            self.setStyleSheet(row_style())
        for row in range(self.rowCount()):
            if item := self.item(row, 0):
                item.setIcon(agent_icon(row))
        line = self.fontMetrics().height() + 5
        self.horizontalHeader().setMinimumSectionSize(3 * line)
        self.verticalHeader().setMinimumSectionSize(line)
        self.verticalHeader().setDefaultSectionSize(line)
        rows = min(max(self.rowCount(), 2), ROWS_SHOWN)
        self.setFixedHeight((rows + 1) * line + 2 + self.horizontalScrollBar().sizeHint().height())
