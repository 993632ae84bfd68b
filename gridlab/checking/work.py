"""Checks a piece of work of any kind: `gridlab.check`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from gridlab.checking.logs.check import check_log
from gridlab.checking.scripts.check import check_script, check_watched
from gridlab.checking.tables.check import check_table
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
from gridlab.world import check_world
from gridlab.world.action_orders import Order, parse_order
from gridlab.world.grid import World


def check(
    world: World,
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
    setup = algorithm if isinstance(algorithm, Setup) else Setup.parse(str(algorithm))
    setup = setup.replace(**parameters)
    chosen = None
    if order is not None:
        chosen = parse_order(world, order if isinstance(order, str) else ",".join(map(str, order)))
    if isinstance(work, str | PathLike):
        return check_file(world, setup, Path(work), chosen, run=run, python=python, timeout=timeout)
    if isinstance(work, WatchedEnv):
        return check_watched(work, world, setup)
    array, named = work_from_object(work, world)
    return check_array(world, setup, array, named or chosen)


def check_file(
    world: World,
    setup: Setup,
    path: Path,
    order: Order | None = None,
    *,
    run: bool = False,
    python: str | None = None,
    timeout: float = USUAL_TIMEOUT,
    cancelled: Poll = never,
    pile: Path | None = None,
) -> Verdict:
    if path.suffix.lower() in WATCHED_SUFFIXES:
        if is_script(path) and not run:
            raise InputError(
                tr(
                    "{path}: It is a script, and is checked by running it, with your own rights. "
                    "If you trust it, add --run.",
                    path=path,
                )
            )
        return check_script(
            path, world, setup, python=python, timeout=timeout, cancelled=cancelled, pile=pile
        )
    work, named = read_homework(path, world)
    with naming(path):
        return check_array(world, setup, work, named or order, cancelled)


def read_homework(path: Path, world: World) -> tuple[np.ndarray, Order | None]:
    if path.suffix.lower() in (".toml", ".gridrun"):
        text = tr("{path}: It must be a table, a step log or a script, not a world or a run")
        raise InputError(text.format(path=path))
    if path.suffix.lower() == ".zip":
        raise InputError(tr("{path}: It is an archive. Unpack it first", path=path))
    return read_work(path, world)


def check_array(
    world: World, setup: Setup, work: np.ndarray, order: Order | None, cancelled: Poll = never
) -> Verdict:
    """`work` is a table, or an array of STEP."""
    if work.dtype.names:
        return check_log(world, setup, work, order, cancelled=cancelled).verdict
    return table_verdict(check_table(world, setup, work, order, cancelled))


def is_script(path: Path) -> bool:
    return path.suffix.lower() in SCRIPT_SUFFIXES
