"""`env = gridlab.watch(env)`: the recorder, within the user's own process."""

import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from typing import Any

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.watching.events import read_events
from gridlab.watching.recorder.recording import Recorder
from gridlab.watching.recorder.stream import FINISHED, Stream
from gridlab.watching.running import RECORD_SUFFIX, ScriptRun, write_record

_OWN = ("_watched", "_file", "_recorder")


class WatchedEnv:
    """Stands in for an environment, and records its steps and the changes to the caller's table."""

    def __init__(self, env: Any, table: str) -> None:
        self._watched, self._file = env, BytesIO()
        self._recorder = Recorder(Stream(self._file), table, when_full=lambda: None)

    def reset(self, *arguments: Any, **keywords: Any) -> Any:
        env = self._watched
        return self._recorder.reset(env, _reset, (env, *arguments), keywords)

    def step(self, *arguments: Any, **keywords: Any) -> Any:
        env = self._watched
        return self._recorder.step(env, _step, (env, *arguments), keywords)

    def recorded(self) -> ScriptRun:
        """All that has happened so far."""
        self._recorder.finish(FINISHED)
        events = read_events(self._file.getvalue())
        return ScriptRun("", events, ending="finished" if events.ending == FINISHED else "full")

    def save_record(self, path: str | Path) -> None:
        """As a file that `gridlab watch` and the window open."""
        self.recorded()
        write_record(Path(path), self._file.getvalue())

    def open_window(self) -> None:
        """Shows the record in gridlab's window, which runs beside the notebook."""
        path = Path(tempfile.mkdtemp(prefix="gridlab-"), "notebook" + RECORD_SUFFIX)
        self.save_record(path)
        subprocess.Popen([sys.executable, "-m", "gridlab", "watch", str(path)])

    # Gymnasium's wrappers take only what passes for a gymnasium.Env.
    __class__ = property(lambda self: type(self._watched))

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


def _reset(env: Any, *arguments: Any, **keywords: Any) -> Any:
    return env.reset(*arguments, **keywords)


def _step(env: Any, *arguments: Any, **keywords: Any) -> Any:
    return env.step(*arguments, **keywords)
