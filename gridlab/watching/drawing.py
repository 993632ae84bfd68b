"""Draws the map of an environment that is none of the known worlds, from its moves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.fitting import Effect, Fit, Placed, SeenMove, placements
from gridlab.watching.numbering import atoms
from gridlab.world.grid import World
from gridlab.world.grid.model import MAX_SIDE, Cell
from gridlab.world.grid.moves import Moves
from gridlab.world.grid.tiles import CLIFF, FLOOR, GOAL, HOLE, START, TILE_SYMBOLS, WALL, Tile

_MOVES: dict[int, Moves] = {2: "line", 8: "king", 9: "king+stay"}


def draw_world(moves: Sequence[SeenMove], first_states: set[Any]) -> Fit | None:
    """Cells that the agent never entered become walls."""
    labels = {label for move in moves for label in (move.state, move.reached)}
    for cells in _layouts({label: atoms(label) for label in labels}, moves):
        with suppress(InputError):
            outline = _outline(cells, moves, first_states)
            slips = () if outline.moves == "line" else (outline.replace(slip=0.5),)
            for physics in (outline, *slips):
                for placed in placements(physics, moves):
                    world = _furnished(placed.with_slip(outline), placed)
                    if placed.is_exact(world, with_rewards=False):
                        return placed.fit(world)
    return None


def _layouts(names: dict[Any, tuple], moves: Sequence[SeenMove]) -> Iterator[dict[Any, Cell]]:
    """The ways in which the states could lie on a grid."""
    whole = {
        label: tuple(map(int, name))
        for label, name in names.items()
        if all(isinstance(it, int | float) and 0 <= it < MAX_SIDE**2 and not it % 1 for it in name)
    }
    known = [move for move in moves if move.state in whole and move.reached in whole]
    if not known or any(move.state not in whole for move in moves):
        return
    if {len(name) for name in whole.values()} == {2}:
        yield {label: (name[0], name[1]) for label, name in whole.items()}
    elif {len(name) for name in whole.values()} == {1}:
        jumps = Counter(abs(whole[it.reached][0] - whole[it.state][0]) for it in known)
        widths = [jump for jump, _ in jumps.most_common() if jump > 1][:3]
        for width in (*widths, max(whole.values())[0] + 1):
            yield {label: divmod(name[0], width) for label, name in whole.items()}


def _outline(cells: dict[Any, Cell], moves: Sequence[SeenMove], first_states: set[Any]) -> World:
    """Walls and floor, and a cliff wherever a move was sent elsewhere."""
    shifts: dict[Any, Counter[Cell]] = defaultdict(Counter)
    known = [move for move in moves if move.reached in cells]
    for move in known:
        (row, column), (next_row, next_column) = cells[move.state], cells[move.reached]
        if max(abs(next_row - row), abs(next_column - column)) == 1:
            shifts[move.action][next_row - row, next_column - column] += int(move.weight)
    symbols = dict.fromkeys(cells.values(), FLOOR)
    usual_reward = Counter(move.reward for move in moves).most_common(1)[0][0]
    bumped = {move.reward for move in known if move.state == move.reached and shifts[move.action]}
    for move in known:
        (row, column), reached = cells[move.state], cells[move.reached]
        for (down, right), _ in shifts[move.action].most_common(1):
            is_far = max(abs(reached[0] - row), abs(reached[1] - column)) > 1
            is_fall = reached in (cells.get(it) for it in first_states) and (
                move.reward != usual_reward and (len(bumped) > 1 or move.state != move.reached)
            )
            if (is_far or is_fall) and min(row + down, column + right) >= 0:
                symbols.setdefault((row + down, column + right), CLIFF)
    if len(first_states) == 1:
        symbols[cells[next(iter(first_states))]] = START
    height, width = np.max(list(symbols), axis=0) + 1
    if max(height, width) > MAX_SIDE:
        raise InputError(tr("The map is too large"))
    rows = ["".join(symbols.get((r, c), WALL) for c in range(width)) for r in range(height)]
    kind = _MOVES.get(len({move.action for move in moves}), "four")
    return World.of(rows, moves=kind if kind != "line" or height == 1 else "four")


def _furnished(world: World, placed: Placed) -> World:
    """With a tile for each thing that cells were seen to do."""
    by_cell, bumps = placed.effects()
    effects = {
        cell: max(seen, key=lambda it: it.then is not None) for cell, seen in by_cell.items()
    }
    ordinary = Counter(it.reward for it in effects.values() if it.then is None).most_common(1)
    step = Effect(ordinary[0][0] if ordinary else 0.0, None)
    kinds = sorted(set(effects.values()) - {step}, key=lambda it: (-it.reward, str(it.then)))
    spare = (symbol for symbol in TILE_SYMBOLS if symbol not in (GOAL, CLIFF, HOLE))
    symbols: dict[Effect, str] = {}
    for kind in kinds:
        fitting = {"end": (GOAL, HOLE), "start": (CLIFF,)}.get(kind.then, ())
        free = [symbol for symbol in fitting if symbol not in symbols.values()]
        symbols[kind] = free[0] if free else next(spare, FLOOR)
    cells = list("".join(world.map))
    for cell, effect in effects.items():
        cells[cell] = symbols.get(effect, cells[cell])
    rows = ["".join(cells[at : at + world.width]) for at in range(0, world.size, world.width)]
    return world.replace(
        name=tr("Drawn from your steps"),
        map=rows,
        step_reward=step.reward,
        bump_reward=None if step.reward in bumps or not bumps else min(bumps),
        tiles={symbol: Tile(reward=it.reward, then=it.then) for it, symbol in symbols.items()},
    )
