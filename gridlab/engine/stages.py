"""The inside of a step. The step has been taken whole; a stage shows it only partly done."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.methods.catalogue.entry import Phase
from gridlab.methods.records import Role


class Stage(NamedTuple):
    phase: Phase
    focus: int | None  # the update that is being explained
    applied: int  # how many of the step's updates have been made


class StepStages(Sequence[Stage]):
    """Choose, act, form the target, update; then any further updates, one by one."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        updates, method = notes.updates, notes.setup.method
        self._opening = [Stage(phase, None, 0) for phase in method.family.progress.stages]
        self._first_further = 0
        if len(updates) and not self._waited_for_the_end:
            own = self._own_update()
            # Traces move all their entries at once.
            self._first_further = len(updates) if method.reach == "traces" else 1
            last: Phase = "improve" if updates["role"][0] == Role.IMPROVED else "update"
            self._opening += [Stage("target", own, 0), Stage(last, own, self._first_further)]

    def __len__(self) -> int:
        return len(self._opening) + len(self._notes.updates) - self._first_further

    def __getitem__(self, index: int) -> Stage:  # type: ignore[override]
        index = range(len(self))[index]
        if index < len(self._opening):
            return self._opening[index]
        focus = index - len(self._opening) + self._first_further
        return Stage("finish" if self._waited_for_the_end else "plan", focus, focus + 1)

    @property
    def whole(self) -> Stage:
        """The finished step, with its most telling update in focus."""
        if self._waited_for_the_end:
            return self[-1]
        return self._opening[-1]._replace(applied=len(self._notes.updates))

    @property
    def before_updates(self) -> int:
        """The stage at which the agent has acted and nothing is updated yet."""
        return max(len(self._notes.setup.method.family.progress.stages) - 1, 0)

    @property
    def one_by_one(self) -> range:
        """The stages that each add one update, where there are several to walk through."""
        count = len(self._notes.updates)
        if count < 2 or self._notes.setup.method.reach == "traces":
            return range(0)
        return range(len(self) - count, len(self))

    @property
    def _waited_for_the_end(self) -> bool:
        step, method = self._notes.steps[0], self._notes.setup.method
        is_last = step["terminated"] or step["truncated"]
        if method.reach == "n":
            return bool(is_last and self._notes.setup["n"] != 1)
        return bool(is_last and method.reach == "episode")

    def _own_update(self) -> int:
        updates, step = self._notes.updates, self._notes.steps[0]
        if self._notes.setup.method.reach != "traces":
            return 0
        column = step["action"] if self._notes.setup.method.learns_q else 0
        return int(np.argmax((updates["state"] == step["state"]) & (updates["action"] == column)))


def at_stage(snapshot: Snapshot, stage: Stage) -> Snapshot:
    """The snapshot as it was at `stage`, with the later updates taken back."""
    assert snapshot.notes is not None
    step, undone = snapshot.notes.steps[0], snapshot.notes.updates[stage.applied :]
    if not len(undone) and stage.phase != "choose":
        return snapshot
    table = snapshot.table.copy()
    # Of an entry's several updates, the earliest says what it held.
    entries = undone["state"].astype(np.int64) * table.shape[1] + undone["action"]
    entries, earliest = np.unique(entries, return_index=True)
    table.flat[entries] = undone["shown_before"][earliest]
    if stage.phase != "choose":
        return replace(snapshot, table=table)
    visits = snapshot.visits.copy()
    visits[step["state"], step["action"]] -= 1
    return replace(
        snapshot,
        table=table,
        visits=visits,
        episodes=int(step["episode"]) - 1,
        state=int(step["state"]),
        is_between_episodes=False,
        moves=snapshot.moves - 1,
        path=snapshot.path[:-1],
    )
