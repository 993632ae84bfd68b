"""A world that is a list of transitions."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from gridlab.world.dynamics import OUTCOME, Dynamics
from gridlab.world.mdp import MDP, Action, Name, written


class ListedMDP(MDP):
    def __init__(
        self,
        rows: Iterable[Sequence[Any]],
        start: Name | None = None,
        starts: Sequence[tuple[Name, float]] = (),
        gamma: float = 1.0,
        name: str = "",
    ) -> None:
        """A row is a state, an action, the next state, its chance, its reward, and perhaps the
        reward's standard deviation."""
        self.name, self.gamma = name, gamma
        states: dict[Name, int] = {}
        actions: dict[Name, int] = {}
        numbered = [
            (
                states.setdefault(state, len(states)),
                actions.setdefault(action, len(actions)),
                states.setdefault(reached, len(states)),
                *[*numbers, 0][:3],
            )
            for state, action, reached, *numbers in rows
        ]
        table = np.array(sorted(numbered, key=lambda row: row[:2]), float)
        counts = np.zeros((len(states), len(actions)), np.intp)
        np.add.at(counts, tuple(table[:, :2].T.astype(int)), 1)
        outcomes = np.zeros(len(table), OUTCOME)
        outcomes["reward"] = table[:, 4]
        outcomes["next_state"] = outcomes["landed"] = table[:, 2]
        outcomes["terminated"] = counts.sum(axis=1)[outcomes["next_state"]] == 0
        odds = {states[key]: chance for key, chance in ([(start, 1)] if start else starts)}
        odds = odds or dict.fromkeys(np.flatnonzero(counts.any(axis=1)).tolist(), 1)
        self._numbers, self._names = states, tuple(states)
        self._actions = tuple(Action(written(key), written(key)) for key in actions)
        self._dynamics = Dynamics.of(
            counts, outcomes, table[:, 3], list(odds), list(odds.values()), table[:, 5]
        )

    @property
    def dynamics(self) -> Dynamics:
        return self._dynamics

    @property
    def state_names(self) -> Sequence[Name]:
        return self._names

    @property
    def actions(self) -> tuple[Action, ...]:
        return self._actions

    def state(self, name: Name) -> int:
        return self._numbers[name]

    def replace(self, **keys: Any) -> Self:
        changed = copy(self)
        changed.name, changed.gamma = keys.get("name", self.name), keys.get("gamma", self.gamma)
        return changed
