"""Turns the edits that were made during a run into the world's schedule."""

from collections.abc import Sequence
from itertools import pairwise
from typing import cast

from gridlab.engine.playable import Stretch
from gridlab.gui.running.frame import Frame
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.grid.schedule import with_schedule


def has_edits_to_keep(frames: Sequence[Frame], world: MDP) -> bool:
    """Whether the runs' world changed at a time at which `world` has no scheduled change.
    Only a grid has a schedule."""
    if not isinstance(world, World):
        return False

    def is_kept(edit: Stretch) -> bool:
        return any(it.at_step == edit.t or it.at_episode == edit.episodes for it in world.changes)

    return not any(all(map(is_kept, _edits(frame.stretches))) for frame in frames)


def with_edits_kept(frames: Sequence[Frame], world: MDP) -> World:
    """The world that the runs began in, set to change as it did, under the name of `world`.

    Edits that were all made between episodes are timed by episode, and any others by step. In a
    pair they are the steps of the run that has taken fewer, so that both have passed them."""
    assert isinstance(world, World)
    frame = min(frames, key=lambda it: it.end)
    stretches, lengths = frame.stretches, frame.history.lengths
    edits, finished = _edits(stretches), min(len(it.history.lengths) for it in frames)
    by_episode = all(
        it.t == lengths[: it.episodes].sum() and it.episodes <= finished for it in edits
    )
    by_episode &= all(change.at_step is None for change in world.changes)
    first, *edited = (cast(World, it.world) for it in (stretches[0], *edits))
    later = [
        (None, it.episodes, grid) if by_episode else (it.t, None, grid)
        for it, grid in zip(edits, edited, strict=True)
    ]
    kept = with_schedule(first.replace(name=world.name, changes=()), later)
    return kept.replace(changes=kept.changes + cast(World, stretches[-1].world).changes)


def _edits(stretches: list[Stretch]) -> list[Stretch]:
    return [now for before, now in pairwise(stretches) if now.changes_the_world_of(before)]
