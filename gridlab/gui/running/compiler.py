"""Keeps one child process filling the kernel cache, the kernel that is needed now first."""

from subprocess import Popen

from gridlab.engine.warming import start_compiling
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.kernel.compiling import is_ready


class Compiler:
    def __init__(self) -> None:
        self._child: Popen[bytes] | None = None
        self._order: list[str] = []

    def has_done(self, algorithm: str) -> bool:
        """Returns at once. If the child fails, the caller is left to compile for itself."""
        if is_ready(algorithm):
            return True
        in_hand = next((name for name in self._order if not is_ready(name)), None)
        if self._child is None or in_hand != algorithm:
            self.stop()
            self._order = [algorithm, *(name for name in CATALOGUE if name != algorithm)]
            self._child = start_compiling(self._order)
        return self._child.poll() is not None

    def stop(self) -> None:
        if child := self._child:
            child.kill()
            child.wait()
