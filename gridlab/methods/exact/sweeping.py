"""The values after a given number of synchronous sweeps from zero, and one step ahead of values."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.exact.model import SparseModel, model_of
from gridlab.methods.policies import Mask
from gridlab.methods.ties import best_actions
from gridlab.world import MDP


def swept_values(
    model: SparseModel,
    gamma: float,
    policy: np.ndarray | None,
    epsilon: float,
    sweeps: int,
    cancelled: Poll,
) -> np.ndarray:
    values = np.zeros(model.size)
    for swept in islice(each_sweep(model, gamma, policy, epsilon), sweeps):
        stop_if(cancelled)
        if np.array_equal(swept, values):
            break
        values = swept
    return values


def each_sweep(
    model: SparseModel, gamma: float, policy: np.ndarray | None, epsilon: float = 0
) -> Iterator[np.ndarray]:
    """Of policy evaluation or, with no policy, of value iteration."""
    values = np.zeros(model.size)
    while True:
        q = model.rewards + gamma * model.ahead(values)
        if policy is None:
            best, mean = (q + model.barred).max(axis=0), (model.uniform * q).sum(axis=0)
            values = (1 - epsilon) * best + epsilon * mean
        else:
            values = (policy * q).sum(axis=0)
        values[model.restart] = values[model.starts] @ model.dynamics.start_chances
        yield values


def look_ahead(model: SparseModel, gamma: float, values: np.ndarray) -> tuple[np.ndarray, Mask]:
    """Each action's value, one step ahead of `values`, and the actions where it is highest."""
    q = model.rewards + gamma * model.ahead(values) + model.barred
    best = best_actions(q, model.reward_sizes + gamma * model.ahead(np.abs(values)))
    return np.where(best, q.max(axis=0), q), best


def greedy_ahead(world: MDP, gamma: float, values: np.ndarray) -> Mask:
    """[state, action]: the actions that are best one step ahead of `values` [state]."""
    model = model_of(world)
    return model.to_states(look_ahead(model, gamma, model.spread(values.clip(-1e300, 1e300)))[1])
