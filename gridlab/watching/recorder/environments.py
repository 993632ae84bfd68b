"""Reads what an environment returns, and what it tells about its world."""

from __future__ import annotations

import re
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

from .stream import plain

MOST_STATES_TOLD = 4096

_POSITION = re.compile(r"^_?s$|state|pos|loc|cell|obs", re.IGNORECASE)
_FIXED = re.compile(r"start|init|goal|last|prev|termin|end|^n|num|space", re.IGNORECASE)


def is_step_result(result: Any) -> bool:
    """An agent may have a method called `step` too."""
    if not isinstance(result, (tuple, list)) or not 2 <= len(result) <= 5:
        return False
    return isinstance(result[0], Real) or isinstance(result[1], Real)


def has_reward_first(result: Any) -> bool:
    first, second = result[:2]
    if not isinstance(second, Real):
        return True
    is_no_state = isinstance(first, Real) and (first < 0 or not isinstance(first, Integral))
    return is_no_state and isinstance(second, Integral) and int(second) >= 0


def has_two_flags(result: Any) -> bool:
    return len(result) == 5 or (len(result) == 4 and type(result[3]).__name__.startswith("bool"))


def first_state(result: Any) -> Any:
    """From what `reset` returns, with or without Gymnasium's `info`."""
    has_info = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
    return plain(result[0] if has_info else result)


def core(env: Any) -> Any:
    return getattr(env, "unwrapped", env)


def positions(env: Any) -> dict[str, Any]:
    """The attributes in which it may keep the agent's state."""
    attributes = getattr(core(env), "__dict__", {})
    return {
        name: plain(value)
        for name, value in attributes.items()
        if _POSITION.search(name) and not _FIXED.search(name)
    }


def describe(env: Any, result: Any) -> dict[str, Any]:
    """Whatever it tells, in the ways of Gymnasium's grids and of gridlab's."""
    inner = core(env)
    told: dict[str, Any] = {"name": type(inner).__name__, "tells_cuts": has_two_flags(result)}
    with suppress(Exception):
        told["world"] = inner.world.model_dump(mode="json", exclude_defaults=True)
        return told
    with suppress(Exception):
        told["lake"] = [b"".join(row).decode() for row in inner.desc.tolist()]
    with suppress(Exception):
        if len(inner.P) <= MOST_STATES_TOLD:
            told["transitions"] = [
                [int(state), int(action), float(chance), int(reached), float(reward), bool(ends)]
                for state in range(len(inner.P))
                for action in range(len(inner.P[state]))
                for chance, reached, reward, ends in inner.P[state][action]
            ]
    return told
