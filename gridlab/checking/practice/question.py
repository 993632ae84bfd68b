"""One number to work out, and the judging of an answer to it."""

import math
from typing import Literal, NamedTuple

from gridlab.checking.practice.arithmetic import read_answer
from gridlab.checking.practice.sums import Slip
from gridlab.language import later, sentences, tr

ENOUGH_DIGITS = 3
ROUGHEST = 0.03  # the share by which an answer with fewer digits may be off
ROUNDED_ON_THE_WAY = 0.005  # what three digits can lose, as a share of the largest number

_LOST_SIGN = later("The size is right, but not the sign.")


class Judgement(NamedTuple):
    result: Literal["right", "wrong", "undecided"]
    message: str


class Question(NamedTuple):
    name: str  # "Target"
    answer: float
    slips: list[Slip]
    size: float  # of the largest number that goes into the answer
    also_right: tuple[float, ...] = ()  # what the numbers give as they are shown, rounded

    def judge(self, text: str) -> Judgement:
        if (typed := read_answer(text)) is None:
            return Judgement("undecided", tr("Type a number, or a sum such as −1 + 0.9 × (−2)."))
        value, tiny = typed.value, 1e-9 * self.size
        nearest = min((self.answer, *self.also_right), key=lambda right: abs(value - right))
        miss, third_digit = abs(value - nearest) - tiny, _last_unit(nearest)
        right = Judgement("right", tr("Right."))
        if miss <= min(typed.unit, third_digit) / 2:
            return right

        fitting = [
            slip
            for slip in (*self.slips, Slip(-self.answer, _LOST_SIGN))
            if abs(value - slip.value) <= min(_reach(typed.unit, slip.value), miss / 2) + tiny
        ]
        is_rough = typed.digits < ENOUGH_DIGITS and miss <= typed.unit / 2
        is_near = miss <= ROUGHEST * abs(nearest)
        if is_rough and (is_near == bool(fitting)):
            return Judgement("undecided", tr("Give another digit or two."))
        if fitting:
            exact = [it for it in fitting if abs(value - it.value) <= tiny] or fitting
            causes = list(dict.fromkeys(tr(slip.sentence) for slip in exact))[:2]
            opening = tr("Not quite. Perhaps one of these:") if causes[1:] else tr("Not quite.")
            return Judgement("wrong", sentences([opening, *causes]))
        is_cut_short = abs(value) < abs(nearest) and miss < third_digit
        if is_rough or is_cut_short or miss <= third_digit / 2:
            return right
        if miss <= ROUNDED_ON_THE_WAY * self.size:
            return Judgement("undecided", tr("Close. Keep more digits on the way."))
        return Judgement("wrong", tr("Not quite, and no usual mistake gives that number."))


def _last_unit(value: float) -> float:
    """Of the last digit that is asked for."""
    return 10.0 ** (math.floor(math.log10(abs(value))) + 1 - ENOUGH_DIGITS) if value else 0.0


def _reach(unit: float, value: float) -> float:
    """How far from `value` an answer may lie and still be taken for it."""
    return max(min(unit / 2, ROUGHEST * abs(value)), 1e-3 * abs(value))
