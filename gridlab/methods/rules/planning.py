"""Dynamic programming (Chapter 4). A step backs up one cell, and an "episode" is one sweep.

The three methods come first. tests/references/planners.py has them again, in plain Python.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent, Context, choice
from gridlab.methods.kernel.choosing import expectation, maximum
from gridlab.methods.kernel.compiling import index, int64, rule
from gridlab.methods.kernel.loop import CUT, Kernel, close_episode, may_go_on
from gridlab.methods.kernel.noting import note_target, note_update
from gridlab.methods.records import NONE, Role, Status
from gridlab.methods.ties import ROUNDING, TINY, bar_for_best, reaches
from gridlab.world.dynamics import RESTART, Dynamics

IN_PLACE = choice("order", "in-place")
COARSE = choice("precision", "coarse")
COARSE_TIE = 1e-10
FAINT = 1e-11  # a change by less than this share of a value may be rounding that has piled up
MAX_LUCKS = 9

SWEEP = np.dtype(
    [
        ("change", "f8"),  # the book's Δ: the largest change in this sweep
        ("last_change", "f8"),  # and in the last whole one
        ("evaluations", "i8"),  # sweeps spent on this policy
        ("improvements", "i8"),
        ("improving", "?"),
        ("unstable", "?"),
        ("share", "f8"),  # the largest change in this sweep, as a share of its sum's terms
        ("faint_sweeps", "i8"),  # how many in a row have made only faint changes
        ("start_value", "f8"),  # the mean over the starts, of the values that are being read
        ("is_settled", "?"),  # whether the last sweep that could change values was the last needed
        ("is_prepared", "?"),  # by methods/plan_start.py, for the present world
    ],
    align=True,
)


class Plan(NamedTuple):
    previous: np.ndarray  # [state]: V as the sweep began
    q: np.ndarray  # [state, action]: each cell's latest look ahead
    pi: np.ndarray  # [state, action]
    successors: np.ndarray  # [action, luck]: the values that the latest look ahead read
    sweep: np.ndarray  # one SWEEP
    sizes: np.ndarray  # [action]: of the terms of the latest look ahead, which decide its rounding
    is_start: np.ndarray  # [state]
    endless: np.ndarray  # [state]: its value never settles, so sweeps do not wait for it
    misled: np.ndarray  # [state, action]: looks best only while an endless value is still small

    @classmethod
    def blank(cls, states: int, actions: int) -> "Plan":
        return cls(
            previous=np.zeros(states),
            q=np.zeros((states, actions)),
            pi=np.zeros((states, actions)),
            successors=np.zeros((actions, MAX_LUCKS)),
            sweep=np.zeros(1, SWEEP),
            sizes=np.zeros(actions),
            is_start=np.zeros(states, dtype=bool),
            endless=np.zeros(states, dtype=bool),
            misled=np.zeros((states, actions), dtype=bool),
        )

    def start_afresh(self, cells: np.ndarray, Q: np.ndarray) -> None:
        self.previous[cells], self.q[cells], self.pi[cells] = 0, 0, 1 / self.pi.shape[1]

    def doubt(self) -> None:
        """After a change, the cells already swept may be out of date, so this sweep cannot be
        the last."""
        sweep = self.sweep
        sweep["change"] = sweep["last_change"] = sweep["share"] = math.inf
        sweep["is_settled"], sweep["faint_sweeps"] = False, 0


@rule
def value_iteration(agent: Agent, world: Dynamics, s: int) -> None:
    """V(s) ← max_a Σ p(s′,r | s,a) [r + γ V(s′)]   (Section 4.4)"""
    q = agent.memory.q[s]
    look_ahead(agent, world, s)
    make_greedy(agent, s)
    set_value(agent, Role.DIRECT, s, maximum(q))


@rule
def policy_evaluation(agent: Agent, world: Dynamics, s: int) -> None:
    """V(s) ← Σ_a π(a|s) Σ p(s′,r | s,a) [r + γ V(s′)]   (Section 4.1)"""
    q, pi = agent.memory.q[s], agent.memory.pi[s]
    look_ahead(agent, world, s)
    for a in range(len(pi)):
        pi[a] = agent.policy[s, a]
    set_value(agent, Role.EVALUATED, s, expectation(pi, q))


@rule
def policy_iteration(agent: Agent, world: Dynamics, s: int) -> None:
    """Sweeps of evaluation, then one sweep of π(s) ← argmax_a q(s,a), in turn.   (Section 4.3)"""
    q, pi, sweep = agent.memory.q[s], agent.memory.pi[s], agent.memory.sweep[0]
    look_ahead(agent, world, s)
    if sweep.improving:
        if make_greedy(agent, s) and not agent.memory.endless[s]:
            sweep.unstable = True
        set_value(agent, Role.IMPROVED, s, agent.Q[s, 0])
    else:
        set_value(agent, Role.EVALUATED, s, expectation(pi, q))


@rule
def look_ahead(agent: Agent, world: Dynamics, s: int) -> None:
    """q(s,a) = Σ p(s′,r | s,a) [r + γ V(s′)], for each a."""
    plan, gamma = agent.memory, agent.settings.gamma
    V = agent.Q[:, 0] if agent.settings.order == IN_PLACE else plan.previous
    for a in range(plan.q.shape[1]):
        q, size = 0.0, 0.0
        first = world.first_row[s * plan.q.shape[1] + a]
        for row in range(first, world.first_row[s * plan.q.shape[1] + a + 1]):
            p, outcome = world.chances[row], world.outcomes[row]
            r, s_next = outcome.reward, int64(outcome.next_state)
            if outcome.terminated:
                V_next = 0.0
            else:
                V_next = V[index(s_next)] if s_next != RESTART else start_value(agent, world, V)
            q += p * (r + gamma * V_next)
            size += p * (abs(r) + gamma * abs(V_next))
            plan.successors[a, min(row - first, MAX_LUCKS - 1)] = V_next
        plan.q[s, a], plan.sizes[a] = q, size


@rule
def start_value(agent: Agent, world: Dynamics, V: np.ndarray) -> float:
    """Of a start that is drawn afresh, as after a fall."""
    if len(world.starts) > 1 and agent.settings.precision != COARSE:
        return agent.memory.sweep[0].start_value
    mean = 0.0
    for start in world.starts:
        mean += V[start] / len(world.starts)
    return mean


@rule
def make_greedy(agent: Agent, s: int) -> bool:
    """Shares π(s) among the best actions, and says whether it had used a worse one. A change
    between equally good actions does not count, or policy iteration might never stop."""
    pi, q, sizes = agent.memory.pi[s], agent.memory.q[s], agent.memory.sizes
    is_coarse = agent.settings.precision == COARSE
    bar = maximum(q) - COARSE_TIE * abs(maximum(q)) if is_coarse else bar_for_best(q, sizes)
    ties, was_worse = 0, False
    for a in range(len(q)):
        is_best = q[a] >= bar if is_coarse else reaches(q[a], sizes[a], bar)
        was_worse = was_worse or (pi[a] > 0 and not is_best)
        pi[a] = is_best
        ties += is_best
    for a in range(len(q)):
        pi[a] /= ties
    return was_worse


@rule
def set_value(agent: Agent, role: Role, s: int, new: float) -> None:
    plan, old = agent.memory, agent.Q[s, 0]
    agent.Q[s, 0], sweep = new, plan.sweep[0]
    if not plan.endless[s]:
        sweep.change = max(sweep.change, abs(new - old))
        sweep.share = max(
            sweep.share, abs(new - old) / (expectation(plan.pi[s], plan.sizes) + TINY)
        )
    if agent.notebook.watching:
        note_target(agent, new, new, 0.0, 0.0, NONE, NONE)
        note_update(agent.updates, agent.notebook, role, s, 0, old, 1.0, new - old, 1.0, new)


@rule
def stop_when_settled(agent: Agent) -> None:
    judge_sweep(agent)
    if (agent.memory.sweep[0].is_settled or only_rounding_is_left(agent)) and not is_misled(agent):
        agent.now.status = Status.CONVERGED


@rule
def switch_phase(agent: Agent) -> None:
    sweep, settings = agent.memory.sweep[0], agent.settings
    if sweep.improving:
        is_settled = sweep.is_settled or sweep.last_change < settings.theta
        is_stable = is_settled and not sweep.unstable
        if (is_stable or only_rounding_is_left(agent)) and not is_misled(agent):
            agent.now.status = Status.CONVERGED
        sweep.improving, sweep.evaluations = False, 0
        sweep.improvements += 1
    else:
        judge_sweep(agent)
        sweep.evaluations += 1
        # At γ = 1 a policy's values may never settle, so evaluation has a limit.
        sweep.improving = sweep.is_settled or sweep.evaluations >= settings.evaluation_sweeps
    sweep.unstable = False


@rule
def judge_sweep(agent: Agent) -> None:
    """The book's Δ < θ. With no θ, the values must be as still as rounding lets them be."""
    sweep, settings = agent.memory.sweep[0], agent.settings
    sweep.is_settled = sweep.change < settings.theta
    if settings.precision != COARSE:
        sweep.is_settled = sweep.is_settled or sweep.share <= ROUNDING / 4
        sweep.faint_sweeps = sweep.faint_sweeps + 1 if sweep.share < FAINT else 0


