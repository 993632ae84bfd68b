"""The file that is being checked, and the thread on which that is done."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridlab.analysis.action_orders import Order
from gridlab.analysis.check_log import LogCheck, check_log
from gridlab.analysis.check_table import TableCheck, check_table
from gridlab.analysis.log_matching import match_log
from gridlab.files.kinds import classify
from gridlab.files.saving import naming
from gridlab.files.step_logs import read_step_log
from gridlab.files.tables import read_table
from gridlab.gui.canvas import Move, Scene
from gridlab.methods.exact.routes import likeliest_route
from gridlab.methods.policies import greedy_mask
from gridlab.methods.setup import Setup
from gridlab.world import World


class Outcome(NamedTuple):
    check: LogCheck | TableCheck
    scene: Scene


class Work:
    """Raises InputError at once for a file that cannot be about this world."""

    def __init__(self, path: Path, world: World) -> None:
        self.path, self.is_log = path, classify(path, world) == "log"
        self._reader = read_step_log if self.is_log else read_table
        self._read: tuple[World, np.ndarray] | None = world, self._reader(path, world)
        self._latest: Future[Outcome] | None = None
        self._one_at_a_time = threading.Lock()
        if self.is_log:
            with naming(path):
                match_log(world, self._read[1])

    def start(self, world: World, setup: Setup, order: Order | None) -> Future[Outcome]:
        """Abandons any check that is under way."""
        future = self._latest = Future[Outcome]()

        def is_abandoned() -> bool:
            return self._latest is not future

        def run() -> None:
            with self._one_at_a_time:
                try:
                    if not is_abandoned():
                        future.set_result(self._check(world, setup, order, is_abandoned))
                except Exception as error:
                    future.set_exception(error)

        threading.Thread(target=run, name="gridlab-check", daemon=True).start()
        return future

    def abandon(self) -> None:
        self._latest = None

    def forget_contents(self) -> None:
        self._read = None

    def _check(
        self, world: World, setup: Setup, order: Order | None, cancelled: Callable[[], bool]
    ) -> Outcome:
        read = self._read
        if read is None or (read[0].shape, read[0].moves) != (world.shape, world.moves):
            read = self._read = world, self._reader(self.path, world)
        if self.is_log:
            log = check_log(world, setup, read[1], order)
            return Outcome(log, _log_scene(log))
        table = check_table(world, setup, read[1], order, cancelled)
        return Outcome(table, _table_scene(table))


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
