"""Edits: a World goes in and a World comes out, or an InputError says why it cannot."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from gridlab.world.grid.fields import MAX_SIDE, Fence
from gridlab.world.grid.model import Cell, World, check_jump, check_sides
from gridlab.world.grid.moves import Moves
from gridlab.world.grid.schedule import in_every_stretch
from gridlab.world.grid.tiles import FLOOR, START, TILE_SYMBOLS, Tile, is_goal

_FEW = 4  # starts, goals or jumps of one kind that a smaller map keeps every one of


def line(first: Cell, last: Cell) -> list[Cell]:
    """From `first` to `last`, each cell touching the one before at a side or a corner."""
    steps = max(abs(last[0] - first[0]), abs(last[1] - first[1]))
    return [
        (row, column)
        for row, column in np.linspace(first, last, steps + 1).round().astype(int).tolist()
    ]


def rectangle(first: Cell, last: Cell) -> list[Cell]:
    (top, bottom), (left, right) = sorted((first[0], last[0])), sorted((first[1], last[1]))
    return list(product(range(top, bottom + 1), range(left, right + 1)))


def area(world: World, cell: Cell) -> list[Cell]:
    """The cells like this one that can be reached from it, side by side."""
    width, symbol = world.width + 1, world.map[cell[0]][cell[1]]
    # A blank after each row, and a blank row at the end, stop the search at every edge.
    unseen = [each == symbol for each in " ".join(world.map) + " " * (width + 1)]
    found = [cell[0] * width + cell[1]]
    unseen[found[0]] = False
    for place in found:  # grows as it goes
        for beside in (place - width, place - 1, place + 1, place + width):
            if unseen[beside]:
                unseen[beside] = False
                found.append(beside)
    return [divmod(place, width) for place in found]


def paint(world: World, cells: Iterable[Cell], symbol: str) -> World:
    """Passes over cells outside the map, and leaves open a cell that a jump leads to."""
    rows, (height, width) = [bytearray(row, "ascii") for row in world.map], world.shape
    for row, column in cells:
        if 0 <= row < height and 0 <= column < width:
            rows[row][column] = ord(symbol)
    if not _holds_agent(world, symbol):
        for name, (row, column) in jumps(world).items():
            if any(ord(name) in each for each in rows) and world.contains((row, column)):
                rows[row][column] = ord(world.map[row][column])
    return world.replace(map=[row.decode() for row in rows])


def move(world: World, source: Cell, target: Cell) -> World:
    """Leaves floor behind, except that a start and a goal change places."""
    rows = [list(row) for row in world.map]
    covered = rows[target[0]][target[1]]
    rows[target[0]][target[1]] = rows[source[0]][source[1]]
    rows[source[0]][source[1]] = covered if is_movable(world, covered) else FLOOR
    return world.replace(map=["".join(row) for row in rows])


def is_movable(world: World, symbol: str) -> bool:
    """Whether this is a start or a goal."""
    return symbol == START or (symbol in world.palette and is_goal(symbol, world.palette[symbol]))


def resize(world: World, rows: int, columns: int) -> World:
    """Grows or shrinks at the bottom and right. Starts, goals and jumps move in from a cut edge."""
    check_sides(rows, columns)
    return in_every_stretch(world, lambda stretch: _resize(stretch, rows, columns))


def _resize(world: World, rows: int, columns: int) -> World:
    old, new = np.array([list(row) for row in world.map]), np.full((rows, columns), FLOOR)
    new[: world.height, : world.width] = old[:rows, :columns]
    targets = jumps(world)
    precious = [symbol for symbol in (START, *world.palette) if is_movable(world, symbol)]
    precious += targets
    for symbol in precious:
        cells = np.argwhere(old == symbol).tolist()
        lost = [(row, column) for row, column in cells if row >= rows or column >= columns]
        kept = len(lost) if len(cells) <= _FEW else int(len(lost) == len(cells))
        for cell in lost[:kept]:
            # A start may take any cell, since a world cannot do without one.
            first_start = symbol == START and START not in new
            choices = (new == FLOOR, ~np.isin(new, precious), np.full(new.shape, first_start))
            if place := next(filter(None, (_nearest(free, cell) for free in choices)), None):
                new[place] = symbol
    if not np.isin(new, (START, FLOOR)).any():
        new[_nearest(~np.isin(new, precious), (0, 0)) or (0, 0)] = FLOOR

    holds = np.isin(new, [s for s in (FLOOR, START, *world.palette) if _holds_agent(world, s)])
    tiles = world.tiles | {
        symbol: world.tiles[symbol].model_copy(update={"then": _nearest(holds, target)})
        for symbol, target in targets.items()
    }
    wind = world.wind and (world.wind + (0,) * columns)[:columns]
    fences = [(first, last) for first, last in world.fences if last[0] < rows and last[1] < columns]
    map = ["".join(row) for row in new.tolist()]
    return world.replace(map=map, tiles=tiles, wind=wind, fences=fences)


def set_fences(world: World, fences: Iterable[Fence], are_up: bool) -> World:
    """Passes over those at the map's edge."""
    inside = {fence for fence in fences if all(map(world.contains, fence))}
    return world.replace(
        fences=list({*world.fences} | inside if are_up else {*world.fences} - inside)
    )


def set_wind(world: World, column: int, strength: int) -> World:
    wind = list(world.wind or [0] * world.width)
    wind[column] = strength
    return world.replace(wind=wind if any(wind) else None)


def set_moves(world: World, moves: Moves) -> World:
    """On a line there is no side to slip to."""
    return in_every_stretch(
        world, lambda it: it.replace(moves=moves, slip=0.0 if moves == "line" else it.slip)
    )


def define_tile(world: World, symbol: str, tile: Tile) -> World:
    """A jump is checked now, although the model would wait until the tile is painted."""
    changed = world.replace(tiles=world.tiles | {symbol: tile})
    check_jump(changed, symbol, tile)
    return changed


def remove_tile(world: World, symbol: str) -> World:
    """Its cells become floor."""
    return in_every_stretch(world, lambda stretch: _remove_tile(stretch, symbol))


def _remove_tile(world: World, symbol: str) -> World:
    tiles = {name: tile for name, tile in world.tiles.items() if name != symbol}
    return world.replace(map=[row.replace(symbol, FLOOR) for row in world.map], tiles=tiles)


def unused_symbols(world: World) -> list[str]:
    palette = world.palette
    return [symbol for symbol in TILE_SYMBOLS if symbol not in palette]


def _holds_agent(world: World, symbol: str) -> bool:
    tile = world.palette.get(symbol)
    return tile.holds_agent if tile else symbol in (FLOOR, START)


def jumps(world: World) -> dict[str, Cell]:
    """Where each jumping tile leads."""
    return {name: tile.then for name, tile in world.tiles.items() if isinstance(tile.then, tuple)}


def _nearest(allowed: np.ndarray, cell: Cell) -> Cell | None:
    cells = np.argwhere(allowed)
    if not cells.size:
        return None
    # An unused tile's target may be any whole number, however large.
    aim = [min(max(place, 0), MAX_SIDE) for place in cell]
    row, column = cells[np.argmin(((cells - aim) ** 2).sum(axis=1))].tolist()
    return row, column
