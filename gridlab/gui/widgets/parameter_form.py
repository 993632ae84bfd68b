"""The controls for a method and its parameters, all made from the catalogue."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QToolTip, QVBoxLayout, QWidget

from gridlab.errors import InputError
from gridlab.gui.widgets.controls import Chooser, Fold, Form
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import tr
from gridlab.methods.catalogue import CATALOGUE, KIND_TITLES, Method
from gridlab.methods.parameters import Parameter, Value
from gridlab.methods.policies import refit_arrows
from gridlab.methods.setup import Setup
from gridlab.world.grid import World

SWITCHED_ON = 100  # where an optional number begins


class MethodChooser(Chooser):
    """All methods, under the heading of their kind."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__({}, parent)
        self.setAccessibleName(tr("Method"))
        self.setToolTip(tr("The learning method"))
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for kind, title in KIND_TITLES.items():
            heading = QStandardItem(tr(title))
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            model.appendRow(heading)
            for method in CATALOGUE.values():
                if method.kind == kind:
                    self.addItem(tr(method.title), method.name)
                    self.setItemData(
                        self.count() - 1, tr(method.summary), Qt.ItemDataRole.ToolTipRole
                    )


class ParameterForm(QWidget):
    """Shows only what applies, with the rarer parameters folded away."""

    edited = Signal(object, object)  # the new Setup, and a gesture for undo
    painting_wanted = Signal()

    def __init__(self, parent: QWidget | None = None, hidden: tuple[str, ...] = ()) -> None:
        super().__init__(parent)
        # Gives the arrows that the last agent learned. If set, they are offered as a policy.
        self.learned_arrows: Callable[[], str | None] | None = None
        self.fields: dict[str, NumberBox | Chooser] = {}
        self.switches: dict[str, QCheckBox] = {}
        self.last_arrows = ""  # they come back after another policy or method
        self._hidden = hidden
        self._method: Method | None = None
        usual, rare = QWidget(self), QWidget(self)
        self._usual, self._rare = Form(usual), Form(rare)
        self.fold = Fold(tr("More"), rare, self)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(usual)
        layout.addWidget(self.fold)

    def show_setup(self, setup: Setup, world: World) -> None:
        self._setup, self._world = setup, world
        self.last_arrows = setup.arrows or self.last_arrows
        if setup.method is not self._method:
            self._build(setup.method)
        values = setup.values(world)
        for key, field in self.fields.items():
            parameter, value = setup.method.parameters[key], values[key]
            applies = parameter.applies(values)
            if isinstance(field, Chooser):
                field.set_current(str(value) if value in parameter.words else "painted")
            elif isinstance(value, int | float):
                field.set_value(value)
            if switch := self.switches.get(key):
                switch.setChecked(
                    value is not None if parameter.optional else isinstance(value, str)
                )
                self._form_of(switch).setRowVisible(switch, applies)
                field.setEnabled(not isinstance(value, str))
            self._form_of(field).setRowVisible(field, applies and value is not None)

    def _form_of(self, widget: QWidget) -> Form:
        return self._usual if self._usual.indexOf(widget) >= 0 else self._rare

    def _build(self, method: Method) -> None:
        self._method = method
        # Deleted at once, a field that is still handling its key would crash the program.
        for old in (*self.fields.values(), *self.switches.values()):
            self._form_of(old).removeWidget(old)
            old.blockSignals(True)
            old.hide()
            old.deleteLater()
        for form in (self._usual, self._rare):
            while form.rowCount():
                form.removeRow(0)
        self.fields, self.switches = {}, {}
        for key, parameter in method.parameters.items():
            if key in self._hidden:
                continue
            form = self._rare if parameter.rare else self._usual
            if parameter.optional and key != "gamma":
                self._add_switch(form, parameter, tr(parameter.title))
            field = self.fields[key] = self._field(parameter)
            form.add(f"{parameter.symbol} {tr(parameter.title)}".strip(), field, tr(parameter.help))
            if parameter.limits and parameter.words:
                text = f"{parameter.symbol or tr(parameter.title)} = {tr(parameter.words[0])}"
                # Averaging is the usual thing for Monte Carlo alone.
                self._add_switch(form if method.reach == "episode" else self._rare, parameter, text)

    def _field(self, parameter: Parameter) -> NumberBox | Chooser:
        if parameter.limits:
            box = NumberBox(*parameter.limits, parameter.step, whole=parameter.whole)
            if isinstance(parameter.default, int | float):
                box.set_value(parameter.default)
            box.committed.connect(partial(self._set, parameter.key))
            return box
        choices = {word: tr(word).replace("epsilon", "ε") for word in parameter.words}
        if parameter.key == "policy":
            choices |= {"learned": tr("just learned")} if self.learned_arrows else {}
            choices |= {"painted": tr("arrows")}
        chooser = Chooser(choices)
        chooser.chosen.connect(
            self._choose_policy if parameter.key == "policy" else partial(self._set, parameter.key)
        )
        return chooser

    def _add_switch(self, form: Form, parameter: Parameter, text: str) -> None:
        switch = self.switches[parameter.key] = QCheckBox(text)
        switch.setToolTip(tr(parameter.help))
        switch.clicked.connect(lambda is_on: self._switch(parameter, is_on))
        form.addRow(switch)

    def _switch(self, parameter: Parameter, is_on: bool) -> None:
        box = self.fields[parameter.key]
        assert isinstance(box, NumberBox)
        if parameter.optional:
            self._set(parameter.key, (box.number or SWITCHED_ON) if is_on else None)
        else:
            self._set(parameter.key, parameter.words[0] if is_on else box.number)

    def _choose_policy(self, choice: str) -> None:
        if choice == "painted":
            self._set("policy", refit_arrows(self._world, self.last_arrows))
            self.painting_wanted.emit()
        elif choice != "learned":
            self._set("policy", choice)
        elif self.learned_arrows and (arrows := self.learned_arrows()):
            self._set("policy", refit_arrows(self._world, arrows))
        else:
            self._refuse("policy", tr("Train a control or planning method in this world first."))

    def _set(self, key: str, value: Value) -> None:
        if key == "gamma" and value == self._world.gamma:
            value = None  # follows the world again
        try:
            setup = self._setup.replace(**{key: value})
        except InputError as error:
            self._refuse(key, str(error))
        else:
            self.edited.emit(setup, (id(self), key))

    def _refuse(self, key: str, reason: str) -> None:
        self.show_setup(self._setup, self._world)
        field = self.fields[key]
        QToolTip.showText(field.mapToGlobal(field.rect().bottomLeft()), reason, field)
