"""The file that is being checked, and the thread on which that is done."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridlab.checking.check_fitting import best_fit, check_work, other_fit
from gridlab.checking.check_log import LogCheck
from gridlab.checking.check_table import TableCheck
from gridlab.engine.log_matching import match_log
from gridlab.files.kinds import read_work
from gridlab.files.saving import naming
from gridlab.gui.widgets.waiting import in_background
from gridlab.methods.exact.cancelling import stop_if
from gridlab.methods.exact.routes import Leg, likeliest_route
from gridlab.methods.policies import greedy_mask
from gridlab.methods.setup import Setup
from gridlab.pictures.map.moves import route_of
from gridlab.pictures.map.scene import Scene
from gridlab.world import World
from gridlab.world.action_orders import Order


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
        self._latest: object = None
        self._one_at_a_time = threading.Lock()
        if self.is_log:
            with naming(path):
                match_log(world, *contents)

    def start(
        self, world: World, setup: Setup, order: Order | None, guess: bool
    ) -> Future[Outcome]:
        """Abandons any check that is under way. A guess takes `setup` as its starting point."""
        ticket = self._latest = object()

        def is_abandoned() -> bool:
            return self._latest is not ticket

        def check() -> Outcome:
            with self._one_at_a_time:
                stop_if(is_abandoned)
                return self._check(world, setup, order, guess, is_abandoned)

        return in_background(check)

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
    world = check.world
    return Scene(
        world,
        check.table,
        legend="Q",
        tried=check.tried,
        arrows=check.greedy & check.tried.any(axis=1, keepdims=True),
        wrong=check.wrong & ~check.untried,
        untried=check.untried,
        route=route_of(world, likeliest_route(world, check.greedy)),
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
    return Scene(
        world,
        table,
        legend="Q",
        tried=written,
        updated=[(state, action)],
        route=route_of(world, [Leg(state, action, fault.landed, reached)]),
        agent=reached,
    )
