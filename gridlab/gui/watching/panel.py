"""The side panel of a watched script: its verdict, its output, and what gridlab must ask."""

import html
from collections.abc import Mapping

from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QStackedWidget,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gridlab.checking.scripts.method_names import CHECKED_ALGORITHMS
from gridlab.checking.verdict import RESULT_TITLES, SIGNS, Verdict
from gridlab.gui.watching.state import WatchState
from gridlab.gui.widgets.controls import (
    Chooser,
    Form,
    Segmented,
    action_button,
    plain_label,
    scrolling,
)
from gridlab.gui.widgets.flags import IN_THE_PANEL, with_controls
from gridlab.gui.widgets.side_card import SideCard
from gridlab.language import sentences, tr
from gridlab.methods.catalogue import CATALOGUE
from gridlab.pictures.colors import colors, theme_changed
from gridlab.watching.questions import TableUnclear, WorldUnclear

LINES_KEPT = 2000  # of the output
LONGEST_ANSWER = 500  # characters


class WatchPanel(SideCard):
    least_lines, growth = 23, 2.0  # so that the cause and both calculations are in sight

    def __init__(
        self, state: WatchState, actions: Mapping[str, QAction], parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("My script"), parent)
        self._state, self._html = state, ""
        titles = {"verdict": tr("Verdict"), "output": tr("Output"), "python": tr("Python")}
        self.tabs = Segmented(titles, self)
        self.verdict = QTextBrowser(self)
        self.verdict.setAccessibleName(tr("Verdict"))
        self.verdict.document().setDocumentMargin(0)
        self.output = QPlainTextEdit(self, readOnly=True, maximumBlockCount=LINES_KEPT)
        self.output.setAccessibleName(tr("The script's output"))
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.output.setStyleSheet(f'font-family: "{family}"')

        methods = {name: tr(CATALOGUE[name].title) for name in CHECKED_ALGORITHMS}
        self.method = Chooser({"": tr("Guess")} | methods, self)
        self.training, self.table = Chooser({}, self), Chooser({}, self)
        self.step = QLineEdit(self, placeholderText=tr("Found by gridlab"))
        self.answer = QLineEdit(self, placeholderText=tr("Type to the script, then press Enter"))
        self.answer.setAccessibleName(tr("The script's input"))
        self.answer.setMaxLength(LONGEST_ANSWER)
        self.use_world = QPushButton(tr("Use the open world"), self)
        self.python = plain_label("", "muted")
        self.choose_python = QPushButton(tr("Choose a Python…"), self)
        self.own_python = QPushButton(tr("Use gridlab's own"), self)
        self.again = action_button(actions["run_again"], "compact")
        self.stop = action_button(actions["stop_script"], "compact")
        self.go = action_button(actions["show_script"], "compact")
        self._lay_out()
        self.tabs.chosen.connect(self._turn_to)
        self.answer.returnPressed.connect(self._send_answer)
        theme_changed.connect(self.refresh)

    def refresh(self) -> None:
        state = self._state
        if (request := state.request) is None:
            return
        outcome = None if state.is_busy else state.outcome
        refusal = outcome.refusal if outcome else None
        self.tabs.set_current(state.page)
        self._stack.setCurrentWidget(self._pages[state.page])
        self.again.setVisible(not state.is_running)
        self.stop.setVisible(state.is_running)
        self.go.setVisible(bool(state.outcome and state.outcome.playback))
        is_asking = state.page == "output" or bool(self._prompt())
        self.answer.setVisible(state.takes_input and is_asking)
        if not self.method.view().isVisible():
            self.method.set_current(request.setup.algorithm if request.setup else "")
        titles = state.outcome.titles if state.outcome else []
        _offer(self.training, {str(n): f"{n + 1}. {title}" for n, title in enumerate(titles)})
        if not self.training.view().isVisible():
            self.training.set_current(str(state.outcome.chosen if state.outcome else 0))
        names = refusal.names if isinstance(refusal, TableUnclear) else []
        if names:
            _offer(self.table, {name: name for name in names})
            self.table.setCurrentIndex(-1)
        self._form.setRowVisible(self.training, len(titles) > 1)
        self._form.setRowVisible(self.table, bool(names))
        wants_step = outcome is not None and "--step" in f"{outcome.verdict}{refusal}"
        self._form.setRowVisible(self.step, wants_step or bool(request.step))
        if not self.step.hasFocus():
            self.step.setText(request.step)
        self.use_world.setVisible(isinstance(refusal, WorldUnclear))
        self.python.setText(_breakable(request.python or tr("gridlab's own")))
        self.own_python.setEnabled(bool(request.python))
        self._show_text(self._text())
        self._show_output()

    def _show_output(self) -> None:
        if self._state.page != "output":
            return
        text = "\n".join(self._state.progress.shown.split("\n")[-LINES_KEPT:])
        if text != self.output.toPlainText():
            self.output.setPlainText(text)
            self.output.verticalScrollBar().setValue(self.output.verticalScrollBar().maximum())

    def _lay_out(self) -> None:
        self._form = Form()
        self._form.add(tr("Table"), self.table, tr("The variable that holds your values"))
        self._form.add(tr("Step function"), self.step, tr("The function that is your world"))
        self._form.add(tr("Training"), self.training, tr("The script trains more than once"))
        self._form.add(tr("Meant as"), self.method, tr("The method that your script should be"))
        verdict, python = QWidget(self), QWidget(self)
        column = _column(verdict)
        column.addWidget(self.verdict, 1)
        column.addWidget(self.use_world)
        column.addLayout(self._form)

        advice = plain_label(tr("The script runs in this Python, which must have its packages:"))
        column = _column(python)
        for widget in (advice, self.python, self.choose_python, self.own_python):
            column.addWidget(widget)
        column.addStretch()
        for label in (advice, self.python):
            label.setWordWrap(True)

        self._pages = {"verdict": verdict, "output": self.output, "python": scrolling(python)}
        self._stack = QStackedWidget(self)
        for page in self._pages.values():
            self._stack.addWidget(page)
        buttons = QHBoxLayout()
        for button in (self.again, self.stop, self.go):
            buttons.addWidget(button)
        buttons.addStretch()
        self.body.addWidget(self.tabs)
        self.body.addWidget(self._stack, 1)
        self.body.addWidget(self.answer)
        self.body.addLayout(buttons)

    def _send_answer(self) -> None:
        self._state.type(self.answer.text())
        self.answer.clear()

    def _prompt(self) -> str:
        """A line that the script has begun and not ended, as `input` leaves one."""
        last = self._state.progress.text[-300:].rpartition("\n")[2]
        return last.strip() if self._state.is_running and "\r" not in last else ""

    def _turn_to(self, page: str) -> None:
        self._state.page = page
        self.refresh()

    def _show_text(self, text: str) -> None:
        if text != self._html:
            self._html, bar = text, self.verdict.verticalScrollBar()
            scrolled = bar.value() if self._state.is_running else 0
            self.verdict.setHtml(text)
            bar.setValue(scrolled)

    def _text(self) -> str:
        state = self._state
        assert state.request is not None
        name = _paragraph([state.request.path.name], f"color:{colors().muted.name()}")
        if state.is_running:
            return name + self._so_far()
        is_settled = state.outcome is not None and state.outcome.has_wrong_update
        if (state.is_busy and not (is_settled and state.shown_at)) or state.outcome is None:
            return name + _paragraph([tr("Checking…")])
        if state.outcome.verdict is None:
            return name + _paragraph([str(state.outcome.refusal)], "font-weight:600")
        more = _paragraph([tr("Checking the rest…")]) if state.is_busy else ""
        return name + more + _verdict_text(state.outcome.verdict)

    def _so_far(self) -> str:
        reader, outcome = self._state.progress.reader, self._state.outcome
        count = tr("Running…")
        if reader.episodes:
            count = tr("Running: episode {n:,}.", n=reader.episodes)
        elif reader.writes:
            count = tr("Running: update {n:,}.", n=reader.writes)
        text = _paragraph([count]) + _paragraph([self._prompt()], "font-weight:600")
        if outcome is None or outcome.verdict is None:
            return text
        if outcome.has_wrong_update:
            return text + _verdict_text(outcome.verdict)
        return text + _paragraph([tr("No wrong update has been found so far.")])


