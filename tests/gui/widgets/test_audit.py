"""The audit itself finds each kind of fault, and the shared widgets avoid them."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gridlab.gui.widgets.controls import Chooser, plain_label
from gridlab.gui.widgets.line import MessageLine
from gridlab.gui.widgets.row import ControlRow
from gridlab.gui.widgets.theme import apply_theme
from tests.gui.audit import faults
from tests.gui.lab import pause

LONG = "Monte Carlo prediction, with many more words"
SCREEN = QSize(1280, 720)


@pytest.fixture
def narrow(qtbot, qapp):
    """Shows widgets in a window that is 150 pixels wide."""
    apply_theme(qapp, "light")
    window = QWidget()
    qtbot.addWidget(window)
    layout = QVBoxLayout(window)
    window.setFixedSize(150, 300)

    def show(*widgets):
        for widget in widgets:
            layout.addWidget(widget)
        window.show()
        for _ in range(3):
            pause(0)
        return window

    return show


def combo_box():
    box = QComboBox()
    box.addItem(LONG)
    return box


def table():
    made = QTableWidget(1, 2)
    made.setItem(0, 1, QTableWidgetItem("−13"))
    return made


def formula():
    text = QTextBrowser()
    text.setPlainText("Q(S,A)+α[R+γQ(S′,A′)−Q(S,A)]".replace("+", "\N{NBSP}+\N{NBSP}"))
    return text


def shortened():
    label = plain_label("Monte…")
    label.setToolTip(LONG)
    return label


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda: plain_label(LONG), "cuts"),
        (lambda: QPushButton(LONG), "cuts"),
        (combo_box, "cuts"),
        (table, "a part of a column"),
        (formula, "breaks a term"),
        (shortened, "shortens"),
    ],
)
def test_it_finds_cut_text(narrow, make, fault):
    assert any(fault in found for found in faults(narrow(make()), SCREEN))


def test_it_finds_what_overlaps_or_is_off_the_screen(narrow):
    pair, labels = QWidget(), [plain_label("a"), plain_label("b")]
    row = QHBoxLayout(pair)
    for label in labels:
        label.setFixedWidth(100)
        row.addWidget(label)
    found = " ".join(faults(narrow(pair), QSize(100, 100)))
    assert "overlaps" in found and "sticks out" in found and "larger than the screen" in found


def test_a_chooser_and_a_line_wrap(narrow):
    chooser, line = Chooser({"long": LONG}), MessageLine("info")
    line.say(LONG, "info")
    assert not faults(narrow(chooser, line), SCREEN)
    assert (chooser.currentText(), line.text()) == (LONG, LONG)


def test_a_row_leaves_out_its_extras_in_order(narrow):
    row, labels = ControlRow(), [plain_label(text) for text in ("Always", "Extra", "A long extra")]
    for extra, label in enumerate(labels):
        row.add(label, extra=extra)
    window = narrow(row)
    assert [label.isVisible() for label in labels] == [True, True, False]
    window.setFixedWidth(400)
    pause(0)
    assert all(label.isVisible() for label in labels)
