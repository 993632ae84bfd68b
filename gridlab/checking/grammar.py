"""A small grammar of one-step updates, which holds the book's and the usual mistaken ones.

    Q(S,A) ← combine(old, α, reward + discount(γ, estimate of a state)), masked at the end

A `Formula` makes one choice for each part, and a mistake is one other choice. Everything here works
on arrays with an item for each update.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from gridlab.methods.policies import Mask

Array = np.ndarray


class Formula(NamedTuple):
    estimate: str  # a key of ESTIMATES
    state: Literal["next", "same"] = "next"  # whose values are read
    reward: Literal["step", "none", "negated", "total"] = "step"
    discount: str = "times"  # a key of DISCOUNTS
    combine: str = "toward"  # a key of COMBINATIONS
    # Where the estimate is left out.
    stops: Literal["terminal", "never", "cut", "fall", "reversed", "always"] = "terminal"
    # What happens there. The first three differ only if another part is mistaken.
    ending: Literal["estimate", "target", "update", "no-target", "assign"] = "estimate"
    skips: Literal["never", "terminal", "unpaid", "but-last", "always"] = "never"
    table: Literal["kept", "forgotten", "whole"] = "kept"


class Updates(NamedTuple):
    """What some updates could read. Tables are [action, update]; NaN is an unknown value."""

    old: Array
    reward: Array
    total: Array  # of the episode's rewards so far
    next_values: Array  # Q(S′,·)
    values: Array  # Q(S,·)
    next_offered: Mask  # the actions that S′ has
    offered: Mask
    action: Array
    next_action: Array  # negative where it is not known
    numbering: Array  # [action]: the number that their code gives it
    is_terminal: Mask
    is_fall: Mask
    is_last: Mask  # of its episode


class Choice(NamedTuple):
    """The values of a state, and the ways of making one number of them."""

    q: Array
    offered: Mask
    updates: Updates

    @property
    def best(self) -> Array:
        return self.q.max(axis=0, where=self.offered, initial=-np.inf)

    @property
    def worst(self) -> Array:
        return self.q.min(axis=0, where=self.offered, initial=np.inf)

    @property
    def sum(self) -> Array:
        return self.q.sum(axis=0, where=self.offered)

    @property
    def mean(self) -> Array:
        return self.sum / self.offered.sum(axis=0)

    @property
    def ties(self) -> Array:
        return np.sum((self.q == self.best) & self.offered, axis=0)

    @property
    def argmax(self) -> Array:
        theirs = self.q[np.argsort(self.updates.numbering)]
        return theirs.argmax(axis=0) + 0 * self.best

    def of(self, actions: Array) -> Array:
        return np.where(actions < 0, np.nan, self.q[actions, np.arange(len(actions))])


# Each takes the state's values and ε. Where A′ is not known, "sample" has no value.
ESTIMATES: dict[str, Callable[[Choice, Any], Array]] = {
    "max": lambda it, _: it.best,
    "sample": lambda it, _: it.of(it.updates.next_action),
    "expected": lambda it, epsilon: (1 - epsilon) * it.best + epsilon * it.mean,
    "min": lambda it, _: it.worst,
    "mean": lambda it, _: it.mean,
    "sum": lambda it, _: it.sum,
    "argmax": lambda it, _: it.argmax,
    "same-action": lambda it, _: it.of(it.updates.action),
    "unshared": lambda it, epsilon: (1 - epsilon) * it.best + epsilon * it.sum,
    "greedy-short": lambda it, epsilon: (
        (1 - epsilon) * it.best + epsilon * (it.mean - it.best / it.offered.sum(axis=0))
    ),
    "ties-twice": lambda it, epsilon: (1 - epsilon) * it.best * it.ties + epsilon * it.mean,
    "any": lambda it, _: it.best * np.nan,  # an A′ that was neither logged nor taken
}
READ_EPSILON = ("expected", "unshared", "greedy-short", "ties-twice")

# The target's two terms, from R, γ, the estimate and the old value.
DISCOUNTS: dict[str, Callable[[Array, float, Array, Array], tuple[Array, Array]]] = {
    "times": lambda R, gamma, Q, old: (R, gamma * Q),
    "left-out": lambda R, gamma, Q, old: (R, Q),
    "minus": lambda R, gamma, Q, old: (R, gamma - Q),
    "plus": lambda R, gamma, Q, old: (R, gamma + Q),
    "subtracted": lambda R, gamma, Q, old: (R, -gamma * Q),
    "both": lambda R, gamma, Q, old: (gamma * R, gamma * Q),
    "reward": lambda R, gamma, Q, old: (gamma * R, Q),
    "difference": lambda R, gamma, Q, old: (R, gamma * (Q - old) + old),
}

# The new value, from the old one, α and the target's two terms. Each is linear in α.
COMBINATIONS: dict[str, Callable[[Array, Any, Array, Array], Array]] = {
    "toward": lambda old, alpha, R, rest: old + alpha * (R + rest - old),
    "target": lambda old, alpha, R, rest: R + rest,
    "old-kept": lambda old, alpha, R, rest: old + alpha * (R + rest),
    "assigned": lambda old, alpha, R, rest: alpha * (R + rest - old),
    "added": lambda old, alpha, R, rest: 2 * old + alpha * (R + rest - old),
    "away": lambda old, alpha, R, rest: old - alpha * (R + rest - old),
    "old-added": lambda old, alpha, R, rest: old + alpha * (R + rest + old),
    "old-outside": lambda old, alpha, R, rest: alpha * (R + rest),
    "no-bracket": lambda old, alpha, R, rest: alpha * R + rest,
    "rest-outside": lambda old, alpha, R, rest: (1 - alpha) * old + alpha * R + rest,
    "swapped": lambda old, alpha, R, rest: alpha * old + (1 - alpha) * (R + rest),
}

# Each cause, and what it changes in the right form. Of two that fit, the earlier is the likelier.
_MISTAKES: dict[str, dict[str, str]] = {
    "terminal-bootstrapped": {"stops": "never"},
    "fall-as-terminal": {"stops": "fall"},
    "cut-as-terminal": {"stops": "cut"},
    "gamma-left-out": {"discount": "left-out"},
    "alpha-left-out": {"combine": "target"},
    "old-value-kept": {"combine": "old-kept"},
    "flag-reversed": {"stops": "reversed"},
    "future-left-out": {"stops": "always"},
    "same-action": {"estimate": "same-action"},
    "same-state": {"state": "same"},
    "lowest-value": {"estimate": "min"},
    "mean-value": {"estimate": "mean"},
    "sum-of-values": {"estimate": "sum"},
    "argmax-for-value": {"estimate": "argmax"},
    "assigned-not-added": {"combine": "assigned"},
    "added-not-assigned": {"combine": "added"},
    "error-reversed": {"combine": "away"},
    "old-value-added": {"combine": "old-added"},
    "old-value-outside": {"combine": "old-outside"},
    "bracket-lost": {"combine": "no-bracket"},
    "future-outside": {"combine": "rest-outside"},
    "weights-swapped": {"combine": "swapped"},
    "minus-for-times": {"discount": "minus"},
    "plus-for-times": {"discount": "plus"},
    "future-subtracted": {"discount": "subtracted"},
    "reward-discounted": {"discount": "both"},
    "gamma-on-reward": {"discount": "reward"},
    "old-value-discounted": {"discount": "difference"},
    "terminal-skipped": {"skips": "terminal"},
    "never-updated": {"skips": "always"},
    "reward-left-out": {"reward": "none"},
    "reward-negated": {"reward": "negated"},
    "total-for-reward": {"reward": "total"},
    "terminal-reward-lost": {"ending": "no-target"},
    "terminal-assigned": {"ending": "assign"},
    "only-last-updated": {"skips": "but-last"},
    "only-paid-updated": {"skips": "unpaid"},
    "table-forgotten": {"table": "forgotten"},
    "whole-numbers": {"table": "whole"},
}
_IN_AN_EXPECTATION = {
    "epsilon-not-shared": {"estimate": "unshared"},
    "greedy-share-short": {"estimate": "greedy-short"},
    "ties-counted-twice": {"estimate": "ties-twice"},
}


class Mistake(NamedTuple):
    cause_id: str  # a key of CAUSES
    change: dict[str, Any]

    def made_in(self, form: Formula) -> Formula:
        return form._replace(**self.change)


def mistakes(estimate: str) -> list[Mistake]:
    """Those that can be made in the method whose estimate is "max", "sample" or "expected"."""
    others = [other for other in ("max", "sample", "expected") if other != estimate]
    found = {f"{other}-for-{estimate}": {"estimate": other} for other in others}
    found |= _MISTAKES | (_IN_AN_EXPECTATION if estimate == "expected" else {})
    unseen = "drawn-again" if estimate == "sample" else f"sample-for-{estimate}"
    return [*(Mistake(*item) for item in found.items()), Mistake(unseen, {"estimate": "any"})]


def choice_of(form: Formula, updates: Updates) -> Choice:
    if form.state == "same":
        return Choice(updates.values, updates.offered, updates)
    return Choice(updates.next_values, updates.next_offered, updates)


def stops_of(form: Formula, updates: Updates) -> Mask:
    terminal = updates.is_terminal
    return {
        "terminal": terminal,
        "never": np.zeros_like(terminal),
        "cut": updates.is_last,
        "fall": terminal | updates.is_fall,
        "reversed": ~terminal,
        "always": np.ones_like(terminal),
    }[form.stops]


def skips_of(form: Formula, updates: Updates) -> Mask:
    return {
        "never": np.zeros_like(updates.is_last),
        "terminal": updates.is_terminal,
        "unpaid": updates.reward == 0,
        "but-last": ~updates.is_last,
        "always": np.ones_like(updates.is_last),
    }[form.skips]


def rewards_of(form: Formula, updates: Updates) -> Array:
    paid = updates.total if form.reward == "total" else updates.reward
    return paid * {"none": 0, "negated": -1}.get(form.reward, 1)


def target_terms(form: Formula, it: Updates, gamma: float, estimate: Array) -> tuple[Array, Array]:
    """The reward's part of the target, and the rest."""
    stops = stops_of(form, it)
    estimate = np.where(stops, 0, estimate)
    R, rest = DISCOUNTS[form.discount](rewards_of(form, it), gamma, estimate, it.old)
    if form.ending == "estimate":
        return R, rest
    last_reward = 0 if form.ending == "no-target" else it.reward
    return np.where(stops, last_reward, R), np.where(stops, 0, rest)


def new_values(form: Formula, it: Updates, alpha: Any, terms: tuple[Array, Array]) -> Array:
    new = COMBINATIONS[form.combine](it.old, alpha, *terms)
    if form.ending in ("update", "assign"):
        last = COMBINATIONS["toward" if form.ending == "update" else "target"]
        new = np.where(stops_of(form, it), last(it.old, alpha, *terms), new)
    return new if form.skips == "never" else np.where(skips_of(form, it), it.old, new)
