"""A planner's record as a run in the window: by backups and sweeps."""

import numpy as np

from gridlab.engine.arrays import frozen
from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.methods.kernel.plan import Plan
from gridlab.methods.policies import even_policy
from gridlab.methods.records import NONE, Role, watched_step
from gridlab.methods.setup import Setup
from gridlab.watching.playback import Playback, between
from gridlab.watching.record import Record


class PlannerPlayback(Playback):
    def __init__(
        self, record: Record, setup: Setup, updates: np.ndarray, fault: int | None
    ) -> None:
        self._backups = np.flatnonzero(record.writes["is_update"])
        ends = np.append(record.writes["t"][record.sweeps[1:]] - 1, len(self._backups))
        super().__init__(record, setup, updates, fault, ends)

    def snapshot(self, with_notes: bool = True) -> Snapshot:
        world, t = self.world, self._t
        plan = Plan.blank(world.allowed)
        plan.V[:] = plan.previous[:] = self._values(self._table)
        plan.q[:] = self._look_ahead(plan.V)
        plan.pi[:] = self._policy(t, plan.q)
        if done := self.episodes:
            before, after = self._write_times.searchsorted(self._begins[done - 1 :][:2], "right")
            plan.sweep["last_change"] = np.abs(self._read(after) - self._read(before)).max()
        begun = [at for at in self._record.policies if at <= self._backups[max(t - 1, 0)]]
        earlier = np.sum(self._record.sweeps < max(begun, default=0))
        plan.sweep["improvements"], plan.sweep["evaluations"] = len(begun) - 1, done - earlier
        states = self._record.writes["state"][self._backups[[max(t - 1, 0), t % self._ends[-1]]]]
        is_noted = with_notes and t and world.has_actions[states[0]]
        return Snapshot(
            world=world,
            setup=self._setup,
            t=t,
            episodes=self.episodes,
            status=self.status,
            state=int(states[1]),
            is_between_episodes=bool(t == self._begins[self.episodes]),
            table=frozen(plan.V[:, None]),
            visits=frozen(self._visits.copy()),
            policy=plan.pi,
            plan=plan,
            notes=self._notes(t - 1, t) if is_noted else None,
        )

    def _curve(self) -> np.ndarray:
        """The value of the start."""
        entries = self._record.entries_of(self.world.starts)[None]
        values = self._record.values_at(entries, self._ends[:, None, None]).max(axis=2)
        return values @ self.world.start_chances

    def _visited(self, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        writes = self._record.writes[self._backups[start:end]]
        return writes["state"], writes["action"]

    def _notes(self, start: int, end: int) -> Notes:
        """The look ahead is that of the first."""
        record, world = self._record, self.world
        steps = np.zeros(end - start, watched_step(len(world.actions)))
        steps["t"] = np.arange(start, end) + 1
        steps["episode"] = np.searchsorted(self._ends, steps["t"]) + 1
        steps["index"] = steps["t"] - 1 - self._begins[steps["episode"] - 1]
        steps["state"] = steps["landed"] = steps["next_state"] = self._visited(start, end)[0]
        steps["next_action"] = NONE
        updates = self._updates[between(self._update_times, start, end)].copy()
        updates["action"] = 0  # the window shows V
        if start == end:
            return Notes(world, self._setup, steps, updates)

        is_in_place = self._setup["order"] == "in-place"
        moment = self._backups[start] if is_in_place else record.sweeps[steps["episode"][0] - 1]
        q = self._look_ahead(read := self._read(moment))
        state, policy = steps["state"][0], self._policy(start + 1, q)
        is_best = self._setup.algorithm == "value-iteration"
        is_taken = np.isclose(q[state], updates["new"][:1]) if len(updates) else False
        if not is_best and not record.policies and np.any(is_taken):
            policy[state] = np.arange(q.shape[1]) == np.argmax(is_taken)
        steps["next_values"][0], steps["next_chances"][0] = q[state], policy[state]
        updates["role"] = Role.DIRECT if is_best else Role.EVALUATED
        return Notes(world, self._setup, steps, updates, self._with_the_start(read))

    def _read(self, write: int) -> np.ndarray:
        """V just before a write."""
        entries = self._record.entries_of(np.arange(self.world.size))
        return self._values(self._record.values_before(entries, write))

    def _values(self, table: np.ndarray) -> np.ndarray:
        offered = self.world.allowed if self._record.learns_q else True
        return np.where(self.world.has_actions, table.max(1, where=offered, initial=-np.inf), 0.0)

    def _with_the_start(self, values: np.ndarray) -> np.ndarray:
        return np.append(values, values[self.world.starts] @ self.world.start_chances)

    @np.errstate(all="ignore")
    def _look_ahead(self, values: np.ndarray) -> np.ndarray:
        world, outcomes = self.world, self.world.dynamics.outcomes
        later = self._with_the_start(values)[outcomes["next_state"]]
        later[outcomes["terminated"]] = 0
        q = world.dynamics.mean(outcomes["reward"] + self._setup.gamma(world) * later)
        return np.where(world.allowed | ~world.has_actions[:, None], q, -np.inf)

    def _policy(self, t: int, q: np.ndarray) -> np.ndarray:
        """The script's own where it has one, the random one for an evaluation, or the greedy."""
        write, policies = self._backups[max(t - 1, 0)], self._record.policies
        earlier = [at for at in policies if at <= write]
        if earlier and self._setup.algorithm != "value-iteration":
            return policies[max(earlier)].copy()
        if self._setup.method.is_given_a_policy:
            return even_policy(q > -np.inf)
        return even_policy(~(q < q.max(axis=1, keepdims=True) - 1e-9))
