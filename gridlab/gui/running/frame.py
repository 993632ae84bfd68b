"""What the worker hands to the window. None of it changes afterward."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridlab.engine.run import essence
from gridlab.engine.sampling import Curve
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.timeline import Timeline
from gridlab.engine.walk import Walk
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.world import World


class History(NamedTuple):
    """A run's episodes, up to the furthest that it has reached."""

    version: object  # while this is the same, episodes are only ever added
    setup: Setup
    returns: np.ndarray
    lengths: np.ndarray


class Marks(NamedTuple):
    """The steps at which something was done to the run."""

    edits: np.ndarray
    settings: np.ndarray
    driving: np.ndarray

    @classmethod
    def of(cls, timeline: Timeline) -> "Marks":
        edits: list[int] = []
        settings: list[int] = []
        latest = timeline.beginning
        for event in timeline.events:
            for change in event.changes:
                world, setup = change
                if world != latest.world:
                    edits.append(event.t)
                # The quick test comes first, since this runs after every brush stroke.
                if setup != latest.setup and essence(world, setup) != essence(world, latest.setup):
                    settings.append(event.t)
                latest = change
        driving = [event.t for event in timeline.events if event.action != NONE]
        return cls(np.array(edits), np.array(settings), np.array(driving))


class Learned(NamedTuple):
    world: World
    arrows: Mask


@dataclass(frozen=True, eq=False)
class Frame:
    commands_done: int
    doing: str
    snapshot: Snapshot
    stage: int | None  # where the step is shown only partly done
    # While Sarsa waits for the driver's A′, the last update is that of the step before.
    is_waiting: bool
    step_before: Snapshot | None
    end: int  # the furthest step reached
    episode_end: int  # where playing stops
    history: History
    last_run: History | None
    marks: Marks
    curves: Mapping[object, Curve]
    walk: Walk | None
    learned: Learned | None  # by the last run that chose its own policy
    is_from_log: bool
