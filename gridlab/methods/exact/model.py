"""A world's transitions as one sparse matrix.

Its nodes are the cells where the agent acts, then "a start, drawn afresh", which takes no time,
then "the episode is over". Tables are [action, node] here: numpy reduces those much faster.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from gridlab.world.dynamics import RESTART
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics


class SparseModel:
    def __init__(self, world: World) -> None:
        rules = dynamics(world)
        self.world = world
        self.cells = np.flatnonzero(rules.has_actions)
        self.restart, self.end, self.size = (len(self.cells) + extra for extra in range(3))
        self.actions = len(world.actions)
        self.nodes = np.arange(self.size)
        self.starts = np.searchsorted(self.cells, rules.starts)
        self.duration = (self.nodes < self.restart).astype(float)
        self.chances = rules.chances

        # [action, cell, luck]
        self.outcomes = rules.outcomes[self.cells].transpose(1, 0, 2)
        reached = self.outcomes["next_state"]
        self.successors = np.searchsorted(self.cells, reached)
        self.successors[reached == RESTART] = self.restart
        self.successors[self.outcomes["terminated"]] = self.end

        self.rewards = self.mean(self.outcomes["reward"])
        self.moves = sparse.vstack([self._moves(a) for a in range(self.actions)], format="csr")

    def _moves(self, action: int) -> sparse.csr_array:
        count, lucks = len(self.starts), len(self.chances)
        rows = np.r_[self.nodes[: self.restart].repeat(lucks), [self.restart] * count, self.end]
        columns = np.r_[self.successors[action].ravel(), self.starts, self.end]
        chances = np.r_[np.tile(self.chances, self.restart), np.full(count, 1 / count), 1]
        index = rows.astype(np.int32), columns.astype(np.int32)
        return sparse.csr_array((chances, index), shape=(self.size, self.size))

    def mean(self, of_outcomes: np.ndarray) -> np.ndarray:
        """From [action, cell, luck] to its expectation, [action, node]."""
        # Measured from one outcome, so that the mean of equal numbers is exactly that number.
        first = of_outcomes[..., :1].astype(float)
        return np.pad(first[..., 0] + (of_outcomes - first) @ self.chances, ((0, 0), (0, 2)))

    def ahead(self, values: np.ndarray) -> np.ndarray:
        """Σ p(s′ | s, a) values(s′)"""
        return (self.moves @ values).reshape(self.actions, self.size)

    def discounts(self, gamma: float) -> np.ndarray:
        return np.r_[np.full(self.restart, gamma), 1, 0]

    def following(self, policy: np.ndarray) -> sparse.csr_array:
        """p(s′ | s) under a policy, with no stored zeros."""
        node, action = np.nonzero(policy.T)
        index = node.astype(np.int32), (action * self.size + node).astype(np.int32)
        weights = sparse.csr_array((policy[action, node], index), (self.size, policy.size))
        return weights @ self.moves

    def from_states(self, policy: np.ndarray) -> np.ndarray:
        """From probabilities [state, action] to [action, node]."""
        return np.hstack([policy[self.cells].T, np.eye(self.actions, 1).repeat(2, axis=1)])

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From [state] to [node]. A start drawn afresh has the mean of the starts."""
        inside = values[self.cells]
        return np.r_[inside, inside[self.starts].mean(), 0]

    def to_states(self, table: np.ndarray) -> np.ndarray:
        """From [node] to [state], or from [action, node] to [state, action]."""
        spread = np.zeros((self.world.size, *table.shape[:-1]), table.dtype)
        spread[self.cells] = table[..., : self.restart].T
        return spread


model_of = lru_cache(maxsize=2)(SparseModel)


def reached_from(
    graph: sparse.csr_array | sparse.csc_array, sources: np.ndarray
) -> NDArray[np.bool_]:
    """The nodes to which a path leads from any of `sources`, themselves included."""
    steps = csgraph.dijkstra(graph, indices=sources, unweighted=True, min_only=True)
    return np.isfinite(steps)
