"""Making and editing a world's schedule of changes."""

from collections.abc import Callable, Iterable
from itertools import accumulate

from gridlab.world.grid.changes import ScheduledChange
from gridlab.world.grid.model import World
from gridlab.world.grid.tiles import BUILT_IN_TILES


def change_between(
    before: World, after: World, *, at_step: int | None = None, at_episode: int | None = None
) -> ScheduledChange:
    """The change that gives `before` the map and the rules of `after`."""
    rules = {key: value for key, value in after if value != getattr(before, key)}
    for key in ("name", "changes", "numbering"):
        rules.pop(key, None)
    # A change cannot unset a key, so it gives the value that means the same.
    if "wind" in rules:
        rules["wind"] = after.wind or (0,) * after.width
    if after.bump_reward is None and before.bump_reward is not None:
        rules["bump_reward"] = after.step_reward
    tiles = BUILT_IN_TILES | after.tiles
    rules["tiles"] = {key: it for key, it in tiles.items() if it != before.palette.get(key)} or None
    return ScheduledChange(at_step=at_step, at_episode=at_episode, **rules)


def with_schedule(first: World, later: Iterable[tuple[int | None, int | None, World]]) -> World:
    """`first`, set to become each of the `later` worlds at its step or else at its episode."""
    changes, before = [], first
    for at_step, at_episode, world in later:
        changes.append(change_between(before, world, at_step=at_step, at_episode=at_episode))
        before = before.changed_by(changes[-1])
    return first.replace(changes=changes)


def in_order(world: World) -> list[ScheduledChange]:
    """Earliest first. Those that count steps come before those that count episodes."""
    return sorted(world.changes, key=lambda change: change.moment)


def stretches(world: World) -> list[World]:
    """The world at first, and after each change of `in_order`. None of them has a schedule."""
    return list(accumulate(in_order(world), World.changed_by, initial=world.replace(changes=())))


def in_every_stretch(world: World, edit: Callable[[World], World]) -> World:
    """Makes the same edit before and after each change, so that the changes still fit."""
    if not world.changes:
        return edit(world)
    first, *later = map(edit, stretches(world))
    moments = [(change.at_step, change.at_episode) for change in in_order(world)]
    return with_schedule(first, [(*at, it) for at, it in zip(moments, later, strict=True)])
