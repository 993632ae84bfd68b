"""Opens the files that are not worlds: saved runs, step logs and students' tables."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from gridlab.engine.experience import as_experience
from gridlab.errors import InputError
from gridlab.files.saving import naming
from gridlab.files.step_logs import read_experience
from gridlab.gui.checking import open_check, restore_check
from gridlab.gui.document.filing import FileCommands
from gridlab.gui.running.opening import read_runs_to_show
from gridlab.gui.running.session import Session
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.asking import ask_open_path, complain
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.waiting import read_slowly
from gridlab.language import later, tr
from gridlab.methods.exact import Cancelled

# fmt: off
COMMANDS = (
    Command("learn_from_log", later("Learn from a step &log…"),
            later("Learn from recorded steps, in place of the agent's own")),
    Command("own_steps", later("Learn from the agent's o&wn steps"),
            later("Put the step log away, and start a new run")),
    Command("check", later("&Check my work…"),
            later("Check your own step log, table or script, or a folder of them"), "Ctrl+K"),
)
# fmt: on


class Imports(QObject):
    said = Signal(str)
    run_replaced = Signal()

    def __init__(self, session: Session, filing: FileCommands, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._filing, self._window = session, filing, window
        self.actions = make_actions(COMMANDS, self)
        self.actions["learn_from_log"].triggered.connect(self._ask_for_log)
        self.actions["own_steps"].triggered.connect(self._put_log_away)
        self.actions["check"].triggered.connect(self._ask_for_work)
        session.changed.connect(self._enable)
        self._enable()
        QTimer.singleShot(0, self, lambda: restore_check(session.document, window))

    def open_other(self, path: Path, kind: str) -> None:
        self._attempt(self._open_run if kind == "run" else self._check, path)

    def _attempt(self, take: Callable[[Path], None], path: Path | None) -> None:
        try:
            if path is not None:
                with suppress(Cancelled):
                    take(path)
        except InputError as error:
            complain(self._window, str(error))

    def _enable(self) -> None:
        moment = self._session.moment
        self.actions["own_steps"].setEnabled(moment is not None and moment.frame.is_from_log)

    def _ask_for_log(self) -> None:
        filters = tr("Step logs") + " (*.csv *.tsv *.txt);;" + tr("All files") + " (*)"
        self._attempt(
            self._learn_from, ask_open_path(self._window, tr("Learn from a step log"), filters)
        )

    def _ask_for_work(self) -> None:
        open_check(None, self._session.document, self._window)

    def _learn_from(self, path: Path) -> None:
        document = self._session.document
        steps = read_slowly(partial(read_experience, path, document.world), self._window)
        with naming(path):
            for setup in document.setups:
                as_experience(document.world, setup, steps)
        if not self._filing.may_drop_run():
            return
        self._session.send(lambda controller: controller.learn_from(steps), "halt")
        self.run_replaced.emit()
        self.said.emit(tr("Read {n:,} steps. Step or play to learn from them.", n=len(steps)))

    def _put_log_away(self) -> None:
        if self._filing.may_drop_run():
            self._session.send(lambda controller: controller.learn_from(None), "halt")

    def _check(self, path: Path) -> None:
        open_check(path, self._session.document, self._window)

    def _open_run(self, path: Path) -> None:
        runs, contents = read_slowly(partial(read_runs_to_show, path), self._window)
        self._session.open_with(*runs)
        if self._filing.open_contents(contents):
            preferences.add_recent_file(path)
            self.run_replaced.emit()
            self.said.emit(tr("Opened {name}", name=path.name))
        self._session.open_with()
