import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QWidget

from gridlab.errors import InputError
from gridlab.files.worlds import load, read_world
from gridlab.gui.checking import open_check
from gridlab.gui.document.document import Document
from gridlab.methods.exact import solve
from gridlab.methods.setup import Setup
from tests.references.homework import train, write_log

LEFT_BUTTON = Qt.MouseButton.LeftButton


@pytest.fixture
def document(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    document = Document(read_world("cliff"), window)
    document.edit_setup(Setup.of("q-learning"))
    yield document
    window.close()


@pytest.fixture
def table(tmp_path):
    np.save(tmp_path / "q.npy", solve(load("cliff")).q[:, ::-1])
    return tmp_path / "q.npy"


def wait_for(qtbot, dialog, words):
    qtbot.waitUntil(lambda: words in dialog.verdict.headline, timeout=20_000)
    return dialog.verdict.details.toPlainText()


def type_in(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def test_a_table_is_drawn_in_the_order_that_fits_or_the_one_chosen(qtbot, document, table):
    dialog = open_check(table, document, document.parent())
    assert dialog.isVisible() and not dialog.isModal()
    assert "left, down, right, up" in wait_for(qtbot, dialog, "is optimal")
    assert dialog.canvas.scene.values[36].tolist() == [-13, -113, -14, -14]
    assert len(dialog.canvas.scene.route) == 13

    qtbot.keyClick(dialog.order, Qt.Key.Key_Down)
    assert "In (2,0) it goes down, but the best is right." in wait_for(qtbot, dialog, "not optimal")
    assert dialog.canvas.scene.wrong[36]
    assert dialog.canvas.scene.values[36].tolist() == [-14, -14, -113, -13]
    qtbot.mouseClick(dialog.layer.buttons["exact"], LEFT_BUTTON)
    assert dialog.canvas.scene.values[36].tolist() == [-13, -113, -14, -14]


def test_a_log_is_checked_again_as_the_settings_change(qtbot, document, tmp_path):
    _, rows, first = train("q-learning", "sarsa", gamma=1)
    before = document.contents
    dialog = open_check(write_log(tmp_path / "log.csv", rows), document, document.parent())
    assert "guessed" in wait_for(qtbot, dialog, "Every update agrees with Sarsa")
    qtbot.keyClick(dialog.algorithm, Qt.Key.Key_Down)
    type_in(qtbot, dialog.parameters.fields["alpha"], "0.1")
    assert "settings: Sarsa, α = 0.5." in wait_for(qtbot, dialog, "Row 1 is the first wrong one")
    type_in(qtbot, dialog.parameters.fields["alpha"], "0.5")
    details = wait_for(qtbot, dialog, f"Row {first} is the first wrong one: A′ in place of max")
    assert "Correct" in details and "Yours" in details
    assert dialog.canvas.scene.updated == [tuple(rows[first - 1][1:3])]

    qtbot.keyClick(dialog.algorithm, Qt.Key.Key_Up)
    wait_for(qtbot, dialog, "Every update agrees with Sarsa")
    assert document.contents == before


def test_a_mended_file_can_be_read_again(qtbot, document, tmp_path):
    path = write_log(tmp_path / "log.csv", train("q-learning", "fall", gamma=1, alpha=0.1)[1])
    dialog = open_check(path, document, document.parent())
    wait_for(qtbot, dialog, "a fall taken for a terminal")
    write_log(path, train("q-learning", gamma=1, alpha=0.1)[1])
    qtbot.mouseClick(dialog.again, LEFT_BUTTON)
    wait_for(qtbot, dialog, "Every update agrees")
    path.unlink()
    qtbot.mouseClick(dialog.again, LEFT_BUTTON)
    wait_for(qtbot, dialog, "log.csv")


def test_it_follows_the_open_world(qtbot, document, table):
    dialog = open_check(table, document, document.parent())
    wait_for(qtbot, dialog, "is optimal")
    document.edit_world(document.world.replace(moves="king"), "Moves")
    wait_for(qtbot, dialog, "this world needs 48x8")
    assert dialog.canvas.scene.values is None
    document.undo_stack.undo()
    wait_for(qtbot, dialog, "is optimal")
    with qtbot.waitSignal(dialog.destroyed):
        qtbot.mouseClick(dialog.close_button, LEFT_BUTTON)
    document.undo_stack.redo()


def test_a_bad_file_opens_no_dialog(document, tmp_path):
    np.save(tmp_path / "q.npy", np.zeros((16, 4)))
    with pytest.raises(InputError, match="16x4"):
        open_check(tmp_path / "q.npy", document, document.parent())
    lake = write_log(tmp_path / "log.csv", train("sarsa", world="FrozenLake-v1")[1])
    with pytest.raises(InputError, match="Row 1 is impossible"):
        open_check(lake, document, document.parent())
    assert not document.parent().findChildren(QWidget)


def drop(dialog, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    rest = Qt.DropAction.CopyAction, data, LEFT_BUTTON, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(dialog, QDragEnterEvent(QPoint(5, 5), *rest))
    QApplication.sendEvent(dialog, QDropEvent(QPointF(5, 5), *rest))


def test_one_dialog_takes_file_after_file(qtbot, document, table, tmp_path, monkeypatch):
    sarsa = write_log(tmp_path / "a.csv", train("sarsa")[1])
    dialog = open_check(sarsa, document, document.parent())
    wait_for(qtbot, dialog, "agrees with Sarsa")
    drop(dialog, write_log(tmp_path / "b.csv", train("q-learning")[1]))
    wait_for(qtbot, dialog, "agrees with Q-learning")
    qtbot.keyClick(dialog.algorithm, Qt.Key.Key_Down)
    wait_for(qtbot, dialog, "max in place of the expectation")
    drop(dialog, tmp_path / "missing.csv")
    wait_for(qtbot, dialog, "missing.csv")
    assert dialog.canvas.scene.values is None

    monkeypatch.setattr("gridlab.gui.checking.dialog.ask_work_path", lambda *_: sarsa)
    dialog.activateWindow()
    qtbot.waitUntil(dialog.isActiveWindow)
    qtbot.keyClick(dialog, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    wait_for(qtbot, dialog, "A′ in place of the expectation")
    assert open_check(table, document, document.parent()) is dialog
    assert "q.npy" in dialog.windowTitle() and not dialog.verdict.headline

    dialog.reject()
    dialog = open_check(sarsa, document, document.parent())
    wait_for(qtbot, dialog, "A′ in place of the expectation")
    qtbot.mouseClick(dialog.guess, LEFT_BUTTON)
    wait_for(qtbot, dialog, "agrees with Sarsa")
    qtbot.mouseClick(dialog.guess, LEFT_BUTTON)  # now it keeps the guess
    drop(dialog, tmp_path / "b.csv")
    wait_for(qtbot, dialog, "max in place of A′")


def test_a_check_that_breaks_down_says_so(qtbot, document, table, monkeypatch):
    monkeypatch.setattr("gridlab.gui.checking.work.best_fit", lambda *_: 1 / 0)
    wait_for(qtbot, open_check(table, document, document.parent()), "ZeroDivisionError")
