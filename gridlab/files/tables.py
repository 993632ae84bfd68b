"""Tables of values in and out, and columns of results out."""

import csv
import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from gridlab.errors import InputError, quoted
from gridlab.files.arrays import MAX_TABLE_BYTES, fit_table, read_npy, read_npz
from gridlab.files.cells import action_names, as_number, as_state, is_missing, plain_name
from gridlab.files.saving import as_text, naming, read_bytes, write_atomically, writing_atomically
from gridlab.files.table_cells import parse_table_cells
from gridlab.language import tr
from gridlab.world import World

TABLE_KEYS = ("q", "q_table", "qtable", "q_values")


def read_table(path: str | Path, world: World) -> np.ndarray:
    """Q[state, action], with NaN where the file has no value. Named actions get our order."""
    with naming(path):
        data = read_bytes(path, MAX_TABLE_BYTES)
        suffix = Path(path).suffix.lower()
        if suffix == ".npy":
            return fit_table(read_npy(data), world)
        if suffix == ".npz":
            return read_npz(data, world, TABLE_KEYS)
        text = as_text(data, errors="replace")
        return _parse_json(text, world) if suffix == ".json" else parse_table_cells(text, world)


def table_text(world: World, table: np.ndarray, separator: str = ",") -> str:
    """A row for each state, blank where the agent never acts. One column of values stands for V."""
    values = _blanked(world, table)
    names = ["value"] if values.shape[1] == 1 else [action.name for action in world.actions]
    rows = ([state, *world.cell(state), *row] for state, row in enumerate(values.tolist()))
    return _csv([["state", "row", "column", *names], *rows], separator)


def write_table(path: str | Path, world: World, table: np.ndarray) -> None:
    suffix = Path(path).suffix.lower()
    if suffix == ".csv":
        write_atomically(path, table_text(world, table).encode())
    elif suffix == ".npy":
        values, buffer = _blanked(world, table), io.BytesIO()
        np.save(buffer, values[:, 0] if values.shape[1] == 1 else values, allow_pickle=False)
        write_atomically(path, buffer.getvalue())
    else:
        raise InputError(tr("{path}: A table is saved as .csv or .npy", path=path))


def write_columns(path: str | Path, columns: Mapping[str, Sequence[Any] | np.ndarray]) -> None:
    """CSV with a header row. A short column ends in blanks."""
    chunk, length = 20_000, max(map(len, columns.values()), default=0)
    with writing_atomically(path) as file:
        file.write(_csv([columns]).encode())
        for start in range(0, length, chunk):
            parts = (column[start : start + chunk] for column in columns.values())
            lists = (part.tolist() if isinstance(part, np.ndarray) else part for part in parts)
            file.write(_csv(zip_longest(*lists)).encode())


def write_returns(path: str | Path, returns: np.ndarray, lengths: np.ndarray) -> None:
    episodes = np.arange(1, len(returns) + 1)
    write_columns(path, {"episode": episodes, "return": returns, "steps": lengths})


def _blanked(world: World, table: np.ndarray) -> np.ndarray:
    return np.where(world.acts[:, None], np.reshape(table, (world.size, -1)), np.nan)


def _csv(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_written, row) for row in rows)
    return text.getvalue()


def _written(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run it as a formula.
        text = " ".join(value.splitlines())
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value


def _parse_json(text: str, world: World) -> np.ndarray:
    try:
        data = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise InputError(tr("It is not valid JSON: {cause}", cause=error)) from None
    names = None
    if isinstance(data, dict):
        named = {plain_name(key): value for key, value in data.items()}
        if key := next((key for key in TABLE_KEYS if key in named), None):
            data, names = named[key], named.get("actions")
    if isinstance(data, dict):
        data = _by_state(data, world)
    if not isinstance(data, list):
        raise InputError(
            tr("Expected a list of values for each state, not {value}", value=quoted(data))
        )

    is_grid = any(
        isinstance(cell, list | dict) for row in data if isinstance(row, list) for cell in row
    )
    # A row of walls only is a list of nulls, in a grid whose other rows show that it is one.
    states = [cell for row in data for cell in _grid_row(row, world)] if is_grid else data
    table = fit_table(np.array([_state_values(v, s, world) for s, v in enumerate(states)]), world)
    known = action_names(world)
    if isinstance(names, list):
        order = [known.get(plain_name(str(name)), -1) for name in names]
        if sorted(order) == list(range(len(world.actions))):
            return table[:, np.argsort(order)]
    return table


def _by_state(data: dict[str, Any], world: World) -> list[Any]:
    """From a dictionary, as a `defaultdict` of the states that were visited gives it."""
    states: list[Any] = [None] * world.size
    for key, values in data.items():
        state = as_state(key, world)
        if state is None:
            raise InputError(
                tr(
                    'Expected a key "q", or states from 0 to {last} as keys, not {key}',
                    last=world.size - 1,
                    key=quoted(key),
                )
            )
        states[state] = values
    return states


def _grid_row(row: object, world: World) -> list[Any]:
    if not isinstance(row, list) or len(row) != world.width:
        raise InputError(
            tr(
                "Each row of the grid must have {count} cells, not {value}",
                count=world.width,
                value=quoted(row),
            )
        )
    return row


def _state_values(values: object, state: int, world: World) -> list[float]:
    count = len(world.actions)
    if values is None:
        return [math.nan] * count
    if isinstance(values, list) and len(values) == count:
        numbers = [_json_number(value) for value in values]
        if None not in numbers:
            return [number or 0.0 for number in numbers]
    raise InputError(
        tr(
            "State {state} must have {count} numbers, one for each action, not {value}",
            state=state,
            count=count,
            value=quoted(values),
        )
    )


def _json_number(value: object) -> float | None:
    if isinstance(value, float):
        return value
    if value is None or isinstance(value, str):
        return math.nan if is_missing(value or "") else as_number(value or "")
    return None
