"""A seeded random user. It works the real window, and holds the views against each other."""

import random

import numpy as np
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from gridlab.files.worlds import built_in_names
from gridlab.gui.widgets.controls import Chooser
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import format_number
from gridlab.methods.catalogue import CATALOGUE
from tests.gui.lab import pause, wait_until

NUMBERS = {
    "episodes": (3, 50, 500, 100_000),
    "max_steps": (1, 7, 1000),
    "n": (1, 3, 50),
    "planning_steps": (0, 1, 20),
    "seed": (0, 1, 2),
    "initial": (-5, 0, 3),
    "evaluation_sweeps": (1, 5),
}
FRACTIONS = (0, 0.05, 0.5, 0.9, 1)
RUN_KEYS = "F3 F4 F4 F5 F5 F5 F6 F7 F8 F8 F8 F9 Shift+F4 Shift+F5 Ctrl+F Ctrl+[ Ctrl+]"
VIEW_KEYS = "Alt+1 Alt+2 Alt+3 Alt+4 Alt+5 Alt+6 Alt+7 Ctrl+R Ctrl+T Ctrl+F5 Ctrl+D Ctrl+0 Ctrl++"
OTHER_COMMANDS = (
    "pseudo_code backup until_goal until_exploring until_visit until_change until_optimal"
)


class Monkey:
    def __init__(self, lab, seed):
        self.lab, self.dice, self.checks = lab, random.Random(seed), 0
        self.weights = {
            self.use_a_run_key: 30,
            self.use_a_view_key: 10,
            self.paint: 12,
            self.inspect: 5,
            self.use_an_arrow: 8,
            self.set_a_parameter: 8,
            self.switch_method: 5,
            self.undo_or_redo: 6,
            self.seek: 6,
            self.resize: 2,
            self.change_a_rule: 2,
            self.open_a_file: 1.5,
            self.use_another_command: 4,
            self.pick_a_plot: 3,
            self.compare: 1,
            self.check: 10,
        }

    def play(self, count):
        answerer = QTimer(interval=5, timeout=self.answer)
        answerer.start()
        try:
            for act in self.dice.choices(list(self.weights), list(self.weights.values()), k=count):
                act()
                pause(self.dice.choice((0, 0, 0, 0.02)))
                assert not self.lab.failures
            self.check()
        finally:
            answerer.stop()

    @staticmethod
    def answer():
        if isinstance(dialog := QApplication.activeModalWidget(), QMessageBox):
            role = QMessageBox.ButtonRole.DestructiveRole
            discard = [it for it in dialog.buttons() if dialog.buttonRole(it) == role]
            (discard or dialog.buttons())[0].click()

    def press(self, keys):
        self.lab.canvas.setFocus()
        self.lab.press(self.dice.choice(keys.split()), settle=False)

    def cell(self):
        return tuple(map(self.dice.randrange, self.lab.scene.world.shape))

    def use_a_run_key(self):
        self.press(RUN_KEYS)

    def use_a_view_key(self):
        self.press(VIEW_KEYS)

    def use_an_arrow(self):
        self.press("Up Down Left Right Home PgDown N")

    def undo_or_redo(self):
        self.press("Ctrl+Z Ctrl+Z Ctrl+Y")

    def paint(self):
        self.press("0 1 1 2 3 4 5 6")
        self.press("B B B B P F E A")
        self.lab.drag(self.cell(), self.cell(), settle=False)

    def inspect(self):
        self.press("V")
        self.lab.click(self.lab.canvas, self.lab.point_of(self.cell()), settle=False)

    def work(self, field, numbers):
        if isinstance(field, Chooser):
            key = field.itemData(self.dice.randrange(field.count()))
            self.lab.choose(field, key, settle=False)
        else:
            self.lab.type_into(field, self.dice.choice(numbers), settle=False)

    def set_a_parameter(self):
        key, field = self.dice.choice(list(self.lab.view.agent_panel.form.fields.items()))
        self.work(field, NUMBERS.get(key, FRACTIONS))

    def switch_method(self):
        name = self.dice.choice(list(CATALOGUE))
        self.lab.choose(self.lab.view.agent_panel.method, name, settle=False)

    def world_field(self, *names):
        name = self.dice.choice(names)
        fields = self.lab.view.world_panel.findChildren(NumberBox)
        fields += self.lab.view.world_panel.findChildren(Chooser)
        return next(field for field in fields if name in field.accessibleName())

    def resize(self):
        self.work(self.world_field("Rows", "Columns"), (1, 2, 3, 5, 8, 12, 30))

    def change_a_rule(self):
        self.work(self.world_field("Slip", "Moves", "γ", "Step"), (-1, *FRACTIONS))

    def seek(self):
        widget = self.dice.choice((self.lab.view.bar.timeline, self.lab.view.plots.plot.viewport()))
        point = QPoint(self.dice.randrange(1, widget.width()), widget.height() // 2)
        self.lab.click(widget, point, settle=False)

    def open_a_file(self):
        folder = self.dice.choice(("worlds", "worlds", "worlds", "examples", "lessons"))
        self.lab.window.open_built_in(self.dice.choice(built_in_names(folder)), folder)
        pause(0.01)
        self.lab.press("Ctrl+1", settle=False)

    def use_another_command(self):
        self.lab.window.commands[self.dice.choice(OTHER_COMMANDS.split())].trigger()

    def pick_a_plot(self):
        tabs = self.lab.view.plots.tabs
        if buttons := [it for it in tabs.buttons.values() if it.isVisible()]:
            self.lab.click(self.dice.choice(buttons), settle=False)
        else:
            self.work(tabs.list, ())

    def compare(self):
        self.lab.press("Ctrl+2", settle=False)
        if self.dice.random() < 0.5:
            self.lab.press("F6", settle=False)
        pause(self.dice.choice((0, 0.05, 0.3)))
        self.lab.window.commands["cancel_comparison"].trigger()
        self.lab.press("Ctrl+1", settle=False)

    def check(self):
        """With the run going on or not, the views must show one moment."""
        lab = self.lab
        wait_until(lambda: lab.session.refresh() or lab.session.is_caught_up, "the worker")
        moment, view, scene = lab.session.moment, lab.view, lab.scene
        snapshot, acts = moment.snapshot, moment.snapshot.world.acts
        assert scene.world == snapshot.world
        assert view.agent_panel.method.current == snapshot.setup.algorithm
        if not moment.is_past:
            assert snapshot.world.replace(name="", gamma=1) == lab.document.world.replace(
                name="", gamma=1
            )
            wanted = lab.document.setup.values(lab.document.world) | {"episodes": 0}
            assert snapshot.setup.values(snapshot.world) | {"episodes": 0} == wanted
        assert moment.reference is None or moment.reference.solution.world.map == scene.world.map
        assert view.plots.plot.chart.now == snapshot.episodes
        assert f"{moment.episode:,}," in view.bar.position.text()
        assert scene.selection == lab.session.selection
        is_table_shown = view.map.options.layer == (
            "actions" if snapshot.method.learns_q else "states"
        )
        if moment.truth == "learned" and is_table_shown and scene.values is not None:
            assert np.array_equal(scene.values[acts].ravel(), snapshot.table[acts].ravel())
        if moment.truth == "learned" and view.table.isVisible():
            model = view.table.table_model
            row = self.dice.randrange(model.rowCount())
            value = snapshot.table[np.flatnonzero(acts)[row], 0]
            assert model.data(model.index(row, 0)) == format_number(value, model.decimals)
        self.checks += 1
