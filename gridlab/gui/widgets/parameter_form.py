"""The controls for a method and its parameters, all made from the catalogue."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QToolTip, QVBoxLayout, QWidget

from gridlab.errors import InputError
from gridlab.gui.widgets.controls import Chooser, Fold, Form, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.gui.widgets.policy_dialog import PolicyDialog
from gridlab.language import tr
from gridlab.methods.catalogue import CATALOGUE, FAMILIES, Method
from gridlab.methods.parameters import PARAMETERS, Parameter, Value
from gridlab.methods.policies import Map, refit_arrows, refit_policy
from gridlab.methods.setup import Setup
from gridlab.world import MDP

SWITCHED_ON = 100  # where an optional number begins
TD_0 = "TD(0)"
# The first rows, which keep their places from one method to the next. A row holds one at a time.
USUAL_ROWS = (("alpha",), ("gamma",), ("epsilon", "temperature"), ("episodes",), ("seed",))
MOST_OWN_ROWS = 2  # that a method has beyond those


class MethodChooser(Chooser):
    """All methods, under the heading of their kind."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__({}, parent)
        self.setAccessibleName(tr("Method"))
        self.setToolTip(tr("The learning method"))
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for family in FAMILIES.values():
            heading = QStandardItem(tr(family.title))
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            model.appendRow(heading)
            for method in CATALOGUE.values():
                if method.family is family:
                    if method.name == "td":
                        self._add(TD_0, TD_0, tr("n-step TD with n = 1: the simplest TD method."))
                    self._add(tr(method.title), method.name, tr(method.summary))

    def show_setup(self, setup: Setup) -> None:
        self.set_current(TD_0 if _is_td_0(setup) else setup.algorithm)

    def switched(self, setup: Setup) -> Setup:
        """To the method that is chosen. The n of TD(0) is its name, and does not go along."""
        if self.current == TD_0:
            return setup.switched_to("td").replace(n=1)
        if _is_td_0(setup):
            setup = Setup.of("td", **{key: it for key, it in setup.chosen if key != "n"})
        return setup.switched_to(self.current)

    def _add(self, title: str, key: str, tip: str) -> None:
        self.addItem(title, key)
        self.setItemData(self.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)


def _is_td_0(setup: Setup) -> bool:
    return setup.algorithm == "td" and setup.given.get("n") == 1


