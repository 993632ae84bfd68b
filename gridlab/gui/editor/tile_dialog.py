"""Defines a tile, changes one, or removes one."""

from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from gridlab.errors import InputError
from gridlab.gui.document.document import Document
from gridlab.gui.widgets.controls import Chooser, Form, Notice, dialog_buttons
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import tr
from gridlab.pictures.map.wording import tile_name
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.grid import Cell, Tile, World, edits
from gridlab.world.grid.tiles import BUILT_IN_TILES


class TileDialog(QDialog):
    """`symbol` is None for a new tile."""

    defined = Signal(str)

    def __init__(self, document: Document, symbol: str | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tile_name(symbol) if symbol else tr("New tile"))
        world = document.world
        assert isinstance(world, World)
        self._document, self._world = document, world
        self._built_in = BUILT_IN_TILES.get(symbol or "")
        thens = {
            "stay": tr("The agent stays here"),
            "end": tr("The episode ends"),
            "start": tr("Back to start, and the episode goes on"),
            "jump": tr("Jump to a cell"),
        }
        if self._built_in:  # a file can change a built-in tile's fields, but not take them away
            del thens["stay"]
        self.symbol = Chooser({s: s for s in ([symbol] if symbol else edits.unused_symbols(world))})
        self.pays = QCheckBox(tr("Pays a reward of its own"))
        self.reward = NumberBox(-MAX_REWARD, MAX_REWARD)
        self.then = Chooser(thens)
        self.row = NumberBox(0, world.height - 1, whole=True)
        self.column = NumberBox(0, world.width - 1, whole=True)
        self.when = Chooser({"enter": tr("On entering it"), "leave": tr("On leaving it")})
        self.notice = Notice()

        form = self._form = Form()
        form.add(tr("Letter"), self.symbol, tr("What stands for this tile on the map"))
        form.addRow("", self.pays)
        form.add(tr("Reward"), self.reward, tr("Paid instead of the step or bump reward"))
        form.add(tr("Then"), self.then, tr("What happens to the agent"))
        form.add(tr("To row"), self.row, tr("Rows count from 0 at the top"))
        form.add(tr("To column"), self.column, tr("Columns count from 0 at the left"))
        form.add(
            tr("Acts"),
            self.when,
            tr("On leaving, the agent stands here first, and then any action sets the tile off"),
        )
        form.setRowVisible(self.symbol, symbol is None)
        self.buttons = dialog_buttons(self, tr("OK"))
        if symbol:
            self._add_undoing_button()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 14)
        layout.setSpacing(12)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        layout.addLayout(form)
        layout.addWidget(self.notice)
        layout.addWidget(self.buttons)

        self.reward.lineEdit().textEdited.connect(self._tick_pays)
        self.reward.committed.connect(self._tick_pays)
        self.pays.clicked.connect(self._offer_reward)
        self.then.currentIndexChanged.connect(self._show_what_applies)
        self._show(world.palette[symbol] if symbol else Tile(reward=1))
        self._offer_reward()

    def accept(self) -> None:
        for box in (self.reward, self.row, self.column):
            box.interpretText()
        symbol, then = self.symbol.current, self.then.current
        target = int(self.row.number), int(self.column.number)
        thens: dict[str, Literal["end", "start"] | Cell] = {
            "end": "end",
            "start": "start",
            "jump": target,
        }
        tile = Tile(
            reward=self.reward.number if self.pays.isChecked() else None,
            then=thens.get(then),
            when="leave" if self.when.current == "leave" else "enter",
        )
        try:
            world = edits.define_tile(self._world, symbol, tile)
        except InputError as error:
            self.notice.say(str(error))
            return
        self._close_with(world, tr("Define a tile"))
        self.defined.emit(symbol)

    def _tick_pays(self) -> None:
        self.pays.setChecked(True)

    def _offer_reward(self) -> None:
        self.reward.setFocus()
        self.reward.selectAll()

    def _add_undoing_button(self) -> None:
        text = tr("Restore defaults") if self._built_in else tr("Remove")
        self.undoing = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole)
        self.undoing.setAutoDefault(False)
        self.undoing.clicked.connect(self._restore_or_remove)

    def _restore_or_remove(self) -> None:
        if self._built_in:
            self._show(self._built_in)
        else:
            world = edits.remove_tile(self._world, self.symbol.current)
            self._close_with(world, tr("Remove a tile"))

    def _close_with(self, world: World, name: str) -> None:
        self._document.edit_world(world, name)
        super().accept()

    def _show(self, tile: Tile) -> None:
        world = self._world
        self.pays.setChecked(tile.reward is not None)
        self.pays.setEnabled(not self._built_in or self._built_in.reward is None)
        self.reward.set_value(world.step_reward if tile.reward is None else tile.reward)
        self.then.set_current("jump" if isinstance(tile.then, tuple) else tile.then or "stay")
        row, column = tile.then if isinstance(tile.then, tuple) else world.cell(world.starts[0])
        self.row.set_value(row)
        self.column.set_value(column)
        self.when.set_current(tile.when)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        for box in (self.row, self.column):
            self._form.setRowVisible(box, self.then.current == "jump")
