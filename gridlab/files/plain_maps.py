"""Maps that come without rules: plain text, FrozenLake's rows, or cells from a spreadsheet."""

import re
from string import ascii_uppercase
from typing import Any

from gridlab.errors import InputError, quoted
from gridlab.files.cells import as_number, read_rows
from gridlab.files.contents import WorldFile
from gridlab.language import tr
from gridlab.world import MAX_SIDE, World
from gridlab.world.tiles import (
    BUILT_IN_TILES,
    CLIFF,
    FLOOR,
    GOAL,
    HOLE,
    MAX_REWARD,
    START,
    TILE_SYMBOLS,
    WALL,
)

FROZEN = "F"
_SYMBOLS = {FLOOR, WALL, START, FROZEN, *BUILT_IN_TILES}
_EXIT_SYMBOLS = [symbol for symbol in TILE_SYMBOLS if symbol not in _SYMBOLS]
_LAKE_RULES = {"gamma": 0.99, "step_reward": 0, "slip": 2 / 3, "tiles": {GOAL: {"reward": 1}}}
_WORD = re.compile(r"[^\W\d_]\w")
_MAX_LINES = 4 * MAX_SIDE

Row = tuple[int, list[str]]  # a line's number, and its cells


def parse_plain_map(text: str) -> WorldFile:
    rows, title = _rows(text)
    exits: dict[float, str] = {}
    grid = [_symbols(row, index, exits) for index, row in enumerate(rows)]
    used = set("".join(grid))
    is_lake = FROZEN in used and used <= {START, FROZEN, HOLE, GOAL}
    tiles = {symbol: {"reward": reward, "then": "end"} for reward, symbol in exits.items()}
    rules: dict[str, Any] = _LAKE_RULES if is_lake else {"tiles": tiles}
    world = World.of([row.replace(FROZEN, FLOOR) for row in grid], **rules)
    said = _assumptions(used, is_lake, exits, title)
    if not all(all(cells) for _, cells in rows):
        said.append(
            tr(
                "Blank cells are floor, also at the edges, so the map is {rows}x{columns}.",
                rows=world.height,
                columns=world.width,
            )
        )
    return WorldFile(world, assumptions=tuple(said))


def _rows(text: str) -> tuple[list[Row], str]:
    """The map's rows, and the title that stood above them."""
    if "[" in text and (listed := re.findall(r"""["']([.#SFGCH]++)["']""", text, re.IGNORECASE)):
        text = "\n".join(listed)  # a Python list, as Gymnasium has it
    elif re.fullmatch(r"[.#SFGCH/\s]++", text, re.IGNORECASE):
        text = re.sub(r"/\s*", "\n", text)
    rows = []
    for line, cells in read_rows(text):
        if cells:
            rows.append((line, cells))
        if (
            len(rows) > _MAX_LINES
            or len(cells) > _MAX_LINES
            or max(map(len, cells), default=0) > _MAX_LINES
        ):
            raise InputError(tr("The map is larger than {limit}x{limit}", limit=MAX_SIDE))

    titles = []
    written = [index for index, (_, cells) in enumerate(rows) if any(cells)]
    first = 0
    for index in written[:-1]:
        if not _is_title(rows[index][1], rows[written[-1]][1]):
            break
        titles.append(" ".join(filter(None, rows[index][1])))
        first = index + 1
    rows = _with_spaces_as_floor(rows[first:], text)
    if any(_is_run(cell) for _, cells in rows for cell in cells) and _is_typed(rows):
        rows = [(line, _typed_cells(cells)) for line, cells in rows if any(cells)]
    return rows, " ".join(titles)


