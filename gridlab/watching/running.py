"""Runs a script under the recorder, in a child process."""

import codecs
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from time import monotonic
from typing import cast

from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching import recorder
from gridlab.watching.events import EventReader
from gridlab.watching.recorder.stream import FINISHED, FULL
from gridlab.watching.script_run import RECORD_SUFFIX, Ending, ScriptRun

SCRIPT_SUFFIXES = (".py", ".ipynb")
WATCHED_SUFFIXES = (*SCRIPT_SUFFIXES, RECORD_SUFFIX)
USUAL_TIMEOUT = 60.0  # seconds, for a script that is being marked
OUTPUT_KEPT = 100_000  # characters, the last ones
POLL_SECONDS = 0.02
WAITING_SECONDS = 1.5  # with nothing new in the record

# Loads the recorder under a name of its own, so that it hides none of the script's modules.
_BOOTSTRAP = """\
import sys
sys.path[:] = filter(None, sys.path)
package = sys.modules["_gridlab_recorder"] = type(sys)("_gridlab_recorder")
package.__path__ = [sys.argv.pop(1)]
sys.version_info < (3, 7) and sys.exit("The recorder needs Python 3.7 or later")
__import__("_gridlab_recorder.host").host.main()
"""

# No window of matplotlib's or pygame's opens, so none can wait to be closed.
_VARIABLES = {
    "MPLBACKEND": "Agg",
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}


class Progress:
    """What a running script has printed and recorded so far. Any thread may look."""

    def __init__(self, echo: Callable[[str], object] = len) -> None:
        self.text, self._echo = "", echo
        self.reader = EventReader()

    def read_output(self, pipe: BufferedReader) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with pipe:
            while data := pipe.read1():
                text = decoder.decode(data)
                self.text = (self.text + text)[-OUTPUT_KEPT:]
                self._echo(text)

    @property
    def shown(self) -> str:
        """As on a terminal, where a progress bar writes over itself."""
        lines = self.text.split("\n")
        return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)

    def so_far(self, name: str) -> ScriptRun:
        return ScriptRun(name, self.reader.events(), self.shown, "running")


def run_script(
    path: Path,
    python: str | None = None,
    timeout: float | None = None,
    arguments: Sequence[str] = (),
    is_cancelled: Callable[[], bool] = lambda: False,
    table: str = "",
    progress: Progress | None = None,
    *,
    step: str = "",
    unattended: bool = True,
    stdin: int | None = subprocess.DEVNULL,
) -> ScriptRun:
    """In its own folder, and with the user's own rights. `table` and `step` name the
    variable and the function to watch. An unattended script is stopped once its record is full.
    `stdin` is a file descriptor for `input` to read, or None for our own."""
    interpreter, progress = check_runnable(path, python, timeout), progress or Progress()
    script = path.absolute()
    with tempfile.TemporaryDirectory(prefix="gridlab-", ignore_cleanup_errors=True) as temporary:
        stream = Path(temporary, "events")
        options = {"output": str(stream), "table": table, "step": step, "unattended": unattended}
        command = [interpreter, "-c", _BOOTSTRAP, *recorder.__path__, json.dumps(options)]
        command += [str(script), *arguments]
        listening, telling = os.pipe()
        with stream.open("w+b") as file, os.fdopen(telling, "wb", 0) as leash:
            child = _start([temporary, *command], script.parent, stdin, listening)
            pipe = cast(BufferedReader, child.stdout)
            printing = Job("output", lambda _: progress.read_output(pipe))
            began = latest = monotonic()
            ending: Ending | None = None
            try:
                while not ending:
                    if progress.reader.read(file):
                        latest = monotonic()
                    ending = _ending(child, began + (timeout or math.inf), is_cancelled)
                was_waiting = monotonic() - latest > WAITING_SECONDS
                has_ended = ending == "failed" or progress.reader.events().ending is not None
            finally:
                with suppress(OSError):  # the guardian may be gone
                    leash.write(b"!")
                child.wait()
            printing.stop(wait=1)
            progress.reader.read(file)
    events = progress.reader.events()
    if has_ended and events.ending in (FINISHED, FULL):
        ending = "finished" if events.ending == FINISHED else "full"
    seconds = timeout if timeout and ending == "timeout" else monotonic() - began
    return ScriptRun(path.name, events, progress.shown, ending, seconds, was_waiting)


def check_runnable(path: Path, python: str | None, timeout: float | None) -> str:
    """Returns the interpreter's path."""
    if path.suffix.lower() not in SCRIPT_SUFFIXES:
        raise InputError(tr("{path} is not a .py or .ipynb file", path=path))
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a long name)
        raise InputError(tr("There is no file named {path}", path=path))
    if timeout is not None and not timeout > 0:
        raise InputError(tr("The time limit must be more than 0 seconds"))
    if not python:
        return sys.executable
    found = shutil.which(os.path.expanduser(python))  # noqa: PTH111 (pathlib's may raise)
    if found is None:
        raise InputError(tr("There is no Python at {path}", path=python))
    return str(Path(found).absolute())  # not resolved: a virtual environment's is a link


def _start(
    command: list[str], folder: Path, stdin: int | None, listening: int
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("guardian.py")), *command],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=listening,
            cwd=folder,
            env=os.environ | _VARIABLES,
            start_new_session=True,
            creationflags=0 if stdin is None else getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    finally:
        os.close(listening)


def _ending(
    child: subprocess.Popen[bytes], deadline: float, is_cancelled: Callable[[], bool]
) -> Ending | None:
    """Waits a moment. A script that has ended has failed, unless its record says otherwise."""
    if is_cancelled():
        return "stopped"
    try:
        child.wait(POLL_SECONDS)
    except subprocess.TimeoutExpired:
        return "timeout" if monotonic() > deadline else None
    return "failed"
