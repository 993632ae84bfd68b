"""gridlab watch"""

import re
import sys
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gridlab.checking.scripts.method_names import check_can_be_checked
from gridlab.checking.verdict import EXIT_STATUSES
from gridlab.cli.options import JsonFlag, open_world
from gridlab.cli.output import print_json
from gridlab.engine.background import Job
from gridlab.errors import InputError
from gridlab.files.saving import naming
from gridlab.methods.setup import Setup
from gridlab.watching.request import WatchRequest
from gridlab.watching.running import Progress
from gridlab.watching.script_run import ScriptRun

LOOKS = (3, 5, 15)  # seconds between looks at a script that is still running


def watch(
    path: Annotated[
        Path, typer.Argument(metavar="SCRIPT", help="A .py or .ipynb file, or a .gridwatch record.")
    ],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- ARGUMENTS]", help="The script's own.")
    ] = None,
    world: Annotated[
        str | None,
        typer.Option(metavar="WORLD", help="The world that it must be in. [its own]"),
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
    step: Annotated[
        str, typer.Option(metavar="NAME", help="The function that is its world. [found]")
    ] = "",
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="When to stop it. [never]")
    ] = None,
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
    own = tuple(arguments or ())
    has_terminal = sys.stdin is not None and sys.stdin.isatty()
    request = WatchRequest(path, given, setup, python, timeout, own, table, step, has_terminal)
    request.check()
    if no_window or as_json:
        raise typer.Exit(_print_verdict(request, as_json))
    return request  # for the window, which the command line does not import


def _print_verdict(request: WatchRequest, as_json: bool) -> int:
    """The script's own output goes to standard error. Ctrl+C stops it, and judges what it did."""
    from gridlab.checking.scripts.check import ScriptCheck

    progress = Progress(partial(typer.echo, err=True, nl=False))
    running = Job("script", lambda stop: request.run(stop.is_set, progress))
    try:
        _follow(request, progress, running)
    except KeyboardInterrupt:
        running.stop()
    run = running.result()
    with naming(request.path):
        verdict = ScriptCheck(run, request.world, table=request.table).judge(*request.setups)[0]
    if as_json:
        print_json(verdict.as_json())
    else:
        # Here a parameter is given along with the method.
        print(re.sub(r"\(--(epsilon|policy)\)", r"(--algorithm NAME:\1=…)", verdict.text()))
    return EXIT_STATUSES[verdict.result]


def _follow(request: WatchRequest, progress: Progress, running: Job[ScriptRun]) -> None:
    """Waits for the script. If it is a long one, a wrong update is told at once."""
    from gridlab.checking.scripts.check import ScriptCheck

    for seconds in LOOKS if request.has_terminal else ():
        if wait([running], seconds).done:
            break
        with suppress(InputError):
            run = progress.so_far(request.path.name)
            verdict = ScriptCheck(run, request.world, table=request.table).judge(*request.setups)[0]
            if verdict.result == "wrong" and not running.done():
                typer.echo(f"{verdict.text()}\n\nThe script runs on. Ctrl+C stops it.", err=True)
                break
    while not wait([running], 0.5).done:  # on Windows, an endless wait would miss Ctrl+C
        pass
