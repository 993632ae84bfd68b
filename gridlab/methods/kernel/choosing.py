"""How actions are chosen: ε-greedy, softmax, at random, or by a given policy.

An action that a state lacks has a value of −∞, so no maximum ever picks it.
"""

import math

import numpy as np

from gridlab.methods.kernel.agent import Agent, choice
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.dice import below, draw, uniform
from gridlab.methods.records import NONE, How

SOFTMAX = choice("behaviour", "softmax")
RANDOM = choice("behaviour", "random")
BY_STEP = choice("decay_by", "step")
LACKING = -math.inf


@rule
def maximum(q: np.ndarray) -> float:
    if len(q) == 4:  # the usual case, spelt out: so short a loop costs more than its work
        return larger(larger(q[0], q[1]), larger(q[2], q[3]))
    best = q[0]
    for a in range(1, len(q)):
        best = larger(best, q[a])
    return best


@rule
def larger(x: float, y: float) -> float:
    return y if y > x else x


@rule
def count_ties(q: np.ndarray, best: float) -> int:
    if len(q) == 4:
        return int(q[0] == best) + int(q[1] == best) + int(q[2] == best) + int(q[3] == best)
    ties = 0
    for a in range(len(q)):
        ties += q[a] == best
    return ties


@rule
def argmax(q: np.ndarray, rng: np.record) -> tuple[int, int]:
    """A best action, with ties broken at random, and how many there were to choose from."""
    if len(q) == 4:  # the usual case, as branches, which a processor can guess and run ahead of
        q0, q1, q2, q3 = q[0], q[1], q[2], q[3]
        if q0 > q1 and q0 > q2 and q0 > q3:
            return 0, 1
        if q1 > q0 and q1 > q2 and q1 > q3:
            return 1, 1
        if q2 > q0 and q2 > q1 and q2 > q3:
            return 2, 1
        if q3 > q0 and q3 > q1 and q3 > q2:
            return 3, 1
    best = maximum(q)
    ties = count_ties(q, best)
    to_pass = below(rng, ties) if ties > 1 else 0
    for a in range(len(q)):
        if q[a] == best:
            if to_pass == 0:
                return a, ties
            to_pass -= 1
    return 0, ties


@rule
def count_actions(q: np.ndarray) -> int:
    return len(q) - count_ties(q, LACKING)


@rule
def any_action(q: np.ndarray, rng: np.record) -> int:
    """One of the state's own actions, all equally likely."""
    count = count_actions(q)
    to_pass = below(rng, count)
    if count == len(q):
        return to_pass
    for a in range(len(q)):
        if q[a] != LACKING:
            if to_pass == 0:
                return a
            to_pass -= 1
    return 0


@rule
def current_epsilon(settings: np.record, now: np.record) -> float:
    if settings.behaviour == RANDOM:
        return 1.0
    if settings.epsilon_decay == 0:
        return settings.epsilon
    count = now.t if settings.decay_by == BY_STEP else now.episodes
    end = settings.epsilon_end
    return end + (settings.epsilon - end) * math.exp(-count / settings.epsilon_decay)


@rule
def fill_chances(chances: np.ndarray, q: np.ndarray, settings: np.record, epsilon: float) -> None:
    """The behaviour's probability of each action, where the action values are `q`."""
    best = maximum(q)
    if settings.behaviour == SOFTMAX:
        total = 0.0
        for a in range(len(q)):
            chances[a] = math.exp((q[a] - best) / settings.temperature)
            total += chances[a]
        for a in range(len(q)):
            chances[a] /= total
    else:
        random_share, greedy_share = epsilon / count_actions(q), (1 - epsilon) / count_ties(q, best)
        for a in range(len(q)):
            chances[a] = random_share * (q[a] != LACKING) + greedy_share * (q[a] == best)


@rule
def expectation(chances: np.ndarray, q: np.ndarray) -> float:
    total = 0.0
    for a in range(len(q)):
        if chances[a] != 0:  # 0 × −∞ is not a number
            total += chances[a] * q[a]
    return total


@rule
def behave(agent: Agent, S: int) -> int:
    """Chooses an action in S from Q."""
    q, now = agent.Q[S], agent.now
    now.epsilon = current_epsilon(agent.settings, now)
    if agent.settings.behaviour == SOFTMAX:
        fill_chances(agent.chances, q, agent.settings, now.epsilon)
        A = draw(now.acting_dice, agent.chances)
        now.how = How.GREEDY if q[A] == maximum(q) else How.EXPLORING
    elif uniform(now.acting_dice) < now.epsilon:
        A = any_action(q, now.acting_dice)
        now.how = How.LUCKY if q[A] == maximum(q) else How.EXPLORING
    else:
        A, ties = argmax(q, now.acting_dice)
        now.how = How.TIED if ties > 1 else How.GREEDY
    return A


@rule
def follow_policy(agent: Agent, S: int) -> int:
    agent.now.how = How.POLICY
    return draw(agent.now.acting_dice, agent.policy[S])


@rule
def choose_next(agent: Agent, S_next: int) -> int:
    """Chooses A′ ahead of time. The loop then takes that very action."""
    now = agent.now
    if now.supplied == NONE:
        now.next_action = behave(agent, S_next)
    else:
        now.next_action = now.supplied
        if now.how != How.RECORDED:
            now.how = How.DRIVEN
    return now.next_action
