"""One-step temporal-difference control (Chapter 6).

Each rule is called after action A in state S has earned R and led to S_next. At a terminal,
S_next is NONE and is worth 0.
"""

from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent
from gridlab.methods.kernel.choosing import (
    argmax,
    choose_next,
    current_epsilon,
    fill_chances,
    maximum,
)
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.dice import below
from gridlab.methods.kernel.updating import BEST, draft, form_target, note_update, step_size, update
from gridlab.methods.records import NONE, Role


@rule
def sarsa(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]   (Section 6.4)"""
    update(agent, S, A, sarsa_target(agent, R, S_next))


@rule
def sarsa_target(agent: Agent, R: float, S_next: int) -> float:
    A_next = NONE if S_next == NONE else choose_next(agent, S_next)
    estimate = 0.0 if S_next == NONE else agent.Q[S_next, A_next]
    return form_target(agent, R, agent.settings.gamma, estimate, S_next, A_next)


@rule
def q_learning(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]   (Section 6.5)"""
    update(agent, S, A, q_learning_target(agent, R, S_next))


@rule
def q_learning_target(agent: Agent, R: float, S_next: int) -> float:
    estimate = 0.0 if S_next == NONE else maximum(agent.Q[S_next])
    return form_target(agent, R, agent.settings.gamma, estimate, S_next, BEST)


@rule
def expected_sarsa(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]   (Section 6.6)"""
    estimate = 0.0
    if S_next != NONE:
        pi, q = agent.chances, agent.Q[S_next]
        fill_chances(pi, q, agent.settings, current_epsilon(agent.settings, agent.now))
        for a in range(len(q)):
            estimate += pi[a] * q[a]
    update(agent, S, A, form_target(agent, R, agent.settings.gamma, estimate, S_next, NONE))


class TwoTables(NamedTuple):
    """Double Q-learning's Q₁ and Q₂. The agent's own Q, by which it acts, is their mean."""

    Q: np.ndarray  # [table, state, action]
    N: np.ndarray

    @classmethod
    def blank(cls, states: int, actions: int) -> "TwoTables":
        return cls(np.zeros((2, states, actions)), np.zeros((2, states, actions), np.int64))

    def start_afresh(self, cells: np.ndarray, Q: np.ndarray) -> None:
        self.Q[:, cells], self.N[:, cells] = Q[cells], 0


@rule
def double_q(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)], or the other way round
    on the toss of a coin.   (Section 6.7)"""
    dice = agent.now.learning_dice
    coin = below(dice, 2)
    Q1, Q2, N1 = agent.memory.Q[coin], agent.memory.Q[1 - coin], agent.memory.N[coin]
    A_best = NONE if S_next == NONE else argmax(Q1[S_next], dice)[0]
    estimate = 0.0 if S_next == NONE else Q2[S_next, A_best]
    target = form_target(agent, R, agent.settings.gamma, estimate, S_next, A_best)

    N1[S, A] += 1
    old, alpha = Q1[S, A], step_size(agent.settings, N1[S, A])
    delta = target - old
    Q1[S, A] = old + alpha * delta
    mean = (Q1[S, A] + Q2[S, A]) / 2

    if agent.notebook.watching:
        note = draft(agent)
        note_update(
            agent.updates, agent.notebook, Role.DIRECT, S, A, old, alpha, delta, 1.0, Q1[S, A]
        )
        note.table, note.shown_before, note.shown_after = coin, agent.Q[S, A], mean
    agent.Q[S, A] = mean
