"""A table of values from CSV, for a world whose states and actions go by name."""

import math

import numpy as np

from gridlab.errors import InputError
from gridlab.files.arrays import fit_table
from gridlab.files.cells import as_number, is_missing, plain_name
from gridlab.files.table_cells import Row, cell_value, is_words, placed, table_rows
from gridlab.language import tr
from gridlab.world.listed import ListedMDP

_VALUE = ("value", "values", "v", "q")


def parse_named_cells(text: str, world: ListedMDP) -> tuple[np.ndarray, bool]:
    """The table, and whether it names its actions."""
    rows = [row for row in table_rows(text, 2 * world.allowed.size + 10**6) if any(row[1])]
    for top, (_, header) in enumerate(rows[:20]):
        names = [plain_name(cell) for cell in header]
        if names[0] == "state" or is_words(header) or not names[0]:
            if names[:2] == ["state", "action"] and names[2:3] and names[2] in _VALUE:
                return _by_pairs(rows[top + 1 :], world), True
            if columns := _action_columns(header, world):
                return _by_states(rows[top + 1 :], columns, world), True
            if len(names) > 1 and names[1] in _VALUE:
                return _by_states(rows[top + 1 :], [1], world), False
    while rows and all(as_number(cell) is None for cell in rows[0][1] if not is_missing(cell)):
        if len(rows[0][1]) > 1 and world.state_numbering.find(rows[0][1][0]) is not None:
            break
        del rows[0]  # a title
    if not rows:
        raise InputError(tr("The table has no numbers"))
    width = max(len(cells) for _, cells in rows)
    has_labels = width == len(world.actions) + 1 != world.size
    if has_labels or as_number(rows[0][1][0] or "0") is None:
        return _by_states(rows, list(range(1, width)), world), False
    return _by_states(rows, list(range(width)), world), False


def _action_columns(header: list[str], world: ListedMDP) -> list[int]:
    """The column of each action, if the header names them all."""
    places = {world.action_numbering.find(cell): place for place, cell in enumerate(header) if cell}
    columns = [places[action] for action in range(len(world.actions)) if action in places]
    return columns if len(columns) == len(world.actions) else []


def _by_states(rows: list[Row], columns: list[int], world: ListedMDP) -> np.ndarray:
    """The first column names the states, unless it is one of `columns`."""
    values = np.array([_values(row, columns) for row in rows]).reshape(-1, len(columns))
    if 0 not in columns:
        values = placed(values, [_found(row, 0, world) for row in rows], rows, world)
    elif len(values) == world.has_actions.sum():  # a terminal's row of blanks was passed over
        values = placed(values, np.flatnonzero(world.has_actions).tolist(), rows, world)
    return fit_table(values, world, by_grid_rows=True)


def _by_pairs(rows: list[Row], world: ListedMDP) -> np.ndarray:
    table = np.full(world.allowed.shape, math.nan)
    for row in rows:
        (value,) = _values(row, [2])
        table[_found(row, 0, world), _found(row, 1, world)] = value
    return table


def _values(row: Row, columns: list[int]) -> list[float]:
    row[1].extend([""] * (max(columns) + 1 - len(row[1])))
    return [cell_value(row, place) for place in columns]


def _found(row: Row, place: int, world: ListedMDP) -> int:
    try:
        return (world.state, world.action)[place](row[1][place])
    except InputError as error:
        raise InputError(tr("Line {line}: {cause}", line=row[0], cause=error)) from None
