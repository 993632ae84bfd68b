"""Guesses the method and the γ that made somebody's step log or table."""

import numpy as np

from gridlab.analysis.reference import reference
from gridlab.checking.logs import LOG_ALGORITHMS, read_log
from gridlab.checking.tables.policy import fitting_order
from gridlab.checking.tables.values import gap_to, others
from gridlab.checking.updates.check import Examination
from gridlab.errors import InputError
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import Order

ROWS_FOR_GUESS = 20_000
# Learned values are rough, so other settings must fit this many times better than the given ones.
CLEARLY_BETTER, CLOSE = 5, 0.15


def guess_setup(
    world: MDP, setup: Setup, work: np.ndarray, order: Order | None = None, cancelled: Poll = never
) -> Setup:
    """Of equal fits, that nearest to `setup`. Nothing else is set, so that a check fits the rest.
    `work` is a table, or an array of STEP."""
    if not work.dtype.names:
        return _for_table(world, setup, work, order, cancelled)
    names = sorted(LOG_ALGORITHMS, key=lambda name: name != setup.algorithm)
    world = world.replace(gamma=setup.gamma(world) or world.gamma)
    try:
        episodes = read_log(world, work[:ROWS_FOR_GUESS], order)
    except InputError:  # the check will say what is wrong with it
        return Setup.of(names[0], gamma=world.gamma)
    guesses = []
    for name in names:
        found = Examination(episodes, Setup.of(name), True, cancelled).findings()
        theirs = found.explanations[0] if found.explanations else None
        guess, fault = Setup.of(name, gamma=found.fitted()["gamma"]), found.fault
        if fault is None:
            return guess
        # With no cause, the method that holds longest is the likeliest.
        cost = theirs.cost if theirs else 9 + 1 / fault.t
        guesses.append((cost if fault.shows_in == "value" else 0, guess))
    return min(guesses, key=lambda it: it[0])[1]


def _for_table(
    world: MDP, setup: Setup, table: np.ndarray, order: Order | None, cancelled: Poll
) -> Setup:
    is_q = table.shape[1] > 1
    fallback = "q-learning" if is_q else "value-iteration"
    name = setup.algorithm if setup.method.learns_q == is_q else fallback
    kept = {key: value for key, value in setup.given.items() if key in ("gamma", "policy")}
    setup = Setup.of(setup.algorithm, **kept).switched_to(name)
    table = np.where(world.has_actions[:, None], table, np.nan)
    exact = reference(world, setup, cancelled).solution
    columns = np.argsort(order or fitting_order(exact, table, 0)) if is_q else [0]
    gap = gap_to(exact, table[:, columns], 0).size
    found = others(exact, setup, table, order, 0, cancelled)
    # The method and γ may both be others.
    for other in [it for it in found if it.solution.gamma == exact.gamma]:
        found += others(other.solution, other.setup, table, order, 0, cancelled)
    fitting = (it for it in found if it.gap.size < min(CLOSE, gap / CLEARLY_BETTER))
    best = min(fitting, key=lambda it: it.gap.size, default=None)
    return best.setup if best else setup
