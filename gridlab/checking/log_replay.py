"""Redoes each update of a log from the log's own earlier values.

Since no row depends on our result for another, rounding cannot add up, one mistake does not make
the later rows wrong, and all rows can be done at once.
"""

from typing import Literal, NamedTuple

import numpy as np

from gridlab.checking.rounding import FLOAT32, rounding_errors
from gridlab.engine.log_matching import Matched
from gridlab.methods.policies import Mask, softmax_policy
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.world import World


class Rule(NamedTuple):
    """A one-step update, right or mistaken."""

    # What is read in S′: the A′ that was logged, the one taken next, any, the best, or the mean.
    estimate: Literal["sample", "taken", "any", "max", "expected"]
    alpha: float
    alpha_decay: float
    gamma: float
    epsilon: float | None  # None: as the setup decays it
    initial: float  # NaN where it is random
    stops: Mask  # the rows whose target is the reward alone


class Calculation(NamedTuple):
    """new = old + alpha × (reward + gamma × estimate − old), for one row."""

    old: float
    alpha: float
    reward: float
    gamma: float
    estimate: float
    new: float


class Redone(NamedTuple):
    old: np.ndarray
    alpha: np.ndarray
    estimate: np.ndarray
    new: np.ndarray  # NaN where it needs a value that the log does not give
    is_wrong: Mask


class Replay:
    def __init__(self, world: World, setup: Setup, log: Matched) -> None:
        self.log, self.setup, self.steps = log, setup, log.steps
        self.rows, count = np.arange(len(log.steps)), len(world.actions)
        self.values = log.steps["value"]
        self.taken = np.where(log.is_last, NONE, np.roll(log.steps["action"], -1))
        self._errors = rounding_errors(self.values)

        entries = log.steps["state"] * count + log.steps["action"]
        self._by_entry = np.argsort(entries, kind="stable")
        self._keys = (entries * len(entries) + self.rows)[self._by_entry]
        self._visits = np.empty(len(entries))
        self._visits[self._by_entry] = 1 + self.rows - self._first_places(entries[self._by_entry])
        # The rows that last wrote Q(S,A) and Q(S′,·), or NONE.
        self._old_rows = self._last_rows(entries)
        self._next_rows = self._last_rows(
            log.steps["next_state"] * count + np.arange(count)[:, None]
        )

        is_mean = setup["alpha"] == "1/n"
        estimate = setup.method.estimate
        assert estimate in ("sample", "max", "expected")
        self.correct = Rule(
            estimate,
            1.0 if is_mean else self._number("alpha"),
            1.0 if is_mean else self._number("alpha_decay"),
            setup.gamma(world),
            None,
            np.nan if setup["initial"] == "random" else self._number("initial"),
            log.ends,
        )

    def redo(self, rule: Rule) -> Redone:
        values, errors = np.append(self.values, rule.initial), np.append(self._errors, 0)
        old, rewards = values[self._old_rows], self.steps["reward"]
        alpha = rule.alpha / self._visits**rule.alpha_decay
        with np.errstate(all="ignore"):
            # Where A′ is not known, it is whichever comes nearest to the logged value.
            needed = (self.values - old - alpha * (rewards - old)) / (alpha * rule.gamma)
            estimate, error = self._estimate(rule, values, errors, needed)
            estimate, error = np.where(rule.stops, 0, [estimate, error])
            new = old + alpha * (rewards + rule.gamma * estimate - old)
            slack = self._errors + (1 - alpha) * errors[self._old_rows] + alpha * rule.gamma * error
            slack += FLOAT32 * (np.abs(old) + np.abs(rewards) + np.abs(estimate)) + 1e-37
            return Redone(old, alpha, estimate, new, np.abs(new - self.values) > slack)

    def calculation(self, rule: Rule, row: int) -> Calculation:
        old, alpha, estimate, new = (float(column[row]) for column in self.redo(rule)[:4])
        return Calculation(old, alpha, float(self.steps["reward"][row]), rule.gamma, estimate, new)

    def table_before(self, row: int, world: World) -> np.ndarray:
        """The logged Q[state, action], with NaN where no row has written yet."""
        entries = np.arange(world.size * len(world.actions)).reshape(world.size, -1)
        return np.append(self.values, np.nan)[self._last_rows(entries, row)]

    def _estimate(
        self, rule: Rule, values: np.ndarray, errors: np.ndarray, needed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The value of S′ for each row, and how much of it may be rounding."""
        q, doubts = values[self._next_rows], errors[self._next_rows]
        if rule.estimate == "max":
            top = q.max(axis=0)
            return top, (q + doubts).max(axis=0) - top
        if rule.estimate == "expected" and self.setup["behaviour"] == "softmax":
            temperature = self._number("temperature")
            policy = softmax_policy(q.T, temperature).T
            mean = (policy * q).sum(axis=0)
            return mean, (policy * doubts * (1 + 2 * np.abs(q - mean) / temperature)).sum(axis=0)
        if rule.estimate == "expected":
            epsilon = self._epsilons() if rule.epsilon is None else rule.epsilon
            mean, high = (
                (1 - epsilon) * each.max(axis=0) + epsilon * each.mean(axis=0)
                for each in (q, q + doubts)
            )
            return mean, high - mean

        logged = self.steps["next_action"]
        first, second = (logged, self.taken) if rule.estimate == "sample" else (self.taken, logged)
        actions = np.where(first == NONE, second, first)
        nearest = (np.abs(q - needed) - doubts).argmin(axis=0)
        actions = np.where((actions == NONE) | (rule.estimate == "any"), nearest, actions)
        return q[actions, self.rows], doubts[actions, self.rows]

    def _epsilons(self) -> np.ndarray | float:
        first, last = self._number("epsilon"), self._number("epsilon_end")
        if self.setup["epsilon_decay"] is None:
            return first
        by_step = self.setup["decay_by"] == "step"
        counts = self.rows + 1 if by_step else self.log.is_last.cumsum() - self.log.is_last
        return last + (first - last) * np.exp(-counts / self._number("epsilon_decay"))

    def _number(self, key: str) -> float:
        return float(self.setup[key] or 0)

    def _first_places(self, entries: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._keys, entries * len(self.rows))

    def _last_rows(self, entries: np.ndarray, before: int | None = None) -> np.ndarray:
        """For each of `entries`, the last row that wrote it before its own row, or `before`."""
        rows = self.rows if before is None else before
        places = np.searchsorted(self._keys, entries * len(self.rows) + rows)
        return np.where(places > self._first_places(entries), self._by_entry[places - 1], NONE)
