"""The experiment's own settings: how many runs, how long, and what to sweep."""

import re
import unicodedata

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from gridlab.analysis.experiment import MAX_RUNS, MAX_SEED, Experiment
from gridlab.analysis.study import read_sweep
from gridlab.errors import InputError
from gridlab.gui.compare.proposals import sweepable, usual_values
from gridlab.gui.widgets.controls import Chooser, Form, Notice, heading
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import tr
from gridlab.methods.parameters import MAX_EPISODES, PARAMETERS, Value
from gridlab.methods.setup import Setup
from gridlab.world import World


class ExperimentPanel(QWidget):
    edited = Signal(object, object)  # the new Experiment, and a gesture for undo

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._experiment = Experiment()
        self._agents: tuple[Setup, ...] = ()
        self.boxes = {
            "runs": NumberBox(1, MAX_RUNS, 50, whole=True),
            "episodes": NumberBox(1, MAX_EPISODES, 100, whole=True),
            "seed": NumberBox(0, MAX_SEED, whole=True),
        }
        for box in self.boxes.values():
            box.committed.connect(self._set_number)
        self.over = Chooser({})
        self.over.chosen.connect(self._set_over)
        self.values = QLineEdit()
        self.values.editingFinished.connect(self._set_values)
        self.refusal = Notice(parent=self)

        self._form = form = Form()
        form.add(tr("Runs"), self.boxes["runs"], tr("Higher narrows the confidence bands."))
        form.add(tr("Episodes"), self.boxes["episodes"], tr("Higher lets each run learn longer."))
        form.add(
            tr("First seed"),
            self.boxes["seed"],
            tr("Every agent is run with this seed and those that follow it."),
        )
        form.add(
            tr("Sweep over"), self.over, tr("Run each agent at several values of one parameter.")
        )
        form.add(tr("At values"), self.values, tr("Separate them with commas or spaces: 0.1, 0.2"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(heading(tr("Experiment")))
        layout.addLayout(form)
        layout.addWidget(self.refusal)

    def show_experiment(
        self, experiment: Experiment, agents: tuple[Setup, ...], world: World
    ) -> None:
        self._experiment, self._agents = experiment, agents
        for key, box in self.boxes.items():
            box.set_value(getattr(experiment, key))
        self.over.clear()
        self.over.addItem(tr("off"), "")
        for key in dict.fromkeys([*sweepable(world, agents), *filter(None, [experiment.over])]):
            parameter = PARAMETERS[key]
            self.over.addItem(f"{parameter.symbol} {tr(parameter.title)}".strip(), key)
        self.over.set_current(experiment.over or "")
        self._form.setRowVisible(self.values, bool(experiment.over or experiment.values))
        self.values.setEnabled(bool(experiment.over))
        written = (it if isinstance(it, str) else f"{it:.15g}" for it in experiment.values)
        self.values.setText(", ".join(written))
        self.values.setCursorPosition(0)
        self.refusal.say("")

    def _change(self, gesture: object = None, **changes: object) -> None:
        self.edited.emit(Experiment(**{**dict(self._experiment), **changes}), gesture)

    def _set_number(self, number: int) -> None:
        key = next(key for key, box in self.boxes.items() if box is self.sender())
        self._change(("experiment", key), **{key: number})

    def _set_over(self, key: str) -> None:
        if not key or key != self._experiment.over:
            self._change(over=key or None, values=usual_values(key, self._agents) if key else ())

    def _set_values(self) -> None:
        if not self.values.isModified():
            return
        try:
            values = _read_values(str(self._experiment.over), self.values.text())
        except InputError as error:
            self.refusal.say(str(error))
        else:
            self.refusal.say("")
            self._change(values=values)


def _read_values(key: str, text: str) -> tuple[Value, ...]:
    """A comma within one of several values is a decimal mark: "0,1 0,2" or "0,1; 0,2"."""
    text = unicodedata.normalize("NFKC", text).replace("、", " ")
    words = [word for word in re.split(r",?[\s;]+,?|,$", text) if word]
    if len(words) > 1 and not PARAMETERS[key].whole and "." not in text:
        words = [re.sub(r"^([-−]?\d+),(\d+)$", r"\1.\2", word) for word in words]
    return read_sweep(key, [part for word in words for part in word.split(",") if part])[1]
