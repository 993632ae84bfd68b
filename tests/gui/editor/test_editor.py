from random import Random

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QToolButton

from gridlab.files.contents import WorldFile
from gridlab.gui.document.document import Document
from gridlab.methods.setup import Setup
from gridlab.world.grid import Tile, World
from tests.gui.editor.drawing import Drawing

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
BLANK = "...../...../S...G"


@pytest.fixture
def drawing(qtbot):
    drawing = Drawing(qtbot, Document(WorldFile(World.of(BLANK))))
    qtbot.addWidget(drawing)
    return drawing


def test_at_first_a_click_only_selects(drawing):
    drawing.click((1, 1))
    assert (drawing.map, drawing.canvas.selection) == (BLANK, (6, None))


def test_a_quick_drag_leaves_no_gaps_and_is_one_undo_step(drawing):
    drawing.keys("2")
    drawing.drag((0, 0), (0, 4), (1, 4), (1, 7))
    drawing.click((2, 2))
    assert (drawing.map, drawing.steps) == ("CCCCC/....C/S.C.G", 2)
    drawing.document.undo_stack.setIndex(0)
    assert drawing.map == BLANK


def test_shift_click_draws_a_line(drawing):
    drawing.keys("b")
    drawing.click((0, 0))
    drawing.click((2, 2), modifier=Modifier.ShiftModifier)
    assert drawing.map == "#..../.#.../S.#.G"


@pytest.mark.parametrize("tool", "bpfev")
def test_escape_cancels_a_stroke_without_trace(drawing, tool):
    drawing.keys(tool)
    drawing.drag((1, 0) if tool == "f" else (2, 0), (2, 2), (0, 2), escape=True)
    assert (drawing.map, drawing.steps, drawing.document.is_modified) == (BLANK, 0, False)


def test_rectangle_fill_and_eraser(drawing):
    drawing.keys("p")
    drawing.drag((2, 2), (0, 4), (-1, 1))
    assert drawing.map == ".##../.##../S##.G"
    drawing.keys("f", "5")
    drawing.click((0, 4))
    assert drawing.map == ".##HH/.##HH/S##HG"
    drawing.keys("e")
    drawing.drag((1, 0), (1, 4))
    assert (drawing.map, drawing.steps) == (".##HH/...../S##HG", 3)


def test_the_bar_picks_a_tile_and_so_does_a_right_click(qtbot, drawing):
    qtbot.mouseClick(drawing.editor.bar.tile_buttons["C"], Button.LeftButton)
    drawing.click((0, 0))
    drawing.click((2, 4), Button.RightButton)
    drawing.click((0, 1))
    assert drawing.map == "CG.../...../S...G"


def test_a_dragged_goal_changes_the_world_once(drawing):
    changes = []
    drawing.document.changed.connect(lambda: changes.append(drawing.map))
    drawing.drag((2, 4), (1, 3), (0, 2))
    drawing.drag((2, 0), (1, -1))
    assert changes == ["..G../...../S....", "..G../S..../....."]


def test_space_drag_does_not_paint(qtbot, drawing):
    drawing.keys("b")
    qtbot.keyPress(drawing.canvas, Key.Key_Space)
    drawing.drag((0, 0), (0, 3))
    assert drawing.map == BLANK


def test_the_keyboard_alone_does_everything(drawing):
    up, right, enter = Key.Key_Up, Key.Key_Right, Key.Key_Return
    drawing.keys(up, enter, up, up, enter)
    assert drawing.map == "S..../...../....G"
    drawing.keys("p", right, enter, right, Key.Key_Down, enter)
    assert drawing.map == "S##../.##../....G"
    drawing.keys(Key.Key_Delete, "b", "2", right, enter)
    assert drawing.map == "S##../.#.C./....G"
    drawing.keys(up, modifier=Modifier.ShiftModifier)
    drawing.keys(Key.Key_Left, "i", right, right, enter)
    assert drawing.map == "S##C#/.#.C./....G"


def test_a_refused_edit_says_why(drawing):
    drawing.keys("p")
    drawing.drag((0, 0), (2, 4))
    assert (drawing.map, drawing.refusals) == (
        BLANK,
        ["The map needs a start or a floor cell to begin in"],
    )


def test_a_jump_keeps_its_target_and_says_so(drawing):
    drawing.document.open(WorldFile(World.of("SA..", tiles={"A": {"then": [0, 3]}})))
    drawing.keys("p")
    drawing.drag((0, 2), (0, 3))
    assert (drawing.map, drawing.refusals) == (
        "SA#.",
        ["(0,3) stays open, because a jump leads there"],
    )


