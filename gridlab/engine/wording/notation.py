"""How numbers, states and entries are written in an explanation."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridlab.language import format_number
from gridlab.world import MDP

# Marks for the two colours: of the entry that is updated, and of the one that it learns from.
UPDATED, SOURCE = "«»", "‹›"

MOST_LISTED = 9  # actions
MOST_DIGITS = 7  # an error that is smaller still, next to its value, is shown as 0

# A name must not pass for a mark.
_UNMARKED = str.maketrans(UPDATED + SOURCE, "≪≫<>")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class CalculationLine(NamedTuple):
    """One line of a calculation: `expression` = `result`."""

    label: str
    expression: str
    result: str


def number(value: float, digits: int = 4) -> str:
    """With at least `digits` that count, and two decimals at any size."""
    if not 1e-4 <= abs(value) < 1e6:
        return format_number(float(f"{value:.{digits}g}"))
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 2)
    return _trimmed(format_number(value, decimals))


def is_settled(update: np.void) -> bool:
    return bool(abs(update["delta"]) <= 10.0**-MOST_DIGITS * abs(update["old"]))


def value_writer(update: np.void) -> Callable[[float], str]:
    """Writes all the values of one update with the same decimals. There are enough to show that
    the target differs from the old value, and no padding while every value is exact."""
    values = [abs(float(update[name])) for name in ("old", "target", "estimate", "new", "delta")]
    largest, error = max(values[:4]), values[4]
    digits = 4 if is_settled(update) else _digits_to_tell(largest, error)
    if not 1e-4 <= largest < 1e6:
        return lambda value: number(value, digits)
    decimals = max(digits - 1 - math.floor(math.log10(largest)), 2)
    if change := 0 if is_settled(update) else abs(update["new"] - update["old"]):
        decimals = min(max(decimals, 1 - math.floor(math.log10(change))), decimals + 2)
    is_exact = all(abs(value - round(value, decimals)) < 1e-12 * largest for value in values)
    return lambda value: _trimmed(format_number(value, decimals), is_exact)


def shared_writer(values: np.ndarray) -> Callable[[float], str]:
    """Writes each with the decimals that give the largest four digits, padded only if need be."""
    sizes = np.abs(values[np.isfinite(values)])
    if not 1e-4 <= (largest := sizes.max(initial=0)) < 1e6:
        return number
    decimals = max(3 - math.floor(math.log10(largest)), 2)
    is_exact = bool(np.all(np.abs(sizes - sizes.round(decimals)) < 1e-12 * largest))
    return lambda value: _trimmed(format_number(value, decimals), is_exact)


def _digits_to_tell(value: float, error: float) -> int:
    if not (value and error):
        return 4
    return max(4, 2 + math.floor(math.log10(value)) - math.floor(math.log10(error)))


def _trimmed(text: str, is_wanted: bool = True) -> str:
    return text.rstrip("0").rstrip(".") if is_wanted and "e" not in text else text


def factor(value: float, marks: str = "", write: Callable[[float], str] = number) -> str:
    """A number that follows an operator."""
    text = write(value)
    return f"({marked(text, marks)})" if text.startswith("−") else marked(text, marks)


def marked(text: str, marks: str) -> str:
    return f"{marks[0]}{text}{marks[1]}" if marks else text


def raised(exponent: int) -> str:
    return "" if exponent == 1 else str(exponent).translate(_SUPERSCRIPTS)


def lowered(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def cell_name(world: MDP, state: int) -> str:
    return world.state_label(state).translate(_UNMARKED)


def arrow(world: MDP, action: int) -> str:
    return world.actions[action].label.translate(_UNMARKED)


def entry_name(world: MDP, state: int, action: int | None) -> str:
    """Q((0,4), →), or with no action V(0,4)."""
    cell = cell_name(world, state)
    if action is not None:
        return f"Q({cell}, {arrow(world, action)})"
    return f"V{cell}" if isinstance(world.state_names[state], tuple) else f"V({cell})"
