"""What a comparison's plot shows, as plain numbers and words."""

import math
import textwrap
from typing import NamedTuple

import numpy as np

from gridlab.analysis.batches import NOISY, blocks
from gridlab.analysis.experiment import MEASURE_TITLES, Measure
from gridlab.analysis.results import Comparison, Result, exact_level
from gridlab.analysis.statistics import Interval
from gridlab.analysis.titles import value_text
from gridlab.language import format_number, tr
from gridlab.methods.parameters import PARAMETERS
from gridlab.pictures.plots.axes import POINTS_DRAWN, readable_range

MOST_SERIES = 40
SHORT = 50  # episodes


class Series(NamedTuple):
    agent: int
    name: str
    at: np.ndarray  # episodes, or places along a sweep
    values: Interval
    dashed: bool = False
    dotted: bool = False  # whether each point is marked


class Figure(NamedTuple):
    title: str
    x_title: str
    x_note: str
    y_title: str
    series: list[Series]
    levels: dict[float, str]  # of the exact answer
    limits: tuple[float, float]  # of the values
    ticks: list[str] | None = None  # where a sweep's values stand at 0, 1, 2...
    turned: bool = False  # whether the values run along the bottom

    @property
    def is_empty(self) -> bool:
        return not any(np.isfinite(series.values.mean).any() for series in self.series)


def figure(comparison: Comparison, measure: Measure) -> Figure:
    study, titles = comparison.study, comparison.study.titles
    groups = [group for group in comparison.by_agent if group[0].has(measure)][:MOST_SERIES]
    levels, ticks = _levels(comparison, measure), None
    if study.over is None:
        names = tr("Episode"), tr(MEASURE_TITLES[measure])
        series = [it for (one,) in groups for it in _curves(one, measure, titles)]
    else:
        parameter = PARAMETERS[study.over]
        names = f"{tr(parameter.title)} {parameter.symbol}".strip(), tr(MEASURE_TITLES[measure])
        places, ticks = _places(comparison)
        series = [it for group in groups for it in _swept(group, measure, titles, places)]

    turned = measure == "total-steps" and study.over is None
    from_zero = turned or measure == "bias-variance" or (measure == "rms-error" and not study.over)
    means, anchors = [it.values.mean for it in series], (*levels, *[0.0] * from_zero)
    if study.over or measure in ("start-value", "rms-error", "bias-variance"):
        # Here the beginning matters as much as the end.
        low, high = readable_range(means + [it[::-1] for it in means], anchors)
    else:
        low, high = _learning_range(means, anchors)
    x_title, y_title = (names[1], tr("Episodes")) if turned else names
    limits = 0 if from_zero else low, high
    title = _title(comparison, measure, len(comparison.by_agent) > MOST_SERIES)
    note = _x_note(comparison, measure)
    return Figure(title, x_title, note, y_title, series, levels, limits, ticks, turned)


