"""How a long calculation is told that its answer is no longer wanted."""

from collections.abc import Callable

Poll = Callable[[], bool]


class Cancelled(Exception):
    """The caller's `cancelled` returned True."""


def never() -> bool:
    return False


def stop_if(cancelled: Poll) -> None:
    if cancelled():
        raise Cancelled
