"""Policies as tables [state, action], and as the maps of arrows that users paint."""

import re

import numpy as np
from numpy.typing import NDArray

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.world.grid import World

Mask = NDArray[np.bool_]

ANY_ACTION = "."
_TYPED_ARROWS = str.maketrans("^>v<V", "↑→↓←↓")


def greedy_mask(q: np.ndarray) -> Mask:
    """All the best actions, along the last axis."""
    return q == q.max(axis=-1, keepdims=True)


def even_policy(mask: Mask) -> np.ndarray:
    """Equal odds for the actions in `mask`. A state with none gets none."""
    return mask / np.maximum(mask.sum(axis=-1, keepdims=True), 1)


def epsilon_greedy_policy(mask: Mask, epsilon: float, allowed: Mask | None = None) -> np.ndarray:
    """It explores the `allowed` actions, or else all."""
    allowed = np.ones_like(mask) if allowed is None else allowed
    explored = epsilon / np.maximum(allowed.sum(axis=-1, keepdims=True), 1) * allowed
    return (1 - epsilon) * even_policy(mask) + explored


def softmax_policy(q: np.ndarray, temperature: float) -> np.ndarray:
    weights = np.exp((q - q.max(axis=-1, keepdims=True)) / temperature)
    return weights / weights.sum(axis=-1, keepdims=True)


def arrows_to_mask(world: World, arrows: str) -> Mask:
    """A cell has one arrow, "." for any action, or tied arrows in brackets: "[↑→]"."""
    rows = _cells(arrows)
    if len(rows) != world.height or any(len(row) != world.width for row in rows):
        raise InputError(
            tr(
                "policy must be random, optimal, or {rows} rows of {columns} arrows, not {value}",
                rows=world.height,
                columns=world.width,
                value=quoted(arrows),
            )
        )
    known = [action.label for action in world.actions]
    cells = [cell for row in rows for cell in row]
    masks = {}
    for cell in dict.fromkeys(cells):
        if cell != ANY_ACTION and not (cell and set(cell) <= set(known)):
            row, column = world.cell(cells.index(cell))
            raise InputError(
                tr(
                    "policy has {value} at row {row}, column {column}. Use {arrows} or a dot.",
                    value=quoted(cell),
                    row=row,
                    column=column,
                    arrows=" ".join(known),
                )
            )
        masks[cell] = [cell == ANY_ACTION or arrow in cell for arrow in known]
    places = {cell: place for place, cell in enumerate(masks)}
    return np.array(list(masks.values()))[[places[cell] for cell in cells]]


def mask_to_arrows(world: World, mask: Mask) -> str:
    arrows = [action.label for action in world.actions]
    mask = mask & world.has_actions[:, None]
    codes = mask @ (1 << np.arange(len(arrows)))
    _, examples, which = np.unique(codes, return_index=True, return_inverse=True)
    texts = ["".join(np.compress(mask[example], arrows)) for example in examples]
    texts = [_written(text if len(text) < len(arrows) else "") for text in texts]
    return "\n".join("".join(texts[i] for i in row) for row in which.reshape(world.shape).tolist())


def refit_arrows(world: World, arrows: str) -> str:
    """`arrows` cropped or padded to a world of another size, without the moves that it lacks."""
    known = {action.label for action in world.actions}
    rows = (_cells(arrows) + [[]] * world.height)[: world.height]
    return "\n".join(
        "".join(
            _written("".join(arrow for arrow in cell if arrow in known))
            for cell in (row + [""] * world.width)[: world.width]
        )
        for row in rows
    )


def _written(arrows: str) -> str:
    return f"[{arrows}]" if len(arrows) > 1 else arrows or ANY_ACTION


def _cells(arrows: str) -> list[list[str]]:
    lines = arrows.translate(_TYPED_ARROWS).replace("/", "\n").splitlines()
    return [
        [tied or single for tied, single in re.findall(r"\[([^\]]*)\]|(\S)", line)]
        for line in lines
        if line.strip()
    ]
