"""A small grammar of updates, which holds the book's and the usual mistaken ones.

    Q(S,A) ← combine(old, α, rewards + discount(γ, estimate of a state)), masked at the end

One-step, n-step and Monte Carlo updates differ only in how many rewards they span. A `Formula`
makes one choice for each part, and a mistake is another choice. Everything here works on arrays
with an item for each update.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from gridlab.methods.policies import Mask

Array = np.ndarray


class Formula(NamedTuple):
    estimate: str  # a key of ESTIMATES
    state: Literal["next", "same"] = "next"  # whose values are read
    reward: str = "step"  # or "none", "negated", "total", or a sum of `Episodes.rewards`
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
    span: Array | int = 1  # how many rewards the target has
    sums: Callable[[str, float], Array] | None = None  # of several, from `Formula.reward` and γ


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
        theirs = np.where(self.offered, self.q, -np.inf)[np.argsort(self.updates.numbering)]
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

# The target's two terms, from the rewards, γ, γⁿ, the estimate and the old value.
DISCOUNTS: dict[str, Callable[[Array, float, Any, Array, Array], tuple[Array, Array]]] = {
    "times": lambda R, gamma, power, Q, old: (R, power * Q),
    "once": lambda R, gamma, power, Q, old: (R, gamma * Q),
    "left-out": lambda R, gamma, power, Q, old: (R, Q),
    "minus": lambda R, gamma, power, Q, old: (R, power - Q),
    "plus": lambda R, gamma, power, Q, old: (R, power + Q),
    "subtracted": lambda R, gamma, power, Q, old: (R, -power * Q),
    "both": lambda R, gamma, power, Q, old: (gamma * R, power * Q),
    "reward": lambda R, gamma, power, Q, old: (gamma * R, Q),
    "difference": lambda R, gamma, power, Q, old: (R, power * (Q - old) + old),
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
    "reward-outside": lambda old, alpha, R, rest: old + R + alpha * (rest - old),
    "target-outside": lambda old, alpha, R, rest: (1 - alpha) * old + R + rest,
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
    "reward-outside": {"combine": "reward-outside"},
    "target-outside": {"combine": "target-outside"},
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
_IN_ANY_RETURN = {
    "reward-discounted": {"discount": "both"},
    "discounted-from-start": {"reward": "from-start"},
    "discounts-reversed": {"reward": "reversed"},
    **{
        it: _MISTAKES[it]
        for it in (
            *("old-value-kept", "assigned-not-added", "error-reversed", "added-not-assigned"),
            *("alpha-left-out", "weights-swapped", "never-updated", "whole-numbers"),
        )
    },
}
_IN_A_RETURN = {
    "n": {
        **{it: _MISTAKES[it] for it in ("terminal-bootstrapped", "cut-as-terminal")},
        "estimate-discounted-once": {"discount": "once"},
        "estimate-undiscounted": {"discount": "left-out"},
        "future-left-out": {"stops": "always"},
        "max-for-sample": {"estimate": "max"},
        "rewards-undiscounted": {"reward": "undiscounted"},
        "last-reward-missed": {"reward": "but-last"},
        **_IN_ANY_RETURN,
    },
    "episode": {
        "reward-only": {"reward": "own"},
        "own-reward-missed": {"reward": "but-own"},
        "whole-return": {"reward": "whole"},
        "return-so-far": {"reward": "so-far"},
        "return-not-reset": {"reward": "not-reset"},
        "gamma-on-reward": {"reward": "undiscounted", "discount": "reward"},
        **_IN_ANY_RETURN,
    },
}


class Mistake(NamedTuple):
    cause_id: str  # a key of CAUSES
    change: dict[str, Any]

    def made_in(self, form: Formula) -> Formula:
        return form._replace(**self.change)


def mistakes(estimate: str, reach: str = "step") -> list[Mistake]:
    """Those that can be made in a method whose estimate is "max", "sample" or "expected", and
    whose target reaches over a "step", "n" of them, or the "episode"."""
    if reach != "step":
        return [Mistake(*item) for item in _IN_A_RETURN[reach].items()]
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


def rewards_of(form: Formula, updates: Updates, gamma: float) -> Array:
    if updates.sums:
        return updates.sums(form.reward, gamma)
    paid = updates.total if form.reward == "total" else updates.reward
    return paid * {"none": 0, "negated": -1}.get(form.reward, 1)


def target_terms(form: Formula, it: Updates, gamma: float, estimate: Array) -> tuple[Array, Array]:
    """The reward's part of the target, and the rest."""
    stops = stops_of(form, it)
    estimate = np.where(stops, 0, estimate)
    rewards = rewards_of(form, it, gamma)
    R, rest = DISCOUNTS[form.discount](rewards, gamma, gamma**it.span, estimate, it.old)
    if form.ending == "estimate":
        return R, rest
    last_reward = 0 if form.ending == "no-target" else rewards_of(Formula(""), it, gamma)
    return np.where(stops, last_reward, R), np.where(stops, 0, rest)


def new_values(form: Formula, it: Updates, alpha: Any, terms: tuple[Array, Array]) -> Array:
    new = COMBINATIONS[form.combine](it.old, alpha, *terms)
    if form.ending in ("update", "assign"):
        last = COMBINATIONS["toward" if form.ending == "update" else "target"]
        new = np.where(stops_of(form, it), last(it.old, alpha, *terms), new)
    return new if form.skips == "never" else np.where(skips_of(form, it), it.old, new)
