"""Dyna-Q and Dyna-Q+ (Sections 8.2 and 8.3): Q-learning on real steps and on remembered ones."""

import math
from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent, within
from gridlab.methods.kernel.choosing import any_action
from gridlab.methods.kernel.compiling import int64, rule
from gridlab.methods.kernel.dice import below
from gridlab.methods.kernel.noting import draft
from gridlab.methods.kernel.updating import adjust, step_size
from gridlab.methods.records import NONE, Role
from gridlab.methods.rules.one_step import q_learning, q_learning_target

# What followed an action when it was last taken, and the step at which that was (0 for never).
MEMORY = np.dtype([("reward", "f8"), ("next_state", "i8"), ("t", "i8")])


class Model(NamedTuple):
    last: np.ndarray  # MEMORY[state, action]
    states: np.ndarray  # those in which an action has been taken
    state_count: np.ndarray  # one number
    actions: np.ndarray  # [state, ·]: those taken there
    action_count: np.ndarray  # [state]

    @classmethod
    def blank(cls, states: int, actions: int) -> "Model":
        return cls(
            np.zeros((states, actions), MEMORY),
            np.zeros(states, np.int64),
            np.zeros(1, np.int64),
            np.zeros((states, actions), np.int16),
            np.zeros(states, np.int16),
        )

    def is_sound(self, states: int, actions: int) -> bool:
        known = np.flatnonzero(self.action_count)
        return (
            self.state_count[0] == len(known)
            and np.array_equal(np.sort(self.states[: len(known)]), known)
            and np.array_equal(self.action_count, (self.last["t"] != 0).sum(axis=1))
            and within(self.actions, 0, actions)
            and within(self.last["next_state"], NONE, states)
        )


@rule
def dyna_q(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    model, rng = agent.memory, agent.now.learning_dice
    q_learning(agent, S, A, R, S_next)
    remember(model, S, A, R, S_next, agent.now.t)
    for _ in range(agent.settings.planning_steps):
        s = model.states[below(rng, model.state_count[0])]
        a = int64(model.actions[s, below(rng, int64(model.action_count[s]))])
        plan(agent, s, a, model.last[s, a].reward, model.last[s, a].next_state, 0.0)


@rule
def dyna_q_plus(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """Planning pays a bonus of κ √τ for an action that has not been taken for τ steps. One that
    was never taken is imagined to stay in place and earn 0."""
    model, rng = agent.memory, agent.now.learning_dice
    q_learning(agent, S, A, R, S_next)
    remember(model, S, A, R, S_next, agent.now.t)
    for _ in range(agent.settings.planning_steps):
        s = model.states[below(rng, model.state_count[0])]
        a = any_action(agent.Q[s], rng)
        last = model.last[s, a]
        bonus = agent.settings.kappa * math.sqrt(agent.now.t - last.t)
        plan(agent, s, a, last.reward, last.next_state if last.t > 0 else s, bonus)


@rule
def remember(model: Model, S: int, A: int, R: float, S_next: int, t: int) -> None:
    """Model(S,A) ← R, S′"""
    last = model.last[S, A]
    if model.action_count[S] == 0:
        model.states[model.state_count[0]] = S
        model.state_count[0] += 1
    if last.t == 0:
        model.actions[S, model.action_count[S]] = A
        model.action_count[S] += 1
    last.reward, last.next_state, last.t = R, S_next, t


@rule
def plan(agent: Agent, s: int, a: int, r: float, s_next: int, bonus: float) -> None:
    """A Q-learning update on a remembered step. It does not count as a visit."""
    # An edit may have closed either state.
    if agent.has_actions[s] and (s_next == NONE or agent.has_actions[s_next]):
        target = q_learning_target(agent, r + bonus, s_next)
        note_bonus(agent, r, bonus)
        alpha = step_size(agent.settings, agent.N[s, a])
        adjust(agent, Role.PLANNED, s, a, alpha, target - agent.Q[s, a], 1.0)


@rule
def note_bonus(agent: Agent, r: float, bonus: float) -> None:
    if agent.notebook.watching:
        note = draft(agent)
        note.rewards, note.bonus, note.span = r, bonus, 0
