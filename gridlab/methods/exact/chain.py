"""The values of one policy: a sparse linear system.

At γ = 1 a value is the limit of the discounted one as γ → 1. That is ±∞ where the reward per step
in the long run (the gain) is not zero, and otherwise the bias. See Puterman, Markov Decision
Processes, Chapters 8 to 10.
"""

import numpy as np
from scipy.sparse import csgraph

from gridlab.methods.exact.linear import solver
from gridlab.methods.exact.model import SparseModel, reached_from
from gridlab.methods.ties import TINY

# A loop's gains and losses cancel if less than this share of them is left.
CANCELS = 1e-11
# Past so many expected steps, floats cannot tell a slow ending from none.
LONGEST_WAIT = 1e14
SMALL_ERROR = 1e-10  # correcting it leaves about its square, which is less than rounding


class Chain:
    """The Markov chain that a policy [action, node] makes of the model."""

    def __init__(self, model: SparseModel, policy: np.ndarray, gamma: float) -> None:
        self.model, self.policy = model, policy
        self.moves = model.following(policy)
        self._sources = model.nodes.repeat(np.diff(self.moves.indptr))  # of each move
        self.loop = np.full(model.size, -1)  # at γ = 1, the number of each node's endless loop
        # One node of each set that is never left. Sums stop there, which makes them finite.
        self.anchors = self._find_anchors() if gamma == 1 else np.zeros(0, int)
        self._discounts = model.discounts(gamma)
        self._discounts[self.anchors] = 0
        try:
            self._solver = solver(self.moves, self._discounts, model.is_tangled)
            waits = self._solver(np.ones(model.size)) if gamma == 1 else np.ones(0)
            is_sound = bool(np.all((waits > 0) & (waits < LONGEST_WAIT)))
        except RuntimeError:
            is_sound = False
        self.too_long = np.zeros(model.size, dtype=bool)  # where the cap takes 0.1% or more off
        if not is_sound:
            self._discounts *= 1 - 1 / LONGEST_WAIT
            self._solver = solver(self.moves, self._discounts)
            self.too_long = self._solver(np.ones(model.size)) > LONGEST_WAIT / 1000

    def paid(self, rewards: np.ndarray) -> np.ndarray:
        """From [action, node] to what the policy earns in each node."""
        return (self.policy * rewards).sum(axis=0)

    def total(self, rewards: np.ndarray) -> np.ndarray:
        """The discounted sum of `rewards` [node], until the end or an anchor."""
        rewards = rewards.copy()
        rewards[self.anchors] = 0
        return self._solve(rewards)

    def size(self, sizes: np.ndarray) -> np.ndarray:
        """The same for terms of one sign, where a few digits are enough."""
        sizes = sizes.copy()
        sizes[self.anchors] = 0
        return np.abs(self._solver(sizes))

    def gain(self, rewards: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The reward per step in the long run, and the size of the terms that make it up."""
        means = self._loop_means(rewards)
        return self._spread(means), self._spread(np.abs(means))

    def bias(self, rewards: np.ndarray, gain: np.ndarray) -> np.ndarray:
        """The sum of all rewards, less the gain at each step."""
        total = self.total(rewards - gain * self.model.duration)
        return total - self._spread(self._loop_means(total * self.model.duration))

    def certain_gain(self, rewards: np.ndarray) -> np.ndarray:
        """The gain without its rounding, and never 0 just because a loop is too unlikely."""
        gain, size = self.gain(rewards)
        gain[np.abs(gain) <= CANCELS * size] = 0
        for sign in (-1, 1):
            loops = self.anchors[np.sign(gain[self.anchors]) == sign]
            if len(loops):
                gain[reached_from(self.moves.T, loops) & (size < TINY)] = sign * TINY
        return gain

    def swings(self, gain: np.ndarray) -> np.ndarray:
        """The nodes of loops that gain what they lose, so that the sum of rewards has no limit."""
        pays = self.paid(np.abs(self.model.rewards)) > CANCELS * np.abs(self.model.rewards).max()
        return np.isin(self.loop, self.loop[pays & (self.loop >= 0) & (gain == 0)])

    def _loop_means(self, rewards: np.ndarray) -> np.ndarray:
        """For each anchor, the reward of a round trip divided by its length."""
        if not len(self.anchors):
            return np.zeros(0)
        earned, size, length = (
            each[self.anchors] + self.moves[self.anchors] @ self.total(each)
            for each in (rewards, np.abs(rewards), self.model.duration)
        )
        return np.where(np.abs(earned) > CANCELS * size, earned / length, 0)

    def _spread(self, at_anchors: np.ndarray) -> np.ndarray:
        """For each node, the expectation over the anchor that it comes to."""
        values = np.zeros(self.model.size)
        values[self.anchors] = at_anchors
        return self._solve(values)

    def _solve(self, rewards: np.ndarray) -> np.ndarray:
        if not rewards.any():
            return rewards
        values, moves, sources = self._solver(rewards), self.moves, self._sources
        for _ in range(2):
            # Written with differences, the residual stays accurate however long episodes are.
            rises = moves.data * (values[moves.indices] - values[sources])
            change = np.bincount(sources, rises, len(values))
            residual = rewards + self._discounts * change - (1 - self._discounts) * values
            values += (correction := self._solver(residual))
            if np.all(np.abs(correction) <= SMALL_ERROR * np.abs(values)):
                break
        return values

    def _find_anchors(self) -> np.ndarray:
        count, group = csgraph.connected_components(self.moves, connection="strong")
        source, target = group[self._sources], group[self.moves.indices]
        is_closed = np.ones(count, dtype=bool)
        is_closed[source[source != target]] = False
        is_closed[group[self.model.end]] = False
        looping = np.flatnonzero(is_closed[group])
        self.loop[looping] = group[looping]
        if len(looping) > is_closed.sum():
            # The busiest node of each set: the way back to a rare one could be too long for floats.
            inside = self.moves[looping][:, looping]
            visits = solver(
                inside.T.tocsr(), np.full(len(looping), 1 - 1e-9), self.model.is_tangled
            )
            looping = looping[np.argsort(-visits(np.ones(len(looping))))]
        return looping[np.unique(group[looping], return_index=True)[1]]
