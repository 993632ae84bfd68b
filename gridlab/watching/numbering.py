"""The ways in which people's code names the cells of a grid."""

import re
from collections.abc import Iterator
from typing import Any

from gridlab.watching.recorder.stream import LONGEST_LABEL
from gridlab.world.grid import World
from gridlab.world.grid.tiles import WALL

Atoms = tuple[Any, ...]
Numbering = dict[Atoms, int]  # their name for a cell, and our state


def atoms(label: Any) -> Atoms:
    """The same for (1, 2), [[1], [2]] and "(1, 2)"."""
    if isinstance(label, tuple):
        return tuple(atom for part in label for atom in atoms(part))
    if not isinstance(label, str):
        return (label,)
    numbers = re.findall(r"-?\d+(?:\.\d*)?", re.sub(r"np\.\w+", "", label))
    return tuple(map(float, numbers)) or (label,)


def numberings(world: World) -> Iterator[Numbering]:
    """The commonest first."""
    height, width = world.shape
    cells = [world.cell(state) for state in range(world.size)]
    for rows in ([row for row, _ in cells], [height - 1 - row for row, _ in cells]):
        places = list(enumerate(zip(rows, (column for _, column in cells), strict=True)))
        for one in (0, 1):
            yield {(row * width + column + one,): state for state, (row, column) in places}
            yield {(row + one, column + one): state for state, (row, column) in places}
            yield {(column + one, row + one): state for state, (row, column) in places}
            yield {(column * height + row + one,): state for state, (row, column) in places}
    open_cells = (~world.mask(WALL)).nonzero()[0].tolist()
    yield {(number,): state for number, state in enumerate(open_cells)}
    if world.size <= LONGEST_LABEL:
        states = range(world.size)
        yield {tuple(int(it == state) for it in states): state for state in states}
