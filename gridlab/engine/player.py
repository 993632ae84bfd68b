"""Moves a learner or a planner along a timeline, forward by working and back by a replay."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from gridlab.engine.arrays import Curves
from gridlab.engine.follower import new_learner
from gridlab.engine.learner import NEVER, NO_EXPERIENCE, Checkpoint, Learner
from gridlab.engine.notes import Notes
from gridlab.engine.planner import Planner
from gridlab.engine.timeline import Change, Event, Timeline
from gridlab.methods.setup import Setup
from gridlab.world import MDP

BURST_SECONDS = 0.008  # of work, between two looks at whether to stop
FIRST_STRIDE = 1  # steps


def learner_or_planner(
    world: MDP, setup: Setup, recorded: np.ndarray = NO_EXPERIENCE, curves: Curves | None = None
) -> Learner | Planner:
    if setup.method.kind == "planning":
        return Planner(world, setup, curves)
    return new_learner(world, setup, recorded, curves)


def next_stride(stride: int, taken: int, seconds: float) -> int:
    """How many steps to try next, when `taken` of `stride` took `seconds`."""
    if taken < stride and seconds <= BURST_SECONDS:
        return stride
    return max(1, min(int(taken * BURST_SECONDS / max(seconds, 1e-6)), 8 * stride))


class Player:
    """A run has one player that leads: it extends the timeline and lays the checkpoints. Forks
    visit other steps meanwhile."""

    def __init__(self, timeline: Timeline, learner: Learner | Planner, leads: bool) -> None:
        self.timeline, self.learner, self.leads = timeline, learner, leads
        self.between_bursts: Callable[[], None] = lambda: None  # may raise, to interrupt
        self._stride = FIRST_STRIDE
        self._replay_seconds = 0.0  # since the last checkpoint
        self._saving_seconds = 0.0

    def fork(self) -> "Player":
        """Another player, standing where this one does."""
        timeline = self.timeline
        learner = learner_or_planner(*timeline.beginning, timeline.recorded, timeline.curves)
        learner.load(self.learner.save())
        fork = Player(timeline, learner, leads=False)
        fork.between_bursts = self.between_bursts
        return fork

    def burst(self, t_end: int, episode_end: int = NEVER) -> bool:
        """Goes on for some milliseconds, and says whether there is more to do."""
        learner = self.learner
        if not learner.is_short_of(t_end, episode_end):
            return False
        began, t = perf_counter(), learner.t
        event = self.timeline.next_event(t)
        if event.t == t + 1:
            self._take_eventful_step(event)
        else:
            step, episode = learner.world.next_change
            learner.advance(
                min(t_end, event.t - 1, t + self._stride, step), min(episode_end, episode)
            )
            self._follow_the_schedule()
        seconds = perf_counter() - began
        self._stride = next_stride(self._stride, learner.t - t, seconds)
        self.note_work(seconds)
        return learner.is_short_of(t_end, episode_end)

    def watch(self, t_end: int, episode_end: int = NEVER) -> Notes:
        """One burst, with its numbers written down."""
        self.learner.start_watching()
        try:
            self.burst(t_end, episode_end)
        finally:
            notes = self.learner.stop_watching()
        return notes

    def advance(self, t_end: int, episode_end: int = NEVER) -> None:
        while self.burst(t_end, episode_end):
            self.between_bursts()

    def seek(self, t: int) -> None:
        checkpoint = self.timeline.checkpoints.at_or_before(t)
        if not checkpoint.t <= self.learner.t <= t:
            self.load(checkpoint)
        self.advance(t)

    def seek_episode(self, episode: int) -> None:
        """To the step that ends `episode`, counted from 1."""
        checkpoint = self.timeline.checkpoints.before_episode_ends(episode)
        if self.learner.t < checkpoint.t or self.learner.episodes >= episode:
            self.load(checkpoint)
        self.advance(NEVER, episode)

    def load(self, checkpoint: Checkpoint) -> None:
        if checkpoint.setup is not self.learner.setup:
            self.slow_down()
        self.learner.load(checkpoint)
        self._replay_seconds = 0.0

    def change(self, change: Change) -> None:
        self.learner.change(*change)
        self.slow_down()
        self._follow_the_schedule()  # a change may cut the episode, and so make another due

    def slow_down(self) -> None:
        """Returns to short bursts, since a change of parameters can make steps far slower."""
        self._stride = FIRST_STRIDE

    def note_work(self, seconds: float) -> None:
        if not self.leads:
            return
        self.timeline.reach(self.learner)
        self._replay_seconds += seconds
        # Large tables are saved less often, so that saving never takes over.
        if self._replay_seconds > max(0.8 * BURST_SECONDS, 20 * self._saving_seconds):
            self.lay_checkpoint()

    def lay_checkpoint(self) -> None:
        checkpoint = self.learner.save()
        self.timeline.checkpoints.add(checkpoint)
        self._replay_seconds, self._saving_seconds = 0.0, checkpoint.size / 2e9

    def _take_eventful_step(self, event: Event) -> None:
        if isinstance(self.learner, Planner):
            self.learner.advance(event.t)
        else:
            self.learner.take_step(event.action, event.next_action)
        self._follow_the_schedule()
        for change in event.changes:
            self.change(change)

    def _follow_the_schedule(self) -> None:
        learner = self.learner
        if (world := learner.world.after(learner.t, learner.episodes)) is not learner.world:
            self.change(Change(world, learner.setup))
