"""The experiment's own settings: how many runs, how long, and what to sweep."""

import math
import re
import unicodedata

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QVBoxLayout, QWidget

from gridlab.analysis.experiment import MAX_RUNS, MAX_SEED, Experiment
from gridlab.analysis.study import first_actions
from gridlab.analysis.sweeps import read_sweep, sweepable
from gridlab.analysis.titles import long_name
from gridlab.errors import InputError
from gridlab.gui.compare.proposals import keys_to_sweep, usual_steps, usual_values
from gridlab.gui.widgets.controls import Chooser, Form, Notice, heading
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import tr
from gridlab.methods.parameters import MAX_EPISODES, Value
from gridlab.methods.setup import Setup
from gridlab.world.mdp import MDP


class ValuesField(QTextEdit):
    """A line to type on. It wraps and grows, so that no number is out of sight."""

    committed = Signal(str)

    def __init__(self) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setProperty("role", "field")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._commit()

    def _commit(self) -> None:
        if self.document().isModified():
            self.committed.emit(self.toPlainText())

    def _fit(self) -> None:
        self.setFixedHeight(math.ceil(self.document().size().height()) + 2 * self.frameWidth())


class SweepFields(QObject):
    """Adds to a form a parameter, and below it the values to try."""

    edited = Signal(object, object)  # the key or None, and the values

    def __init__(self, form: Form, name: str, tip: str) -> None:
        super().__init__(form)
        self._form = form
        self._key: str | None = None
        self.key, self.values, self.refusal = Chooser({}), ValuesField(), Notice()
        self.key.chosen.connect(self._set_key)
        self.values.committed.connect(self._set_values)
        self.values.setAccessibleName(tr("At values"))
        self.values.setToolTip(tr("Separate them with commas or spaces: 0.1, 0.2"))
        form.add(name, self.key, tip)
        form.addRow(self.values)
        form.addRow(self.refusal)

    def show_sweep(
        self, key: str | None, values: tuple[Value, ...], world: MDP, agents: tuple[Setup, ...]
    ) -> None:
        self._key, self._world, self._agents = key, world, agents
        self.key.clear()
        self.key.addItem(tr("off"), "")
        for offered in dict.fromkeys([*keys_to_sweep(world, agents), *filter(None, [key])]):
            if offered == next(iter(world.rules), None):
                self.key.insertSeparator(self.key.count())
            self.key.addItem(long_name(offered, world), offered)
        self.key.set_current(key or "")
        self._form.setRowVisible(self.values, bool(key or values))
        self.values.setEnabled(bool(key))
        written = (it if isinstance(it, str) else f"{it:.15g}" for it in values)
        self.values.setPlainText(", ".join(written))
        self.refusal.say("")

    def _set_key(self, key: str) -> None:
        if not key:
            self.edited.emit(None, ())
        elif key != self._key:
            self.edited.emit(key, usual_values(key, self._world, self._agents))

    def _set_values(self, text: str) -> None:
        try:
            values = _read_values(str(self._key), text, self._world)
        except InputError as error:
            self.refusal.say(str(error))
        else:
            self.refusal.say("")
            self.edited.emit(self._key, values)


class ExperimentPanel(QWidget):
    edited = Signal(object, object)  # the new Experiment, and a gesture for undo

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._experiment = Experiment()
        self.boxes = {
            "runs": NumberBox(1, MAX_RUNS, 50, whole=True),
            "episodes": NumberBox(1, MAX_EPISODES, 100, whole=True),
            "steps": NumberBox(1, MAX_EPISODES, 1000, whole=True),
            "seed": NumberBox(0, MAX_SEED, whole=True),
        }
        for box in self.boxes.values():
            box.committed.connect(self._set_number)
        self.unit = Chooser({"episodes": tr("episodes"), "steps": tr("steps")})
        self.unit.chosen.connect(self._set_unit)

        self._form = form = Form()
        longer = tr("Higher lets each run learn longer.")
        form.add(tr("Runs"), self.boxes["runs"], tr("Higher narrows the confidence bands."))
        form.add(
            tr("Count in"),
            self.unit,
            tr("In steps, all agents get equal experience, and are scored by their total reward."),
        )
        form.add(tr("Episodes"), self.boxes["episodes"], longer)
        form.add(tr("Steps"), self.boxes["steps"], longer)
        form.add(
            tr("First seed"),
            self.boxes["seed"],
            tr("Every agent is run with this seed and those that follow it."),
        )
        self.action = Chooser({})
        self.action.chosen.connect(self._set_action)
        form.add(tr("First action"), self.action, tr("Count the episodes that begin with it."))
        self.over = SweepFields(
            form,
            tr("Sweep over"),
            tr("Plot each agent's score against a parameter, or against a rule of the world."),
        )
        self.by = SweepFields(
            form,
            tr("Curves for"),
            tr("Give each agent a curve for each value of a parameter, or of a rule of the world."),
        )
        self.over.edited.connect(self._set_over)
        self.by.edited.connect(self._set_by)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(heading(tr("Experiment")))
        layout.addLayout(form)

    def show_experiment(
        self, experiment: Experiment, agents: tuple[Setup, ...], world: MDP
    ) -> None:
        self._experiment, self._world = experiment, world
        for key, box in self.boxes.items():
            box.set_value(getattr(experiment, key) or 0)
        self.unit.set_current("steps" if experiment.steps else "episodes")
        for key in ("episodes", "steps"):
            self._form.setRowVisible(self.boxes[key], key == self.unit.current)
        self._form.setRowVisible(self.action, experiment.measure == "first-action")
        self.action.clear()
        for name in first_actions(world):
            self.action.addItem(tr(name), name)
        if experiment.action is not None:
            self.action.set_current(str(experiment.action))
        self.over.show_sweep(experiment.over, experiment.values, world, agents)
        self.by.show_sweep(experiment.by, experiment.by_values, world, agents)

    def _change(self, gesture: object = None, **changes: object) -> None:
        self.edited.emit(Experiment(**{**dict(self._experiment), **changes}), gesture)

    def _set_number(self, number: int) -> None:
        key = next(key for key, box in self.boxes.items() if box is self.sender())
        self._change(("experiment", key), **{key: number})

    def _set_action(self, name: str) -> None:
        self._change(action=name)

    def _set_unit(self, unit: str) -> None:
        if unit == "steps" and not self._experiment.steps:
            self._change(steps=usual_steps(self._world), measure="total-reward")
        elif unit == "episodes" and self._experiment.steps:
            self._change(steps=None, measure="return")

    def _set_over(self, key: str | None, values: tuple[Value, ...]) -> None:
        """A parameter that the other sweep had moves here."""
        other = {"by": None, "by_values": ()} if key and key == self._experiment.by else {}
        self._change(over=key, values=values, **other)

    def _set_by(self, key: str | None, values: tuple[Value, ...]) -> None:
        other = {"over": None, "values": ()} if key and key == self._experiment.over else {}
        self._change(by=key, by_values=values, **other)


def _read_values(key: str, text: str, world: MDP) -> tuple[Value, ...]:
    """A comma within one of several values is a decimal mark: "0,1 0,2" or "0,1; 0,2"."""
    text = unicodedata.normalize("NFKC", text).replace("、", " ")
    words = [word for word in re.split(r",?[\s;]+,?|,$", text) if word]
    if len(words) > 1 and not sweepable(key, world).whole and "." not in text:
        words = [re.sub(r"^([-−]?\d+),(\d+)$", r"\1.\2", word) for word in words]
    return read_sweep(key, [part for word in words for part in word.split(",") if part], world)[1]
