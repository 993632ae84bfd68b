"""Two agents in the window, Undo after a switch, and edits that are kept."""

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

import gridlab
from gridlab import Run
from gridlab.engine.pairing import SecondAgent
from gridlab.engine.player import Player
from gridlab.files.contents import WorldFile
from gridlab.methods.setup import Setup
from tests.gui.lab import wait_until

CLIFF = gridlab.load("cliff")
START, UP, RIGHT = 36, 0, 1
EDGE = list(range(24, 36))


@pytest.fixture
def pair(lab):
    lab.click(lab.view.agent_panel.add_button)
    lab.choose(lab.view.agent_panel.steps, "same")
    return lab


def click_button(lab, text):
    lab.lay_out()
    (button,) = (it for it in lab.view.findChildren(QToolButton) if it.text() == text)
    assert button.isVisible()
    lab.click(button)


def tables(lab):
    return [moment.snapshot.table for moment in lab.session.moments]


def trained(setup, world=CLIFF, **length):
    run = Run(world, setup)
    run.advance(**length)
    return run


def test_the_same_steps_show_the_first_update_at_which_sarsa_and_q_learning_differ(pair):
    click_button(pair, "Next difference")
    a, b = pair.session.moments
    assert (a.title, b.title) == ("A · Sarsa", "B · Q-learning")
    assert np.count_nonzero(a.snapshot.table != b.snapshot.table) == 1
    assert a.marked_term == b.marked_term == "estimate"
    assert "really chosen" in pair.notice and "the best action" in pair.notice
    t = a.snapshot.t
    pair.press("Ctrl+B")
    assert np.array_equal(*tables(pair)) and pair.session.moment.marked_term is None
    pair.press("Ctrl+Shift+Return")
    click_button(pair, "Next difference")
    assert pair.snapshot.t == t and "First difference" in pair.notice
    click_button(pair, "Next difference")
    assert pair.snapshot.t > t and "Next difference" in pair.notice


def test_two_clicks_and_full_speed_show_the_textbooks_result(lab):
    lab.click(lab.view.agent_panel.add_button)
    lab.press("F8")
    sarsa, q_learning = (moment.frame.history.returns[-100:] for moment in lab.session.moments)
    assert sarsa.mean() > q_learning.mean()
    lab.press("F9")
    sarsa, q_learning = (it.frame.walk.path["state"] for it in lab.session.moments)
    assert q_learning.tolist() == [START, *EDGE]
    assert len(sarsa) > 13 and not set(sarsa) & set(EDGE[1:-1])


def test_the_usual_pair_shows_that_result_for_nine_seeds_in_ten():
    second, shown = SecondAgent.usual_for(Setup.of("sarsa")), 0
    assert second.steps != "same"
    for seed in range(100):
        runs = [trained(it.replace(seed=seed)) for it in (Setup.of("sarsa"), second.setup)]
        sarsa, q_learning = (greedy_route(run.q) for run in runs)
        keeps_away = len(sarsa) < 30 and not set(sarsa) & set(EDGE[3:-3])
        earns_more = runs[0].returns[-100:].mean() > runs[1].returns[-100:].mean()
        shown += q_learning == [START, *EDGE] and keeps_away and earns_more
    assert shown >= 90


def greedy_route(q):
    route = [START]
    while route[-1] != 47 and len(route) <= 30:
        route.append(CLIFF.transitions(route[-1], int(q[route[-1]].argmax()))[0].next_state)
    return route[:-1]


def test_on_their_own_steps_the_differences_are_those_of_sarsas_target(lab):
    lab.click(lab.view.agent_panel.add_button)
    times = []
    for text in ("Next difference", "Next difference", "Biggest difference"):
        click_button(lab, text)
        step = lab.snapshot.notes.steps[0]
        assert step["next_values"][step["next_action"]] < step["next_values"].max()
        assert "Sarsa's target uses the action really chosen" in lab.notice
        times.append(lab.snapshot.t)
    assert times[0] < times[1] and "random step toward a fall" in lab.notice
    assert "another step of its own" in lab.view.updates.panels[1].text.toPlainText()
    lab.press("F5")
    assert lab.snapshot.notes.steps[0]["reward"] == -100  # the A′ of the biggest is a fall


def test_full_speed_shows_the_formula_and_a_pause_the_numbers(pair):
    pair.set(episodes=5_000_000)
    pair.press("F8", settle=False)
    wait_until(lambda: "Pause to see" in pair.explanation)
    assert "Q(S,A) ←" in pair.explanation.replace("\xa0", " ")
    assert "New value" not in pair.explanation
    pair.press("F6")
    assert "New value" in pair.explanation


def test_the_two_maps_are_of_one_size(pair):
    for pixel in range(4):
        pair.resize(1500 + pixel, 900 + pixel)
        a, b = (pane.canvas.size() for pane in pair.view.panes)
        assert a == b


