"""What a planner had on its way, as the book's Figures 4.1 to 4.3 show it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from gridlab.engine.playable import Playable
from gridlab.engine.snapshot import Snapshot
from gridlab.language import tr
from gridlab.pictures.layers import LayeredMap, shown_policy, value_layer

_MOST_STATES = 1000  # of more, several pictures would be too small to read
_SWEEPS = (1, 2, 3, 10, 32)
_MOST_POLICIES = 5


def has_earlier_sweeps(now: Snapshot) -> bool:
    is_planner = not now.family.progress.is_sampled
    return is_planner and now.episodes > 1 and now.world.size <= _MOST_STATES


def earlier_sweeps(run: Playable) -> list[LayeredMap]:
    """A few sweeps, and the present one. For policy iteration: each policy, and the last values."""
    if not has_earlier_sweeps(now := run.snapshot(with_notes=False)):
        return []
    if "policy" not in now.method.parameters or now.method.learns == "given":
        snapshots = [*_after(run, (it for it in _SWEEPS if it < now.episodes)), now]
        return [_map(it, _sweep(it), "values", "policy") for it in snapshots]
    alike = groupby(_after(run, range(now.episodes + 1)), lambda it: it.arrows.tobytes())
    maps = [
        _map(next(snapshots), tr("policy {n}", n=number), "policy")
        for number, (_, snapshots) in enumerate(alike)
    ]
    del maps[_MOST_POLICIES - 1 : -1]
    return [*maps, _map(now, _sweep(now), "values")]


def _after(run: Playable, sweeps: Iterable[int]) -> Iterator[Snapshot]:
    fork = run.fork()
    for sweep in sweeps:
        fork.seek_episode(sweep)
        yield fork.snapshot(with_notes=False)


def _sweep(snapshot: Snapshot) -> str:
    return tr("sweep {n:,}", n=snapshot.episodes + (not snapshot.is_between_episodes))


def _map(snapshot: Snapshot, title: str, *names: str) -> LayeredMap:
    world = snapshot.world
    layers = {
        "values": value_layer(world, snapshot.values, "V"),
        "policy": {**shown_policy(snapshot), "arrows_name": ""},
    }
    return LayeredMap(world, {name: layers[name] for name in names}, title=title, color=None)
