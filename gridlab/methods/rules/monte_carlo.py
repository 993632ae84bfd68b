"""Monte Carlo methods (Chapter 5): nothing is learned until the episode is over."""

from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent, choice
from gridlab.methods.kernel.choosing import (
    argmax,
    behave,
    choose_next,
    count_ties,
    fill_chances,
    maximum,
)
from gridlab.methods.kernel.compiling import int64, rule
from gridlab.methods.kernel.dice import below
from gridlab.methods.kernel.updating import adjust, column, draft
from gridlab.methods.records import NONE, How, Role
from gridlab.methods.rules.n_step import (
    final_estimate,
    return_after,
    sum_rewards_backward,
    update_step,
)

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
    """Exploring starts: any first action, from any cell. With no ε, the rest are greedy.
    (Section 5.3)"""
    if agent.now.length > 0:
        return behave(agent, S)
    agent.now.how = How.EXPLORING_START
    return below(agent.now.acting_dice, agent.Q.shape[1])


class Weights(NamedTuple):
    C: np.ndarray  # [state, action]: the sum of all weights so far

    @classmethod
    def blank(cls, states: int, actions: int) -> "Weights":
        return cls(np.zeros((states, actions)))

    def start_afresh(self, cells: np.ndarray, Q: np.ndarray) -> None:
        self.C[cells] = 0


@rule
def remember_ratio(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """π(A|S) / b(A|S), where π is greedy. Q does not change within an episode."""
    q, b, now = agent.Q[S], agent.chances, agent.now
    fill_chances(b, q, agent.settings, now.epsilon)
    pi = 1 / count_ties(q, q[A]) if q[A] == maximum(q) else 0.0
    # A driver chooses with certainty.
    agent.path[now.length - 1].weight = pi if now.how == How.DRIVEN else pi / b[A]


@rule
def weighted_importance_sampling(agent: Agent, S_last: int) -> None:
    """C ← C + W;  Q(S,A) ← Q(S,A) + (W / C) [G − Q(S,A)]   (Section 5.7)"""
    now, path, C = agent.now, agent.path, agent.memory.C
    if S_last != NONE:  # the tail belongs to the target policy, so A′ is greedy
        now.next_action, now.how = argmax(agent.Q[S_last], now.acting_dice)[0], How.GREEDY
    estimate, A_last = final_estimate(agent, S_last)

    # A step's weight is the product of the ratios of all later steps. Before the last action
    # that π would not have taken, it is 0.
    W, first = 1.0, now.length
    while first > 0 and W > 0:
        first -= 1
        ratio = path[first].weight
        path[first].weight = W
        W = min(W * ratio, 1e250)  # a long greedy loop would overflow

    sum_rewards_backward(path, first, now.length, agent.settings.gamma)
    for t in range(first, now.length):
        S, A, W = int64(path[t].state), int64(path[t].action), path[t].weight
        if agent.acts[S]:
            G = return_after(agent, t, estimate, S_last, A_last)
            if agent.notebook.watching:
                draft(agent).weight = W
            C[S, A] += W
            adjust(agent, Role.DIRECT, S, A, W / C[S, A], G - agent.Q[S, A], 1.0)
