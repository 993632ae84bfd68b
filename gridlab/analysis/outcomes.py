"""Facts that can be read from a world's outcomes. A row is one outcome, as in `Dynamics`."""

import numpy as np

from gridlab.methods.policies import Mask
from gridlab.world.dynamics import RESTART
from gridlab.world.mdp import MDP


def is_random(world: MDP) -> bool:
    """Whether an action can lead to more than one next state or reward."""
    model = world.dynamics
    outcomes, firsts = model.outcomes, model.first_row[model.pairs]
    redrawn = len(model.starts) > 1 and (outcomes["next_state"] == RESTART).any()
    is_noisy = outcomes["noisy"].any() or len(model.deviations)
    return bool(redrawn or is_noisy or (outcomes != outcomes[firsts]).any())


def usual_reward(world: MDP) -> float:
    """What an ordinary step pays."""
    from gridlab.methods.exact.model import model_of

    return model_of(world).usual_reward


def falls(world: MDP) -> Mask:
    """[row]"""
    return world.hazards[world.dynamics.outcomes["landed"]]


def reaches_a_goal(world: MDP) -> Mask:
    """[row]"""
    return world.goals[world.dynamics.outcomes["landed"]]


def mean_over_starts(world: MDP, values: np.ndarray) -> float:
    with np.errstate(invalid="ignore"):  # opposite infinities have no mean
        return float(np.average(values[world.starts], weights=world.start_chances))


def next_values(world: MDP, values: np.ndarray) -> np.ndarray:
    """[row]: the value of where it leads, which is 0 if the episode ends."""
    outcomes = world.dynamics.outcomes
    with_restart = np.append(values, mean_over_starts(world, values))  # at index RESTART
    return np.where(outcomes["terminated"], 0, with_restart[outcomes["next_state"]])
