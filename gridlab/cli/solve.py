"""gridlab solve"""

from pathlib import Path
from typing import Annotated

import typer

from gridlab.analysis.unanswered import unanswered
from gridlab.cli.figure_flags import FigureFlags, with_figure_flags
from gridlab.cli.findings import findings_as_json, print_findings
from gridlab.cli.options import (
    JsonFlag,
    PictureOption,
    WorldArgument,
    WorldFlags,
    open_world,
    with_world_flags,
)
from gridlab.cli.output import (
    action_names,
    by_cell,
    names_as_json,
    print_answer,
    print_arrows,
    print_json,
    print_schedule,
    print_values,
    warn_of_problems,
)
from gridlab.files.policy_files import read_policy
from gridlab.files.saving import check_outputs
from gridlab.files.tables import check_table_name, write_table
from gridlab.language import format_number
from gridlab.methods import exact
from gridlab.world.grid import World

_POLICY = 'optimal, random, rows of arrows, chances such as "up=0.1,right=0.9", or a CSV file.'


@with_world_flags
@with_figure_flags(picture="map")
def solve(
    source: WorldArgument,
    gamma: Annotated[float | None, typer.Option(help="The discount, if not the world's.")] = None,
    policy: Annotated[str, typer.Option(help=_POLICY)] = "optimal",
    epsilon: Annotated[float, typer.Option(help="Solve for the best ε-greedy policy.")] = 0,
    sweeps: Annotated[int | None, typer.Option(help="Stop after so many sweeps from zero.")] = None,
    table: Annotated[Path | None, typer.Option(help="Write q to a .csv or .npy file.")] = None,
    picture: PictureOption = None,
    as_json: JsonFlag = False,
    *,
    world_flags: WorldFlags,
    figure: FigureFlags,
) -> None:
    """Compute the exact values and the best actions from the world's model."""
    check_outputs([table, picture], [source, policy])
    if table:
        check_table_name(table)
    world = open_world(source, world_flags).world
    solution = exact.solve(world, gamma, read_policy(policy, world), epsilon, sweeps)
    if table:
        write_table(table, world, solution.q)
    if picture:
        figure.save(picture, solution)
    if as_json:
        print_json(
            {
                **names_as_json(world),
                "gamma": solution.gamma,
                "values": by_cell(world, solution.values),
                "q": by_cell(world, solution.q),
                "policy": by_cell(world, action_names(world, solution.best)),
                "unanswered": findings_as_json(world, unanswered(solution)),
            }
        )
        return
    warn_of_problems(world)
    print(f"{world.name or source}, γ = {solution.gamma:g}: {solution.whose}")
    print_schedule(world, 0)
    print(f"Value of the start: {format_number(solution.start_value)}")
    for finding in unanswered(solution):
        print(finding.message)
    print_findings(world, unanswered(solution))
    if isinstance(world, World):
        print_values("Values", world, solution.values)
        print_arrows("Best actions, given these values", world, solution.best)
    else:
        print_answer(world, "Best actions, given these values", solution.values, solution.best)
