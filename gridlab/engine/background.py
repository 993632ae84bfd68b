"""One piece of work on another thread. A comparison has a pool, in `analysis/threads.py`."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


class Job(Future[Result]):
    """Runs `work(stop)` at once, on a thread of its own, and keeps its result or its exception.
    `work` should end soon after the event `stop` is set. It never holds up the program's exit."""

    def __init__(self, name: str, work: Callable[[threading.Event], Result]) -> None:
        super().__init__()
        self._stop = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(work,), name=f"gridlab-{name}", daemon=True
        )
        self.set_running_or_notify_cancel()
        self._thread.start()

    def stop(self, wait: float = 0.0) -> None:
        """Asks the work to end, and waits for that for at most `wait` seconds."""
        self._stop.set()
        self._thread.join(wait)

    def _run(self, work: Callable[[threading.Event], Result]) -> None:
        try:
            result = work(self._stop)
        except Exception as error:
            self.set_exception(error)
        else:
            self.set_result(result)
