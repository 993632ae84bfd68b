"""The plot's lines and the notices say what they hold for."""

import pytest

from gridlab import World
from gridlab.files.contents import WorldFile
from gridlab.gui.learn import run_commands
from gridlab.methods.setup import Setup


def open_world(lab, world, agent):
    lab.document.open(WorldFile(world, (Setup.parse(agent),)))
    lab.settle()
    return lab.view.plots.plot


def test_a_return_that_the_step_limit_cuts_says_so(lab):
    plot = open_world(lab, World.of("S........G", moves="line"), "td:max_steps=5")
    assert [level[:2] for level in plot.chart.levels] == [("exact −5 within 5 steps", -5)]
    plot = open_world(lab, World.of("S........G", moves="line"), "td:policy=optimal")
    assert [level[:2] for level in plot.chart.levels] == [("exact −9", -9)]


def test_each_stretch_has_its_error_against_its_own_exact_answer(lab):
    world = World.of("S..G", moves="line", changes=[{"at_episode": 3, "step_reward": -2}])
    plot = open_world(lab, world, "value-iteration")
    lab.click(lab.view.plots.tabs.buttons["error"])
    lab.press("F8")
    errors = plot.chart.series[0].y
    # By hand: the values -3, -2, -1 after three sweeps, and then -4, -3, -2 against -6, -4, -2.
    assert errors[[0, 3, 4, -1]] == pytest.approx([(14 / 3) ** 0.5, 0, (5 / 3) ** 0.5, 0])


def test_a_planners_first_sweeps_are_in_view(lab):
    plot = open_world(lab, World.of("S" + "." * 28 + "G", moves="line"), "value-iteration")
    lab.press("F8")
    low, high = plot.ranges[1]
    assert low <= -29 and high >= -1
    assert lab.notice.startswith("Done: the greedy policy is optimal.")


def test_a_planner_that_stops_short_is_not_done(lab):
    open_world(lab, World.of("S" + "." * 28 + "G", gamma=0.5), "value-iteration:theta=0.1")
    lab.press("F8")
    assert "Done" not in lab.notice and "not optimal" in lab.notice
    assert lab.view.map.line.property("role") == "warning"


def test_a_mac_gets_no_function_keys(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    assert run_commands._keys("F5", "Ctrl+J") == "Ctrl+J"


@pytest.mark.parametrize("in_a_field", [False, True])
def test_the_run_keys_that_need_no_fn(lab, in_a_field):
    (lab.view.agent_panel.form.fields["alpha"] if in_a_field else lab.canvas).setFocus()
    lab.press("Ctrl+J", "Ctrl+J", "Ctrl+J", "Ctrl+B")
    assert lab.snapshot.t == 2
    lab.press("Ctrl+Shift+J")
    assert lab.snapshot.episodes == 1
    lab.session.set_pace(10_000)
    lab.set(episodes=3)
    lab.press("Ctrl+Return")
    assert lab.snapshot.episodes == 3
    lab.press("Ctrl+Shift+R")
    assert lab.snapshot.t == 0


def test_layout_of_a_pair_and_its_longest_notes(audited):
    audited.do("second_agent", "until_differ")
    audited.audit()
    panel = audited.view.agent_panel
    audited.choose(panel.second_method, "monte-carlo-off-policy")
    audited.do("race")
    audited.audit()
