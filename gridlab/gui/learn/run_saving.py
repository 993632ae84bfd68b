"""File > Save run, and the question that comes before a trained run is dropped."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from gridlab.errors import InputError
from gridlab.files.saved_runs import write_runs
from gridlab.gui.running.session import Session
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.asking import ButtonRole, ask, ask_save_path, complain
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.view_state import ViewState
from gridlab.gui.widgets.waiting import wait_for
from gridlab.language import later, tr
from gridlab.methods.exact import Cancelled

COMMAND = Command(
    "save_run",
    later("Save r&un…"),
    later("Save the trained run with its whole past, to go on with later"),
)


@dataclass
class RunQuestion:
    is_wanted: bool = True  # until the user says not to ask again


class RunSaving(QObject):
    said = Signal(str)

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._question = ViewState.of(session.document).get(RunQuestion)
        self.actions = make_actions([COMMAND], self)
        self.actions[COMMAND.key].triggered.connect(self.save)

    def may_drop(self) -> bool:
        """For whatever replaces the runs with no Undo. It saves them, if that is the answer."""
        session = self._session
        if not (self._question.is_wanted and session.has_unsaved_run):
            return True
        session.pause()
        stop_asking = QCheckBox(tr("Do not ask again until gridlab is closed"))
        stop_asking.toggled.connect(lambda is_on: setattr(self._question, "is_wanted", not is_on))
        answer = ask(
            self._window,
            tr("Save the trained run first?"),
            tr("What the agent has learned will be lost otherwise."),
            {
                "save": (tr("Save run…"), ButtonRole.AcceptRole),
                "discard": (tr("Don't save"), ButtonRole.DestructiveRole),
            },
            stop_asking,
        )
        if answer == "discard":
            session.mark_run_as_kept()
        return self.save() if answer == "save" else answer == "discard"

    def save(self) -> bool:
        session, document = self._session, self._session.document
        session.pause()
        name, filters = f"{document.setup.algorithm}.gridrun", tr("Saved run (*.gridrun)")
        path = ask_save_path(self._window, self.actions[COMMAND.key].iconText(), filters, name)
        if path is None:
            return False
        contents = document.contents.with_setup(document.setup)
        writing = session.do_with_runs(lambda runs: write_runs(path, runs, contents))
        try:
            wait_for(writing, self._window, tr("Saving…"))
        except Cancelled:
            session.pause()
            return False
        except InputError as error:
            complain(self._window, str(error))
            return False
        session.mark_run_as_kept()
        preferences.add_recent_file(path)
        self.said.emit(tr("Saved {name}", name=path.name))
        return True

    def offer_after_saving(self, name: str, is_first_time: bool) -> None:
        """For when the world has been saved as `name`."""
        news = tr("Saved {name}. What the agent has learned is not in that file.", name=name)
        self.said.emit(news)
        answers = {
            "save": (tr("Save the run too…"), ButtonRole.AcceptRole),
            "no": (tr("Not now"), ButtonRole.RejectRole),
        }
        detail = tr("File > Save run keeps it, with all its past.")
        if is_first_time and ask(self._window, news, detail, answers) == "save":
            self.save()
