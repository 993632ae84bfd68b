"""Changes that might make a run learn. None is offered before it has been tried on other seeds."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from gridlab.analysis.outcomes import is_random
from gridlab.analysis.why.evidence import Evidence, FailureCause
from gridlab.analysis.why.trials import ENOUGH, SEEDS, OutOfTime, Trials
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.parameters import MAX_STEPS, Value
from gridlab.methods.setup import Setup
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.mdp import MDP

SECONDS = 2.5  # of work, for the whole search
TRIMMING_SECONDS = 1.0
BUDGETS = (100, 500, 2000, 5000, 20_000, 100_000)  # episodes
FADES = "fades"  # stands for a decay of ε that suits the number of episodes

ParameterChange = dict[str, Value]
Idea = tuple[ParameterChange, ...]  # each part may turn out not to be needed


class Remedy(NamedTuple):
    changes: ParameterChange  # none, if starting again after an edit is enough
    setup: Setup  # with those changes
    learned: int  # of SEEDS other seeds

    @property
    def text(self) -> str:
        if not self.changes:
            return tr(
                "Run again from the start as it is now, {n} of {seeds} seeds learn it.",
                n=self.learned,
                seeds=SEEDS,
            )
        *others, last = (_worded(self.setup, key) for key in self.changes)
        changes = tr("{some} and {last}", some=tr(", ").join(others), last=last) if others else last
        return tr(
            "With {changes}, {n} of {seeds} seeds learn it.",
            changes=changes,
            n=self.learned,
            seeds=SEEDS,
        )


def advice(cause: FailureCause, remedy: Remedy | None) -> str:
    if remedy is not None:
        return remedy.text
    if cause.id == "no-route":
        return ""
    return tr("No change that was tried makes it learn on 9 of 10 seeds.")


def find_remedy(
    evidence: Evidence,
    cause: FailureCause,
    first_world: MDP | None = None,
    cancelled: Poll = never,
    seconds: float = SECONDS,
) -> Remedy | None:
    """The smallest change that works for the run's own seed and for nearly all of ten others.
    `first_world` is where a new run begins, if that is not the evidence's world."""
    if cause.id == "no-route":
        return None
    trials = Trials(evidence, first_world or evidence.world, cancelled, seconds)
    return _Search(evidence, trials).best()


