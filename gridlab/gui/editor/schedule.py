"""The list of a world's scheduled changes, each of which can be moved in time or removed."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from gridlab.analysis.titles import setting_text
from gridlab.gui.widgets.controls import Chooser, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import later, tr
from gridlab.world.grid import ScheduledChange, World
from gridlab.world.grid.changes import LATEST

_OTHER_KEYS = {
    "map": later("a new map"),
    "tiles": later("other tiles"),
    "fences": later("other fences"),
    "wind": later("other wind"),
    "gusts": later("other wind"),
    "gamma": later("another γ"),
}


class ChangeRow(QWidget):
    edited = Signal(object)  # the change, or None to remove it

    def __init__(self) -> None:
        super().__init__()
        self.what = plain_label(role="muted")
        self.what.setWordWrap(True)
        self.count = NumberBox(1, LATEST, 100, whole=True)
        self.count.setAccessibleName(tr("When the world changes"))
        self.count.setToolTip(tr("The world changes once a run has lasted this long"))
        self.unit = Chooser({"at_step": tr("steps"), "at_episode": tr("episodes")})
        self.unit.setAccessibleName(tr("Count in"))
        self.unit.setToolTip(self.count.toolTip())
        self.remove = QToolButton()
        self.remove.setText("×")
        self.remove.setProperty("role", "compact")
        self.remove.setAccessibleName(tr("Remove this change"))
        self.remove.setToolTip(tr("Remove this change"))
        self.count.committed.connect(self._move)
        self.unit.chosen.connect(self._move)
        self.remove.clicked.connect(self._remove)

        what, when, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        what.addWidget(self.what, 1)
        what.addWidget(self.remove)
        when.addWidget(self.count, 1)
        when.addWidget(self.unit, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(what)
        layout.addLayout(when)

    def show_change(self, change: ScheduledChange) -> None:
        self._change = change
        self.count.set_value(min(change.moment))
        self.unit.set_current("at_step" if change.at_step else "at_episode")
        parts = (
            setting_text(key, value, World) if key in World.rules else tr(_OTHER_KEYS.get(key, ""))
            for key, value in change.rules.items()
        )
        what = tr(", ").join(filter(None, dict.fromkeys(parts))) or tr("the same rules")
        self.what.setText(tr("Then {what}, after:", what=what))

    def _move(self) -> None:
        moment = {"at_step": None, "at_episode": None, self.unit.current: self.count.number}
        self.edited.emit(self._change.model_copy(update=moment))

    def _remove(self) -> None:
        self.edited.emit(None)


class ScheduleList(QWidget):
    """It takes no room while the world has no change."""

    edited = Signal(object, object)  # all the changes, and a gesture for undo

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.rows: list[ChangeRow] = []
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def show_changes(self, changes: tuple[ScheduledChange, ...]) -> None:
        self._changes = changes
        while len(self.rows) > len(changes):
            self.rows[-1].hide()
            self.rows.pop().deleteLater()
        while len(self.rows) < len(changes):
            row = ChangeRow()
            row.edited.connect(partial(self._replace, len(self.rows)))
            self._layout.addWidget(row)
            self.rows.append(row)
        for row, change in zip(self.rows, changes, strict=True):
            row.show_change(change)
        self.setVisible(bool(changes))

    def _replace(self, place: int, change: ScheduledChange | None) -> None:
        before, after = self._changes[:place], self._changes[place + 1 :]
        if change is None:
            self.edited.emit((*before, *after), None)
        else:
            self.edited.emit((*before, change, *after), self.rows[place])
