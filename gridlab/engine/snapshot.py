"""A run as it stands after one step, copied so that any thread may look at it."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from typing import Self

import numpy as np

from gridlab.engine.arrays import frozen
from gridlab.engine.learner import Learner
from gridlab.engine.notes import Notes
from gridlab.engine.planner import Planner
from gridlab.language import tr
from gridlab.methods.catalogue import Family, Method
from gridlab.methods.kernel.choosing import current_epsilon
from gridlab.methods.kernel.plan import Plan
from gridlab.methods.policies import Mask, epsilon_greedy_policy, softmax_policy
from gridlab.methods.records import MOVE, Status
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.dynamics import RESTART

PATH_KEPT = 10_000  # of an episode's latest steps
MOST_READ, LIKELIEST_READ = 100, 5  # states
STARTS_SHOWN = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Snapshot:
    world: MDP
    setup: Setup
    t: int
    episodes: int  # finished
    status: Status
    state: int  # where the next action is taken
    is_between_episodes: bool
    table: np.ndarray  # [state, action], or [state, 1] for V
    visits: np.ndarray  # [state, action]
    policy: np.ndarray | None  # [state, action], where the method is given one or plans one
    notes: Notes | None  # on step t
    # An agent's:
    moves: int = 0  # steps in this episode; between episodes, in the last one
    path: np.ndarray = field(default_factory=lambda: np.zeros(0, MOVE))  # the latest of those steps
    epsilon: float = 0.0
    # A planner's:
    plan: Plan | None = None

    @classmethod
    def of(cls, source: Learner | Planner, notes: Notes | None = None) -> Self:
        now, is_given = source.now, source.method.is_given_a_policy
        made = partial(
            cls,
            world=source.world,
            setup=source.setup,
            t=source.t,
            episodes=source.episodes,
            status=source.status,
            state=int(now["state"]),
            is_between_episodes=bool(now["length"] == 0),
            notes=notes,
        )
        if isinstance(source, Planner):
            plan = Plan(*map(np.copy, source.plan))
            return made(
                table=frozen(plan.V[:, None]),
                visits=frozen(plan.visits),
                policy=source.given_policy if is_given else plan.pi,
                plan=plan,
            )
        agent = source.agent
        return made(
            table=frozen(agent.Q.copy()),
            visits=frozen(agent.visits.copy()),
            policy=source.given_policy if is_given else None,
            moves=int(now["moves"]),
            path=agent.path[: now["moves"]][-PATH_KEPT:].copy(),
            epsilon=float(current_epsilon(agent.settings, agent.now)),
        )

    @property
    def method(self) -> Method:
        return self.setup.method

    @property
    def family(self) -> Family:
        return self.method.family

    @property
    def round(self) -> int:
        """The episode or sweep of the latest step, counted from 1."""
        return max(self.episodes + (not self.is_between_episodes), 1)

    @property
    def position(self) -> str:
        step = self.moves
        if self.plan is not None:
            step = self.notes.steps[0]["index"] + 1 if self.notes else 0
        return tr(self.family.progress.position, n=self.round, step=step)

    @property
    def no_answer(self) -> Mask:
        """[state]: where sweeps can never settle. Once they stop, what is shown is NaN there."""
        return np.zeros(len(self.table), dtype=bool) if self.plan is None else self.plan.endless

    @property
    def start_has_no_answer(self) -> bool:
        """Whether the curve of the start's value leads to no number."""
        return self.plan is not None and bool(self.plan.endless[self.world.starts].any())

    @property
    def is_improving(self) -> bool:
        """Whether policy iteration is making its policy greedy, and not evaluating it."""
        return self.plan is not None and bool(self.plan.sweep[0]["improving"])

    @property
    def states_read(self) -> list[int]:
        """Those whose values the latest backup has read, or of very many the likeliest."""
        if self.plan is None or self.notes is None:
            return []
        model, state = self.notes.world.dynamics, self.notes.steps[0]["state"]
        actions = np.flatnonzero(model.allowed[state])
        rows = model.rows_of(np.full_like(actions, state), actions)[0]
        rows = rows[~model.outcomes["terminated"][rows]]
        states, place = np.unique(model.outcomes["next_state"][rows], return_inverse=True)
        if len(states) > MOST_READ:
            states = states[np.argsort(-np.bincount(place, model.chances[rows]))[:LIKELIEST_READ]]
        reached = states.tolist()
        starts = model.starts[:STARTS_SHOWN].tolist() if RESTART in reached else []
        return sorted({*reached, *starts} - {RESTART})

    def without_the_answers(self) -> Self:
        """For a question on the latest step: without the q that its backup has worked out."""
        if self.plan is None or self.notes is None:
            return self
        q = self.plan.q.copy()
        q[self.notes.steps[0]["state"]] = np.nan
        return replace(self, plan=self.plan._replace(q=q))

    @cached_property
    def q(self) -> np.ndarray | None:
        if self.plan is None:
            return self.table if self.method.learns_q else None
        unsettled = self.plan.endless[:, None] | self.plan.misled
        return self._answered(self.plan.q, unsettled & (self.plan.q > -np.inf))

    @property
    def shown_table(self) -> np.ndarray:
        return self._answered(self.table, self.no_answer[:, None])

    @cached_property
    def shown_notes(self) -> Notes | None:
        notes = self.notes
        if notes is None or notes.values_read is None or self.plan is None:
            return notes
        steps, updates, endless = notes.steps.copy(), notes.updates.copy(), self.plan.endless
        state = steps["state"][0]
        unsettled = (endless[state] | self.plan.misled[state]) & self.world.allowed[state]
        steps["next_values"] = self._answered(steps["next_values"], unsettled)
        updates["new"] = self._answered(updates["new"], endless[state])
        read = self._answered(notes.values_read, np.append(endless, self.start_has_no_answer))
        return notes._replace(steps=steps, updates=updates, values_read=read)

    def _answered(self, numbers: np.ndarray, unsettled: Mask) -> np.ndarray:
        has_stopped = self.status == Status.CONVERGED
        return np.where(unsettled, np.nan, numbers) if has_stopped else numbers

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
            return self._answered(self.best, self.no_answer)
        if self.setup["behaviour"] == "softmax":
            policy = softmax_policy(self.table, float(self.setup["temperature"] or 1))
        else:
            policy = epsilon_greedy_policy(self.arrows, self.epsilon, self.table > -np.inf)
        return np.einsum("sa,sa->s", policy, np.where(policy > 0, self.table, 0))

    @cached_property
    def cell_visits(self) -> np.ndarray:
        return reduce(np.add, self.visits.T)

    @cached_property
    def tried(self) -> Mask:
        """Shaped like `table`: the entries that hold more than their initial value."""
        if self.plan is not None and self.episodes:
            return np.ones(self.table.shape, dtype=bool)
        return self.visits > 0 if self.method.learns_q else self.cell_visits[:, None] > 0