class _Search:
    def __init__(self, evidence: Evidence, trials: Trials) -> None:
        self._evidence, self._trials = evidence, trials
        self._promises: dict[str, tuple[float, ...]] = {}

    def best(self) -> Remedy | None:
        evidence, trials = self._evidence, self._trials
        ideas, best = sorted(_ideas(evidence), key=len), None
        spent = max(evidence.setup.episodes, evidence.episodes)
        for episodes in (spent, *(it for it in BUDGETS if it >= 2 * spent)):
            is_last_chance = best is not None
            # Most of the time is saved for the longer runs, which are slower and likelier to work.
            pause_at = trials.seconds_left * (0.8 if episodes < 2000 else 0.55)
            for idea in ideas:
                if trials.seconds_left <= pause_at:
                    break
                remedy = self._remedy(idea, episodes)
                if remedy and trials.is_reliable(remedy.setup):
                    return self._trimmed(idea, episodes, remedy)
                best = best or remedy
            if is_last_chance:
                break
            ideas.sort(key=self._promise, reverse=True)
        return best

    def _trimmed(self, idea: Idea, episodes: int, remedy: Remedy) -> Remedy:
        """The same with fewer parts, if that works too, even if it takes more episodes."""
        self._trials.end_within(TRIMMING_SECONDS)
        for budget in (episodes, *(it for it in BUDGETS if episodes < it <= 10 * episodes)):
            for part in sorted(idea, key=len, reverse=True):
                rest = tuple(other for other in idea if other is not part)
                smaller = self._remedy(rest, budget)
                is_smaller = smaller is not None and len(smaller.changes) < len(remedy.changes)
                if smaller and is_smaller and self._trials.is_reliable(smaller.setup):
                    idea, remedy = rest, smaller
        return remedy

    def _promise(self, idea: Idea) -> tuple[float, ...]:
        """How well its latest trial went. One that has had none gets the benefit of the doubt."""
        return (*self._promises.get(repr(idea), (0.5, 0)), -len(idea))

    def _remedy(self, idea: Idea, episodes: int) -> Remedy | None:
        changes = {key: value for part in idea for key, value in part.items()}
        if changes.get("epsilon_decay") == FADES:
            changes["epsilon_decay"] = max(episodes // 5, 1)
        changes = _news(self._evidence.setup, changes | {"episodes": episodes})
        if not (changes or self._evidence.changes):
            return None  # it would be the very same run
        setup = self._evidence.setup.replace(**changes)
        try:
            learned, self._promises[repr(idea)], _ = self._trials.score(setup)
        except OutOfTime:
            return None
        if learned < ENOUGH:
            return None
        return Remedy({key: setup[key] for key in changes}, setup, learned)


def _ideas(run: Evidence) -> Iterator[Idea]:
    """Each changes at most one of a kind: the first values, exploring, the step size, and so on."""
    setup, method, standard = run.setup, run.method, run.standard
    by_chance, values = is_random(run.world), standard.optimum.values[run.world.has_actions]
    values = values[np.isfinite(values)]
    averaging: ParameterChange = {"alpha": 1, "alpha_decay": 0.6}
    steps: list[ParameterChange] = [{"alpha": 0.5, "alpha_decay": 0}, averaging]
    if by_chance or method.reach == "episode":
        steps = [averaging, {"alpha": 0.02}, *steps[:1]]
    elif method.estimate != "sample":
        steps[1] = {"alpha": 1, "alpha_decay": 0}

    beginnings: list[ParameterChange] = []
    if method.importance_sampling:  # below every return, so that a tried action stays greedy
        beginnings.append({"initial": -_round_up(50 * np.abs(values).max(initial=1))})
    elif method.reach == "episode" and (lowest := values.min(initial=0)) < 0:
        beginnings.append({"initial": -_round_up(-10 * lowest)})
    if (highest := values.max(initial=0)) > run.initial:
        beginnings.append({"initial": _round_up(highest) if highest else 0})
    if run.initial > 2 * highest:
        beginnings.append({"initial": 0})
    exploring: list[ParameterChange] = [
        {"behaviour": "epsilon-greedy", "epsilon": 1, "epsilon_decay": FADES},
        {"behaviour": "epsilon-greedy", "epsilon": 0.1 if setup.get("epsilon") != 0.1 else 0.3},
    ]

    own: list[ParameterChange] = []
    if "planning_steps" in method.parameters:
        fewest = (method.parameters["planning_steps"].limits or (0,))[0]
        own.append({"planning_steps": fewest} if by_chance else {"kappa": 0})
    if method.reach == "traces":
        own.append({"lambda": 0.5, "traces": "replacing"})
    if method.reach == "n":
        own.append({"n": 1})
    if method.importance_sampling and by_chance:
        own.append({"improve": "each-episode"})
    if run.cut and standard.aim_ends and setup.max_steps < 20 * standard.aim_steps:
        own.append({"max_steps": min(int(_round_up(50 * standard.aim_steps)), MAX_STEPS)})
    if is_endless := not standard.aim_ends and setup.max_steps > run.world.size:
        own.append({"max_steps": int(_round_up(run.world.size))})  # to be at the start more often
    is_hard_to_explore = is_endless or method.importance_sampling

    def options(changes: list[ParameterChange]) -> list[ParameterChange]:
        return [{}, *filter(None, (_news(setup, change) for change in changes))]

    if run.cut and standard.explores and not by_chance and highest <= run.initial:
        # Hopeful first values explore by themselves. On a long route, chance only adds noise.
        greedy: ParameterChange = {"behaviour": "epsilon-greedy", "epsilon": 0}
        yield tuple(filter(None, (_news(setup, greedy), _news(setup, {"alpha": 1}))))
    kinds = [beginnings, exploring] if is_hard_to_explore else [beginnings + exploring]
    # Where outcomes vary, trials are long and the method's own changes seldom hurt. So all trials
    # make them, and those that are not needed are dropped afterward.
    owns = [options([each])[-1:] if by_chance or is_endless else options([each]) for each in own]
    for parts in product(*owns, *map(options, (*kinds, steps))):
        yield tuple(filter(None, parts))


def _news(setup: Setup, change: ParameterChange) -> ParameterChange:
    """The part of a change that the method has, and has otherwise now."""
    return {k: v for k, v in change.items() if k in setup.method.parameters and setup[k] != v}


def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten, and within what a parameter may be."""
    value = min(value, MAX_REWARD)
    unit = 10.0 ** math.floor(math.log10(value))
    return next(float(f"{n * unit:g}") for n in (1, 2, 5, 10) if n * unit >= value * (1 - 1e-9))


def _worded(setup: Setup, key: str) -> str:
    parameter, value = setup.method.parameters[key], setup[key]
    if key == "episodes":
        return tr("{n:,} episodes", n=value)
    shown = tr(value) if isinstance(value, str) else format_number(value or 0)
    shown = f"{value:,}" if parameter.whole else shown
    is_clear = key in ("alpha", "epsilon", "lambda", "kappa", "n")
    title = tr(parameter.title)
    return f"{parameter.symbol if is_clear else title[0].lower() + title[1:]} {shown}"
