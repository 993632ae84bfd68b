"""The window as a whole: files in and out, menus, looks, keyboard and start-up."""

import os
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QMenu,
    QScrollBar,
    QTextBrowser,
    QWidget,
)

import gridlab
from gridlab.files.contents import WorldFile
from gridlab.files.saved_runs import load_run
from gridlab.files.step_logs import read_named_log, write_step_log
from gridlab.files.tables import read_table
from gridlab.files.worlds import read_world
from gridlab.gui.checking.dialog import CheckDialog
from gridlab.gui.document.filing import last_saved_world
from gridlab.gui.shell.guide import Guide
from gridlab.pictures.colors import colors
from gridlab.world.grid.generate import maze
from tests.gui.lab import LEFT, NO_KEY, pause, wait_until
from tests.gui.monkey import Monkey


def drop(lab, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    lab.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NO_KEY))
    pause(0)  # the file is opened once the drop is over
    lab.settle()


def test_a_drawn_world_is_saved_and_reopened_with_its_agent(lab, user, tmp_path):
    lab.press("1")
    lab.drag((0, 3), (1, 3))
    lab.method("n-step-sarsa")
    lab.set(n=7)
    assert lab.window.isWindowModified()
    user.will(tmp_path / "mine")
    lab.press("Ctrl+S")
    assert not lab.window.isWindowModified()
    lab.world("windy")
    drop(lab, tmp_path / "mine.toml")
    assert lab.scene.world.map[1] == "...#........"
    assert lab.snapshot.setup.label == "n-step-sarsa:n=7"
    assert lab.window.windowTitle().startswith("mine.toml")


@pytest.mark.parametrize("name", ["broken.toml", "broken.gridrun"])
def test_a_bad_file_leaves_the_world_and_the_run_alone(lab, user, tmp_path, name):
    lab.press("F5")
    (tmp_path / name).write_text('map = "S..\\n.G"')
    user.will("OK")
    drop(lab, tmp_path / name)
    assert name in user.read[0]
    assert (lab.scene.world.name, lab.snapshot.t) == ("Cliff walking", 1)


def test_a_bad_table_is_refused_in_the_check_and_leaves_the_run_alone(lab, tmp_path):
    lab.press("F5")
    (tmp_path / "broken.npy").write_text("no table")
    drop(lab, tmp_path / "broken.npy")
    wait_until(lambda: lab.window.findChild(CheckDialog))
    dialog = lab.window.findChild(CheckDialog)
    wait_until(lambda: "broken.npy cannot be checked" in dialog.verdict.headline)
    dialog.reject()
    assert (lab.scene.world.name, lab.snapshot.t) == ("Cliff walking", 1)


def test_a_plain_map_says_which_rules_were_assumed(lab, tmp_path):
    (tmp_path / "lake.txt").write_text("SFFF\nFHFH\nFFFH\nHFFG\n")
    drop(lab, tmp_path / "lake.txt")
    assert lab.window.assumptions.isVisible()
    assert "FrozenLake" in lab.window.assumptions.text()


def test_exports(lab, user, tmp_path):
    lab.set(episodes=3)
    lab.press("F8")
    names = {
        "Map": "map.svg",
        "Plot": "plot.png",
        "Table": "q.npy",
        "Returns": "returns.csv",
        "Step log": "steps.csv",
        "This episode": "episode.gif",
        "The training": "training.gif",
    }
    lab.press("F5", "F5", "F5")
    for title, name in names.items():
        user.will(tmp_path / name)
        lab.menu("File", "Export", title)
        assert lab.news == f"Saved {name}"
    world = lab.scene.world
    assert np.array_equal(read_table(tmp_path / "q.npy", world)[:37], lab.snapshot.table[:37])
    assert len(read_named_log(tmp_path / "steps.csv", world)[0]) == lab.snapshot.t
    assert len((tmp_path / "returns.csv").read_text().splitlines()) == 4
    for name, frames in (("episode.gif", 3), ("training.gif", 4)):
        with Image.open(tmp_path / name) as gif:
            assert gif.n_frames == frames
    lab.menu("Edit", "Copy the table")
    assert QApplication.clipboard().text().startswith("state\trow\tcolumn\tup")


