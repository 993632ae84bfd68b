"""The orders in which other people's code numbers the actions."""

import re
from itertools import permutations

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.world.mdp import MDP

# For each of their numbers, our action.
Order = tuple[int, ...]


def common_orders(world: MDP) -> list[Order]:
    return world.action_orders()


def all_orders(world: MDP) -> list[Order]:
    """The common ones first. King's moves have too many to list the others."""
    common = world.action_orders()
    others = permutations(range(4)) if len(common) > 1 and len(world.actions) == 4 else ()
    return list(dict.fromkeys([*common, *others]))


def order_names(world: MDP, order: Order) -> list[str]:
    return [world.actions[action].name for action in order]


def order_text(world: MDP, order: Order) -> str:
    return tr(", ").join(map(tr, order_names(world, order)))


def parse_order(world: MDP, text: str) -> Order:
    """From "left,down,right,up", "left-down-right-up", "LDRU" or arrows."""
    known: dict[str, int] = {}
    for number, action in enumerate(world.actions):
        known |= dict.fromkeys((action.initials, action.name.lower(), action.label), number)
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
