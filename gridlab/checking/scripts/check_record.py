"""Judges the record of one training, by the checker that suits its method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.guessing import guess_setup
from gridlab.checking.logs.check import LOG_ALGORITHMS, check_log
from gridlab.checking.logs.choices import judge_choices
from gridlab.checking.logs.findings import LogCheck
from gridlab.checking.scripts.check_returns import check_returns, fitted_setup, likeliest_lag
from gridlab.checking.scripts.method_names import (
    CHECKED_ALGORITHMS,
    check_can_be_checked,
    named_method,
)
from gridlab.checking.scripts.own_rewards import own_rewards_verdict, with_own_rewards
from gridlab.checking.scripts.return_rules import WHOLE_EPISODE, Redone
from gridlab.checking.scripts.return_wording import return_verdict
from gridlab.checking.scripts.stray_writes import stray_verdict, strays
from gridlab.checking.verdict import Verdict
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.policies import even_policy, mask_to_arrows
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

_GRAVITY = ("right", "undecided", "wrong")


@dataclass(frozen=True, eq=False)
class RecordCheck:
    record: Record
    setup: Setup  # with the numbers that were fitted
    verdict: Verdict
    # The correct updates: from a one-step method's α for each step, or already worked out.
    correct: np.ndarray | Redone

    @property
    def first_wrong_step(self) -> int | None:
        return (
            self.verdict.details.get("first_wrong_row") if self.verdict.result == "wrong" else None
        )

    def with_remarks(self, *remarks: str) -> "RecordCheck":
        return replace(self, verdict=self.verdict.with_remarks(*remarks))


def check_record(
    record: Record, setup: Setup, fit_gamma: bool = False, cancelled: Poll = never
) -> RecordCheck:
    check_can_be_checked(setup)
    if setup.method.learns_q != record.learns_q:
        text = tr("{method} learns a table of {wanted}, and the script's is not one.")
        wanted = "Q" if setup.method.learns_q else "V"
        raise InputError(text.format(method=tr(setup.method.title), wanted=wanted))
    by = _by_steps if setup.algorithm in LOG_ALGORITHMS else _by_returns
    return by(record, setup, fit_gamma, cancelled)


def check_unnamed(record: Record, names: Sequence[str], cancelled: Poll = never) -> RecordCheck:
    """For a script whose method nobody has stated. Its `names` may; otherwise its updates do."""
    lag = _lag(record)
    named, name = named_method(names) or (None, "")
    if named and record.learns_q and named.algorithm in CHECKED_ALGORITHMS:
        if named.algorithm == "sarsa" and lag > 2:
            named = Setup.of("n-step-sarsa")
        check = check_record(record, named, True, cancelled)
        if check.verdict.result != "wrong":
            return check
        # Expected Sarsa and n-step Sarsa often go by the family's name.
        if named.algorithm == "sarsa":
            other = Setup.of("n-step-sarsa" if lag == 2 else "expected-sarsa")
            if (relative := check_record(record, other, True, cancelled)).verdict.ok:
                return relative
        method = tr(named.method.title)
        return check.with_remarks(
            tr("It was checked as {method}, going by the name {name}.", method=method, name=name)
        )

    check = check_record(record, _likeliest_method(record, lag, cancelled), True, cancelled)
    is_unknown = named is not None and named.algorithm not in CHECKED_ALGORITHMS
    is_unexplained = check.verdict.cause_id in (None, "wrong-entry")
    if check.verdict.result == "wrong" and (is_unknown or is_unexplained):
        return replace(check, verdict=_unrecognised(check, named if is_unknown else None))
    return check.with_remarks(
        tr(
            "The method was guessed from the updates: {method}. If you meant another, choose it "
            "(--algorithm).",
            method=tr(check.setup.method.title),
        )
    )


def _lag(record: Record) -> int:
    """A script that learns only from each episode's last step is not Monte Carlo."""
    lag = likeliest_lag(record)
    return lag if lag == 1 or len(strays(record)) else 1


def _likeliest_method(record: Record, lag: int, cancelled: Poll) -> Setup:
    if not record.learns_q:
        return Setup.of("monte-carlo-prediction" if lag == WHOLE_EPISODE else "td")
    if lag > 1 and stray_verdict(record).cause_id == "wrong-entry":
        return Setup.of("monte-carlo" if lag == WHOLE_EPISODE else "n-step-sarsa")
    guess = guess_setup(
        record.world,
        Setup.of("q-learning"),
        record.steps,
        record.order,
        record.initial,
        tells_cuts=record.tells_cuts,
        trusted=True,
        cancelled=cancelled,
    )
    return Setup.of(guess.algorithm)


def _unrecognised(check: RecordCheck, named: Setup | None) -> Verdict:
    if named:
        headline = tr("gridlab cannot check {method} from a script.", method=tr(named.method.title))
    else:
        headline = tr("The updates fit no method that gridlab can check.")
    advice = tr(
        "It checks Sarsa, Q-learning, Expected Sarsa, n-step Sarsa, n-step TD and on-policy Monte "
        "Carlo. If you meant one of them, choose it (--algorithm) to see the first wrong update."
    )
    return Verdict("undecided", headline, [advice], details={"rows": len(check.record.steps)})


