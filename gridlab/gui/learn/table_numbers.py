"""How many digits the table shows."""

import math
from functools import lru_cache

from gridlab.language import format_number

SIGNIFICANT = 4  # as in the worked update
FEWEST_DECIMALS = 2
WIDEST = "−00.000"  # a column always has room for this


@lru_cache(maxsize=4096)
def row_texts(values: tuple[float, ...], length: int) -> tuple[str, ...]:
    """With the digits that the worked update shows, and more if two entries would read the same.
    Each text has at most `length` characters, counting a sign whether or not it has one."""
    finite = {value for value in values if math.isfinite(value)}
    decimals = min(max(map(_decimals, finite), default=FEWEST_DECIMALS), length - 3)
    telling = (
        more
        for more in range(decimals, length - 2)
        if len({round(value, more) for value in finite}) == len(finite)
    )
    decimals = next(telling, decimals)
    tiny = {it for it in finite if 0 < abs(it) < 10.0 ** (1 - decimals)}  # one digit would be left
    if all(math.isclose(round(it, decimals), it, rel_tol=1e-3) for it in tiny):
        tiny = set()
    return tuple(_fitted(value, decimals, length, value in tiny) for value in values)


def _decimals(value: float) -> int:
    if value == 0:
        return FEWEST_DECIMALS
    decimals = max(SIGNIFICANT - 1 - math.floor(math.log10(abs(value))), FEWEST_DECIMALS)
    return max(len(f"{value:.{decimals}f}".rstrip("0").partition(".")[2]), FEWEST_DECIMALS)


def _fitted(value: float, decimals: int, length: int, is_tiny: bool) -> str:
    if not math.isfinite(value):
        return format_number(value)
    room = length - 1 + (value < 0)
    if not is_tiny and abs(value) < 1e7:
        for shown in range(decimals, -1, -1):
            if len(text := format_number(value, shown)) <= room:
                return text
    for digits in range(SIGNIFICANT - 1, -1, -1):
        mantissa, exponent = f"{value:.{digits}e}".split("e")
        text = f"{float(mantissa):g}e{int(exponent)}".replace("-", "−")
        if len(text) <= length:
            break
    return text
