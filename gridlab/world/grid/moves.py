"""The actions that an agent can have, in the order in which they are usually numbered."""

from functools import lru_cache
from typing import Literal

from gridlab.language import later
from gridlab.world.mdp import Action

Moves = Literal["four", "four+stay", "king", "king+stay", "line"]

UP = Action(later("up"), "↑", -1, 0)
RIGHT = Action(later("right"), "→", 0, 1)
DOWN = Action(later("down"), "↓", 1, 0)
LEFT = Action(later("left"), "←", 0, -1)
DIAGONALS = (
    Action(later("up-right"), "↗", -1, 1),
    Action(later("down-right"), "↘", 1, 1),
    Action(later("down-left"), "↙", 1, -1),
    Action(later("up-left"), "↖", -1, -1),
)
STAY = Action(later("stay"), "•", 0, 0)

ACTIONS: dict[Moves, tuple[Action, ...]] = {
    "four": (UP, RIGHT, DOWN, LEFT),
    "four+stay": (UP, RIGHT, DOWN, LEFT, STAY),
    "king": (UP, RIGHT, DOWN, LEFT, *DIAGONALS),
    "king+stay": (UP, RIGHT, DOWN, LEFT, *DIAGONALS, STAY),
    "line": (LEFT, RIGHT),
}
MAX_ACTIONS = len(ACTIONS["king+stay"])

# The order of Gymnasium's FrozenLake.
LAKE_ACTIONS = ("left", "down", "right", "up")


@lru_cache
def numbered(moves: Moves, names: tuple[str, ...] | None) -> tuple[Action, ...]:
    """The actions of `moves` in the order of `names`, or else in the usual one."""
    by_name = {action.name: action for action in ACTIONS[moves]}
    return tuple(by_name[name] for name in names or by_name)


# By the actions' initials.
_KING = ["u r d l ur dr dl ul", "u ur r dr d dl l ul"]
_FOUR = ["u r d l", "l d r u", "u d l r", "u d r l", "l r u d"]
_COMMON_ORDERS = {
    "four": _FOUR,
    "four+stay": [f"{order} s" for order in _FOUR],
    "king": _KING,
    "king+stay": [f"{order} s" for order in _KING],
    "line": ["l r", "r l"],
}


def common_orders(moves: Moves, actions: tuple[Action, ...]) -> list[tuple[int, ...]]:
    """How people's code often numbers `actions`. Their own order comes first."""
    numbers = {action.initials: number for number, action in enumerate(actions)}
    usual = (tuple(numbers[key] for key in order.split()) for order in _COMMON_ORDERS[moves])
    return list(dict.fromkeys([tuple(range(len(numbers))), *usual]))
