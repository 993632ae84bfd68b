"""Draws a map from a script's moves, where each action always leads one way."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.fitting import Fit, Moves, fit_world
from gridlab.world.grid import World
from gridlab.world.grid.model import MAX_SIDE, Cell
from gridlab.world.grid.moves import ACTIONS
from gridlab.world.grid.tiles import CLIFF, FLOOR, GOAL, HOLE, START, TILE_SYMBOLS, WALL, Tile

Effect = tuple[float, Literal["end", "start"] | None]  # a cell's reward, and its tile's `then`


def draw_world(moves: Moves) -> Fit | None:
    """Only a map that makes every one of the moves. Cells that were never entered are walls."""
    for cells in _layouts(moves):
        with suppress(InputError):
            world = _map(cells, moves)
            if world and (fit := fit_world(world, moves)) and fit.is_exact:
                return fit
    return None


def _layouts(moves: Moves) -> Iterator[dict[int, Cell]]:
    """The ways in which the states could lie on a grid."""
    whole = {
        place: name
        for place, name in enumerate(moves.states)
        if all(type(it) is int and 0 <= it < MAX_SIDE**2 for it in name)
    }
    pairs = moves.rows[["state", "reached"]].tolist()
    if any(state not in whole for state, _ in pairs):
        return
    if {*map(len, whole.values())} == {2}:
        yield dict(whole)
    elif {*map(len, whole.values())} == {1}:
        jumps = Counter(abs(whole[to][0] - whole[state][0]) for state, to in pairs if to in whole)
        widths = [jump for jump, _ in jumps.most_common() if jump > 1][:3]
        for width in (*widths, max(whole.values())[0] + 1):
            yield {place: divmod(name[0], width) for place, name in whole.items()}


def _map(cells: dict[int, Cell], moves: Moves) -> World | None:
    rows = moves.rows.tolist()
    seen: dict[int, Counter[Cell]] = defaultdict(Counter)
    for state, action, reached, *_ in rows:
        down, right = np.subtract(cells.get(reached, cells[state]), cells[state]).tolist()
        if max(abs(down), abs(right)) == 1:
            seen[action][down, right] += 1
    shifts = {action: counts.most_common(1)[0][0] for action, counts in seen.items()}
    kinds = (kind for kind, actions in ACTIONS.items() if len(actions) == len(moves.actions))
    if (kind := next(kinds, None)) is None or len(shifts) < len(moves.actions) - ("stay" in kind):
        return None

    acting = {cells[state] for state, _, reached, *_ in rows if state != reached}
    bumps = Counter(
        it[3] for it in rows if it[0] == it[2] and it[1] in shifts and cells[it[0]] in acting
    )
    effects: dict[Cell, Effect] = {}
    for state, action, reached, reward, may_end, may_go_on, _ in rows:
        (row, column), (down, right) = cells[state], shifts.get(action, (0, 0))
        target = row + down, column + right
        if state != reached and min(target) >= 0:
            ends = may_end and (not may_go_on or target not in acting)
            if ends or cells.get(reached) != target:
                effects[target] = reward, "end" if ends else "start"
            else:
                effects.setdefault(target, (reward, None))
    ordinary = Counter(reward for reward, then in effects.values() if not then).most_common(1)
    step = ordinary[0][0] if ordinary else 0.0
    special = sorted(set(effects.values()) - {(step, None)}, key=lambda it: (-it[0], str(it[1])))
    spare = [symbol for symbol in TILE_SYMBOLS if symbol not in (GOAL, CLIFF, HOLE)]
    free = {"end": [GOAL, HOLE], "start": [CLIFF], None: []}
    if len(special) > len(spare):
        return None
    symbols = {effect: (free[effect[1]] or spare).pop(0) for effect in special}
    drawn = dict.fromkeys(acting, FLOOR)
    drawn |= {at: symbols.get(it, FLOOR) for at, it in effects.items()}
    starts = [cells[it] for it in np.flatnonzero(moves.starts).tolist()]
    if len(starts) == 1 and drawn.get(starts[0]) == FLOOR:
        drawn[starts[0]] = START
    height, width = np.max(list(drawn), axis=0) + 1
    if max(height, width) > MAX_SIDE:
        return None
    bump = bumps.most_common(1)[0][0] if bumps else step
    return World.of(
        ["".join(drawn.get((row, c), WALL) for c in range(width)) for row in range(height)],
        name=tr("Drawn from your steps"),
        moves=kind,
        step_reward=step,
        bump_reward=None if bump == step else bump,
        tiles={symbol: Tile(reward=it[0], then=it[1]) for it, symbol in symbols.items()},
    )
