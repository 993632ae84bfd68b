"""Numbers that are kind to a person with no calculator, and how a sheet writes them."""

import math
from fractions import Fraction

import numpy as np

from gridlab.engine.wording.notation import CalculationLine
from gridlab.language import format_number

KIND_DECIMALS, MOST_DECIMALS = 3, 7


def partly_learned(values: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Each entry some of the way from 0 to its value, in two digits. Also gives the decimals."""
    known = values[np.isfinite(values) & (values != 0)]
    typical = float(np.quantile(known, 0.5, method="nearest")) if len(known) else 1.0
    largest = np.abs(known).max(initial=abs(typical))
    # Far from a goal the values may be tiny, but two decimals are enough beside its reward.
    decimals = min(1 - _power(abs(typical)), max(2, 1 - _power(largest)))
    typical = math.copysign(max(abs(typical), 10.0 ** (1 - decimals)), typical)
    with np.errstate(divide="ignore", invalid="ignore"):
        table = values * rng.uniform(0.45, 0.85, values.shape)
        is_small = np.abs(table) < 0.2 * abs(typical)
        table = np.where(is_small, table + typical * rng.uniform(0, 0.8, values.shape), table)
        units = 10.0 ** np.maximum(np.floor(np.log10(np.abs(table))) - 1, -decimals)
        table = np.where(np.isfinite(table), ((table / units).round() * units), table)
    decimals = max(decimals, 0)
    return table.round(decimals) + 0.0, decimals


def kind_reward(reward: float) -> float:
    """One that somebody has typed stays as it is."""
    return round(reward, 12) if decimals_of(reward) <= 4 else float(f"{reward:.2g}")


def kind_chances(chances: np.ndarray) -> np.ndarray:
    """As they are, if they are short decimals or simple fractions. Else in hundredths."""
    if all(decimals_of(it) <= KIND_DECIMALS or _fraction(it) for it in chances.tolist()):
        return chances
    return np.diff((chances.cumsum() * 100).round(), prepend=0) / 100


def decimals_of(value: float) -> int:
    """How many it takes to write it exactly; more than MOST_DECIMALS if it goes on."""
    fitting = (it for it in range(MOST_DECIMALS + 1) if _is_close(round(value, it), value))
    return next(fitting, MOST_DECIMALS + 1)


def unkindness(*values: float) -> int:
    return sum(max(decimals_of(value) - KIND_DECIMALS, 0) for value in values)


def written(value: float) -> str:
    if (decimals := decimals_of(value)) <= MOST_DECIMALS:
        return format_number(value, decimals)
    return format_number(float(f"{value:.5g}"))


def written_chance(chance: float) -> str:
    is_long = decimals_of(chance) > KIND_DECIMALS
    return str(_fraction(chance)) if is_long and _fraction(chance) else written(chance)


def term(value: float) -> str:
    """A number that follows an operator."""
    text = written(value)
    return f"({text})" if text.startswith("−") else text


def line(label: str, expression: str, result: float) -> CalculationLine:
    sign = "=" if decimals_of(result) <= MOST_DECIMALS else "≈"
    return CalculationLine(label, expression, f"{sign} {written(result)}")


def _fraction(value: float) -> Fraction | None:
    fraction = Fraction(value).limit_denominator(60)
    return fraction if _is_close(float(fraction), value) else None


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-13)


def _power(size: float) -> int:
    return math.floor(math.log10(size))
