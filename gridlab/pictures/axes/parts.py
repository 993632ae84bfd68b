"""The parts of states that are numbers, such as a sum and the dealer's card."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from gridlab.language import format_number, later, tr
from gridlab.pictures.picture import Choice
from gridlab.world import MDP
from gridlab.world.listed import ListedMDP

Words = Mapping[int, str]  # for some values of a part

_WORDS: dict[str, Words] = {"dealer": {1: "A"}, "usable ace": {0: later("no"), 1: later("yes")}}


class Parts:
    def __init__(
        self,
        states: np.ndarray,
        numbers: np.ndarray,
        names: Sequence[str],
        words: Mapping[str, Words] = _WORDS,
    ) -> None:
        """`numbers` is [place in `states`, part]. The first two parts are rows and columns."""
        self.states, self.numbers, self.names, self._words = states, numbers, names, words
        found = [np.unique(column, return_inverse=True) for column in numbers.T]
        self.values = [values for values, _ in found]
        self._indices = np.column_stack([indices for _, indices in found])

    def title(self, part: int) -> str:
        if self.names:
            return tr(self.names[part])
        return tr("part {number}", number=part + 1) if len(self.values) > 1 else tr("state")

    def text(self, part: int, value: int) -> str:
        words = self._words.get(self.names[part], {}) if self.names else {}
        return tr(words[value]) if value in words else format_number(value, 0)

    def of(self, state: int) -> np.ndarray | None:
        """The place of each of its parts among that part's values."""
        place = int(self.states.searchsorted(state))
        return self._indices[place] if state in self.states[place : place + 1] else None

    def table(self, focus: int) -> np.ndarray:
        """[row, column]: the states whose further parts are those of `focus`, and else −1."""
        table = np.full([len(values) for values in self.values[:2]], -1)
        further = self._indices[self.states.searchsorted(focus), 2:]
        is_shown = (self._indices[:, 2:] == further).all(axis=1)
        table[tuple(self._indices[is_shown, :2].T)] = self.states[is_shown]
        return table

    @cached_property
    def one_of_each_table(self) -> list[int]:
        return self.states[np.unique(self._indices[:, 2:], return_index=True, axis=0)[1]].tolist()

    def table_name(self, focus: int) -> str:
        numbers = self.numbers[self.states.searchsorted(focus)].tolist()
        further = range(2, len(numbers))
        return ", ".join(
            f"{self.title(part)}: {self.text(part, numbers[part])}" for part in further
        )

    def choices(self, focus: int, has_actions: np.ndarray) -> list[Choice]:
        """Each value leads to the state that has it and is otherwise most like `focus`."""
        if len(self.values) <= 2:
            return []
        own = self.numbers[self.states.searchsorted(focus)]
        differs = self.numbers != own
        unlike = 3 * differs[:, 2:].sum(axis=1) + differs[:, :2].sum(axis=1)
        order = np.argsort(unlike, kind="stable")
        order = order[has_actions[self.states[order]]]
        choices = []
        for part in range(2, len(own)):
            values, firsts = np.unique(self.numbers[order, part], return_index=True)
            texts = (self.text(part, value) for value in values.tolist())
            states = dict(zip(texts, self.states[order[firsts]].tolist(), strict=True))
            choices.append(Choice(self.title(part), states, self.text(part, int(own[part]))))
        return choices


@lru_cache(maxsize=4)
def parts_of(world: MDP) -> Parts | None:
    """None, unless every state with actions has the same number of parts. A terminal need not."""
    names = [(name,) if isinstance(name, int) else name for name in world.state_names]
    lengths = np.array([len(name) if isinstance(name, tuple) else 0 for name in names])
    usual = np.unique(lengths[world.has_actions])
    if usual.size != 1 or not usual[0]:
        return None
    states = np.flatnonzero(lengths == usual[0])
    numbers = np.array([names[state] for state in states.tolist()], float)
    axes = world.axes if isinstance(world, ListedMDP) else ()
    return Parts(states, numbers.clip(-1e18, 1e18).astype(np.int64), axes)


def action_numbers(world: MDP) -> np.ndarray | None:
    """None, unless every action is a number."""
    names = world.action_names
    return np.array(names, float) if all(isinstance(it, int) for it in names) else None


def action_title(world: MDP) -> str:
    return tr(world.action_axis) if isinstance(world, ListedMDP) and world.action_axis else ""
