"""Your turn, through real clicks and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser

from gridlab import World
from gridlab.files.contents import WorldFile
from gridlab.methods.setup import Setup


def answer(lab, text):
    QTest.keyClicks(QApplication.focusWidget(), text)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    lab.settle()


def on_screen(lab):
    labels = [it.text() for it in lab.window.findChildren(QLabel) if it.isVisible()]
    pages = [it.toPlainText() for it in lab.window.findChildren(QTextBrowser) if it.isVisible()]
    return " ".join(labels + pages)


@pytest.fixture
def corridor(lab):
    """Whichever way the first step goes, its target is −1 + 0.9 × 4 = 2.6, and the value 3.3."""
    setup = Setup.of("q-learning", alpha=0.5, gamma=0.9, initial=4)
    lab.document.open(WorldFile(World.of("..S..G", moves="line"), (setup,)))
    lab.settle()
    lab.press("Ctrl+Shift+Y")
    return lab


def test_the_result_is_hidden_until_it_has_been_worked_out(corridor):
    lab = corridor
    assert lab.snapshot.t == 1
    assert set(lab.snapshot.table[2]) == {4}
    assert "2.6" not in on_screen(lab)
    answer(lab, "3")
    assert "You left out γ" in on_screen(lab)
    answer(lab, "-1 + 0,9*4")
    assert "3.3" not in on_screen(lab)
    answer(lab, "3.3")
    assert set(lab.snapshot.table[2]) == {4, 3.3}
    assert "Right. Score at the first try: 1 of 2" in on_screen(lab)
    lab.press("Return")
    assert (lab.snapshot.t, lab.view.your_turn.is_asking) == (2, True)


def test_step_goes_to_the_next_question_until_it_is_switched_off(corridor):
    lab = corridor
    lab.press("F5")
    assert (lab.snapshot.t, lab.view.your_turn.is_asking) == (2, True)
    lab.press("Ctrl+Shift+Y", "F5")
    assert (lab.snapshot.t, lab.view.your_turn.isVisible()) == (3, False)


def test_show_me_gives_the_solution_of_the_update_that_was_asked(lab):
    setup = Setup.of("monte-carlo", alpha=0.5, gamma=0.9)
    lab.document.open(WorldFile(World.of("S....G", moves="line"), (setup,)))
    lab.settle()
    lab.press("Ctrl+Shift+Y")
    form = lab.view.your_turn
    asked, (target, new) = form.exercise, form.exercise.questions
    assert asked.place < len(lab.snapshot.notes.updates) - 1
    lab.click(form.reveal)
    lab.click(form.reveal)
    shown = lab.session.moment.update
    assert (shown["state"], shown["action"]) == (asked.state, asked.action)
    assert (shown["target"], shown["new"]) == (target.answer, new.answer)
    lab.click(form.next)
    assert form.is_asking


@pytest.mark.parametrize("method", ["expected-sarsa", "value-iteration"])
def test_layout_of_a_question(audited, method):
    audited.world("frozen-lake")
    audited.method(method)
    audited.do("your_turn")
    audited.view.your_turn.answer.setText("77")
    audited.click(audited.view.your_turn.check)
    audited.audit()
