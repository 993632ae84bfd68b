"""An MDP's transitions as one sparse matrix, with a row for each state and action.

Its nodes are the states that have actions, then "a start, drawn afresh", which takes no time, then
"the episode is over". Tables are [action, node] here: numpy reduces those much faster.
"""

from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from gridlab.methods.policies import Mask, even_policy
from gridlab.world import MDP

MANY_OUTCOMES = 32  # for each action: more than any grid has
FEW_NODES = 500  # any way of solving is quick for so few


class SparseModel:
    def __init__(self, world: MDP) -> None:
        self.world, self.dynamics = world, (p := world.dynamics)
        self.states = np.flatnonzero(world.has_actions)
        self.restart, self.end, self.size = (len(self.states) + extra for extra in range(3))
        self.actions = len(world.actions)
        self.nodes = np.arange(self.size)
        self.duration = (self.nodes < self.restart).astype(float)

        node_of = np.full(world.size + 1, self.end, np.int32)
        node_of[self.states], node_of[-1] = self.nodes[: self.restart], self.restart
        self.starts = node_of[p.starts]
        # The two last nodes have the first action alone, and their outcomes come after the MDP's.
        counts = np.zeros((self.size, self.actions), np.int32)
        counts[: self.restart], counts[self.restart :, 0] = (
            p.counts[self.states],
            (len(p.starts), 1),
        )
        self.successors = node_of.take(p.outcomes["next_state"], mode="wrap")  # [outcome]
        self.successors[p.outcomes["terminated"]] = self.end
        first_row = np.append(0, counts).cumsum(dtype=np.int32)
        reached = np.concatenate([self.successors, self.starts, [self.end]], dtype=np.int32)
        chances = np.concatenate([p.chances, p.start_chances, [1]])
        self.moves = sparse.csr_array((chances, reached, first_row), (counts.size, self.size))

        self.allowed: Mask = np.ascontiguousarray(counts.T > 0)
        self.barred = np.where(self.allowed, 0, -np.inf)  # to add, before a maximum is taken
        self.uniform = even_policy(self.allowed.T).T
        self._pairs = np.flatnonzero(counts[: self.restart])
        self._firsts, self._counts = first_row[self._pairs], counts.ravel()[self._pairs]
        self.has_many_outcomes = len(p.outcomes) > MANY_OUTCOMES * len(self._pairs)

        terms = p.outcomes["reward"] * p.chances
        # `mean` is slower, and keeps the reward of a step the same however the step can slip.
        self.rewards = (
            self._sums(terms) if self.has_many_outcomes else self.mean(p.outcomes["reward"])
        )
        self.reward_sizes = self._sums(np.abs(terms, out=terms))

    @cached_property
    def usual_reward(self) -> float:
        """What most steps pay, if they agree, and otherwise 0."""
        if self.world.step_rewards:
            return self.world.step_rewards[0]
        rewards = self.rewards[:, : self.restart][self.allowed[:, : self.restart]]
        middle = float(np.median(rewards))
        return middle if 2 * np.count_nonzero(rewards == middle) > len(rewards) else 0.0

    @cached_property
    def goes_on(self) -> Mask:
        """[action, node]: the actions that never end the episode."""
        return (
            self.allowed & (self.duration > 0) & (self.ahead(1.0 * (self.nodes == self.end)) == 0)
        )

    @cached_property
    def is_tangled(self) -> bool:
        """Whether a few steps lead from a state to far more others than they could on a map."""
        if self.size < FEW_NODES:
            return False
        moves = self.following(self.uniform * self.duration)
        steps = csgraph.dijkstra(moves, indices=[self.starts[0], self.size // 2], unweighted=True)
        widest = max(np.bincount(row[np.isfinite(row)].astype(int)).max() for row in steps)
        return bool(widest > 6 * np.sqrt(self.size))

    @cached_property
    def origins(self) -> np.ndarray:
        """[outcome]: the node that it leads from."""
        return (self._pairs // self.actions).repeat(self._counts)

    def for_outcomes(self, table: np.ndarray) -> np.ndarray:
        """From [action, node] to [outcome]."""
        return table.T.ravel()[self._pairs].repeat(self._counts)

    def any(self, of_outcomes: Mask) -> Mask:
        """From [outcome] to [action, node]."""
        return self._table(np.logical_or.reduceat(of_outcomes, self._firsts))

    def mean(self, of_outcomes: np.ndarray) -> np.ndarray:
        """From [outcome] to its expectation, [action, node]."""
        # Measured from one outcome, so that the mean of equal numbers is exactly that number.
        first = of_outcomes[self._firsts].astype(float)
        terms = first.repeat(self._counts)
        terms -= of_outcomes
        terms *= self.dynamics.chances
        return self._table(first) - self._sums(terms)

    def _sums(self, of_outcomes: np.ndarray) -> np.ndarray:
        return self._table(np.add.reduceat(of_outcomes, self._firsts))

    def _table(self, of_pairs: np.ndarray) -> np.ndarray:
        table = np.zeros((self.size, self.actions), of_pairs.dtype)
        table.ravel()[self._pairs] = of_pairs
        return table.T.copy()

    def ahead(self, values: np.ndarray) -> np.ndarray:
        """Σ p(s′ | s, a) values(s′), which is 0 for an action that a state lacks."""
        if not values.any():
            return np.zeros(self.allowed.shape)
        return (self.moves @ values).reshape(self.size, self.actions).T.copy()

    def discounts(self, gamma: float) -> np.ndarray:
        return np.append(np.full(self.restart, float(gamma)), [1, 0])

    def following(self, policy: np.ndarray) -> sparse.csr_array:
        """p(s′ | s) under a policy, with no stored zeros."""
        taken = np.flatnonzero(policy.T).astype(np.int32)
        first_row = np.append(0, np.count_nonzero(policy, axis=0)).cumsum(dtype=np.int32)
        weights = policy.T.ravel()[taken].astype(float), taken, first_row
        return sparse.csr_array(weights, (self.size, policy.size)) @ self.moves

    def from_states(self, policy: np.ndarray) -> np.ndarray:
        """From probabilities [state, action] to [action, node]."""
        return np.hstack([policy[self.states].T, self.uniform[:, self.restart :]]) * self.allowed

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From [state] to [node]. A start drawn afresh has the mean of the starts."""
        p = self.dynamics
        return np.append(values[self.states], [values[p.starts] @ p.start_chances, 0])

    def to_states(self, table: np.ndarray) -> np.ndarray:
        """From [node] to [state], or from [action, node] to [state, action]."""
        spread = np.zeros((self.world.size, *table.shape[:-1]), table.dtype)
        spread[self.states] = table[..., : self.restart].T
        return spread


model_of = lru_cache(maxsize=2)(SparseModel)


def reached_from(graph: sparse.csr_array | sparse.csc_array, sources: np.ndarray) -> Mask:
    """The nodes to which a path leads from any of `sources`, themselves included."""
    steps = csgraph.dijkstra(graph, indices=sources, unweighted=True, min_only=True)
    return np.isfinite(steps)
