"""What a file that the user opens or drops is meant to be."""

from itertools import islice, permutations
from pathlib import Path
from typing import Any, Literal

import numpy as np

from gridlab.errors import InputError
from gridlab.files.arrays import fit_table
from gridlab.files.cells import as_number, is_missing, plain_name, read_rows
from gridlab.files.json_tables import table_from_data
from gridlab.files.maps.layout import is_cell
from gridlab.files.saving import read_head
from gridlab.files.step_logs import is_header, read_named_log
from gridlab.files.tables import read_named_table, read_table
from gridlab.files.transitions import transitions_header
from gridlab.world import MDP
from gridlab.world.action_orders import Order
from gridlab.world.grid import World
from gridlab.world.grid.moves import ACTIONS

FileKind = Literal["world", "run", "table", "log"]

_BY_SUFFIX: dict[str, FileKind] = {
    ".toml": "world",
    ".gridrun": "run",
    ".npy": "table",
    ".npz": "table",
    ".json": "table",
}
_ACTION_NAMES = {plain_name(action.name) for action in ACTIONS["king+stay"]}


def classify(path: str | Path, world: MDP | None = None) -> FileKind:
    """Never refuses: the reader for that kind is the one to say what is wrong with the file."""
    if Path(path).is_dir():  # of homework
        return "log"
    if kind := _BY_SUFFIX.get(Path(path).suffix.lower()):
        return kind
    head = read_head(path)
    if {"probability", "terminated"} & {*transitions_header(head)} == {"probability"}:
        return "world"
    try:
        rows = [cells for _, cells in islice(read_rows(head), 300) if any(cells)]
    except InputError:
        return "world"
    if any(map(is_header, rows[:20])) or (_are_steps(rows) and not (world and _fits(path, world))):
        return "log"
    if any(len(_ACTION_NAMES & set(map(plain_name, cells))) > 1 for cells in rows[:20]):
        return "table"
    if world and not isinstance(world, World) and any(cells[0] == "state" for cells in rows[:20]):
        return "table"
    if any(all(map(is_cell, cells)) and not _are_numbers(cells) for cells in rows):
        return "world"
    body = [cells for cells in rows if _are_numbers(cells) and len(cells) > 1]
    if 2 * len(body) < len(rows) or not body:
        return "table" if world and _fits(path, world) else "world"
    # Only numbers and blanks are left. A map is largely floor, or has a few codes such as 0 and 1.
    is_dense = sum(sum(map(bool, cells)) for cells in body) > 0.75 * sum(map(len, body))
    codes = {as_number(cell) or 0 for cells in body for cell in cells}
    is_maze = 1 < len(codes) <= 5 and all(code in range(10) for code in codes)
    return "table" if (is_dense and not is_maze) or (world and _fits(path, world)) else "world"


def read_work(path: str | Path, world: MDP) -> tuple[np.ndarray, Order | None]:
    """A step log or a table, and its action order if it names its actions."""
    read = read_named_log if classify(path, world) == "log" else read_named_table
    work, is_named = read(path, world)
    return work, world.action_orders()[0] if is_named else None


def work_from_object(work: object, world: MDP) -> tuple[np.ndarray, Order | None]:
    """The same for what a script holds: an array, lists, a dictionary or a DataFrame."""
    if isinstance(work, np.ndarray) and work.dtype.names:
        return work, None
    if isinstance(work, np.ndarray) and work.dtype.kind in "fiu":
        return fit_table(work.astype(float), world), None
    table, is_named = table_from_data(_as_parsed(work), world)
    return table, world.action_orders()[0] if is_named else None


def _as_parsed(work: Any) -> object:
    """As if it had been written as JSON and read again."""
    if hasattr(work, "items"):
        return {str(key): _as_parsed(value) for key, value in work.items()}
    if isinstance(work, np.ndarray | np.generic):
        work = work.tolist()
    if isinstance(work, list | tuple):
        return [_as_parsed(item) for item in work]
    return float(work) if isinstance(work, int) else work


def _are_steps(rows: list[list[str]]) -> bool:
    """Whatever its header, a log has a flag, and a state that was the row before's next state."""
    body = rows[1:-1]  # the last may be cut short
    if len(body) < 3 or not 5 <= min(map(len, body)) <= 20:
        return False
    columns = [[cell.lower() for cell in column] for column in zip(*body, strict=False)]
    if any(set(column) <= {"true", "false"} for column in columns):
        return True
    states = [it for it in columns if all(map(str.isdigit, it)) and len(set(it)) > 2]
    return any(set(column) <= {"0", "1"} for column in columns) and any(
        np.mean(np.array(state[1:]) == reached[:-1]) > 0.7
        for state, reached in permutations(states, 2)
    )


def _are_numbers(cells: list[str]) -> bool:
    return all(is_missing(cell) or as_number(cell) is not None for cell in cells)


def _fits(path: str | Path, world: MDP) -> bool:
    """As a Q-table. A grid of V has the shape of a map, so its shape tells nothing."""
    try:
        return read_table(path, world).shape[1] > 1
    except InputError:
        return False
