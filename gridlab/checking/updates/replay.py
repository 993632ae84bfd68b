"""Redoes each owed update from the record's own earlier values.

Since no row depends on our result for another, rounding cannot add up, one mistake does not make
the later rows wrong, and all rows can be done at once.
"""

from functools import cached_property, lru_cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from gridlab.checking.grammar import READ_EPSILON, Array, Formula, Updates
from gridlab.checking.rounding import FLOAT32
from gridlab.checking.updates.schedules import Schedule
from gridlab.checking.updates.timing import WHOLE_EPISODE, Owed
from gridlab.methods.policies import Mask, softmax_policy
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup

Range = tuple[Array, Array]
# The actions that their code has in a state: all, only those that it ever takes there, or some
# set between the two. Code may leave out moves into walls, or have one action at an exit.
Offered = Literal["all", "taken", "between"]

LARGEST = 1e36  # beyond this, float32 may have overflowed
_OF_SEVERAL = ("sum", "unshared", "ties-twice")  # estimates in which the roundings add up


class Rule(NamedTuple):
    """An update, right or mistaken, with its numbers."""

    form: Formula
    gamma: float
    initial: float  # of the entries whose first value is not known; NaN where it is random
    alpha: Schedule
    epsilon: Schedule


class Worked(NamedTuple):
    """The arithmetic of a rule: arrays with an item for each update, or the numbers of one."""

    old: Any
    alpha: Any
    reward: Any  # as it enters the target
    estimate: Any
    target: Any
    new: Any
    value: Any  # that the script wrote
    is_ending: Any  # whether the estimate is left out


