"""What each tool does with a stroke. A stroke is one undo step, by mouse or by keyboard."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.gui.canvas.widget import Ghost
from gridlab.gui.document.document import Document
from gridlab.language import tr
from gridlab.methods.policies import arrows_to_mask, mask_to_arrows
from gridlab.pictures.colors import colors
from gridlab.pictures.map.shapes import Point, nearest_action
from gridlab.pictures.map.terrain import tile_color
from gridlab.pictures.map.wording import tile_name
from gridlab.world.grid import Cell, World, edits
from gridlab.world.grid.fields import Fence
from gridlab.world.grid.tiles import FLOOR, START, WALL

_CENTRE = 0.14  # a click this near a cell's centre, in cells, points to no side


@dataclass
class Stroke:
    first: Cell
    last: Cell
    before: WorldFile
    shift: bool = False
    lean: Point | None = None  # where in its cell the mouse went down; None for the keyboard
    moved: bool = False
    gesture: object = field(default_factory=object)


class Tool:
    """Its methods raise InputError for an edit that cannot be made, or that may surprise."""

    uses_tile = False
    has_two_ends = False  # if so, Enter begins a stroke and a second Enter ends it

    def __init__(self, document: Document, agent: int = 0) -> None:
        self.document, self.agent = document, agent  # on whose map of a pair it works
        self.symbol = WALL
        self.lean: Point = (0, 0)  # where in its cell the pointer is

    @property
    def world(self) -> World:
        world = self.document.shown_world
        assert isinstance(world, World)
        return world

    def takes(self, cell: Cell) -> bool:
        """Whether a stroke can begin here."""
        return self.world.contains(cell)

    def begin(self, stroke: Stroke) -> None:
        pass

    def extend(self, stroke: Stroke, previous: Cell) -> None:
        pass

    def finish(self, stroke: Stroke) -> None:
        pass

    def ghost(self, cell: Cell, stroke: Stroke | None) -> Ghost | None:
        """What to show with the pointer in `cell`."""
        color = tile_color(self.symbol, self.world.palette.get(self.symbol))
        return Ghost(cell, cell, color) if self.takes(cell) else None

    def _paint(self, cells: list[Cell], name: str, stroke: Stroke) -> None:
        had_start = self.world.mask(START).any()
        painted = edits.paint(self.world, cells, self.symbol)
        self.document.edit_shown_world(painted, name, stroke.gesture)
        if had_start and not painted.mask(START).any():
            raise InputError(tr("No start: an episode begins on any floor cell"))
        for target in edits.jumps(painted).values():
            if (
                painted.contains(target)
                and target in cells
                and self._symbol_at(target) != self.symbol
            ):
                raise InputError(
                    tr(
                        "({row},{column}) stays open, because a jump leads there",
                        row=target[0],
                        column=target[1],
                    )
                )

    def _symbol_at(self, cell: Cell) -> str:
        return self.world.map[cell[0]][cell[1]]

    def _inside(self, cell: Cell) -> Cell:
        height, width = self.world.shape
        return min(max(cell[0], 0), height - 1), min(max(cell[1], 0), width - 1)


class Inspect(Tool):
    """Drags a start or a goal. It lands on release, or a run would forget each cell it crossed."""

    has_two_ends = True

    def takes(self, cell: Cell) -> bool:
        return super().takes(cell) and edits.is_movable(self.world, self._symbol_at(cell))

    def finish(self, stroke: Stroke) -> None:
        if self.takes(stroke.first):
            moved = edits.move(self.world, stroke.first, self._inside(stroke.last))
            self.document.edit_shown_world(moved, tr("Move a start or goal"))

    def ghost(self, cell: Cell, stroke: Stroke | None) -> Ghost | None:
        if stroke is None or not self.takes(stroke.first):
            return None
        if stroke.lean is not None and not stroke.moved:  # so far it is only a click
            return None
        symbol, cell = self._symbol_at(stroke.first), self._inside(cell)
        color = tile_color(symbol, self.world.palette.get(symbol))
        return Ghost(cell, cell, color, tile_name(symbol))


class Brush(Tool):
    uses_tile = True
    _resting: Cell | None = None  # where the last stroke ended, and a Shift-click line begins

    def begin(self, stroke: Stroke) -> None:
        self.extend(stroke, self._resting if stroke.shift and self._resting else stroke.first)

    def extend(self, stroke: Stroke, previous: Cell) -> None:
        self._resting = self._inside(stroke.last)
        if self.symbol == START:
            self._place_start(stroke)
            return
        name = tr("Erase") if self.symbol == FLOOR else tr("Paint")
        self._paint(edits.line(previous, stroke.last), name, stroke)

    def _place_start(self, stroke: Stroke) -> None:
        """It takes the place of the starts that there were, or with Shift joins them."""
        world, cell = stroke.before.world.after(*self.document.progress), self._inside(stroke.last)
        assert isinstance(world, World)
        if not stroke.shift:
            world = world.replace(map=[row.replace(START, FLOOR) for row in world.map])
        name = tr("Add a start") if stroke.shift else tr("Move the start")
        self.document.edit_shown_world(edits.paint(world, [cell], START), name, stroke.gesture)


class Eraser(Brush):
    uses_tile = False

    def __init__(self, document: Document, agent: int = 0) -> None:
        super().__init__(document, agent)
        self.symbol = FLOOR


class Rectangle(Tool):
    uses_tile = True
    has_two_ends = True

    def finish(self, stroke: Stroke) -> None:
        cells = edits.rectangle(stroke.first, self._inside(stroke.last))
        self._paint(cells, tr("Paint a rectangle"), stroke)

    def ghost(self, cell: Cell, stroke: Stroke | None) -> Ghost | None:
        ghost = super().ghost(self._inside(cell) if stroke else cell, stroke)
        if stroke is None or ghost is None:
            return ghost
        rows, columns = np.abs(np.subtract(ghost.last, stroke.first)) + 1
        return ghost._replace(first=stroke.first, text=f"{rows}×{columns}")


class Fill(Tool):
    uses_tile = True

    def begin(self, stroke: Stroke) -> None:
        self._paint(edits.area(self.world, stroke.first), tr("Fill"), stroke)


class Fences(Tool):
    """Works on the nearest side of a cell, and a drag goes on along that line. Where the stroke
    begins on a fence, it takes fences down."""

    def begin(self, stroke: Stroke) -> None:
        if stroke.lean is not None:
            self.extend(stroke, stroke.first)

    def extend(self, stroke: Stroke, previous: Cell) -> None:
        if stroke.lean is None:  # Shift with an arrow key: the side that it crosses
            self._set([(min(previous, stroke.last), max(previous, stroke.last))], stroke)
        else:
            self._set(_fences_along(stroke.first, self._inside(stroke.last), stroke.lean), stroke)

    def finish(self, stroke: Stroke) -> None:
        if stroke.lean is None and not stroke.moved:  # Enter: the right side
            self._set(_fences_along(stroke.first, stroke.first, (1, 0)), stroke)

    def ghost(self, cell: Cell, stroke: Stroke | None) -> Ghost | None:
        (fence,) = _fences_along(cell, cell, self.lean)
        is_inside = stroke is None and all(map(self.world.contains, fence))
        return Ghost(*fence, colors().accent, fence=True) if is_inside else None

    def _set(self, fences: list[Fence], stroke: Stroke) -> None:
        world = stroke.before.world.after(*self.document.progress)
        assert isinstance(world, World)
        are_up = fences[0] not in world.fences
        name = tr("Put up a fence") if are_up else tr("Take down a fence")
        self.document.edit_shown_world(
            edits.set_fences(world, fences, are_up), name, stroke.gesture
        )


def _fences_along(first: Cell, last: Cell, lean: Point) -> list[Fence]:
    """From the side of `first` to which the pointer leans, as far as `last`."""
    (row, column), (x, y) = first, lean
    if abs(x) > abs(y):
        left = column - (x < 0)
        return [((r, left), (r, left + 1)) for r, _ in edits.line(first, (last[0], column))]
    top = row - (y < 0)
    return [((top, c), (top + 1, c)) for _, c in edits.line(first, (row, last[1]))]


class Arrows(Tool):
    """Paints the policy to evaluate. A drag points each cell at the next."""

    def extend(self, stroke: Stroke, previous: Cell) -> None:
        world, mask = self.world, self._mask()
        directions = [(action.rows, action.columns) for action in world.actions]
        path = [previous]
        for cell in edits.line(previous, stroke.last)[1:]:
            if (1, 1) not in directions and cell[0] != path[-1][0] and cell[1] != path[-1][1]:
                path.append((path[-1][0], cell[1]))
            path.append(cell)
        for cell, following in pairwise(path):
            step = following[0] - cell[0], following[1] - cell[1]
            if world.contains(cell) and step in directions:
                mask[world.state(cell)] = [direction == step for direction in directions]
        self._keep(mask, stroke)

    def finish(self, stroke: Stroke) -> None:
        """A click points to a side, Shift adds or removes a tie, and Enter turns the arrow."""
        if stroke.moved or not self.takes(stroke.first):
            return
        world, mask = self.world, self._mask()
        row, actions = mask[world.state(stroke.first)], np.arange(len(world.actions))
        if stroke.lean is None:
            row[:] = actions == (0 if row.all() else np.argmax(row) + 1)
        elif np.hypot(*stroke.lean) < _CENTRE and not world.moves.endswith("+stay"):
            row[:] = True
        else:
            chosen = actions == nearest_action(world.actions, *stroke.lean)
            row[:] = row ^ chosen if stroke.shift else chosen
        self._keep(mask, stroke)

    def ghost(self, cell: Cell, stroke: Stroke | None) -> Ghost | None:
        return Ghost(cell, cell, colors().accent_soft) if self.takes(cell) else None

    def _mask(self) -> np.ndarray:
        setup = self.document.setups[self.agent]
        if not setup.method.is_given_a_policy:
            raise InputError(
                tr(
                    "{method} finds its own policy. Paint on the other agent's map.",
                    method=tr(setup.method.title),
                )
            )
        if (arrows := setup.arrows) is None:
            return np.ones((self.world.size, len(self.world.actions)), bool)
        return arrows_to_mask(self.world, arrows)

    def _keep(self, mask: np.ndarray, stroke: Stroke) -> None:
        setup = self.document.setups[self.agent].replace(policy=mask_to_arrows(self.world, mask))
        self.document.edit_setup(setup, stroke.gesture, self.agent)


TOOLS: dict[str, type[Tool]] = {
    "inspect": Inspect,
    "brush": Brush,
    "rectangle": Rectangle,
    "fill": Fill,
    "fence": Fences,
    "eraser": Eraser,
    "arrows": Arrows,
}
