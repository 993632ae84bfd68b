"""The File menu and crash recovery, through the real dialogs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMainWindow

from gridlab import MDP
from gridlab.analysis.experiment import Experiment
from gridlab.files.contents import WorldFile
from gridlab.files.worlds import load, read_world
from gridlab.gui.document.document import Document
from gridlab.gui.document.filing import FileCommands
from gridlab.gui.document.origin import Origin
from gridlab.gui.document.recovery import Recovery
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.world.grid import World

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def window(qtbot, user):
    qtbot.addWidget(window := QMainWindow())
    with qtbot.waitActive(window):
        window.show()
    return window


@pytest.fixture
def document(window):
    return Document(read_world("cliff"), window)


@pytest.fixture
def filing(document, window):
    filing = FileCommands(document, window, lambda: WorldFile(World.of("S.G")))
    window.addActions(list(filing.actions.values()))
    return filing


@pytest.fixture
def saved(tmp_path, filing):
    (tmp_path / "mine.toml").write_text('# Mine\nmap = "S..G"\n')
    assert filing.open_path(tmp_path / "mine.toml")
    return tmp_path / "mine.toml"


def paint(document, map="S#.G"):
    document.edit_world(document.world.replace(map=map), "Paint")


def test_a_first_save_asks_for_a_name_and_keeps_the_agent(
    qtbot, window, document, filing, user, tmp_path
):
    paint(document)
    user.will(tmp_path / "v1.2")
    qtbot.keyClick(window, "s", CTRL)
    assert user.read == ["Cliff walking.toml"]
    contents = read_world(tmp_path / "v1.2.toml")
    assert (contents.world.map, contents.setup.algorithm) == (("S#.G",), "sarsa")
    assert not document.is_modified
    assert preferences.recent_files() == [document.path] == [tmp_path / "v1.2.toml"]


def test_a_save_takes_what_is_still_being_typed(qtbot, window, document, saved):
    window.setCentralWidget(box := NumberBox(0, 1))
    box.committed.connect(lambda alpha: document.edit_setup(document.setup.replace(alpha=alpha)))
    box.show()
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, "0.7")
    qtbot.keyClick(box, "s", CTRL)
    assert read_world(saved).setup["alpha"] == 0.7
    assert saved.read_text().startswith("# Mine\n")


def test_an_added_suffix_does_not_overwrite_silently(filing, user, tmp_path):
    (tmp_path / "a.toml").write_text("precious")
    user.will(tmp_path / "a", "Choose another name", "Esc")
    assert not filing.save()
    assert (tmp_path / "a.toml").read_text() == "precious"
    user.will(tmp_path / "a", "Replace")
    assert filing.save()
    assert load(tmp_path / "a.toml") == load("cliff")


def test_an_imported_map_is_never_overwritten(document, filing, user, tmp_path):
    (tmp_path / "map.txt").write_text("S..G")
    filing.open_path(tmp_path / "map.txt")
    paint(document)
    user.will(tmp_path / "map")
    assert filing.save()
    assert user.read == ["map.toml"]
    assert (tmp_path / "map.txt").read_text() == "S..G"
    assert document.contents.assumptions


def test_a_change_on_disk_is_noticed_even_by_a_rebuilt_window(
    window, document, filing, user, saved
):
    paint(document)
    assert filing.save() and filing.save()
    saved.write_text('map = "SG"')
    rebuilt = FileCommands(document, window, lambda: None)
    user.will("Cancel")
    assert not rebuilt.save()
    assert load(saved).map == ("SG",)
    user.will("Overwrite")
    assert rebuilt.save()
    assert load(saved).map == ("S#.G",)


@pytest.mark.parametrize(
    ("answer", "on_screen", "on_disk"),
    [
        ("Cancel", "S#.G", "S..G"),
        ("Esc", "S#.G", "S..G"),
        ("Don't save", "S.G", "S..G"),
        ("Save", "S.G", "S#.G"),
    ],
)
def test_work_is_not_lost_without_a_question(
    qtbot, window, document, user, saved, answer, on_screen, on_disk
):
    paint(document)
    user.will(answer)
    qtbot.keyClick(window, "n", CTRL)
    assert (document.world.map, load(saved).map) == ((on_screen,), (on_disk,))


def test_a_save_that_fails_keeps_the_work_open(document, filing, user, saved):
    paint(document)
    saved.chmod(0o444)
    user.will("Save", "OK")
    assert not filing.open_contents(read_world("windy"))
    assert "read-only" in user.read[-1]
    assert document.is_modified


def test_settings_count_as_work_only_in_a_file(document, filing, user, saved):
    document.edit_setup(document.setup.replace(alpha=0.5))
    user.will("Don't save")
    assert filing.open_contents(read_world("windy"))
    document.edit_setup(document.setup.replace(alpha=0.5))
    assert filing.may_discard()


def test_a_bad_file_leaves_the_world_as_it_was(qtbot, window, document, filing, user, tmp_path):
    paint(document)
    (tmp_path / "bad.toml").write_text('map = "SG"\n"<b>" = 1')
    user.will(tmp_path / "bad.toml", "OK")
    qtbot.keyClick(window, "o", CTRL)
    assert "Unknown key '<b>'" in user.read[-1]
    assert (document.world.map, document.is_modified) == (("S#.G",), True)


def test_other_files_are_passed_on(qtbot, filing, tmp_path):
    with qtbot.waitSignal(filing.other_file) as passed:
        filing.open_path(tmp_path / "q.npy")
    assert passed.args == [tmp_path / "q.npy", "table"]


def test_copy_and_paste(qtbot, window, document, filing, user):
    filing.open_contents(read_world("four-by-three"))
    qtbot.keyClick(window, "c", CTRL | Qt.KeyboardModifier.ShiftModifier)
    filing.open_contents(read_world("cliff"))
    qtbot.keyClick(window, "v", CTRL)
    assert (document.world, document.is_modified) == (load("four-by-three"), True)
    QApplication.clipboard().setText("Dear all")
    user.will("OK")
    qtbot.keyClick(window, "v", CTRL)
    assert document.world == load("four-by-three")


def test_recent_files(qtbot, document, filing, user, saved):
    def choose_first():
        filing.recent_menu.popup(filing.recent_menu.pos())
        filing.recent_menu.setActiveAction(filing.recent_menu.actions()[0])
        qtbot.keyClick(filing.recent_menu, Qt.Key.Key_Return)

    filing.open_contents(read_world("cliff"))
    choose_first()
    assert document.path == saved
    saved.unlink()
    user.will("OK")
    choose_first()
    assert preferences.recent_files() == []


def drafts():
    return list((preferences.data_folder() / "drafts").glob("*.json"))


PAINTER = """
import sys
from PySide6.QtWidgets import QApplication
from gridlab.files.worlds import read_world
from gridlab.gui.document.document import Document
from gridlab.gui.document.recovery import Recovery
app = QApplication()
document = Document(read_world("cliff"), app)
Recovery(document, app)
document.edit_world(document.world.replace(map=sys.argv[1]), "Paint")
app.exec()
"""


def test_two_killed_windows_both_come_back_and_living_ones_are_left_alone(
    qtbot, window, document, user
):
    children = [subprocess.Popen([sys.executable, "-c", PAINTER, map]) for map in ("S#G", "SCG")]
    try:
        qtbot.waitUntil(lambda: len(drafts()) == 2, timeout=60_000)
        assert not Recovery(document, window).offer(window)
    finally:
        for child in children:
            child.kill()
            child.wait()
    documents = [document, Document(read_world("cliff"), window)]
    user.will("Restore", "Restore")
    assert all(Recovery(each, window).offer(window) for each in documents)
    assert {each.world.map[0] for each in documents if each.is_modified} == {"S#G", "SCG"}
    assert len(drafts()) == 2


def test_a_draft_stays_until_it_is_discarded(window, user):
    (folder := preferences.data_folder() / "drafts").mkdir()
    shutil.copy(Path(__file__).parents[2] / "files/released/draft-1.json", folder)
    (folder / "draft-1.lock").write_text("cut off by a power failure")
    (folder / "damaged.json").write_text('{"name": ')
    for answer, left in [("Esc", 2), ("Not now", 2), ("Restore", 2), ("Discard", 1)]:
        document = Document(read_world("cliff"), window)
        recovery = Recovery(document, window)
        user.will(answer)
        recovery.offer(window)
        assert (document.world.map == ("S#G",)) == (answer == "Restore")
        recovery.close()
        assert len(drafts()) == left


def test_a_restored_draft_knows_its_file(window, document, filing, user, saved):
    recovery = Recovery(document, window)
    paint(document)
    recovery.close()
    document.open(read_world("cliff"))
    user.will("Restore")
    Recovery(document, window).offer(window)
    assert "mine.toml" in user.read[-1]
    assert filing.save()
    assert saved.read_text().startswith("# Mine\n")
    assert (load(saved).map, drafts()) == (("S#.G",), [])


def test_work_that_is_undone_or_given_up_leaves_no_draft(qtbot, window, document, filing, user):
    recovery = Recovery(document, window)
    paint(document)
    qtbot.waitUntil(lambda: len(drafts()) == 1)
    document.undo_stack.undo()
    assert not drafts()
    paint(document)
    qtbot.waitUntil(lambda: len(drafts()) == 1)
    user.will("Don't save")
    assert filing.may_discard()
    recovery.close()
    assert not list((preferences.data_folder() / "drafts").iterdir())


def test_no_place_for_drafts_stops_nothing(window, document):
    (preferences.data_folder() / "drafts").write_text("a file in the way")
    recovery = Recovery(document, window)
    assert not recovery.offer(window)
    paint(document)
    recovery.close()
    assert document.is_modified


@pytest.mark.parametrize(
    "sweep", [Experiment(over="alpha", values=(0.1, 0.5)), Experiment(by="slip", by_values=(0, 1))]
)
def test_a_sweep_is_work_that_is_asked_about(document, filing, user, sweep):
    document.edit(document.contents.with_comparison((document.setup,), sweep), "Sweep")
    user.will("Cancel")
    assert not filing.open_contents(read_world("windy"))


def test_nothing_is_opened_over_a_run_that_the_user_keeps(document, filing, saved):
    before = document.contents
    filing.may_drop_run = lambda: False
    QApplication.clipboard().setText("S.G")
    filing.new()
    filing.paste_map()
    assert not filing.open_path(saved) and not filing.may_discard()
    assert document.contents is before
    assert filing.open_contents(read_world("windy"), asking=False)


def test_an_unnamed_world_goes_by_the_file_that_it_came_in(document, filing):
    filing.open_contents(WorldFile(World.of("S.G")), name="week1.gridrun")
    assert Origin.of(document).name == "week1.gridrun"
    filing.new()
    assert Origin.of(document).name == "Untitled"


def test_unfinished_transitions_are_saved_and_open_again(document, filing, user, tmp_path):
    rows = (("a", "go", "b", "1/3", 0), ("b", "", "", 1, 0))
    filing.open_contents(WorldFile(MDP.draft(rows)))
    user.will(tmp_path / "mine")
    assert filing.save()
    filing.new()
    assert filing.open_path(tmp_path / "mine.toml")
    assert document.world.rows == rows
    assert "Row 2" in document.world.fault
