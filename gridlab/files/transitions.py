"""Transitions as a spreadsheet's rows: a CSV file that is a world, or cells that are pasted."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from gridlab.errors import InputError, quoted
from gridlab.files.cells import as_flag, is_missing, plain_name, read_rows
from gridlab.files.contents import WorldFile
from gridlab.files.saving import MEGABYTE
from gridlab.language import tr
from gridlab.world.listed import ListedMDP
from gridlab.world.names import typed_name
from gridlab.world.table import MAX_OUTCOMES, Row, as_amount, check_limits
from gridlab.world.table_faults import RowFault

MAX_LIST_BYTES = 256 * MEGABYTE
_MAX_TITLE_ROWS = 20

_SPELLINGS = {
    "state": "s from current_state 状态",
    "action": "a 动作",
    "next_state": "nextstate next s' s′ s’ s_next s_prime to 下一状态 下一个状态",
    "probability": "prob p chance 概率",
    "reward": "r 奖励",
    "deviation": "standard_deviation reward_std reward_sd std sd 标准差",
    "terminated": "done",
}
COLUMNS = tuple(_SPELLINGS)
_NEEDED = COLUMNS[:5]
_COLUMN_OF = {it: column for column, more in _SPELLINGS.items() for it in (column, *more.split())}

Lines = Iterator[tuple[int, list[str]]]


def named_columns(cells: Sequence[str]) -> list[str]:
    """The column that each cell of a header row names, or "". Notes in brackets do not count."""
    return [_COLUMN_OF.get(plain_name(re.sub(r"\(.*", "", cell)), "") for cell in cells]


def _is_header(cells: Sequence[str]) -> bool:
    return len({*named_columns(cells)} & {*_NEEDED}) >= 4


def transitions_header(text: str) -> list[str]:
    """The columns of a text that lists transitions. Empty for any other text."""
    try:
        first = islice(_written_lines(text[:100_000]), _MAX_TITLE_ROWS)
        return next((named_columns(cells) for _, cells in first if _is_header(cells)), [])
    except InputError:
        return []


def parse_transitions(text: str, as_draft: bool = False) -> WorldFile:
    lines, rows, ends = read_transitions(text)
    try:
        world = ListedMDP.draft(rows) if as_draft and not any(ends) else ListedMDP(rows)
    except RowFault as fault:
        if not fault.rows:
            raise
        raise InputError(
            tr("Line {line}: {cause}", line=lines[fault.rows[0]], cause=fault)
        ) from None
    if any(ends):  # as in a table that was printed from Gymnasium's P
        P: defaultdict[object, defaultdict[object, list[Row]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for (state, action, reached, chance, reward, *_), is_end in zip(rows, ends, strict=True):
            P[state][action].append((chance, reached, reward, is_end))
        world = ListedMDP.from_outcomes(P)
    assumed = tr("Assumed γ = 1, and that an episode begins in any state that has actions.")
    return WorldFile(world, assumptions=(assumed,))


def read_transitions(text: str) -> tuple[list[int], list[Row], list[bool]]:
    """Each transition's line, its row, and whether it is flagged as ending the episode. With no
    header, the columns are in their usual order."""
    if text.count("\n") > 2 * MAX_OUTCOMES:  # blank lines may stand between the rows
        check_limits(outcomes=text.count("\n"))
    written = _written_lines(text)
    first = list(islice(written, _MAX_TITLE_ROWS))
    top = next((place for place, (_, cells) in enumerate(first) if _is_header(cells)), -1)
    header = first[top][1] if top >= 0 else list(COLUMNS[:6])
    places = _places(named_columns(header))
    # Beside decimal commas 1.200 may be over a thousand, and otherwise 1,200 may.
    amounts = (it for _, cells in first for it in cells)
    has_commas = any(re.fullmatch(r"[-+−]?(0,\d+|\d+,\d\d?)", it) for it in amounts)
    doubtful = re.compile(rf"[-+−]?[1-9]\d{{0,2}}[{'.' if has_commas else ','}]\d{{3}}")
    name, amount = lru_cache(2**18)(typed_name), lru_cache(2**16)(typed_amount)
    lines, rows, ends = [], list[Row](), []
    for line, cells in islice(chain(first[top + 1 :], written), MAX_OUTCOMES + 1):
        if cells == header:
            continue
        if len(cells) > len(header) or top < 0:
            cells = _with_lists_joined(cells)
        if any(cells[len(header) :]):
            raise InputError(
                tr(
                    "Line {line} should have {width} cells, not {count}",
                    line=line,
                    width=len(header) - (top < 0),
                    count=len(cells),
                )
            )
        cells += [""] * (len(header) + 1 - len(cells))
        state, action, reached, chance, reward, deviation, flag = map(cells.__getitem__, places)
        if doubtful.fullmatch(reward):
            raise InputError(
                tr(
                    "Line {line}: {cell} can be read in two ways. Leave out any thousands mark.",
                    line=line,
                    cell=quoted(reward),
                )
            )
        row = name(state), name(action), name(reached), amount(chance), amount(reward)
        rows.append(row if is_missing(deviation) else (*row, amount(deviation)))
        lines.append(line)
        ends.append(bool(flag and as_flag(flag)))
    return lines, rows, ends


def typed_amount(cell: str) -> float | str:
    """A fraction stays as it was typed, and so does what is no number."""
    number = as_amount(cell)
    return cell.strip() if "/" in cell or not math.isfinite(number) else number


def _written_lines(text: str) -> Lines:
    return (row for row in read_rows(text) if any(row[1]))


def _places(header: list[str]) -> list[int]:
    """A column that is not there reads the blank at the end of each row."""
    for column in COLUMNS:
        if column in _NEEDED and column not in header:
            raise InputError(tr("The header row has no column {column}", column=column))
        if header.count(column) > 1:
            raise InputError(tr("The header row has the column {column} twice", column=column))
    return [header.index(column) if column in header else -1 for column in COLUMNS]


def _with_lists_joined(cells: list[str]) -> list[str]:
    """A name such as (13, 2, 1) that was typed without quotes has been split at its commas."""
    joined: list[str] = []
    for cell in cells:
        if joined and re.fullmatch(r"[(\[][^)\]]*", joined[-1]):
            joined[-1] += f",{cell}"
        else:
            joined.append(cell)
    return joined
