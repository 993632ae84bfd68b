"""Undiscounted worlds in which some moves are free.

There a loop of free moves keeps whatever value it is given, so the Bellman equation has many
solutions. Which one dynamic programming finds depends on where it begins.
"""

import numpy as np

from gridlab.methods.policies import Mask, even_policy
from gridlab.world.dynamics import RESTART
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics


def has_free_moves(world: World, gamma: float) -> bool:
    on_the_way = [tile.reward for tile in world.tiles_in_use.values() if tile.then != "end"]
    return gamma == 1 and 0 in (world.step_reward, world.bump_reward, *on_the_way)


def cautious_policy(world: World) -> np.ndarray:
    """Random, but only among the actions that never lead to a loss, where a cell has any.

    From a policy that loses, policy iteration would not see that idling for ever is better: one
    free move, followed by the old policy, only ties with it.
    """
    model = dynamics(world)
    reached, ends = model.outcomes["next_state"], model.outcomes["terminated"]
    safe: Mask = (model.outcomes["reward"] @ model.chances >= 0) & model.has_actions[:, None]
    while True:
        can_avoid_loss = safe.sum(axis=1) > 0
        goes_well = np.where(
            reached == RESTART, can_avoid_loss[model.starts].all(), can_avoid_loss[reached]
        )
        still_safe = safe & (ends | goes_well).all(axis=-1)
        if np.array_equal(still_safe, safe):
            return even_policy(safe | ~can_avoid_loss[:, None])
        safe = still_safe
