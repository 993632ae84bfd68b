"""The window in which a table or a log is checked. It follows the open world."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gridlab.analysis.action_orders import Order, all_orders, order_text
from gridlab.analysis.check_log import LOG_ALGORITHMS, LogCheck
from gridlab.analysis.check_table import TableCheck
from gridlab.analysis.log_wording import log_verdict
from gridlab.analysis.table_wording import table_verdict
from gridlab.errors import InputError
from gridlab.gui.canvas import Canvas, Scene
from gridlab.gui.checking.verdict_view import VerdictView
from gridlab.gui.checking.work import Outcome, Work
from gridlab.gui.controls import Chooser, Form, Segmented, heading, plain_label
from gridlab.gui.document import Document
from gridlab.gui.parameter_form import ParameterForm
from gridlab.gui.waiting import read_slowly
from gridlab.language import tr
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.parameters import PARAMETERS
from gridlab.methods.setup import Setup

_FOR_TABLES = {"gamma", "epsilon", "initial", "behaviour", "epsilon_decay", "epsilon_end"}
_UNUSED_BY_LOGS = ("episodes", "seed", "max_steps")
POLL_MS, POLLS_BEFORE_SAYING_SO = 20, 10


def open_check(path: str | Path, document: Document, parent: QWidget | None) -> QDialog:
    """Raises InputError for a file that cannot be checked in the document's world."""
    work = read_slowly(partial(Work, Path(path), document.world), parent)
    dialog = CheckDialog(work, document, parent)
    dialog.show()
    return dialog


class CheckDialog(QDialog):
    def __init__(self, work: Work, document: Document, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Check my work: {name}", name=work.path.name))
        self._work, self._document, self._world = work, document, document.world
        self.outcome: Outcome | None = None  # None while working, or after a refusal
        self._future: Future[Outcome] | None = None
        self._timer, self._polls = QTimer(self, interval=POLL_MS), 0
        self._timer.timeout.connect(self._collect)

        names = LOG_ALGORITHMS if work.is_log else [n for n, m in CATALOGUE.items() if m.learns_q]
        self._setup = document.setup
        if self._setup.algorithm not in names:
            self._setup = self._setup.switched_to("q-learning")
        self.algorithm = Chooser({name: tr(CATALOGUE[name].title) for name in names}, self)
        self.algorithm.set_current(self._setup.algorithm)
        self.order = Chooser({}, self)
        hidden = _UNUSED_BY_LOGS if work.is_log else tuple(PARAMETERS.keys() - _FOR_TABLES)
        self.parameters = ParameterForm(self, hidden)
        self.parameters.fold.set_open(True)
        self.layer = Segmented({"yours": tr("Your table"), "exact": tr("Exact")}, self)
        self.layer.setVisible(not work.is_log)
        self.canvas, self.verdict = Canvas(self), VerdictView(self)
        self.again = QPushButton(tr("Check again"), self)
        self.again.setToolTip(tr("Read the file again, after you have changed your code"))
        self.close_button = QPushButton(tr("Close"), self)
        self._caption = plain_label(role="muted")
        self._lay_out()

        self.algorithm.chosen.connect(self._switch)
        self.order.chosen.connect(self._check)
        self.parameters.edited.connect(self._use)
        self.layer.chosen.connect(self._draw)
        self.again.clicked.connect(self._read_again)
        self.close_button.clicked.connect(self.reject)
        document.changed.connect(self._follow)
        self._list_orders()
        self._draw()
        self._use(self._setup)

    def done(self, result: int) -> None:
        self._timer.stop()
        self._work.abandon()
        super().done(result)

    def _lay_out(self) -> None:
        line = self.fontMetrics().height()
        form, panel, buttons = Form(), QWidget(self), QHBoxLayout()
        form.setRowWrapPolicy(Form.RowWrapPolicy.WrapAllRows)
        form.add(tr("Method"), self.algorithm, tr("The method that your code is meant to be"))
        form.add(tr("Action order"), self.order, tr("What your actions 0, 1, 2… stand for"))
        for button in (self.again, self.close_button):
            button.setAutoDefault(False)  # Enter belongs to the number being typed
            buttons.addWidget(button)
        side = QVBoxLayout(panel)
        side.setContentsMargins(0, 0, 8, 0)
        side.addWidget(heading(tr("What your code uses")))
        side.addLayout(form)
        side.addWidget(self.parameters)
        side.addStretch()
        side.addLayout(buttons)
        panel.setMinimumWidth(14 * line)

        above, main = QHBoxLayout(), QVBoxLayout()
        above.addWidget(self._caption, 1)
        above.addWidget(self.layer)
        main.addLayout(above)
        main.addWidget(self.canvas, 1)
        main.addWidget(self.verdict)
        self.verdict.setFixedHeight(13 * line)
        layout = QHBoxLayout(self)
        layout.addWidget(panel)
        layout.addLayout(main, 1)
        self.resize(self.screen().availableSize().boundedTo(QSize(70 * line, 38 * line)))

    def _list_orders(self) -> None:
        self._orders: list[Order | None] = [None, *all_orders(self._world)]
        self.order.clear()
        for order in self._orders:
            self.order.addItem(order_text(self._world, order) if order else tr("Best fit"))

    def _follow(self) -> None:
        before, self._world = self._world, self._document.world
        if self._world.moves != before.moves:
            self._list_orders()
        if self._world != before:
            self.canvas.set_scene(Scene(self._world))
            self._use(self._setup)

    def _switch(self, algorithm: str) -> None:
        self._use(self._setup.switched_to(algorithm))

    def _use(self, setup: Setup) -> None:
        self._setup = setup
        self.parameters.show_setup(setup, self._world)
        self._check()

    def _read_again(self) -> None:
        self._work.forget_contents()
        self._check()

    def _check(self) -> None:
        order = self._orders[self.order.currentIndex()]
        self._future = self._work.start(self._world, self._setup, order)
        self.outcome, self._polls = None, 0
        self._timer.start()

    def _collect(self) -> None:
        self._polls += 1
        if self._future is None or not self._future.done():
            if self._polls == POLLS_BEFORE_SAYING_SO:
                self.verdict.say(tr("Checking…"), True)
                self._draw()
            return
        self._timer.stop()
        try:
            self.outcome = self._future.result()
        except InputError as error:
            self.verdict.say(str(error), False)
        else:
            check = self.outcome.check
            words = log_verdict(check) if isinstance(check, LogCheck) else table_verdict(check)
            self.verdict.show_verdict(words, check.ok)
        self._draw()

    def _draw(self) -> None:
        check, scene = self.outcome or (None, Scene(self._world))
        caption = ""
        if isinstance(check, TableCheck):
            caption = tr("Held against {name}", name=check.reference.name)
            if self.layer.current == "exact":
                solution = check.reference.solution
                values = np.where(self._world.acts[:, None], solution.q, np.nan)
                scene = replace(scene, values=values, tried=None, arrows=solution.best, route=())
        elif check is not None and check.fault:
            caption = tr("Your table just before row {row}", row=check.fault.row)
        elif check is not None:
            caption = tr("Your table at the end of the log")
        self._caption.setText(caption)
        self.canvas.set_scene(scene)
