"""Reads everything that the real window says in Chinese, and looks for English."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QMenu,
    QTextBrowser,
    QWidget,
)

from gridlab import MDP, Run
from gridlab.files.step_logs import write_step_log
from gridlab.files.worlds import built_in_names
from gridlab.gui.checking import open_check
from gridlab.gui.editor.new_world import NewWorldDialog
from gridlab.gui.editor.tile_dialog import TileDialog
from gridlab.gui.widgets import preferences
from gridlab.methods.catalogue import CATALOGUE
from tests.gui.lab import Lab, wait_until

# Names, notation, keys, file types and flags, which Chinese texts also write in Latin letters.
KEPT = """
    gridlab Sarsa Dyna Watkins Sutton Barto Russell Norvig REINFORCEjs EasyRL English Python CS
    TD MDP max argmax softmax exp
    Ctrl Alt Shift Enter Esc Ins Tab
    CSV GIF PDF PNG SVG csv json npy npz
    order
"""
# What CS188 calls two settings, what is typed for a policy, and a step log's header.
QUOTED = re.compile(
    "(?<=称之为 )(living reward|noise)"
    "|up=0.1,right=0.9"
    "|episode, state, action, reward, next_state, terminated, truncated, value"
)
PROPERTIES = (
    "text",
    "title",
    "windowTitle",
    "toolTip",
    "statusTip",
    "placeholderText",
    "accessibleName",
    "accessibleDescription",
)
ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
ROWS_READ = 40


def texts_in(top):
    # pyqtgraph gives each plot an action of its own, for a menu that is switched off.
    actions = [it for it in top.findChildren(QAction) if not it.parent().inherits("QGraphicsScene")]
    for thing in (top, *top.findChildren(QWidget), *actions):
        yield from map(thing.property, PROPERTIES)
    for browser in top.findChildren(QTextBrowser):
        yield browser.toPlainText()
    for plot in top.findChildren(QGraphicsView):
        yield from (it.toPlainText() for it in plot.items() if isinstance(it, QGraphicsTextItem))
    for model in top.findChildren(QAbstractItemModel):
        yield from cells_of(model)


def cells_of(model):
    for row in range(min(model.rowCount(), ROWS_READ)):
        column = 0
        while model.hasIndex(row, column):
            for role in ROLES:
                yield model.data(model.index(row, column), role)
                yield model.headerData(column, Qt.Orientation.Horizontal, role)
            column += 1


def english_in(top):
    """The names in a list of transitions are the world's own, and are never translated."""
    world = top.learn.map.canvas.scene.world if hasattr(top, "learn") else None
    names = [*world.state_names, *world.action_names] if isinstance(world, MDP) else []
    kept = set(KEPT.split()) | set(" ".join(map(str, names)).split())

    def words(text):
        plain = QUOTED.sub("", QTextDocumentFragment.fromHtml(text).toPlainText())
        return set(re.findall("[A-Za-z]{2,}", plain)) - kept

    return {text for text in texts_in(top) if isinstance(text, str) and words(text)}


@pytest.fixture
def lab(qapp):
    preferences.set_language("zh_CN")
    lab = Lab()
    yield lab
    lab.close()
    assert not lab.failures


def test_an_english_label_is_noticed(lab):
    QLabel("Not marked", lab.view).setToolTip("也 not")
    assert english_in(lab.window) == {"Not marked", "也 not"}


def test_menus_and_buttons(lab):
    for menu in lab.window.findChildren(QMenu):
        menu.aboutToShow.emit()
    assert english_in(lab.window) == set()
    assert lab.window.menuBar().actions()[0].text() == "文件(&F)"
    # A button would print a mnemonic, which does nothing there.
    labels = [button.text() for button in lab.window.findChildren(QAbstractButton)]
    assert [label for label in labels if re.search(r"\([A-Z]\)", label)] == []


@pytest.mark.slow
def test_every_method_in_learn(lab):
    for key in ("pseudo_code", "backup", "route", "mistakes"):
        lab.window.commands[key].trigger()
    lab.click_cell((2, 0))
    found = set()
    for name in CATALOGUE:
        lab.method(name)
        for key in ("F5", "F7", "F4"):
            lab.press(key)
            found |= english_in(lab.window)
    assert found == set()


@pytest.mark.parametrize("name", built_in_names("lessons"))
@pytest.mark.slow
def test_every_lesson_and_its_comparison(lab, name):
    lab.window.open_built_in(name, "lessons")
    lab.settle()
    if lab.document.contents.experiment:
        lab.press("Ctrl+2")
        wait_until(lambda: lab.window.compare.results.table.model().rowCount(), "a result")
    assert english_in(lab.window) == set()


def test_dialogs(lab, tmp_path):
    world = lab.document.world
    run = Run(world, "q-learning")
    run.advance(episodes=20)
    np.save(tmp_path / "q.npy", run.q)
    write_step_log(tmp_path / "q.csv", world, run.log())
    for name in ("q.npy", "q.csv"):
        check = open_check(tmp_path / name, lab.document, lab.window)
        wait_until(lambda check=check: check.outcome, "the verdict")
        assert english_in(lab.window) == set()
    NewWorldDialog(lab.window).show()
    for symbol in (None, "C"):
        TileDialog(lab.document, symbol, lab.window).show()
    lab.window.commands["shortcuts"].trigger()
    QApplication.processEvents()
    assert english_in(lab.window) == set()
    check.reject()
