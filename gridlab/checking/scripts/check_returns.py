"""Checks the record of an n-step method or of Monte Carlo."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridlab.checking.scripts.own_rewards import with_own_returns
from gridlab.checking.scripts.return_causes import MONTE_CARLO_MISTAKES, N_STEP_MISTAKES
from gridlab.checking.scripts.return_fitting import (
    GAMMAS,
    MEAN,
    FittedNumbers,
    StepSize,
    fit_numbers,
    redo_with,
)
from gridlab.checking.scripts.return_rules import WHOLE_EPISODE, Redone, ReturnRule, ReturnUpdates
from gridlab.methods.exact import Cancelled
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

CHANGES_FOR_FITTING = 600
CHANGES_FOR_THE_LAG = 2000
LARGEST_N = 128


class Fitted(NamedTuple):
    rule: ReturnRule
    numbers: FittedNumbers
    redone: Redone


@dataclass(frozen=True, eq=False)
class ReturnCheck:
    record: Record
    setup: Setup  # as it was asked for
    correct: Fitted
    # Where that has faults: each cause that explains every update, with its own arithmetic.
    explanations: dict[str, Fitted]
    # Failing that: the first steps with other rewards, if those would make the updates right.
    own_rewards: np.ndarray | None = None


def check_returns(
    record: Record, setup: Setup, fit_gamma: bool, cancelled: Callable[[], bool]
) -> ReturnCheck:
    """α and n are held to a value only where `setup` gives one."""
    if np.isnan(record.initial).any():  # a dictionary's default is nearly always 0
        check = _Search(record.with_default(0.0), setup, fit_gamma, cancelled).check()
        if not check.correct.redone.faults or check.explanations or check.own_rewards is not None:
            return check
    return _Search(record, setup, fit_gamma, cancelled).check()


def likeliest_lag(record: Record) -> int:
    """Counting back from 1, the step whose entry most often changes while an episode goes on."""
    steps, changes = record.steps, record.changes
    is_last = steps["terminated"] | steps["truncated"]
    changes = changes[~is_last[changes["t"] - 1]][:CHANGES_FOR_THE_LAG]
    if not len(changes):
        return WHOLE_EPISODE
    return int(_hits(record, changes).sum(axis=0).argmax()) + 1


def _hits(record: Record, changes: np.ndarray) -> np.ndarray:
    """[change, lag − 1]: whether it is to the entry of the step that lies so far back."""
    rows = changes["t"][:, None] - np.arange(1, LARGEST_N + 1)
    changed = changes["state"] * record.initial.shape[1] + changes["action"]
    return (record.entries[rows.clip(0)] == changed[:, None]) & (rows >= 0)


class _Search:
    def __init__(
        self, record: Record, setup: Setup, fit_gamma: bool, cancelled: Callable[[], bool]
    ) -> None:
        self.record, self.setup, self._cancelled = record, setup, cancelled
        self.beginning = record.beginning(CHANGES_FOR_FITTING)
        self.is_monte_carlo = setup.method.reach == "episode"
        given = setup.given
        is_free = fit_gamma and "gamma" not in given
        self.gammas = GAMMAS if is_free else (setup.gamma(record.world),)
        self.step_size = None
        if given.get("alpha") == "1/n":
            self.step_size = MEAN
        elif "alpha" in given:
            decay = float(given.get("alpha_decay") or 0)
            self.step_size = StepSize(float(given["alpha"] or 0), decay)

    def check(self) -> ReturnCheck:
        allowed = [rule for rule in self._rules() if self._is_as_given(rule)]
        allowed = allowed or [self._rules()[0]._replace(n=int(self.setup["n"] or 1))]
        correct = self._fit(allowed, self.gammas, self.step_size)
        if self._hides_behind_cuts(correct, allowed):
            allowed = [rule for rule in allowed if rule.cuts != "unchecked"]
            correct = self._fit(allowed, self.gammas, self.step_size)
        if not correct.redone.faults:
            return ReturnCheck(self.record, self.setup, correct, self._cut_as_terminal(correct))
        explanations = self._mistakes(allowed)
        # Beside a mistake that explains everything, only a γ that was left out is a likely rival.
        for cause, fitted in self._other_settings((1.0,) if explanations else GAMMAS).items():
            # A free α for each episode can imitate a mistake, and is then the worse explanation.
            if not explanations or fitted.numbers.step_size.by != "episode":
                explanations[cause] = fitted
        if not explanations:
            candidates = (ReturnUpdates(self.beginning, rule) for rule in allowed[:4])
            own_rewards = with_own_returns(candidates, self.gammas)
            return ReturnCheck(self.record, self.setup, correct, {}, own_rewards)
        if len(explanations) == 1:  # the correct sum is shown with the script's own numbers
            gamma, size = next(iter(explanations.values())).numbers
            gammas = self.gammas if len(self.gammas) == 1 else (gamma,)
            correct = self._fit(allowed, gammas, self.step_size or size)
        return ReturnCheck(self.record, self.setup, correct, explanations)

    def _hides_behind_cuts(self, correct: Fitted, allowed: list[ReturnRule]) -> bool:
        """A mistake can keep Monte Carlo from ever ending an episode, and then shows only there."""
        passes_unchecked = correct.rule.cuts == "unchecked" and not correct.redone.faults
        return self.is_monte_carlo and passes_unchecked and bool(self._mistakes(allowed))

    def _rules(self) -> list[ReturnRule]:
        """All that the book allows, the commonest first."""
        if self.is_monte_carlo:
            ways = [
                ReturnRule(WHOLE_EPISODE, visits, is_backward, cuts="ends")
                for visits in ("first", "every")
                for is_backward in (True, False)
            ]
            others = ({"cuts": "skipped"}, {"is_batched": True}, {"cuts": "unchecked"})
            return [*ways, *(way._replace(**other) for other in others for way in ways)]
        estimate = "max" if self.setup.method.estimate == "max" else "sample"
        return [
            ReturnRule(lag - is_late, "every", is_backward, is_late, cuts=cuts, estimate=estimate)
            for lag in self._lags()
            for cuts in ("unchecked", "skipped")
            for is_late in (False, True)[:lag]
            for is_backward in (False, True)
        ]

    def _lags(self) -> list[int]:
        record = self.record
        if (lag := likeliest_lag(record)) != WHOLE_EPISODE:
            return [lag]
        # The table changed only as episodes ended. They were shorter than n, or else there were
        # so few rewards that nothing but their last steps had anything to learn.
        longest = int(np.bincount(record.steps["episode"]).max())
        hits = _hits(record, record.changes[:CHANGES_FOR_THE_LAG])
        reach = int(hits.argmax(axis=1).max(initial=0)) + 1
        shorter = range(reach, min(reach + 3, longest)) if len(record.changes) else ()
        return [max(longest, int(self.setup.given.get("n") or 0)), *shorter]

    def _is_as_given(self, rule: ReturnRule) -> bool:
        given = self.setup.given
        n = 1 if self.setup.method.reach == "step" else given.get("n", rule.n)
        return n == rule.n and given.get("visits", rule.visits) == rule.visits

    def _fit(
        self, rules: Iterable[ReturnRule], gammas: Sequence[float], size: StepSize | None
    ) -> Fitted:
        """The first that explains the whole record, or else the one that holds for longest."""
        tried = []
        for fitted in self._on_the_beginning(rules, gammas, size):
            if not fitted.redone.faults and not (fitted := self._on_all(fitted)).redone.faults:
                return fitted
            tried.append(fitted)
        return self._on_all(max(tried, key=lambda it: (it.redone.first_fault, -it.redone.faults)))

    def _explain(
        self, rules: Iterable[ReturnRule], gammas: Sequence[float], size: StepSize | None
    ) -> Fitted | None:
        promising = (
            it for it in self._on_the_beginning(rules, gammas, size) if not it.redone.faults
        )
        whole = (self._on_all(fitted) for fitted in promising)
        return next(
            (it for it in whole if not it.redone.faults and _checks_enough(it.redone)), None
        )

    def _on_the_beginning(
        self, rules: Iterable[ReturnRule], gammas: Sequence[float], size: StepSize | None
    ) -> Iterator[Fitted]:
        for rule in rules:
            if self._cancelled():
                raise Cancelled
            updates = ReturnUpdates(self.beginning, rule)
            for numbers in fit_numbers(updates, gammas, size):
                # Returns can be saved up only if their mean is taken.
                if not rule.is_batched or numbers.step_size == MEAN:
                    yield Fitted(rule, numbers, redo_with(updates, numbers))

    def _on_all(self, fitted: Fitted) -> Fitted:
        if fitted.redone.updates.record is self.record:
            return fitted
        return fitted._replace(
            redone=redo_with(ReturnUpdates(self.record, fitted.rule), fitted.numbers)
        )

    def _mistakes(self, allowed: list[ReturnRule]) -> dict[str, Fitted]:
        found = {}
        rules = [it for it in allowed if not it.is_batched]
        rules = [
            it for it in rules if it.cuts != ("unchecked" if self.is_monte_carlo else "skipped")
        ]
        for mistake in MONTE_CARLO_MISTAKES if self.is_monte_carlo else N_STEP_MISTAKES:
            mistaken = [rule._replace(mistake=mistake) for rule in rules]
            if fitted := self._explain(mistaken, self.gammas, self.step_size):
                found[mistake] = fitted
        return found

    def _other_settings(self, gammas: Sequence[float]) -> dict[str, Fitted]:
        """A correct rule, but not with what was asked for."""
        is_held = len(self.gammas) == 1 or self.setup.given
        if not is_held or not (fitted := self._explain(self._rules(), gammas, None)):
            return {}
        gamma, size = fitted.numbers
        if not self._is_as_given(fitted.rule):
            return {"another-visits" if self.is_monte_carlo else "another-n": fitted}
        has_other_alpha = self.step_size not in (None, size)
        if gamma in self.gammas:
            return {"alpha-left-out" if size == StepSize(1.0) else "another-alpha": fitted}
        if has_other_alpha:
            return {"another-alpha-and-gamma": fitted}
        return {"gamma-left-out" if gamma == 1 else "another-gamma": fitted}

    def _cut_as_terminal(self, correct: Fitted) -> dict[str, Fitted]:
        """Whether an n-step method, told of each cut, left out a value that mattered."""
        updates = correct.redone.updates
        at_cuts = updates.is_at_cut & (updates.t < len(self.record.steps))
        if self.is_monte_carlo or not self.record.tells_cuts or not at_cuts.any():
            return {}
        if not correct.redone.would_show_an_estimate(correct.numbers.gamma)[at_cuts].any():
            return {}
        rule = correct.rule._replace(cuts="ends")
        fitted = Fitted(
            rule, correct.numbers, redo_with(ReturnUpdates(self.record, rule), correct.numbers)
        )
        return {} if fitted.redone.faults else {"cut-as-terminal": fitted}


def _checks_enough(redone: Redone) -> bool:
    """A rule that leaves nearly everything unchecked explains nothing."""
    return bool(np.mean(redone.updates.is_checked & np.isfinite(redone.new)) > 0.1)


def evidence(redone: Redone) -> int:
    """How many checked updates moved a value, with more in their target than one reward."""
    updates = redone.updates
    moved = np.abs(redone.new - redone.old) > 10 * updates.slack(np.abs(redone.old))
    is_telling = moved & updates.is_checked & ((updates.span > 1) | (updates.estimates != 0))
    return int(is_telling.sum())


def fitted_setup(check: ReturnCheck) -> Setup:
    """With the numbers that the script was found to use."""
    rule, (gamma, size), _ = check.correct
    found: dict[str, object] = {"gamma": gamma, "alpha": "1/n" if size == MEAN else size.alpha}
    if size.decay and size != MEAN:
        found["alpha_decay"] = size.decay
    found |= {"n": min(rule.n, LARGEST_N), "visits": rule.visits}
    keys = check.setup.method.parameters
    return check.setup.replace(**{key: it for key, it in found.items() if key in keys})
