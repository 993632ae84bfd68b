"""Checks somebody's script by what it did when it ran: every training, and the whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.pile import handed_in_with
from gridlab.checking.scratch import scratch_copy
from gridlab.checking.scripts.declared import with_declared
from gridlab.checking.scripts.method_names import check_can_be_checked, named_method
from gridlab.checking.scripts.training import RecordCheck, check_record, own_reward_steps
from gridlab.checking.verdict import GRAVITY, RESULT_TITLES, Verdict, in_another_world
from gridlab.errors import InputError
from gridlab.language import format_number, sentences, tr
from gridlab.methods.exact.cancelling import Cancelled, Poll, never
from gridlab.methods.setup import Setup
from gridlab.watching.reading import read_record
from gridlab.watching.record import Record
from gridlab.watching.running import check_runnable, run_script
from gridlab.watching.script_run import RECORD_SUFFIX, ScriptRun, read_record_file
from gridlab.watching.trainings import Training, find_trainings
from gridlab.world import MDP

FORGETFUL = 10  # tables in a row that each last for one episode
MOST_LISTED = 10  # trainings


def run_copy(
    path: Path, pile: Path | None, python: str | None, timeout: float, cancelled: Poll
) -> ScriptRun:
    """Runs a scratch copy of a script, with the user's own rights. A record is only read."""
    if path.suffix.lower() == RECORD_SUFFIX:
        return read_record_file(path)
    check_runnable(path, python, timeout)
    with scratch_copy(path, pile and handed_in_with(path, pile)) as copy:
        run = run_script(copy, python, timeout, is_cancelled=cancelled)
    if run.ending == "stopped":
        raise Cancelled
    return run


