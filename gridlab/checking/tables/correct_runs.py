"""The tables that correct code gives, with many seeds and settings and at every stage."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gridlab.engine.player import learner_or_planner
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.world.grid import World

MOST_RUNS, FEWEST_RUNS = 200, 12
STEPS_IN_ALL, STEPS_A_STATE = 12_000_000, 1200
GROWTH = 1.35  # of the steps from one table to the next
MOST_KEPT = 20_000_000  # numbers

# What people choose, where the marker has not said. The lengths share no factor, so that
# every mixture comes up.
_CHOICES: dict[str, list[dict[str, Any]]] = {
    "alpha": [
        *({"alpha": it} for it in (0.1, 0.5, 0.01, 0.2, 0.8, 0.05, 1, "1/n")),
        {"alpha": 1, "alpha_decay": 0.6},
    ],
    "epsilon": [
        *({"epsilon": it} for it in (0.1, 0.01, 0.2, 0.05, 0.5)),
        *({"epsilon": 1, "epsilon_decay": it, "epsilon_end": 0} for it in (10, 300)),
    ],
    "max_steps": [{"max_steps": it} for it in (100, 1000, 200, 100_000)],
    "order": [{"order": it} for it in ("synchronous", "in-place")],
}


class CorrectRuns(NamedTuple):
    runs: int
    # The extremes of each entry, [state, action]; and the same with each state's entries sorted.
    low: np.ndarray
    high: np.ndarray
    sorted_low: np.ndarray
    sorted_high: np.ndarray
    values: np.ndarray  # [table, state]: each state's highest entry


# A pile of tables is held against the same runs.
_kept: dict[tuple[World, Setup], CorrectRuns] = {}


def correct_runs(world: World, setup: Setup, exact: np.ndarray, cancelled: Poll) -> CorrectRuns:
    """`exact` is where they would end, if they went on."""
    if (runs := _kept.get((world, setup))) is None:
        runs = _gather(world, setup, exact, cancelled)
        if len(_kept) >= 4:
            _kept.clear()
        _kept[world, setup] = runs
    return runs


def _gather(world: World, setup: Setup, exact: np.ndarray, cancelled: Poll) -> CorrectRuns:
    steps = min(max(STEPS_A_STATE * world.size, 50_000), STEPS_IN_ALL // FEWEST_RUNS)
    effort = 1 + int(setup.values(world).get("planning_steps") or 0)
    effort *= 10 if setup.method.reach == "traces" else 1
    count = min(max(STEPS_IN_ALL // (steps * effort), FEWEST_RUNS), MOST_RUNS)
    count = count if setup.method.takes_steps else len(_CHOICES["order"])
    extremes, values = [exact, exact, *[np.sort(exact)] * 2], [exact.max(axis=1)]
    for number in range(count):
        tables = np.array([*_tables(world, _varied(setup, number), steps, cancelled)])
        for place, each in enumerate((tables, np.sort(tables))):
            extremes[2 * place] = np.fmin(extremes[2 * place], np.fmin.reduce(each))
            extremes[2 * place + 1] = np.fmax(extremes[2 * place + 1], np.fmax.reduce(each))
        values += [*tables.max(axis=2)[:: 1 + tables.size * count // MOST_KEPT]]
    low, high, sorted_low, sorted_high = extremes
    return CorrectRuns(count, low, high, sorted_low, sorted_high, np.array(values))


def _varied(setup: Setup, number: int) -> Setup:
    changes: dict[str, object] = {}
    for key, choices in _CHOICES.items():
        if key in setup.method.parameters and key not in setup.given:
            changes |= choices[number % len(choices)]
    seed = {"seed": number} if setup.method.takes_steps else {}
    return setup.replace(**changes | setup.given | seed)


def _tables(world: World, setup: Setup, steps: int, cancelled: Poll) -> Iterator[np.ndarray]:
    learner, cells = learner_or_planner(world, setup), int(world.has_actions.sum())
    yield learner.arrays()["table"].copy()
    while learner.t < steps and learner.status == Status.RUNNING:
        stop_if(cancelled)
        before = learner.t
        if setup.method.takes_steps:
            learner.advance(min(math.ceil(max(before, 20) * GROWTH), steps))
        else:
            learner.advance(before + cells * (1 + learner.episodes // 50))
        yield learner.arrays()["table"].copy()
        if learner.t == before:
            return
