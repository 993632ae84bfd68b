"""A table that never shows a part of a column or of a row, since a cut number is another number."""

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget


class WholeColumnsTable(QTableView):
    """As many equal columns as fit share the width, and the others scroll in one by one."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setWordWrap(False)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(1)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
        header.sectionCountChanged.connect(self.fit_columns)

    def setModel(self, model: QAbstractItemModel | None) -> None:
        super().setModel(model)
        if model is not None:
            model.modelReset.connect(self.fit_columns)

    def narrowest_column(self) -> int:
        """By default, what the widest heading or cell needs."""
        header = self.horizontalHeader()
        widths = (
            max(self.sizeHintForColumn(column), header.sectionSizeHint(column))
            for column in range(header.count())
        )
        return max(widths, default=1)

    def fit_columns(self) -> None:
        header, room = self.horizontalHeader(), self.viewport().width()
        in_sight = max(min(room // self.narrowest_column(), header.count()), 1)
        width, spare = divmod(room, in_sight)
        # The spare pixels repeat, so that any `in_sight` neighbours fill the room exactly.
        for column in range(header.count()):
            header.resizeSection(column, width + (column % in_sight < spare))
        self.updateGeometries()
        header.setOffsetToSectionPosition(self.horizontalScrollBar().value())

    def fit_rows(self) -> None:
        """The heading takes up what is left by whole rows."""
        header, row = self.horizontalHeader(), self.verticalHeader().defaultSectionSize()
        least = header.sizeHint().height()
        spare = (self.viewport().height() + header.height() - least) % row
        if header.minimumHeight() != least + spare:
            header.setFixedHeight(least + spare)
            self.updateGeometries()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()
