"""A table of values from CSV: with or without a title, a header row and columns of labels."""

import math
import re

import numpy as np

from gridlab.errors import InputError, quoted
from gridlab.files.arrays import fit_table
from gridlab.files.cells import (
    as_number,
    as_state,
    as_whole,
    is_missing,
    move_names,
    plain_name,
    read_rows,
)
from gridlab.language import tr
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.table import MAX_STATES

_MAX_ROWS = MAX_STATES + 1000  # with room for titles and blank rows
_MAX_CELLS = 1_000_000
_LABELS = {"state": "state", "s": "state", "row": "row", "column": "column", "col": "column"}

Row = tuple[int, list[str]]  # a line's number, and its cells


def parse_table_cells(text: str, world: World) -> tuple[np.ndarray, bool]:
    """The table, and whether it names its actions."""
    header, rows = _split_header(table_rows(text), world)
    if not any(any(cells) for _, cells in rows):
        raise InputError(tr("The table has no numbers"))
    header = _aligned(header, rows, world)
    columns = _named_actions(header, world)
    is_named = bool(columns)
    if not columns and header[-1:] in (["value"], ["v"]):
        columns = [len(header) - 1]
    # Where the actions have no names, their columns come last.
    spare = len(header) - (0 if columns else len(world.actions))
    labels = {_LABELS[name]: i for i, name in enumerate(header) if name in _LABELS and i < spare}
    if "state" not in labels and len(labels) < 2:
        labels = {}
    rows = [row for row in rows if any(row[1])] if labels else _without_margins(rows, world)

    width = _width(header, rows, world)
    unlabelled = [place for place in range(width) if place not in labels.values()]
    is_grid = (len(rows), len(unlabelled)) == (world.height, world.width + 1) and not columns
    if is_grid and world.height > 1 and _counts_up(rows, unlabelled[0]):
        del unlabelled[0]  # the index of a grid of V
    elif len(unlabelled) == len(world.actions) + 1 and _counts_up(rows, unlabelled[0]):
        # An index without a name, as pandas writes it.
        labels = labels or {"state": unlabelled[0]}
        del unlabelled[0]
    for line, cells in rows:
        if any(cells[width:]) or (any(cells) and len(cells) < width):
            raise InputError(
                tr(
                    "Line {line} should have {width} cells, not {count}",
                    line=line,
                    count=len(cells),
                    width=width,
                )
            )
        cells += [""] * (width - len(cells))

    values = np.array([[cell_value(row, place) for place in columns or unlabelled] for row in rows])
    if labels and values.shape[1] in (1, len(world.actions)):
        values = placed(values, [_state(row, labels, world) for row in rows], rows, world)
    return fit_table(values, world, by_grid_rows=True), is_named


def table_rows(text: str, most_cells: int = _MAX_CELLS) -> list[Row]:
    rows, count = [], 0
    for line, cells in read_rows(text):
        count += len(cells)
        if cells:
            rows.append((line, cells))
        if line > 2 * _MAX_ROWS or len(rows) > _MAX_ROWS:
            raise InputError(tr("It has more than the limit of {limit:,} rows", limit=MAX_STATES))
        if count > most_cells:
            raise InputError(tr("It has more than the limit of {limit:,} cells", limit=most_cells))
    return rows


def _split_header(rows: list[Row], world: World) -> tuple[list[str], list[Row]]:
    """The header is the last row of words above the numbers; any before it are titles."""
    header: list[str] = []
    first = 0
    filled = [index for index, (_, cells) in enumerate(rows) if any(cells)]
    for count, index in enumerate(filled):
        cells = rows[index][1]
        if is_words(cells) or _numbers_actions(cells, len(filled) - count - 1, world):
            header, first = [plain_name(cell) for cell in cells], index + 1
        else:
            break
        if sum(name in move_names(world.actions) for name in header) > 1:
            break
    return header if sum(map(bool, header)) > 1 else [], rows[first:]


def _aligned(header: list[str], rows: list[Row], world: World) -> list[str]:
    """With a name, maybe blank, above each column. Empty if it was only a title."""
    width = len(rows[-1][1])
    if len(header) == width + 1 and not header[0]:
        return header[1:]  # after the "#" that numpy.savetxt writes
    if not _named_actions(header, world):
        return header if len(header) == width else []
    is_short = len(header) == width - 1 and any(cells[-1] for _, cells in rows)
    return ["", *header] if is_short else header  # R leaves out the name of the index


