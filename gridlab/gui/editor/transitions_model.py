"""The rows of a listed world as a table's model. Every change is an edit of the document."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from gridlab.errors import InputError
from gridlab.files.transitions import typed_amount
from gridlab.gui.document.document import Document
from gridlab.language import tr
from gridlab.pictures.colors import colors
from gridlab.world.listed import ListedMDP
from gridlab.world.listed_edits import next_row, with_rows
from gridlab.world.mdp import written
from gridlab.world.names import typed_name
from gridlab.world.table import Row
from gridlab.world.table_faults import COLUMNS, RowFault

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
PROBABILITY, REWARD, DEVIATION = 3, 4, 5


def cell_text(row: Row, column: int) -> str:
    cell = row[column] if column < len(row) else ""
    return f"{cell + 0.0:.12g}" if isinstance(cell, float) else written(cell)


def with_cell(row: Row, column: int, text: str) -> Row:
    cells = [*row, ""][:6]
    cells[column] = typed_name(text) if column < PROBABILITY else typed_amount(text)
    if cells[REWARD] == "":
        cells[REWARD] = 0.0
    return tuple(cells[: DEVIATION + (cells[DEVIATION] != "")])


class TransitionsModel(QAbstractTableModel):
    """After the world's rows comes a blank one, in which to type the next."""

    refused = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.rows: Sequence[Row] = ()
        self._faults: dict[int, RowFault] = {}

    def show_world(self, world: ListedMDP | None) -> None:
        """Without a reset, which would lose the place at which the user is typing."""
        rows, before = world.rows if world else (), len(self.rows)
        faults = reversed(world.faults if world else ())
        self._faults = {row: fault for fault in faults for row in fault.rows}
        if len(rows) > before:
            self.beginInsertRows(QModelIndex(), before + 1, len(rows))
            self.rows = rows
            self.endInsertRows()
        elif len(rows) < before:
            self.beginRemoveRows(QModelIndex(), len(rows) + 1, before)
            self.rows = rows
            self.endRemoveRows()
        self.rows = rows
        self.dataChanged.emit(self.index(0, 0), self.index(len(rows), DEVIATION))
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(rows))

    def set_rows(self, rows: Sequence[Row], name: str) -> None:
        world = self._document.world
        assert isinstance(world, ListedMDP)
        try:
            if list(rows) != list(self.rows):
                self._document.edit_world(with_rows(world, rows), name)
        except InputError as error:
            self.refused.emit(str(error))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows) + 1

    def columnCount(self, parent: Index | None = None) -> int:
        return len(COLUMNS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            looks = {Role.DisplayRole: tr(COLUMNS[section]), Role.TextAlignmentRole: _side(section)}
        elif section in self._faults:
            looks = {Role.DisplayRole: f"! {section + 1}", Role.ForegroundRole: colors().warning}
        else:
            looks = {Role.DisplayRole: str(section + 1) if section < len(self.rows) else "+"}
        return looks.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        if role == Role.TextAlignmentRole:
            return _side(column)
        if row >= len(self.rows):
            return None
        if role in (Role.DisplayRole, Role.EditRole):
            text = cell_text(self.rows[row], column)
            return text.replace("-", "−") if column >= PROBABILITY else text
        if (fault := self._faults.get(row)) and fault.column == column:
            looks = {
                Role.BackgroundRole: colors().warning_soft,
                Role.ForegroundRole: colors().warning,
            }
            return looks.get(Role(role))
        return None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        place, column, rows = index.row(), index.column(), list(self.rows)
        if value == (self.data(index, Role.EditRole) or ""):
            return True  # what is shown may be rounded
        row = rows[place] if place < len(rows) else next_row(rows, column)
        is_new_pair = column == 1 and row[1] == "" and row[PROBABILITY] == 1
        row = with_cell(row, column, value)
        if is_new_pair:  # a further outcome of an action is offered the probability that is left
            others = [it for it in rows[:place] if it[:2] == row[:2]]
            row = (*row[:PROBABILITY], next_row(others, 2)[PROBABILITY], *row[REWARD:])
        rows[place : place + 1] = [row]
        self.set_rows(rows, tr("Edit a transition"))
        return True

    def fault_of(self, row: int) -> RowFault | None:
        return self._faults.get(row)


def _side(column: int) -> Any:
    return (Align.AlignLeft if column < PROBABILITY else Align.AlignRight) | Align.AlignVCenter
