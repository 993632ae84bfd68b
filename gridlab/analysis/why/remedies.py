"""Changes that might make a run learn. None is offered before it has been tried on other seeds."""

import math
from collections.abc import Iterator
from itertools import product
from time import thread_time
from typing import NamedTuple

import numpy as np

from gridlab.analysis.reference import has_luck
from gridlab.analysis.why.causes import Evidence, FailureCause
from gridlab.analysis.why.outcome import Standard
from gridlab.engine.learner import NEVER, Learner
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.methods.parameters import MAX_STEPS, Value
from gridlab.methods.policies import greedy_mask
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.grid import World

SEEDS, ENOUGH = 10, 9
SECONDS = 2.5  # of work, for the whole search
TRIMMING_SECONDS = 1.0
SHORT_RUN = 300_000  # steps
BUDGETS = (100, 500, 2000, 5000, 20_000, 100_000)  # episodes
FADES = "fades"  # stands for a decay of ε that suits the number of episodes

ParameterChange = dict[str, Value]
Idea = tuple[ParameterChange, ...]  # each part may turn out not to be needed


class Remedy(NamedTuple):
    changes: ParameterChange
    setup: Setup  # with those changes
    learned: int  # of SEEDS other seeds

    @property
    def text(self) -> str:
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
    first_world: World | None = None,
    cancelled: Poll = never,
    seconds: float = SECONDS,
) -> Remedy | None:
    """The smallest change that works for the run's own seed and for nearly all of ten others.
    `first_world` is where a run begins, if scheduled changes lead to the evidence's world."""
    if cause.id == "no-route":
        return None
    trials = _Trials(evidence, first_world or evidence.world, cancelled, seconds)
    ideas, best = sorted(_ideas(evidence), key=len), None
    spent = max(evidence.setup.episodes, evidence.episodes)
    for episodes in (spent, *(it for it in BUDGETS if it >= 2 * spent)):
        is_last_chance = best is not None
        # Most of the time is saved for the longer runs, which are slower and likelier to work.
        pause_at = trials.seconds_left * (0.8 if episodes < 2000 else 0.55)
        for idea in ideas:
            if trials.seconds_left <= pause_at:
                break
            remedy = trials.remedy(idea, episodes)
            if remedy and trials.is_reliable(remedy):
                return _trimmed(trials, idea, episodes, remedy)
            best = best or remedy
        if is_last_chance:
            break
        ideas.sort(key=trials.promise, reverse=True)
    return best


def _trimmed(trials: "_Trials", idea: Idea, episodes: int, remedy: Remedy) -> Remedy:
    """The same with fewer parts, if that works too, even if it takes more episodes."""
    trials.end_within(TRIMMING_SECONDS)
    for budget in (episodes, *(it for it in BUDGETS if episodes < it <= 10 * episodes)):
        for part in sorted(idea, key=len, reverse=True):
            rest = tuple(other for other in idea if other is not part)
            smaller = trials.remedy(rest, budget)
            is_smaller = smaller is not None and len(smaller.changes) < len(remedy.changes)
            if smaller and is_smaller and trials.is_reliable(smaller):
                idea, remedy = rest, smaller
    return remedy


