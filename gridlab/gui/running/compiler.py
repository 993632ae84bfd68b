"""Gets kernels ready in the background: the one that is wanted first, and then all the others."""

import threading
from subprocess import Popen

from gridlab.engine.warming import load_kernel, start_compiling
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.kernel.compiling import is_loaded, is_ready

POLL_SECONDS = 0.05


class Compiler:
    def __init__(self) -> None:
        self._wanted = ""
        self._child: Popen[bytes] | None = None
        self._order: list[str] = []  # the child's
        self._is_closing = False
        self._starting = threading.Lock()
        self._wake = threading.Event()
        threading.Thread(target=self._live, name="gridlab-compiler", daemon=True).start()

    def want(self, algorithm: str) -> None:
        if algorithm != self._wanted:
            self._wanted = algorithm
            self._wake.set()

    def close(self) -> None:
        with self._starting:
            self._is_closing = True
            self._stop_child()
        self._wake.set()

    def _live(self) -> None:
        rest = None
        while not self._is_closing:
            self._wake.wait(rest)
            self._wake.clear()
            algorithm = self._wanted
            if self._is_closing or is_loaded(algorithm):
                rest = None
            elif is_ready(algorithm) or self._child_gave_up(algorithm):
                load_kernel(algorithm)
            else:
                rest = POLL_SECONDS

    def _child_gave_up(self, algorithm: str) -> bool:
        """Sets a child to work on `algorithm`, unless one is at it."""
        with self._starting:
            in_hand = next((name for name in self._order if not is_ready(name)), None)
            if in_hand != algorithm and not (self._is_closing or is_ready(algorithm)):
                self._stop_child()
                self._order = [algorithm, *(name for name in CATALOGUE if name != algorithm)]
                self._child = start_compiling(self._order)
            return not self._is_closing and bool(self._child and self._child.poll() is not None)

    def _stop_child(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()