def test_opening_a_world_ends_the_stroke(qtbot, drawing):
    drawing.keys("b")
    qtbot.mousePress(drawing.canvas, Button.LeftButton, pos=drawing.point((0, 0)))
    drawing.document.open(WorldFile(World.of("S.G")))
    qtbot.mouseRelease(drawing.canvas, Button.LeftButton, pos=drawing.point((0, 1)))
    assert drawing.map == "S.G"


def test_shortcuts_leave_typing_and_driving_alone(drawing):
    box = drawing.panel.numbers["step_reward"]
    drawing.panel.fold.set_open(True)
    box.setFocus()
    box.selectAll()
    drawing.keys("2", "e", "1", Key.Key_Return)
    drawing.panel.wind.setFocus()
    drawing.panel.wind.setCurrentIndex(drawing.panel.wind.cells.index(0, 1))
    drawing.keys("3", Key.Key_Return)
    drawing.qtbot.waitUntil(lambda: drawing.document.world.wind == (0, 3, 0, 0, 0))
    driven = []
    drawing.canvas.driven.connect(driven.append)
    drawing.canvas.driving = True
    drawing.canvas.setFocus()
    drawing.keys(Key.Key_2, modifier=Modifier.KeypadModifier)
    assert (drawing.document.world.step_reward, driven, drawing.editor.tool) == (20, [2], "inspect")


def test_arrows_paint_the_policy_of_a_method_that_has_one(drawing):
    assert not drawing.editor.actions["arrows"].isVisible()
    drawing.document.edit_setup(Setup.of("td"))
    drawing.keys("a")
    drawing.drag((2, 0), (0, 0), (1, 1))
    assert (drawing.document.setup.arrows, drawing.steps) == ("→↓...\n↑....\n↑....", 2)
    drawing.click((0, 4), lean=(-30, 0))
    drawing.click((0, 4), modifier=Modifier.ShiftModifier, lean=(0, 30))
    drawing.click((1, 0))
    drawing.keys(Key.Key_Up, Key.Key_Return)
    assert drawing.document.setup.arrows == "→↓..[↓←]\n.....\n→...."
    drawing.document.edit_setup(Setup.of("sarsa"))
    assert drawing.editor.tool == "inspect"
    assert not drawing.editor.bar.tool_buttons["arrows"].isVisible()


def test_a_tile_is_defined_painted_and_removed(qtbot, drawing):
    drawing.keys("t")
    dialog = drawing.dialog()
    drawing.keys("7", Key.Key_Tab, Key.Key_End, Key.Key_Tab, "2", Key.Key_Tab, "4", Key.Key_Return)
    assert "cannot stand" in dialog.notice.text() and drawing.steps == 0
    drawing.keys("3", Key.Key_Return)
    assert drawing.document.world.tiles == {"A": Tile(reward=7, then=(2, 3))}
    drawing.click((0, 0))
    assert (drawing.map, drawing.editor.bar.more.text()) == ("A..../...../S...G", "Tile A…")
    assert drawing.editor.tile_actions["A"].shortcut().toString() == "6"

    qtbot.mouseClick(drawing.editor.bar.tool_buttons["inspect"], Button.LeftButton)
    qtbot.mouseDClick(drawing.canvas, Button.LeftButton, pos=drawing.point((0, 0)))
    qtbot.mouseClick(drawing.dialog().undoing, Button.LeftButton)
    assert (drawing.document.world, drawing.editor.symbol) == (World.of(BLANK), "#")


def test_a_cliff_can_end_the_episode(drawing):
    changing = drawing.editor.tile_menu.actions()[-1].menu()
    next(action for action in changing.actions() if action.text() == "Cliff…").trigger()
    dialog = drawing.dialog()
    drawing.keys("x", Key.Key_Return)
    assert dialog.isVisible()
    drawing.keys(Key.Key_Tab, Key.Key_Home, Key.Key_Return)
    assert drawing.document.world.palette["C"] == Tile(reward=-100, then="end")
    assert drawing.editor.tile_actions["C"].text() == "Cliff: −100, ends the episode"


def test_the_bar_never_clips_a_button(drawing):
    bar = drawing.editor.bar
    assert bar.minimumSizeHint().width() < bar.sizeHint().width() / 1.5
    for width in range(bar.minimumSizeHint().width(), 900, 37):
        bar.setFixedWidth(width)
        QApplication.processEvents()
        buttons = [button for button in bar.findChildren(QToolButton) if button.isVisible()]
        assert all(button.width() >= button.sizeHint().width() for button in buttons)
        assert bar.rect().contains(bar.more.geometry())


