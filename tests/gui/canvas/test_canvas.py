from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from gridlab.files.worlds import load
from gridlab.gui.canvas.widget import Canvas
from gridlab.methods.exact.routes import Leg
from gridlab.pictures.map.grid import MapZoom
from gridlab.pictures.moves import route_of
from gridlab.pictures.scene import Move, Scene
from gridlab.world.grid import World, edits

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
CLIFF = load("cliff")
LARGE = edits.resize(World.of("S."), 100, 100)


@pytest.fixture
def canvas(qtbot):
    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(900, 450)
    canvas.set_scene(Scene(CLIFF, np.zeros((48, 4))))
    canvas.show()
    canvas.heard = []
    canvas.selected.connect(canvas.heard.append)
    canvas.driven.connect(canvas.heard.append)
    return canvas


def scroll(canvas, point, notches):
    where, turn = QPointF(point), QPoint(0, 120 * notches)
    still = Button.NoButton, Modifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(canvas, QWheelEvent(where, where, QPoint(), turn, *still))


@pytest.mark.parametrize("moves", ["four", "king", "king+stay", "line"])
def test_a_click_selects_the_action_under_it(qtbot, canvas, moves):
    world = CLIFF.replace(moves=moves)
    canvas.set_scene(Scene(world, np.zeros((48, len(world.actions)))))
    for action in world.actions:
        lean = QPoint(25 * action.columns, 25 * action.rows)
        qtbot.mouseClick(canvas, Button.LeftButton, pos=canvas.point_of(14) + lean)
    assert canvas.heard == [(14, action) for action in range(len(world.actions))]


def test_a_click_selects_a_whole_cell_or_nothing(qtbot, canvas):
    qtbot.mouseClick(canvas, Button.LeftButton, pos=canvas.point_of(40, 1))
    canvas.set_scene(Scene(CLIFF, np.zeros(48)))
    qtbot.mouseClick(canvas, Button.LeftButton, pos=canvas.point_of(14, 1))
    qtbot.mouseClick(canvas, Button.LeftButton, pos=QPoint(2, 2))
    assert canvas.heard == [(40, None), (14, None), None]


def test_keys_move_the_selection(qtbot, canvas):
    keys = (
        Key.Key_Up,
        Key.Key_Left,
        Key.Key_Up,
        Key.Key_N,
        Key.Key_N,
        Key.Key_Right,
        Key.Key_Escape,
    )
    for key in keys:
        qtbot.keyClick(canvas, key)
    assert canvas.heard == [(36, None), (36, None), (24, None), (24, 0), (24, 1), (25, 1), None]


@pytest.mark.parametrize(
    ("moves", "actions"), [("four", [0, 3]), ("line", [0]), ("king+stay", [0, 3, 4, 6, 8])]
)
def test_driving_takes_only_the_moves_that_there_are(qtbot, canvas, moves, actions):
    canvas.set_scene(Scene(CLIFF.replace(moves=moves)))
    canvas.driving = True
    for key in (Key.Key_Up, Key.Key_Left, Key.Key_PageUp, Key.Key_2):
        qtbot.keyClick(canvas, key)
    for key in (Key.Key_1, Key.Key_5):
        qtbot.keyClick(canvas, key, Modifier.KeypadModifier)
    assert canvas.heard == actions


@pytest.mark.parametrize(
    ("moves", "names"),
    [
        ("four", "up left down right down"),
        ("king+stay", "up-left up up-right left stay right down-left down down-right"),
    ],
)
def test_every_move_can_be_driven_with_letters(qtbot, canvas, moves, names):
    canvas.set_scene(Scene(world := CLIFF.replace(moves=moves)))
    qtbot.keyClicks(canvas, "wasd")
    assert canvas.heard == []
    canvas.driving = True
    qtbot.keyClicks(canvas, "qweasdzxc")
    assert [world.actions[action].name for action in canvas.heard] == names.split()


