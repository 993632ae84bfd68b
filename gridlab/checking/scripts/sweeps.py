"""Judges a planner's script: value iteration, policy evaluation or policy iteration."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.scripts.backups import MISTAKES, Lookahead, Redone
from gridlab.checking.scripts.method_names import PLANNERS
from gridlab.checking.updates.check import ANY_GAMMA
from gridlab.checking.updates.fitting import USUAL_GAMMAS
from gridlab.checking.updates.wording import agreement, blank_details, with_line, wrong_verdict
from gridlab.checking.verdict import Verdict
from gridlab.engine.wording.notation import entry_name
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.policies import Mask, even_policy, given_policy, policy_text
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

Array = np.ndarray

SAMPLE = 20_000  # outcomes, on which a rule is tried first
MOST_TIED = 6  # actions, of which every even choice is tried as the policy
SETTLED = 0.01  # of the largest value: how far from its best action a finished policy may be

# How the actions' values become the state's. The last three are mistakes.
_MIXES = {"value-iteration": "max", "policy-evaluation": "policy", "policy-iteration": "policy"}
_MISTAKEN_MIXES = {
    "max": {"min-for-max": "min", "mean-for-max": "mean", "sum-of-actions": "sum"},
    "policy": {"sum-of-actions": "sum"},
}


class Rule(NamedTuple):
    form: Lookahead
    gamma: float
    mix: str


class Backups(NamedTuple):
    writes: Array  # those that were checked
    correct: Array  # the value that each should have written


def check_sweeps(
    record: Record, asked: Setup | None, named: Setup | None, cancelled: Poll
) -> tuple[Setup, Verdict, Backups]:
    """`named` is the method that the script's own names speak of."""
    meant = asked or (named if named and named.algorithm in PLANNERS else None)
    planner = _Planner(record, asked, cancelled)
    mixes = [_MIXES[meant.algorithm]] if meant else ["max", "policy"]
    if not planner.all.total:
        verdict = Verdict("undecided", tr("The table never changed."))
        rule = Rule(Lookahead(), planner.gammas[0], mixes[0])
    elif fitted := planner.fit(Lookahead(), mixes, planner.gammas):
        rule, verdict = fitted, planner.right(fitted, asked, meant)
    else:
        rule, verdict = planner.wrong(mixes, asked)
    algorithm = meant.algorithm if meant and not verdict.ok else planner.algorithm(rule, asked)
    setup = (asked or Setup.of(algorithm)).switched_to(algorithm).replace(gamma=rule.gamma)
    setup = setup.replace(order="in-place" if rule.form.is_in_place else "synchronous")
    if algorithm == "policy-evaluation" and record.policies and "policy" not in setup.given:
        setup = setup.replace(
            policy=policy_text(record.world, next(iter(record.policies.values())))
        )
    details = blank_details(record.world, record.order, planner.all.total)
    details |= {"checked_rows": len(planner.all.writes)} | verdict.details
    return (
        setup,
        replace(verdict, details=details),
        Backups(planner.all.writes, planner.correct(rule)),
    )


