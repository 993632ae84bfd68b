"""A comparison as tables: the summary that people read, and the columns of a CSV file."""

import math
from typing import NamedTuple

import numpy as np

from gridlab.analysis.experiment import MEASURE_TITLES, TOTALS, Measure
from gridlab.analysis.results import Comparison, Result
from gridlab.analysis.statistics import Interval, MeanAndVariance
from gridlab.analysis.study import Study
from gridlab.analysis.titles import setting_text, short_name, value_text
from gridlab.language import format_number, later, sentences, tr

NOTHING = "–"

# By the key in `Result.by_run`: a heading, and what it means. The most telling come first.
_HEADINGS = {
    "late return": (later("Return"), later("The mean return in the last tenth of the episodes")),
    "late first-action": (
        later("First action"),
        later("The share of episodes that begin with that action, in their last tenth"),
    ),
    "total-reward": (later("Total reward"), later("The sum of all rewards in a run")),
    "late reward": (
        later("Reward per step"),
        later("The mean reward in the last tenth of the steps"),
    ),
    "last greedy-return": (
        later("Greedy return"),
        later("The true return of the last greedy policy, within the step limit"),
    ),
    "loops": (later("Loops"), later("The share of runs whose last greedy policy may never end")),
    "late steps": (later("Steps"), later("The mean steps in the last tenth of the episodes")),
    "optimal": (
        later("Optimal"),
        later("The share of runs whose last greedy policy takes only optimal actions"),
    ),
    "last rms-error": (later("RMS error"), later("The last table's error against the exact one")),
}

_FOOTNOTES = {
    "*": later("Without the runs that loop."),
    "†": later("Not its aim: it seeks the best it can do while exploring (ε-greedy)."),
}

# What it means to be ahead of all others on a score.
_LEADS = {
    "late return": later("While learning, {agent} earns the most."),
    "total-reward": later("{agent} earns the most in all."),
    "last greedy-return": later("Acting greedily, {agent} earns the most."),
}


class Column(NamedTuple):
    heading: str
    meaning: str
    cells: list[str]


def summary(comparison: Comparison, measure: Measure) -> list[Column]:
    """A row for each curve. A sweep of the world has a column for each value, and a sweep of the
    agents shows each at the value where it does best on `measure`."""
    study, results = comparison.study, comparison.best(measure)
    if study.sweeps_the_world:
        return sweep_scores(comparison, measure)
    columns = []
    if study.over is not None:
        values = [
            NOTHING if it.value is None else value_text(study.over, it.value) for it in results
        ]
        meaning = tr("The value at which the agent does best on the plot")
        columns.append(Column(tr("Best {name}", name=short_name(study.over)), meaning, values))
        cells = [score_text(result, measure) for result in results]
        columns.append(Column(tr("Score"), sweep_title(study, measure), cells))
    world = results[0].last_world
    is_continuing = world.gamma < 1 and not world.dynamics.outcomes["terminated"].any()
    for key, (heading, meaning) in _HEADINGS.items():
        is_said = key == measure and study.over is not None
        makes_sense = not is_continuing or key not in ("loops", "late steps")
        if makes_sense and not is_said and any(key in result.by_run for result in results):
            cells = [score_text(result, key) + _mark(result, key) for result in results]
            columns.append(Column(tr(heading), tr(meaning), cells))
    return columns


def sweep_scores(comparison: Comparison, measure: Measure) -> list[Column]:
    """A column for each value of the sweep."""
    study, columns = comparison.study, []
    for value in study.values:
        cells = {it.variant.curve: score_text(it, measure) for it in comparison.at(value).agents}
        in_order = [cells.get(curve, NOTHING) for curve in range(len(comparison.by_curve))]
        heading = setting_text(str(study.over), value, study.world)
        columns.append(Column(heading, sweep_title(study, measure), in_order))
    return columns


def explanation(comparison: Comparison, measure: Measure) -> str:
    """What the summary shows, and what its marks mean."""
    study = comparison.study
    if study.over is None and any("total-reward" in it.by_run for it in comparison.agents):
        about = [tr("At the end of learning, but the total is of the whole run.")]
    elif study.over is None:
        about = [tr("At the end of learning.")]
    else:
        about = [tr("Score: {score}.", score=sweep_title(study, measure))]
        if study.sweeps_the_world:
            return about[0]
        about.append(tr("The other columns are for the end of learning."))
    marks = {_mark(result, key) for result in comparison.best(measure) for key in _HEADINGS}
    notes = (
        f"{mark}\N{NO-BREAK SPACE}{tr(it)}" for mark, it in _FOOTNOTES.items() if mark in marks
    )
    return sentences([*about, *notes])