def _with_spaces_as_floor(rows: list[Row], text: str) -> list[Row]:
    """Spaces are cells, not separators, if they make each line as long as one that has none."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    drawn = {line: lines[line - 1].strip() for line, _ in rows}
    if (
        len(set(map(len, drawn.values()))) == 1
        and {" " in it for it in drawn.values()} == {True, False}
        and _is_symbols("".join(drawn.values()).replace(" ", ""))
    ):
        return [(line, [cell.strip() for cell in it]) for line, it in drawn.items()]
    return rows


def is_cell(cell: str) -> bool:
    return not cell or cell.upper() in _SYMBOLS or as_number(cell) is not None


def _is_run(cell: str) -> bool:
    """Whether it is several cells with no separator between them, such as "S..G"."""
    return len(cell) > 1 and not is_cell(cell)


def _is_typed(rows: list[Row]) -> bool:
    """Whether blank cells are only indentation or a comma at the end, and so not floor."""
    return all(all(cells) or sum(map(bool, cells)) <= 1 for _, cells in rows)


def _typed_cells(cells: list[str]) -> list[str]:
    words = " ".join(cells).split()
    if len(words) == 1:
        return list(words[0])
    return [part for word in words for part in (word if _is_symbols(word) else [word])]


def _is_symbols(text: str) -> bool:
    return set(text.upper()) <= _SYMBOLS


def _is_title(cells: list[str], map_row: list[str]) -> bool:
    """A row with a slip of the finger is no title: leaving it out would change the world."""
    words = " ".join(cells).split()
    letters = "".join(words)
    if len(words) > 2 and letters.upper() == ascii_uppercase[: len(words)]:
        return True  # the names of a spreadsheet's columns
    strange = [
        word for word in words if _WORD.search(word) and not (is_cell(word) or _is_symbols(word))
    ]
    if not strange or 2 * sum(map(letters.count, FLOOR + WALL)) >= len(letters):
        return False
    if sum(map(bool, map_row)) == 1 and _is_run(run := "".join(map_row)):
        is_one_case = letters in (letters.upper(), letters.lower())
        known = sum(letter in _SYMBOLS for letter in letters.upper())
        return not (
            len(letters) == len(run.replace(" ", "")) and is_one_case and 2 * known >= len(letters)
        )
    # In a row as wide as the map, a title begins at the left, has no gaps and is mostly words.
    filled = sum(map(bool, cells))
    is_wordy = filled == 1 or 2 * len(strange) >= len(words)
    return len(cells) != len(map_row) or (all(cells[:filled]) and is_wordy)


def _symbols(row: Row, index: int, exits: dict[float, str]) -> str:
    line, cells = row
    symbols = []
    for column, cell in enumerate(cells):
        reward = as_number(cell)
        if reward is None and is_cell(cell):
            symbols.append(cell.upper() or FLOOR)
            continue
        place = {"line": line, "row": index, "column": column, "cell": quoted(cell)}
        if reward is None or abs(reward) > MAX_REWARD:
            raise InputError(
                tr(
                    "Line {line}: Unknown tile {cell} at row {row}, column {column} of the map. "
                    "Use . # S G C H F, or in a cell of its own a number up to a billion.",
                    **place,
                )
            )
        if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell):
            raise InputError(
                tr(
                    "Line {line}: {cell} can be read in two ways. Write it without a comma.",
                    **place,
                )
            )
        if reward not in exits:
            if len(exits) == len(_EXIT_SYMBOLS):
                raise InputError(
                    tr("The map has more than {limit} different numbers", limit=len(exits))
                )
            exits[reward] = _EXIT_SYMBOLS[len(exits)]
        symbols.append(exits[reward])
    return "".join(symbols)


def _assumptions(used: set[str], is_lake: bool, exits: dict[float, str], title: str) -> list[str]:
    if is_lake:
        said = [
            tr(
                "Assumed FrozenLake's rules: the goal pays 1, steps pay 0, holes end the episode, "
                "two moves in three slip sideways, and γ is 0.99."
            )
        ]
    else:
        said = [tr("Assumed four moves that never slip, a reward of −1 a step, and γ = 1.")]
        meanings = {
            GOAL: tr("G ends the episode."),
            CLIFF: tr("C pays −100 and leads back to the start; the episode goes on."),
            HOLE: tr("H pays 0 and ends the episode."),
            FROZEN: tr("F is floor."),
        }
        said += [meaning for symbol, meaning in meanings.items() if symbol in used]
    if exits:
        listed = ", ".join(f"{symbol} = {reward:.12g}" for reward, symbol in exits.items())
        said.append(tr("Each number is an exit that pays it on entering: {exits}.", exits=listed))
    if START not in used:
        said.append(tr("With no S, an episode starts on any floor cell."))
    if title:
        said.append(tr("Took {title} for a title, and left it out.", title=quoted(title)))
    return said
