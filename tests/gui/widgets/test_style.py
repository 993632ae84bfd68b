import pytest
from PySide6.QtWidgets import QLineEdit, QTableView, QTextBrowser, QVBoxLayout, QWidget

from gridlab.gui.widgets.line import MessageLine
from gridlab.gui.widgets.theme import apply_theme
from gridlab.pictures.colors import colors


@pytest.fixture(autouse=True)
def styled(qapp):
    apply_theme(qapp, "light")


@pytest.mark.parametrize("kind", [QTableView, QTextBrowser])
def test_keyboard_focus_shows(qtbot, kind):
    window = QWidget()
    qtbot.addWidget(window)
    layout, other, widget = QVBoxLayout(window), QLineEdit(), kind()
    layout.addWidget(other)
    layout.addWidget(widget)
    with qtbot.waitActive(window):
        window.show()
    edges = []
    for focused in (other, widget):
        focused.setFocus()
        edges.append(widget.grab().toImage().pixelColor(0, 20))
    assert edges == [colors().card, colors().accent]


def test_a_banner_is_padded_although_it_began_empty(qtbot):
    line = MessageLine("")
    qtbot.addWidget(line)
    line.show()
    line.say("Driving", "info")
    assert line.contentsRect().left() == 10
