"""Sets an update as two questions, with all the numbers that they need."""

import math
from typing import NamedTuple

import numpy as np

from gridlab.checking.practice import sums
from gridlab.checking.practice.choosing import worth_asking
from gridlab.checking.practice.question import ENOUGH_DIGITS, Question
from gridlab.checking.practice.sums import Outcome, Slip, Update
from gridlab.engine.notes import Notes, falls
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.wording import bellman
from gridlab.engine.wording.notation import arrow, cell_name, entry_name, number
from gridlab.language import later, tr
from gridlab.methods.records import NONE, Role
from gridlab.world import MDP
from gridlab.world.dynamics import RESTART

# Of more actions or outcomes than the first, only the second are listed, and the others' mean.
MOST_LISTED, SOME_LISTED = 9, 3

_TOO_FAR = later("That is already the new value. The target comes first.")

Givens = list[tuple[str, str]]  # a name, and its numbers


class Exercise(NamedTuple):
    state: int
    action: int | None  # None in a table of V
    place: int  # among its step's updates
    givens: Givens
    questions: tuple[Question, Question]  # the target, and then the new value


class _Row(NamedTuple):
    """A state's action values as they are shown."""

    names: list[str]
    actions: list[int]  # a last name may stand for all others
    values: np.ndarray
    chances: np.ndarray

    def listed(self, numbers: np.ndarray, without: int = NONE) -> str:
        pairs = enumerate(zip(self.names, numbers, strict=True))
        return ";  ".join(f"{name}\u00a0{number(it)}" for i, (name, it) in pairs if i != without)


def exercise_of(snapshot: Snapshot) -> Exercise | None:
    """For the snapshot's own step."""
    notes = snapshot.notes
    if notes is None or not len(worthy := np.flatnonzero(worth_asking(notes))):
        return None
    if snapshot.method.estimate == "model":
        return _backup(notes)
    # Of an episode's updates, a return of about three rewards shows the most for the least work.
    spans = notes.updates["span"][worthy]
    return _update(snapshot, notes, int(worthy[np.lexsort((np.abs(spans - 3), spans == 1))[0]]))


def _update(snapshot: Snapshot, notes: Notes, place: int) -> Exercise:
    world, method, update = notes.world, notes.setup.method, notes.updates[place]
    state, action = int(update["state"]), int(update["action"]) if method.learns_q else None
    gamma, rewards = notes.setup.gamma(world), snapshot.path["reward"][-update["span"] :].tolist()
    entry = entry_name(world, state, action)
    if method.estimate == "double":
        entry = entry.replace("Q", "Q₂" if update["table"] else "Q₁", 1)
    givens = [
        (tr("Old value"), f"{entry} = {number(update['old'])}"),
        (tr("Rewards, in order") if rewards[1:] else "R", ";  ".join(map(number, rewards))),
    ]
    estimate = None
    misread: list[Slip] = []
    if update["source_state"] == NONE:
        givens.append((tr("Then"), tr("the episode ended")))
    else:
        estimate, misread, about_the_next = _next_state(snapshot, notes, update)
        givens += about_the_next
    step_size = "W/C" if method.importance_sampling else "α"
    settings = f"γ = {number(gamma, 6)};  {step_size} = {number(update['alpha'])}"
    givens.append((tr("Settings"), settings))

    old, alpha = _shown(update["old"]), _shown(update["alpha"])
    seen = Update(old, alpha, _shown(gamma, 6), tuple(map(_shown, rewards)), estimate, misread)
    target, new = float(update["target"]), float(update["new"])
    error = Slip(seen.target - old, later("That is the error: the target − the old value."))
    in_target = sums.distinct([*seen.target_slips(), error, Slip(seen.new, _TOO_FAR)], seen.target)
    name = tr("Target G") if rewards[1:] or method.reach == "episode" else tr("Target")
    size = max(map(abs, [target, *rewards, estimate or 0]))
    carried = tuple(map(seen.toward, _as_carried(target, seen.target)))
    questions = (
        Question(name, target, in_target, size, (seen.target,)),
        Question(
            tr("New value"), new, seen.new_slips(seen.target), max(abs(old), abs(new)), carried
        ),
    )
    return Exercise(state, action, place, givens, questions)


