"""The words on tiles, and the arrows that show where a tile sends the agent."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from gridlab.language import tr
from gridlab.pictures.colors import colors, faded, theme_changed
from gridlab.pictures.lettering import (
    Typeface,
    Writer,
    draw_pill,
    text_width,
    type_size,
    wrapped,
)
from gridlab.pictures.map.grid import Grid
from gridlab.pictures.map.paths import draw_leap
from gridlab.pictures.map.terrain import symbol_codes, tile_color
from gridlab.pictures.map.wording import NAMES, tile_effect, tile_name, tile_outcome, tile_reward
from gridlab.world.grid import Cell, Tile
from gridlab.world.grid.tiles import GOAL, START

_LEADING = 1.25
_MOST_JUMPS = 16  # for each tile: more arrows than this would hide the map
_MOST_BEACONS = 8

Line = tuple[str, Typeface]


class _Words(NamedTuple):
    symbol: str
    name: str
    effect: str
    reward: str
    outcome: str

    @classmethod
    def of(cls, symbol: str, tile: Tile) -> "_Words":
        name = tile_name(symbol) if symbol in NAMES else symbol
        return cls(symbol, name, tile_effect(tile), tile_reward(tile), tile_outcome(tile))


class Region(NamedTuple):
    """Touching cells of one tile, and the block of them that has most room for a sign."""

    symbol: str
    first: Cell
    last: Cell


def draw_signs(painter: QPainter, grid: Grid) -> None:
    world = grid.world
    words = {s: _Words.of(s, t) for s, t in world.tiles_in_use.items() if not t.holds_agent}
    em, white = type_size(), QColor(Qt.GlobalColor.white)
    for symbol, first, last in regions(world.map, "".join(words), grid.rows, grid.columns):
        block = grid.span(first, last)
        lines = _fitted(words[symbol], block.width(), block.height(), em)
        y = block.center().y() - sum(_LEADING * type.size for _, type in lines) / 2
        for text, type in lines:
            Writer(painter, type, white).write(
                block.center().x(), y + _LEADING * type.size / 2, text
            )
            y += _LEADING * type.size


def draw_beacons(painter: QPainter, grid: Grid) -> None:
    """Starts and goals, where their cells are too small to be found."""
    c, type = colors(), Typeface(9, "bold")
    for symbol, fill, ink in ((START, c.ink, c.card), (GOAL, c.goal, QColor(Qt.GlobalColor.white))):
        states = np.flatnonzero(symbol_codes(grid.world) == ord(symbol))
        if states.size <= _MOST_BEACONS:
            for state in states.tolist():
                draw_pill(painter, grid.point(state), symbol, type, fill, ink)


def draw_jumps(painter: QPainter, grid: Grid) -> None:
    world = grid.world
    for symbol, tile in world.tiles_in_use.items():
        target = world.state(tile.then) if isinstance(tile.then, tuple) else None
        if tile.then == "start" and tile.holds_agent and world.starts.size == 1:
            target = int(world.starts[0])  # such a tile has no sign to say so
        if target is not None:
            color = faded(tile_color(symbol, tile).lighter(130 if colors().dark else 100), 0.9)
            end = grid.point(target, 0.3, -0.26)
            for state in np.flatnonzero(world.mask(symbol))[:_MOST_JUMPS].tolist():
                start = grid.point(state, 0.3, 0.3)
                draw_leap(painter, start, end, color, min(max(grid.side / 32, 1.2), 3))


@lru_cache(maxsize=8)
def regions(map: tuple[str, ...], symbols: str, rows: range, columns: range) -> list[Region]:
    """Those of `symbols` within these rows and columns."""
    if not symbols:
        return []
    find = re.compile(rf"([{symbols}])\1*").finditer
    runs = {
        row: [(run[1], *run.span()) for run in find(map[row], columns.start, columns.stop)]
        for row in rows
    }
    found = []
    for row in rows:
        while runs[row]:
            touching = [(row, *runs[row].pop())]
            for at, symbol, left, right in touching:  # grows as it goes
                for other in (at - 1, at + 1):
                    for run in list(runs.get(other, ())):
                        if run[0] == symbol and run[1] < right and left < run[2]:
                            runs[other].remove(run)
                            touching.append((other, *run))
            found.append(_roomiest(touching))
    return found


def _roomiest(runs: list[tuple[int, str, int, int]]) -> Region:
    """The largest stack of equal runs."""
    heights: dict[tuple[int, int, int], int] = {}
    for row, _, left, right in sorted(runs):
        heights[row, left, right] = heights.get((row - 1, left, right), 0) + 1
    row, left, right = bottom = max(heights, key=lambda run: heights[run] * (run[2] - run[1]))
    return Region(runs[0][1], (row - heights[bottom] + 1, left), (row, right - 1))


@lru_cache(maxsize=512)
def _fitted(words: _Words, width: float, height: float, em: int) -> list[Line]:
    """The fullest sign that there is room for."""
    width -= min(0.1 * width, 10)
    for lines in _signs(words, width, height, em):
        tall = sum(_LEADING * type.size for _, type in lines)
        if tall <= height - 1 and all(text_width(*line) <= width for line in lines):
            return lines
    return [(words.symbol, Typeface(round(0.7 * min(width, height, 2 * em)), "bold"))]


theme_changed.connect(_fitted.cache_clear)  # the font may be another


def _signs(words: _Words, width: float, height: float, em: int) -> Iterator[list[Line]]:
    symbol, name, effect, reward, outcome = words
    largest = round(min(max(0.21 * min(width, height), em), 1.6 * em))
    for size in range(largest, 9, -1):
        title, small = Typeface(size, "bold"), Typeface(max(round(0.8 * size), 9))
        if width > 4 * height:
            yield [(f"{name}  {effect}", Typeface(size))]
        if all(text_width(word, small) <= width for word in effect.split() if word.isascii()):
            yield [(name, title), *((line, small) for line in wrapped(effect, small, width))]
    # Whether the episode ends is the last thing to go.
    briefs: list[tuple[str, ...]] = [(name, outcome)]
    if reward:
        both = tr("{reward}, {then}", reward=reward, then=outcome)
        briefs = [(name, both), (name, reward, outcome), (reward, outcome)]
    for heading, *rest in (*briefs, (symbol, outcome)):
        for size in range(largest, 7, -1):
            small = Typeface(max(round(0.85 * size), 8))
            yield [(heading, Typeface(size, "bold")), *((line, small) for line in rest)]
    for size in range(largest, 8, -1):
        yield [(reward if reward and name == symbol else name, Typeface(size, "bold"))]
