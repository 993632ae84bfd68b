"""What the worker hands to the window: a frame for each run. None of it changes afterward."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gridlab.engine.differences import Difference
from gridlab.engine.playable import History, Playable, Source, Stretch
from gridlab.engine.run import essence
from gridlab.engine.sampling import Curve
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.walk import Walk
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
from gridlab.world import MDP


class TimelineMarks(NamedTuple):
    """The steps after which something was done to a run."""

    edits: np.ndarray
    settings: np.ndarray
    driving: np.ndarray

    @classmethod
    def of(cls, run: Playable) -> "TimelineMarks":
        edits, settings = [], []
        for before, now in pairwise(run.stretches()):
            t, _, world, setup = now
            if now.changes_the_world_of(before):
                edits.append(t)
            # The quick test comes first, since this runs after every brush stroke.
            if setup != before.setup and essence(world, setup) != essence(world, before.setup):
                settings.append(t)
        return cls(*(np.array(it, np.int64) for it in (edits, settings, run.driven)))


class Clock(NamedTuple):
    """Where the runs stand together. It counts the ticks of their group: for one run, its steps."""

    t: int
    end: int  # the furthest reached
    marks: TimelineMarks


class LearnedPolicy(NamedTuple):
    world: MDP
    arrows: Mask


class Closeup(NamedTuple):
    """How a run's latest step is shown. It lasts until the run next moves."""

    stage: int | None = None  # where the step is shown only partly done
    is_held: bool = False  # at the stage before its updates, for the user to work them out
    # While Sarsa waits for the driver's A′, the last update is that of the step before.
    is_waiting: bool = False
    step_before: Snapshot | None = None
    walk: Walk | None = None
    difference: Difference | None = None


@dataclass(frozen=True, eq=False)
class Frame:
    """One run's snapshot, with its past and what the worker is doing with it."""

    commands_done: int
    doing: str
    clock: Clock
    episode_end: int  # where playing stops
    has_ended: bool  # whether the runs rest there, or have stopped for good
    snapshot: Snapshot
    source: Source
    remark: str
    is_ahead: bool  # whether it has ended its episode, and waits for another run to do so
    history: History
    stretches: list[Stretch]
    curves: Mapping[object, Curve]
    last_run: History | None
    learned: LearnedPolicy | None  # by the last run that chose its own policy
    # Those of `Closeup`.
    stage: int | None
    is_held: bool
    is_waiting: bool
    step_before: Snapshot | None
    walk: Walk | None
    difference: Difference | None

    @property
    def end(self) -> int:
        """The furthest step that this run has reached."""
        return self.history.end

    @property
    def is_from_log(self) -> bool:
        return self.source == "log"


def learns_from_another(source: Source, setup: Setup) -> bool:
    """Whether a run's actions come from a policy that need not be its own."""
    return source == "log" or (source == "partner" and setup.method.learns != "given")
