"""Dynamic programming (Chapter 4). A step backs up one cell, and an "episode" is one sweep."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent, Surroundings, choice
from gridlab.methods.kernel.choosing import maximum
from gridlab.methods.kernel.compiling import int64, rule
from gridlab.methods.kernel.loop import CUT, Kernel, close_episode, may_go_on
from gridlab.methods.kernel.updating import form_target, note_update
from gridlab.methods.records import NONE, Role, Status
from gridlab.world.dynamics import RESTART, Dynamics

IN_PLACE = choice("order", "in-place")
TIE = 1e-10  # closer than this, relatively, is a tie that rounding has split
MAX_LUCKS = 9

SWEEP = np.dtype(
    [
        ("change", "f8"),  # the book's Δ: the largest change in this sweep
        ("last_change", "f8"),  # and in the last whole one
        ("evaluations", "i8"),  # sweeps spent on this policy
        ("improvements", "i8"),
        ("improving", "?"),
        ("unstable", "?"),
    ],
    align=True,
)


class Plan(NamedTuple):
    previous: np.ndarray  # [state]: V as the sweep began
    q: np.ndarray  # [state, action]: each cell's latest look ahead
    pi: np.ndarray  # [state, action]
    successors: np.ndarray  # [action, luck]: the values that the latest look ahead read
    sweep: np.ndarray  # one SWEEP

    @classmethod
    def blank(cls, states: int, actions: int) -> "Plan":
        table = np.zeros((states, actions))
        successors = np.zeros((actions, MAX_LUCKS))
        return cls(np.zeros(states), table, table.copy(), successors, np.zeros(1, SWEEP))

    def start_afresh(self, cells: np.ndarray, Q: np.ndarray) -> None:
        self.previous[cells], self.q[cells], self.pi[cells] = 0, 0, 1 / self.pi.shape[1]

    def doubt(self) -> None:
        """After a change, the cells already swept may be out of date, so this sweep cannot be
        the last."""
        self.sweep["change"], self.sweep["last_change"] = math.inf, math.inf


@rule
def look_ahead(agent: Agent, world: Dynamics, s: int) -> None:
    """q(s,a) = Σ p(s′,r | s,a) [r + γ V(s′)], for each a."""
    plan, gamma = agent.memory, agent.settings.gamma
    for a in range(plan.q.shape[1]):
        total = 0.0
        for luck in range(len(world.chances)):
            outcome = world.outcomes[s, a, luck]
            if outcome.terminated:
                V_next = 0.0
            elif outcome.next_state == RESTART:
                V_next = 0.0
                for start in world.starts:
                    V_next += read_value(agent, start) / len(world.starts)
            else:
                V_next = read_value(agent, int64(outcome.next_state))
            plan.successors[a, luck] = V_next
            total += world.chances[luck] * (outcome.reward + gamma * V_next)
        plan.q[s, a] = total


@rule
def read_value(agent: Agent, s: int) -> float:
    return agent.Q[s, 0] if agent.settings.order == IN_PLACE else agent.memory.previous[s]


@rule
def policy_evaluation(agent: Agent, s: int) -> None:
    """V(s) ← Σ π(a|s) q(s,a)   (Section 4.1)"""
    for a in range(agent.policy.shape[1]):
        agent.memory.pi[s, a] = agent.policy[s, a]
    evaluate(agent, s)


@rule
def value_iteration(agent: Agent, s: int) -> None:
    """V(s) ← max q(s,a)   (Section 4.4)"""
    make_greedy(agent.memory.pi[s], agent.memory.q[s])
    set_value(agent, Role.DIRECT, s, maximum(agent.memory.q[s]))


@rule
def policy_iteration(agent: Agent, s: int) -> None:
    """Sweeps of evaluation, then one sweep of π(s) ← argmax q(s,a), in turn.   (Section 4.3)"""
    plan = agent.memory
    if not plan.sweep[0].improving:
        evaluate(agent, s)
        return
    if make_greedy(plan.pi[s], plan.q[s]):
        plan.sweep[0].unstable = True
    set_value(agent, Role.IMPROVED, s, agent.Q[s, 0])


@rule
def evaluate(agent: Agent, s: int) -> None:
    total = 0.0
    for a in range(agent.memory.q.shape[1]):
        total += agent.memory.pi[s, a] * agent.memory.q[s, a]
    set_value(agent, Role.EVALUATED, s, total)


@rule
def make_greedy(pi: np.ndarray, q: np.ndarray) -> bool:
    """Shares π among the best actions, and says whether it had used a worse one. A change between
    equally good actions does not count, or policy iteration might never stop."""
    good_enough = maximum(q) - TIE * abs(maximum(q))
    ties, was_worse = 0, False
    for a in range(len(q)):
        ties += q[a] >= good_enough
        was_worse = was_worse or (pi[a] > 0 and q[a] < good_enough)
    for a in range(len(q)):
        pi[a] = 1 / ties if q[a] >= good_enough else 0.0
    return was_worse


@rule
def set_value(agent: Agent, role: Role, s: int, new: float) -> None:
    old, sweep = agent.Q[s, 0], agent.memory.sweep[0]
    agent.Q[s, 0] = new
    sweep.change = max(sweep.change, abs(new - old))
    if agent.notebook.watching:
        form_target(agent, new, 0.0, 0.0, NONE, NONE)
        note_update(agent.updates, agent.notebook, role, s, 0, old, 1.0, new - old, 1.0, new)


@rule
def stop_when_settled(agent: Agent) -> None:
    if agent.memory.sweep[0].change < agent.settings.theta:
        agent.now.status = Status.CONVERGED


@rule
def switch_phase(agent: Agent) -> None:
    sweep, settings = agent.memory.sweep[0], agent.settings
    if sweep.improving:
        if not sweep.unstable and sweep.last_change < settings.theta:
            agent.now.status = Status.CONVERGED
        sweep.improving, sweep.evaluations = False, 0
        sweep.improvements += 1
    else:
        sweep.evaluations += 1
        # At γ = 1 a policy's values may never settle, so evaluation has a limit.
        sweep.improving = (
            sweep.change < settings.theta or sweep.evaluations >= settings.evaluation_sweeps
        )
    sweep.unstable = False


def sweeping_loop(
    back_up: Callable[[Agent, int], None], finish: Callable[[Agent], None] = stop_when_settled
) -> Kernel:
    """A kernel that calls back_up(agent, s) for each cell in turn, with q(s,·) fresh, and
    finish(agent) after each sweep."""

    def kernel(
        agent: Agent,
        world: Dynamics,
        around: Surroundings,
        t_end: int,
        episode_end: int,
        errand: int,
    ) -> None:
        now = agent.now
        if errand == CUT:  # an edit is closing the rest of this sweep's cells
            close_sweep(agent, world, around)
        while may_go_on(agent, around, t_end, episode_end):
            s = next_cell(agent.acts, now.state + 1 if now.length > 0 else 0)
            now.state = s
            now.t += 1
            now.length += 1
            agent.visits[s, 0] += 1
            look_ahead(agent, world, s)
            back_up(agent, s)
            is_last = next_cell(agent.acts, s + 1) == NONE
            if agent.notebook.watching:
                note_cell(agent, around.watched, s, is_last)
            if is_last:
                finish(agent)
                close_sweep(agent, world, around)

    return kernel


@rule
def close_sweep(agent: Agent, world: Dynamics, around: Surroundings) -> None:
    """In place of a return, a sweep leaves the value of the start."""
    plan, sweep = agent.memory, agent.memory.sweep[0]
    for s in range(len(plan.previous)):
        plan.previous[s] = agent.Q[s, 0]
    for start in world.starts:
        agent.now.episode_return += agent.Q[start, 0] / len(world.starts)
    sweep.last_change, sweep.change = sweep.change, 0.0
    close_episode(agent, around)


@rule
def next_cell(acts: np.ndarray, first: int) -> int:
    for s in range(first, len(acts)):
        if acts[s]:
            return s
    return NONE


@rule
def note_cell(agent: Agent, watched: np.ndarray, s: int, is_last: bool) -> None:
    now, plan = agent.now, agent.memory
    note = watched[agent.notebook.steps]
    agent.notebook.steps += 1
    note.t, note.episode, note.index = now.t, now.episodes + 1, now.length - 1
    note.state, note.landed, note.next_state, note.truncated = s, s, s, is_last
    for a in range(plan.q.shape[1]):
        note.next_values[a], note.next_chances[a] = plan.q[s, a], plan.pi[s, a]
