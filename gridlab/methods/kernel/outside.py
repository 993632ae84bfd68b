"""Rules from outside gridlab's own sources, such as a script's or a notebook's.

numba compiles a function once, together with the constants and helpers that it reads. A user may
change any of those between two runs, so such a rule is compiled from a copy, whenever it differs.
"""

import pickle
from collections.abc import Callable, Hashable
from types import CellType, FunctionType, ModuleType
from typing import Any

IsOutside = Callable[[object], bool]


def fingerprint(function: Any, is_outside: IsOutside) -> Hashable:
    """Equal for as long as `function` would compile to the same code."""

    def of(value: Any) -> Hashable:
        if is_outside(value):
            return fingerprint(value, is_outside)
        if isinstance(value, ModuleType):
            inner = _named_by(function, vars(value)).values()
            return tuple(of(it) for it in inner if not isinstance(it, ModuleType))
        return value if callable(value) else pickle.dumps(value)

    read = [*_named_by(function, function.__globals__).values(), *enclosed(function)]
    return function.__code__, function.__defaults__, tuple(map(of, read))


def copied(function: Any, is_outside: IsOutside, register: Callable[[Any], object]) -> Any:
    """`function`, calling new copies of all outside rules, which are handed to `register`."""

    def copy_of(value: Any) -> Any:
        if is_outside(value):
            register(copy := copied(value, is_outside, register))
            return copy
        if isinstance(value, ModuleType):
            rules = {k: v for k, v in _named_by(function, vars(value)).items() if is_outside(v)}
            if rules:
                module = ModuleType(value.__name__)
                vars(module).update(vars(value), **{k: copy_of(v) for k, v in rules.items()})
                return module
        return value

    names = {k: copy_of(v) for k, v in _named_by(function, function.__globals__).items()}
    cells = tuple(CellType(copy_of(value)) for value in enclosed(function))
    code, defaults = function.__code__, function.__defaults__
    return FunctionType(code, function.__globals__ | names, None, defaults, cells)


def enclosed(function: Any) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def _named_by(function: Any, namespace: dict[str, Any]) -> dict[str, Any]:
    return {name: namespace[name] for name in function.__code__.co_names if name in namespace}
