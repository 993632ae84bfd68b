"""Makes a world of a plain map, and says which rules and meanings it has assumed."""

import re
from collections.abc import Mapping
from typing import Any

from gridlab.errors import InputError, quoted
from gridlab.files.cells import as_number
from gridlab.files.contents import WorldFile
from gridlab.files.maps.layout import FROZEN, OWN_SYMBOLS, Row, text_layout
from gridlab.files.maps.python_lists import python_layout
from gridlab.files.maps.symbols import MEANINGS, meanings_in
from gridlab.language import tr
from gridlab.world.grid import World
from gridlab.world.grid.moves import LAKE_ACTIONS
from gridlab.world.grid.tiles import CLIFF, FLOOR, GOAL, HOLE, START, TILE_SYMBOLS

_EXIT_SYMBOLS = [symbol for symbol in TILE_SYMBOLS if symbol not in OWN_SYMBOLS]
_LAKE_RULES = {
    "gamma": 0.99,
    "step_reward": 0,
    "slip": 2 / 3,
    "tiles": {GOAL: {"reward": 1}},
    "actions": LAKE_ACTIONS,
}


def parse_plain_map(text: str, given: Mapping[str, str]) -> WorldFile:
    """`given` says what symbols mean. Raises UnknownSymbols where it must say more."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    layout = python_layout(text) or text_layout(text)
    meanings = meanings_in(layout, given)
    exits: dict[float, str] = {}
    grid = [_symbols(row, meanings, exits) for row in layout.rows]
    used = set("".join(grid))
    is_lake = FROZEN in used and used <= {START, FROZEN, HOLE, GOAL}
    tiles = {symbol: {"reward": reward, "then": "end"} for reward, symbol in exits.items()}
    rules: dict[str, Any] = _LAKE_RULES if is_lake else {"tiles": tiles}
    world = World.of([row.replace(FROZEN, FLOOR) for row in grid], **rules)

    said = _assumptions(used, is_lake, exits) + layout.notes
    if meanings:
        listed = (f"{cell} = {tr(meaning)}" for cell, meaning in sorted(meanings.items()))
        said.append(tr("Symbols: {meanings}.", meanings=tr(", ").join(listed)))
    if not all(all(cells) for _, cells in layout.rows):
        said.append(
            tr(
                "Blank cells are floor, also at the edges, so the map is {rows}x{columns}.",
                rows=world.height,
                columns=world.width,
            )
        )
    return WorldFile(world, assumptions=tuple(said))


def _symbols(row: Row, meanings: Mapping[str, str], exits: dict[float, str]) -> str:
    """Adds each new number to `exits`."""
    line, cells = row
    symbols = []
    for cell in (meanings.get(cell, cell) for cell in cells):
        if (reward := as_number(cell)) is None:
            symbols.append(MEANINGS.get(cell) or cell.upper() or FLOOR)
            continue
        if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell):
            raise InputError(
                tr(
                    "Line {line}: {cell} can be read in two ways. Write it without a comma.",
                    line=line,
                    cell=quoted(cell),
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


def _assumptions(used: set[str], is_lake: bool, exits: dict[float, str]) -> list[str]:
    if is_lake:
        said = [
            tr(
                "Assumed FrozenLake's rules: the goal pays 1, steps pay 0, holes end the episode, "
                "two moves in three slip sideways, and γ is 0.99. Actions are numbered left, down, "
                "right, up."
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
    return said
