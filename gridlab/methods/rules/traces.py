"""Eligibility traces (Chapter 12): one TD error updates every entry that was visited lately."""

from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent, choice, within
from gridlab.methods.kernel.choosing import choose_next, maximum
from gridlab.methods.kernel.compiling import int64, rule
from gridlab.methods.kernel.noting import BEST, note_one_step_target
from gridlab.methods.kernel.updating import adjust, step_size
from gridlab.methods.records import NONE, Role

ACCUMULATING = choice("traces", "accumulating")
FADED = 1e-16  # a smaller trace is lost in rounding, and is dropped
TRACE = np.dtype([("z", "f8"), ("state", "i4"), ("action", "i4")])


class Traces(NamedTuple):
    """Only the live traces are kept, so that a step costs nothing for the rest of the table."""

    live: np.ndarray  # TRACE, oldest first
    live_count: np.ndarray  # one number

    @classmethod
    def blank(cls, states: int, actions: int) -> "Traces":
        return cls(np.zeros(states * actions, TRACE), np.zeros(1, np.int64))

    def is_sound(self, states: int, actions: int) -> bool:
        live = self.live[: max(self.live_count[0], 0)]
        return (
            len({*zip(live["state"].tolist(), live["action"].tolist(), strict=True)})
            == self.live_count[0]
            and within(live["state"], 0, states)
            and within(live["action"], 0, actions)
        )


@rule
def td_lambda(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """δ = R + γ V(S′) − V(S)   (Section 12.2)"""
    V, gamma = agent.Q[:, 0], agent.settings.gamma
    target = R if S_next == NONE else R + gamma * V[S_next]
    note_one_step_target(agent, target, R, S_next, 0)
    update_along_traces(agent, S, int64(0), target - V[S])


@rule
def sarsa_lambda(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """δ = R + γ Q(S′,A′) − Q(S,A)   (Section 12.7)"""
    Q, gamma = agent.Q, agent.settings.gamma
    A_next = NONE if S_next == NONE else choose_next(agent, S_next)
    target = R if S_next == NONE else R + gamma * Q[S_next, A_next]
    note_one_step_target(agent, target, R, S_next, A_next)
    update_along_traces(agent, S, A, target - Q[S, A])


@rule
def watkins_q_lambda(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """δ = R + γ max Q(S′,·) − Q(S,A), and the traces end where the agent explores.
    (Section 12.10)"""
    Q, gamma = agent.Q, agent.settings.gamma
    A_next = NONE if S_next == NONE else choose_next(agent, S_next)
    explores = S_next != NONE and Q[S_next, A_next] != maximum(Q[S_next])
    target = R if S_next == NONE else R + gamma * maximum(Q[S_next])
    note_one_step_target(agent, target, R, S_next, BEST)
    update_along_traces(agent, S, A, target - Q[S, A])
    if explores:
        clear_traces(agent, S_next)


@rule
def update_along_traces(agent: Agent, S: int, A: int, delta: float) -> None:
    """Marks (S,A); then for all entries, Q ← Q + α δ z and z ← γ λ z."""
    agent.N[S, A] += 1
    live, count, settings = agent.memory.live, agent.memory.live_count, agent.settings
    mark(live, count, S, A, settings.traces == ACCUMULATING)
    decay, kept = settings.gamma * settings.lambda_, 0
    for i in range(count[0]):
        s, a, z = int64(live[i].state), int64(live[i].action), live[i].z
        if agent.has_actions[s]:  # an edit may have closed the state since
            adjust(agent, Role.TRACE, s, a, step_size(settings, agent.N[s, a]), delta, z)
            if decay * z > FADED:
                live[kept].state, live[kept].action, live[kept].z = s, a, decay * z
                kept += 1
    count[0] = kept


@rule
def mark(live: np.ndarray, count: np.ndarray, S: int, A: int, accumulating: bool) -> None:
    for i in range(count[0] - 1, -1, -1):
        if live[i].state == S and live[i].action == A:
            live[i].z = live[i].z + 1 if accumulating else 1.0
            return
    new = live[count[0]]
    new.state, new.action, new.z = S, A, 1.0
    count[0] += 1


@rule
def clear_traces(agent: Agent, S_last: int) -> None:
    agent.memory.live_count[0] = 0
