"""The Learn view on worlds that are not grids."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import gridlab
from gridlab.files.contents import WorldFile
from gridlab.methods.catalogue import CATALOGUE


@pytest.mark.slow
def test_every_method_steps_and_goes_back_on_the_student(lab):
    lab.world("student")
    for name, method in CATALOGUE.items():
        lab.method(name)
        lab.press("F5", "F5", "F7", "F5", "F4")
        alone = gridlab.Run(lab.document.world, lab.document.setup)
        alone.advance(steps=lab.snapshot.t)
        assert np.array_equal(lab.snapshot.table, alone.snapshot().table), name
        if method.reach == "step":
            assert "class" in lab.explanation or "phone" in lab.explanation, name


def give_chances(lab, user, text):
    """Pastes it and presses OK, and then Cancel if it is refused. Gives the refusal."""

    def answer(dialog):
        dialog.text.setPlainText(text)
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        user.read.append(dialog.refusal.text())
        if dialog.isVisible():
            QTest.keyClick(dialog, Qt.Key.Key_Escape)

    user.will(answer)
    lab.choose(lab.view.agent_panel.form.fields["policy"], "chances")
    return user.read[-1]


def test_a_policy_is_pasted_as_rows_and_evaluated(lab, user):
    lab.world("student")
    lab.method("policy-evaluation")
    assert lab.view.agent_panel.form.fields["policy"].findData("painted") < 0
    rows = ["state\taction", "phone\tquit", "class 1\tstudy", "class 2\tsleep", "class 3\tstudy"]
    give_chances(lab, user, "\n".join(rows))
    lab.press("F8")
    assert lab.snapshot.values[:4] == pytest.approx([-2, -2, 0, 10])
    assert lab.view.agent_panel.form.fields["policy"].current == "chances"


def test_chances_that_do_not_add_up_are_refused_and_nothing_changes(lab, user):
    lab.method("td")
    said = give_chances(lab, user, "up=0.1, right=0.7")
    assert "add up to 0.8" in said
    assert lab.view.agent_panel.form.fields["policy"].current == "random"
    give_chances(lab, user, "up=0.1, right=0.9")
    assert lab.document.setup["policy"] == "up=0.1,right=0.9"


ROWS = [("Cool", "slow", "Cool", 1, 1), ("Cool", "fast", "Hot", 0.9, 2)]


def test_the_table_of_transitions_stands_beside_the_graph(lab):
    lab.resize(1366, 738)
    lab.document.open(WorldFile(gridlab.MDP.draft(ROWS)))
    lab.settle()
    lab.lay_out()
    table = lab.view.editor.table
    assert table.isVisible() and table.view.viewport().height() >= 9 * table.view.rowHeight(0)
    assert table.mapTo(lab.window, QPoint()).x() > lab.canvas.mapTo(lab.window, QPoint()).x() + 400
    lab.window.open_built_in("figure-4-3", "examples")
    lab.settle()
    assert not table.isVisible()


def test_an_unfinished_world_does_not_run_and_says_why(lab):
    lab.document.open(WorldFile(gridlab.MDP.draft(ROWS)))
    lab.settle()
    lab.do("transitions", "race", "step")
    assert lab.snapshot.t == 0
    assert "add up to 0.9" in lab.news and "add up to 0.9" in lab.notice
