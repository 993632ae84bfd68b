"""gridlab compare and gridlab sweep"""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gridlab.analysis import summary
from gridlab.analysis.comparison import carry_out
from gridlab.analysis.experiment import MEASURE_TITLES, Experiment, can_measure
from gridlab.analysis.results import Comparison, Result
from gridlab.analysis.study import Study, without
from gridlab.analysis.sweeps import sweep_key
from gridlab.analysis.titles import value_text
from gridlab.cli.figure_flags import FigureFlags, with_figure_flags
from gridlab.cli.options import (
    JsonFlag,
    WorldArgument,
    WorldFlags,
    given,
    open_world,
    with_parameter_flags,
    with_world_flags,
)
from gridlab.cli.output import print_json, print_schedule, progress_bar, warn_of_problems
from gridlab.errors import InputError, quoted
from gridlab.files.contents import WorldFile
from gridlab.files.policy_files import read_policy
from gridlab.files.saving import check_csv_names, check_outputs
from gridlab.files.tables import write_columns
from gridlab.methods.setup import Setup

_JSON_NAMES = {"return": "returns"}
_SHOWN_AT_THE_END = ("start-value", "bias-variance", "total-steps", "total-episodes")


def _option(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=text)


@with_parameter_flags
@with_world_flags
@with_figure_flags(plot="curve", maps="map")
def compare(
    context: typer.Context,
    source: WorldArgument,
    algorithms: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ALGORITHM...",
            help="Such as sarsa, or sarsa:alpha=0.5. With none, the file's own experiment is run.",
        ),
    ] = None,
    runs: Annotated[str | None, _option("--runs", "R", "Runs of each agent. [100]")] = None,
    steps: Annotated[
        str | None, _option("--steps", "N", "Runs of N steps, in place of --episodes.")
    ] = None,
    over: Annotated[
        list[str] | None,
        _option("--over", "NAME=X,Y", "Plot against these values. A second --over is a --by."),
    ] = None,
    by: Annotated[
        list[str] | None, _option("--by", "NAME=X,Y", "Give each agent a curve for each value.")
    ] = None,
    jobs: Annotated[int | None, _option("--jobs", "J", "Threads. [one for each core]")] = None,
    errors: Annotated[bool, typer.Option("--errors", help="Measure the RMS error too.")] = False,
    measure: Annotated[
        str | None, _option("--measure", "NAME", f"What to plot: {', '.join(MEASURE_TITLES)}.")
    ] = None,
    action: Annotated[
        str | None, _option("--action", "NAME", "Plot the share of episodes that begin with it.")
    ] = None,
    verdicts: Annotated[
        bool | None,
        typer.Option(help="Hold each run's last table against the exact answer. [if not --json]"),
    ] = None,
    plot: Annotated[
        Path | None, _option("--plot", "FILE", "Draw the plot: .pdf, .png or .svg.")
    ] = None,
    maps: Annotated[
        Path | None, _option("--maps", "FILE", "Draw the maps: .pdf, .png or .svg.")
    ] = None,
    csv: Annotated[Path | None, _option("--csv", "FILE", "Write the numbers as CSV.")] = None,
    as_json: JsonFlag = False,
    *,
    world_flags: WorldFlags,
    figure: FigureFlags,
    **flags: str | None,
) -> None:
    """Run several agents on many seeds, and compare their means."""
    check_outputs([plot, maps, csv], [source, flags["policy_"]])
    check_csv_names(csv)
    contents, shared = open_world(source, world_flags), given(flags)
    if "policy" in shared:
        shared["policy"] = read_policy(str(shared["policy"]), contents.world)
    agents, experiment = _agents(contents, algorithms or [], shared)
    sweeps = _sweeps(experiment, over or [], by or [], {*shared, *world_flags})
    if not sweeps and context.info_name == "sweep":
        raise InputError("Say what to sweep over, such as --over alpha=0.1,0.2")
    if steps is not None and "episodes" in shared:
        raise InputError("Give either --steps or --episodes")
    length = experiment.steps if steps is None and "episodes" not in shared else steps
    usual = experiment.measure
    measure = measure or (None if action is None else "first-action")
    if not can_measure(usual, length is not None):
        usual = "return" if length is None else "total-reward"
    study = Study.of(
        contents.world,
        agents,
        experiment.runs if runs is None else runs,
        {"episodes": experiment.episodes, "seed": experiment.seed} | shared,
        [*filter(None, [measure]), *(["rms-error"] if errors else [] if measure else [usual])],
        (not as_json and "over" not in sweeps) if verdicts is None else verdicts,
        steps=length,
        action=experiment.action if action is None else action,
        **sweeps,
    )
    study.check_shown()
    comparison = _carried_out(study, jobs, with_references=bool(plot))
    if csv:
        write_columns(csv, summary.numbers(comparison))
    if plot:
        figure.save(plot, comparison, "curve")
    if maps:
        figure.save(maps, comparison, "map")
    if note := summary.divergence_note(comparison):
        typer.echo(f"Note: {note}", err=True)
    if as_json:
        print_json(_as_json(comparison))
    else:
        warn_of_problems(study.world)
        _print_summary(contents.world.name or source, comparison)


