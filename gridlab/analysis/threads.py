"""Hands work to an executor, and takes the results back in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

from gridlab.methods.exact.cancelling import Poll, stop_if

Task = TypeVar("Task")
Result = TypeVar("Result")

PATIENCE = 0.02  # seconds between looks at whether to stop


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class DaemonThreads(Executor):
    """The standard pool would hold up the program's exit until a long solve had ended."""

    def __init__(self, most: int) -> None:
        self._most, self._started = most, 0
        self._queue: SimpleQueue[tuple[Future, Callable[[], Any]] | None] = SimpleQueue()

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._queue.put((future, lambda: fn(*args, **kwargs)))
        if self._started < self._most:
            self._started += 1
            threading.Thread(target=self._work, name="gridlab-compare", daemon=True).start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Never waits: each thread ends when its task does."""
        for _ in range(self._started):
            self._queue.put(None)

    def _work(self) -> None:
        for future, task in iter(self._queue.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except Exception as error:
                    future.set_exception(error)


def in_order(
    executor: Executor,
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    ahead: int,
    cancelled: Poll,
) -> Iterator[Result]:
    """Like `executor.map`, with at most `ahead` results under way or waiting, which bounds
    memory. Raises Cancelled without waiting for any work to end."""
    pending: deque[Future[Result]] = deque()

    def oldest() -> Result:
        stop_if(cancelled)
        while not wait([pending[0]], PATIENCE).done:
            stop_if(cancelled)
        return pending.popleft().result()

    try:
        for task in tasks:
            if len(pending) >= ahead:
                yield oldest()
            pending.append(executor.submit(work, task))
        while pending:
            yield oldest()
    finally:
        for future in pending:
            future.cancel()