def test_the_brush_paints_on_the_change_that_came_last(lab):
    changes = [{"at_step": 15, "map": "S##.G"}, {"at_episode": 1, "map": "S.#.G"}]
    world = gridlab.World.of("S...G", changes=changes)
    lab.document.open(WorldFile(world, (Setup.of("sarsa", max_steps=10, episodes=9),)))
    lab.press("F8", "1", "B")
    lab.click_cell((0, 3))
    assert [it.map for it in lab.document.world.changes] == [("S###G",), ("S.#.G",)]
    assert lab.scene.world.map == ("S###G",)


def test_sarsa_alone_stops_one_step_before_the_exploring_action(lab):
    lab.menu("Run", "Run until", "Q-learning would")
    step = lab.snapshot.notes.steps[0]
    assert step["next_values"][step["next_action"]] < step["next_values"][:4].max()
    assert "Q-learning's would use the best" in lab.notice
    lab.press("Ctrl+J")
    assert "(exploring)" in lab.explanation


def test_on_their_own_steps_each_is_the_run_that_it_would_be_alone(pair):
    pair.choose(pair.view.agent_panel.steps, "own-by-episode")
    pair.set(episodes=60)
    pair.press("F8")
    for table, name in zip(tables(pair), ("sarsa", "q-learning"), strict=True):
        assert np.array_equal(table, trained(name, episodes=60).q)
    chart = pair.view.plots.plot.chart
    assert [(it.name, it.x[-1]) for it in chart.series] == [
        ("A · Sarsa", 60),
        ("B · Q-learning", 60),
    ]
    assert [level.text for level in chart.levels if not level.minor] == ["optimal −13"]
    pair.press("Ctrl+Shift+B")
    assert [moment.snapshot.episodes for moment in pair.session.moments] == [59, 59]
    assert "waits" not in pair.notice
    pair.press("Ctrl+B")
    assert sorted(moment.snapshot.episodes for moment in pair.session.moments) == [58, 59]
    assert "waits for the other" in pair.notice


def test_a_parameter_belongs_to_one_agent_and_an_edit_to_both(pair):
    pair.press("F7")
    pair.click(pair.view.agent_panel.letters[1])
    pair.set(alpha=0.5)
    pair.canvas.setFocus()
    pair.press("1")
    pair.drag((0, 5), (0, 5))
    pair.press("F7")
    a, b = (moment.snapshot for moment in pair.session.moments)
    assert (a.setup["alpha"], b.setup["alpha"], a.episodes) == (0.1, 0.5, 2)
    assert a.world.map[0] == b.world.map[0] == ".....#......"
    assert np.array_equal(a.path["state"], b.path["state"])
    pair.click(pair.view.agent_panel.remove_button)
    assert np.array_equal(tables(pair), [a.table])


def test_a_driver_moves_both(pair):
    pair.press("Ctrl+D", "Right", "Up", "Down", "Right")
    sarsa, q_learning = tables(pair)
    # By hand: the fall gives -10, and Sarsa counts that it was chosen again after the way back.
    assert (sarsa[24, 2], q_learning[24, 2]) == pytest.approx((0.1 * (-1 - 10), -0.1))


def test_same_steps_are_refused_with_the_reason(pair):
    panel = pair.view.agent_panel
    pair.choose(panel.second_method, "value-iteration")
    assert (panel.steps.current, pair.document.second.steps) == ("own-by-episode",) * 2
    pair.choose(panel.steps, "same")
    assert panel.steps.current == "own-by-episode" and "takes no steps" in panel.refusal.text()
    assert not pair.window.commands["until_differ"].isEnabled()
    pair.press("F8")
    assert pair.session.moments[0].snapshot.episodes == 500
    assert pair.session.moments[1].snapshot.values[START] == -13


@pytest.mark.parametrize("steps", ["same", "own-by-episode"])
@pytest.mark.slow
def test_a_saved_pair_goes_on_as_if_never_closed(pair, user, tmp_path, steps):
    pair.choose(pair.view.agent_panel.steps, steps)
    pair.press("F7", "F7", "F5", "F5", "F4")
    then = tables(pair)
    user.will(tmp_path / "pair")
    pair.menu("File", "Save run")
    pair.press("F8")
    expected = tables(pair)
    user.will(tmp_path / "pair.gridrun")
    pair.world("windy")
    pair.press("Ctrl+O")
    assert np.array_equal(tables(pair), then)
    pair.press("F8")
    assert np.array_equal(tables(pair), expected)


