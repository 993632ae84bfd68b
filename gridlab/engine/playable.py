"""What it takes to show a run in the window: gridlab's own, or a recording of somebody's script."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple, Self

import numpy as np

from gridlab.engine.learner import NEVER, NOTED_STEPS
from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.world import MDP

# Where a run's steps come from: its own choices, a step log, the other agent of a pair, a script.
Source = Literal["own", "log", "partner", "script"]


class History(NamedTuple):
    """A run's episodes, up to the furthest step that it has reached."""

    version: object  # while this is the same, episodes are only ever added
    setup: Setup
    returns: np.ndarray
    lengths: np.ndarray
    end: int  # that step
    is_over: bool = False  # whether no step can follow it


class Stretch(NamedTuple):
    """The part of a run that begins after step `t`, and lasts until the next change."""

    t: int
    episodes: int  # finished by then
    world: MDP
    setup: Setup

    def changes_the_world_of(self, before: "Stretch") -> bool:
        """Neither a new name nor a new schedule is a change yet."""
        one, other = (
            (it.essentials(with_schedule=False), it.gamma) for it in (self.world, before.world)
        )
        return one != other


class Playable(ABC):
    """A run that stands at one of its steps, and can be moved to any other."""

    @property
    @abstractmethod
    def world(self) -> MDP: ...

    @property
    @abstractmethod
    def setup(self) -> Setup: ...

    @property
    @abstractmethod
    def t(self) -> int:
        """Steps so far."""

    @property
    @abstractmethod
    def episodes(self) -> int:
        """Episodes finished."""

    @property
    @abstractmethod
    def status(self) -> Status:
        """RUNNING for as long as there is a next step."""

    @abstractmethod
    def watch(self, t_end: int, episode_end: int = NEVER) -> Notes:
        """Goes on for some milliseconds, at most to either end, and gives those steps' numbers."""

    @abstractmethod
    def seek(self, t: int) -> None:
        """To the state after step `t`."""

    @abstractmethod
    def snapshot(self, with_notes: bool = True) -> Snapshot:
        """A copy of the state. Its notes are on the latest step alone."""

    @abstractmethod
    def history(self) -> History: ...

    @abstractmethod
    def fork(self) -> Self:
        """A second view of the same run, standing where this one does, that moves by itself."""

    @property
    def source(self) -> Source:
        return "script"

    @property
    def remark(self) -> str:
        """What the window should say about the latest step, if anything."""
        return ""

    @property
    def pause_at(self) -> int | None:
        """A step at which playing pauses, such as a script's first wrong update."""
        return None

    @property
    def ending(self) -> str:
        """Why there is no next step, where `status` does not say enough."""
        return ""

    @property
    def steps_in_episode(self) -> int:
        """0 between episodes."""
        return self.t - int(self.history().lengths[: self.episodes].sum())

    @property
    def rewrites(self) -> list[int]:
        """Each step from which the run was given another future."""
        return []

    @property
    def driven(self) -> list[int]:
        """The steps whose actions the user chose."""
        return []

    def stretches(self) -> list[Stretch]:
        return [Stretch(0, 0, self.world, self.setup)]

    def is_short_of(self, t_end: int, episode_end: int = NEVER) -> bool:
        """Whether it would take another step on its way to these ends."""
        is_short = self.t < t_end and self.episodes < min(episode_end, MAX_EPISODES)
        return is_short and self.status == Status.RUNNING

    def advance_briefly(self, t_end: int, episode_end: int = NEVER) -> None:
        """As `watch`, where nobody wants the numbers."""
        self.watch(t_end, episode_end)

    def step(self) -> None:
        self.watch(self.t + 1)

    def seek_episode(self, episode: int) -> None:
        """To the end of an episode, counted from 1."""
        self.seek(int(self.history().lengths[:episode].sum()))

    def rewind(self, t: int) -> None:
        """To some step at or before `t` that is quick to reach."""
        self.seek(max(t - NOTED_STEPS, 0))
