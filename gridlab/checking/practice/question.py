"""One number to work out, and the judging of an answer to it."""

import unicodedata
from decimal import Decimal, InvalidOperation
from typing import Literal, NamedTuple

from gridlab.language import sentences, tr

# The numbers that a student works from are shown to four digits.
SHOWN_ERROR = 5e-4
ROUGHEST = 0.03  # the share by which a rounded answer may be off


class Judgement(NamedTuple):
    result: Literal["right", "wrong", "undecided"]
    message: str


class Question(NamedTuple):
    name: str  # "Target"
    answer: float
    mistakes: list[tuple[float, str]]  # where each usual mistake leads, and what to say of it
    size: float  # of the largest number that goes into the answer

    def judge(self, text: str) -> Judgement:
        if (typed := _read(text)) is None:
            return Judgement("undecided", tr("Type a number, such as −1.25."))
        value, slack = float(typed), SHOWN_ERROR * self.size + 1e-12
        # Three digits or more may also have been cut short, and not rounded.
        _, digits, exponent = typed.as_tuple()
        rounding = 10.0 ** min(int(exponent), 0) / 2
        cutting = 2 * rounding if len(digits) > 2 and abs(value) < abs(self.answer) else rounding
        miss = abs(value - self.answer)
        fitting = sorted(
            (it for it in self.mistakes if abs(value - it[0]) <= rounding + slack),
            key=lambda it: abs(value - it[0]) > slack,
        )
        exact = [it for it in fitting if abs(value - it[0]) <= min(slack, miss / 2)]
        if miss <= slack and not exact:
            return Judgement("right", tr("Right."))
        if miss <= cutting + slack and not exact:
            if fitting or miss > ROUGHEST * abs(self.answer):
                return Judgement("undecided", tr("Give another digit or two."))
            return Judgement("right", tr("Right."))
        near = [it for it in fitting if abs(value - it[0]) <= ROUGHEST * abs(it[0])]
        causes = list(dict.fromkeys(sentence for _, sentence in exact or near))[:2]
        if not causes:
            return Judgement("wrong", tr("Not quite, and no usual mistake gives that number."))
        opening = tr("Not quite.") if len(causes) == 1 else tr("Not quite. Perhaps one of these:")
        return Judgement("wrong", sentences([opening, *causes]))


def _read(text: str) -> Decimal | None:
    plain = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–,。", "--..", " "))
    try:
        number = Decimal(plain)
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < 200 else None
