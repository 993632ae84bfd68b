"""The usual mistakes, each as a rule that can be tried against the whole log."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gridlab.checking.log_replay import Replay, Rule
from gridlab.errors import InputError
from gridlab.methods.parameters import PARAMETERS
from gridlab.methods.policies import Mask

# A rule that is fitted to the log explains a few rows by chance, so it must explain nearly all.
FITTED_LEAVES = 0.1
# People choose round numbers, so those are tried first.
DECIMALS = (0, 1, 2, 3, 4, 7)


class Suspect(NamedTuple):
    cause: str  # a key of log_wording.CAUSES
    rule: Rule
    is_fitted: bool = False


def find_cause(replay: Replay, is_wrong: Mask) -> Suspect | None:
    """The mistake that gives the first wrong value, and leaves the fewest rows unexplained."""
    row, count = int(is_wrong.argmax()), int(is_wrong.sum())
    found, fewest = None, count
    for suspect in _suspects(replay, row):
        redone = replay.redo(suspect.rule)
        left = int(redone.is_wrong.sum())
        explains = np.isfinite(redone.new[row]) and not redone.is_wrong[: row + 1].any()
        if explains and left < fewest and (not suspect.is_fitted or left <= FITTED_LEAVES * count):
            found, fewest = suspect, left
        if not fewest:
            break
    return found or _random_start(replay, is_wrong)


def _random_start(replay: Replay, is_wrong: Mask) -> Suspect | None:
    """Most rows that need an initial value are wrong, and all the others are right."""
    rule = replay.correct._replace(initial=np.nan)
    redone = replay.redo(rule)
    unknown = np.isnan(redone.new)
    if redone.is_wrong.any() or unknown.all() or 2 * is_wrong.sum() <= unknown.sum():
        return None
    return Suspect("random-initial", rule)


def _suspects(replay: Replay, row: int) -> Iterator[Suspect]:
    """Of two that explain a log equally well, the earlier is the likelier."""
    log, rule = replay.log, replay.correct
    yield Suspect("terminal-bootstrapped", rule._replace(stops=np.zeros_like(log.ends)))
    yield Suspect("fall-as-terminal", rule._replace(stops=log.ends | log.fell))
    yield Suspect("cut-as-terminal", rule._replace(stops=log.is_last))
    yield Suspect("gamma-left-out", rule._replace(gamma=1.0))
    for estimate in ("max", "sample", "expected"):
        if estimate != rule.estimate:
            yield Suspect(f"{estimate}-for-{rule.estimate}", rule._replace(estimate=estimate))
    # An A′ that was neither logged nor taken may be any action.
    cause = "drawn-again" if rule.estimate == "sample" else f"sample-for-{rule.estimate}"
    yield Suspect(cause, rule._replace(estimate="any"), True)
    yield Suspect("alpha-by-visits", rule._replace(alpha=1.0, alpha_decay=1.0), True)
    yield from _fitted(replay, row, "alpha", rule._replace(alpha_decay=0.0))
    yield from _fitted(replay, row, "gamma", rule)
    if rule.estimate == "expected":
        yield from _fitted(replay, row, "epsilon", rule)
    yield from _fitted(replay, row, "initial", rule)
    yield from _fitted_together(replay, rule)


def _fitted(replay: Replay, row: int, key: str, rule: Rule) -> Iterator[Suspect]:
    """The new values are linear in each parameter, so least squares finds the one that was used."""

    def with_value(value: Any) -> Rule:
        return rule._replace(**{key: value})

    # Q(S′,·) is linear in the initial value only while all of it is untouched.
    rows = slice(row + 1 if key == "initial" else None)
    low, high = (replay.redo(with_value(value)).new[rows] for value in (0.5, 1.0))
    with np.errstate(all="ignore"):
        slopes, rest = 2 * (high - low), replay.values[rows] - low
        known = np.isfinite(slopes * rest)
        best = float(0.5 + slopes[known] @ rest[known] / (slopes[known] @ slopes[known]))
    for value in dict.fromkeys(round(best, decimals) + 0.0 for decimals in DECIMALS):
        if _is_allowed(key, value):
            yield Suspect(f"another-{key}", with_value(value), True)


def _fitted_together(replay: Replay, rule: Rule) -> Iterator[Suspect]:
    """For those who gave neither α nor γ: new − old = α (R − old) + αγ × estimate."""
    old, _, estimate, *_ = replay.redo(rule)
    with np.errstate(all="ignore"):
        columns = np.c_[replay.steps["reward"] - old, estimate, replay.values - old]
        columns = columns[np.isfinite(columns).all(axis=1)]
        alpha, product = np.linalg.lstsq(columns[:, :2], columns[:, 2])[0]
        best = float(alpha), float(product / alpha)
    for alpha, gamma in dict.fromkeys((round(best[0], n), round(best[1], n)) for n in DECIMALS):
        if _is_allowed("alpha", alpha) and _is_allowed("gamma", gamma):
            fitted = rule._replace(alpha=alpha, alpha_decay=0.0, gamma=gamma)
            yield Suspect("another-alpha-and-gamma", fitted, True)


def _is_allowed(key: str, value: float) -> bool:
    try:
        PARAMETERS[key].read(value)
    except InputError:
        return False
    return True
