"""The controls above a picture: a chooser for each part of the state that it has no axis for,
and the actions to drive with."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from gridlab.gui.widgets.controls import GAP, Chooser, plain_label
from gridlab.language import tr
from gridlab.pictures.picture import Choice
from gridlab.world import MDP

MOST_BUTTONS = 4  # more actions go in a list


class Header(QWidget):
    focus_chosen = Signal(int)
    action_chosen = Signal(int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.choosers: list[Chooser] = []
        self._choices: Sequence[Choice] = ()
        self._built_for: object = None
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(GAP // 2)

    def show_controls(self, choices: Sequence[Choice], world: MDP, driven: int | None) -> None:
        """`driven` is the state in which the user is to choose an action."""
        self._choices = choices
        wanted = [(it.name, *it.states) for it in choices], driven, driven is not None and world
        if wanted != self._built_for:
            self._built_for = wanted
            self._build(world, driven)
        for chooser, choice in zip(self.choosers, choices, strict=True):
            chooser.set_current(choice.current)

    def _build(self, world: MDP, driven: int | None) -> None:
        while item := self._row.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self._row.addStretch(1)
        self.choosers = [Chooser({it: it for it in choice.states}) for choice in self._choices]
        for chooser, choice in zip(self.choosers, self._choices, strict=True):
            chooser.setToolTip(tr("Which states to show. It follows the agent."))
            chooser.chosen.connect(self._choose_focus)
            self._add(choice.name, [chooser])
        if driven is not None:
            self._add(
                tr("In {state}:", state=world.state_label(driven)), self._drivers(world, driven)
            )
        self._row.addStretch(1)

    def _drivers(self, world: MDP, state: int) -> list[QWidget]:
        names = {str(a): it.label for a, it in enumerate(world.actions) if world.allowed[state, a]}
        if len(names) > MOST_BUTTONS:
            chooser = Chooser({})
            chooser.setPlaceholderText(tr("Choose an action"))
            for key, name in names.items():
                chooser.addItem(name, key)
            chooser.chosen.connect(self._choose_action)
            return [chooser]
        buttons: list[QWidget] = []
        for key, name in names.items():
            button = QToolButton()
            button.setText(name.replace("&", "&&"))
            button.setObjectName(key)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setProperty("role", "slim")
            button.clicked.connect(self._click_action)
            buttons.append(button)
        return buttons

    def _add(self, name: str, controls: Sequence[QWidget]) -> None:
        self._row.addSpacing(GAP)
        self._row.addWidget(plain_label(name, "muted"))
        for control in controls:
            control.setAccessibleName(f"{name} {control.property('text') or ''}".strip())
            self._row.addWidget(control)

    def _choose_focus(self) -> None:
        for chooser, choice in zip(self.choosers, self._choices, strict=True):
            if chooser.current != choice.current:
                self.focus_chosen.emit(choice.states[chooser.current])
                return

    def _click_action(self) -> None:
        self._choose_action(self.sender().objectName())

    def _choose_action(self, key: str) -> None:
        self.action_chosen.emit(int(key))
