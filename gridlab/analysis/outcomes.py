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
    """What an ordinary step pays: the commonest reward of a step from one state on to another."""
    outcomes = world.dynamics.outcomes
    goes_on = ~outcomes["terminated"] & ~falls(world)
    moves = goes_on & (outcomes["next_state"] != states_of_rows(world))
    rewards, counts = np.unique(
        outcomes["reward"][moves if moves.any() else goes_on], return_counts=True
    )
    return float(rewards[counts.argmax()]) if len(rewards) else 0.0


def falls(world: MDP) -> Mask:
    """[row]"""
    return world.hazards[world.dynamics.outcomes["landed"]]


def reaches_a_goal(world: MDP) -> Mask:
    """[row]"""
    return world.goals[world.dynamics.outcomes["landed"]]


def states_of_rows(world: MDP) -> np.ndarray:
    return world.dynamics.pairs // len(world.actions)


def mean_over_starts(world: MDP, values: np.ndarray) -> float:
    with np.errstate(invalid="ignore"):  # opposite infinities have no mean
        return float(np.average(values[world.starts], weights=world.start_chances))


def next_values(world: MDP, values: np.ndarray) -> np.ndarray:
    """[row]: the value of where it leads, which is 0 if the episode ends."""
    outcomes = world.dynamics.outcomes
    with_restart = np.append(values, mean_over_starts(world, values))  # at index RESTART
    return np.where(outcomes["terminated"], 0, with_restart[outcomes["next_state"]])


def expected_visits(world: MDP, policy: np.ndarray, gamma: float) -> np.ndarray:
    """[state]: the visits in an episode, each discounted by its time. `gamma` is below 1."""
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    model, restart = world.dynamics, world.size  # one more node, which leads to the starts
    chances = gamma * model.chances * policy.ravel()[model.pairs] * ~model.outcomes["terminated"]
    sources = np.r_[states_of_rows(world), np.full(len(model.starts), restart)]
    targets = np.r_[model.outcomes["next_state"] % (restart + 1), model.starts]
    moves = sparse.csc_array(
        (np.r_[chances, model.start_chances], (targets, sources)), shape=(restart + 1,) * 2
    )
    begins = (np.arange(restart + 1) == restart).astype(float)
    return spsolve(sparse.eye_array(restart + 1, format="csc") - moves, begins)[:restart]
