"""The live table of Q or V, linked to the canvas."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QTableView,
    QWidget,
)

from gridlab.engine.wording.notation import cell_name
from gridlab.gui.learn.table_numbers import WIDEST, row_texts
from gridlab.gui.running.moment import Moment
from gridlab.gui.widgets.whole_columns import WholeColumnsTable
from gridlab.language import tr
from gridlab.methods.policies import greedy_mask
from gridlab.pictures.color_scale import ColorScale, ScaleKind
from gridlab.pictures.colors import colors
from gridlab.pictures.scene import Entry
from gridlab.world.grid import World

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
ROOT = QModelIndex()
RIGHT_ALIGNED = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
TYPE_SIZE = 0.92  # of the window's
PADDING = 6  # pixels in a column, beside its text
ALWAYS_IN_SIGHT = 4  # columns
MOST_SPARE_DIGITS = 2  # in a column that has been made wider


class TableModel(QAbstractTableModel):
    """A row for each cell in which the agent acts."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.moment: Moment | None = None
        self.values: np.ndarray | None = None
        self.states = np.zeros(0, int)
        self.length = len(WIDEST)  # of the longest text that a column has room for
        self.world: World | None = None
        self._headings: list[str] = []

    def show_values(self, moment: Moment, values: np.ndarray | None) -> None:
        snapshot, world = moment.snapshot, moment.snapshot.world
        headings = [it.label for it in world.actions] if snapshot.method.learns_q else ["V"]
        states = self.states if world is self.world else np.flatnonzero(world.has_actions)
        is_reshaped = headings != self._headings or not np.array_equal(states, self.states)
        if is_reshaped:
            self.beginResetModel()
        self.moment, self.values = moment, values
        self.states, self.world, self._headings = states, world, headings
        if is_reshaped:
            self.endResetModel()

    def entry(self, index: Index) -> Entry:
        return int(self.states[index.row()]), index.column() if len(self._headings) > 1 else None

    def index_of(self, entry: Entry) -> QModelIndex:
        row = int(np.searchsorted(self.states, entry[0]))
        is_listed = row < len(self.states) and self.states[row] == entry[0]
        return self.index(row, entry[1] or 0) if is_listed else QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.states)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if role not in (ItemRole.DisplayRole, ItemRole.ToolTipRole) or self.values is None:
            return None
        row = self.values[self.states[index.row()]].tolist()
        if role == ItemRole.ToolTipRole:
            return repr(row[index.column()]).replace("-", "−").replace("inf", "∞")
        return row_texts(tuple(row), self.length)[index.column()]

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = ItemRole.DisplayRole
    ) -> Any:
        if role != ItemRole.DisplayRole or self.world is None:
            return None
        if side == Qt.Orientation.Horizontal:
            return self._headings[section]
        return cell_name(self.world, self.states[section])


class _RowHeader(QHeaderView):
    def sizeHint(self) -> QSize:
        """The last cell's name is the longest. Qt would measure a thousand of them."""
        model = self.model()
        assert isinstance(model, TableModel)
        longest = cell_name(model.world, model.world.size - 1) if model.world else ""
        return QSize(self.fontMetrics().horizontalAdvance(longest) + 10, 0)


