"""Redoes each update of a log from the log's own earlier values.

Since no row depends on our result for another, rounding cannot add up, one mistake does not make
the later rows wrong, and all rows can be done at once.
"""

from dataclasses import dataclass, field, fields
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from gridlab.checking import grammar
from gridlab.checking.grammar import Formula, Updates
from gridlab.checking.logs.schedules import Schedule
from gridlab.checking.logs.table import LoggedTable
from gridlab.checking.rounding import FLOAT32
from gridlab.methods.policies import Mask, softmax_policy
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup

Array = np.ndarray
Range = tuple[Array, Array]

LARGEST = 1e36  # beyond this, float32 may have overflowed


class Rule(NamedTuple):
    """A one-step update, right or mistaken, with its numbers."""

    form: Formula
    gamma: float
    initial: float  # of the entries whose first value is not known; NaN where it is random
    alpha: Schedule
    epsilon: Schedule


class Calculation(NamedTuple):
    """One row under one rule."""

    form: Formula
    old: float
    alpha: float
    reward: float  # as it enters the target
    gamma: float
    estimate: float
    target: float
    new: float
    is_ending: bool  # whether the estimate is left out
    is_skipped: bool


@dataclass(eq=False)
class Replay:
    """Some rows of a log. Every array has an item for each, along its last axis."""

    table: LoggedTable
    temperature: float | None  # where the policy is softmax
    rows: Array
    is_exempt: Mask  # from being checked
    given_alpha: Array
    given_epsilon: Array
    _read: Any = field(init=False)

    def __post_init__(self) -> None:
        # Many rules read the same numbers, and a long log has room for only a few readings.
        size = 64 if len(self.rows) < 10_000 else 1
        self._read = lru_cache(size)(partial(self.table.read, self.rows))

    @classmethod
    def of(cls, table: LoggedTable, setup: Setup, is_exempt: Mask) -> Self:
        def number(key: str) -> float:
            return float(setup[key] or 0)

        visits, rows = table.counters["visit"], np.arange(len(is_exempt))
        if setup["alpha"] == "1/n":
            alpha = 1 / visits
        else:
            alpha = number("alpha") / visits ** number("alpha_decay")
        epsilon = given_epsilons(setup, table.counters["episode"])
        temperature = number("temperature") if setup["behaviour"] == "softmax" else None
        return cls(table, temperature, rows, is_exempt, alpha, epsilon)

    def part(self, places: Array | slice) -> Self:
        arrays = (getattr(self, it.name)[places] for it in fields(self)[2:-1])
        return type(self)(self.table, self.temperature, *arrays)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def values(self) -> Array:
        return self.table.log.steps["value"][self.rows]

    @property
    def counters(self) -> dict[str, Array]:
        return {name: counts[self.rows] for name, counts in self.table.counters.items()}

    def read(self, form: Formula, initial: float) -> tuple[Updates, Updates, Updates]:
        """The numbers as logged, and as low and as high as their rounding allows."""
        return self._read(np.nan if np.isnan(initial) else initial, form.table == "forgotten")

    def estimates(self, form: Formula, initial: float, epsilon: Any) -> Range:
        """The least and the most that the estimate can have been."""
        logged, low, high = (grammar.choice_of(form, it) for it in self.read(form, initial))
        if form.estimate == "expected" and self.temperature:
            policy = softmax_policy(logged.q.T, self.temperature).T
            mean = (policy * logged.q).sum(axis=0)
            sway = 1 + 2 * np.abs(logged.q - mean) / self.temperature
            doubt = (policy * (high.q - logged.q) * sway).sum(axis=0)
            return mean - doubt, mean + doubt
        least, most = (grammar.ESTIMATES[form.estimate](it, epsilon) for it in (low, high))
        if form.estimate in ("sample", "any"):
            is_open = (logged.updates.next_action == NONE) | (form.estimate == "any")
            return np.where(is_open, low.worst, least), np.where(is_open, high.best, most)
        # Rounding may have made or broken a tie.
        if form.estimate == "argmax":
            numbers, is_close = logged.updates.numbering[:, None], high.q >= low.best
            is_rounded = np.any(is_close & (high.q - logged.q > 1e-6 * np.abs(logged.q)), axis=0)
            first = np.where(is_close, numbers, np.inf).min(axis=0)
            last = np.where(is_close, numbers, 0).max(axis=0)
            least, most = np.where(is_rounded, [first, last], logged.argmax) + 0 * logged.best
        if form.estimate == "ties-twice":
            ends = [
                (1 - epsilon) * it.best * ties + epsilon * it.mean
                for it in (low, high)
                for ties in (1, np.sum(high.q >= low.best, axis=0))
            ]
            return np.min(ends, axis=0), np.max(ends, axis=0)
        return least, most

    def new(
        self, form: Formula, gamma: float, initial: float, alpha: Any, estimate: Array
    ) -> Array:
        updates = self.read(form, initial)[0]
        terms = grammar.target_terms(form, updates, gamma, estimate)
        return grammar.new_values(form, updates, alpha, terms)

    def allowed(self, form: Formula, initial: float, new: Array) -> Range:
        """The new values that agree with the log, given that it is rounded, and `new` itself may
        have been worked out in float32. NaN for a row that cannot be checked."""
        logged, _, high = self.read(form, initial)
        values = self.values
        slack = self.table.errors[self.rows] + (high.old - logged.old) + 1e-37
        slack += FLOAT32 * (np.abs(logged.old) + np.abs(logged.reward) + np.abs(new))
        slack *= 1 if form.combine == "toward" else 2
        is_open = self.is_exempt | ~(np.abs(new) + np.abs(logged.old) < LARGEST)
        if form.stops == "cut":
            is_open = is_open | (self.rows == len(self.table.errors) - 1)  # it may just stop there
        values = np.where(is_open, np.nan, values)
        if form.table == "whole":
            return values - slack - (values <= 0), values + slack + (values >= 0)
        return values - slack, values + slack

    def judge(self, rule: Rule, estimates: Range | None = None) -> tuple[Mask, Mask]:
        """The rows that can be checked, and those that are wrong."""
        form, gamma, initial, alpha, epsilon = rule
        with np.errstate(all="ignore"):
            ends = estimates or self.estimate_range(form, initial, epsilon)
            corners = np.array(
                [self.new(form, gamma, initial, size, it) for size in alpha[:2] for it in ends]
            )
            least, most = self.allowed(form, initial, np.abs(corners).max(axis=0))
            return ~np.isnan(least), (corners.min(axis=0) > most) | (corners.max(axis=0) < least)

    def estimate_range(self, form: Formula, initial: float, epsilon: Schedule) -> Range:
        if form.estimate not in grammar.READ_EPSILON:
            return self.estimates(form, initial, None)
        one, other = (self.estimates(form, initial, it) for it in epsilon[:2])
        return np.minimum(one[0], other[0]), np.maximum(one[1], other[1])

    def calculation(self, rule: Rule, row: int) -> Calculation:
        one, form, alpha = self.part(slice(row, row + 1)), rule.form, rule.alpha.at(row)
        with np.errstate(all="ignore"):
            updates = one.read(form, rule.initial)[0]
            choice = grammar.choice_of(form, updates)
            estimates = np.array(grammar.ESTIMATES[form.estimate](choice, rule.epsilon.at(row)))
            if form.estimate == "expected" and self.temperature:
                estimates = np.mean(one.estimates(form, rule.initial, None), axis=0)
            elif form.estimate in ("sample", "any") and np.isnan(estimates[0]):
                # An A′ that is not known is whichever comes nearest to the logged value.
                news = one.new(form, rule.gamma, rule.initial, alpha, choice.q)
                estimates = choice.q[np.abs(news - one.values).argmin() % len(choice.q)]
            reward, rest = grammar.target_terms(form, updates, rule.gamma, estimates)
            new = grammar.new_values(form, updates, alpha, (reward, rest))
        stops, skips = grammar.stops_of(form, updates)[0], grammar.skips_of(form, updates)[0]
        rewards = grammar.rewards_of(form, updates)
        numbers = updates.old[0], alpha, rewards[0], rule.gamma, 0 if stops else estimates[0]
        old, alpha, paid, gamma, estimate = map(float, numbers)
        target = float(reward[0] + rest[0])
        return Calculation(
            form, old, alpha, paid, gamma, estimate, target, float(new[0]), stops, skips
        )


def given_epsilons(setup: Setup, episodes: Array) -> Array:
    """For each row, ε as the setup has it. `episodes` counts from 0."""
    first, last, decay = (
        float(setup[key] or 0) for key in ("epsilon", "epsilon_end", "epsilon_decay")
    )
    if setup["behaviour"] == "random":
        return np.ones(len(episodes))
    if not decay:
        return np.full(len(episodes), first)
    counts = np.arange(1, len(episodes) + 1) if setup["decay_by"] == "step" else episodes
    return last + (first - last) * np.exp(-counts / decay)
