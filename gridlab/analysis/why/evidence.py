"""What a run that has not learned has to show: what it visited, earned and believes."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gridlab.analysis.outcomes import (
    falls,
    next_values,
    reaches_a_goal,
    usual_reward,
)
from gridlab.analysis.why.standard import Standard
from gridlab.engine.playable import Stretch
from gridlab.engine.run import essence
from gridlab.engine.snapshot import Snapshot
from gridlab.language import tr
from gridlab.methods.exact import routes
from gridlab.methods.policies import Mask, even_policy


class FailureCause(NamedTuple):
    id: str
    text: str
    label: str  # what the marked states are, for a map's legend
    cells: tuple[int, ...]  # states


class Evidence:
    def __init__(
        self,
        snapshot: Snapshot,
        lengths: np.ndarray,
        standard: Standard,
        stretches: Sequence[Stretch] = (),
    ) -> None:
        """`lengths` are the episodes', and `stretches` the parts of the run between changes."""
        self.snapshot, self.lengths, self.standard = snapshot, lengths, standard
        self.world, self.setup, self.method = standard.world, snapshot.setup, snapshot.method
        self.settings, allowed = self.setup.values(self.world), self.world.allowed
        self.greedy, self.visits = snapshot.arrows & allowed, snapshot.visits
        self.episodes, self.cut = len(lengths), int((lengths >= self.setup.max_steps).sum())
        initial = self.setup["initial"]
        self.initial = 0.0 if initial == "random" else float(initial or 0)
        self.table, self.exact = (
            np.nan_to_num(it, posinf=1e30, neginf=-1e30)
            for it in (snapshot.table, standard.solution.q)
        )
        self.best, self.route = standard.solution.best, standard.route
        # Each scheduled change or edit that mattered, as the stretches before and after it.
        self.changes = [
            (before, now)
            for before, now in pairwise(stretches)
            if now.t <= snapshot.t
            and (
                now.changes_the_world_of(before)
                or essence(now.world, now.setup) != essence(now.world, before.setup)
            )
        ]

    @cached_property
    def regrets(self) -> np.ndarray:
        """[state]: what the greedy policy's choice loses there, against the best action."""
        losses = self.exact.max(axis=1)[:, None] - self.exact
        return (even_policy(self.greedy) * losses).sum(axis=1)

    @cached_property
    def mistakes(self) -> Mask:
        """The states on its own route or the best one, where it may take a worse action."""
        reached = routes.reachable(self.world, self.greedy) | self.route
        # What is best without exploring is no mistake of a policy that is judged without.
        strays = reached & (self.greedy & ~self.best & ~self.standard.optimum.best).any(axis=1)
        return strays if strays.any() else reached & (self.greedy & ~self.best).any(axis=1)

    @cached_property
    def worst(self) -> int:
        """The mistake that costs most in an episode."""
        gamma = min(self.standard.gamma, 0.999)
        visits = routes.discounted_visits(self.world, even_policy(self.greedy), gamma)
        return int(np.where(self.mistakes, visits * self.regrets, -1).argmax())

    @cached_property
    def prizes(self) -> Mask:
        """[row]: the outcomes that bring the goal or the reward which the best policy goes for."""
        world, model = self.world, self.world.dynamics
        rewards, landed = model.outcomes["reward"], model.outcomes["landed"]
        is_prize = (reaches_a_goal(world) | (rewards > max(usual_reward(world), 0))) & ~falls(world)
        taken = is_prize & (self.standard.aim & self.route[:, None]).ravel()[model.pairs]
        if not taken.any():
            return taken
        is_prize &= rewards >= rewards[taken].max()
        return is_prize & np.isin(landed, landed[taken & is_prize])

    @cached_property
    def progress(self) -> float:
        """How far the values along the best route have come toward the exact ones, from 0 to 1."""
        exact, learned = (it[self.route].max(axis=1) for it in (self.exact, self.table))
        return float(1 - abs((exact - learned).sum()) / (np.abs(exact - self.initial).sum() or 1))

    def spread_of_targets(self, state: int) -> np.ndarray:
        """[action]: the standard deviation that chance and exploring give to a target."""
        world, model, gamma = self.world, self.world.dynamics, self.standard.gamma
        policy = self.standard.solution.policy
        values = (policy * self.exact).sum(axis=1)
        targets = model.outcomes["reward"] + gamma * next_values(world, values)
        squares = (targets - model.mean(targets).ravel()[model.pairs]) ** 2
        squares += model.outcomes["noisy"] * model.noise**2
        variance = model.mean(squares + (model.deviations**2 if len(model.deviations) else 0))

        def ahead(of_actions: np.ndarray) -> np.ndarray:
            return model.mean(next_values(world, (policy * of_actions).sum(axis=1)))

        if self.method.estimate == "sample":
            variance += gamma**2 * ahead((self.exact - values[:, None]) ** 2)
        # A target of many steps gathers the spread of each.
        steps = {"step": 1, "n": self.settings.get("n"), "traces": 10}.get(self.method.reach, 100)
        fading, gathered = gamma * float(self.settings.get("lambda", 1) or 0), variance
        for _ in range(min(int(steps or 1), 100) - 1):
            gathered = variance + fading**2 * ahead(gathered)
        return np.sqrt(gathered[state])

    def cause(
        self, name: str, text: str, label: str = "", where: Mask | None = None
    ) -> FailureCause:
        """Unless told otherwise it marks the mistakes, but never a state whose actions all tie."""
        if where is None:
            has_no_preference = (self.greedy == self.world.allowed).all(axis=1)
            label, where = tr("takes a worse action"), self.mistakes & ~has_no_preference
        return FailureCause(name, text, label, tuple(np.flatnonzero(where).tolist()))