class Replay:
    """Some `rows` of the owed updates. Every array has an item for each, along its last axis."""

    def __init__(self, owed: Owed, setup: Setup, offered: Offered, rows: Any = slice(None)) -> None:
        self.owed, self.setup, self.offered = owed, setup, offered
        self.rows = rows = np.arange(len(owed.t))[rows]
        self.counters = {name: counts[rows] for name, counts in owed.counters.items()}
        visits, decay = self.counters["visit"], _number(setup, "alpha_decay")
        alpha = 1 / visits if setup["alpha"] == "1/n" else _number(setup, "alpha") / visits**decay
        self.given_alpha = alpha
        self.given_epsilon = given_epsilons(setup, owed.first[rows], self.counters["episode"])
        self.is_softmax = setup.get("behaviour") == "softmax"
        # Many rules read the same numbers, and a long record has room for only a few readings.
        self._read = lru_cache(64 if len(rows) < 10_000 else 1)(partial(_read, owed, rows, offered))

    def part(self, places: Array | slice) -> "Replay":
        return Replay(self.owed, self.setup, self.offered, self.rows[places])

    def __len__(self) -> int:
        return len(self.rows)

    def read(self, form: Formula, initial: float) -> Updates:
        return self._read(np.nan if np.isnan(initial) else initial, form.state, form.table)

    def estimates(self, form: Formula, initial: float, *epsilons: Any) -> Range:
        """The least and the most that the estimate can have been."""
        it, kind = self.read(form, initial), form.estimate
        ways = [it, *[it._replace(offered=it.offered | True)] * (self.offered == "between")]
        epsilons = epsilons if kind in READ_EPSILON else (0,)
        found = [way.estimate(kind, epsilon) for way in ways for epsilon in epsilons]
        slack = it.q_slack.sum(axis=0) if kind in _OF_SEVERAL else it.q_slack.max(axis=0)
        if kind == "expected" and self.is_softmax:
            temperature = _number(self.setup, "temperature")
            policy = softmax_policy(np.where(it.offered, it.q, -np.inf).T, temperature).T
            found = [(policy * it.q).sum(axis=0)]
            slack *= 1 + 2 * (policy * np.abs(it.q - found[0])).sum(axis=0) / temperature
        elif kind in ("sample", "any"):
            is_open = (it.next_action == NONE) | (kind == "any")
            found = [np.where(is_open, it.estimate(end), found[0]) for end in ("min", "max")]
            slack = np.where(is_open, slack, it._replace(q=it.q_slack).estimate("sample"))
        least, most = np.min(found, axis=0) - slack, np.max(found, axis=0) + slack
        may_end = np.where(self.owed.episodes.is_unclear[self.owed.until[self.rows] - 1], 0, np.inf)
        return np.minimum(least, may_end), np.maximum(most, -may_end)

    def allowed(self, form: Formula, it: Updates, size: Array) -> Range:
        """The new values that agree with the record, given that it is rounded, and that numbers of
        this `size` may have been worked out in float32. NaN for a row that cannot be checked."""
        size = size + np.abs(it.old)
        slack = it.slack + FLOAT32 * size * (1 if self.owed.timing.n == 1 else 6)
        slack *= 1 if form.combine == "toward" else 2
        is_open = ~(size < LARGEST)
        if form.stops == "last":  # the record may just stop there
            is_open |= self.owed.until[self.rows] == len(self.owed.episodes.steps)
        value, is_cut = np.where(is_open, np.nan, it.value), form.table == "whole"
        return value - slack - is_cut * (value <= 0), value + slack + is_cut * (value >= 0)

    def holds(self, rule: Rule) -> bool:
        """Chains take longer, so they are tried last."""
        quick = bool(self.chained) and self.judge(rule, follows_chains=False)[1].any()
        return not quick and not self.judge(rule)[1].any()

    def judge(
        self,
        rule: Rule,
        ends: Range | None = None,
        follows_chains: bool = True,
        is_strict: bool = False,
    ) -> tuple[Mask, Mask]:
        """The rows that can be checked, and those that are wrong. `ends` are those of the estimate.
        If it `is_strict`, no row is exempt."""
        form, gamma, initial, alpha, epsilon = rule
        it, doubt = self.read(form, initial), np.zeros(len(self))
        ends = ends or self.estimates(form, initial, *epsilon[:2])
        if follows_chains := follows_chains and bool(self.chained):
            it, slope = self._with_hidden(it, rule, alpha.values, np.mean(ends, axis=0))
        corners = np.array([it.new(form, size, gamma, end) for size in alpha[:2] for end in ends])
        if follows_chains:
            spread = np.ptp(corners, axis=0) + FLOAT32 * np.abs(corners[0]) + it.slack
            doubt = np.abs(slope) * self._along_chains(doubt, np.abs(slope), spread)
        least, most = self.allowed(form, it, size := np.abs(corners).max(axis=0))
        is_wrong = (corners.min(axis=0) - doubt > most) | (corners.max(axis=0) + doubt < least)
        counts = ~np.isnan(least) & (is_strict | ~self.owed.is_exempt[self.rows])
        return counts & ((doubt <= 0.01 * size) | is_wrong), counts & is_wrong

    def by_action(self, rule: Rule) -> Mask:
        """[action, row]: whether the row is right with that action as its A′."""
        it = self.read(rule.form, rule.initial)
        ends = zip(it.q - it.q_slack, it.q + it.q_slack, strict=True)
        return np.array([~self.judge(rule, each)[1] for each in ends])

    def worked(self, rule: Rule, alpha: Any, epsilon: Any) -> Worked:
        form, gamma, initial = rule[:3]
        it = self.read(form, initial)
        estimate = it.estimate(form.estimate, epsilon)
        if form.estimate == "expected" and self.is_softmax:
            estimate = np.mean(self.estimates(form, initial, 0), axis=0)
        elif form.estimate in ("sample", "any"):
            # An A′ that is not known is whichever comes nearest to the value that was written.
            misses = np.nan_to_num(np.abs(it.new(form, alpha, gamma, it.q) - it.value), nan=np.inf)
            estimate = np.where(np.isnan(estimate), it.pick(misses.argmin(axis=0)), estimate)
        it = self._with_hidden(it, rule, alpha, estimate)[0]
        stops, reward = it.where[form.stops], it.rewards(form.reward, gamma)
        target, new = np.add(*it.terms(form, gamma, estimate)), it.new(form, alpha, gamma, estimate)
        estimate = np.where(stops, 0, estimate)
        return Worked(it.old, alpha, reward, estimate, target, new, it.value, stops)

    def worked_row(self, rule: Rule, row: int) -> Worked:
        rows = slice(int(np.flatnonzero(~self.owed.is_chained[: row + 1])[-1]), row + 1)
        alphas = np.append(rule.alpha.plain[rows][:-1], rule.alpha.at(row))
        worked = self.part(rows).worked(rule, alphas, rule.epsilon.at(row))
        return Worked(*(it[-1].item() for it in worked))

    @cached_property
    def chained(self) -> list[int]:
        follows = np.diff(self.rows, prepend=-2) == 1
        return np.flatnonzero(self.owed.is_chained[self.rows] & follows).tolist()

    def _with_hidden(
        self, it: Updates, rule: Rule, alpha: Array, estimate: Array
    ) -> tuple[Updates, Array]:
        """With the hidden old values worked out. Also the slope of each new one against its old."""
        olds = (it._replace(old=np.full(len(self), old)) for old in (0, 1))
        base, one = (each.new(rule.form, alpha, rule.gamma, estimate) for each in olds)
        return it._replace(old=self._along_chains(it.old, one - base, base)), one - base

    def _along_chains(self, first: Array, slope: Array, base: Array) -> Array:
        values, slopes, bases = first.tolist(), slope.tolist(), base.tolist()
        for row in self.chained:
            values[row] = slopes[row - 1] * values[row - 1] + bases[row - 1]
        return np.array(values)


