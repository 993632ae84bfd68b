"""The line that ends a run: whether it has learned, why not, and a remedy to try."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from gridlab.analysis.why.causes import Evidence, FailureCause, cause_of
from gridlab.analysis.why.outcome import Outcome, Standard, outcome_of
from gridlab.analysis.why.remedies import Remedy, advice, find_remedy
from gridlab.engine.background import Job
from gridlab.engine.snapshot import Snapshot
from gridlab.gui.widgets.line import MessageLine
from gridlab.language import sentences, tr
from gridlab.methods.exact.cancelling import Poll
from gridlab.pictures.map.scene import Flag
from gridlab.world import World

POLL_MS = 30


class WhyBar(QWidget):
    """Takes no room until a run has ended. All its thinking is done on another thread."""

    marks_changed = Signal()
    why_asked = Signal()
    remedy_chosen = Signal(object)  # a Setup

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.flags: tuple[Flag, ...] = ()
        self.prefix = ""  # says which agent of a pair is meant
        self.line, self.button = MessageLine("", self), QPushButton(tr("Why?"), self)
        self._job: Job[Any] | None = None
        self._when_done: Callable[[Any], None] = self._show_outcome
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

    def show_end(
        self,
        snapshot: Snapshot,
        lengths: np.ndarray,
        first_world: World | None = None,
        asks_why: bool = False,
    ) -> None:
        """`lengths` are those of the finished episodes. `first_world` is where a new run would
        begin, if the world has scheduled changes. `asks_why` goes straight on to the cause."""
        self.clear()
        if not snapshot.method.learns_q:
            return
        self._first_world, lengths = first_world, lengths.copy()
        self._asks_why = asks_why

        def judge(cancelled: Poll) -> tuple[Outcome, Evidence]:
            standard = Standard(snapshot.world, snapshot.setup, cancelled)
            return outcome_of(snapshot, standard), Evidence(snapshot, lengths, standard)

        self._start(judge, self._show_outcome)

    def clear(self) -> None:
        self._drop_job()
        self.hide()
        self.line.say("", "")
        self._mark(())

    def stop(self) -> None:
        self._drop_job(wait=1)

    def _show_outcome(self, judged: tuple[Outcome, Evidence]) -> None:
        outcome, self._evidence = judged
        if outcome.has_learned:
            self._say(outcome.text, "info")
        elif self._asks_why:
            self._find_cause()
        else:
            tip = tr("Find the cause, and try a few changes on other seeds")
            self._say(outcome.text, "warning", tr("Why?"), tip, self._find_cause)

    def _find_cause(self) -> None:
        evidence = self._evidence
        self.why_asked.emit()
        self._start(lambda _: cause_of(evidence), self._show_cause)

    def _show_cause(self, cause: FailureCause) -> None:
        self._cause = cause
        self._mark((Flag(cause.label, cause.cells),))
        self._find_remedy()

    def _find_remedy(self) -> None:
        asked = self._evidence, self._cause, self._first_world
        text = sentences([self._cause.text, tr("Trying changes on other seeds…")])
        self._say(text, "warning", tr("Cancel"), tr("Stop trying changes"), self._cancel)
        self._start(lambda cancelled: find_remedy(*asked, cancelled), self._show_remedy)

    def _cancel(self) -> None:
        self._drop_job()
        tip = tr("Try a few changes on other seeds")
        self._say(self._cause.text, "warning", tr("Find a remedy"), tip, self._find_remedy)

    def _show_remedy(self, remedy: Remedy | None) -> None:
        text = sentences([self._cause.text, advice(self._cause, remedy)])
        if remedy is None:
            self._say(text, "warning")
        else:
            tip = tr("Make these changes, and run again from the start")
            self._remedy = remedy
            self._say(text, "warning", tr("Try it"), tip, self._try_it)

    def _try_it(self) -> None:
        self.clear()
        self.remedy_chosen.emit(self._remedy.setup)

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
        self.line.say(self.prefix + text, role)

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
