"""The live table of Q or V, linked to the canvas."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from gridlab.engine.wording.notation import cell_name
from gridlab.gui.canvas.scene import Entry
from gridlab.gui.running.moment import Moment
from gridlab.gui.theme import ColorScale, ScaleKind, colors, faded
from gridlab.language import format_number, tr
from gridlab.world import World

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    """A row for each cell in which the agent acts."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.moment: Moment | None = None
        self.values: np.ndarray | None = None
        self.states = np.zeros(0, int)
        self.decimals = 2
        self._world: World | None = None
        self._headings: list[str] = []

    def show_moment(self, moment: Moment) -> None:
        snapshot, world = moment.snapshot, moment.snapshot.world
        headings = [it.arrow for it in world.actions] if snapshot.method.learns_q else ["V"]
        states = self.states if world is self._world else np.flatnonzero(world.acts)
        is_reshaped = headings != self._headings or not np.array_equal(states, self.states)
        if is_reshaped:
            self.beginResetModel()
        self.moment, self.values = moment, moment.compared(snapshot.table, "table")
        self.states, self._world, self._headings = states, world, headings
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
        value = self.values[self.states[index.row()], index.column()]
        return format_number(value, self.decimals if role == ItemRole.DisplayRole else None)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = ItemRole.DisplayRole
    ) -> Any:
        if role != ItemRole.DisplayRole or self._world is None:
            return None
        if side == Qt.Orientation.Horizontal:
            return self._headings[section]
        return cell_name(self._world, self.states[section])


class _Painter(QStyledItemDelegate):
    """Paints straight from the arrays: asking the model for each role costs ten times as much."""

    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._model = table.table_model
        self.scale = ColorScale()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, c = self._model, colors()
        moment, values = model.moment, model.values
        if moment is None or values is None:
            return
        snapshot, entry, column = moment.snapshot, model.entry(index), index.column()
        state, rect = entry[0], option.rect.adjusted(0, 0, -1, -1)
        row = values[state].tolist()
        ink, is_strong = c.ink, len(row) > 1 and row[column] == max(row) > min(row)
        fill: QColor
        if entry in moment.updated:
            fill, ink, is_strong = c.updated, c.on_accent, True
        elif entry in moment.sources or (state, None) in moment.sources:
            fill, ink, is_strong = c.source, c.on_accent, True
        elif moment.truth == "exact" or snapshot.tried[state, column]:
            fill = faded(self.scale.color(row[column]), 0.8)
        else:
            fill, ink, is_strong = c.hover, c.faint, False
        painter.fillRect(rect, fill)
        if moment.selection in (entry, (state, None)):
            painter.setPen(c.ink)
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
            painter.drawRect(rect.adjusted(1, 1, -2, -2))
        font = QFont(option.font)
        font.setBold(is_strong and (moment.truth != "difference" or ink is c.on_accent))
        painter.setFont(font)
        painter.setPen(ink)
        width_of = painter.fontMetrics().horizontalAdvance
        for decimals in range(model.decimals, -1, -1):
            if width_of(text := format_number(row[column], decimals)) + 4 <= rect.width():
                break
        # Shapes tell the two marked entries apart where colours cannot.
        if ink is c.on_accent and width_of(text) + 14 < rect.width():
            sign = "▸" if fill is c.updated else "◦"
            painter.drawText(rect.adjusted(3, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, sign)
        alignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(rect.adjusted(0, 0, -3, 0), alignment, text)


class Table(QTableView):
    selected = Signal(object)  # an Entry, by the user

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.table_model = TableModel(self)
        self._painter = _Painter(self)
        self._is_following = False
        self._revealed: Entry | None = None
        self.setModel(self.table_model)
        self.setItemDelegate(self._painter)
        self.setAccessibleName(tr("Table of values"))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table_model.modelReset.connect(self._fit_columns)
        self.clicked.connect(self._announce)

    def show_moment(self, moment: Moment, scale: ColorScale | None, follow: bool) -> None:
        """`scale` is the canvas's, if it shows the same numbers. With `follow`, the entry that was
        just changed is scrolled into view."""
        model = self.table_model
        model.show_moment(moment)
        if scale is None and model.values is not None:
            kind: ScaleKind = "difference" if moment.truth == "difference" else "values"
            scale = ColorScale.fit(model.values[model.states], kind, self._painter.scale)
        self._painter.scale = scale or ColorScale()
        model.decimals = max(self._painter.scale.decimals, 2)
        self._is_following = True
        if moment.selection != self._revealed:
            self._revealed = moment.selection
            self.setCurrentIndex(model.index_of(moment.selection) if moment.selection else ROOT)
        elif follow and moment.updated and moment.selection is None:
            self.scrollTo(model.index_of(moment.updated[0]))
        self._is_following = False
        self.viewport().update()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        # Gaining the focus picks a first entry, which is not the user's choice.
        if previous.isValid():
            self._announce(current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _announce(self, index: Index) -> None:
        if index.isValid() and not self._is_following:
            self.selected.emit(self.table_model.entry(index))

    def _fit_columns(self) -> None:
        narrowest = self.fontMetrics().horizontalAdvance("−10.00") + 7
        columns = max(self.table_model.columnCount(), 1)
        self.horizontalHeader().setDefaultSectionSize(
            max(narrowest, self.viewport().width() // columns)
        )
