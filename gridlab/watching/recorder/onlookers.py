"""Takes out the pauses and the pictures that a script makes for a person who looks on."""

from __future__ import annotations

import dis
import sys
import time
from collections.abc import Callable
from typing import Any

sleep = time.sleep

_PRINTING = {"print", "stdout"}


def skip_pauses() -> None:
    """May be called again, once the script has imported more."""
    time.sleep = _no_sleep
    clocks: Any = sys.modules.get("pygame.time")
    if clocks is not None:
        clocks.Clock, clocks.delay, clocks.wait = _Clock, int, int
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    if pyplot is not None:  # a notebook's `show` takes arguments that Agg's refuses
        pyplot.show = pyplot.pause = _nothing


def _nothing(*arguments: Any, **keywords: Any) -> None:
    pass


def _no_sleep(seconds: Any) -> None:
    sleep(0)  # other threads still get their turn


class _Clock:
    def __getattr__(self, name: str) -> Callable[..., int]:
        return lambda *_: 1  # millisecond since the last tick


def render(env: Any, method: Callable[..., Any], arguments: tuple, keywords: dict) -> Any:
    """Does nothing where the caller throws the result away, unless the method prints."""
    caller = sys._getframe(2)
    following = caller.f_code.co_code[caller.f_lasti + 2 :: 2].lstrip(b"\0")  # 0 is padding
    is_unused = following[0] == dis.opmap["POP_TOP"]
    if is_unused and _PRINTING.isdisjoint(method.__code__.co_names):
        return None
    return method(*arguments, **keywords)
