"""A comparison as tables: the summary that people read, and the columns of a CSV file."""

import math
from typing import NamedTuple

import numpy as np

from gridlab.analysis.experiment import MEASURE_TITLES, Measure
from gridlab.analysis.results import Comparison, Result
from gridlab.analysis.statistics import Interval, Moments
from gridlab.analysis.titles import short_name, value_text
from gridlab.language import format_number, later, tr

NOTHING = "–"

# By the key in `Result.by_run`: a heading, and what it means.
_HEADINGS = {
    "late return": (later("Return"), later("The mean return in the last tenth of the episodes")),
    "late steps": (later("Steps"), later("The mean steps in the last tenth of the episodes")),
    "last greedy-return": (
        later("Greedy return"),
        later("The true return of the last greedy policy, within the step limit"),
    ),
    "last rms-error": (later("RMS error"), later("The last table's error against the exact one")),
    "optimal": (
        later("Optimal"),
        later(
            "The share of runs whose last greedy policy takes only best actions. For an on-policy "
            "method, those are the actions of the best ε-greedy policy."
        ),
    ),
    "loops": (later("Loops"), later("The share of runs whose last greedy policy may never end")),
}

_FOOTNOTES = {
    "*": later("* Without the runs that loop."),
    "†": later("† Against the best ε-greedy policy."),
}


class Column(NamedTuple):
    heading: str
    meaning: str
    cells: list[str]


def summary(comparison: Comparison, measure: Measure) -> list[Column]:
    """A row for each agent; in a sweep, at the value where it does best on `measure`."""
    results, over = comparison.best(measure), comparison.study.over
    columns = []
    if over is not None:
        values = [NOTHING if it.value is None else value_text(over, it.value) for it in results]
        meaning = tr("The value at which the agent does best on the plot")
        columns.append(Column(tr("Best {name}", name=short_name(over)), meaning, values))
        if measure != "bias-variance":
            cells = [score_text(result, measure) for result in results]
            columns.append(Column(tr("Score"), sweep_title(measure), cells))
    for key, (heading, meaning) in _HEADINGS.items():
        if any(key in result.by_run for result in results):
            cells = [score_text(result, key) + _mark(result, key) for result in results]
            columns.append(Column(tr(heading), tr(meaning), cells))
    return columns


def footnotes(comparison: Comparison, measure: Measure) -> list[str]:
    """What the marks in the summary mean."""
    marks = {_mark(result, key) for result in comparison.best(measure) for key in _HEADINGS}
    return [tr(text) for mark, text in _FOOTNOTES.items() if mark in marks]


def _mark(result: Result, key: str) -> str:
    if key not in result.by_run or not result.runs:
        return ""
    if key == "last greedy-return" and 0 < result.by_run["loops"].sum() < result.runs:
        return "*"
    return "†" if key == "optimal" and result.reference and result.reference.kind == "soft" else ""


def sweep_title(measure: Measure) -> str:
    if measure == "total-steps":
        return tr("Steps in all episodes")
    return tr("{measure}, mean of all episodes", measure=tr(MEASURE_TITLES[measure]))


def score_text(result: Result, key: str) -> str:
    if key not in result.by_run or not result.runs:
        return NOTHING
    if key in ("optimal", "loops"):
        return "{}% ({}–{})".format(*(_percent(float(share)) for share in result.score(key)))
    if _mark(result, key) == "*":  # a loop's return tells only how large the step limit is
        return interval_text(Moments.of(result.by_run[key][result.by_run["loops"] == 0]).interval)
    return interval_text(result.score(key))


def interval_text(interval: Interval) -> str:
    """With as many decimals as the margin's first two digits need."""
    mean, margin = float(interval.mean), float(interval.high - interval.mean)
    if not margin > 1e-9 * abs(mean):
        text = format_number(mean, 0 if abs(mean) >= 1000 or mean.is_integer() else 3)
        return text if math.isnan(margin) else f"{text} ± 0"
    decimals = min(max(1 - math.floor(math.log10(min(margin, 1e9))), 0), 4)
    return f"{format_number(mean, decimals)} ± {format_number(margin, decimals)}"


def _percent(share: float) -> int:
    """0 and 100 are kept for none and all."""
    return (
        round(100 * share) if not 1e-9 < share < 1 - 1e-9 else min(max(round(100 * share), 1), 99)
    )


def divergence_note(comparison: Comparison) -> str:
    """Empty if no run diverged."""
    failed = [result for result in comparison.agents if result.diverged]
    if not failed:
        return ""
    return tr(
        "Runs left out because their values diverged: {count:,}. The first is {agent}, at seed "
        "{seed}. Lower α or λ.",
        count=sum(len(result.diverged) for result in failed),
        agent=comparison.study.titles[failed[0].entrant.agent],
        seed=failed[0].diverged[0],
    )


def measured(comparison: Comparison) -> list[Measure]:
    return [it for it in MEASURE_TITLES if any(result.has(it) for result in comparison.agents)]


def curve_columns(comparison: Comparison) -> dict[str, np.ndarray | list]:
    """A row for each episode. A measure that was not read after an episode is NaN there."""
    longest = max(result.setup.episodes for result in comparison.agents)
    columns: dict[str, np.ndarray | list] = {"episode": np.arange(1, longest + 1)}
    labels = [result.label for result in comparison.agents]
    for place, result in enumerate(comparison.agents, 1):
        label = result.label if labels.count(result.label) == 1 else f"{result.label} ({place})"
        for measure in filter(result.has, measured(comparison)):
            for name, numbers in _named_curves(result, measure).items():
                column = columns[f"{label} {name}"] = np.full(longest, np.nan)
                column[result.episodes(measure) - 1] = numbers
    return columns


def sweep_columns(comparison: Comparison) -> dict[str, np.ndarray | list]:
    """A row for each agent at each value."""
    rows = [
        {
            "agent": result.label,
            str(comparison.study.over): "" if result.value is None else result.value,
            "runs": result.runs,
            "diverged": len(result.diverged),
            **named_scores(result),
        }
        for result in comparison.agents
    ]
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name, "") for row in rows] for name in names}


def numbers(comparison: Comparison) -> dict[str, np.ndarray | list]:
    return (curve_columns if comparison.study.over is None else sweep_columns)(comparison)


def named_scores(result: Result) -> dict[str, float]:
    named: dict[str, np.ndarray] = {}
    for key in filter("seed".__ne__, result.by_run):
        named |= _named(key, result.score(key))
    if result.has("bias-variance"):
        named |= {key: it.mean() for key, it in _named_curves(result, "bias-variance").items()}
    return {name: float(number) for name, number in named.items()}


def _named_curves(result: Result, measure: Measure) -> dict[str, np.ndarray]:
    if measure == "bias-variance":
        return dict(zip(("squared_bias", "variance"), result.bias_variance, strict=True))
    return _named(measure, result.curve(measure))


def _named(key: str, interval: Interval) -> dict[str, np.ndarray]:
    name = key.replace("-", "_").replace(" ", "_")
    return {name: interval.mean, f"{name}_low": interval.low, f"{name}_high": interval.high}
