"""A policy's values, in a form in which rounding does not upset the comparison of actions."""

from typing import NamedTuple

import numpy as np

from gridlab.methods.exact.chain import CANCELS, Chain
from gridlab.methods.exact.model import SparseModel, reached_from
from gridlab.methods.ties import ROUNDING, TINY, best_actions

# Above this, γ to the power of the longest route is still far from 0.
STEEP_DISCOUNT = 0.9995


class Criterion(NamedTuple):
    """Something to maximise, which obeys values = rewards + discount × values ahead − toll."""

    values: np.ndarray  # [node]
    sizes: np.ndarray  # [action, node]: of the terms summed, which is what rounding grows with
    rewards: np.ndarray | float  # [action, node]
    scores: np.ndarray  # [action, node]: each action's value, before the toll
    toll: np.ndarray | float  # [node]


class Answer(NamedTuple):
    values: np.ndarray  # [node]
    q: np.ndarray  # [action, node]
    best: np.ndarray  # [action, node]
    no_limit: np.ndarray  # [node]
    too_far: np.ndarray  # [node]
    too_long: np.ndarray  # [node]


class Objective:
    """What is to be maximised: the rewards of a model, under a discount."""

    def __init__(self, model: SparseModel, gamma: float, rounding: float = ROUNDING) -> None:
        self.model, self.gamma, self.rounding = model, gamma, rounding
        self.discounts = model.discounts(gamma)
        # Far from a goal, every value is usual_reward / (1 − γ) plus a trace that floats would
        # lose. So actions are compared by their values less that constant.
        self._rewards, self._sizes = model.rewards, model.reward_sizes
        if gamma <= STEEP_DISCOUNT and (usual := model.usual_reward):
            unusual = model.dynamics.outcomes["reward"] - usual
            spared = model.dynamics.outcomes["terminated"] * (-gamma * usual / (1 - gamma))
            self._rewards = model.mean(unusual + spared)
            self._sizes = model.mean(np.abs(unusual) + np.abs(spared))
        costs = model.rewards < -CANCELS * self._sizes
        self._may_loop_for_free = gamma == 1 and bool((model.goes_on & ~costs).any())

    def scores(self, values: np.ndarray, rewards: np.ndarray | float) -> np.ndarray:
        return rewards + self.discounts * self.model.ahead(values)

    def _criterion(
        self,
        values: np.ndarray,
        sizes: np.ndarray,
        rewards: np.ndarray | float,
        toll: np.ndarray | float = 0.0,
    ) -> Criterion:
        return Criterion(values, sizes, rewards, self.scores(values, rewards), toll)

    def criteria(self, chain: Chain) -> list[Criterion]:
        """What the optimum maximises. Each criterion only breaks the ties of those before it."""
        model, rewards = self.model, chain.paid(self._rewards)
        size = chain.size(chain.paid(self._sizes))
        if self.gamma < 1:
            sizes = self._sizes + self.discounts * model.ahead(size)
            return [self._criterion(chain.total(rewards), sizes, self._rewards)]

        gain, gain_size = chain.gain(rewards)
        bias = chain.bias(rewards, gain)
        sizes = self._sizes + model.ahead(size + np.abs(bias))
        criteria = [
            self._criterion(gain, model.ahead(gain_size), 0.0),
            self._criterion(bias, sizes, self._rewards, gain * model.duration),
        ]
        if self._may_loop_for_free:
            # A free loop ties with any ending. Wanting rewards soon and costs late, as a γ just
            # under 1 would, takes the loop exactly where that is better.
            waiting = bias * model.duration
            haste = chain.bias(-waiting, np.zeros(model.size))
            size = chain.size(size * model.duration) + np.abs(haste)
            criteria.append(
                self._criterion(haste, np.abs(waiting) + model.ahead(size), 0.0, waiting)
            )
        return criteria

    def ties(self, criterion: Criterion, among: np.ndarray) -> np.ndarray:
        """The best actions of those in `among`."""
        scores = np.where(among & self.model.allowed, criterion.scores, -np.inf)
        return best_actions(scores, criterion.sizes, self.rounding)

    def answer(self, chain: Chain, criteria: list[Criterion]) -> Answer:
        model, rewards = self.model, chain.paid(self.model.rewards)
        gain = chain.certain_gain(rewards)
        plain = criteria[self.gamma == 1]
        values, q = plain.values, plain.scores
        if plain.rewards is not model.rewards or gain.any():
            q = self.scores(values := chain.bias(rewards, gain), model.rewards)
        gains = model.ahead(gain)
        is_endless = np.abs(gains) > CANCELS * model.ahead(np.abs(gain))
        q = np.where(is_endless, np.copysign(np.inf, gains), q)
        q[~model.allowed] = -np.inf
        values = np.where(gain != 0, np.copysign(np.inf, gain), values)

        top = q.max(axis=0)
        too_far = np.zeros(model.size, dtype=bool)
        if self.gamma == 1:
            # Of two infinite values, the one that grows faster is the better.
            fastest = self.ties(criteria[0], q == top)
            best = self.ties(criteria[1], np.where(np.isinf(top), fastest, ~is_endless))
        else:
            best = self.ties(criteria[0], ~is_endless)
            if (is_lost := criteria[0].sizes.max(axis=0) < TINY).any():
                paying = np.flatnonzero(chain.paid(self._sizes))
                too_far = is_lost & reached_from(chain.moves.T, paying)
        too_long = chain.too_long & np.isfinite(values) & (values != 0)
        return Answer(values, np.where(best, top, q), best, chain.swings(gain), too_far, too_long)
