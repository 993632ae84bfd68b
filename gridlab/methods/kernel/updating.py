"""Step sizes, and the update that the methods share."""

import numpy as np

from gridlab.methods.kernel.agent import Agent
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.noting import note_target, note_update
from gridlab.methods.records import Role, Status

DIVERGED_BEYOND = 1e100


@rule
def step_size(settings: np.record, n: int) -> float:
    """α for an entry's n-th visit."""
    if settings.alpha_decay == 0:
        return settings.alpha
    count = float(max(n, 1))
    return settings.alpha / (count if settings.alpha_decay == 1 else count**settings.alpha_decay)


@rule
def next_step_size(agent: Agent, S: int, A: int) -> float:
    """Counts a visit to (S,A), and gives α for it."""
    agent.N[S, A] += 1
    return step_size(agent.settings, agent.N[S, A])


@rule
def form_target(
    agent: Agent, rewards: float, discount: float, estimate: float, S_next: int, A_next: int
) -> float:
    """S_next and A_next say whose estimate it is, for the notes."""
    target = rewards + discount * estimate
    note_target(agent, target, rewards, discount, estimate, S_next, A_next)
    return target


@rule
def update(agent: Agent, S: int, A: int, target: float) -> None:
    """NewEstimate ← OldEstimate + StepSize [Target − OldEstimate]   (Section 2.4)"""
    adjust(agent, Role.DIRECT, S, A, next_step_size(agent, S, A), target - agent.Q[S, A], 1.0)


@rule
def adjust(agent: Agent, role: Role, S: int, A: int, alpha: float, delta: float, z: float) -> None:
    """Q(S,A) ← Q(S,A) + α δ z"""
    old = agent.Q[S, A]
    agent.Q[S, A] = new = old + alpha * delta * z
    if abs(new) > DIVERGED_BEYOND:
        agent.now.status = Status.DIVERGED
    if agent.notebook.watching:
        note_update(agent.updates, agent.notebook, role, S, A, old, alpha, delta, z, new)


@rule
def column(agent: Agent, A: int) -> int:
    """Where the table keeps what follows action A. A table of V has only one column."""
    return min(A, agent.Q.shape[1] - 1)
