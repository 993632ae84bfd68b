"""Learning on, at a pace or as fast as possible."""

from collections.abc import Callable, Iterator
from time import perf_counter

from gridlab.engine.learner import NEVER
from gridlab.engine.run import Run

# Works for a moment each time, and yields the seconds for which it then wants to rest.
Activity = Iterator[float | None]


def at_full_speed(run: Run, episode_end: Callable[[], int]) -> Activity:
    while run.player.stretch(NEVER, episode_end()):
        run.step()  # a watched step, so that showing this moment needs no replay
        yield 0


def at_a_pace(run: Run, episode_end: Callable[[], int], pace: Callable[[], float]) -> Activity:
    """`pace` is in steps a second. It and the end may both change on the way."""
    due, clock = 1.0, perf_counter()
    while run.learner.is_short_of(NEVER, episode_end()):
        before, clock = clock, perf_counter()
        due += pace() * (clock - before)
        # Steps that a slow machine has missed are not owed.
        steps, due = min(int(due), int(pace() / 10) + 1), due % 1
        if steps > 1:
            run.player.stretch(run.t + steps - 1, episode_end())
        if steps and run.episodes < episode_end():
            run.step()
        yield min(max((1 - due) / pace(), 0.01), 0.1)
