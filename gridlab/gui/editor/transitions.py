"""The table in which a listed world is typed in. It is worked like a spreadsheet."""

import csv
import io

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QTableView,
    QToolButton,
    QWidget,
)

from gridlab.errors import InputError
from gridlab.files.cells import read_rows
from gridlab.files.transitions import COLUMNS, read_transitions, transitions_header
from gridlab.gui.document.document import Document
from gridlab.gui.editor.transitions_model import (
    DEVIATION,
    PROBABILITY,
    TransitionsModel,
    cell_text,
    with_cell,
)
from gridlab.gui.widgets.controls import Notice, em
from gridlab.gui.widgets.side_card import SideCard
from gridlab.language import tr
from gridlab.pictures.colors import theme_changed
from gridlab.world.listed import ListedMDP
from gridlab.world.listed_edits import next_row
from gridlab.world.table import Row

WIDTH_EMS = 35
MOST_TERMINALS = 6  # that are named
Key, Standard, Hint = Qt.Key, QKeySequence.StandardKey, QAbstractItemDelegate.EndEditHint
_CLIPBOARD_KEYS = (Standard.Copy, Standard.Cut, Standard.Paste, Standard.SelectAll)
_ERASING = (Key.Key_Delete, Key.Key_Backspace)


class TransitionsView(QTableView):
    def __init__(self, cells: TransitionsModel, parent: QWidget) -> None:
        super().__init__(parent)
        self.cells = cells
        self.setModel(cells)
        self.setProperty("role", "field")
        self.setAccessibleName(tr("Transitions"))
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        )
        theme_changed.connect(self.fit_columns)

    @property
    def chosen_rows(self) -> list[int]:
        rows = {index.row() for index in self.selectedIndexes()} or {self.currentIndex().row()}
        return sorted(row for row in rows if 0 <= row < len(self.cells.rows))

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.cells.index(min(row, len(self.cells.rows)), column))

    def insert_row(self) -> None:
        """Below the current one, as another outcome of the same action."""
        rows, chosen = list(self.cells.rows), self.chosen_rows
        place = chosen[-1] + 1 if chosen else len(rows)
        if chosen:
            pair = [row for row in rows if row[:2] == rows[place - 1][:2]]
            rows.insert(place, next_row(pair, 2))
            self.cells.set_rows(rows, tr("Add a transition"))
        self.go_to(place, 2 if chosen else 0)
        self.setFocus()

    def remove_rows(self) -> None:
        if chosen := set(self.chosen_rows):
            kept = [row for place, row in enumerate(self.cells.rows) if place not in chosen]
            self.cells.set_rows(kept, tr("Remove transitions"))
            self.go_to(min(chosen), 0)

    def copy(self) -> None:
        columns = sorted({index.column() for index in self.selectedIndexes()} & {*self._columns})
        lines = [
            [cell_text(self.cells.rows[row], it) for it in columns] for row in self.chosen_rows
        ]
        if len(lines) == len(self.cells.rows) and columns == self._columns:
            lines.insert(0, [COLUMNS[column] for column in columns])
        # A spreadsheet would run a name that begins so as a formula.
        lines = [
            [f"'{it}" if it.startswith(("=", "+", "@")) else it for it in row] for row in lines
        ]
        csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n").writerows(lines)
        QGuiApplication.clipboard().setText(text.getvalue())

    def paste(self) -> None:
        try:
            rows = self._with_pasted(QGuiApplication.clipboard().text())
            self.cells.set_rows(rows, tr("Paste transitions"))
        except InputError as error:
            self.cells.refused.emit(str(error))

    def _with_pasted(self, text: str) -> list[Row]:
        """A table with a header row takes the place of this one. Other cells go over those from
        the selection on."""
        if transitions_header(text):
            return read_transitions(text)[1]
        rows, chosen = list(self.cells.rows), self.selectedIndexes() or [self.cells.index(0, 0)]
        top, left = min(it.row() for it in chosen), min(it.column() for it in chosen)
        is_one_cell = not {*"\t\n"} & {*text.strip("\r\n")} and text.count(",") < 4
        block = [[text]] if is_one_cell else [cells for _, cells in read_rows(text) if any(cells)]
        if max(map(len, block), default=0) > DEVIATION - 1:  # whole rows
            pasted = read_transitions(text)[1]
            return [*rows[:top], *pasted, *rows[top + len(pasted) :]]
        if "\t" not in text and left < PROBABILITY:  # a column of names, which may have spaces
            block = [[line] for line in text.splitlines() if line.strip()]
        for place, cells in enumerate(block, top):
            row = rows[place] if place < len(rows) else next_row((), 0)
            for column, cell in zip(range(left, DEVIATION + 1), cells, strict=False):
                row = with_cell(row, column, cell)
            rows[place : place + 1] = [row]
        return rows

    def _erase(self) -> None:
        """Whole rows go, and single cells are emptied."""
        chosen, rows = self.selectedIndexes(), list(self.cells.rows)
        if {*self._columns} <= {index.column() for index in chosen}:
            self.remove_rows()
            return
        for index in (it for it in chosen if it.row() < len(rows)):
            rows[index.row()] = with_cell(rows[index.row()], index.column(), "")
        self.cells.set_rows(rows, tr("Edit a transition"))

    def event(self, event: QEvent) -> bool:
        """What is typed here is no shortcut of the window's."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_typed = event.text().strip() and event.text().isprintable()
            is_typed = is_typed and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if is_typed or event.key() in _ERASING or any(map(event.matches, _CLIPBOARD_KEYS)):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Standard.Paste):
            self.paste()
        elif event.matches(Standard.Copy):
            self.copy()
        elif event.matches(Standard.Cut):
            self.copy()
            self._erase()
        elif event.key() in _ERASING:
            self._erase()
        elif (
            event.key() in (Key.Key_Return, Key.Key_Enter)
            and self.state() != self.State.EditingState
        ):
            self._go_down()
        elif event.key() == Key.Key_Escape:  # since Tab stays in the table
            self.setTabKeyNavigation(False)
            self.focusNextChild()
            self.setTabKeyNavigation(True)
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Tab only moves on, so that a probability or a reward can be left as it is."""
        super().closeEditor(editor, Hint.NoHint)
        steps = {
            Hint.EditNextItem: self.CursorAction.MoveNext,
            Hint.EditPreviousItem: self.CursorAction.MovePrevious,
        }
        if hint in steps:
            self.setCurrentIndex(self.moveCursor(steps[hint], Qt.KeyboardModifier.NoModifier))
        elif hint == Hint.SubmitModelCache:
            self._go_down()

    def _go_down(self) -> None:
        """Enter goes to a blank name in this row, or else down. A new row begins at the left."""
        rows, row, column = self.cells.rows, self.currentIndex().row(), self.currentIndex().column()
        if 0 <= row < len(rows) and "" in rows[row][column + 1 : PROBABILITY]:
            self.go_to(row, rows[row].index("", column + 1))
        else:
            self.go_to(row + 1, column if row + 1 < len(rows) else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    @property
    def _columns(self) -> list[int]:
        return [column for column in range(DEVIATION + 1) if not self.isColumnHidden(column)]

    def needed_widths(self) -> dict[int, int]:
        header = self.horizontalHeader()
        return {
            column: max(
                header.sectionSizeHint(column), min(self.sizeHintForColumn(column), 14 * em(self))
            )
            for column in self._columns
        }

    def fit_columns(self) -> None:
        """The names share what room is left."""
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        widths = self.needed_widths()
        spare = max(self.viewport().width() - sum(widths.values()), 0)
        for column, width in widths.items():
            self.setColumnWidth(column, width + (spare // PROBABILITY) * (column < PROBABILITY))


class TransitionsTable(SideCard):
    least_lines, growth = 22, 6.0

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(tr("Transitions"), parent)
        self._world: ListedMDP | None = None
        self.cells = TransitionsModel(document, self)
        self.view = TransitionsView(self.cells, self)
        self.add = self._button(
            tr("Add outcome"), tr("Another outcome of the selected row's action")
        )
        self.remove = self._button(tr("Remove"), tr("Remove the selected rows"))
        self.noisy = QCheckBox(tr("Noisy rewards"), self)
        self.noisy.setToolTip(tr("Show a column for the standard deviation of a normal reward"))
        self.notice = Notice("info", self)

        buttons, layout = QHBoxLayout(), self.body
        buttons.addWidget(self.add)
        buttons.addWidget(self.remove)
        buttons.addStretch()
        buttons.addWidget(self.noisy)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.notice)
        layout.addLayout(buttons)
        self.setFocusProxy(self.view)

        self.add.clicked.connect(self.view.insert_row)
        self.remove.clicked.connect(self.view.remove_rows)
        self.noisy.toggled.connect(self._show_columns)
        self.cells.refused.connect(self.notice.say)
        self.view.selectionModel().currentChanged.connect(self._advise)

    def show_world(self, world: ListedMDP | None) -> None:
        if world is self._world:
            return
        self._world = world
        self.cells.show_world(world)
        has_noise = any(len(row) > DEVIATION for row in self.cells.rows)
        self.noisy.setChecked(has_noise or self.noisy.isChecked())
        self.noisy.setEnabled(not has_noise)
        self._show_columns()
        self._advise()

    def start_over(self) -> None:
        self.view.reset()  # which drops what was being typed into the world before
        self.noisy.setChecked(False)
        self.view.go_to(0, 0)

    def minimumSizeHint(self) -> QSize:
        """The same whatever is typed, so that nothing moves."""
        return QSize(WIDTH_EMS * em(self), super().minimumSizeHint().height())

    def _show_columns(self) -> None:
        self.view.setColumnHidden(DEVIATION, not self.noisy.isChecked())
        self.view.fit_columns()

    def _advise(self) -> None:
        """On the current row, if it is marked. One that is being filled in is not at fault."""
        rows, place = self.cells.rows, self.view.currentIndex().row()
        faults = self._world.faults if self._world else ()
        fault = self.cells.fault_of(place) or next(iter(faults), None)
        if not rows or (0 <= place < len(rows) and "" in rows[place][:PROBABILITY]):
            self.notice.say(
                tr(
                    "Type a row for each outcome, with Tab between the cells, or paste rows from a "
                    "spreadsheet. A state with no rows of its own ends the episode."
                )
            )
        else:
            self.notice.say(str(fault or self._terminals))
        self.remove.setEnabled(bool(rows))

    @property
    def _terminals(self) -> str:
        """A misspelt next state is one of these, and nothing else would show it."""
        if (world := self._world) is None or world.has_actions.all():
            return ""
        ends = (~world.has_actions).nonzero()[0].tolist()
        names = [*map(world.state_label, ends[:MOST_TERMINALS]), *"…"[: len(ends) > MOST_TERMINALS]]
        return tr("With no rows, these end the episode: {names}", names=", ".join(names))

    def _button(self, text: str, tip: str) -> QToolButton:
        button = QToolButton(self)
        button.setText(text)
        button.setToolTip(tip)
        button.setAccessibleName(text)
        return button
