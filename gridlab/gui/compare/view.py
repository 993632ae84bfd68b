"""Ties the Compare view's panels to the document, and to the runs in the background."""

import time

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gridlab.analysis.experiment import Experiment
from gridlab.analysis.results import Comparison
from gridlab.analysis.study import Study, read_measure
from gridlab.analysis.summary import divergence_note
from gridlab.analysis.sweeps import Variant
from gridlab.errors import InputError
from gridlab.gui.compare.agents import AgentsPanel
from gridlab.gui.compare.bar import COMMANDS, CompareBar
from gridlab.gui.compare.exporting import export
from gridlab.gui.compare.model import ComparisonModel
from gridlab.gui.compare.proposals import comparison_in, is_small, measures_for
from gridlab.gui.compare.results import ResultsPanel
from gridlab.gui.compare.settings import ExperimentPanel
from gridlab.gui.document.document import Document
from gridlab.gui.widgets.commands import make_actions
from gridlab.gui.widgets.controls import GAP
from gridlab.gui.widgets.panels import SettingsCard
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import sentences, tr
from gridlab.methods.setup import Setup
from gridlab.world.grid import World
from gridlab.world.grid.problems import problems

TICK = 30  # milliseconds between looks at the runs


class CompareView(QWidget):
    open_in_learn = Signal(object)  # a Setup, with its seed and episodes
    said = Signal(str)

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document, self.model = document, ViewState.of(document).get(ComparisonModel)
        self._refusal = self._problem = ""
        self._is_new, self._next_drawing = self.model.study is None, 0.0
        self._is_restored = False
        self.commands = make_actions(COMMANDS, self)
        self.bar = CompareBar(self.commands, self)
        self.agents, self.experiment = AgentsPanel(self), ExperimentPanel(self)
        self.results = ResultsPanel(self.model.zoom, self)
        self.settings = SettingsCard(self.agents, self.experiment)
        self._timer = QTimer(self, interval=TICK)

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        layout.addWidget(self.settings)
        layout.addWidget(self.results, 1)
        self._connect()
        self._follow()

    def run(self) -> None:
        self._read_document()
        if self.model.study is not None:
            self.model.start(is_asked_for=True)
        self._watch()

    def cancel(self) -> None:
        self.model.cancel()
        self._show()

    def show_settings(self, is_shown: bool) -> None:
        """Without their panel, a line under the plot names them."""
        self.settings.setVisible(is_shown)
        self.results.shared.setHidden(is_shown)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _connect(self) -> None:
        self.commands["run_comparison"].triggered.connect(self.run)
        self.commands["cancel_comparison"].triggered.connect(self.cancel)
        for what in ("plot", "maps", "numbers"):
            self.commands[f"export_comparison_{what}"].triggered.connect(self._export)
        self.agents.edited.connect(self._edit_agents)
        self.agents.list.currentRowChanged.connect(self._select_agent)
        self.agents.form.painting_wanted.connect(self._borrow_arrows)
        self.experiment.edited.connect(self._edit_experiment)
        self.results.tabs.chosen.connect(self._choose_tab)
        self.results.table.currentCellChanged.connect(self._select_curve)
        self.results.table.activated.connect(self.results.picker.open)
        self.results.picker.opened.connect(self._open_in_learn)
        self._timer.timeout.connect(self._tick)
        self.document.opened.connect(self._forget)
        self.document.changed.connect(self._follow)

    def _wanted(self) -> tuple[tuple[Setup, ...], Experiment]:
        agents, experiment = comparison_in(self.document.contents, self.document.setup)
        offered = measures_for(agents, experiment, self.document.world)
        measure = self.model.tab if self.model.tab in offered else experiment.shown_measure
        if measure == "greedy-return" and measure not in offered:
            measure = offered[0]
        return agents, experiment.model_copy(update={"measure": measure})

    def _edit_agents(self, agents: tuple[Setup, ...], gesture: object) -> None:
        self._edit(agents, self._wanted()[1], gesture)

    def _edit_experiment(self, experiment: Experiment, gesture: object) -> None:
        agents, before = self._wanted()
        if bool(experiment.steps) != bool(before.steps):
            self.model.tab = None
        self._edit(agents, experiment, gesture)

    def _edit(self, agents: tuple[Setup, ...], experiment: Experiment, gesture: object) -> None:
        if (agents, experiment) != self._wanted():
            contents = self.document.contents.with_setup(self.document.setup)
            edited = contents.with_comparison(agents, experiment)
            self.document.edit(edited, tr("Change the comparison"), gesture)

    def _borrow_arrows(self) -> None:
        if arrows := self.document.setup.arrows:
            agent = self._wanted()[0][self.agents.selected]
            self.agents.replace_selected(agent.replace(policy=arrows))
        else:
            self.said.emit(tr("Paint a policy's arrows in Learn, and then choose arrows here."))

    def _choose_tab(self, measure: str) -> None:
        self.model.tab = read_measure(measure)
        self._follow()

    def _curves(self) -> dict[int, int]:
        """The agent of each curve."""
        return {it.curve: it.agent for it in self.model.study.variants} if self.model.study else {}

    def _select_agent(self, row: int) -> None:
        if self._curves().get(self.model.selected_curve) != row:
            own = (curve for curve, agent in self._curves().items() if agent == row)
            self.model.selected_curve = next(own, 0)
        self._show()

    def _select_curve(self, row: int) -> None:
        if row in self._curves():
            self.model.selected_curve = row
            self.agents.list.setCurrentRow(self._curves()[row])
            self._show()

    def _follow_selection(self) -> None:
        """An edit may have renumbered the curves, and a new view starts from the model's."""
        if self._is_restored:
            self._select_agent(self.agents.selected)
        else:
            self._is_restored = True
            self._select_curve(self.model.selected_curve)

    def _open_in_learn(self, variant: Variant) -> None:
        self.document.edit_world(variant.world, tr("Change the rules"))
        self.open_in_learn.emit(variant.setup)

    def _forget(self) -> None:
        self.model.tab, self.model.selected_curve, self._is_new = None, 0, True

    def _follow(self) -> None:
        if self.isVisible() or self.model.is_running:
            self._read_document()
            self._watch()
        else:
            self._refusal = ""  # the document is read again on showing, or on Run
            self._enable(None)

    def _read_document(self) -> None:
        (agents, experiment), world = self._wanted(), self.document.world
        try:
            study, self._refusal = Study.from_file(world, agents, experiment), ""
        except InputError as error:
            study, self._refusal = None, str(error)
        self.model.want(study, experiment.measure)
        if self._is_new:
            self._is_new = False
            self.results.clear()
            self.results.picker.reset()
        self._problem = sentences(
            it.message for it in (problems(world) if isinstance(world, World) else ())
        )
        self.agents.show_agents(agents, world, experiment)
        self._follow_selection()
        self.experiment.show_experiment(experiment, agents, world)
        self.results.offer_measures(measures_for(agents, experiment, world), experiment.measure)

    def _watch(self) -> None:
        """A run begins on the next tick, so that a burst of edits starts only one."""
        self._show()
        self._timer.start()

    def _tick(self) -> None:
        if self.isVisible() and self.model.is_due:
            self.model.start(is_asked_for=False)
        if not self.model.is_running:
            self._timer.stop()
        elif time.perf_counter() < self._next_drawing:
            return
        began = time.perf_counter()
        self._show()
        self._next_drawing = began + 4 * (time.perf_counter() - began)

    def _show(self) -> None:
        model, results = self.model, self.results
        if not self.isVisible():
            self._enable(None)
            return
        found = model.found
        self._enable(found)
        results.picker.offer(model.study, found, model.measure, model.selected_curve)
        results.show_found(found, model.measure)
        with QSignalBlocker(results.table):
            results.table.selectRow(model.selected_curve)
        cause = model.job and model.job.failure
        failure = tr("The comparison failed: {cause}", cause=cause) if cause else ""
        notes = (self._refusal, failure, self._problem, divergence_note(found) if found else "")
        results.warning.say(sentences(notes))
        results.hint.say(self._hint(found))
        self.bar.show_progress(*self._progress(found))

    def _hint(self, found: Comparison | None) -> str:
        model = self.model
        if model.study is None:
            return ""
        if found and model.measure in found.study.measures:
            chart = self.results.plot.chart
            if chart and chart.is_empty and any(result.runs for result in found.agents):
                return tr("There is no error to plot, since no exact value is finite.")
            return ""
        if model.is_due or (model.job and model.is_running and model.job.study == model.study):
            return ""
        if found or model.is_running:
            return tr("This was not measured in these runs. Press Run to measure it.")
        if is_small(model.study):
            return tr("Press Run to compare the agents as they are now.")
        return tr("This experiment is large, so it waits for you to press Run.")

    def _progress(self, found: Comparison | None) -> tuple[float, str]:
        study, job = self.model.study, self.model.job
        total = study.runs * len(study.variants) if study else 0
        if job and job.is_running and job.is_compiling:
            return 0, tr("Compiling, only this once…")
        if job and job.is_running:
            done = round(job.progress * total)
            return job.progress, tr("{done:,} of {total:,} runs", done=done, total=total)
        if found is None:
            return 0, tr("Out of date") if self.results.maps.maps else tr("Not run yet")
        done = round(found.progress * total)
        if done < total and (self.model.was_cancelled or (job and job.failure)):
            text = tr("Stopped after {done:,} of {total:,} runs", done=done, total=total)
            return found.progress, text
        return found.progress, tr("{done:,} of {total:,} runs", done=done, total=total)

    def _enable(self, found: Comparison | None) -> None:
        actions, model = self.commands, self.model
        job = model.job if model.is_running else None
        is_under_way = job is not None and job.is_asked_for and job.study == model.study
        self.bar.allow(run=not (self._refusal or is_under_way), cancel=job is not None)
        is_measured = found is not None and model.measure in found.study.measures
        for what in ("plot", "maps", "numbers"):
            actions[f"export_comparison_{what}"].setEnabled(is_measured)

    def _export(self) -> None:
        what, found = self.sender().objectName().rpartition("_")[2], self.model.found
        if what == "maps" and self.isVisible():
            found = self.results.mapped
        view = self.results.plot.view
        if found and (path := export(self, what, found, self.model.measure, view)):
            self.said.emit(tr("Saved {name}", name=path.name))
