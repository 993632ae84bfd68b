"""What a comparison has found so far. Nothing here changes, so any thread may read it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from gridlab.analysis.experiment import Measure
from gridlab.analysis.reference import Reference, start_value
from gridlab.analysis.statistics import Interval, MeanAndVariance, share_interval
from gridlab.analysis.study import Study
from gridlab.analysis.sweeps import Variant
from gridlab.analysis.tally import SolvedStretch, Tally, blocks
from gridlab.analysis.titles import setting_text
from gridlab.errors import InputError
from gridlab.language import format_number, tr
from gridlab.methods.exact.routes import Leg, likeliest_route
from gridlab.methods.parameters import Value
from gridlab.methods.policies import Mask, greedy_mask
from gridlab.methods.setup import Setup
from gridlab.world.mdp import MDP

_HIGHER_IS_BETTER: tuple[Measure, ...] = (
    "return",
    "greedy-return",
    "total-reward",
    "total-episodes",
)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Of one agent, or in a sweep of one agent at one value."""

    study: Study
    variant: Variant
    tally: Tally

    def __repr__(self) -> str:
        key, name = ("total-reward", "total reward") if self.study.steps else ("return", "return")
        mean = format_number(float(self.score(key).mean))
        return f"<Result of {self.title}: {self.runs} runs, mean {name} {mean}>"

    @property
    def label(self) -> str:
        return self.variant.label

    @property
    def value(self) -> Value:
        return self.variant.value

    @property
    def by_value(self) -> Value:
        return self.variant.by_value

    @property
    def setup(self) -> Setup:
        return self.variant.setup

    @property
    def color(self) -> int:
        return self.variant.curve

    @property
    def title(self) -> str:
        study = self.study
        title = study.curve_titles[self.variant.curve].text
        if self.value is None:
            return title
        return f"{title}, {setting_text(str(study.over), self.value, study.world)}"

    @cached_property
    def stretches(self) -> list[SolvedStretch]:
        """Those that most runs went through, each from its median start."""
        first, *later = self.tally.stretches
        starts = np.median(self.tally.changed_at, axis=0).tolist() if later else []
        moved = (it._replace(start=start) for it, start in zip(later, starts, strict=False))
        return [first, *(it for it in moved if np.isfinite(it.start))]

    @property
    def last_world(self) -> MDP:
        return self.stretches[-1].world

    @property
    def reference(self) -> Reference | None:
        """The exact answer in the last world, if it was computed."""
        return self.stretches[-1].reference

    @property
    def by_run(self) -> dict[str, np.ndarray]:
        return self.tally.by_run

    @property
    def runs(self) -> int:
        """Those that count in the means."""
        return len(self.by_run["seed"])

    @property
    def diverged(self) -> tuple[int, ...]:
        """The seeds of the runs that were left out."""
        return self.tally.diverged

    @property
    def mean_returns(self) -> np.ndarray:
        return self.moments("return").mean

    @property
    def mean_steps(self) -> np.ndarray:
        return self.moments("steps").mean

    @property
    def mean_rms_error(self) -> np.ndarray:
        return self.moments("rms-error").mean

    @property
    def mean_total_reward(self) -> np.ndarray:
        return self.moments("total-reward").mean

    def has(self, measure: Measure) -> bool:
        return measure in self.tally.curves

    def moments(self, measure: Measure) -> MeanAndVariance:
        if not self.has(measure):
            raise InputError(
                tr("{measure} was not measured for {label}", measure=measure, label=self.label)
            )
        return self.tally.curves[measure]

    def episodes(self, measure: Measure) -> np.ndarray:
        """Those after which the measure was read, counting from 1. In runs of steps, the steps."""
        return self.study.read_at(self.variant, measure)

    def curve(self, measure: Measure) -> Interval:
        return self.moments(measure).interval

    def smoothed(self, measure: Measure) -> tuple[np.ndarray, Interval]:
        """Return or steps in blocks of episodes: each block's middle, and the curve there."""
        firsts, lengths = blocks(self.setup.episodes)
        return firsts + (lengths + 1) / 2, self.tally.blocks[measure].interval

    @cached_property
    def bias_variance(self) -> tuple[np.ndarray, np.ndarray]:
        """Bias² and variance over seeds, each a mean over the table's entries."""
        errors = self.moments("bias-variance")
        entries = errors.total.shape[1] or np.nan
        return np.square(errors.mean).sum(axis=1) / entries, errors.variance.sum(axis=1) / entries

    def score(self, key: str) -> Interval:
        """The mean over runs of one of the numbers in `by_run`."""
        numbers = self.by_run[key]
        return (
            share_interval(numbers)
            if key in ("optimal", "loops")
            else MeanAndVariance.of(numbers).interval
        )

    @property
    def table(self) -> np.ndarray:
        """The mean of the runs' last tables."""
        return self.tally.tables / (self.runs or np.nan)

    @property
    def policy(self) -> Mask | None:
        """In each state, the actions that ended up greedy in the most runs."""
        if not self.setup.method.learns_q:
            return None
        votes = self.tally.votes.round(6)  # thirds of a vote leave rounding behind
        return greedy_mask(votes) & self.last_world.allowed

    @cached_property
    def route(self) -> list[Leg]:
        """The likeliest way that `policy` leads, for as long as it prefers some action."""
        if not self.runs or (arrows := self.policy) is None:
            return []
        legs = likeliest_route(self.last_world, arrows)
        is_undecided = (arrows == self.last_world.allowed).all(axis=1) & (arrows.sum(axis=1) > 1)
        return list(takewhile(lambda leg: not is_undecided[leg.state], legs))


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    study: Study
    agents: tuple[Result, ...]  # in a sweep, each agent at each value

    def __repr__(self) -> str:
        study = self.study
        name = f" on {study.world.name!r}" if study.world.name else ""
        swept = f" over {study.over}" if study.over else ""
        agents = "; ".join(study.titles[:8]) + "; …" * (len(study.curve_titles) > 8)
        return f"<Comparison{name}{swept}: {agents}. {study.runs} runs of {study.length_text}>"

    def __getitem__(self, which: int | str) -> Result:
        """By place, or by label."""
        if not isinstance(which, str):
            return self.agents[which]
        found = [result for result in self.agents if result.label == which]
        if len(found) != 1:
            raise KeyError(which)
        return found[0]

    def __len__(self) -> int:
        return len(self.agents)

    @property
    def progress(self) -> float:
        done = sum(result.runs + len(result.diverged) for result in self.agents)
        return done / (self.study.runs * len(self.study.variants))

    @cached_property
    def by_curve(self) -> list[list[Result]]:
        """For each curve, its result at each value."""
        groups: dict[int, list[Result]] = {}
        for result in self.agents:
            groups.setdefault(result.variant.curve, []).append(result)
        return list(groups.values())

    def best(self, measure: Measure) -> list[Result]:
        """Each curve at the value where it does best."""
        return [best_of(group, measure) for group in self.by_curve]

    def at(self, value: Value) -> "Comparison":
        """Only the results at one value of the sweep, and the baselines."""
        return Comparison(self.study, tuple(it for it in self.agents if it.value in (value, None)))