@rule
def only_rounding_is_left(agent: Agent) -> bool:
    """Rounding can keep values, or a policy's ties, flickering for ever. True changes shrink by a
    steady factor, so they are long gone once half of all sweeps have been faint."""
    return 2 * agent.memory.sweep[0].faint_sweeps > agent.now.episodes + 100


@rule
def is_misled(agent: Agent) -> bool:
    pi, misled = agent.memory.pi, agent.memory.misled
    for s in range(pi.shape[0]):
        for a in range(pi.shape[1]):
            if misled[s, a] and pi[s, a] > 0:
                return True
    return False


def sweeping_loop(
    back_up: Callable[[Agent, Dynamics, int], None],
    finish: Callable[[Agent], None] = stop_when_settled,
) -> Kernel:
    """A kernel that calls back_up(agent, world, s) for each cell in turn, and finish(agent)
    after each sweep."""

    def kernel(
        agent: Agent,
        world: Dynamics,
        context: Context,
        t_end: int,
        episode_end: int,
        mode: int,
    ) -> None:
        now, plan = agent.now, agent.memory
        if mode == CUT:  # an edit is closing the rest of this sweep's cells
            close_sweep(agent, world, context)
        while may_go_on(agent, context, t_end, episode_end):
            s = index(next_cell(agent.has_actions, now.state + 1 if now.length > 0 else 0))
            now.state = s
            now.t += 1
            now.length += 1
            agent.visits[s, 0] += 1
            old = agent.Q[s, 0]
            back_up(agent, world, s)
            if agent.settings.order == IN_PLACE and plan.is_start[s]:
                plan.sweep[0].start_value += (agent.Q[s, 0] - old) / len(world.starts)
            is_last = next_cell(agent.has_actions, s + 1) == NONE
            if agent.notebook.watching:
                note_cell(agent, context, s, is_last)
            if is_last:
                finish(agent)
                close_sweep(agent, world, context)

    return kernel


