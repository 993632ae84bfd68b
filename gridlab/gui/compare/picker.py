"""The way from a comparison to a single run."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison, Result, best_of
from gridlab.analysis.study import Study
from gridlab.analysis.sweeps import Variant
from gridlab.analysis.titles import setting_text
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import Chooser, action_button, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import later, tr
from gridlab.methods.parameters import MAX_EPISODES, Value

_OPEN = Command(
    "open_in_learn",
    later("Open in Learn"),
    later("Watch the selected agent's run with this seed, step by step"),
)


class RunPicker(QWidget):
    """Chooses one run of the selected curve."""

    opened = Signal(object)  # its Variant, with that run's seed
    value_chosen = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._variants: list[Variant] = []
        self._results: list[Result] = []
        self._runs, self._has_own_value = 1, False
        self.value = Chooser({}, self)
        self.value.setAccessibleName(tr("Value"))
        self.value.setToolTip(tr("The value at which to show the maps, and to open a run"))
        self.value.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.value.chosen.connect(self._choose_value)
        kinds = {
            "seed": tr("By seed"),
            "median": tr("Median run"),
            "best": tr("Best run"),
            "worst": tr("Worst run"),
            "loops": tr("One that loops"),
            "diverged": tr("One that diverged"),
        }
        self._kinds = kinds
        self.kind = Chooser(kinds, self)
        self.kind.setAccessibleName(tr("Which run"))
        self.kind.setToolTip(tr("Runs are ranked by what they earn, or for prediction by error"))
        self.kind.chosen.connect(self._follow)
        self.seed = NumberBox(0, 0, whole=True, parent=self)
        self.seed.setAccessibleName(tr("Seed"))
        self.seed.setToolTip(tr("The seed of the run to open"))
        self.seed.committed.connect(self._by_seed)
        (action,) = make_actions([_OPEN], self).values()
        action.triggered.connect(self.open)
        self.button = action_button(action)

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        seed = plain_label(tr("Seed"), "muted")
        for widget in (self.value, self.kind, seed, self.seed, self.button):
            layout.addWidget(widget)

    def offer(
        self, study: Study | None, comparison: Comparison | None, measure: Measure, curve: int
    ) -> None:
        """`comparison` is None where there is no result of this very study."""
        variants = [it for it in study.variants if it.curve == curve] if study else []
        self._results = [
            it for it in (comparison.agents if comparison else ()) if it.variant.curve == curve
        ]
        self.setEnabled(bool(variants))
        if study is None or not variants:
            return
        self._runs, self._variants = study.runs, variants
        texts = [
            setting_text(study.over, it.value, study.world) if study.over else "" for it in variants
        ]
        if texts != [self.value.itemText(i) for i in range(self.value.count())]:
            self._has_own_value = False
            self.value.clear()
            for text in texts:
                self.value.addItem(text, text)
        if self._results and not self._has_own_value:
            self.value.setCurrentIndex(variants.index(best_of(self._results, measure).variant))
        self.value.setVisible(variants[0].value is not None)
        self._follow()

    def reset(self) -> None:
        self._has_own_value = False
        self._by_seed()
        with QSignalBlocker(self.seed):
            self.seed.setRange(0, 0)  # the next offer raises it to the first seed

    def open(self) -> None:
        if self.isEnabled():  # the summary may still list agents that are gone
            self.seed.interpretText()
            setup = self._variant.setup.replace(seed=self.seed.number)
            if (result := self._result) and result.study.steps:
                # Learn counts in episodes, so it gets as many as this run had begun.
                ended = result.by_run["total-episodes"][result.by_run["seed"] == setup.seed]
                setup = setup.replace(episodes=min(ended.sum() + 1, MAX_EPISODES))
            self.opened.emit(self._variant._replace(setup=setup))

    @property
    def own_value(self) -> Value:
        """The value of the sweep, if the user has chosen one."""
        return self._variant.value if self._has_own_value else None

    @property
    def _result(self) -> Result | None:
        return next((it for it in self._results if it.variant == self._variant), None)

    @property
    def _variant(self) -> Variant:
        return self._variants[self.value.currentIndex()]

    def _choose_value(self) -> None:
        self._has_own_value = True
        self._follow()
        self.value_chosen.emit()

    def _by_seed(self) -> None:
        self.kind.set_current("seed")

    def _follow(self) -> None:
        first = self._variant.setup.seed
        with QSignalBlocker(self.seed):
            self.seed.setRange(first, first + self._runs - 1)
        seeds = _notable_seeds(self._result) if self._result else {}
        for place, kind in enumerate(self._kinds):
            self.kind.model().item(place).setEnabled(kind == "seed" or kind in seeds)  # type: ignore[attr-defined]
        if self.kind.current in seeds:
            self.seed.set_value(seeds[self.kind.current])
        else:
            self._by_seed()


def _notable_seeds(result: Result) -> dict[str, int]:
    by_run, seeds = result.by_run, {}
    if result.runs:
        badness = -by_run["total-reward" if result.study.steps else "return"]
        if not result.setup.method.learns_q:
            badness = by_run.get("last rms-error", by_run.get("rms-error", badness))
        ranked = by_run["seed"][badness.argsort(kind="stable")]
        seeds = {"best": ranked[0], "median": ranked[len(ranked) // 2], "worst": ranked[-1]}
    if np.any(by_run.get("loops", 0)):
        seeds["loops"] = by_run["seed"][by_run["loops"].argmax()]
    if result.diverged:
        seeds["diverged"] = result.diverged[0]
    return {kind: int(seed) for kind, seed in seeds.items()}
