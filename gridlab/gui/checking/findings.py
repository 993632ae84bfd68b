"""Checks one file for the dialog: its verdict, and the maps that go with it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridlab.checking.check_log import check_log
from gridlab.checking.check_table import TableCheck, check_table
from gridlab.checking.guessing import guess_setup
from gridlab.checking.log_findings import LogCheck
from gridlab.checking.pile import Mark, mark
from gridlab.checking.table_wording import table_verdict
from gridlab.checking.verdict import Verdict
from gridlab.checking.work import check_file, is_script, read_homework
from gridlab.errors import InputError
from gridlab.files.saving import naming
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.exact.routes import Leg, likeliest_route
from gridlab.methods.policies import greedy_mask
from gridlab.methods.setup import Setup
from gridlab.pictures.map.moves import route_of
from gridlab.pictures.map.scene import Scene
from gridlab.world import World
from gridlab.world.action_orders import Order


class Request(NamedTuple):
    world: World
    setup: Setup
    guesses_method: bool  # and γ, unless the setup gives it
    order: Order | None
    runs_scripts: bool


class Shown(NamedTuple):
    """What the dialog shows beside a verdict."""

    setup: Setup | None = None  # with what was guessed and fitted
    caption: str = ""
    scene: Scene | None = None
    exact: Scene | None = None  # for a table


class Finding(NamedTuple):
    mark: Mark
    shown: Shown


def examine(folder: Path, path: Path, request: Request, cancelled: Poll) -> Finding:
    """Raises nothing but Cancelled."""
    shown = Shown()

    def check(path: Path) -> Verdict:
        nonlocal shown
        verdict, shown = _checked(path, request, cancelled)
        return verdict

    return Finding(mark(folder, path, check), shown)


def _checked(path: Path, request: Request, cancelled: Poll) -> tuple[Verdict, Shown]:
    world, setup, guesses, order, runs_scripts = request
    if is_script(path):
        if not runs_scripts:
            raise InputError(tr("It is a script, and was not run."))
        verdict = check_file(world, setup, path, order, run=True, cancelled=cancelled)
        remark = tr("To see it step by step, use File > Watch my script.")
        return verdict.with_remarks(remark), Shown()

    work, named = read_homework(path, world)
    order = named or order
    with naming(path):
        if guesses:
            guess = guess_setup(world, setup, work, order, cancelled=cancelled)
            held = {key: it for key, it in setup.given.items() if key in guess.method.parameters}
            setup = guess.replace(**held)
        if work.dtype.names:
            log = check_log(world, setup, work, order, cancelled=cancelled)
            verdict, shown = log.verdict, _of_log(log)
        else:
            table = check_table(world, setup, work, order, cancelled)
            verdict, shown = table_verdict(table), _of_table(table)
    if guesses:
        text = tr("The method was guessed: {method}.", method=tr(setup.method.title))
        verdict = replace(verdict, story=[text, *verdict.story])
    return verdict, shown


def _of_table(check: TableCheck) -> Shown:
    world, policy, exact = check.world, check.policy, check.reference
    values = np.where(world.acts[:, None], exact.table, np.nan)
    if policy is None:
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


def _of_log(check: LogCheck) -> Shown:
    """The table as it stood before the wrong row, with that row's move."""
    world, fault, written = check.world, check.fault, ~np.isnan(check.table)
    table = np.where(written | ~world.acts[:, None], check.table, check.initial)
    scene = Scene(world, table, legend="Q", tried=written)
    if fault is None:
        caption = tr("Your table at the end of the log") if written.any() else ""
        scene = replace(scene, arrows=greedy_mask(table) & written.any(axis=1, keepdims=True))
    else:
        caption = tr("Your table just before row {row}", row=fault.row)
        state, action, reached = (int(fault.step[it]) for it in ("state", "action", "next_state"))
        route = route_of(world, [Leg(state, action, fault.landed, reached)])
        scene = replace(scene, updated=[(state, action)], route=route, agent=reached)
    return Shown(check.setup, caption, scene)