def _carried_out(study: Study, jobs: int | None, with_references: bool) -> Comparison:
    try:
        with progress_bar("Comparing", 1000) as show:
            for comparison in carry_out(study, jobs, with_references=with_references):
                show(round(1000 * comparison.progress))
    except KeyboardInterrupt:
        # Threads may be deep in a solver or the compiler, and Python's own way out can crash them.
        os._exit(130)
    return comparison


def _agents(
    contents: WorldFile, algorithms: list[str], shared: dict[str, object]
) -> tuple[list[Setup], Experiment]:
    if algorithms:
        return [Setup.parse(text) for text in algorithms], Experiment()
    if not contents.agents:
        raise InputError("This world has no agents. Name some, such as: sarsa q-learning")
    # What is typed now counts for more than what the file says.
    replaced = ("episodes", "seed", *shared)
    return [without(it, replaced) for it in contents.agents], contents.experiment or Experiment()


def _sweeps(experiment: Experiment, over: list[str], by: list[str], set_by_flags: set[str]) -> dict:
    """The keywords of `Study.of`. A flag pins what the file sweeps over."""
    if len(over[1:] + by) > 1:
        raise InputError("At most two parameters can be swept: one with --over, and one with --by")
    along = [_read_sweep(text, set_by_flags) for text in over[:1]]
    across = [_read_sweep(text, set_by_flags) for text in over[1:] + by]
    taken = set_by_flags | {key for key, _ in along + across}
    keywords: dict = {}
    for key_name, values_name, typed in (("over", "values", along), ("by", "by_values", across)):
        key, values = getattr(experiment, key_name), getattr(experiment, values_name)
        if typed or ((key or values) and key not in taken):
            keywords[key_name], keywords[values_name] = typed[0] if typed else (key, values)
    return keywords


def _read_sweep(text: str, set_by_flags: set[str]) -> tuple[str, tuple[str, ...]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise InputError(f"A sweep must be like alpha=0.1,0.2, not {quoted(text)}")
    if (key := sweep_key(name)) in set_by_flags:
        raise InputError(f"{key} is given both as a flag and in a sweep")
    return key, tuple(filter(str.strip, values.split(",")))


def _as_json(comparison: Comparison) -> dict[str, object]:
    study = comparison.study
    written: dict[str, object] = {"runs": study.runs}
    if study.steps:
        written["at_steps"] = comparison[0].episodes("total-reward")
    if study.over:
        written |= {"over": study.over, "values": study.values}
    if study.action:
        written["action"] = study.action
    if study.by:
        written |= {"by": study.by, "by_values": study.by_values}
    return written | {"agents": list(map(_result_as_json, comparison.agents))}


def _result_as_json(result: Result) -> dict[str, object]:
    written: dict[str, object] = {
        "label": result.label,
        **({} if result.study.over is None else {"value": result.value}),
        **({} if result.study.by is None else {"by_value": result.by_value}),
        "algorithm": result.setup.algorithm,
        "parameters": result.setup.values(result.study.world),
        "runs": result.runs,
        "diverged": result.diverged,
        "summary": summary.named_scores(result),
    }
    for measure in result.tally.curves:
        name = _JSON_NAMES.get(measure, measure.replace("-", "_"))
        if measure == "bias-variance":
            written["squared_bias"], written["variance"] = result.bias_variance
        else:
            for part, numbers in result.curve(measure)._asdict().items():
                written[f"{part}_{name}"] = numbers
        if measure in ("bias-variance", "greedy-return"):
            written[f"{name}_{'steps' if result.study.steps else 'episodes'}"] = result.episodes(
                measure
            )
    return written


def _print_summary(name: str, comparison: Comparison) -> None:
    study, measure = comparison.study, comparison.study.measure
    runs = "1 run" if study.runs == 1 else f"{study.runs:,} runs"
    print(f"{name}: {runs} of {study.length_text}")
    print_schedule(study.world, max(len(it.stretches) for it in comparison.agents) - 1)
    print()
    if study.over is not None:
        print(summary.sweep_title(study, measure))
        scores = summary.sweep_scores(comparison, measure)
        rows = [
            [value_text(study.over, v, study.world), *it.cells]
            for v, it in zip(study.values, scores, strict=True)
        ]
        _print_table([study.over, *study.titles], rows)
    if not study.sweeps_the_world:
        columns = summary.summary(comparison, measure)
        if not study.over and measure in _SHOWN_AT_THE_END:
            last = [_last(result) for result in comparison.agents]
            columns.append(summary.Column(MEASURE_TITLES[measure], "At the end of a run", last))
        cells = zip(study.titles, *(column.cells for column in columns), strict=True)
        _print_table(["Agent", *(it.heading for it in columns)], [list(it) for it in cells])
        if findings := summary.findings(comparison):
            print(findings, end="\n\n")
        print(explanation := summary.explanation(comparison, measure))
        for column in columns:
            if (line := f"{column.heading}: {column.meaning}") not in explanation:
                print(line)
    print("Intervals are 95% confidence intervals for the mean over runs.")


def _last(result: Result) -> str:
    if (measure := result.study.measure) != "bias-variance":
        return summary.interval_text(result.moments(measure)[-1].interval)
    return " + ".join(f"{part[-1]:.3g}" for part in result.bias_variance)


def _print_table(headings: list[str], rows: list[list[str]]) -> None:
    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if place else "left")
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=100_000).print(table)  # a number is never cut short to fit
    print()