@pytest.mark.slow
def test_two_methods_learn_from_the_same_log(lab, user, tmp_path):
    walker = gridlab.Run(lab.scene.world, "q-learning", behaviour="random")
    walker.advance(episodes=200)
    write_step_log(tmp_path / "walk.csv", walker.world, walker.log())
    user.will(tmp_path / "walk.csv")
    lab.menu("File", "Learn from a step log")
    for name in ("monte-carlo", "q-learning"):
        lab.method(name)
        lab.press("F8")
        assert np.array_equal(lab.session.moment.frame.history.returns, walker.returns)
        is_own_limit = "only for comparison" not in lab.view.map.reference_label.text()
        assert is_own_limit == (name == "q-learning")
    lab.press("F9")
    assert "Steps: 13" in lab.notice
    lab.method("monte-carlo-off-policy")
    assert "probability" in lab.news
    assert not lab.session.moment.frame.is_from_log


def test_an_example_opens_in_compare_and_a_run_of_it_in_learn(lab):
    lab.menu("Examples", "Example 6.6")
    assert lab.window.compare.isVisible()
    setup = lab.document.contents.agents[1].replace(seed=7, episodes=20)
    lab.window.compare.open_in_learn.emit(setup)
    lab.settle()
    assert lab.view.isVisible()
    assert (lab.snapshot.setup, lab.snapshot.episodes) == (setup, 20)


@pytest.mark.slow
def test_the_look_changes_and_the_run_stays(lab):
    lab.press("F5", "F5", "Ctrl+R")
    usual = lab.window.fontMetrics().height()
    lab.menu("View", "Theme", "Dark")
    assert colors().dark
    rebuild(lab)
    assert lab.window.isFullScreen()
    assert lab.window.fontMetrics().height() > 1.2 * usual
    lab.menu("View", "Language", "简体中文")
    wait_until(lambda: lab.view.bar.buttons["play"].text() != "Play")
    assert (lab.snapshot.t, lab.view.route.isVisible()) == (2, True)
    assert sum(it.isVisible() for it in QApplication.topLevelWidgets()) == 1


def test_every_command_is_in_a_menu_with_keys_of_its_own(lab):
    menus = lab.window.findChildren(QMenu)
    listed = {action for menu in menus for action in menu.actions()}
    assert [key for key, action in lab.window.commands.items() if action not in listed] == []
    keys = Counter(key.toString() for action in listed for key in action.shortcuts())
    assert [key for key, count in keys.items() if count > 1] == []
    lab.press("Ctrl+/")
    wait_until(lambda: QApplication.activeWindow() is not lab.window)
    sheet = QApplication.activeWindow().findChild(QTextBrowser)
    assert re.search("F5.*\nTake one step", sheet.toPlainText())


def test_every_control_has_an_accessible_name(lab):
    lab.press("Ctrl+2", "Ctrl+1")
    kinds = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QTextBrowser)
    nameless = [
        widget
        for widget in lab.window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and not isinstance(widget, QScrollBar)
        and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
        and not widget.objectName().startswith("qt_")
        and not (widget.accessibleName() or getattr(widget, "text", str)())
    ]
    assert nameless == []


def test_it_fits_a_small_screen(lab):
    lab.menu("Lessons", "1.")
    lab.window.commands["route"].setChecked(False)
    lab.click_cell(lab.scene.world.cell(lab.scene.world.starts[0]))
    lab.press("Ctrl+R")
    lab.menu("View", "Pseudo-code")
    lab.menu("View", "Backup diagram")
    needed = lab.window.minimumSizeHint()
    assert needed.width() <= 1280
    assert needed.height() <= 768 - 60


@pytest.mark.parametrize("is_presenting", [False, True])
@pytest.mark.slow
def test_nothing_pushes_the_window_past_a_small_screen(lab, is_presenting):
    if is_presenting:
        rebuild(lab)
    lab.window.resize(1366, 705)
    lab.document.open(WorldFile(maze(31, 31, 0)))
    lab.settle()
    for number in ("1.", "7.", "8."):
        lab.menu("Lessons", number)
        lab.press("Ctrl+2", "Ctrl+1")
        assert lab.window.size().toTuple() == (1366, 705)


