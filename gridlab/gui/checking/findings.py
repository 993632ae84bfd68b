"""Checks one file for the dialog: its verdict, and the maps that go with it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridlab.checking.guessing import guess_setup
from gridlab.checking.logs import check_log
from gridlab.checking.pile import HomeworkMark, mark
from gridlab.checking.scratch import run_copy
from gridlab.checking.scripts.check import ScriptCheck
from gridlab.checking.tables.check import TableCheck, check_table
from gridlab.checking.tables.wording import table_verdict
from gridlab.checking.updates.check import Findings
from gridlab.checking.verdict import Verdict
from gridlab.checking.work import is_script, read_homework
from gridlab.errors import InputError
from gridlab.files.saving import naming
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.exact.routes import Leg, likeliest_route
from gridlab.methods.policies import greedy_mask
from gridlab.methods.setup import Setup
from gridlab.pictures.moves import route_of
from gridlab.pictures.scene import Scene
from gridlab.watching.running import USUAL_TIMEOUT, WATCHED_SUFFIXES
from gridlab.world import MDP
from gridlab.world.action_orders import Order


class CheckRequest(NamedTuple):
    world: MDP
    setup: Setup
    guesses_method: bool  # and γ, unless the setup gives it
    order: Order | None
    runs_scripts: bool
    python: str | None


class Shown(NamedTuple):
    """What the dialog shows beside a verdict."""

    setup: Setup | None = None  # with what was guessed and fitted
    caption: str = ""
    scene: Scene | None = None
    exact: Scene | None = None  # for a table


class CheckedFile(NamedTuple):
    mark: HomeworkMark
    shown: Shown


def examine(folder: Path, path: Path, request: CheckRequest, cancelled: Poll) -> CheckedFile:
    """Raises nothing but Cancelled."""
    shown = Shown()

    def check(path: Path) -> Verdict:
        nonlocal shown
        verdict, shown = _checked(folder, path, request, cancelled)
        return verdict

    return CheckedFile(mark(folder, path, check), shown)


def _checked(
    folder: Path, path: Path, request: CheckRequest, cancelled: Poll
) -> tuple[Verdict, Shown]:
    if path.suffix.lower() in WATCHED_SUFFIXES:
        with naming(path):
            verdict, shown = _of_script(folder, path, request, cancelled)
    else:
        work, named = read_homework(path, request.world)
        with naming(path):
            verdict, shown = _of_array(work, named or request.order, request, cancelled)
    if request.guesses_method and shown.setup:
        text = tr(
            "The settings were guessed: {method}, γ = {gamma}.",
            method=tr(shown.setup.method.title),
            gamma=format_number(shown.setup.gamma(request.world)),
        )
        verdict = replace(verdict, story=[text, *verdict.story])
    return verdict, shown


def _with_held(guess: Setup, request: CheckRequest) -> Setup:
    """The guessed method and γ, and the numbers that the user has ticked."""
    held = {key: it for key, it in request.setup.chosen if key in guess.method.parameters}
    kept = {key: it for key, it in guess.chosen if key in ("gamma", "policy", "n", "visits")}
    return Setup.of(guess.algorithm, **kept | held)


def _of_script(
    folder: Path, path: Path, request: CheckRequest, cancelled: Poll
) -> tuple[Verdict, Shown]:
    if is_script(path) and not request.runs_scripts:
        raise InputError(tr("It is a script, and was not run."))
    run = run_copy(path, folder, request.python, USUAL_TIMEOUT, cancelled)
    script, setup = ScriptCheck(run, request.world, True, cancelled=cancelled), request.setup
    if request.guesses_method:
        setup = _with_held(script.check(script.judge()[1]).setup, request)
    remark = tr("To see it step by step, use File > Watch my script.")
    return script.judge(setup)[0].with_remarks(remark), Shown(setup)


def _of_array(
    work: np.ndarray, order: Order | None, request: CheckRequest, cancelled: Poll
) -> tuple[Verdict, Shown]:
    world, setup = request.world, request.setup
    if request.guesses_method:
        setup = _with_held(guess_setup(world, setup, work, order, cancelled=cancelled), request)
    if work.dtype.names:
        verdict, found = check_log(world, setup, work, order, cancelled)
        return verdict, _of_log(found) if found else Shown(setup)
    table = check_table(world, setup, work, order, cancelled)
    return table_verdict(table), _of_table(table)


def _of_table(check: TableCheck) -> Shown:
    world, policy, exact = check.world, check.policy, check.reference
    values = np.where(world.has_actions[:, None], exact.table, np.nan)
    if check.finding == "policy" and policy:
        route = route_of(world, likeliest_route(world, policy.greedy))
        scene = Scene(world, arrows=policy.greedy, wrong=check.wrong, route=route)
        answer = Scene(world, arrows=exact.solution.best)
    elif policy is None:
        scene = Scene(world, check.table[:, 0], legend="V")
        answer = replace(scene, values=values[:, 0])
    else:
        scene = Scene(
            world,
            check.table,
            legend="Q",
            tried=policy.tried,
            arrows=policy.greedy & policy.tried.any(axis=1, keepdims=True),
            wrong=check.wrong & ~check.untried,
            untried=check.untried,
            route=route_of(world, likeliest_route(world, policy.greedy)),
        )
        answer = replace(scene, values=values, tried=None, arrows=exact.solution.best, route=())
    caption = tr("Held against {name}", name=exact.name)
    return Shown(check.setup, caption, scene, answer)


def _of_log(found: Findings) -> Shown:
    """The table as it stood before the wrong row, with that row's move."""
    record, fault = found.episodes.record, found.fault
    world, before = record.world, fault.t - 1 if fault else len(record.steps)
    table = record.values_before(np.arange(record.initial.size), before)
    table = table.reshape(record.initial.shape)
    written = ~np.isnan(table) & world.allowed
    table = np.where(written | ~world.allowed, table, found.rule.initial)
    scene = Scene(world, table, legend="Q", tried=written)
    if fault is None:
        caption = tr("Your table at the end of the log")
        scene = replace(scene, arrows=greedy_mask(table) & written.any(axis=1, keepdims=True))
    else:
        caption, step = tr("Your table just before row {row}", row=fault.t), record.steps[before]
        state, action, reached = (int(step[it]) for it in ("state", "action", "next_state"))
        route = route_of(world, [Leg(state, action, int(record.landed[before]), reached)])
        scene = replace(scene, updated=[(state, action)], route=route, agent=reached)
    return Shown(found.fitted(), caption, scene)
