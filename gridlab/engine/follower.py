"""Same steps: an agent that learns from another's experience, as it comes.

A follower carries its own copy of the leader, which the seed makes take the very same steps. So it
can go back, be searched and be saved like any other learner, whatever the real leader is doing.
"""

from collections.abc import Callable

import numpy as np

from gridlab.engine.arrays import Curves, frozen
from gridlab.engine.learner import NEVER, NO_EXPERIENCE, NOTED_STEPS, Checkpoint, Learner
from gridlab.methods.kernel.loop import STEPS
from gridlab.methods.records import NONE, RECORDED, Status
from gridlab.methods.setup import Setup
from gridlab.world import MDP

LEADER = "leader."  # in front of the names of the leader's arrays
STEPS_SHARED = 32_768  # at a time


def new_learner(
    world: MDP, setup: Setup, recorded: np.ndarray = NO_EXPERIENCE, curves: Curves | None = None
) -> Learner:
    """Recorded steps come before a leader's."""
    if setup.leader is None or len(recorded):
        return Learner(world, setup, recorded, curves)
    return Follower(world, setup, curves or Curves())


def leader_part(checkpoint: Checkpoint) -> Checkpoint:
    arrays = {
        name.removeprefix(LEADER): array
        for name, array in checkpoint.arrays.items()
        if name.startswith(LEADER)
    }
    return checkpoint._replace(setup=_leader_of(checkpoint.setup), arrays=arrays)


class Follower(Learner):
    """Between calls, the two always stand at the same step."""

    def __init__(self, world: MDP, setup: Setup, curves: Curves) -> None:
        self._leader = Learner(world, _leader_of(setup), curves=curves)
        super().__init__(world, setup, curves=curves)

    @property
    def looks_ahead(self) -> bool:
        return self.method.looks_ahead or self._leader.looks_ahead

    def advance(self, t_end: int, episode_end: int = NEVER) -> None:
        most = NOTED_STEPS if self.agent.notebook["watching"] else self._steps_in_a_call
        t_end = min(t_end, self.t + min(most, self._steps_in_a_call))
        self._learn_from(lambda: self._leader.advance(t_end, episode_end), t_end - self.t)

    def take_step(self, action: int = NONE, next_action: int = NONE) -> None:
        self._learn_from(lambda: self._leader.take_step(action, next_action), 1, next_action)

    def change(self, world: MDP, setup: Setup) -> None:
        self._follow(np.zeros(1, RECORDED))
        super().change(world, setup)
        self._leader.change(world, _leader_of(setup))
        self._place_at_start()

    def arrays(self) -> dict[str, np.ndarray]:
        leaders = {LEADER + name: array for name, array in self._leader.arrays().items()}
        return super().arrays() | leaders

    def load(self, checkpoint: Checkpoint) -> None:
        self._leader.load(leader_part(checkpoint))
        super().load(checkpoint)

    def _learn_from(self, lead: Callable[[], None], most: int, next_action: int = NONE) -> None:
        if not self.is_short_of(NEVER, NEVER):
            return
        leader = self._leader
        # A notebook that fills up stops the follower short, and the leader must then go back.
        before = leader.save() if most > 1 and self.agent.notebook["watching"] else None
        rows = np.empty(min(most, STEPS_SHARED) + 1, RECORDED)
        leader.start_sharing(rows[:-1])
        try:
            lead()
        finally:
            steps = leader.stop_sharing()

        if len(steps) and not (steps[-1]["terminated"] or steps[-1]["truncated"]):
            coming = leader.coming_action() if next_action == NONE else next_action
            steps["next_action"][-1] = coming
        self._follow(rows[: len(steps) + 1])
        self._call(leader.t, NEVER, STEPS)

        if before and self.t < leader.t:
            leader.load(before)
            leader.run_to(self.t)
        if self.status == Status.RUNNING and leader.status != Status.RUNNING:
            self.now["status"] = Status.EXHAUSTED

    def _follow(self, rows: np.ndarray) -> None:
        """The last row is no step. It says where the leader now stands."""
        rows["state"][-1] = self._leader.now["state"]
        self._recorded, self._recorded_from = frozen(rows), self.t

    def _must_cut_for(self, world: MDP, setup: Setup) -> bool:
        return self._leader._must_cut_for(world, _leader_of(setup))

    def _place_at_start(self) -> None:
        self.now["state"] = self._leader.now["state"]


def _leader_of(setup: Setup) -> Setup:
    assert setup.leader is not None
    return setup.leader
