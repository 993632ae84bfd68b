"""Any number of runs, kept level with each other, and moved as one."""

import os
from collections.abc import Iterator, Sequence
from contextvars import copy_context
from time import perf_counter

import numpy as np

from gridlab.engine.arrays import room_for
from gridlab.engine.background import Job
from gridlab.engine.learner import NEVER
from gridlab.engine.playable import History, Playable
from gridlab.engine.player import next_stride

WORTH_A_THREAD = 10_000  # steps
HAS_A_CORE_TO_SPARE = (os.cpu_count() or 1) > 2  # beside the worker's and the window's


class RunGroup:
    """Keeps its runs level by step. A tick of the group is a step of each run that can take one.

    `t` counts ticks, and `episodes` are those that every run has finished."""

    def __init__(self, runs: Sequence[Playable]) -> None:
        self.runs = tuple(runs)
        self._stride = 1  # the ticks that fit into a burst of work

    @property
    def t(self) -> int:
        return max(run.t for run in self.runs)

    @property
    def end(self) -> int:
        """The furthest tick reached."""
        return max(run.history().end for run in self.runs)

    @property
    def running(self) -> list[Playable]:
        return [run for run in self.runs if run.is_short_of(NEVER)]

    @property
    def episodes(self) -> int:
        most = max(run.episodes for run in self.runs)
        return min((run.episodes for run in self.running), default=most)

    @property
    def movers(self) -> list[Playable]:
        """Those that take a step in the next tick."""
        return self.running

    def is_short_of(self, t_end: int, episode_end: int = NEVER) -> bool:
        return bool(self.running) and self.episodes < episode_end and self.t < t_end

    def sits_out(self, run: Playable) -> bool:
        """Whether `run` took no step in the latest tick."""
        return self.tick_of(run, run.t) < self.t

    def tick_of(self, run: Playable, t: int) -> int:
        """The tick in which `run` took its step `t`, which it has reached."""
        return t

    def step(self) -> None:
        for run in self.movers:
            run.step()

    def advance_briefly(self, t_end: int, episode_end: int = NEVER) -> None:
        """Some milliseconds of work, at most to either end."""
        if len(self.runs) == 1:
            self.runs[0].advance_briefly(t_end, episode_end)
            return
        began, t = perf_counter(), self.t
        ticks = min(t_end - t, self._stride)
        self._advance(t + ticks, episode_end)
        self._stride = next_stride(self._stride, ticks, perf_counter() - began)

    def approach(self, run: Playable, t: int) -> Iterator[None]:
        """Goes on until `run` has taken its step `t`, and yields between bursts of work."""
        while run.is_short_of(t):
            self.advance_briefly(self.t + t - run.t)
            if run.is_short_of(t):
                yield

    def seek(self, t: int) -> None:
        for run in self.runs:
            run.seek(t)

    def seek_episode(self, episode: int) -> None:
        """To where the last of them ends `episode`, or else to the furthest tick."""
        if len(self.runs) == 1:
            run = self.runs[0]
            run.seek_episode(min(episode, len(run.history().lengths)))
            return
        self.seek(max(_end_of(run.history(), episode) for run in self.runs))

    def level(self) -> None:
        """After a move that was cut short."""
        if len(self.runs) > 1 and self.running:
            self.seek(min(run.t for run in self.running))

    def slow_down(self) -> None:
        """Returns to short bursts, since a change of parameters can make steps far slower."""
        self._stride = 1

    def _advance(self, t_end: int, episode_end: int) -> None:
        leader, *followers = self.runs
        is_worth_it = HAS_A_CORE_TO_SPARE and t_end - self.t > WORTH_A_THREAD
        if is_worth_it and [it.source for it in followers] == ["partner"]:
            # A follower has twice the work, since it takes the leader's steps again for itself.
            context = copy_context()
            job = Job("leader", lambda _: context.run(_go, leader, t_end, episode_end))
            try:
                _go(followers[0], t_end, episode_end)
            finally:
                job.result()
            return
        # One that still has episodes to finish goes first, so that the others do not overshoot.
        first = min(self.running, key=lambda run: run.episodes)
        _go(first, t_end, episode_end)
        for run in self.runs:
            _go(run, first.t, NEVER)


