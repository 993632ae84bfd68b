"""A comparison as a chart."""

import math
from collections.abc import Iterator

import numpy as np

from gridlab.analysis.experiment import MEASURE_TITLES, PER_EPISODE, TOTALS, Measure
from gridlab.analysis.results import Comparison, Result, exact_level
from gridlab.analysis.statistics import Interval
from gridlab.analysis.tally import SolvedStretch, blocks
from gridlab.analysis.titles import long_name, setting_text, value_text
from gridlab.language import format_number, later, tr
from gridlab.pictures.plots.chart import POINTS_DRAWN, ChangeMark, Chart, Level, Series

MOST_SERIES = 40
MOST_LEVELS = 3  # in a stretch; more would hide the curves


def comparison_chart(comparison: Comparison, measure: Measure | None = None) -> Chart:
    study = comparison.study
    measure = measure or study.measure
    curves = [results for results in comparison.by_curve if results[0].has(measure)][:MOST_SERIES]
    title, caption = tr(study.world.name), _caption(comparison, measure)
    if study.over is None:
        return _learning_chart([one for (one,) in curves], measure, title, caption)
    places, ticks = _places(comparison)
    series = [it for results in curves for it in _swept(results, measure, places)]
    exact, levels = _swept_answer(curves, measure, places)
    return Chart(
        series + exact,
        levels,
        x_title=long_name(study.over, study.world),
        y_title=study.measure_title(measure),
        ticks=ticks,
        from_zero=measure == "bias-variance",
        whole=True,
        title=title,
        caption=caption,
    )


def _learning_chart(results: list[Result], measure: Measure, title: str, caption: str) -> Chart:
    series = [it for result in results for it in _curves(result, measure)]
    methods = list(dict.fromkeys(result.setup.algorithm for result in results))
    if len(methods) == 2 and len(series) == len(results) > 4:  # too many for colour alone
        dashed = {result.color for result in results if result.setup.algorithm == methods[1]}
        series = [it._replace(style="dashed") if it.color in dashed else it for it in series]
    in_steps = bool(results and results[0].study.steps)
    x_title = tr("Time step") if in_steps else tr("Episode")
    y_title = results[0].study.measure_title(measure) if results else tr(MEASURE_TITLES[measure])
    if measure == "total-reward":
        series += _best_totals(results)
    if turned := measure == "total-steps":  # as in the book's Example 6.5
        series = [it._replace(x=it.y, y=it.x) for it in series]
        x_title, y_title = y_title, tr("Episodes")
    return Chart(
        series,
        list(_levels(results, measure)),
        _marks(results),
        x_title,
        y_title,
        title,
        caption,
        from_zero=turned or measure in ("bias-variance", "rms-error", "first-action"),
        whole=measure not in (*PER_EPISODE, "greedy-return"),
        turned=turned,
    )


def _caption(comparison: Comparison, measure: Measure) -> str:
    study, results = comparison.study, comparison.agents
    runs = min(result.runs + len(result.diverged) for result in results)
    if runs == 1:
        parts = [tr("one run")]
    elif measure == "bias-variance":
        parts = [tr("over {runs:,} seeds", runs=runs)]
    else:
        parts = [tr("mean of {runs:,} runs, 95% confidence", runs=runs)]
    block = blocks(max(result.setup.episodes for result in results))[1][0]
    if study.over is not None:
        each = (
            later("each point is after {length}")
            if measure in TOTALS
            else later("each point is the mean of all {length}")
        )
        parts.append(tr(each, length=study.length_text))
    elif measure in PER_EPISODE and block > 1:
        parts.append(tr("in blocks of {count:,} episodes", count=block))
    if diverged := sum(len(result.diverged) for result in results):
        parts.append(tr("{count:,} diverged and left out", count=diverged))
    if len(comparison.by_curve) > MOST_SERIES:
        parts.append(tr("the first {count} curves", count=MOST_SERIES))
    return " · ".join(parts)


def _curves(result: Result, measure: Measure) -> list[Series]:
    if measure == "bias-variance":
        return _bias_and_variance(result, result.episodes(measure), *result.bias_variance)
    if measure in PER_EPISODE:
        at, values = result.smoothed(measure)
    else:
        at = result.episodes(measure)
        kept = np.unique(np.linspace(0, len(at) - 1, POINTS_DRAWN).round().astype(int))
        at, values = at[kept], result.moments(measure)[kept].interval
    return [_series(result, at, values)._replace(dotted=len(at) <= 10)]


def _swept(results: list[Result], measure: Measure, places: np.ndarray) -> list[Series]:
    """An agent that lacks the swept parameter is a level, dashed line."""
    is_swept = results[0].value is not None
    results = results if is_swept else results * len(places)
    order = places[: len(results)].argsort()
    at, results = places[order], [results[place] for place in order]
    if measure == "bias-variance":
        bias, variance = np.array([np.mean(it.bias_variance, axis=1) for it in results]).T
        parts = _bias_and_variance(results[0], at, bias, variance)
        return [it._replace(dotted=is_swept) for it in parts]
    series = _series(results[0], at, Interval(*np.array([it.score(measure) for it in results]).T))
    return [series._replace(dotted=True) if is_swept else series._replace(style="dashed")]


def _series(result: Result, at: np.ndarray, values: Interval) -> Series:
    name = result.study.curve_titles[result.variant.curve].text
    return Series(name, at.astype(float), values.mean, result.color, band=(values.low, values.high))


def _bias_and_variance(
    result: Result, at: np.ndarray, bias: np.ndarray, variance: np.ndarray
) -> list[Series]:
    name, at = result.study.curve_titles[result.variant.curve].text, at.astype(float)
    return [
        Series(tr("{agent}: bias²", agent=name), at, bias, result.color),
        Series(tr("{agent}: variance", agent=name), at, variance, result.color, "dashed"),
    ]


