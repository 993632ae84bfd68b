"""Draws short pieces of episodes that can really happen in a world."""

import numpy as np

from gridlab.worksheet.numbers import kind_reward
from gridlab.worksheet.sheet import Step, Task
from gridlab.world.dynamics import RESTART

USUAL_LENGTH = 5  # steps
SELDOM = 0.02  # the odds of a step that makes a worse question, against one that does not


class Walker:
    def __init__(self, task: Task) -> None:
        world, method = task.world, task.method
        self._task, self._model = task, world.dynamics
        self._odds = world.allowed * 1.0 if task.policy is None else task.policy
        self._longest = max(USUAL_LENGTH, int(task.parameters.get("n") or 0) + 2)
        if method.reach == "episode":  # each reward more gives γ another decimal
            self._longest = 3 if task.gamma < 1 or method.importance_sampling else USUAL_LENGTH
        # Within one return no entry comes twice, so that the order of reading cannot matter.
        self._may_repeat = method.reach == "step" or task.parameters.get("n") == 1
        self._to_the_end = self._distances()
        # A state with few actions has a short row.
        self._ease = world.has_actions / world.allowed.sum(axis=1).clip(4) ** 2.0 * 16

    def steps(self, table: np.ndarray, rng: np.random.Generator) -> list[Step]:
        """One for each question. The last episode reaches a terminal, if any can."""
        episodes: list[list[Step]] = []
        seen: set[int] = set()
        while left := self._task.questions - sum(map(len, episodes)):
            must_end = not episodes or self._task.method.reach == "episode"
            episodes.insert(0, self._episode(min(left, self._longest), must_end, table, seen, rng))
        numbered = enumerate(episodes, 1)
        return [step._replace(episode=number) for number, own in numbered for step in own]

    def _episode(
        self,
        length: int,
        must_end: bool,
        table: np.ndarray,
        seen: set[int],
        rng: np.random.Generator,
    ) -> list[Step]:
        model, is_q = self._model, self._task.method.learns_q
        is_near = self._to_the_end <= length
        must_end = must_end and bool(is_near.any())
        odds = self._ease * (is_near * self._to_the_end.clip(max=length) if must_end else 1)
        odds[list(seen)] *= SELDOM
        state, steps = _drawn(odds, rng), list[Step]()
        while True:
            seen.add(state)
            left = length - len(steps) if must_end else None
            action, row = self._move(state, left, table, seen, rng)
            if steps:
                steps[-1] = steps[-1]._replace(next_action=action)
            entries = [(it.state, it.action * is_q) for it in steps]
            if not self._may_repeat and (state, action * is_q) in entries:
                steps = steps[:-1] or steps
            elif len(steps) < length:
                reward, reached, _, ends, is_noisy = model.outcomes[row].item()
                reward = kind_reward(reward + is_noisy * model.noise * rng.choice((-1, 1)))
                if len(model.deviations) and model.deviations[row]:
                    reward = round(reward + float(f"{rng.normal(0, model.deviations[row]):.1g}"), 9)
                reached = model.sample_start(rng) if reached == RESTART else reached
                steps.append(Step(0, state, action, float(reward), reached, None, ends, False))
                if ends:
                    return steps
                state = reached
                continue
            return [*steps[:-1], steps[-1]._replace(truncated=True)]

    def _move(
        self,
        state: int,
        left: int | None,
        table: np.ndarray,
        seen: set[int],
        rng: np.random.Generator,
    ) -> tuple[int, int]:
        """An action and the row of its outcome. With `left`, one that can end in so many steps."""
        model, actions = self._model, np.flatnonzero(self._odds[state])
        rows, places = model.rows_of(np.full_like(actions, state), actions)
        reached, ends = model.outcomes["next_state"][rows], model.outcomes["terminated"][rows]
        odds = self._odds[state, actions[places]] * model.chances[rows]
        if self._task.method.learns_q:  # an agent mostly takes what looks best
            odds *= np.where(actions[places] == table[state].argmax(), 3, 1)
        is_stale = np.isin(reached, list(seen)) | (reached == RESTART)
        odds *= np.where(
            ends, 1 if left == 1 else SELDOM, np.where(is_stale, SELDOM, self._ease[reached])
        )
        if left:
            odds *= ends | ((self._to_the_end[reached] < left) & (reached != RESTART))
        chosen = _drawn(odds, rng)
        return int(actions[places[chosen]]), int(rows[chosen])

    def _distances(self) -> np.ndarray:
        """[state]: the fewest steps to a terminal, where that is no more than an episode's."""
        outcomes, pairs = self._model.outcomes, self._model.pairs
        is_possible = self._odds.ravel()[pairs] > 0
        outcomes, states = outcomes[is_possible], pairs[is_possible] // self._odds.shape[1]
        distances, arrives = np.full(len(self._odds), np.inf), outcomes["terminated"]
        for count in range(1, min(self._longest, self._task.questions) + 1):
            distances[states[arrives]] = np.minimum(distances[states[arrives]], count)
            reached = outcomes["next_state"]
            arrives = (distances[reached] == count) & (reached != RESTART)
        return distances


def _drawn(odds: np.ndarray, rng: np.random.Generator) -> int:
    return int(rng.choice(len(odds), p=odds / odds.sum()))
