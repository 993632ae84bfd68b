"""The layout audit of each view, panel, dialog and lesson. `audit.py` says how it works."""

import pytest

from gridlab.files.worlds import built_in_names
from gridlab.gui.widgets.controls import Fold
from gridlab.methods.catalogue import CATALOGUE
from tests.gui.lab import wait_until

pytestmark = pytest.mark.no_qt_log  # the offscreen platform remarks on each resize


def open_folds(lab):
    for fold in lab.window.findChildren(Fold):
        fold.set_open(True)


def switch_on(lab, *keys):
    lab.do(*(key for key in keys if not lab.window.commands[key].isChecked()))


def test_the_first_screen_and_a_trained_run(audited):
    audited.audit(state="first")
    audited.do("step", "step", "step")
    audited.audit(state="stepped")
    audited.do("race")
    audited.audit(state="trained")
    audited.do("back_episode", "exact")
    audited.audit(state="past")


def test_every_side_panel(audited):
    audited.do("finish")
    for key in ("table", "pseudo_code", "backup", "route"):
        switch_on(audited, key)
        audited.audit(state=key)
    audited.click_cell((1, 3))
    audited.audit(state="inspector")


def test_the_settings_and_nine_moves(audited):
    audited.world("windy")
    switch_on(audited, "settings")
    open_folds(audited)
    audited.choose(audited.view.world_panel.moves, "king+stay")
    audited.do("race")
    audited.audit(state="settings")
    switch_on(audited, "table")
    audited.audit(state="table")


def test_a_pair(audited):
    audited.do("second_agent", "until_differ")
    audited.audit(state="differing")
    switch_on(audited, "table", "settings")
    audited.click_cell((1, 3))
    audited.audit(state="inspected")
    audited.world("windy")
    switch_on(audited, "second_agent", "your_turn")
    audited.audit(state="asking")


@pytest.mark.slow
def test_every_method(audited):
    switch_on(audited, "settings")
    open_folds(audited)
    for name, method in CATALOGUE.items():
        audited.world(method.example)
        audited.method(name)
        audited.do("step")
        audited.audit(state=name, smallest_only=True)


@pytest.mark.slow
def test_every_lesson(audited):
    for name in built_in_names("lessons"):
        audited.window.open_built_in(name, "lessons")
        audited.settle()
        audited.window.lesson.reveal.click()
        if audited.view.isVisible():
            audited.do("step")
        audited.audit(state=name, smallest_only=True)


@pytest.mark.slow
def test_compare(audited):
    audited.do("compare")
    audited.audit(state="empty")
    audited.do("run_comparison")
    wait_until(lambda: not audited.window.commands["cancel_comparison"].isEnabled())
    audited.audit(state="done")
    switch_on(audited, "settings")
    audited.audit(state="settings")
    for name in built_in_names("examples"):
        audited.window.open_built_in(name, "examples")
        audited.settle()
        audited.audit(state=name, smallest_only=True)


def test_the_dialogs(audited):
    for key in ("new", "new_tile", "go_to", "until_error", "shortcuts", "about", "guide"):
        audited.audit_dialog(key)


def test_the_map_the_update_and_the_plot_are_legible_together(audited):
    for world, method in (
        ("cliff", "sarsa"),
        ("cliff", "value-iteration"),
        ("four-by-three", "value-iteration"),
        ("frozen-lake", "value-iteration"),
    ):
        audited.world(world)
        audited.method(method)
        audited.do("finish", "finish", "step", "step", "step")
        audited.audit(state=f"{world} {method}", smallest_only=True)
        update, least = audited.view.update_panel, 14 if audited.look.mode == "presenting" else 12
        assert update.text.verticalScrollBar().maximum() == 0, (world, method)
        assert audited.view.updates.sizes.sums >= least
        assert audited.canvas.grid.side >= 3 * least
        assert audited.view.plots.plot.isVisible()
        assert audited.view.plots.plot.height() >= 8 * least
