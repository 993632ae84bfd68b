"""Guesses the method and the γ that made somebody's step log or table."""

import numpy as np

from gridlab.checking.logs import LOG_ALGORITHMS, read_log
from gridlab.checking.tables.check import check_table
from gridlab.checking.updates.check import Examination, likeliest_method
from gridlab.errors import InputError
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import Order

ROWS_FOR_GUESS = 20_000
# Learned values are rough, so other settings must fit this many times better than the given ones.
CLEARLY_BETTER, CLOSE = 5, 0.15


@np.errstate(all="ignore")
def guess_setup(
    world: MDP, setup: Setup, work: np.ndarray, order: Order | None = None, cancelled: Poll = never
) -> Setup:
    """Of equal fits, that nearest to `setup`. Nothing else is set, so that a check fits the rest.
    `work` is a table, or an array of STEP."""
    if not work.dtype.names:
        is_q = work.shape[1] > 1
        fallback = "q-learning" if is_q else "value-iteration"
        kept = {key: value for key, value in setup.given.items() if key in ("gamma", "policy")}
        setup = Setup.of(setup.algorithm, **kept)
        setup = setup if setup.method.learns_q == is_q else setup.switched_to(fallback)
        check = check_table(world, setup, work, order, cancelled)
        limit = min(CLOSE, check.gap / CLEARLY_BETTER)
        return check.other.setup if check.other and check.other.gap < limit else setup
    names = sorted(LOG_ALGORITHMS, key=lambda name: name != setup.algorithm)
    world = world.replace(gamma=setup.gamma(world) or world.gamma)
    try:
        episodes = read_log(world, work[:ROWS_FOR_GUESS], order)
    except InputError:  # the check will say what is wrong with it
        return Setup.of(names[0], gamma=world.gamma)
    guess = likeliest_method([Examination(episodes, Setup.of(it), True, cancelled) for it in names])
    return Setup.of(guess.replay.setup.algorithm, gamma=guess.fitted()["gamma"])
