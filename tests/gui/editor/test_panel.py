import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication

from gridlab.files.contents import WorldFile
from gridlab.files.worlds import load, read_built_in
from gridlab.gui.document.document import Document, Progress
from gridlab.gui.editor import WorldPanel, ask_new_world
from gridlab.gui.editor.new_world import NewWorldDialog
from gridlab.world.grid import World
from gridlab.world.grid.generate import maze

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def document():
    return Document(read_built_in("cliff"))


@pytest.fixture
def panel(qtbot, document):
    panel = WorldPanel(document)
    qtbot.addWidget(panel)
    with qtbot.waitActive(panel):
        panel.show()
    qtbot.mouseClick(panel.fold.button, LEFT)
    return panel


def enter(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Key.Key_Return)


def test_every_rule_can_be_set(qtbot, panel, document):
    rules = {"slip": 0.25, "gamma": 0.9, "step_reward": -2, "bump_reward": -5, "step_noise": 3}
    for key, value in rules.items():
        enter(qtbot, panel.numbers[key], str(value))
    enter(qtbot, panel.name, "<b>Mine")
    qtbot.keyClick(panel.moves, Key.Key_Down)
    qtbot.mouseClick(panel.gusts, LEFT, pos=QPoint(7, panel.gusts.height() // 2))
    cell = panel.wind.visualRect(panel.wind.cells.index(0, 2))
    qtbot.mouseClick(panel.wind.viewport(), LEFT, pos=cell.center())
    enter(qtbot, QApplication.focusWidget(), "-2")
    qtbot.waitUntil(lambda: document.world.wind is not None)
    wind = [0, 0, -2] + [0] * 9
    assert document.world == load("cliff").replace(
        name="<b>Mine", moves="four+stay", gusts=True, wind=wind, **rules
    )
    document.undo_stack.setIndex(0)
    shown = panel.name.text(), panel.numbers["slip"].text(), panel.wind.cells.item(0, 2).text()
    assert shown == ("Cliff walking", "0", "0")


def test_the_bump_reward_follows_the_step_reward_while_they_are_equal(qtbot, panel, document):
    enter(qtbot, panel.numbers["bump_reward"], "-3")
    enter(qtbot, panel.numbers["bump_reward"], "-1")
    enter(qtbot, panel.numbers["step_reward"], "0")
    assert (document.world.bump_reward, panel.numbers["bump_reward"].text()) == (None, "0")


def test_shrinking_and_growing_again_loses_nothing(qtbot, panel, document):
    for _ in range(2):
        qtbot.keyClick(panel.numbers["rows"], Key.Key_Down)
    assert document.world.map == ("............", "S..........G")
    for _ in range(2):
        qtbot.keyClick(panel.numbers["rows"], Key.Key_Up)
    assert (document.world, document.undo_stack.count()) == (load("cliff"), 0)


def test_one_cell_is_refused(qtbot, panel, document):
    enter(qtbot, panel.numbers["rows"], "1")
    enter(qtbot, panel.numbers["columns"], "1")
    assert "1x2" in panel.notice.text()
    assert (document.world.shape, panel.numbers["columns"].text()) == ((1, 12), "12")


def test_the_chooser_shows_the_world_that_is_open(qtbot, panel, document):
    with qtbot.waitSignal(panel.built_in_chosen) as chosen:
        qtbot.keyClick(panel.chooser, Key.Key_End)
    assert (chosen.args, panel.chooser.currentText()) == (["maximization-bias"], "Cliff walking")
    document.open(read_built_in("windy"))
    assert panel.chooser.currentText() == "Windy gridworld"
    document.open(WorldFile(World.of("S.G", name="Mine")))
    assert (panel.chooser.currentText(), panel.chooser.placeholderText()) == ("", "Mine")


@pytest.mark.parametrize(
    ("key", "answer"),
    [(Key.Key_Return, ("." * 10 + "G", *["." * 11] * 5, "S" + "." * 10)), (Key.Key_Escape, None)],
)
def test_a_new_world_is_an_empty_grid_or_nothing(qtbot, key, answer):
    QTimer.singleShot(0, lambda: qtbot.keyClick(QApplication.activeModalWidget(), key))
    contents = ask_new_world(None)
    assert (contents and contents.world.map) == answer


def test_the_preview_follows_the_choices(qtbot):
    dialog = NewWorldDialog()
    qtbot.addWidget(dialog)
    dialog.show()
    qtbot.mouseClick(dialog.kind.buttons["maze"], LEFT)
    qtbot.keyClick(dialog.seed, Key.Key_Up)
    assert dialog.preview.scene.world == maze(7, 11, 1)
    qtbot.mouseClick(dialog.kind.buttons["random"], LEFT)
    enter(qtbot, dialog.walls, "1")
    assert dialog.isVisible() and "at most together" in dialog.notice.text()


def test_a_scheduled_change_can_be_moved_and_removed(qtbot, panel, document):
    assert not panel.schedule.isVisible()
    document.open(read_built_in("figure-8-5", "examples"))
    (row,) = panel.schedule.rows
    assert (row.what.text(), row.count.number) == ("Then a new map, after:", 3000)
    enter(qtbot, row.count, "40")
    qtbot.keyClick(row.unit, Key.Key_Down)
    (change,) = document.world.changes
    assert (change.at_step, change.at_episode, change.map[3]) == (None, 40, ".#######.")
    qtbot.mouseClick(row.remove, LEFT)
    assert (document.world.changes, panel.schedule.isVisible()) == ((), False)


def test_slip_and_reward_noise_are_told_apart(panel):
    assert panel.numbers["step_noise"].accessibleName() == "Reward noise"
    assert "CS188 calls it noise" in panel.numbers["slip"].toolTip()


def test_the_rules_are_those_of_the_stretch_on_show(qtbot, panel, document):
    document.open(WorldFile(World.of("S.G", changes=[{"at_step": 5, "step_reward": -3}])))
    document.set_progress(Progress(steps=5))
    assert panel.numbers["step_reward"].number == -3
    enter(qtbot, panel.numbers["slip"], "0.2")
    assert (document.world.slip, document.world.changes[0].slip) == (0, 0.2)
    document.set_progress(Progress())
    assert (panel.numbers["step_reward"].number, panel.numbers["slip"].number) == (-1, 0)


def test_the_goals_reward_has_a_field(qtbot, panel, document):
    enter(qtbot, panel.numbers["goal_reward"], "+10")
    assert document.world.transitions(35, 2) == [(1, 47, 10, True)]
    enter(qtbot, panel.numbers["goal_reward"], "-1")
    assert document.world == load("cliff")
    document.open(read_built_in("four-by-three"))
    assert not panel.numbers["goal_reward"].isVisible()
