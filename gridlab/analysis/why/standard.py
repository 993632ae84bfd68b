"""What a method should reach in a world, and whether a greedy policy comes near enough."""

from functools import cached_property

import numpy as np

from gridlab.analysis.outcomes import (
    reaches_a_goal,
    usual_reward,
)
from gridlab.analysis.reference import best_and_aim
from gridlab.methods.exact import routes, solve
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.exact.returns import expected_sums, true_length
from gridlab.methods.policies import Mask, even_policy, greedy_mask
from gridlab.methods.setup import Setup
from gridlab.world.mdp import MDP

# How far short a policy may fall, as a share of all that the best one gains and loses.
NEAR = 0.1
NEAR_WHILE_EXPLORING = 0.15  # its own random actions keep such a method's values moving
# And as a share of the way from acting at random, which in some worlds is nearly the best.
FROM_RANDOM = 0.25
LONGEST_EPISODE = 100_000


class Standard:
    """A greedy policy is a mask [state, action], whose actions are equally likely."""

    def __init__(self, world: MDP, setup: Setup, cancelled: Poll = never) -> None:
        self.world, self.gamma, self.cancelled = world, setup.gamma(world), cancelled
        self.optimum, self.solution = best_and_aim(world, setup, cancelled)
        self.explores = setup.method.learns == "behaviour" and setup.get("epsilon") != 0
        # What is left of the best ε-greedy policy once it stops exploring.
        self.aim: Mask = greedy_mask(self.solution.policy) & world.allowed
        if routes.policy_loops(world, self.aim) or self.solution.epsilon == 1:
            self.aim = self.optimum.policy > 0
        self.best_worth = self.optimum.start_value
        self.route = routes.reachable(world, self.aim)
        self.aim_ends = not routes.policy_loops(world, self.aim)
        self.aim_steps = true_length(
            world, even_policy(self.aim), LONGEST_EPISODE * self.aim_ends, cancelled
        )
        # A step limit that cuts even the best route must not make every policy look as good.
        self._horizon = max(1000, min(int(10 * self.aim_steps), LONGEST_EPISODE))
        self._rewards = world.dynamics.mean(world.dynamics.outcomes["reward"])
        self._bars: dict[str, tuple[float, float]] = {}
        self._worths = {(self.optimum.policy > 0).tobytes(): self.best_worth}

    @cached_property
    def cannot_reach_a_goal(self) -> bool:
        world = self.world
        if not world.goals.any():
            return False
        beside_a_goal = world.dynamics.mean(reaches_a_goal(world)).any(axis=1)
        return not (beside_a_goal & routes.reachable(world, world.allowed)).any()

    @property
    def has_no_route(self) -> bool:
        """Whether no policy at all could count as learned."""
        return self.best_worth == -np.inf or self.cannot_reach_a_goal

    def is_met_by(self, greedy: Mask) -> Mask:
        """For each of some policies [n, state, action]."""
        greedy, rewards = greedy & self.world.allowed, self._rewards
        if self.has_no_route:
            return np.zeros(len(greedy), bool)
        is_met = self._is_near("value", rewards, self.gamma, greedy)
        if self.gamma < 1 and is_met.any():
            # Far from a goal, all values are nearly that of wandering for ever, whether or not the
            # policy gets there. So it must also be near in what it adds to that, or in return.
            model, step = self.world.dynamics, usual_reward(self.world)
            ends = model.mean(model.outcomes["terminated"])
            added = rewards - step - ends * self.gamma * step / (1 - self.gamma)
            is_near = self._is_near("added", added, self.gamma, greedy, strictly=True)
            if (is_met & ~is_near).any():
                is_near |= self._is_near("return", rewards, 1, greedy)
            is_met &= is_near
        is_met[is_met] = [self._is_near_exactly(policy) for policy in greedy[is_met]]
        return is_met

    def worth(self, greedy: Mask) -> float:
        """The start's value, as `solve` gives it for that policy."""
        greedy = greedy & self.world.allowed
        if (key := greedy.tobytes()) not in self._worths:
            policy = even_policy(
                np.where(greedy.any(axis=1, keepdims=True), greedy, self.world.allowed)
            )
            solution = solve(self.world, self.gamma, policy, cancelled=self.cancelled)
            self._worths[key] = solution.start_value
        return self._worths[key]

    def count(self, rows: Mask, policy: np.ndarray) -> float:
        """How often in an episode a policy meets some outcomes."""
        return self.total(self.world.dynamics.mean(rows), policy)

    def total(self, amounts: np.ndarray, policy: np.ndarray) -> float:
        """The sum of `amounts` [state, action] over an episode. `policy` may be a mask."""
        policy = even_policy(policy) if policy.dtype == bool else policy
        return float(self._sums(amounts, 1, policy[None])[0])

    def _is_near(
        self, name: str, rewards: np.ndarray, gamma: float, greedy: Mask, strictly: bool = False
    ) -> Mask:
        """Within the horizon, which is quick for many policies at once."""
        if name not in self._bars:
            policy = even_policy(self.aim)[None]
            aim, size = (self._sums(it, gamma, policy)[0] for it in (rewards, abs(rewards)))
            self._bars[name] = aim, (NEAR_WHILE_EXPLORING if self.explores else NEAR) * size
        aim, slack = self._bars[name]
        shortfall = aim - self._sums(rewards, gamma, even_policy(greedy))
        return shortfall < slack if strictly else shortfall <= slack + 1e-12

    def _is_near_exactly(self, greedy: Mask) -> bool:
        """A rare trap costs little within the horizon, and everything in the end."""
        aim, worth = self.worth(self.aim), self.worth(greedy)
        if not np.isfinite([aim, worth]).all():
            return worth > -np.inf and aim == worth
        shortfall = aim - worth - 1e-9 * abs(aim) - 1e-12
        if not 0 < shortfall <= self._bars["value"][1]:
            return shortfall <= 0
        lead = aim - self.worth(self.world.allowed)
        return not shortfall > FROM_RANDOM * lead > 0

    def _sums(self, rewards: np.ndarray, gamma: float, policies: np.ndarray) -> np.ndarray:
        return expected_sums(self.world, rewards, policies, self._horizon, gamma, self.cancelled)
