"""Moves a run to the next or previous step at which something happens.

A scout looks ahead, so the run itself never overshoots. Searches are generators that yield between
short stretches of work: stop iterating to cancel one. They return whether they found anything.
"""

from collections.abc import Generator

from gridlab.engine.learner import NEVER
from gridlab.engine.player import Player
from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.stops import Stop

Search = Generator[None, None, bool]


def run_until(run: Run, stop: Stop, episode_end: int) -> Search:
    """The run keeps up with the search, and ends at `episode_end` if nothing is found."""
    scout = run.player.scout()
    while scout.learner.is_short_of(NEVER, episode_end):
        hits = _look_ahead(scout, stop, NEVER, episode_end)
        run.player.advance(min(hits, default=scout.learner.t))
        if hits:
            return True
        yield
    return False


def find_next(run: Run, stop: Stop, episode_end: int) -> Search:
    """The run stays where it is unless something is found."""
    scout = run.player.scout()
    while scout.learner.is_short_of(NEVER, episode_end):
        if hits := _look_ahead(scout, stop, NEVER, episode_end):
            run.seek(min(hits))
            return True
        yield
    return False


def find_previous(run: Run, stop: Stop) -> Search:
    """Replays from one checkpoint to the next, the latest stretch first."""
    scout, end = run.player.scout(), run.t - 1
    while end > 0:
        checkpoint = run.timeline.checkpoints.at_or_before(end - 1)
        scout.load(checkpoint)
        latest = 0
        while scout.learner.is_short_of(end, NEVER):
            latest = max(_look_ahead(scout, stop, end, NEVER), default=latest)
            yield
        if latest:
            run.seek(latest)
            return True
        end = checkpoint.t
    return False


def _look_ahead(scout: Player, stop: Stop, t_end: int, episode_end: int) -> list[int]:
    before = Snapshot.of(scout.learner)
    return stop(scout.watch(t_end, episode_end), before).tolist()
