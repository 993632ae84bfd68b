"""The commands that watch a script, and what they do to the document and the run."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from gridlab.engine.stages import StepStages
from gridlab.files.contents import WorldFile
from gridlab.gui.document.filing import FileCommands
from gridlab.gui.document.origin import Origin
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.session import Session
from gridlab.gui.watching.panel import WatchPanel
from gridlab.gui.watching.state import WatchState
from gridlab.gui.widgets.asking import ButtonRole, ask, ask_open_path
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.python_choice import choose_python, chosen_python
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import later, tr
from gridlab.methods.setup import Setup
from gridlab.watching.playback import Playback
from gridlab.watching.request import WatchRequest
from gridlab.watching.running import WATCHED_SUFFIXES

POLL_MS = 100

# fmt: off
COMMANDS = (
    Command("watch_script", later("Watch m&y script…"),
            later("Run your own script or notebook, and step through what it did"), "Ctrl+Shift+W"),
    Command("run_again", later("Run my script a&gain"),
            later("Run the watched script again, as it is now saved"), "Ctrl+Shift+A",
            later("Run again")),
    Command("stop_script", later("Stop my script"),
            later("Stop the script, and check what it has done so far"), short=later("Stop")),
    Command("show_script", later("Show my script's run"),
            later("Go to the first wrong update, or else to the end"), short=later("Show")),
)
# fmt: on


class Watcher(QObject):
    panel_wanted = Signal(bool)
    run_replaced = Signal()

    def __init__(self, session: Session, filing: FileCommands, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._filing, self._window = session, filing, window
        self.state = ViewState.of(session.document).get(WatchState)
        self.actions = make_actions(COMMANDS, self)
        self.panel = WatchPanel(self.state, self.actions, window)
        self._timer = QTimer(self, interval=POLL_MS)
        self._steps_shown: tuple[int | None, ...] = (self.state.shown_at,)  # the last two
        self._connect()
        self._refresh()

    def open(self, path: Path) -> None:
        """Asks before it runs anything."""
        request = WatchRequest(path, python=chosen_python())
        answers = {
            "no": (tr("Cancel"), ButtonRole.RejectRole),
            "run": (tr("Run it"), ButtonRole.AcceptRole),
        }
        question = tr("Run {name} and watch it?", name=path.name)
        warning = tr(
            "A script runs with your own rights: it can read, change and delete your files. Run "
            "only code that you trust."
        )
        if not request.runs_code or ask(self._window, question, warning, answers) == "run":
            self.start(request)

    def start(self, request: WatchRequest) -> None:
        if self._filing.may_drop_run():
            self.state.index, self.state.page = None, "verdict"
            self._run(request)

    def _connect(self) -> None:
        actions, panel = self.actions, self.panel
        actions["watch_script"].triggered.connect(self._ask_for_script)
        actions["run_again"].triggered.connect(lambda: self._run_again())
        actions["stop_script"].triggered.connect(self.state.stop)
        actions["show_script"].triggered.connect(self._show_run)
        panel.dismissed.connect(self._put_away)
        panel.method.chosen.connect(self._choose_method)
        panel.training.chosen.connect(self._choose_training)
        panel.table.chosen.connect(self._choose_table)
        panel.step.editingFinished.connect(self._choose_step)
        panel.use_world.clicked.connect(self._use_the_open_world)
        panel.choose_python.clicked.connect(self._ask_for_python)
        panel.own_python.clicked.connect(self._use_own_python)
        self._timer.timeout.connect(self._poll)

    def _ask_for_script(self) -> None:
        filters = tr("Scripts and notebooks") + f" (*{' *'.join(WATCHED_SUFFIXES)})"
        if path := ask_open_path(self._window, tr("Watch my script"), filters):
            self.open(path)

    def _run(self, request: WatchRequest) -> None:
        self.state.hint = self._session.document.world
        self.state.start(request)
        self.state.is_shown = True
        self.panel_wanted.emit(True)
        self.run_replaced.emit()
        self._refresh()

    def _run_again(self, **changes: object) -> None:
        assert self.state.request is not None
        if self._filing.may_drop_run():
            self._run(replace(self.state.request, **changes))  # type: ignore[arg-type]

    def _put_away(self) -> None:
        self.state.is_shown = False
        self.state.close()
        self._refresh()

    def _choose_method(self, algorithm: str) -> None:
        self._change(setup=Setup.of(algorithm) if algorithm else None)

    def _choose_training(self, index: str) -> None:
        self.state.index = int(index)
        self._change()

    def _choose_table(self, name: str) -> None:
        self._run_again(table=name)

    def _choose_step(self) -> None:
        name = self.panel.step.text().strip()
        if self.state.request and name != self.state.request.step:
            self._run_again(step=name)

    def _use_the_open_world(self) -> None:
        self._change(world=self._session.document.world)

    def _ask_for_python(self) -> None:
        filters = tr("Python") + " (python*);;" + tr("All files") + " (*)"
        if path := ask_open_path(self._window, tr("Choose a Python"), filters):
            self._use_python(str(path))

    def _use_own_python(self) -> None:
        self._use_python("")

    def _use_python(self, python: str) -> None:
        choose_python(python)
        self.state.page = "verdict"
        self._run_again(python=python or None)

    def _change(self, **changes: object) -> None:
        self.state.change(**changes)
        self._refresh()

    def _poll(self) -> None:
        state = self.state
        if not self._window.isVisible():  # another window has taken over
            return
        is_new = state.poll()
        if is_new and state.run and state.run.ending == "failed" and state.run.events.is_empty:
            state.page = "output" if "ModuleNotFound" not in state.run.problem else "verdict"
        self._refresh()
        if is_new and (not state.is_running or self._is_following()):
            self._timer.stop()  # a question may come, and keeps the event loop going
            self._show_run()
            self._refresh()

    def _is_following(self) -> bool:
        """Until the user goes to another step of the record, or begins a run of gridlab's."""
        state, moment = self.state, self._session.moment
        has_wrong_update = state.outcome is not None and state.outcome.has_wrong_update
        if state.shown_at is not None and moment and moment.snapshot.t not in self._steps_shown:
            state.may_follow = False
        return state.may_follow or has_wrong_update

    def _refresh(self) -> None:
        state = self.state
        self.actions["run_again"].setEnabled(state.request is not None)
        self.actions["stop_script"].setEnabled(state.is_running)
        self.actions["show_script"].setEnabled(bool(state.outcome and state.outcome.playback))
        self.panel.refresh()
        (self._timer.start if state.is_busy else self._timer.stop)()

    def _show_run(self) -> None:
        state, session, document = self.state, self._session, self._session.document
        if state.outcome is None or state.outcome.playback is None:
            session.send(_put_away_any_record)
            return
        run = state.outcome.playback.fork()
        run.seek(run.pause_at or run.history().end)
        is_the_users = document.path is not None or Origin.of(document).has_work
        is_open = document.world == run.world and document.contents.second is None
        if is_open and (is_the_users or state.shown_at is not None):
            if is_shown := self._filing.may_drop_run():
                if is_the_users or not state.is_running:
                    document.edit_setup(run.setup)
                session.send(lambda controller: controller.show(run), "halt")
        else:
            session.open_with(run)
            is_shown = self._filing.open_contents(WorldFile(run.world, (run.setup,)))
            session.open_with(None)
        state.may_follow &= is_shown
        if is_shown:
            self._steps_shown = state.shown_at, run.t
            state.shown_at = run.t
            session.send(partial(_turn_to_the_wrong_update, run))
        if not state.is_running:
            self.panel_wanted.emit(True)
            self.run_replaced.emit()


def _put_away_any_record(controller: RunController) -> None:
    """An earlier one would be taken for that of the script as it is now."""
    if isinstance(controller.run, Playback):
        controller.learn_from(None)


def _turn_to_the_wrong_update(run: Playback, controller: RunController) -> None:
    """Monte Carlo makes many in one step."""
    if controller.run is not run or not run.pause_at:
        return
    notes, wrong = run.snapshot().notes, run.wrong_update
    if notes and wrong is not None and (stages := StepStages(notes).one_by_one):
        controller.show_stage(stages[wrong])
