"""What the check of a step log finds."""

from dataclasses import dataclass

import numpy as np

from gridlab.checking.logs.choices import Choices
from gridlab.checking.logs.fitting import Terms
from gridlab.checking.logs.replay import Calculation, Replay, Rule
from gridlab.checking.logs.search import MistakeFit
from gridlab.checking.verdict import Verdict
from gridlab.methods.parameters import Value
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
from gridlab.world.action_orders import Order
from gridlab.world.grid import World


@dataclass(frozen=True, eq=False)
class Fault:
    """The first wrong row."""

    row: int  # counts from 1
    step: np.void  # STEP
    landed: int
    taken: int  # the action of the episode's next row, or NONE
    column: str  # where the mistake shows: value, terminated or next_action
    # Each explains every wrong row, by one mistake or by several together. Likeliest first.
    causes: list[tuple[str, ...]]
    correct: Calculation
    theirs: Calculation | None  # as the likeliest cause would have it
    wrong_rows: int


@dataclass(frozen=True, eq=False)
class Findings:
    replay: Replay
    terms: Terms
    rule: Rule  # the right one, with the numbers that were given or else fit best
    checked_rows: int
    explanations: list[MistakeFit]
    tests: Mask  # the rows of episodes that tested and did not learn
    choices: Choices
    fault: Fault | None
    rivals: list[str]  # mistakes that the log does not rule out

    def fitted(self, setup: Setup, rule: Rule) -> Setup:
        """`setup` with the numbers of `rule`, and ε as the choices show it."""
        setup, epsilon = self.settings(setup, rule), self.choices.epsilon
        is_known = "epsilon" in setup.given or epsilon is None
        return setup if is_known else setup.replace(epsilon=epsilon)

    @staticmethod
    def settings(setup: Setup, rule: Rule) -> Setup:
        """`setup` with the numbers of `rule`. A schedule is given by where it begins."""
        initial = "random" if np.isnan(rule.initial) else rule.initial
        numbers: dict[str, Value] = {"gamma": 1 if rule.form.discount == "left-out" else rule.gamma}
        if initial != setup["initial"]:
            numbers["initial"] = initial
        if rule.alpha.follows != "given":
            numbers["alpha"] = "1/n" if rule.alpha.follows == "1/n" else rule.alpha.ends[0]
        if rule.epsilon.follows != "given":
            numbers["epsilon"] = rule.epsilon.ends[0]
        return setup.replace(**numbers)


@dataclass(frozen=True, eq=False)
class LogCheck:
    world: World  # the one that was given, or the near variant in which the log was made
    setup: Setup  # with the numbers that were fitted
    order: Order
    verdict: Verdict
    table: np.ndarray  # as logged before the wrong row, or at the end; NaN where unwritten
    initial: float  # NaN where it is random
    alphas: np.ndarray  # for each row
    fault: Fault | None = None
    explanation: MistakeFit | None = None  # the likeliest
