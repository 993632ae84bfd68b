"""Checks somebody's script by what it did when it ran: every training, and the whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gridlab.checking.causes import cause_of
from gridlab.checking.scripts.doubts import with_declared
from gridlab.checking.scripts.method_names import Meant, check_can_be_checked, named_method
from gridlab.checking.scripts.training import RecordCheck, check_record
from gridlab.checking.updates.wording import with_every_key
from gridlab.checking.verdict import RESULT_TITLES, Verdict
from gridlab.errors import InputError
from gridlab.language import format_number, sentences, tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.setup import Setup
from gridlab.watching.reading import read_record
from gridlab.watching.record import Record
from gridlab.watching.script_run import ScriptRun
from gridlab.watching.trainings import Training, find_trainings
from gridlab.world import MDP

FORGETFUL = 10  # tables in a row that each last for one episode
MOST_LISTED = 10  # trainings


class ScriptCheck:
    """A `world` is required of the script. With `is_marked` so are its rewards, and its γ unless
    another is given. `table` names the script's table, and `hint` is a world that it may be in."""

    def __init__(
        self,
        run: ScriptRun,
        world: MDP | None = None,
        is_marked: bool = False,
        table: str = "",
        hint: MDP | None = None,
        cancelled: Poll = never,
    ) -> None:
        self.run, self._world, self._is_marked = run, world, is_marked and world is not None
        self._table, self._hint, self._cancelled = table, hint, cancelled
        self._records: dict[int, Record] = {}
        self._checks: dict[tuple[int, Setup | None], RecordCheck] = {}

    @cached_property
    @np.errstate(all="ignore")  # a wrong update may overflow
    def trainings(self) -> list[Training]:
        if self.run.problem and self.run.events.is_empty:
            raise InputError(sentences([self.run.problem, tr("No step had been recorded.")]))
        return find_trainings(self.run.events, self._table)

    def check(self, index: int, setup: Setup | None = None) -> RecordCheck:
        """Of one training. With no `setup`, the method is guessed."""
        if (index, setup) not in self._checks:
            self._checks[index, setup] = self._check(index, setup)
        return self._checks[index, setup]

    def judge(self, *asked: Setup) -> tuple[Verdict, int]:
        """The verdict on the whole script, and the training that decides it."""
        checks, meant = list[RecordCheck](), list[Setup | None]()
        for index in range(1 if self._forgets else len(self.trainings)):
            check, setup = self.as_meant(index, asked)
            checks.append(check)
            meant.append(setup)
            if index >= MOST_LISTED and any(it.verdict.result == "wrong" for it in checks):
                break  # the many runs of one experiment would only show the same again
        weights = [(it.verdict.gravity, bool(own)) for it, own in zip(checks, meant, strict=True)]
        index = weights.index(max(weights))
        verdict, missing = checks[index].verdict, [it for it in asked if it not in meant]
        if missing and verdict.ok:
            # A training of that method shows why it does not count.
            spare = [number for number, it in enumerate(meant) if it is None]
            own = [it for it in spare if checks[it].setup.algorithm == missing[0].algorithm]
            index = [*own, *spare, 0][0]
            verdict = self._without(missing[0], verdict)
            verdict = self.check(index, missing[0]).verdict if own else verdict
        if len(checks) > 1:
            text = tr("The script trains {count} times, and the above is of training {number}.")
            verdict = verdict.with_remarks(text.format(count=len(self.trainings), number=index + 1))
            verdict = verdict.with_remarks(*map(self._line, range(MOST_LISTED), checks))
        pairs = zip(self.trainings, checks, strict=False)
        listed = [{"title": training.title, **it.verdict.as_json()} for training, it in pairs]
        return verdict.with_details(trainings=listed), index

    def as_meant(self, index: int, asked: Sequence[Setup]) -> tuple[RecordCheck, Setup | None]:
        """The check of one training, and which method it is meant as. Among several, one that is
        right as another method, or with another γ that the script declares, is meant as none."""
        if not asked or (len(asked) == 1 and (len(self.trainings) == 1 or self._forgets)):
            return self.check(index, *asked), next(iter(asked), None)
        free = self.check(index)
        own = [it for it in asked if it.algorithm == free.setup.algorithm]
        setup = min(own or asked, key=lambda it: self.check(index, it).verdict.gravity)
        best = self.check(index, setup)
        if not (own or best.verdict.ok) and (
            free.verdict.result != "wrong" or self._meant(index).setup
        ):
            return free, None
        for gamma in best.record.declared_values("gamma") * (best.verdict.result == "wrong"):
            if (other := self.check(index, setup.replace(gamma=gamma))).verdict.result != "wrong":
                return other, None
        return best, setup

    @np.errstate(all="ignore")
    def _check(self, index: int, asked: Setup | None) -> RecordCheck:
        training, run, world, setup = self.trainings[index], self.run, self._world, asked
        if setup:
            check_can_be_checked(setup)
        if setup and world and self._is_marked:  # the world that it plays in may have another γ
            setup = setup.replace(gamma=setup.gamma(world))
        if index not in self._records:
            self._records[index] = read_record(training, world, self._hint)
        check = check_record(self._records[index], setup, self._meant(index), self._cancelled)
        record, verdict = check.record, check.verdict
        if self._forgets:
            cause = tr(cause_of("table-forgotten").name)
            headline = tr("Nothing that it learns is kept: {cause}.", cause=cause)
            verdict = Verdict.for_cause("table-forgotten", headline)
        rows = len(record.steps) or int(record.writes["is_update"].sum())
        verdict = with_every_key(verdict, record.world, record.order, rows)
        verdict = with_declared(verdict, record, asked)

        misfit = record.misfit
        for t in record.pays_itself[: self._is_marked and not misfit]:
            paid, own = map(format_number, (record.paid[t], record.steps["reward"][t]))
            misfit = tr("At step {t:,} this world pays {paid}, and the script learns from {own}.")
            misfit = misfit.format(t=t + 1, paid=paid, own=own)
        verdict = verdict.in_another_world(misfit)
        is_broken_off = run.ending in ("cut-short", "running") or training.is_last
        if verdict.ok and run.is_cut_short and is_broken_off:
            headline = tr("Every update so far is right, but the record is cut short.")
            verdict = verdict.doubted(headline)
        verdict = verdict.with_remarks(record.remark, run.problem).with_details(
            algorithm=check.setup.algorithm, table=training.table, script_ending=run.ending
        )
        return check._replace(verdict=verdict)

    def _without(self, missing: Setup, rest: Verdict) -> Verdict:
        headline = tr("No training of the script is {method}.", method=tr(missing.method.title))
        verdict = Verdict.for_cause("method-missing", headline)
        if self.run.is_cut_short or self.run.ending == "full":
            verdict = Verdict.undecided(headline, self.run.problem)
        return replace(verdict, details=rest.details | verdict.details)

    def _meant(self, index: int) -> Meant:
        """A file's name cannot speak for several trainings."""
        file = [Path(self.run.name).stem] * (len(self.trainings) == 1)
        return named_method([*self.trainings[index].names, *file])

    def _line(self, index: int, check: RecordCheck) -> str:
        return tr(
            "Training {number}, {title}, as {method} with γ = {gamma}: {result}.",
            number=index + 1,
            title=self.trainings[index].title,
            method=tr(check.setup.method.title),
            gamma=format_number(check.setup.gamma(check.record.world)),
            result=tr(RESULT_TITLES[check.verdict.result]),
        )

    @cached_property
    def _forgets(self) -> bool:
        first = self.trainings[:FORGETFUL]
        return len(first) == FORGETFUL and all(it.episodes == 1 and not it.plans for it in first)
