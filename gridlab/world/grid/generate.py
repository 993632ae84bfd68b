"""Mazes and random worlds. A seed gives one world, and it always has a route to the goal."""

from random import Random

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.world.grid.model import Cell, World, check_sides
from gridlab.world.grid.tiles import CLIFF, FLOOR, GOAL, HOLE, START, WALL

Grid = list[list[str]]


def maze(rows: int, columns: int, seed: int = 0) -> World:
    """Corridors with just one route between any two cells, from top left to bottom right."""
    check_sides(rows, columns)
    random = Random(seed)
    grid = [[WALL] * columns for _ in range(rows)]
    grid[0][0] = FLOOR
    ys, xs = _crossings(rows, random), _crossings(columns, random)
    # A depth-first walk over the crossings, which opens the wall between them.
    trail = [(0, 0)]
    while trail:
        i, j = trail[-1]
        new = [
            (k, m)
            for k, m in [(i - 1, j), (i, j + 1), (i + 1, j), (i, j - 1)]
            if 0 <= k < len(ys) and 0 <= m < len(xs) and grid[ys[k]][xs[m]] == WALL
        ]
        if new:
            k, m = new[int(random.random() * len(new))]
            for row in range(ys[min(i, k)], ys[max(i, k)] + 1):
                for column in range(xs[min(j, m)], xs[max(j, m)] + 1):
                    grid[row][column] = FLOOR
            trail.append((k, m))
        else:
            trail.pop()
    grid[ys[-1]][-1] = FLOOR  # on a side of 2, the goal lies beyond the last crossing
    return _finish(grid, (0, 0), (rows - 1, columns - 1), tr("Maze {seed}", seed=seed))


def random_world(
    rows: int,
    columns: int,
    seed: int = 0,
    walls: float = 0.2,
    cliffs: float = 0.05,
    holes: float = 0.0,
) -> World:
    """Each share is the chance of that tile, in every cell off one route that is kept clear."""
    check_sides(rows, columns)
    if not (min(walls, cliffs, holes) >= 0 and walls + cliffs + holes <= 1 + 1e-9):
        raise InputError(
            tr("The shares of walls, cliffs and holes must be 0 or more, and 1 at most together")
        )
    random = Random(seed)
    shares = [walls, cliffs, holes, max(0, 1 - walls - cliffs - holes)]
    grid = [random.choices([WALL, CLIFF, HOLE, FLOOR], shares, k=columns) for _ in range(rows)]
    row, column = rows - 1, 0
    while (to_go := row + columns - 1 - column) > 0:
        if random.random() * to_go < row:
            row -= 1
        else:
            column += 1
        grid[row][column] = FLOOR
    return _finish(grid, (rows - 1, 0), (0, columns - 1), tr("Random world {seed}", seed=seed))


def _crossings(length: int, random: Random) -> list[int]:
    """Every other place along a side. An even side's spare line makes one wall twice as thick."""
    places = list(range(0, length, 2))
    if length % 2 or length == 2:
        return places
    thick = 1 + int(random.random() * (len(places) - 1))
    return places[:thick] + [place + 1 for place in places[thick:]]


def _finish(grid: Grid, start: Cell, goal: Cell, name: str) -> World:
    grid[start[0]][start[1]] = START
    grid[goal[0]][goal[1]] = GOAL
    return World.of(["".join(line) for line in grid], name=name)
