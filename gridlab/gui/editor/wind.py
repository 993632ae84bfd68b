"""The wind of each column, as a row of numbers to type over."""

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QSizePolicy,
    QSpinBox,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from gridlab.gui.widgets.whole_columns import WholeColumnsTable
from gridlab.language import tr
from gridlab.pictures.colors import theme_changed
from gridlab.world.grid import MAX_SIDE, World


class WindRow(WholeColumnsTable):
    committed = Signal(int, int)  # a column and its wind; by the user, never by `show_wind`

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._shown: tuple[int, ...] = ()
        self.cells = QStandardItemModel(1, 0, self)
        self.setModel(self.cells)
        self.setProperty("role", "field")
        self.setAccessibleName(tr("Wind in each column"))
        self.setToolTip(tr("How many cells each column blows the agent up. Below 0, it blows down"))
        self.setItemDelegate(_Strength(self))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        triggers = self.EditTrigger
        self.setEditTriggers(triggers.AnyKeyPressed | triggers.EditKeyPressed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionsClickable(False)
        self.clicked.connect(self.edit)
        self.cells.itemChanged.connect(self._announce)
        theme_changed.connect(self._fit_type)
        self._fit_type()

    def show_wind(self, world: World) -> None:
        wind = world.wind or (0,) * world.width
        if wind == self._shown:
            return
        self._shown = wind
        self.cells.setColumnCount(world.width)
        self.cells.setHorizontalHeaderLabels([str(column) for column in range(world.width)])
        for column, strength in enumerate(wind):
            if item := self.cells.item(0, column):
                item.setData(strength, Qt.ItemDataRole.EditRole)
            else:
                item = QStandardItem()
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setData(strength, Qt.ItemDataRole.EditRole)
                self.cells.setItem(0, column, item)
        self.fit_columns()

    def narrowest_column(self) -> int:
        digits = max([3, *(len(str(strength)) for strength in self._shown)])
        return self.fontMetrics().horizontalAdvance("0" * digits) + 8

    def event(self, event: QEvent) -> bool:
        """A digit typed here is a wind, and not the shortcut of a tile."""
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.text().isdigit():
            event.accept()
            return True
        return super().event(event)

    def sizeHint(self) -> QSize:
        parts = (self.horizontalHeader(), self.horizontalScrollBar())
        return QSize(100, self.rowHeight(0) + sum(part.sizeHint().height() for part in parts) + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _fit_type(self) -> None:
        self.setRowHeight(0, self.fontMetrics().height() + 6)
        self.fit_columns()
        self.updateGeometry()

    def _announce(self, item: QStandardItem) -> None:
        if (strength := item.data(Qt.ItemDataRole.EditRole)) != self._shown[item.column()]:
            self.committed.emit(item.column(), strength)


class _Strength(QStyledItemDelegate):
    def createEditor(
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> QWidget:
        box = QSpinBox(parent)
        box.setProperty("role", "cell")
        box.setRange(-MAX_SIDE, MAX_SIDE)
        box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        box.setAccessibleName(tr("Wind in column {column}", column=index.column()))
        return box
