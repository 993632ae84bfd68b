"""Works out a learning method's update for each printed step, from the printed numbers alone."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from gridlab.checking.practice import sums
from gridlab.checking.practice.sums import Slip, Update
from gridlab.engine.wording.notation import CalculationLine, arrow, cell_name, entry_name, raised
from gridlab.language import later, tr
from gridlab.methods.policies import epsilon_greedy_policy, greedy_mask
from gridlab.worksheet.numbers import line, term, unkindness, written, written_chance
from gridlab.worksheet.sheet import Answer, Sheet, Step, Task

# The flaws of a question. Each decimal too many is one more.
_REUSES_AN_ANSWER, _CHANGES_NOTHING, _HANGS_ON_A_TIE = 3, 8, 1000

_AS_ONE_TABLE = later("You took the best value from the same table, as Q-learning does.")
_AS_MONTE_CARLO = later("You used all the rewards up to the end, as Monte Carlo does.")
_AS_ONE_STEP = later("You used one reward and the next value, as a one-step method does.")


class _Estimate(NamedTuple):
    value: float | None
    working: list[CalculationLine]
    misread: list[Slip]  # what the neighbouring method reads comes first
    flaws: float = 0


def learning_sheet(
    task: Task, tables: np.ndarray, decimals: int, steps: list[Step], rng: np.random.Generator
) -> Sheet:
    pupil = _Pupil(task, tables, steps, rng)
    for _, grouped in groupby(range(len(steps)), lambda place: steps[place].episode):
        if task.method.importance_sampling:
            pupil.learn_backward(list(grouped))
        else:
            pupil.learn(list(grouped))
    return Sheet(task, tables, decimals, pupil.answers, steps, extras=pupil.extras)


class _Pupil:
    """Goes through the steps as a student would, with a table that it keeps up to date."""

    def __init__(
        self, task: Task, tables: np.ndarray, steps: list[Step], rng: np.random.Generator
    ) -> None:
        self._task, self._steps, self._rng = task, steps, rng
        self._printed, self._tables = tables, tables.copy()
        self._counts: dict[tuple[int, int, int], int] = {}  # an entry's visits, or its C
        self.answers: list[Answer] = []
        self.extras: dict[str, list[int]] = {}

    def learn(self, episode: list[int]) -> None:
        task = self._task
        n = len(episode) if task.method.reach == "episode" else int(task.parameters.get("n") or 1)
        for index, place in enumerate(episode):
            own = int(self._rng.integers(len(self._tables)))
            if len(self._tables) > 1:
                self._print("table", place, own + 1)
            if (alpha := task.parameters["alpha"]) == "1/n":
                entry = own, *self._entry(self._steps[place])
                self._counts[entry] = self._counts.get(entry, self._rng.choice((1, 3, 4))) + 1
                self._print("visit", place, self._counts[entry])
                alpha = 1 / self._counts[entry]
            self._update(episode[index:], n, own, float(alpha or 0))

    def learn_backward(self, episode: list[int]) -> None:
        """The box of Section 5.7, for an agent that chose its actions at random."""
        W, has_stopped = 1, False
        for index, place in reversed(list(enumerate(episode))):
            state, action = self._entry(self._steps[place])
            row = self._tables[0, state]
            C = self._counts.setdefault((0, state, action), W * self._rng.choice((1, 3, 4)))
            self._print("weight_sum", place, C)
            if has_stopped:
                why = tr("A later action is not the best, so the loop has stopped")
                name, working = (
                    self._name(0, state, action),
                    [line(tr("New value"), why, row[action])],
                )
                flaws = _CHANGES_NOTHING / 2
                self.answers.append(
                    Answer(place, state, action, row[action], name, working, [], None, flaws)
                )
                continue
            self._counts[0, state, action] = C + W
            weights = line("W / C", f"{W} / ({C} + {W})", W / (C + W))
            answer = self._update(episode[index:], len(episode), 0, W / (C + W))
            has_a_tie = index > 0 and np.isclose(row, row.max()).sum() > 1
            answer.working.insert(-1, weights)
            self.answers[-1] = answer._replace(flaws=answer.flaws + _HANGS_ON_A_TIE * has_a_tie)
            has_stopped = row.argmax() != action
            W *= int(self._task.world.allowed[state].sum())

    def _update(self, onward: list[int], n: int, own: int, alpha: float) -> Answer:
        """Of the first of the steps `onward`, which run to the end of their episode."""
        task, steps = self._task, [self._steps[place] for place in onward]
        (state, action), used = self._entry(steps[0]), steps[:n]
        estimate, old = self._estimate(used[-1], own), float(self._tables[own, state, action])
        rewards = tuple(step.reward for step in used)
        update = Update(old, alpha, task.gamma, rewards, estimate.value, estimate.misread)
        in_target, neighbour = update.target_slips(), self._neighbour(update, steps)
        slips = [Slip(update.toward(value), why) for value, why in (*neighbour, *in_target)]
        in_new = update.new_slips(update.target)
        slips[2:2] = in_new[:2]
        change = f"{written_chance(alpha)} × ({written(update.target)} − {term(old)})"
        working = [
            *estimate.working,
            line(tr("Target"), _target_sum(update), update.target),
            line(tr("New value"), f"{written(old)} + {change}", update.new),
        ]
        flaws = estimate.flaws + unkindness(update.target, update.new)
        flaws += _REUSES_AN_ANSWER * (old != self._printed[own, state, action])
        flaws += _CHANGES_NOTHING * (abs(update.new - old) <= 0.02 * abs(old))
        self._tables[own, state, action] = update.new
        answer = Answer(
            onward[0],
            state,
            action if task.method.learns_q else None,
            update.new,
            self._name(own, state, action),
            working,
            slips + in_new[2:],
            slips[0].value if neighbour else None,
            flaws,
        )
        self.answers.append(answer)
        return answer

    def _neighbour(self, update: Update, steps: list[Step]) -> list[Slip]:
        """The target of the method with which this one is most often confused, if it has one."""
        if len(update.rewards) > 1:
            following = float(self._tables[0][self._entry(steps[1])])
            return [Slip(update.rewards[0] + update.gamma * following, _AS_ONE_STEP)]
        if update.misread:
            value, why = update.misread[0]
            return [Slip(update._replace(estimate=value).target, why)]
        if len(steps) > 1 and steps[-1].terminated:
            whole = update._replace(rewards=tuple(step.reward for step in steps), estimate=None)
            return [Slip(whole.target, _AS_MONTE_CARLO)]
        return []

    def _estimate(self, step: Step, own: int) -> _Estimate:
        """What stands in for the rewards that follow `step`."""
        if step.terminated or step.next_action is None:
            return _Estimate(None, [], [])
        task, state, label = self._task, step.next_state, tr("Next value")
        tables, rule = self._tables[:, state], task.method.estimate
        flaws = _REUSES_AN_ANSWER * (tables != self._printed[:, state]).any()
        if rule == "state":
            value = tables[0, 0]
            return _Estimate(value, [line(label, self._name(0, state, 0), value)], [], flaws)
        actions = np.flatnonzero(task.world.allowed[state])
        row, taken = tables[own, actions], actions.tolist().index(step.next_action)
        highest = f"max Q({cell_name(task.world, state)}, ·)"
        if rule == "double":
            best = int(actions[row.argmax()])
            flaws += _HANGS_ON_A_TIE * (np.isclose(row, row.max()).sum() > 1)
            value, other = tables[1 - own, best], tables[1 - own, actions].max()
            chosen = CalculationLine(
                tr("Best action"),
                f"argmax {self._name(own, state, None)}",
                f"= {arrow(task.world, best)}",
            )
            why = later("You took the other table's best value, not that of the chosen action.")
            misread = [Slip(row.max(), _AS_ONE_TABLE), Slip(other, why)]
            working = [chosen, line(label, self._name(1 - own, state, best), value)]
            return _Estimate(value, working, misread, flaws)
        chances, expression = None, self._name(0, state, step.next_action)
        if rule == "max" or task.method.importance_sampling:  # at a cut, the greedy policy goes on
            rule, expression = "max", highest
        elif rule == "expected":
            epsilon = float(task.parameters["epsilon"] or 0)
            chances = epsilon_greedy_policy(greedy_mask(row), epsilon)
            added = " + ".join([written(row[0]), *map(term, row[1:])])
            share = written_chance(epsilon / len(row))
            expression = f"{written(1 - epsilon)} × {term(row.max())} + {share} × ({added})"
        value, misread = sums.estimate_of(rule, row, taken, chances)
        return _Estimate(value, [line(label, expression, value)], misread[:2], flaws)

    def _entry(self, step: Step) -> tuple[int, int]:
        return step.state, step.action if self._task.method.learns_q else 0

    def _name(self, own: int, state: int, action: int | None) -> str:
        """With no action, of the whole row."""
        world = self._task.world
        if not self._task.method.learns_q:
            return entry_name(world, state, None)
        letter = ("Q₁", "Q₂")[own] if len(self._tables) > 1 else "Q"
        column = "·" if action is None else arrow(world, action)
        return f"{letter}({cell_name(world, state)}, {column})"

    def _print(self, column: str, place: int, number: int) -> None:
        self.extras.setdefault(column, [0] * len(self._steps))[place] = int(number)


def _target_sum(update: Update) -> str:
    first, *others = [*update.rewards, update.estimate or 0.0]
    if update.estimate is None and len(others) > 1:
        others.pop()
    gamma = written(update.gamma)
    discounted = (f"{gamma}{raised(k)} × {term(it)}" for k, it in enumerate(others, 1))
    return " + ".join([written(first), *discounted])
