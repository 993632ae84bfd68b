"""The loop of dynamic programming, and how it tells a value that changes from one that is rounded.

A single backup and full speed both run this very code.
"""

from collections.abc import Callable

import numpy as np

from gridlab.methods.kernel.choosing import maximum
from gridlab.methods.kernel.compiling import index, rule
from gridlab.methods.kernel.plan import Plan, Problem, Records
from gridlab.methods.records import Role, Status
from gridlab.methods.ties import ROUNDING, TINY, bar_for_best, reaches
from gridlab.world.dynamics import RESTART

FAINT = 1e-11  # a change by less than this share of a value may be rounding that has piled up
COARSE = 1e-10  # the first release tied values that were within this share of the highest


def sweeping_loop(
    back_up: Callable[[Plan, Problem, int], Role], after_sweep: Callable[[Plan, Problem], None]
) -> Callable[..., None]:
    """The kernel of a planner with these two rules."""

    def kernel(
        plan: Plan, mdp: Problem, records: Records, place: int, t_end: int, sweep_end: int
    ) -> None:
        """It goes on from the state at `place` in mdp.states."""
        now, noted = plan.progress[0], 0
        if place == len(mdp.states):  # an edit has closed the states that this sweep had left
            close_sweep(plan, mdp, records)
            place = 0
        while now.t < t_end and now.sweeps < sweep_end and now.status == Status.RUNNING:
            s = index(mdp.states[index(place)])
            old = plan.V[s]

            role = back_up(plan, mdp, s)

            now.t, now.length, now.state, place = now.t + 1, now.length + 1, s, place + 1
            plan.visits[s, 0] += 1
            if noted < len(records.backups):
                note_backup(plan, records, noted, role, old, place == len(mdp.states))
                noted += 1
            if place == len(mdp.states):
                after_sweep(plan, mdp)
                close_sweep(plan, mdp, records)
                place = 0

    return kernel


@rule
def rows_of(mdp: Problem, s: int, a: int) -> tuple[int, int]:
    """The first outcome of a in s, and the end of its last."""
    pair = index(s * mdp.p.allowed.shape[1] + a)
    return index(mdp.p.first_row[pair]), index(mdp.p.first_row[index(pair + 1)])


@rule
def next_value(plan: Plan, mdp: Problem, outcome: np.record) -> float:
    """V(s′). A start that is drawn afresh, as after a fall, is worth the mean over the starts."""
    V = plan.V if mdp.is_in_place else plan.previous
    if outcome.terminated:
        return 0.0
    if outcome.next_state != RESTART:
        return V[index(outcome.next_state)]
    if len(mdp.p.starts) > 1 and not mdp.is_coarse:
        return plan.sweep[0].start_value
    return mean_over_starts(mdp, V)


@rule
def set_value(plan: Plan, mdp: Problem, s: int, new: float) -> None:
    """V(s) ← new, and Δ ← max(Δ, |v − V(s)|)."""
    sweep, change = plan.sweep[0], new - plan.V[s]
    if not plan.endless[s]:
        sweep.change = max(sweep.change, abs(change))
        if sweep.share < FAINT and change != 0:
            measure_terms(plan, mdp, s)
            size = 0.0
            for a in range(len(plan.sizes)):
                size += plan.pi[s, a] * plan.sizes[a]
            sweep.share = max(sweep.share, abs(change) / (size + TINY))
    plan.V[s] = new
    if mdp.is_in_place and mdp.start_weights[s] > 0:
        sweep.start_value += change * mdp.start_weights[s] / mdp.start_total