def best_of(results: list[Result], measure: Measure) -> Result:
    """The result in which the fewest runs diverged, and of those the best on the measure. The best
    estimate is the one nearest to the exact value. In a sweep of the world it is simply the last
    result, since a higher score there only means an easier world."""
    if results[0].study.sweeps_the_world:
        return results[-1]
    return min(results, key=lambda it: _badness(it, measure)) if results[1:] else results[0]


def _badness(result: Result, measure: Measure) -> tuple[float, float]:
    if not (result.runs and result.has(measure)):
        return np.inf, 0
    if measure == "bias-variance":
        badness = float(np.sum(result.bias_variance, axis=0).mean())
    elif measure in ("start-value", "first-action"):
        badness = abs(result.by_run[measure].mean() - exact_level(result.stretches[-1], measure))
    else:
        badness = result.by_run[measure].mean() * (-1 if measure in _HIGHER_IS_BETTER else 1)
    return len(result.diverged) / result.runs, badness


def exact_level(stretch: SolvedStretch, measure: Measure) -> float:
    """What the exact answer scores on a measure. NaN where there is no such thing."""
    if (reference := stretch.reference) is None:
        return np.nan
    if measure in ("return", "greedy-return"):
        return reference.optimal_return
    if measure == "steps":
        return reference.optimal_steps or np.nan
    if measure == "start-value":
        return start_value(stretch.world, reference.table)
    return stretch.first_action_share if measure == "first-action" else np.nan
