"""The world itself: the lines between cells, walls, starts, and tiles merged into regions."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import Typeface, Writer, draw_pill, pill_width
from gridlab.pictures.map.grid import Grid
from gridlab.pictures.map.shapes import gap, part
from gridlab.pictures.map.stamps import stamp_cells
from gridlab.pictures.map.wording import tile_reward
from gridlab.pictures.scene import Scene
from gridlab.pictures.symbols import (
    pen,
)
from gridlab.world.grid import Cell, Tile, World
from gridlab.world.grid.moves import ACTIONS, Moves
from gridlab.world.grid.tiles import FLOOR, START, WALL, is_goal, is_hazard

# A look is the cell's symbol, and above it a bit for each of these neighbours that shows the same.
_AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_SYMBOL_BITS = 7

# In a cell smaller than this, the letter of a start or a tile leaves no room for an arrow.
MARKERS_FILL_BELOW = 15


def tile_color(symbol: str, tile: Tile | None) -> QColor:
    c = colors()
    if tile is None:
        return {WALL: c.wall, START: c.ink}.get(symbol, c.floor)
    if is_hazard(symbol, tile):
        return c.hazard
    is_a_prize = tile.then is None and (tile.reward or 0) > 0
    return c.goal if is_a_prize or is_goal(symbol, tile) else c.special


def draw_terrain(painter: QPainter, grid: Grid, scene: Scene, split: bool) -> None:
    """Over the values. `split` draws the seams between a cell's actions."""
    world, bare = grid.world, scene.values is None and scene.arrows is None and scene.agent is None
    stamp = _Terrain(tuple(world.palette.items()), world.moves if split else None, bare)
    looks = _looks(world)
    if (start := _route_start(grid, scene)) is not None:
        looks = looks.copy()
        looks[start] = ord(FLOOR)
    stamp_cells(painter, grid, stamp, grid.crop(looks))


def draw_fences(painter: QPainter, grid: Grid) -> None:
    """On a pale casing, so that they show beside any colour."""
    fences = grid.world.fences
    lines = [
        fence_line(grid, *it) for it in fences if any(grid.shows(grid.world.state(c)) for c in it)
    ]
    width = min(max(grid.side / 11, 1), 7)
    for color, broad in ((colors().card, width + 2 * grid.detailed), (colors().ink, width)):
        painter.setPen(pen(color, broad))
        painter.drawLines(lines)


def fence_line(grid: Grid, one: Cell, other: Cell) -> QLineF:
    """The edge between two neighbouring cells."""
    middle = grid.span(one, other).center()
    half = QPointF(other[0] - one[0], other[1] - one[1]) * (grid.side / 2)
    return QLineF(middle - half, middle + half)


def draw_route_start(painter: QPainter, grid: Grid, scene: Scene) -> None:
    """After the route, since a broad one would hide it."""
    if (start := _route_start(grid, scene)) is not None:
        painter.save()
        painter.translate(grid.point(start))
        _draw_marker(painter, grid.side, START, None, False)
        painter.restore()


def _route_start(grid: Grid, scene: Scene) -> int | None:
    if not (scene.policy_first and scene.route and grid.side >= 20):
        return None
    state = scene.route[0].state
    return state if symbol_codes(grid.world)[state] == ord(START) else None


def flat_colors(world: World) -> NDArray[np.uint32]:
    """For each state, the colour of what stands there, or 0 for floor."""
    by_symbol = np.zeros(2**_SYMBOL_BITS, np.uint32)
    for symbol in (WALL, START, *world.palette):
        by_symbol[ord(symbol)] = tile_color(symbol, world.palette.get(symbol)).rgb()
    return by_symbol.take(symbol_codes(world))


@lru_cache(maxsize=4)
def symbol_codes(world: World) -> NDArray[np.uint8]:
    return np.frombuffer("".join(world.map).encode(), np.uint8)


@lru_cache(maxsize=4)
def _looks(world: World) -> NDArray[np.int32]:
    symbols = symbol_codes(world).reshape(world.shape)
    padded, joins = np.pad(symbols, 1), np.zeros(world.shape, np.int32)
    for bit, (x, y) in enumerate(_AROUND):
        beside = padded[1 + y : 1 + y + world.height, 1 + x : 1 + x + world.width]
        joins |= (beside == symbols).astype(np.int32) << bit
    return symbols.ravel() | (joins.ravel() * ~world.has_actions).astype(np.int32) << _SYMBOL_BITS


