"""The orders in which other people's code numbers the actions."""

from __future__ import annotations

import re
from itertools import permutations
from typing import TYPE_CHECKING

from gridlab.errors import InputError, quoted
from gridlab.language import tr

if TYPE_CHECKING:
    from gridlab.world.grid.model import World

# For each of their numbers, our action.
Order = tuple[int, ...]

# By the actions' initials.
_KING = ["u r d l ur dr dl ul", "u ur r dr d dl l ul"]
_COMMON = {
    "four": ["u r d l", "l d r u", "u d l r", "u d r l", "l r u d"],
    "king": _KING,
    "king+stay": [f"{order} s" for order in _KING],
    "line": ["l r", "r l"],
}


def common_orders(world: World) -> list[Order]:
    """The world's own first."""
    numbers = {action.initials: number for number, action in enumerate(world.actions)}
    usual = (tuple(numbers[it] for it in order.split()) for order in _COMMON[world.moves])
    return list(dict.fromkeys([tuple(range(len(numbers))), *usual]))


def all_orders(world: World) -> list[Order]:
    """The common ones first. King's moves have too many to list the others."""
    others = permutations(range(4)) if world.moves == "four" else ()
    return list(dict.fromkeys([*common_orders(world), *others]))


def order_names(world: World, order: Order) -> list[str]:
    return [world.actions[action].name for action in order]


def order_text(world: World, order: Order) -> str:
    return tr(", ").join(map(tr, order_names(world, order)))


def parse_order(world: World, text: str) -> Order:
    """From "left,down,right,up", "left-down-right-up", "LDRU" or arrows."""
    known: dict[str, int] = {}
    for number, action in enumerate(world.actions):
        known |= dict.fromkeys((action.name, action.initials, action.label), number)
    plain = text.strip().lower()
    for parts in (re.split(r"[,;\s]+", plain), plain.split("-"), list(plain)):
        order = tuple(known.get(part, -1) for part in parts)
        if sorted(order) == list(range(len(world.actions))):
            return order
    raise InputError(
        tr(
            "order must name each action once, as in {example}, not {value}",
            example=",".join(action.name for action in world.actions),
            value=quoted(text),
        )
    )