def _learning_range(means: list[np.ndarray], anchors: tuple[float, ...]) -> tuple[float, float]:
    """Only the beginning may be out of view, and only if it would flatten the rest: the first
    episode of a short experiment, or the first twentieth of a long one."""
    low, high = readable_range(means, anchors)
    later = [it[1 if len(it) <= SHORT else len(it) // 20 :] for it in means]
    values = np.concatenate([anchors, *later])
    if not len(values := values[np.isfinite(values)]):
        return low, high
    whole = np.concatenate([values, *means])
    if np.ptp(whole := whole[np.isfinite(whole)]) <= 2 * np.ptp(values):
        values = whole
    margin = 0.05 * np.ptp(values)
    return float(min(low, values.min() - margin)), float(max(high, values.max() + margin))


def _title(comparison: Comparison, measure: Measure, is_cut: bool) -> str:
    runs = min(result.runs + len(result.diverged) for result in comparison.agents)
    if runs == 1:
        about = tr("one run")
    elif measure == "bias-variance":
        about = tr("over {runs:,} seeds", runs=runs)
    else:
        about = tr("mean of {runs:,} runs, 95% confidence", runs=runs)
    name = textwrap.shorten(tr(comparison.study.world.name), 50, placeholder="…")
    cut = tr("the first {count} agents", count=MOST_SERIES) if is_cut else ""
    diverged = sum(len(result.diverged) for result in comparison.agents)
    lost = tr("{count:,} diverged and left out", count=diverged) if diverged else ""
    return " · ".join(filter(None, (name, about, lost, cut)))


def _x_note(comparison: Comparison, measure: Measure) -> str:
    if comparison.study.over is not None:
        return "" if measure == "total-steps" else tr("each point is the mean of all episodes")
    longest = blocks(max(result.setup.episodes for result in comparison.agents))[1][0]
    return tr("in blocks of {count:,}", count=longest) if measure in NOISY and longest > 1 else ""


def _curves(result: Result, measure: Measure, titles: list[str]) -> list[Series]:
    agent, study = result.entrant.agent, result.study
    if measure == "bias-variance":
        return _two_parts(agent, titles, result.episodes(measure), *result.bias_variance)
    if measure in NOISY:
        dotted = result.setup.episodes <= 10
        return [Series(agent, titles[agent], *result.smoothed(measure), dotted=dotted)]
    count = study.points(result.setup, measure)
    kept = np.unique(np.linspace(0, count - 1, min(count, POINTS_DRAWN)).round().astype(int))
    at = kept + 1 if count == result.setup.episodes else result.episodes(measure)[kept]
    values = result.moments(measure)[kept].interval
    return [Series(agent, titles[agent], at, values, dotted=count <= 10)]


def _swept(
    group: list[Result], measure: Measure, titles: list[str], places: np.ndarray
) -> list[Series]:
    agent, is_swept = group[0].entrant.agent, group[0].value is not None
    results = group if is_swept else group * len(places)
    order = places[: len(results)].argsort()
    at, results = places[order], [results[place] for place in order]
    if measure == "bias-variance":
        bias, variance = np.mean([result.bias_variance for result in results], axis=2).T
        return [
            it._replace(dotted=is_swept) for it in _two_parts(agent, titles, at, bias, variance)
        ]
    values = Interval(*np.array([result.score(measure) for result in results]).T)
    return [Series(agent, titles[agent], at, values, dashed=not is_swept, dotted=is_swept)]


def _two_parts(
    agent: int, titles: list[str], at: np.ndarray, bias: np.ndarray, variance: np.ndarray
) -> list[Series]:
    name, no_band = titles[agent], np.full(len(at), np.nan)
    return [
        Series(agent, tr("{agent}: bias²", agent=name), at, Interval(bias, no_band, no_band)),
        Series(
            *(agent, tr("{agent}: variance", agent=name), at, Interval(variance, no_band, no_band)),
            dashed=True,
        ),
    ]


def _places(comparison: Comparison) -> tuple[np.ndarray, list[str] | None]:
    """Words, and numbers that grow like 1, 2, 4, 8, 16, are spaced evenly."""
    key, values = str(comparison.study.over), comparison.study.values
    if any(isinstance(value, str) for value in values):
        return np.arange(len(values), dtype=float), [value_text(key, it) for it in values]
    numbers = np.array(values, dtype=float)
    if len(numbers) > 1 and np.median(numbers) - numbers.min() >= 0.2 * np.ptp(numbers):
        return numbers, None
    order = numbers.argsort()
    return order.argsort().astype(float), [value_text(key, values[place]) for place in order]


def _levels(comparison: Comparison, measure: Measure) -> dict[float, str]:
    """None where the agents have many different answers."""
    levels = {}
    for result in comparison.agents:
        if result.has(measure) and math.isfinite(level := round(exact_level(result, measure), 9)):
            text = format_number(level, None if level.is_integer() else 2 + (abs(level) < 1))
            if result.setup.method.learns_q and measure != "start-value":
                levels[tr("optimal {value}", value=text)] = level
            else:
                levels[tr("exact {value}", value=text)] = level
    return {level: text for text, level in levels.items()} if len(levels) <= 2 else {}
