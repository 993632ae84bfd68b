import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from gridlab.gui.widgets.controls import Chooser, Fold, Notice, Segmented
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.gui.widgets.theme import apply_theme
from gridlab.language import format_number
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors


def shown(qtbot, widget):
    qtbot.addWidget(widget)
    widget.show()
    return widget


def heard(signal):
    values = []
    signal.connect(values.append)
    return values


def enter(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


@pytest.mark.parametrize(
    ("typed", "number", "text"),
    [
        ("0.999", 0.999, "0.999"),
        ("0,5", 0.5, "0.5"),
        ("1e-3", 0.001, "0.001"),
        ("2/3", 2 / 3, "2/3"),
        (" -.25", -0.25, "−0.25"),
    ],
)
def test_a_number_box_keeps_what_was_typed(qtbot, typed, number, text):
    box = shown(qtbot, NumberBox(-1, 1, 0.1))
    numbers = heard(box.committed)
    enter(qtbot, box, typed)
    assert (numbers, box.text()) == ([number], text)


@pytest.mark.parametrize("typed", ["", "x", "nan", "1/0", "11", "2.5"])
def test_a_number_box_drops_what_does_not_fit(qtbot, typed):
    box = shown(qtbot, NumberBox(0, 10, whole=True))
    box.set_value(3)
    numbers = heard(box.committed)
    box.selectAll()
    qtbot.keyClick(box, Qt.Key.Key_Backspace)
    enter(qtbot, box, typed)
    assert (numbers, box.text()) == ([], "3")


def test_a_whole_number_may_have_thousands(qtbot):
    box = shown(qtbot, NumberBox(0, 1e6, whole=True))
    enter(qtbot, box, "10,000")
    assert repr(box.number) == "10000"


def test_steps_are_decimal(qtbot):
    box = shown(qtbot, NumberBox(0, 1, 0.1))
    box.set_value(0.2)
    qtbot.keyClick(box, Qt.Key.Key_Up)
    assert box.number == 0.3


def test_choosers_announce_only_the_user(qtbot):
    choices = {"a": "A", "b": "B", "c": "C"}
    chooser, segmented = shown(qtbot, Chooser(choices)), shown(qtbot, Segmented(choices))
    chosen, clicked = heard(chooser.chosen), heard(segmented.chosen)
    chooser.set_current("b")
    segmented.set_current("b")
    qtbot.keyClick(chooser, Qt.Key.Key_Down)
    qtbot.mouseClick(segmented.buttons["a"], Qt.MouseButton.LeftButton)
    assert (chosen, clicked) == (["c"], ["a"])


def test_a_fold_opens_on_a_click(qtbot):
    fold = shown(qtbot, Fold("More", QLabel("inside")))
    assert not fold.content.isVisible()
    qtbot.mouseClick(fold.button, Qt.MouseButton.LeftButton)
    assert fold.content.isVisible()


def test_a_notice_shows_text_as_text(qtbot):
    notice = Notice()
    qtbot.addWidget(notice)
    notice.say("<b>x</b>")
    assert notice.isVisible() and notice.textFormat() == Qt.TextFormat.PlainText
    notice.say("")
    assert not notice.isVisible()


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [(-1.5, None, "−1.5"), (-0.001, 1, "0.0"), (-math.inf, 2, "−∞"), (2e-7, None, "2e−7")],
)
def test_format_number(value, decimals, text):
    assert format_number(value, decimals) == text


def test_one_penalty_does_not_flatten_the_scale():
    scale = ColorScale.fit([*range(-14, 0), -100, math.nan, -math.inf])
    assert (scale.low, scale.high, scale.cut_low, scale.cut_high) == (-18, -1, True, False)
    assert scale.rgb(-100) != scale.rgb(-14)


def test_a_cut_scale_does_not_magnify_near_equal_values():
    assert ColorScale.fit([0, 0.9997, 0.9998, 0.9999, 1]).low <= 0.9


def test_a_scale_holds_still_while_it_serves():
    scale = ColorScale.fit(np.linspace(-20, 0))
    assert ColorScale.fit(np.linspace(-17, -1), previous=scale) == scale
    assert ColorScale.fit(np.linspace(-5, 0), previous=scale).low == -5


def luminance(color):
    linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in color.getRgbF()]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("kind", ["values", "difference", "counts"])
def test_ink_can_be_read_on_every_shade(qapp, theme, kind):
    """4.5 is the contrast that WCAG asks of small text."""
    apply_theme(qapp, theme)
    try:
        for shade in ColorScale(kind=kind).ramp.tolist():
            darker, lighter = sorted(map(luminance, (colors().ink, QColor.fromRgb(shade))))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5
    finally:
        apply_theme(qapp, "light")
