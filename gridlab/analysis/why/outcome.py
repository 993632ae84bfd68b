"""Whether a greedy policy has learned, held against what its method should reach."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridlab.analysis.reference import reference
from gridlab.engine.snapshot import Snapshot
from gridlab.language import format_number, sentences, tr
from gridlab.methods.exact import routes, solve
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.exact.returns import expected_sums, true_length
from gridlab.methods.policies import Mask, even_policy
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.world.grid import World
from gridlab.world.grid.problems import problems

# How far short a policy may fall, as a share of all that the best one gains and loses.
NEAR = 0.1
NEAR_WHILE_EXPLORING = 0.15  # its own random actions keep such a method's values moving
LONGEST_EPISODE = 100_000


class Outcome(NamedTuple):
    has_learned: bool
    text: str


class Standard:
    """What a method should reach in a world."""

    def __init__(self, world: World, setup: Setup, cancelled: Poll = never) -> None:
        from gridlab.methods.exact.model import model_of

        self.world, self.gamma, self._cancelled = world, setup.gamma(world), cancelled
        self.model, self.reference = model_of(world), reference(world, setup, cancelled)
        self.solution = solution = self.reference.solution
        self.explores = setup.method.learns == "behaviour" and setup.get("epsilon") != 0
        # What is left of the best ε-greedy policy once it stops exploring.
        self.aim: Mask = solution.policy == solution.policy.max(axis=1, keepdims=True)
        self.optimum = (
            solve(world, self.gamma, cancelled=cancelled) if solution.epsilon else solution
        )
        if routes.policy_loops(world, self.aim) or solution.epsilon == 1:
            self.aim = self.optimum.policy > 0
        self.route = routes.reachable(world, self.aim)
        self.aim_ends = not routes.policy_loops(world, self.aim)
        self.aim_steps = true_length(
            world, even_policy(self.aim), LONGEST_EPISODE * self.aim_ends, cancelled
        )
        # A step limit that cuts even the best route must not make every policy look as good.
        self.horizon = max(1000, min(int(10 * self.aim_steps), LONGEST_EPISODE))
        self._bars: dict[str, tuple[float, float]] = {}

    @cached_property
    def has_no_route(self) -> bool:
        is_lost = np.isneginf(self.optimum.values[self.world.starts]).all()
        return bool(
            is_lost or any(set(self.world.starts) <= set(it.cells) for it in problems(self.world))
        )

    def is_met_by(self, greedy: Mask) -> Mask:
        """For each of some policies [n, state, action]."""
        rewards, step = self.model.rewards, self.world.step_reward
        is_met = self._is_near("value", rewards, self.gamma, greedy) & (not self.has_no_route)
        if self.gamma < 1 and is_met.any():
            # Far from a goal, all values are nearly that of wandering for ever, whether or not the
            # policy gets there. So it must also be near in what it adds to that, or in return.
            added = rewards - step - self._ends * self.gamma * step / (1 - self.gamma)
            is_near = self._is_near("added", added, self.gamma, greedy, strictly=True)
            if (is_met & ~is_near).any():
                is_near |= self._is_near("return", rewards, 1, greedy)
            is_met &= is_near
        return is_met

    def value(self, greedy: Mask) -> float:
        """Of the start."""
        return float(self._sums(self.model.rewards, self.gamma, greedy[None])[0])

    def chance_of(self, outcomes: Mask, greedy: Mask) -> float:
        """That an episode ends with one of `outcomes` [action, cell, luck]."""
        ends = self.model.mean(outcomes & self.model.outcomes["terminated"])
        return float(self._sums(ends, 1, greedy[None])[0])

    @cached_property
    def _ends(self) -> np.ndarray:
        return self.model.mean(self.model.outcomes["terminated"])

    def _is_near(
        self, name: str, rewards: np.ndarray, gamma: float, greedy: Mask, strictly: bool = False
    ) -> Mask:
        if name not in self._bars:
            aim, size = (self._sums(it, gamma, self.aim[None])[0] for it in (rewards, abs(rewards)))
            self._bars[name] = aim, (NEAR_WHILE_EXPLORING if self.explores else NEAR) * size
        aim, slack = self._bars[name]
        shortfall = aim - self._sums(rewards, gamma, greedy)
        return shortfall < slack if strictly else shortfall <= slack + 1e-12

    def _sums(self, rewards: np.ndarray, gamma: float, greedy: Mask) -> np.ndarray:
        policies = even_policy(greedy)
        return expected_sums(self.model, rewards, policies, self.horizon, gamma, self._cancelled)


def outcome_of(snapshot: Snapshot, standard: Standard) -> Outcome:
    """The line that ends a run of a control method."""
    if snapshot.status == Status.DIVERGED:
        return Outcome(False, tr("It has not learned: its values have grown without bound."))
    if standard.has_no_route:
        return Outcome(False, tr("It has not learned: it cannot get to a goal."))
    world, greedy = standard.world, snapshot.arrows
    goals = world.goals[standard.model.outcomes["landed"]]
    value, aim = worth_of(standard, greedy), worth_of(standard, standard.aim)
    is_trifle = 0 < abs(value) < abs(aim) / 1000
    worth = {"value": tr("almost 0") if is_trifle else rounded(value), "aim": rounded(aim)}
    has_learned = bool(standard.is_met_by(greedy[None])[0])
    if aim == np.inf and has_learned:
        return Outcome(True, tr("It has learned: its greedy policy keeps to a loop that pays."))
    if aim == np.inf:
        return Outcome(False, tr("It has not learned: its greedy policy misses the best loop."))
    if has_learned:
        if routes.is_optimal(standard.optimum, greedy):
            text = tr("It has learned: its greedy policy is optimal.")
        elif standard.solution.epsilon:
            text = tr(
                "It has learned: its greedy policy is worth {value}, near the best it can do while "
                "exploring (ε-greedy).",
                value=worth["value"],
            )
        else:
            text = tr(
                "It has learned: its greedy policy is worth {value}; the best is {aim}.", **worth
            )
        if goals.any() and standard.chance_of(goals, standard.aim) < 0.01:
            text = sentences([text, tr("With these rewards, a goal is not worth going to.")])
        return Outcome(True, text)
    if standard.aim_ends and routes.policy_loops(world, greedy):
        return Outcome(False, tr("It has not learned: its greedy policy can loop for ever."))
    if worth["value"] == worth["aim"]:
        return Outcome(False, tr("It has not learned: its greedy policy misses the best route."))
    return Outcome(
        False,
        tr(
            "It has not learned: its greedy policy is worth {value}, and should reach {aim}.",
            **worth,
        ),
    )


def rounded(value: float, digits: int = 3) -> str:
    return format_number(float(f"{value:.{digits}g}"))


def worth_of(standard: Standard, greedy: Mask) -> float:
    """The start's value, as `solve` gives it for that policy."""
    policy = even_policy(greedy | ~greedy.any(axis=1, keepdims=True))
    values = solve(standard.world, standard.gamma, policy).values[standard.world.starts]
    return float(sum(values.tolist()) / len(values))
