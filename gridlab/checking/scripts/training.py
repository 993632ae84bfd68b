"""Judges one training of a script, as the method that was asked for or else the one that it is."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridlab.checking.scripts.doubts import sound_after_all, with_steady_rewards
from gridlab.checking.scripts.method_names import CHECKED_ALGORITHMS, LEARNERS, PLANNERS, Meant
from gridlab.checking.scripts.sweeps import Backups, check_sweeps
from gridlab.checking.updates.check import Examination, Findings, likeliest_method
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.timing import WHOLE_EPISODE, likeliest_lag
from gridlab.checking.updates.wording import updates_verdict
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

MOST_LISTED = 5  # rewards of its own
HEAD = 50_000  # steps of a much longer record, which are judged first


class RecordCheck(NamedTuple):
    record: Record
    setup: Setup  # with the numbers that were fitted
    verdict: Verdict
    found: Findings | Backups  # the correct updates, beside the script's


def check_record(record: Record, asked: Setup | None, meant: Meant, poll: Poll) -> RecordCheck:
    """With none `asked`, the script's names may tell the method, and otherwise its updates do. γ is
    fitted unless it is given."""
    if len(record.steps) > 2 * HEAD:
        # The search for a cause takes long, and the first fault stays the first.
        parts = {name: getattr(record, name)[:HEAD] for name in ("steps", "paid", "landed")}
        head = replace(record, writes=record.writes[record.writes["t"] <= HEAD], **parts)
        check = check_record(head, asked, meant, poll)
        if check.verdict.details.get("first_wrong_row", HEAD) < HEAD:
            text = tr("Only the first {t:,} of its {count:,} steps were checked.")
            remark = text.format(t=HEAD, count=len(record.steps))
            return check._replace(verdict=check.verdict.with_remarks(remark))

    fitting = asked if asked and _can_be(record, asked) else None
    if record.transitions is not None:
        setup, verdict, backups = check_sweeps(record, fitting, meant.setup, poll)
        check = RecordCheck(record, setup, verdict, backups)
    else:
        check = _of_learner(record, fitting, meant, poll)
    verdict = check.verdict
    if asked and asked.algorithm != check.setup.algorithm:
        verdict = _another_method(check, asked)
    if doubt := record.doubt or record.assumption * (verdict.result == "wrong"):
        verdict = Verdict.undecided(tr("The record cannot show whether it is right."), doubt)
    return check._replace(verdict=verdict.with_remarks(record.assumption * (not doubt)))


def _can_be(record: Record, setup: Setup) -> bool:
    """Whether it is of the method's kind: a planner, or a learner with such a table."""
    if record.transitions is not None:
        return setup.algorithm in PLANNERS
    return setup.algorithm in LEARNERS and setup.method.learns_q == record.learns_q


def _of_learner(record: Record, asked: Setup | None, meant: Meant, poll: Poll) -> RecordCheck:
    named = meant.setup if meant.setup and _can_be(record, meant.setup) else None
    found = _examined(record, asked, named, poll)
    if (found.fault or found.rivals) and np.any(record.paid != record.steps["reward"]):
        # The variable that seemed to hold its own reward may have been used for something else.
        steps = record.steps.copy()
        steps["reward"] = record.paid
        paid = _examined(replace(record, steps=steps), asked, named, poll)
        found = max(found, paid, key=lambda it: it.standing)
    record, setup, doubt = found.episodes.record, found.fitted(), sound_after_all(found)
    verdict = doubt or with_steady_rewards(updates_verdict(found), record)
    method = tr(setup.method.title)
    if not (doubt or found.is_explained or record.has_sure_rows):
        headline = tr("The record cannot show whether it is right.")
        advice = tr("gridlab may have misread which row stands for which state. Index it by state.")
        verdict = doubt = Verdict.undecided(headline, advice)
    is_unknown = meant.setup and meant.setup.algorithm not in CHECKED_ALGORITHMS
    if named and not asked and named.algorithm == setup.algorithm:
        text = tr("It was checked as {method}, going by the name {name}.")
        remark = "" if verdict.ok else text.format(method=method, name=meant.name)
        verdict = verdict.with_remarks(remark)
    elif meant.setup and is_unknown and not (asked or verdict.ok):
        text = tr("gridlab cannot check {method} from a script.")
        verdict = _unrecognised(text.format(method=tr(meant.setup.method.title)))
    elif not (asked or named or doubt or found.is_explained):
        verdict = _unrecognised(tr("The updates fit no method that gridlab can check."))
    elif not asked:
        text = tr(
            "The method was guessed from the updates: {method}. If you meant another, choose it "
            "(--algorithm)."
        )
        verdict = verdict.with_remarks(text.format(method=method))
    return RecordCheck(record, setup, verdict.with_remarks(_own_rewards(record)), found)


