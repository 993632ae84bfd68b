"""What the symbols of a plain map mean: by custom, or because the user has said so."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from gridlab.errors import InputError, quoted
from gridlab.files.cells import as_number
from gridlab.files.maps.layout import FROZEN, OWN_SYMBOLS, MapCells
from gridlab.language import later, tr
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.grid.tiles import CLIFF, FLOOR, GOAL, HOLE, START, WALL

# A meaning is one of these words, or a number: an exit that pays it.
MEANINGS = {
    later("floor"): FLOOR,
    later("wall"): WALL,
    later("start"): START,
    later("goal"): GOAL,
    later("cliff"): CLIFF,
    later("hole"): HOLE,
}
MOST_UNKNOWN = 12  # a text with more is no map

_WALLS = set("%█▓■⬛")
_MOVING_AI = {"@": "wall", "O": "wall", "T": "wall", "G": "floor", "S": "floor"}
_LIKELY = {"P": "start", "A": "start", "F": "goal", "T": "goal", "E": "goal", "X": "wall"}
_LIKELY |= {"W": "wall", "@": "start", "+": "wall", "|": "wall", "1": "wall", "0": "floor"}


class UnknownSymbols(InputError):
    """The window answers this by asking. `likely` has a guess for each symbol, to begin with."""

    likely: dict[str, str]


def read_meanings(text: str) -> dict[str, str]:
    """From "%=wall,P=start"."""
    pairs = re.findall(r"(.+?)=([^,=]+)(?:,|$)", text.strip())
    meanings = {symbol.strip(): meaning.strip().lower() for symbol, meaning in pairs}
    is_whole = ",".join(map("=".join, pairs)) == text.strip().removesuffix(",")
    if not is_whole or not all(it in MEANINGS or is_reward(it) for it in meanings.values()):
        raise InputError(
            tr(
                "symbols must be like %=wall,P=start, not {value}. A symbol can be a number, for "
                "an exit that pays it, or one of: {meanings}.",
                value=quoted(text),
                meanings=", ".join(MEANINGS),
            )
        )
    return meanings


def is_reward(cell: str) -> bool:
    return (number := as_number(cell)) is not None and abs(number) <= MAX_REWARD


def meanings_in(layout: MapCells, given: Mapping[str, str]) -> dict[str, str]:
    """For the cells that are not read as gridlab's own symbols or as exits."""
    counts = Counter(cell for _, cells in layout.rows for cell in cells)
    meanings = {
        cell: meaning
        for cell, meaning in (_customary(layout, counts) | dict(given)).items()
        if cell in counts
    }
    doubtful = _doubtful(counts)
    unknown = [
        cell
        for cell in counts
        if cell not in meanings
        and (cell in doubtful or not (not cell or cell.upper() in OWN_SYMBOLS or is_reward(cell)))
    ]
    if unknown:
        raise _refusal(layout, unknown)
    return meanings


def _customary(layout: MapCells, counts: Counter[str]) -> dict[str, str]:
    if layout.is_moving_ai or ("@" in counts and counts.keys() <= set(".@T") and counts["@"] > 1):
        return _MOVING_AI
    numbers = {cell: as_number(cell) for cell in _numbers_without_floor(counts)}
    if 0 in numbers.values() and set(numbers.values()) <= {0, 1} and WALL not in counts:
        return {cell: "wall" if number else "floor" for cell, number in numbers.items()}
    walls = _WALLS & counts.keys()
    return dict.fromkeys(walls, "wall") if len(walls) == 1 and WALL not in counts else {}


def _doubtful(counts: Counter[str]) -> list[str]:
    """Cells whose usual reading would make little sense in this map."""
    symbols = {cell.upper() for cell in counts}
    is_finish = FLOOR in symbols and GOAL not in symbols  # as on a race track
    return _numbers_without_floor(counts) + ([FROZEN, FROZEN.lower()] if is_finish else [])


def _numbers_without_floor(counts: Counter[str]) -> list[str]:
    """Where numbers fill the map they are codes. As exits they would leave nowhere to walk."""
    numbers = [cell for cell in counts if is_reward(cell)]
    has_floor = any(cell.upper() in ("", FLOOR, FROZEN) for cell in counts)
    is_filled = sum(map(counts.__getitem__, numbers)) > max(2, len(numbers))
    return numbers if is_filled and not has_floor else []


def _refusal(layout: MapCells, unknown: list[str]) -> InputError:
    first = unknown[0]
    row, (line, cells) = next(it for it in enumerate(layout.rows) if first in it[1][1])
    if "\ufffd" in first:
        return InputError(tr("It is not UTF-8 text. Save it again with the encoding UTF-8."))
    place = tr(
        "Line {line}: Unknown tile {cell} at row {row}, column {column} of the map.",
        line=line,
        cell=quoted(first),
        row=row,
        column=cells.index(first),
    )
    is_too_large = as_number(first) is not None and not is_reward(first)
    is_prose = max(map(len, unknown)) > 20 or len(layout.rows) == 1 < len(unknown)
    if len(unknown) > MOST_UNKNOWN or is_too_large or is_prose:
        advice = tr("Use . # S G C H, or in a cell of its own a number up to a billion.")
        return InputError(f"{place} {advice}")
    likely = {it: _likely(it) for it in unknown}
    advice = tr(
        'Say what each means, as in --symbols "{example}". The meanings are {meanings}, or a '
        "number for an exit that pays it.",
        example=",".join(map("=".join, likely.items())),
        meanings=", ".join(MEANINGS),
    )
    error = UnknownSymbols(f"{place} {advice}")
    error.likely = likely
    return error


def _likely(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell)  # a Chinese keyboard types ＃ for #
    for meaning, symbol in MEANINGS.items():
        if cell.lower() in (meaning, symbol.lower()):
            return meaning
    return _LIKELY.get(cell.upper(), cell if is_reward(cell) else "floor")
