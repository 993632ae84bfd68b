"""What each usual mistake makes of one update, to name a wrong answer that was worked by hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridlab.checking import grammar
from gridlab.checking.grammar import Formula, Updates
from gridlab.language import later, tr
from gridlab.methods.records import NONE

_MAX = later("You used the best next action, as Q-learning does.")
_SAMPLE = later("You used the action that is taken next, as Sarsa does.")
_EXPECTED = later("You used the mean under the policy, as Expected Sarsa does.")

# The mistakes that a person can make in a single update.
SENTENCES = {
    "max-for-sample": _MAX,
    "max-for-expected": _MAX,
    "sample-for-max": _SAMPLE,
    "sample-for-expected": _SAMPLE,
    "expected-for-max": _EXPECTED,
    "expected-for-sample": _EXPECTED,
    "terminal-bootstrapped": later("You counted a value for the terminal, which is worth 0."),
    "gamma-left-out": later("You left out γ."),
    "alpha-left-out": later("You left out α, and went all the way to the target."),
    "old-value-kept": later("You did not take the old value away from the target."),
    "future-left-out": later("You used the reward alone, without the value of the next state."),
    "same-action": later("You used the action just taken, in the next state."),
    "same-state": later("You read the values of the state that was left, not of the next one."),
    "lowest-value": later("You used the lowest of the next values."),
    "mean-value": later("You used the plain mean of the next values."),
    "sum-of-values": later("You added up the next values."),
    "assigned-not-added": later("That is the change. It is still to be added to the old value."),
    "error-reversed": later("You moved away from the target: the error is target − old value."),
    "old-value-added": later("You added the old value in the bracket, where it is taken away."),
    "old-value-outside": later("You took α of the target, and left out the old value."),
    "bracket-lost": later("You multiplied only the reward by α, not the whole bracket."),
    "weights-swapped": later("You gave α to the old value, and 1 − α to the target."),
    "future-subtracted": later("You took the next value away, where it is added."),
    "reward-discounted": later("You discounted the reward too."),
    "gamma-on-reward": later("You discounted the reward, and not the next value."),
    "reward-left-out": later("You left out the reward."),
    "reward-negated": later("You reversed the reward's sign."),
}


class Numbers(NamedTuple):
    """For a table of V, each row has one item, and both actions are 0."""

    reward: float
    gamma: float
    alpha: float
    old: float
    next_values: Sequence[float] | np.ndarray  # Q(S′,·)
    values: Sequence[float] | np.ndarray  # Q(S,·)
    action: int
    next_action: int  # or NONE
    terminal: bool
    estimate: str  # the method's: "max", "sample" or "expected"
    next_chances: Sequence[float] | np.ndarray | None = None  # of each action in S′


class Slip(NamedTuple):
    cause_id: str
    target: float  # the right one, where only the new value is mistaken
    new: float
    sentence: str


def slips(numbers: Numbers) -> list[Slip]:
    """Those that change the answer, likeliest first. Several may give the same numbers."""
    right = Formula(numbers.estimate)
    answer, found = work_out(right, numbers), []
    for mistake in grammar.mistakes(numbers.estimate):
        if mistake.cause_id in SENTENCES:
            theirs = work_out(mistake.made_in(right), numbers)
            if np.isfinite(theirs).all() and not np.allclose(theirs, answer, 1e-12, 1e-12):
                found.append(Slip(mistake.cause_id, *theirs, tr(SENTENCES[mistake.cause_id])))
    return found


def work_out(form: Formula, numbers: Numbers) -> tuple[float, float]:
    """The target and the new value. Both are NaN if they need a number that is not given."""
    count, terminal = len(numbers.values), np.array([numbers.terminal])
    offered, reward = np.ones((count, 1), bool), np.array([numbers.reward], float)
    updates = Updates(
        old=np.array([numbers.old], float),
        reward=reward,
        total=reward,
        next_values=np.array(numbers.next_values, float)[:count, None],
        values=np.array(numbers.values, float)[:, None],
        next_offered=offered,
        offered=offered,
        action=np.array([numbers.action]),
        next_action=np.array([max(numbers.next_action, NONE)]),
        numbering=np.arange(count),
        is_terminal=terminal,
        is_fall=np.array([False]),
        is_last=terminal,
    )
    choice = grammar.choice_of(form, updates)
    if form.estimate == "expected" and numbers.next_chances is not None:
        estimate = np.array(numbers.next_chances, float)[:count] @ choice.q
    else:
        estimate = grammar.ESTIMATES[form.estimate](choice, np.nan)
    terms = grammar.target_terms(form, updates, numbers.gamma, estimate)
    new = grammar.new_values(form, updates, numbers.alpha, terms)
    return float((terms[0] + terms[1])[0]), float(new[0])
