"""A learner's record as a run in the window: by steps and episodes."""

from dataclasses import replace

import numpy as np

from gridlab.engine.arrays import frozen
from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import PATH_KEPT, Snapshot
from gridlab.methods.exact import policy_table
from gridlab.methods.policies import even_policy, greedy_mask
from gridlab.methods.records import MOVE, NONE, How, watched_step
from gridlab.methods.setup import Setup
from gridlab.watching.playback import Playback, between
from gridlab.watching.record import Record


class LearnerPlayback(Playback):
    def __init__(
        self, record: Record, setup: Setup, updates: np.ndarray, fault: int | None
    ) -> None:
        steps = record.steps.copy()
        is_unseen = steps["next_state"] == NONE
        steps["next_state"][is_unseen] = record.landed[is_unseen]
        ends = np.flatnonzero(steps["terminated"] | steps["truncated"]) + 1
        steps["truncated"][-1] = False  # the record ends there, but the episode need not
        super().__init__(replace(record, steps=steps), setup, updates, fault, ends)
        self._policy, self._epsilon = None, float(setup.values(record.world).get("epsilon") or 0)
        if setup.method.is_given_a_policy:
            world = record.world
            self._policy = policy_table(world, setup.gamma(world), str(setup["policy"]))

    def snapshot(self, with_notes: bool = True) -> Snapshot:
        steps, t, episodes = self._record.steps, self._t, self.episodes
        is_between = t == self._begins[episodes]
        begin = int(self._begins[max(episodes - is_between, 0)])
        rows = slice(max(begin, t - PATH_KEPT), t)
        path = np.zeros(rows.stop - rows.start, MOVE)
        for name in ("state", "action", "reward", "next_state"):
            path[name] = steps[name][rows]
        path["landed"] = self._record.landed[rows]
        return Snapshot(
            world=self.world,
            setup=self._setup,
            t=t,
            episodes=episodes,
            status=self.status,
            state=int(steps["state"][t] if t < len(steps) else steps["state"][begin]),
            is_between_episodes=bool(is_between),
            moves=t - begin,
            path=path,
            epsilon=self._epsilon,
            table=frozen(np.where(self.world.has_actions[:, None], self._table, 0.0)),
            visits=frozen(self._visits.copy()),
            policy=self._policy,
            notes=self._notes(t - 1, t) if with_notes and t else None,
        )

    def _curve(self) -> np.ndarray:
        return np.add.reduceat(self._record.steps["reward"], self._begins[:-1])

    def _visited(self, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        steps = self._record.steps[start:end]
        return steps["state"], steps["action"]

    def _notes(self, start: int, end: int) -> Notes:
        record, rows = self._record, np.arange(start, end)
        logged = record.steps[start:end]
        steps = np.zeros(end - start, watched_step(len(self.world.actions)))
        for name in logged.dtype.names or ():
            steps[name] = logged[name]
        steps["landed"], steps["t"], steps["epsilon"] = record.landed[rows], rows + 1, self._epsilon
        steps["index"] = rows - self._begins[logged["episode"] - 1]
        steps["how"] = steps["next_how"] = How.POLICY
        updates = self._updates[between(self._update_times, start, end)].copy()
        if not record.learns_q:
            return Notes(self.world, self._setup, steps, updates)

        following = np.minimum(rows + 1, len(record.steps) - 1)
        steps["how"], steps["next_how"] = self._how(rows), self._how(following)
        q = self._rows(logged["next_state"], rows)
        steps["next_values"][:, : q.shape[1]] = q
        method, is_last = self._setup.method, logged["terminated"] | logged["truncated"]
        if method.looks_ahead:
            taken = np.where(is_last, NONE, record.steps["action"][following])
            steps["next_action"] = updates["source_action"] if method.reach == "step" else taken
        if method.reach == "step":
            steps["next_chances"][:, : q.shape[1]] = _chances(q, updates["estimate"], self._epsilon)
        return Notes(self.world, self._setup, steps, updates)

    def _rows(self, states: np.ndarray, t: np.ndarray) -> np.ndarray:
        return self._record.values_at(self._record.entries_of(states), t[:, None])

    def _how(self, rows: np.ndarray) -> np.ndarray:
        """Only the choice shows. An A′ is chosen before the update that uses it."""
        steps = self._record.steps[rows]
        is_ahead = self._setup.method.looks_ahead & (rows != self._begins[steps["episode"] - 1])
        q = self._rows(steps["state"], rows - is_ahead)
        best = q == q.max(axis=1, keepdims=True)
        greedy = np.where(best.sum(axis=1) > 1, How.TIED, How.GREEDY)
        return np.where(best[np.arange(len(rows)), steps["action"]], greedy, How.EXPLORING)


@np.errstate(all="ignore")
def _chances(q: np.ndarray, estimates: np.ndarray, usual: float) -> np.ndarray:
    """Of the ε-greedy policy whose mean of `q` is the estimate."""
    top, offered = q.max(axis=1), q > -np.inf
    epsilon = (top - estimates) / (top - q.mean(axis=1, where=offered))
    epsilon = np.where(np.isfinite(epsilon), epsilon, usual).clip(0, 1)[:, None]
    return epsilon * even_policy(offered) + (1 - epsilon) * even_policy(greedy_mask(q))
