"""The table of transitions, worked with keys and the clipboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gridlab import MDP, load
from gridlab.files.contents import WorldFile
from gridlab.files.worlds import read_world
from gridlab.gui.document.document import Document
from tests.gui.editor.drawing import Drawing

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
KEYS = {"\t": Key.Key_Tab, "\n": Key.Key_Return}


class Typing(Drawing):
    @property
    def rows(self):
        return list(self.document.world.rows)

    def type(self, text):
        for sign in text:
            self.keys(KEYS.get(sign, sign))
            QApplication.processEvents()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.keys("v", modifier=CTRL)

    def open(self, contents):
        self.document.open(contents)
        self.editor.table.setFocus()

    def click_cell(self, row, column):
        view = self.editor.table.view
        centre = view.visualRect(view.cells.index(row, column)).center()
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre)

    def heading(self, row):
        return self.editor.table.cells.headerData(row, Qt.Orientation.Vertical)


@pytest.fixture
def typing(qtbot):
    qtbot.addWidget(typing := Typing(qtbot, Document(read_world("cliff"))))
    typing.document.open(WorldFile(MDP.draft([])))
    return typing


def test_rows_are_typed_with_tab_and_enter_and_marked_until_they_add_up(typing):
    typing.type("low\tclimb\t1\t2/3\t-2\n")
    assert typing.heading(0) == "! 1"
    assert "add up to 0.666667" in typing.document.world.fault == typing.editor.table.notice.text()
    typing.type("low\tclimb\tlow\t\t-2\n1\njump\nhome base\n")
    assert typing.rows == [
        ("low", "climb", 1, "2/3", -2),
        ("low", "climb", "low", pytest.approx(1 / 3), -2),
        (1, "jump", "home base", 1, 0),
    ]
    assert (typing.heading(0), typing.document.world.fault) == ("1", "")
    assert "add up" not in typing.editor.table.notice.text()


def test_each_cell_is_one_undo_step_and_what_is_no_number_is_kept(typing):
    typing.type("a\tgo\tb\thalf\t")
    assert "'half'" in typing.document.world.fault
    typing.document.undo_stack.undo()
    assert (typing.rows, typing.document.world.fault) == ([("a", "go", "b", 1, 0)], "")


def test_a_new_row_repeats_what_is_skipped(typing):
    typing.type("a\tgo\tb\t0.25\t1\t\t\tc\n")
    assert typing.rows[1] == ("a", "go", "c", 0.75, 0)


def test_cells_from_a_spreadsheet(typing):
    typing.paste("class 1\tgo\t(1, 2)\t0,5\t3\r\nclass 1\tgo\tend\t50%\t0\r\n")
    assert typing.rows == [("class 1", "go", (1, 2), 0.5, 3), ("class 1", "go", "end", 0.5, 0)]
    typing.click_cell(0, 4)
    typing.paste("7\n-8\n")
    typing.click_cell(0, 2)
    typing.paste("class 2\nclass 3\n")
    assert [row[2:] for row in typing.rows] == [("class 2", 0.5, 7), ("class 3", 0.5, -8)]
    typing.paste("Reward\tState\tAction\tNext state\tProbability\n5\ta\tb\tc\t1\n")
    assert (typing.rows, typing.steps) == ([("a", "b", "c", 1, 5)], 4)


def test_all_is_copied_removed_and_pasted_back(typing):
    typing.open(WorldFile(world := MDP(load("maximization-bias").rows)))
    typing.keys("a", "x", modifier=CTRL)
    assert typing.rows == []
    typing.keys("v", modifier=CTRL)
    assert typing.document.world == world


def test_the_start_follows_a_new_name(typing):
    typing.open(WorldFile(MDP([("a", "go", "b", 1, 0), ("b", "go", "c", 1, 0)], start="a")))
    typing.type("first\n")
    world = typing.document.world
    assert [world.state_names[state] for state in world.starts] == ["first"]


def test_an_outcome_is_added_below_its_action(typing, qtbot):
    typing.paste("a\tgo\tb\t0.9\t0\nb\tgo\tc\t1\t0\n")
    qtbot.mouseClick(typing.editor.table.add, Qt.MouseButton.LeftButton)
    typing.type("c\n")
    assert typing.rows[1] == ("a", "go", "c", 0.1, 0)


def test_only_what_makes_sense_is_shown(typing):
    editor, panel = typing.editor, typing.panel
    of_maps = [editor.bar.tool_buttons["brush"], editor.bar.more, panel.numbers["slip"], panel.fold]
    for name, has_map, has_table in [("bear", 0, 1), ("car-rental", 0, 0), ("cliff", 1, 0)]:
        typing.open(read_world(name))
        assert [widget.isVisible() for widget in of_maps] == [has_map] * 4
        assert editor.bar.table_button.isVisible() == has_table
        assert panel.listed.isVisible() != has_map
        assert editor.table.isHidden()


def test_the_panel_sets_the_start_gamma_and_the_gamblers_coin(typing, qtbot):
    typing.open(read_world("gambler"))
    listed = typing.panel.listed
    for box, text in ((listed.gamma, "0.9"), (listed.heads, "0.55")):
        box.selectAll()
        qtbot.keyClicks(box, text)
        qtbot.keyClick(box, Key.Key_Return)
    qtbot.keyClick(listed.start, Key.Key_Down)
    wanted = load("gambler:heads=0.55").replace(name="The gambler", gamma=0.9, start=1)
    assert typing.document.world == wanted
