"""gridlab check"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gridlab.checking.pile import HomeworkMark, exit_status, homework_in, mark, summary
from gridlab.checking.sheet import check_sheet, write_sheet
from gridlab.checking.verdict import EXIT_STATUSES, Verdict
from gridlab.checking.work import Assignment, check_file, is_script, parse_methods
from gridlab.cli.options import (
    JsonFlag,
    WorldFlags,
    given,
    open_world,
    with_parameter_flags,
    with_world_flags,
)
from gridlab.cli.output import print_arrows, print_json, progress_bar
from gridlab.errors import InputError
from gridlab.files.policy_files import with_policy_read
from gridlab.methods.setup import share_parameters
from gridlab.watching.running import USUAL_TIMEOUT
from gridlab.world.action_orders import parse_order
from gridlab.world.grid import World

ANY_WORLD = "any"

_WORLD = "A world file, a built-in name, or any: each script is then judged in its own world."
_ALGORITHM = "Such as sarsa:alpha=0.5, or sarsa+q-learning where a script must have both."
_RUN = (
    "Run .py and .ipynb files too, each in a scratch copy. That is no sandbox: a script runs with "
    "your own rights, and can do all that you can."
)


@with_parameter_flags
@with_world_flags
def check(
    source: Annotated[str, typer.Argument(metavar="WORLD", help=_WORLD)],
    algorithm: Annotated[str, typer.Argument(metavar="ALGORITHM", help=_ALGORITHM)],
    path: Annotated[
        Path,
        typer.Argument(metavar="FILE|FOLDER", help="A step log, a table, a script, or a folder."),
    ],
    order: Annotated[
        str | None,
        typer.Option(metavar="ACTIONS", help="Your action order, such as left,down,right,up."),
    ] = None,
    run: Annotated[bool, typer.Option("--run", help=_RUN)] = False,
    python: Annotated[
        str | None,
        typer.Option("--python", metavar="PYTHON", help="The Python that runs the scripts."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, max=1e6, help="For each script.")
    ] = USUAL_TIMEOUT,
    sheet: Annotated[
        Path | None, typer.Option(metavar="MARKS.csv", help="Write a row for each file.")
    ] = None,
    as_json: JsonFlag = False,
    *,
    world_flags: WorldFlags,
    **flags: str | None,
) -> None:
    """Check your own step log, table or script, or a folder of them.

    α and ε are fitted unless you give them. The exit status is 0 for right, 1 for wrong, 2 if the
    file cannot be checked, and 3 for undecided.
    """
    setups, world, chosen = share_parameters(parse_methods(algorithm), given(flags)), None, None
    if source != ANY_WORLD:
        world = open_world(source, world_flags).world
        chosen = None if order is None else parse_order(world, order)
        setups = [with_policy_read(it, world) for it in setups]
        for setup in setups:
            setup.check(world)
    elif world_flags or order:
        raise InputError(f"With {ANY_WORLD}, each script has its own rules and order of actions")
    paths = homework_in(path) if path.is_dir() else [path]
    if sheet:
        check_sheet(sheet, [source, *paths])
    judge = partial(check_file, Assignment(world, setups, chosen, run, python, timeout))
    if run and any(map(is_script, paths)):
        typer.echo("Note: Scripts run with your own rights, and can do all that you can.", err=True)

    if path.is_dir():
        marks = _mark_all(path, paths, partial(judge, pile=path), prints=not as_json)
        if sheet:
            write_sheet(sheet, (it.as_row() for it in marks))
        if as_json:
            print_json({"ok": not exit_status(marks), "files": [it.as_json() for it in marks]})
        else:
            print(f"\n{'. '.join(summary(marks))}.")
        raise typer.Exit(exit_status(marks))

    if sheet:
        marks = [mark(path.parent, path, judge)]
        write_sheet(sheet, (it.as_row() for it in marks))
        if (verdict := marks[0].verdict) is None:
            raise InputError(f"{path}: {marks[0].error}")
    else:
        verdict = judge(path)
    if as_json:
        print_json(verdict.as_json())
    else:
        print(verdict.text())
        if verdict.greedy is not None and isinstance(world, World):
            print_arrows("Your greedy policy", world, verdict.greedy)
    raise typer.Exit(EXIT_STATUSES[verdict.result])


def _mark_all(
    folder: Path, paths: list[Path], judge: Callable[[Path], Verdict], prints: bool
) -> list[HomeworkMark]:
    """Each result is printed as it comes, which shows progress where there is no bar."""
    marks: list[HomeworkMark] = []
    with progress_bar("Checking", len(paths)) as show:
        for path in paths:
            marks.append(last := mark(folder, path, judge))
            show(len(marks))
            if prints:
                print(f"{last.result:9}  {last.file}: {last.headline}", flush=True)
    return marks