def _read(
    owed: Owed, rows: Array, offered: Offered, initial: float, state: str, table: str
) -> Updates:
    episodes, record, timing = owed.episodes, owed.episodes.record, owed.timing
    first, until, position = owed.first[rows], owed.until[rows], owed.position[rows]
    steps, last = episodes.steps, until - 1
    states = steps["state"][first] if state == "same" else steps["next_state"][last]
    since = episodes.after(episodes.begin[first]) if table == "forgotten" else 0
    values = partial(episodes.values, initial=initial, since=since)
    old, old_slack = values(record.entries[first], position)
    # Monte Carlo has all of its returns before it makes any update.
    entries, gap = record.entries_of(states).T.copy(), owed.gap[rows]
    q, q_slack = values(entries, gap if timing.n == WHOLE_EPISODE else position)
    terminal, is_last = owed.is_terminal[rows], owed.is_last[rows]
    if 1 < timing.n + timing.delay < WHOLE_EPISODE:
        # The updates at a cut can change the very values that they read, before or after.
        if record.sees_every_write:
            q_slack += is_last * np.abs(q - values(entries, gap)[0])
        else:
            later = values(entries, episodes.after(owed.t[rows]))[0]
            q_slack[is_last & (q != later)] = np.inf
    q[:, states == NONE] = np.nan
    mask, taken = episodes.offered, episodes.ever_taken
    mask = mask if offered == "all" else np.where(taken.any(axis=1)[:, None], taken, mask)
    writers, announced = owed.writer[rows], steps["next_action"][last]
    reward, never = steps["reward"], np.zeros(len(rows), bool)
    slack = episodes.errors[writers] + np.nan_to_num(old_slack) + FLOAT32 * np.abs(reward[first])
    return Updates(
        old=np.where(owed.is_chained[rows], np.nan, old),
        q=q,
        offered=mask.T[:, states],
        action=episodes.actions[first],
        next_action=np.where(announced != NONE, announced, episodes.taken[last]),
        numbering=np.argsort(record.order) if record.learns_q else np.arange(1),
        span=until - first if timing.n > 1 else 1,
        rewards=lru_cache(2)(partial(episodes.rewards, first, until)),
        where={"never": never, "terminal": terminal, "last": is_last, "early": ~is_last}
        | {"always": ~never, "going-on": ~terminal, "unpaid": reward[first] == 0}
        | {"fall": terminal | episodes.fell[last]},
        value=np.where((writers == NONE) & ~owed.is_hidden[rows], old, episodes.new[writers]),
        slack=slack + 1e-37 + 1e-9 * episodes.largest_reward * (timing.n > 1),
        q_slack=q_slack,
    )


def given_epsilons(setup: Setup, steps: Array, episodes: Array) -> Array:
    """ε as the setup has it at these steps, which lie in these episodes. Both count from 0."""
    first, last, decay = (_number(setup, it) for it in ("epsilon", "epsilon_end", "epsilon_decay"))
    if setup.get("behaviour") == "random" or not decay:
        return np.full(len(steps), 1 if setup.get("behaviour") == "random" else first)
    counts = steps + 1 if setup["decay_by"] == "step" else episodes
    return last + (first - last) * np.exp(-counts / decay)


def _number(setup: Setup, key: str) -> float:
    return float(setup.get(key) or 0)
