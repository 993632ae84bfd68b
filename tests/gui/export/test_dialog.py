from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

import gridlab
from gridlab.gui.compare.exporting import export
from gridlab.gui.export.dialog import FigureDialog, export_figure
from gridlab.gui.export.form import OptionsForm
from gridlab.pictures.options import OPTIONS, FigureOptions
from gridlab.pictures.plots.ranges import Ranges
from gridlab.pictures.plotting import plot

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def run():
    run = gridlab.Run(gridlab.load("cliff"), "q-learning")
    run.advance(episodes=20)
    return run


@pytest.fixture
def opened(qtbot, run):
    def open_dialog(kind, view=None):
        qtbot.addWidget(dialog := FigureDialog(plot(run, kind).drawing, view))
        dialog.show()
        return dialog

    return open_dialog


def type_into(qtbot, form: OptionsForm, key, *texts):
    for field, text in zip(form.fields[key], texts, strict=True):
        field.selectAll()
        qtbot.keyClick(field, Qt.Key.Key_Delete)
        qtbot.keyClicks(field, text)


def words(path):
    return " ".join(it.text or "" for it in ElementTree.parse(path).iterfind(".//{*}text"))


def tick(qtbot, form, *names):
    for name in names:
        qtbot.keyClick(form.layers[name], Qt.Key.Key_Space)


def test_the_dialogs_offer_every_option(opened):
    offered = {*opened("map").form.fields, *opened("curve").form.fields, "layers"}
    assert offered == set(OPTIONS) - {"focus"}  # a grid's picture shows every state


def test_the_preview_follows_what_is_typed(qtbot, opened, run):
    dialog = opened("curve", Ranges((2, 12), (-500, 0)))
    before = dialog.preview.grab().toImage()
    type_into(qtbot, dialog.form, "title", "")
    type_into(qtbot, dialog.form, "size", "12,7 cm", "10.16")
    type_into(qtbot, dialog.form, "y_range", "-900", "")
    qtbot.waitUntil(lambda: dialog.figure.options.y_range == (-900, None))
    same = plot(run, "curve", title="", size=(5, 4), x_range=(2, 12), y_range=(-900, None))
    assert dialog.figure.image(1) == same.image(1)
    assert dialog.preview.grab().toImage() != before
    assert dialog.size_note.text() == "5.0 × 4.0 inches, 12.7 × 10.2 cm"


def test_one_layer_of_colours_replaces_another_and_none_is_blank(qtbot, opened):
    dialog = opened("map")
    tick(qtbot, dialog.form, "values", "route")
    qtbot.waitUntil(lambda: dialog.figure.options.layers == ("values", "policy", "route"))
    tick(qtbot, dialog.form, "values", "policy", "route")
    qtbot.waitUntil(lambda: dialog.figure.options.layers == ())


def test_a_refused_option_is_explained_and_keeps_the_dialog_open(qtbot, opened):
    dialog = opened("curve")
    type_into(qtbot, dialog.form, "x_range", "9", "3")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert dialog.isVisible() and "must rise" in dialog.refusal.text()
    type_into(qtbot, dialog.form, "x_range", "3", "9")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert not dialog.isVisible() and dialog.figure.options.x_range == (3, 9)


@pytest.mark.parametrize(
    ("command", "own"), [("export_map", "greedy action"), ("export_plot", "Return")]
)
def test_learn_exports_what_it_shows_and_says_what_was_run(lab, user, tmp_path, command, own):
    lab.do("race")
    user.will(tmp_path / "a.svg")
    lab.do(command)
    said = words(tmp_path / "a.svg")
    assert all(part in said for part in ("Cliff walking", "Sarsa", "episodes: 500", own))


def test_a_pair_is_exported_with_both_maps(lab, user, tmp_path):
    lab.do("second_agent")
    lab.do("race")
    user.will(tmp_path / "a.svg")
    lab.do("export_map")
    said = words(tmp_path / "a.svg")
    assert said.count("back to start") == 2 and "A: Sarsa" in said and "B: Q-learning" in said


@pytest.mark.parametrize(
    ("what", "own"), [("plot", "Return per episode"), ("maps", "back to start")]
)
def test_a_comparison_is_exported(qtbot, user, tmp_path, what, own):
    qtbot.addWidget(parent := QWidget())
    found = gridlab.compare(gridlab.load("cliff"), ["sarsa", "q-learning"], 2, 10)
    user.will(tmp_path / "a.svg")
    assert export(parent, what, found, "return") == tmp_path / "a.svg"
    assert all(part in words(tmp_path / "a.svg") for part in ("Sarsa", "Q-learning", own))


def test_a_range_is_typed_as_the_axis_writes_it(qtbot, opened):
    dialog = opened("curve")
    type_into(qtbot, dialog.form, "y_range", "-3,000", "0,125")
    qtbot.waitUntil(lambda: dialog.figure.options.y_range == (-3000, 0.125))


def test_the_next_figure_begins_with_the_last_ones_look(qtbot, opened, run, user, tmp_path):
    def fill_in():
        form = QApplication.activeModalWidget().form
        type_into(qtbot, form, "title", "Only this one")
        type_into(qtbot, form, "size", "12.7 cm", "")
        type_into(qtbot, form, "decimals", "1")
        user.will(tmp_path / "a.svg")
        user.timer.start()

    user.timer.stop()
    QTimer.singleShot(0, fill_in)
    qtbot.addWidget(parent := QWidget())
    assert export_figure(parent, "", plot(run, "curve").drawing, "a") == tmp_path / "a.svg"
    curve, map_ = opened("curve"), opened("map")
    assert curve.figure.options == FigureOptions(size=(5, None), decimals=1)
    assert map_.figure.options.decimals is None
    assert curve.format.current == map_.format.current == "svg"


def test_layout_of_the_export_dialogs(audited):
    audited.audit_dialog("export_map")
    audited.audit_dialog("export_plot")
