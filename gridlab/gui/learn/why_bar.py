"""The line that ends a run: whether it has learned, why not, and a remedy to try."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from gridlab.analysis.why.causes import Evidence, FailureCause, cause_of
from gridlab.analysis.why.outcome import Outcome, Standard, outcome_of, rounded, worth_of
from gridlab.analysis.why.remedies import Remedy, advice, find_remedy
from gridlab.engine.background import Job
from gridlab.gui.running.moment import Moment
from gridlab.gui.widgets.line import MessageLine
from gridlab.language import sentences, tr
from gridlab.methods.exact.cancelling import Poll
from gridlab.pictures.scene import Flag
from gridlab.world.grid import World

POLL_MS = 30


class _Judged(NamedTuple):
    moment: Moment
    outcome: Outcome
    worth: float  # of its greedy policy
    evidence: Evidence

    @property
    def can_be_explained(self) -> bool:
        """Causes and remedies are those of an agent that chooses its own steps."""
        return not self.outcome.has_learned and self.moment.frame.source == "own"


class WhyBar(QWidget):
    """Takes no room until a run has ended. All its thinking is done on another thread."""

    marks_changed = Signal()
    why_asked = Signal()
    remedy_chosen = Signal(object, int)  # a Setup, and the index of its run

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.flags: tuple[Flag, ...] = ()
        self._judged: list[_Judged] = []
        self._subject: _Judged | None = None  # the run that Why? is about
        self._focus = 0
        self.line, self.button = MessageLine("", self), QPushButton(tr("Why?"), self)
        self._job: Job[Any] | None = None
        self._when_done: Callable[[Any], None] = self._show_ending
        self._when_pressed: Callable[[], None] = self.clear
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._collect)
        # A click must not take the focus, which would jump elsewhere when the bar goes.
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.clicked.connect(self._press)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line, 1)
        row.addWidget(self.button, 0, Qt.AlignmentFlag.AlignVCenter)
        self.hide()

    @property
    def is_working(self) -> bool:
        return self._job is not None

    @property
    def index(self) -> int:
        """Of the run that Why? is about."""
        return self._subject.moment.index if self._subject else 0

    def show_end(
        self, moments: Sequence[Moment], first_world: World | None = None, asks_why: bool = False
    ) -> None:
        """`first_world` is where a new run would begin, if the world has scheduled changes.
        `asks_why` goes straight on to the cause."""
        self.clear()
        self._first_world, self._asks_why = first_world, asks_why
        ends = [(it, it.frame.history.lengths.copy()) for it in moments]
        if ends:
            self._start(lambda poll: [_judge(*end, poll) for end in ends], self._show_ending)

    def set_focus(self, index: int) -> None:
        """Where neither of a pair has learned, Why? is about the one in focus."""
        self._focus, before = index, self._subject
        if before is not None and self._choose_subject() is not before:
            self._drop_job()
            self._mark(())
            self._asks_why = False
            self._show_ending(self._judged)

    def clear(self) -> None:
        self._drop_job()
        self.hide()
        self.line.say("", "")
        self._mark(())
        self._judged, self._subject = [], None

    def stop(self) -> None:
        self._drop_job(wait=1)

    def _choose_subject(self) -> _Judged | None:
        failed = (it for it in self._judged if it.can_be_explained)
        return min(failed, key=lambda it: it.moment.index != self._focus, default=None)

    def _show_ending(self, judged: list[_Judged]) -> None:
        self._judged = judged
        self._subject = subject = self._choose_subject()
        role = "info" if all(it.outcome.has_learned for it in judged) else "warning"
        if subject is None:
            self._say(_closing_words(judged), role)
        elif self._asks_why:
            self._find_cause()
        else:
            button, tip = tr("Why?"), tr("Find the cause, and try a few changes on other seeds")
            if sum(it.can_be_explained for it in judged) > 1:
                button = tr("Why not {letter}?", letter=subject.moment.letter)
            self._say(_closing_words(judged), role, button, tip, self._find_cause)

    def _find_cause(self) -> None:
        assert self._subject is not None
        evidence = self._evidence = self._subject.evidence
        self.why_asked.emit()
        self._start(lambda _: cause_of(evidence), self._show_cause)

    def _cause_with(self, more: str = "") -> str:
        assert self._subject is not None
        return _lettered(self._subject.moment, sentences([self._cause.text, more]))

    def _show_cause(self, cause: FailureCause) -> None:
        self._cause = cause
        self._mark((Flag(cause.label, cause.cells),))
        self._find_remedy()

    def _find_remedy(self) -> None:
        asked = self._evidence, self._cause, self._first_world
        text = self._cause_with(tr("Trying changes on other seeds…"))
        self._say(text, "warning", tr("Cancel"), tr("Stop trying changes"), self._cancel)
        self._start(lambda cancelled: find_remedy(*asked, cancelled), self._show_remedy)

    def _cancel(self) -> None:
        self._drop_job()
        tip = tr("Try a few changes on other seeds")
        self._say(self._cause_with(), "warning", tr("Find a remedy"), tip, self._find_remedy)

    def _show_remedy(self, remedy: Remedy | None) -> None:
        text = self._cause_with(advice(self._cause, remedy))
        if remedy is None:
            self._say(text, "warning")
        else:
            tip = tr("Make these changes, and run again from the start")
            self._remedy = remedy
            self._say(text, "warning", tr("Try it"), tip, self._try_it)

    def _try_it(self) -> None:
        index = self.index
        self.clear()
        self.remedy_chosen.emit(self._remedy.setup, index)

    def _say(
        self,
        text: str,
        role: str,
        button: str = "",
        tip: str = "",
        when_pressed: Callable[[], None] | None = None,
    ) -> None:
        self.button.setText(button)
        self.button.setToolTip(tip)
        self.button.setVisible(bool(button))
        self._when_pressed = when_pressed or self.clear
        self.show()
        self.line.say(text, role)

    def _press(self) -> None:
        self._when_pressed()

    def _mark(self, flags: tuple[Flag, ...]) -> None:
        if flags != self.flags:
            self.flags = flags
            self.marks_changed.emit()

    def _start(self, work: Callable[[Poll], Any], when_done: Callable[[Any], None]) -> None:
        self._drop_job()
        self._job, self._when_done = Job("why", lambda stop: work(stop.is_set)), when_done
        self._timer.start()

    def _collect(self) -> None:
        if (job := self._job) is not None and job.done():
            # Not `stop`: the result keeps the job's `cancelled`, and would raise in later work.
            self._job = None
            self._timer.stop()
            self._when_done(job.result())

    def _drop_job(self, wait: float = 0) -> None:
        self._timer.stop()
        if self._job is not None:
            self._job.stop(wait)
            self._job = None


def _judge(moment: Moment, lengths: np.ndarray, cancelled: Poll) -> _Judged:
    snapshot = moment.frame.snapshot
    standard = Standard(snapshot.world, snapshot.setup, cancelled)
    outcome, worth = outcome_of(snapshot, standard), worth_of(standard, snapshot.arrows)
    return _Judged(moment, outcome, worth, Evidence(snapshot, lengths, standard))


def _closing_words(judged: Sequence[_Judged]) -> str:
    if len(judged) == 1:
        return _lettered(judged[0].moment, judged[0].outcome.text)
    a, b = judged
    if a.outcome.has_learned == b.outcome.has_learned:
        said = [tr("Both have learned.") if a.outcome.has_learned else tr("Neither has learned.")]
    else:
        one, other = "AB" if a.outcome.has_learned else "BA"
        said = [tr("{one} has learned, and {other} has not.", one=one, other=other)]
    if a.outcome.has_learned and b.outcome.has_learned and np.isfinite([a.worth, b.worth]).all():
        worths = {"a": rounded(a.worth), "b": rounded(b.worth)}
        said.append(tr("A's greedy policy is worth {a}, and B's {b}.", **worths))
    if not (b.outcome.has_learned or b.can_be_explained):
        said.append(tr("B has only A's steps to learn from. Try it on its own."))
    return sentences(said)


def _lettered(moment: Moment, text: str) -> str:
    return f"{moment.letter}: {text}" if moment.letter else text