def is_words(cells: list[str]) -> bool:
    written = [cell for cell in cells if not is_missing(cell)]
    words = [
        cell for cell in written if as_number(cell) is None and re.search(r"[^\W\d]|[←-↙]", cell)
    ]
    return 2 * len(words) > len(written)


def _numbers_actions(cells: list[str], rows_below: int, world: World) -> bool:
    """pandas names its columns 0, 1, 2, 3, which could also be the values of the first state."""
    count = len(world.actions)
    numbers = [as_number(cell) for cell in cells]
    has_corner = numbers[0] is None and numbers[1 : count + 1] == list(range(count))
    return has_corner or (numbers[:count] == list(range(count)) and rows_below == world.size)


def _named_actions(header: list[str], world: World) -> list[int]:
    """The column of each of our actions, if the header names them."""
    known = move_names(world.actions)
    names = [name.removeprefix("q").strip("_()[]") for name in header]
    found = [
        (known[name], place)
        for place, name in enumerate(names)
        if name in known and name not in ("s", "exit")
    ]
    if len(found) < 2:
        return []
    if sorted(action for action, _ in found) != list(range(len(world.actions))):
        raise InputError(
            tr(
                "The header row must name each of these actions once: {names}",
                names=", ".join(action.name for action in world.actions),
            )
        )
    return [place for _, place in sorted(found)]


def _without_margins(rows: list[Row], world: World) -> list[Row]:
    """A row of blanks is a state with no values, unless the table is whole without it."""
    filled = [index for index, (_, cells) in enumerate(rows) if any(cells)]
    if len(filled) == world.size:
        return [rows[index] for index in filled]
    if filled and len(rows) > world.size:
        # Blank rows must be those of the states where the agent never acts.
        first = filled[0] - int(world.has_actions.argmax())
        if first >= 0 and filled[-1] < first + world.size <= len(rows):
            return rows[first : first + world.size]
    return rows if filled else []


def _width(header: list[str], rows: list[Row], world: World) -> int:
    """Without the blank columns that a separator at the end of each line makes."""
    width = max(len(cells) for _, cells in rows)
    if _named_actions(header, world):
        width = max(width, len(header))
    least = max([len(world.actions)] + [place + 1 for place, name in enumerate(header) if name])
    used = max(place + 1 for _, cells in rows for place, cell in enumerate(cells) if cell)
    return min(width, max(least, used))


def _counts_up(rows: list[Row], place: int) -> bool:
    return all(
        len(cells) > place and as_number(cells[place]) == index
        for index, (_, cells) in enumerate(rows)
    )


def cell_value(row: Row, place: int) -> float:
    line, cells = row
    number = math.nan if is_missing(cells[place]) else as_number(cells[place])
    if number is None:
        raise InputError(
            tr(
                "Line {line}, column {column}: {cell} is not a number",
                line=line,
                column=place + 1,
                cell=quoted(cells[place]),
            )
        )
    return number


def _state(row: Row, labels: dict[str, int], world: World) -> int:
    line, cells = row
    if "state" in labels:
        state = as_state(cells[labels["state"]], world)
    else:
        down = as_whole(cells[labels["row"]], world.height)
        across = as_whole(cells[labels["column"]], world.width)
        state = None if down is None or across is None else world.state((down, across))
    if "column" in labels and "state" in labels and state is not None:
        # They disagree where the table was made for a world of another width.
        state = state if as_number(cells[labels["column"]]) == world.cell(state)[1] else None
    if state is None:
        raise InputError(
            tr(
                "Line {line} is not about a cell of this {rows}x{columns} world",
                line=line,
                rows=world.height,
                columns=world.width,
            )
        )
    return state


def placed(values: np.ndarray, states: list[int], rows: list[Row], world: MDP) -> np.ndarray:
    """Rows that name their states may come in any order, and leave states out."""
    seen = set()
    for state, (line, _) in zip(states, rows, strict=True):
        if state in seen:
            raise InputError(
                tr(
                    "Line {line} gives state {state} again",
                    line=line,
                    state=world.logged_name(state),
                )
            )
        seen.add(state)
    table = np.full((world.size, values.shape[1]), np.nan)
    table[states] = values
    return table