def test_the_tools_keep_their_words_longer_than_the_tiles(drawing):
    drawing.document.edit_setup(Setup.of("td"))
    bar, seen = drawing.editor.bar, set()
    for width in range(bar.minimumSizeHint().width(), 900, 10):
        bar.setFixedWidth(width)
        buttons = bar.tool_buttons["arrows"], bar.tile_buttons["C"]
        seen.add(
            tuple(it.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly for it in buttons)
        )
    assert seen == {(True, True), (True, False), (False, False)}


def test_painting_over_the_only_start_is_remarked_on_once(drawing):
    drawing.keys("b")
    drawing.drag((2, 0), (0, 0))
    assert drawing.map == "#..../#..../#...G"
    assert drawing.refusals == ["No start: an episode begins on any floor cell"]


def test_the_document_outlives_its_editor(qtbot):
    document = Document(WorldFile(World.of(BLANK)))
    Drawing(qtbot, document).deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    with qtbot.captureExceptions() as raised:
        document.open(WorldFile(World.of("SA", tiles={"A": {"reward": 1}})))
    assert raised == []


def test_any_mix_of_actions_can_be_undone(drawing):
    random, document = Random(1), drawing.document
    start = WorldFile(
        World.of("SA.../...../....G", tiles={"A": {"then": [1, 1]}}), (Setup.of("td"),)
    )
    document.open(start)
    keys = [*"vbpfeain0123456", Key.Key_Up, Key.Key_Right, Key.Key_Down, Key.Key_Left]
    keys += [Key.Key_Return, Key.Key_Return, Key.Key_Escape, Key.Key_Delete]

    def cell():
        return random.randrange(-1, 5), random.randrange(-1, 6)

    def shift():
        return random.choice([Modifier.NoModifier, Modifier.ShiftModifier])

    moves = [
        lambda: drawing.keys(*random.choices(keys, k=3)),
        lambda: drawing.keys(random.choice(keys[-8:]), modifier=shift()),
        lambda: drawing.click(
            cell(), random.choice([Button.LeftButton, Button.RightButton]), shift()
        ),
        lambda: drawing.drag(cell(), cell(), cell(), escape=random.random() < 0.2),
        lambda: drawing.panel.numbers[random.choice(["rows", "columns"])].setValue(
            random.randint(1, 5)
        ),
        document.undo_stack.undo,
    ]
    for move in random.choices(moves, [4, 3, 3, 3, 1, 1], k=1500):
        move()
        document.setup.check(document.world)
    assert drawing.steps > 50
    document.undo_stack.setIndex(0)
    assert document.contents == start


def test_placing_the_start_moves_it_and_shift_adds_another(drawing):
    drawing.keys("3")
    drawing.click((0, 1))
    assert drawing.map == ".S.../...../....G"
    drawing.drag((1, 0), (1, 1), (1, 2))
    assert drawing.map == "...../..S../....G"
    drawing.click((0, 4), modifier=Modifier.ShiftModifier)
    assert (drawing.map, drawing.steps) == ("....S/..S../....G", 3)


def test_a_fence_is_drawn_along_a_line_and_taken_down_again(drawing):
    drawing.keys("w")
    side = round(0.4 * drawing.canvas.grid.side)
    drawing.qtbot.mousePress(
        drawing.canvas, Button.LeftButton, pos=drawing.point((0, 1)) + QPoint(side, 0)
    )
    drawing.qtbot.mouseMove(drawing.canvas, drawing.point((1, 2)))
    drawing.qtbot.mouseRelease(drawing.canvas, Button.LeftButton, pos=drawing.point((1, 2)))
    assert drawing.document.world.fences == (((0, 1), (0, 2)), ((1, 1), (1, 2)))
    drawing.qtbot.mouseMove(drawing.canvas, drawing.point((0, 2)) - QPoint(side, 0))
    assert drawing.canvas.ghost[:2] == ((0, 1), (0, 2))
    drawing.click((0, 2), lean=(-side, 0))
    drawing.click((0, 0), lean=(0, -side))  # the map's edge
    drawing.click((2, 3), lean=(0, -side))
    assert drawing.document.world.fences == (((1, 1), (1, 2)), ((1, 3), (2, 3)))
    assert drawing.steps == 3


def test_a_fence_by_keyboard(drawing):
    drawing.click((1, 1))
    drawing.keys("w", Key.Key_Return)
    drawing.keys(Key.Key_Up, modifier=Modifier.ShiftModifier)
    assert drawing.document.world.fences == (((0, 1), (1, 1)), ((1, 1), (1, 2)))


def test_typing_a_reward_into_the_goals_dialog_is_enough(drawing):
    drawing.qtbot.mouseDClick(drawing.canvas, Button.LeftButton, pos=drawing.point((2, 4)))
    drawing.dialog()
    drawing.keys("1", "0", Key.Key_Return)
    assert drawing.document.world.palette["G"] == Tile(reward=10, then="end")
