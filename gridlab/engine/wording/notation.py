"""How numbers, cells and entries are written in an explanation."""

import math
from typing import NamedTuple

from gridlab.language import format_number
from gridlab.world.grid import World

# Marks for the two colours: of the entry that is updated, and of the one that it learns from.
UPDATED, SOURCE = "«»", "‹›"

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
    return format_number(value, decimals).rstrip("0").rstrip(".")


def factor(value: float, marks: str = "", digits: int = 4) -> str:
    """A number that follows an operator."""
    text = marked(number(value, digits), marks)
    return f"({text})" if value < 0 else text


def marked(text: str, marks: str) -> str:
    return f"{marks[0]}{text}{marks[1]}" if marks else text


def raised(exponent: int) -> str:
    return "" if exponent == 1 else str(exponent).translate(_SUPERSCRIPTS)


def lowered(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def cell_name(world: World, state: int) -> str:
    return "({},{})".format(*world.cell(state))


def arrow(world: World, action: int) -> str:
    return world.actions[action].label


def entry_name(world: World, state: int, action: int | None) -> str:
    """Q((0,4), →), or with no action V(0,4)."""
    cell = cell_name(world, state)
    return f"V{cell}" if action is None else f"Q({cell}, {arrow(world, action)})"
