"""Judges one training of a script, as the method that was asked for or else the one that it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.scripts.method_names import CHECKED_ALGORITHMS, LEARNERS, named_method
from gridlab.checking.scripts.sweeps import Backups, check_sweeps
from gridlab.checking.updates.check import Examination
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.findings import Findings
from gridlab.checking.updates.own_rewards import fits_other_rewards
from gridlab.checking.updates.timing import WHOLE_EPISODE, likeliest_lag
from gridlab.checking.updates.wording import NO_DETAILS, updates_verdict
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.policies import even_policy, policy_text
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

MOST_LISTED = 5  # rewards of its own
HEAD = 50_000  # steps of a much longer record, which are judged first


@dataclass(frozen=True, eq=False)
class RecordCheck:
    record: Record
    setup: Setup  # with the numbers that were fitted
    verdict: Verdict
    found: Findings | Backups  # the correct updates, beside the script's

    @property
    def first_wrong_step(self) -> int | None:
        return self.verdict.details.get("first_wrong_row")

    def saying(self, verdict: Verdict) -> "RecordCheck":
        return replace(self, verdict=verdict)

    def with_remarks(self, *remarks: str) -> "RecordCheck":
        return self.saying(self.verdict.with_remarks(*remarks))


def check_record(
    record: Record, setup: Setup | None, names: Sequence[str], cancelled: Poll
) -> RecordCheck:
    """With no `setup`, its `names` may tell the method, and otherwise its updates do. γ is fitted
    unless it is given."""
    steps = record.steps
    ends = HEAD + np.flatnonzero(np.diff(steps["episode"][HEAD - 1 : len(steps) // 2]))
    for t in ends[:1].tolist():  # the search for a cause takes long, and the first fault stays
        parts = {name: getattr(record, name)[:t] for name in ("steps", "paid", "landed")}
        head = replace(record, writes=record.writes[record.writes["t"] <= t], **parts)
        check = check_record(head, setup, names, cancelled)
        if check.verdict.result == "wrong" and check.first_wrong_step:
            text = tr("Only the first {t:,} of its {count:,} steps were checked.")
            return check.with_remarks(text.format(t=t, count=len(steps)))
    if setup and not can_be(record, setup):
        check = check_record(record, None, names, cancelled)
        return check.saying(_another_method(check, setup))
    if record.transitions is not None:
        named = named_method(names)
        check = RecordCheck(record, *check_sweeps(record, setup, named and named[0], cancelled))
    else:
        check = _Learner(record, names, cancelled).check(setup)
        if not check.verdict.ok and np.any(record.paid != record.steps["reward"]):
            # The variable that seemed to hold its own reward may have been used for something else.
            steps = record.steps.copy()
            steps["reward"] = record.paid
            paid = _Learner(replace(record, steps=steps), names, cancelled).check(setup)
            check = max(check, paid, key=_standing)
        check = _with_its_policy(check).with_remarks(*_own_rewards(check.record))
    if doubt := record.doubt or record.assumption * (check.verdict.result == "wrong"):
        headline = tr("The record cannot show whether it is right.")
        return check.saying(_undecided(check.verdict, headline, doubt))
    return check.with_remarks(*filter(None, [record.assumption]))


def can_be(record: Record, setup: Setup) -> bool:
    """Whether it is of the method's kind: a planner, or a learner with such a table."""
    if setup.algorithm in LEARNERS:
        return record.transitions is None and setup.method.learns_q == record.learns_q
    return record.transitions is not None


