"""Redoes each owed update from the record's own earlier values.

Since no row depends on our result for another, rounding cannot add up, one mistake does not make
the later rows wrong, and all rows can be done at once.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from gridlab.checking import grammar
from gridlab.checking.grammar import Formula, Updates
from gridlab.checking.rounding import FLOAT32
from gridlab.checking.updates.schedules import Schedule
from gridlab.checking.updates.timing import WHOLE_EPISODE, Owed
from gridlab.methods.policies import Mask, softmax_policy
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup

Array = np.ndarray
Range = tuple[Array, Array]
# The actions that their code has in a state: all, only those that it ever takes there, or some
# set between the two. Code may leave out moves into walls, or have one action at an exit.
Offered = Literal["all", "taken", "between"]

LARGEST = 1e36  # beyond this, float32 may have overflowed


class Rule(NamedTuple):
    """An update, right or mistaken, with its numbers."""

    form: Formula
    gamma: float
    initial: float  # of the entries whose first value is not known; NaN where it is random
    alpha: Schedule
    epsilon: Schedule


class Reading(NamedTuple):
    """What some updates could read, and what they wrote."""

    logged: Updates
    low: Updates  # as low and as high as rounding allows
    high: Updates
    value: Array
    error: Array


class Worked(NamedTuple):
    """The arithmetic of a rule: arrays with an item for each update, or the numbers of one."""

    old: Any
    alpha: Any
    reward: Any  # as it enters the target
    estimate: Any
    target: Any
    new: Any
    is_ending: Any  # whether the estimate is left out
    is_skipped: Any


@dataclass(eq=False)
class Replay:
    """Some of the owed updates. Every array has an item for each, along its last axis."""

    owed: Owed
    offered: Offered
    temperature: float | None  # where the policy is softmax
    rows: Array
    is_exempt: Mask  # from being checked
    given_alpha: Array
    given_epsilon: Array
    _read: Any = field(init=False)

    def __post_init__(self) -> None:
        # Many rules read the same numbers, and a long record has room for only a few readings.
        size = 64 if len(self.rows) < 10_000 else 1
        self._read = lru_cache(size)(partial(_reading, self.owed, self.rows, self.offered))

    @classmethod
    def of(cls, owed: Owed, setup: Setup, offered: Offered = "all") -> Self:
        visits = owed.counters["visit"]
        if setup["alpha"] == "1/n":
            alpha = 1 / visits
        else:
            alpha = _number(setup, "alpha") / visits ** _number(setup, "alpha_decay")
        epsilon = given_epsilons(setup, owed.episodes.number)[owed.first]
        temperature = _number(setup, "temperature") if setup.get("behaviour") == "softmax" else None
        rows = np.arange(len(visits))
        return cls(owed, offered, temperature, rows, owed.is_exempt, alpha, epsilon)

    def part(self, places: Array | slice) -> Self:
        names = "rows", "is_exempt", "given_alpha", "given_epsilon"
        return replace(self, **{name: getattr(self, name)[places] for name in names})

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def counters(self) -> dict[str, Array]:
        return {name: counts[self.rows] for name, counts in self.owed.counters.items()}

    @property
    def has_chains(self) -> bool:
        return bool(self._chained)

    def read(self, form: Formula, initial: float) -> Reading:
        return self._read(np.nan if np.isnan(initial) else initial, form.table == "forgotten")

    def estimates(self, form: Formula, initial: float, epsilon: Any) -> Range:
        """The least and the most that the estimate can have been."""
        readings = self.read(form, initial)[:3]
        least, most = self._estimates(form, readings, epsilon)
        if self.offered == "between":
            every = np.ones_like(readings[0].offered)
            wider = [it._replace(offered=every, next_offered=every) for it in readings]
            other = self._estimates(form, wider, epsilon)
            least, most = np.minimum(least, other[0]), np.maximum(most, other[1])
        is_unclear = self.owed.episodes.is_unclear[self.owed.until[self.rows] - 1]
        return np.where(is_unclear, least.clip(max=0), least), np.where(
            is_unclear, most.clip(0), most
        )

    def estimate_range(self, form: Formula, initial: float, epsilon: Schedule) -> Range:
        if form.estimate not in grammar.READ_EPSILON:
            return self.estimates(form, initial, None)
        one, other = (self.estimates(form, initial, it) for it in epsilon[:2])
        return np.minimum(one[0], other[0]), np.maximum(one[1], other[1])

    def new(
        self,
        form: Formula,
        gamma: float,
        initial: float,
        alpha: Any,
        estimate: Array,
        old: Any = None,
    ) -> Array:
        updates = self.read(form, initial).logged
        updates = updates if old is None else updates._replace(old=old)
        terms = grammar.target_terms(form, updates, gamma, estimate)
        return grammar.new_values(form, updates, alpha, terms)

    def allowed(self, form: Formula, initial: float, new: Array, old: Any = None) -> Range:
        """The new values that agree with the record, given that it is rounded, and `new` itself
        may have been worked out in float32. NaN for a row that cannot be checked."""
        logged, _, high, values, errors = self.read(form, initial)
        old = logged.old if old is None else old
        slack = errors + np.nan_to_num(high.old - logged.old) + 1e-37
        slack += FLOAT32 * (np.abs(old) + np.abs(logged.reward) + np.abs(new))
        if logged.sums:  # of many rewards, each rounded
            slack += 5 * FLOAT32 * (np.abs(old) + np.abs(new))
            slack += 1e-9 * self.owed.episodes.largest_reward
        slack *= 1 if form.combine == "toward" else 2
        is_open = self.is_exempt | ~(np.abs(new) + np.abs(old) < LARGEST)
        if form.stops == "cut":  # the record may just stop there
            is_open = is_open | (self.owed.until[self.rows] == len(self.owed.episodes.steps))
        values = np.where(is_open, np.nan, values)
        if form.table == "whole":
            return values - slack - (values <= 0), values + slack + (values >= 0)
        return values - slack, values + slack

    def holds(self, rule: Rule) -> bool:
        """Chains take longer, so they are tried last."""
        quick = self.has_chains and self.judge(rule, follows_chains=False)[1].any()
        return not quick and not self.judge(rule)[1].any()

    @np.errstate(all="ignore")
    def judge(
        self, rule: Rule, estimates: Range | None = None, follows_chains: bool = True
    ) -> tuple[Mask, Mask]:
        """The rows that can be checked, and those that are wrong."""
        form, gamma, initial, alpha, epsilon = rule
        ends = estimates or self.estimate_range(form, initial, epsilon)
        new = partial(self.new, form, gamma, initial)
        old, doubt = None, np.zeros(len(self))
        if follows_chains and self.has_chains:
            old, slope = self._old_values(rule, alpha.values, np.mean(ends, axis=0))
        corners = np.array([new(size, it, old) for size in alpha[:2] for it in ends])
        if old is not None:
            spread = np.ptp(corners, axis=0) + FLOAT32 * np.abs(corners[0])
            spread += np.abs(slope) * np.nan_to_num(self.read(form, initial).high.old - old)
            doubt = np.abs(slope) * self._along_chains(doubt, np.abs(slope), spread)
        sizes = np.abs(corners).max(axis=0)
        least, most = self.allowed(form, initial, sizes, old)
        is_wrong = (corners.min(axis=0) - doubt > most) | (corners.max(axis=0) + doubt < least)
        return ~np.isnan(least) & ((doubt <= 0.01 * sizes) | is_wrong), is_wrong

    @np.errstate(all="ignore")
    def worked(self, rule: Rule, alpha: Array) -> Worked:
        form, gamma, initial, _, epsilon = rule
        updates, _, _, values, _ = self.read(form, initial)
        choice = grammar.choice_of(form, updates)
        estimates = np.array(grammar.ESTIMATES[form.estimate](choice, epsilon.plain))
        if form.estimate == "expected" and self.temperature:
            estimates = np.mean(self.estimates(form, initial, None), axis=0)
        elif form.estimate in ("sample", "any"):
            # An A′ that is not known is whichever comes nearest to the value that was written.
            misses = np.abs(self.new(form, gamma, initial, alpha, choice.q) - values)
            nearest = choice.of(np.nan_to_num(misses, nan=np.inf).argmin(axis=0))
            estimates = np.where(np.isnan(estimates), nearest, estimates)
        if self.has_chains:
            updates = updates._replace(old=self._old_values(rule, alpha, estimates)[0])
        terms = grammar.target_terms(form, updates, gamma, estimates)
        stops = grammar.stops_of(form, updates)
        return Worked(
            updates.old,
            alpha,
            grammar.rewards_of(form, updates, gamma),
            np.where(stops, 0, estimates),
            terms[0] + terms[1],
            grammar.new_values(form, updates, alpha, terms),
            stops,
            grammar.skips_of(form, updates),
        )

    def worked_row(self, rule: Rule, row: int) -> Worked:
        rows = slice(int(np.flatnonzero(~self.owed.is_chained[: row + 1])[-1]), row + 1)
        alphas = np.append(rule.alpha.plain[rows][:-1], rule.alpha.at(row))
        epsilon = np.full(len(alphas), rule.epsilon.at(row))
        worked = self.part(rows).worked(
            rule._replace(epsilon=Schedule(epsilon, epsilon, "given")), alphas
        )
        return Worked(*(it[-1].item() for it in worked))

    @cached_property
    def _chained(self) -> list[int]:
        follows = np.diff(self.rows, prepend=-2) == 1
        return np.flatnonzero(self.owed.is_chained[self.rows] & follows).tolist()

    def _old_values(self, rule: Rule, alpha: Array, estimate: Array) -> tuple[Array, Array]:
        """With the hidden ones worked out, and the slope of each new value against its old one."""
        form, gamma, initial = rule[:3]
        base, one = (
            self.new(form, gamma, initial, alpha, estimate, np.full(len(self), it)) for it in (0, 1)
        )
        old = self.read(form, initial).logged.old
        return self._along_chains(old, one - base, base), one - base

    def _along_chains(self, first: Array, slope: Array, base: Array) -> Array:
        values, slopes, bases = first.tolist(), slope.tolist(), base.tolist()
        for row in self._chained:
            values[row] = slopes[row - 1] * values[row - 1] + bases[row - 1]
        return np.array(values)

    def _estimates(self, form: Formula, readings: Any, epsilon: Any) -> Range:
        logged, low, high = (grammar.choice_of(form, it) for it in readings)
        if form.estimate == "expected" and self.temperature:
            policy = softmax_policy(
                np.where(logged.offered, logged.q, -np.inf).T, self.temperature
            ).T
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


@np.errstate(invalid="ignore")
def _reading(owed: Owed, rows: Array, offered: Offered, initial: float, forgets: bool) -> Reading:
    """A table that `forgets` starts afresh in each episode."""
    episodes, n = owed.episodes, owed.timing.n
    first, until, position = owed.first[rows], owed.until[rows], owed.position[rows]
    steps, last, actions = episodes.steps, until - 1, episodes.actions[first]
    states, next_states = steps["state"][first], steps["next_state"][last]
    announced = steps["next_action"][last]
    since = episodes.after(episodes.begin[first]) if forgets else 0
    here, here_errors = episodes.rows(states, position, initial, since)
    # Monte Carlo has all of its returns before it makes any update.
    reads_at = owed.gap[rows] if n == WHOLE_EPISODE else position
    ahead, ahead_errors = episodes.rows(next_states, reads_at, initial, since)
    mask, taken = episodes.offered, episodes.ever_taken
    mask = (mask if offered == "all" else np.where(taken.any(axis=1)[:, None], taken, mask)).T
    own = actions, np.arange(len(rows))
    logged = Updates(
        old=np.where(owed.is_chained[rows], np.nan, here[own]),
        reward=steps["reward"][first],
        total=episodes.totals[first],
        next_values=ahead,
        values=here,
        next_offered=mask[:, next_states],
        offered=mask[:, states],
        action=actions,
        next_action=np.where(
            (announced != NONE) & episodes.is_log, announced, episodes.taken[last]
        ),
        numbering=np.argsort(episodes.record.order) if episodes.record.learns_q else np.arange(1),
        is_terminal=owed.is_terminal[rows],
        is_fall=episodes.fell[last],
        is_last=episodes.is_last[last],
        span=until - first if n > 1 else 1,
        sums=lru_cache(2)(partial(episodes.rewards, first=first, until=until)) if n > 1 else None,
    )
    low, high = (
        logged._replace(
            old=logged.old + sign * here_errors[own],
            values=here + sign * here_errors,
            next_values=ahead + sign * ahead_errors,
        )
        for sign in (-1, 1)
    )
    writers = owed.writer[rows]
    value = np.where((writers == NONE) & ~owed.is_hidden[rows], here[own], episodes.new[writers])
    return Reading(logged, low, high, value, episodes.errors[writers])


def given_epsilons(setup: Setup, episodes: Array) -> Array:
    """For each step, ε as the setup has it. `episodes` counts from 0."""
    first, last, decay = (_number(setup, it) for it in ("epsilon", "epsilon_end", "epsilon_decay"))
    if setup.get("behaviour") == "random":
        return np.ones(len(episodes))
    if not decay:
        return np.full(len(episodes), first)
    counts = np.arange(1, len(episodes) + 1) if setup["decay_by"] == "step" else episodes
    return last + (first - last) * np.exp(-counts / decay)


def _number(setup: Setup, key: str) -> float:
    return float(setup.get(key) or 0)
