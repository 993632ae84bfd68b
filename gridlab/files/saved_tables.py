"""The transitions that a saved run keeps as arrays: those of a large or a computed world."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gridlab.files.contents import WorldFile
from gridlab.files.run_header import SavedTable
from gridlab.files.worlds import world_to_toml
from gridlab.world.listed import ListedMDP
from gridlab.world.table import Table, check_limits

_MOST_AS_TEXT = 2000  # rows
_TYPES = dict(zip(Table._fields[2:], ["i4", "i4", "i4", "f8", "f8", "f8", "?"], strict=True))


class TableStore:
    """Worlds that differ only in their keys, such as `gamma`, share one table."""

    def __init__(self) -> None:
        self._worlds: dict[str, ListedMDP] = {}

    def text(self, contents: WorldFile) -> str:
        """As a world file, which may name one of the `tables`."""
        world = contents.world
        if not isinstance(world, ListedMDP) or world.faults:
            return world_to_toml(contents)
        if world.typed_rows is not None and len(world.typed_rows) <= _MOST_AS_TEXT:
            return world_to_toml(contents)
        outcomes = world.dynamics.outcomes
        same = (name for name, kept in self._worlds.items() if kept.dynamics.outcomes is outcomes)
        name = next(same, f"table-{len(self._worlds) + 1}")
        self._worlds[name] = world
        return world_to_toml(replace(contents, source=""), name)

    @property
    def tables(self) -> dict[str, SavedTable]:
        return {
            name: SavedTable(states=it.state_names, actions=it.action_names, built_in=it.built_in)
            for name, it in self._worlds.items()
        }

    def arrays(self) -> Iterator[tuple[str, np.ndarray]]:
        for name, world in self._worlds.items():
            for (column, kind), numbers in zip(_TYPES.items(), world.table[2:], strict=True):
                yield f"{name}/{column}", np.ascontiguousarray(numbers, kind)


def read_saved_table(saved: SavedTable, read: Callable[[str, np.ndarray], np.ndarray]) -> ListedMDP:
    """`read` gives an array by its name, like the empty one that it is shown."""
    columns = [read(column, np.zeros(0, kind)) for column, kind in _TYPES.items()]
    table = Table.of(saved.states, saved.actions, *columns)
    size, count = len(saved.states), len(saved.actions)
    check_limits(size, count, len(table.state))
    np.ravel_multi_index(table[2:5], (size, count, size))  # raises for a number out of range
    return ListedMDP.from_table(table, saved.built_in)
