"""The notes from which a step is explained. They are taken only while a run is watched, and change
nothing that is learned, so a reader of the rules can skip every call that begins with `note_`."""

import math

import numpy as np

from gridlab.methods.kernel.agent import Agent, Context
from gridlab.methods.kernel.choosing import current_epsilon, expectation, fill_chances, maximum
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.records import NONE, Role

# In place of the action that an estimate belongs to.
BEST = -2  # whichever has the maximum
EXPECTED = -3  # all of them, weighted by agent.chances


@rule
def has_room_for_notes(agent: Agent, watched: np.ndarray) -> bool:
    notebook = agent.notebook
    return notebook.steps < len(watched) and notebook.updates + notebook.margin < len(agent.updates)


@rule
def draft(agent: Agent) -> np.record:
    """The note on the coming update, to which a rule may add what is particular to it."""
    return agent.updates[agent.notebook.updates]


@rule
def note_target(
    agent: Agent,
    target: float,
    rewards: float,
    discount: float,
    estimate: float,
    S_next: int,
    A_next: int,
) -> None:
    """target = rewards + discount × estimate. S_next and A_next say whose estimate it is."""
    if agent.notebook.watching:
        note = draft(agent)
        note.t, note.first, note.span = agent.now.t, agent.now.length - 1, 1
        note.rewards, note.discount, note.estimate = rewards, discount, estimate
        note.target, note.bonus, note.weight, note.table = target, 0.0, 1.0, 0
        note.source_state, note.source_action = S_next, max(A_next, NONE)
        if A_next == BEST and S_next != NONE:
            for a in range(agent.Q.shape[1] - 1, -1, -1):
                if agent.Q[S_next, a] == estimate:
                    note.source_action = a


@rule
def note_one_step_target(agent: Agent, target: float, R: float, S_next: int, A_next: int) -> None:
    """For a target of R + γ times a value of S′ in the agent's table."""
    if agent.notebook.watching:
        if S_next == NONE:
            estimate = 0.0
        elif A_next == BEST:
            estimate = maximum(agent.Q[S_next])
        elif A_next == EXPECTED:
            estimate = expectation(agent.chances, agent.Q[S_next])
        else:
            estimate = agent.Q[S_next, A_next]
        note_target(agent, target, R, agent.settings.gamma, estimate, S_next, A_next)


@rule
def note_change(agent: Agent, S: int, A: int, old: float, alpha: float) -> None:
    """Q(S,A) has just moved from `old` toward the noted target."""
    if agent.notebook.watching:
        delta, new = draft(agent).target - old, agent.Q[S, A]
        note_update(agent.updates, agent.notebook, Role.DIRECT, S, A, old, alpha, delta, 1.0, new)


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


@rule
def note_action(agent: Agent, context: Context) -> None:
    """The step that was just taken, and how S′ looked before anything was learned from it."""
    if not agent.notebook.watching:
        return
    now, move = agent.now, agent.path[agent.now.length - 1]
    row = agent.notebook.steps
    note = context.watched[row]
    agent.notebook.steps += 1
    note.t, note.episode, note.index = now.t, now.episodes + 1, now.length - 1
    note.state, note.action, note.reward = move.state, move.action, move.reward
    note.landed, note.next_state, note.how = move.landed, move.next_state, now.how
    note.terminated, note.truncated, note.next_action = now.terminated, now.truncated, NONE
    note.value, note.epsilon = math.nan, current_epsilon(agent.settings, now)
    if not now.terminated:
        q = agent.Q[now.state]
        fill_chances(agent.chances, q, agent.settings, note.epsilon)
        for a in range(len(q)):
            context.next_values[row, a], context.next_chances[row, a] = q[a], agent.chances[a]


@rule
def note_learning(agent: Agent, watched: np.ndarray) -> None:
    """What the rule has added to the step: A′, if it chose one."""
    now = agent.now
    if agent.notebook.watching and agent.notebook.steps > 0:
        note = watched[agent.notebook.steps - 1]
        note.next_action, note.next_how, note.truncated = now.next_action, now.how, now.truncated
