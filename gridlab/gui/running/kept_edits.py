"""Turns the edits that were made during a run into the world's schedule."""

from itertools import pairwise

from gridlab.engine.playable import Stretch
from gridlab.gui.running.frame import Frame
from gridlab.world import World
from gridlab.world.schedule import with_schedule


def has_edits_to_keep(frame: Frame, world: World) -> bool:
    """Whether the run's world changed at a time at which `world` has no scheduled change."""
    return any(
        not any(it.at_step == edit.t or it.at_episode == edit.episodes for it in world.changes)
        for edit in _edits(frame.stretches)
    )


def with_edits_kept(frame: Frame, world: World) -> World:
    """The world that the run began in, set to change as it did, under the name of `world`.

    Edits that were all made between episodes are timed by episode, and any others by step."""
    stretches, lengths = frame.stretches, frame.history.lengths
    edits = _edits(stretches)
    by_episode = all(it.t == lengths[: it.episodes].sum() for it in edits)
    by_episode &= all(change.at_step is None for change in world.changes)
    later = [
        (None, it.episodes, it.world) if by_episode else (it.t, None, it.world) for it in edits
    ]
    kept = with_schedule(stretches[0].world.replace(name=world.name, changes=()), later)
    return kept.replace(changes=kept.changes + stretches[-1].world.changes)


def _edits(stretches: list[Stretch]) -> list[Stretch]:
    return [now for before, now in pairwise(stretches) if now.changes_the_world_of(before)]
