"""Runs a script under the recorder, in a child process."""

import codecs
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedReader, BufferedWriter
from pathlib import Path
from time import monotonic
from typing import Literal, cast

from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.files.saving import MEGABYTE, naming, read_bytes, write_atomically
from gridlab.language import format_number, sentences, tr
from gridlab.watching import guardian, recorder
from gridlab.watching.events import Events, read_events
from gridlab.watching.recorder.stream import FINISHED, FULL

SCRIPT_SUFFIXES = (".py", ".ipynb")
RECORD_SUFFIX = ".gridwatch"
WATCHED_SUFFIXES = (*SCRIPT_SUFFIXES, RECORD_SUFFIX)
RECORD_HEADER = b"gridlab record, format 1\n"
MAX_RECORD_BYTES = 300 * MEGABYTE
USUAL_TIMEOUT = 60.0  # seconds
OUTPUT_KEPT = 100_000  # characters, the last ones
POLL_SECONDS = 0.02

Ending = Literal["finished", "failed", "full", "timeout", "stopped"]

# Loads the recorder under a name of its own, so that it hides none of the script's modules.
_BOOTSTRAP = """\
import sys
sys.path[:] = filter(None, sys.path)
package = sys.modules["_gridlab_recorder"] = type(sys)("_gridlab_recorder")
package.__path__ = [sys.argv.pop(1)]
sys.version_info < (3, 7) and sys.exit("The recorder needs Python 3.7 or later")
__import__("_gridlab_recorder.host").host.main()
"""

# No window of the script's opens, so none can wait to be closed.
_VARIABLES = {
    "MPLBACKEND": "Agg",
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}


@dataclass(frozen=True, eq=False)
class ScriptRun:
    name: str
    events: Events
    output: str = ""  # both streams, with any traceback
    ending: Ending = "finished"
    seconds: float = 0.0

    @property
    def problem(self) -> str:
        """Why the script did not run to its end, or nothing."""
        if self.ending == "full":
            return tr(
                "The record is full after {count:,} steps, and ends there.",
                count=self.events.step_count - 1,
            )
        if self.ending == "timeout":
            seconds = format_number(self.seconds)
            return tr("The script was stopped at the time limit of {seconds} s.", seconds=seconds)
        if self.ending == "stopped":
            return tr("You stopped the script.")
        if self.ending == "finished":
            return ""
        last = self.output.strip().rpartition("\n")[2][:300]
        if not last:
            return tr("The script's process ended without a word.")
        advice = tr("If your own Python has that package, name that Python (--python).")
        failure = tr("The script ended with an error: {error}", error=last.rstrip(".") + ".")
        is_missing = last.startswith("ModuleNotFoundError")
        return sentences([failure, advice if is_missing else self._failed_at()])

    def _failed_at(self) -> str:
        """The innermost of the script's own lines in the traceback."""
        pattern = rf'(?m)^  File "(?:.*[/\\])?{re.escape(self.name)}(?:, cell (\d+))?", line (\d+)'
        if not (places := re.findall(pattern, self.output)):
            return ""
        cell, line = places[-1]
        if cell:
            return tr("Look at line {line} of code cell {cell}.", line=line, cell=cell)
        return tr("Look at line {line}.", line=line)


class Output:
    """What a script has printed so far. Any thread may read `text`."""

    def __init__(self) -> None:
        self.text = ""

    def read(self, pipe: BufferedReader) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with pipe:
            while data := pipe.read1():
                self.text = (self.text + decoder.decode(data))[-OUTPUT_KEPT:]

    @property
    def shown(self) -> str:
        """As on a terminal, where a progress bar writes over itself."""
        lines = self.text.split("\n")
        return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def run_script(
    path: Path,
    python: str | None = None,
    timeout: float = USUAL_TIMEOUT,
    arguments: Sequence[str] = (),
    is_cancelled: Callable[[], bool] = lambda: False,
    table: str = "",
    output: Output | None = None,
) -> ScriptRun:
    """In its own folder, and with the user's own rights. `table` names the variable to watch."""
    interpreter, output = check_runnable(path, python, timeout), output or Output()
    script = path.absolute()
    with tempfile.TemporaryDirectory(prefix="gridlab-", ignore_cleanup_errors=True) as folder:
        stream = Path(folder, "events")
        command = [interpreter, "-c", _BOOTSTRAP, *recorder.__path__, str(stream), table]
        began = monotonic()
        child = _start([folder, *command, str(script), *arguments], script.parent)
        pipe = cast(BufferedReader, child.stdout)
        reader = Job("output", lambda _: output.read(pipe))
        ending = _wait(child, began + timeout, is_cancelled)
        reader.stop(wait=1)
        events = read_events(stream.read_bytes() if stream.exists() else b"")
    if events.ending in (FINISHED, FULL):
        ending = "finished" if events.ending == FINISHED else "full"
    seconds = timeout if ending == "timeout" else monotonic() - began
    return ScriptRun(path.name, events, output.shown, ending, seconds)


def write_record(path: Path, stream: bytes) -> None:
    if path.suffix.lower() != RECORD_SUFFIX:
        raise InputError(tr("{path} must end in {suffix}", path=path, suffix=RECORD_SUFFIX))
    write_atomically(path, RECORD_HEADER + stream)


def read_record_file(path: Path) -> ScriptRun:
    with naming(path):
        data = read_bytes(path, MAX_RECORD_BYTES)
        if not data.startswith(RECORD_HEADER):
            raise InputError(tr("It is not a record that this version of gridlab can read"))
        events = read_events(data[len(RECORD_HEADER) :])
        if events.ending is None:
            raise InputError(tr("The record is damaged"))
    return ScriptRun(path.name, events, ending="full" if events.ending == FULL else "finished")


def check_runnable(path: Path, python: str | None, timeout: float) -> str:
    """Returns the interpreter's path."""
    if path.suffix.lower() not in SCRIPT_SUFFIXES:
        raise InputError(tr("{path} is not a .py or .ipynb file", path=path))
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a long name)
        raise InputError(tr("There is no file named {path}", path=path))
    if not timeout > 0:
        raise InputError(tr("The time limit must be more than 0 seconds"))
    if not python:
        return sys.executable
    found = shutil.which(os.path.expanduser(python))  # noqa: PTH111 (pathlib's may raise)
    if found is None:
        raise InputError(tr("There is no Python at {path}", path=python))
    return str(Path(found).absolute())  # not resolved: a virtual environment's is a link


def _start(command: list[str], folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-I", "-S", guardian.__file__, *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder,
        env=os.environ | _VARIABLES,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _wait(
    child: subprocess.Popen[bytes], deadline: float, is_cancelled: Callable[[], bool]
) -> Ending:
    """How it ended, if it was not by finishing. The guardian is gone when this returns."""
    try:
        while not is_cancelled():
            if monotonic() > deadline:
                return "timeout"
            try:
                child.wait(POLL_SECONDS)
            except subprocess.TimeoutExpired:
                continue
            return "failed"
        return "stopped"
    finally:
        with suppress(OSError), cast(BufferedWriter, child.stdin) as pipe:  # it may be gone
            pipe.write(b"!")
        child.wait()
