"""How far the numbers in somebody's file may be from the ones in their program."""

import numpy as np

FLOAT32 = 3e-7  # a few roundings' worth
FEWEST_DIGITS, MOST_DIGITS = 3, 8


def rounding_errors(numbers: np.ndarray) -> np.ndarray:
    """For each, half a unit of the last decimal or significant digit that the whole file keeps."""
    sizes = np.abs(np.where(np.isfinite(numbers), numbers, 0)).clip(max=1e100)
    errors = FLOAT32 * sizes
    # Whole numbers are far likelier to be exact, as with α = 1, than to have been rounded.
    if _are_multiples(sizes, 1.0) or not sizes.any():
        return errors
    leading = 10 ** np.floor(np.log10(sizes.clip(min=1e-100)))
    by_decimals = (10.0**-decimals for decimals in range(1, MOST_DIGITS + 1))
    by_digits = (leading / 10**digits for digits in range(FEWEST_DIGITS - 1, MOST_DIGITS))
    decimal, digit = (
        next((unit for unit in units if _are_multiples(sizes, unit)), 0.0)
        for units in (by_decimals, by_digits)
    )
    return errors + np.maximum(decimal, digit) / 2


def are_whole(numbers: np.ndarray) -> bool:
    return _are_multiples(np.abs(numbers[np.isfinite(numbers)]).clip(max=1e100), 1.0)


def _are_multiples(sizes: np.ndarray, unit: np.ndarray | float) -> bool:
    """Also when the rounded numbers were then stored as float32."""
    counts = sizes / unit
    counts = counts[counts < 1e13]  # a double cannot show the last digits of a larger one
    slack = np.minimum(FLOAT32 / 2 * counts, 0.1)
    return bool(np.all(np.abs(counts - counts.round()) <= slack))
