"""Finds a map's cells in typed text or a spreadsheet, and says what it has left out."""

import re
from string import ascii_uppercase
from typing import NamedTuple

from gridlab.errors import InputError, quoted
from gridlab.files.cells import as_number, read_rows
from gridlab.language import tr
from gridlab.world.grid import MAX_SIDE
from gridlab.world.grid.tiles import BUILT_IN_TILES, FLOOR, GOAL, START, WALL

FROZEN = "F"
OWN_SYMBOLS = {FLOOR, WALL, START, FROZEN, *BUILT_IN_TILES}

_WORD = re.compile(r"[^\W\d_]\w")
_MOVING_AI = re.compile(r"\s*type \w+\s+height (\d{1,9})\s+width (\d{1,9})\s+map *\n")
_MAX_LINES = 4 * MAX_SIDE

Row = tuple[int, list[str]]  # a line's number, and its cells


class MapCells(NamedTuple):
    rows: list[Row]
    notes: list[str]  # on all that was in the text and is no cell
    is_moving_ai: bool = False


def text_layout(text: str) -> MapCells:
    if header := _MOVING_AI.match(text):
        return _moving_ai(text, header)
    if re.fullmatch(r"[.#SFGCH/\s]++", text, re.IGNORECASE):
        text = re.sub(r"/\s*", "\n", text)
    rows = []
    for line, cells in read_rows(text):
        if cells:
            rows.append((line, cells))
        if max(len(rows), len(cells), *map(len, cells)) > _MAX_LINES:
            raise too_large()
    notes: list[str] = []
    rows = _without_size(_without_titles(rows, notes), text, notes)
    rows = split_runs(_drawn(rows, text) or _without_numbering(rows, notes))
    rows = _without_margins(rows, notes)
    if rows and rows[-1][0] - rows[0][0] >= len(rows):
        notes.append(tr("Left out the blank lines between the rows, and read them as one map."))
    return MapCells(rows, notes)


def split_runs(rows: list[Row]) -> list[Row]:
    """Makes each sign of "S..G" or of "0110" a cell."""
    words = [cell for _, cells in rows for cell in cells if cell]
    are_digits = len(words) == len(rows) > 1 and all(len(it) > 1 and it.isdigit() for it in words)
    if (are_digits or any(map(is_run, words))) and _is_typed(rows):
        return [(line, _typed_cells(cells)) for line, cells in rows if any(cells)]
    return rows


def too_large() -> InputError:
    return InputError(tr("The map is larger than {limit}x{limit}", limit=MAX_SIDE))


def title_note(title: str) -> str:
    return tr("Took {title} for a title, and left it out.", title=quoted(title))


def _moving_ai(text: str, header: re.Match[str]) -> MapCells:
    height, width = map(int, header.groups())
    if max(height, width) > MAX_SIDE:
        raise too_large()
    lines = text[header.end() :].split(maxsplit=MAX_SIDE)
    if len(lines) != height or any(len(line) != width for line in lines):
        raise InputError(
            tr(
                "The header says {rows}x{columns}, but the map has another size",
                rows=height,
                columns=width,
            )
        )
    rows = list(enumerate(map(list, lines), header[0].count("\n") + 1))
    return MapCells(rows, [tr("Read as a MovingAI map.")], is_moving_ai=True)


def _without_titles(rows: list[Row], notes: list[str]) -> list[Row]:
    written = [index for index, (_, cells) in enumerate(rows) if any(cells)]
    first = 0
    for index in written[:-1]:
        if not _is_title(rows[index][1], rows[index + 1 : written[-1] + 1]):
            break
        first = index + 1
    if first:
        notes.append(title_note(" ".join(it for _, cells in rows[:first] for it in cells if it)))
        # In a map that writes its floor out, a blank row is only the gap under the title.
        if {FLOOR, FROZEN} & {cell.upper() for _, cells in rows[first:] for cell in cells}:
            return [row for row in rows[first:] if any(row[1])]
    return rows[first:]


def _without_size(rows: list[Row], text: str, notes: list[str]) -> list[Row]:
    """Race tracks begin with a line such as "4,7"."""
    if len(rows) < 2:
        return rows
    size, drawn = re.split(r"[,x\s]+", " ".join(rows[0][1])), _lines_of(rows[1:], text).values()
    is_typed = all(is_run(line) and not re.search(r"[,;|\s]", line) for line in drawn)
    if not is_typed or sorted(size) != sorted([str(len(drawn)), str(max(map(len, drawn)))]):
        return rows
    notes.append(tr("Took the first line for the map's size, and left it out."))
    return rows[1:]


