"""A backup of dynamic programming: the Bellman sum, term by term."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.wording.notation import (
    SOURCE,
    UPDATED,
    CalculationLine,
    arrow,
    cell_name,
    factor,
    marked,
    number,
)
from gridlab.language import tr
from gridlab.methods.records import Role
from gridlab.methods.rules.planning import Plan
from gridlab.world.dynamics import RESTART
from gridlab.world.grid.dynamics import dynamics


class Term(NamedTuple):
    probability: float
    reward: float
    next_state: int  # or RESTART
    terminated: bool
    value: float  # as the backup read it


def terms(notes: Notes, plan: Plan, action: int) -> list[Term]:
    model = dynamics(notes.world)
    merged: defaultdict[tuple[float, int, bool, float], float] = defaultdict(float)
    for luck, outcome in enumerate(model.outcomes[notes.steps[0]["state"], action].tolist()):
        reward, next_state, _, terminated, _ = outcome
        merged[reward, next_state, terminated, plan.successors[action, luck]] += model.chances[luck]
    return [Term(chance, *outcome) for outcome, chance in merged.items()]


def formula(role: Role) -> str:
    look_ahead = "Σ p(s′,r|s,a) [ r + γ ‹V(s′)› ]"
    if role == Role.IMPROVED:
        return f"«π(s)» ← argmax {look_ahead}"
    return f"«V(s)» ← {'Σ π(a|s)' if role == Role.EVALUATED else 'max'} {look_ahead}"


def story(notes: Notes) -> str:
    step, role = notes.steps[0], notes.updates[0]["role"]
    cell = cell_name(notes.world, step["state"])
    if role == Role.IMPROVED:
        return tr(
            "Improvement: {cell} takes the actions that look best. No value changes.", cell=cell
        )
    if role == Role.EVALUATED:
        return tr("Evaluation: {cell} takes the mean over the policy's actions.", cell=cell)
    return tr("{cell} looks one step ahead with each action, and takes the best.", cell=cell)


def remark(snapshot: Snapshot) -> str:
    """Where the map no longer shows a value that the sum has read."""
    notes, plan = snapshot.notes, snapshot.plan
    assert notes is not None and plan is not None
    for action in range(len(notes.world.actions)):
        for term in terms(notes, plan, action):
            is_another = term.next_state not in (RESTART, notes.steps[0]["state"])
            if (
                is_another
                and not term.terminated
                and term.value != snapshot.table[term.next_state, 0]
            ):
                return tr(
                    "The sum reads the last sweep's values. The map shows newer ones already."
                )
    return ""


def look_ahead_rows(notes: Notes, plan: Plan) -> list[CalculationLine]:
    gamma = number(notes.setup.gamma(notes.world))

    def written(term: Term) -> str:
        inside = f"{number(term.reward)} + {gamma} × {factor(term.value, SOURCE)}"
        return (
            inside
            if np.isclose(term.probability, 1)
            else f"{number(term.probability)} × ({inside})"
        )

    q = notes.steps[0]["next_values"]
    return [
        CalculationLine(
            f"q({action.label})", " + ".join(map(written, terms(notes, plan, a))), number(q[a])
        )
        for a, action in enumerate(notes.world.actions)
    ]


def conclusion(notes: Notes) -> CalculationLine:
    step, update, actions = notes.steps[0], notes.updates[0], len(notes.world.actions)
    q, pi = step["next_values"][:actions], step["next_chances"][:actions]
    listed = ", ".join(map(number, q))
    if update["role"] == Role.IMPROVED:
        best = " ".join(arrow(notes.world, a) for a in np.flatnonzero(pi).tolist())
        return CalculationLine(tr("New policy"), f"argmax({listed})", marked(best, UPDATED))
    if update["role"] == Role.EVALUATED:
        expression = " + ".join(f"{number(pi[a])} × {factor(q[a])}" for a in np.flatnonzero(pi))
    else:
        expression = f"max({listed})"
    return CalculationLine(tr("New value"), expression, marked(number(update["new"]), UPDATED))
