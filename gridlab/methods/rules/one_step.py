"""One-step temporal-difference control (Chapter 6).

Each rule is called after action A in state S has earned R and led to S_next. At a terminal,
S_next is NONE and is worth 0. The `note_` lines only record numbers for the explanation.

tests/references/learners.py has every learning method again, in ordinary Python.
"""

from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent
from gridlab.methods.kernel.choosing import (
    argmax,
    choose_next,
    current_epsilon,
    expectation,
    fill_chances,
    maximum,
)
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.dice import below
from gridlab.methods.kernel.noting import (
    BEST,
    EXPECTED,
    draft,
    note_change,
    note_one_step_target,
    note_target,
    note_update,
)
from gridlab.methods.kernel.updating import next_step_size, step_size
from gridlab.methods.records import NONE, Role


@rule
def sarsa(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]   (Section 6.4)"""
    Q, gamma, alpha = agent.Q, agent.settings.gamma, next_step_size(agent, S, A)

    A_next = NONE if S_next == NONE else choose_next(agent, S_next)
    target = R if S_next == NONE else R + gamma * Q[S_next, A_next]
    note_one_step_target(agent, target, R, S_next, A_next)

    old = Q[S, A]
    Q[S, A] = old + alpha * (target - old)
    note_change(agent, S, A, old, alpha)


@rule
def q_learning(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]   (Section 6.5)"""
    Q, gamma, alpha = agent.Q, agent.settings.gamma, next_step_size(agent, S, A)

    target = R if S_next == NONE else R + gamma * maximum(Q[S_next])
    note_one_step_target(agent, target, R, S_next, BEST)

    old = Q[S, A]
    Q[S, A] = old + alpha * (target - old)
    note_change(agent, S, A, old, alpha)


@rule
def expected_sarsa(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]   (Section 6.6)"""
    Q, gamma, alpha = agent.Q, agent.settings.gamma, next_step_size(agent, S, A)

    target = R
    if S_next != NONE:
        pi = agent.chances
        fill_chances(pi, Q[S_next], agent.settings, current_epsilon(agent.settings, agent.now))
        target = R + gamma * expectation(pi, Q[S_next])
    note_one_step_target(agent, target, R, S_next, EXPECTED)

    old = Q[S, A]
    Q[S, A] = old + alpha * (target - old)
    note_change(agent, S, A, old, alpha)


@rule
def q_learning_target(agent: Agent, R: float, S_next: int) -> float:
    """Q-learning's target alone, for the rules that build on it."""
    target = R if S_next == NONE else R + agent.settings.gamma * maximum(agent.Q[S_next])
    note_one_step_target(agent, target, R, S_next, BEST)
    return target


class TwoTables(NamedTuple):
    """Double Q-learning's Q₁ and Q₂. The agent's own Q, by which it acts, is their mean."""

    Q: np.ndarray  # [table, state, action]
    N: np.ndarray

    @classmethod
    def blank(cls, states: int, actions: int) -> "TwoTables":
        return cls(np.zeros((2, states, actions)), np.zeros((2, states, actions), np.int64))

    def start_afresh(self, states: np.ndarray, Q: np.ndarray) -> None:
        self.Q[:, states], self.N[:, states] = Q[states], 0


@rule
def double_q(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)], or the other way round
    on the toss of a coin.   (Section 6.7)"""
    rng, gamma = agent.now.learning_dice, agent.settings.gamma
    coin = below(rng, 2)
    Q1, Q2, N1 = agent.memory.Q[coin], agent.memory.Q[1 - coin], agent.memory.N[coin]
    N1[S, A] += 1
    alpha = step_size(agent.settings, N1[S, A])

    A_best = NONE if S_next == NONE else argmax(Q1[S_next], rng)[0]
    estimate = 0.0 if S_next == NONE else Q2[S_next, A_best]
    target = R + gamma * estimate
    note_target(agent, target, R, gamma, estimate, S_next, A_best)

    old, old_mean = Q1[S, A], agent.Q[S, A]
    Q1[S, A] = old + alpha * (target - old)
    agent.Q[S, A] = (Q1[S, A] + Q2[S, A]) / 2
    note_double_change(agent, coin, S, A, old, old_mean, alpha)


@rule
def note_double_change(
    agent: Agent, table: int, S: int, A: int, old: float, old_mean: float, alpha: float
) -> None:
    if agent.notebook.watching:
        note, new = draft(agent), agent.memory.Q[table, S, A]
        delta = note.target - old
        note_update(agent.updates, agent.notebook, Role.DIRECT, S, A, old, alpha, delta, 1.0, new)
        note.table, note.shown_before, note.shown_after = table, old_mean, agent.Q[S, A]
