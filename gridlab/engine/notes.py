"""What a kernel writes down while it is watched."""

from typing import NamedTuple

import numpy as np

from gridlab.methods.records import Role
from gridlab.methods.setup import Setup
from gridlab.world import MDP


class Notes(NamedTuple):
    """Some steps in a row and their updates, with the world and setup in which they were taken."""

    world: MDP
    setup: Setup
    steps: np.ndarray  # WATCHED
    updates: np.ndarray  # UPDATE
    # For a backup: V as the first of these steps read it, and then the value of a fresh start.
    values_read: np.ndarray | None = None

    def with_values(self) -> np.ndarray:
        """The steps as a log has them: with Q(S,A) after a one-step method's update."""
        steps, method = self.steps.copy(), self.setup.method
        if method.learns_q and method.reach == "step" and len(steps):
            direct = self.updates[self.updates["role"] == Role.DIRECT]
            steps["value"][direct["t"] - steps["t"][0]] = direct["shown_after"]
        return steps


def falls(world: MDP, moves: np.ndarray) -> np.ndarray:
    """For rows with `state`, `landed` and `next_state`: whether a hazard took the agent."""
    landed = moves["landed"]
    # A hazard that acts on leaving is an ordinary cell to land on.
    was_taken = ~world.has_actions[landed] | (landed == moves["state"])
    return world.hazards[landed] & was_taken
