"""Moves runs to the next or previous step at which something happens to one of them.

A fork looks ahead, so the runs themselves never overshoot. Searches are generators that yield
between bursts of work: stop iterating to cancel one. They return whether they found anything.
"""

from collections.abc import Generator

from gridlab.engine.group import RunGroup
from gridlab.engine.learner import NEVER
from gridlab.engine.playable import Playable
from gridlab.engine.stops import Stop

Search = Generator[None, None, bool]


def run_until(
    group: RunGroup, run: Playable, stop: Stop, episode_end: int, or_a_change: bool = False
) -> Search:
    """The runs keep up with the search, and end at `episode_end` if nothing is found.
    `or_a_change` is for a stop that holds only in the present world, with the present agent."""
    fork, world, setup = run.fork(), run.world, run.setup
    while fork.is_short_of(NEVER, episode_end):
        hits = _look_ahead(fork, stop, NEVER, episode_end)
        yield from group.approach(run, min(hits, default=fork.t))
        if hits or (or_a_change and (fork.world, fork.setup) != (world, setup)):
            return True
        yield
    return False


def find_next(group: RunGroup, run: Playable, stop: Stop, episode_end: int) -> Search:
    """The runs stay where they are unless something is found."""
    fork = run.fork()
    while fork.is_short_of(NEVER, episode_end):
        if hits := _look_ahead(fork, stop, NEVER, episode_end):
            yield from go_to(group, run, min(hits))
            return True
        yield
    return False


def find_previous(group: RunGroup, run: Playable, stop: Stop) -> Search:
    """Replays the past piece by piece, the latest piece first."""
    fork, end = run.fork(), run.t - 1
    while end > 0:
        fork.rewind(end - 1)
        beginning, latest = fork.t, 0
        while fork.is_short_of(end):
            latest = max(_look_ahead(fork, stop, end, NEVER), default=latest)
            yield
        if latest:
            yield from go_to(group, run, latest)
            return True
        end = beginning
    return False


def go_to(group: RunGroup, run: Playable, t: int) -> Generator[None, None, None]:
    """To the tick in which `run` takes its step `t`, in the past or in the future."""
    group.seek(group.tick_of(run, min(t, run.history().end)))
    yield from group.approach(run, t)


def _look_ahead(fork: Playable, stop: Stop, t_end: int, episode_end: int) -> list[int]:
    before = fork.snapshot(with_notes=False)
    notes = fork.watch(t_end, episode_end)
    return stop(notes, before).tolist() if len(notes.steps) else []
