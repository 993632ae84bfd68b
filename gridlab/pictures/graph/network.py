"""What a graph has to show of a world, before anything has a place."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridlab.language import format_number, tr
from gridlab.world import MDP

# Of the states around one state, a picture has room for so many.
MOST_ACTIONS, MOST_ARROWS, MOST_AFTER, MOST_BEFORE = 10, 18, 8, 3
_MANY_ALIKE = 4  # so many actions with the same outcome share one label


class Arrow(NamedTuple):
    """All the ways in which an action leads to one state."""

    state: int
    chance: float
    text: str


class Dot(NamedTuple):
    state: int
    action: int
    name: str
    arrows: tuple[Arrow, ...]  # the likeliest first


class Node(NamedTuple):
    state: int
    name: str
    is_terminal: bool


class Network(NamedTuple):
    nodes: tuple[Node, ...]  # the starts first
    dots: tuple[Dot, ...]
    is_cut: bool = False  # whether some actions or outcomes of its states are left out


@lru_cache(maxsize=4)
def whole_network(world: MDP) -> Network:
    dots = [_dot(world, *pair) for pair in np.argwhere(world.allowed).tolist()]
    return Network(_nodes(world, [*world.starts.tolist(), *range(world.size)]), _shared(dots))


@lru_cache(maxsize=64)
def network_around(world: MDP, state: int, came_by: tuple[int, int] | None) -> Network:
    """The state, the likeliest of its next states, and a few of those that lead to it.
    `came_by` is a state and an action that must be among these."""
    actions = np.flatnonzero(world.allowed[state]).tolist()
    dots = [_dot(world, state, action) for action in actions[:MOST_ACTIONS]]
    ranked = [(rank, it.state) for dot in dots for rank, it in enumerate(dot.arrows)]
    ranked.sort(key=lambda it: it[0])
    shown = [*dict.fromkeys([state, *(reached for _, reached in ranked)])][: 1 + MOST_AFTER]
    each = MOST_ARROWS // max(len(dots), 1)
    kept = [
        dot._replace(arrows=arrows)
        for dot in dots
        if (arrows := tuple(it for it in dot.arrows[:each] if it.state in shown))
    ]
    is_cut = len(actions) > MOST_ACTIONS or kept != dots
    shown = [state, *(it.state for dot in kept for it in dot.arrows)]

    model = world.dynamics
    rows = np.flatnonzero(model.outcomes["next_state"] == state)
    rows = rows[np.argsort(-model.chances[rows], kind="stable")[:100]]
    pairs = (
        divmod(int(it), len(world.actions))
        for it in model.first_row.searchsorted(rows, "right") - 1
    )
    before: list[int] = []
    for earlier, action in [*filter(None, [came_by]), *pairs]:
        is_new = earlier not in (*shown, *before) and len(before) < MOST_BEFORE
        if is_new or (not before and earlier != state and (earlier, action) == came_by):
            before.append(earlier)
            dot = _dot(world, earlier, action)
            kept.append(dot._replace(arrows=tuple(it for it in dot.arrows if it.state == state)))
    return Network(_nodes(world, [*shown, *before]), _shared(kept), is_cut)


def _nodes(world: MDP, states: list[int]) -> tuple[Node, ...]:
    return tuple(
        Node(state, world.state_label(state), not world.allowed[state].any())
        for state in dict.fromkeys(states)
    )


def _dot(world: MDP, state: int, action: int) -> Dot:
    model = world.dynamics
    rows = model.rows(state, action)
    outcomes, chances = model.outcomes[rows], model.chances[rows]
    deviations = model.deviations[rows] if len(model.deviations) else np.zeros(len(chances))
    ways: dict[int, dict[tuple[float, float], float]] = {}
    columns = outcomes["next_state"], outcomes["reward"], deviations, chances
    for reached, reward, deviation, chance in zip(*(it.tolist() for it in columns), strict=True):
        paid = ways.setdefault(reached, {})
        paid[reward, deviation] = paid.get((reward, deviation), 0) + chance
    arrows = [Arrow(reached, sum(paid.values()), _text(paid)) for reached, paid in ways.items()]
    arrows.sort(key=lambda it: -it.chance)
    return Dot(state, action, world.actions[action].label, tuple(arrows))


def _text(paid: dict[tuple[float, float], float]) -> str:
    """Such as "0.2, +1". A chance of 1 and a reward of 0 go without saying."""
    if len(paid) > 2:
        chance = sum(paid.values())
        mean = sum(reward * share for (reward, _), share in paid.items()) / chance
        return tr("{outcome} on average", outcome=_text({(mean, 0): chance}) or "0")
    texts = []
    for (reward, deviation), chance in paid.items():
        parts = [format_number(float(f"{chance:.3g}"))] * (chance < 1 - 1e-9)
        if reward or deviation or len(paid) > 1:
            spread = f" ± {format_number(deviation)}" if deviation else ""
            parts.append(format_number(float(f"{reward:.4g}"), signed=True) + spread)
        texts.append(", ".join(parts))
    return "; ".join(texts)


def _shared(dots: list[Dot]) -> tuple[Dot, ...]:
    """Of many actions that do the very same, only the last says what that is."""
    shared = []
    for dot in dots:
        alike = [it for it in dots if (it.state, it.arrows) == (dot.state, dot.arrows)]
        if len(alike) >= _MANY_ALIKE:
            is_last = dot is alike[-1]
            arrows = (
                it._replace(
                    text=tr("each: {outcome}", outcome=it.text) if it.text and is_last else ""
                )
                for it in dot.arrows
            )
            dot = dot._replace(arrows=tuple(arrows))
        shared.append(dot)
    return tuple(shared)
