import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QSizeF, Qt

import gridlab
from gridlab.analysis.experiment import Experiment
from gridlab.files.contents import WorldFile
from gridlab.files.toml_reading import parse_world
from gridlab.files.worlds import read_built_in, read_world, world_to_toml
from gridlab.gui.compare import CompareView, exporting, progress
from gridlab.gui.document.document import Document
from gridlab.gui.widgets.theme import apply_theme
from gridlab.methods.setup import Setup
from gridlab.pictures.map.grid import lay_out
from gridlab.pictures.small_maps import arrange, map_part

CLIFF = gridlab.load("cliff")
LONG = 120_000  # milliseconds, for a kernel that has to be compiled


def contents(world=CLIFF, agents=("sarsa", "q-learning"), **experiment):
    experiment = Experiment(**{"runs": 4, "episodes": 20} | experiment)
    return WorldFile(world, tuple(map(Setup.parse, agents)), experiment=experiment)


ENDLESS = contents(gridlab.World.of("S."), ["sarsa:max_steps=1000000"], episodes=10**6)


def workers():
    return [it for it in threading.enumerate() if it.name == "gridlab-compare"]


class User:
    def __init__(self, qtbot, opened):
        self.qtbot, self.document = qtbot, Document(opened)
        self.view = CompareView(self.document)
        self.results = self.view.results
        qtbot.addWidget(self.view)
        self.view.resize(1350, 620)

    def click(self, widget):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def enter(self, field, text):
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def choose(self, chooser, key):
        chooser.showPopup()
        chooser.view().setCurrentIndex(chooser.model().index(chooser.findData(key), 0))
        self.qtbot.keyClick(chooser.view(), Qt.Key.Key_Return)

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.view._timer.isActive(), timeout=LONG)

    @property
    def curves(self):
        return {series.name: series.y for series in self.results.plot.chart.series}

    @property
    def may_export(self):
        return self.view.commands["export_comparison_numbers"].isEnabled()


@pytest.fixture
def opening(qtbot, qapp):
    apply_theme(qapp, "light")
    users = []

    def open_(opened, show=True):
        users.append(user := User(qtbot, opened))
        if show:
            user.view.show()
            user.wait()
        return user

    yield open_
    for user in users:
        user.view.model.close()
    qtbot.waitUntil(lambda: not workers(), timeout=LONG)


def test_the_classic_pair_runs_by_itself_and_the_file_is_untouched(opening):
    user = opening(read_world("cliff"))
    assert list(user.curves) == ["Sarsa", "Q-learning"]
    assert user.view.bar.status.text() == "200 of 200 runs"
    assert [small.title for small in user.results.maps.maps] == ["Sarsa", "Q-learning"]
    user.click(user.results.tabs.buttons["rms-error"])
    user.wait()
    assert user.results.plot.chart.y_title == "RMS error"
    assert not user.document.is_modified


def test_for_prediction_td_meets_monte_carlo(opening):
    user = opening(WorldFile(gridlab.load("random-walk"), (Setup.of("td-lambda", initial=0.5),)))
    user.click(user.results.tabs.buttons["bias-variance"])
    user.wait()
    late = {name: curve[50:].mean() for name, curve in user.curves.items()}
    assert late["Monte Carlo prediction: variance"] > 2 * late["TD(0): variance"]


def test_an_edit_fades_the_results_until_it_has_been_run_and_can_be_undone(opening):
    user = opening(contents())
    before = user.curves["Sarsa"]
    user.enter(user.view.agents.form.fields["alpha"], "0.7")
    assert user.results.is_faded
    assert not user.may_export
    user.wait()
    assert not user.results.is_faded
    expected = gridlab.compare(CLIFF, "sarsa:alpha=0.7", 4, 20)[0].mean_returns
    assert np.array_equal(user.curves["Sarsa, α = 0.7"], expected)
    assert user.document.setup == Setup.of("sarsa")  # the agent in Learn
    user.document.undo_stack.undo()
    user.wait()
    assert np.array_equal(user.curves["Sarsa"], before)


