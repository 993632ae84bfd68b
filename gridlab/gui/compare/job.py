"""A comparison on threads of its own. They touch nothing of Qt's: the view looks in on a timer."""

import threading
import time
import traceback

from gridlab.analysis.comparison import carry_out
from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison
from gridlab.analysis.study import Study
from gridlab.engine.warming import warm
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Cancelled, stop_if

SHORTEST_GAP = 0.08  # seconds between results


class Job:
    def __init__(self, study: Study, measure: Measure, is_asked_for: bool) -> None:
        self.study, self.is_asked_for = study, is_asked_for
        self.latest: Comparison | None = None
        self.progress = 0.0
        self.is_compiling = False
        self.error = ""
        self._measure = measure
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._work, name="gridlab-compare", daemon=True)
        self._thread.start()

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    @property
    def is_running(self) -> bool:
        return self.is_alive and not self._stop.is_set()

    def cancel(self, wait: float = 0) -> None:
        self._stop.set()
        self._thread.join(wait)

    def _work(self) -> None:
        try:
            for algorithm in dict.fromkeys(it.setup.algorithm for it in self.study.entrants):
                warm(algorithm, self._while_compiling)
            self.is_compiling = False
            due = 0.0
            for found in carry_out(self.study, cancelled=self._stop.is_set, with_references=True):
                self.progress = found.progress
                if self.progress == 1 or time.perf_counter() >= due:
                    due = self._publish(found)
        except Cancelled:
            pass
        except Exception as error:
            traceback.print_exc()
            self.error = tr("The comparison failed: {cause}", cause=str(error) or repr(error))

    def _while_compiling(self) -> None:
        self.is_compiling = True
        stop_if(self._stop.is_set)

    def _publish(self, found: Comparison) -> float:
        """Returns when the next result is due."""
        began = time.perf_counter()
        for result in found.best(self._measure):
            # On a large map the route would hold up the window, as would loading scipy.
            _ = result.route, result.score("return")
            stop_if(self._stop.is_set)
        is_first, self.latest = self.latest is None, found
        now = time.perf_counter()
        return now + max(SHORTEST_GAP, 0 if is_first else 4 * (now - began))
