"""Monte Carlo methods (Chapter 5): nothing is learned until the episode is over."""

from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent, choice
from gridlab.methods.kernel.choosing import any_action, behave, choose_next
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.updating import column
from gridlab.methods.records import NONE, How
from gridlab.methods.rules.n_step import final_estimate, sum_rewards_backward, update_step

FIRST_VISIT = choice("visits", "first")


class Visited(NamedTuple):
    in_episode: np.ndarray  # [state, action]: the last episode that visited it, counted from 1

    @classmethod
    def blank(cls, states: int, actions: int) -> "Visited":
        return cls(np.zeros((states, actions), np.int32))


@rule
def wait_for_the_end(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """The loop keeps the episode's steps in agent.path."""


@rule
def average_returns(agent: Agent, S_last: int) -> None:
    """Moves each visited entry toward the return that followed it.   (Sections 5.1 and 5.4)"""
    T, episode, visited = agent.now.length, agent.now.episodes + 1, agent.memory.in_episode
    estimate, A_last = final_estimate(agent, S_last)
    sum_rewards_backward(agent.path, 0, T, agent.settings.gamma)
    for t in range(T):
        S, A = agent.path[t].state, column(agent, agent.path[t].action)
        if agent.settings.visits != FIRST_VISIT or visited[S, A] != episode:
            update_step(agent, t, estimate, S_last, A_last)
        visited[S, A] = episode


@rule
def monte_carlo_control(agent: Agent, S_last: int) -> None:
    if S_last != NONE:  # only cut, so the return has a tail, which Q(S′,A′) stands in for
        choose_next(agent, S_last)
    average_returns(agent, S_last)


@rule
def explore_first_then_exploit(agent: Agent, S: int) -> int:
    """Exploring starts: any first action, from any state. With no ε, the rest are greedy.
    (Section 5.3)"""
    if agent.now.length > 0:
        return behave(agent, S)
    agent.now.how = How.EXPLORING_START
    return any_action(agent.Q[S], agent.now.acting_dice)
