from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from gridlab.pictures.colors import colors
from gridlab.pictures.plots.bins import Bins
from gridlab.pictures.plots.chart import ChangeMark, Chart, Level, Series
from gridlab.pictures.plots.layout import lay_out_chart
from gridlab.pictures.plots.painting import paint_chart
from gridlab.pictures.plots.ranges import ranges_of, ticks

pytestmark = pytest.mark.usefixtures("qapp")

RECT = QRectF(0, 0, 700, 400)


def curve(values, name="", **style):
    return Series(name, np.arange(1.0, len(values) + 1), np.array(values, float), **style)


def painted(chart, rect=RECT):
    layout, image = (
        lay_out_chart(rect, chart, ranges_of(chart)),
        QImage(900, 600, QImage.Format_RGB32),
    )
    image.fill(colors().card)
    with QPainter(image) as painter:
        paint_chart(painter, chart, layout)
    return layout, image


def test_each_stretch_has_its_own_level_and_the_change_is_marked():
    levels = [Level("optimal −13", -13, end=50), Level("optimal −8", -8, start=50)]
    layout, image = painted(Chart([curve([-30] * 100)], levels, [ChangeMark(50, "edit")], now=100))

    def inked(xs, ys):
        points = (layout.point(x, y).toPoint() for x, y in np.broadcast(xs, ys))
        return sum(image.pixelColor(point).red() < 190 for point in points) > 10

    before, after = np.linspace(2, 48, 99), np.linspace(52, 98, 99)
    assert inked(before, -13) and not inked(after, -13)
    assert inked(after, -8) and not inked(before, -8)
    assert inked(50, np.linspace(-28, -16, 99))
    assert {"optimal −13", "optimal −8", "edit"} <= {label.text for label in layout.labels}


@pytest.mark.parametrize("wild", [[1e88], [400], [np.inf], [2e3, 1e20, 1e88, 1e200]])
def test_points_that_diverge_do_not_flatten_the_rest(wild):
    low, high = ranges_of(Chart([curve([0.5, 0.3, 0.2, 0.4, *wild], dotted=True)], whole=True)).y
    assert low < 0.2 and 0.5 < high < 0.6


def test_a_value_that_is_merely_the_best_stays_in_view():
    assert ranges_of(Chart([curve([0.001, 0.002, 0.002, 0.7], dotted=True)], whole=True)).y[1] > 0.7


def test_a_total_that_begins_late_stays_in_view():
    late = curve([*[0] * 70, *range(0, 300, 10)])
    best = Series("optimal", np.array([0, 100]), np.array([0, 5000]), style="earlier")
    assert 290 < ranges_of(Chart([late, best], whole=True)).y[1] < 400


def test_a_name_stands_where_its_curve_leaves_a_zoomed_plot():
    line = Series("optimal", np.array([0, 100]), np.array([0, 100]))
    layout, _ = painted(Chart([line], x_range=(0, 60)))
    (name,) = (label for label in layout.labels if label.text == "optimal")
    assert name.rect.center().y() == pytest.approx(layout.y(60), abs=1)


def test_only_a_whole_chart_shows_a_beginning_that_flattens_the_rest():
    values = [-2000, -900, *[-20, -25] * 100]
    assert ranges_of(Chart([curve(values)])).y[0] > -50
    assert ranges_of(Chart([curve(values)], whole=True)).y[0] < -2000


@pytest.mark.parametrize(
    ("limits", "step", "texts"),
    [
        ((-0.01, 0.21), 0.1, "0 0.1 0.2"),
        ((-45, -10), 20, "−40 −20"),
        ((0, 6000), 3000, "0 3,000 6,000"),
        ((0, 50_000), 25_000, "0 25k 50k"),
        ((100_000, 100_001), 1, "100,000 100,001"),
    ],
)
def test_ticks(limits, step, texts):
    assert list(ticks(limits, step).values()) == texts.split()


WORDS = st.lists(
    st.sampled_from(["Q-learning", "α = 0.5,", "悬崖", "n", "W" * 25]), max_size=4
).map(" ".join)
VALUES = st.lists(st.floats(-1e6, 1e6) | st.sampled_from([np.nan, np.inf, 1e88]), max_size=12)


@settings(max_examples=120)
@given(
    series=st.lists(st.builds(curve, VALUES, WORDS, dotted=st.booleans()), max_size=12),
    levels=st.lists(st.builds(Level, WORDS, st.floats(-100, 100), st.floats(0, 6)), max_size=3),
    marks=st.lists(st.builds(ChangeMark, st.floats(0, 12), WORDS), max_size=3),
    titles=st.tuples(WORDS, WORDS, WORDS, WORDS),
    size=st.tuples(st.integers(20, 900), st.integers(20, 600)),
    now=st.none() | st.integers(0, 12),
)
def test_no_label_is_cut_or_lies_on_another(series, levels, marks, titles, size, now):
    rect = QRectF(0, 0, *size)
    layout, _ = painted(Chart(series, levels, marks, *titles, now=now), rect)
    assert all(rect.adjusted(-1, -1, 1, 1).contains(label.rect) for label in layout.labels)
    assert not any(a.inner.intersects(b.inner) for a, b in combinations(layout.labels, 2))
    if rect.width() > 600 and rect.height() > 400:  # and none is left out to achieve it
        assert layout.is_whole
        written = "".join(label.text for label in layout.labels).replace(" ", "")
        names = [it.name for it in series] if "more" not in written else []
        assert all(text.replace(" ", "") in written for text in (*titles, *names))


def test_a_long_run_of_wins_and_losses_is_one_even_tint():
    bins = Bins()
    bins.follow(np.arange(20_000) % 2.0, None)
    layout, image = painted(Chart([Series("", *bins.raw(), style="raw")], y_range=(0, 1)))
    points = (layout.point(x, 0.53).toPoint() for x in range(500, 19_500, 7))
    tints = {image.pixelColor(point).name() for point in points}
    assert len(tints) == 1 and tints != {colors().card.name()}