def _without_numbering(rows: list[Row], notes: list[str]) -> list[Row]:
    """pandas and spreadsheets number the columns and the rows. Two numbers in a row may well be
    cells, so so few count as numbering only with an empty corner."""
    if len(rows) < 2:
        return rows
    header, body = rows[0][1], rows[1:]
    has_corner = header[0] in ("", "Unnamed: 0") or len(header) + 1 == len(body[0][1])
    names = header[1:] if header[0] in ("", "Unnamed: 0") else header
    has_index = has_corner and _counts([cells[0] for _, cells in body])
    is_lettered = "".join(names).upper() == ascii_uppercase[: len(names)]
    if (_counts(names) or is_lettered) and len(names) > (1 if has_index else 2):
        notes.append(tr("Took the first row for the columns' numbers, and left it out."))
        rows = body
    else:
        has_index = False
    if has_index or (len(rows) > 2 and len(header) > 1 and _counts([it[0] for _, it in rows])):
        notes.append(tr("Took the first column for the rows' numbers, and left it out."))
        rows = [(line, cells[1:]) for line, cells in rows]
    return rows


def _without_margins(rows: list[Row], notes: list[str]) -> list[Row]:
    """A maze of 0 and 1 has its own floor, so blank rows and a comma at each row's end are none."""
    inner = [(line, it[:-1] if it[-1] == "" else it) for line, it in rows if any(it)]
    cells = [cell.upper() for _, row in inner for cell in row]
    is_maze = {"0", "1"} <= set(cells) <= {"0", "1", START, GOAL} and cells.count("0") > 1
    if not is_maze or inner == rows or len({len(row) for _, row in inner}) > 1:
        return rows
    notes.append(tr("Left out the blank cells around the maze."))
    return inner


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _lines_of(rows: list[Row], text: str) -> dict[int, str]:
    lines = text.split("\n")
    return {line: lines[line - 1].strip() for line, _ in rows}


def _drawn(rows: list[Row], text: str) -> list[Row]:
    """Spaces are cells, not separators, if they make all lines as long as each other, and other
    cells touch. They may stand at the edges too, as a maze's doors do, or fill a row."""
    if not rows:
        return []
    first, last = rows[0][0], rows[-1][0]
    block = text.split("\n")[first - 1 : last]
    indent = min(len(it) - len(it.lstrip()) for it in block if it.strip())
    trimmed = {line: it.strip() for line, it in enumerate(block, first) if it.strip()}
    end = max(len(it.rstrip()) for it in block)
    whole = {line: it[indent:end] for line, it in enumerate(block, first) if line in trimmed}
    for lines in (trimmed, whole):
        width, *others = set(map(len, lines.values()))
        if not others and _has_blank_cells(list(lines.values())):
            floor = {n: "" for n, it in enumerate(block, first) if it[indent:] == " " * width}
            return [
                (line, [cell.strip() for cell in it.ljust(width)])
                for line, it in sorted((floor | lines).items())
            ]
    return []


def _has_blank_cells(lines: list[str]) -> bool:
    if any(all(mark in it for it in lines) for mark in ',;|\t"'):
        return False
    if not all(" " in it for it in lines):
        return any(" " in it for it in lines)
    runs = [word for it in lines for word in it.split() if len(word) > 1]
    return bool(runs) and all(_is_symbols(it) or not re.search(r"\d|\w\w|,", it) for it in runs)


def is_cell(cell: str) -> bool:
    return not cell or cell.upper() in OWN_SYMBOLS or as_number(cell) is not None


def is_run(cell: str) -> bool:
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
    return set(text.upper()) <= OWN_SYMBOLS


def _is_title(cells: list[str], below: list[Row]) -> bool:
    """A row with a slip of the finger is no title: leaving it out would change the world."""
    words = " ".join(cells).split()
    letters, map_row = "".join(words), below[-1][1]
    if cells[0] and len(words) > 2 and letters.upper() == ascii_uppercase[: len(words)]:
        return True  # the names of a spreadsheet's columns
    strange = [
        word for word in words if _WORD.search(word) and not (is_cell(word) or _is_symbols(word))
    ]
    if not strange or 2 * sum(map(letters.count, FLOOR + WALL)) >= len(letters):
        return False
    if len(signs := set(letters)) <= 3 and len(letters) >= 2 * len(signs):
        return False  # such as a wall of w
    if signs <= {sign for _, row in below[-MAX_SIDE:] for sign in "".join(row)}:
        return False  # it is drawn with the map's own symbols
    if sum(map(bool, map_row)) == 1 and is_run(run := "".join(map_row)):
        is_one_case = letters in (letters.upper(), letters.lower())
        known = sum(letter in OWN_SYMBOLS or letter in "01" for letter in letters.upper())
        return not (
            len(letters) == len(run.replace(" ", "")) and is_one_case and 2 * known >= len(letters)
        )
    # In a row as wide as the map, a title begins at the left, has no gaps and is mostly words.
    filled = sum(map(bool, cells))
    is_wordy = filled == 1 or 2 * len(strange) >= len(words)
    return len(cells) != len(map_row) or (all(cells[:filled]) and is_wordy)
