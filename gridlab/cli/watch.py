"""gridlab watch"""

from pathlib import Path
from typing import Annotated

import typer

from gridlab.checking.scripts.method_names import check_can_be_checked
from gridlab.checking.verdict import EXIT_STATUSES
from gridlab.cli.options import JsonFlag, open_world
from gridlab.cli.output import print_json
from gridlab.files.saving import naming
from gridlab.methods.exact.cancelling import never
from gridlab.methods.setup import Setup
from gridlab.watching.request import PATIENCE, WatchRequest


def watch(
    path: Annotated[
        Path, typer.Argument(metavar="SCRIPT", help="A .py or .ipynb file, or a .gridwatch record.")
    ],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- ARGUMENTS]", help="The script's own.")
    ] = None,
    world: Annotated[
        str | None,
        typer.Option(metavar="WORLD", help="Its world, if the environment does not tell."),
    ] = None,
    python: Annotated[
        str | None,
        typer.Option(metavar="PYTHON", help="The Python that has its packages. [gridlab's own]"),
    ] = None,
    algorithm: Annotated[
        str | None,
        typer.Option(metavar="ALGORITHM", help="The method that it is meant to be. [guessed]"),
    ] = None,
    table: Annotated[
        str, typer.Option(metavar="NAME", help="The variable that holds its table. [found]")
    ] = "",
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="When to stop it.")] = PATIENCE,
    no_window: Annotated[
        bool, typer.Option("--no-window", help="Print the verdict, and exit as check does.")
    ] = False,
    as_json: JsonFlag = False,
) -> WatchRequest:
    """Run your own script, unchanged, and step through it in the window. It runs with your own
    rights, so watch only code that you trust."""
    setup = None if algorithm is None else Setup.parse(algorithm)
    if setup:
        check_can_be_checked(setup)
    given = None if world is None else open_world(world).world
    request = WatchRequest(path, given, setup, python, timeout, tuple(arguments or ()), table)
    request.check()
    if no_window or as_json:
        raise typer.Exit(_print_verdict(request, as_json))
    return request  # for the window, which the command line does not import


def _print_verdict(request: WatchRequest, as_json: bool) -> int:
    """The script's own output goes to standard error."""
    from gridlab.checking.scripts.check import ScriptCheck

    script = ScriptCheck(request.run(never), request.table)
    typer.echo(script.run.output, err=True, nl=False)
    with naming(request.path):
        index = script.meant_for(request.setup)[0] if request.setup else 0
        verdict = script.check(index, request.world, request.setup).verdict
    if len(script.trainings) > 1:
        verdict = verdict.with_remarks(script.which(index))
    if as_json:
        print_json(verdict.as_json())
    else:
        print(verdict.text())
    return EXIT_STATUSES[verdict.result]
