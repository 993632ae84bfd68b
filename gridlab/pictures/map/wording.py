"""Tiles and cells, put into words."""

from gridlab.language import format_number, later, tr
from gridlab.world.grid import Tile, World
from gridlab.world.grid.tiles import CLIFF, FLOOR, GOAL, HOLE, START, WALL

NAMES = {
    WALL: later("Wall"),
    CLIFF: later("Cliff"),
    START: later("Start"),
    GOAL: later("Goal"),
    HOLE: later("Hole"),
    FLOOR: later("Floor"),
}


def tile_name(symbol: str) -> str:
    return tr(NAMES[symbol]) if symbol in NAMES else tr("Tile {symbol}", symbol=symbol)


def tile_reward(tile: Tile) -> str:
    return "" if tile.reward is None else format_number(tile.reward, signed=True)


def tile_effect(tile: Tile) -> str:
    """Such as "−100, back to start"."""
    if tile.then is None:
        return tile_reward(tile)
    if tile.then == "end":
        then = tr("ends the episode")
    elif tile.then == "start":
        then = tr("back to start")
    else:
        then = tr("jumps to ({row},{column})", row=tile.then[0], column=tile.then[1])
    if tile.reward is None:
        return then
    return tr("{reward}, {then}", reward=tile_reward(tile), then=then)


def tile_outcome(tile: Tile) -> str:
    """What becomes of the agent, for a sign with room for a word."""
    if isinstance(tile.then, tuple):
        return "→{},{}".format(*tile.then)
    return tr("ends") if tile.then == "end" else tr("to start")


def describe_tile(world: World, symbol: str) -> str:
    tile = world.palette.get(symbol)
    if tile is None or not (effect := tile_effect(tile)):
        return tile_name(symbol)
    if tile.when == "leave":
        return tr("{name}, on leaving: {effect}", name=tile_name(symbol), effect=effect)
    return tr("{name}: {effect}", name=tile_name(symbol), effect=effect)


def wind_text(wind: int) -> str:
    return f"{'↑' if wind > 0 else '↓'}{abs(wind)}" if wind else "0"
