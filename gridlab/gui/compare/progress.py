"""A comparison under way. Its threads touch nothing of Qt's: the view looks in on a timer."""

import threading
import time
import traceback

from gridlab.analysis.comparison import carry_out
from gridlab.analysis.results import Comparison
from gridlab.analysis.study import Study
from gridlab.engine.background import Job
from gridlab.engine.warming import warm
from gridlab.methods.exact.cancelling import Cancelled, stop_if

SHORTEST_GAP = 0.08  # seconds between results


class RunningComparison:
    def __init__(self, study: Study, is_asked_for: bool) -> None:
        self.study, self.is_asked_for = study, is_asked_for
        self.latest: Comparison | None = None
        self.progress = 0.0
        self.is_compiling = False
        self.failure = ""
        self._is_cancelled = False
        self._job = Job("compare", self._work)

    @property
    def is_alive(self) -> bool:
        return not self._job.done()

    @property
    def is_running(self) -> bool:
        return self.is_alive and not self._is_cancelled

    def cancel(self, wait: float = 0) -> None:
        self._is_cancelled = True
        self._job.stop(wait)

    def _work(self, stop: threading.Event) -> None:
        def while_compiling() -> None:
            self.is_compiling = True
            stop_if(stop.is_set)

        try:
            for algorithm in dict.fromkeys(it.setup.algorithm for it in self.study.variants):
                warm(algorithm, while_compiling)
            self.is_compiling = False
            due = 0.0
            for found in carry_out(self.study, cancelled=stop.is_set, with_references=True):
                self.progress = found.progress
                if self.progress == 1 or time.perf_counter() >= due:
                    due = self._publish(found, stop)
        except Cancelled:
            pass
        except Exception as error:
            traceback.print_exc()
            self.failure = str(error) or repr(error)

    def _publish(self, found: Comparison, stop: threading.Event) -> float:
        """Returns when the next result is due."""
        began = time.perf_counter()
        for result in found.best(self.study.measure):
            # On a large map the route would hold up the window, as would loading scipy.
            _ = result.route, result.score("seed")
            stop_if(stop.is_set)
        is_first, self.latest = self.latest is None, found
        now = time.perf_counter()
        return now + max(SHORTEST_GAP, 0 if is_first else 4 * (now - began))
