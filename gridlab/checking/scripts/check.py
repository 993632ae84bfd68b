"""Checks somebody's script by what it did when it ran."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.pile import handed_in_with
from gridlab.checking.scratch import scratch_copy
from gridlab.checking.scripts.check_record import (
    RecordCheck,
    check_record,
    check_unnamed,
)
from gridlab.checking.scripts.method_names import check_can_be_checked, named_method
from gridlab.checking.verdict import Verdict
from gridlab.errors import InputError
from gridlab.files.saving import naming
from gridlab.language import sentences, tr
from gridlab.methods.exact.cancelling import Cancelled, Poll, never
from gridlab.methods.setup import Setup
from gridlab.watching.notebook import WatchedEnv
from gridlab.watching.reading import read_record
from gridlab.watching.running import (
    RECORD_SUFFIX,
    USUAL_TIMEOUT,
    ScriptRun,
    check_runnable,
    read_record_file,
    run_script,
)
from gridlab.watching.trainings import Training, find_trainings
from gridlab.world.action_orders import order_names
from gridlab.world.grid import World

FORGETFUL = 10  # tables in a row that each last for one episode


def check_script(
    path: Path,
    world: World,
    setup: Setup,
    *,
    python: str | None = None,
    timeout: float = USUAL_TIMEOUT,
    cancelled: Poll = never,
    pile: Path | None = None,
) -> Verdict:
    check_can_be_checked(setup)
    run = run_copy(path, pile, python, timeout, cancelled)
    with naming(path):
        return ScriptCheck(run).mark(world, setup, cancelled)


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


def check_watched(env: WatchedEnv, world: World, setup: Setup) -> Verdict:
    """Of a notebook's trainings, the latest is the one that its user is asking about."""
    script = ScriptCheck(env.recorded())
    return script.mark(world, setup, never, [len(script.trainings) - 1])


class ScriptCheck:
    """`table` names the script's table, where that is unclear."""

    def __init__(self, run: ScriptRun, table: str = "") -> None:
        self.run, self._table = run, table

    @cached_property
    @np.errstate(all="ignore")  # a wrong update may overflow
    def trainings(self) -> list[Training]:
        if self.run.problem and not len(self.run.events.steps):
            raise InputError(sentences([self.run.problem, tr("No step had been recorded.")]))
        return find_trainings(self.run.events, self._table)

    def names(self, index: int) -> list[str]:
        """Those that may say which method is meant. A file's name cannot speak for several."""
        names = self.trainings[index].names
        is_alone = all(it.names == names for it in self.trainings)
        return [*names, *([Path(self.run.name).stem] if is_alone else [])]

    def meant_for(self, setup: Setup) -> list[int]:
        """The trainings that are named after this method, or else all."""
        named = {index: named_method(self.names(index)) for index in range(len(self.trainings))}
        own = [index for index, it in named.items() if it and it[0].algorithm == setup.algorithm]
        return own or list(named)

    @np.errstate(all="ignore")
    def check(
        self,
        index: int,
        world: World | None,
        setup: Setup | None,
        cancelled: Poll = never,
        fit_gamma: bool = True,
    ) -> RecordCheck:
        """Of one training. With no `setup`, the method is guessed."""
        record = read_record(self.trainings[index], world)
        if setup is None:
            check = check_unnamed(record, self.names(index), cancelled)
        else:
            check = check_record(record, setup, fit_gamma, cancelled)
        verdict = self._forgetful() or check.verdict
        if verdict.ok and self._broke_off_in(self.trainings[index]):
            headline = tr("Every update so far is right, but the script did not run to its end.")
            verdict = replace(verdict, result="undecided", headline=headline)
        details = {
            **verdict.details,
            "action_order": order_names(record.world, record.order),
            "algorithm": check.setup.algorithm,
            "table": self.trainings[index].table,
            "script_ending": self.run.ending,
        }
        remarks = [*record.remarks, *filter(None, [self.run.problem])]
        return replace(check, verdict=replace(verdict, details=details).with_remarks(*remarks))

    def mark(
        self, world: World, setup: Setup, cancelled: Poll, among: list[int] | None = None
    ) -> Verdict:
        """The verdict on work that was asked for in this world, with this method."""
        checks = {}
        for index in among or self.meant_for(setup):
            checks[index] = self.check(index, world, _with_gamma(setup, world), cancelled, False)
            if checks[index].verdict.ok:
                break
        index = min(checks, key=lambda it: not checks[it].verdict.ok)
        verdict, played = checks[index].verdict, checks[index].record.world
        if len(self.trainings) > 1 and not self._forgetful():
            verdict = verdict.with_remarks(self.which(index))
        if not checks[index].record.differs_from_given:
            return verdict
        if verdict.ok:
            return _in_another_world(verdict, played)
        return verdict.with_remarks(tr("It also ran in another world than the given one."))

    def which(self, index: int) -> str:
        return tr(
            "The script trains more than once, and this is training {number}: {title}.",
            number=index + 1,
            title=self.trainings[index].title,
        )

    def _broke_off_in(self, training: Training) -> bool:
        """By a crash or the time limit, unless it had gone on to a test or waited for a key."""
        run = self.run
        has_gone_on = run.events.steps["episode"][-1] > training.steps["episode"][-1]
        is_broken = (
            run.ending in ("failed", "timeout", "cut-short") and "EOFError" not in run.problem
        )
        return is_broken and not has_gone_on

    def _forgetful(self) -> Verdict | None:
        first = self.trainings[:FORGETFUL]
        if len(first) < FORGETFUL or any(it.episodes > 1 for it in first):
            return None
        cause = CAUSES["table-forgotten"]
        headline = tr("Nothing that it learns is kept: {cause}.", cause=tr(cause.name))
        return Verdict("wrong", headline, [], [], [tr(cause.advice)], "table-forgotten", cause.name)


def _with_gamma(setup: Setup, world: World) -> Setup:
    """γ is that of the world that was asked for, even where the script plays in another."""
    return setup.replace(gamma=setup.gamma(world))


def _in_another_world(verdict: Verdict, world: World) -> Verdict:
    cause, name = CAUSES["another-world"], tr(world.name) or "/".join(world.map)[:80]
    return replace(
        verdict,
        result="undecided",
        headline=tr("The updates are right, but were made in another world than the given one."),
        story=[verdict.headline, tr("It is, or is nearest to: {world}.", world=name)],
        cause_id="another-world",
        cause=cause.name,
    ).with_remarks(tr(cause.advice))
