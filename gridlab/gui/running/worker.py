"""The thread that owns the runs. The window sends commands, and takes the newest frames."""

import threading
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Literal, NamedTuple

from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.gui.running.compiler import Compiler
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.frame import Frame
from gridlab.gui.running.keeper import Lineup
from gridlab.language import tr
from gridlab.methods.exact import Cancelled
from gridlab.methods.kernel.compiling import never_wait_for_the_compiler

# A "long" command gives way to the next "long" one, or to a "halt".
Urgency = Literal["plain", "halt", "long"]


class Request(NamedTuple):
    perform: Callable[[RunController], object]
    urgency: Urgency


class Worker:
    """Its public attributes may be read from any thread."""

    def __init__(self, lineup: Lineup, may_load: threading.Event) -> None:
        self.frames: tuple[Frame, ...] = ()  # one for each run
        self.news: deque[str] = deque()
        self.failures: deque[str] = deque()
        self.sent = 0
        self.is_resting = False
        self._beginning = lineup
        self._commands: deque[Request] = deque()
        self._done = self._last_halt = 0
        self._command_began = 0.0
        self._gives_way: Literal["never", "to halts", "always"] = "never"
        self._frame_is_taken = True
        self._wake = threading.Event()
        self._compiler = Compiler(self.failures.append, may_load)
        self._job = Job("worker", self._live)

    def send(self, perform: Callable[[RunController], object], urgency: Urgency) -> None:
        self.sent += 1
        if urgency in ("halt", "long"):
            self._last_halt = self.sent
        self._commands.append(Request(perform, urgency))
        self._wake.set()

    @property
    def is_replaying(self) -> bool:
        """Whether a long command has been at work for long enough to be noticed."""
        return self._gives_way == "to halts" and perf_counter() - self._command_began > 0.2

    def take_frames(self) -> tuple[Frame, ...]:
        self._frame_is_taken = True
        return self.frames

    def close(self) -> None:
        self._job.stop()
        self._wake.set()
        self._compiler.close()
        self._job.stop(wait=0.3)

    def _live(self, stop: threading.Event) -> None:
        never_wait_for_the_compiler()
        self._stop = stop
        self._controller = RunController(self._beginning, self.news.append, self._must_give_way)
        self._is_stale = True
        while not self._stop.is_set():
            self._wake.clear()
            try:
                rest = self._take_a_turn()
            except Cancelled:
                rest = 0.0
            except Exception as error:
                self._fail(error)
                rest = 0.0
            if rest != 0 and not self._stop.is_set():
                self.is_resting = rest is None
                self._wake.wait(rest)
                self.is_resting = False

    def _take_a_turn(self) -> float | None:
        """Returns the seconds to rest, or None if there is nothing left to do."""
        controller = self._controller
        for _ in range(len(self._commands)):
            self._perform(self._commands.popleft())
        if self._is_stale:  # a command is answered before any more work
            self._publish()
        self._compiler.want([run.setup.algorithm for run in controller.keeper.own_runs])
        t, doing = controller.group.t, controller.doing
        rest = controller.work()
        has_moved = (t, doing) != (controller.group.t, controller.doing)
        if has_moved and (self._frame_is_taken or controller.doing in ("playing", "")):
            self._publish()
        if self._sample():
            self._is_stale = controller.doing != "racing"
            return 0.0
        return rest

    def _perform(self, command: Request) -> None:
        self._is_stale, self._command_began = True, perf_counter()
        try:
            if command.urgency == "long":
                self._gives_way = "to halts"
            command.perform(self._controller)
        finally:
            self._gives_way = "never"
            self._done += 1

    def _sample(self) -> bool:
        self._gives_way = "always"
        try:
            return self._controller.sample()
        except Cancelled:
            raise
        except Exception:
            self._controller.want(frozenset())  # the curve would fail again at once
            raise
        finally:
            self._gives_way = "never"

    def _publish(self) -> None:
        self._is_stale = self._frame_is_taken = False
        self.frames = self._controller.frames(self._done)

    def _must_give_way(self) -> bool:
        if self._gives_way == "to halts" and self._last_halt > self._done + 1:
            return True
        return self._stop.is_set() or (self._gives_way == "always" and bool(self._commands))

    def _fail(self, error: Exception) -> None:
        self._controller.pause()
        if isinstance(error, InputError):
            self.failures.append(str(error))
        else:
            traceback.print_exception(error)
            cause = f"{type(error).__name__}: {error}"
            self.failures.append(tr("The run was paused by an error. {cause}", cause=cause))
        try:
            self._publish()
        except Exception:
            self._start_afresh()

    def _start_afresh(self) -> None:
        """For a run that cannot even be looked at. Failing here, it waits for the next command."""
        with suppress(Exception):
            self._controller.want(frozenset())
            self._controller.reset()
            self._publish()
