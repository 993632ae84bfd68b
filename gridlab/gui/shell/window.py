"""The main window. It only assembles the parts."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QStatusTipEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QMainWindow,
    QMenu,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from gridlab.files.worlds import read_built_in
from gridlab.gui.compare import CompareView
from gridlab.gui.document.filing import FileCommands
from gridlab.gui.document.origin import Origin
from gridlab.gui.editor import ask_new_world
from gridlab.gui.learn.exports import Exports
from gridlab.gui.learn.imports import Imports
from gridlab.gui.learn.run_commands import COMMANDS as RUN_COMMANDS
from gridlab.gui.learn.run_saving import RunSaving
from gridlab.gui.learn.view import LearnView
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.session import Session
from gridlab.gui.shell.help import make_help
from gridlab.gui.shell.lesson_panel import LessonPanel
from gridlab.gui.shell.menus import add_choices, build_menus, list_built_ins, undo_actions
from gridlab.gui.shell.status import StatusBar
from gridlab.gui.watching.watcher import Watcher
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.asking import complain
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import GAP, Card, Notice, action_button
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import later, sentences, tr
from gridlab.methods.setup import Setup
from gridlab.pictures.translation import LANGUAGE_NAMES

USUAL_SIZE = QSize(1480, 860)
FRAME = QSize(0, 44)  # room for the title bar and the lower edge, which are not known beforehand

# fmt: off
COMMANDS = (
    Command("learn", later("&Learn"), later("One run, closely"), "Ctrl+1", checkable=True),
    Command("compare", later("&Compare"), later("Many runs, side by side"), "Ctrl+2",
            checkable=True),
    Command("lesson", later("L&esson"), later("Show this file's lesson"), "Ctrl+L", checkable=True),
    Command("presentation", later("Presentation m&ode"),
            later("The full screen and large type, for a projector"),
            "F11; Ctrl+Shift+P", checkable=True),
    Command("quit", later("&Quit"), later("Close gridlab"), "Ctrl+Q"),
)
# fmt: on


class Look(NamedTuple):
    theme: str
    language: str
    is_presenting: bool


class MainWindow(QMainWindow):
    look_wanted = Signal(object)

    def __init__(self, session: Session, look: Look, language: str) -> None:
        """`language` is a code such as "en", also where `look` says "system"."""
        super().__init__()
        self.look = look
        self.session, self.document, self.language = session, session.document, language
        self.filing = FileCommands(self.document, self, lambda: ask_new_world(self))
        self.run_saving = RunSaving(session, self)
        self.filing.may_drop_run = self.run_saving.may_drop
        self.learn = LearnView(session, self)
        self.status = StatusBar(session, self.learn.bar.position, self)
        self.compare = CompareView(self.document, self)
        self.lesson = LessonPanel(self.document, language, self)
        self.assumptions = Notice("info", self)
        self.imports = Imports(session, self.filing, self)
        self.watcher = Watcher(session, self.filing, self)
        self.learn.add_panel("script", self.watcher.panel, tr("My script"))
        self.learn.show_panel("script", self.watcher.state.is_shown)
        self.exports = Exports(session, self.learn, self)
        self.commands: dict[str, QAction] = {
            **make_actions(COMMANDS, self),
            **undo_actions(self.document.undo_stack, self),
            **self.learn.commands,
            **self.compare.commands,
            **self.filing.actions,
            **self.imports.actions,
            **self.watcher.actions,
            **self.exports.actions,
            **self.run_saving.actions,
        }
        self.commands["presentation"].setChecked(look.is_presenting)
        self._lay_out()
        self.commands |= make_help(self)
        own_menus = {"recent": self.filing.recent_menu, "tiles": self.learn.editor.tile_menu}
        menus = build_menus(self, self.commands, own_menus)
        self._fill_menus(menus)
        self._connect()
        self.setAcceptDrops(True)
        if not self.restoreGeometry(preferences.geometry()):
            self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize() - FRAME))
        self._lesson_switches: tuple[str, ...] = ()
        self._show_document()
        self._keep_switches()
        self.learn.restore()
        self.learn.map.canvas.setFocus()

    def open_built_in(self, name: str, folder: str = "worlds") -> None:
        contents = read_built_in(name, folder)
        if folder == "worlds":
            contents = contents.keeping_method(self.document.setup.algorithm)
        self.filing.open_contents(contents)

    def ask_for_look(self, field: str, value: Any) -> None:
        self.look_wanted.emit(self.look._replace(**{field: value}))

    def present(self) -> None:
        """Shows the window in the way that its look asks for."""
        if self.look.is_presenting:
            self.showFullScreen()
        else:
            self.show()

    def keep_geometry(self) -> None:
        if not self.look.is_presenting:
            preferences.set_geometry(self.saveGeometry())

    def retire(self) -> None:
        """Closes without asking about unsaved work, since another window takes over."""
        self.hide()
        self.deleteLater()

    def event(self, event: QEvent) -> bool:
        # A button has its tooltip, and must not hide the run's state for as long as it is hovered.
        if isinstance(event, QStatusTipEvent) and not QApplication.activePopupWidget():
            self.statusBar().clearMessage()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.look.is_presenting:
            self.commands["presentation"].trigger()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.filing.may_discard():
            event.ignore()
            return
        self.keep_geometry()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path, *others = (
            Path(it.toLocalFile()) for it in event.mimeData().urls() if it.isLocalFile()
        )
        event.acceptProposedAction()
        # A dialog opened now would hold up the program that the file came from.
        QTimer.singleShot(0, self, lambda: self._open_dropped(path, len(others)))

    def _open_dropped(self, path: Path, others: int) -> None:
        self.filing.open_path(path)
        if others:
            self.status.say(tr("Only {name} was opened. Drop one file at a time.", name=path.name))

    def _lay_out(self) -> None:
        self._views, self._bars = QStackedWidget(self), QStackedWidget(self)
        for view in (self.learn, self.compare):
            self._views.addWidget(view)
            self._bars.addWidget(view.bar)
        top, bar = Card("", self), QHBoxLayout()
        bar.setSpacing(2)
        group = QActionGroup(self)
        for key in ("learn", "compare"):
            bar.addWidget(action_button(group.addAction(self.commands[key])))
        bar.addSpacing(20)
        bar.addWidget(self._bars, 1)
        top.body.setContentsMargins(12, 5, 12, 5)
        top.body.addLayout(bar)
        row = QHBoxLayout()
        row.addWidget(self._views, 1)
        row.addWidget(self.lesson)
        self.setCentralWidget(centre := QWidget(self))
        column = QVBoxLayout(centre)
        column.setContentsMargins(GAP, 2, GAP, 0)
        column.setSpacing(GAP)
        column.addWidget(top)
        column.addWidget(self.assumptions)
        column.addLayout(row, 1)
        self.setStatusBar(self.status)
        if self.look.is_presenting:  # large type leaves these no room elsewhere
            for key in ("walk", "second_agent", "settings"):
                self.status.addPermanentWidget(action_button(self.commands[key], "slim"))
        self.assumptions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def _fill_menus(self, menus: Mapping[str, QMenu]) -> None:
        for folder in ("examples", "lessons"):
            list_built_ins(menus[folder], folder, self.language, self.open_built_in)
        themes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        languages = {"system": tr("As the system"), **LANGUAGE_NAMES}
        for key, choices in (("theme", themes), ("language", languages)):
            add_choices(
                menus[key], choices, getattr(self.look, key), partial(self.ask_for_look, key)
            )

    def _connect(self) -> None:
        commands = self.commands
        self.document.opened.connect(self._show_document)
        self.document.filed.connect(self._show_title)
        self.document.changed.connect(self._show_title)
        commands["compare"].toggled.connect(self._show_view)
        commands["settings"].toggled.connect(self.compare.show_settings)
        commands["lesson"].toggled.connect(self.lesson.setVisible)
        commands["presentation"].toggled.connect(partial(self.ask_for_look, "is_presenting"))
        commands["quit"].triggered.connect(self.close)
        for command in RUN_COMMANDS:
            commands[command.key].triggered.connect(self._show_learn)
        commands["run_comparison"].triggered.connect(commands["compare"].trigger)
        self.learn.world_panel.built_in_chosen.connect(self.open_built_in)
        self.lesson.dismissed.connect(commands["lesson"].toggle)
        self.lesson.revealed.connect(self.learn.map.canvas.setFocus)
        self.lesson.chosen.connect(self._open_lesson)
        self.compare.open_in_learn.connect(self._open_in_learn)
        self.filing.saved.connect(self._offer_to_save_the_run)
        self.filing.other_file.connect(self.imports.open_other)
        self.session.failed.connect(self._report_failure)
        self.imports.run_replaced.connect(self._show_learn)
        self.filing.script_file.connect(self.watcher.open)
        self.watcher.run_replaced.connect(self._show_learn)
        self.watcher.panel_wanted.connect(partial(self.learn.show_panel, "script"))
        self.exports.begun.connect(self._show_learn)
        self.run_saving.said.connect(self.status.say)
        speakers = (self.session, self.filing, self.compare, self.exports, self.imports)
        for signal in (*(it.said for it in speakers), self.learn.editor.refused):
            signal.connect(self.status.say)

    def _keep_switches(self) -> None:
        switches = {key: it for key, it in self.commands.items() if key != "presentation"}
        # The view comes last, since the Run menu's switches bring Learn forward.
        views = {key: switches.pop(key) for key in ("learn", "compare")}
        for actions in (switches, views):
            ViewState.of(self.document).keep_switches(actions)

    def _show_document(self) -> None:
        contents = self.document.contents
        self.assumptions.say(sentences(contents.assumptions))
        self.commands["lesson"].setEnabled(contents.lesson is not None)
        self.commands["lesson"].setChecked(contents.lesson is not None)
        self.lesson.setVisible(contents.lesson is not None)
        for key in self._lesson_switches:  # such as Drive: they end with their lesson
            if key in self.commands:
                self.commands[key].setChecked(False)
        self._lesson_switches = contents.lesson.show if contents.lesson else ()
        if contents.lesson:
            self.learn.show_only(contents.lesson.show)
        view = contents.lesson and contents.lesson.view
        is_comparing = self.commands["compare"].isChecked() and contents.lesson is None
        view = view or ("compare" if contents.experiment or is_comparing else "learn")
        self.commands[view].setChecked(True)
        self._show_title()

    def _show_title(self) -> None:
        origin = Origin.of(self.document)
        self.setWindowTitle(f"{origin.name.replace('[*]', '[*][*]')}[*] – gridlab")
        self.setWindowModified(origin.has_work)
        if self.document.path and self.document.path.suffix.lower() == ".toml":
            self.assumptions.say("")  # the file now states every rule

    def _show_view(self, is_comparing: bool) -> None:
        self._views.setCurrentIndex(is_comparing)
        self._bars.setCurrentIndex(is_comparing)
        self.status.show_run(not is_comparing)
        # Play's keys start whichever view is shown.
        giver, taker = self.commands["play"], self.commands["run_comparison"]
        if not is_comparing:
            giver, taker = taker, giver
        taker.setShortcuts(giver.shortcuts())
        giver.setShortcuts([])
        if is_comparing:
            self.session.pause()

    def _show_learn(self) -> None:
        self.commands["learn"].setChecked(True)

    def _open_lesson(self, name: str) -> None:
        self.open_built_in(name, "lessons")

    def _open_in_learn(self, setup: Setup) -> None:
        if not self.run_saving.may_drop():
            return
        self.document.edit_setup(setup)
        self.session.send(RunController.reset, "halt")
        self.session.send(RunController.race)
        self._show_learn()

    def _offer_to_save_the_run(self, name: str) -> None:
        moment, origin = self.session.moment, Origin.of(self.document)
        if moment and moment.frame.end:
            is_first_time, origin.has_offered_run = not origin.has_offered_run, True
            self.run_saving.offer_after_saving(name, is_first_time)

    def _report_failure(self, message: str) -> None:
        # Later, so that the session's timer is not held up inside the dialog.
        QTimer.singleShot(0, self, lambda: complain(self, message))
