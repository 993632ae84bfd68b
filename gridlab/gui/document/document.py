"""The open world file, and the history of edits to it."""

from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from gridlab.engine.pairing import SecondAgent, sharing
from gridlab.files.contents import WorldFile
from gridlab.language import tr
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.grid.changes import due_in_order
from gridlab.world.grid.schedule import change_between


class Progress(NamedTuple):
    """How far the run on the map has come, for the schedule."""

    steps: int = 0
    episodes: int = 0
    lengths: np.ndarray | None = None  # of the episodes


class Document(QObject):
    """Always the latest world and settings, wherever the run stands."""

    opened = Signal()  # other contents altogether; `changed` follows
    changed = Signal()
    stretch_shown = Signal()  # the run has passed a scheduled change, or gone back before one
    filed = Signal()  # `path` or `is_modified` has changed

    def __init__(self, contents: WorldFile, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.contents = contents
        self.path: Path | None = None
        self.name = ""  # of the file that it came in, where that is no world file
        self._usual_setup = Setup.of("sarsa")  # for a file that names no agent
        self.is_retracing = False  # whether the latest change was an Undo or a Redo
        self.progress = Progress()
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(1000)
        self.undo_stack.cleanChanged.connect(self.filed)

    @property
    def world(self) -> MDP:
        return self.contents.world

    @property
    def shown_world(self) -> MDP:
        """With the scheduled changes made that the run has come to."""
        return self.world.after(*self.progress)

    @property
    def setup(self) -> Setup:
        return self.contents.setup or self._usual_setup

    @property
    def second(self) -> SecondAgent | None:
        return self.contents.second and self.contents.second.beside(self.setup)

    @property
    def setups(self) -> tuple[Setup, ...]:
        """The agent of the Learn view, and the second one if there is one."""
        return (self.setup, second.setup) if (second := self.second) else (self.setup,)

    @property
    def is_modified(self) -> bool:
        return not self.undo_stack.isClean()

    def open(
        self, contents: WorldFile, path: Path | None = None, unsaved: bool = False, name: str = ""
    ) -> None:
        self._usual_setup = Setup.of(self.setup.algorithm)
        self.contents, self.path, self.name, self.progress = contents, path, name, Progress()
        self.undo_stack.clear()
        self.undo_stack.setClean()
        if unsaved:
            self.undo_stack.resetClean()
        self.opened.emit()
        self.changed.emit()
        self.filed.emit()

    def set_progress(self, progress: Progress) -> None:
        before, self.progress = self.shown_world, progress
        if self.shown_world is not before:
            self.stretch_shown.emit()

    def mark_saved(self, path: Path) -> None:
        self.path = path
        self.undo_stack.setClean()
        self.filed.emit()

    def edit(self, contents: WorldFile, name: str, gesture: object = None) -> None:
        """Edits in a row that share a `gesture`, such as one drag, are one undo step."""
        if contents != self.contents:
            self.undo_stack.push(_Edit(self, contents, name, gesture))

    def edit_world(self, world: MDP, name: str, gesture: object = None) -> None:
        self.edit(self.contents.with_world(world), name, gesture)

    def edit_shown_world(self, shown: MDP, name: str, gesture: object = None) -> None:
        """After a scheduled change, an edit becomes part of that change."""
        world = self.world
        if isinstance(world, World) and (due := due_in_order(world.changes, *self.progress)):
            assert isinstance(shown, World)
            made = [world.changes[place] for place in due]
            before = reduce(World.changed_by, made[:-1], world)
            when = {"at_step": made[-1].at_step, "at_episode": made[-1].at_episode}
            edited = change_between(before, shown, **when)
            changes = [edited if it is made[-1] else it for it in world.changes]
            shown = world.replace(changes=changes)
        self.edit_world(shown, name, gesture)

    def edit_setup(self, setup: Setup, gesture: object = None, index: int = 0) -> None:
        """The other agent of a pair follows in what the two have in common."""
        first, second = self.setup, self.second
        if second is None or index == 0:
            first = setup
        else:
            if setup.algorithm == second.setup.algorithm:
                first = sharing(first, setup, second.steps)
            second = second._replace(setup=setup)
        self._edit_agents(first, second, tr("Change the agent"), gesture)

    def add_or_remove_second(self) -> None:
        if self.second:
            self.edit_second(None, tr("Remove agent B"))
        else:
            self.edit_second(SecondAgent.usual_for(self.setup), tr("Add a second agent"))

    def edit_second(self, second: SecondAgent | None, name: str) -> None:
        self._edit_agents(self.setup, second, name)

    def _edit_agents(
        self, first: Setup, second: SecondAgent | None, name: str, gesture: object = None
    ) -> None:
        second = second and second.beside(first)
        if (first, second) != (self.setup, self.second):
            self.edit(replace(self.contents.with_setup(first), second=second), name, gesture)


class _Edit(QUndoCommand):
    def __init__(self, document: Document, after: WorldFile, name: str, gesture: object) -> None:
        super().__init__(name)
        self.document, self.gesture = document, gesture
        self.before, self.after = document.contents, after
        self._was_done = False

    def id(self) -> int:
        return -1 if self.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other.gesture != self.gesture:
            return False
        self.after = other.after
        self.setObsolete(self.after == self.before)
        return True

    def redo(self) -> None:
        self._show(self.after)

    def undo(self) -> None:
        self._show(self.before)

    def _show(self, contents: WorldFile) -> None:
        self.document.contents, self.document.is_retracing = contents, self._was_done
        self._was_done = True
        self.document.changed.emit()
