"""Learning on, at a pace or as fast as possible."""

from collections.abc import Callable, Iterator
from time import perf_counter

from gridlab.engine.group import RunGroup
from gridlab.engine.learner import NEVER

# Works for some milliseconds each time, and yields the seconds for which it then wants to rest.
Activity = Iterator[float | None]

WAIT_FOR_STEPS = 0.02  # seconds, while a script that is being recorded has sent no more


def at_full_speed(group: RunGroup, episode_end: Callable[[], int]) -> Activity:
    while group.is_short_of(NEVER, episode_end()):
        t = group.t
        group.advance_briefly(NEVER, episode_end())
        if group.is_short_of(NEVER, episode_end()):
            group.step()  # a watched step, so that showing it needs no replay
        if group.is_short_of(NEVER, episode_end()):
            yield 0 if group.t > t else WAIT_FOR_STEPS


def at_a_pace(
    group: RunGroup, episode_end: Callable[[], int], pace: Callable[[], float]
) -> Activity:
    """`pace` is in steps a second. It and the end may both change on the way."""
    due, clock = 1.0, perf_counter()
    while group.is_short_of(NEVER, episode_end()):
        before, clock = clock, perf_counter()
        due += pace() * (clock - before)
        # Steps that a slow machine has missed are not owed.
        steps, due = min(int(due), int(pace() / 10) + 1), due % 1
        last_unwatched = group.t + steps - 1
        while group.is_short_of(last_unwatched, episode_end()) and perf_counter() < clock + 0.008:
            group.advance_briefly(last_unwatched, episode_end())
        if steps and group.episodes < episode_end():
            group.step()
        yield min(max((1 - due) / pace(), 0.01), 0.1)
