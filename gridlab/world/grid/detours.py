"""What slip and wind made of a move, in words, as far as its landing tells."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gridlab.language import sentences, tr
from gridlab.world.grid.dynamics import lucks

if TYPE_CHECKING:
    from gridlab.world.grid.model import World


def slip_and_wind(world: World, state: int, action: int, landed: int) -> str:
    landings = _landings(world, state, action)
    turns = sorted({turn for (turn, _), cell in landings.items() if cell == landed})
    said = []
    if turns and 0 not in turns:
        chosen = world.actions[action]
        sides = [(turn * chosen.columns, -turn * chosen.rows) for turn in turns]
        ways = [move.label for move in world.actions if (move.rows, move.columns) in sides]
        said.append(tr("It slipped {way}.", way=tr(" or ").join(ways)))
    if turns and world.wind:
        calm = _landings(world.replace(wind=None, gusts=False, changes=()), state, action)
        if blown := world.cell(landed)[0] - world.cell(calm[min(turns, key=abs), 0])[0]:
            way = "↑" if blown < 0 else "↓"
            said.append(tr("The wind blew it {rows} {way}.", rows=abs(blown), way=way))
    return sentences(said)


def _landings(world: World, state: int, action: int) -> dict[tuple[int, int], int]:
    """For each turn and gust."""
    landed = world.dynamics.outcomes["landed"][world.dynamics.rows(state, action)]
    return dict(zip(lucks(world), landed.tolist(), strict=True))
