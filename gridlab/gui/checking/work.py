"""The file that is being checked, and the thread on which that is done."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridlab.analysis.action_orders import Order
from gridlab.analysis.check_fitting import best_fit, check_work, other_fit
from gridlab.analysis.check_log import LogCheck
from gridlab.analysis.check_table import TableCheck
from gridlab.analysis.log_matching import match_log
from gridlab.files.kinds import read_work
from gridlab.files.saving import naming
from gridlab.gui.canvas import Move, Scene
from gridlab.methods.exact.routes import likeliest_route
from gridlab.methods.policies import greedy_mask
from gridlab.methods.setup import Setup
from gridlab.world import World


class Outcome(NamedTuple):
    check: LogCheck | TableCheck
    scene: Scene
    right_for: Setup | None  # other settings, with which work that failed would pass


class Work:
    """Raises InputError at once for a file that cannot be about this world."""

    def __init__(self, path: Path, world: World) -> None:
        contents = read_work(path, world)
        self.path, self.is_log = path, contents[0].dtype.names is not None
        self._read: tuple[World, np.ndarray, Order | None] = world, *contents
        self._latest: Future[Outcome] | None = None
        self._one_at_a_time = threading.Lock()
        if self.is_log:
            with naming(path):
                match_log(world, *contents)

    def start(
        self, world: World, setup: Setup, order: Order | None, guess: bool
    ) -> Future[Outcome]:
        """Abandons any check that is under way. A guess takes `setup` as its starting point."""
        future = self._latest = Future[Outcome]()

        def is_abandoned() -> bool:
            return self._latest is not future

        def run() -> None:
            with self._one_at_a_time:
                try:
                    if not is_abandoned():
                        future.set_result(self._check(world, setup, order, guess, is_abandoned))
                except Exception as error:
                    future.set_exception(error)

        threading.Thread(target=run, name="gridlab-check", daemon=True).start()
        return future

    def abandon(self) -> None:
        self._latest = None

    def _check(
        self,
        world: World,
        setup: Setup,
        order: Order | None,
        guess: bool,
        cancelled: Callable[[], bool],
    ) -> Outcome:
        read = self._read
        if (read[0].shape, read[0].moves) != (world.shape, world.moves):
            read = self._read = world, *read_work(self.path, world)
        work, order = read[1], read[2] or order
        check = (best_fit if guess else check_work)(world, setup, work, order, cancelled)
        scene = _log_scene(check) if isinstance(check, LogCheck) else _table_scene(check)
        return Outcome(check, scene, None if guess else other_fit(check, work, order, cancelled))


def _table_scene(check: TableCheck) -> Scene:
    world, hazards = check.world, check.world.hazards
    return Scene(
        world,
        check.table,
        legend="Q",
        tried=check.tried,
        arrows=check.greedy & check.tried.any(axis=1, keepdims=True),
        wrong=check.wrong & ~check.untried,
        untried=check.untried,
        route=[
            Move(state, landed, reached, bool(hazards[landed]), action)
            for state, action, landed, reached in likeliest_route(world, check.greedy)
        ],
    )


def _log_scene(check: LogCheck) -> Scene:
    """The table as it stood before the wrong row, with that row's move."""
    world, fault, written = check.world, check.fault, ~np.isnan(check.table)
    initial = check.setup["initial"]
    table = check.table
    if initial != "random":
        table = np.where(written | ~world.acts[:, None], table, float(initial or 0))
    arrows = greedy_mask(table) & written.any(axis=1, keepdims=True)
    if fault is None:
        return Scene(world, table, legend="Q", tried=written, arrows=arrows)
    state, action, reached = (int(fault.step[key]) for key in ("state", "action", "next_state"))
    move = Move(state, fault.landed, reached, bool(world.hazards[fault.landed]), action)
    return Scene(
        world,
        table,
        legend="Q",
        tried=written,
        updated=[(state, action)],
        route=[move],
        agent=reached,
    )
