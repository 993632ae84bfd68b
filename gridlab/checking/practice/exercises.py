"""Chooses the updates that are worth working by hand, and sets each as two questions."""

from typing import NamedTuple

import numpy as np

from gridlab.checking.mistakes import SENTENCES, Numbers, slips
from gridlab.checking.practice.question import Question
from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.wording import bellman
from gridlab.engine.wording.notation import arrow, cell_name, entry_name, number
from gridlab.language import tr
from gridlab.methods.catalogue import Method
from gridlab.methods.records import NONE, Role
from gridlab.world.dynamics import RESTART

MOST_REWARDS = 8  # in a return that is added up by hand
SMALLEST_CHANGE = 0.005  # as a share of the old value; less would be lost in rounding


class Exercise(NamedTuple):
    state: int
    action: int | None  # None in a table of V
    givens: list[tuple[str, str]]  # a name, and its numbers
    questions: tuple[Question, Question]  # the target, and then the new value


def can_practise(method: Method) -> bool:
    """Traces move many entries at once, and a queue moves none in the step itself."""
    return method.reach != "traces" and not method.queues_updates


def at_an_exercise(notes: Notes, before: Snapshot) -> np.ndarray:
    """A stop, as those of `engine.stops` are."""
    return notes.updates["t"][_worth_asking(notes)]


def exercise_of(snapshot: Snapshot) -> Exercise | None:
    """For the snapshot's own step."""
    notes = snapshot.notes
    if notes is None or not len(worthy := notes.updates[_worth_asking(notes)]):
        return None
    if snapshot.plan is not None:
        return _backup(snapshot, notes)
    # Of an episode's updates, a return of about three rewards shows the most for the least work.
    return _update(snapshot, notes, worthy[np.abs(worthy["span"] - 3).argmin()])


def _worth_asking(notes: Notes) -> np.ndarray:
    """Those that change a value visibly, with no term that is 0 because the table is new."""
    updates, method = notes.updates, notes.setup.method
    is_change = np.abs(updates["new"] - updates["old"]) > SMALLEST_CHANGE * np.abs(updates["old"])
    is_change &= np.isfinite(updates["new"]) & (np.abs(updates["new"] - updates["old"]) > 1e-4)
    if not method.takes_steps:
        looks = notes.steps["next_values"][updates["t"] - notes.steps["t"][:1]]
        # After a sweep's last cell, the plot would give the answer away.
        is_last = updates["state"] == np.flatnonzero(notes.world.has_actions)[-1]
        return is_change & ~is_last & (np.ptp(looks[:, : len(notes.world.actions)], axis=1) > 0)
    has_all_terms = (updates["estimate"] != 0) | (updates["source_state"] == NONE)
    has_all_terms &= (updates["source_state"] != updates["state"]) | (updates["span"] > 1)
    longest = max(MOST_REWARDS, int(notes.setup["n"] or 0) if method.reach == "n" else 0)
    is_short = updates["span"] <= min(longest, 2 * MOST_REWARDS)
    # The table on show must still hold the old value.
    keys = np.c_[updates["t"], updates["state"], updates["action"]]
    is_first = np.zeros(len(updates), bool)
    is_first[np.unique(keys, axis=0, return_index=True)[1]] = True
    return is_change & has_all_terms & is_short & is_first & (updates["role"] == Role.DIRECT)


def _update(snapshot: Snapshot, notes: Notes, update: np.void) -> Exercise:
    world, method, step = notes.world, notes.setup.method, notes.steps[0]
    gamma, span, state = notes.setup.gamma(world), int(update["span"]), int(update["state"])
    action = int(update["action"]) if method.learns_q else None
    rewards = snapshot.path["reward"][-span:]
    entry, source = entry_name(world, state, action), int(update["source_state"])
    if method.estimate == "double":
        entry = entry.replace("Q", "Q₂" if update["table"] else "Q₁")

    # Where there is a choice of estimates, making it is part of the exercise.
    has_choice = method.estimate in ("sample", "max", "expected") and method.reach == "step"
    count = len(world.actions) if has_choice else 1
    next_values = step["next_values"][:count] if has_choice else np.array([update["estimate"]])
    givens = [
        (tr("Old value"), f"{entry} = {number(update['old'])}"),
        ("R" if span == 1 else tr("Rewards, in order"), ", ".join(map(number, rewards))),
    ]
    if has_choice and source != NONE:
        givens[1] = "R, S′", f"{givens[1][1]}, {cell_name(world, source)}"
    if source == NONE:
        givens.append((tr("Then"), tr("the episode ended")))
    elif has_choice:
        givens.append(("Q(S′,·)", _by_action(notes, next_values)))
        if method.estimate == "expected":
            givens.append(("π", _by_action(notes, step["next_chances"][:count])))
        elif step["next_action"] != NONE:
            givens.append(("A′", arrow(world, step["next_action"])))
    else:
        name = entry_name(world, source, update["source_action"] if method.learns_q else None)
        if method.estimate == "double":
            name = name.replace("Q", "Q₁" if update["table"] else "Q₂")
        givens.append((tr("Then"), f"{name} = {number(update['estimate'])}"))
    step_size = "W/C" if method.importance_sampling else "α"
    givens.append((f"γ, {step_size}", f"{number(gamma)}, {number(update['alpha'])}"))

    own_row = snapshot.table[state].copy() if has_choice else np.zeros(1)
    own_row[action if has_choice else 0] = update["old"]
    found = slips(
        Numbers(
            update["rewards"],
            update["discount"],
            update["alpha"],
            update["old"],
            next_values,
            own_row,
            action or 0 if has_choice else 0,
            step["next_action"] if has_choice else 0,
            source == NONE,
            method.estimate if has_choice else "sample",
            step["next_chances"] if has_choice else None,
        )
    )
    target, new = float(update["target"]), float(update["new"])
    in_target = [(it.target, it.sentence) for it in found if not np.isclose(it.target, target)]
    if span > 1:
        in_target = _return_mistakes(rewards, gamma, float(update["estimate"]))
    in_target += [(float(update["delta"]), tr("That is the error: the target − the old value."))]
    in_new = [(it.new, it.sentence) for it in found if np.isclose(it.target, target)]
    in_new += [(float(update["old"]), tr("That is the old value."))]
    is_return = span > 1 or method.reach == "episode"
    questions = (
        _question(tr("Target G") if is_return else tr("Target"), target, in_target, next_values),
        _question(tr("New value"), new, in_new, [update["old"], update["alpha"] * target]),
    )
    return Exercise(state, action, givens, questions)


