"""The table of values never cuts a number, and shows the digits that matter."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridlab.gui.learn.table_numbers import decimals_for, number_text
from tests.gui.lab import pause

UP, RIGHT = 0, 1


def columns_in_sight(table):
    """Fails on a column that is only partly in sight."""
    width, seen = table.viewport().width(), []
    for column in range(table.model().columnCount()):
        left = table.columnViewportPosition(column)
        right = left + table.columnWidth(column)
        if right > 0 and left < width:
            assert 0 <= left < right <= width
            seen.append(column)
    return seen


def texts_of(values):
    return tuple(number_text(value, decimals_for(np.array(values))) for value in values)


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ((0, 0), ("0.00", "0.00")),
        ((0, -0.1, -0.19), ("0.0000", "−0.1000", "−0.1900")),
        ((-0.271, -1), ("−0.271", "−1.000")),
        ((-10.654, -9.859, -113), ("−10.65", "−9.86", "−113.00")),
        ((3.2e-6, 1.5e-5, 0), ("3.2e−6", "1.5e−5", "0")),
        ((-2043.54, -1), ("−2043.5", "−1.0")),
        ((-2043.54, -3e9), ("−2.0e3", "−3.0e9")),
        ((-math.inf, math.inf, math.nan, 1), ("−∞", "∞", "–", "1.000")),
    ],
)
def test_a_tables_digits(values, texts):
    assert texts_of(values) == texts


@given(st.lists(st.floats(-1e300, 1e300, allow_subnormal=False), min_size=1, max_size=9))
def test_a_number_fits_and_is_near_its_value(values):
    largest = max(map(abs, values))
    for value, text in zip(values, texts_of(values), strict=True):
        assert len(text) <= 7
        assert float(text.replace("−", "-")) == pytest.approx(value, rel=0.34, abs=largest / 100)


def test_a_trained_table_has_one_number_of_decimals(lab):
    lab.press("F8")
    model = lab.view.table.table_model
    texts = [model.data(model.index(row, column)) for row in range(37) for column in range(4)]
    assert {len(text.partition(".")[2]) for text in texts} == {2}


@pytest.mark.parametrize("size", [(1280, 690), (1440, 870), (1920, 1050)])
def test_the_whole_width_is_in_sight_at_first_launch(lab, size):
    lab.resize(*size)
    assert lab.view.table.isVisible() and lab.view.settings.isVisible()
    assert columns_in_sight(lab.view.table) == [0, 1, 2, 3]


def test_eight_actions_scroll_by_whole_columns(lab):
    lab.resize(1280, 690)
    lab.world("windy")
    lab.choose(lab.view.world_panel.moves, "king")
    lab.press("F8")
    table, seen = lab.view.table, set()
    for place in range(table.horizontalScrollBar().maximum() + 1):
        table.horizontalScrollBar().setValue(place)
        pause(0)
        assert 4 <= len(columns_in_sight(table)) < 8
        seen.update(columns_in_sight(table))
    assert seen == set(range(8))


def test_the_table_shows_the_number_that_the_update_gives(lab):
    """With α 0.1, two steps up from the start give −0.1, and then −0.1 + 0.1 × (−1 + 0.1)."""
    lab.method("q-learning")
    lab.press("Ctrl+D", "Up", "Down", "Up")
    assert "= −0.19" in lab.explanation
    assert lab.table_text((3, 0), UP) == "−0.1900"


def test_small_values_do_not_all_read_zero(lab):
    lab.world("frozen-lake-8x8")
    lab.method("q-learning")
    lab.press("Alt+5")
    texts = [lab.table_text((0, 0), action) for action in range(4)]
    exact = lab.session.moment.reference.table[0]
    assert len(set(texts)) == len(set(exact.round(4)))
    assert [float(it) for it in texts] == pytest.approx(exact, rel=0.05)