@rule
def make_greedy(plan: Plan, mdp: Problem, s: int) -> bool:
    """Shares π(s) evenly among the best actions, and says whether it had taken a worse one."""
    q, pi = plan.q[s], plan.pi[s]
    best, is_close = maximum(q), False
    for a in range(len(q)):
        is_close |= (q[a] < best) & (q[a] >= best - mdp.widest_tie)
    bar = best - COARSE * abs(best) if mdp.is_coarse else best
    is_close &= not mdp.is_coarse
    if is_close:  # only then is it worth measuring how much of the gap may be rounding
        measure_terms(plan, mdp, s)
        bar = bar_for_best(q, plan.sizes)
    ties, was_worse = 0, False
    for a in range(len(q)):
        is_best = reaches(q[a], plan.sizes[a], bar) if is_close else q[a] >= bar
        was_worse |= (pi[a] > 0) & (not is_best)
        pi[a] = is_best
        ties += is_best
    if ties > 1:
        share = 1 / ties
        for a in range(len(q)):
            pi[a] *= share
    return was_worse


@rule
def measure_terms(plan: Plan, mdp: Problem, s: int) -> None:
    """The sums of `look_ahead` without their signs, which is what their rounding grows with."""
    for a in range(len(plan.sizes)):
        (first, end), size = rows_of(mdp, s, a), 0.0
        for row in range(first, end):
            outcome = mdp.p.outcomes[row]
            V_next = next_value(plan, mdp, outcome)
            size += mdp.p.chances[row] * (abs(outcome.reward) + mdp.gamma * abs(V_next))
        plan.sizes[a] = size


@rule
def has_settled(plan: Plan, mdp: Problem) -> bool:
    """The book's Δ < θ, or else values that are as still as rounding lets them be."""
    sweep = plan.sweep[0]
    sweep.is_settled = sweep.change < mdp.theta
    if not mdp.is_coarse:
        sweep.is_settled = sweep.is_settled or sweep.share <= ROUNDING / 4
        sweep.faint_sweeps = sweep.faint_sweeps + 1 if sweep.share < FAINT else 0
    return sweep.is_settled


@rule
def stop_if(plan: Plan, is_done: bool) -> None:
    """Rounding can keep values, or a policy's ties, flickering for ever. True changes shrink by a
    steady factor, so they are long gone once half of all sweeps have been faint."""
    now = plan.progress[0]
    only_rounding_is_left = 2 * plan.sweep[0].faint_sweeps > now.sweeps + 100
    if (is_done or only_rounding_is_left) and not is_misled(plan):
        now.status = Status.CONVERGED


@rule
def is_misled(plan: Plan) -> bool:
    for s in range(plan.pi.shape[0]):
        for a in range(plan.pi.shape[1]):
            if plan.misled[s, a] and plan.pi[s, a] > 0:
                return True
    return False


@rule
def close_sweep(plan: Plan, mdp: Problem, records: Records) -> None:
    now, sweep = plan.progress[0], plan.sweep[0]
    for s in range(len(plan.V)):
        plan.previous[s] = plan.V[s]
    rough = mean_over_starts(mdp, plan.V)
    # A second pass takes back what a long sum has lost to rounding.
    rest = 0.0
    for s in mdp.p.starts:
        rest += (plan.V[s] - rough) * mdp.start_weights[s]
    sweep.start_value = rough + rest / mdp.start_total
    sweep.last_change, sweep.change, sweep.share = sweep.change, 0.0, 0.0
    records.start_values[now.sweeps], records.lengths[now.sweeps] = rough, now.length
    now.sweeps, now.length = now.sweeps + 1, 0


@rule
def mean_over_starts(mdp: Problem, V: np.ndarray) -> float:
    mean = 0.0
    for s in mdp.p.starts:
        mean += V[s] * mdp.start_weights[s] / mdp.start_total
    return mean


@rule
def note_backup(
    plan: Plan, records: Records, row: int, role: Role, old: float, is_last: bool
) -> None:
    now, note = plan.progress[0], records.backups[row]
    note.t, note.sweeps, note.length, note.state = now.t, now.sweeps, now.length, now.state
    note.role, note.old, note.new, note.is_last = role, old, plan.V[now.state], is_last
    for a in range(plan.q.shape[1]):
        records.q[row, a], records.pi[row, a] = plan.q[now.state, a], plan.pi[now.state, a]