def _ideas(it: Evidence) -> Iterator[Idea]:
    """Each changes at most one of a kind: the first values, exploring, the step size, and so on."""
    setup, method, standard = it.setup, it.method, it.standard
    is_lucky, values = has_luck(it.world), standard.optimum.values[it.world.has_actions]
    values = values[np.isfinite(values)]
    averaging: ParameterChange = {"alpha": 1, "alpha_decay": 0.6}
    steps: list[ParameterChange] = [{"alpha": 0.5, "alpha_decay": 0}, averaging]
    if is_lucky or method.reach == "episode":
        steps = [averaging, {"alpha": 0.02}, *steps[:1]]
    elif method.estimate != "sample":
        steps[1] = {"alpha": 1, "alpha_decay": 0}

    beginnings: list[ParameterChange] = []
    if method.importance_sampling:  # below every return, so that a tried action stays greedy
        beginnings.append({"initial": -_round_up(50 * np.abs(values).max(initial=1))})
    elif method.reach == "episode" and (lowest := values.min(initial=0)) < 0:
        beginnings.append({"initial": -_round_up(-10 * lowest)})
    if (highest := values.max(initial=0)) > it.initial:
        beginnings.append({"initial": _round_up(highest) if highest else 0})
    if it.initial > 2 * highest:
        beginnings.append({"initial": 0})
    exploring: list[ParameterChange] = [
        {"behaviour": "epsilon-greedy", "epsilon": 1, "epsilon_decay": FADES},
        {"behaviour": "epsilon-greedy", "epsilon": 0.1 if setup.get("epsilon") != 0.1 else 0.3},
    ]

    own: list[ParameterChange] = []
    if "planning_steps" in method.parameters:
        fewest = (method.parameters["planning_steps"].limits or (0,))[0]
        own.append({"planning_steps": fewest} if is_lucky else {"kappa": 0})
    if method.reach == "traces":
        own.append({"lambda": 0.5, "traces": "replacing"})
    if method.reach == "n":
        own.append({"n": 1})
    if method.importance_sampling and is_lucky:
        own.append({"improve": "each-episode"})
    if it.cut and standard.aim_ends and setup.max_steps < 20 * standard.aim_steps:
        own.append({"max_steps": min(int(_round_up(50 * standard.aim_steps)), MAX_STEPS)})
    if is_endless := not standard.aim_ends and setup.max_steps > it.world.size:
        own.append({"max_steps": int(_round_up(it.world.size))})  # to be at the start more often
    is_hard_to_explore = is_endless or method.importance_sampling

    def options(changes: list[ParameterChange]) -> list[ParameterChange]:
        return [{}, *filter(None, (_news(setup, change) for change in changes))]

    if it.cut and standard.explores and not is_lucky and highest <= it.initial:
        # Hopeful first values explore by themselves. On a long route, chance only adds noise.
        greedy: ParameterChange = {"behaviour": "epsilon-greedy", "epsilon": 0}
        yield tuple(filter(None, (_news(setup, greedy), _news(setup, {"alpha": 1}))))
    kinds = [beginnings, exploring] if is_hard_to_explore else [beginnings + exploring]
    # Under luck, trials are long and the method's own changes seldom hurt. So all trials make them,
    # and those that are not needed are dropped afterward.
    owns = [options([each])[-1:] if is_lucky or is_endless else options([each]) for each in own]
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


class _OutOfTime(Exception):
    pass


