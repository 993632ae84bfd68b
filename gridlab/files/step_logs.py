"""Step logs: CSV with a row for each step, from gridlab or from anybody's own code."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from gridlab.engine.log_matching import match_log
from gridlab.errors import InputError, quoted
from gridlab.files.cells import (
    as_action,
    as_flag,
    as_number,
    as_state,
    as_whole,
    is_missing,
    names_an_action,
    plain_name,
    read_rows,
)
from gridlab.files.saving import MEGABYTE, as_text, naming, read_bytes, writing_atomically
from gridlab.files.tables import name_cells
from gridlab.language import tr
from gridlab.methods.records import NONE, STEP
from gridlab.world import MDP
from gridlab.world.grid import World

MAX_LOG_BYTES = 128 * MEGABYTE
MAX_LOG_ROWS = 2_000_000

COLUMNS: tuple[str, ...] = STEP.names or ()
_OPTIONAL = ("episode", "next_action", "truncated", "value")
_MAX_TITLE_ROWS = 20
_CHUNK = 20_000

Rows = Iterator[tuple[int, list[str]]]


def read_experience(path: str | Path, world: MDP) -> np.ndarray:
    """A log to learn from: possible in this world, and with the world's numbers for its actions."""
    steps, is_named = read_named_log(path, world)
    with naming(path):
        return match_log(world, steps, world.action_orders()[0] if is_named else None).mended