def _return_mistakes(rewards: np.ndarray, gamma: float, estimate: float) -> list[tuple[float, str]]:
    discounts, n = gamma ** np.arange(len(rewards)), len(rewards)
    earned, rest = rewards @ discounts, gamma**n * estimate
    flat_rewards = rewards.sum() + rest, tr("You did not discount the later rewards.")
    return [
        (rewards.sum() + estimate, tr(SENTENCES["gamma-left-out"])),
        (earned, tr(SENTENCES["future-left-out"])),
        (gamma * earned + rest, tr(SENTENCES["reward-discounted"])),
        *([flat_rewards] if estimate else []),  # without one, that is to leave out γ
        (earned + gamma * estimate, tr("You discounted the estimate once, and not once a reward.")),
        (earned + estimate, tr("You did not discount the estimate.")),
        (rewards[0] + gamma * estimate, tr("You used only the first reward, as one step does.")),
        (rewards[::-1] @ discounts + rest, tr("You discounted the rewards in reverse order.")),
    ]


def _backup(snapshot: Snapshot, notes: Notes) -> Exercise:
    """The target is q(s,a) of a best action. The other actions' are given."""
    assert snapshot.plan is not None
    world, step, update = notes.world, notes.steps[0], notes.updates[0]
    gamma, count = notes.setup.gamma(world), len(world.actions)
    q, pi = step["next_values"][:count], step["next_chances"][:count]
    asked = int(q.argmax())
    name, terms = f"q({arrow(world, asked)})", bellman.terms(notes, snapshot.plan, asked)

    def told(term: bellman.Term) -> str:
        if term.terminated:
            return f"r = {number(term.reward)}, {tr('the end')}"
        place = "(s′)" if term.next_state == RESTART else cell_name(world, term.next_state)
        return f"r = {number(term.reward)}, V{place} = {number(term.value)}"

    entry = entry_name(world, int(step["state"]), None)
    givens = [(tr("Old value"), f"{entry} = {number(update['old'])}")]
    givens += [(f"{arrow(world, asked)}  p = {number(it.probability)}", told(it)) for it in terms]
    others = [f"{arrow(world, a)} {number(q[a])}" for a in range(count) if a != asked]
    givens += [("γ", number(gamma)), (tr("Other q"), ";  ".join(others))]
    if is_mean := update["role"] == Role.EVALUATED:
        givens.append(("π", _by_action(notes, pi)))

    p, r, V = np.array([(it.probability, it.reward, it.value) for it in terms]).T
    in_target = [
        (p @ (r + V), tr(SENTENCES["gamma-left-out"])),
        (p @ r, tr(SENTENCES["future-left-out"])),
        (p @ (gamma * V), tr(SENTENCES["reward-left-out"])),
        (gamma * (p @ (r + V)), tr(SENTENCES["reward-discounted"])),
        ((r + gamma * V)[p.argmax()], tr("You used only the likeliest outcome.")),
        ((r + gamma * V).sum(), tr("You did not weigh the outcomes by their chances.")),
    ]
    in_new = [
        (q.max(), tr("You took the best action, as value iteration does."))
        if is_mean
        else (q.mean(), tr("You took the mean, as the evaluation of a random policy does.")),
        (q.min(), tr(SENTENCES["lowest-value"])),
        (q.sum(), tr(SENTENCES["sum-of-values"])),
    ]
    questions = (
        _question(name, float(q[asked]), in_target, V),
        _question(tr("New value"), float(update["new"]), in_new, pi * q),
    )
    return Exercise(int(step["state"]), None, givens, questions)


def _question(
    name: str, answer: float, mistakes: list[tuple[float, str]], rounded: np.ndarray | list[float]
) -> Question:
    """`rounded` are the numbers that go into the answer, and may have been rounded for show."""
    size = max(abs(answer), *np.abs(rounded).tolist())
    distinct = [it for it in mistakes if not np.isclose(it[0], answer, rtol=1e-6, atol=1e-9)]
    return Question(name, answer, distinct, size)


def _by_action(notes: Notes, values: np.ndarray) -> str:
    return ";  ".join(f"{arrow(notes.world, a)}\u00a0{number(it)}" for a, it in enumerate(values))
