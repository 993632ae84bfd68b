"""Paints the cells of a heat map. A table is [row, column] of states, with −1 where none is."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QRegion

from gridlab.language import format_number
from gridlab.pictures.axes.parts import action_numbers
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors, faded, mixed
from gridlab.pictures.lettering import (
    Typeface,
    Writer,
    smallest_size,
    text_width,
    type_size,
)
from gridlab.pictures.map.stamps import draw_pixels, is_vector
from gridlab.pictures.picture import Picture
from gridlab.pictures.symbols import pen
from gridlab.world import MDP

_LINED = 12  # pixels: smaller cells have no lines between them
_MOST_SHAPES = 5000  # more cells go into a PDF or SVG file as one image


def action_colors(world: MDP) -> list[QColor]:
    """Numbers run from one colour to another, through white at 0. `ink` can be read on all."""
    c, numbers = colors(), action_numbers(world)
    if numbers is not None and len(numbers) > 3:
        reach = float(np.abs(numbers).max())
        return [ColorScale(-reach, reach, "difference").color(it) for it in numbers]
    hues = [c.series[it] for it in (0, 4, 2, 3, 6, 1, 5, 7)]
    shares = [0.36 - 0.14 * (index // len(hues) % 2) for index in range(len(world.actions))]
    return [mixed(hues[index % len(hues)], c.card, it) for index, it in enumerate(shares)]


def draw_values(
    painter: QPainter, picture: Picture, box: QRectF, table: np.ndarray, action: int | None
) -> None:
    """With no `action`, a table of Q shows each state's foremost entry."""
    scene, scale, c = picture.scene, picture.scale, colors()
    known = scene.known_values[table]
    if known.ndim == 3:
        known = scale.foremost(known) if action is None else known[..., action]
    _draw_ground(painter, picture, box, table, scale.rgb(known))
    is_shown, cell = np.isfinite(known) & (table >= 0), _cell(box, table)
    if not is_shown.any():
        return
    type = Typeface(round(min(max(0.34 * cell.height(), smallest_size()), 1.1 * type_size())))
    ends = known[is_shown].min(), known[is_shown].max()

    def width(write: Callable[[float], str]) -> float:
        return max(text_width(write(end), type) for end in ends)

    decimals = scene.decimals
    if decimals is None:
        decimals = 0 if max(map(abs, ends)) >= 100 else scale.decimals
    ways = [partial(way, decimals=decimals) for way in (format_number, _brief)]
    write = next((it for it in ways if width(it) <= cell.width() - 2), ways[0])
    # Where they have no room, every so many cells have their number, like heights on a chart.
    if width(write) > cell.width() - 2 or type.size + 2 > cell.height():
        rows = _spaced(len(table), cell.height(), 2.6 * type.size)[::-1]
        is_shown &= rows[:, None] & _spaced(table.shape[1], cell.width(), 1.7 * width(write))
    writer, half = Writer(painter, type, c.ink), min(width(write) / 2 + 1, box.width() / 2)
    for rect, value in _in_sight(picture, box, is_shown, known):
        x = min(max(rect.center().x(), box.left() + half), box.right() - half)
        y = min(max(rect.center().y(), box.top() + type.size / 2), box.bottom() - type.size / 2)
        writer.write(x, y, write(value))


def _spaced(count: int, side: float, room: float) -> np.ndarray:
    """Which of so many cells to label. Both ends are among them, if an even spacing allows."""
    least = max(math.ceil(room / side), 1)
    every = next((n for n in range(least, 2 * least) if (count - 1) % n == 0), least)
    return np.arange(count) % every == 0


def draw_policy(painter: QPainter, picture: Picture, box: QRectF, table: np.ndarray) -> None:
    """Tied actions share their cell, each with a stripe. A line runs where the policy changes."""
    scene, world, c = picture.scene, picture.scene.world, colors()
    assert scene.arrows is not None
    allowed, palette = world.allowed[table], action_colors(world)
    chosen = scene.arrows[table] & allowed & (table >= 0)[..., None]
    if scene.chances is None:  # where all of many are tied, nothing is preferred
        chosen &= ~((chosen == allowed).all(axis=2) & (allowed.sum(axis=2) > 3))[..., None]
    counts, firsts = chosen.sum(axis=2), chosen.argmax(axis=2)
    rgb = np.where(counts, np.array([it.rgb() for it in palette], np.uint32)[firsts], c.floor.rgb())
    _draw_ground(painter, picture, box, table, rgb.astype(np.uint32))
    if picture.side < 4:
        return
    for rect, state in _in_sight(picture, box, counts > 1, table):
        actions = scene.chosen(state)
        widths = np.ones(len(actions)) if scene.chances is None else scene.chances[state, actions]
        inner = rect.adjusted(0.5, 0.5, -0.5, -0.5)
        for action, start in zip(actions, (widths.cumsum() - widths) / widths.sum(), strict=True):
            painter.fillRect(inner.adjusted(start * inner.width(), 0, 0, 0), palette[action])
    _draw_borders(painter, box, chosen, counts > 0)
    if action_numbers(world) is None or has_whole_names(picture):
        _name_cells(painter, picture, box, table, counts > 0)
    else:
        _name_regions(painter, picture, box, np.where(counts == 1, firsts, -1))


def _name_cells(
    painter: QPainter, picture: Picture, box: QRectF, table: np.ndarray, known: np.ndarray
) -> None:
    scene, type, is_whole = picture.scene, _name_type(picture), has_whole_names(picture)
    initials = [_initial(scene.world, it.label) for it in scene.world.actions]
    names = [_minus(it.label) for it in scene.world.actions] if is_whole else initials
    writer = Writer(painter, type, colors().ink)
    for rect, state in _in_sight(picture, box, known & (picture.side > type.size), table):
        texts = ("/".join(it[action] for action in scene.chosen(state)) for it in (names, initials))
        if text := next((it for it in texts if text_width(it, type) < rect.width()), ""):
            writer.write(rect.center().x(), rect.center().y(), text)


