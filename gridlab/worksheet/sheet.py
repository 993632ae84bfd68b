"""All that one worksheet and its key hold, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gridlab.checking.practice.sums import Outcome, Slip
from gridlab.engine.wording.notation import CalculationLine
from gridlab.methods.catalogue import Method
from gridlab.methods.parameters import Value
from gridlab.world import MDP


class Task(NamedTuple):
    """What all variants share."""

    world: MDP
    method: Method
    parameters: dict[str, Value]  # those that the sheet prints
    policy: np.ndarray | None  # [state, action], if the method is given one
    questions: int

    @property
    def gamma(self) -> float:
        return float(self.parameters["gamma"] or 0)


class Step(NamedTuple):
    episode: int
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int | None
    terminated: bool
    truncated: bool  # the last step that is printed of an episode that has not ended


class Backup(NamedTuple):
    """The part of the model that a planner needs for one state."""

    sweep: int
    state: int
    actions: list[int]
    outcomes: list[list[Outcome]]  # of each of those
    policy: np.ndarray | None  # their chances


class Answer(NamedTuple):
    place: int  # of its step or backup
    state: int
    action: int | None  # None in a table of V
    value: float
    entry: str  # such as "Q((2,4), →)"
    working: list[CalculationLine]
    slips: list[Slip]  # wrong values, the likeliest first
    neighbours: float | None  # what the neighbouring method gets
    flaws: float  # how much it falls short of a good question


@dataclass(frozen=True, eq=False)
class Sheet:
    task: Task
    tables: np.ndarray  # [table, state, action]; one table, or Double Q-learning's two
    decimals: int  # of the tables
    answers: Sequence[Answer]  # in the order in which they are worked
    steps: Sequence[Step] = ()
    backups: Sequence[Backup] = ()
    # What else a step needs: "table", "visit" or "weight_sum", with a number for each.
    extras: Mapping[str, Sequence[int]] = field(default_factory=dict)
    is_rounded: bool = False  # whether the model's numbers had to be

    @property
    def has_a_terminal(self) -> bool:
        outcomes = (it for backup in self.backups for own in backup.outcomes for it in own)
        ends = any(it.state is None and it.merged == 1 for it in outcomes)
        return ends or any(step.terminated for step in self.steps)
