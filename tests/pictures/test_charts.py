from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from gridlab.pictures.colors import colors
from gridlab.pictures.plots.axis import tick_texts
from gridlab.pictures.plots.bins import Bins
from gridlab.pictures.plots.chart import ChangeMark, Chart, Level, Series
from gridlab.pictures.plots.item import laid_out, paint_chart
from gridlab.pictures.plots.ranges import ranges_of

pytestmark = pytest.mark.usefixtures("qapp")

RECT = QRectF(0, 0, 700, 400)


def curve(values, name="", **style):
    return Series(name, np.arange(1.0, len(values) + 1), np.array(values, float), **style)


def painted(chart, rect=RECT):
    image = QImage(900, 600, QImage.Format_RGB32)
    image.fill(colors().card)
    with QPainter(image) as painter:
        paint_chart(painter, rect, chart, ranges_of(chart))
    return laid_out(rect, chart, ranges_of(chart)), image


def test_each_stretch_has_its_own_level_and_the_change_is_marked():
    levels = [Level("optimal −13", -13, end=50), Level("optimal −8", -8, start=50)]
    layout, image = painted(Chart([curve([-30] * 100)], levels, [ChangeMark(50, "edit")], now=100))

    def inked(xs, ys):
        points = (layout.point(x, y) for x, y in np.broadcast(xs, ys))
        return sum(image.pixelColor(int(it.x()), int(it.y())).red() < 190 for it in points) > 10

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
    assert name.rect.center().y() == pytest.approx(layout.point(0, 60).y(), abs=1)


def test_only_a_whole_chart_shows_a_beginning_that_flattens_the_rest():
    values = [-2000, -900, *[-20, -25] * 100]
    assert ranges_of(Chart([curve(values)])).y[0] > -50
    assert ranges_of(Chart([curve(values)], whole=True)).y[0] < -2000


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1e-17, 0.1, 0.2], "0 0.1 0.2"),
        ([-40, -20], "−40 −20"),
        ([0, 3000, 6000], "0 3,000 6,000"),
        ([0, 25_000, 50_000], "0 25k 50k"),
        ([100_000, 100_001], "100,000 100,001"),
    ],
)
def test_ticks(values, texts):
    assert tick_texts(values, values[-1] - values[-2]) == texts.split()


@pytest.mark.parametrize("size", [(820, 150), (700, 93), (420, 160), (900, 400)])
def test_a_pairs_names_stand_beside_the_plot_in_the_order_of_their_lines(size):
    series = [curve([-45] * 99, "B · Q-learning", color=1), curve([-25] * 99, "A · Sarsa")]
    levels = [Level("B: at best −50.8", -50.8, minor=True), Level("optimal −13", -13)]
    chart = Chart(series, levels, x_title="Episode", y_range=(-300, 0), now=99)
    plot, _ = painted(chart, QRectF(0, 0, *size))
    downward = sorted(plot.labels, key=lambda label: label.rect.top())
    expected = "optimal −13|A · Sarsa|B · Q-learning|B: at best −50.8"
    assert "|".join(it.text for it in downward).replace("–", "−") == expected
    assert all(label.rect.left() > plot.box.right() for label in downward)


WORDS = st.lists(
    st.sampled_from(["Q-learning", "α = 0.5,", "悬崖", "n", "W" * 25]), max_size=4
).map(" ".join)
VALUES = st.lists(st.floats(-1e6, 1e6) | st.sampled_from([np.nan, np.inf, 1e88]), max_size=12)


@settings(max_examples=60)
@given(
    series=st.lists(st.builds(curve, VALUES, WORDS, dotted=st.booleans()), max_size=12),
    levels=st.lists(st.builds(Level, WORDS, st.floats(-100, 100), st.floats(0, 6)), max_size=3),
    marks=st.lists(st.builds(ChangeMark, st.floats(0, 12), WORDS), max_size=3),
    titles=st.tuples(WORDS, WORDS),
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
        written = [label.text for label in layout.labels]
        written += [axis.label.toPlainText() for axis in (layout.x_axis, layout.y_axis)]
        written = "".join("".join(written).split())
        names = [it.name for it in series] if "more" not in written else []
        assert all(text.replace(" ", "") in written for text in (*titles, *names))


def test_a_long_run_of_wins_and_losses_is_one_even_tint():
    bins = Bins()
    bins.follow(np.arange(20_000) % 2.0, None)
    layout, image = painted(Chart([Series("", *bins.raw(), style="raw")], y_range=(0, 1)))
    points = (layout.point(x, 0.53).toPoint() for x in range(500, 19_500, 7))
    tints = {image.pixelColor(point).name() for point in points}
    assert len(tints) == 1 and tints != {colors().card.name()}
