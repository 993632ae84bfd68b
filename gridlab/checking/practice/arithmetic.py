"""Reads a typed answer: a number with either decimal mark, or a sum such as −1 + 0.9 × (−2)."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

LONGEST = 150  # characters

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_PLAIN = str.maketrans("−–—×·⋅÷。[]{}【】", "---***/.()()()")
_OPERATIONS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Typed(NamedTuple):
    value: float
    digits: int  # that are significant
    unit: float  # of the last of them; 0 for a sum, which is not rounded


def read_answer(text: str) -> Typed | None:
    """Of "sum = number" it reads the number. Nothing is ever run as Python."""
    if len(text) > LONGEST:
        return None
    plain = _in_plain_signs(text)
    try:
        value = _value(ast.parse(_with_every_product(plain), mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    if not abs(value) < 1e200:
        return None
    if not re.fullmatch(rf"[+-]?\s*{_NUMBER}", plain) or abs(value) < 1e-200:
        return Typed(value, 17, 0)
    number = Decimal("".join(plain.split()))
    # The zeros of 1200 may only fill places, but those of 1.200 count.
    _, digits, exponent = (number if "." in plain else number.normalize()).as_tuple()
    return Typed(value, len(digits), 10.0 ** int(exponent))


def _in_plain_signs(text: str) -> str:
    text = re.sub("([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"^\1", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN).replace("^", "**")
    text = re.sub("(?<!ma)x", "*", text)
    text = re.split("[=≈]", text.rstrip("=≈ "))[-1].strip()
    text = re.sub(r",(?=\d{3}(,\d{3})*\.\d)", "", text)  # as in 1,234.5
    return re.sub(r"(?<![\d)]),(?=\d)|(?<=\d),(?=\d)", ".", text)


def _with_every_product(text: str) -> str:
    """People write 0.9(−2) and 05, which Python's parser would refuse."""
    text = re.sub(_NUMBER, lambda found: f" {float(found[0])!r} ", text)
    return re.sub(r"(?<=[\d)])\s*(?=\(|max)", "*", text).strip()


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(float(number)):
            return number
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(left), _value(right))
        # With one argument, the comma of max(1,2) has been taken for a decimal mark.
        case ast.Call(ast.Name("max"), [_, _, *_] as arguments, []):
            return max(map(_value, arguments))
    raise ValueError("not arithmetic")
