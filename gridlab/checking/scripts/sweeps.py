"""Judges a planner's script: value iteration, policy evaluation or policy iteration."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from gridlab.checking.causes import mistakes
from gridlab.checking.grammar import Array, Formula
from gridlab.checking.scripts.backups import Backup, Redone
from gridlab.checking.scripts.doubts import COSTS, OWN_TERMINALS
from gridlab.checking.scripts.method_names import PLANNERS
from gridlab.checking.updates.fitting import ANY_GAMMA, USUAL_GAMMAS
from gridlab.checking.updates.wording import agreement, with_line, wrong_verdict
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.policies import given_policy, policy_text
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

SAMPLE, MOST = 20_000, 2_000_000  # outcomes: on which a rule is tried first, and then at most
SETTLED = 0.01  # of the largest value: how far from its best action a finished policy may be
FEWEST_SWEEPS = 3  # unless fewer were asked for, or the values have settled

_RIGHT = Formula("max"), Formula("policy")


class Backups(NamedTuple):
    writes: Array  # those that were checked
    correct: Array  # the value that each should have written


def check_sweeps(
    record: Record, asked: Setup | None, named: Setup | None, cancelled: Poll
) -> tuple[Setup, Verdict, Backups]:
    """`named` is the method that the script's own names speak of."""
    meant = asked.algorithm if asked else named.algorithm if named else ""
    forms = [_RIGHT[meant != "value-iteration"]] if meant in PLANNERS else _RIGHT
    planner, found = _Planner(record, asked, cancelled), dict[str, Backup]()
    if not (rule := planner.fit(forms, planner.gammas or ANY_GAMMA)):
        found = planner.explanations(forms)
    if list(found) == ["another-gamma"] and not (asked and "gamma" in asked.given):
        rule = found["another-gamma"]
    elif asked and not (rule or found):
        rule = planner.fit(_RIGHT, planner.gammas or ANY_GAMMA)
    if rule:
        algorithm = "value-iteration" if rule.form.estimate == "max" else "policy-iteration"
        is_asked = asked and meant == algorithm
        if algorithm == "policy-iteration" and not is_asked and planner.keeps_its_policy(rule):
            algorithm = "policy-evaluation"
        verdict = planner.right(rule, algorithm, "policy-iteration" in (algorithm, meant))
    else:
        rule, verdict = planner.wrong(forms, found, bool(asked))
        algorithm = "value-iteration" if rule.form.estimate == "max" else "policy-evaluation"
    algorithm = meant if meant in PLANNERS and not verdict.ok else algorithm
    setup = (asked or Setup.of(algorithm)).switched_to(algorithm).replace(gamma=rule.gamma)
    setup = setup.replace(order="in-place" if rule.is_in_place else "synchronous")
    if algorithm != "value-iteration" and record.policies and "policy" not in setup.given:
        first = record.policies[min(record.policies)]
        setup = setup.replace(policy=policy_text(record.world, first))
    backups = Backups(planner.all.writes, planner.all.correct(rule))
    return setup, verdict.with_details(checked_rows=len(backups.writes)), backups


