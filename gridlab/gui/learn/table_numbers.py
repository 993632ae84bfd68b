"""How many digits a table of numbers shows. All its numbers have the same."""

import math

import numpy as np

from gridlab.language import format_number

WIDEST = "−00.000"  # a column always has room for this
SMALLEST_PLAIN, LARGEST_PLAIN = 0.005, 999_999


def decimals_for(values: np.ndarray) -> int | None:
    """Four digits of the largest, with two decimals where they fit. None asks for powers of ten."""
    largest = float(np.abs(values).max(where=np.isfinite(values), initial=0))
    if largest == 0:
        return 2
    if not SMALLEST_PLAIN <= largest <= LARGEST_PLAIN:
        return None
    digits = len(f"{largest:.0f}") if largest >= 1 else 0
    return max(min(max(4 - digits, 2), len(WIDEST) - 2 - digits), 0)


def number_text(value: float, decimals: int | None) -> str:
    if decimals is not None or value == 0 or not math.isfinite(value):
        return format_number(value, decimals)
    mantissa, exponent = f"{value:.1e}".split("e")
    texts = f"{mantissa}e{int(exponent)}", f"{value:.0e}".replace("+", "")
    return texts[len(texts[0]) > len(WIDEST)].replace("-", "−")
