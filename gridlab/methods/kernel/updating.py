"""The update that all methods share, and the notes that it leaves while a run is watched."""

import numpy as np

from gridlab.methods.kernel.agent import Agent
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.records import NONE, Role, Status

DIVERGED_BEYOND = 1e100
BEST = -2  # as the action of an estimate: whichever one the maximum belongs to


@rule
def update(agent: Agent, S: int, A: int, target: float) -> None:
    """NewEstimate ← OldEstimate + StepSize [Target − OldEstimate]   (Section 2.4)"""
    agent.N[S, A] += 1
    alpha = step_size(agent.settings, agent.N[S, A])
    adjust(agent, Role.DIRECT, S, A, alpha, target - agent.Q[S, A], 1.0)


@rule
def adjust(agent: Agent, role: Role, S: int, A: int, alpha: float, delta: float, z: float) -> None:
    """Q(S, A) ← Q(S, A) + α δ z"""
    old = agent.Q[S, A]
    new = old + alpha * delta * z
    agent.Q[S, A] = new
    if abs(new) > DIVERGED_BEYOND:
        agent.now.status = Status.DIVERGED
    if agent.notebook.watching:
        note_update(agent.updates, agent.notebook, role, S, A, old, alpha, delta, z, new)


@rule
def step_size(settings: np.record, n: int) -> float:
    if settings.alpha_decay == 0:
        return settings.alpha
    count = float(max(n, 1))
    return settings.alpha / (count if settings.alpha_decay == 1 else count**settings.alpha_decay)


@rule
def column(agent: Agent, A: int) -> int:
    """Where the table keeps what follows action A. A table of V has only one column."""
    return min(A, agent.Q.shape[1] - 1)


@rule
def form_target(
    agent: Agent, rewards: float, discount: float, estimate: float, S_next: int, A_next: int
) -> float:
    """rewards + discount × estimate. S_next and A_next say whose estimate it is, for the notes."""
    target = rewards + discount * estimate
    if agent.notebook.watching:
        note = draft(agent)
        note.t, note.first, note.span = agent.now.t, agent.now.length - 1, 1
        note.rewards, note.discount, note.estimate = rewards, discount, estimate
        note.target, note.bonus, note.weight, note.table = target, 0.0, 1.0, 0
        note.source_state, note.source_action = S_next, A_next
        if A_next == BEST:
            note.source_action = NONE
            if S_next != NONE:
                for a in range(agent.Q.shape[1]):
                    if agent.Q[S_next, a] == estimate and note.source_action == NONE:
                        note.source_action = a
    return target


@rule
def draft(agent: Agent) -> np.record:
    """The note on the coming update, to which a rule may add what is particular to it."""
    return agent.updates[agent.notebook.updates]


@rule
def note_update(
    updates: np.ndarray,
    notebook: np.record,
    role: Role,
    S: int,
    A: int,
    old: float,
    alpha: float,
    delta: float,
    z: float,
    new: float,
) -> None:
    note = updates[notebook.updates]
    note.role, note.state, note.action = role, S, A
    note.old, note.alpha, note.delta, note.trace, note.new = old, alpha, delta, z, new
    note.shown_before, note.shown_after = old, new
    # With traces, one target serves many updates, so the next draft starts as a copy.
    notebook.updates += 1
    updates[notebook.updates] = note
