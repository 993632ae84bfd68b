"""An exact line says which quantity it is, also in a narrow plot."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from gridlab import Run, World
from gridlab.analysis.reference import reference
from gridlab.pictures.lettering import Typeface, text_width, type_size
from gridlab.pictures.plots.chart import Chart, Level, Series
from gridlab.pictures.plots.item import laid_out
from gridlab.pictures.plots.ranges import ranges_of
from gridlab.pictures.plots.run_levels import levels_of

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_label_wider_than_the_plot_is_wrapped():
    text = "exact 25 within 1,000 steps, and more words"
    chart = Chart([Series("", np.arange(2.0), np.array([0.0, 50]))], [Level(text, 25)], now=1)
    rect = QRectF(0, 0, text_width(text, Typeface(type_size())), 400)
    labels = laid_out(rect, chart, ranges_of(chart)).labels
    assert " ".join(it.text for it in labels) == text


@pytest.mark.parametrize(("gamma", "text"), [(1, "optimal 2"), (0.5, "optimal 2 undiscounted")])
def test_a_return_that_is_not_the_starts_value_says_so(gamma, text):
    world = World.of("S.G", step_reward=0, gamma=gamma, tiles={"G": {"reward": 2}})
    run = Run(world, "q-learning")
    (level,) = levels_of(run.stretches(), [reference(world, run.setup)], "greedy")
    assert level.text == text
