"""The live table of Q or V, linked to the canvas."""

import html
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
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from gridlab.gui.learn.table_numbers import WIDEST, decimals_for, number_text
from gridlab.gui.running.moment import Moment
from gridlab.gui.widgets.controls import em
from gridlab.gui.widgets.whole_columns import WholeColumnsTable
from gridlab.language import tr
from gridlab.pictures.color_scale import ColorScale, ScaleKind
from gridlab.pictures.colors import colors
from gridlab.pictures.scene import Entry
from gridlab.world import MDP

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
ROOT = QModelIndex()
RIGHT_ALIGNED = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
TYPE_SIZE = 0.92  # of the window's
PADDING = 6  # pixels in a column, beside its text
ALWAYS_IN_SIGHT, MOST_IN_SIGHT = 4, 9  # columns
LONGEST_NAME = 10  # ems. The tooltip has the rest
NAMES_MEASURED = 200  # at each end of the table


class TableModel(QAbstractTableModel):
    """A row for each state that has actions. An action that a state lacks is left blank."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.moment: Moment | None = None
        self.values: np.ndarray | None = None
        self.decimals: int | None = 2
        self.states = np.zeros(0, int)
        self.world: MDP | None = None
        self.action_labels: list[str] = []
        self._is_q = False

    def show_values(self, moment: Moment, values: np.ndarray | None) -> None:
        world, is_q = moment.snapshot.world, moment.snapshot.method.learns_q
        states, labels, is_reshaped = self.states, self.action_labels, is_q != self._is_q
        if world is not self.world:
            states = np.flatnonzero(world.has_actions)
            labels = ["\n".join(it.label.rsplit(" ", 1)) for it in world.actions]  # to be narrow
            is_reshaped |= self.world is None or world.table_layout != self.world.table_layout
            is_reshaped |= not np.array_equal(states, self.states)
        if is_reshaped:
            self.beginResetModel()
        self.moment, self.values, self.world = moment, values, world
        self.states, self.action_labels, self._is_q = states, labels, is_q
        self.decimals = 2 if values is None else decimals_for(values)
        if is_reshaped:
            self.endResetModel()

    def exists(self, states: np.ndarray) -> np.ndarray:
        """[state, column] for these states."""
        assert self.world is not None
        return self.world.allowed[states] if self._is_q else np.ones((len(states), 1), bool)

    def entry(self, index: Index) -> Entry:
        states = self.states[[index.row()]]
        is_action = self._is_q and self.exists(states)[0, index.column()]
        return int(states[0]), index.column() if is_action else None

    def index_of(self, entry: Entry) -> QModelIndex:
        row = int(np.searchsorted(self.states, entry[0]))
        is_listed = row < len(self.states) and self.states[row] == entry[0]
        return self.index(row, entry[1] or 0) if is_listed else QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.states)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.action_labels) if self._is_q else 1

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if role not in (ItemRole.DisplayRole, ItemRole.ToolTipRole) or self.values is None:
            return None
        state, action = self.entry(index)
        if self._is_q and action is None:
            return tr("This state has no such action") if role == ItemRole.ToolTipRole else ""
        value = float(self.values[state, index.column()])
        if role == ItemRole.ToolTipRole:
            return repr(value).replace("-", "−").replace("inf", "∞")
        return number_text(value, self.decimals)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = ItemRole.DisplayRole
    ) -> Any:
        if role not in (ItemRole.DisplayRole, ItemRole.ToolTipRole) or self.world is None:
            return None
        if side == Qt.Orientation.Horizontal:
            name = self.action_labels[section] if self._is_q else "V"
        else:
            name = self.world.state_label(self.states[section])
        return name if role == ItemRole.DisplayRole else f"<p>{html.escape(name)}</p>"


class _RowHeader(QHeaderView):
    """Qt would measure a thousand names at each change."""

    names_width = 0

    def sizeHint(self) -> QSize:
        return QSize(self.names_width, 0)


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
        self._names, self._column_width = _RowHeader(Qt.Orientation.Vertical, self), 1
        self.setModel(self.table_model)
        self.setVerticalHeader(self._names)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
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
        return self._column_width

    def width_for(self, columns: int) -> int:
        """With so many actions in sight. A table of V asks for the same, so that nothing moves."""
        beside = self._names.names_width + 2 * self.frameWidth()
        beside += self.verticalScrollBar().sizeHint().width()
        return beside + min(columns, len(self.table_model.action_labels)) * self._column_width

    def sizeHint(self) -> QSize:
        are_few = len(self.table_model.action_labels) <= MOST_IN_SIGHT
        columns = MOST_IN_SIGHT if are_few else ALWAYS_IN_SIGHT
        return QSize(self.width_for(columns), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        width = min(self.width_for(ALWAYS_IN_SIGHT), 26 * em(self))
        return QSize(width, 4 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paints straight from the arrays: a delegate would take five times as long."""
        model, height = self.table_model, self.verticalHeader().defaultSectionSize()
        if (moment := model.moment) is None or model.values is None:
            return
        first, c = max(self.rowAt(0), 0), colors()
        states = model.states[first : first + self.viewport().height() // height + 1]
        values, exists = model.values[states], model.exists(states)
        tried = moment.snapshot.tried[states] | (moment.truth == "exact")
        if self._less is not None:
            tried |= self._less.snapshot.tried[states]
        is_best = tried & _stands_out(values, exists) & (not self._is_difference)
        left = max(self.columnAt(0), 0)
        columns = slice(left, left + self.viewport().width() // self._column_width + 1)
        values, exists, tried, is_best = (it[:, columns] for it in (values, exists, tried, is_best))
        fills = np.where(tried, self._scale.rgb(values), c.hover.rgb())
        spans = [
            (self.columnViewportPosition(column), self.columnWidth(column))
            for column in range(left, left + values.shape[1])
        ]
        top, usual = self.rowViewportPosition(first), self.font()
        parts = np.argwhere(exists), *(it[exists] for it in (values, fills, tried, is_best))
        with QPainter(self.viewport()) as painter:
            for (row, column), value, fill, is_tried, is_strong in zip(
                *(it.tolist() for it in parts), strict=True
            ):
                entry, (x, width) = moment.entry(states[row], left + column), spans[column]
                rect = QRect(x, top + row * height, width - 1, height - 1)
                text = number_text(value, model.decimals)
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
        model, width_of = self.table_model, QFontMetrics(self._bold).horizontalAdvance
        assert model.world is not None
        ends = [*model.states[:NAMES_MEASURED], *model.states[-NAMES_MEASURED:]]
        name_width = self._names.fontMetrics().horizontalAdvance
        names = max((name_width(model.world.state_label(it)) for it in ends), default=0)
        actions = max(map(width_of, "\n".join(model.action_labels).split("\n"))) + PADDING
        self._names.names_width = min(names, LONGEST_NAME * em(self)) + 2 * PADDING
        # Qt would elide a name on two lines as if it stood on one.
        modes, is_cut = Qt.TextElideMode, actions > LONGEST_NAME * em(self)
        self.horizontalHeader().setTextElideMode(modes.ElideRight if is_cut else modes.ElideNone)
        self._column_width = max(width_of(WIDEST), min(actions, LONGEST_NAME * em(self))) + PADDING
        self.fit_columns()
        self.updateGeometry()


def _stands_out(values: np.ndarray, exists: np.ndarray) -> np.ndarray:
    """The best of each row, unless all are equal."""
    best = values.max(axis=1, keepdims=True, where=exists, initial=-np.inf)
    return (values == best) & (exists & (values < best)).any(axis=1, keepdims=True)


def _difference(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Two equal infinities differ by nothing."""
    return np.subtract(one, other, out=np.zeros_like(one), where=one != other)


def _mark_of(moment: Moment, entry: Entry) -> QColor | None:
    if entry in moment.updated:
        return colors().updated
    return (
        colors().source if entry in moment.sources or (entry[0], None) in moment.sources else None
    )
