"""The history of a run: all that was done to it from outside, and when."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gridlab.engine.arrays import Curves
from gridlab.engine.checkpoints import Checkpoints
from gridlab.engine.learner import NEVER, Learner
from gridlab.engine.planner import Planner
from gridlab.engine.playable import Stretch
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.world import MDP


class Change(NamedTuple):
    world: MDP
    setup: Setup


@dataclass
class Event:
    """What is special about step `t`."""

    t: int
    action: int = NONE  # the driver's A
    next_action: int = NONE  # the driver's A′, for a method that waits for it
    changes: list[Change] = field(default_factory=list)  # made after the step, in this order


class Timeline:
    def __init__(self, learner: Learner | Planner, recorded: np.ndarray) -> None:
        self.beginning = Change(learner.world, learner.setup)
        self.recorded = recorded
        self.curves: Curves = learner.curves
        self.checkpoints = Checkpoints(learner.save())
        self.events: list[Event] = []
        self.end = 0  # the furthest step reached
        self.episodes = 0  # finished by then
        self.is_over = False  # whether no step can follow that one
        self.rewrites: list[int] = []  # each step at which history was rewritten

    def next_event(self, t: int) -> Event:
        place = bisect_right(self.events, t, key=lambda event: event.t)
        return self.events[place] if place < len(self.events) else Event(NEVER)

    @property
    def latest_in_use(self) -> Change:
        """The world and setup in which the furthest step was taken."""
        earlier = (it for it in reversed(self.events) if it.changes and it.t < self.end)
        return next((event.changes[-1] for event in earlier), self.beginning)

    def stretches(self) -> list[Stretch]:
        """Between its edits and its scheduled changes. Several after one step count as one."""
        events = [event for event in self.events if event.changes]
        found = {0: Stretch(0, 0, *self.beginning)}
        if not events and self.beginning.world.next_change == (NEVER, NEVER):
            return [found[0]]
        ends = np.cumsum(self.curves.lengths[: self.episodes])
        world, setup = self.beginning
        while True:
            step, episode = world.next_change
            due = min(step, int(ends[episode - 1]) if episode <= len(ends) else NEVER)
            t = min(due, events[0].t if events else NEVER)
            if t > self.end:
                return list(found.values())
            episodes = int(np.searchsorted(ends, t, "right"))
            if t == due:
                world = world.after(t, episodes)
            else:
                world, setup = events.pop(0).changes[-1]
            found[t] = Stretch(t, episodes, world, setup)

    def reach(self, learner: Learner | Planner) -> None:
        if learner.t >= self.end:
            self.end, self.episodes = learner.t, learner.episodes
            self.is_over = not learner.is_short_of(NEVER, NEVER)

    def drop_future(self, learner: Learner | Planner) -> None:
        del self.events[bisect_right(self.events, learner.t, key=lambda event: event.t) :]
        self.checkpoints.drop_from(learner.t + 1)
        if learner.episodes < self.episodes:
            self.curves.keep_only(learner.episodes)
        self.end = learner.t
        self.reach(learner)
        self.rewrites.append(learner.t)

    def rewrite(self, t: int) -> Event:
        """The event of step `t`, which no other follows, for the caller to fill in."""
        self.checkpoints.drop_from(t)
        if not self.events or self.events[-1].t != t:
            self.events.append(Event(t))
        return self.events[-1]