def findings(comparison: Comparison) -> str:
    """Who is ahead. It is said only where one interval lies clear of all others, among agents
    that choose their actions in the same world."""
    results, said = comparison.agents, []
    study = comparison.study
    is_fair = not study.over and study.by not in study.world.rules and comparison.progress == 1
    if is_fair and len(results) > 1 and all(it.setup.method.learns_q and it.runs for it in results):
        for key, text in _LEADS.items():
            # Episodes that begin anywhere earn what no other agent's can.
            is_alike = "greedy" in key or not any(it.setup.method.starts_anywhere for it in results)
            if key in results[0].by_run and is_alike and not any(it.diverged for it in results):
                # The greedy return must lead with the runs that loop, and also as it is shown.
                best = _leader([it.score(key) for it in results])
                if best is not None and best == _leader([_shown(it, key) for it in results]):
                    is_only_late = key == "late return" and _is_behind_in_all(best, results)
                    wording = later("By the end, {agent} earns the most.") if is_only_late else text
                    said.append(tr(wording, agent=results[best].title))
    return sentences(said)


def _is_behind_in_all(place: int, results: tuple[Result, ...]) -> bool:
    return int(np.argmax([it.by_run["return"].mean() for it in results])) != place


def _leader(scores: list[Interval]) -> int | None:
    *others, best = sorted(range(len(scores)), key=lambda place: float(scores[place].mean))
    return best if all(scores[best].low > scores[it].high + 1e-9 for it in others) else None


def _shown(result: Result, key: str) -> Interval:
    if _mark(result, key) == "*":  # a loop's return tells only how large the step limit is
        return MeanAndVariance.of(result.by_run[key][result.by_run["loops"] == 0]).interval
    return result.score(key)


def _mark(result: Result, key: str) -> str:
    if key not in result.by_run or not result.runs:
        return ""
    if key == "last greedy-return" and 0 < result.by_run["loops"].sum() < result.runs:
        return "*"
    return "†" if key == "optimal" and result.reference and result.reference.kind == "soft" else ""


def sweep_title(study: Study, measure: Measure) -> str:
    """What a point of a sweep stands for."""
    title = study.measure_title(measure)
    if measure in TOTALS:
        return tr("{measure}, after {length}", measure=title, length=study.length_text)
    return tr("{measure}, mean over all {length}", measure=title, length=study.length_text)


def score_text(result: Result, key: str) -> str:
    if key == "bias-variance" and result.runs:
        return " + ".join(f"{part.mean():.3g}" for part in result.bias_variance)
    if key not in result.by_run or not result.runs or _mark(result, key) == "†":
        return NOTHING
    if key in ("optimal", "loops"):
        return share_text(result.score(key))
    return interval_text(_shown(result, key))


def interval_text(interval: Interval) -> str:
    """With as many decimals as the margin's first two digits need."""
    mean, margin = float(interval.mean), float(interval.high - interval.mean)
    if not margin > 1e-9 * abs(mean):
        text = format_number(mean, 0 if abs(mean) >= 1000 or mean.is_integer() else 3)
        return text if math.isnan(margin) else f"{text} ± 0"
    decimals = min(max(1 - math.floor(math.log10(min(margin, 1e9))), 0), 4)
    return f"{format_number(mean, decimals)} ± {format_number(margin, decimals)}"


def share_text(interval: Interval) -> str:
    """0% and 100% are kept for none and all."""
    mean, low, high = (100 * float(share) for share in interval)
    shown = "<1" if 0 < mean < 1 else ">99" if 99 < mean < 100 else round(mean)
    return f"{shown}% ({low:.0f}–{high:.0f})"


def divergence_note(comparison: Comparison) -> str:
    """Empty if no run diverged."""
    failed = [result for result in comparison.agents if result.diverged]
    if not failed:
        return ""
    return tr(
        "Runs left out because their values diverged: {count:,}. The first is {agent}, at seed "
        "{seed}. Lower α or λ.",
        count=sum(len(result.diverged) for result in failed),
        agent=failed[0].title,
        seed=failed[0].diverged[0],
    )


def measured(comparison: Comparison) -> list[Measure]:
    return [it for it in MEASURE_TITLES if any(result.has(it) for result in comparison.agents)]


def curve_columns(comparison: Comparison) -> dict[str, np.ndarray | list]:
    """A row for each episode, or each step that was read. What was not read there is NaN."""
    read = [it.episodes(measure) for it in comparison.agents for measure in it.tally.curves]
    moments = np.unique(np.concatenate(read)) if comparison.study.steps else max(read, key=len)
    columns: dict[str, np.ndarray | list] = {
        "step" if comparison.study.steps else "episode": moments
    }
    labels = [result.label for result in comparison.agents]
    for place, result in enumerate(comparison.agents, 1):
        label = result.label if labels.count(result.label) == 1 else f"{result.label} ({place})"
        for measure in filter(result.has, measured(comparison)):
            for name, numbers in _named_curves(result, measure).items():
                column = columns[f"{label} {name}"] = np.full(len(moments), np.nan)
                column[moments.searchsorted(result.episodes(measure))] = numbers
    return columns


def sweep_columns(comparison: Comparison) -> dict[str, np.ndarray | list]:
    """A row for each agent at each value."""
    by = comparison.study.by
    rows = [
        {
            "agent": result.label,
            **({by: "" if result.by_value is None else result.by_value} if by else {}),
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