def _examined(record: Record, asked: Setup | None, named: Setup | None, poll: Poll) -> Findings:
    """Expected Sarsa and n-step Sarsa often go by the family's name. And no slip turns a method
    into a wholly other one, so what no mistake explains may be right as another."""
    episodes = Episodes(record)
    free = {it: Examination(episodes, Setup.of(it), True, poll) for it in _candidates(episodes)}
    if not (setup := asked or named):
        return likeliest_method([*free.values()])
    is_family = not asked and setup.algorithm == "sarsa"
    relatives = [it for name, it in free.items() if is_family and name.endswith("-sarsa")]
    found = likeliest_method([Examination(episodes, setup, True, poll), *relatives])
    others = (it for name, it in free.items() if name != setup.algorithm and not found.is_explained)
    rights = (it.findings() for it in others if it.fitted)
    return next((it for it in rights if updates_verdict(it).ok), found)


def _candidates(episodes: Episodes) -> list[str]:
    """The methods that update such entries at such times, the likeliest first."""
    lag, one_step = likeliest_lag(episodes), ["q-learning", "sarsa", "expected-sarsa"]
    if not episodes.record.learns_q:
        return ["td", "monte-carlo-prediction"][:: -1 if lag == WHOLE_EPISODE else 1]
    record, changes = episodes.record, episodes.changes
    if lag == 1 or np.all(record.written[changes] == record.entries[episodes.times[changes] - 1]):
        return one_step
    if lag == WHOLE_EPISODE:
        return ["monte-carlo", *one_step, "n-step-sarsa"]
    return [*one_step * (lag == 2), "n-step-sarsa"]


def _unrecognised(headline: str) -> Verdict:
    advice = tr(
        "It checks Sarsa, Q-learning, Expected Sarsa, n-step Sarsa, n-step TD and on-policy Monte "
        "Carlo. If you meant one of them, choose it (--algorithm) to see the first wrong update."
    )
    return Verdict.undecided(headline, advice)


def _another_method(other: RecordCheck, asked: Setup) -> Verdict:
    names = {"method": tr(other.setup.method.title), "asked": tr(asked.method.title)}
    if other.verdict.result == "undecided":
        headline = tr("The table that was watched is not one that {asked} learns.", **names)
        return Verdict.undecided(headline, tr("If it has another, name it (--table)."))
    headline = tr("The updates are those of {method}, not of {asked}.", **names)
    right_for = other.setup.label if other.verdict.ok else None
    return Verdict.for_cause("another-method", headline).with_details(right_for=right_for)


def _own_rewards(record: Record) -> str:
    pairs = np.unique(np.c_[record.steps["reward"], record.paid][record.pays_itself], axis=0)
    texts = [
        tr("{own} in place of {paid}", own=format_number(own), paid=format_number(paid))
        for own, paid in pairs[:MOST_LISTED]
    ]
    texts += [tr("and {count:,} more", count=len(pairs) - MOST_LISTED)] * (len(pairs) > MOST_LISTED)
    text = tr(
        "It pays itself other rewards than the environment's, and was judged by those: {list}."
    )
    return text.format(list=tr(", ").join(texts)) if texts else ""
