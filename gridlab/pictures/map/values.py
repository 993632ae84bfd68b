"""The values of a scene, as colours and as numbers."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from gridlab.language import format_number
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import (
    Style,
    Typeface,
    Writer,
    short_number,
    smallest_size,
    text_width,
)
from gridlab.pictures.map.grid import MARKED, Grid
from gridlab.pictures.map.shapes import anchor, nearest_action, part
from gridlab.pictures.map.stamps import draw_pixels, is_vector
from gridlab.pictures.map.terrain import flat_colors
from gridlab.pictures.scene import Scene
from gridlab.world import Action
from gridlab.world.grid.moves import Moves

# The least side of a cell with room for a number for each action, or for one number, in heights
# of the smallest type.
_ROOM_FOR_NUMBERS = {"four": 5.3, "four+stay": 7, "line": 5.3, "king": 8.4, "king+stay": 8.4}
_ROOM_FOR_ONE = 3.1
_ROOM_FOR_ARROW = 10  # between the numbers of left and right
_POWERS_OF_TEN = 10.0 ** np.arange(10)


class Places(NamedTuple):
    size: int  # of the type
    spots: tuple[tuple[float, float, float], ...]  # each number's x, y and width, in cells


def by_action(scene: Scene, grid: Grid) -> bool:
    """Whether cells are split into a part for each action."""
    return scene.has_q and grid.detailed


def has_numbers(scene: Scene, grid: Grid) -> bool:
    """Where a number for each action would be too small to read, a cell has its greedy one's."""
    if scene.values is None or scene.policy_first:
        return False
    has_one = not by_action(scene, grid) or scene.arrows is not None
    fits_one = grid.side >= _ROOM_FOR_ONE * smallest_size()
    return has_number_per_action(scene, grid) or (has_one and fits_one)


def has_number_per_action(scene: Scene, grid: Grid) -> bool:
    fits = grid.side >= _ROOM_FOR_NUMBERS[grid.world.moves] * smallest_size()
    return by_action(scene, grid) and fits and not scene.policy_first


def is_crowded(moves: Moves, side: float) -> bool:
    """Whether the numbers of left and right need the centre, so that the arrow must move up."""
    return moves == "four" and side < _ROOM_FOR_ARROW * smallest_size()


def draw_colors(painter: QPainter, grid: Grid, scene: Scene, scale: ColorScale) -> None:
    """Each cell or part of a cell, edge to edge. Where no agent acts, the card shows."""
    actions = grid.world.actions if by_action(scene, grid) else ()
    rgb = scale.rgb(grid.crop(scene.known_values))
    acts = grid.crop(grid.world.has_actions)
    if is_vector(painter):
        painter.setPen(Qt.PenStyle.NoPen)
        for row, column in np.argwhere(acts).tolist():
            centre = grid.point(grid.rows[row] * grid.width + grid.columns[column])
            for action, color in enumerate(rgb[row, column].ravel().tolist()):
                painter.setBrush(QColor.fromRgb(color))
                shape = part(grid.world.moves, actions[action] if actions else None, grid.side)
                painter.drawPolygon(shape.translated(centre))
        return
    rgb[~acts] = colors().card.rgb()
    if actions:
        rgb = rgb.take(_stencil(actions, round(grid.side * grid.ratio)), axis=2)
    draw_pixels(painter, grid.sighted, rgb)


def draw_flat(painter: QPainter, grid: Grid, scene: Scene, scale: ColorScale) -> None:
    """From afar: one colour a cell, for the terrain and for the cell's foremost value."""
    c, values = colors(), scene.known_values
    values = scale.foremost(values) if values.ndim == 2 else values
    terrain = flat_colors(grid.world)
    rgb = np.where(terrain, terrain, scale.rgb(values))
    if scene.wrong is not None and grid.side < MARKED:
        rgb[scene.wrong] = c.wrong.rgb()
    rgb[[*scene.problems, *scene.flagged]] = c.problem.rgb()
    pixels = grid.crop(rgb)
    if is_vector(painter):  # a viewer would blur a picture this small
        pixels = pixels.repeat(4, axis=0).repeat(4, axis=1)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, grid.side * grid.ratio < 1)
    draw_pixels(painter, grid.sighted, pixels)


