"""The window is built anew for F11 and for another language, and must lose nothing."""

import pytest
from PySide6.QtTest import QTest

from gridlab.pictures.plots.ranges import Ranges
from tests.gui.lab import wait_until
from tests.gui.learn.test_why import at_rest, failed_run
from tests.gui.learn.test_your_turn import answer, corridor  # noqa: F401


def present(lab):
    lab.do("presentation")


def translate(lab):
    old = lab.window
    old.ask_for_look("language", "zh_CN")
    wait_until(lambda: lab.window is not old)
    lab.settle()


@pytest.mark.parametrize("change", [present, translate])
@pytest.mark.slow
def test_the_learning_curve_keeps_its_zoom(lab, change):
    lab.do("race")
    lab.click(lab.view.plots.tabs.buttons["steps"])
    lab.view.plots.plot.set_view(zoom := Ranges((10, 20), (0, 50)))
    change(lab)
    assert (lab.view.plots.tabs.current, lab.view.plots.plot.ranges) == ("steps", zoom)


@pytest.mark.slow
def test_an_answer_to_why_stays_until_the_run_moves(lab):
    lab.click(failed_run(lab).button)
    at_rest(lab)
    present(lab)
    bar = at_rest(lab)
    assert "never reached the marked reward" in bar.line.text() and bar.button.text() == "Try it"
    lab.do("back", "step")
    assert at_rest(lab).button.text() == "Why?"


@pytest.mark.slow
def test_an_entrys_history_keeps_its_zoom(lab):
    lab.do("finish")
    lab.click_cell((2, 0), 0)
    lab.view.inspector.plot.set_view(zoom := Ranges((10, 20), (-1, 0)))
    present(lab)
    assert lab.view.inspector.plot.ranges == zoom


def test_your_turn_keeps_its_hint_and_what_was_being_typed(corridor):  # noqa: F811
    answer(corridor, "3")
    QTest.keyClicks(corridor.view.your_turn.answer, "2.")
    present(corridor)
    form = corridor.view.your_turn
    assert "You left out γ" in form.sheet.toPlainText() and form.answer.text() == "2."
