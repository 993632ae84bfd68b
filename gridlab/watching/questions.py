"""What gridlab must ask, where a script leaves it unclear."""

from collections.abc import Sequence

from gridlab.errors import InputError


class TableUnclear(InputError):
    def __init__(self, message: str, names: Sequence[str]) -> None:
        super().__init__(message)
        self.names = list(names)  # to choose from


class WorldUnclear(InputError):
    pass