class LevelByEpisode(RunGroup):
    """The first to end an episode waits for the others, so an episode has as many ticks as its
    longest version has steps."""

    def __init__(self, runs: Sequence[Playable]) -> None:
        super().__init__(runs)
        self._versions: list[object] = []
        # [0, episode] is the tick at which that many episodes are over, and [1 + i, episode] the
        # step of run i. Only the first `_known` + 1 columns are filled.
        self._ends, self._known = np.zeros((1 + len(runs), 1024), np.int64), 0

    @property
    def t(self) -> int:
        return max(self.tick_of(run, run.t) for run in self.runs)

    @property
    def end(self) -> int:
        return max(self.tick_of(run, run.history().end) for run in self.runs)

    @property
    def movers(self) -> list[Playable]:
        episodes = self.episodes
        return [run for run in self.running if run.episodes == episodes]

    def tick_of(self, run: Playable, t: int) -> int:
        ends = self._episode_ends()
        own = ends[1 + self.runs.index(run)]
        before = max(int(np.searchsorted(own, t)) - 1, 0)  # episodes, before that of step t
        return int(ends[0, before] + t - own[before])

    def seek(self, t: int) -> None:
        ends = self._episode_ends()
        before = max(int(np.searchsorted(ends[0], t)) - 1, 0)
        for run, own in zip(self.runs, ends[1:], strict=True):
            history, step = run.history(), int(own[before] + t - ends[0, before])
            if before < len(history.lengths):
                run.seek(min(step, int(own[before] + history.lengths[before])))
            else:
                run.seek(min(step, history.end))

    def seek_episode(self, episode: int) -> None:
        ticks = self._episode_ends()[0]
        self.seek(int(ticks[min(episode, len(ticks) - 1)]))

    def level(self) -> None:
        if self.running:
            first = min(self.running, key=lambda run: (run.episodes, run.steps_in_episode))
            if first.steps_in_episode:
                self.seek(self.tick_of(first, first.t))
            else:
                self.seek_episode(first.episodes)

    def _advance(self, t_end: int, episode_end: int) -> None:
        ticks, episode = t_end - self.t, self.episodes
        # So many whole episodes fit in for certain.
        whole = ticks // max(_longest_episode(run) for run in self.runs)
        for run in self.running:
            if whole:
                _go(run, NEVER, min(episode + whole, episode_end))
            else:
                _go(run, run.t + ticks, episode + 1)

    def _episode_ends(self) -> np.ndarray:
        histories = [run.history() for run in self.runs]
        if (versions := [it.version for it in histories]) != self._versions:
            self._versions, self._known = versions, 0
        # A run that has stopped for good, such as a planner that is done, holds nobody up.
        most = max(len(it.lengths) for it in histories)
        count = most - any(len(it.lengths) == most - 1 and not it.is_over for it in histories)
        if count >= self._ends.shape[1]:
            longer = np.zeros((len(self._ends), room_for(count + 1)), np.int64)
            longer[:, : self._known + 1] = self._ends[:, : self._known + 1]
            self._ends = longer
        if count > (known := self._known):
            lengths = np.zeros((len(histories), count - known), np.int64)
            for row, history in zip(lengths, histories, strict=True):
                own = history.lengths[known:count]
                row[: len(own)] = own
            added = np.vstack([lengths.max(axis=0), lengths]).cumsum(axis=1)
            self._ends[:, known + 1 : count + 1] = self._ends[:, [known]] + added
            self._known = count
        return self._ends[:, : count + 1]


def _go(run: Playable, t_end: int, episode_end: int) -> None:
    while run.is_short_of(t_end, episode_end):
        run.advance_briefly(t_end, episode_end)


def _end_of(history: History, episode: int) -> int:
    return int(history.lengths[:episode].sum()) if episode <= len(history.lengths) else history.end


def _longest_episode(run: Playable) -> int:
    return run.setup.max_steps if run.setup.method.family.can("walk") else run.world.size
