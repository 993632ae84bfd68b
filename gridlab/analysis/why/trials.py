"""Tries settings on several seeds, each run just as the window would run it from the start."""

from collections.abc import Callable
from time import thread_time
from typing import NamedTuple

import numpy as np

from gridlab.analysis.why.evidence import Evidence
from gridlab.analysis.why.standard import Standard
from gridlab.engine.learner import NEVER, Learner
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.policies import Mask, greedy_mask
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.world.mdp import MDP

SEEDS, ENOUGH = 10, 9
SHORT_RUN = 300_000  # steps


class Score(NamedTuple):
    learned: int  # of SEEDS other seeds; 0 if it was given up, or fails on the run's own seed
    promise: tuple[float, float]  # the share that learned, and how right their actions were
    steps: int  # of a run


class OutOfTime(Exception):
    pass


def train(learner: Learner, seed: int, poll: Callable[[], None]) -> None:
    """A change that is due as the last episode ends is made too."""
    learner.restart(seed)
    episodes = learner.setup.episodes
    while learner.is_short_of(NEVER, episodes):
        step, episode = learner.world.next_change
        learner.run_to(step, min(episode, episodes), poll)
        while (world := learner.world.after(learner.t, learner.episodes)) is not learner.world:
            learner.change(world, learner.setup)


class Trials:
    """Each method may raise OutOfTime."""

    def __init__(self, evidence: Evidence, world: MDP, cancelled: Poll, seconds: float) -> None:
        """`world` is where a run begins."""
        self._evidence, self._world, self._cancelled = evidence, world, cancelled
        self._deadline = thread_time() + seconds
        self._standards = {(evidence.world, _exploring(evidence.setup)): evidence.standard}
        self._scores: dict[Setup, Score] = {}

    @property
    def seconds_left(self) -> float:
        return self._deadline - thread_time()

    def end_within(self, seconds: float) -> None:
        self._deadline = min(self._deadline, thread_time() + seconds)

    def score(self, setup: Setup) -> Score:
        if setup not in self._scores:
            self._scores[setup] = self._score(setup)
        return self._scores[setup]

    def is_reliable(self, setup: Setup) -> bool:
        """Of many ideas, one may pass ten seeds by chance. If runs are short, ten more follow."""
        score = self.score(setup)
        if score.learned < SEEDS or score.steps > SHORT_RUN:
            return score.learned == SEEDS
        try:
            return all(self._try(Learner(self._world, setup), _seeds(setup, SEEDS + 1))[0])
        except OutOfTime:
            return True

    def _score(self, setup: Setup) -> Score:
        """It gives up as soon as too many have failed."""
        learner, seeds = Learner(self._world, setup), _seeds(setup, 1)
        passed: list[bool] = []
        for some in (seeds[:2], seeds[2:5], seeds[5:]):
            have_learned, agreement = self._try(learner, some)
            passed += have_learned
            if passed.count(False) > SEEDS - ENOUGH:
                break
        works = sum(passed) >= ENOUGH and self._try(learner, [setup.seed])[0][0]
        return Score(sum(passed) * works, (sum(passed) / len(passed), agreement), learner.t)

    def _try(self, learner: Learner, seeds: list[int]) -> tuple[list[bool], float]:
        """Whether each has learned, as the closing line will judge it, and the share of the best
        route's states in which their greedy actions are best ones."""
        endings: dict[MDP, list[Mask]] = {}
        for seed in seeds:
            train(learner, seed, self._check_time)
            # A run that is over before a change which the first run met has only dodged it.
            has_dodged = np.less(learner.world.next_change, self._evidence.world.next_change).any()
            if learner.status != Status.DIVERGED and not has_dodged:
                endings.setdefault(learner.world, []).append(greedy_mask(learner.agent.Q))
        have_learned, agreement = [], 0.0
        for world, policies in endings.items():
            key = world, _exploring(learner.setup)
            if key not in self._standards:
                self._standards[key] = Standard(world, learner.setup, self._cancelled)
            standard, greedy = self._standards[key], np.array(policies)
            have_learned += standard.is_met_by(greedy).tolist()
            strays = (greedy & ~standard.solution.best)[:, standard.route].any(axis=-1)
            agreement += (~strays).mean(axis=1).sum() / len(seeds)
        return have_learned + [False] * (len(seeds) - len(have_learned)), agreement

    def _check_time(self) -> None:
        stop_if(self._cancelled)
        if self.seconds_left < 0:
            raise OutOfTime


def _exploring(setup: Setup) -> tuple[object, ...]:
    """All that a remedy may change of what the method should reach."""
    if setup.method.learns != "behaviour":
        return ()
    return setup["behaviour"], setup["epsilon"], setup["epsilon_decay"] is None


def _seeds(setup: Setup, first: int) -> list[int]:
    return [(setup.seed + first + n) % 2**53 for n in range(SEEDS)]