class _Learner:
    def __init__(self, record: Record, names: Sequence[str], cancelled: Poll) -> None:
        self._record, self._names, self._episodes = record, names, Episodes(record)
        self._examined = cache(
            partial(Examination, self._episodes, fits_gamma=True, cancelled=cancelled)
        )

    def check(self, setup: Setup | None) -> RecordCheck:
        if setup:
            check = self._as(self._examined(setup))
            other = self._fitting() if _is_unexplained(check) else None
            if other and other.verdict.ok and other.setup.algorithm != setup.algorithm:
                return check.saying(_another_method(other, setup, check.verdict))
            return self._given_the_doubt(check)

        named, name = named_method(self._names) or (None, "")
        if named and named.algorithm in LEARNERS and can_be(self._record, named):
            return self._as_named(named, name)
        check = self._fitting() or self._best_explained()
        if named and named.algorithm not in CHECKED_ALGORITHMS and not check.verdict.ok:
            headline = tr(
                "gridlab cannot check {method} from a script.", method=tr(named.method.title)
            )
            return check.saying(_unrecognised(check.verdict, headline))
        if _is_unexplained(check := self._given_the_doubt(check)):
            headline = tr("The updates fit no method that gridlab can check.")
            return check.saying(_unrecognised(check.verdict, headline))
        return check.with_remarks(_guessed(check))

    def _freely(self, algorithm: str) -> Examination:
        return self._examined(Setup.of(algorithm))

    def _as(self, examination: Examination, in_pairs: bool = True) -> RecordCheck:
        found = examination.findings(in_pairs)
        return RecordCheck(self._record, found.fitted(), updates_verdict(found), found)

    def _as_named(self, named: Setup, name: str) -> RecordCheck:
        """Expected Sarsa and n-step Sarsa often go by the family's name. And no slip turns a
        method into a wholly other one."""
        examination, is_sarsa = self._freely(named.algorithm), named.algorithm == "sarsa"
        if is_sarsa and examination.has_strays and self._candidates()[-1:] == ["n-step-sarsa"]:
            relative = self._freely("n-step-sarsa")
            examination = examination if relative.has_strays else relative
        check = self._as(examination)
        if check.verdict.result == "wrong" and (other := self._fitting()) and other.verdict.ok:
            is_relative = is_sarsa and other.setup.algorithm == "expected-sarsa"
            if is_relative or _is_unexplained(check):
                return other.with_remarks(_guessed(other))
        text = tr("It was checked as {method}, going by the name {name}.")
        remark = text.format(method=tr(check.setup.method.title), name=name)
        return self._given_the_doubt(check).with_remarks(*[remark] * (not check.verdict.ok))

    def _candidates(self) -> list[str]:
        """The methods that update such entries at such times, the likeliest first."""
        lag = likeliest_lag(self._episodes)
        if not self._record.learns_q:
            return ["td", "monte-carlo-prediction"][:: -1 if lag == WHOLE_EPISODE else 1]
        one_step = ["q-learning", "sarsa", "expected-sarsa"]
        if lag == 1 or self._freely("q-learning").is_prompt:
            return one_step
        if lag == WHOLE_EPISODE:
            return ["monte-carlo", *one_step, "n-step-sarsa"]
        return [*one_step * (lag == 2), "n-step-sarsa"]

    def _fitting(self) -> RecordCheck | None:
        fitting = (self._as(it) for it in map(self._freely, self._candidates()) if it.fitted)
        first = next(fitting, None)
        if first is None or first.verdict.result != "wrong":
            return first
        return next((it for it in fitting if it.verdict.result != "wrong"), first)

    def _best_explained(self) -> RecordCheck:
        """With no cause, the method that holds longest is the likeliest."""
        checks = []
        for in_pairs in (False, True):
            for algorithm in self._candidates():
                examination = self._freely(algorithm)
                is_first = algorithm == self._candidates()[0]
                if is_first or (
                    not examination.has_strays and (examination.is_prompt or not in_pairs)
                ):
                    checks.append(self._as(examination, in_pairs))
            if not _is_unexplained(best := max(checks, key=_standing)):
                break
        return best

    def _given_the_doubt(self, check: RecordCheck) -> RecordCheck:
        """Undecided, where sound code that gridlab cannot follow would leave such a record."""
        found, episodes, verdict = check.found, self._episodes, check.verdict
        if verdict.result != "wrong" or not isinstance(found, Findings) or not found.fault:
            return check
        owed, method = found.replay.owed, tr(check.setup.method.title)
        adds_up = verdict.cause_id == "old-value-kept" and owed.timing.n == WHOLE_EPISODE
        if adds_up and found.explanations[0].rule.alpha.ends == (1, 1):
            headline = tr("This table seems to hold sums of returns, and not their means.")
            advice = tr("gridlab can check only a table of means that is kept up to date.")
            return check.saying(_undecided(verdict, headline, advice))
        if verdict.cause_id == "drawn-again" and _may_be_restarts(found):
            headline = tr("Its updates agree with {method} only if some episodes were cut unseen.")
            advice = tr("Begin each episode with a call of reset, so that gridlab sees it.")
            return check.saying(_undecided(verdict, headline.format(method=method), advice))
        if not _is_unexplained(check):
            return check
        if len(owed.strays):
            met_at = np.full(self._record.initial.size, len(episodes.steps) + 1)
            np.minimum.at(met_at, self._record.entries, np.arange(1, len(episodes.steps) + 1))
            if np.all(
                met_at[self._record.written[owed.strays]] <= self._record.writes["t"][owed.strays]
            ):
                headline = tr(
                    "It also updates earlier steps, which {method} does not.", method=method
                )
                advice = tr("Replay, planning and traces do so. gridlab cannot check those.")
                return check.saying(_undecided(verdict, headline, advice))
        elif self._record.sees_every_write and episodes.is_idle[owed.step[found.wrong]].all():
            headline = tr(
                "Its updates agree with {method}, but some episodes make none.", method=method
            )
            advice = tr("That is right if those are tests. In a test, take only greedy actions.")
            return check.saying(_undecided(verdict, headline, advice))
        elif _counts_anew(found):
            headline = tr("Its α was 1/n until step {t:,}, and then rose.", t=found.fault.t)
            advice = tr("That is right if a new training begins there, with its visits at 0.")
            return check.saying(_undecided(verdict, headline, advice))
        elif fits_other_rewards(found):
            text = tr("The updates agree with {method}, but with other rewards than were seen.")
            advice = tr(
                "If you change a reward on purpose, put the new one in the reward's own variable, "
                "where gridlab sees it."
            )
            return check.saying(_undecided(verdict, text.format(method=method), advice))
        return check


