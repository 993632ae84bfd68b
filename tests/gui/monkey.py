"""A seeded random user. It works the real window, and holds the views against each other."""

import random
import tempfile
from collections import Counter, deque
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from gridlab import World
from gridlab.files.worlds import built_in_names
from gridlab.gui.editor.listed_rules import ListedRules
from gridlab.gui.export.dialog import FigureDialog
from gridlab.gui.learn.table_numbers import number_text
from gridlab.gui.widgets.controls import Chooser
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.gui.widgets.policy_dialog import PolicyDialog
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.setup import Setup
from tests.gui.lab import LEFT, NO_KEY, pause, wait_until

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
    "pseudo_code backup until_goal until_exploring until_visit until_change until_optimal "
    "until_differ biggest_difference until_off_policy"
)
TYPED = ("", "0", "-1", "2", "2,6", "4", "7", "12", "30", "-100", "1e9", "nan", "<b>α & 迷宫")
SWEPT = ("0, 0.2", "0.1 0.5 1", "1, 3", "-1, 0", "four, king", "0.5", "1/n, 0.5", "x", "")


class Monkey:
    def __init__(self, lab, seed):
        self.lab, self.dice, self.checks = lab, random.Random(seed), 0
        self.reached = Counter()  # the features that it got as far as using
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
            self.compare: 2.5,
            self.use_a_pair: 5,
            self.ask_why: 2,
            self.take_a_turn: 3,
            self.keep_edits: 2,
            self.move_a_change: 1,
            self.zoom_the_plot: 2,
            self.export: 1,
            self.present: 0.7,
            self.check: 10,
        }

    def play(self, count):
        answerer, latest = QTimer(interval=5, timeout=self.answer), deque(maxlen=12)
        answerer.start()
        self.folder = tempfile.TemporaryDirectory()
        try:
            acts = self.dice.choices(list(self.weights), list(self.weights.values()), k=count)
            for number, act in enumerate(acts, 1):
                latest.append(f"{number} {act.__name__}")
                act()
                pause(self.dice.choice((0, 0, 0, 0.02)))
                assert not self.lab.failures
            self.check()
        except Exception as error:
            error.add_note(f"The last actions: {', '.join(latest)}")
            raise
        finally:
            answerer.stop()
            self.folder.cleanup()

    def answer(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            role = QMessageBox.ButtonRole.DestructiveRole
            discard = [it for it in dialog.buttons() if dialog.buttonRole(it) == role]
            (discard or dialog.buttons())[0].click()
        elif isinstance(dialog, PolicyDialog):
            dialog.accept() if self.dice.random() < 0.5 else dialog.reject()
        elif isinstance(dialog, FigureDialog):
            self.shape_a_figure(dialog)
        elif isinstance(dialog, QFileDialog):  # only ever to save a figure
            self.reached["figures saved"] += 1
            name = f"{self.reached['figures saved']}.{self.dice.choice(('pdf', 'png', 'svg'))}"
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(Path(self.folder.name, name)))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def shape_a_figure(self, dialog):
        """Return saves. An option that is refused is taken back."""
        fields = [field for row in dialog.form.fields.values() for field in row]
        if self.dice.random() < 0.2:
            QTest.keyClick(dialog, Qt.Key.Key_Escape)
            return
        for box in dialog.form.layers.values():
            if self.dice.random() < 0.3:
                box.click()
        self.type(field := self.dice.choice(fields), self.dice.choice(TYPED))
        if dialog.figure is None:
            self.type(field, "")

    @staticmethod
    def type(field, text):
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        typing = QInputMethodEvent()  # keys would give only ASCII
        typing.setCommitString(str(text))
        QApplication.sendEvent(field, typing)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def click(self, button):
        """Says whether it was there to be clicked."""
        if is_there := button.isVisible() and button.isEnabled():
            self.lab.click(button, settle=False)
        return is_there

    def press(self, keys):
        self.lab.canvas.setFocus()
        self.lab.press(self.dice.choice(keys.split()), settle=False)

    def cell(self):
        return tuple(map(self.dice.randrange, self.lab.scene.world.shape))

    def spot(self):
        canvas = self.lab.canvas
        return QPoint(self.dice.randrange(1, canvas.width()), self.dice.randrange(canvas.height()))

    @property
    def is_on_a_grid(self):
        worlds = self.lab.scene.world, self.lab.document.world
        return all(isinstance(it, World) for it in worlds)

    def use_a_run_key(self):
        self.press(RUN_KEYS)

    def use_a_view_key(self):
        self.press(VIEW_KEYS)

    def use_an_arrow(self):
        self.press("Up Down Left Right Home PgDown N")

    def undo_or_redo(self):
        self.press("Ctrl+Z Ctrl+Z Ctrl+Y")

    def paint(self):
        if not self.is_on_a_grid:  # this may drag a state of the graph
            QTest.mousePress(self.lab.canvas, LEFT, NO_KEY, self.spot())
            QTest.mouseMove(self.lab.canvas, end := self.spot())
            QTest.mouseRelease(self.lab.canvas, LEFT, NO_KEY, end)
            return
        self.press("0 1 1 2 3 4 5 6")
        self.press("B B B B P F E A")
        self.lab.drag(self.cell(), self.cell(), settle=False)

    def inspect(self):
        self.press("V")
        spot = self.lab.point_of(self.cell()) if self.is_on_a_grid else self.spot()
        self.lab.click(self.lab.canvas, spot, settle=False)

    def work(self, field, numbers):
        if isinstance(field, Chooser):
            keys = [key for key in map(field.itemData, range(field.count())) if key is not None]
            self.lab.choose(field, self.dice.choice(keys), settle=False)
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
        of_an_mdp = self.lab.view.world_panel.findChild(ListedRules)
        if not of_an_mdp.isHidden():
            return self.dice.choice((of_an_mdp.gamma, of_an_mdp.start))
        fields = [field for field in fields if not of_an_mdp.isAncestorOf(field)]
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
        folder = self.dice.choice(("worlds", "worlds", "mdps", "mdps", "examples", "lessons"))
        self.lab.window.open_built_in(self.dice.choice(built_in_names(folder)), folder)
        pause(0.01)
        self.lab.press("Ctrl+1", settle=False)

    def use_another_command(self):
        self.lab.window.commands[self.dice.choice(OTHER_COMMANDS.split())].trigger()

    def pick_a_plot(self):
        self.pick_a_tab(self.lab.view.plots.tabs)

    def pick_a_tab(self, tabs):
        if buttons := [it for it in tabs.buttons.values() if it.isVisible()]:
            self.lab.click(self.dice.choice(buttons), settle=False)
        else:
            self.work(tabs.list, ())

    def use_a_pair(self):
        panel = self.lab.view.agent_panel
        if self.lab.document.second is None or self.dice.random() < 0.2:
            self.lab.window.commands["second_agent"].trigger()
            return
        self.reached["changes to a pair"] += 1
        widget = self.dice.choice((panel.second_method, panel.steps, *panel.letters))
        if isinstance(widget, Chooser):
            self.work(widget, ())
        else:
            self.click(widget)

    def wait_a_little(self, condition):
        """It goes on regardless, so that work is also interrupted."""
        for _ in range(self.dice.choice((2, 50, 150))):
            if condition():
                return
            pause(0.01)

    def ask_why(self):
        """Ends a short run, and then presses Why? and Try it, or Cancel if that is there."""
        bar = self.lab.view.why
        if not bar.isVisible():
            if field := self.lab.view.agent_panel.form.fields.get("episodes"):
                self.work(field, (3, 20))
            self.press("F3")
            self.press("F8")
        for _ in range(2):
            self.wait_a_little(lambda: bar.isVisible() and not bar.is_working)
            label = bar.button.text()
            if self.click(bar.button):
                self.reached[label] += 1

    def take_a_turn(self):
        form = self.lab.view.your_turn
        if not form.isVisible() or self.dice.random() < 0.3:
            self.press("Ctrl+Shift+Y")
            self.wait_a_little(lambda: form.is_asking or not form.action.isChecked())
        if form.is_asking:
            self.reached["questions answered"] += 1
            self.type(form.answer, self.dice.choice(TYPED))
        for _ in range(self.dice.randrange(3)):
            self.click(form.reveal) or self.click(form.next)

    def keep_edits(self):
        keep = self.lab.window.commands["keep_edits"]
        if not keep.isEnabled():
            self.press("F5 F7")
            self.wait_a_little(lambda: self.lab.snapshot.t)
            self.dice.choice((self.paint, self.change_a_rule))()
            self.wait_a_little(keep.isEnabled)
        self.reached["edits kept"] += keep.isEnabled()
        keep.trigger()

    def move_a_change(self):
        if rows := self.lab.view.world_panel.schedule.rows:
            row = self.dice.choice(rows)
            if field := self.dice.choice((row.count, row.count, row.unit, None)):
                self.work(field, (1, 2, 30, 3000))
            else:
                self.lab.click(row.remove, settle=False)

    def zoom_the_plot(self):
        self.zoom(self.lab.view.plots.plot)

    def zoom(self, plot):
        widget = plot.viewport()
        start, end = (
            QPoint(self.dice.randrange(widget.width()), self.dice.randrange(widget.height()))
            for _ in range(2)
        )
        turn = QPoint(0, 120 * self.dice.choice((-30, -2, 1, 4, 30)))
        how = Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
        where = QPointF(start)
        QApplication.sendEvent(widget, QWheelEvent(where, where, QPoint(), turn, *how))
        QTest.mousePress(widget, LEFT, NO_KEY, start)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, NO_KEY, end)
        if self.dice.random() < 0.4:
            self.click(plot.reset_button)

    def export(self):
        self.lab.window.commands[self.dice.choice(("export_map", "export_plot"))].trigger()

    def present(self):
        """Seldom stays for long, since most controls are then hidden."""
        for _ in range(self.dice.choice((1, 2, 2))):
            old = self.lab.window
            self.press("F11")
            wait_until(lambda old=old: self.lab.window is not old, "the new window")
            self.lab.lay_out()
            self.use_a_run_key()
            self.check()

    def compare(self):
        self.lab.press("Ctrl+2", settle=False)
        view, commands = self.lab.window.compare, self.lab.window.commands
        panel = view.experiment
        self.work(panel.boxes["runs"], (1, 2, 5))
        self.work(panel.unit, ())
        self.work(panel.boxes[panel.unit.current], (1, 20, 300))
        for sweep in (panel.over, panel.by):
            if self.dice.random() < 0.5:
                key = self.dice.choice(("", "", "alpha", *self.lab.document.world.rules))
                if sweep.key.findData(key) >= 0:
                    self.lab.choose(sweep.key, key, settle=False)
            if sweep.values.isVisible() and self.dice.random() < 0.3:
                self.type(sweep.values, self.dice.choice(SWEPT))
        if self.dice.random() < 0.5:
            self.lab.press("F6", settle=False)
        self.wait_a_little(lambda: not (view.model.is_due or view.model.is_running))
        if view.results.plot.isVisible() and view.results.plot.chart:
            self.reached["comparisons"] += 1
            self.pick_a_tab(view.results.tabs)
            self.zoom(view.results.plot)
            if self.dice.random() < 0.4:
                commands[f"export_comparison_{self.dice.choice(('plot', 'maps'))}"].trigger()
            if self.dice.random() < 0.3:
                self.click(view.results.picker.button)
        commands["cancel_comparison"].trigger()
        self.lab.press("Ctrl+1", settle=False)

    def check(self):
        """With the run going on or not, the views must show one moment."""
        lab = self.lab
        wait_until(lambda: lab.session.refresh() or lab.session.is_caught_up, "the worker")
        moment, view, scene = lab.session.moment, lab.view, lab.scene
        snapshot, acts = moment.snapshot, moment.snapshot.world.has_actions
        document, setup = lab.document, lab.document.setups[moment.index]
        chooser = (view.agent_panel.method, view.agent_panel.second_method)[moment.index]
        assert scene.world == snapshot.world
        assert Setup.parse(chooser.current).algorithm == snapshot.setup.algorithm
        assert len(lab.session.moments) == len(document.setups)
        if not moment.is_past:
            changes = len(document.world.stretches()) > 1
            if not (moment.index and changes):  # B may be in another stretch
                assert snapshot.world.essentials(False) == document.shown_world.essentials(False)
            wanted = setup.values(snapshot.world if changes else document.world)
            assert snapshot.setup.values(snapshot.world) | {"episodes": 0} == wanted | {
                "episodes": 0
            }
        if moment.reference is not None:
            assert moment.reference.solution.world.table_layout == scene.world.table_layout
        assert view.plots.plot.chart.now == max(it.snapshot.episodes for it in lab.session.moments)
        assert f"{moment.episode:,}," in view.bar.position.text()
        assert scene.selection == moment.selection
        assert document.second or moment.selection == lab.session.selection
        is_table_shown = view.map.options.layer == (
            "actions" if snapshot.method.learns_q else "states"
        )
        table = snapshot.shown_table
        if moment.truth == "learned" and is_table_shown and scene.values is not None:
            shown = snapshot.world.allowed if snapshot.method.learns_q else acts
            np.testing.assert_array_equal(scene.values[shown].ravel(), table[shown].ravel())
        is_own_table = view.table_card.whose.current != "difference"
        if moment.truth == "learned" and view.table.isVisible() and is_own_table and acts.any():
            model = view.table.table_model
            row = self.dice.randrange(model.rowCount())
            state = model.states[row]
            column = int(snapshot.world.allowed[state].argmax()) * snapshot.method.learns_q
            text = number_text(table[state, column], model.decimals)
            assert model.data(model.index(row, column)) == text
        self.checks += 1
