"""The row of tools and tiles above the canvas. Short of room, words give way to icons."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QSizePolicy, QToolButton, QWidget

from gridlab.gui.editor.icons import tool_icon
from gridlab.gui.widgets.controls import action_button, set_role
from gridlab.language import tr
from gridlab.pictures.colors import theme_changed
from gridlab.world.grid.tiles import CLIFF, GOAL, START, WALL

_ON_THE_BAR = (WALL, CLIFF, START, GOAL)

Style = Qt.ToolButtonStyle
_WORD, _ICON = Style.ToolButtonTextOnly, Style.ToolButtonIconOnly
# How the tools and the tiles are shown, and the buttons' role, best first. With None, tiles are in
# the menu only. A tile's icon explains itself better than a tool's, so its word goes first.
_STAGES = (
    (_WORD, Style.ToolButtonTextBesideIcon, ""),
    (_WORD, _WORD, ""),
    (_WORD, _WORD, "compact"),
    (_WORD, _ICON, "compact"),
    (_WORD, None, "compact"),
    (_ICON, _ICON, "compact"),
    (_ICON, None, "compact"),
)


class ToolBar(QWidget):
    def __init__(
        self, tools: Sequence[QAction], tiles: Mapping[str, QAction], menu: QMenu, table: QAction
    ) -> None:
        """A world with no map has only the command that shows its `table`."""
        super().__init__()  # the layout that takes it becomes its parent
        self._tiles, self._menu = tiles, menu
        self.table_button = action_button(table)
        self.tool_buttons = {action.objectName(): action_button(action) for action in tools}
        self.tile_buttons = {symbol: action_button(tiles[symbol]) for symbol in _ON_THE_BAR}
        self.more = QToolButton(self)
        self.more.setMenu(menu)
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setAccessibleName(tr("More tiles"))
        self.more.setToolTip(tr("All tiles, and tiles of your own"))
        self.more.setCheckable(True)
        self._divider = divider = QFrame(self)
        divider.setProperty("role", "divider")
        divider.setFixedSize(13, 16)

        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(1)
        self._row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        for widget in (
            *self.tool_buttons.values(),
            divider,
            *self.tile_buttons.values(),
            self.more,
            self.table_button,
        ):
            widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
            self._row.addWidget(widget)
        self._row.addStretch()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._sizes: list[QSize] = []
        theme_changed.connect(self._restyle)
        self._restyle()

    def refresh(self) -> None:
        """After a change to which tools there are, or to the chosen tile."""
        self._sizes = [self._arrange(stage) for stage in range(len(_STAGES))]
        self._fit()
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(self._sizes[1].width(), max(size.height() for size in self._sizes))

    def minimumSizeHint(self) -> QSize:
        return QSize(self._sizes[-1].width(), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        fitting = (n for n, size in enumerate(self._sizes) if size.width() <= self.width())
        self._arrange(next(fitting, len(_STAGES) - 1))

    def _arrange(self, stage: int) -> QSize:
        tools, tiles, role = _STAGES[stage]
        has_map = self._menu.menuAction().isVisible()
        for button in (*self.tool_buttons.values(), *self.tile_buttons.values(), self.more):
            set_role(button, role)
        for button in self.tool_buttons.values():
            button.setToolButtonStyle(tools)
            button.setVisible(button.defaultAction().isVisible())
        for button in self.tile_buttons.values():
            button.setToolButtonStyle(tiles or _ICON)
            button.setVisible(has_map and tiles is not None)
        self._divider.setVisible(has_map)
        self.more.setVisible(has_map)
        self.table_button.setVisible(self.table_button.defaultAction().isVisible())
        # The menu's button stands in for a chosen tile that has no button of its own.
        symbol, chosen = next(item for item in self._tiles.items() if item[1].isChecked())
        stands_in = tiles is None or symbol not in _ON_THE_BAR
        self.more.setChecked(stands_in)
        self.more.setText(f"{chosen.iconText()}…" if stands_in else tr("More…"))
        self._row.invalidate()
        return self._row.sizeHint()

    def _restyle(self) -> None:
        side = round(0.9 * self.fontMetrics().height())
        for key, button in self.tool_buttons.items():
            button.defaultAction().setIcon(tool_icon(key))
            button.defaultAction().setIconVisibleInMenu(False)
        for button in (*self.tool_buttons.values(), *self.tile_buttons.values()):
            button.setIconSize(QSize(side, side))
        self.refresh()
