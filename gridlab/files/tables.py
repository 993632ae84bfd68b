"""Tables of values in and out, and columns of results out."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.files.arrays import MAX_TABLE_BYTES, fit_table, read_npy, read_npz
from gridlab.files.json_tables import TABLE_KEYS, parse_json_table
from gridlab.files.saving import as_text, naming, read_bytes, write_atomically, writing_atomically
from gridlab.files.table_cells import parse_table_cells
from gridlab.language import tr
from gridlab.world.grid import World


def read_table(path: str | Path, world: World) -> np.ndarray:
    """Q[state, action] or V[state, 1], with NaN for blanks. Named actions get the world's order."""
    return read_named_table(path, world)[0]


def read_named_table(path: str | Path, world: World) -> tuple[np.ndarray, bool]:
    """The table, and whether the file names its actions."""
    with naming(path):
        data = read_bytes(path, MAX_TABLE_BYTES)
        suffix = Path(path).suffix.lower()
        if suffix == ".npy":
            return fit_table(read_npy(data), world), False
        if suffix == ".npz":
            return read_npz(data, world, TABLE_KEYS), False
        parse = parse_json_table if suffix == ".json" else parse_table_cells
        return parse(as_text(data), world)


def table_text(world: World, table: np.ndarray, separator: str = ",") -> str:
    """A row for each state, blank where the agent never acts. One column of values stands for V."""
    values = _blanked(world, table)
    names = ["value"] if values.shape[1] == 1 else [action.name for action in world.actions]
    rows = ([state, *world.cell(state), *row] for state, row in enumerate(values.tolist()))
    return _csv([["state", "row", "column", *names], *rows], separator)


def check_table_name(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".csv", ".npy"):
        raise InputError(tr("{path}: A table is saved as .csv or .npy", path=path))


def write_table(path: str | Path, world: World, table: np.ndarray) -> None:
    check_table_name(path)
    if Path(path).suffix.lower() == ".csv":
        write_atomically(path, table_text(world, table).encode())
    else:
        values, buffer = _blanked(world, table), io.BytesIO()
        np.save(buffer, values[:, 0] if values.shape[1] == 1 else values, allow_pickle=False)
        write_atomically(path, buffer.getvalue())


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
    return np.where(world.has_actions[:, None], np.reshape(table, (world.size, -1)), np.nan)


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
