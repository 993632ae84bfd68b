"""The sums over some runs of one variant, from which all its results follow."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gridlab.analysis.experiment import Measure
from gridlab.analysis.reference import Reference
from gridlab.analysis.statistics import MeanAndVariance
from gridlab.world.mdp import MDP


class SolvedStretch(NamedTuple):
    """The part of a run between two changes of the world."""

    world: MDP  # with no schedule
    reference: Reference | None
    start: float = 0  # the steps or episodes before it
    first_action_share: float = np.nan  # of the study's action, if the table were exact


@dataclass(frozen=True, eq=False)
class Tally:
    """Runs whose values diverged count in `diverged` alone."""

    curves: dict[Measure, MeanAndVariance]
    blocks: dict[Measure, MeanAndVariance]  # of each run's means over a few episodes at a time
    by_run: dict[str, np.ndarray]  # a few numbers for each run, and its "seed"
    diverged: tuple[int, ...]  # seeds
    tables: np.ndarray  # the sum of the last tables
    votes: np.ndarray  # for each action, the runs in which it ended up greedy; a tie is split
    stretches: tuple[SolvedStretch, ...]  # of the run that had the most
    changed_at: np.ndarray  # [run, change]: where the next stretch began, or infinity

    def __add__(self, later: Self) -> Self:
        return type(self)(
            {key: moments + later.curves[key] for key, moments in self.curves.items()},
            {key: moments + later.blocks[key] for key, moments in self.blocks.items()},
            {key: np.concatenate((it, later.by_run[key])) for key, it in self.by_run.items()},
            self.diverged + later.diverged,
            self.tables + later.tables,
            self.votes + later.votes,
            max(self.stretches, later.stretches, key=len),
            np.concatenate((self.changed_at, later.changed_at)),
        )


def blocks(episodes: int) -> tuple[np.ndarray, np.ndarray]:
    """About a hundred blocks of episodes, for a smooth curve: where each begins, and its length."""
    firsts = np.arange(0, episodes, max(episodes // 100, 1))
    return firsts, np.diff(firsts, append=episodes)
