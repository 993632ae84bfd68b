"""Compare inside the whole window: what outlasts a new look, and whether everything fits."""

import pytest

from gridlab.analysis.experiment import Experiment
from gridlab.files.contents import WorldFile
from gridlab.files.worlds import load
from gridlab.methods.setup import Setup
from gridlab.pictures.plots.ranges import Ranges
from tests.gui.lab import wait_until

AGENTS = Setup.of("sarsa"), Setup.of("q-learning")


def change_look(lab, field, value):
    old = lab.window
    old.ask_for_look(field, value)
    wait_until(lambda: lab.window is not old and lab.window.compare.results.plot.chart)
    return lab.window.compare


@pytest.mark.slow
def test_a_running_comparison_outlasts_f11_and_takes_on_a_new_language(lab):
    endless = Experiment(runs=100_000, episodes=100)
    lab.document.open(WorldFile(load("cliff"), AGENTS, experiment=endless))
    view = lab.window.compare
    lab.click(view.bar.run_button)
    wait_until(lambda: view.model.found and len(view.model.found) == 2)
    lab.click(view.results.tabs.buttons["steps"])
    view.agents.list.setCurrentRow(1)
    view.results.plot.set_view(zoom := Ranges((10, 20), (0, 50)))
    running = view.model.job

    change_look(lab, "is_presenting", True)
    view = change_look(lab, "language", "zh_CN")
    assert (view.model.job, running.is_running) == (running, True)
    assert [series.name for series in view.results.plot.chart.series] == ["Sarsa", "Q 学习"]
    assert view.results.table.item(1, 0).text() == "Q 学习"
    assert (view.results.tabs.current, view.agents.selected) == ("steps", 1)
    assert view.results.plot.view == zoom


@pytest.mark.slow
def test_layout_of_sweeps_and_schedules(audited):
    world = load("figure-8-4")
    long_named = Setup.of("sarsa", alpha=0.25, epsilon=0.05, initial=0.5, max_steps=200)
    sweeps = {
        "over": "slip",
        "values": [it / 20 for it in range(12)],
        "by": "moves",
        "by_values": ["four", "king+stay"],
    }
    model = audited.window.compare.model
    audited.window.commands["settings"].setChecked(True)
    for state, settings in {"steps": {}, "sweeps": sweeps}.items():
        experiment = Experiment(runs=2, steps=1200, **settings)
        audited.document.open(WorldFile(world, (long_named, *AGENTS), experiment=experiment))
        wait_until(lambda: not (model.is_due or model.is_running))
        wait_until(lambda: audited.window.compare.results.table.rowCount())
        audited.audit(state=state, smallest_only=True)
    audited.do("learn")
    audited.audit(state="schedule", smallest_only=True)


def test_presenting_gives_the_settings_room_to_the_results_and_names_them(lab):
    agents = [Setup.of("sarsa", alpha=0.5, epsilon=it) for it in (0.1, 0.2)]
    brief = Experiment(runs=2, episodes=5)
    lab.document.open(WorldFile(load("cliff"), tuple(agents), experiment=brief))
    assert lab.window.compare.settings.isVisible() and not lab.window.status.state.isVisible()
    view = change_look(lab, "is_presenting", True)
    assert view.results.shared.isVisible() and not view.settings.isVisible()
    assert view.results.shared.text() == "Sarsa, α = 0.5, γ = 1"
    lab.press("Ctrl+E")
    assert view.settings.isVisible() and not view.results.shared.isVisible()
    lab.press("Ctrl+E")
    assert change_look(lab, "is_presenting", False).settings.isVisible()
