"""The types of a world's keys, which a world and a scheduled change share."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.world.grid.tiles import TILE_SYMBOLS, Number, Reward, Tile

MAX_SIDE = 256


def _split_rows(map: object) -> object:
    if isinstance(map, str):
        return map.replace("/", "\n").split()
    if not isinstance(map, list | tuple):
        raise InputError(tr("must be rows of text, not {value}", value=quoted(map)))
    return map


def _check_symbols(tiles: dict[str, Tile]) -> dict[str, Tile]:
    for symbol in tiles:
        if len(symbol) != 1 or symbol not in TILE_SYMBOLS:
            raise InputError(
                tr(
                    "a tile's name is one letter or digit other than S, not {name}",
                    name=quoted(symbol),
                )
            )
    return tiles


def _sorted_fences(fences: object) -> object:
    if not isinstance(fences, list | tuple):
        return fences
    for fence in fences:
        match fence:
            case [[row, column], [other_row, other_column]] if {
                type(it) for it in (row, column, other_row, other_column)
            } == {int} and abs(row - other_row) + abs(column - other_column) == 1:
                continue
        raise InputError(
            tr(
                "a fence is two cells side by side, such as [[0, 1], [0, 2]], not {value}",
                value=quoted(fence),
            )
        )
    return sorted({tuple(sorted(map(tuple, fence))) for fence in fences})


Cell = tuple[int, int]
Fence = tuple[Cell, Cell]  # the upper or left cell first

Fences = Annotated[tuple[Fence, ...], BeforeValidator(_sorted_fences)]
Name = Annotated[str, Field(strict=True, max_length=200)]
Rows = Annotated[tuple[str, ...], BeforeValidator(_split_rows)]
Fraction = Annotated[Number, Field(ge=0, le=1)]
Noise = Annotated[Reward, Field(ge=0)]
Wind = tuple[Annotated[int, Field(strict=True, ge=-MAX_SIDE, le=MAX_SIDE)], ...]
Switch = Annotated[bool, Field(strict=True)]
Tiles = Annotated[dict[str, Tile], AfterValidator(_check_symbols)]
ActionNames = tuple[Annotated[str, Field(strict=True)], ...]
