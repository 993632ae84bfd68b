"""gridlab compare and gridlab sweep"""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gridlab.analysis import summary
from gridlab.analysis.comparison import carry_out
from gridlab.analysis.experiment import MEASURE_TITLES, Experiment, Measure
from gridlab.analysis.results import Comparison, Result
from gridlab.analysis.study import Study, read_measure, without
from gridlab.analysis.titles import value_text
from gridlab.cli.options import (
    JsonFlag,
    WorldArgument,
    WorldFlags,
    given,
    open_world,
    with_parameter_flags,
    with_world_flags,
)
from gridlab.cli.output import print_json, progress_bar, warn_of_problems
from gridlab.errors import InputError, quoted
from gridlab.files.contents import WorldFile
from gridlab.files.tables import write_columns
from gridlab.methods.setup import Setup, plain_key
from gridlab.pictures.startup import start_without_display

_JSON_NAMES = {"return": "returns"}


def _option(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=text)


@with_parameter_flags
@with_world_flags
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
    over: Annotated[
        list[str] | None, _option("--over", "NAME=X,Y", "Run each agent at each of these values.")
    ] = None,
    jobs: Annotated[int | None, _option("--jobs", "J", "Threads. [one for each core]")] = None,
    errors: Annotated[bool, typer.Option("--errors", help="Measure the RMS error too.")] = False,
    measure: Annotated[
        str | None, _option("--measure", "NAME", f"What to plot: {', '.join(MEASURE_TITLES)}.")
    ] = None,
    verdicts: Annotated[
        bool | None,
        typer.Option(help="Hold each run's last table against the exact answer. [if not --json]"),
    ] = None,
    plot: Annotated[Path | None, _option("--plot", "FILE", "Draw the plot: .png or .svg.")] = None,
    maps: Annotated[Path | None, _option("--maps", "FILE", "Draw the maps: .png or .svg.")] = None,
    csv: Annotated[Path | None, _option("--csv", "FILE", "Write the numbers as CSV.")] = None,
    as_json: JsonFlag = False,
    *,
    world_flags: WorldFlags,
    **flags: str | None,
) -> None:
    """Run several agents on many seeds, and compare their means."""
    contents, shared = open_world(source, world_flags), given(flags)
    agents, experiment = _agents(contents, algorithms or [], shared)
    key, values = _sweep(over, shared) if over else (experiment.over, experiment.values)
    if key in shared:  # a flag pins what the file sweeps over
        key, values = None, ()
    if key is None and context.info_name == "sweep":
        raise InputError("Say what to sweep over, such as --over alpha=0.1,0.2")
    shown = read_measure(measure or ("rms-error" if errors else experiment.measure))
    study = Study.of(
        contents.world,
        agents,
        experiment.runs if runs is None else runs,
        {"episodes": experiment.episodes, "seed": experiment.seed} | shared,
        [shown, *(["rms-error"] if errors else [])],
        (not as_json and key is None) if verdicts is None else verdicts,
        key,
        values,
    )
    study.check_shown(shown)
    for picture in filter(None, (plot, maps)):
        start_without_display()
        from gridlab.pictures import saving

        saving.check_picture_name(picture)

    with progress_bar("Comparing", 1000) as show:
        for comparison in carry_out(study, jobs, with_references=bool(plot)):
            show(round(1000 * comparison.progress))
    if csv:
        write_columns(csv, summary.numbers(comparison))
    if plot:
        start_without_display()
        from gridlab.pictures import saving

        saving.save_comparison_plot(plot, comparison, shown)
    if maps:
        start_without_display()
        from gridlab.pictures import saving

        saving.save_comparison_maps(maps, comparison, shown)
    if note := summary.divergence_note(comparison):
        typer.echo(f"Note: {note}", err=True)
    if as_json:
        swept = {} if key is None else {"over": study.over, "values": study.values}
        print_json({"runs": study.runs, **swept, "agents": list(map(_as_json, comparison.agents))})
    else:
        warn_of_problems(study.world)
        _print_summary(contents.world.name or source, comparison, shown)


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


def _sweep(over: list[str], shared: dict[str, object]) -> tuple[str, tuple[float | str, ...]]:
    if len(over) > 1:
        raise InputError(
            "Give --over once. For a second parameter, name more agents: td:n=1 td:n=4"
        )
    name, equals, values = over[0].partition("=")
    if not equals:
        raise InputError(f"--over must be like alpha=0.1,0.2, not {quoted(over[0])}")
    key = plain_key(name.lower())
    if key in shared:
        raise InputError(f"{key} is given both as a flag and in --over")
    return key, tuple(filter(str.strip, values.split(",")))


def _as_json(result: Result) -> dict[str, object]:
    written: dict[str, object] = {
        "label": result.label,
        **({} if result.study.over is None else {"value": result.value}),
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
            written[f"{name}_episodes"] = result.episodes(measure)
    return written


def _print_summary(name: str, comparison: Comparison, measure: Measure) -> None:
    study = comparison.study
    episodes = dict.fromkeys(f"{result.setup.episodes:,}" for result in comparison.agents)
    runs = "1 run" if study.runs == 1 else f"{study.runs:,} runs"
    length = "1 episode" if list(episodes) == ["1"] else f"{' or '.join(episodes)} episodes"
    print(f"{name}: {runs} of {length}\n")
    if study.over is not None:
        print(summary.sweep_title(measure))
        groups = comparison.by_agent
        rows = [
            # An agent that lacks the parameter has one result for all values.
            [value_text(study.over, value), *(_score(it[i % len(it)], measure) for it in groups)]
            for i, value in enumerate(study.values)
        ]
        _print_table([study.over, *study.titles], rows)
    columns = summary.summary(comparison, measure)
    if study.over is None and measure in ("start-value", "bias-variance", "total-steps"):
        last = [_last(result, measure) for result in comparison.agents]
        columns.append(summary.Column(MEASURE_TITLES[measure], "After the last episode", last))
    cells = zip(study.titles, *(column.cells for column in columns), strict=True)
    _print_table(["Agent", *(column.heading for column in columns)], [list(it) for it in cells])
    for note in summary.footnotes(comparison, measure):
        print(note)
    for column in columns:
        print(f"{column.heading}: {column.meaning}")
    print("Intervals are 95% confidence intervals for the mean over runs.")


def _score(result: Result, measure: Measure) -> str:
    if measure != "bias-variance":
        return summary.score_text(result, measure)
    return " + ".join(f"{part.mean():.3g}" for part in result.bias_variance)


def _last(result: Result, measure: Measure) -> str:
    if measure != "bias-variance":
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