class _Trials:
    def __init__(self, evidence: Evidence, world: World, cancelled: Poll, seconds: float) -> None:
        self._setup, self._world, self._cancelled = evidence.setup, world, cancelled
        self._deadline = thread_time() + seconds
        self._standards = {(evidence.world, _exploring(evidence.setup)): evidence.standard}
        self._promises: dict[str, tuple[float, ...]] = {}
        self._tried: dict[Setup, int] = {}
        self._steps: dict[Setup, int] = {}  # of a run

    @property
    def seconds_left(self) -> float:
        return self._deadline - thread_time()

    def end_within(self, seconds: float) -> None:
        self._deadline = min(self._deadline, thread_time() + seconds)

    def promise(self, idea: Idea) -> tuple[float, ...]:
        """How well its latest trial went. One that has had none gets the benefit of the doubt."""
        return (*self._promises.get(repr(idea), (0.5, 0)), -len(idea))

    def remedy(self, idea: Idea, episodes: int) -> Remedy | None:
        changes = {key: value for part in idea for key, value in part.items()}
        if changes.get("epsilon_decay") == FADES:
            changes["epsilon_decay"] = max(episodes // 5, 1)
        changes = _news(self._setup, changes | {"episodes": episodes})
        setup = self._setup.replace(**changes)
        if changes and setup not in self._tried:
            try:
                self._tried[setup] = self._count_learners(setup, repr(idea))
            except _OutOfTime:
                return None
        learned = self._tried.get(setup, 0)
        return (
            Remedy({key: setup[key] for key in changes}, setup, learned)
            if learned >= ENOUGH
            else None
        )

    def is_reliable(self, remedy: Remedy) -> bool:
        """Of many ideas, one may pass ten seeds by luck. Where runs are short, ten more follow."""
        setup = remedy.setup
        if remedy.learned < SEEDS or self._steps[setup] > SHORT_RUN:
            return remedy.learned == SEEDS
        learner = Learner(self._world, setup)
        try:
            tables = np.array([self._train(learner, seed) for seed in _seeds(setup, SEEDS + 1)])
        except _OutOfTime:
            return True
        return bool(self._have_learned(learner, tables).all())

    def _have_learned(self, learner: Learner, tables: np.ndarray) -> np.ndarray:
        is_met = self._standard(learner).is_met_by(greedy_mask(tables))
        return is_met & np.isfinite(tables).all(axis=(1, 2))

    def _count_learners(self, setup: Setup, idea: str) -> int:
        """It gives up, with 0, as soon as too many have failed."""
        learner, learned, failed = Learner(self._world, setup), 0, 0
        seeds = _seeds(setup, 1)
        for some in (seeds[:2], seeds[2:5], [*seeds[5:], setup.seed]):
            tables = np.array([self._train(learner, seed) for seed in some])
            standard = self._standard(learner)
            is_met, self._steps[setup] = self._have_learned(learner, tables), learner.t
            if some[-1] == setup.seed and not is_met[-1]:
                return 0
            passed = is_met[: len(some) - (some[-1] == setup.seed)]
            learned, failed = learned + int(passed.sum()), failed + int((~passed).sum())
            self._promises[idea] = learned / (learned + failed), _agreement(standard, tables)
            if failed > SEEDS - ENOUGH:
                return 0
        return learned

    def _train(self, learner: Learner, seed: int) -> np.ndarray:
        learner.restart(seed)
        episodes = learner.setup.episodes
        while learner.is_short_of(NEVER, episodes):
            if (world := learner.world.after(learner.t, learner.episodes)) is not learner.world:
                learner.change(world, learner.setup)
            step, episode = learner.world.next_change
            learner.run_to(step, min(episode, episodes), self._check_time)
        is_sound = learner.status != Status.DIVERGED
        return learner.agent.Q.copy() if is_sound else np.full_like(learner.agent.Q, -np.inf)

    def _standard(self, learner: Learner) -> Standard:
        """That by which the closing line will judge it, once the remedy is applied."""
        key = learner.world, _exploring(learner.setup)
        if key not in self._standards:
            self._standards[key] = Standard(learner.world, learner.setup, self._cancelled)
        return self._standards[key]

    def _check_time(self) -> None:
        stop_if(self._cancelled)
        if self.seconds_left < 0:
            raise _OutOfTime


def _exploring(setup: Setup) -> tuple[object, ...]:
    """All that a remedy may change of what the method should reach."""
    if setup.method.learns != "behaviour":
        return ()
    return setup["behaviour"], setup["epsilon"], setup["epsilon_decay"] is None


def _seeds(setup: Setup, first: int) -> list[int]:
    return [(setup.seed + first + n) % 2**53 for n in range(SEEDS)]


def _agreement(standard: Standard, tables: np.ndarray) -> float:
    """The share of the best route's cells in which the greedy actions are best ones."""
    is_right = ~(greedy_mask(tables) & ~standard.solution.best)[:, standard.route].any(axis=-1)
    return float(is_right.mean())


def _worded(setup: Setup, key: str) -> str:
    parameter, value = setup.method.parameters[key], setup[key]
    if key == "episodes":
        return tr("{n:,} episodes", n=value)
    shown = tr(value) if isinstance(value, str) else format_number(value or 0)
    shown = f"{value:,}" if parameter.whole else shown
    is_clear = key in ("alpha", "epsilon", "lambda", "kappa", "n")
    title = tr(parameter.title)
    return f"{parameter.symbol if is_clear else title[0].lower() + title[1:]} {shown}"
