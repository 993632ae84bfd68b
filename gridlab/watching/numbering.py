"""The ways in which people's code names states, and the rows that it gives them in a table."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import Any

import numpy as np

from gridlab.watching.recorder.stream import LONGEST_LABEL, UNSEEN, plain
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.grid.tiles import WALL

Atoms = tuple[Any, ...]
Numbering = dict[Atoms, int]  # their name for a state, and our number
Rows = Callable[[Atoms], Atoms | None]  # from their name for a state to its row

NOWHERE: Atoms = (None,)  # a state that was not seen

_NUMBER = r"-?\d+(?:\.\d*)?(?:e-?\d+)?"
_TYPES = re.compile(r"np\.\w+|array")


class Named(dict[int, Atoms]):
    """The atoms of each label, worked out when they are first needed."""

    def __init__(self, labels: list[Any]) -> None:
        self.labels = labels

    def __missing__(self, label: int) -> Atoms:
        self[label] = NOWHERE if label == UNSEEN else atoms(self.labels[label])
        return self[label]

    def add(self, name: Atoms) -> int:
        """A label for what the script never had in one piece."""
        self[label := len(self.labels) + len(self)] = name
        return label


def each(labels: np.ndarray, work_out: Callable[[int], int]) -> np.ndarray:
    """For a long array of few labels."""
    distinct, places = np.unique(labels, return_inverse=True)
    return np.array([work_out(it) for it in distinct.tolist()], int)[places]


def atoms(label: Any) -> Atoms:
    """The same for (1, 2), [[1], [2]] and "(1, 2)"."""
    if isinstance(label, tuple):
        return tuple(atom for part in label for atom in atoms(part))
    if not isinstance(label, str):
        return (label,)
    text = _TYPES.sub("", label).replace("True", "1").replace("False", "0")
    numbers = re.findall(_NUMBER, text)
    if not numbers or re.sub(rf"{_NUMBER}|[\s()\[\],;:|_]", "", text):
        return (label,)
    return tuple(int(it) if it.lstrip("-").isdigit() else plain(float(it)) for it in numbers)


def numberings(world: MDP) -> Iterator[Numbering]:
    """The commonest first."""
    if not isinstance(world, World):
        yield {atoms(name): state for state, name in enumerate(world.state_names)}
        yield {(state,): state for state in range(world.size)}
        return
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


def usual_rows(states: Collection[Atoms], rows: Collection[Atoms]) -> Iterator[Rows]:
    """How a script might work out a state's row, going by the ranges of both."""
    numbers = [it for it in states if {*map(type, it)} == {int}]
    rows = [it for it in rows if {*map(type, it)} == {int}]
    if len({*map(len, numbers)}) != 1 or len({*map(len, rows)}) != 1:
        return
    parts, row_parts = list(zip(*numbers, strict=True)), list(zip(*rows, strict=True))

    def of_numbers(work_out: Callable[..., Atoms]) -> Rows:
        return lambda it: work_out(*it) if tuple(map(type, it)) == (int,) * len(parts) else None

    def shifted(shifts: dict[int, int]) -> Rows:
        return of_numbers(lambda *it: tuple(it[at] - shift for at, shift in shifts.items()))

    def joined(width: int, one: int, order: int) -> Rows:
        return of_numbers(lambda *it: ((it[::order][0] - one) * width + it[::order][1] - one,))

    def divided(width: int, order: int) -> Rows:
        return of_numbers(lambda it: divmod(it, width)[::order])

    # A part that never varies, such as a flag for the end, may be left out of the row.
    varying = [at for at, it in enumerate(parts) if len({*it}) > 1]
    for kept in (it for it in (range(len(parts)), varying) if len(it) == len(row_parts)):
        for way, end in product((1, -1), (lambda _: 0, min, max)):
            pairs = zip(kept[::way], row_parts, strict=True)
            yield shifted({at: end(parts[at]) - end(it) for at, it in pairs})
    for order in (1, -1):
        for more in range(4):
            if (len(parts), len(row_parts)) == (2, 1):
                width = max(parts[::order][1]) + more
                yield from (joined(width + 1, 0, order), joined(width, 1, order))
            if (len(parts), len(row_parts)) == (1, 2):
                yield divided(max(max(row_parts[::order][1]), 0) + 1 + more, order)
    if len(row_parts) == 1:
        yield {state: (row,) for row, state in enumerate(sorted(numbers))}.get
    if len(row_parts) == 1 and len(parts) > 2 and {*map(sum, numbers)} == {1}:  # one-hot
        yield of_numbers(lambda *it: (it.index(max(it)),))
