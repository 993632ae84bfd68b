"""What gridlab must ask, where a script leaves it unclear."""

from collections.abc import Sequence

from gridlab.errors import InputError
from gridlab.language import later

KEEP_A_P = later(
    "For a planner, keep the transitions as P[state][action] = [(chance, next state, reward, "
    "done), …], or name its world (--world)."
)


class TableUnclear(InputError):
    def __init__(self, message: str, names: Sequence[str]) -> None:
        super().__init__(message)
        self.names = list(names)  # to choose from


class WorldUnclear(InputError):
    pass