def test_agents_and_a_sweep_are_saved_in_the_world_file(opening):
    user = opening(contents())
    agents, settings = user.view.agents, user.view.experiment
    user.click(agents.remove_button)
    assert not agents.remove_button.isEnabled()
    user.click(agents.add_button)
    user.choose(agents.method, "expected-sarsa")
    user.enter(settings.boxes["runs"], "3")
    user.choose(settings.over.key, "alpha")
    user.enter(settings.over.values, "0.5, 1/n")
    user.wait()
    assert user.results.plot.chart.ticks == ["0.5", "1/n"]
    saved = parse_world(world_to_toml(user.document.contents))
    assert [agent.algorithm for agent in saved.agents] == ["q-learning", "expected-sarsa"]
    assert saved.experiment == Experiment(runs=3, episodes=20, over="alpha", values=(0.5, "1/n"))


@pytest.mark.parametrize("text", ["0.1,0.5", "0.1, 0.5,", "0,1 0,5", "0,1; 0,5", " .1  5e-1"])
def test_values_are_read_as_people_type_them(opening, text):
    user = opening(contents(over="alpha", values=(1,)))
    user.enter(user.view.experiment.over.values, text)
    assert user.document.contents.experiment.values == (0.1, 0.5)


def test_a_bad_value_is_named_and_changes_nothing(opening):
    user = opening(contents(over="alpha", values=(1,)))
    user.enter(user.view.experiment.over.values, "0.1, 7")
    assert "not 7" in user.view.experiment.over.refusal.text()
    assert not user.document.is_modified


