"""What a script did and how it ended, and the file in which that is saved."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Literal

from gridlab.errors import InputError
from gridlab.files.saving import MEGABYTE, naming, read_bytes, write_atomically
from gridlab.language import format_number, sentences, tr
from gridlab.watching.events import EventReader, Events, check_sound
from gridlab.watching.recorder.stream import FINISHED, FULL

RECORD_SUFFIX = ".gridwatch"
# The second format only has further kinds of event.
RECORD_HEADERS = (b"gridlab record, format 1\n", b"gridlab record, format 2\n")
MAX_RECORD_BYTES = 300 * MEGABYTE

Ending = Literal["running", "finished", "failed", "full", "timeout", "stopped", "cut-short"]


@dataclass(frozen=True, eq=False)
class ScriptRun:
    name: str
    events: Events
    output: str = ""  # both streams, with any traceback
    ending: Ending = "finished"
    seconds: float = 0.0
    was_waiting: bool = False  # whether it had recorded nothing for a while when it was stopped

    @property
    def is_cut_short(self) -> bool:
        """Whether the record may end before the training does. One that is full has enough."""
        if self.ending == "failed":
            return not self.events.failure.error.startswith("EOFError")  # it waited for a key
        if self.ending in ("timeout", "stopped"):
            return not self.was_waiting
        return self.ending in ("running", "cut-short")

    @property
    def problem(self) -> str:
        """Why the record does not hold all of a script that ran to its end, or nothing."""
        if self.ending == "failed":
            return self._failure()
        return {
            "full": tr("The record is full, so whatever the script did later is not in it."),
            "cut-short": tr("The record is cut short: the end of its file is missing."),
            "stopped": tr("You stopped the script."),
            "timeout": tr(
                "The script was stopped at the time limit of {seconds} s.",
                seconds=format_number(self.seconds),
            ),
        }.get(self.ending, "")

    def _failure(self) -> str:
        error, line, cell = self.events.failure
        if not error:  # Python itself broke down, or never began
            last = self.output.strip().rpartition("\n")[2][:300]
            said = tr("The last that it printed: {line}", line=last) if last else ""
            return sentences([tr("The script's process ended before the script did."), said])
        advice = ""
        if error.startswith("ModuleNotFoundError"):
            advice = tr("If your own Python has that package, name that Python (--python).")
        elif cell:
            advice = tr("Look at line {line} of code cell {cell}.", line=line, cell=cell)
        elif line:
            advice = tr("Look at line {line}.", line=line)
        failure = tr("The script ended with an error: {error}", error=error.rstrip(".") + ".")
        return sentences([failure, advice])


def write_record(path: Path, stream: bytes) -> None:
    if path.suffix.lower() != RECORD_SUFFIX:
        raise InputError(tr("{path} must end in {suffix}", path=path, suffix=RECORD_SUFFIX))
    write_atomically(path, RECORD_HEADERS[-1] + stream)


def read_record_file(path: Path) -> ScriptRun:
    with naming(path):
        header, newline, stream = read_bytes(path, MAX_RECORD_BYTES).partition(b"\n")
        if header + newline not in RECORD_HEADERS:
            raise InputError(tr("It is not a record that this version of gridlab can read"))
        return saved_run(path.name, stream)


def saved_run(name: str, stream: bytes) -> ScriptRun:
    reader, file = EventReader(), BytesIO(stream)
    reader.read(file)
    check_sound(events := reader.events())
    if file.tell() < len(stream) or events.ending not in (FINISHED, FULL):
        return ScriptRun(name, events, ending="cut-short")
    return ScriptRun(name, events, ending="full" if events.ending == FULL else "finished")
