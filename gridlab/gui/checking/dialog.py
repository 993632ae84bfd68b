"""The window in which a table or a log is checked. It follows the open world."""

import traceback
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gridlab.checking.check_fitting import fit_text
from gridlab.checking.check_log import LOG_ALGORITHMS, LogCheck
from gridlab.checking.check_table import TableCheck
from gridlab.checking.log_wording import log_verdict
from gridlab.checking.table_wording import table_verdict
from gridlab.errors import InputError
from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.checking.verdict_view import VerdictView
from gridlab.gui.checking.work import Outcome, Work
from gridlab.gui.document.document import Document
from gridlab.gui.widgets.asking import ask_work_path
from gridlab.gui.widgets.controls import Chooser, Form, Segmented, heading, plain_label, scrolling
from gridlab.gui.widgets.parameter_form import ParameterForm
from gridlab.gui.widgets.waiting import read_slowly
from gridlab.language import tr
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.exact import Cancelled
from gridlab.methods.parameters import PARAMETERS
from gridlab.methods.setup import Setup
from gridlab.pictures.map.scene import Scene
from gridlab.world.action_orders import Order, all_orders, order_text

_FOR_TABLES = {"gamma", "epsilon", "initial", "behaviour", "epsilon_decay", "epsilon_end"}
_UNUSED_BY_LOGS = ("episodes", "seed", "max_steps")
POLL_MS, POLLS_BEFORE_SAYING_SO = 20, 10


@dataclass
class Choices:
    """What the user has set. It holds for the next file too; the rest is guessed for each."""

    setup: Setup | None = None
    order: Order | None = None


_choices: WeakKeyDictionary[Document, Choices] = WeakKeyDictionary()


def open_check(path: str | Path, document: Document, parent: QWidget | None) -> QDialog:
    """An open dialog takes the file. Else raises InputError if it cannot be checked."""
    for dialog in parent.findChildren(CheckDialog) if parent else ():
        if dialog.isVisible():
            dialog.open_file(Path(path))
            return dialog
    work = read_slowly(partial(Work, Path(path), document.world), parent)
    dialog = CheckDialog(work, document, parent)
    dialog.show()
    return dialog


