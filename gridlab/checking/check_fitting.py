"""Guesses the method and the parameters that made somebody's step log or Q-table."""

from contextlib import suppress

import numpy as np

from gridlab.analysis.reference import reference, start_value
from gridlab.checking.check_log import LOG_ALGORITHMS, LogCheck, check_log
from gridlab.checking.check_table import TableCheck, check_table
from gridlab.checking.log_replay import Replay
from gridlab.engine.log_matching import match_log
from gridlab.errors import InputError
from gridlab.language import format_number, tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.setup import Setup
from gridlab.world import World
from gridlab.world.action_orders import Order

ROWS_FOR_GUESS = 20_000
USUAL_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.8, 0.5)
# Learned values are rough, so another γ must fit this many times better than the given one.
CLEARLY_BETTER = 5

# The parameters that mend each cause.
_MENDED_BY = {
    "another-alpha": ("alpha",),
    "another-gamma": ("gamma",),
    "another-alpha-and-gamma": ("alpha", "gamma"),
    "another-epsilon": ("epsilon",),
    "another-initial": ("initial",),
}
_MENDED_WITH = {"alpha-by-visits": {"alpha": "1/n"}, "random-initial": {"initial": "random"}}
_SYMBOLS = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "initial": "Q₀"}

Check = LogCheck | TableCheck


def check_work(
    world: World, setup: Setup, work: np.ndarray, order: Order | None, cancelled: Poll = never
) -> Check:
    """`work` is a table, or an array of STEP."""
    if work.dtype.names:
        return check_log(world, setup, work, order)
    return check_table(world, setup, work, order, cancelled)


def best_fit(
    world: World, setup: Setup, work: np.ndarray, order: Order | None, cancelled: Poll = never
) -> Check:
    """The check with the settings that fit best. Of equal fits, that nearest to `setup`."""
    if work.dtype.names:
        return check_log(world, _fit_log(world, setup, work[:ROWS_FOR_GUESS], order), work, order)
    checks = []
    for name in dict.fromkeys((setup.algorithm, "q-learning", "sarsa")):
        fitted = _fit_gamma(world, setup.switched_to(name), work, cancelled)
        checks.append(check_table(world, fitted, work, order, cancelled))
    return max(checks, key=lambda check: (check.ok, -_gap(world, work, check.reference.table)))


def other_fit(
    check: Check, work: np.ndarray, order: Order | None, cancelled: Poll = never
) -> Setup | None:
    """For work that failed, settings with which it passes."""
    if check.ok:
        return None
    fitted = best_fit(check.world, check.setup, work, order, cancelled)
    return fitted.setup if fitted.ok else None


def fit_text(world: World, asked: Setup, fitted: Setup) -> str:
    old, new = asked.values(world), fitted.values(world)
    changes = [
        f"{symbol} = {value if isinstance(value, str) else format_number(value or 0)}"
        for key, symbol in _SYMBOLS.items()
        if (value := new.get(key)) != old.get(key, value)
    ]
    settings = tr(", ").join([tr(fitted.method.title), *changes])
    return tr("The file is right for other settings: {settings}.", settings=settings)


def _gap(world: World, table: np.ndarray, exact: np.ndarray) -> float:
    return abs(start_value(world, table) - start_value(world, exact))


def _fit_gamma(world: World, setup: Setup, table: np.ndarray, cancelled: Poll) -> Setup:
    def miss(other: Setup) -> float:
        gap = _gap(world, table, reference(world, other, cancelled).table)
        return gap / CLEARLY_BETTER if other is setup else gap

    return min([setup, *(setup.replace(gamma=gamma) for gamma in USUAL_GAMMAS)], key=miss)


def _fit_log(world: World, setup: Setup, steps: np.ndarray, order: Order | None) -> Setup:
    log = match_log(world, steps, order)

    def wrong_rows(other: Setup) -> int:
        replay = Replay(world, other, log)
        return int(replay.redo(replay.correct).is_wrong.sum())

    def mended(other: Setup) -> Setup:
        """With the parameters that the first wrong row points to."""
        with suppress(InputError):
            if fault := check_log(world, other, steps, log.order).fault:
                cause = fault.cause or ""
                numbers = {key: getattr(fault.rule, key) for key in _MENDED_BY.get(cause, ())}
                return other.replace(**numbers, **_MENDED_WITH.get(cause, {}))
        return other

    fits = []
    for name in dict.fromkeys((setup.algorithm, *LOG_ALGORITHMS)):
        given = setup.switched_to(name)
        typical = _typical_setups(Replay(world, given, log))
        fits.append(mended(mended(min([given, *typical], key=wrong_rows))))
    # A random start leaves rows unchecked, which must not pass for a better fit.
    return min(fits, key=lambda fit: (wrong_rows(fit), fit["initial"] == "random"))


def _typical_setups(replay: Replay) -> list[Setup]:
    """Any two rows give α and γ, as new − old = α (R − old) + αγ × estimate. Their medians hold
    even if a mistake spoils some rows, or the initial value is another."""
    old, _, estimate, *_ = replay.redo(replay.correct._replace(initial=np.nan))
    with np.errstate(all="ignore"):
        rows = np.c_[replay.steps["reward"] - old, estimate, replay.values - old]
        rows = rows[np.isfinite(rows).all(axis=1)][:2000]
        # Cramer's rule: the cross product of two rows is a multiple of (α, αγ, −1).
        alpha, product, scale = np.cross(rows, np.roll(rows, len(rows) // 2, axis=0)).T
        pairs = np.c_[-alpha / scale, product / alpha]
    pairs, setups = pairs[np.isfinite(pairs).all(axis=1)], []
    for decimals in (1, 2, 3) if len(pairs) else ():
        alpha, gamma = np.median(pairs, axis=0).round(decimals).tolist()
        with suppress(InputError):
            setups.append(replay.setup.replace(alpha=alpha, gamma=gamma))
            # In the first row, the old value and the estimate are both the initial value.
            learned = float(replay.values[0] - alpha * replay.steps["reward"][0])
            initial = round(learned / ((1 - alpha + alpha * gamma) or 1), 1)
            setups.append(setups[-1].replace(initial=initial + 0.0))
    return setups
