import csv
from itertools import count

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from gridlab.files.worlds import load, read_world
from gridlab.gui.checking import open_check
from gridlab.gui.checking.dialog import CheckDialog
from gridlab.gui.document.document import Document
from gridlab.gui.widgets.python_choice import choose_python
from gridlab.methods.exact import solve
from tests.benchmarks.students import program
from tests.gui.lab import wait_until
from tests.references.homework import train, write_log

LEFT_BUTTON = Qt.MouseButton.LeftButton


@pytest.fixture
def document(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    document = Document(read_world("cliff"), window)
    yield document
    for dialog in window.findChildren(CheckDialog):
        dialog.reject()


@pytest.fixture
def table(tmp_path):
    np.save(tmp_path / "q.npy", solve(load("cliff")).q[:, ::-1])
    return tmp_path / "q.npy"


@pytest.fixture
def pile(tmp_path):
    (folder := tmp_path / "pile").mkdir()
    write_log(folder / "ann.csv", train("q-learning", episodes=10)[1])
    write_log(folder / "bo.csv", train("q-learning", "no old value", episodes=10)[1])
    (folder / "cy.npy").write_text("broken")
    return folder


def wait_for(dialog, words):
    wait_until(lambda: words in dialog.verdict.headline, words)
    return dialog.verdict.details.toPlainText()


def type_in(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def drop(dialog, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    rest = Qt.DropAction.CopyAction, data, LEFT_BUTTON, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(dialog, QDragEnterEvent(QPoint(5, 5), *rest))
    QApplication.sendEvent(dialog, QDropEvent(QPointF(5, 5), *rest))


def test_it_first_says_what_it_takes(lab, table):
    lab.do("check")
    dialog = lab.window.findChild(CheckDialog)
    said = " ".join(it.text() for it in dialog.findChildren(QLabel) if it.isVisible())
    assert all(it in said for it in ("step log", "next_state", ".npy", "own rights", "folder"))
    drop(dialog, table)
    wait_for(dialog, "Right")
    assert not dialog.introduction.isVisible()


def test_a_table_is_drawn_in_the_order_that_fits_or_the_one_chosen(qtbot, document, table):
    dialog = open_check(table, document, document.parent())
    assert dialog.isVisible() and not dialog.isModal()
    assert "left, down, right, up" in wait_for(dialog, "is optimal")
    assert dialog.canvas.scene.values[36].tolist() == [-13, -113, -14, -14]
    assert len(dialog.canvas.scene.route) == 13

    qtbot.keyClick(dialog.settings.order, Qt.Key.Key_Down)
    assert "In (2,0) it goes down, but the best is right." in wait_for(dialog, "Wrong")
    assert dialog.canvas.scene.wrong[36]
    assert dialog.canvas.scene.values[36].tolist() == [-14, -14, -113, -13]
    qtbot.mouseClick(dialog.result_card.layer.buttons["exact"], LEFT_BUTTON)
    assert dialog.canvas.scene.values[36].tolist() == [-13, -113, -14, -14]


def test_a_log_is_checked_again_as_the_settings_change(qtbot, document, tmp_path):
    _, rows, first = train("q-learning", "sarsa")
    before = document.contents
    dialog = open_check(write_log(tmp_path / "log.csv", rows), document, document.parent())
    settings = dialog.settings
    assert "guessed" in wait_for(dialog, "Every update agrees with Sarsa")
    assert [settings.fields[key].value() for key in ("alpha", "gamma")] == [0.5, 0.9]
    qtbot.keyClicks(settings.algorithm, "Q")
    details = wait_for(dialog, f"Row {first} is the first wrong one: A′ in place of max")
    assert "Correct" in details and "Yours" in details
    assert dialog.canvas.scene.updated == [tuple(rows[first - 1][1:3])]

    qtbot.keyClick(settings.algorithm, Qt.Key.Key_Up)
    type_in(qtbot, settings.fields["alpha"], "0.1")
    assert "settings: Sarsa, α = 0.5." in wait_for(dialog, "another α")
    qtbot.keyClick(settings.ticks["alpha"], Qt.Key.Key_Space)
    wait_for(dialog, "Every update agrees with Sarsa")
    assert document.contents == before


@pytest.mark.slow
def test_a_mended_file_can_be_read_again(qtbot, document, tmp_path):
    path = write_log(tmp_path / "log.csv", train("q-learning", "fall", gamma=1, alpha=0.1)[1])
    dialog = open_check(path, document, document.parent())
    wait_for(dialog, "a fall taken for a terminal")
    write_log(path, train("q-learning", gamma=1, alpha=0.1)[1])
    qtbot.mouseClick(dialog.again, LEFT_BUTTON)
    wait_for(dialog, "Every update agrees")
    path.unlink()
    qtbot.mouseClick(dialog.again, LEFT_BUTTON)
    wait_for(dialog, "log.csv cannot be checked")
    assert dialog.canvas.scene.values is None


def test_it_follows_the_open_world(qtbot, document, table):
    dialog = open_check(table, document, document.parent())
    wait_for(dialog, "is optimal")
    document.edit_world(document.world.replace(moves="king"), "Moves")
    assert "this world needs 48x8" in wait_for(dialog, "cannot be checked")
    document.undo_stack.undo()
    wait_for(dialog, "is optimal")
    with qtbot.waitSignal(dialog.destroyed):
        qtbot.mouseClick(dialog.close_button, LEFT_BUTTON)
    document.undo_stack.redo()


@pytest.mark.slow
def test_a_folder_is_listed_and_its_marks_are_saved(qtbot, document, pile, monkeypatch):
    dialog = open_check(pile, document, document.parent())
    wait_until(dialog.pile.save.isEnabled, "the last file")
    files = dialog.pile.files
    assert [files.item(row).text() for row in range(3)] == ["✓ ann.csv", "✗ bo.csv", "! cy.npy"]
    qtbot.keyClick(files, Qt.Key.Key_Down)
    wait_for(dialog, "missing from the bracket")
    monkeypatch.setattr("gridlab.gui.checking.dialog.ask_save_path", lambda *_: pile / "marks.csv")
    qtbot.mouseClick(dialog.pile.save, LEFT_BUTTON)
    with (pile / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["result"] for row in csv.DictReader(file)] == ["right", "wrong", "error"]


@pytest.mark.parametrize("answer", [None, "run"])
def test_a_script_runs_only_after_the_question(document, tmp_path, monkeypatch, answer):
    (script := tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    asked = []
    monkeypatch.setattr(
        "gridlab.gui.checking.dialog.ask", lambda *words: asked.append(words[2]) or answer
    )
    dialog = open_check(script, document, document.parent())
    if answer:
        wait_for(dialog, "cannot be checked")
    assert "your own rights" in asked[0] and (tmp_path / "ran").exists() == bool(answer)


def test_a_script_runs_in_the_python_that_was_chosen_for_watching(document, tmp_path, monkeypatch):
    (script := tmp_path / "mine.py").write_text("import a_package_of_their_own")
    monkeypatch.setattr("gridlab.gui.checking.dialog.ask", lambda *_: "run")
    dialog = open_check(script, document, document.parent())
    assert "(in File > Watch my script)" in wait_for(dialog, "cannot be checked")
    choose_python(str(tmp_path / "python9"))
    open_check(script, document, document.parent())
    assert "python9" in wait_for(dialog, "cannot be checked")


def test_a_scripts_method_is_guessed_too(document, tmp_path, monkeypatch):
    programs = (program(seed, logs=False) for seed in count())
    mine = next(it for it in programs if (it.world, it.algorithm) == (document.world, "sarsa"))
    (tmp_path / "mine.py").write_text(mine.source)
    monkeypatch.setattr("gridlab.gui.checking.dialog.ask", lambda *_: "run")
    dialog = open_check(tmp_path / "mine.py", document, document.parent())
    assert f"guessed: Sarsa, γ = {mine.given['gamma']:g}." in wait_for(dialog, "Right")


@pytest.mark.slow
def test_an_open_check_outlives_its_window(lab, qtbot, pile):
    def dialog():
        return lab.window.findChild(CheckDialog)

    open_check(pile, lab.document, lab.window)
    type_in(qtbot, dialog().settings.fields["alpha"], "0.5")
    wait_until(dialog().pile.save.isEnabled, "the last file")
    qtbot.keyClick(dialog().pile.files, Qt.Key.Key_Down)
    before = lab.window
    lab.do("presentation")
    wait_until(lambda: lab.window is not before and dialog(), "the new dialog")
    wait_for(dialog(), "missing from the bracket")
    assert dialog().isVisible() and dialog().settings.ticks["alpha"].isChecked()


def test_a_check_that_breaks_down_says_so(document, table, monkeypatch):
    monkeypatch.setattr("gridlab.gui.checking.findings.guess_setup", lambda *_, **__: 1 / 0)
    dialog = open_check(table, document, document.parent())
    assert "ZeroDivisionError" in wait_for(dialog, "cannot be checked")


def test_layout_of_the_check(audited, pile):
    dialog = open_check(None, audited.document, audited.window)
    audited.audit(dialog, "introduction")
    dialog.open_path(pile)
    dialog.settings.algorithm.chosen.emit("q-learning")
    wait_until(dialog.pile.save.isEnabled, "the last file")
    dialog.pile.files.setCurrentRow(1)
    audited.audit(dialog, "folder")
    dialog.reject()