class ParameterForm(QWidget):
    """Shows only what applies. A rare parameter is folded away while it has its default."""

    edited = Signal(object, object)  # the new Setup, and a gesture for undo
    painting_wanted = Signal()

    def __init__(
        self, parent: QWidget | None = None, hidden: tuple[str, ...] = (), holds_still: bool = False
    ) -> None:
        """With `holds_still`, it has the same height for every method."""
        super().__init__(parent)
        # Gives the policy that the last agent learned. If set, that is offered.
        self.learned_policy: Callable[[], str | None] | None = None
        self.fields: dict[str, NumberBox | Chooser] = {}
        self.switches: dict[str, QCheckBox] = {}
        self._rows: dict[str, QWidget] = {}  # the field, or what holds it
        self.last_arrows = ""  # they come back after another policy or method
        self._hidden, self._holds_still = hidden, holds_still
        self._method: Method | None = None
        self._can_paint = True
        self._form, self.fold = Form(), Fold(tr("More"), None, self)
        self.fold.button.toggled.connect(self._show_rows)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        rows = QHBoxLayout()
        rows.addLayout(self._form)
        if holds_still:
            count, spacing = len(USUAL_ROWS) + MOST_OWN_ROWS, self._form.spacing()
            rows.addStrut(count * (self._row_height + spacing) - spacing)
        layout.addLayout(rows)
        layout.addWidget(self.fold)

    def show_setup(self, setup: Setup, world: MDP) -> None:
        could_paint, self._can_paint = self._can_paint, isinstance(world, Map)
        self._setup, self._world = setup, world
        self.last_arrows = setup.arrows or self.last_arrows
        if setup.method is not self._method or could_paint != self._can_paint:
            self._build(setup.method)
        values = setup.values(world)
        for key, field in self.fields.items():
            parameter, value = setup.method.parameters[key], values[key]
            if isinstance(field, Chooser):
                own = "painted" if setup.arrows else "chances"
                field.set_current(str(value) if value in parameter.words else own)
            elif isinstance(value, int | float):
                field.set_value(value)
            if switch := self.switches.get(key):
                switch.setChecked(
                    value is not None if parameter.optional else isinstance(value, str)
                )
                field.setEnabled(not isinstance(value, str))
        self._show_rows()

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 11

    def _show_rows(self) -> None:
        if (method := self._method) is None:
            return
        values, is_open = self._setup.values(self._world), self.fold.button.isChecked()
        for key, field in self.fields.items():
            parameter, value, switch = method.parameters[key], values[key], self.switches.get(key)
            applies, is_changed = parameter.applies(values), value != parameter.default
            is_in_use = field.hasFocus() or bool(switch and switch.hasFocus())
            is_shown = applies and (is_open or is_changed or is_in_use or not parameter.rare)
            self._form.setRowVisible(self._rows[key], is_shown and value is not None)
            if switch:
                # Averaging is the usual thing for Monte Carlo alone.
                is_usual = parameter.rare or method.reach == "episode" or switch.isChecked()
                self._form.setRowVisible(switch, is_shown and (is_open or is_usual))

    def _build(self, method: Method) -> None:
        self._method, form = method, self._form
        # Deleted at once, a field that is still handling its key would crash the program.
        for control in (*self.fields.values(), *self.switches.values()):
            control.blockSignals(True)
        for old in (*self._rows.values(), *self.switches.values()):
            form.removeWidget(old)
            old.hide()
            old.deleteLater()
        while form.rowCount():
            form.removeRow(0)
        self.fields, self.switches, self._rows = {}, {}, {}
        keys = self._rows_of(method)
        rare = [key for key in keys if method.parameters.get(key, PARAMETERS[key]).rare]
        for group in ([key for key in keys if key not in rare], rare):
            for key in group:
                self._add_row(key, method)
            for parameter in (method.parameters[key] for key in group if key in self.fields):
                if parameter.limits and parameter.words:
                    name = parameter.symbol or tr(parameter.title)
                    self._add_switch(parameter, f"{name} = {tr(parameter.words[0])}")

    def _rows_of(self, method: Method) -> list[str]:
        """Where it lacks a usual row, one of its own takes the place, or else a gap."""
        keys = [key for key in method.parameters if key not in self._hidden]
        if not self._holds_still:
            return keys
        own = [key for key in keys if not any(key in row for row in USUAL_ROWS)]
        own.sort(key=lambda key: (method.parameters[key].rare, key != "policy"))
        rows: list[str] = []
        for row in USUAL_ROWS:
            if present := [key for key in row if key in keys]:
                rows += present
            else:
                rows.append(own.pop(0) if own and not method.parameters[own[0]].rare else row[0])
        return rows + own

    def _add_row(self, key: str, method: Method) -> None:
        parameter = method.parameters.get(key, PARAMETERS[key])
        name = f"{parameter.symbol} {tr(parameter.title)}".strip()
        if key not in method.parameters:
            field: QWidget = plain_label(" –")
            self._form.add(name, field, tr("This method has no such setting"))
            for widget in (field, self._form.labelForField(field)):
                widget.setEnabled(False)
        else:
            if parameter.optional and key != "gamma":
                self._add_switch(parameter, tr(parameter.title))
            field = self._rows[key] = self.fields[key] = self._field(parameter)
            if isinstance(field, Chooser) and self._holds_still and not parameter.rare:
                self._rows[key] = self._form.add_on_one_line(name, field, tr(parameter.help))
            else:
                self._form.add(name, field, tr(parameter.help))
        field.setMinimumHeight(self._row_height)

    def _field(self, parameter: Parameter) -> NumberBox | Chooser:
        if parameter.limits:
            box = NumberBox(*parameter.limits, parameter.step, whole=parameter.whole)
            if isinstance(parameter.default, int | float):
                box.set_value(parameter.default)
            box.committed.connect(partial(self._set, parameter.key))
            return box
        choices = {word: tr(word).replace("epsilon", "ε") for word in parameter.words}
        if parameter.key == "policy":
            choices |= {"learned": tr("just learned")} if self.learned_policy else {}
            choices |= {"painted": tr("arrows")} if self._can_paint else {}
            choices |= {"chances": tr("chances…")}
        chooser = Chooser(choices)
        chooser.chosen.connect(
            self._choose_policy if parameter.key == "policy" else partial(self._set, parameter.key)
        )
        return chooser

    def _add_switch(self, parameter: Parameter, text: str) -> None:
        switch = self.switches[parameter.key] = QCheckBox(text)
        switch.setToolTip(tr(parameter.help))
        switch.clicked.connect(lambda is_on: self._switch(parameter, is_on))
        self._form.addRow(switch)

    def _switch(self, parameter: Parameter, is_on: bool) -> None:
        box = self.fields[parameter.key]
        assert isinstance(box, NumberBox)
        if parameter.optional:
            self._set(parameter.key, (box.number or SWITCHED_ON) if is_on else None)
        else:
            self._set(parameter.key, parameter.words[0] if is_on else box.number)

    def _choose_policy(self, choice: str) -> None:
        if choice == "painted" and isinstance(self._world, Map):
            self._set("policy", refit_arrows(self._world, self.last_arrows))
            self.painting_wanted.emit()
        elif choice == "chances":
            dialog = PolicyDialog(self._world, str(self._setup["policy"]), self)
            self._set("policy", dialog.policy if dialog.exec() else self._setup.given.get("policy"))
            self.show_setup(self._setup, self._world)
            dialog.deleteLater()
        elif choice != "learned":
            self._set("policy", choice)
        elif self.learned_policy and (learned := self.learned_policy()):
            self._set("policy", refit_policy(self._world, learned))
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
