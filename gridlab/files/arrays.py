"""NumPy's files, read without pickle and without trusting the sizes that they claim."""

import io
import math
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product

import numpy as np
from numpy.lib import format as npy

from gridlab.errors import InputError, quoted
from gridlab.files.cells import plain_name
from gridlab.files.saving import MEGABYTE, check_size
from gridlab.language import later, tr
from gridlab.world import MDP
from gridlab.world.grid import World

MAX_TABLE_BYTES = 32 * MEGABYTE  # both packed and unpacked


def read_npy(data: bytes) -> np.ndarray:
    file = io.BytesIO(data)
    with _refusing_damage():
        is_old = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0)(file)
        if dtype.kind not in "fiu":
            raise InputError(
                tr(
                    "It must hold an array of numbers. Other objects, such as a dictionary, "
                    "would have to be unpickled, which can run code."
                )
            )
        check_size(math.prod(shape) * dtype.itemsize, MAX_TABLE_BYTES)
        return np.load(io.BytesIO(data), allow_pickle=False).astype(float)


def read_npz(data: bytes, world: MDP, keys: Sequence[str]) -> np.ndarray:
    """The array that one of `keys` names, or else the only one that fits the world."""
    with _refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {info.filename.removesuffix(".npy"): info for info in archive.infolist()}
        names = [name for name in members if plain_name(name) in keys][:1] or list(members)
        if sum(members[name].file_size for name in names) > MAX_TABLE_BYTES:
            limit = MAX_TABLE_BYTES / MEGABYTE
            raise InputError(tr("It unpacks to more than the limit of {limit:g} MB", limit=limit))
        tables = []
        for name in names:
            try:
                with archive.open(members[name]) as file:
                    tables.append(fit_table(read_npy(file.read(MAX_TABLE_BYTES)), world))
            except InputError:
                if len(names) == 1:
                    raise
    # A file that holds both Q and V is checked by its Q.
    tables = [table for table in tables if table.shape[1] > 1] or tables
    if len(tables) != 1:
        raise InputError(
            tr("Cannot tell which array of {names} is the table. Name it q.", names=quoted(names))
        )
    return tables[0]


def fit_table(array: np.ndarray, world: MDP, by_grid_rows: bool = False) -> np.ndarray:
    """Q as [state, action], or V as [state, 1]. Q may come with its actions last or first, and
    either as a grid. Where a line may be an action or a row of the grid, `by_grid_rows` prefers
    the second."""
    count, size, shape = len(world.actions), world.size, array.shape
    box, readings = box_shape(world), []
    if shape in ((size, count), (*box, count), (*box[:-1], box[-1] * count)) and array.ndim > 1:
        readings.append(array.reshape(size, count))
    if shape in ((count, size), (count, *box)):
        is_likelier = len(shape) == 2 and size != count and not by_grid_rows
        readings.insert(0 if is_likelier else 1, array.reshape(count, size).T)
    if shape in ((size,), (size, 1), (1, size), box):
        readings.append(array.reshape(size, 1))
    if not readings:
        refusal = later(
            "The table is {shape}, but this world needs {states}x{actions} (states by actions) "
            "or {rows}x{columns}x{actions} (rows by columns by actions), or for V "
            "{rows}x{columns}"
        )
        if not isinstance(world, World):
            refusal = later(
                "The table is {shape}, but this world needs {states}x{actions} (states by "
                "actions), or {states} numbers for V"
            )
        given = "x".join(map(str, shape)) or 1
        raise InputError(
            tr(refusal, shape=given, states=size, actions=count, rows=box[0], columns=box[-1])
        )
    # Nothing is learned where the agent never acts, so those entries are alike if read rightly.
    return min(readings, key=lambda table: len(np.unique(table[~world.has_actions])) > 1)


def box_shape(world: MDP) -> tuple[int, ...]:
    """The shape of a table with an axis for each part of a state, as for a row and a column."""
    last = world.state_names[-1]
    shape = tuple(part + 1 for part in last) if isinstance(last, tuple) else ()
    is_box = math.prod(shape) == world.size and (
        isinstance(world, World) or list(world.state_names) == list(product(*map(range, shape)))
    )
    return shape if shape and is_box else (world.size,)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception:  # NumPy and zipfile meet damage with a dozen unrelated kinds of exception
        raise InputError(tr("It is damaged, or was not saved by NumPy")) from None
