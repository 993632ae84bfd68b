"""First guesses at the best policy: head for an ending, or for one kind of reward.

Policy iteration is right from any start. But it spreads good news by one state a round, and a maze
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
    has_long_routes = not (model.has_many_outcomes or model.is_tangled)
    aims = _aims(model) if has_long_routes else []
    for aim in aims:
        yield _head_for(model, aim)
    if not aims:
        yield (model.rewards + model.barred).argmax(axis=0)


def _aims(model: SparseModel) -> list[np.ndarray]:
    """Sets of outcomes, no two of them alike."""
    outcomes = model.dynamics.outcomes
    ends, rewards = outcomes["terminated"], outcomes["reward"]
    prizes = np.unique(rewards[rewards > model.usual_reward])[::-1][:MOST_PRIZES]
    goals = ends & model.world.goals[outcomes["landed"]]
    aims = (goals, *(rewards == prize for prize in prizes), ends)
    return list({aim.tobytes(): aim for aim in aims if aim.any()}.values())


def _head_for(model: SparseModel, aim: np.ndarray) -> np.ndarray:
    """Short and cheap routes to any outcome in `aim`."""
    p, usual = model.dynamics, model.usual_reward
    losses = np.maximum(usual - p.outcomes["reward"], 0) * ~aim
    unit = max(abs(usual), losses.max() / 100) or 1
    costs = 1 + model.mean(losses) / unit
    arrived = model.size
    successors = np.where(aim, arrived, model.successors)

    # Each edge costs as much as trying until it is taken. Of parallel edges, the cheapest counts.
    sources = np.append(model.origins, np.full(len(model.starts), model.restart))
    targets = np.append(successors, model.starts).astype(np.int64)
    chances = np.append(p.chances, p.start_chances).clip(1e-100)
    weights = np.append(model.for_outcomes(costs), np.ones(len(model.starts))) / chances
    order = np.argsort(weights, kind="stable")
    kept = order[np.unique((targets * arrived + sources)[order], return_index=True)[1]]
    index = targets[kept].astype(np.int32), sources[kept].astype(np.int32)
    backward = sparse.csr_array((weights[kept], index), shape=(arrived + 1, arrived + 1))
    distance = csgraph.dijkstra(backward, indices=[arrived])[0]

    distance = np.minimum(distance, 2 * distance[np.isfinite(distance)].max() + 1)
    after = distance[successors]
    gets_nearer = model.any(after < distance[model.origins])
    expected = costs + model.mean(after)
    return (expected + ~gets_nearer * expected.max() - model.barred).argmin(axis=0)
