"""Checks a piece of work of any kind: `gridlab.check`."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridlab.checking.logs import check_log
from gridlab.checking.scratch import run_copy
from gridlab.checking.scripts.check import ScriptCheck
from gridlab.checking.scripts.method_names import check_can_be_checked
from gridlab.checking.tables.check import check_table
from gridlab.checking.tables.saved_policies import read_named_policy
from gridlab.checking.tables.wording import table_verdict
from gridlab.checking.verdict import Verdict
from gridlab.errors import InputError
from gridlab.files.kinds import read_work, work_from_object
from gridlab.files.saving import naming
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.setup import Setup
from gridlab.watching.notebook import WatchedEnv
from gridlab.watching.running import SCRIPT_SUFFIXES, USUAL_TIMEOUT, WATCHED_SUFFIXES
from gridlab.world import MDP, check_world
from gridlab.world.action_orders import Order, parse_order


class Assignment(NamedTuple):
    """What was asked for, and how a script may be run."""

    world: MDP | None  # None lets each script bring its own
    setups: Sequence[Setup]  # a script must have each of these methods
    order: Order | None = None
    run: bool = False
    python: str | None = None
    timeout: float = USUAL_TIMEOUT


def check(
    world: MDP,
    algorithm: str | Setup,
    work: object,
    *,
    order: str | Sequence[str] | None = None,
    run: bool = False,
    python: str | None = None,
    timeout: float = USUAL_TIMEOUT,
    **parameters: object,
) -> Verdict:
    """Whether `work` is right for `algorithm`, such as "q-learning", with these `parameters`.

    `work` is the path of a step log or a table; a table as an array, lists or a dictionary; or an
    environment from `gridlab.watch`. A script's path needs `run=True`, and the script then runs
    with your own rights. The result has the keys of `gridlab check --json` as attributes.
    """
    check_world(world)
    setups = [algorithm] if isinstance(algorithm, Setup) else parse_methods(str(algorithm))
    chosen = None
    if order is not None:
        chosen = parse_order(world, order if isinstance(order, str) else ",".join(map(str, order)))
    setups = [it.replace(**parameters) for it in setups]
    asked = Assignment(world, setups, chosen, run, python, timeout)
    if isinstance(work, str | PathLike):
        return check_file(asked, Path(work))
    if isinstance(work, WatchedEnv):
        script = ScriptCheck(work.recorded(), world, is_marked=True)
        # Of a notebook's trainings, the latest is the one that its user is asking about.
        latest = len(script.trainings) - 1
        return script.judge(*setups)[0] if setups[1:] else script.check(latest, *setups).verdict
    return _check_array(world, asked, *work_from_object(work, world))


def parse_methods(text: str) -> list[Setup]:
    """From "sarsa+q-learning". The + of a name such as dyna-q+, or of 1e+3, parts nothing."""
    return [Setup.parse(it) for it in re.split(r"\+(?=\s*[A-Za-z])", text)]


def check_file(
    asked: Assignment, path: Path, pile: Path | None = None, cancelled: Poll = never
) -> Verdict:
    """`pile` is the folder of homework that holds the file."""
    if path.suffix.lower() in WATCHED_SUFFIXES:
        if is_script(path) and not asked.run:
            text = tr(
                "{path}: It is a script, and is checked by running it, with your own rights. If "
                "you trust it, add --run."
            )
            raise InputError(text.format(path=path))
        for setup in asked.setups:
            check_can_be_checked(setup)
        run = run_copy(path, pile, asked.python, asked.timeout, cancelled)
        with naming(path):
            return ScriptCheck(run, asked.world, True, cancelled=cancelled).judge(*asked.setups)[0]
    if asked.world is None:
        text = tr("{path}: Only a script brings its own world. For this file, name the world.")
        raise InputError(text.format(path=path))
    work, named = read_homework(path, asked.world)
    with naming(path):
        return _check_array(asked.world, asked, work, named, cancelled)


def read_homework(path: Path, world: MDP) -> tuple[np.ndarray, Order | None]:
    if path.suffix.lower() in (".toml", ".gridrun"):
        text = tr("{path}: It must be a table, a step log or a script, not a world or a run")
        raise InputError(text.format(path=path))
    if path.suffix.lower() == ".zip":
        raise InputError(tr("{path}: It is an archive. Unpack it first", path=path))
    try:
        return read_work(path, world)
    except InputError:
        if (policy := read_named_policy(path, world)) is None:
            raise
        return policy, world.action_orders()[0]


def is_script(path: Path) -> bool:
    return path.suffix.lower() in SCRIPT_SUFFIXES


def _check_array(
    world: MDP, asked: Assignment, work: np.ndarray, named: Order | None, cancelled: Poll = never
) -> Verdict:
    """`work` is a table, or an array of STEP. It is of one method, so of several that were asked
    for, it is judged as the one that it comes nearest to."""
    verdicts, order = [], named or asked.order
    for setup in asked.setups:
        if work.dtype.names:
            verdict = check_log(world, setup, work, order, cancelled)[0]
        else:
            verdict = table_verdict(check_table(world, setup, work, order, cancelled))
        verdicts.append(verdict.with_details(algorithm=setup.algorithm))
    nearest = min(verdicts, key=lambda it: (it.gravity, min(map(len, it.explanations), default=9)))
    if len(verdicts) == 1:
        return nearest
    reason = tr("It was checked as {method}. Only a script can show several methods.")
    reason = reason.format(method=tr(Setup.of(nearest.algorithm).method.title))
    if nearest.ok:
        return nearest.doubted(tr("It holds only one of the methods that were asked for."), reason)
    return nearest.with_remarks(reason)
