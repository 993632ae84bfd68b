"""Your turn: holds the run before an update, and has the student work that update out."""

import html
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gridlab.checking.practice.arithmetic import LONGEST
from gridlab.checking.practice.choosing import at_a_first_exercise, at_an_exercise, can_practise
from gridlab.checking.practice.exercises import Exercise, exercise_of
from gridlab.engine.stages import StepStages
from gridlab.engine.wording.notation import number
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import plain_label
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import later, sentences, tr
from gridlab.pictures.colors import colors

COMMAND = Command(
    "your_turn",
    later("&Your turn"),
    later("Hide the next update's result, and work it out yourself"),
    "Ctrl+Shift+Y",
    checkable=True,
)


@dataclass
class _Progress:
    is_on: bool = False
    right: int = 0  # at the first try
    asked: int = 0
    step: object = None  # whose update is being asked about
    answered: int = 0  # of its two questions
    is_solved: bool = False  # whether the answer last checked was the right new value
    typed: str = ""
    checked: tuple[int, str] | None = None  # the question last checked, and the answer to it
    scored: set[object] = field(default_factory=set)  # so that going back earns nothing twice


class YourTurn(QWidget):
    """While `is_asking`, it stands in for the worked update."""

    changed = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._progress = ViewState.of(session.document).get(_Progress)
        self.exercise: Exercise | None = None
        self.action = make_actions([COMMAND], self)[COMMAND.key]
        self.action.setChecked(self._progress.is_on)
        self.sheet = QTextBrowser(self)
        self.sheet.setAccessibleName(tr("The numbers for this update"))
        self.sheet.document().setDocumentMargin(0)
        self.sheet.setMinimumHeight(2 * self.fontMetrics().height())
        self.prompt, self.score = plain_label(), plain_label("", "muted")
        self.score.setWordWrap(True)
        self.answer = QLineEdit(self._progress.typed, self, maxLength=LONGEST)
        self.answer.setPlaceholderText(tr("A number or a sum"))
        self.answer.setAccessibleName(tr("Your answer"))
        self.check, self.reveal = QPushButton(tr("Check")), QPushButton(tr("Show me"))
        for button in (self.check, self.reveal):
            button.setProperty("role", "compact")
        self.next = QPushButton(tr("Next question"), autoDefault=True)
        self.next.setProperty("role", "primary")  # or it outgrows its size on taking the focus
        # As wide for the first question as for the second, so that the panels stand still.
        metrics = self.fontMetrics()
        self.prompt.setMinimumWidth(metrics.horizontalAdvance(f"{tr('New value')} ="))
        self.answer.setMinimumWidth(metrics.horizontalAdvance("−0.00000"))

        row, layout = QHBoxLayout(), QVBoxLayout(self)
        for widget in (self.prompt, self.answer, self.check, self.reveal, self.score, self.next):
            row.addWidget(widget, int(widget in (self.answer, self.score)))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.sheet, 1)
        layout.addLayout(row)

        self.action.toggled.connect(self._switch)
        self.answer.textChanged.connect(partial(setattr, self._progress, "typed"))
        self.answer.returnPressed.connect(self._check)
        self.check.clicked.connect(self._check)
        self.reveal.clicked.connect(self._reveal)
        self.next.clicked.connect(self._ask_for_another)
        session.changed.connect(self._follow)
        session.document.opened.connect(self._put_away)
        self._follow()

    @property
    def is_asking(self) -> bool:
        return self.exercise is not None

    def _switch(self, is_on: bool) -> None:
        self._progress.is_on = is_on
        if is_on:
            self._progress.right = self._progress.asked = 0
            self._progress.checked = None
            self._session.send(_ask_the_first_question)
        else:
            self._session.send(partial(RunController.ask_at, stop=None))
        self._show()

    def _put_away(self) -> None:
        self.action.setChecked(False)

    def _ask_for_another(self) -> None:
        self._progress.checked = None
        self._session.send(partial(RunController.step, is_fine=False))

    def _follow(self) -> None:
        moment, progress, exercise = self._session.moment, self._progress, None
        if moment is not None:
            self.action.setEnabled(can_practise(moment.snapshot.method))
            if not self.action.isEnabled():
                self.action.setChecked(False)
            if moment.frame.is_held and progress.is_on:
                exercise = exercise_of(moment.frame.snapshot)
                step = moment.frame.history.version, moment.snapshot.t, moment.index
                if exercise and step != progress.step:
                    progress.step, progress.answered, progress.checked = step, 0, None
                    self.answer.clear()
        is_new, had_focus = self.exercise is None, self.isAncestorOf(self.window().focusWidget())
        if exercise or self.exercise or self.isHidden() == progress.is_on:
            self.exercise = exercise
            self._show()
        if exercise and is_new:
            self.answer.setFocus()
        elif not (exercise or is_new) and had_focus:
            self.next.setFocus()

    def _check(self) -> None:
        if self.exercise is None:
            return
        judgement = self.exercise.questions[self._progress.answered].judge(self.answer.text())
        self._progress.checked = self._progress.answered, self.answer.text()
        self._progress.is_solved = judgement.result == "right" and self._progress.answered == 1
        if judgement.result != "undecided":
            self._count(judgement.result == "right")
        if judgement.result == "right":
            self._go_on()
        self.answer.selectAll()
        self._show()

    def _reveal(self) -> None:
        self._count(is_right=False)
        self._progress.checked = None
        self._go_on()
        self._show()

    def _count(self, is_right: bool) -> None:
        progress = self._progress
        if (question := (progress.step, progress.answered)) not in progress.scored:
            progress.scored.add(question)
            progress.asked += 1
            progress.right += is_right

    def _go_on(self) -> None:
        self.answer.clear()
        if self._progress.answered == 0:
            self._progress.answered = 1
            self.answer.setFocus()
        elif self.exercise is not None:
            self._session.send(partial(_show_the_solution, place=self.exercise.place))

    def _show(self) -> None:
        exercise, progress = self.exercise, self._progress
        self.setVisible(progress.is_on)
        for widget in (self.sheet, self.prompt, self.answer, self.check, self.reveal):
            widget.setVisible(exercise is not None)
        for widget in (self.score, self.next):
            widget.setVisible(exercise is None)
        score = tr("Score at the first try: {right} of {asked}.", **vars(progress))
        if progress.checked and progress.is_solved:
            score = sentences([tr("Right."), score])
        self.score.setText(score if progress.asked else "")
        if exercise is not None:
            self.prompt.setText(f"{exercise.questions[progress.answered].name} =")
            self.sheet.setHtml(self._as_html(exercise))
        self.changed.emit()

    def _as_html(self, exercise: Exercise) -> str:
        """The feedback comes first, so that it is in sight however little room there is."""
        c, heading = colors(), ""
        solved = [
            (it.name, number(it.answer)) for it in exercise.questions[: self._progress.answered]
        ]
        rows = "".join(
            f"<tr><td style='color:{c.muted.name()};white-space:pre;padding-right:10px'>"
            f"{html.escape(name)}</td><td>{html.escape(text)}</td></tr>"
            for name, text in [*solved, *exercise.givens]
        )
        if self._progress.checked:
            place, answer = self._progress.checked
            result, feedback = exercise.questions[place].judge(answer)
            color = {"right": c.exact, "wrong": c.wrong, "undecided": c.warning}[result].name()
            heading = f"<p style='color:{color};margin:0 0 3px 0'>{html.escape(feedback)}</p>"
        return f"{heading}<table cellspacing=0 cellpadding=0>{rows}</table>"


def _ask_the_first_question(controller: RunController) -> None:
    controller.ask_at(at_an_exercise)
    controller.hold_at(at_a_first_exercise(controller.run.snapshot(with_notes=False)))


def _show_the_solution(controller: RunController, place: int) -> None:
    """At an episode's end a step has many updates, and the last would be the one on show."""
    controller.release()
    if (notes := controller.run.snapshot().notes) and (
        stages := StepStages(notes)
    ).whole.focus != place:
        controller.show_stage(stages.one_by_one[place])
