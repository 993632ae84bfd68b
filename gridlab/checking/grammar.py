"""A small grammar of updates, which holds the book's and the usual mistaken ones.

    Q(S,A) ← combine(old, α, discount(γ, rewards, estimate of a state))

One-step, n-step and Monte Carlo updates differ only in how many rewards they span. A `Formula`
makes one choice for each part, and a mistake is another choice. Everything here works on arrays
with an item for each update.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from gridlab.methods.policies import Mask

Array = np.ndarray

READ_EPSILON = ("expected", "unshared", "short", "ties-twice")  # among the estimates

# Each is written out, and gives the target's two terms: R for the rewards and F for the future.
DISCOUNTS: dict[str, tuple[str, Callable[..., tuple[Array, Array]]]] = {
    "times": ("{R} + {γ} × {Q}", lambda R, γ, n, Q, old: (R, γ**n * Q)),
    "once": ("{R} + {γ} × {Q}", lambda R, γ, n, Q, old: (R, γ * Q)),
    "twice": ("{R} + {γ} × {γ} × {Q}", lambda R, γ, n, Q, old: (R, γ * γ * Q)),
    "left-out": ("{R} + {Q}", lambda R, γ, n, Q, old: (R, Q)),
    "minus": ("{R} + {γ} − {Q}", lambda R, γ, n, Q, old: (R, γ - Q)),
    "plus": ("{R} + {γ} + {Q}", lambda R, γ, n, Q, old: (R, γ + Q)),
    "subtracted": ("{R} − {γ} × {Q}", lambda R, γ, n, Q, old: (R, -γ * Q)),
    "both": ("{γ} × ({R} + {Q})", lambda R, γ, n, Q, old: (γ * R, γ**n * Q)),
    "reward": ("{γ} × {r} + {Q}", lambda R, γ, n, Q, old: (γ * R, Q)),
    "error": (
        "{R} + {γ} × ({Q} − {old}) + {old}",
        lambda R, γ, n, Q, old: (R, γ * (Q - old) + old),
    ),
}
# The new value. Each is linear in α. T is the whole target.
COMBINATIONS: dict[str, tuple[str, Callable[..., Array]]] = {
    "toward": ("{old} + {α} × [{T} − {old}]", lambda Q, α, R, F: Q + α * (R + F - Q)),
    "target": ("{T}", lambda Q, α, R, F: R + F),
    "old-kept": ("{old} + {α} × [{T}]", lambda Q, α, R, F: Q + α * (R + F)),
    "assigned": ("{α} × [{T} − {old}]", lambda Q, α, R, F: α * (R + F - Q)),
    "added": ("{old} + {old} + {α} × [{T} − {old}]", lambda Q, α, R, F: 2 * Q + α * (R + F - Q)),
    "away": ("{old} − {α} × [{T} − {old}]", lambda Q, α, R, F: Q - α * (R + F - Q)),
    "old-added": ("{old} + {α} × [{T} + {old}]", lambda Q, α, R, F: Q + α * (R + F + Q)),
    "old-outside": ("{old} + {α} × [{T}] − {old}", lambda Q, α, R, F: α * (R + F)),
    "no-bracket": ("{old} + {α} × {T} − {old}", lambda Q, α, R, F: α * R + F),
    "F-out": ("(1 − {α}) × {old} + {α} × {T}", lambda Q, α, R, F: (1 - α) * Q + α * R + F),
    "R-out": ("{old} + {r} + {α} × [{γ} × {Q} − {old}]", lambda Q, α, R, F: Q + R + α * (F - Q)),
    "both-out": ("(1 − {α}) × {old} + {T}", lambda Q, α, R, F: (1 - α) * Q + R + F),
    "swapped": ("{α} × {old} + (1 − {α}) × [{T}]", lambda Q, α, R, F: α * Q + (1 - α) * (R + F)),
}


class Formula(NamedTuple):
    estimate: str  # how a state's values become one number
    state: Literal["next", "same"] = "next"  # whose values those are
    reward: str = "step"  # a kind of `Episodes.rewards`
    discount: str = "times"  # a key of DISCOUNTS
    combine: str = "toward"  # a key of COMBINATIONS
    stops: str = "terminal"  # where the estimate is left out: a key of `Updates.where`
    # What happens there. The first three differ only if another part is mistaken.
    ending: Literal["estimate", "target", "update", "0", "assign"] = "estimate"
    skips: str = "never"  # where no update is made: a key of `Updates.where`
    table: Literal["kept", "forgotten", "whole"] = "kept"
    swaps_numbers: bool = False  # α and γ
    # What a planner weighs by the chances of its outcomes.
    weights: Literal["both", "none", "reward", "value", "last"] = "both"

    @property
    def combine_at_the_end(self) -> str:
        return {"update": "toward", "assign": "target"}.get(self.ending, self.combine)


class Updates(NamedTuple):
    """What some updates could read, and what they wrote. NaN is an unknown value."""

    old: Array
    q: Array  # [action, update]: the values from which the estimate is made
    offered: Mask  # likewise: the actions that their state has
    action: Array
    next_action: Array  # negative where it is not known
    numbering: Array  # [action]: the number that the student's code gives it
    span: Array | int  # how many rewards the target has
    rewards: Callable[[str, float], Array]  # from `Formula.reward` and γ
    where: dict[str, Mask]
    value: Array
    slack: Array  # how much of `old` and `value` may be rounding
    q_slack: Array

    def pick(self, actions: Array) -> Array:
        return np.where(actions < 0, np.nan, self.q[actions, np.arange(len(actions))])

    def estimate(self, kind: str, epsilon: Any = 0) -> Array:
        """The kind "any" is an A′ that was neither logged nor taken."""
        q, count = np.where(self.offered, self.q, -np.inf), self.offered.sum(axis=0)
        best, total = q.max(axis=0), self.q.sum(axis=0, where=self.offered)
        kinds: dict[str, Callable[[], Array]] = {
            "max": lambda: best,
            "min": lambda: self.q.min(axis=0, where=self.offered, initial=np.inf),
            "sum": lambda: total,
            "mean": lambda: total / count,
            "argmax": lambda: q[np.argsort(self.numbering)].argmax(axis=0) + 0 * best,
            "same-action": lambda: self.pick(self.action),
            "sample": lambda: self.pick(self.next_action),
            "any": lambda: best * np.nan,
            "expected": lambda: (1 - epsilon) * best + epsilon * total / count,
            "unshared": lambda: (1 - epsilon) * best + epsilon * total,
            "short": lambda: (1 - epsilon) * best + epsilon * (total - best) / count,
            "ties-twice": lambda: (1 - epsilon) * best * sum(q == best) + epsilon * total / count,
        }
        return kinds[kind]()

    def terms(self, form: Formula, gamma: Any, estimate: Array) -> tuple[Array, Array]:
        stops = self.where[form.stops]
        rewards = self.rewards(form.reward, 1 if form.swaps_numbers else gamma)
        estimate = np.where(stops, 0, estimate)
        R, F = DISCOUNTS[form.discount][1](rewards, gamma, self.span, estimate, self.old)
        if form.ending == "estimate":
            return R, F
        last_reward = 0 if form.ending == "0" else self.rewards("own", 1)
        return np.where(stops, last_reward, R), np.where(stops, 0, F)

    def new(self, form: Formula, alpha: Any, gamma: Any, estimate: Array) -> Array:
        alpha, gamma = (gamma, alpha) if form.swaps_numbers else (alpha, gamma)
        numbers = self.old, alpha, *self.terms(form, gamma, estimate)
        new = COMBINATIONS[form.combine][1](*numbers)
        if form.combine_at_the_end != form.combine:
            last = COMBINATIONS[form.combine_at_the_end][1](*numbers)
            new = np.where(self.where[form.stops], last, new)
        return new if form.skips == "never" else np.where(self.where[form.skips], self.old, new)
