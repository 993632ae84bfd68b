"""`env = gridlab.watch(env)`: the recorder, within the user's own process."""

import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from typing import Any

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.watching.recorder.recording import Recorder
from gridlab.watching.recorder.steps import Steps, StepSite
from gridlab.watching.recorder.stream import ENDED, FINISHED, Stream
from gridlab.watching.script_run import RECORD_SUFFIX, ScriptRun, saved_run, write_record

_OWN = ("_watched", "_file", "_recorder", "_steps", "_site")


class WatchedEnv:
    """Stands in for an environment, and records its steps and the changes to the caller's table.
    The caller is already compiled, so its table is compared with a copy before each step."""

    def __init__(self, env: Any, table: str) -> None:
        self._watched, self._file = env, BytesIO()
        self._recorder = Recorder(Stream(self._file), table, when_full=lambda: None)
        self._steps = Steps(self._recorder)
        self._site = StepSite(self._steps, True, [], [])

    def reset(self, *arguments: Any, **keywords: Any) -> Any:
        if self._recorder.is_off:
            return self._watched.reset(*arguments, **keywords)
        return self._steps.reset(None, self._watched.reset, *arguments, **keywords)

    def step(self, *arguments: Any, **keywords: Any) -> Any:
        if self._recorder.is_off:
            return self._watched.step(*arguments, **keywords)
        return self._site.call(lambda: None, self._watched.step, *arguments, **keywords)

    def recorded(self) -> ScriptRun:
        """All that has happened so far."""
        return saved_run("", self._stream())

    def _stream(self) -> bytes:
        """Only the copy is given an end, so that a file which is cut anywhere has none."""
        recorder, ending = self._recorder, Stream(end := BytesIO())
        if not recorder.is_off:
            recorder.compare()
            recorder.stream.flush()
            ending.add(ENDED, FINISHED)
            ending.flush()
        return self._file.getvalue() + end.getvalue()

    def save_record(self, path: str | Path) -> None:
        """As a file that `gridlab watch` and the window open."""
        write_record(Path(path), self._stream())

    def open_window(self) -> None:
        """Shows the record in gridlab's window, which runs beside the notebook."""
        path = Path(tempfile.mkdtemp(prefix="gridlab-"), "notebook" + RECORD_SUFFIX)
        self.save_record(path)
        subprocess.Popen([sys.executable, "-m", "gridlab", "watch", str(path)])

    # Gymnasium's wrappers take only what passes for a gymnasium.Env.
    __class__ = property(lambda self: type(self._watched))

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A copy is the bare environment, since its steps are no part of the training."""
        return _itself, (self._watched,)

    def __getattr__(self, name: str) -> Any:
        if name in _OWN:
            raise AttributeError(name)
        return getattr(self._watched, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _OWN:
            super().__setattr__(name, value)
        else:
            setattr(self._watched, name, value)

    def __repr__(self) -> str:
        return f"<watched {self._watched}>"


def watch(env: Any, table: str = "") -> Any:
    """Returns `env`, recorded from now on. `table` names your table, if gridlab cannot tell."""
    if isinstance(env, WatchedEnv):  # the cell was run again
        env = env._watched
    if not all(callable(getattr(env, name, None)) for name in ("reset", "step")):
        raise InputError(
            tr("Expected an environment with reset and step, not {it}", it=quoted(env))
        )
    return WatchedEnv(env, table)


def _itself(env: Any) -> Any:
    return env
