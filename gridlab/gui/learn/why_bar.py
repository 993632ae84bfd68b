"""The line that ends a run: whether it has learned, why not, and a remedy to try."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from gridlab.analysis.why.causes import cause_of
from gridlab.analysis.why.evidence import Evidence, FailureCause
from gridlab.analysis.why.outcome import outcome_of
from gridlab.analysis.why.pair import Ending, pair_line
from gridlab.analysis.why.remedies import Remedy, advice, find_remedy
from gridlab.analysis.why.standard import Standard
from gridlab.engine.background import Job
from gridlab.gui.running.moment import Moment
from gridlab.gui.widgets.line import MessageLine
from gridlab.language import sentences, tr
from gridlab.methods.exact.cancelling import Poll
from gridlab.pictures.scene import Flag
from gridlab.world.mdp import MDP

POLL_MS = 30
SLOW_MS = 400  # after which it says that the line is coming


class _Judged(NamedTuple):
    moment: Moment
    ending: Ending
    evidence: Evidence

    @property
    def can_be_explained(self) -> bool:
        """Causes and remedies are those of an agent that chooses its own steps."""
        return not self.ending.outcome.has_learned and self.moment.frame.source == "own"


class WhyBar(QWidget):
    """Takes no room until a run has ended. All its thinking is done on another thread."""

    marks_changed = Signal()
    why_asked = Signal()
    remedy_chosen = Signal(object, int)  # a Setup, and the index of its run

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.flags: tuple[Flag, ...] = ()
        self._judged: list[_Judged] = []
        self._closing_words = ""
        self._subject: _Judged | None = None  # the run that Why? is about
        self._focus = 0
        self.line, self.button = MessageLine("", self), QPushButton(tr("Why?"), self)
        self._job: Job[Any] | None = None
        self._when_done: Callable[[Any], None] = self._show_judged
        self._when_pressed: Callable[[], None] = self.clear
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._collect)
        self._slow = QTimer(self, singleShot=True, interval=SLOW_MS)
        self._slow.timeout.connect(self._say_it_is_coming)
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

    def show_end(self, moments: Sequence[Moment], first_world: MDP, asks_why: bool) -> None:
        """`first_world` is where a new run would begin. `asks_why` goes straight to the cause."""
        self.clear()
        self._first_world, self._asks_why = first_world, asks_why
        histories = (it.frame.history for it in moments)
        ends = [
            (moment, history.returns.copy(), history.lengths.copy())
            for moment, history in zip(moments, histories, strict=True)
        ]
        if ends:
            self._start(lambda cancelled: _judge_all(ends, cancelled), self._show_judged)
            self._slow.start()

    def set_focus(self, index: int) -> None:
        """Where neither of a pair has learned, Why? is about the one in focus."""
        self._focus, before = index, self._subject
        if before is not None and self._choose_subject() is not before:
            self._drop_job()
            self._mark(())
            self._asks_why = False
            self._show_ending()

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

    def _say_it_is_coming(self) -> None:
        self._say(tr("Working out whether it has learned…"), "info")

    def _show_judged(self, found: tuple[list[_Judged], str]) -> None:
        self._slow.stop()
        self._judged, self._closing_words = found
        self._show_ending()

    def _show_ending(self) -> None:
        judged = self._judged
        self._subject = subject = self._choose_subject()
        role = "info" if all(it.ending.outcome.has_learned for it in judged) else "warning"
        if subject is None:
            self._say(self._closing_words, role)
        elif self._asks_why:
            self._find_cause()
        else:
            button, tip = tr("Why?"), tr("Find the cause, and try a few changes on other seeds")
            if sum(it.can_be_explained for it in judged) > 1:
                button = tr("Why not {letter}?", letter=subject.moment.letter)
            self._say(self._closing_words, role, button, tip, self._find_cause)

    def _find_cause(self) -> None:
        assert self._subject is not None
        evidence = self._evidence = self._subject.evidence
        self.why_asked.emit()
        self._say(tr("Looking for the cause…"), "warning")
        self._start(lambda _: cause_of(evidence), self._show_cause)

    def _cause_with(self, more: str = "") -> str:
        assert self._subject is not None
        return _lettered(self._subject.moment, sentences([self._cause.text, more]))

    def _show_cause(self, cause: FailureCause) -> None:
        self._cause = cause
        self._mark((Flag(cause.label, cause.cells),) if cause.cells else ())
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
        self._slow.stop()
        self._timer.stop()
        if self._job is not None:
            self._job.stop(wait)
            self._job = None


def _judge_all(
    ends: list[tuple[Moment, np.ndarray, np.ndarray]], cancelled: Poll
) -> tuple[list[_Judged], str]:
    """Each end has its episodes' returns and lengths. Gives the closing line too."""
    judged = []
    for moment, returns, lengths in ends:
        snapshot = moment.frame.snapshot
        standard = Standard(snapshot.world, snapshot.setup, cancelled)
        evidence = Evidence(snapshot, lengths, standard, moment.frame.stretches)
        changed_after = max((now.episodes for _, now in evidence.changes), default=0)
        ending = Ending(snapshot, returns, standard, outcome_of(snapshot, standard), changed_after)
        judged.append(_Judged(moment, ending, evidence))
    if len(judged) == 1:
        return judged, _lettered(judged[0].moment, judged[0].ending.outcome.text)
    return judged, pair_line(judged[0].ending, judged[1].ending)


def _lettered(moment: Moment, text: str) -> str:
    return f"{moment.letter}: {text}" if moment.letter else text
