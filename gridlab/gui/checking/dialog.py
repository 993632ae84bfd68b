"""The window in which a file or a folder is checked. It follows the open world."""

import threading
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMoveEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gridlab.checking.pile import WORK_SUFFIXES, HomeworkMark, homework_in
from gridlab.checking.sheet import check_sheet, write_sheet
from gridlab.checking.work import is_script
from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.gui.checking.findings import CheckedFile, CheckRequest, Shown, examine
from gridlab.gui.checking.pages import Introduction, PileCard, ResultCard
from gridlab.gui.checking.settings import CheckSettings
from gridlab.gui.checking.state import CheckState
from gridlab.gui.document.document import Document
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.asking import ButtonRole, ask, ask_open_path, ask_save_path, complain
from gridlab.gui.widgets.controls import em
from gridlab.gui.widgets.panels import SettingsCard
from gridlab.gui.widgets.python_choice import chosen_python
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import tr
from gridlab.methods.exact.cancelling import stop_if
from gridlab.watching.running import WATCHED_SUFFIXES

POLL_MS = 30


class CheckDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._state = state = ViewState.of(document).get(CheckState)
        geometry, state.is_open = state.geometry, True
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self._document, self._world = document, document.world
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._collect)

        self.settings = CheckSettings(state, self._world)
        self.introduction, self.pile = Introduction(self), PileCard(self)
        self.result_card = ResultCard(self)
        self.verdict, self.canvas = self.result_card.verdict, self.result_card.canvas
        self.result_card.layer.set_current("exact" if state.shows_exact else "yours")
        self.next_file = QPushButton(tr("Check a file…"), self)
        self.next_file.setShortcut(QKeySequence("Ctrl+K"))
        self.next_folder = QPushButton(tr("Check a folder…"), self)
        self.again = QPushButton(tr("Check again"), self)
        self.again.setToolTip(tr("Read the file again, after you have changed your code"))
        self.close_button = QPushButton(tr("Close"), self)
        self._lay_out(parent.size())
        if geometry:
            self.restoreGeometry(geometry)

        self.settings.changed.connect(self._check)
        self.result_card.layer.chosen.connect(self._choose_layer)
        self.pile.files.currentRowChanged.connect(self._select)
        self.pile.save.clicked.connect(self._save_marks)
        self.next_file.clicked.connect(self._ask_for_file)
        self.next_folder.clicked.connect(self._ask_for_folder)
        self.again.clicked.connect(lambda: self.open_path(state.path or Path()))
        self.close_button.clicked.connect(self.reject)
        document.changed.connect(self._follow)
        # Checking again puts the verdicts in this window's language, but must not rerun scripts.
        if state.runs_scripts:
            self._watch()
        else:
            self._check()

    @property
    def outcome(self) -> CheckedFile | None:
        """That of the file that is shown, once it has been checked."""
        state = self._state
        return state.findings[state.selected] if state.selected < len(state.findings) else None

    def open_path(self, path: Path) -> None:
        """A refusal takes the verdict's place, so that the last file's is not mistaken for it."""
        state, refusal = self._state, None
        try:
            files = homework_in(path) if path.is_dir() else [path]
        except InputError as error:
            files, refusal = [], CheckedFile(HomeworkMark(path.name, None, str(error)), Shown())
        # Having agreed to a script, its author need not agree again after each edit.
        is_agreed = state.runs_scripts and files == state.files
        if (runs_scripts := is_agreed or self._may_run(files)) is None:
            return
        state.path, state.files, state.runs_scripts, state.selected = path, files, runs_scripts, 0
        self._check()
        if refusal:
            state.findings.append(refusal)
            self._show()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if [url.isLocalFile() for url in event.mimeData().urls()] == [True]:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        event.acceptProposedAction()
        # A question now would hold up the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.open_path(path))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._state.geometry = self.saveGeometry()

    def moveEvent(self, event: QMoveEvent) -> None:
        super().moveEvent(event)
        self._state.geometry = self.saveGeometry()

    def done(self, result: int) -> None:
        state = self._state
        state.stop()
        state.is_open, state.runs_scripts = False, False
        state.path, state.files, state.findings = None, [], []
        super().done(result)

    def _lay_out(self, window: QSize) -> None:
        cards, buttons = QHBoxLayout(), QHBoxLayout()
        cards.addWidget(SettingsCard(self.settings))
        cards.addWidget(self.pile)
        cards.addWidget(self.introduction, 1)
        cards.addWidget(self.result_card, 1)
        for button in (self.next_file, self.next_folder, self.again, self.close_button):
            button.setAutoDefault(False)  # Enter belongs to the number being typed
            buttons.addWidget(button)
        buttons.insertStretch(3)
        self.next_file.setProperty("role", "primary")
        layout = QVBoxLayout(self)
        layout.addLayout(cards, 1)
        layout.addLayout(buttons)
        # The screen's free room does not allow for the window's own frame.
        room = self.screen().availableSize() - QSize(em(self), 4 * em(self))
        self.resize(room.boundedTo(window).boundedTo(QSize(88, 52) * em(self)))

    def _ask_for_file(self) -> None:
        patterns = " ".join(f"*{it}" for it in (*WORK_SUFFIXES, *WATCHED_SUFFIXES))
        kinds = f"{tr('Step logs, tables and scripts')} ({patterns});;{tr('All files')} (*)"
        if path := ask_open_path(self, tr("Check my work"), kinds):
            self.open_path(path)

    def _ask_for_folder(self) -> None:
        start = str(preferences.last_folder())
        if name := QFileDialog.getExistingDirectory(self, tr("Check my work"), start):
            preferences.set_last_folder(Path(name))
            self.open_path(Path(name))

    def _may_run(self, files: list[Path]) -> bool | None:
        """None if the user cancels."""
        if not (scripts := [it for it in files if is_script(it)]):
            return False
        answers = {"run": (tr("Run"), ButtonRole.AcceptRole)}
        question = tr("Run {name}?", name=scripts[0].name)
        if len(files) > 1:
            answers = {"leave": (tr("Leave them out"), ButtonRole.ActionRole), **answers}
            question = tr("Scripts in this folder: {count:,}. Run them?", count=len(scripts))
        detail = tr(
            "A script runs with your own rights. It can read, change or delete your files, so run "
            "only one that you trust."
        )
        answer = ask(self, question, detail, answers)
        return None if answer is None else answer == "run"

    def _save_marks(self) -> None:
        state = self._state
        if path := ask_save_path(self, tr("Save the marks"), "CSV (*.csv)", "marks.csv"):
            try:
                check_sheet(path, state.files)
                write_sheet(path, (it.mark.as_row() for it in state.findings))
            except InputError as error:
                complain(self, str(error))

    def _follow(self) -> None:
        before, self._world = self._world, self._document.world
        if self._world != before:
            self.settings.set_world(self._world)
            self._check()

    def _check(self) -> None:
        state = self._state
        state.stop()
        findings: list[CheckedFile] = []
        state.findings, state.job, files = findings, None, state.files
        request = CheckRequest(
            self._world,
            state.setup,
            state.guesses_method,
            state.order,
            state.runs_scripts,
            chosen_python(),
        )
        if state.path and files:
            folder = state.path if files != [state.path] else state.path.parent

            def work(stop: threading.Event) -> None:
                for path in files:
                    stop_if(stop.is_set)
                    findings.append(examine(folder, path, request, stop.is_set))

            state.job = Job("check", work)
        self._watch()

    def _watch(self) -> None:
        state = self._state
        title = tr("Check my work: {name}", name=state.path.name) if state.path else ""
        self.setWindowTitle(title or tr("Check my work"))
        self.introduction.setVisible(state.path is None)
        self.result_card.setVisible(state.path is not None)
        self.again.setVisible(state.path is not None)
        self.pile.setVisible(bool(state.files) and state.files != [state.path])
        self.pile.files.clear()
        self._show()
        self._timer.start()
        self._collect()

    def _collect(self) -> None:
        state = self._state
        if state.job is None or state.job.done():
            self._timer.stop()
        self.pile.show_marks([it.mark for it in state.findings], len(state.files))
        if self.pile.files.currentRow() < 0 and state.selected < self.pile.files.count():
            self.pile.files.setCurrentRow(state.selected)

    def _select(self, row: int) -> None:
        if row >= 0:
            self._state.selected = row
            self._show()

    def _choose_layer(self, layer: str) -> None:
        self._state.shows_exact = layer == "exact"
        self._show()

    def _show(self) -> None:
        self.result_card.show_finding(self.outcome, self._world)
        if self.outcome:
            self.settings.show_found(self.outcome.shown.setup)
