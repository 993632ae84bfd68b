"""One update or backup as plain numbers: its result, and where each usual slip would lead."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from gridlab.language import later

Rounding = Callable[[float], float]

AS_Q_LEARNING = later("You used the best next action, as Q-learning does.")
AS_SARSA = later("You used the action that is taken next, as Sarsa does.")
AS_ONE_STEP = later("You used only the first reward, as one step does.")
_NO_GAMMA = later("You left out γ.")
_NO_FUTURE = later("You used the reward alone, without the value of the next state.")
_NO_REWARD = later("You left out the reward.")
_DISCOUNTED_REWARD = later("You discounted the reward too.")
_LOWEST = later("You used the lowest of the next values.")
_SUMMED = later("You added up the next values.")


class Slip(NamedTuple):
    value: float
    sentence: str  # still to be translated


def distinct(slips: Iterable[Slip], answer: float) -> list[Slip]:
    """Those that would show."""
    return [
        Slip(float(value), sentence)
        for value, sentence in slips
        if math.isfinite(value) and not math.isclose(value, answer, rel_tol=1e-6, abs_tol=1e-12)
    ]


def estimate_of(
    rule: str, values: np.ndarray, taken: int | None, chances: np.ndarray | None
) -> tuple[float, list[Slip]]:
    """What a rule makes of Q(S′,·), and what else people make of it. `taken` is the place of A′."""
    made = {"max": Slip(values.max(), AS_Q_LEARNING)}
    if taken is not None:
        made["sample"] = Slip(values[taken], AS_SARSA)
    if chances is not None:
        sentence = later("You used the mean under the policy, as Expected Sarsa does.")
        made["expected"] = Slip(chances @ values, sentence)
    right = float(made.pop(rule).value)
    mean = Slip(values.mean(), later("You used the plain mean of the next values."))
    return right, [*made.values(), Slip(values.min(), _LOWEST), mean, Slip(values.sum(), _SUMMED)]


class Update(NamedTuple):
    """new = old + α (R₁ + γ R₂ + … + γⁿ estimate − old)"""

    old: float
    alpha: float
    gamma: float
    rewards: tuple[float, ...]
    estimate: float | None  # None where the episode has ended
    misread: Sequence[Slip] = ()  # other numbers that are taken for the estimate

    @property
    def target(self) -> float:
        return _discounted([*self.rewards, self.estimate or 0.0], self.gamma)

    @property
    def new(self) -> float:
        return self.toward(self.target)

    def toward(self, target: float) -> float:
        return self.old + self.alpha * (target - self.old)

    def target_slips(self) -> list[Slip]:
        """The likeliest first."""
        rewards, gamma, estimate = self.rewards, self.gamma, self.estimate or 0.0
        earned = _discounted(rewards, gamma)
        rest = self.target - earned
        slips = [Slip(self._replace(estimate=value).target, why) for value, why in self.misread]
        slips[2:2] = [Slip(sum(rewards) + estimate, _NO_GAMMA), Slip(earned, _NO_FUTURE)]
        if len(rewards) == 1:
            slips += [
                Slip(earned - rest, later("You took the next value away, where it is added.")),
                Slip(gamma * (earned + estimate), _DISCOUNTED_REWARD),
                Slip(rest, _NO_REWARD),
                Slip(rest - earned, later("You reversed the reward's sign.")),
            ]
            if estimate:
                why = later("You discounted the reward, and not the next value.")
                slips.append(Slip(gamma * earned + estimate, why))
            return distinct(slips, self.target)
        backward = _discounted(rewards[::-1], gamma) + rest
        slips += [
            Slip(gamma * earned + rest, _DISCOUNTED_REWARD),
            Slip(backward, later("You discounted the rewards in reverse order.")),
            Slip(rewards[0] + gamma * estimate, AS_ONE_STEP),
        ]
        if estimate:  # without one, these are to leave out γ
            once = later("You discounted the estimate once, and not once a reward.")
            slips += [
                Slip(sum(rewards) + rest, later("You did not discount the later rewards.")),
                Slip(earned + gamma * estimate, once),
                Slip(earned + estimate, later("You did not discount the estimate.")),
            ]
        return distinct(slips, self.target)

    def new_slips(self, target: float) -> list[Slip]:
        old, alpha, error = self.old, self.alpha, target - self.old
        earned = _discounted(self.rewards, self.gamma)
        slips = {
            later("You left out α, and went all the way to the target."): target,
            later("You did not take the old value away from the target."): old + alpha * target,
            later("That is the change. It is still to be added to the old value."): alpha * error,
            later("You moved away from the target: the error is target − old value."): (
                old - alpha * error
            ),
            later("You added the old value in the bracket, where it is taken away."): (
                old + alpha * (target + old)
            ),
            later("You took α of the target, and left out the old value."): alpha * target,
            later("You multiplied only the reward by α, not the whole bracket."): (
                target - (1 - alpha) * earned
            ),
            later("You gave α to the old value, and 1 − α to the target."): target - alpha * error,
            later("That is the old value."): old,
        }
        return distinct((Slip(value, why) for why, value in slips.items()), self.toward(target))


class Outcome(NamedTuple):
    chance: float
    reward: float
    value: float  # of the next state; 0 at the end
    state: int | None  # None at the end
    merged: int = 1  # the number of outcomes of which it is the mean

    def rounded(self, rounding: Rounding) -> Self:
        chance, reward, value = map(rounding, self[:3])
        return self._replace(chance=chance, reward=reward, value=value)


def lumped(outcomes: Sequence[Outcome], kept: int) -> list[Outcome]:
    """The `kept` likeliest, and the mean of the others. A backup of these gives the same result."""
    ranked = sorted(outcomes, key=lambda outcome: -outcome.chance)
    p, r, V = np.array([outcome[:3] for outcome in ranked[kept:]]).T
    return [*ranked[:kept], Outcome(p.sum(), p @ r / p.sum(), p @ V / p.sum(), None, len(p))]


def look_ahead(outcomes: Sequence[Outcome], gamma: float) -> tuple[float, list[Slip]]:
    """q(s,a) = Σ p [r + γ V(s′)]. Its slips are always the same ones, in the same order."""
    p, r, V = np.array([outcome[:3] for outcome in outcomes], float).T
    return float(p @ (r + gamma * V)), [
        Slip(p @ (r + V), _NO_GAMMA),
        Slip((r + gamma * V)[p.argmax()], later("You used only the likeliest outcome.")),
        Slip((r + gamma * V).sum(), later("You did not weigh the outcomes by their chances.")),
        Slip(p @ r, _NO_FUTURE),
        Slip(p @ (gamma * V), _NO_REWARD),
        Slip(gamma * (p @ (r + V)), _DISCOUNTED_REWARD),
    ]


def backed_up(q: np.ndarray, policy: np.ndarray | None) -> tuple[float, list[Slip]]:
    """V(s): the mean of q under the policy, or with none the highest."""
    best = Slip(q.max(), later("You took the best action, as value iteration does."))
    mean = Slip(q.mean(), later("You took the mean, as the evaluation of a random policy does."))
    new = float(q.max() if policy is None else policy @ q)
    return new, distinct([best, mean, Slip(q.min(), _LOWEST), Slip(q.sum(), _SUMMED)], new)


def _discounted(numbers: Sequence[float], gamma: float) -> float:
    return sum(gamma**k * number for k, number in enumerate(numbers))