def _verdict_text(verdict: Verdict) -> str:
    result = f"{SIGNS[verdict.result]} {tr(RESULT_TITLES[verdict.result])}"
    muted = f"color:{colors().muted.name()}"
    sums = "".join(
        f"<p style='margin:3px 0'><span style='{muted}'>{html.escape(label)}:</span> "
        f"{html.escape(text)}</p>"
        for label, text in verdict.sums
    )
    return (
        _paragraph([result], "font-size:large;font-weight:600")
        + _paragraph([verdict.headline], "font-weight:600")
        + sums
        + "".join(_paragraph([text]) for text in verdict.conclusion)
        + _paragraph(verdict.story, muted)
    )


def _paragraph(texts: list[str], style: str = "") -> str:
    text = html.escape(with_controls(sentences(texts), IN_THE_PANEL))
    return f"<p style='margin:3px 0;{style}'>{text}</p>" if text else ""


def _breakable(path: str) -> str:
    return path.replace("/", "/\u200b").replace("\\", "\\\u200b")


def _column(page: QWidget) -> QVBoxLayout:
    column = QVBoxLayout(page)
    column.setContentsMargins(0, 4, 0, 0)
    return column


def _offer(chooser: Chooser, choices: Mapping[str, str]) -> None:
    if [chooser.itemText(row) for row in range(chooser.count())] != list(choices.values()):
        chooser.clear()
        for key, label in choices.items():
            chooser.addItem(label, key)