def test_a_saved_run_is_replayed_before_the_window_takes_it(lab, user, tmp_path, monkeypatch):
    trained(Setup.of("q-learning"), episodes=3).save(tmp_path / "old.gridrun")
    documents_at_replays, fork = [], Player.fork

    def noting_fork(player):
        documents_at_replays.append(lab.document.setup.algorithm)
        return fork(player)

    monkeypatch.setattr(Player, "fork", noting_fork)
    user.will(tmp_path / "old.gridrun")
    lab.press("Ctrl+O")
    assert lab.snapshot.episodes == 3 and lab.snapshot.notes is not None
    assert documents_at_replays == ["sarsa"]


def test_undo_after_a_switch_brings_the_trained_run_back(lab):
    lab.press("F8")
    sarsa = tables(lab)
    lab.method("q-learning")
    lab.press("F7")
    q_learning = tables(lab)
    lab.press("Ctrl+Z")
    assert np.array_equal(tables(lab), sarsa) and lab.snapshot.episodes == 500
    lab.press("Ctrl+Y")
    assert np.array_equal(tables(lab), q_learning)
    lab.click(lab.view.agent_panel.add_button)
    lab.press("Ctrl+Z")
    assert np.array_equal(tables(lab), q_learning)
    lab.method("sarsa")  # a choice, and no Undo
    assert lab.snapshot.t == 0


def test_edits_that_are_kept_happen_again_in_the_next_run(lab):
    lab.set(episodes=30)
    lab.canvas.setFocus()
    lab.press("F7", "F5", "1")
    t = lab.snapshot.t
    assert not lab.window.commands["keep_edits"].isEnabled()
    lab.drag((0, 5), (1, 5))
    lab.press("F8")
    edited = lab.snapshot.table
    lab.press("F4")
    lab.menu("Run", "Keep these edits")
    assert not lab.window.commands["keep_edits"].isEnabled()
    assert (lab.document.world.map, lab.document.world.next_change[0]) == (CLIFF.map, t)
    assert np.array_equal(lab.snapshot.table, edited)
    lab.press("F3")
    assert lab.scene.world.map == CLIFF.map
    lab.press("F8")
    assert np.array_equal(lab.snapshot.table, edited)
    assert [mark.x for mark in lab.view.plots.plot.chart.marks] == [1]

    lab.drag((0, 7), (0, 7))  # the brush paints the map that is on show
    assert lab.scene.world.map[0] == ".....#.#...."
    assert lab.document.world.map == CLIFF.map


@pytest.mark.parametrize("further", [0, 1])
def test_keeping_the_edits_of_a_pair_takes_none_of_them_back(pair, further):
    pair.choose(pair.view.agent_panel.steps, "own-by-episode")
    pair.canvas.setFocus()
    pair.press("F7", "F7", "F7", "F4", *["F5", "F5"] * further, "1")
    pair.drag((0, 5), (0, 5))
    pair.menu("Run", "Keep these edits")
    assert [it.snapshot.world.map[0] for it in pair.session.moments] == [".....#......"] * 2
    assert pair.document.world.map == CLIFF.map
    assert not pair.window.commands["keep_edits"].isEnabled()


def test_each_stretch_between_edits_has_its_own_optimal_line(lab):
    lab.document.edit_setup(Setup.of("q-learning", episodes=50))
    lab.press("F8")
    lab.document.edit_world(CLIFF.replace(map=(".....G......", *CLIFF.map[1:])), "")
    lab.press("F8")
    chart = lab.view.plots.plot.chart
    levels = [level[:4] for level in chart.levels if not level.minor]
    assert levels == [("optimal −13", -13, -np.inf, 50), ("optimal −8", -8, 50, np.inf)]
    assert [mark.x for mark in chart.marks] == [50]


@pytest.mark.slow
def test_run_until_optimal_follows_an_edit_that_lies_ahead(lab):
    lab.document.edit_setup(Setup.of("q-learning", alpha=0.5))
    lab.press("F7", "1")
    lab.drag((2, 5), (2, 5))
    lab.press("F8")
    lab.session.seek(1)
    lab.settle()
    lab.menu("Run", "Run until", "The greedy policy")
    assert "has become optimal" in lab.news
    lab.press("F9")
    assert "Steps: 15" in lab.notice  # 13, and two to go round the wall


def test_arrows_paint_the_policy_of_the_agent_whose_map_it_is(pair):
    def point_up(pane):
        pair.click(pane.canvas, pane.canvas.point_of(0, UP))

    second = SecondAgent(Setup.of("td"), "own-by-episode")
    pair.document.edit_second(second, "")
    pair.settle()
    pair.lay_out()
    pair.do("arrows")
    point_up(pair.view.panes[0])
    assert "Sarsa finds its own policy" in pair.news
    pair.document.edit_setup(Setup.of("td-lambda"))
    pair.settle()
    point_up(pair.view.panes[1])
    a, b = pair.document.setups
    assert a.arrows is None and b.arrows.startswith("↑.")
