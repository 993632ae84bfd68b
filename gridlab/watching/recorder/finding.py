"""Looks through a script's variables: for its table, its parameters, and a planner's P."""

from __future__ import annotations

import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from numbers import Real
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from . import names
from .tables import DEEPEST, is_array, is_frame

DEEPEST_ATTRIBUTE = 3
MOST_ACTIONS = 9  # in a list that may be one row of Q

_OURS = ("_gridlab_recorder.", "gridlab.watching.")
_PYTHONS_OWN = (os.path.dirname(os.__file__) + os.sep,)  # noqa: PTH120
_HIDDEN = re.compile(r"__\w+__$|_+i*\d*$|_[iod]h$|_gridlab|In$|Out$")


class Variable(NamedTuple):
    depth: int  # of its frame on the stack
    is_global: bool
    path: tuple[str, ...]  # a variable, and then attributes

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def look_up(self, frames: list[FrameType]) -> Any:
        """What this name stands for now."""
        if self.depth >= len(frames):
            return None
        frame = frames[self.depth]
        value = (frame.f_globals if self.is_global else frame.f_locals).get(self.path[0])
        for name in self.path[1:]:
            value = value.get(name) if type(value) is dict else getattr(value, name, None)
        return value

    def names(self, frames: list[FrameType]) -> list[str]:
        """Its own, and that of its owner's class, which may say which method is meant."""
        owner = self._replace(path=self.path[:-1]).look_up(frames) if self.path[1:] else None
        return [self.name, type(owner).__name__]


def is_library(name: str, file: str) -> bool:
    is_installed = re.search(r"[\\/](site|dist)-packages[\\/]", file)
    is_ours = name.lstrip("_").partition(".")[0] in ("gridlab", "gridlab_recorder")
    return bool(is_ours or is_installed or file.startswith(_PYTHONS_OWN))


def script_frames() -> list[FrameType]:
    """The calls that led here, innermost first, as far out as the script or the notebook's cell.
    Nobody may keep them, or the script's files would stay open."""
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith(_OURS) and module != "threading":
            frames.append(frame)
            if module == "__main__" and frame.f_code.co_name == "<module>":
                break
        frame = frame.f_back
    return frames


def place_of(frames: list[FrameType]) -> tuple:
    return tuple([(id(frame.f_code), frame.f_lineno) for frame in frames])


def variables(frames: list[FrameType]) -> Iterator[tuple[Variable, Any]]:
    """All that are in reach, with their values, the nearest first."""
    seen: set[int] = set()
    scopes = [(depth, False, frame.f_locals) for depth, frame in enumerate(frames)]
    scopes += [(depth, True, frame.f_globals) for depth, frame in enumerate(frames)]
    for depth, is_global, scope in {id(it[2]): it for it in scopes}.values():
        waiting: Any = deque(((name,), value) for name, value in list(scope.items()))
        while waiting:
            path, value = waiting.popleft()
            if isinstance(path[-1], str) and not _HIDDEN.match(path[-1]):
                yield Variable(depth, is_global, path), value
                if len(path) <= DEEPEST_ATTRIBUTE and id(value) not in seen:
                    seen.add(id(value))
                    waiting += [((*path, name), it) for name, it in _attributes(value).items()]


def find_tables(frames: list[FrameType], wanted: str) -> list[tuple[int, Variable, Any]]:
    """All that could be the table, each with its rank, the likeliest and nearest first."""
    found = [
        (names.rank(variable.name, wanted), variable, value)
        for variable, value in variables(frames)
        if holds_numbers(value, variable.name)
    ]
    by_object: dict[int, Any] = {}
    for each in sorted(found, key=lambda each: each[0]):
        by_object.setdefault(id(each[2]), each)
    return list(by_object.values())


def holds_numbers(value: Any, name: str) -> bool:
    """In at least two dimensions, unless its name says V. A dictionary may still be empty."""
    fewest = 1 if names.says_v(name) else 2
    if isinstance(value, list) or (is_array(value) and value.ndim):
        fewest += fewest == 1 and len(name) > 2 and len(value) <= MOST_ACTIONS
    if is_array(value):
        return bool(fewest <= value.ndim <= DEEPEST and value.size > 2 and value.dtype.kind in "fi")
    if is_frame(value):
        return names.rank(name) == names.NAMED_Q
    depth, part = 0, value
    while isinstance(part, (dict, list)) and depth < DEEPEST:
        if not part:
            return isinstance(part, dict)
        key = next(iter(part)) if isinstance(part, dict) else 0
        depth += 2 if isinstance(key, tuple) else 1
        part = part[key]
    if is_array(part) and part.dtype.kind in "fi":
        return bool(depth + part.ndim >= fewest)
    return depth >= fewest and is_number(part)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _attributes(value: Any) -> dict[str, Any]:
    """Of the script's own objects, classes and modules, and of its settings and environments."""
    if isinstance(value, ModuleType):
        return dict(vars(value)) if _is_own(value) else {}
    if type(value) is dict:
        is_settings = len(value) < 50 and all(type(key) is str for key in value)
        return {k: it for k, it in value.items() if names.parameter(k)} if is_settings else {}
    kind = value if isinstance(value, type) else type(value)
    module = str(getattr(kind, "__module__", ""))
    if isinstance(value, FunctionType):
        return {}
    found: dict[str, Any] = {}
    if kind is not value and isinstance(getattr(kind, "unwrapped", None), property):
        core = value.unwrapped
        found = {"P": getattr(core, "P", None)} if core is value else {"unwrapped": core}
    if module in ("__main__", "argparse", "types") or _is_own(sys.modules.get(module)):
        slots = {name: getattr(value, name, None) for name in getattr(kind, "__slots__", ())}
        found.update({**vars(kind), **slots, **getattr(value, "__dict__", {})})
    return found


def _is_own(module: ModuleType | None) -> bool:
    about = getattr(module, "__dict__", {})
    return bool(about.get("__file__")) and not is_library(about["__name__"], about["__file__"])
