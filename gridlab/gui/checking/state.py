"""All that Check my work remembers while its dialog is closed or made again."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray

from gridlab.engine.background import Job
from gridlab.methods.setup import Setup
from gridlab.world.action_orders import Order

if TYPE_CHECKING:
    from gridlab.gui.checking.findings import CheckedFile


@dataclass
class CheckState:
    # What the user has set. It holds for the next file too.
    setup: Setup = field(default_factory=lambda: Setup.of("q-learning"))
    guesses_method: bool = True
    order: Order | None = None

    is_open: bool = False
    geometry: QByteArray | None = None
    shows_exact: bool = False
    path: Path | None = None  # a file or a folder
    files: list[Path] = field(default_factory=list)
    runs_scripts: bool = False  # whether the user has agreed to that, for these files
    findings: list["CheckedFile"] = field(default_factory=list)  # the job adds one for each file
    selected: int = 0
    job: Job[None] | None = None

    def stop(self, wait: float = 0.0) -> None:
        if self.job:
            self.job.stop(wait)

    def close(self) -> None:
        """Gives a running script the time to be ended."""
        self.stop(wait=3.0)
