"""The World section: which world, its size, and its rules."""

from collections.abc import Callable
from functools import cache, partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from gridlab.errors import InputError
from gridlab.files.worlds import built_in_names, built_in_title
from gridlab.gui.document.document import Document
from gridlab.gui.editor.listed_rules import ListedRules
from gridlab.gui.editor.schedule import ScheduleList
from gridlab.gui.editor.wind import WindRow
from gridlab.gui.widgets.controls import Chooser, Fold, Form, Notice, em, heading, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import later, tr
from gridlab.world import MDP
from gridlab.world.grid import MAX_SIDE, ScheduledChange, World, edits
from gridlab.world.grid.moves import Moves
from gridlab.world.grid.tiles import GOAL, MAX_REWARD
from gridlab.world.listed import ListedMDP

_MOVES: dict[Moves, str] = {
    "four": later("Four ways"),
    "four+stay": later("Four ways, stay"),
    "king": later("King's"),
    "king+stay": later("King's, stay"),
    "line": later("Left, right"),
}


def _rule(key: str) -> tuple[str, str, float, float, float]:
    rule = World.rules[key]
    assert rule.limits is not None
    return rule.title, rule.help, *rule.limits, rule.step


# For each number: its name, its tooltip, and its least value, greatest value and step.
# fmt: off
_NUMBERS = {
    "rows": (later("Rows"), later("The height of the map"), 1, MAX_SIDE, 1),
    "columns": (later("Columns"), later("The width of the map"), 1, MAX_SIDE, 1),
    "slip": _rule("slip"),
    "gamma": (later("World's γ"),
              later("For agents that set no discount of their own. Higher looks further ahead"),
              0, 1, 0.05),
    "goal_reward": (later("Goal reward"),
                    later("Paid for the step that reaches the goal, in place of the step reward"),
                    -MAX_REWARD, MAX_REWARD, 1),
    **{key: _rule(key) for key in ("step_reward", "bump_reward", "step_noise")},
}
# fmt: on
_ALWAYS_SHOWN = ("rows", "columns", "slip")


@cache
def _titles() -> dict[str, str]:
    return {name: built_in_title(name) for name in (*built_in_names(), *built_in_names("mdps"))}


def is_built_in(world: MDP) -> bool:
    return world.name.partition(" (heads=")[0] in _titles().values()


def _with_number(world: World, key: str, value: float) -> World:
    """A bump or a goal that is given the step's reward follows it from then on."""
    follows = key in ("bump_reward", "goal_reward") and value == world.step_reward
    number = None if follows else value
    if key == "goal_reward":
        return edits.define_tile(
            world, GOAL, world.palette[GOAL].model_copy(update={"reward": number})
        )
    return world.replace(**{key: number})


