"""Looks through a script's variables for its table."""

from __future__ import annotations

import re
import sys
from collections import deque
from numbers import Real
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from .tables import DEEPEST, MAX_ENTRIES, is_array, is_frame

MOST_TABLES = 6
DEEPEST_ATTRIBUTE = 3
MOST_ACTIONS = 9

# How likely a name is to be the table's, best first.
ASKED_FOR, NAMED_Q, OTHER, UNLIKELY = range(4)

_Q = re.compile(r"\bq(?!u)|\b(state )?action val|\bstate action\b")
_V = re.compile(r"\b(v|vs|u|values?|utilit\w+)\b")
_UNLIKELY = re.compile(
    r"\b(old|prev\w*|last|best|copy|before|history|n|c|e|z|counts?|counter|visit\w*|sums?|returns?"
    r"|rewards?|policy|pi|probs?|traces?|eligibility|model|grid|maze|map|stats|results?|in|out)\b"
)
_OURS = ("_gridlab_recorder.", "gridlab.watching.")
_LIBRARY = re.compile(r"[\\/](site|dist)-packages[\\/]|[\\/][Ll]ib[\\/]")


class Found(NamedTuple):
    source: Any
    depth: int  # of its frame on the stack
    is_global: bool
    path: tuple[str, ...]  # a variable, and then attributes
    rank: int

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def look_up(self, frames: list[FrameType]) -> Any:
        """What this name stands for now."""
        frame = frames[self.depth]
        value = (frame.f_globals if self.is_global else frame.f_locals).get(self.path[0])
        for name in self.path[1:]:
            value = getattr(value, name, None)
        return value

    def names(self, frames: list[FrameType]) -> list[str]:
        """Its own, and that of its owner's class, which may say which method is meant."""
        owner = self._replace(path=self.path[:-1]).look_up(frames) if self.path[1:] else None
        return [self.name, type(owner).__name__]


def script_frames() -> list[FrameType]:
    """The calls that led here, innermost first, as far out as the script or the notebook's cell."""
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if not str(frame.f_globals.get("__name__")).startswith(_OURS):
            frames.append(frame)
            if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") == "__main__":
                break
        frame = frame.f_back
    return frames


def find_tables(frames: list[FrameType], wanted: str) -> list[Found]:
    """All that could be the table, the likeliest and nearest first."""
    found: list[Found] = []
    seen: set[int] = set()
    scopes = [(depth, False, frame.f_locals) for depth, frame in enumerate(frames)]
    scopes += [(depth, True, frame.f_globals) for depth, frame in enumerate(frames)]
    for depth, is_global, variables in scopes:
        waiting: Any = deque(((name,), value) for name, value in list(variables.items()))
        while waiting:
            path, value = waiting.popleft()
            if not isinstance(path[-1], str) or re.match(r"__\w+__$|_+i*\d*$|_[iod]h$", path[-1]):
                continue
            if _holds_numbers(value, _words(path[-1])):
                found.append(Found(value, depth, is_global, path, _rank(path, wanted)))
            elif len(path) <= DEEPEST_ATTRIBUTE and id(value) not in seen:
                seen.add(id(value))
                waiting += [((*path, name), it) for name, it in _attributes(value).items()]
    by_object: dict[int, Found] = {}
    for each in sorted(found, key=lambda each: each.rank):
        by_object.setdefault(id(each.source), each)
    return list(by_object.values())


def worth_watching(found: list[Found]) -> list[Found]:
    return [each for each in found if each.rank == found[0].rank != UNLIKELY][:MOST_TABLES]


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", name).lower().strip()


def _rank(path: tuple[str, ...], wanted: str) -> int:
    if wanted in (path[-1], ".".join(path)):
        return ASKED_FOR
    words = _words(path[-1])
    if _Q.search(words) and not re.search(r"\b(old|prev\w*|best|copy|history|counts?)\b", words):
        return NAMED_Q
    return UNLIKELY if _UNLIKELY.search(words) or "env" in path[:-1] else OTHER


def _holds_numbers(value: Any, words: str) -> bool:
    """In at least two dimensions, unless its name says V. A dictionary may still be empty."""
    fewest = 1 if _V.search(words) and not _Q.search(words) else 2
    if isinstance(value, list) or (is_array(value) and value.ndim):
        fewest += fewest == 1 and len(words) > 2 and len(value) <= MOST_ACTIONS  # one row of Q
    if is_array(value):
        is_shaped = fewest <= value.ndim <= DEEPEST and 2 < value.size <= MAX_ENTRIES
        return is_shaped and value.dtype.kind in "fi"
    if is_frame(value):
        return bool(_Q.search(words))
    depth, part = 0, value
    while isinstance(part, (dict, list)) and depth < DEEPEST:
        if not part:
            return isinstance(part, dict)
        key = next(iter(part)) if isinstance(part, dict) else 0
        depth += 2 if isinstance(key, tuple) else 1
        part = part[key]
    if is_array(part) and part.dtype.kind in "fi":
        return depth + part.ndim >= fewest
    return depth >= fewest and isinstance(part, Real) and not isinstance(part, bool)


def _attributes(value: Any) -> dict[str, Any]:
    """Of the script's own objects, classes and modules."""
    if isinstance(value, ModuleType):
        return dict(vars(value)) if _is_own(value) else {}
    kind = value if isinstance(value, type) else type(value)
    module = str(getattr(kind, "__module__", ""))
    if isinstance(value, FunctionType) or not (
        module == "__main__" or _is_own(sys.modules.get(module))
    ):
        return {}
    slots = {name: getattr(value, name, None) for name in getattr(kind, "__slots__", ())}
    return {**vars(kind), **slots, **getattr(value, "__dict__", {})}


def _is_own(module: ModuleType | None) -> bool:
    about = getattr(module, "__dict__", {})
    is_gridlab = str(about.get("__name__")).lstrip("_").startswith("gridlab")
    return bool(about.get("__file__")) and not is_gridlab and not _LIBRARY.search(about["__file__"])
