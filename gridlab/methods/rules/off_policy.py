"""Off-policy Monte Carlo control, by weighted importance sampling (Section 5.7).

The behaviour b explores, and the values are those of the greedy policy π.
"""

from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent, choice
from gridlab.methods.kernel.choosing import argmax, count_ties, fill_chances, maximum
from gridlab.methods.kernel.compiling import int64, rule
from gridlab.methods.kernel.noting import draft
from gridlab.methods.kernel.updating import adjust
from gridlab.methods.records import NONE, How, Role
from gridlab.methods.rules.n_step import (
    final_estimate,
    note_return,
    return_after,
    sum_rewards_backward,
)

EACH_STEP = choice("improve", "each-step")
LARGEST_WEIGHT = 1e250  # a long greedy loop would overflow


class Weights(NamedTuple):
    C: np.ndarray  # [state, action]: the sum of all weights so far

    @classmethod
    def blank(cls, states: int, actions: int) -> "Weights":
        return cls(np.zeros((states, actions)))

    def start_afresh(self, states: np.ndarray, Q: np.ndarray) -> None:
        self.C[states] = 0


@rule
def remember_chance(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Keeps b(A|S) with the step; or, where π stays as it is for the episode, π(A|S) / b(A|S)."""
    q, now = agent.Q[S], agent.now
    fill_chances(agent.chances, q, agent.settings, now.epsilon)
    b = 1.0 if now.how == How.DRIVEN else agent.chances[A]  # a driver chooses with certainty
    if agent.settings.improve == EACH_STEP:
        agent.path[now.length - 1].weight = b
    else:
        pi = 1 / count_ties(q, q[A]) if q[A] == maximum(q) else 0.0
        agent.path[now.length - 1].weight = pi / b


@rule
def off_policy_control(agent: Agent, S_last: int) -> None:
    now = agent.now
    if S_last != NONE:  # only cut. The rest of the return is π's, so A′ is greedy
        now.next_action, now.how = argmax(agent.Q[S_last], now.acting_dice)[0], How.GREEDY
    estimate, A_last = final_estimate(agent, S_last)
    if agent.settings.improve == EACH_STEP:
        improve_at_each_step(agent, estimate, S_last, A_last)
    else:
        improve_after_the_episode(agent, estimate, S_last, A_last)


@rule
def improve_at_each_step(agent: Agent, estimate: float, S_last: int, A_last: int) -> None:
    """The book's box. `estimate` is 0, unless the episode was cut."""
    Q, C, gamma, T = agent.Q, agent.memory.C, agent.settings.gamma, agent.now.length
    note_rewards(agent)
    G, W = estimate, 1.0
    for t in range(T - 1, -1, -1):
        step = agent.path[t]
        S, A, R, b = int64(step.state), int64(step.action), step.reward, step.weight
        if not agent.has_actions[S]:  # an edit has closed the state since
            break
        G = gamma * G + R
        C[S, A] += W
        note_return(agent, t, G, estimate, S_last, A_last)
        note_weight(agent, W)
        adjust(agent, Role.DIRECT, S, A, W / C[S, A], G - Q[S, A], 1.0)
        if first_best(Q[S]) != A:
            break
        W = min(W / b, LARGEST_WEIGHT)


@rule
def first_best(q: np.ndarray) -> int:
    """argmax with ties broken consistently, as the box asks."""
    best = 0
    for a in range(1, len(q)):
        if q[a] > q[best]:
            best = a
    return best


@rule
def improve_after_the_episode(agent: Agent, estimate: float, S_last: int, A_last: int) -> None:
    """π is greedy in the Q with which the episode was played, and shares its ties evenly."""
    path, C, T = agent.path, agent.memory.C, agent.now.length

    # A step's weight is the product of the ratios of all later steps. Before the last action
    # that π would not have taken, it is 0.
    W, first = 1.0, T
    while first > 0 and W > 0:
        first -= 1
        ratio = path[first].weight
        path[first].weight = W
        W = min(W * ratio, LARGEST_WEIGHT)

    sum_rewards_backward(path, first, T, agent.settings.gamma)
    for t in range(first, T):
        S, A, W = int64(path[t].state), int64(path[t].action), path[t].weight
        if agent.has_actions[S]:
            G = return_after(agent, t, estimate, S_last, A_last)
            C[S, A] += W
            note_weight(agent, W)
            adjust(agent, Role.DIRECT, S, A, W / C[S, A], G - agent.Q[S, A], 1.0)


@rule
def note_rewards(agent: Agent) -> None:
    """The explanation shows a return's rewards apart from its estimate."""
    if agent.notebook.watching:
        sum_rewards_backward(agent.path, 0, agent.now.length, agent.settings.gamma)


@rule
def note_weight(agent: Agent, W: float) -> None:
    if agent.notebook.watching:
        draft(agent).weight = W