@rule
def close_sweep(agent: Agent, world: Dynamics, context: Context) -> None:
    """In place of a return, a sweep leaves the value of the start."""
    plan, sweep = agent.memory, agent.memory.sweep[0]
    for s in range(len(plan.previous)):
        plan.previous[s] = agent.Q[s, 0]
    for start in world.starts:
        agent.now.episode_return += agent.Q[start, 0] / len(world.starts)
    # A second pass takes back what a long sum has lost to rounding.
    rough, rest = agent.now.episode_return, 0.0
    for start in world.starts:
        rest += agent.Q[start, 0] - rough
    sweep.start_value = rough + rest / len(world.starts)
    sweep.last_change, sweep.change, sweep.share = sweep.change, 0.0, 0.0
    close_episode(agent, context)


@rule
def next_cell(acts: np.ndarray, first: int) -> int:
    for s in range(first, len(acts)):
        if acts[s]:
            return s
    return NONE


@rule
def note_cell(agent: Agent, context: Context, s: int, is_last: bool) -> None:
    now, plan = agent.now, agent.memory
    row = agent.notebook.steps
    note = context.watched[row]
    agent.notebook.steps += 1
    note.t, note.episode, note.index = now.t, now.episodes + 1, now.length - 1
    note.state, note.landed, note.next_state, note.truncated = s, s, s, is_last
    for a in range(plan.q.shape[1]):
        context.next_values[row, a], context.next_chances[row, a] = plan.q[s, a], plan.pi[s, a]
