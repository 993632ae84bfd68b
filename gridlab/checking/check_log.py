"""Finds the first wrong row in somebody's step log, and the mistake that made it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gridlab.checking.log_causes import find_cause
from gridlab.checking.log_replay import Calculation, Replay, Rule
from gridlab.engine.log_matching import Matched, match_log
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.world import World
from gridlab.world.action_orders import Order

LOG_ALGORITHMS = ("sarsa", "q-learning", "expected-sarsa")


@dataclass(frozen=True, eq=False)
class Fault:
    row: int  # counts from 1
    step: np.void  # STEP
    landed: int
    taken: int  # the action of the episode's next row, or NONE
    column: Literal["value", "terminated", "next_action"]  # where the mistake shows
    cause: str | None  # a key of log_wording.CAUSES
    correct: Calculation
    theirs: Calculation | None  # as the cause would have it
    rule: Rule | None  # likewise
    wrong_rows: int
    unexplained_rows: int


@dataclass(frozen=True, eq=False)
class LogCheck:
    world: World
    setup: Setup
    order: Order
    rows: int
    checked_rows: int  # the others lack a value, or need one that the log does not give
    table: np.ndarray  # as logged before the wrong row, or at the end; NaN where unwritten
    fault: Fault | None

    @property
    def ok(self) -> bool:
        return self.fault is None


def check_log(
    world: World, setup: Setup, steps: np.ndarray, order: Order | None = None
) -> LogCheck:
    """`steps` is an array of STEP. With no `order`, the moves themselves show which it is."""
    if setup.algorithm not in LOG_ALGORITHMS:
        raise InputError(
            tr(
                "A step log can be checked for {names}, not for {algorithm}",
                names=", ".join(LOG_ALGORITHMS),
                algorithm=setup.algorithm,
            )
        )
    replay = Replay(world, setup, match_log(world, steps, order))
    redone = replay.redo(replay.correct)
    checked = int(np.sum(~np.isnan(redone.new) & ~np.isnan(replay.values)))
    fault = _first_fault(replay, redone.is_wrong)
    if fault is None and not checked:
        raise InputError(
            tr(
                "The steps are possible, but no update can be checked. That needs a column named "
                "value, with Q(S,A) after each update, and a known initial value."
            )
        )
    table = replay.table_before(fault.row - 1 if fault else len(steps), world)
    return LogCheck(world, setup, replay.log.order, len(steps), checked, table, fault)


def _first_fault(replay: Replay, wrong_value: Mask) -> Fault | None:
    log, steps, correct = replay.log, replay.steps, replay.correct
    wrong_flag = steps["terminated"] != log.ends
    announced = (steps["next_action"] != NONE) & ~log.is_last & (correct.estimate == "sample")
    not_taken = announced & (steps["next_action"] != replay.taken)
    is_wrong = wrong_value | wrong_flag | not_taken
    if not is_wrong.any():
        return None
    row = int(is_wrong.argmax())

    column: Literal["value", "terminated", "next_action"]
    cause: str | None
    rule: Rule | None
    if wrong_flag[row]:
        column, cause = "terminated", _flag_cause(log, row)
        rule, left = correct._replace(stops=steps["terminated"]), not_taken
        # The updates show that the code does not act on the flag that it logs.
        if not wrong_value[wrong_flag].any() and replay.redo(rule).is_wrong[wrong_flag].any():
            cause, rule = "flag-only", correct
    elif not wrong_value[row]:
        column, cause, rule, left = "next_action", "drawn-again", correct, wrong_flag
        correct = correct._replace(estimate="taken")
    else:
        suspect = find_cause(replay, wrong_value)
        column, left = "value", wrong_flag | not_taken
        cause, rule = suspect[:2] if suspect else (None, None)

    theirs, unexplained = None, is_wrong
    if rule is not None:
        redone = replay.redo(rule)
        unexplained = (redone.is_wrong & wrong_value) | left
        if np.isfinite(redone.new[row]) and not redone.is_wrong[row]:
            theirs = replay.calculation(rule, row)
    return Fault(
        row + 1,
        steps[row],
        int(log.landed[row]),
        int(replay.taken[row]),
        column,
        cause,
        replay.calculation(correct, row),
        theirs,
        rule,
        int(is_wrong.sum()),
        int(unexplained.sum()),
    )


def _flag_cause(log: Matched, row: int) -> str:
    if log.ends[row]:
        return "terminal-bootstrapped"
    return "fall-as-terminal" if log.fell[row] else "cut-as-terminal"