class ValueTable(WholeColumnsTable):
    selected = Signal(object)  # an Entry, by the user

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.table_model = TableModel(self)
        self._less: Moment | None = None
        self._is_difference = False
        self._scale = ColorScale()
        self._is_following = False
        self._revealed: Entry | None = None
        self.setAccessibleName(tr("Table of values"))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        font = QFont(self.font())
        font.setPointSizeF(TYPE_SIZE * font.pointSizeF())
        self.setFont(font)
        self._bold = QFont(font)
        self._bold.setBold(True)
        self.setModel(self.table_model)
        self.setVerticalHeader(_RowHeader(Qt.Orientation.Vertical, self))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table_model.modelReset.connect(self._measure_again)
        self.clicked.connect(self._announce)

    def show_moment(
        self, moment: Moment, scale: ColorScale | None, follow: bool, less: Moment | None = None
    ) -> None:
        """`scale` is the canvas's, if it shows the same numbers. With `follow`, the entry that was
        just changed is scrolled into view. `less` is a run whose table is taken from this one."""
        model = self.table_model
        is_new_run = (
            model.moment is None
            or model.moment.frame.history.version != moment.frame.history.version
        )
        values = moment.compared(moment.snapshot.shown_table, "table")
        if less is not None:
            other = less.compared(less.snapshot.shown_table, "table")
            values = None if values is None or other is None else _difference(values, other)
        self._less, self._is_difference = less, less is not None or moment.truth == "difference"
        model.show_values(moment, values)
        if scale is None and model.values is not None:
            kind: ScaleKind = "difference" if self._is_difference else "values"
            scale = ColorScale.fit(model.values[model.states], kind, self._scale)
        self._scale = scale or ColorScale()
        self._is_following = True
        if moment.selection != self._revealed:
            self._revealed = moment.selection
            self.setCurrentIndex(model.index_of(moment.selection) if moment.selection else ROOT)
            self.scrollTo(self.currentIndex())
        elif follow and moment.updated and moment.selection is None:
            self.scrollTo(model.index_of(moment.updated[0]))
        elif is_new_run and moment.snapshot.t == 0 and moment.selection is None:
            self.scrollToTop()
        self._is_following = False
        self.viewport().update()

    def narrowest_column(self) -> int:
        return QFontMetrics(self._bold).horizontalAdvance(WIDEST) + PADDING

    def width_for(self, columns: int) -> int:
        """With so many of its columns in sight."""
        beside = self.verticalHeader().sizeHint().width() + 2 * self.frameWidth()
        beside += self.verticalScrollBar().sizeHint().width()
        return beside + min(columns, self.table_model.columnCount()) * self.narrowest_column()

    def sizeHint(self) -> QSize:
        return QSize(self.width_for(self.table_model.columnCount()), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(self.width_for(ALWAYS_IN_SIGHT), 4 * self.fontMetrics().height())

    def fit_columns(self) -> None:
        super().fit_columns()
        spare = self.columnWidth(0) - 1 - self.narrowest_column()
        digits = spare // QFontMetrics(self._bold).horizontalAdvance("0")
        self.table_model.length = len(WIDEST) + min(max(digits, 0), MOST_SPARE_DIGITS)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paints straight from the arrays: a delegate would take five times as long."""
        model, height = self.table_model, self.verticalHeader().defaultSectionSize()
        if (moment := model.moment) is None or model.values is None:
            return
        first, c = max(self.rowAt(0), 0), colors()
        states = model.states[first : first + self.viewport().height() // height + 1]
        values = model.values[states]
        tried = moment.snapshot.tried[states] | (moment.truth == "exact")
        if self._less is not None:
            tried |= self._less.snapshot.tried[states]
        fills = np.where(tried, self._scale.rgb(values), c.hover.rgb())
        is_best = tried & greedy_mask(values) & ~greedy_mask(-values) & (not self._is_difference)
        texts = [text for row in values.tolist() for text in row_texts(tuple(row), model.length)]
        columns = range(values.shape[1])
        spans = [(self.columnViewportPosition(it), self.columnWidth(it)) for it in columns]
        top, usual = self.rowViewportPosition(first), self.font()
        cells = zip(texts, *(it.ravel().tolist() for it in (fills, tried, is_best)), strict=True)
        with QPainter(self.viewport()) as painter:
            for place, (text, fill, is_tried, is_strong) in enumerate(cells):
                row, column = divmod(place, len(columns))
                entry, (left, width) = moment.entry(states[row], column), spans[column]
                rect = QRect(left, top + row * height, width - 1, height - 1)
                mark = _mark_of(moment, entry)
                painter.fillRect(rect, mark or QColor(fill))
                painter.setFont(self._bold if mark or is_strong else usual)
                painter.setPen(c.on_accent if mark else c.ink if is_tried else c.faint)
                painter.drawText(rect.adjusted(0, 0, -3, 0), RIGHT_ALIGNED, text)
                # Dashes tell the source from the updated entry, as on the canvas.
                if mark is c.source:
                    painter.setPen(QPen(c.on_accent, 1, Qt.PenStyle.DashLine))
                    for y in (rect.top() + 1, rect.bottom() - 1):  # a side would read as a digit
                        painter.drawLine(rect.left(), y, rect.right(), y)
                if moment.selection in (entry, (entry[0], None)):
                    painter.setPen(QPen(c.ink, 2))
                    painter.drawRect(rect.adjusted(1, 1, -1, -1))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        # Gaining the focus picks a first entry, which is not the user's choice.
        if previous.isValid():
            self._announce(current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_rows()
        if moment := self.table_model.moment:
            for entry in [moment.selection] if moment.selection else moment.updated:
                self.scrollTo(self.table_model.index_of(entry))

    def _announce(self, index: Index) -> None:
        if index.isValid() and not self._is_following:
            self.selected.emit(self.table_model.entry(index))

    def _measure_again(self) -> None:
        self.updateGeometry()


def _difference(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Two equal infinities differ by nothing."""
    return np.subtract(one, other, out=np.zeros_like(one), where=one != other)


def _mark_of(moment: Moment, entry: Entry) -> QColor | None:
    if entry in moment.updated:
        return colors().updated
    return (
        colors().source if entry in moment.sources or (entry[0], None) in moment.sources else None
    )
