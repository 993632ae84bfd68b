"""The table of values never cuts a number, and shows the digits that matter."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridlab.gui.learn.table_numbers import row_texts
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


@pytest.mark.parametrize(
    ("row", "texts"),
    [
        ((0, -0.1, -0.19), ("0.00", "−0.10", "−0.19")),
        ((-0.04 - 0.04000000000000001,), ("−0.08",)),
        ((-0.271, -1), ("−0.271", "−1.000")),
        ((-14.003, -14.001, -113), ("−14.003", "−14.001", "−113.00")),
        ((0.00123, 0.0456, 0), ("0.0012", "0.0456", "0.0000")),
        ((3.2e-6, 1.5e-5), ("3.2e−6", "1.5e−5")),
        ((2.18e-4, 1e-4, 0.5), ("2.18e−4", "1e−4", "0.5000")),
        ((-2043.54, -123_456, -3e9), ("−2043.5", "−123456", "−3e9")),
        ((-math.inf, math.inf, math.nan), ("−∞", "∞", "–")),
    ],
)
def test_a_rows_digits(row, texts):
    assert row_texts(row, 7) == texts


@given(st.lists(st.floats(-1e300, 1e300, allow_subnormal=False), min_size=1, max_size=9))
def test_a_number_fits_and_keeps_its_sign_and_size(row):
    for value, text in zip(row, row_texts(tuple(row), 7), strict=True):
        assert len(text) <= 7
        assert float(text.replace("−", "-")) == pytest.approx(value, rel=0.34, abs=0)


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
    assert lab.table_text((3, 0), UP) == "−0.19"


def test_small_values_do_not_all_read_zero(lab):
    lab.world("frozen-lake-8x8")
    lab.method("q-learning")
    lab.press("Alt+5")
    texts = [lab.table_text((0, 0), action) for action in range(4)]
    exact = lab.session.moment.reference.table[0]
    assert len(set(texts)) == len(set(exact.round(4)))
    assert [float(it) for it in texts] == pytest.approx(exact, rel=0.05)
