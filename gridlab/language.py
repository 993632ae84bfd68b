"""Marks the text that users read, so that the window can translate it without Qt down here."""

import math
from collections.abc import Callable, Iterable

_translate: Callable[[str], str] = str


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(text: str, /, **fields: object) -> str:
    """`text` in the current language, with its `{fields}` filled in."""
    translated = _translate(text)
    return translated.format(**fields) if fields else translated


def later(text: str) -> str:
    """Marks text in a table that is built on import. Whoever shows it calls `tr`."""
    return text


def sentences(texts: Iterable[str]) -> str:
    """One paragraph. A Chinese full stop has its space built in."""
    return " ".join(filter(None, texts)).replace("。 ", "。")


def format_number(value: float, decimals: int | None = None, *, signed: bool = False) -> str:
    """With a true minus, and never "−0". With no `decimals`: up to six digits, no padding."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        digits = "∞"
    elif decimals is None:
        digits = f"{abs(value):.6g}"
    else:
        digits = f"{abs(value):.{decimals}f}" if abs(value) < 1e7 else f"{abs(value):.2g}"
    if "e" in digits:
        mantissa, exponent = digits.split("e")
        digits = f"{mantissa}e{int(exponent)}".replace("-", "−")
    if not digits.strip("0."):
        return digits
    return "−" + digits if value < 0 else "+" + digits if signed else digits
