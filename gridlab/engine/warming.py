"""Compiles kernels in a child process, since the compiler holds the GIL and cannot be stopped."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from gridlab.engine.player import learner_or_planner
from gridlab.methods.kernel.compiling import CACHE_VARIABLE, cache_root, is_ready
from gridlab.methods.setup import Setup
from gridlab.world.listed import ListedMDP


def start_compiling(algorithms: Iterable[str]) -> "subprocess.Popen[bytes]":
    """The caller must wait for the process, or kill it."""
    # The child must find this very gridlab, and the libraries where this process found them.
    folders = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *algorithms],
        env={
            **os.environ,
            CACHE_VARIABLE: str(cache_root()),
            "PYTHONPATH": os.pathsep.join(folders),
        },
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def warm(algorithm: str, meanwhile: Callable[[], None] = lambda: None) -> None:
    """Returns when the kernel is in the cache. `meanwhile` is called often, and may raise."""
    if is_ready(algorithm):
        return
    with start_compiling([algorithm]) as child:
        try:
            while child.poll() is None and not is_ready(algorithm):
                meanwhile()
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.01)
        finally:
            child.kill()


def load_kernel(algorithm: str) -> None:
    """Reads the kernel from the cache, or else compiles it in this process."""
    learner_or_planner(ListedMDP([("start", "go", "end", 1, 0)]), Setup.of(algorithm)).advance(0)


if __name__ == "__main__":
    parent = os.getppid()
    for name in sys.argv[1:]:
        if not is_ready(name) and os.getppid() == parent:  # another, once gridlab is killed
            load_kernel(name)
