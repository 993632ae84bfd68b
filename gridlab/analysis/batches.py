"""A few runs of one variant, reduced to a tally. This is the work that an executor is given."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from gridlab.analysis.experiment import FROM_TABLES, PER_EPISODE, TOTALS, Measure
from gridlab.analysis.outcomes import mean_over_starts
from gridlab.analysis.reference import Reference, reference
from gridlab.analysis.statistics import MeanAndVariance
from gridlab.analysis.study import Study, table_entries
from gridlab.analysis.tally import SolvedStretch, Tally, blocks
from gridlab.engine.learner import NEVER, Learner
from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.methods.exact.returns import true_returns
from gridlab.methods.exact.routes import policy_loops
from gridlab.methods.policies import even_policy, greedy_mask
from gridlab.methods.records import Status
from gridlab.world.mdp import MDP

ENTRIES_KEPT = 250_000  # of the tables that wait to be measured
POINTS_KEPT = 90_000  # of each measure, in a batch
TALLY_RUNS = 10  # as many runs take the room of a batch's means and variances

References = dict[MDP, Reference]  # for each stretch; empty if no exact answer is wanted


class Batch(NamedTuple):
    study: Study  # with only this batch's variant, so that little has to be sent
    place: int  # of that variant in the whole study
    runs: range
    references: References


def batches(study: Study, references: Sequence[References]) -> Iterator[Batch]:
    """The variants take turns, so that all curves fill in together. The sizes do not depend on
    who does the work, so neither does the rounding of any sum."""

    def of(place: int) -> Iterator[Batch]:
        variant = study.variants[place]
        alone = replace(study, variants=(variant,), values=(), by_values=())
        effort = 5_000_000 if study.measures & FROM_TABLES else 20_000_000
        affordable = effort // (study.length(variant) * (study.world.size + 100))
        fitting = POINTS_KEPT // study.length(variant) - TALLY_RUNS
        size = max(1, min(affordable, fitting, math.ceil(study.runs / 2), 250))
        for first in range(0, study.runs, size):
            yield Batch(alone, place, range(study.runs)[first : first + size], references[place])

    for turn in zip_longest(*map(of, range(len(study.variants)))):
        yield from filter(None, turn)


def run_batch(batch: Batch, cancelled: Poll = never) -> tuple[int, Tally]:
    with np.errstate(over="ignore", invalid="ignore"):  # values may be on their way to diverging
        return batch.place, _Runner(batch, cancelled).tally()


class _Runner:
    """One learner takes each seed in turn, and fills a row of each curve."""

    def __init__(self, batch: Batch, cancelled: Poll) -> None:
        self.study, self.cancelled = batch.study, cancelled
        study, variant = batch.study, batch.study.variants[0]
        self.variant, self.setup, self.references = variant, variant.setup, dict(batch.references)
        self.seeds = (self.setup.seed + np.array(batch.runs)).tolist()
        self.length = study.length(variant)
        self.late = self.length * 9 // 10  # the steps or episodes before the last tenth
        self.poll = partial(stop_if, cancelled)

        self.read_at = {it: study.read_at(variant, it) for it in study.measures_of(variant)}
        self.curves = {it: np.zeros((len(self.seeds), len(at))) for it, at in self.read_at.items()}
        self.from_tables = [it for it in self.read_at if it in FROM_TABLES]
        if "bias-variance" in self.curves:
            known = [it.is_known for it in self.references.values()]
            self.counted = np.all(known, axis=0)
            shape = (*self.curves["bias-variance"].shape, self.counted.sum())
            self.curves["bias-variance"] = np.zeros(shape)

        self.kept = min(self.length, max(1, ENTRIES_KEPT // table_entries(variant)))
        by_kernel = self.kept if self.from_tables and not study.steps else 0
        self.learner = Learner(variant.world, self.setup, kept_tables=by_kernel)
        self.late_rewards = np.zeros(len(self.seeds))
        names = [action.name for action in variant.world.actions]
        self.action = names.index(study.action) if study.action in names else -1
        self.first_stretch, self.first_change = self._stretch(0), variant.world.next_change
        self.stretches, self.next_change = [self.first_stretch], self.first_change

    def tally(self) -> Tally:
        learner, run = self.learner, self._run_steps if self.study.steps else self._run_episodes
        seeds: list[int] = []
        diverged: list[int] = []
        histories: list[list[SolvedStretch]] = []
        tables = np.zeros((len(self.seeds), *learner.agent.Q.shape))
        for seed in self.seeds:
            learner.restart(seed)
            self.stretches, self.next_change = [self.first_stretch], self.first_change
            if not run(row := len(seeds)):
                diverged.append(seed)
                continue
            seeds.append(seed)
            histories.append(self.stretches)
            tables[row] = learner.agent.Q

        tables = tables[: len(seeds)]
        curves = {measure: rows[: len(seeds)] for measure, rows in self.curves.items()}
        in_blocks = {}
        if not self.study.steps:
            firsts, lengths = blocks(self.length)
            for each, total in zip(PER_EPISODE, TOTALS, strict=False):
                in_blocks[each] = MeanAndVariance.of(
                    np.add.reduceat(curves[each], firsts, 1) / lengths
                )
                if total in curves:
                    curves[total] = curves[each].cumsum(axis=1)
        changed_at = np.full((len(seeds), len(self.variant.world.stretches()) - 1), np.inf)
        for starts, history in zip(changed_at if changed_at.size else (), histories, strict=False):
            starts[: len(history) - 1] = [stretch.start for stretch in history[1:]]
        longest = max(histories or [[self.first_stretch]], key=len)
        verdicts = self._verdicts(tables, [history[-1] for history in histories])
        return Tally(
            {measure: MeanAndVariance.of(rows) for measure, rows in curves.items()},
            in_blocks,
            {"seed": np.array(seeds, np.int64), **self._scores(curves), **verdicts},
            tuple(diverged),
            tables.sum(axis=0),
            even_policy(greedy_mask(tables)).sum(axis=0),
            tuple(longest),
            changed_at,
        )

    def _run_episodes(self, row: int) -> bool:
        """False if the values diverge."""
        learner, episodes = self.learner, self.length
        leg = len(learner.tables) or episodes
        for first in range(0, episodes, leg):
            last = min(first + leg, episodes)
            self._run_to(NEVER, last)
            if learner.status == Status.DIVERGED:
                return False
            if self.from_tables:
                self._measure_tables(row, np.arange(first, last) + 1, learner.tables)
        self.curves["return"][row] = learner.curves.returns[:episodes]
        self.curves["steps"][row] = learner.curves.lengths[:episodes]
        if self.study.action:
            self.curves["first-action"][row] = (
                learner.curves.first_actions[:episodes] == self.action
            )
        return True

    def _run_steps(self, row: int) -> bool:
        learner, totals = self.learner, {}
        stops = np.unique(np.concatenate([[self.late], *self.read_at.values()]))
        for leg in np.split(stops, range(self.kept, len(stops), self.kept)):
            tables = []
            for step in leg.tolist():
                self._run_to(step, NEVER)
                totals[step] = learner.total_reward, learner.episodes
                if self.from_tables:
                    tables.append(learner.agent.Q.copy())
            if learner.status == Status.DIVERGED:
                return False
            self._measure_tables(row, leg, np.array(tables))
        read = np.array([totals[step] for step in self.read_at["total-reward"].tolist()])
        self.curves["total-reward"][row], self.curves["total-episodes"][row] = read.T
        self.late_rewards[row] = totals[self.length][0] - totals[self.late][0]
        return True

    def _run_to(self, t_end: int, episode_end: int) -> None:
        """Makes each scheduled change as the run leaves its moment, just as an edit would."""
        learner = self.learner
        while True:
            step, episode = self.next_change
            learner.run_to(min(t_end, step), min(episode_end, episode), self.poll)
            if step == episode == NEVER or not learner.is_short_of(t_end, episode_end):
                return
            learner.change(learner.world.after(learner.t, learner.episodes), self.setup)
            self.next_change = learner.world.next_change
            self.stretches.append(
                self._stretch(learner.t if self.study.steps else learner.episodes)
            )

    def _stretch(self, start: int) -> SolvedStretch:
        world = self.learner.world.without_schedule()
        if self.references and world not in self.references:
            # Changes by step and by episode can meet in an order that nobody foresaw.
            self.references[world] = reference(world, self.setup, self.cancelled)
        exact, share = self.references.get(world), np.nan
        if exact and exact.behaviour is not None and self.action >= 0:
            share = mean_over_starts(world, exact.behaviour[:, self.action])
        return SolvedStretch(world, exact, start, share)

    def _measure_tables(self, row: int, moments: np.ndarray, tables: np.ndarray) -> None:
        """`tables` are those after the steps or episodes `moments`. Each is held against the
        world as it was then."""
        before, last = moments[0] - 1, moments[-1]
        edges = [min(max(stretch.start, before), last) for stretch in self.stretches] + [last]
        for measure in self.from_tables:
            read_at = self.read_at[measure]
            spans = pairwise(read_at.searchsorted(edges, "right"))
            for stretch, (low, high) in zip(self.stretches, spans, strict=True):
                if low < high:
                    read = tables[moments.searchsorted(read_at[low:high])]
                    self.curves[measure][row, low:high] = self._measured(measure, read, stretch)

    def _measured(self, measure: Measure, tables: np.ndarray, stretch: SolvedStretch) -> np.ndarray:
        world, exact = stretch.world, stretch.reference
        if measure == "start-value":
            return tables[:, world.starts].max(axis=2) @ world.start_chances
        if measure == "greedy-return":
            policies = even_policy(greedy_mask(tables))
            return true_returns(world, policies, self.setup.max_steps, self.cancelled)
        assert exact is not None
        if measure == "rms-error":
            return exact.rms_error(tables)
        return tables[:, self.counted] - exact.table[self.counted]

    def _verdicts(self, tables: np.ndarray, endings: list[SolvedStretch]) -> dict[str, np.ndarray]:
        """Each run's last table, in the world in which that run ended."""
        if not self.study.verdicts:
            return {}
        controls = self.setup.method.learns_q
        measures: list[Measure] = ["rms-error", "greedy-return"] if controls else ["rms-error"]
        keys = [f"last {measure}" for measure in measures] + ["optimal", "loops"] * controls
        verdicts = {key: np.zeros(len(tables)) for key in keys}
        for ending in {stretch.world: stretch for stretch in endings}.values():
            assert ending.reference is not None
            rows = [row for row, it in enumerate(endings) if it.reference is ending.reference]
            for measure in measures:
                verdicts[f"last {measure}"][rows] = self._measured(measure, tables[rows], ending)
            for row in rows if controls else ():
                self.poll()
                verdicts["optimal"][row] = ending.reference.is_optimal(tables[row])
                verdicts["loops"][row] = policy_loops(ending.world, greedy_mask(tables[row]))
        return verdicts

    def _scores(self, curves: dict[Measure, np.ndarray]) -> dict[str, np.ndarray]:
        """Each run's totals, and its means over the whole run and over the last tenth."""
        scores: dict[str, np.ndarray] = {
            measure: rows[:, -1].copy() if measure in TOTALS else rows.mean(axis=1)
            for measure, rows in curves.items()
            if measure != "bias-variance"
        }
        if self.study.steps:
            late_rewards = self.late_rewards[: len(scores["total-reward"])]
            return scores | {"late reward": late_rewards / (self.length - self.late)}
        lately = (it for it in (*PER_EPISODE, "first-action") if it in curves)
        return scores | {f"late {it}": curves[it][:, self.late :].mean(axis=1) for it in lately}