def read_named_log(path: str | Path, world: MDP) -> tuple[np.ndarray, bool]:
    """An array of STEP, possible in this world or not, and whether the file names its actions."""
    with naming(path):
        data = read_bytes(path, MAX_LOG_BYTES)
        if max(data.count(b"\n"), data.count(b"\r") // 2) > MAX_LOG_ROWS + _MAX_TITLE_ROWS:
            raise InputError(tr("It has more than the limit of {limit:,} rows", limit=MAX_LOG_ROWS))
        rows = (row for row in read_rows(as_text(data)) if any(row[1]))
        header, readers = _find_header(rows), _CellReaders(world)
        if says_done := "terminated" not in header:
            header[header.index("done")] = "terminated"
        steps = np.fromiter(_steps(rows, header, readers.for_columns()), STEP)
        if not steps.size:
            raise InputError(tr("The log has no steps"))
    if says_done:
        _split_done(steps, world)
    _infer_episodes(steps, header)
    return steps, readers.saw_names


def write_step_log(path: str | Path, world: MDP, chunks: Iterable[np.ndarray]) -> None:
    """Each chunk is an array with the fields of STEP, and maybe more."""
    names = {NONE: ""} | dict(enumerate(name_cells(world.action_names)))
    states = range(world.size) if isinstance(world, World) else name_cells(world.state_names)
    flags = ("false", "true")
    with writing_atomically(path) as file:
        file.write(",".join(COLUMNS).encode() + b"\n")
        for chunk in chunks:
            for start in range(0, len(chunk), _CHUNK):
                steps = chunk[list(COLUMNS)][start : start + _CHUNK].tolist()
                lines = (
                    f"{episode},{states[s]},{names[a]},{r!r},{states[s2]},{names[a2]},"
                    f"{flags[ends]},{flags[cut]},{'' if math.isnan(value) else repr(value)}\n"
                    for episode, s, a, r, s2, a2, ends, cut, value in steps
                )
                file.write("".join(lines).encode())


def is_header(cells: list[str]) -> bool:
    return len(set(map(plain_name, cells)) & set(COLUMNS)) >= 3


def _find_header(rows: Rows) -> list[str]:
    needed = [column for column in COLUMNS if column not in _OPTIONAL]
    cells = next((cells for _, cells in islice(rows, _MAX_TITLE_ROWS) if is_header(cells)), None)
    if cells is None:
        raise InputError(
            tr(
                "It looks like a step log, which needs a header row that names {columns}, and "
                "value if its updates are to be checked",
                columns=", ".join(needed),
            )
        )
    header = [plain_name(cell) for cell in cells]
    if "done" in header:
        needed.remove("terminated")
    for column in COLUMNS:
        if column in needed and column not in header:
            raise InputError(tr("The header row has no column {column}", column=column))
        if header.count(column) > 1:
            raise InputError(tr("The header row has the column {column} twice", column=column))
    return header


def _steps(
    rows: Rows, header: list[str], readers: list[Callable[[str], object]]
) -> Iterator[tuple[object, ...]]:
    # A column that is not there reads a blank, which is put at the end of each row.
    places = [header.index(column) if column in header else -1 for column in COLUMNS]
    if "episode" not in header:
        readers[0] = lambda cell: 0
    plan = list(zip(readers, places, strict=True))
    for number, (line, cells) in enumerate(rows, 1):
        try:
            if any(cells[len(header) :]):
                raise InputError(tr("it has more cells than the header row"))
            # Blank cells at the end may be left out, but "terminated" must not pass for blank.
            if len(cells) <= places[COLUMNS.index("terminated")]:
                raise InputError(tr("it has fewer cells than the header row"))
            cells += [""] * (len(header) + 1 - len(cells))
            yield tuple([read(cells[place]) for read, place in plan])
        except InputError as error:
            raise InputError(
                tr("Row {row} (line {line}): {cause}", row=number, line=line, cause=error)
            ) from None


class _CellReaders:
    """A method for each kind of cell. It gives None for what it cannot read."""

    def __init__(self, world: MDP) -> None:
        self.world, self.saw_names = world, False

    def for_columns(self) -> list[Callable[[str], object]]:
        world = self.world
        state = tr("a state from 0 to {last}", last=world.size - 1)
        action = tr(
            "{names}, or a number from 0 to {last}",
            names=", ".join(action.name for action in world.actions),
            last=len(world.actions) - 1,
        )
        if not isinstance(world, World):
            state = tr("a state of this world, such as {name}", name=world.state_label(0))
            action = tr("an action of this world, such as {name}", name=world.actions[0].name)
        kinds = {
            "episode": (lambda cell: as_whole(cell, 2**53), tr("a whole number")),
            "state": (self.state, state),
            "action": (self.action, action),
            "reward": (self.reward, tr("a finite number")),
            "next_state": (self.state, state),
            "next_action": (self.next_action, action),
            "terminated": (as_flag, tr("true or false")),
            "truncated": (as_flag, tr("true or false")),
            "value": (
                lambda cell: math.nan if is_missing(cell) else as_number(cell),
                tr("a number"),
            ),
        }
        return [_refusing(column, *kinds[column]) for column in COLUMNS]

    def state(self, cell: str) -> int | None:
        return as_state(cell, self.world)

    def action(self, cell: str) -> int | None:
        self.saw_names |= names_an_action(cell, self.world)
        return as_action(cell, self.world)

    def next_action(self, cell: str) -> int | None:
        action = self.action(cell)
        return NONE if action is None and (is_missing(cell) or as_number(cell) == NONE) else action

    def reward(self, cell: str) -> float | None:
        number = as_number(cell)
        return number if number is not None and math.isfinite(number) else None


def _refusing(column: str, read: Callable[[str], object], expected: str) -> Callable[[str], object]:
    @lru_cache(maxsize=2**16)  # most cells repeat
    def read_or_refuse(cell: str) -> object:
        if (value := read(cell)) is None:
            raise InputError(
                tr(
                    "{key} must be {expected}, not {input}",
                    key=column,
                    expected=expected,
                    input=quoted(cell),
                )
            )
        return value

    return read_or_refuse


def _split_done(steps: np.ndarray, world: MDP) -> None:
    """`done` covers terminals and cuts alike, but the world knows where its terminals are."""
    rows = np.flatnonzero(steps["terminated"])
    done = steps[rows]
    listed, places = world.dynamics.rows_of(done["state"], done["action"])
    if isinstance(world, World):  # the log may number the moves in another order
        count = len(world.actions)
        every = done["state"].repeat(count), np.tile(np.arange(count), len(rows))
        listed, places = world.dynamics.rows_of(*every)
        places //= count
    outcomes = world.dynamics.outcomes[listed]
    ends, fell = outcomes["terminated"], world.hazards[outcomes["landed"]]
    pays_so = outcomes["reward"] == done["reward"][places]
    arrived = outcomes["next_state"] == done["next_state"][places]
    is_terminal, may_have_fallen, may_go_on = (
        np.bincount(places[fits], minlength=len(rows)) > 0
        for fits in (ends & arrived, ends & pays_so & fell, ~ends & pays_so & arrived)
    )
    # A fall that ends the episode may be logged as leading to the start.
    is_terminal |= may_have_fallen & ~may_go_on & np.isin(done["next_state"], world.starts)
    steps["terminated"][rows] = is_terminal
    steps["truncated"][rows] |= ~is_terminal


def _infer_episodes(steps: np.ndarray, header: list[str]) -> None:
    """Fills in `episode` and `truncated` where the log has no such column."""
    if "episode" in header:
        ends = steps["episode"][1:] != steps["episode"][:-1]
        steps["episode"] += steps["episode"].min() == 0  # as `for episode in range(…)` counts
    else:
        ends = (steps["terminated"] | steps["truncated"])[:-1]
        ends |= steps["next_state"][:-1] != steps["state"][1:]
        steps["episode"] = 1 + np.concatenate([[0], ends.cumsum()])
    if "truncated" not in header:
        steps["truncated"][:-1] |= ends & ~steps["terminated"][:-1]
