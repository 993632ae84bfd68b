"""A backup of dynamic programming: the Bellman sum, term by term."""

from collections import defaultdict
from collections.abc import Callable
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
    shared_writer,
)
from gridlab.language import tr
from gridlab.methods.records import Role

# Of more actions, or more outcomes of one action, only some are written out.
MOST_ACTIONS, MOST_TERMS, SOME_TERMS = 9, 9, 2


class Term(NamedTuple):
    probability: float
    reward: float
    next_state: int  # or RESTART
    terminated: bool
    value: float  # as the backup read it


def terms(notes: Notes, action: int) -> list[Term]:
    """There are none for an action that the state lacks."""
    assert notes.values_read is not None
    p, read = notes.world.dynamics, notes.values_read
    rows = p.rows(notes.steps[0]["state"], action)
    outcomes = p.outcomes[rows][["reward", "next_state", "terminated"]].tolist()
    merged: defaultdict[tuple[float, int, bool], float] = defaultdict(float)
    for outcome, chance in zip(outcomes, p.chances[rows].tolist(), strict=True):
        merged[outcome] += chance
    return [
        Term(chance, reward, reached, ends, 0.0 if ends else float(read[reached]))
        for (reward, reached, ends), chance in merged.items()
    ]


def likeliest(all_terms: list[Term], most: int = MOST_TERMS) -> list[Term]:
    if len(all_terms) <= most:
        return all_terms
    return sorted(all_terms, key=lambda term: -term.probability)[:SOME_TERMS]


def shown_actions(notes: Notes) -> list[int]:
    """The state's actions. Of too many, those that π takes, and then the best of the others."""
    q, pi = look_ahead(notes)
    actions = np.flatnonzero(notes.world.allowed[notes.steps[0]["state"]])
    return sorted(actions[np.lexsort((-q[actions], -pi[actions]))[:MOST_ACTIONS]].tolist())


def look_ahead(notes: Notes) -> tuple[np.ndarray, np.ndarray]:
    """q(s, ·) and π(· | s), as the backup left them."""
    return notes.steps[0]["next_values"], notes.steps[0]["next_chances"]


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


def remarks(snapshot: Snapshot) -> list[str]:
    notes = snapshot.notes
    assert notes is not None and notes.values_read is not None
    state, said = notes.steps[0]["state"], []
    if left_out := np.count_nonzero(notes.world.allowed[state]) - len(shown_actions(notes)):
        said.append(tr("Other actions, which are not shown: {n}.", n=left_out))
    others = [s for s in snapshot.states_read if s != state]
    if snapshot.no_answer[state]:
        said.append(tr("The value of this state never settles, however many sweeps are made."))
    elif (notes.values_read[others] != snapshot.table[others, 0]).any():
        said.append(tr("The sum reads the last sweep's values. The map shows newer ones already."))
    return said


def look_ahead_rows(notes: Notes) -> list[CalculationLine]:
    gamma, (q, _) = number(notes.setup.gamma(notes.world)), look_ahead(notes)
    write = _writer(notes)

    def written(term: Term) -> str:
        inside = f"{number(term.reward)} + {gamma} × {factor(term.value, SOURCE, write)}"
        is_certain = np.isclose(term.probability, 1)
        return inside if is_certain else f"{number(term.probability)} × ({inside})"

    def row(action: int) -> CalculationLine:
        shown = likeliest(every := terms(notes, action))
        rest = [tr("… ({n:,} more)", n=len(every) - len(shown))] * (shown is not every)
        label, expression = arrow(notes.world, action), " + ".join([*map(written, shown), *rest])
        return CalculationLine(f"q({label})", expression, _result(q[action], write))

    return list(map(row, shown_actions(notes)))


def conclusion(notes: Notes) -> CalculationLine:
    update, (q, pi), shown = notes.updates[0], look_ahead(notes), shown_actions(notes)
    is_cut = len(shown) < int(notes.world.allowed[update["state"]].sum())
    write = _writer(notes)
    listed = ", ".join([*map(write, q[shown]), *["…"] * is_cut])
    taken = [a for a in shown if pi[a] > 0]
    rest = ["…"] * (len(taken) < len(np.flatnonzero(pi)))
    if update["role"] == Role.IMPROVED:
        best = " ".join([*(arrow(notes.world, a) for a in taken), *rest])
        return CalculationLine(tr("New policy"), f"argmax({listed})", marked(best, UPDATED))
    if update["role"] == Role.EVALUATED:
        expression = " + ".join(
            [*(f"{number(pi[a])} × {factor(q[a], '', write)}" for a in taken), *rest]
        )
    else:
        expression = f"max({listed})"
    return CalculationLine(
        tr("New value"), expression, marked(_result(update["new"], write), UPDATED)
    )


def _writer(notes: Notes) -> Callable[[float], str]:
    shown = shown_actions(notes)
    read = (term.value for action in shown for term in likeliest(terms(notes, action)))
    return shared_writer(np.array([*read, *look_ahead(notes)[0][shown], notes.updates[0]["new"]]))


def _result(value: float, write: Callable[[float], str]) -> str:
    return tr("no answer") if np.isnan(value) else write(value)