def _by_steps(record: Record, setup: Setup, fit_gamma: bool, cancelled: Poll) -> RecordCheck:
    has_strays = len(strays(record)) > 0
    if has_strays and setup.algorithm != "expected-sarsa" and likeliest_lag(record) == 2:
        # Each update may simply wait until the next step has been taken.
        late = _by_returns(record, setup, fit_gamma, cancelled)
        if late.verdict.result != "wrong" or late.verdict.cause_id:
            return late

    def judged(steps: np.ndarray) -> LogCheck:
        return check_log(
            record.world,
            setup,
            steps,
            record.order,
            record.initial,
            tells_cuts=record.tells_cuts,
            fit_gamma=fit_gamma,
            trusted=True,
            cancelled=cancelled,
        )

    check = judged(record.steps)
    verdict = stray_verdict(record) if has_strays else check.verdict
    if verdict.cause_id == "wrong-entry":
        verdict = _as_another_method(record, setup, verdict, cancelled)
    is_unexplained = check.fault is not None and not check.fault.causes and not has_strays
    if is_unexplained and (mended := with_own_rewards(record, setup)) is not None:
        check = judged(mended)
        chooses_wrongly = check.verdict.result == "wrong" and check.fault is None
        verdict = check.verdict if chooses_wrongly else own_rewards_verdict(record, mended, setup)
    return RecordCheck(record, check.setup, verdict, check.alphas)


def _as_another_method(record: Record, asked: Setup, verdict: Verdict, cancelled: Poll) -> Verdict:
    """Monte Carlo and n-step Sarsa are meant to update other entries than the latest step's."""
    if (lag := likeliest_lag(record)) == 1:
        return verdict
    other = Setup.of("monte-carlo" if lag == WHOLE_EPISODE else "n-step-sarsa")
    if not _by_returns(record, other, True, cancelled).verdict.ok:
        return verdict
    cause = CAUSES["another-method"]
    return replace(
        verdict,
        headline=tr(
            "The updates are those of {method}, not of {asked}.",
            method=tr(other.method.title),
            asked=tr(asked.method.title),
        ),
        conclusion=[tr(cause.advice)],
        cause_id="another-method",
        cause=cause.name,
        details=verdict.details | {"explanations": [["another-method"]]},
    )


def _by_returns(record: Record, setup: Setup, fit_gamma: bool, cancelled: Poll) -> RecordCheck:
    check = check_returns(record, setup, fit_gamma, cancelled)
    record, setup, verdict = check.record, fitted_setup(check), return_verdict(check)
    if "epsilon" in setup.method.parameters:
        choices = judge_choices(_chosen_from(record), record.steps["action"], setup)
        if _GRAVITY.index(choices.result) > _GRAVITY.index(verdict.result):
            verdict = replace(choices.verdict(), details=verdict.details)
        elif verdict.ok:
            verdict = verdict.with_remarks(*choices.sentences)
        if choices.epsilon is not None and "epsilon" not in setup.given:
            setup = setup.replace(epsilon=choices.epsilon)
    if verdict.result != "wrong" and setup.method.starts_anywhere:
        # With exploring starts and no ε, only the greedy choice can be at fault.
        choices = judge_choices(
            _chosen_from(record), record.steps["action"], Setup.of("monte-carlo")
        )
        if choices.cause_id == "takes-worst":
            verdict = replace(choices.verdict(), details=verdict.details)
    if setup.method.is_given_a_policy and "policy" not in setup.given:
        setup, remarks = _with_its_policy(record, setup)
        verdict = verdict.with_remarks(*remarks)
    return RecordCheck(record, setup, verdict, check.correct.redone)


def _with_its_policy(record: Record, setup: Setup) -> tuple[Setup, list[str]]:
    """The random policy, or else an even choice among the actions that the script takes."""
    world = record.world
    counts = np.zeros((world.size, len(world.actions)))
    np.add.at(counts, (record.steps["state"], record.steps["action"]), 1)
    visits = counts.sum(axis=1, keepdims=True)

    def is_even_among(mask: np.ndarray) -> bool:
        expected = visits * even_policy(mask)
        return bool((np.abs(counts - expected) <= 5 * np.sqrt(expected)).all())

    if is_even_among(np.ones(counts.shape, bool)):
        return setup, []
    if is_even_among(taken := (counts > 0) | (visits == 0)):
        return setup.replace(policy=mask_to_arrows(world, taken)), []
    return setup, [tr("The exact answer is the random policy's, and your script follows another.")]


def _chosen_from(record: Record) -> np.ndarray:
    """[step, action]. NaN where it matters whether the choice came before the last updates."""
    columns = record.initial.shape[1]
    entries = record.steps["state"][:, None] * columns + np.arange(columns)
    t = np.arange(len(entries))[:, None]
    later, earlier = (record.values_at(entries, (t - lag).clip(0)) for lag in (0, 1))
    is_same = (later == later.max(axis=1)[:, None]) == (earlier == earlier.max(axis=1)[:, None])
    return np.where(is_same.all(axis=1)[:, None], later, np.nan)