def test_a_trackpad_pans_and_with_ctrl_zooms(canvas):
    def swipe(modifier):
        where, pixels = QPointF(450, 200), QPoint(-12, 30)
        how = Button.NoButton, modifier, Qt.ScrollPhase.ScrollUpdate, False
        QApplication.sendEvent(canvas, QWheelEvent(where, where, pixels, pixels * 2, *how))

    canvas.set_scene(Scene(LARGE))
    canvas.set_view(MapZoom(zoom=4))
    before = canvas.point_of(0)
    swipe(Modifier.NoModifier)
    assert (canvas.point_of(0) - before, canvas.view.zoom) == (QPoint(-12, 30), 4)
    swipe(Modifier.ControlModifier)
    assert canvas.view.zoom > 4


def test_the_wheel_zooms_about_the_pointer(canvas):
    canvas.set_scene(Scene(LARGE))
    fitted = canvas.point_of(0)
    scroll(canvas, QPoint(450, 200), 8)
    point = canvas.point_of(5060)
    scroll(canvas, point, 6)
    assert (canvas.point_of(5060) - point).manhattanLength() <= 3
    assert canvas.grid.side > 30
    scroll(canvas, point, -99)
    assert canvas.point_of(0) == fitted


def test_a_pinch_zooms(canvas):
    point, device = QPointF(450, 200), QPointingDevice.primaryPointingDevice()
    kind = Qt.NativeGestureType.ZoomNativeGesture
    QApplication.sendEvent(
        canvas, QNativeGestureEvent(kind, device, 2, point, point, point, 0.5, QPointF())
    )
    assert canvas.view.zoom == 1.5


@pytest.mark.parametrize("button", [Button.MiddleButton, Button.LeftButton])
def test_a_pan_moves_the_map_and_selects_nothing(qtbot, canvas, button):
    canvas.set_scene(Scene(LARGE))
    for _ in range(6):
        canvas.zoom_in()
    before = canvas.point_of(0)
    if button == Button.LeftButton:
        qtbot.keyPress(canvas, Key.Key_Space)
    qtbot.mousePress(canvas, button, pos=QPoint(400, 200))
    qtbot.mouseMove(canvas, QPoint(430, 180))
    qtbot.mouseRelease(canvas, button, pos=QPoint(430, 180))
    assert (canvas.point_of(0) - before, canvas.heard) == (QPoint(30, -20), [])


def test_reveal_brings_a_cell_into_sight(canvas):
    canvas.set_scene(Scene(LARGE))
    for _ in range(8):
        canvas.zoom_in()
    assert not canvas.rect().contains(canvas.point_of(9999))
    canvas.reveal(9999)
    assert canvas.entry_at(QPointF(canvas.point_of(9999))) == (9999, None)
    canvas.fit()
    assert canvas.rect().contains(canvas.point_of(0))


def test_a_glide_outlasts_a_redraw_but_not_another_move(qtbot, canvas):
    scene = Scene(CLIFF, agent=24, move=Move(36, 24, 24))
    canvas.set_scene(scene, glide_ms=60_000)
    canvas.set_scene(replace(scene, selection=(0, None)))
    assert canvas.progress < 1
    canvas.set_scene(Scene(CLIFF, agent=25, move=Move(24, 25, 25)))
    assert canvas.progress == 1
    canvas.set_scene(scene, glide_ms=20)
    qtbot.waitUntil(lambda: canvas.progress == 1)


def test_a_tooltip_gives_the_numbers_in_full(canvas):
    values = np.tile([-1.23456, 0, 0, 0], (48, 1))
    canvas.set_scene(Scene(CLIFF, values, tried=values != 0, labels={14: "<i>"}))
    point = canvas.point_of(14)
    QApplication.sendEvent(
        canvas, QHelpEvent(QEvent.Type.ToolTip, point, canvas.mapToGlobal(point))
    )
    for part in ("(1,2)", "↑ up  −1.23456<", "→ right  0 (untried)", "&lt;i&gt;"):
        assert part in QToolTip.text()
    QToolTip.hideText()


def test_a_hazard_that_acts_on_leaving_is_a_fall_only_when_it_is_left():
    world = World.of("SXG", tiles={"X": {"reward": -5, "then": "start", "when": "leave"}})
    route = route_of(world, [Leg(0, 1, 1, 1), Leg(1, 1, 1, 0)])
    assert route == [Move(0, 1, 1, False, 1), Move(1, 1, 0, True, 1)]
    assert route_of(world, []) == []
