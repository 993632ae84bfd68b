"""What the user has asked gridlab to watch."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gridlab.methods.setup import Setup
from gridlab.watching.running import Progress, check_runnable, run_script
from gridlab.watching.script_run import RECORD_SUFFIX, ScriptRun, read_record_file
from gridlab.world import MDP


@dataclass(frozen=True)
class WatchRequest:
    path: Path  # a script, a notebook, or a record that a notebook saved
    world: MDP | None = None  # that the user has named
    setup: Setup | None = None  # the method that is meant; None has it guessed
    python: str | None = None
    timeout: float | None = None
    arguments: tuple[str, ...] = ()
    table: str = ""
    step: str = ""
    has_terminal: bool = False  # from which `input` reads, and in which the script's output shows

    @property
    def runs_code(self) -> bool:
        return self.path.suffix.lower() != RECORD_SUFFIX

    @property
    def setups(self) -> list[Setup]:
        return [self.setup] if self.setup else []

    def check(self) -> None:
        if self.runs_code:
            check_runnable(self.path, self.python, self.timeout)

    def run(
        self, cancelled: Callable[[], bool], progress: Progress, stdin: int | None = None
    ) -> ScriptRun:
        if not self.runs_code:
            return read_record_file(self.path)
        return run_script(
            self.path,
            self.python,
            self.timeout,
            self.arguments,
            cancelled,
            self.table,
            progress,
            step=self.step,
            unattended=False,
            stdin=stdin,
        )
