"""What points at entries, in any picture: the update and its source, the selection, mistakes."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPen

from gridlab.pictures.colors import colors, faded
from gridlab.pictures.lettering import Typeface, draw_pill, pill_width
from gridlab.pictures.picture import Picture
from gridlab.pictures.scene import Entry
from gridlab.pictures.symbols import draw_flag, draw_untried, draw_wrong, pen

MOST_MARKS = 120  # of each kind: more could not be told apart, and would slow the frame


def draw_outlines(painter: QPainter, picture: Picture) -> None:
    """The selection. Then dots for a planned update, dashes for the source, and a solid line for
    what was updated."""
    c, scene = colors(), picture.scene
    if scene.selection is not None:
        state, width = scene.selection[0], 2 if picture.side >= 20 else 1.5
        outline(painter, picture, [(state, None)], pen(c.card, width + 2))
        outline(painter, picture, [scene.selection, (state, None)], pen(c.ink, width))
    width = min(max(picture.side / 28, 1.5), 3.5)
    outline(painter, picture, scene.planned, pen(c.updated, width + 0.5, (0.1, 1.8)))
    outline(painter, picture, scene.source, pen(c.source, width, (2.2, 1.8)))
    outline(painter, picture, scene.updated, pen(c.updated, width))


def outline(painter: QPainter, picture: Picture, entries: Sequence[Entry], line: QPen) -> None:
    shapes = filter(None, map(picture.outline, dict.fromkeys(reversed(entries))))
    for shape in islice(shapes, MOST_MARKS):
        painter.strokePath(shape, line)


def draw_traces(painter: QPainter, picture: Picture) -> None:
    for state, action, strength in heapq.nlargest(MOST_MARKS, picture.scene.traces, lambda t: t[2]):
        line = pen(faded(colors().updated, min(float(strength), 1.0)), 1.5)
        outline(painter, picture, [(state, action)], line)


def draw_badges(painter: QPainter, picture: Picture, states: Iterable[int], inset: float) -> None:
    """What is wrong, untried or flagged, `inset` from the top right corner of each state."""
    scene, radius = picture.scene, min(max(0.12 * picture.side, 3.5), 10)
    marked = dict.fromkeys([*scene.problems, *scene.flagged], draw_flag)
    for mask, draw in ((scene.untried, draw_untried), (scene.wrong, draw_wrong)):
        if mask is not None:
            marked |= dict.fromkeys(np.flatnonzero(mask).tolist(), draw)
    for state in islice(filter(marked.get, states) if marked else (), 10 * MOST_MARKS):
        if rect := picture.rect_of(state):
            marked[state](painter, rect.topRight() + QPointF(-inset, inset), radius)


def draw_labels(painter: QPainter, picture: Picture, lift: float = 0.0) -> None:
    """Those that fit their states. `lift` raises them by a share of a state's size."""
    c, scene, side = colors(), picture.scene, picture.side
    largest = round(min(max(0.19 * side, 9), 20))
    for state, text in scene.labels.items() if side >= 20 else ():
        types = (Typeface(size, "bold") for size in range(largest, 7, -1))
        type = next((it for it in types if pill_width(text, it) <= side + 4), None)
        if type and picture.outline((state, None)):
            above = QPointF(0, side * (lift or 0.32 * (state == scene.agent)))
            draw_pill(painter, picture.point(state) - above, text, type, c.agent, c.card)