def test_the_worst_run_opens_in_learn_at_its_seed(opening, qtbot):
    user = opening(contents(seed=10))
    table = user.results.table
    row = table.visualItemRect(table.item(1, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=row)
    user.choose(user.results.picker.kind, "worst")
    with qtbot.waitSignal(user.view.open_in_learn) as signal:
        user.click(user.results.picker.button)
    runs = [gridlab.Run(CLIFF, "q-learning", seed=seed) for seed in range(10, 14)]
    for run in runs:
        run.advance(episodes=20)
    worst = min(runs, key=lambda run: run.returns.sum())
    assert signal.args == [Setup.of("q-learning", episodes=20, seed=worst.setup.seed)]


def test_a_large_experiment_waits_for_run_and_can_be_cancelled(opening, qtbot):
    user = opening(ENDLESS)
    assert "waits for you" in user.results.hint.text()
    assert not workers()
    user.click(user.view.bar.run_button)
    qtbot.waitUntil(lambda: len(workers()) > 1, timeout=LONG)
    user.click(user.view.bar.cancel_button)
    qtbot.waitUntil(lambda: not workers(), timeout=LONG)
    assert user.view.bar.run_button.isEnabled()
    assert not user.may_export


def test_cancel_keeps_the_finished_runs_and_says_so(opening, qtbot):
    user = opening(contents(runs=100_000, episodes=500))
    user.click(user.view.bar.run_button)
    qtbot.waitUntil(lambda: user.results.plot.chart is not None, timeout=LONG)
    user.click(user.view.bar.cancel_button)
    user.wait()
    assert user.view.bar.status.text().startswith("Stopped after")
    assert user.may_export


def test_nothing_starts_out_of_sight_and_an_edit_there_stops_what_is_running(opening, qtbot):
    user = opening(ENDLESS)
    user.click(user.view.bar.run_button)
    user.view.hide()
    assert user.view.model.is_running
    user.document.open(contents())
    user.wait()
    qtbot.waitUntil(lambda: not workers(), timeout=LONG)
    assert user.view.model.found is None
    user.view.show()
    user.wait()
    assert user.may_export
    user.view.hide()
    user.document.edit_world(CLIFF.replace(slip=0.1), "Slip")
    assert not user.may_export
    user.view.show()
    assert user.results.is_faded


def test_a_refusal_is_shown_and_mended_in_place(opening):
    user = opening(contents(agents=["value-iteration", "sarsa"]))
    assert "plans with the model" in user.results.warning.text()
    assert not user.view.bar.run_button.isEnabled()
    user.choose(user.view.agents.method, "q-learning")
    user.wait()
    assert list(user.curves) == ["Q-learning", "Sarsa"]
    assert not user.results.warning.isVisible()


def test_a_failure_in_the_background_is_reported(opening, monkeypatch):
    def fail(*_, **__):
        raise MemoryError("no room")

    monkeypatch.setattr(progress, "carry_out", fail)
    assert "failed: no room" in opening(contents()).results.warning.text()


def test_the_numbers_are_exported(opening, monkeypatch, tmp_path):
    monkeypatch.setattr(exporting, "ask_save_path", lambda *_: tmp_path / "a.csv")
    opening(contents()).view.commands["export_comparison_numbers"].trigger()
    assert b"sarsa return" in (tmp_path / "a.csv").read_bytes()


@pytest.mark.parametrize(("name", "folder"), [("traces", "lessons"), ("figure-8-2", "examples")])
def test_a_short_experiment_is_in_view_from_its_second_episode(opening, name, folder):
    user = opening(read_built_in(name, folder))
    low, high = user.results.plot.ranges.y
    assert all(low < min(curve) and max(curve[1:]) < high for curve in user.curves.values())


def test_the_first_falls_do_not_flatten_the_cliffs_curves(opening):
    user = opening(read_world("example-6-6"))
    assert min(user.curves["Sarsa"]) < -150 < user.results.plot.ranges.y[0]
    assert "Sarsa earns the most" in user.results.findings.text()


def test_the_map_with_the_legend_is_as_large_as_the_others(opening):
    agents = [f"td:alpha=0.{digit}" for digit in range(1, 8)]
    maps = opening(contents(gridlab.World.of("H..S..G"), agents)).results.maps.maps
    for height in (300, 350, 400):
        rects = arrange(maps, QSizeF(300, height))
        grids = [lay_out(map_part(r, it), it.scene) for r, it in zip(rects, maps, strict=True)]
        assert len({grid.side for grid in grids}) == 1


def test_arrows_are_explained_only_where_they_are_drawn(opening):
    assert opening(contents()).results.arrows_note.isVisible()
    wide = gridlab.World.of("S" + "." * 98 + "G")
    assert not opening(contents(wide)).results.arrows_note.isVisible()


def test_in_large_type_the_view_fits_a_projector_and_the_tabs_become_a_list(opening, qapp):
    apply_theme(qapp, "light", large=True)
    try:
        user = opening(contents())
        assert user.view.minimumSizeHint().width() < 1340
        user.view.resize(1100, 620)
        user.qtbot.waitUntil(user.results.tabs.list.isVisible)
        user.choose(user.results.tabs.list, "steps")
        user.wait()
        assert user.results.plot.chart.y_title == "Steps per episode"
    finally:
        apply_theme(qapp, "light")


def test_the_chosen_seed_stays_behind_when_another_world_is_opened(opening):
    user = opening(contents())
    user.enter(user.results.picker.seed, "3")
    assert user.results.picker.seed.number == 3
    user.document.open(contents(gridlab.World.of("S.G"), seed=1), None)
    user.wait()
    assert user.results.picker.seed.number == 1


def test_an_unseen_view_loads_neither_scipy_nor_numba():
    script = """
import sys
from PySide6.QtWidgets import QApplication
from gridlab.files.worlds import read_world
from gridlab.gui.compare import CompareView
from gridlab.gui.document.document import Document
app, document = QApplication([]), Document(read_world("cliff"))
view = CompareView(document)
document.open(read_world("example-6-6"))
app.processEvents()
print({"scipy", "numba"} & set(sys.modules), view.model.study)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "set() None"


def test_a_files_values_for_no_parameter_can_be_switched_off(opening):
    user = opening(contents(values=(0.1,)))
    assert not user.view.experiment.over.values.isEnabled()
    user.choose(user.view.experiment.over.key, "")
    assert user.document.contents.experiment.values == ()


def test_a_stale_summary_opens_no_run(opening):
    user, opened = opening(contents()), []
    user.wait()
    user.view.open_in_learn.connect(opened.append)
    user.document.edit(contents(agents=["value-iteration"]), "Refused")
    user.qtbot.keyClick(user.results.table, Qt.Key.Key_Return)
    assert (user.results.is_faded, opened) == (True, [])


def test_a_refusal_does_not_outlast_its_cause_while_out_of_sight(opening):
    user = opening(contents(agents=["value-iteration"]))
    run = user.view.commands["run_comparison"]
    assert not run.isEnabled()
    user.view.hide()
    user.document.open(contents())
    assert run.isEnabled()


def test_a_sweep_of_slip_is_made_without_the_file_and_opens_in_that_world(opening):
    user = opening(contents())
    user.choose(user.view.experiment.over.key, "slip")
    user.enter(user.view.experiment.over.values, "0 0.3")
    user.wait()
    slippery = CLIFF.replace(slip=0.3)
    assert user.curves["Sarsa"][1] == pytest.approx(
        gridlab.compare(slippery, "sarsa", 4, 20)[0].mean_returns.mean()
    )
    assert user.curves["optimal"][0] == -13 > user.curves["optimal"][1]
    assert "mean over all 20 episodes" in user.results.summary_note.text()
    assert user.results.maps.maps[0].scene.world.slip == 0.3
    user.click(user.results.picker.button)
    assert user.document.world == slippery
    user.choose(user.results.picker.value, "Slip = 0")
    assert user.results.maps.maps[0].scene.world.slip == 0


def test_four_eight_and_nine_moves_share_a_plot(opening):
    user = opening(contents(gridlab.load("windy"), ["sarsa"]))
    user.choose(user.view.experiment.by.key, "moves")
    user.wait()
    assert list(user.curves) == ["4 moves", "8 moves", "9 moves"]
    levels = [level.text for level in user.results.plot.chart.levels]
    assert levels == ["optimal −15 (4 moves)", "optimal −7 (8 moves, 9 moves)"]
    assert [len(it.scene.world.actions) for it in user.results.maps.maps] == [4, 8, 9]


def test_runs_are_counted_in_steps_and_a_change_is_marked(opening):
    user = opening(contents(CLIFF.replace(changes=[{"at_step": 300, "step_reward": -2}])))
    assert [it.value for it in user.results.plot.chart.levels] == [-13, -26]
    user.choose(user.view.experiment.unit, "steps")
    user.wait()
    chart = user.results.plot.chart
    assert (chart.y_title, chart.series[0].x[-1]) == ("Total reward", 600)
    assert [mark.x for mark in chart.marks] == [300]
    assert user.curves["optimal"].tolist() == [0, -300, -900]
    user.choose(user.view.experiment.unit, "episodes")
    user.wait()
    assert user.results.plot.chart.y_title == "Return per episode"


def test_a_narrow_summary_drops_intervals_and_then_names_the_columns_it_leaves_out(opening):
    user = opening(contents())
    table = user.results.table
    assert (table.columnCount(), "±" in table.item(0, 1).text()) == (7, True)
    table.setFixedWidth(20 * table.fontMetrics().height())
    assert "±" not in table.item(0, 1).text()
    assert "±" in table.item(0, 1).toolTip()
    assert table.horizontalHeader().length() <= table.viewport().width()
    assert "No room for" in user.results.summary_note.text()


def test_the_pair_follows_a_method_that_came_along_from_another_world(opening):
    user = opening(WorldFile(CLIFF, (Setup.of("td"),)), show=False)
    user.document.open(WorldFile(gridlab.World.of("S.G")))
    user.view.show()
    user.wait()
    assert list(user.curves) == ["TD(0)", "Monte Carlo prediction"]
