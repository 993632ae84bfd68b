"""Steps and routes, as the moves that a scene draws."""

from collections.abc import Sequence

import numpy as np

from gridlab.engine.notes import falls
from gridlab.methods.exact.routes import Leg
from gridlab.pictures.scene import Move
from gridlab.world import MDP


def moves_of(world: MDP, path: np.ndarray) -> list[Move]:
    columns = (path[name].tolist() for name in ("state", "landed", "next_state"))
    rows = zip(*columns, falls(world, path).tolist(), path["action"].tolist(), strict=True)
    return [Move(*row) for row in rows]


def route_of(world: MDP, legs: Sequence[Leg]) -> list[Move]:
    return moves_of(world, np.array(legs, [(name, int) for name in Leg._fields]))
