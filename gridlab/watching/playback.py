"""Shows a record in the window, as a run that can be stepped through with the script's values."""

from copy import copy
from typing import Self

import numpy as np

from gridlab.engine.arrays import frozen
from gridlab.engine.learner import NEVER, NOTED_STEPS
from gridlab.engine.notes import Notes
from gridlab.engine.playable import History, Playable
from gridlab.engine.snapshot import PATH_KEPT, Snapshot
from gridlab.engine.wording.notation import entry_name
from gridlab.language import format_number, sentences, tr
from gridlab.methods.exact import policy_table
from gridlab.methods.records import MOVE, NONE, How, Status, watched_step
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record
from gridlab.world.grid import World


class Playback(Playable):
    def __init__(
        self, record: Record, setup: Setup, updates: np.ndarray, fault: int | None
    ) -> None:
        """`updates` are UPDATE rows in order of time: the correct sums, with what the script wrote
        as `shown_after`. `fault` is the step of the first wrong one."""
        steps = record.steps
        self._record, self._updates, self._fault = record, updates, fault
        self._update_times, self._change_times = updates["t"].copy(), record.changes["t"].copy()
        self._ends = np.flatnonzero(steps["terminated"] | steps["truncated"]) + 1
        self._begins = np.append(0, self._ends)
        self._setup = setup.replace(episodes=len(self._ends))
        returns = np.add.reduceat(steps["reward"], self._begins[:-1])
        self._history = History(
            object(), self._setup, frozen(returns), frozen(np.diff(self._begins)), len(steps), True
        )
        self._policy = None
        if setup.method.is_given_a_policy:
            world = record.world
            self._policy = policy_table(world, setup.gamma(world), str(setup["policy"]))
        self._t = 0
        self._table = record.initial.copy()
        self._visits = np.zeros((record.world.size, len(record.world.actions)), np.int64)

    @property
    def world(self) -> World:
        return self._record.world

    @property
    def setup(self) -> Setup:
        return self._setup

    @property
    def t(self) -> int:
        return self._t

    @property
    def episodes(self) -> int:
        return int(np.searchsorted(self._ends, self._t, side="right"))

    @property
    def status(self) -> Status:
        return Status.RUNNING if self._t < self._history.end else Status.EXHAUSTED

    @property
    def pause_at(self) -> int | None:
        return self._fault

    @property
    def ending(self) -> str:
        return tr("The record ends here. Go back, or run the script again.")

    @property
    def wrong_update(self) -> int | None:
        """Among the latest step's. As in the verdict, it is the one with the fewest rewards."""
        updates = self._latest_updates
        scales = np.abs(updates["old"]) + np.abs(updates["target"])
        is_wrong = np.abs(updates["new"] - updates["shown_after"]) > 1e-4 * scales + 1e-7
        return min(np.flatnonzero(is_wrong).tolist(), key=updates["span"].item, default=None)

    @property
    def remark(self) -> str:
        """Where the script departs from the sum that is shown."""
        updates, said = self._latest_updates, []
        if (wrong := self.wrong_update) is not None:
            said.append(
                tr(
                    "Your script has {theirs} in {entry}, where the correct update gives "
                    "{correct}.",
                    theirs=format_number(updates["shown_after"][wrong]),
                    entry=self._name(updates[wrong]),
                    correct=format_number(updates["new"][wrong]),
                )
            )
        worked = set(updates[["state", "action"]].tolist())
        changes = self._record.changes[_between(self._change_times, self._t - 1, self._t)]
        if others := [it for it in changes if (it["state"], it["action"]) not in worked]:
            text = tr("Entries that it changed with no sum shown: {count}, such as {entry}.")
            said.append(text.format(count=len(others), entry=self._name(others[0])))
        return sentences(said)

    def history(self) -> History:
        return self._history

    def fork(self) -> Self:
        fork = copy(self)
        fork._table, fork._visits = self._table.copy(), self._visits.copy()
        return fork

    def seek(self, t: int) -> None:
        t = min(max(t, 0), self._history.end)
        low, high = sorted((t, self._t))
        changes = self._record.changes[_between(self._change_times, low, high)]
        changes, column = (changes, "new") if t > self._t else (changes[::-1], "old")
        self._table[changes["state"], changes["action"]] = changes[column]  # the last one stays
        steps = self._record.steps[low:high]
        np.add.at(self._visits, (steps["state"], steps["action"]), 1 if t > self._t else -1)
        self._t = t

    def advance_briefly(self, t_end: int, episode_end: int = NEVER) -> None:
        self.seek(self._stop(t_end, episode_end))

    def watch(self, t_end: int, episode_end: int = NEVER) -> Notes:
        start = self._t
        self.advance_briefly(t_end, episode_end)
        return self._notes(start, self._t)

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
            plan=None,
            notes=self._notes(t - 1, t) if with_notes and t else None,
        )

    @property
    def _latest_updates(self) -> np.ndarray:
        return self._updates[_between(self._update_times, self._t - 1, self._t)]

    @property
    def _epsilon(self) -> float:
        has_one = "epsilon" in self._setup.method.parameters
        return float(self._setup["epsilon"] or 0) if has_one else 0.0

    def _name(self, row: np.void) -> str:
        action = row["action"] if self._record.learns_q else None
        return entry_name(self.world, row["state"], action)

    def _stop(self, t_end: int, episode_end: int) -> int:
        last = int(self._begins[min(episode_end, len(self._ends))])
        return max(self._t, min(t_end, last, self._t + NOTED_STEPS))

    def _notes(self, start: int, end: int) -> Notes:
        record, rows = self._record, np.arange(start, end)
        logged, steps = (
            record.steps[start:end],
            np.zeros(end - start, watched_step(len(self.world.actions))),
        )
        for name in logged.dtype.names or ():
            steps[name] = logged[name]
        steps["landed"], steps["t"], steps["epsilon"] = record.landed[rows], rows + 1, self._epsilon
        steps["index"] = rows - self._begins[logged["episode"] - 1]
        steps["how"] = steps["next_how"] = How.POLICY
        updates = self._updates[_between(self._update_times, start, end)].copy()
        if not record.learns_q:
            return Notes(self.world, self._setup, steps, updates)

        following = np.minimum(rows + 1, len(record.steps) - 1)
        steps["how"], steps["next_how"] = self._how(rows), self._how(following)
        q = self._rows(logged["next_state"], rows)
        steps["next_values"][:, : q.shape[1]] = q
        is_last = logged["terminated"] | logged["truncated"]
        if self._setup.method.looks_ahead:
            steps["next_action"] = np.where(is_last, NONE, record.steps["action"][following])
        if self._setup.method.reach == "step":
            if self._setup.method.looks_ahead:
                steps["next_action"] = updates["source_action"]
            steps["next_chances"][:, : q.shape[1]] = _chances(q, updates["estimate"], self._epsilon)
        return Notes(self.world, self._setup, steps, updates)

    def _rows(self, states: np.ndarray, t: np.ndarray) -> np.ndarray:
        columns = self._table.shape[1]
        return self._record.values_at(states[:, None] * columns + np.arange(columns), t[:, None])

    def _how(self, rows: np.ndarray) -> np.ndarray:
        """Only the choice shows, not the dice. An A′ is chosen before the update that uses it."""
        steps = self._record.steps[rows]
        is_ahead = self._setup.method.looks_ahead & (rows != self._begins[steps["episode"] - 1])
        q = self._rows(steps["state"], rows - is_ahead)
        best = q == q.max(axis=1, keepdims=True)
        greedy = np.where(best.sum(axis=1) > 1, How.TIED, How.GREEDY)
        return np.where(best[np.arange(len(rows)), steps["action"]], greedy, How.EXPLORING)


def _between(times: np.ndarray, start: int, end: int) -> slice:
    """The rows that follow the steps after `start`, up to `end`."""
    return slice(*np.searchsorted(times, [start, end], side="right"))


def _chances(q: np.ndarray, estimates: np.ndarray, usual: float) -> np.ndarray:
    """Of the ε-greedy policy whose mean of `q` is the estimate."""
    top = q.max(axis=1)
    best = q == top[:, None]
    with np.errstate(all="ignore"):
        epsilon = (top - estimates) / (top - q.mean(axis=1))
        epsilon = np.where(np.isfinite(epsilon), epsilon, usual).clip(0, 1)[:, None]
        return epsilon / q.shape[1] + (1 - epsilon) * best / best.sum(axis=1, keepdims=True)