@dataclass(frozen=True)
class _Terrain:
    palette: tuple[tuple[str, Tile], ...]
    split: Moves | None
    bare: bool  # whether the picture is of the world alone

    def draw(self, painter: QPainter, side: float, look: int) -> None:
        joins, code = divmod(look, 2**_SYMBOL_BITS)
        symbol = chr(code)
        tile = dict(self.palette).get(symbol)
        if symbol == WALL or (tile is not None and not tile.holds_agent):
            joined = {place for bit, place in enumerate(_AROUND) if joins >> bit & 1}
            _draw_solid(painter, side, tile_color(symbol, tile), joined)
            if tile is not None and is_hazard(symbol, tile):
                _draw_hatching(painter, side)
            return
        self._draw_seams(painter, side)
        if self.bare and side >= 15:  # floor alone is lost on a dark card, and on paper
            painter.strokePath(_body(side, 0.5), pen(colors().border, 1))
        if symbol == START and self.bare:  # pale, since a dark cell would pass for a cliff
            _draw_letter(painter, side, symbol, colors().accent_soft, colors().ink)
            painter.strokePath(_body(side, 0.75), pen(colors().ink, min(side / 12, 1.5)))
        elif symbol != FLOOR:
            _draw_marker(painter, side, symbol, tile, self.split is not None)

    def _draw_seams(self, painter: QPainter, side: float) -> None:
        card = colors().card
        if self.split and side >= 20:
            painter.setPen(pen(faded(card, 0.3), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for action in ACTIONS[self.split]:
                painter.drawPolygon(part(self.split, action, side))
        frame = _body(side)
        frame.addRect(QRectF(-side / 2, -side / 2, side, side))
        painter.fillPath(frame, card)


def _body(side: float, inset: float = 0.0) -> QPainterPath:
    """A cell without the space around it."""
    edge, path = gap(side), QPainterPath()
    # A thin gap is one whole pixel on two sides, since half a pixel on all four would blur.
    body = QRectF(-side / 2, -side / 2, side - 2 * edge, side - 2 * edge)
    body.translate(int(edge), int(edge))
    radius = max(min(0.045 * side, 6) - inset / 2, 0) if side >= 20 else 0
    path.addRoundedRect(body.adjusted(inset, inset, -inset, -inset), radius, radius)
    return path


def _draw_solid(
    painter: QPainter, side: float, color: QColor, joined: set[tuple[int, int]]
) -> None:
    body = _body(side)
    inner, far = body.boundingRect(), side / 2 + 0.5
    painter.fillPath(body, color)
    across = {-1: (-far, 0.0), 0: (inner.left(), inner.right()), 1: (0.0, far)}
    for x, y in joined:
        if not (x and y) or {(x, 0), (0, y)} <= joined:
            (left, right), (top, bottom) = across[x], across[y]
            painter.fillRect(QRectF(left, top, right - left, bottom - top), color)


def _draw_hatching(painter: QPainter, side: float) -> None:
    c, count, half = colors(), max(round(side / 9), 1), side / 2
    painter.setPen(pen(faded(c.card, 1.0 if c.dark else 0.11), 2 if c.dark else 1))
    for line in range(1, 2 * count):
        reach = side * line / count
        near, far = max(reach - side, 0) - half, min(reach, side) - half
        painter.drawLine(QLineF(near, far, far, near))


def _draw_letter(painter: QPainter, side: float, symbol: str, color: QColor, ink: QColor) -> None:
    painter.fillPath(_body(side), color)
    size = round(min(0.75 * side, 8 + 0.2 * side))
    Writer(painter, Typeface(size, "bold"), ink).write(-0.5, -0.5, symbol)


def _draw_marker(
    painter: QPainter, side: float, symbol: str, tile: Tile | None, split: bool
) -> None:
    """A start, or a tile to stand on: a border, and badges that leave room for the values."""
    c = colors()
    color = tile_color(symbol, tile)
    ink = QColor(Qt.GlobalColor.white) if tile else c.card
    if tile and is_hazard(symbol, tile):
        color, ink = c.wrong, c.card  # the dark of a hazard would not show as a thin line
    if side < MARKERS_FILL_BELOW:
        _draw_letter(painter, side, symbol, color, ink)
        return
    width = 2 if side >= 40 else 1
    painter.strokePath(_body(side, width / 2), pen(color, width))
    if tile and tile.then == "end":  # an exit has a double border, as in Berkeley's pictures
        painter.strokePath(_body(side, 2.25 * width), pen(color, 1))
    if tile and side < 26:
        return
    reward = tile_reward(tile) if tile and side >= 30 else ""
    if reward and not split:  # no number is at the top, so one badge can say both
        symbol, reward = f"{symbol} {reward}", ""
    _draw_badge(painter, side, symbol, color, ink)
    if reward:
        _draw_badge(painter, side, reward, color, ink, at_right=True)


def _draw_badge(
    painter: QPainter, side: float, text: str, color: QColor, ink: QColor, at_right: bool = False
) -> None:
    type = Typeface(round(min(max(0.135 * side, 8 if side >= 26 else 6), 15)), "bold")
    inner, half = _body(side).boundingRect(), pill_width(text, type) / 2
    x = inner.right() - half if at_right else inner.left() + half
    draw_pill(painter, QPointF(x, inner.top() + 0.675 * type.size), text, type, color, ink)
