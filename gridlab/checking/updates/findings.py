"""What the examination of a record's updates finds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridlab.checking.updates.choices import Choices
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.fitting import Terms
from gridlab.checking.updates.replay import Replay, Rule
from gridlab.checking.updates.search import MistakeFit
from gridlab.checking.updates.timing import LARGEST_N
from gridlab.methods.parameters import Value
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup


class Fault(NamedTuple):
    """The first wrong update."""

    t: int  # the step that it follows, which in a log is its row. It counts from 1
    row: int  # among the owed updates, or NONE for a write that is not owed
    entry: int
    write: int  # or NONE if it was never made
    shows_in: str  # the "value" or the "entry"; in a log also "terminated" or "next_action"
    # Each explains every wrong update, by one mistake or by several together. Likeliest first.
    causes: list[tuple[str, ...]]
    wrong_updates: int


@dataclass(frozen=True, eq=False)
class Findings:
    asked: Setup
    replay: Replay
    terms: Terms
    rule: Rule  # the right one, with the numbers that were given or else fit best
    checked: Mask  # for each owed update
    wrong: Mask
    explanations: list[MistakeFit]
    tests: Mask  # the steps of episodes that tested and did not learn
    choices: Choices
    fault: Fault | None
    rivals: list[str]  # mistakes that the record does not rule out

    @property
    def episodes(self) -> Episodes:
        return self.replay.owed.episodes

    def fitted(self, rule: Rule | None = None) -> Setup:
        """With the numbers of `rule`, or of the right one, and ε as the choices show it."""
        setup, epsilon = self.settings(self.asked, rule or self.rule), self.choices.epsilon
        is_known = "epsilon" in setup.given or "epsilon" not in setup.method.parameters
        return setup if is_known or epsilon is None else setup.replace(epsilon=epsilon)

    def settings(self, setup: Setup, rule: Rule) -> Setup:
        """`setup` with the numbers of `rule`. A schedule is given by where it begins."""
        timing, initial = (
            self.replay.owed.timing,
            "random" if np.isnan(rule.initial) else rule.initial,
        )
        is_left_out = rule.form.discount == "left-out" and timing.n == 1
        numbers: dict[str, Value] = {"gamma": 1 if is_left_out else rule.gamma}
        numbers |= {"n": min(timing.n, LARGEST_N), "visits": timing.visits}
        if initial != setup["initial"]:
            numbers["initial"] = initial
        if rule.alpha.follows != "given":
            numbers["alpha"] = "1/n" if rule.alpha.follows == "1/n" else rule.alpha.ends[0] or 1
        if rule.epsilon.follows != "given":
            numbers["epsilon"] = rule.epsilon.ends[0]
        keys = setup.method.parameters
        return setup.replace(**{key: it for key, it in numbers.items() if key in keys})
