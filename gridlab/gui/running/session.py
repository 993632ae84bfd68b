"""The run as the window knows it. It follows the document, and outlives the widgets."""

from collections.abc import Callable
from concurrent.futures import Future
from time import perf_counter
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gridlab.engine.run import Run
from gridlab.gui.document.document import Document
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.frame import Frame
from gridlab.gui.running.measures import SampledCurve
from gridlab.gui.running.moment import Moment, Truth
from gridlab.gui.running.solver import BackgroundSolver
from gridlab.gui.running.worker import Urgency, Worker
from gridlab.pictures.map.scene import Entry

Result = TypeVar("Result")

# How often the worker is looked at, and how often a run that goes on by itself is drawn.
BUSY_MS, IDLE_MS = 4, 50
FRAME_SECONDS = 0.022
USUAL_PACE = 5.0
WALK_SECONDS = 6  # at most
WALKING_PACE = 6.0  # steps a second, at least


class Session(QObject):
    changed = Signal()  # `moment` or `doing` is new
    edited = Signal()  # only the world of `moment` is new, and the run has yet to hear of it
    asked = Signal()  # the user has given a command, so that earlier news is stale
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.moment: Moment | None = None
        self.doing = ""
        self.selection: Entry | None = None
        self.truth: Truth = "learned"
        self._worker = Worker(document.world, document.setup)
        self._solver = BackgroundSolver(self._worker.failures.append)
        self._latest_edit = 0  # as a count of commands
        self._wanted: frozenset[SampledCurve] = frozenset()
        self._opened_run: Run | None = None
        self._walk_began = 0.0
        self._is_closed = False
        document.opened.connect(self._open)
        document.changed.connect(self._follow)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._drawn_at = self._sent_at = 0.0
        self.set_pace(USUAL_PACE)

    @property
    def is_caught_up(self) -> bool:
        """Whether the moment answers every command so far."""
        return self.moment is not None and self.moment.frame.commands_done == self._worker.sent

    @property
    def is_idle(self) -> bool:
        """Whether nothing more will change by itself."""
        worker, moment = self._worker, self.moment
        if moment is None or not self.is_caught_up or not worker.is_resting or self.doing:
            return False
        is_solved = (
            not self._solver.is_working
            and self._look_at(moment.frame).reference is moment.reference
        )
        return moment.frame is worker.frame and is_solved and not worker.news

    def send(self, perform: Callable[[RunController], object], urgency: Urgency = "plain") -> None:
        self.asked.emit()
        self._pass_on(perform, urgency)

    def pause(self) -> None:
        self.send(RunController.pause, "halt")

    def seek(self, t: int) -> None:
        self.send(lambda controller: controller.seek(t), "long")

    def seek_episode(self, episode: int) -> None:
        self.send(lambda controller: controller.seek_episode(episode), "long")

    def set_pace(self, pace: float) -> None:
        self.pace = pace
        self.send(lambda controller: setattr(controller, "pace", pace))

    def select(self, entry: Entry | None) -> None:
        self.selection = entry
        self.refresh()

    def show_truth(self, truth: Truth) -> None:
        self.truth = truth
        self.refresh()

    def want(self, measures: frozenset[SampledCurve]) -> None:
        if measures != self._wanted:
            self._wanted = measures
            self._pass_on(lambda controller: controller.want(measures))

    def open_with(self, run: Run | None) -> None:
        """The next document to be opened comes with this run."""
        self._opened_run = run

    def do_with_run(self, job: Callable[[Run], Result]) -> Future[Result]:
        """Has the worker do `job`. A pause cancels it."""
        future: Future[Result] = Future()

        def perform(controller: RunController) -> None:
            try:
                future.set_result(job(controller.run))
            except Exception as error:
                future.set_exception(error)

        self.send(perform, "long")
        return future

    def refresh(self) -> None:
        worker = self._worker
        while worker.news:
            self.said.emit(worker.news.popleft())
        while worker.failures:
            self.failed.emit(worker.failures.popleft())
        if (frame := worker.take_frame()) is None:
            return
        moment, before = self._look_at(frame), self.moment
        is_walking = frame.walk is not None and moment.walked < len(frame.walk.path)
        doing = "replaying" if worker.is_replaying else "walking" if is_walking else frame.doing
        if before is None or doing != self.doing or not _is_same(moment, before):
            self.moment, self.doing = moment, doing
            self.changed.emit()

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._solver.close()
        self._worker.close()

    def _pass_on(
        self, perform: Callable[[RunController], object], urgency: Urgency = "plain"
    ) -> None:
        if self.is_caught_up:
            self._sent_at = perf_counter()
        self._worker.send(perform, urgency)
        if not self._is_closed:
            self._timer.start(BUSY_MS)

    def _tick(self) -> None:
        frame, now = self._worker.frame, perf_counter()
        is_answer = frame is not None and frame.commands_done == self._worker.sent
        if not is_answer and now - self._sent_at < FRAME_SECONDS:
            return  # drawing an older frame would only hold up the answer
        is_routine = self.is_caught_up and frame is not None and frame.doing and self.doing
        if is_routine and now - self._drawn_at < FRAME_SECONDS:
            return
        self._drawn_at = now
        self.refresh()
        if self._timer.interval() != (interval := IDLE_MS if self.is_idle else BUSY_MS):
            self._timer.setInterval(interval)

    def _look_at(self, frame: Frame) -> Moment:
        snapshot = frame.snapshot
        is_edit_pending = frame.commands_done < self._latest_edit
        world = self.document.world if is_edit_pending else snapshot.world
        reference = (
            None
            if world != snapshot.world
            else self._solver.answer(snapshot.world, snapshot.setup, frame.is_from_log)
        )
        if self.selection is not None:
            state, action = self.selection
            if state >= min(world.size, snapshot.world.size):
                self.selection = None
            elif action is not None and not (
                snapshot.method.learns_q and action < snapshot.table.shape[1]
            ):
                self.selection = state, None
        return Moment(frame, world, reference, self.selection, self.truth, self._walked(frame))

    def _walked(self, frame: Frame) -> int:
        if frame.walk is None:
            return 0
        if self.moment is None or self.moment.frame.walk is not frame.walk:
            self._walk_began = perf_counter()
        length = len(frame.walk.path)
        pace = max(WALKING_PACE, length / WALK_SECONDS)
        return min(int((perf_counter() - self._walk_began) * pace), length)

    def _open(self) -> None:
        world, setup, run = self.document.world, self.document.setup, self._opened_run
        self.selection = self._opened_run = None
        self.send(lambda controller: controller.open(world, setup, run), "halt")

    def _follow(self) -> None:
        world, setup = self.document.world, self.document.setup
        self.send(lambda controller: controller.follow(world, setup))
        self._latest_edit = self._worker.sent
        if self.moment is not None:  # a brush stroke shows at once
            self.moment = self._look_at(self.moment.frame)
            self.edited.emit()


def _is_same(one: Moment, other: Moment) -> bool:
    return (
        one.frame is other.frame
        and one.world is other.world
        and one.reference is other.reference
        and (one.selection, one.truth, one.walked) == (other.selection, other.truth, other.walked)
    )
