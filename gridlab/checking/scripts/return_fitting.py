"""Finds the γ and the step sizes with which a rule comes nearest to a script's updates."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from gridlab.checking.scripts.return_rules import Redone, ReturnUpdates

WRITES_FOR_FITTING = 200
# People choose round numbers, so those are tried first.
GAMMAS = tuple(
    dict.fromkeys(
        [1.0, 0.9, 0.99, 0.95, 0.999, 0.995, 0.9999, 0.975, *(n / 100 for n in range(98, 9, -1))]
    )
)


class StepSize(NamedTuple):
    """α / (n + offset)^decay for an entry's n-th update, or any α that falls by episode."""

    alpha: float
    decay: float = 0.0
    offset: int = 0
    by: Literal["visit", "episode"] = "visit"


MEAN = StepSize(1.0, 1.0)


class FittedNumbers(NamedTuple):
    gamma: float
    step_size: StepSize


def fit_numbers(
    updates: ReturnUpdates, gammas: Sequence[float], given: StepSize | None
) -> list[FittedNumbers]:
    """The few that explain most of the entries that were written just once, the best first."""
    scores: dict[FittedNumbers, float] = {}
    single = _single_writes(updates)[:WRITES_FOR_FITTING]
    counts, episodes = updates.counts[updates.writes[single]], updates.begin[updates.writes[single]]
    for gamma in gammas:
        alphas, slack = _implied_alphas(updates, updates.targets(gamma), single)
        for size in [given] if given else _step_sizes(alphas, slack, counts):
            if size.by == "episode":
                fits = (np.diff(episodes) == 0) & (
                    np.abs(np.diff(alphas)) <= slack[1:] + slack[:-1]
                )
                misses = len(alphas) - fits.sum() - 0.9 * len(set(episodes.tolist()))
            else:
                misses = np.sum(~(np.abs(alphas - _by_visit(size, counts)) <= slack))
            scores.setdefault(FittedNumbers(gamma, size), float(misses))
        if len(single) > 20 and not min(scores.values()):
            break
    ranked = sorted(scores, key=scores.__getitem__)
    return [it for it in ranked[:12] if scores[it] <= scores[ranked[0]] + 1]


def redo_with(updates: ReturnUpdates, numbers: FittedNumbers) -> Redone:
    targets, size = updates.targets(numbers.gamma), numbers.step_size
    if size.by == "visit":
        return updates.redo(targets, _by_visit(size, updates.counts))
    single = _single_writes(updates)
    alphas, slack = _implied_alphas(updates, targets, single)
    episodes = updates.begin[updates.writes[single]]
    order = np.lexsort((slack, episodes))
    known, surest = np.unique(episodes[order], return_index=True)
    alphas, slack = alphas[order][surest], slack[order][surest]
    alphas = np.minimum(alphas, np.minimum.accumulate(alphas + slack)).clip(
        1e-6, 1
    )  # it may only fall
    places = np.searchsorted(known, updates.begin, side="right")
    # An episode that shows no α goes unchecked, unless that is because it changed nothing.
    changed_in = updates.begin[updates.writes[np.abs(updates.after - updates.before) > 0]]
    is_checked = np.isin(updates.begin, known) | ~np.isin(updates.begin, changed_in)
    return updates.redo(
        targets, np.where(is_checked, np.append(size.alpha, alphas)[places], np.nan)
    )


def _by_visit(size: StepSize, counts: np.ndarray) -> np.ndarray:
    return size.alpha / (counts + size.offset) ** size.decay


def _single_writes(updates: ReturnUpdates) -> np.ndarray:
    is_telling = (updates.sizes == 1) & updates.is_checked[updates.writes]
    return np.flatnonzero(is_telling & (np.abs(updates.after - updates.before) > 0))


def _implied_alphas(
    updates: ReturnUpdates, targets: np.ndarray, writes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The α that would have made each write, and how far rounding can have moved it."""
    old, new, targets = (
        updates.before[writes],
        updates.after[writes],
        targets[updates.writes[writes]],
    )
    base, direction = updates.line(old, targets)
    with np.errstate(all="ignore"):
        slack = updates.slack(np.abs(old) + np.abs(targets)) / np.abs(direction)
        alphas = (new - base) / direction
    is_known = np.isfinite(alphas) & np.isfinite(slack)
    return np.where(is_known, alphas, 1.0), np.where(is_known, slack, 1.0)


def _step_sizes(alphas: np.ndarray, slack: np.ndarray, counts: np.ndarray) -> Iterator[StepSize]:
    is_sure = (slack < 1e-3) & (alphas > 0) & (alphas < 1 + slack)
    alphas, counts = alphas[is_sure], counts[is_sure]
    if len(alphas):
        yield StepSize(_tidy(np.sort(alphas)[len(alphas) // 2]))
        yield StepSize(_tidy(alphas[0]))
    yield MEAN
    yield MEAN._replace(offset=1)
    if len(alphas) > 2 and counts.min() < counts.max():
        low, high = counts.argmin(), counts.argmax()
        decay = np.log(alphas[low] / alphas[high]) / np.log(counts[high] / counts[low])
        if 0 < (decay := round(float(decay), 3)) <= 1:
            yield StepSize(_tidy(alphas[low] * counts[low] ** decay), decay)
    yield StepSize(_tidy(alphas[0]) if len(alphas) else 1.0, by="episode")


def _tidy(alpha: float) -> float:
    short = float(f"{alpha:.3g}")
    return min(short if abs(short - alpha) < 1e-4 * alpha else float(alpha), 1.0)