class _Planner:
    def __init__(self, record: Record, asked: Setup | None, cancelled: Poll) -> None:
        self._record, self._cancelled, given = record, cancelled, asked.given if asked else {}
        declared = record.declared_values("gamma")
        self.gammas = [float(given["gamma"] or 0)] if "gamma" in given else declared
        self._policy, self._sweeps = None, given.get("episodes")
        if asked and asked.algorithm == "policy-evaluation" and "policy" in given:
            self._policy = given_policy(record.world, str(given["policy"]))
        self.all, self._sample = (Redone(record, self._policy, it) for it in (MOST, SAMPLE))

    def fit(self, forms: Sequence[Formula], gammas: Sequence[float]) -> Backup | None:
        for form, is_in_place, gamma in product(forms, (True, False), gammas):
            stop_if(self._cancelled)
            rule = Backup(form, gamma, is_in_place)
            if self._sample.holds(rule).all() and self.all.holds(rule).all():
                return rule
        return None

    def explanations(self, forms: Sequence[Formula]) -> dict[str, Backup]:
        """Any γ is tried only for the right form, since with a free γ many mistakes look alike."""
        found = {}
        for cause_id, change in mistakes("sweep", Formula._fields).items():
            if forms[0].estimate == "max" or change.get("estimate", "sum") == "sum":
                ways = [*dict.fromkeys(it._replace(**change) for it in forms)]
                found[cause_id] = self.fit(ways, self.gammas or USUAL_GAMMAS)
        if self.gammas and not any(it and it.form.discount != "times" for it in found.values()):
            found["another-gamma"] = self.fit(forms, ANY_GAMMA)
        return {cause_id: rule for cause_id, rule in found.items() if rule}

    def keeps_its_policy(self, rule: Backup) -> bool:
        """Whether one policy gives all the backups of each state."""
        if self._record.learns_q:
            return len(self._record.policies) < 2
        fits = self.all.matches(rule)[:, : -1 if len(self._record.policies) > 1 else None]
        misses = np.zeros((len(self._record.initial), fits.shape[1]))
        np.add.at(misses, self.all.states, ~fits)
        return bool((misses == 0).any(axis=1).all())

    def right(self, rule: Backup, algorithm: str, improves: bool) -> Verdict:
        """For backups that all agree with `rule`."""
        redone, record, way = self.all, self._record, tr("It updates in place, with γ = {gamma}.")
        if not len(redone.writes):
            return Verdict.undecided(tr("The table never changed."))
        if not rule.is_in_place:
            way = tr("Each sweep reads the values of the sweep before, with γ = {gamma}.")
        headline = agreement(Setup.of(algorithm), len(redone.writes))
        verdict = Verdict("right", headline, [way.format(gamma=format_number(rule.gamma))])
        if algorithm == "value-iteration":
            verdict = verdict.with_remarks(
                tr("The policy that it takes from its values was not checked.")
            )
        last, sweeps = record.writes[record.sweeps[-1] :], len(record.sweeps)
        change, unsettled = np.abs(last["new"] - last["old"])[last["is_update"]].max(), ""
        if change > SETTLED * np.abs(redone.new).max() and sweeps != self._sweeps:
            text = tr("It stopped after sweep {n:,}, in which a value still changed by {change}.")
            unsettled = text.format(n=sweeps, change=format_number(change))
        verdict = verdict.with_details(fitted={"gamma": rule.gamma})

        worst, best = (redone.holds(rule._replace(form=Formula(it))).all() for it in ("min", "max"))
        states = np.flatnonzero(redone.gains(rule) > SETTLED * np.abs(redone.new).max())
        if unsettled and sweeps < FEWEST_SWEEPS:
            reason = unsettled
        elif redone.holds(rule._replace(form=rule.form._replace(state="same"))).all():
            reason = tr("The values hardly differed, so wrong code would pass too.")
        elif worst and not best and not record.policies and self._policy is None:
            reason = tr("Every backup takes the lowest of the actions' values.")
        elif improves and redone.is_whole and len(states):
            reason = tr("It ends with a policy that can still be improved, in state {state}.")
        elif len(states := self._skipped()):
            reason = tr("State {state} is never backed up.")
        else:
            return verdict.with_remarks(unsettled)
        reason = reason.format(state=record.world.state_label(int([*states, 0][0])))
        return verdict.doubted(tr("Its backups are right, but that is not enough."), reason)

    def wrong(
        self, forms: Sequence[Formula], found: dict[str, Backup], is_asked: bool
    ) -> tuple[Backup, Verdict]:
        """With the numbers of the likeliest mistake, or else by the rule that holds longest."""
        redone, record, theirs = self.all, self._record, next(iter(found.values()), None)
        gammas = self.gammas or ([theirs.gamma] if theirs else USUAL_GAMMAS)
        ways = [theirs.is_in_place] if theirs else [True, False]
        forms = [it for it in forms if theirs and it.estimate == theirs.form.estimate] or forms
        rules = map(Backup._make, product(forms, gammas, ways))
        rule = max(rules, key=lambda it: np.append(self._sample.holds(it), False).argmin())
        if doubt := self._doubt(rule, list(found), is_asked):
            headline = tr("The backups fit no rule that gridlab can check.")
            return rule, Verdict.undecided(headline, doubt)

        wrong = ~redone.holds(rule)
        write, correct = int(redone.writes[wrong.argmax()]), redone.correct(rule)[wrong.argmax()]
        t, value = record.writes[["t", "new"]][write].item()
        counts = int(wrong.sum()), len(wrong)
        verdict = wrong_verdict(tr("Backup {row}"), t, [(it,) for it in found], *counts, "sweep")
        entry, sweep = record.entry_name(record.written[write]), np.sum(record.sweeps <= write)
        story = tr("It is the update of {entry} in sweep {sweep}.", entry=entry, sweep=sweep)
        sums = [(tr("Correct"), format_number(correct)), (tr("Yours"), format_number(value))]
        verdict = with_line(replace(verdict, story=[story], sums=sums), record, write)
        return rule, verdict.with_details(correct_value=float(correct), logged_value=value)

    def _doubt(self, rule: Backup, causes: list[str], is_asked: bool) -> str:
        """Why backups that do not fit may still be right."""
        redone, rows = self.all, self.all.rows
        ends = rows["may_end"] & ~redone.is_terminal[rows["state"]]
        is_paid_once = np.isin(rows["reward"][ends], [0, *set(rows["reward"][~rows["may_end"]])])
        values = np.unique(redone.new[redone.is_terminal[redone.states]])
        if causes == ["terminal-counted"] and is_paid_once.all() and len(values) <= 3:
            return tr(OWN_TERMINALS)
        if (
            causes == ["min-for-max"]
            and np.mean(rows["reward"] > 0) > 0.5
            and min(rows["reward"]) >= 0
        ):
            return tr(COSTS)
        misses = redone.new - redone.correct(rule)
        if not causes and len(misses) > 20 and np.ptp(misses) < 1e-4 * abs(misses[0]):
            text = tr("Each is off by {miss}. That is right if you add that to every reward.")
            return text.format(miss=format_number(misses[0]))
        if not causes and not is_asked:
            return tr("Name the method (--algorithm) to see the first backup that differs from it.")
        q = redone.q(rule)
        nearest = np.clip(redone.new, np.fmin.reduce(q, axis=1), np.fmax.reduce(q, axis=1))
        is_open = not causes and rule.form.estimate == "policy" and self._policy is None
        if is_open and redone.matches(rule, nearest[:, None]).all():
            return tr("They may follow a policy that gridlab cannot see. Give it (--policy).")
        return ""

    def _skipped(self) -> Array:
        """The states that are led to and have a value to learn, but are never backed up."""
        rows, writes = self.all.rows, self._record.writes
        written = writes["state"][writes["is_update"]]
        rows = rows[~rows["may_end"] & (rows["reached"] != rows["state"])]
        reached = rows["reached"][np.isin(rows["state"], written)]
        return np.setdiff1d(np.intersect1d(reached, rows["state"]), written)
