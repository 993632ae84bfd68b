"""gridlab train"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from gridlab.analysis.unanswered import PlanningVerdict, planning_verdict
from gridlab.cli.figure_flags import FigureFlags, with_figure_flags
from gridlab.cli.findings import findings_as_json, print_findings
from gridlab.cli.options import (
    AlgorithmArgument,
    JsonFlag,
    PictureOption,
    WorldArgument,
    WorldFlags,
    given,
    open_world,
    with_parameter_flags,
    with_world_flags,
)
from gridlab.cli.output import (
    action_names,
    by_cell,
    names_as_json,
    print_answer,
    print_json,
    print_schedule,
    progress_bar,
    warn_of_problems,
)
from gridlab.cli.why import Diagnosis, print_closing_line
from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.walk import LONGEST_WALK, greedy_walk
from gridlab.errors import InputError
from gridlab.files.policy_files import with_policy_read
from gridlab.files.saved_runs import write_run
from gridlab.files.saving import check_csv_names, check_outputs
from gridlab.files.step_logs import read_experience, write_step_log
from gridlab.files.tables import check_table_name, write_returns, write_table
from gridlab.language import format_number
from gridlab.methods.exact import solve
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup, share_parameters
from gridlab.pictures.plotting import save_training_gif

EPISODES_SUMMED_UP = 100
_WHY = "Say why it has not learned, and find a remedy by trying it on other seeds."
_DECIDED_BY_A_LOG = ("episodes", "max_steps", "behaviour", "policy")


def _file(flag: str, text: str) -> object:
    return typer.Option(flag, metavar="FILE", help=text)


@with_parameter_flags
@with_world_flags
@with_figure_flags(picture="map")
def train(
    source: WorldArgument,
    algorithm: AlgorithmArgument,
    log: Annotated[Path | None, _file("--log", "Write every step to a CSV file.")] = None,
    from_log: Annotated[Path | None, _file("--from", "Learn from a step log instead.")] = None,
    table: Annotated[Path | None, _file("--table", "Write the table as .csv or .npy.")] = None,
    returns: Annotated[Path | None, _file("--returns", "Write the returns as CSV.")] = None,
    save: Annotated[Path | None, _file("--save", "Save the run, to open in the window.")] = None,
    gif: Annotated[Path | None, _file("--gif", "Animate the training as a GIF.")] = None,
    picture: PictureOption = None,
    why: Annotated[bool, typer.Option("--why", help=_WHY)] = False,
    as_json: JsonFlag = False,
    *,
    world_flags: WorldFlags,
    figure: FigureFlags,
    **flags: str | None,
) -> None:
    """Train one agent, and show what it has learned."""
    check_outputs([log, table, returns, save, gif, picture], [source, from_log, flags["policy_"]])
    check_csv_names(log, returns)
    if gif and gif.suffix.lower() != ".gif":
        raise InputError(f"{gif}: an animation's name must end in .gif")
    world = open_world(source, world_flags).world
    (setup,) = share_parameters([Setup.parse(algorithm)], given(flags))
    setup = with_policy_read(setup, world)
    for key in setup.given:
        if not (parameter := setup.method.parameters[key]).applies(setup.values(world)):
            typer.echo(f"Note: {key} has no effect until {parameter.needs[0]} is changed", err=True)
    # Afterwards, a refusal would throw the training away.
    if table:
        check_table_name(table)
    if log:
        setup.method.family.require("log")
    if save and save.suffix.lower() != ".gridrun":
        raise InputError(f"{save}: a saved run's name must end in .gridrun")
    if why and (from_log or not setup.method.learns_q):
        raise InputError("--why is for a control method that takes its own steps, such as sarsa")
    run = Run(world, setup, experience=read_experience(from_log, world) if from_log else None)
    # A log is learned from to its end, unless told otherwise.
    episodes = MAX_EPISODES if from_log and "episodes" not in setup.given else setup.episodes
    with progress_bar("Training", episodes) as show:
        run.player.between_bursts = lambda: show(run.episodes)
        run.advance(episodes=episodes)
    if run.status == Status.DIVERGED and not why:
        raise InputError(f"The values diverged at step {run.t:,}. Lower alpha or lambda.")

    snapshot, first_world, world = Snapshot.of(run.learner), world, run.world
    if log:
        write_step_log(log, world, run.log())
    if table:
        write_table(table, world, snapshot.shown_table)
    if returns:
        write_returns(returns, run.returns, run.steps)
    if save:
        write_run(save, run)
    if picture:
        figure.save(picture, run)
    if gif:
        save_training_gif(gif, run)
    diagnosis = Diagnosis(run) if why else None
    if as_json:
        more = {} if diagnosis is None else {"diagnosis": diagnosis.as_json()}
        print_json(_as_json(run, snapshot) | more)
        return
    warn_of_problems(world)
    print(f"{setup.method.title} on {world.name or source}")
    if not from_log:
        print_schedule(first_world, len(first_world.stretches()) - len(world.stretches()))
    if run.status != Status.DIVERGED:
        _print_summary(run, snapshot)
    if diagnosis is not None:
        diagnosis.print()
    elif setup.method.learns_q and not from_log:
        print_closing_line(snapshot)


def _as_json(run: Run, snapshot: Snapshot) -> dict[str, object]:
    world = run.world
    return {
        "algorithm": run.setup.algorithm,
        "parameters": run.setup.values(world),
        **names_as_json(world),
        "returns": run.returns,
        "steps": run.steps,
        "values": by_cell(world, snapshot.values),
        **({} if snapshot.q is None else {"q": by_cell(world, snapshot.q)}),
        "policy": by_cell(world, action_names(world, snapshot.arrows)),
        **({} if snapshot.plan is None else _planning_as_json(snapshot)),
    }


def _planning_as_json(snapshot: Snapshot) -> dict[str, object]:
    verdict = _planning_verdict(snapshot)
    marked = findings_as_json(snapshot.world, verdict.findings)
    return {"done": verdict.is_done, "verdict": verdict.text, "unanswered": marked}


def _planning_verdict(snapshot: Snapshot) -> PlanningVerdict:
    world, setup = snapshot.world, snapshot.setup
    policy = str(setup["policy"]) if setup.method.is_given_a_policy else "optimal"
    return planning_verdict(snapshot, solve(world, setup.gamma(world), policy))


def _print_summary(run: Run, snapshot: Snapshot) -> None:
    world, method, values = run.world, run.setup.method, run.setup.values(run.world)
    unused = () if run.experience is None else _DECIDED_BY_A_LOG
    in_use = (
        key for key, it in method.parameters.items() if it.applies(values) and key not in unused
    )
    print(", ".join(f"{key} {values[key]}" for key in in_use if values[key] is not None))
    if snapshot.plan is not None:
        verdict = _planning_verdict(snapshot)
        print(f"\n{verdict.text}")
        print_findings(world, verdict.findings)
    else:
        last = min(EPISODES_SUMMED_UP, run.episodes)
        mean_return, mean_steps = np.mean(run.returns[-last:]), np.mean(run.steps[-last:])
        print(f"\n{run.episodes:,} episode{'s' * (run.episodes != 1)}, {run.t:,} steps.")
        print(f"Mean of the last {last}: return {format_number(mean_return, 2)}, ", end="")
        print(f"{mean_steps:.1f} steps.")
    if method.learns != "given":
        steps = run.setup.max_steps if method.family.can("walk") else LONGEST_WALK
        print(greedy_walk(world, snapshot.arrows, steps, run.setup.seed).verdict)
    greedy = None if method.learns == "given" else snapshot.arrows
    print_answer(world, "Greedy policy", snapshot.values, greedy)
