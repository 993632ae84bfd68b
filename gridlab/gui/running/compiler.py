"""Gets kernels ready in the background: those that are wanted first, and then all the others."""

import threading
import traceback
from collections.abc import Callable, Sequence
from subprocess import Popen

from gridlab.engine.background import Job
from gridlab.engine.warming import load_kernel, start_compiling
from gridlab.language import tr
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.kernel.compiling import is_loaded, is_ready

POLL_SECONDS = 0.05


class Compiler:
    def __init__(self, report: Callable[[str], None], may_load: threading.Event) -> None:
        self._report, self._may_load = report, may_load
        self._wanted: Sequence[str] = ()
        self._failed: set[str] = set()
        self._child: Popen[bytes] | None = None
        self._order: list[str] = []  # the child's
        self._starting = threading.Lock()
        self._wake = threading.Event()
        self._job = Job("compiler", self._live)

    def want(self, algorithms: Sequence[str]) -> None:
        if algorithms != self._wanted:
            self._wanted = algorithms
            self._wake.set()

    def close(self) -> None:
        with self._starting:
            self._job.stop()
            self._stop_child()
        self._wake.set()

    def _live(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self._wake.clear()
            missing = [it for it in self._wanted if not is_loaded(it) and it not in self._failed]
            if not missing:
                if not stop.is_set():
                    self._wake.wait()
                continue
            try:
                if is_ready(missing[0]) or self._child_gave_up(missing, stop):
                    if self._may_load.wait(POLL_SECONDS):
                        load_kernel(missing[0])
                else:
                    self._wake.wait(POLL_SECONDS)
            except Exception as error:
                self._give_up(missing[0], error)

    def _child_gave_up(self, missing: list[str], stop: threading.Event) -> bool:
        """Sets a child to work on the first of `missing`, unless one is at it."""
        with self._starting:
            in_hand = next((name for name in self._order if not is_ready(name)), None)
            if in_hand != missing[0] and not (stop.is_set() or is_ready(missing[0])):
                self._stop_child()
                order = list(dict.fromkeys([*missing, *CATALOGUE]))
                self._child, self._order = start_compiling(order), order
            return not stop.is_set() and bool(self._child and self._child.poll() is not None)

    def _stop_child(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()

    def _give_up(self, algorithm: str, error: Exception) -> None:
        self._failed.add(algorithm)
        traceback.print_exception(error)
        self._report(
            tr(
                "{method} could not be compiled, so it runs much more slowly. {cause}",
                method=tr(CATALOGUE[algorithm].title),
                cause=f"{type(error).__name__}: {error}"[:500],
            )
        )
