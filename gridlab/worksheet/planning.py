"""Chooses states for a planner to back up, and works each out from the printed numbers alone."""

from functools import cache

import numpy as np

from gridlab.checking.practice import sums
from gridlab.checking.practice.sums import Outcome, Slip
from gridlab.engine.wording.notation import CalculationLine, arrow, entry_name
from gridlab.language import later, tr
from gridlab.worksheet.numbers import (
    kind_chances,
    kind_reward,
    line,
    term,
    unkindness,
    written,
    written_chance,
)
from gridlab.worksheet.sheet import Answer, Backup, Sheet, Task

FEW_OUTCOMES = 12  # of a state
MOST_OUTCOMES = 10  # of an action. Of more, only their mean is printed
_READS_AN_UPDATED_STATE, _CHANGES_NOTHING = 1, 8  # the flaws of a question

_IN_PLACE = later("You used a new value, where this sweep reads only the old ones.")
_NOT_IN_PLACE = later("You used an old value, where this sweep has already made a new one.")


class Planner:
    def __init__(self, task: Task) -> None:
        self._task, model = task, task.world.dynamics
        work = model.counts.sum(axis=1)
        ending = model.pairs[model.outcomes["terminated"]] // model.allowed.shape[1]
        self._states = _easiest(np.flatnonzero(work), work, 3 * task.questions)
        self._ending = _easiest(np.unique(ending), work, 3)
        self._transitions = cache(task.world.transitions)

    def sheet(self, tables: np.ndarray, decimals: int, rng: np.random.Generator) -> Sheet:
        task, V = self._task, tables[0, :, 0].copy()
        states = [
            *rng.permutation(self._ending)[:1],
            *rng.permutation(self._states)[: task.questions],
        ]
        states = sorted(list(dict.fromkeys(map(int, states)))[: task.questions])
        backups, answers, is_rounded = [], [], False
        for place in range(task.questions):  # a small world takes further sweeps
            sweep, index = divmod(place, len(states))
            if not index:
                before = V.copy()
            read, misread = (V, before) if task.parameters["order"] == "in-place" else (before, V)
            backup, is_exact = self._backup(sweep + 1, states[index], read)
            backups.append(backup)
            answers.append(self._answer(place, backup, V[backup.state], misread))
            V[backup.state], is_rounded = answers[-1].value, is_rounded or not is_exact
        return Sheet(task, tables, decimals, answers, backups=backups, is_rounded=is_rounded)

    def _backup(self, sweep: int, state: int, V: np.ndarray) -> tuple[Backup, bool]:
        """And whether its numbers are the world's own, unrounded."""
        task, printed, is_exact = self._task, [], True
        actions = np.flatnonzero(task.world.allowed[state]).tolist()
        for action in actions:
            chances: dict[tuple[float, int | None], float] = {}
            for p, reached, reward, ends in self._transitions(state, action):
                key = reward, None if ends else reached  # all ends are alike
                chances[key] = chances.get(key, 0) + p
            true = [Outcome(p, r, 0 if s is None else V[s], s) for (r, s), p in chances.items()]
            if len(true) > MOST_OUTCOMES:
                (mean,) = sums.lumped(true, 0)
                kind = [
                    mean._replace(
                        chance=1, reward=kind_reward(mean.reward), value=kind_reward(mean.value)
                    )
                ]
            else:
                rounded = kind_chances(np.array([it.chance for it in true])).tolist()
                kind = [
                    it._replace(chance=p, reward=kind_reward(it.reward))
                    for it, p in zip(true, rounded, strict=True)
                    if p
                ]
            is_exact &= len(kind) == len(true) and np.allclose(
                [it[:2] for it in kind], [it[:2] for it in true]
            )
            printed.append(kind)
        policy = None if task.policy is None else kind_chances(task.policy[state, actions])
        return Backup(sweep, state, actions, printed, policy), is_exact

    def _answer(self, place: int, backup: Backup, old: float, misread: np.ndarray) -> Answer:
        task, policy = self._task, backup.policy
        worked = [sums.look_ahead(outcomes, task.gamma) for outcomes in backup.outcomes]
        q = np.array([value for value, _ in worked])
        new, in_new = sums.backed_up(q, policy)
        neighbours = float(q.mean() if policy is None else q.max())
        slips = [it for it in in_new if it.value == neighbours][:1]
        with_others = [
            [it if it.state is None else it._replace(value=misread[it.state]) for it in outcomes]
            for outcomes in backup.outcomes
        ]
        other_q = np.array([sums.look_ahead(it, task.gamma)[0] for it in with_others])
        why = _NOT_IN_PLACE if task.parameters["order"] == "in-place" else _IN_PLACE
        slips.append(Slip(sums.backed_up(other_q, policy)[0], why))
        for alike in zip(*(own for _, own in worked), strict=True):  # one slip, made in every q
            wrong, _ = sums.backed_up(np.array([it.value for it in alike]), policy)
            slips.append(Slip(wrong, alike[0].sentence))

        names = [arrow(task.world, action) for action in backup.actions]
        working = [
            line(f"q({name})", self._sum(outcomes), value)
            for name, outcomes, value in zip(names, backup.outcomes, q.tolist(), strict=True)
        ]
        expression = f"max({', '.join(map(written, q))})"
        if policy is not None:
            weighed = zip(policy.tolist(), q.tolist(), strict=True)
            expression = " + ".join(f"{written_chance(p)} × {term(it)}" for p, it in weighed if p)
        working.append(line(tr("New value"), expression, new))
        if task.method.has_phases:
            best = ", ".join(np.array(names)[np.isclose(q, q.max())])
            working.append(CalculationLine(tr("Best action"), "argmax q", f"= {best}"))
        flaws = unkindness(new) + _READS_AN_UPDATED_STATE * (with_others != backup.outcomes)
        flaws += _CHANGES_NOTHING * (abs(new - old) <= 0.02 * abs(old))
        entry = entry_name(task.world, backup.state, None)
        return Answer(
            place, backup.state, None, new, entry, working, slips + in_new, neighbours, flaws
        )

    def _sum(self, outcomes: list[Outcome]) -> str:
        gamma = written(self._task.gamma)
        inner = [f"{written(it.reward)} + {gamma} × {term(it.value)}" for it in outcomes]
        if len(outcomes) == 1:
            return inner[0]
        weighed = zip(outcomes, inner, strict=True)
        return " + ".join(f"{written_chance(it.chance)} × ({text})" for it, text in weighed)


def _easiest(states: np.ndarray, work: np.ndarray, least: int) -> np.ndarray:
    """All that have few outcomes, and if those are not `least`, the next ones too."""
    enough = np.sort(work[states])[:least].max(initial=FEW_OUTCOMES)
    return states[work[states] <= enough]