def draw_numbers(painter: QPainter, grid: Grid, scene: Scene, scale: ColorScale) -> None:
    """A greedy action's number is bold, and an untried one's is pale and slanted."""
    assert scene.values is not None
    c, split = colors(), by_action(scene, grid)
    values = np.atleast_3d(grid.crop(scene.values))
    shown = ~np.isnan(values) & grid.crop(grid.world.has_actions)[..., None]
    tried = shown if scene.tried is None else shown & np.atleast_3d(grid.crop(scene.tried))
    greedy = np.zeros_like(shown)
    if split and scene.arrows is not None:
        greedy = grid.crop(scene.arrows)
    if split and not has_number_per_action(scene, grid):
        known = greedy & tried
        values = np.take_along_axis(values, known.argmax(axis=2, keepdims=True), axis=2)
        shown = tried = greedy = known.any(axis=2, keepdims=True)
    size, spots = places_of(scene, grid)
    if scene.decimals is not None and shown.any():
        ends = values[shown].min(), values[shown].max()
        widest = max(
            text_width(format_number(end, scene.decimals), Typeface(size, "bold")) for end in ends
        )
        size = min(size, max(int(size * min(room for _, _, room in spots) * grid.side / widest), 6))
    digits = [int(room * grid.side / text_width("0", Typeface(size))) for _, _, room in spots]
    decimals = _decimals(np.where(shown, values, 0), scale, digits)
    left, top, side = grid.sighted.left(), grid.sighted.top(), grid.side
    groups: list[tuple[np.ndarray, Style, QColor]] = [
        (shown & ~tried, "italic", c.faint),
        (tried & ~greedy, "plain", faded(c.ink, 0.78) if split else c.ink),
        (tried & greedy, "bold", c.ink),
    ]
    for (chosen, style, color), (action, (x, y, room)) in product(groups, enumerate(spots)):
        writer = Writer(painter, Typeface(size, style), color)
        rows, columns = np.nonzero(chosen[..., action])
        numbers = zip(
            values[rows, columns, action].tolist(), decimals[rows, columns].tolist(), strict=True
        )
        xs, ys = left + (columns + 0.5 + x) * side, top + (rows + 0.5 + y) * side
        for at_x, at_y, (value, count) in zip(xs.tolist(), ys.tolist(), numbers, strict=True):
            if scene.decimals is None:
                text = short_number(value, count, digits[action])
            else:
                text = format_number(value, scene.decimals)
            writer.write_within(at_x, at_y, text, room * side)


def places_of(scene: Scene, grid: Grid) -> Places:
    moves, least = grid.world.moves, smallest_size()
    if not has_number_per_action(scene, grid):
        centre_is_free = scene.arrows is None and scene.agent is None and not scene.route
        size = min(max(0.24 * grid.side, least), 2.7 * least)
        return Places(round(size), ((0, 0 if centre_is_free else 0.31, 0.9),))
    anchors = [anchor(moves, action) for action in grid.world.actions]
    if moves == "line":
        share, spots = 0.155, [(0.8 * x, 0.29, 0.44) for x, _ in anchors]
    elif is_crowded(moves, grid.side):
        share, spots = 0.15, [(0.82 * x, y, 0.62 if y else 0.46) for x, y in anchors]
    elif moves == "four":
        share, spots = 0.135, [(0.94 * x, y, 0.56 if y else 0.38) for x, y in anchors]
    elif len(anchors) == 5:
        share, spots = 0.115, [(1.12 * x, y, 0.56 if y else 0.31) for x, y in anchors]
    else:
        share, spots = 0.105, [(x, y, 0.34) for x, y in anchors]
    size = min(max(share * grid.side, least), 1.67 * least + grid.side / 120)
    return Places(round(size), tuple(spots))


def _decimals(values: np.ndarray, scale: ColorScale, digits: list[int]) -> NDArray[np.intp]:
    """For each cell, as many as all its numbers have room for: rounded unevenly, they mislead."""
    ends = [0.99 * end for end in (scale.low, scale.high) if end] or [1.0]
    longest = max(ends, key=lambda end: len(format_number(end, 3)))
    usual = len(short_number(longest, scale.decimals, min(digits)).partition(".")[2])
    decimals = np.zeros(values.shape[:2], np.intp)
    for count in range(1, usual + 1):
        whole = _POWERS_OF_TEN.searchsorted(np.abs(values) + 0.5 / 10**count, side="right")
        decimals[((values < 0) + whole + count <= digits).all(axis=2)] = count
    return decimals


@lru_cache(maxsize=8)
def _stencil(actions: tuple[Action, ...], pixels: int) -> NDArray[np.intp]:
    """The action to which each pixel of a cell belongs."""
    places = (np.arange(pixels) + 0.5) / pixels - 0.5
    return nearest_action(actions, *np.meshgrid(places, places))
