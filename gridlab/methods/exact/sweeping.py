"""The values after a given number of synchronous sweeps from zero."""

import numpy as np

from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.exact.model import SparseModel
from gridlab.methods.ties import best_actions


def swept_values(
    model: SparseModel,
    gamma: float,
    policy: np.ndarray | None,
    epsilon: float,
    sweeps: int,
    cancelled: Poll,
) -> np.ndarray:
    """Of policy evaluation or, with no policy, of value iteration."""
    values = np.zeros(model.size)
    for _ in range(sweeps):
        stop_if(cancelled)
        q = model.rewards + gamma * model.ahead(values)
        if policy is None:
            swept = (1 - epsilon) * q.max(axis=0) + epsilon * q.mean(axis=0)
        else:
            swept = (policy * q).sum(axis=0)
        swept[model.restart] = swept[model.starts].mean()
        if np.array_equal(swept, values):
            break
        values = swept
    return values


def look_ahead(
    model: SparseModel, gamma: float, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each action's value, one step ahead of `values`, and the actions where it is highest."""
    q = model.rewards + gamma * model.ahead(values)
    sizes = model.mean(np.abs(model.outcomes["reward"])) + gamma * model.ahead(np.abs(values))
    best = best_actions(q, sizes)
    return np.where(best, q.max(axis=0), q), best
