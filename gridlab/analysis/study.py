"""A comparison before it is run: checked, and spelt out agent by agent and value by value."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gridlab.analysis.experiment import (
    MAX_RUNS,
    MAX_SEED,
    MEASURE_TITLES,
    PER_EPISODE,
    Experiment,
    Measure,
    can_measure,
)
from gridlab.analysis.sweeps import Variant, read_sweep, swept, with_rules
from gridlab.analysis.titles import AgentTitle, shared_texts, titles
from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import tr
from gridlab.methods.parameters import MAX_EPISODES, Parameter, Value
from gridlab.methods.setup import Setup, share_parameters
from gridlab.world.mdp import MDP

MAX_NUMBERS_KEPT = 32_000_000  # each with its spread: half a gigabyte
COSTLY_POINTS = 100
POINTS_IN_STEPS = 300

_RUNS = Parameter("runs", "", "", "", 100, (1, MAX_RUNS), whole=True)
_STEPS = Parameter("steps", "", "", "", None, (1, MAX_EPISODES), whole=True, optional=True)


@dataclass(frozen=True)
class Study:
    """Make one with `Study.of` or `Study.from_file`, which check what they are given."""

    world: MDP  # before any sweep changes its rules
    variants: tuple[Variant, ...]
    runs: int
    steps: int | None  # the length of a run, where it is not counted in episodes
    measure: Measure  # the one to show first
    measures: frozenset[Measure]
    verdicts: bool  # whether each run's last table is held against the exact answer
    over: str | None = None
    values: tuple[Value, ...] = ()
    by: str | None = None
    by_values: tuple[Value, ...] = ()
    action: str = ""  # the name of the one that "first-action" counts

    @classmethod
    def of(
        cls,
        world: MDP,
        agents: Sequence[Setup],
        runs: object,
        shared: Mapping[str, object],
        measures: Iterable[str] = (),
        verdicts: bool = True,
        *,
        steps: object = None,
        over: str | None = None,
        values: Sequence[object] = (),
        by: str | None = None,
        by_values: Sequence[object] = (),
        action: object = None,
    ) -> Self:
        """`shared` holds parameters for every agent that has them, and rules for the world."""
        if not agents:
            raise InputError(tr("There is no agent to compare"))
        for agent in agents:
            agent.method.family.require("compare")
        world = with_rules(world, {key: shared[key] for key in shared if key in world.rules})
        setups = share_parameters(
            agents, {key: shared[key] for key in shared if key not in world.rules}
        )
        plain = [Variant(i, i, it.label, setups[i], world) for i, it in enumerate(agents)]
        sweeps = (*read_sweep(over, values, world), *read_sweep(by, by_values, world))
        count, length = int(_RUNS.read(runs) or 0), int(_STEPS.read(steps) or 0) or None
        always = ("total-reward", "total-episodes") if length else PER_EPISODE
        wanted = [_read_measure_of(name, bool(length)) for name in (*measures, *always)]
        variants = swept(plain, *sweeps)
        study = cls(world, variants, count, length, wanted[0], frozenset(wanted), verdicts, *sweeps)
        if "first-action" in wanted:
            study = replace(study, action=_read_action(world, action))
        study._check_size()
        for variant in variants:
            variant.setup.check(variant.world)
            if variant.setup.seed > MAX_SEED:
                raise InputError(tr("The first seed must be at most {most:,}", most=MAX_SEED))
        return study

    @classmethod
    def from_file(cls, world: MDP, agents: Sequence[Setup], experiment: Experiment) -> Self:
        """An agent's own episodes and seed are for the Learn view. Here the experiment's hold."""
        if world.fault:
            raise InputError(tr("It cannot run yet. {fault}", fault=world.fault))
        shared = {"episodes": experiment.episodes, "seed": experiment.seed}
        return cls.of(
            world,
            [without(agent, shared) for agent in agents],
            experiment.runs,
            shared,
            [experiment.shown_measure],
            verdicts=experiment.over is None,
            **experiment.model_dump(
                include={"steps", "over", "values", "by", "by_values", "action"}
            ),
        )

    @property
    def titles(self) -> list[str]:
        """One for each curve."""
        return [title.text for title in self.curve_titles]

    @property
    def sweeps_the_world(self) -> bool:
        """Whether a rule of the world runs along the plot."""
        return self.over in self.world.rules

    def measure_title(self, measure: Measure) -> str:
        if measure == "first-action" and self.action:
            return tr("Share of episodes that begin with {action}", action=self.action)
        return tr(MEASURE_TITLES[measure])

    @property
    def shared_text(self) -> str:
        """What the titles leave out, since it holds for every curve."""
        setups = [variant.setup for variant in self.variants]
        method = [] if self.curve_titles[0].method else [tr(setups[0].method.title)]
        return ", ".join(method + shared_texts(self.world, setups, [self.over]))

    @cached_property
    def curve_titles(self) -> list[AgentTitle]:
        curves = {variant.curve: variant for variant in self.variants}.values()
        rules = [{str(self.by): it.by_value} for it in curves if self.by in self.world.rules]
        return titles(self.world, [it.setup for it in curves], [self.over], rules)

    @property
    def length_text(self) -> str:
        if self.steps:
            return tr("1 step") if self.steps == 1 else tr("{count:,} steps", count=self.steps)
        counts = dict.fromkeys(f"{variant.setup.episodes:,}" for variant in self.variants)
        if list(counts) == ["1"]:
            return tr("1 episode")
        return tr("{count} episodes", count=tr(" or ").join(counts))

    def length(self, variant: Variant) -> int:
        """Of each run, in steps or else in episodes."""
        return self.steps or variant.setup.episodes

    def measures_of(self, variant: Variant) -> list[Measure]:
        """Prediction has no greedy policy."""
        lacking = () if variant.setup.method.learns_q else ("greedy-return",)
        return [it for it in MEASURE_TITLES if it in self.measures and it not in lacking]

    def check_shown(self) -> None:
        if not any(self.measure in self.measures_of(variant) for variant in self.variants):
            raise InputError(tr("Prediction has no greedy policy. Choose another measure."))

    def points(self, variant: Variant, measure: Measure) -> int:
        """How many times in a run a measure is read."""
        length = self.length(variant)
        if measure in ("greedy-return", "bias-variance"):
            return min(length, COSTLY_POINTS, max(10, 1_000_000 // table_entries(variant)))
        return min(length, POINTS_IN_STEPS) if self.steps else length

    def read_at(self, variant: Variant, measure: Measure) -> np.ndarray:
        """After which steps or episodes that is, counting from 1. The last is always among them."""
        points = self.points(variant, measure)
        return np.arange(1, points + 1) * self.length(variant) // points

    def _check_size(self) -> None:
        kept, stretches = 0, len(self.world.stretches())
        for variant in self.variants:
            kept += (1 + stretches) * variant.world.allowed.size + (7 + stretches) * self.runs
            for measure in self.measures_of(variant):
                width = table_entries(variant) if measure == "bias-variance" else 1
                kept += width * self.points(variant, measure)
        if kept > MAX_NUMBERS_KEPT:
            raise InputError(
                tr("The results would not fit in memory. Use fewer agents, values or episodes.")
            )


def table_entries(variant: Variant) -> int:
    world = variant.world
    return world.size * (len(world.actions) if variant.setup.method.learns_q else 1)


def read_measure(name: str) -> Measure:
    for measure in MEASURE_TITLES:
        if measure == str(name).strip().lower().replace("_", "-"):
            return measure
    hint = suggestion(str(name), MEASURE_TITLES)
    raise InputError(tr("Unknown measure {name}. {hint}", name=quoted(name), hint=hint))


def without(setup: Setup, keys: Iterable[str]) -> Setup:
    return Setup(setup.algorithm, tuple(item for item in setup.chosen if item[0] not in keys))


def _read_measure_of(name: str, in_steps: bool) -> Measure:
    measure = read_measure(name)
    if can_measure(measure, in_steps):
        return measure
    if in_steps:
        raise InputError(
            tr(
                "{measure} needs runs counted in episodes. In steps, use total-reward.",
                measure=measure,
            )
        )
    raise InputError(tr("{measure} needs runs counted in steps", measure=measure))


def first_actions(world: MDP) -> list[str]:
    """The names of those with which an episode can begin."""
    at_a_start = np.flatnonzero(world.allowed[world.starts].any(axis=0))
    return [world.actions[action].name for action in at_a_start]


def _read_action(world: MDP, name: object) -> str:
    names = first_actions(world)
    if name is None:
        return names[0]
    if (typed := str(name).strip().replace("−", "-")) not in names:
        hint = suggestion(typed, names)
        raise InputError(tr("No start has the action {name}. {hint}", name=quoted(name), hint=hint))
    return typed
