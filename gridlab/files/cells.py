"""Text as rows of cells, whichever way a spreadsheet, a script or a person wrote it."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.listed import ListedMDP
from gridlab.world.mdp import Action

MAX_LINE = 100_000  # characters

_NUMBER = re.compile(r"[-+]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+]?\d++)?|(?a:inf|infinity))", re.I)
_MISSING = {"", "nan", "none", "null", "na", "n/a", "#n/a"}
_FLAGS = {"true": True, "false": False, "yes": True, "no": False, "": False}
_COMPASS = {"up": "north", "right": "east", "down": "south", "left": "west", "stay": "stop"}
# As in the repr of a NumPy number.
_WRAPPED = re.compile(r"np\.\w++\(([^()]*+)\)")
_CHINESE = {"up": "上", "right": "右", "down": "下", "left": "左", "stay": "停"}


def read_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its trimmed cells. A blank line has no cells."""
    separator = _find_separator(text)
    lines = _lines(text.removeprefix("\ufeff"))
    if separator is None:
        yield from enumerate((line.split() for line in lines), 1)
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            yield reader.line_num, [] if cells == [""] else cells
    except csv.Error as error:
        raise InputError(tr("Line {line}: {cause}", line=reader.line_num, cause=error)) from None


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if len(line) > MAX_LINE:
            raise InputError(
                tr(
                    "Line {line} is longer than the limit of {limit:,} characters",
                    line=number,
                    limit=MAX_LINE,
                )
            )
        yield line


def _find_separator(text: str) -> str | None:
    """None where only spaces separate cells."""
    unquoted = re.sub(r'"[^"\n]*+"', '""', text[:100_000])
    written = (line for line in unquoted.splitlines() if line.strip(" "))
    lines = list(islice(written, 40))
    for line in lines[:20]:  # names may hold any mark, but a header row shows the true one
        if header := re.match(r"(?i)[\s\ufeff]*+(?:episode|state)([\t;|,]) *+[^\s;|,]", line):
            return header[1]
    while lines and not lines[-1].strip() and any(map(str.strip, lines)):
        lines.pop()
    body = lines[len(lines) // 2 :]  # a title may hold any mark
    if any("\t" in line.strip() for line in body):
        return "\t"
    # A comma comes late because it may be a decimal mark, and a tab at the edge may be indentation.
    return next((mark for mark in ";|,\t" if any(mark in line for line in body)), None)


def as_number(cell: str) -> float | None:
    """With a decimal point or comma. None if it is no number."""
    cell = unwrapped(cell.replace("−", "-"))
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def unwrapped(cell: str) -> str:
    """ "(0, 1)" for "(0, np.int64(1))"."""
    return _WRAPPED.sub(r"\1", cell) if "np." in cell else cell


def as_whole(cell: str, count: int) -> int | None:
    """None unless it is one of 0 to `count` − 1."""
    number = as_number(cell)
    return int(number) if number is not None and 0 <= number < count and number % 1 == 0 else None


def as_state(cell: str, world: MDP) -> int | None:
    """From its name. On a grid that is its number, or "(row, column)"."""
    if isinstance(world, ListedMDP):
        return world.state_numbering.find(cell)
    assert isinstance(world, World)
    if found := re.fullmatch(r"[(\[] *(\d{1,3})[, ]+(\d{1,3}) *[)\]]", unwrapped(cell)):
        place = int(found[1]), int(found[2])
        return world.state(place) if world.contains(place) else None
    return as_whole(cell, world.size)


def as_action(cell: str, world: MDP) -> int | None:
    """From its name or its number."""
    if isinstance(world, ListedMDP):
        return world.action_numbering.find(cell)
    return move_names(world.actions).get(plain_name(cell), as_whole(cell, len(world.actions)))


def names_an_action(cell: str, world: MDP) -> bool:
    """Unlike a number, a name shows which action is meant whatever their order."""
    is_word = as_number(cell) is None and plain_name(cell) != "exit"
    return is_word and as_action(cell, world) is not None


def as_flag(cell: str) -> bool | None:
    number = as_whole(cell, 2)
    return _FLAGS.get(cell.lower()) if number is None else bool(number)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def plain_name(cell: str) -> str:
    """The same for "Next state", "next-state" and "# NEXT_STATE"."""
    return re.sub(r"[\s_-]+", "_", cell.lower().lstrip("#\ufeff").strip())


@lru_cache
def move_names(actions: tuple[Action, ...]) -> dict[str, int]:
    """Each action's number, by the plain form of its name, its arrow, initials, compass point and
    Chinese. All actions are alike at an exit, so the first stands for "exit"."""
    names = {"exit": 0}
    for number, action in enumerate(actions):
        chinese = "".join(_CHINESE[word] for word in reversed(action.name.split("-")))
        points = [_COMPASS[word] for word in action.name.split("-")]
        compass = "".join(points), "_".join(points)
        spellings = plain_name(action.name), action.label, action.initials, chinese, *compass
        names |= dict.fromkeys(spellings, number)
    return names