class _Planner:
    def __init__(self, record: Record, asked: Setup | None, cancelled: Poll) -> None:
        self._record, self._cancelled = record, cancelled
        self.all, self._sample = Redone(record), Redone(record, SAMPLE)
        given = asked.given if asked else {}
        declared = [it.value for it in record.declared if it.parameter == "gamma"]
        declared = [it for it in declared if 0 <= it <= 1]
        self._own_gammas = [float(given["gamma"] or 0)] if "gamma" in given else declared
        self.gammas = self._own_gammas or [*USUAL_GAMMAS, *ANY_GAMMA]
        self._is_gamma_asked = "gamma" in given
        self._asked_policy = None
        if asked and asked.algorithm == "policy-evaluation" and "policy" in given:
            self._asked_policy = given_policy(record.world, str(given["policy"]))

    def fit(self, form: Lookahead, mixes: list[str], gammas: list[float]) -> Rule | None:
        for mix, is_in_place in product(mixes, (True, False)):
            stop_if(self._cancelled)
            terms = self._sample.terms(way := form._replace(is_in_place=is_in_place))
            for rule in (Rule(way, gamma, mix) for gamma in gammas):
                if (
                    self._fits(self._sample, rule, terms).any(axis=1).all()
                    and self._holds(rule).all()
                ):
                    return rule
        return None

    def algorithm(self, rule: Rule, asked: Setup | None) -> str:
        if rule.mix == "max":
            return "value-iteration"
        if not self._is_steady(rule):
            return "policy-iteration"
        return asked.algorithm if asked else "policy-evaluation"

    def correct(self, rule: Rule) -> Array:
        """Where the policy is not known, under the one that comes nearest."""
        candidates = self._candidates(self.all, self.all.q(rule.form, rule.gamma), rule.mix)
        misses = np.nan_to_num(np.abs(candidates - self.all.new[:, None]), nan=np.inf)
        return candidates[np.arange(len(misses)), misses.argmin(axis=1)]

    def right(self, rule: Rule, asked: Setup | None, meant: Setup | None) -> Verdict:
        """For backups that all agree with `rule`."""
        setup = Setup.of(self.algorithm(rule, asked))
        way = tr("It updates in place, with γ = {gamma}.")
        if not rule.form.is_in_place:
            way = tr("Each sweep reads the values of the sweep before, with γ = {gamma}.")
        headline = agreement(setup, len(self.all.writes))
        verdict = Verdict("right", headline, [way.format(gamma=format_number(rule.gamma))])
        verdict = verdict.with_details(fitted={"gamma": rule.gamma})
        is_iteration = "policy-iteration" in (setup.algorithm, meant and meant.algorithm)
        if not self.all.terms(rule.form)[1].any():
            reason = tr("No backup read a value other than 0, so wrong code would pass too.")
        elif rule.mix == "policy" and not self._record.policies and self._takes_the_worst(rule):
            reason = tr("Every backup takes the lowest of the actions' values.")
        elif is_iteration and rule.mix == "policy":
            reason = self._unimproved(rule)
        else:
            reason = ""
        if reason := reason or self._skipped(rule):
            return verdict.doubted(tr("Its backups are right, but that is not enough."), reason)
        if asked and asked.algorithm != setup.algorithm:
            return _another_method(setup, asked)
        return verdict

    def wrong(self, mixes: list[str], asked: Setup | None) -> tuple[Rule, Verdict]:
        found = dict(self._explanations(mixes))
        if asked and not found and (other := self.fit(Lookahead(), ["max", "policy"], self.gammas)):
            return other, _another_method(Setup.of(self.algorithm(other, None)), asked)
        if not self._is_gamma_asked and list(found) == ["another-gamma"]:
            return found["another-gamma"], self.right(found["another-gamma"], asked, asked)
        theirs = next(iter(found.values()), None)
        if theirs:
            gamma = self._own_gammas[0] if self._own_gammas else theirs.gamma
            mix = theirs.mix if theirs.mix in mixes else mixes[0]
            rule = Rule(Lookahead(theirs.form.is_in_place), gamma, mix)
        else:  # the one that holds longest
            rules = [
                Rule(Lookahead(way), gamma, mix)
                for way in (True, False)
                for gamma in self.gammas[:11]
                for mix in mixes
            ]
            rule = max(
                rules,
                key=lambda it: np.append(self._fits(self._sample, it).any(axis=1), False).argmin(),
            )
        if doubt := self._doubt(rule, list(found), asked):
            return rule, Verdict(
                "undecided", tr("The backups fit no rule that gridlab can check."), [doubt]
            )

        wrong = ~self._holds(rule)
        row = int(wrong.argmax())
        write = self._record.writes[self.all.writes[row]]
        place = tr("Backup {row}", row=int(write["t"]))
        verdict = wrong_verdict(place, [(it,) for it in found], int(wrong.sum()), len(wrong))
        action = int(write["action"]) if self._record.learns_q else None
        story = tr(
            "It is the update of {entry} in sweep {sweep}.",
            entry=entry_name(self._record.world, int(write["state"]), action),
            sweep=np.searchsorted(self._record.sweeps, self.all.writes[row], side="right"),
        )
        values = {
            "correct_value": float(self.correct(rule)[row]),
            "logged_value": float(write["new"]),
        }
        sums = [
            *zip((tr("Correct"), tr("Yours")), map(format_number, values.values()), strict=True)
        ]
        verdict = replace(verdict, story=[story], sums=sums).with_details(
            first_wrong_row=int(write["t"]), **values
        )
        return rule, with_line(verdict, self._record, int(self.all.writes[row]))

    def _explanations(self, mixes: list[str]) -> Iterator[tuple[str, Rule]]:
        """Any γ is tried only for the right form, since with a free γ many mistakes look alike."""
        gammas, used = self._own_gammas or list(USUAL_GAMMAS), set()
        for cause_id, change in MISTAKES.items():
            if rule := self.fit(Lookahead(**change), mixes, gammas):
                used |= {"gamma"} if "discount" in change else set()
                yield cause_id, rule
        for cause_id, mix in _MISTAKEN_MIXES[mixes[0]].items():
            if rule := self.fit(Lookahead(), [mix], gammas):
                yield cause_id, rule
        if (
            self._own_gammas
            and not used
            and (rule := self.fit(Lookahead(), mixes, [*USUAL_GAMMAS, *ANY_GAMMA]))
        ):
            yield "another-gamma", rule

    def _doubt(self, rule: Rule, causes: list[str], asked: Setup | None) -> str:
        """Why backups that do not fit may still be right."""
        redone, rows = self.all, self.all.rows
        if causes == ["terminal-counted"]:
            ordinary = np.isin(rows["reward"], [0, *np.unique(rows["reward"][~rows["terminated"]])])
            is_paid_once = ordinary[rows["terminated"] & ~redone.is_terminal[rows["state"]]].all()
            values = redone.new[redone.is_terminal[redone.states]]
            if is_paid_once and len(np.unique(values)) <= 3:
                return tr(
                    "Its terminals have values of their own. That is right if those stand for the "
                    "rewards there."
                )
        if causes:
            return ""
        q = redone.q(rule.form, rule.gamma)
        nearest = np.clip(redone.new, np.fmin.reduce(q, axis=1), np.fmax.reduce(q, axis=1))
        may_be_policy = rule.mix == "policy" and redone.matches(nearest[:, None], q).all()
        if asked and (not may_be_policy or self._asked_policy is not None):
            return ""
        if asked:
            return tr("They may follow a policy that gridlab cannot see. Give it (--policy).")
        return tr("Name the method (--algorithm) to see the first backup that differs from it.")

    def _takes_the_worst(self, rule: Rule) -> bool:
        worst, best = (self._holds(rule._replace(mix=it)).all() for it in ("min", "max"))
        return bool(worst and not best and self._asked_policy is None)

    def _holds(self, rule: Rule) -> Mask:
        return np.asarray(self._fits(self.all, rule).any(axis=1))

    def _fits(self, redone: Redone, rule: Rule, terms: tuple[Array, Array] | None = None) -> Mask:
        q = redone.q(rule.form, rule.gamma, terms)
        return redone.matches(self._candidates(redone, q, rule.mix), q)

    def _candidates(self, redone: Redone, q: Array, mix: str) -> Array:
        """[backup, candidate]: the values that a backup may write."""
        known, mean = np.nan_to_num(q), even_policy(redone.offered)
        if self._record.learns_q:  # it has one action, and reads the best of the next state's
            mix = "max"
        if mix != "policy":
            ways = {"max": np.fmax.reduce(q, axis=1), "min": np.fmin.reduce(q, axis=1)}
            ways |= {"sum": known.sum(axis=1), "mean": (known * mean).sum(axis=1)}
            return ways[mix][:, None]
        if self._asked_policy is not None:
            return (known * self._asked_policy[redone.states, : redone.actions]).sum(
                axis=1, keepdims=True
            )
        candidates = [q, (known * mean).sum(axis=1)]
        if redone.actions <= MOST_TIED:
            tied = np.array(
                [it for it in product((0, 1), repeat=redone.actions) if sum(it) > 1]
            ).reshape(-1, redone.actions)
            candidates.append(
                np.where(~redone.offered @ (tied.T > 0), np.nan, known @ even_policy(tied).T)
            )
        if policies := self._record.policies:
            since = np.searchsorted(list(policies), redone.writes, side="right").clip(1) - 1
            chances = np.array(list(policies.values()))[since, redone.states, : redone.actions]
            candidates.append((known * chances).sum(axis=1))
        return np.column_stack(candidates)

    def _is_steady(self, rule: Rule) -> bool:
        """Whether one policy gives all the backups of each state."""
        misses = np.zeros(
            (len(self._record.initial), (fits := self._fits(self.all, rule)).shape[1])
        )
        np.add.at(misses, self.all.states, ~fits)
        if len(self._record.policies) > 1:
            misses = misses[:, :-1]
        return bool((misses == 0).any(axis=1).all())

    def _unimproved(self, rule: Rule) -> str:
        """Policy iteration must end with a policy that takes a best action everywhere."""
        redone, q = self.all, self.all.q(rule.form, rule.gamma)
        best, slack = np.fmax.reduce(q, axis=1), SETTLED * np.abs(redone.new).max()
        backward = np.unique(redone.states[::-1], return_index=True)[1]
        last = len(best) - 1 - backward
        worse = last[best[last] - redone.new[last] > slack]
        if len(worse) and redone.total == len(redone.writes):
            state = self._record.world.state_label(int(redone.states[worse[0]]))
            return tr(
                "It ends with a policy that can still be improved, in state {state}.", state=state
            )
        return ""

    def _skipped(self, rule: Rule) -> str:
        """A state that is led to and has a value to learn, but is never backed up."""
        rows, record = self.all.rows, self._record
        is_written = (
            np.bincount(
                record.writes["state"][record.writes["is_update"]], minlength=len(record.initial)
            )
            > 0
        )
        goes_on = ~rows["terminated"] & (rows["next_state"] != rows["state"]) & (rows["chance"] > 0)
        skipped = np.intersect1d(
            rows["next_state"][goes_on & is_written[rows["state"]]], rows["state"][goes_on]
        )
        for state in skipped[~is_written[skipped]][:1]:
            return tr(
                "State {state} is never backed up.", state=record.world.state_label(int(state))
            )
        return ""


def _another_method(found: Setup, asked: Setup) -> Verdict:
    names = {"method": tr(found.method.title), "asked": tr(asked.method.title)}
    headline, cause = (
        tr("The updates are those of {method}, not of {asked}.", **names),
        CAUSES["another-method"],
    )
    verdict = Verdict("wrong", headline, [], [], [tr(cause.advice)], "another-method", cause.name)
    return verdict.with_details(explanations=[["another-method"]], right_for=found.label)