class CheckDialog(QDialog):
    def __init__(self, work: Work, document: Document, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self._path, self._document, self._world = work.path, document, document.world
        self._work: Work | None = None  # None after a file was refused
        self._choices, self._setup = _choices.setdefault(document, Choices()), document.setup
        self.outcome: Outcome | None = None  # None while working, or after a refusal
        self._future: Future[Outcome] | None = None
        self._timer, self._polls = QTimer(self, interval=POLL_MS), 0
        self._timer.timeout.connect(self._collect)

        self.algorithm, self.order = Chooser({}, self), Chooser({}, self)
        self._log_form = ParameterForm(self, _UNUSED_BY_LOGS)
        self._table_form = ParameterForm(self, tuple(PARAMETERS.keys() - _FOR_TABLES))
        self.parameters = self._table_form
        self.guessed = plain_label(role="muted")
        self.guessed.setWordWrap(True)
        self.guess = QPushButton(self)
        self.layer = Segmented({"yours": tr("Your table"), "exact": tr("Exact")}, self)
        self.canvas, self.verdict = Canvas(self), VerdictView(self)
        self.next_file = QPushButton(tr("Check another file…"), self)
        self.next_file.setShortcut(QKeySequence("Ctrl+K"))
        self.again = QPushButton(tr("Check again"), self)
        self.again.setToolTip(tr("Read the file again, after you have changed your code"))
        self.close_button = QPushButton(tr("Close"), self)
        self._caption = plain_label(role="muted")
        self._lay_out()

        self.algorithm.chosen.connect(self._switch)
        self.order.chosen.connect(self._choose_order)
        for form in (self._log_form, self._table_form):
            form.fold.set_open(True)
            form.edited.connect(self._choose)
        self.guess.clicked.connect(
            lambda: self._choose(None if self._choices.setup else self._setup)
        )
        self.layer.chosen.connect(self._draw)
        self.next_file.clicked.connect(self._ask_for_file)
        self.again.clicked.connect(lambda: self.open_file(self._path))
        self.close_button.clicked.connect(self.reject)
        document.changed.connect(self._follow)
        self._list_orders()
        self._take(work)

    def open_file(self, path: Path) -> None:
        """A refusal takes the verdict's place, so that the last file's is not mistaken for it."""
        self.raise_()
        with suppress(Cancelled):
            try:
                self._take(read_slowly(partial(Work, path, self._world), self))
            except InputError as error:
                self._clear(path)
                self.verdict.say(str(error), False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if [url.isLocalFile() for url in event.mimeData().urls()] == [True]:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        event.acceptProposedAction()
        # Reading it now would hold up the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.open_file(path))

    def done(self, result: int) -> None:
        self._stop()
        super().done(result)

    def _stop(self) -> None:
        self._timer.stop()
        if self._work:
            self._work.abandon()

    def _ask_for_file(self) -> None:
        if path := ask_work_path(self):
            self.open_file(path)

    def _clear(self, path: Path) -> None:
        self._stop()
        self._path, self._work, self.outcome = path, None, None
        self.setWindowTitle(tr("Check my work: {name}", name=path.name))
        self.verdict.say("", True)
        self._draw()

    def _take(self, work: Work) -> None:
        self._clear(work.path)
        self._work = work
        self.parameters = self._log_form if work.is_log else self._table_form
        self._log_form.setVisible(work.is_log)
        self._table_form.setVisible(not work.is_log)
        self.layer.setVisible(not work.is_log)
        self._check()

    def _lay_out(self) -> None:
        line = self.fontMetrics().height()
        form, panel, buttons = Form(), QWidget(self), QHBoxLayout()
        form.setRowWrapPolicy(Form.RowWrapPolicy.WrapAllRows)
        form.add(tr("Method"), self.algorithm, tr("The method that your code is meant to be"))
        form.add(tr("Action order"), self.order, tr("What your actions 0, 1, 2… stand for"))
        for button in (self.guess, self.next_file, self.again, self.close_button):
            button.setAutoDefault(False)  # Enter belongs to the number being typed
        buttons.addWidget(self.again)
        buttons.addWidget(self.close_button)
        self.verdict.details.setAcceptDrops(False)
        side, left = QVBoxLayout(panel), QVBoxLayout()
        side.setContentsMargins(0, 0, 8, 0)
        side.addWidget(heading(tr("What your code uses")))
        side.addLayout(form)
        for widget in (self._log_form, self._table_form, self.guessed, self.guess):
            side.addWidget(widget)
        side.addStretch()
        settings = scrolling(panel)
        settings.setFixedWidth(15 * line)
        left.addWidget(settings, 1)
        left.addWidget(self.next_file)
        left.addLayout(buttons)

        above, main = QHBoxLayout(), QVBoxLayout()
        above.addWidget(self._caption, 1)
        above.addWidget(self.layer)
        main.addLayout(above)
        main.addWidget(self.canvas, 1)
        main.addWidget(self.verdict)
        self.verdict.setFixedHeight(13 * line)
        layout = QHBoxLayout(self)
        layout.addLayout(left)
        layout.addLayout(main, 1)
        self.resize(self.screen().availableSize().boundedTo(QSize(70 * line, 38 * line)))

    def _list_orders(self) -> None:
        self._orders: list[Order | None] = [None, *all_orders(self._world)]
        self.order.clear()
        for order in self._orders:
            self.order.addItem(order_text(self._world, order) if order else tr("Best fit"))
        if self._choices.order not in self._orders:
            self._choices.order = None
        self.order.setCurrentIndex(self._orders.index(self._choices.order))

    def _follow(self) -> None:
        before, self._world = self._world, self._document.world
        if self._world.moves != before.moves:
            self._list_orders()
        if self._world != before:
            self.canvas.set_scene(Scene(self._world))
            self._check()

    def _switch(self, algorithm: str) -> None:
        self._choose(self._setup.switched_to(algorithm))

    def _choose(self, setup: Setup | None) -> None:
        self._choices.setup = setup
        self._check()

    def _choose_order(self) -> None:
        self._choices.order = self._orders[self.order.currentIndex()]
        self._check()

    def _show(self, setup: Setup) -> None:
        self._setup = setup
        self.algorithm.set_current(setup.algorithm)
        self.parameters.show_setup(setup, self._world)

    def _check(self) -> None:
        if self._work is None:
            return
        is_log, guess = self._work.is_log, self._choices.setup is None
        names = LOG_ALGORITHMS if is_log else [n for n, m in CATALOGUE.items() if m.learns_q]
        if self.algorithm.count() != len(names):
            self.algorithm.clear()
            for name in names:
                self.algorithm.addItem(tr(CATALOGUE[name].title), name)
        setup = self._choices.setup or self._document.setup
        self._show(setup if setup.algorithm in names else setup.switched_to("q-learning"))
        self.guess.setText(tr("Keep these settings") if guess else tr("Guess from the file"))
        self.guessed.setText(
            tr("Guessed from the file. Set what the code was meant to use.")
            if guess
            else tr("Your settings are kept for the next file.")
        )
        self._future = self._work.start(self._world, self._setup, self._choices.order, guess)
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
        except Exception as error:
            traceback.print_exception(error)
            self.verdict.say(f"{type(error).__name__}: {error}", False)
        else:
            check = self.outcome.check
            words = log_verdict(check) if isinstance(check, LogCheck) else table_verdict(check)
            if self._choices.setup is None:
                self._show(check.setup)
                words.story.insert(0, tr("The method and its parameters were guessed."))
            elif fitted := self.outcome.right_for:
                words.story.insert(0, fit_text(self._world, check.setup, fitted))
            self.verdict.show_verdict(words, check.ok)
        self._draw()

    def _draw(self) -> None:
        check, scene = self.outcome[:2] if self.outcome else (None, Scene(self._world))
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