@pytest.mark.slow
def test_a_random_user_breaks_nothing(lab, user):
    user.timer.stop()
    monkey = Monkey(lab, seed=0)
    monkey.play(400)
    assert monkey.checks > 20


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", ["", "nowhere"])
def test_with_no_display_it_says_so(display):
    unset = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY")
    env = {key: value for key, value in os.environ.items() if key not in unset}
    command = [sys.executable, "-m", "gridlab"]
    done = subprocess.run(command, env=env | {"DISPLAY": display}, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no display" in done.stderr or "sudo apt install" in done.stderr
    assert "Traceback" not in done.stderr


def rebuild(lab, key="F11"):
    old = lab.window
    lab.press(key, settle=False)
    wait_until(lambda: lab.window is not old)
    lab.settle()


def test_large_type_keeps_the_layer_and_the_tile(lab):
    lab.press("F5", "Alt+3", "2", "P")
    rebuild(lab)
    editor = lab.view.editor
    assert (lab.scene.legend, editor.symbol, editor.tool) == ("Visit counts", "C", "rectangle")


@pytest.mark.slow
def test_large_type_keeps_the_comparison(lab):
    lab.press("Ctrl+F5", "Ctrl+2")
    lab.type_into(lab.window.compare.experiment.boxes["runs"], 2)
    model = lab.window.compare.model
    wait_until(lambda: model.found and model.found.progress == 1)
    found = model.found
    rebuild(lab)
    assert lab.window.compare.isVisible()
    assert lab.window.compare.model.found is found
    assert lab.window.compare.results.table.item(1, 0).text() == "Q-learning"


def test_an_exported_plot_has_the_worlds_new_name(lab, user, tmp_path):
    lab.press("F7")
    lab.document.edit_world(lab.document.world.replace(name="Ledge"), "Rename")
    lab.settle()
    user.will(tmp_path / "plot.svg")
    lab.menu("File", "Export", "Plot")
    assert "Ledge" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_presenting_needs_no_function_key_and_gives_the_window_its_size_back(lab):
    lab.window.resize(790, 700)
    size = lab.window.size()
    rebuild(lab, "Ctrl+Shift+P")
    assert lab.window.isFullScreen()
    rebuild(lab, "Esc")
    assert (lab.window.isFullScreen(), lab.window.height()) == (False, size.height())


def test_saving_a_world_offers_to_save_its_run_once(lab, user, tmp_path):
    lab.press("F7")
    user.will(tmp_path / "mine", "Save the run too…", tmp_path / "mine.gridrun")
    lab.press("Ctrl+S")
    assert "not in that file" in user.read[1]
    assert load_run(tmp_path / "mine.gridrun").episodes == 1
    lab.press("Ctrl+S")
    assert "not in that file" in lab.news


def test_the_last_saved_world_opens_at_the_next_start(lab, user, tmp_path):
    assert last_saved_world()[0].world.name == "Cliff walking"
    lab.world("windy")
    user.will(tmp_path / "mine")
    lab.press("Ctrl+S")
    assert last_saved_world() == (read_world(tmp_path / "mine.toml"), tmp_path / "mine.toml")
    (tmp_path / "mine.toml").unlink()
    assert last_saved_world() == (read_world("cliff"), None)


def test_unknown_symbols_are_asked_about_once_with_a_preview(lab, user, tmp_path):
    (tmp_path / "maze.lay").write_text("%%%%\n%Pz%\n%%%%\n")
    previews = []

    def answer():
        if dialog := QApplication.activeModalWidget():
            lab.choose(dialog.choosers["z"], "goal", settle=False)
            previews.append(dialog.preview.scene.world.map)
            QTest.keyClick(dialog, Qt.Key.Key_Return)

    user.timer.stop()
    QTimer(user, interval=5, timeout=answer).start()
    drop(lab, tmp_path / "maze.lay")
    assert previews == [lab.scene.world.map] == [("####", "#SG#", "####")]


def test_help_opens_the_guide_and_follows_its_links(lab):
    lab.press("F1")
    guide = lab.window.findChild(Guide)
    assert guide.page.toPlainText().startswith("User guide")
    guide.page.setSource(QUrl("file-formats.md#limits"))
    assert guide.page.toPlainText().startswith("Worlds and files")
    assert guide.page.verticalScrollBar().value() > 0
    lab.click(guide.back)
    assert guide.page.toPlainText().startswith("User guide")


def test_layout_of_the_guide_and_the_question_about_symbols(audited):
    audited.audit_dialog("guide")
    QApplication.clipboard().setText("wwww\nwP5w\nwwww")
    audited.audit_dialog("paste_map")
