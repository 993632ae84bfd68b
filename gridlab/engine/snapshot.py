"""A run as it stands after one step, copied so that any thread may look at it."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np

from gridlab.engine.arrays import frozen
from gridlab.engine.learner import Learner
from gridlab.engine.notes import Notes
from gridlab.methods.catalogue import Method
from gridlab.methods.kernel.choosing import current_epsilon
from gridlab.methods.policies import Mask, epsilon_greedy_policy, softmax_policy
from gridlab.methods.records import Status
from gridlab.methods.rules.planning import Plan
from gridlab.methods.setup import Setup
from gridlab.world.grid import World

PATH_KEPT = 10_000  # of an episode's latest steps


@dataclass(frozen=True, eq=False)
class Snapshot:
    world: World
    setup: Setup
    t: int
    episodes: int  # finished
    status: Status
    state: int  # where the next action is taken
    is_between_episodes: bool
    moves: int  # steps in this episode; between episodes, in the last one
    path: np.ndarray  # MOVE: the latest of those steps
    epsilon: float
    table: np.ndarray  # [state, action], or [state, 1] for V
    visits: np.ndarray  # [state, action]
    policy: np.ndarray | None  # [state, action], where the method is given one or plans one
    plan: Plan | None
    notes: Notes | None  # on step t

    @classmethod
    def of(cls, learner: Learner, notes: Notes | None = None) -> Self:
        agent, now, method = learner.agent, learner.now, learner.method
        plan = Plan(*map(np.copy, agent.memory)) if not method.takes_steps else None
        policy = None if plan is None else plan.pi
        if method.is_given_a_policy:
            policy = learner.given_policy
        return cls(
            world=learner.world,
            setup=learner.setup,
            t=learner.t,
            episodes=learner.episodes,
            status=learner.status,
            state=int(now["state"]),
            is_between_episodes=bool(now["length"] == 0),
            moves=int(now["moves"]),
            path=agent.path[: now["moves"]][-PATH_KEPT:].copy(),
            epsilon=float(current_epsilon(agent.settings, agent.now)),
            table=frozen(agent.Q.copy()),
            visits=frozen(agent.visits.copy()),
            policy=policy,
            plan=plan,
            notes=notes,
        )

    @property
    def method(self) -> Method:
        return self.setup.method

    @property
    def q(self) -> np.ndarray | None:
        if self.plan is not None:
            return self.plan.q
        return self.table if self.method.learns_q else None

    @cached_property
    def best(self) -> np.ndarray:
        """[state]: the highest entry."""
        # Column by column is ten times quicker than max(axis=1) on so short an axis.
        return reduce(np.maximum, self.table.T)

    @cached_property
    def arrows(self) -> Mask:
        """The greedy actions with their ties, or those of the policy that is being followed."""
        if self.policy is not None:
            return self.policy > 0
        return np.column_stack([column == self.best for column in self.table.T])

    @cached_property
    def values(self) -> np.ndarray:
        """[state]: V, or the expectation of Q under the target policy."""
        if self.method.learns != "behaviour":
            return self.best
        if self.setup["behaviour"] == "softmax":
            policy = softmax_policy(self.table, float(self.setup["temperature"] or 1))
        else:
            policy = epsilon_greedy_policy(self.arrows, self.epsilon)
        return np.einsum("sa,sa->s", policy, self.table)

    @cached_property
    def cell_visits(self) -> np.ndarray:
        return reduce(np.add, self.visits.T)

    @cached_property
    def tried(self) -> Mask:
        """Shaped like `table`."""
        return self.visits > 0 if self.method.learns_q else self.cell_visits[:, None] > 0
