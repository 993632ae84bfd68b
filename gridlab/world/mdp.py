"""The finite MDP of Section 3.1: all that a method may know about a world."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridlab.errors import InputError, quoted
from gridlab.language import format_number, tr
from gridlab.world.dynamics import RESTART, Dynamics
from gridlab.world.rule import Rule

NEVER = 2**62  # the step or episode of something that never comes

Name = str | int | tuple[int, ...]  # of a state or an action


class Action(NamedTuple):
    name: str  # as files and messages write it
    label: str  # as a sum or a table's header shows it: on a grid, an arrow
    rows: int = 0  # how far it moves on a grid
    columns: int = 0

    @property
    def initials(self) -> str:
        return "".join(word[:1] for word in self.name.split("-"))


class Transition(NamedTuple):
    probability: float
    next_state: int
    reward: float
    terminated: bool


def written(name: Name) -> str:
    return f"({','.join(map(str, name))})" if isinstance(name, tuple) else str(name)


class MDP(ABC):
    """It is valid once made, never changes, and can be hashed. States and actions go by their
    numbers. A new kind of world writes the abstract members, and may refine the others."""

    rules: ClassVar[Mapping[str, Rule]] = {}  # those that can be swept, by key

    if TYPE_CHECKING:
        name: str
        gamma: float

    @property
    @abstractmethod
    def dynamics(self) -> Dynamics: ...

    @property
    @abstractmethod
    def state_names(self) -> Sequence[Name]: ...

    @property
    @abstractmethod
    def actions(self) -> tuple[Action, ...]:
        """All that any state has, in the order of a table's columns."""

    @abstractmethod
    def state(self, name: Any) -> int:
        """The number of the state with this name."""

    @abstractmethod
    def replace(self, **keys: Any) -> Self:
        """A copy with other values for some keys of its file, such as `gamma`."""

    @property
    def size(self) -> int:
        """The number of states, with those that have no actions."""
        return len(self.state_names)

    @property
    def action_names(self) -> Sequence[Name]:
        return [action.name for action in self.actions]

    @property
    def allowed(self) -> NDArray[np.bool_]:
        """[state, action]: whether the state has the action."""
        return self.dynamics.allowed

    @property
    def has_actions(self) -> NDArray[np.bool_]:
        """[state]: False for a terminal, a wall, or wherever else the agent never acts."""
        return np.asarray(self.allowed.any(axis=1))

    @property
    def starts(self) -> NDArray[np.intp]:
        return self.dynamics.starts

    @property
    def start_chances(self) -> NDArray[np.float64]:
        return self.dynamics.start_chances

    @property
    def fault(self) -> str:
        """Why it cannot be run yet, if it is a draft that is still being typed."""
        return ""

    @property
    def goals(self) -> NDArray[np.bool_]:
        """[state]: the endings that the world marks as a success, if it marks any."""
        return np.zeros(self.size, bool)

    @property
    def hazards(self) -> NDArray[np.bool_]:
        """[state]: where landing is a fall, if the world marks such places."""
        return np.zeros(self.size, bool)

    @property
    def table_layout(self) -> object:
        """Where this is equal, a table of one world can serve in the other."""
        return self.state_names, self.actions, self.allowed.tobytes()

    @property
    def next_change(self) -> tuple[int, int]:
        """The step and the episode at which a run must stop to look for a change, or NEVER."""
        return NEVER, NEVER

    def after(self, steps: int, episodes: int, lengths: np.ndarray | None = None) -> Self:
        """With the changes made that are due by then. It is this very world if none is."""
        return self

    def stretches(self) -> Sequence["MDP"]:
        """The world at first and after each scheduled change. None of them has a schedule."""
        return [self]

    def without_schedule(self) -> Self:
        return self

    def essentials(self, with_schedule: bool = True) -> object:
        """Equal for worlds that differ only in their name and γ."""
        world = self if with_schedule else self.without_schedule()
        return world.replace(name="", gamma=1)

    @property
    def step_rewards(self) -> tuple[float, ...]:
        """What the steps that end nothing pay, the usual one first, if a rule says so."""
        return ()

    def state_label(self, state: int) -> str:
        return written(self.state_names[state])

    def logged_name(self, state: int) -> str:
        """As a step log writes it."""
        return self.state_label(state)

    def action_orders(self) -> list[tuple[int, ...]]:
        """The ways in which people's code commonly numbers the actions, the world's own first."""
        return [tuple(range(len(self.actions)))]

    def detour(self, state: int, action: int, landed: int) -> str:
        """In words, what chance did to a move, if it did anything."""
        rows = self.dynamics.rows(state, action)
        chance = self.dynamics.chances[rows] @ (self.dynamics.outcomes["landed"][rows] == landed)
        if not 0 < chance < 1 - 1e-9:
            return ""
        shown = format_number(float(f"{chance:.3g}"))
        return tr("An outcome with probability {chance} came up.", chance=shown)

    def transitions(self, state: int, action: int) -> list[Transition]:
        """p(s′, r | s, a) written out, likeliest first. Only equal outcomes are merged, and a
        normal reward is given by its mean."""
        model = self.dynamics
        rows = model.rows(state, action)
        merged: defaultdict[tuple[int, float, bool], float] = defaultdict(float)
        for chance, (reward, next_state, _, terminated, noisy) in zip(
            model.chances[rows].tolist(), model.outcomes[rows].tolist(), strict=True
        ):
            next_states = [(next_state, 1.0)]
            if next_state == RESTART:
                next_states = [
                    *zip(model.starts.tolist(), model.start_chances.tolist(), strict=True)
                ]
            rewards = [reward - model.noise, reward + model.noise] if noisy else [reward]
            for (reached, share), paid in product(next_states, rewards):
                merged[reached, paid, terminated] += chance * share / len(rewards)
        listed = [Transition(chance, *outcome) for outcome, chance in merged.items()]
        return sorted(listed, key=lambda transition: -transition.probability)


def check_world(world: object) -> None:
    """For what a script passes, which is often the world's name."""
    if not isinstance(world, MDP):
        raise InputError(tr("Expected a world from gridlab.load, not {it}", it=quoted(world)))
