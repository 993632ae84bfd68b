"""Learning on, at a pace or as fast as possible."""

from collections.abc import Callable, Iterator
from time import perf_counter

from gridlab.engine.group import RunGroup
from gridlab.engine.learner import NEVER
from gridlab.engine.player import BURST_SECONDS

# Works for some milliseconds each time, and yields the seconds for which it then wants to rest.
Activity = Iterator[float | None]


def at_full_speed(group: RunGroup, episode_end: Callable[[], int]) -> Activity:
    t_end = _next_pause(group)
    while group.is_short_of(t_end, episode_end()):
        group.advance_briefly(t_end, episode_end())
        if group.is_short_of(t_end, episode_end()):
            group.step()  # a watched step, so that showing it needs no replay
            yield 0


def at_a_pace(
    group: RunGroup, episode_end: Callable[[], int], pace: Callable[[], float]
) -> Activity:
    """`pace` is in steps a second. It and the end may both change on the way."""
    due, clock, t_end = 1.0, perf_counter(), _next_pause(group)
    while group.is_short_of(t_end, episode_end()):
        before, clock = clock, perf_counter()
        due += pace() * (clock - before)
        # After a delay, at most a tenth of a second is made up.
        steps, due = min(int(due), int(pace() / 10) + 1, t_end - group.t), due % 1
        unwatched = group.t + steps - 1
        while (
            group.is_short_of(unwatched, episode_end()) and perf_counter() < clock + BURST_SECONDS
        ):
            group.advance_briefly(unwatched, episode_end())
        if steps and group.episodes < episode_end():
            group.step()
        yield min(max((1 - due) / pace(), 0.01), 0.1)


def _next_pause(group: RunGroup) -> int:
    pauses = (run.pause_at for run in group.runs)
    return min((t for t in pauses if t is not None and t > group.t), default=NEVER)
