"""The values of a scene, as colours and as numbers."""

from functools import lru_cache, reduce
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from gridlab.gui.canvas.grid import Grid
from gridlab.gui.canvas.lettering import Style, Type, Writer, short_number, text_width
from gridlab.gui.canvas.scene import Scene
from gridlab.gui.canvas.shapes import action_at, anchor, part
from gridlab.gui.canvas.stamps import draw_pixels, is_vector
from gridlab.gui.canvas.terrain import flat_colors, standing
from gridlab.gui.theme import ColorScale, colors, faded
from gridlab.language import format_number
from gridlab.world.moves import Moves

# The least side of a cell, in pixels, with room for a number for each action, or for one number.
_ROOM_FOR_NUMBERS: dict[Moves, int] = {"four": 48, "line": 48, "king": 76, "king+stay": 76}
_ROOM_FOR_ONE = 28


def by_action(scene: Scene, grid: Grid) -> bool:
    """Whether cells are split into a part for each action."""
    return scene.values is not None and scene.values.ndim == 2 and grid.detailed


def has_numbers(scene: Scene, grid: Grid) -> bool:
    least = _ROOM_FOR_NUMBERS[scene.world.moves] if by_action(scene, grid) else _ROOM_FOR_ONE
    return scene.values is not None and grid.side >= least


def scale_of(scene: Scene) -> ColorScale:
    if scene.scale or scene.values is None:
        return scene.scale or ColorScale()
    return ColorScale.fit(np.compress(standing(scene.world), _known(scene), axis=0))


def draw_colors(painter: QPainter, grid: Grid, scene: Scene, scale: ColorScale) -> None:
    """Each cell or part of a cell, edge to edge. Where no agent acts, the card shows."""
    moves = scene.world.moves if by_action(scene, grid) else None
    rgb = scale.rgb(grid.crop(_known(scene)))
    acts = grid.crop(standing(scene.world))
    if is_vector(painter):
        painter.setPen(Qt.PenStyle.NoPen)
        for row, column in np.argwhere(acts).tolist():
            centre = grid.point(grid.rows[row] * grid.width + grid.columns[column])
            for action, color in enumerate(rgb[row, column].ravel().tolist()):
                painter.setBrush(QColor.fromRgb(color))
                shape = part(scene.world.moves, action if moves else None, grid.side)
                painter.drawPolygon(shape.translated(centre))
        return
    rgb[~acts] = colors().card.rgb()
    if moves:
        rgb = rgb.take(_stencil(moves, round(grid.side * grid.ratio)), axis=2)
    draw_pixels(painter, grid.sighted, rgb)


def draw_flat(painter: QPainter, grid: Grid, scene: Scene, scale: ColorScale) -> None:
    """From afar: one colour a cell, for the terrain and for the cell's foremost value."""
    c, values = colors(), _known(scene)
    if values.ndim == 2:
        highest = reduce(np.fmax, values.T)
        if scale.kind == "difference":
            lowest = reduce(np.fmin, values.T)
            highest = np.where(-lowest > highest, lowest, highest)
        values = highest
    terrain = flat_colors(scene.world)
    rgb = np.where(terrain, terrain, scale.rgb(values))
    if scene.wrong is not None:
        rgb[scene.wrong] = c.wrong.rgb()
    if len(scene.problems):
        rgb[np.asarray(scene.problems)] = c.problem.rgb()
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
    shown = ~np.isnan(values) & grid.crop(standing(scene.world))[..., None]
    tried = shown if scene.tried is None else shown & np.atleast_3d(grid.crop(scene.tried))
    greedy = np.zeros_like(shown)
    if split and scene.arrows is not None:
        greedy = grid.crop(scene.arrows)
    size, places = _places(scene, grid)
    digit = text_width("0", Type(size))
    ends = [0.99 * end for end in (scale.low, scale.high) if end] or [1.0]
    longest = max(ends, key=lambda end: len(format_number(end, 3)))
    left, top, side = grid.sighted.left(), grid.sighted.top(), grid.side
    groups: list[tuple[np.ndarray, Style, QColor]] = [
        (shown & ~tried, "italic", c.faint),
        (tried & ~greedy, "plain", faded(c.ink, 0.78) if split else c.ink),
        (tried & greedy, "bold", c.ink),
    ]
    for (chosen, style, color), (action, (x, y, room)) in product(groups, enumerate(places)):
        writer = Writer(painter, Type(size, style), color)
        rows, columns = np.nonzero(chosen[..., action])
        numbers, digits = values[rows, columns, action].tolist(), int(room * side / digit)
        # All numbers in one place of their cells have the decimals that the longest has room for.
        decimals = len(short_number(longest, scale.decimals, digits).partition(".")[2])
        xs, ys = left + (columns + 0.5 + x) * side, top + (rows + 0.5 + y) * side
        for at_x, at_y, number in zip(xs.tolist(), ys.tolist(), numbers, strict=True):
            writer.write_within(at_x, at_y, short_number(number, decimals, digits), room * side)


def _places(scene: Scene, grid: Grid) -> tuple[int, list[tuple[float, float, float]]]:
    """The size of the type, and for each of a cell's numbers its x, y and width, in cells."""
    moves = scene.world.moves
    if not by_action(scene, grid):
        centre_is_free = scene.arrows is None and scene.agent is None
        size = min(max(0.2 * grid.side, 9), 24)
        return round(size), [(0, 0 if centre_is_free else 0.29, 0.8)]
    anchors = [anchor(moves, action) for action in range(len(scene.world.actions))]
    if moves == "line":
        places = [(0.8 * x, 0.29, 0.44) for x, _ in anchors]
    else:
        places = [(x, y, 0.5 if moves == "four" and y else 0.34) for x, y in anchors]
    share = 0.155 if len(anchors) <= 4 else 0.105
    return round(min(max(share * grid.side, 9), 15 + grid.side / 120)), places


def _known(scene: Scene) -> NDArray[np.float64]:
    """The values, with NaN for those that are missing or untried."""
    if scene.values is None:
        return np.full(scene.world.size, np.nan)
    return scene.values if scene.tried is None else np.where(scene.tried, scene.values, np.nan)


@lru_cache(maxsize=8)
def _stencil(moves: Moves, pixels: int) -> NDArray[np.intp]:
    """The action to which each pixel of a cell belongs."""
    places = (np.arange(pixels) + 0.5) / pixels - 0.5
    return action_at(moves, *np.meshgrid(places, places))
