"""Dynamic programming (Chapter 4).

Each of the book's boxes is two rules: what it does for each state s, and what it does after each
sweep. kernel/sweeps.py loops over them. tests/references/planners.py has the boxes in one piece.
"""

import numpy as np

from gridlab.methods.kernel.choosing import maximum
from gridlab.methods.kernel.compiling import index, rule
from gridlab.methods.kernel.plan import Plan, Problem
from gridlab.methods.kernel.sweeps import (
    has_settled,
    make_greedy,
    next_value,
    rows_of,
    set_value,
    stop_if,
)
from gridlab.methods.records import Role


@rule
def policy_evaluation(plan: Plan, mdp: Problem, s: int) -> Role:
    """V(s) ← Σ_a π(a|s) Σ p(s′,r | s,a) [r + γ V(s′)]   (Section 4.1)"""
    q, pi = plan.q[s], plan.pi[s]
    look_ahead(plan, mdp, s)
    mean = 0.0
    for a in range(len(q)):
        if pi[a] > 0:
            mean += pi[a] * q[a]
    set_value(plan, mdp, s, mean)
    return Role.EVALUATED


@rule
def until_settled(plan: Plan, mdp: Problem) -> None:
    """until Δ < θ"""
    stop_if(plan, has_settled(plan, mdp))


@rule
def policy_iteration(plan: Plan, mdp: Problem, s: int) -> Role:
    """Policy evaluation, and then π(s) ← argmax_a Σ p(s′,r | s,a) [r + γ V(s′)]   (Section 4.3)"""
    sweep = plan.sweep[0]
    if not sweep.improving:
        return policy_evaluation(plan, mdp, s)
    look_ahead(plan, mdp, s)
    # A change between equally good actions does not count, or it might never stop (Exercise 4.4).
    took_a_worse_action = make_greedy(plan, mdp, s)
    if took_a_worse_action and not plan.endless[s]:
        sweep.unstable = True
    return Role.IMPROVED


@rule
def until_stable(plan: Plan, mdp: Problem) -> None:
    """Evaluate until Δ < θ, then improve for one sweep. If policy-stable, then stop."""
    sweep = plan.sweep[0]
    if sweep.improving:
        is_evaluated = sweep.is_settled or sweep.last_change < mdp.theta
        stop_if(plan, is_evaluated and not sweep.unstable)
        sweep.improving, sweep.evaluations = False, 0
        sweep.improvements += 1
    else:
        sweep.evaluations += 1
        # At γ = 1 a policy's values may never settle, so evaluation has a limit.
        sweep.improving = has_settled(plan, mdp) or sweep.evaluations >= mdp.evaluation_sweeps
    sweep.unstable = False


@rule
def value_iteration(plan: Plan, mdp: Problem, s: int) -> Role:
    """V(s) ← max_a Σ p(s′,r | s,a) [r + γ V(s′)]   (Section 4.4)"""
    look_ahead(plan, mdp, s)
    make_greedy(plan, mdp, s)  # the book does this once, at the end
    set_value(plan, mdp, s, maximum(plan.q[s]))
    return Role.DIRECT


@rule
def look_ahead(plan: Plan, mdp: Problem, s: int) -> None:
    """q(s,a) = Σ p(s′,r | s,a) [r + γ V(s′)], for each action a that s has."""
    p, gamma, q = mdp.p, mdp.gamma, plan.q[s]
    for a in range(len(q)):
        first, end = rows_of(mdp, s, a)
        total = 0.0 if first < end else -np.inf
        while first < end:
            outcome = p.outcomes[first]
            total += p.chances[first] * (outcome.reward + gamma * next_value(plan, mdp, outcome))
            first = index(first + 1)
        q[a] = total
