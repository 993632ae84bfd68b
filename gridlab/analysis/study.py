"""A comparison before it is run: checked, and spelt out agent by agent and value by value."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gridlab.analysis.experiment import (
    MAX_RUNS,
    MAX_SEED,
    MAX_SWEEP_VALUES,
    MEASURE_TITLES,
    Experiment,
    Measure,
)
from gridlab.analysis.titles import titles
from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import tr
from gridlab.methods.parameters import PARAMETERS, Parameter, Value
from gridlab.methods.setup import Setup, find_key, share_parameters
from gridlab.world import World

MAX_ENTRANTS = 1000
MAX_NUMBERS_KEPT = 32_000_000  # each with its spread: half a gigabyte
COSTLY_POINTS = 100

_RUNS = Parameter("runs", "", "", "", 100, (1, MAX_RUNS), whole=True)


class Entrant(NamedTuple):
    """An agent, or in a sweep an agent at one value."""

    agent: int  # its place among the agents
    label: str  # as it was given: "sarsa:alpha=0.5"
    setup: Setup  # with the episodes, and the first run's seed
    value: Value = None  # None where it is not swept


@dataclass(frozen=True)
class Study:
    """Make one with `Study.of` or `Study.from_file`, which check what they are given."""

    world: World
    entrants: tuple[Entrant, ...]
    runs: int
    measures: frozenset[Measure]
    verdicts: bool  # whether each run's last table is held against the exact answer
    over: str | None = None
    values: tuple[Value, ...] = ()

    @classmethod
    def of(
        cls,
        world: World,
        agents: Sequence[Setup],
        runs: object,
        shared: Mapping[str, object],
        measures: Iterable[str] = (),
        verdicts: bool = True,
        over: str | None = None,
        values: Sequence[object] = (),
    ) -> Self:
        _check_agents(agents)
        setups = share_parameters(agents, shared)
        entrants = [Entrant(i, it.label, setups[i]) for i, it in enumerate(agents)]
        swept: tuple[Value, ...] = ()
        if over is not None:
            over, swept = read_sweep(over, values)
            _check_count(len(agents) * len(swept))
            entrants = [each for it in entrants for each in _at_each_value(it, over, swept)]
            _check_effect(world, entrants, over)
        elif values:
            raise InputError(tr("There are values, but no parameter to sweep over"))
        wanted = frozenset(map(read_measure, ("return", "steps", *measures)))
        count = int(_RUNS.read(runs) or 0)
        study = cls(world, tuple(entrants), count, wanted, verdicts, over, swept)
        study._check_size()
        for entrant in entrants:
            entrant.setup.check(world)
            if entrant.setup.seed > MAX_SEED:
                raise InputError(tr("The first seed must be at most {most:,}", most=MAX_SEED))
        return study

    @classmethod
    def from_file(
        cls,
        world: World,
        agents: Sequence[Setup],
        experiment: Experiment,
        measures: Iterable[str] = (),
    ) -> Self:
        """An agent's own episodes and seed are for the Learn view. Here the experiment's hold."""
        shared = {"episodes": experiment.episodes, "seed": experiment.seed}
        agents = [without(agent, shared) for agent in agents]
        sweep = experiment.over, experiment.values
        measures = (experiment.measure, *measures)
        verdicts = experiment.over is None
        return cls.of(world, agents, experiment.runs, shared, measures, verdicts, *sweep)

    @cached_property
    def titles(self) -> list[str]:
        """One for each agent, to be read on a plot."""
        agents = {entrant.agent: entrant.setup for entrant in self.entrants}
        return titles(self.world, list(agents.values()), self.over)

    def measures_of(self, setup: Setup) -> list[Measure]:
        """Prediction has no greedy policy."""
        lacking = () if setup.method.learns_q else ("greedy-return",)
        return [it for it in MEASURE_TITLES if it in self.measures and it not in lacking]

    def check_shown(self, measure: Measure) -> None:
        if not any(measure in self.measures_of(entrant.setup) for entrant in self.entrants):
            raise InputError(tr("Prediction has no greedy policy. Choose another measure."))

    def entries(self, setup: Setup) -> int:
        return self.world.size * (len(self.world.actions) if setup.method.learns_q else 1)

    def points(self, setup: Setup, measure: Measure) -> int:
        """At how many episodes' ends a measure is read."""
        if measure not in ("greedy-return", "bias-variance"):
            return setup.episodes
        return min(setup.episodes, COSTLY_POINTS, max(10, 1_000_000 // self.entries(setup)))

    def episodes_read(self, setup: Setup, measure: Measure) -> np.ndarray:
        """Which ones those are, counting from 1. The last is always among them."""
        points = self.points(setup, measure)
        return np.arange(1, points + 1) * setup.episodes // points

    def _check_size(self) -> None:
        kept = 0
        for setup in (entrant.setup for entrant in self.entrants):
            kept += 2 * self.world.size * len(self.world.actions) + 8 * self.runs
            for measure in self.measures_of(setup):
                width = self.entries(setup) if measure == "bias-variance" else 1
                kept += width * self.points(setup, measure)
        if kept > MAX_NUMBERS_KEPT:
            raise InputError(
                tr("The results would not fit in memory. Use fewer agents, values or episodes.")
            )


def read_measure(name: str) -> Measure:
    for measure in MEASURE_TITLES:
        if measure == str(name).strip().lower().replace("_", "-"):
            return measure
    hint = suggestion(str(name), MEASURE_TITLES)
    raise InputError(tr("Unknown measure {name}. {hint}", name=quoted(name), hint=hint))


def without(setup: Setup, keys: Iterable[str]) -> Setup:
    return Setup(setup.algorithm, tuple(item for item in setup.chosen if item[0] not in keys))


def _check_agents(agents: Sequence[Setup]) -> None:
    if not agents:
        raise InputError(tr("There is no agent to compare"))
    _check_count(len(agents))
    for agent in agents:
        if agent.method.kind == "planning":
            raise InputError(
                tr(
                    "{algorithm} plans with the model, so it has no episodes and no luck to "
                    "compare. Watch it in Learn, or use gridlab train.",
                    algorithm=agent.algorithm,
                )
            )


def _check_count(count: int) -> None:
    if count > MAX_ENTRANTS:
        raise InputError(tr("Agents times values must be at most {most:,}", most=MAX_ENTRANTS))


def read_sweep(over: str, values: Sequence[object]) -> tuple[str, tuple[Value, ...]]:
    key = find_key(str(over).lower())
    if not values:
        raise InputError(tr("Give the values of {key} to sweep over", key=key))
    if len(values) > MAX_SWEEP_VALUES:
        raise InputError(tr("A sweep has at most {most} values", most=MAX_SWEEP_VALUES))
    read = (PARAMETERS[key].read(value) for value in values)
    return key, tuple(dict.fromkeys("none" if value is None else value for value in read))


def _at_each_value(entrant: Entrant, key: str, values: tuple[Value, ...]) -> list[Entrant]:
    """An agent that lacks the parameter is run once, as a baseline."""
    if key not in entrant.setup.method.parameters:
        return [entrant]
    return [entrant._replace(setup=entrant.setup.replace(**{key: it}), value=it) for it in values]


def _check_effect(world: World, entrants: list[Entrant], key: str) -> None:
    swept = [it.setup for it in entrants if it.value is not None]
    if not swept:
        names = ", ".join(it.setup.algorithm for it in entrants)
        raise InputError(tr("{key} is not a parameter of {names}", key=key, names=names))
    if not any(setup.method.parameters[key].applies(setup.values(world)) for setup in swept):
        other = PARAMETERS[key].needs[0]
        raise InputError(tr("{key} has no effect until {other} is changed", key=key, other=other))