class WorldPanel(QWidget):
    built_in_chosen = Signal(str)

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        # A run of resizes starts from one world, so that growing again brings back what was cut.
        self._uncut = self._resized = World.of(".")
        self.chooser = Chooser({name: tr(title) for name, title in _titles().items()})
        self.chooser.insertSeparator(len(built_in_names()))
        self.chooser.setAccessibleName(tr("World"))
        self.chooser.setToolTip(tr("Open a built-in world"))
        self.name = QLineEdit(maxLength=200)
        self.name.setMinimumWidth(12 * em(self))  # so that it gets a line of its own
        self.moves = Chooser({key: tr(text) for key, text in _MOVES.items()})
        self.wind, self.gusts, self.notice = WindRow(), QCheckBox(tr("Gusts")), Notice()
        self.gusts.setToolTip(tr("Wind is one weaker, as set, or one stronger, with equal odds"))

        self.schedule = ScheduleList(self)

        self.listed, self._grid, rules = ListedRules(self), QWidget(self), QWidget()
        shown, folded = Form(self._grid), Form(rules)
        self._folded = folded
        folded.add(tr("Name"), self.name, tr("What this world is called"))
        self.numbers: dict[str, NumberBox] = {}
        for key, (name, tip, low, high, step) in _NUMBERS.items():
            box = self.numbers[key] = NumberBox(low, high, step, whole=key in ("rows", "columns"))
            box.setObjectName(key)
            box.committed.connect(self._set_number)
            (shown if key in _ALWAYS_SHOWN else folded).add(tr(name), box, tr(tip))
        folded.add(tr("Moves"), self.moves, tr("The actions that the agent has"))
        for widget in (plain_label(tr("Wind in each column")), self.wind, self.gusts):
            folded.addRow(widget)
        self.fold = Fold(tr("Rewards, wind, moves"), rules)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        layout.addWidget(heading(tr("World")))
        layout.addWidget(self.chooser)
        layout.addWidget(self._grid)
        layout.addWidget(self.listed)
        layout.addWidget(self.schedule)
        layout.addWidget(self.notice)
        layout.addWidget(self.fold)

        self.chooser.chosen.connect(self._open_built_in)
        self.name.editingFinished.connect(self._rename)
        self.moves.chosen.connect(self._set_moves)
        self.wind.committed.connect(self._set_wind)
        self.gusts.clicked.connect(self._set_gusts)
        self.schedule.edited.connect(self._set_changes)
        self.listed.edited.connect(self._set_listed)
        document.changed.connect(self._show)
        document.stretch_shown.connect(self._show)
        self._show()

    def _show(self) -> None:
        world = self._document.world
        names = {title: name for name, title in _titles().items()}
        self.chooser.setPlaceholderText(tr(world.name) or tr("Your own world"))
        self.chooser.set_current(names.get(world.name, ""))
        self.notice.say("")
        has_map = isinstance(world, World)
        for widget in (self._grid, self.fold):
            widget.setVisible(has_map)
        self.listed.setVisible(not has_map)
        if isinstance(world, ListedMDP):
            self.listed.show_world(world)
            self.schedule.show_changes(())
        elif isinstance(world, World):
            self._show_grid(world, world.after(*self._document.progress))

    def _show_grid(self, world: World, rules: World) -> None:
        """`rules` is as on the map, after any scheduled changes."""
        if not (self.name.hasFocus() and self.name.isModified()):
            self.name.setText(tr(world.name))
            self.name.setCursorPosition(0)
        values = dict(rules) | {"rows": world.height, "columns": world.width}
        values["goal_reward"] = rules.palette[GOAL].reward
        for key, box in self.numbers.items():
            box.set_value(rules.step_reward if values[key] is None else values[key])
        self._folded.setRowVisible(self.numbers["goal_reward"], GOAL in rules.tiles_in_use)
        self.numbers["slip"].setEnabled(world.moves != "line")
        self.moves.set_current(world.moves)
        self.wind.show_wind(rules)
        self.gusts.setChecked(rules.gusts)
        self.schedule.show_changes(world.changes)

    def _open_built_in(self, name: str) -> None:
        self._show()  # the choice shows once that world is open, and the user may yet cancel
        self.built_in_chosen.emit(name)

    def _edit(
        self, name: str, edit: Callable[[World], World], gesture: object = None, whole: bool = False
    ) -> None:
        """Edits the stretch that is on show, or else the `whole` world with its schedule."""
        document = self._document
        world = document.world if whole else document.shown_world
        try:
            if isinstance(world, World):  # a field may be left only as another world opens
                (document.edit_world if whole else document.edit_shown_world)(
                    edit(world), name, gesture
                )
        except InputError as error:
            self._show()
            self.notice.say(str(error))

    def _set_number(self, value: float) -> None:
        box = self.sender()
        key = box.objectName()
        if key in ("rows", "columns"):
            self._edit(tr("Resize"), self._resize, box, whole=True)
            return
        self._edit(tr("Change the rules"), partial(_with_number, key=key, value=value), box)

    def _set_listed(self, world: ListedMDP, gesture: object) -> None:
        self._document.edit_world(world, tr("Change the rules"), gesture)

    def _resize(self, world: World) -> World:
        if world is not self._resized:
            self._uncut = world
        rows, columns = (int(self.numbers[key].number) for key in ("rows", "columns"))
        self._resized = edits.resize(self._uncut, rows, columns)
        return self._resized

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            name = self.name.text().strip()
            self._edit(tr("Rename"), lambda world: world.replace(name=name), whole=True)

    def _set_moves(self, moves: str) -> None:
        self._edit(
            tr("Change the moves"), partial(edits.set_moves, moves=cast(Moves, moves)), whole=True
        )

    def _set_wind(self, column: int, strength: int) -> None:
        self._edit(tr("Change the wind"), lambda world: edits.set_wind(world, column, strength))

    def _set_changes(self, changes: tuple[ScheduledChange, ...], gesture: object) -> None:
        self._edit(
            tr("Change the schedule"), partial(World.replace, changes=changes), gesture, whole=True
        )

    def _set_gusts(self, gusts: bool) -> None:
        self._edit(tr("Change the wind"), lambda world: world.replace(gusts=gusts))
