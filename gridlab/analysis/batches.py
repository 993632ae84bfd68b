"""A few runs of one agent, reduced to a tally. This is the work that an executor is given."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple, Self

import numpy as np

from gridlab.analysis.experiment import Measure
from gridlab.analysis.reference import Reference
from gridlab.analysis.statistics import Moments
from gridlab.analysis.study import Study
from gridlab.engine.learner import Learner
from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.methods.exact.returns import true_returns
from gridlab.methods.exact.routes import policy_loops
from gridlab.methods.policies import even_policy, greedy_mask
from gridlab.methods.records import Status

ALBUM_ENTRIES = 250_000
STRETCH_SECONDS = 0.02  # between looks at whether to stop

NOISY: tuple[Measure, ...] = ("return", "steps")
FROM_TABLES: frozenset[Measure] = frozenset(
    ("greedy-return", "rms-error", "start-value", "bias-variance")
)


@dataclass(frozen=True, eq=False)
class Tally:
    """Runs whose values diverged count in `diverged` alone."""

    curves: dict[Measure, Moments]
    blocks: dict[Measure, Moments]  # of each run's means over a few episodes at a time
    by_run: dict[str, np.ndarray]  # a few numbers for each run, and its "seed"
    diverged: tuple[int, ...]  # seeds
    tables: np.ndarray  # the sum of the last tables
    votes: np.ndarray  # for each action, the runs in which it ended up greedy; a tie is split
    visits: np.ndarray  # in the last tenth of the episodes

    def __add__(self, later: Self) -> Self:
        return type(self)(
            {key: moments + later.curves[key] for key, moments in self.curves.items()},
            {key: moments + later.blocks[key] for key, moments in self.blocks.items()},
            {key: np.concatenate((it, later.by_run[key])) for key, it in self.by_run.items()},
            self.diverged + later.diverged,
            self.tables + later.tables,
            self.votes + later.votes,
            self.visits + later.visits,
        )


class Batch(NamedTuple):
    study: Study  # with only this batch's entrant, so that little has to be sent
    place: int  # of that entrant in the whole study
    runs: range
    reference: Reference | None


def batches(study: Study, references: list[Reference | None]) -> Iterator[Batch]:
    """The entrants take turns, so that all curves fill in together. The sizes do not depend on
    who does the work, so neither does the rounding of any sum."""

    def of(place: int) -> Iterator[Batch]:
        entrant = study.entrants[place]
        alone = replace(study, entrants=(entrant,), values=())
        effort = 5_000_000 if study.measures & FROM_TABLES else 20_000_000
        affordable = effort // (entrant.setup.episodes * (study.world.size + 500))
        size = max(1, min(affordable, math.ceil(study.runs / 2), 250))
        for first in range(0, study.runs, size):
            yield Batch(alone, place, range(study.runs)[first : first + size], references[place])

    for turn in zip_longest(*map(of, range(len(study.entrants)))):
        yield from filter(None, turn)


def blocks(episodes: int) -> tuple[np.ndarray, np.ndarray]:
    """About a hundred blocks of episodes, for a smooth curve: where each begins, and its length."""
    firsts = np.arange(0, episodes, max(episodes // 100, 1))
    return firsts, np.diff(firsts, append=episodes)


def run_batch(batch: Batch, cancelled: Poll = never) -> tuple[int, Tally]:
    with np.errstate(over="ignore", invalid="ignore"):  # values may be on their way to diverging
        return batch.place, _Runner(batch, cancelled).tally()


class _Runner:
    def __init__(self, batch: Batch, cancelled: Poll) -> None:
        study, setup = batch.study, batch.study.entrants[0].setup
        self.study, self.setup, self.cancelled = study, setup, cancelled
        self.world, self.reference, self.episodes = study.world, batch.reference, setup.episodes
        self.seeds = [setup.seed + run for run in batch.runs]
        measures = study.measures_of(setup)
        self.read_at = {it: study.episodes_read(setup, it) for it in measures if it in FROM_TABLES}
        pages = min(self.episodes, max(1, ALBUM_ENTRIES // study.entries(setup)))
        self.learner = Learner(self.world, setup, album_pages=pages if self.read_at else 0)
        self.late = self.episodes * 9 // 10  # the episodes before the last tenth
        self.early_visits = np.zeros_like(self.learner.agent.visits)
        self.stretch = 64  # steps; it adapts, since one step can cost a million times another

        self.curves = {it: np.zeros((len(self.seeds), study.points(setup, it))) for it in measures}
        self.starts = self.world.starts
        if "bias-variance" in measures and self.reference:
            self.counted = self.world.acts[:, None] & np.isfinite(self.reference.table)
            shape = (*self.curves["bias-variance"].shape, self.counted.sum())
            self.curves["bias-variance"] = np.zeros(shape)

    def tally(self) -> Tally:
        agent, diverged = self.learner.agent, []
        seeds: list[int] = []
        tables, visits = np.zeros((len(self.seeds), *agent.Q.shape)), np.zeros_like(agent.visits)
        for seed in self.seeds:
            self.learner.restart(seed)
            if self._run(row := len(seeds)):
                seeds.append(seed)
                tables[row] = agent.Q
                visits += agent.visits - self.early_visits
            else:
                diverged.append(seed)
        tables = tables[: len(seeds)]
        curves = {measure: rows[: len(seeds)] for measure, rows in self.curves.items()}
        if "total-steps" in curves:
            curves["total-steps"] = curves["steps"].cumsum(axis=1)
        firsts, lengths = blocks(self.episodes)
        return Tally(
            {measure: Moments.of(rows) for measure, rows in curves.items()},
            {it: Moments.of(np.add.reduceat(curves[it], firsts, axis=1) / lengths) for it in NOISY},
            {"seed": np.array(seeds, np.int64), **self._scores(curves), **self._verdicts(tables)},
            tuple(diverged),
            tables.sum(axis=0),
            even_policy(greedy_mask(tables)).sum(axis=0),
            visits,
        )

    def _run(self, row: int) -> bool:
        """Fills a row of each curve, unless the values diverge."""
        learner, episodes = self.learner, self.episodes
        leg = len(learner.album) or episodes
        for first in range(0, episodes, leg):
            last = min(first + leg, episodes)
            if first <= self.late < last:
                self._advance_to(self.late)
                self.early_visits[...] = learner.agent.visits
            self._advance_to(last)
            if learner.status == Status.DIVERGED:
                return False
            for measure, read_at in self.read_at.items():
                low, high = read_at.searchsorted((first, last), "right")
                if low < high:
                    tables = learner.album[read_at[low:high] - first - 1]
                    self.curves[measure][row, low:high] = self._measured(measure, tables)
        self.curves["return"][row] = learner.curves.returns[:episodes]
        self.curves["steps"][row] = learner.curves.lengths[:episodes]
        return True

    def _advance_to(self, episode: int) -> None:
        learner = self.learner
        while True:
            stop_if(self.cancelled)
            began, t_end = time.perf_counter(), learner.t + self.stretch
            learner.advance(t_end, episode)
            if learner.episodes == episode or learner.status != Status.RUNNING:
                return
            if learner.t == t_end:
                pace = STRETCH_SECONDS / max(time.perf_counter() - began, STRETCH_SECONDS / 16)
                self.stretch = math.ceil(self.stretch * pace)

    def _measured(self, measure: Measure, tables: np.ndarray) -> np.ndarray:
        if measure == "start-value":
            return tables[:, self.starts].max(axis=2).mean(axis=1)
        if measure == "greedy-return":
            policies = even_policy(greedy_mask(tables))
            return true_returns(self.world, policies, self.setup.max_steps, self.cancelled)
        assert self.reference is not None
        if measure == "rms-error":
            return self.reference.rms_error(tables)
        return tables[:, self.counted] - self.reference.table[self.counted]

    def _verdicts(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        if not self.study.verdicts or self.reference is None:
            return {}
        verdicts = {"last rms-error": self.reference.rms_error(tables)}
        if self.setup.method.learns_q:
            verdicts["last greedy-return"] = self._measured("greedy-return", tables)
            optimal, loops = verdicts["optimal"], verdicts["loops"] = np.zeros((2, len(tables)))
            for row, table in enumerate(tables):
                stop_if(self.cancelled)
                optimal[row] = self.reference.is_optimal(table)
                loops[row] = policy_loops(self.world, greedy_mask(table))
        return verdicts

    def _scores(self, curves: dict[Measure, np.ndarray]) -> dict[str, np.ndarray]:
        """Each run's mean over all its episodes, and over the last tenth."""
        scores: dict[str, np.ndarray] = {}
        for measure, rows in curves.items():
            if measure == "total-steps":
                scores[measure] = rows[:, -1].copy()
            elif measure != "bias-variance":
                scores[measure] = rows.mean(axis=1)
        return scores | {f"late {it}": curves[it][:, self.late :].mean(axis=1) for it in NOISY}