def _next_state(
    snapshot: Snapshot, notes: Notes, update: np.void
) -> tuple[float, list[Slip], Givens]:
    """The estimate as shown, what may be taken for it, and the lines that give it."""
    world, method, step = notes.world, notes.setup.method, notes.steps[0]
    source, where = int(update["source_state"]), cell_name(world, update["source_state"])
    if step["truncated"]:
        text = later(
            "{state}. The step limit cut the episode there, so its value stands in for the "
            "missing rewards."
        )
        where = tr(text, state=where)
    elif falls(world, notes.steps)[0]:
        where = tr("{state}, after a fall. The episode goes on.", state=where)
    givens = [("S′", where)]
    if method.reach != "step" or method.estimate in ("double", "state"):
        name = entry_name(world, source, update["source_action"] if method.learns_q else None)
        if method.estimate == "double":
            name = name.replace("Q", "Q₁" if update["table"] else "Q₂", 1)
        line = tr("Its value"), f"{name} = {number(update['estimate'])}"
        return _shown(update["estimate"]), [], [*givens, line]

    # Where there is a choice of estimates, making it is part of the exercise.
    taken, is_mean = int(step["next_action"]), method.estimate == "expected"
    row = _row(world, source, step, taken)
    givens.append(("Q(S′,·)", row.listed(row.values)))
    if is_mean:
        givens.append(("π", row.listed(row.chances)))
    elif taken != NONE:
        givens.append(("A′", arrow(world, taken)))
    place = None if is_mean or taken == NONE else row.actions.index(taken)
    estimate, misread = sums.estimate_of(
        method.estimate, row.values, place, row.chances if is_mean else None
    )
    if update["action"] in row.actions:
        again = row.values[row.actions.index(update["action"])]
        misread.append(Slip(again, later("You used the action just taken, in the next state.")))
    own = snapshot.table[update["state"]].copy()
    own[update["action"]] = update["old"]
    if not is_mean:
        left = own.max() if method.estimate == "max" else own[taken]
        why = later("You read the values of the state that was left, not of the next one.")
        misread.append(Slip(_shown(left), why))
    return estimate, misread, givens


def _backup(notes: Notes) -> Exercise:
    """The target is q(s,a) of a best action. The other actions' are given."""
    world, step, update = notes.world, notes.steps[0], notes.updates[0]
    state, gamma, asked = int(step["state"]), notes.setup.gamma(world), step["next_values"].argmax()
    outcomes = [
        Outcome(it.probability, it.reward, it.value, None if it.terminated else it.next_state)
        for it in bellman.terms(notes, asked)
    ]
    if len(outcomes) > MOST_LISTED:
        outcomes = sums.lumped(outcomes, SOME_LISTED)
    row, name = _row(world, state, step, asked), f"q({arrow(world, asked)})"
    place, is_mean = row.actions.index(asked), update["role"] == Role.EVALUATED
    givens = [(tr("Old value"), f"{entry_name(world, state, None)} = {number(update['old'])}")]
    for outcome in outcomes:
        givens.append(
            (f"{arrow(world, asked)}  p = {number(outcome.chance)}", _told(world, outcome))
        )
    givens.append((tr("Settings"), f"γ = {number(gamma, 6)}"))
    if len(row.names) > 1:
        givens.append((tr("Other q"), row.listed(row.values, without=place)))
    if is_mean:
        givens.append(("π", row.listed(row.chances)))

    q, policy = float(step["next_values"][asked]), row.chances if is_mean else None
    seen, in_target = sums.look_ahead([it.rounded(_shown) for it in outcomes], _shown(gamma, 6))
    new, in_new = sums.backed_up(row.values, policy)
    is_asked = np.arange(len(row.values)) == place
    carried = tuple(
        sums.backed_up(np.where(is_asked, it, row.values), policy)[0] for it in _as_carried(q, seen)
    )
    in_target = sums.distinct([*in_target, Slip(new, _TOO_FAR)], seen)
    in_new += sums.distinct([Slip(_shown(update["old"]), later("That is the old value."))], new)
    size = max(abs(q), *(it.chance * max(abs(it.reward), abs(it.value)) for it in outcomes))
    weighed = np.abs(row.chances * row.values).max() if is_mean else 0
    questions = (
        Question(name, q, in_target, size, (seen,)),
        Question(tr("New value"), float(update["new"]), in_new, max(abs(new), weighed), carried),
    )
    return Exercise(state, None, 0, givens, questions)


def _told(world: MDP, outcome: Outcome) -> str:
    reward, value = f"r = {number(outcome.reward)}", number(outcome.value)
    if outcome.merged > 1:
        return f"{reward}, V = {value} ({tr('the mean of {n:,} others', n=outcome.merged)})"
    if outcome.state is None:
        return f"{reward}, {tr('the end')}"
    entry = "V(s′)" if outcome.state == RESTART else entry_name(world, outcome.state, None)
    return f"{reward}, {entry} = {value}"


def _row(world: MDP, state: int, step: np.void, needed: int) -> _Row:
    """Of many actions: the best, the one that is `needed`, and the mean of the others."""
    values, chances = step["next_values"], step["next_chances"]
    actions = others = np.flatnonzero(world.allowed[state])
    if len(actions) > MOST_LISTED:
        actions = np.sort(actions[np.lexsort((-values[actions], actions != needed))[:SOME_LISTED]])
    others = np.setdiff1d(others, actions)
    # A label that is a word or a number needs a sign between it and its value.
    names = [arrow(world, a) + ":" * arrow(world, a)[-1:].isalnum() for a in actions.tolist()]
    numbers = [(values[a], chances[a]) for a in actions]
    if len(others):
        share = chances[others].sum()
        names.append(tr("the {n:,} others as one:", n=len(others)))
        numbers.append(
            (np.average(values[others], weights=chances[others] if share else None), share)
        )
    return _Row(names, actions.tolist(), *np.vectorize(_shown)(numbers).T)


def _shown(value: float, digits: int = 4) -> float:
    return float(number(value, digits).replace("−", "-")) if math.isfinite(value) else value


def _as_carried(exact: float, worked: float) -> list[float]:
    """The first answer, in each form in which a student may carry it into the second."""
    return [worked, _shown(exact), *(float(f"{it:.{ENOUGH_DIGITS}g}") for it in (exact, worked))]