class ScriptCheck:
    """`table` names the script's table, where that is unclear. `hint` is a world that it may be in.

    A `world` that is passed to a method is required of the script. With `is_marked` so are that
    world's rewards, and its γ unless another is given."""

    def __init__(
        self, run: ScriptRun, table: str = "", hint: MDP | None = None, is_marked: bool = False
    ) -> None:
        self.run, self._table, self._hint, self._is_marked = run, table, hint, is_marked
        self._records: dict[tuple[int, MDP | None], Record] = {}
        self._checks: dict[tuple[int, MDP | None, Setup | None], RecordCheck] = {}

    @cached_property
    @np.errstate(all="ignore")  # a wrong update may overflow
    def trainings(self) -> list[Training]:
        if self.run.problem and self.run.events.is_empty:
            raise InputError(sentences([self.run.problem, tr("No step had been recorded.")]))
        return find_trainings(self.run.events, self._table)

    def check(
        self, index: int, world: MDP | None, setup: Setup | None, cancelled: Poll = never
    ) -> RecordCheck:
        """Of one training. With no `setup`, the method is guessed."""
        if (index, world, setup) not in self._checks:
            with np.errstate(all="ignore"):
                self._checks[index, world, setup] = self._check(index, world, setup, cancelled)
        return self._checks[index, world, setup]

    def judge(
        self, world: MDP | None, asked: Setup | Sequence[Setup] | None, cancelled: Poll = never
    ) -> tuple[Verdict, int]:
        """The verdict on the whole script, and the training that decides it. Each method that is
        asked for must be there."""
        setups = [asked] if isinstance(asked, Setup) else list(asked or ())
        if (len(self.trainings) == 1 and len(setups) < 2) or self._forgets():
            verdict = self.check(0, world, next(iter(setups), None), cancelled).verdict
            return verdict.with_details(trainings=[self._listed(0, verdict)]), 0

        checks, meant = [], []
        for index in range(len(self.trainings)):
            check, setup = self.as_meant(index, world, setups, cancelled)
            checks.append(check)
            meant.append(setup)
            if index >= MOST_LISTED and any(it.verdict.result == "wrong" for it in checks):
                break  # the many runs of one experiment would only show the same again
        indices = range(len(checks))
        verdicts = [it.verdict for it in checks]
        index = max(indices, key=lambda it: (GRAVITY.index(verdicts[it].result), bool(meant[it])))
        verdict = verdicts[index]
        missing = [it for it in setups if it not in meant]
        if missing and verdict.ok:
            verdict, index = self._missing(missing[0], world, checks, meant, cancelled)
        if len(verdicts) > 1:
            lines = [self._line(number, it) for number, it in enumerate(checks[:MOST_LISTED])]
            verdict = verdict.with_remarks(self._which(index), *lines)
        return verdict.with_details(trainings=[*map(self._listed, indices, verdicts)]), index

    def as_meant(
        self, index: int, world: MDP | None, setups: Sequence[Setup], cancelled: Poll = never
    ) -> tuple[RecordCheck, Setup | None]:
        """The check of one training among several, and which of `setups` it is meant as. One that
        is right as another method, or with another γ that the script declares, is meant as none."""
        if not setups:
            return self.check(index, world, None, cancelled), None
        named, _ = named_method(self._names(index)) or (None, "")
        own = [it for it in setups if named and it.algorithm == named.algorithm]
        for setup in own or setups:
            if (check := self.check(index, world, setup, cancelled)).verdict.ok:
                return check, setup
        free = self.check(index, world, None, cancelled) if not own else None
        own = own or [it for it in setups if free and it.algorithm == free.setup.algorithm]
        checks = [(self.check(index, world, it, cancelled), it) for it in own or setups]
        best, setup = min(checks, key=lambda it: GRAVITY.index(it[0].verdict.result))
        if best.verdict.result != "wrong" and (own or best.verdict.ok):
            return best, setup
        if free and not own and (named or free.verdict.result != "wrong"):
            return free, None
        for gamma in {it.value for it in best.record.declared if it.parameter == "gamma"}:
            if 0 <= gamma <= 1 and gamma != best.setup.gamma(best.record.world):
                other = self.check(index, world, setup.replace(gamma=gamma), cancelled)
                if other.verdict.result != "wrong":
                    return other, None
        return best, setup

    def _check(
        self, index: int, world: MDP | None, setup: Setup | None, cancelled: Poll
    ) -> RecordCheck:
        training, asked = self.trainings[index], setup
        if setup:
            check_can_be_checked(setup)
        if (index, world) not in self._records:
            self._records[index, world] = read_record(training, world, self._hint)
        record = self._records[index, world]
        if setup and world and self._is_marked:  # the world that it plays in may have another γ
            setup = setup.replace(gamma=setup.gamma(world))
        check = check_record(record, setup, self._names(index), cancelled)
        verdict, record = with_declared(check.verdict, record, asked), check.record
        verdict = self._forgetful(verdict)

        misfit = record.misfit.text if record.misfit else ""
        if world and self._is_marked and not misfit and len(own := own_reward_steps(record)):
            misfit = tr(
                "At step {t:,} this world pays {paid}, and the script learns from {own}.",
                t=own[0] + 1,
                paid=format_number(record.paid[own[0]]),
                own=format_number(record.steps["reward"][own[0]]),
            )
        verdict = in_another_world(verdict, misfit) if misfit else verdict
        is_broken_off = self.run.ending in ("cut-short", "running") or training.is_last
        if verdict.ok and self.run.is_cut_short and is_broken_off:
            verdict = verdict.doubted(
                tr("Every update so far is right, but the record is cut short.")
            )
        verdict = verdict.with_remarks(*record.remarks, *filter(None, [self.run.problem]))
        return check.saying(
            verdict.with_details(
                algorithm=check.setup.algorithm, table=training.table, script_ending=self.run.ending
            )
        )

    def _missing(
        self,
        setup: Setup,
        world: MDP | None,
        checks: Sequence[RecordCheck],
        meant: Sequence[Setup | None],
        cancelled: Poll,
    ) -> tuple[Verdict, int]:
        """All that is there is right. A training of that method shows why it does not count."""
        spare = [index for index, it in enumerate(meant) if it is None]
        for index in (it for it in spare if checks[it].setup.algorithm == setup.algorithm):
            return self.check(index, world, setup, cancelled).verdict, index
        index, cause = [*spare, 0][0], CAUSES["method-missing"]
        headline = tr("No training of the script is {method}.", method=tr(setup.method.title))
        details = checks[index].verdict.details
        if self.run.is_cut_short or self.run.ending == "full":
            return Verdict("undecided", headline, [self.run.problem], details=details), index
        verdict = Verdict(
            "wrong", headline, [], [], [tr(cause.advice)], "method-missing", cause.name, details
        )
        return verdict.with_details(explanations=[["method-missing"]]), index

    def _names(self, index: int) -> list[str]:
        """Those that may say which method is meant. A file's name cannot speak for several."""
        names = self.trainings[index].names
        return [*names, *[Path(self.run.name).stem] * (len(self.trainings) == 1)]

    def _which(self, index: int) -> str:
        text = tr("The script trains {count} times, and the above is of training {number}.")
        return text.format(count=len(self.trainings), number=index + 1)

    def _line(self, index: int, check: RecordCheck) -> str:
        return tr(
            "Training {number}, {title}, as {method} with γ = {gamma}: {result}.",
            number=index + 1,
            title=self.trainings[index].title,
            method=tr(check.setup.method.title),
            gamma=format_number(check.setup.gamma(check.record.world)),
            result=tr(RESULT_TITLES[check.verdict.result]),
        )

    def _listed(self, index: int, verdict: Verdict) -> dict[str, object]:
        return {"title": self.trainings[index].title, **verdict.as_json()}

    def _forgets(self) -> bool:
        first = self.trainings[:FORGETFUL]
        return len(first) == FORGETFUL and all(it.episodes == 1 and not it.plans for it in first)

    def _forgetful(self, verdict: Verdict) -> Verdict:
        if not self._forgets():
            return verdict
        cause = CAUSES["table-forgotten"]
        headline = tr("Nothing that it learns is kept: {cause}.", cause=tr(cause.name))
        wrong = Verdict(
            "wrong", headline, [], [], [tr(cause.advice)], "table-forgotten", cause.name
        )
        return replace(wrong, details=verdict.details | {"explanations": [["table-forgotten"]]})