def _places(comparison: Comparison) -> tuple[np.ndarray, list[str] | None]:
    """Words, and numbers that grow like 1, 2, 4, 8, 16, are spaced evenly."""
    key, values = str(comparison.study.over), comparison.study.values
    if any(isinstance(value, str) for value in values):
        return np.arange(len(values), dtype=float), [
            value_text(key, it, comparison.study.world) for it in values
        ]
    numbers = np.array(values, dtype=float)
    if len(numbers) > 1 and np.median(numbers) - numbers.min() >= 0.2 * np.ptp(numbers):
        return numbers, None
    order = numbers.argsort()
    return order.argsort().astype(float), [
        value_text(key, values[place], comparison.study.world) for place in order
    ]


def _change_places(results: list[Result]) -> list[float]:
    """Where each change came. One that is set by step comes in other episodes in other runs."""
    count = max((len(result.stretches) for result in results), default=0)
    return [
        float(np.median([it.stretches[i].start for it in results if i < len(it.stretches)]))
        for i in range(1, count)
    ]


def _marks(results: list[Result]) -> list[ChangeMark]:
    marks = []
    for i, place in enumerate(_change_places(results)):
        is_sharp = all((result.tally.changed_at[:, i] == place).all() for result in results)
        text = tr("the world changes") if is_sharp else tr("the world changes (median)")
        marks.append(ChangeMark(place, text))
    return marks


def _levels(results: list[Result], measure: Measure) -> Iterator[Level]:
    """The exact answer in each stretch."""
    edges = [-math.inf, *_change_places(results), math.inf]
    for i in range(len(edges) - 1):
        sharing: dict[Level, list[Result]] = {}
        for result in results:
            stretches = result.stretches
            if i < len(stretches) and (level := _level(result, stretches[i], measure)):
                sharing.setdefault(level, []).append(result)
        for level, owners in sharing.items() if len(sharing) <= MOST_LEVELS else ():
            whose = _whose(owners) if len(sharing) > 1 else ""
            yield level._replace(text=level.text + whose, start=edges[i], end=edges[i + 1])


def _whose(results: list[Result]) -> str:
    """The values of the second sweep that a level is for."""
    by, values = results[0].study.by, dict.fromkeys(result.by_value for result in results)
    if by is None or None in values or len(values) > 2:
        return ""
    return f" ({', '.join(setting_text(by, it, results[0].study.world) for it in values)})"


def _level(result: Result, stretch: SolvedStretch, measure: Measure) -> Level | None:
    if not math.isfinite(value := round(exact_level(stretch, measure), 9)):
        return None
    number = format_number(value, None if value.is_integer() else 2 + (abs(value) < 1))
    text = f"{_answer_name(result, measure)} {number}"
    limit = result.setup.max_steps
    if (
        measure not in ("start-value", "first-action")
        and stretch.reference
        and _is_cut_short(stretch, limit)
    ):
        text = tr("{level} within {count:,} steps", level=text, count=limit)
    elif "return" in measure and stretch.reference and stretch.reference.solution.gamma < 1:
        text = f"{text} {tr('undiscounted')}"
    return Level(text, value)


def _is_cut_short(stretch: SolvedStretch, limit: int) -> bool:
    """Whether the step limit ends enough episodes to show in the return."""
    assert stretch.reference is not None
    steps = stretch.reference.optimal_steps
    return steps is None or steps > limit / 10


def _answer_name(result: Result, measure: Measure) -> str:
    if measure == "first-action":
        return tr("with exact values,")
    is_optimum = result.setup.method.learns_q and measure != "start-value"
    return tr("optimal") if is_optimum else tr("exact")


def _swept_answer(
    curves: list[list[Result]], measure: Measure, places: np.ndarray
) -> tuple[list[Series], list[Level]]:
    """A level if the exact answer is the same all along the sweep, and else a grey curve."""
    results = [result for curve in curves for result in curve]
    if not results or measure in TOTALS or any(len(it.stretches) > 1 for it in results):
        return [], []
    answers = {tuple(exact_level(it.stretches[0], measure) for it in curve) for curve in curves}
    if all(np.allclose(answer, answer[0], equal_nan=True) for answer in answers):
        return [], list(_levels(results, measure))
    if len(answers) > 1:
        return [], []
    (answer,) = answers
    order = places[: len(answer)].argsort()
    name = _answer_name(results[0], measure)
    return [Series(name, places[order], np.array(answer)[order], style="earlier")], []


def _best_totals(results: list[Result]) -> list[Series]:
    """The total that the optimal policy of each stretch earns, at its pace in the long run."""
    lines = set()
    for result in results:
        ends = [*(it.start for it in result.stretches[1:]), result.study.length(result.variant)]
        paces = [_pace(it, result) for it in result.stretches]
        lines.add((tuple(ends), tuple(paces), _answer_name(result, "total-reward")))
    if len(lines) != 1:
        return []
    ((edges, rates, name),) = lines
    at = np.array([0, *edges], dtype=float)
    totals = np.r_[0, np.cumsum(np.diff(at) * rates)]
    return [Series(name, at, totals, style="earlier")] if np.isfinite(totals).all() else []


def _pace(stretch: SolvedStretch, result: Result) -> float:
    """The exact reward for each step, or for each episode if the run is counted in those."""
    if (exact := stretch.reference) is None:
        return math.nan
    if not result.study.steps:
        return exact.optimal_return
    can_end = stretch.world.goals.any() or stretch.world.hazards.any()
    steps = exact.optimal_steps or (math.nan if can_end else result.setup.max_steps)
    return exact.optimal_return / steps
