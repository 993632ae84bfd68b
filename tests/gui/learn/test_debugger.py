"""Going back, asking why, and taking the controls."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gridlab.pictures.plots.bins import Bins
from tests.gui.lab import wait_until

UP, RIGHT, DOWN, LEFT = range(4)
START = 36


def test_the_timeline_returns_every_view_to_that_moment(lab, user):
    user.will(100)
    lab.press("Ctrl+G")
    then = lab.snapshot.table, lab.explanation, lab.view.bar.position.text()
    lab.press("F8")
    latest = lab.snapshot.table
    plot = lab.view.plots.plot
    lab.click(plot.viewport(), plot.point_of(100, -50))
    assert abs(lab.snapshot.episodes - 100) <= 1
    user.will(101)
    lab.press("Ctrl+G")
    lab.press("Shift+F4")
    assert np.array_equal(lab.scene.values[:37], then[0][:37])
    assert (lab.explanation, lab.view.bar.position.text()) == then[1:]
    assert plot.chart.now == 100
    assert "gone back" in lab.notice
    lab.press("F8")
    assert np.array_equal(lab.snapshot.table, latest)

    timeline, end = lab.view.bar.timeline, lab.snapshot.t
    lab.click(timeline)
    assert lab.snapshot.t == pytest.approx(end / 2, rel=0.02)
    lab.press("Shift+F5")
    assert lab.snapshot.t == end


def test_the_past_shows_its_own_world_and_a_change_there_starts_a_new_future(lab):
    lab.press("F5", "F5", "F5", "1")
    lab.set(episodes=400)
    lab.drag((0, 5), (0, 5))
    lab.set(alpha=0.5)
    lab.press("F5", "F5")
    marks = lab.view.bar.timeline.marks
    assert (marks.edits.tolist(), marks.settings.tolist()) == ([3], [3])
    lab.press("F4", "F4", "F4")
    assert lab.scene.world.map[0] == "............"
    assert lab.view.agent_panel.form.fields["alpha"].value() == 0.1
    assert lab.document.world.map[0] == ".....#......"
    lab.set(episodes=70)
    assert lab.session.moment.frame.end == 5
    lab.set(epsilon=0.3)
    assert lab.session.moment.frame.end == 2
    assert lab.scene.world == lab.document.world
    assert lab.snapshot.setup["alpha"] == 0.5


def test_sarsas_first_fall_after_episode_100(lab, user):
    user.will(100)
    lab.press("Ctrl+G")
    lab.menu("Run", "Run until", "A fall")
    assert lab.snapshot.episodes >= 100
    assert lab.scene.move.fell
    assert "fell" in lab.explanation
    assert not lab.session.moment.is_past
    lab.press("F4")
    assert "Its next action will be" in lab.explanation
    assert "Q-learning" in lab.explanation


def test_run_until_the_other_things(lab, user):
    lab.method("q-learning")
    lab.menu("Run", "Run until", "The goal")
    assert lab.scene.agent == 47
    lab.menu("Run", "Run until", "An exploring action")
    assert "(exploring)" in lab.explanation
    lab.click_cell((0, 6))
    lab.menu("Run", "Run until", "A visit")
    assert lab.scene.agent == 6
    lab.menu("Run", "Run until", "A change")
    changed = lab.scene.arrows[6]
    lab.press("F4")
    assert not np.array_equal(lab.scene.arrows[6], changed)
    user.will(50)
    lab.menu("Run", "Run until", "A surprise")
    assert abs(lab.session.moment.update["delta"]) > 50
    lab.menu("Run", "Run until", "The greedy policy")
    lab.press("F9")
    assert "Steps: 13" in lab.notice


def test_a_search_for_what_never_happens_can_be_cancelled(lab):
    lab.world("corners")
    lab.set(episodes=5_000_000)
    lab.menu("Run", "Run until", "A fall", settle=False)
    wait_until(lambda: lab.session.doing == "searching")
    lab.press("F6")
    assert 0 < lab.snapshot.episodes < 5_000_000


def test_an_entrys_history_and_its_updates(lab):
    lab.method("q-learning")
    lab.press("Ctrl+D", "Up", "Down", "Up", "Right", "Right", "Ctrl+D")
    lab.click_cell((3, 0), UP)
    inspector = lab.view.inspector
    assert inspector.summary.text() == "Now −0.19 · exact −13 · visits 2"
    assert inspector.plot.chart.series[0].y.tolist() == pytest.approx(
        [0, -0.1, -0.1, -0.19, -0.19, -0.19]
    )
    assert "(2,0)" in inspector.model_text.toPlainText()
    for key, t in (("Ctrl+[", 3), ("Ctrl+[", 1), ("Ctrl+[", 1), ("Ctrl+]", 3)):
        lab.press(key)
        assert lab.snapshot.t == t


def test_table_and_canvas_share_one_selection(lab):
    table = lab.view.table
    lab.click(table.viewport(), table.visualRect(table.table_model.index(5, DOWN)).center())
    assert lab.scene.selection == (5, DOWN)
    QTest.keyClick(table, Qt.Key.Key_Down)
    assert lab.scene.selection == (6, DOWN)
    lab.click_cell((2, 3), LEFT)
    assert table.table_model.entry(table.currentIndex()) == (27, LEFT)


def test_finer_steps_light_the_pseudo_code(lab):
    lab.method("q-learning")
    lab.menu("View", "Pseudo-code")
    lab.press("Ctrl+F5")
    for line, is_updated in (
        ("Choose A", False),
        ("Take A", False),
        ("target", False),
        ("Q(S,A)", True),
    ):
        lab.press("F5")
        assert f"▸ {line}" in lab.view.pseudo_code.text.toPlainText()
        assert lab.snapshot.table.any() == is_updated
    lab.press("F4")
    assert (lab.snapshot.t, lab.snapshot.table.any()) == (1, False)


def test_sarsa_waits_for_the_drivers_next_action(lab):
    lab.press("Ctrl+D", "Right")
    assert "waits for A′" in lab.explanation
    assert lab.scene.move.fell
    assert not lab.snapshot.table.any()
    lab.press("Up")
    assert lab.snapshot.table[START].tolist() == [0, -10, 0, 0]
    assert "0 + 0.1 × (−100)" in lab.explanation
    assert lab.view.bar.timeline.marks.driving.tolist() == [1, 2]


def test_the_return_along_a_driven_route_and_monte_carlos_updates(lab):
    lab.method("monte-carlo")
    lab.press("Ctrl+D", "Up", *["Right"] * 11, "Down")
    walker = lab.view.update_panel.walker
    QTest.keyClick(walker, Qt.Key.Key_Home)
    lab.settle()
    assert lab.view.update_panel.counter.text() == "1 of 13"
    assert (len(lab.scene.marked), np.count_nonzero(lab.snapshot.table)) == (13, 1)
    assert lab.snapshot.table[START, UP] == pytest.approx(-1.3)

    lab.press("Ctrl+R")
    for _ in range(4):
        QTest.keyClick(lab.view.route.slider, Qt.Key.Key_PageDown)
    labels = [lab.scene.labels[state] for state in range(35, 30, -1)]
    assert labels == ["−1", "−1.6", "−1.96", "−2.18", "−2.31"]
    model = lab.view.route.episode_model
    assert [model.data(model.index(11, column)) for column in range(4)] == [
        "(2,10)",
        "→",
        "−1.000",
        "−1.600",
    ]


def test_a_saved_run_goes_on_as_if_never_closed(lab, user, tmp_path):
    lab.method("dyna-q")
    lab.press("F7", "F5", "1")
    lab.drag((0, 5), (1, 5))
    lab.press("F8")
    lab.click(lab.view.bar.timeline, QPoint(100, 15))
    position, table = lab.snapshot.t, lab.snapshot.table
    user.will(tmp_path / "kept")
    lab.menu("File", "Save run")
    lab.press("F8")
    lab.press("F8")
    expected = lab.snapshot.table

    user.will("Don't save", tmp_path / "kept.gridrun")
    lab.world("windy")
    lab.press("Ctrl+O")
    assert (lab.snapshot.t, lab.document.world.map[0]) == (position, ".....#......")
    assert np.array_equal(lab.snapshot.table, table)
    lab.press("F8")
    lab.press("F8")
    assert np.array_equal(lab.snapshot.table, expected)


def test_bins_give_the_same_curve_however_it_arrived():
    values = np.random.default_rng(0).normal(size=9600)
    grown = Bins()
    for end in (0, 1, 599, 601, 2000, 9600):
        grown.follow(values[:end], "run")
    blocks = values.reshape(600, 16)
    assert grown.raw().y.tolist() == np.c_[blocks.min(1), blocks.max(1)].ravel().tolist()
    assert grown.smoothed(32).y[-1] == pytest.approx(values[-32:].mean())


def test_driving_in_the_past_applies_the_whole_document(lab):
    lab.press("F5", "F5", "F5", "1")
    lab.drag((0, 5), (0, 5))
    lab.press("F5", "F4", "F4", "Ctrl+D", "Up")
    assert (lab.snapshot.t, lab.session.moment.is_past) == (3, False)
    assert lab.scene.world == lab.document.world
