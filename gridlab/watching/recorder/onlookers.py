"""Takes out the pauses that a script makes for a person who looks on, and closes its windows."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable
from typing import Any

sleep = time.sleep

IDLE_MILLISECONDS = 1500  # of a Tk window, with nothing new in the record
IDLE_POLLS = 300  # of pygame's events


def skip_sleep() -> None:
    time.sleep = lambda seconds: sleep(0)  # other threads still get their turn


def adapter_for(module_name: str) -> Callable[..., None] | None:
    """What to do to a module once it is imported. That is also given a count of the events."""
    if module_name.startswith(("gymnasium.envs.", "gym.envs.")):
        return _gymnasium
    return {"matplotlib.pyplot": _pyplot, "pygame": _pygame, "tkinter": _tkinter}.get(module_name)


def nothing(*arguments: Any, **keywords: Any) -> None:
    pass


def _pyplot(pyplot: Any, recorded: Callable[[], int]) -> None:
    pyplot.show = lambda *arguments, **keywords: pyplot.close("all")  # as the user would
    pyplot.pause = pyplot.waitforbuttonpress = nothing


def _gymnasium(module: Any, recorded: Callable[[], int]) -> None:
    def unless_for_a_person(render: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(render)
        def rendered(env: Any, *arguments: Any, **keywords: Any) -> Any:
            is_shown = getattr(env, "render_mode", None) == "human"
            return None if is_shown else render(env, *arguments, **keywords)

        return rendered

    for made in list(vars(module).values()):
        if isinstance(made, type) and made.__module__ == module.__name__ and "render" in vars(made):
            made.render = unless_for_a_person(made.render)  # type: ignore[attr-defined]


class _Clock:
    def __getattr__(self, name: str) -> Callable[..., int]:
        return lambda *_, **__: 16  # milliseconds since the last tick


def _pygame(pygame: Any, recorded: Callable[[], int]) -> None:
    pygame.time.Clock, pygame.time.delay, pygame.time.wait = _Clock, int, int
    get, seen, polls = pygame.event.get, 0, 0

    def events(*arguments: Any, **keywords: Any) -> Any:
        nonlocal seen, polls
        seen, polls = recorded(), (polls + 1) * (seen == recorded())
        if seen and polls > IDLE_POLLS:
            return [pygame.event.Event(pygame.QUIT)]
        return get(*arguments, **keywords)

    pygame.event.get, pygame.event.wait = events, lambda *_: pygame.event.Event(pygame.QUIT)
    pygame.Clock = _Clock


def _tkinter(tkinter: Any, recorded: Callable[[], int]) -> None:
    mainloop = tkinter.Misc.mainloop

    def until_idle(widget: Any = None, n: int = 0) -> None:
        widget = widget or tkinter._default_root

        def look(seen: int) -> None:
            if seen and seen == recorded():
                widget.quit()
            else:
                widget.after(IDLE_MILLISECONDS, look, recorded())

        look(0)
        mainloop(widget, n)

    tkinter.Misc.mainloop = tkinter.mainloop = until_idle
