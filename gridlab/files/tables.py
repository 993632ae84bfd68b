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
from gridlab.files.named_tables import parse_named_cells
from gridlab.files.saving import as_text, naming, read_bytes, write_atomically, writing_atomically
from gridlab.files.table_cells import parse_table_cells
from gridlab.language import tr
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.listed import ListedMDP
from gridlab.world.mdp import Name, written


def read_table(path: str | Path, world: MDP) -> np.ndarray:
    """Q[state, action] or V[state, 1], with NaN for blanks. Named actions get the world's order."""
    return read_named_table(path, world)[0]


def read_named_table(path: str | Path, world: MDP) -> tuple[np.ndarray, bool]:
    """The table, and whether the file names its actions."""
    with naming(path):
        data = read_bytes(path, MAX_TABLE_BYTES)
        suffix = Path(path).suffix.lower()
        if suffix == ".npy":
            return fit_table(read_npy(data), world), False
        if suffix == ".npz":
            return read_npz(data, world, TABLE_KEYS), False
        if suffix == ".json":
            return parse_json_table(as_text(data), world)
        if isinstance(world, World):
            return parse_table_cells(as_text(data), world)
        assert isinstance(world, ListedMDP)
        return parse_named_cells(as_text(data), world)


def table_text(world: MDP, table: np.ndarray, separator: str = ",") -> str:
    """A row for each state, blank where the agent never acts. One column of values stands for V."""
    values = _blanked(world, table)
    is_v = values.shape[1] == 1
    header = ["state", *(["value"] if is_v else map(_name_cell, world.action_names))]
    if isinstance(world, World):
        header[1:1] = "row", "column"
        labels: list[tuple[object, ...]] = [
            (state, *cell) for state, cell in enumerate(world.state_names)
        ]
    else:
        labels = [(_name_cell(name),) for name in world.state_names]
    rows = ([*label, *row] for label, row in zip(labels, values.tolist(), strict=True))
    return _csv([header, *rows], separator)


def _name_cell(name: Name) -> str | int:
    return name if isinstance(name, int) else written(name)


def name_cells(names: Iterable[Name]) -> list[str]:
    """Each as it stands in a CSV file, with the quotes that it needs."""
    return [_csv([[_name_cell(name)]]).removesuffix("\n") for name in names]


def check_table_name(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".csv", ".npy"):
        raise InputError(tr("{path}: A table is saved as .csv or .npy", path=path))


def write_table(path: str | Path, world: MDP, table: np.ndarray) -> None:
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


def _blanked(world: MDP, table: np.ndarray) -> np.ndarray:
    values = np.reshape(table, (world.size, -1))
    return np.where(
        world.allowed if values.shape[1] > 1 else world.has_actions[:, None], values, np.nan
    )


def _csv(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_harmless, row) for row in rows)
    return text.getvalue()


def _harmless(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run it as a formula.
        text = " ".join(value.splitlines())
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value
