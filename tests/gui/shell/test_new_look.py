"""The window is built anew for F11 and for another language, and must lose nothing."""

import pytest

from gridlab.pictures.plots.ranges import Ranges
from tests.gui.lab import wait_until
from tests.gui.learn.test_why import at_rest, failed_run


def present(lab):
    lab.do("presentation")


def translate(lab):
    old = lab.window
    old.ask_for_look("language", "zh_CN")
    wait_until(lambda: lab.window is not old)
    lab.settle()


@pytest.mark.parametrize("change", [present, translate])
def test_the_learning_curve_keeps_its_zoom(lab, change):
    lab.do("race")
    lab.click(lab.view.plots.tabs.buttons["steps"])
    lab.view.plots.plot.set_view(zoom := Ranges((10, 20), (0, 50)))
    change(lab)
    assert (lab.view.plots.tabs.current, lab.view.plots.plot.ranges) == ("steps", zoom)


def test_an_answer_to_why_stays_until_the_run_moves(lab):
    lab.click(failed_run(lab).button)
    at_rest(lab)
    present(lab)
    bar = at_rest(lab)
    assert "never reached the marked reward" in bar.line.text() and bar.button.text() == "Try it"
    lab.do("back", "step")
    assert at_rest(lab).button.text() == "Why?"
