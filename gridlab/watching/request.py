"""What the user has asked gridlab to watch."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gridlab.methods.setup import Setup
from gridlab.watching.running import (
    RECORD_SUFFIX,
    Output,
    ScriptRun,
    check_runnable,
    read_record_file,
    run_script,
)
from gridlab.world.grid import World

PATIENCE = 300.0  # seconds; longer than in a check, since the user can stop it


@dataclass(frozen=True)
class WatchRequest:
    path: Path  # a script, a notebook, or a record that a notebook saved
    world: World | None = None
    setup: Setup | None = None  # the method that is meant; None has it guessed
    python: str | None = None
    timeout: float = PATIENCE
    arguments: tuple[str, ...] = ()
    table: str = ""

    @property
    def runs_code(self) -> bool:
        return self.path.suffix.lower() != RECORD_SUFFIX

    def check(self) -> None:
        if self.runs_code:
            check_runnable(self.path, self.python, self.timeout)

    def run(self, cancelled: Callable[[], bool], output: Output | None = None) -> ScriptRun:
        if not self.runs_code:
            return read_record_file(self.path)
        return run_script(
            self.path, self.python, self.timeout, self.arguments, cancelled, self.table, output
        )