def _name_regions(painter: QPainter, picture: Picture, box: QRectF, actions: np.ndarray) -> None:
    """Each action once, in the middle of its cells, as in the book's Figure 4.2."""
    type, cell, taken = Typeface(smallest_size() + 1, "bold"), _cell(box, actions), QRegion()
    writer = Writer(painter, type, colors().ink)
    for action in np.unique(actions[actions >= 0]).tolist():
        text, places = (
            _minus(picture.scene.world.actions[action].label),
            np.argwhere(actions == action),
        )
        # It is best where its neighbours on the left and right take the same action.
        alike = np.pad(actions == action, ((0, 0), (1, 1)))
        beside = alike[places[:, 0], places[:, 1]] * 1 + alike[places[:, 0], places[:, 1] + 2]
        costs = np.abs(places - np.median(places, axis=0)).sum(axis=1) - 4 * beside
        for row, column in places[np.argsort(costs)[:20]].tolist():
            rect = QRectF(0, 0, text_width(text, type), type.size)
            rect.moveCenter(cell.center() + QPointF(column * cell.width(), row * cell.height()))
            if box.adjusted(-2, -2, 2, 2).contains(rect) and not taken.intersects(rect.toRect()):
                writer.write(rect.center().x(), rect.center().y(), text)
                taken += rect.toRect()
                break


def has_whole_names(picture: Picture) -> bool:
    """Whether every action's name fits into a cell."""
    type, cell = _name_type(picture), picture.rect_of(picture.focus) or QRectF()
    widest = max(text_width(_minus(it.label), type) for it in picture.scene.world.actions)
    padding = 1 if action_numbers(picture.scene.world) is not None else 0.6 * type.size
    return widest <= cell.width() - padding and picture.side >= type.size + 1


def _name_type(picture: Picture) -> Typeface:
    return Typeface(round(min(max(0.33 * picture.side, smallest_size()), type_size())))


def _initial(world: MDP, label: str) -> str:
    """A number stays whole. Where two names begin alike, the colours and the legend must do."""
    if not label[:1].isalpha():
        return _minus(label)
    return label[0].upper() * (sum(it.label[0] == label[0] for it in world.actions) == 1)


def _minus(label: str) -> str:
    return "−" + label[1:] if label.startswith("-") else label


def _brief(value: float, decimals: int) -> str:
    text = format_number(value, decimals)
    return text.replace("0.", ".", 1) if text.lstrip("−").startswith("0.") else text


def _cell(box: QRectF, table: np.ndarray) -> QRectF:
    return QRectF(box.left(), box.top(), box.width() / table.shape[1], box.height() / len(table))


def _in_sight(
    picture: Picture, box: QRectF, wanted: np.ndarray, contents: np.ndarray
) -> Iterator[tuple[QRectF, int]]:
    cell, room = _cell(box, wanted), picture.room
    rows, columns = np.nonzero(wanted)
    xs, ys = box.left() + columns * cell.width(), box.top() + rows * cell.height()
    is_seen = (xs > room.left() - cell.width()) & (xs < room.right())
    is_seen &= (ys > room.top() - cell.height()) & (ys < room.bottom())
    for x, y, it in zip(
        *(it[is_seen].tolist() for it in (xs, ys, contents[rows, columns])), strict=True
    ):
        yield QRectF(QPointF(x, y), cell.size()), it


def _draw_ground(
    painter: QPainter, picture: Picture, box: QRectF, table: np.ndarray, rgb: np.ndarray
) -> None:
    c, cell = colors(), _cell(box, table)
    rgb[~picture.scene.world.has_actions[table]] = c.wall.rgb()
    rgb[table < 0] = c.card.rgb()
    if is_vector(painter) and table.size <= _MOST_SHAPES:
        for rect, color in _in_sight(picture, box, table >= 0, rgb):
            painter.fillRect(rect, QColor.fromRgb(color))
    else:
        draw_pixels(painter, box, rgb)
    if picture.side >= _LINED:
        is_bare = picture.scene.values is None and picture.scene.arrows is None
        painter.setPen(pen(c.border if is_bare else faded(c.card, 0.85), 1))
        xs = box.left() + 0.5 + cell.width() * np.arange(table.shape[1] + 1)
        ys = box.top() + 0.5 + cell.height() * np.arange(len(table) + 1)
        painter.drawLines([QLineF(x, box.top(), x, box.bottom()) for x in xs.tolist()])
        painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in ys.tolist()])


def _draw_borders(painter: QPainter, box: QRectF, chosen: np.ndarray, known: np.ndarray) -> None:
    cell, lines = _cell(box, known), []
    for down, right in ((1, 0), (0, 1)):
        near, far = np.s_[: len(known) - down, : known.shape[1] - right], np.s_[down:, right:]
        changes = (chosen[near] != chosen[far]).any(axis=2) & known[near] & known[far]
        for row, column in np.argwhere(changes)[:_MOST_SHAPES].tolist():
            x, y = (column + 1) * cell.width(), (row + 1) * cell.height()
            line = QLineF(x - down * cell.width(), y - right * cell.height(), x, y)
            lines.append(line.translated(box.topLeft() + QPointF(0.5, 0.5)))
    painter.setPen(pen(colors().ink, min(max(cell.height() / 16, 0.8), 2)))
    painter.drawLines(lines)
