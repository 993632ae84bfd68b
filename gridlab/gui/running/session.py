"""The runs as the window knows them. They follow the document, and outlive the widgets."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from time import perf_counter
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gridlab.engine.pairing import agent_titles
from gridlab.engine.playable import History, Playable, Stretch
from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot
from gridlab.errors import InputError
from gridlab.gui.document.document import Document, Progress
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.frame import Frame, learns_from_another
from gridlab.gui.running.keeper import Lineup
from gridlab.gui.running.measures import SampledCurve
from gridlab.gui.running.moment import Moment, Truth
from gridlab.gui.running.solver import BackgroundSolver, SolveRequest
from gridlab.gui.running.worker import Urgency, Worker
from gridlab.language import tr
from gridlab.pictures.scene import Entry

Result = TypeVar("Result")

# How often the worker is looked at, and how often a run that goes on by itself is drawn.
BUSY_MS, IDLE_MS = 4, 50
FRAME_SECONDS = 0.018
FIRST_PAINT_MS = 20
USUAL_PACE = 5.0
SOLVED_STRETCHES = 6  # of each run, counted from the latest
WALK_SECONDS = 6  # at most
WALKING_PACE = 6.0  # steps a second, at least


class Session(QObject):
    changed = Signal()  # `moments`, `focus` or `doing` is new
    edited = Signal()  # only the world of `moments` is new, and the runs have yet to hear of it
    asked = Signal()  # the user has given a command, so that earlier news is stale
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.moments: tuple[Moment, ...] = ()  # one for each run
        self.focus = 0  # the run that the table, the side panels and the searches are about
        self.doing = ""
        self.selection: Entry | None = None
        self.truth: Truth = "learned"
        # Importing numba and scipy holds the GIL, so it waits until the window is painted.
        self._may_load = threading.Event()
        self._worker = Worker(self._lineup, self._may_load)
        self._solver = BackgroundSolver(self._worker.failures.append, self._may_load)
        self._latest_edit = 0  # as a count of commands
        self._wanted: frozenset[SampledCurve] = frozenset()
        self._opened_runs: list[Playable] = []
        self._kept: object = None  # how far the runs had come when they were saved, or given up
        self._walk_began = 0.0
        self._is_closed = False
        document.opened.connect(self._open)
        document.changed.connect(self._follow)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._drawn_at = self._sent_at = 0.0
        self.set_pace(USUAL_PACE)

    @property
    def moment(self) -> Moment | None:
        """That of the run in focus."""
        return self.moments[min(self.focus, len(self.moments) - 1)] if self.moments else None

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
        if worker.news or moment.frame not in worker.frames:
            return False
        is_current = all(map(_is_same, self._look_at(worker.frames), self.moments))
        return is_current and not self._solver.is_working

    @property
    def has_unsaved_run(self) -> bool:
        """Whether an agent has learned for an episode or more since the runs were last kept."""
        frames = self._worker.frames
        is_trained = any(
            it.source != "script" and it.snapshot.family.can("walk") and len(it.history.lengths)
            for it in frames
        )
        return is_trained and _extent([it.history for it in frames]) != self._kept

    def mark_run_as_kept(self) -> None:
        self._kept = _extent([it.history for it in self._worker.frames])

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

    def set_focus(self, index: int) -> None:
        if index != self.focus:
            self.focus = index
            self._pass_on(lambda controller: setattr(controller, "focus", index))
            self.changed.emit()

    def show_truth(self, truth: Truth) -> None:
        self.truth = truth
        self.refresh()

    def want(self, measures: frozenset[SampledCurve]) -> None:
        if measures != self._wanted:
            self._wanted = measures
            self._pass_on(lambda controller: controller.want(measures))

    def open_with(self, *runs: Playable | None) -> None:
        """The next document to be opened comes with these runs."""
        self._opened_runs = [run for run in runs if run is not None]

    def do_with_run(self, job: Callable[[Run], Result]) -> Future[Result]:
        """Has the worker do `job` with the run in focus. A pause cancels it."""
        focus = self.focus
        return self.do_with_runs(lambda runs: job(runs[min(focus, len(runs) - 1)]))

    def do_with_runs(self, job: Callable[[list[Run]], Result]) -> Future[Result]:
        future: Future[Result] = Future()

        def perform(controller: RunController) -> None:
            try:
                if not (runs := controller.keeper.own_runs):
                    raise InputError(tr("That works for gridlab's own runs, not for a script's."))
                future.set_result(job(runs))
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
        if not (frames := worker.take_frames()):
            return
        moments, before = self._look_at(frames), self.moments
        is_walking = any(it.frame.walk and it.walked < len(it.frame.walk.path) for it in moments)
        doing = "replaying" if worker.is_replaying else "walking" if is_walking else frames[0].doing
        is_same = len(moments) == len(before) and all(map(_is_same, moments, before))
        if doing != self.doing or not is_same:
            self.moments, self.doing = moments, doing
            first, lengths = frames[0].snapshot, frames[0].history.lengths
            self.document.set_progress(Progress(first.t, first.episodes, lengths))
            self.changed.emit()

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._may_load.set()  # or the solver's thread would wait for ever
        self._solver.close()
        self._worker.close()

    @property
    def _lineup(self) -> Lineup:
        return Lineup(self.document.world, self.document.setup, self.document.second)

    def _pass_on(
        self, perform: Callable[[RunController], object], urgency: Urgency = "plain"
    ) -> None:
        if self.is_caught_up:
            self._sent_at = perf_counter()
        self._worker.send(perform, urgency)
        if not self._is_closed:
            self._timer.start(BUSY_MS)

    def _tick(self) -> None:
        if self.moments and not self._may_load.is_set():
            QTimer.singleShot(FIRST_PAINT_MS, self, self._may_load.set)
        frame, now = next(iter(self._worker.frames), None), perf_counter()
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

    def _look_at(self, frames: tuple[Frame, ...]) -> tuple[Moment, ...]:
        is_edit_pending = frames[0].commands_done < self._latest_edit
        self._fit_selection(frames)
        questions = [_question(frame, frame.snapshot) for frame in frames]
        stretches = [frame.stretches[-SOLVED_STRETCHES:] for frame in frames]
        for frame, own in zip(frames, stretches, strict=True):
            questions += [_question(frame, it) for it in own]
        answers = iter(self._solver.answers(questions))
        references = [next(answers) for _ in frames]
        titles = agent_titles([frame.snapshot.setup for frame in frames])
        moments = []
        for index, frame in enumerate(frames):
            # Equal worlds may differ in how they are drawn, and the document's is the newer.
            shown, world = self.document.shown_world, frame.snapshot.world
            world = shown if is_edit_pending or shown == world else world
            moment = Moment(
                frame=frame,
                world=world,
                reference=references[index] if world == frame.snapshot.world else None,
                selection=_entry_in(frame, self.selection),
                truth=self.truth,
                walked=self._walked(frame),
                index=index,
                letter="AB"[index] if len(frames) > 1 else "",
                title=titles[index],
                stretch_references=tuple(next(answers) for _ in stretches[index]),
            )
            moments.append(moment)
        return tuple(moments)

    def _fit_selection(self, frames: tuple[Frame, ...]) -> None:
        if self.selection is None:
            return
        if self.selection[0] >= min(self.document.world.size, frames[0].snapshot.world.size):
            self.selection = None
        elif all(_entry_in(frame, self.selection) != self.selection for frame in frames):
            self.selection = self.selection[0], None

    def _walked(self, frame: Frame) -> int:
        if frame.walk is None:
            return 0
        if all(moment.frame.walk is not frame.walk for moment in self.moments):
            self._walk_began = perf_counter()
        length = len(frame.walk.path)
        pace = max(WALKING_PACE, length / WALK_SECONDS)
        return min(int((perf_counter() - self._walk_began) * pace), length)

    def _open(self) -> None:
        lineup, runs = self._lineup, self._opened_runs
        self.selection, self._opened_runs = None, []
        self._kept = _extent([run.history() for run in runs]) if runs else self._kept
        self.send(lambda controller: controller.open(lineup, runs), "halt")
        self.set_focus(0)

    def _follow(self) -> None:
        lineup, is_undo = self._lineup, self.document.is_retracing
        if lineup.second is None:
            self.set_focus(0)
        self.send(lambda controller: controller.follow(lineup, is_undo))
        self._latest_edit = self._worker.sent
        if self.moments:  # a brush stroke shows at once
            self.moments = self._look_at(tuple(moment.frame for moment in self.moments))
            self.edited.emit()


def _extent(histories: list[History]) -> list[tuple[object, int]]:
    return [(it.version, it.end) for it in histories]


def _question(frame: Frame, place: Snapshot | Stretch) -> SolveRequest:
    return SolveRequest(place.world, place.setup, learns_from_another(frame.source, place.setup))


def _entry_in(frame: Frame, entry: Entry | None) -> Entry | None:
    """The whole state, where the run's table has no such column."""
    snapshot = frame.snapshot
    if entry is None or entry[1] is None:
        return entry
    has_column = snapshot.method.learns_q and entry[1] < snapshot.table.shape[1]
    return entry if has_column else (entry[0], None)


def _is_same(one: Moment, other: Moment) -> bool:
    return (
        one.frame is other.frame
        and one.world is other.world
        and one.reference is other.reference
        and one.stretch_references == other.stretch_references
        and (one.selection, one.truth, one.walked) == (other.selection, other.truth, other.walked)
    )
