"""Running and seeing, through the window's own buttons and keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import gridlab
from gridlab.files.worlds import read_world
from gridlab.gui.running.controller import RunController
from gridlab.methods.catalogue import CATALOGUE
from tests.gui.lab import wait_until

UP, RIGHT, DOWN, LEFT = range(4)
START = 36


def test_it_opens_on_the_cliff_ready_to_play(lab):
    assert lab.window.windowTitle().endswith("gridlab")
    assert (lab.scene.world.name, lab.scene.agent) == ("Cliff walking", START)
    assert lab.view.plots.plot.chart.levels[0][:2] == ("optimal −13", -13)
    assert lab.notice == ""


def test_a_step_shows_the_same_update_everywhere(lab):
    lab.method("q-learning")
    lab.set(alpha=0.5)
    lab.press("Ctrl+D", "Up")
    assert "In (3,0) it chose ↑ (your choice). It earned −1 and reached (2,0)." in lab.explanation
    assert "0 + 0.5 × (−1)" in lab.explanation
    assert lab.table_text((3, 0), UP) == "−0.5000"
    assert lab.scene.values[START, UP] == -0.5
    assert (lab.scene.updated, lab.scene.source, lab.scene.agent) == ([(START, UP)], [(24, UP)], 24)


def test_the_buttons_step_go_back_finish_race_and_reset(lab):
    buttons = lab.view.bar.buttons
    for key, t in (("step", 1), ("step", 2), ("back", 1)):
        lab.click(buttons[key])
        assert lab.snapshot.t == t
    lab.click(buttons["finish"])
    assert (lab.snapshot.episodes, lab.snapshot.is_between_episodes) == (1, True)
    lab.click(buttons["race"])
    assert lab.snapshot.episodes == 500
    lab.click(buttons["race"])
    assert lab.snapshot.episodes == 1000
    lab.click(buttons["reset"])
    assert lab.snapshot.t == 0
    assert not lab.snapshot.table.any()
    assert lab.view.plots.plot.chart.series[-1].x[-1] == 500


@pytest.mark.parametrize("name", CATALOGUE)
@pytest.mark.slow
def test_every_method_gives_in_the_window_what_it_gives_in_a_script(lab, name):
    lab.world(CATALOGUE[name].example)
    lab.method(name)
    lab.set(episodes=30)
    lab.menu("View", "Pseudo-code")
    lab.menu("View", "Backup diagram")
    lab.press("F5", "F5", "F7")
    assert "= " in lab.explanation
    assert "▸" in lab.view.pseudo_code.text.toPlainText()
    assert lab.view.backup.diagram.tree.children
    assert not lab.window.grab().isNull()
    lab.press("F8")
    opened = read_world(CATALOGUE[name].example)  # its agent's settings carry over
    run = gridlab.Run(opened.world, opened.setup.switched_to(name) if opened.setup else name)
    run.advance(episodes=30)
    assert lab.snapshot.t == run.t
    assert np.array_equal(lab.snapshot.values, run.values)


def test_play_goes_on_until_paused(lab):
    for _ in range(5):
        QTest.keyClick(lab.view.bar.pace, Qt.Key.Key_Right)
    assert lab.session.pace == 200
    lab.press("F6", settle=False)
    wait_until(lambda: lab.snapshot.t > 20)
    assert lab.view.bar.buttons["play"].text() == "Pause"
    lab.press("F6")
    assert lab.session.is_idle
    assert lab.view.bar.buttons["play"].text() == "Play"


def test_q_learning_takes_the_edge_and_sarsa_keeps_away(lab):
    lab.press("F8")
    lab.press("F9")
    assert not {move.state for move in lab.scene.route} & set(range(26, 34))
    lab.method("q-learning")
    lab.press("F8")
    learned = lab.snapshot.table
    lab.press("F9")
    assert [move.state for move in lab.scene.route] == [START, *range(24, 36)]
    assert "Steps: 13. Return: −13." in lab.notice
    assert np.array_equal(lab.snapshot.table, learned)


def test_a_loop_is_reported_as_a_loop(lab):
    lab.world("jumps")
    lab.method("value-iteration")
    lab.press("F8")
    lab.press("F9")
    assert "loops" in lab.notice


def test_painting_in_mid_run_keeps_what_was_learned(lab):
    lab.press("F8")
    before = lab.snapshot.table
    lab.press("1")
    lab.drag((0, 5), (2, 5))
    assert lab.notice == "No route from start to goal"
    assert np.array_equal(lab.snapshot.table[:5], before[:5])
    assert lab.session.moment.reference.table[START, UP] == -np.inf
    lab.press("Ctrl+Z")
    assert lab.notice == ""
    assert not lab.snapshot.table[5].any()


def test_the_panel_shows_only_what_applies(lab):
    form = lab.view.agent_panel.form
    assert "n" not in form.fields
    lab.method("n-step-sarsa")
    lab.click(form.fold.button)
    assert form.fields["n"].isVisible()
    assert not form.fields["epsilon_end"].isVisible()
    switch = form.switches["epsilon_decay"]
    lab.click(switch, switch.rect().center() / 4 + switch.rect().bottomLeft() * 3 / 8)
    assert form.fields["epsilon_end"].isVisible()
    assert lab.document.setup["epsilon_decay"] == 100
    lab.set(alpha=0)
    assert form.fields["alpha"].value() == lab.document.setup["alpha"] == 0.1


def test_exact_difference_and_mistakes(lab):
    lab.method("q-learning")
    lab.press("Alt+5")
    assert lab.scene.values[START].tolist() == [-13, -113, -14, -14]
    assert lab.table_text((3, 0), RIGHT) == "−113.00"
    assert "q*" in lab.view.map.reference_label.text()
    lab.press("Alt+6", "Alt+7")
    assert lab.scene.values[START, UP] == 13
    assert lab.scene.untried[START]
    lab.press("Ctrl+D", "Up", "Down", "Right", "Down", "Left")
    assert lab.scene.wrong[START]  # up, down and left now tie
    lab.method("sarsa")
    assert "ε-greedy" in lab.view.map.reference_label.text()


def test_the_exact_answer_is_never_that_of_another_world(lab):
    seen = []
    lab.session.changed.connect(lambda: seen.append(lab.session.moment))
    lab.press("1")
    for column in range(1, 6):
        lab.drag((1, column), (2, column), settle=False)
    lab.settle()
    assert any(moment.reference is None for moment in seen)
    assert all(it.reference.solution.world == it.world for it in seen if it.reference)


def test_costly_curves_are_sampled_only_while_shown(lab):
    lab.method("q-learning")
    lab.press("F8")
    assert not lab.session.moment.frame.curves
    lab.click(lab.view.plots.tabs.buttons["greedy"])
    curve = lab.view.plots.plot.chart.series[0]
    assert 64 <= len(curve.x) <= 130
    assert (curve.x[-1], curve.y[-1]) == (500, pytest.approx(-13))
    lab.click(lab.view.plots.tabs.buttons["error"])
    exact = gridlab.solve(lab.scene.world).q[lab.scene.world.has_actions]
    assert lab.view.plots.plot.chart.series[0].y[0] == pytest.approx(np.sqrt(np.mean(exact**2)))
    assert len(lab.session.moment.frame.curves) == 1


def test_policy_iteration_shows_its_two_phases_and_the_bellman_sum(lab):
    lab.world("corners")
    lab.method("policy-iteration")
    lab.set(evaluation_sweeps=3)
    lab.press("F5")
    assert "Evaluation" in lab.notice
    assert "0.25 × (−1) + 0.25 × (−1) + 0.25 × (−1) + 0.25 × (−1)" in lab.explanation
    for _ in range(3):
        lab.press("F7")
    assert lab.scene.values[1:4].round(1).tolist() == [-2.4, -2.9, -3.0]
    lab.press("F5")
    assert "Improvement" in lab.notice
    assert "= ←" in lab.explanation
    lab.press("F8")
    assert lab.scene.values[1:4].tolist() == [-1, -2, -3]
    assert "stopped" in lab.news


def test_prediction_evaluates_what_was_just_learned(lab):
    lab.method("q-learning")
    lab.press("F8")
    lab.method("td")
    lab.choose(lab.view.agent_panel.form.fields["policy"], "learned")
    lab.press("F8")
    assert lab.snapshot.values[START] == pytest.approx(-13, abs=0.01)
    assert lab.view.table_card.title.text() == "Table of V"


def test_traces_and_planning_are_on_the_canvas(lab):
    lab.method("q-lambda")
    lab.press("Ctrl+D", "Up", "Up", "Right")
    assert lab.scene.traces == [(START, UP, 0.9), (24, UP, 1)]
    assert "10%, 9%, 8.1%" in lab.explanation
    lab.method("dyna-q")
    lab.press("Up")
    assert lab.scene.planned == [(START, UP)] * 5


def test_diverging_values_pause_the_run_with_a_message(lab):
    lab.method("td-lambda")
    lab.set(alpha=1, lambda_=1)
    lab.choose(lab.view.agent_panel.form.fields["traces"], "accumulating")
    lab.press("F8")
    assert "diverged" in lab.notice
    lab.set(alpha=0.001)
    lab.press("F3", "F5")
    assert (lab.snapshot.t, lab.notice) == (1, "")


def test_an_error_on_the_worker_pauses_the_run_and_the_window_lives_on(lab, user):
    user.will("OK")
    lab.set(episodes=5_000_000)
    lab.session.send(RunController.race)
    lab.session.send(lambda controller: 1 / 0)
    wait_until(lambda: user.read)
    lab.settle()
    assert "ZeroDivisionError" in lab.failures.pop()
    t = lab.snapshot.t
    lab.press("F5")
    assert lab.snapshot.t == t + 1


@pytest.mark.parametrize("by_key", [True, False])
def test_a_value_that_is_still_being_typed_counts(lab, by_key):
    box = lab.view.agent_panel.form.fields["episodes"]
    lab.activate()
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "20")
    if by_key:
        lab.press("F8")
    else:
        lab.click(lab.view.bar.buttons["race"])
    assert lab.snapshot.episodes == 20
    lab.press("Ctrl+Z")
    assert box.value() == 500


def test_painted_arrows_are_work_and_come_back(lab):
    lab.method("td")
    policy = lab.view.agent_panel.form.fields["policy"]
    lab.choose(policy, "painted")
    lab.drag((2, 0), (2, 5))
    painted = lab.document.setup.arrows
    assert "→→→→→" in painted
    assert lab.window.isWindowModified()
    lab.method("sarsa")
    lab.method("td")
    lab.choose(lab.view.agent_panel.form.fields["policy"], "painted")
    assert lab.document.setup.arrows == painted


def test_another_world_keeps_the_method_and_drops_old_news(lab):
    lab.method("dyna-q")
    lab.press("F8")
    assert "after 500 episodes" in lab.news
    lab.world("windy")
    assert (lab.snapshot.setup.algorithm, lab.news) == ("dyna-q", "")


def test_a_phase_of_policy_iteration_is_finished_at_once(lab):
    lab.world("corners")
    lab.method("policy-iteration")
    lab.press("Shift+F7")
    assert lab.scene.values[1:4].round().tolist() == [-14, -20, -22]
    assert "Improvement" in lab.notice
    lab.press("Shift+F7")
    assert "Evaluation of policy 2" in lab.notice


def test_a_last_run_that_went_badly_does_not_flatten_this_one(lab):
    lab.method("monte-carlo")
    lab.press("F7")
    assert lab.session.moment.frame.history.returns[0] < -2000
    lab.method("expected-sarsa")
    lab.press("F8")
    assert lab.view.plots.plot.ranges[1][0] > -300


def test_a_key_that_drives_too_late_is_dropped(lab):
    """The window has yet to hear that the new method cannot be driven."""
    lab.press("Ctrl+D")
    lab.document.edit_setup(lab.document.setup.switched_to("value-iteration"))
    QTest.keyClick(lab.canvas, Qt.Key.Key_Up)
    lab.settle()
    assert (lab.snapshot.t, lab.failures) == (0, [])
