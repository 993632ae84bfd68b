"""Gets the kernels of the methods on show ready, in the background."""

import threading
import traceback
from collections.abc import Callable, Sequence
from functools import partial

from gridlab.engine.background import Job
from gridlab.engine.warming import load_kernel, warm
from gridlab.language import tr
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.exact.cancelling import Cancelled, stop_if
from gridlab.methods.kernel.compiling import is_loaded


class Compiler:
    def __init__(self, report: Callable[[str], None], may_load: threading.Event) -> None:
        self._report, self._may_load = report, may_load
        self._wanted: Sequence[str] = ()
        self._failed: set[str] = set()
        self._wake = threading.Event()
        self._job = Job("compiler", self._live)

    def want(self, algorithms: Sequence[str]) -> None:
        if algorithms != self._wanted:
            self._wanted = algorithms
            self._wake.set()

    def close(self) -> None:
        self._job.stop()
        self._wake.set()
        self._job.stop(wait=0.3)  # in which it ends its child process

    def _live(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self._wake.clear()
            missing = [it for it in self._wanted if not is_loaded(it) and it not in self._failed]
            if missing:
                self._get_ready(missing[0], stop)
            elif not stop.is_set():
                self._wake.wait()

    def _get_ready(self, algorithm: str, stop: threading.Event) -> None:
        def is_unwanted() -> bool:
            return stop.is_set() or algorithm not in self._wanted

        try:
            warm(algorithm, partial(stop_if, is_unwanted))
            self._may_load.wait()
            stop_if(is_unwanted)
            load_kernel(algorithm)
        except Cancelled:
            pass
        except Exception as error:
            self._failed.add(algorithm)
            traceback.print_exception(error)
            self._report(
                tr(
                    "{method} could not be compiled, so it runs much more slowly. {cause}",
                    method=tr(CATALOGUE[algorithm].title),
                    cause=f"{type(error).__name__}: {error}"[:500],
                )
            )