def _is_unexplained(check: RecordCheck) -> bool:
    return check.verdict.result == "wrong" and check.verdict.cause_id in (None, "wrong-entry")


def _may_be_restarts(found: Findings) -> bool:
    """With no reset, an episode that is cut where the next begins seems to go on."""
    owed = found.replay.owed
    steps, begins = owed.episodes.steps, owed.episodes.begin
    reached = steps["next_state"][owed.until[found.wrong] - 1]
    is_rare = 0 < len(reached) < len(steps) / 200
    return is_rare and bool(np.isin(reached, steps["state"][begins]).all())


def _counts_anew(found: Findings) -> bool:
    """Whether 1/n holds for long, and then each update still moves toward its right target."""
    alpha = found.rule.alpha
    higher = found.rule._replace(alpha=alpha._replace(high=np.ones(len(alpha.high))))
    return alpha.follows == "1/n" and int(found.wrong.argmax()) > 100 and found.replay.holds(higher)


def _standing(check: RecordCheck) -> tuple[float, ...]:
    """Higher for the check that accounts better for the updates."""
    found = check.found
    if check.verdict.result != "wrong" or not isinstance(found, Findings) or not found.fault:
        return 2, check.verdict.ok
    if found.explanations:
        return 1, -found.explanations[0].cost
    return not _is_unexplained(check), -9, found.fault.t


def _guessed(check: RecordCheck) -> str:
    return tr(
        "The method was guessed from the updates: {method}. If you meant another, choose it "
        "(--algorithm).",
        method=tr(check.setup.method.title),
    )


def _undecided(verdict: Verdict, headline: str, reason: str) -> Verdict:
    """With nothing left of a verdict that may be false."""
    kept = {key: verdict.details[key] for key in ("action_order", "rows")}
    return Verdict("undecided", headline, [reason], details=NO_DETAILS | kept)


def _unrecognised(verdict: Verdict, headline: str) -> Verdict:
    advice = tr(
        "It checks Sarsa, Q-learning, Expected Sarsa, n-step Sarsa, n-step TD and on-policy Monte "
        "Carlo. If you meant one of them, choose it (--algorithm) to see the first wrong update."
    )
    return _undecided(verdict, headline, advice)


def _another_method(other: RecordCheck, asked: Setup, wrong: Verdict | None = None) -> Verdict:
    """`wrong` is the verdict on it as the method that was asked for, if it could be one."""
    names = {"method": tr(other.setup.method.title), "asked": tr(asked.method.title)}
    if other.verdict.result == "undecided":
        headline = tr("The table that was watched is not one that {asked} learns.", **names)
        return _undecided(other.verdict, headline, tr("If it has another, name it (--table)."))
    cause, details = CAUSES["another-method"], (wrong or other.verdict).details
    headline = tr("The updates are those of {method}, not of {asked}.", **names)
    verdict = Verdict(
        "wrong", headline, [], [], [tr(cause.advice)], "another-method", cause.name, details
    )
    right_for = other.setup.label if other.verdict.ok else None
    return verdict.with_details(explanations=[["another-method"]], right_for=right_for)


def own_reward_steps(record: Record) -> np.ndarray:
    return np.flatnonzero(~np.isclose(record.steps["reward"], record.paid))


def _own_rewards(record: Record) -> list[str]:
    if not len(rows := own_reward_steps(record)):
        return []
    pairs = np.unique(np.c_[record.steps["reward"], record.paid][rows], axis=0)
    texts = [
        tr("{own} in place of {paid}", own=format_number(own), paid=format_number(paid))
        for own, paid in pairs[:MOST_LISTED]
    ]
    if len(pairs) > MOST_LISTED:
        texts.append(tr("and {count:,} more", count=len(pairs) - MOST_LISTED))
    text = tr(
        "It pays itself other rewards than the environment's, and was judged by those: {list}."
    )
    return [text.format(list=tr(", ").join(texts))]


def _with_its_policy(check: RecordCheck) -> RecordCheck:
    """For the exact answer of a prediction: an even choice among all actions, or among those that
    it takes, or else the shares in which it takes them."""
    setup, world, steps = check.setup, check.record.world, check.record.steps
    if not setup.method.is_given_a_policy or "policy" in setup.given or NONE in steps["action"]:
        return check
    counts = np.zeros(world.allowed.shape)
    np.add.at(counts, (steps["state"], steps["action"]), 1)
    for mask in (world.allowed, counts > 0):
        expected = counts.sum(axis=1, keepdims=True) * even_policy(mask)
        if np.all(np.abs(counts - expected) <= 5 * np.sqrt(expected)):
            return replace(check, setup=setup.replace(policy=policy_text(world, 1.0 * mask)))
    return replace(check, setup=setup.replace(policy=policy_text(world, counts)))
