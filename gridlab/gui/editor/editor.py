"""Makes a canvas edit a document: the commands, the chosen tool and the tile to paint."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.document.document import Document
from gridlab.gui.editor.bar import ToolBar
from gridlab.gui.editor.icons import tile_icon
from gridlab.gui.editor.panel import is_built_in
from gridlab.gui.editor.tile_dialog import TileDialog
from gridlab.gui.editor.tool_input import ToolInput
from gridlab.gui.editor.tools import TOOLS, Tool
from gridlab.gui.editor.transitions import TransitionsTable
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import later, tr
from gridlab.pictures.colors import theme_changed
from gridlab.pictures.map.wording import NAMES, describe_tile, tile_name
from gridlab.world.grid import Tile, World, edits
from gridlab.world.grid.tiles import FLOOR, WALL
from gridlab.world.listed import ListedMDP

# fmt: off
_TOOL_COMMANDS = (
    Command("inspect", later("Inspect"),
            later("Select a cell, or move a start or goal by dragging or with Enter"), "V"),
    Command("brush", later("Brush"),
            later("Paint by dragging, or with Enter. Shift draws a line, or adds a start"), "B"),
    Command("rectangle", later("Rectangle"),
            later("Drag out a rectangle, or press Enter in two corners"), "P"),
    Command("fill", later("Fill"), later("Paint all touching cells of one kind"), "F"),
    Command("fence", later("Fence"),
            later("Click or drag along the line between cells. On a fence, this takes it down"),
            "W"),
    Command("eraser", later("Eraser"), later("Turn cells back into floor"), "E"),
    Command("arrows", later("Arrows"),
            later("Paint the policy to evaluate: drag along a route, or click toward a side"), "A"),
)
_COMMANDS = (
    *(command._replace(checkable=True) for command in _TOOL_COMMANDS),
    Command("new_tile", later("New tile…"),
            later("Define a tile that pays a reward, ends the episode or jumps"), "T"),
    Command("transitions", later("Edit transitions"),
            later("Show the table of states, actions, probabilities and rewards"), checkable=True),
    Command("zoom_in", later("Zoom in"), later("Look closer at the map"), "Ctrl++; Ctrl+="),
    Command("zoom_out", later("Zoom out"), later("See more of the map"), "Ctrl+-"),
    Command("fit", later("Fit"), later("Show the whole map"), "Ctrl+0"),
)
# fmt: on
_NO_MAP = World.of(FLOOR)


class _EditorState:
    symbol = WALL


class Editor(QObject):
    refused = Signal(str)

    def __init__(self, document: Document, canvas: Canvas, parent: QObject | None = None) -> None:
        super().__init__(parent or canvas)
        self._document, self._canvas = document, canvas
        self._tools: list[dict[str, Tool]] = []  # of each map
        self._palette: dict[str, Tile] = {}
        self._inputs: list[ToolInput] = []
        self._state = ViewState.of(document).get(_EditorState)
        self.actions = make_actions(_COMMANDS, self)
        self.tile_actions: dict[str, QAction] = {}
        self._tool_group, self._tile_group = QActionGroup(self), QActionGroup(self)
        for key in TOOLS:
            self._tool_group.addAction(self.actions[key])
        self.actions["inspect"].setChecked(True)

        self.tile_menu = QMenu(tr("Tile"), canvas)
        self._change_menu = QMenu(tr("Change a tile"), self.tile_menu)
        self._own_tiles_end = self.tile_menu.addSeparator()
        self.tile_menu.addAction(self.actions["new_tile"])
        self.tile_menu.addMenu(self._change_menu)
        self._list_tiles()
        self.bar = ToolBar(
            [self.actions[key] for key in TOOLS],
            self.tile_actions,
            self.tile_menu,
            self.actions["transitions"],
        )
        self.table = TransitionsTable(document, canvas)  # the view gives it a place
        self.add_canvas(canvas)

        self._tool_group.triggered.connect(self._take_tool)
        self._tile_group.triggered.connect(self._choose_tile)
        self._change_menu.triggered.connect(self._choose_tile_to_change)
        self.actions["new_tile"].triggered.connect(self._define_tile)
        self.actions["zoom_in"].triggered.connect(canvas.zoom_in)
        self.actions["zoom_out"].triggered.connect(canvas.zoom_out)
        self.actions["fit"].triggered.connect(canvas.fit)
        self.actions["transitions"].toggled.connect(self._show_table)
        self.actions["transitions"].triggered.connect(
            self._focus_table, Qt.ConnectionType.QueuedConnection
        )
        document.opened.connect(self._start_over)
        document.changed.connect(self._follow_document)
        theme_changed.connect(self._list_tiles)
        self._start_over()

    @property
    def _map(self) -> World:
        """A world with no map keeps the usual tiles, out of sight."""
        world = self._document.world
        return world if isinstance(world, World) else _NO_MAP

    @property
    def symbol(self) -> str:
        return self._state.symbol

    @property
    def tool(self) -> str:
        return self._tool_group.checkedAction().objectName()

    def add_canvas(self, canvas: Canvas) -> None:
        """The maps of a pair take the same tool. Arrows go to the agent whose map it is."""
        tools = {key: kind(self._document, len(self._tools)) for key, kind in TOOLS.items()}
        self._tools.append(tools)
        self._set_symbol(self.symbol if self.symbol in self.tile_actions else WALL)
        tool_input = ToolInput(canvas, tools[self.tool], self)
        self._inputs.append(tool_input)
        canvas.addActions([*self.actions.values(), *self.tile_actions.values()])
        tool_input.refused.connect(self.refused)
        tool_input.picked.connect(self.pick)
        tool_input.opened.connect(self._change_tile)
        self._document.opened.connect(tool_input.let_go)

    def pick(self, symbol: str) -> None:
        """Switches to the brush, unless the chosen tool paints tiles already."""
        self._set_symbol(symbol)
        self.actions[self.tool if TOOLS[self.tool].uses_tile else "brush"].trigger()

    def _set_symbol(self, symbol: str) -> None:
        self._state.symbol = symbol
        for tool in (it for tools in self._tools for it in tools.values()):
            if tool.uses_tile:
                tool.symbol = symbol
        self.tile_actions[symbol].setChecked(True)
        self.bar.refresh()

    def _take_tool(self) -> None:
        self._hand_out_tool()
        if self._canvas.isVisible():
            self._canvas.setFocus()  # so that Enter paints

    def _hand_out_tool(self) -> None:
        for tool_input, tools in zip(self._inputs, self._tools, strict=True):
            tool_input.take(tools[self.tool])

    def _choose_tile(self, action: QAction) -> None:
        self.pick(action.data())

    def _choose_tile_to_change(self, action: QAction) -> None:
        self._change_tile(action.data())

    def _change_tile(self, symbol: str) -> None:
        if symbol in self._map.palette:
            TileDialog(self._document, symbol, self._canvas).open()

    def _define_tile(self) -> None:
        if not edits.unused_symbols(self._map):
            self.refused.emit(tr("Every letter and digit names a tile already"))
            return
        dialog = TileDialog(self._document, None, self._canvas)
        dialog.defined.connect(self.pick)
        dialog.open()

    def _start_over(self) -> None:
        """The table is open for a world of the user's own."""
        contents = self._document.contents
        world = contents.world
        is_given = is_built_in(world) or (isinstance(world, ListedMDP) and world.built_in)
        is_own = not (contents.lesson or contents.experiment or is_given)
        self.table.start_over()
        self._follow_document()
        self.actions["transitions"].setChecked(is_own or bool(self._document.world.fault))
        if self._document.world.fault:
            QTimer.singleShot(0, self.table, self._focus_table)  # once it has its place

    def _follow_document(self) -> None:
        world = self._document.world
        if self._map.palette != self._palette:
            self._list_tiles()
            self._set_symbol(self.symbol if self.symbol in self.tile_actions else WALL)
        has_map = world is self._map
        has_policy = any("policy" in it.method.parameters for it in self._document.setups)
        wanted = dict.fromkeys(self.tile_actions.values(), has_map)
        wanted |= {self.actions[key]: has_map for key in (*TOOLS, "new_tile")}
        wanted[self.tile_menu.menuAction()] = has_map
        wanted[self.actions["arrows"]] = has_map and has_policy
        wanted[self.actions["transitions"]] = isinstance(world, ListedMDP) and world.is_editable
        if changed := [it for it, is_shown in wanted.items() if it.isVisible() != is_shown]:
            if not wanted[self.actions[self.tool]]:
                self.actions["inspect"].setChecked(True)
                self._hand_out_tool()
            for action in changed:
                action.setVisible(wanted[action])
            self.bar.refresh()
        self._show_table()

    def _focus_table(self) -> None:
        (self.table if self.actions["transitions"].isChecked() else self._canvas).setFocus()

    def _show_table(self) -> None:
        world, command = self._document.world, self.actions["transitions"]
        is_shown = command.isVisible() and command.isChecked()
        self.table.show_world(world if is_shown and isinstance(world, ListedMDP) else None)

    def _list_tiles(self) -> None:
        """Digits follow the order of the menu, and 0 is floor."""
        world = self._map
        self._palette = world.palette
        symbols = [FLOOR, *dict.fromkeys(s for s in (*NAMES, *world.palette) if s != FLOOR)]
        for symbol in self.tile_actions.keys() - set(symbols):
            gone = self.tile_actions.pop(symbol)
            for holder in (self._tile_group, self.tile_menu, self._canvas):
                holder.removeAction(gone)
            gone.deleteLater()
        self._change_menu.clear()
        for digit, symbol in enumerate(symbols):
            action = self.tile_actions.get(symbol) or self._add_tile_action(symbol)
            icon, text = tile_icon(symbol, world.palette.get(symbol)), describe_tile(world, symbol)
            action.setText(text)
            action.setIcon(icon)
            action.setShortcut(str(digit) if digit < 10 else "")
            action.setToolTip(f"{text} ({digit})" if digit < 10 else text)
            self.tile_menu.insertAction(self._own_tiles_end, action)
            if symbol in world.palette:
                self._change_menu.addAction(icon, f"{tile_name(symbol)}…").setData(symbol)

    def _add_tile_action(self, symbol: str) -> QAction:
        action = self.tile_actions[symbol] = QAction(self._tile_group)
        action.setData(symbol)
        action.setCheckable(True)
        action.setChecked(symbol == self.symbol)
        action.setIconText(tile_name(symbol))
        self._canvas.addAction(action)
        return action
