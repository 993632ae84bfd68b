"""What the work was meant to be. A number is held only if it is ticked, and is otherwise fitted."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from gridlab.errors import InputError
from gridlab.gui.checking.state import CheckState
from gridlab.gui.widgets.controls import Chooser, Form, heading, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.gui.widgets.parameter_form import MethodChooser, ParameterForm
from gridlab.language import tr
from gridlab.methods.parameters import PARAMETERS
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import Order, all_orders, order_text

_NUMBERS = ("alpha", "gamma", "epsilon", "initial")
# These say what a method is, and cannot be fitted.
_OTHERS = ("policy", "n", "behaviour", "temperature")


class CheckSettings(QWidget):
    changed = Signal()

    def __init__(self, state: CheckState, world: MDP, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._state, self._world = state, world
        self._found: Setup | None = None  # as guessed and fitted for the file that is shown
        self.algorithm, self.order = MethodChooser(self), Chooser({}, self)
        self.algorithm.insertItem(0, tr("Guess from the file"), "")
        self.algorithm.chosen.connect(self._choose_method)
        self.order.chosen.connect(self._choose_order)
        self._choosers = choosers = Form()
        self._numbers = Form()
        choosers.setRowWrapPolicy(Form.RowWrapPolicy.WrapAllRows)
        choosers.add(tr("Method"), self.algorithm, tr("The method that your code is meant to be"))
        choosers.add(tr("Action order"), self.order, tr("What your actions 0, 1, 2… stand for"))

        self.ticks: dict[str, QCheckBox] = {}
        self.fields: dict[str, NumberBox] = {}
        for key in _NUMBERS:
            parameter = PARAMETERS[key]
            assert parameter.limits
            name = f"{parameter.symbol} {tr(parameter.title)}".strip()
            tick = self.ticks[key] = QCheckBox(name, self)
            field = self.fields[key] = NumberBox(*parameter.limits, parameter.step, parent=self)
            for widget in (tick, field):
                widget.setToolTip(tr("Ticked, the work must use this value"))
            field.setAccessibleName(name)
            tick.setMinimumHeight(field.sizeHint().height())
            tick.clicked.connect(partial(self._tick, key))
            field.committed.connect(partial(self._hold, key))
            self._numbers.addRow(tick, field)
        self.others = ParameterForm(self, tuple(PARAMETERS.keys() - set(_OTHERS)))
        self.others.edited.connect(self._take)
        self._hint = plain_label(role="muted")
        self._hint.setWordWrap(True)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(heading(tr("What it should be")))
        layout.addLayout(choosers)
        layout.addLayout(self._numbers)
        layout.addWidget(self.others)
        layout.addWidget(self._hint)
        self.set_world(world)

    def set_world(self, world: MDP) -> None:
        self._world, state = world, self._state
        self._orders: list[Order | None] = [None, *all_orders(world)]
        self.order.clear()
        for order in self._orders:
            self.order.addItem(order_text(world, order) if order else tr("Best fit"))
        if state.order not in self._orders:
            state.order = None
        self.order.setCurrentIndex(self._orders.index(state.order))
        self._choosers.setRowVisible(self.order, len(self._orders) > 2)
        self.show_found(None)

    def show_found(self, found: Setup | None) -> None:
        """The numbers that are not ticked show what the file was checked with."""
        self._found, state = found, self._state
        setup = state.setup
        self.algorithm.set_current("" if state.guesses_method else setup.algorithm)
        values = setup.values(self._world)
        shown = values | (found.values(self._world) if found else {}) | setup.given
        for key, field in self.fields.items():
            self._numbers.setRowVisible(field, key in values)
            self.ticks[key].setChecked(key in setup.given)
            if isinstance(value := shown.get(key), int | float):
                field.set_value(value)
        self.others.show_setup(setup, self._world)
        self.others.fold.setVisible("behaviour" in values)
        self.others.setVisible(not state.guesses_method)
        self._hint.setText(
            tr("A guess cannot know what was asked for. To mark work, choose the method.")
            if state.guesses_method
            else tr("Numbers that are not ticked are fitted, but γ is then the world's.")
        )

    def _choose_method(self, name: str) -> None:
        state, found = self._state, self._found
        setup = state.setup.switched_to(name or "q-learning")
        if (
            name
            and state.guesses_method
            and found
            and found.gamma(self._world) != self._world.gamma
        ):
            setup = setup.replace(gamma=found["gamma"])  # as it is shown
        state.guesses_method = not name
        self._take(setup)

    def _choose_order(self) -> None:
        self._state.order = self._orders[self.order.currentIndex()]
        self.changed.emit()

    def _tick(self, key: str, *_: object) -> None:
        setup = self._state.setup
        if self.ticks[key].isChecked():
            self._hold(key, self.fields[key].number)
        else:
            self._take(Setup.of(setup.algorithm, **{k: v for k, v in setup.chosen if k != key}))

    def _hold(self, key: str, value: float) -> None:
        setup = self._state.setup
        with suppress(InputError):  # α = 0, which the box allows
            setup = setup.replace(**{key: value})
        self._take(setup)

    def _take(self, setup: Setup) -> None:
        self._state.setup = setup
        self.show_found(self._found)
        self.changed.emit()
