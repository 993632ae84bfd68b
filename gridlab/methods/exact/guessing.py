"""First guesses at the best policy: head for an ending, or for one kind of rewarding tile.

Policy iteration is right from any start. But it spreads good news by one cell a round, and a maze
can be thirty thousand cells long.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from gridlab.methods.exact.model import SparseModel

MOST_PRIZES = 6


def guesses(model: SparseModel) -> Iterator[np.ndarray]:
    """Policies, as an action for each node."""
    world, outcomes = model.world, model.outcomes
    ends, rewards = outcomes["terminated"], outcomes["reward"]
    prizes = np.unique(rewards[rewards > world.step_reward])[::-1][:MOST_PRIZES]
    goals = ends & world.goals[outcomes["landed"]]
    aims: list[np.ndarray] = []
    for aim in (goals, *(rewards == prize for prize in prizes), ends):
        if aim.any() and not any(np.array_equal(aim, other) for other in aims):
            aims.append(aim)
            yield _head_for(model, aim)
    if not aims:
        yield model.rewards.argmax(axis=0)


def _head_for(model: SparseModel, aim: np.ndarray) -> np.ndarray:
    """Short and cheap routes to any outcome in `aim` [action, cell, luck]."""
    losses = np.maximum(model.world.step_reward - model.outcomes["reward"], 0) * ~aim
    unit = max(abs(model.world.step_reward), losses.max() / 100) or 1
    costs = 1 + model.mean(losses)[:, : model.restart, None] / unit
    arrived = model.size
    successors = np.where(aim, arrived, model.successors)

    # Each edge costs as much as trying until it is taken. Of parallel edges, the cheapest counts.
    cells = np.broadcast_to(model.nodes[: model.restart, None], aim.shape)
    sources = np.r_[cells.ravel(), np.full(len(model.starts), model.restart)]
    targets = np.r_[successors.ravel(), model.starts]
    weights = np.r_[(costs / model.chances).ravel(), np.full(len(model.starts), len(model.starts))]
    order = np.argsort(weights, kind="stable")
    kept = order[np.unique((targets * arrived + sources)[order], return_index=True)[1]]
    index = targets[kept].astype(np.int32), sources[kept].astype(np.int32)
    backward = sparse.csr_array((weights[kept], index), shape=(arrived + 1, arrived + 1))
    distance = csgraph.dijkstra(backward, indices=[arrived])[0]

    distance = np.minimum(distance, 2 * distance[np.isfinite(distance)].max() + 1)
    after = distance[successors]
    gets_nearer = (after < distance[cells]).any(axis=-1)
    expected = costs[..., 0] + after @ model.chances
    return np.pad((expected + ~gets_nearer * expected.max()).argmin(axis=0), (0, 2))
