"""The best policy, by policy iteration (Sutton & Barto, Section 4.3) with exact evaluation."""

import numpy as np

from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.exact.chain import Chain
from gridlab.methods.exact.evaluation import Criterion, Objective
from gridlab.methods.exact.guessing import guesses
from gridlab.methods.ties import ROUNDING, TINY

VISIBLE = 1e-11  # a gain of this share of a value is surely no rounding
# Rounds without a visible gain, after which any further switching is put down to rounding.
PATIENCE = 12
LOOKAHEAD, QUIET_SWEEPS = 200, 10
FEW_SWEEPS = 3  # where a sweep costs nearly as much as an evaluation


def best_policy(
    objective: Objective, epsilon: float, cancelled: Poll
) -> tuple[Chain, list[Criterion], np.ndarray]:
    """A best ε-greedy policy: its chain, its values, and the actions that it may choose evenly."""
    search = _Search(objective, epsilon, cancelled)
    choice = search.first_choice()
    record, idle_rounds = None, 0
    while True:
        chain = search.chain(choice)
        criteria = objective.criteria(chain)
        if record is None or search.beats(criteria, record).any():
            record, idle_rounds = search.best_of(criteria, record), 0
        idle_rounds += 1
        improved = search.improve(choice, criteria)
        if idle_rounds > PATIENCE or np.array_equal(improved, choice):
            break
        choice = improved

    ties = np.ones(chain.policy.shape, dtype=bool)
    for criterion in criteria:
        ties = objective.ties(criterion, ties)
    # With no reward in sight all actions tie. The guess is better than a random walk there.
    in_sight = criteria[-1].sizes.max(axis=0) > TINY / VISIBLE
    return chain, criteria, np.where(in_sight, ties, search.marks(choice))


class _Search:
    """A policy is held as its greedy action in each node."""

    def __init__(self, objective: Objective, epsilon: float, cancelled: Poll) -> None:
        self.objective, self.model = objective, objective.model
        self.epsilon, self.cancelled = epsilon, cancelled
        # Under a tie, so that what is left unimproved along a route does not add up to split one.
        self.least_gain = max(objective.rounding / 100, ROUNDING)

    def marks(self, choice: np.ndarray) -> np.ndarray:
        return np.arange(self.model.actions)[:, None] == choice

    def chain(self, choice: np.ndarray) -> Chain:
        stop_if(self.cancelled)
        policy = (1 - self.epsilon) * self.marks(choice) + self.epsilon * self.model.uniform
        return Chain(self.model, policy, self.objective.gamma)

    def first_choice(self) -> np.ndarray:
        """In each node, the action of the guess that does best from there."""
        choice, *others = guesses(self.model)
        record = self.objective.criteria(self.chain(choice)) if others else []
        for guess in others:
            criteria = self.objective.criteria(self.chain(guess))
            choice = np.where(self.beats(criteria, record), guess, choice)
            record = self.best_of(criteria, record)
        return choice

    def improve(self, choice: np.ndarray, criteria: list[Criterion]) -> np.ndarray:
        barred = self.model.barred.copy()
        for criterion in criteria:
            improved = self._look_ahead(choice, criterion, barred)
            if criterion is criteria[-1] or not np.array_equal(improved, choice):
                return improved
            scores = criterion.scores
            margin = self.least_gain * criterion.sizes[choice, self.model.nodes] + TINY
            barred[scores < scores[choice, self.model.nodes] - margin] = -np.inf
        return choice

    def _look_ahead(
        self, choice: np.ndarray, criterion: Criterion, barred: np.ndarray
    ) -> np.ndarray:
        """Sweeps of value iteration, which cost far less than another evaluation."""
        nodes, choice, quiet = self.model.nodes, choice.copy(), QUIET_SWEEPS - 1
        if not criterion.sizes.any():
            return choice
        size, values = criterion.sizes[choice, nodes], None
        for _ in range(FEW_SWEEPS if self.model.has_many_outcomes else LOOKAHEAD):
            stop_if(self.cancelled)
            scores = criterion.scores
            if values is not None:
                scores = self.objective.scores(values - criterion.toll, criterion.rewards)
            if self.epsilon:
                mean = (self.model.uniform * scores).sum(axis=0)
                scores = (1 - self.epsilon) * scores + self.epsilon * mean
            values = scores.ravel()[choice * len(nodes) + nodes]
            scores = scores + barred
            top = scores.max(axis=0)
            better = np.flatnonzero(top - values > self.least_gain * (size + np.abs(top)) + TINY)
            choice[better], values[better] = scores[:, better].argmax(axis=0), top[better]
            quiet = 0 if len(better) else quiet + 1
            if quiet == QUIET_SWEEPS:
                break
        return choice

    def beats(self, criteria: list[Criterion], record: list[Criterion]) -> np.ndarray:
        """The nodes in which the value is visibly higher. How soon it is earned is left out."""
        wins = np.zeros(self.model.size, dtype=bool)
        undecided = ~wins
        for new, old in zip(criteria[:2], record[:2], strict=True):
            smallest = (new.sizes - self.model.barred).min(axis=0)
            margin = VISIBLE * np.maximum(smallest, np.abs(new.values)) + TINY
            wins |= undecided & (new.values > old.values + margin)
            undecided &= np.abs(new.values - old.values) <= margin
        return wins

    def best_of(self, criteria: list[Criterion], record: list[Criterion] | None) -> list[Criterion]:
        if record is None:
            return criteria
        wins = self.beats(criteria, record)
        return [
            new._replace(values=np.where(wins, new.values, old.values))
            for new, old in zip(criteria, record, strict=True)
        ]
