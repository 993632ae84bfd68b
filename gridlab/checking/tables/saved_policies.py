"""A file that holds a policy, where a table of values might have been."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from gridlab.errors import InputError
from gridlab.files.cells import as_action, read_rows
from gridlab.files.saving import MEGABYTE, as_text, read_bytes
from gridlab.methods.policies import Mask, given_policy
from gridlab.world import MDP

_TYPED_ARROWS = str.maketrans("^>v<", "↑→↓←")


def as_policy(world: MDP, table: np.ndarray) -> Mask | None:
    """[state, action] in the file's order, from an action's number or chances for each state."""
    rows, count = table[world.has_actions], len(world.actions)
    if table.shape[1] == 1:
        is_numbers = np.isin(rows, np.arange(count)).all() and rows.any()
        return table == np.arange(count) if is_numbers else None
    rows = np.nan_to_num(rows, neginf=0)
    is_chances = (rows >= 0).all() and np.allclose(rows.sum(axis=1), 1, atol=0.02)
    return table == np.fmax.reduce(table, axis=1, keepdims=True) if is_chances else None


def read_named_policy(path: Path, world: MDP) -> np.ndarray | None:
    """The chances, from a file with an arrow or an action's name for each state."""
    with suppress(InputError):
        text = as_text(read_bytes(path, 4 * MEGABYTE))
        cells = [cell for _, row in read_rows(text) for cell in row]
        cells = cells if len(cells) == world.size else [*"".join(cells)]
        if len(cells) != world.size:
            header = text.lstrip().partition("\n")[0].lower()
            is_policy = "action" in header and "next" not in header  # which a step log has
            return given_policy(world, text) if is_policy else None
        chances = np.zeros(world.allowed.shape)
        for state, cell in enumerate(cells):
            arrow = cell.translate(_TYPED_ARROWS) if len(cell) == 1 else cell
            if (action := as_action(arrow, world)) is not None:
                chances[state, action] = 1
        return chances if chances[world.has_actions].any(axis=1).all() else None
    return None
