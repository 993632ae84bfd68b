"""Keeps the runs in line with the document: changes them, starts anew, or brings old ones back."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gridlab.engine.group import LevelByEpisode, RunGroup
from gridlab.engine.pairing import SecondAgent
from gridlab.engine.playable import History, Playable
from gridlab.engine.run import Run, essence
from gridlab.errors import InputError
from gridlab.gui.running.frame import LearnedPolicy
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.setup import Setup
from gridlab.world import MDP

KEPT_FOR_UNDO = 3  # groups of runs, each of which may hold hundreds of megabytes


class Lineup(NamedTuple):
    """What the document asks to have run."""

    world: MDP
    setup: Setup
    second: SecondAgent | None = None

    @property
    def essence(self) -> tuple[object, ...]:
        second = self.second and (essence(self.world, self.second.setup), self.second.steps)
        return essence(self.world, self.setup), second

    def setups(self, has_log: bool) -> list[Setup]:
        """Two agents that learn from one log have the same steps anyway."""
        if self.second is None:
            return [self.setup]
        follows = self.second.steps == "same" and not has_log
        return [self.setup, self.second.setup.following(self.setup if follows else None)]

    def grouped(self, runs: Sequence[Playable]) -> RunGroup:
        by_episode = len(runs) > 1 and self.second and self.second.steps == "own-by-episode"
        return LevelByEpisode(runs) if by_episode else RunGroup(runs)


class RunKeeper:
    def __init__(self, lineup: Lineup, say: Callable[[str], None], cancelled: Poll) -> None:
        self._say, self._cancelled = say, cancelled
        self._replaced: deque[tuple[Lineup, RunGroup]] = deque(maxlen=KEPT_FOR_UNDO)
        self.open(lineup)

    @property
    def own_runs(self) -> list[Run]:
        """Empty while a recording is shown."""
        return [run for run in self.group.runs if isinstance(run, Run)]

    @property
    def can_be_driven(self) -> bool:
        runs = self.group.runs
        return runs[0].source == "own" and all(run.setup.method.family.can("drive") for run in runs)

    def open(self, lineup: Lineup, runs: Sequence[Playable] = ()) -> None:
        self.lineup = lineup
        self.last_run: History | None = None
        self.learned: LearnedPolicy | None = None
        self._replaced.clear()
        self.show(runs or self._new_runs(None))

    def show(self, runs: Sequence[Playable]) -> None:
        self.group = self.lineup.grouped(runs)
        for run in self.own_runs:
            run.player.between_bursts = partial(stop_if, self._cancelled)

    def follow(self, lineup: Lineup, is_undo: bool) -> bool:
        """Takes over the document's changes, and says whether any of them matters to learning."""
        before, self.lineup = self.lineup, lineup
        if lineup.essence == before.essence:
            return False
        if self._can_go_on_after(before):
            self.apply()
            return True
        group, earlier = self.group, self._take_back() if is_undo else None
        if earlier:
            self.group, self.last_run = earlier, None
        elif before.second and Lineup(*before[:2]).essence == lineup.essence:
            self.show(group.runs[:1])  # the first agent never depended on the second
        else:
            if group.episodes and not is_undo:
                self._say(tr("This is a new run. Undo brings back the trained one."))
            self.reset()
        if group.end and group.runs[0] is not self.group.runs[0]:
            self._replaced.append((before, group))
        return True

    def apply(self) -> None:
        """Gives the runs the document's world and agents, from where they stand."""
        if not self._can_go_on_after(self.lineup):
            self.reset()
            return
        runs = self.own_runs
        for run, setup in zip(runs, self.lineup.setups(self._log is not None), strict=True):
            run.change(self.lineup.world, setup)
        self.group.slow_down()

    def reset(self) -> None:
        try:
            self.learn_from(self._log)
        except InputError as error:
            self._say(tr("No longer learning from the log. {reason}", reason=error))
            self.learn_from(None)

    def learn_from(self, experience: np.ndarray | None) -> None:
        runs, old = self._new_runs(experience), self.group.runs[0]
        if len((history := old.history()).lengths):
            self.last_run = history
        if old.t and old.setup.method.learns != "given":
            self.learned = LearnedPolicy(old.world, old.snapshot(with_notes=False).arrows)
        self.show(runs)

    @property
    def _log(self) -> np.ndarray | None:
        return next((run.experience for run in self.own_runs), None)

    def _new_runs(self, experience: np.ndarray | None) -> list[Run]:
        setups = self.lineup.setups(experience is not None)
        return [Run(self.lineup.world, setup, experience=experience) for setup in setups]

    def _can_go_on_after(self, before: Lineup) -> bool:
        lineup, group, runs = self.lineup, self.group, self.own_runs
        setups = lineup.setups(self._log is not None)
        if not group.t or len(runs) != len(setups):
            return False
        if before.second and lineup.second and before.second.steps != lineup.second.steps:
            return False
        # A planner that was done long before its partner cannot take a change at the same time.
        if any(group.sits_out(run) and run not in group.running for run in runs):
            return False
        pairs = zip(runs, setups, strict=True)
        return not any(run.must_restart_for(lineup.world, setup) for run, setup in pairs)

    def _take_back(self) -> RunGroup | None:
        """The runs that the document had when it was last as it is now."""
        for place in reversed(range(len(self._replaced))):
            lineup, group = self._replaced[place]
            if lineup.essence == self.lineup.essence:
                del self._replaced[place]
                return group
        return None
