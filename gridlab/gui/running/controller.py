"""Everything that the window can have done to its run. Only the worker thread comes here."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Literal

import numpy as np

from gridlab.engine import search
from gridlab.engine.arrays import frozen
from gridlab.engine.run import Run, essence
from gridlab.engine.sampling import Sampler
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.stages import Stages
from gridlab.engine.stops import Stop, at_optimality
from gridlab.engine.walk import Walk, greedy_walk
from gridlab.errors import InputError
from gridlab.gui.running.frame import Frame, History, Learned, Marks
from gridlab.gui.running.measures import SampledCurve
from gridlab.gui.running.pacing import Activity, at_a_pace, at_full_speed
from gridlab.language import later, tr
from gridlab.methods.exact import Solution
from gridlab.methods.exact.routes import is_optimal
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import How, Status
from gridlab.methods.setup import Setup
from gridlab.world import World

Doing = Literal["", "playing", "racing", "searching"]

PROMPT_SECONDS = 0.05

_ENDINGS = {
    Status.DIVERGED: later("The values have diverged. Go back, or reset."),
    Status.CONVERGED: later("The values have settled. Change the world, or reset."),
    Status.EXHAUSTED: later("The log has no more steps. Pick another method, or reset."),
}


class RunController:
    doing: Doing
    _activity: Activity | None
    _samplers: dict[SampledCurve, Sampler]
    _marked: tuple[int, Marks] | None
    _walks: int
    # How the moment is shown. These last until the run next moves.
    _stage: int | None
    _walk: Walk | None
    _step_before: Snapshot | None

    def __init__(
        self, world: World, setup: Setup, say: Callable[[str], None], breathe: Callable[[], None]
    ) -> None:
        """`breathe` is called often during long work, and may raise."""
        self._world, self._setup = world, setup  # the document's
        self._say, self._breathe = say, breathe
        self.pace = 1.0  # steps a second
        self._measures: frozenset[SampledCurve] = frozenset()
        self._last_run: History | None = None
        self._learned: Learned | None = None
        self._take_over(Run(world, setup))

    def open(self, world: World, setup: Setup, run: Run | None = None) -> None:
        self._world, self._setup, self._last_run, self._learned = world, setup, None, None
        self._take_over(run or Run(world, setup))

    def follow(self, world: World, setup: Setup) -> None:
        """Applies the document to the run, if anything that matters has changed."""
        matters = essence(world, setup) != essence(self._world, self._setup)
        self._world, self._setup = world, setup
        if matters:
            self.apply_document()

    def apply_document(self) -> None:
        if self.run.t == 0 or self.run.must_restart_for(self._world, self._setup):
            self.reset()
        else:
            if self.doing == "searching":  # its scout would go on in the world as it was
                self.pause()
            self._leave_the_moment()
            self.run.change(self._world, self._setup)

    def reset(self) -> None:
        try:
            self.learn_from(self.run.experience)
        except InputError as error:
            self._say(tr("No longer learning from the log. {reason}", reason=error))
            self.learn_from(None)

    def learn_from(self, experience: np.ndarray | None) -> None:
        run = Run(self._world, self._setup, experience=experience)
        if self.run.timeline.episodes:
            self._last_run = self._history()
        if self.run.t and self.run.setup.method.learns != "given":
            self._learned = Learned(self.run.world, Snapshot.of(self.run.learner).arrows)
        self._take_over(run)

    def pause(self) -> None:
        self.doing = ""
        self._activity = None
        self._leave_the_moment()

    def step(self, is_fine: bool) -> None:
        stage = self._stage
        self.pause()
        if stage is not None and stage + 1 < self._stage_count():
            self._stage = stage + 1 if is_fine else None
        elif self._can_go_on():
            self.run.step()
            self._stage = 0 if is_fine else None

    def back(self, is_fine: bool) -> None:
        stage = self._stage_count() - 1 if self._stage is None else self._stage
        self.pause()
        if is_fine and stage > 0:
            self._stage = stage - 1
        else:
            self.run.seek(max(self.run.t - 1, 0))

    def show_stage(self, stage: int) -> None:
        self.pause()
        self._stage = stage if stage < self._stage_count() else None

    def seek(self, t: int) -> None:
        self.pause()
        self.run.seek(min(t, self.run.timeline.end))

    def seek_episode(self, episode: int) -> None:
        self.pause()
        self.run.seek_episode(min(episode, self.run.timeline.episodes))

    def go_to_episode(self, episode: int) -> None:
        """Learns on where it lies beyond the run's end."""
        self.seek_episode(episode)
        if self.run.episodes < episode and self._can_go_on():
            self.doing, self._activity = "racing", self._race(lambda: episode)

    def go_to_the_present(self) -> None:
        self.seek(self.run.timeline.end)

    def back_an_episode(self) -> None:
        is_between = self.run.learner.now["length"] == 0
        self.seek_episode(max(self.run.episodes - int(is_between), 0))

    def finish_episode(self) -> None:
        episode = self.run.episodes + 1
        self._start_promptly("racing", self._race(lambda: episode))

    def play_or_pause(self) -> None:
        if self.doing:
            self.pause()
        else:
            self._start("playing", self._play())

    def race(self) -> None:
        self._start("racing", self._race(self._episode_end))

    def finish_phase(self) -> None:
        if self.run.setup.method.kind == "planning":
            self._start_promptly("racing", self._finish_phase())

    def run_until(self, stop: Stop, news: str) -> None:
        self._start_promptly("searching", self._search(search.run_until, stop, news))

    def run_until_optimal(self, solution: Solution) -> None:
        if is_optimal(solution, Snapshot.of(self.run.learner).arrows):
            self._say(tr("The greedy policy is optimal already."))
        else:
            self.run_until(at_optimality(solution), tr("The greedy policy has become optimal."))

    def find_next(self, stop: Stop) -> None:
        self._start_promptly("searching", self._search(search.find_next, stop, ""))

    def find_previous(self, stop: Stop) -> None:
        self.pause()
        self.doing, self._activity = "searching", self._search_back(stop)

    def drive(self, action: int) -> None:
        self.pause()
        if self.run.t < self.run.timeline.end:  # a new future begins, as with any change
            self.apply_document()
        if not self._can_go_on():
            return
        run = self.run
        had_to_wait = run.setup.method.looks_ahead and run.learner.now["length"] > 0
        run.drive(action)
        now = run.learner.now
        if run.setup.method.looks_ahead and now["length"] > 0 and now["how"] != How.DRIVEN:
            if had_to_wait:
                run.seek(run.t - 1)
                self._step_before = run.snapshot()
                run.step()
            self._is_waiting = True

    def walk(self) -> None:
        self.pause()
        run, self._walks = self.run, self._walks + 1
        arrows = Snapshot.of(run.learner).arrows
        self._walk = greedy_walk(run.world, arrows, run.setup.max_steps, self._walks)

    def want(self, measures: frozenset[SampledCurve]) -> None:
        self._measures = measures
        self._samplers = {it: self._samplers.get(it) or it.sampler(self.run) for it in measures}

    def work(self) -> float | None:
        """A moment of the activity. Returns the seconds until the next, or None if it is over."""
        if self._activity is None:
            return None
        try:
            return next(self._activity) or 0.0
        except StopIteration:
            self.pause()
            return 0.0

    def sample(self) -> bool:
        """A moment of work on the wanted curves. Says whether there was any."""
        return any(it.work(with_the_end=self.doing != "racing") for it in self._samplers.values())

    def frame(self, commands_done: int) -> Frame:
        run = self.run
        return Frame(
            commands_done=commands_done,
            doing=self.doing,
            snapshot=run.snapshot(),
            stage=self._stage,
            is_waiting=self._is_waiting,
            step_before=self._step_before,
            end=run.timeline.end,
            episode_end=self._episode_end(),
            history=self._history(),
            last_run=self._last_run,
            marks=self._marks(),
            curves={measure: sampler.curve() for measure, sampler in self._samplers.items()},
            walk=self._walk,
            learned=self._learned,
            is_from_log=run.experience is not None,
        )

    def _take_over(self, run: Run) -> None:
        self.run, self._identity = run, object()
        run.player.between_stretches = self._breathe
        self._further_end = self._walks = 0
        self._marked = None
        self._samplers = {}
        self.want(self._measures)
        self.pause()

    def _leave_the_moment(self) -> None:
        self._stage = None
        self._walk = None
        self._step_before = None
        self._is_waiting = False

    def _stage_count(self) -> int:
        notes = self.run.notes()
        return len(Stages(notes)) if notes else 0

    def _episode_end(self) -> int:
        return min(max(self._setup.episodes, self._further_end), MAX_EPISODES)

    def _start(self, doing: Doing, activity: Activity) -> None:
        self.pause()
        if not self._can_go_on():
            return
        if self.run.episodes >= self._episode_end():  # asked to go on past the last episode
            self._further_end = self.run.episodes + self._setup.episodes
        self.doing, self._activity = doing, activity

    def _start_promptly(self, doing: Doing, activity: Activity) -> None:
        """What is soon done is done at once, so that the next key cannot cut it short."""
        self._start(doing, activity)
        deadline = perf_counter() + PROMPT_SECONDS
        while self.doing and perf_counter() < deadline:
            self.work()

    def _race(self, episode_end: Callable[[], int]) -> Activity:
        yield from at_full_speed(self.run, episode_end)
        self._say_why_it_stopped()

    def _play(self) -> Activity:
        yield from at_a_pace(self.run, self._episode_end, lambda: self.pace)
        self._say_why_it_stopped()

    def _finish_phase(self) -> Activity:
        sweep = self.run.learner.agent.memory.sweep[0]
        was_improving = sweep["improving"]
        while sweep["improving"] == was_improving and self._can_go_on():
            yield from at_full_speed(self.run, partial(int, self.run.episodes + 1))
            yield 0

    def _search(
        self, find: Callable[[Run, Stop, int], search.Search], stop: Stop, news: str
    ) -> Activity:
        episode_end = max(self._episode_end(), self.run.timeline.episodes)
        if (yield from find(self.run, stop, episode_end)):
            self._say(news)
        elif self._can_go_on():
            self._say(tr("That does not happen by the end of episode {n:,}.", n=episode_end))

    def _search_back(self, stop: Stop) -> Activity:
        if not (yield from search.find_previous(self.run, stop)):
            self._say(tr("That has not happened before."))

    def _say_why_it_stopped(self) -> None:
        if self._can_go_on() and self.run.episodes >= self._episode_end():
            self._say(tr("Stopped at {n:,}. Play again to go on.", n=self.run.episodes))

    def _can_go_on(self) -> bool:
        if self.run.episodes >= MAX_EPISODES:
            self._say(tr("A run pauses at {n:,} episodes. Reset to start anew.", n=MAX_EPISODES))
            return False
        if self.run.status != Status.RUNNING:
            self._say(tr(_ENDINGS[self.run.status]))
        return self.run.status == Status.RUNNING

    def _history(self) -> History:
        timeline = self.run.timeline
        curves = (timeline.curves.returns, timeline.curves.lengths)
        version = self._identity, len(timeline.rewrites)
        return History(
            version,
            timeline.latest_in_use.setup,
            *(frozen(it[: timeline.episodes]) for it in curves),
        )

    def _marks(self) -> Marks:
        timeline = self.run.timeline
        if self._marked is None or self._marked[0] != len(timeline.rewrites):
            self._marked = len(timeline.rewrites), Marks.of(timeline)
        return self._marked[1]
