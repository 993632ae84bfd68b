"""The names of states and actions, as a script passes them and as people type them."""

import re
from collections.abc import Sequence
from numbers import Integral
from unicodedata import normalize

import numpy as np

from gridlab.world.mdp import Name, written

MAX_NAME = 100  # characters of a text
MAX_PARTS = 16  # of a list

_WHOLE = r"[-+]?[0-9]{1,18}(?:\.0*+)?"
_LIST = re.compile(rf"[(\[]\s*+({_WHOLE}(?:(?:\s*+[,;]\s*+|\s++){_WHOLE})*+)[\s,]*+[)\]]")
_NUMPY = re.compile(r"np\.\w++\(([^()]*+)\)")  # as in the repr of a NumPy number


def as_name(value: object) -> Name | None:
    """Text, a whole number or a list of whole numbers. None for anything else."""
    if isinstance(value, str):
        return str(value) if value.strip() and len(value) <= MAX_NAME else None
    if isinstance(value, list | tuple | np.ndarray):
        parts = [_as_whole(part) for part in value]
        whole = tuple(part for part in parts if part is not None)
        return whole if 0 < len(whole) == len(parts) <= MAX_PARTS else None
    return None if isinstance(value, bool) else _as_whole(value)


def _as_whole(value: object) -> int | None:
    is_whole = isinstance(value, float) and value.is_integer()
    if is_whole or isinstance(value, Integral | np.bool_):
        number = int(value)  # type: ignore[call-overload]
        return number if abs(number) < 10**18 else None
    return None


def typed_name(text: str) -> Name:
    """`5` is the number, `(13, 2, 1)` or `[13, 2, 1]` is the list, and all else is text."""
    text = normalize("NFC", text.strip())
    plain = _NUMPY.sub(r"\1", normalize("NFKC", text)).replace("−", "-")
    if re.fullmatch(_WHOLE, plain):
        return int(plain.partition(".")[0])
    if found := _LIST.fullmatch(plain.replace("True", "1").replace("False", "0")):
        return tuple(int(part.partition(".")[0]) for part in re.findall(_WHOLE, found[1]))
    return text


def loosely(name: Name) -> str:
    """The same for names that differ only by letter case or spaces."""
    return "".join(normalize("NFKC", written(name)).split()).casefold()


class Numbering:
    """Finds a state or an action by its name. Where no name is a number, its number will do."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._numbers = {written(name): number for number, name in enumerate(names)}
        if not any(written(name).lstrip("-").isdigit() for name in names):
            self._numbers |= {str(number): number for number in range(len(names))}
        self._loose: dict[str, int | None] = {}  # None where two names are that alike
        for number, name in enumerate(names):
            if isinstance(name, str):
                self._loose[loosely(name)] = None if loosely(name) in self._loose else number

    def find(self, value: object) -> int | None:
        if isinstance(value, str):
            # An exported table has an apostrophe before what a spreadsheet would run.
            for text in (value, value.removeprefix("'")):
                for spelling in (text, written(typed_name(text))):
                    if spelling in self._numbers:
                        return self._numbers[spelling]
            return self._loose.get(loosely(value))
        return None if (name := as_name(value)) is None else self._numbers.get(written(name))
