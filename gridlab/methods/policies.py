"""Policies as tables [state, action], and as the text that the `policy` parameter holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.methods import policy_chances
from gridlab.world import MDP, Action

Mask = NDArray[np.bool_]

ANY_ACTION = "."
_TYPED_ARROWS = str.maketrans("^>v<V", "↑→↓←↓")


@runtime_checkable
class Map(Protocol):
    """A world whose states lie in rows, so that a policy can be painted on it as arrows."""

    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def actions(self) -> Sequence[Action]: ...
    @property
    def has_actions(self) -> Mask: ...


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


@lru_cache(maxsize=8)
def given_policy(world: MDP, text: str) -> np.ndarray | None:
    """The read-only table for "random", arrows, "up=0.1,right=0.9", or the rows of a CSV with the
    columns state, action and probability. None for "optimal", which has to be found."""
    word = text.strip().lower()
    if word == "optimal":
        return None
    if word == "random":
        chances = world.allowed
    elif not is_arrows(text):
        read = (
            policy_chances.from_csv if policy_chances.is_rows(text) else policy_chances.from_shared
        )
        try:
            chances = read(world, text.strip())
        except InputError as error:
            raise InputError(f"policy: {error}") from None
    elif isinstance(world, Map):
        chances = arrows_to_mask(world, text) & world.allowed
    else:
        raise InputError(
            tr(
                "policy must be random, optimal, chances such as {example}, or a CSV file, "
                "not {value}",
                example=f"{world.actions[0].name}=1",
                value=quoted(text),
            )
        )
    table = filled_in(world, chances)
    table.flags.writeable = False
    return table


def filled_in(world: MDP, chances: np.ndarray) -> np.ndarray:
    """Scaled to add up to 1. A state with no chances acts at random."""
    chances = np.where(chances.any(axis=1, keepdims=True), chances, world.allowed)
    totals = chances.sum(axis=1, keepdims=True)
    return np.asarray(chances / np.where(totals > 0, totals, 1))


def checked_policy(world: MDP, policy: ArrayLike) -> np.ndarray:
    """For a table that a script passes."""
    try:
        table = np.array(policy, dtype=float)
    except (TypeError, ValueError):
        table = np.zeros(0)
    if table.shape != world.allowed.shape:
        raise InputError(
            tr(
                "policy must be random, optimal, arrows, or a table of {states} states by "
                "{actions} actions",
                states=world.size,
                actions=len(world.actions),
            )
        )
    table = np.where(world.has_actions[:, None], table, 0)
    is_sound = (table >= 0).all(axis=1) & (np.abs((table * world.allowed).sum(axis=1) - 1) < 1e-6)
    is_sound &= ~(table * ~world.allowed).any(axis=1)
    for state in np.flatnonzero(world.has_actions & ~is_sound)[:1]:
        raise InputError(
            tr(
                "policy in state {state} must be probabilities of its actions that add up to 1",
                state=world.state_label(state),
            )
        )
    return filled_in(world, table)


def policy_text(world: MDP, policy: np.ndarray) -> str:
    """The shortest text from which `given_policy` makes this table."""
    policy = filled_in(world, policy * world.allowed)
    is_random = np.isclose(policy, even_policy(world.allowed), rtol=1e-14, atol=0).all(axis=1)
    if is_random.all():
        return "random"
    if isinstance(world, Map):
        if np.allclose(policy, even_policy(policy > 0), rtol=1e-14, atol=0):
            return mask_to_arrows(world, policy > 0)
        if not np.ptp(rows := policy[world.has_actions], axis=0).any():
            return policy_chances.as_shared(world, rows[0])
    return policy_chances.as_csv(world, policy * ~is_random[:, None])


def is_arrows(text: str) -> bool:
    """Whether it can be nothing but a map of arrows."""
    is_word = text.strip().lower() in ("random", "optimal")
    return not (is_word or "=" in text or policy_chances.is_rows(text))


def refit_policy(world: MDP, text: str) -> str:
    """For a world that an edit has given other states or actions. Chances that no longer fit give
    way to the random policy."""
    if is_arrows(text) and isinstance(world, Map):
        return refit_arrows(world, text)
    try:
        given_policy(world, text)
    except InputError:
        return "random"
    return text


def arrows_to_mask(world: Map, arrows: str) -> Mask:
    """A cell has one arrow, "." for any action, or tied arrows in brackets: "[↑→]"."""
    rows, (height, width) = _cells(arrows), world.shape
    if len(rows) != height or any(len(row) != width for row in rows):
        raise InputError(
            tr(
                "policy must be random, optimal, or {rows} rows of {columns} arrows, not {value}",
                rows=height,
                columns=width,
                value=quoted(arrows),
            )
        )
    known = [action.label for action in world.actions]
    cells = [cell for row in rows for cell in row]
    masks = {}
    for cell in dict.fromkeys(cells):
        if cell != ANY_ACTION and not (cell and set(cell) <= set(known)):
            row, column = divmod(cells.index(cell), width)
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


def mask_to_arrows(world: Map, mask: Mask) -> str:
    arrows = [action.label for action in world.actions]
    mask = mask & world.has_actions[:, None]
    codes = mask @ (1 << np.arange(len(arrows)))
    _, examples, which = np.unique(codes, return_index=True, return_inverse=True)
    texts = ["".join(np.compress(mask[example], arrows)) for example in examples]
    texts = [_written(text if len(text) < len(arrows) else "") for text in texts]
    return "\n".join("".join(texts[i] for i in row) for row in which.reshape(world.shape).tolist())


def refit_arrows(world: Map, arrows: str) -> str:
    """`arrows` cropped or padded to a world of another size, without the moves that it lacks."""
    known, (height, width) = {action.label for action in world.actions}, world.shape
    rows = (_cells(arrows) + [[]] * height)[:height]
    return "\n".join(
        "".join(
            _written("".join(arrow for arrow in cell if arrow in known))
            for cell in (row + [""] * width)[:width]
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
