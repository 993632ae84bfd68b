"""The actions that an agent can have, in the order in which they are usually numbered."""

from functools import lru_cache
from typing import Literal

from gridlab.language import later
from gridlab.world.mdp import Action

Moves = Literal["four", "king", "king+stay", "line"]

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
