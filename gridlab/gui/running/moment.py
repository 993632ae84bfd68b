"""All that a pane shows of one run: its frame, its exact answer, and what the user points at."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gridlab.analysis.reference import Reference
from gridlab.checking.practice.exercises import exercise_of
from gridlab.engine.differences import Term
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.stages import Stage, StepStages, at_stage
from gridlab.gui.running.frame import Frame
from gridlab.methods.records import NONE, Role
from gridlab.pictures.scene import Entry
from gridlab.world import MDP

Truth = Literal["learned", "exact", "difference"]

_ACTED = Stage("act", None, 0)


@dataclass(frozen=True, eq=False)
class Moment:
    frame: Frame
    world: MDP  # ahead of the frame's while an edit is on its way to the run
    reference: Reference | None  # for this very world, or not at all
    selection: Entry | None
    truth: Truth
    walked: int  # steps of the frame's walk
    index: int = 0  # among the runs
    letter: str = ""  # "A" or "B" in a pair
    title: str = ""  # such as "B · Sarsa, α 0.5"
    # For each of the frame's latest stretches, as far as they are solved.
    stretch_references: tuple[Reference | None, ...] = ()

    @cached_property
    def stages(self) -> StepStages | None:
        notes = self.frame.snapshot.notes
        return StepStages(notes) if notes else None

    @cached_property
    def stage(self) -> Stage | None:
        if self.stages is None:
            return None
        if self.frame.is_waiting:
            return _ACTED
        if (difference := self.frame.difference) is not None:
            focus = difference.updates[min(self.index, len(difference.updates) - 1)]
            if focus is not None:
                return self.stages.whole._replace(focus=focus)
        return self.stages.whole if self.frame.stage is None else self.stages[self.frame.stage]

    @cached_property
    def snapshot(self) -> Snapshot:
        snapshot = self.frame.snapshot
        if self.frame.is_held:
            snapshot = snapshot.without_the_answers()
        return at_stage(snapshot, self.stage) if self.stage else snapshot

    @cached_property
    def explained(self) -> tuple[Snapshot, Stage | None]:
        """The step that is explained, and how far."""
        before = self.frame.step_before
        if before is not None and before.notes is not None:
            return before, StepStages(before.notes).whole
        return self.frame.snapshot, self.stage

    @cached_property
    def update(self) -> np.void | None:
        """The update in focus."""
        snapshot, stage = self.explained
        if snapshot.notes is None or stage is None or stage.focus is None:
            return None
        return snapshot.notes.updates[stage.focus]

    @property
    def references_by_step(self) -> tuple[tuple[int, Reference | None], ...]:
        """`stretch_references`, each with the step after which its stretch begins."""
        stretches = self.frame.stretches[-len(self.stretch_references) :]
        return tuple(zip((it.t for it in stretches), self.stretch_references, strict=False))

    @property
    def marked_term(self) -> Term | None:
        """The part of the update in which it differs from the other method's."""
        return self.frame.difference.term if self.frame.difference else None

    @property
    def is_past(self) -> bool:
        return self.frame.clock.t < self.frame.clock.end

    @property
    def episode(self) -> int:
        """The one that is shown, counted from 1. Between episodes, the one that has just ended."""
        return self.snapshot.round

    @property
    def steps_taken(self) -> int:
        return self.snapshot.t - (self.stage is not None and self.stage.phase == "choose")

    def entry(self, state: int, action: int) -> Entry:
        return int(state), int(action) if self.snapshot.method.learns_q and action != NONE else None

    @cached_property
    def updated(self) -> list[Entry]:
        if self.frame.is_held and (exercise := exercise_of(self.frame.snapshot)):
            return [(exercise.state, exercise.action)]
        update = self.update
        return [] if update is None else [self.entry(update["state"], update["action"])]

    @cached_property
    def sources(self) -> list[Entry]:
        """The entries that the update in focus learned from."""
        update, (snapshot, _) = self.update, self.explained
        if update is None or snapshot.notes is None:
            return []
        if update["source_state"] == NONE:
            return [(state, None) for state in snapshot.states_read]
        return [self.entry(update["source_state"], update["source_action"])]

    def updates_with(self, role: Role) -> np.ndarray | None:
        """Those of the explained step's updates that have been made."""
        snapshot, stage = self.explained
        if snapshot.notes is None or stage is None:
            return None
        made = snapshot.notes.updates[: stage.applied]
        return made[made["role"] == role]

    def compared(
        self, learned: np.ndarray, kind: Literal["table", "q", "values"]
    ) -> np.ndarray | None:
        """`learned`, the exact answer or their difference. None while there is no exact answer."""
        if self.truth == "learned":
            return learned
        if self.reference is None:
            return None
        exact = getattr(self.reference if kind == "table" else self.reference.solution, kind)
        if self.truth == "exact":
            return exact
        with np.errstate(invalid="ignore"):  # an action that a state lacks is −∞ in both
            return learned - exact
