"""Tiles and cells, put into words."""

import math

from gridlab.language import format_number, later, tr
from gridlab.pictures.scene import Scene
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


def describe_cell(scene: Scene, state: int) -> list[str]:
    """All that the picture says of a cell, a line for each thing."""
    world = scene.world
    row, column = world.cell(state)
    lines = [f"({row},{column})  {describe_tile(world, world.symbol(state))}"]
    if world.wind and (wind := world.wind[column]):
        lines.append(tr("Wind {wind}", wind=wind_text(wind)))
    if world.has_actions[state]:
        lines += _describe_values(scene, state)
    if scene.wrong is not None and scene.wrong[state]:
        lines.append(tr("The greedy action here is wrong"))
    if scene.untried is not None and scene.untried[state]:
        lines.append(tr("The greedy action here is untried"))
    lines += [flag.text for flag in scene.flags if state in flag.states]
    if state in scene.labels:
        lines.append(scene.labels[state])
    return lines


def wind_text(wind: int) -> str:
    return f"{'↑' if wind > 0 else '↓'}{abs(wind)}" if wind else "0"


def _describe_values(scene: Scene, state: int) -> list[str]:
    actions, lines = scene.world.actions, []
    if scene.values is not None:
        by_action = [f"{action.label} {tr(action.name)}" for action in actions]
        names = by_action if scene.values.ndim == 2 else [scene.legend]
        for index, name in enumerate(names):
            entry = (state, index)[: scene.values.ndim]
            if not math.isnan(value := float(scene.values[entry])):
                line = f"{name}  {format_number(value)}"
                tried = scene.tried is None or scene.tried[entry]
                lines.append(line if tried else tr("{entry} (untried)", entry=line))
    if scene.arrows is not None and scene.arrows[state].any():
        chosen = [action.label for a, action in enumerate(actions) if scene.arrows[state, a]]
        lines.append(tr("Policy: {arrows}", arrows=" ".join(chosen)))
    return lines
